"""Questions about something that the warehouse lacks, borrowing a real metric's periods."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property, partial
from importlib.resources import files
from itertools import count
from typing import Literal

import yaml

from ledgerbench_adapter.english.nouns import head, humanise, is_plural, noun_of, plural
from ledgerbench_adapter.english.synonyms import synonyms_of
from ledgerbench_adapter.english.words import Phrase, phrases_in, roots, stem, stems, words
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.base import Record
from ledgerbench_adapter.mistakes.kind import PeriodKind
from ledgerbench_adapter.project.metrics import NO_EXCLUSIONS, Metric
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.suite.choice import draw, pick, ranked
from ledgerbench_adapter.suite.coverage import Gap
from ledgerbench_adapter.suite.profile import Profiler
from ledgerbench_adapter.suite.slots import Candidate, Planning, Slot, sound_gold
from ledgerbench_adapter.suite.subjects import BALANCE_PERIODS, IMPLY_MONEY, Subject, is_speakable
from ledgerbench_adapter.suite.topics import Topic, recipe_of
from ledgerbench_adapter.suite.wording import BY_MONTH, Ask, Slice, Split

_QUESTIONS_PER_DECLARED = 3
_QUESTIONS_PER_INFERRED = 1
_FEWEST_THINGS = 6
_RATES = frozenset(stems("rate score ratio share index margin time"))
# Any figure may be wanted by these. Payroll by payment method would give the game away.
_ORGANISATIONAL = frozenset(stems("region country city department division office district site"))
_CUSTOMER_FACING = frozenset(stems("segment industry plan"))
_NOT_BY_BUYER = frozenset(stems("cost expense tax lifetime"))
_SAYS_LITTLE = frozenset(stems("type kind number name source group category code of"))
# Nobody asks for a few days' rent or market share.
_WHOLE_PERIODS: tuple[PeriodKind, ...] = ("month", "month", "quarter", "year", "fiscal year")

Shape = Literal["amount", "count", "rate", "balance"]

MOST_RELATIONS_READ = 150
_SHORTEST_INSIDE_A_WORD = 7


class Thing(Record):
    """An entry of `absent.yml`, which explains the fields."""

    name: str
    fits: tuple[str, ...] = ("any",)
    needs: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()
    shape: Shape | None = None
    slices: tuple[str, ...] = ()
    spoken: str | None = None


def plan_refusals(planning: Planning) -> Iterator[Slot]:
    vocabulary = Vocabulary(planning.project, planning.profiler)
    hosts = _hosts(planning)
    declared = [_declared(name, hosts) for name in planning.project.conventions.absent_dimensions]
    for thing in declared:
        if vocabulary.names(thing.name):
            reason = "it is declared absent, but a table, column or metric is named after it"
            planning.gaps.append(Gap(thing.name, reason, "Remove it from `absent_dimensions`."))
        elif hosts:
            candidates = _candidates(planning, thing, _nearest(planning, thing, hosts))
            yield Slot(thing.name, "refusal", _QUESTIONS_PER_DECLARED, candidates)
    spoken_for = {roots(name) for thing in declared for name in (thing.name, *thing.aliases)}
    room = _most_inferred(planning)
    for thing in ranked(catalogue(), "things", lambda thing: thing.name):
        fitting = _fitting(thing, hosts)
        is_open = room and fitting and roots(thing.name) not in spoken_for
        if is_open and vocabulary.suits(thing) and not vocabulary.mentions(thing):
            room -= 1
            candidates = _candidates(planning, thing, fitting)
            yield Slot(thing.name, "refusal", _QUESTIONS_PER_INFERRED, candidates)
    if vocabulary.unread:
        reason = (
            f"the values of {len(vocabulary.unread)} tables were not searched for absent things"
        )
        planning.gaps.append(Gap("refusal", reason, "Hide the tables that agents do not need."))


def _most_inferred(planning: Planning) -> int:
    """Where there is little to answer, refusals must not fill the suite."""
    # An inferred metric yields far fewer questions than a declared one.
    room = sum(0.5 if m.origin == "inferred" else 2 for m in planning.project.metrics.values())
    return max(_FEWEST_THINGS, int(room))


def _hosts(planning: Planning) -> dict[str, list[tuple[Metric, str]]]:
    """By the stem of a noun: the plain metrics that count such things, or belong to one."""
    hosts: dict[str, list[tuple[Metric, str]]] = {}
    for metric in planning.project.metrics.values():
        measure = metric.measure if metric.type == "simple" else None
        model = planning.project.semantic_models.get(measure.semantic_model) if measure else None
        if model is None or measure is None or measure.non_additive_dimension:
            continue
        if metric.origin == "part" or not is_speakable(metric):
            continue
        entities = filter(None, (model.primary_entity, *(each.name for each in model.entities)))
        nouns = dict.fromkeys(map(noun_of, entities))
        for key, noun in [("any", ""), *((stem(head(noun)), noun) for noun in nouns)]:
            hosts.setdefault(key, []).append((metric, noun))
    return hosts


def _fitting(thing: Thing, hosts: dict[str, list[tuple[Metric, str]]]) -> list[tuple[Metric, str]]:
    return [
        host for noun in thing.fits for host in hosts.get(noun if noun == "any" else stem(noun), ())
    ]


def _nearest(
    planning: Planning, thing: Thing, hosts: dict[str, list[tuple[Metric, str]]]
) -> list[tuple[Metric, str]]:
    """An unknown split goes with metrics that share a word with it, or with the main table's."""
    fitting = _fitting(thing, hosts)
    if thing.shape or thing.fits != ("any",):
        return fitting
    wanted = set(stems(thing.name)) - _SAYS_LITTLE
    tables = Counter(metric.measure and metric.measure.semantic_model for metric, _ in fitting)

    def nearness(metric: Metric) -> tuple[bool, int]:
        is_related = not wanted.isdisjoint(stems(f"{metric.name} {metric.description}"))
        return is_related, tables[metric.measure and metric.measure.semantic_model]

    best = max(nearness(metric) for metric, _ in fitting)
    return [host for host in fitting if nearness(host[0]) == best]


def _declared(name: str, hosts: dict[str, list[tuple[Metric, str]]]) -> Thing:
    """The catalogue lends a declared thing its other names, and says how it is asked about."""
    text = humanise(name)
    for thing in catalogue():
        names = (thing.name, *thing.aliases)
        if roots(text) in map(roots, names[:3]):
            aliases = tuple(each for each in names if roots(each) != roots(text))
            fits = thing.fits if _fitting(thing, hosts) else ("any",)
            is_alike = head(text) == head(thing.name)
            shape = thing.shape if is_alike else thing.shape and (_shape(text) or thing.shape)
            slices = thing.slices if fits == thing.fits else ()
            changes = {"fits": fits, "aliases": aliases, "shape": shape, "slices": slices}
            return thing.model_copy(update={"name": text, **changes})
    return Thing(name=text, shape=_shape(text))


def _shape(name: str) -> Shape | None:
    noun = stem(head(name))
    if noun in _RATES or noun in IMPLY_MONEY:
        return "rate" if noun in _RATES else "amount"
    return "count" if is_plural(name) else None


def _candidates(
    planning: Planning, thing: Thing, hosts: list[tuple[Metric, str]]
) -> Iterator[Candidate | None]:
    for attempt in count():
        salt = f"{thing.name} {attempt}"
        metric, owner = pick(hosts, salt, lambda host: (host[0].name, host[1]))
        topic = planning.topic(metric)
        try:
            ask = _figure(topic, thing, salt) if thing.shape else _split(topic, thing, owner, salt)
        except InputError:
            # The metric's own slots report what is wrong with it.
            ask = None
        fields = {"trap": "refusal", "missing": thing.name, "aliases": thing.aliases}
        item = planning.unanswerable(thing.name, ask, "refuse", **fields) if ask else None
        yield Candidate(item, partial(_lacks_only, planning, thing, metric, ask)) if item else None


def _lacks_only(planning: Planning, thing: Thing, metric: Metric, ask: Ask | None) -> bool:
    """Where a real metric is asked for, it must have a value: nothing else may be to blame."""
    if thing.shape or ask is None:
        return True
    whole = recipe_of(metric, replace(ask, split=None, top=None))
    try:
        return sound_gold(planning.gold, whole) is not None
    except InputError:
        return False


def _figure(topic: Topic, thing: Thing, salt: str) -> Ask | None:
    """The absent thing is what is asked for."""
    if thing.shape == "balance":
        subject = Subject((thing.name,), "amount", "closing", BALANCE_PERIODS)
    else:
        subject = Subject((thing.name,), thing.shape or "rate")
    if thing.shape != "count" or "any" in thing.fits:
        subject = replace(subject, period_kinds=_WHOLE_PERIODS)
    suits = _ORGANISATIONAL | (_CUSTOMER_FACING if "customer" in thing.fits else frozenset())
    axes = [axis for axis in topic.free_axes if stem(head(axis.noun)) in suits]
    if "any" in thing.fits:
        axes = [axis for axis in axes if axis.noun == head(axis.noun)]
    ask = next(topic.asks(salt, kinds=subject.period_kinds, axes=axes), None)
    if topic.is_timeless and (thing.shape != "count" or "any" in thing.fits):
        return None
    if ask and topic.required_axes:
        ask = Ask(subject, ask.period)
    if ask and ask.split == BY_MONTH and subject.timing != "flow":
        ask = replace(ask, split=None)
    # Plain row counts carry this note, so it must not be a sign that there is an answer.
    is_usual = topic.metrics[0].origin != "inferred" and draw(salt, "note") < 0.3
    is_noted = is_usual and thing.shape == "count" and "any" not in thing.fits
    return ask and replace(ask, subject=subject, note=NO_EXCLUSIONS if is_noted else "")


def _split(topic: Topic, thing: Thing, owner: str, salt: str) -> Ask | None:
    """A real metric is asked for, by the absent thing."""
    ask = next(topic.asks(salt, forms=("whole",)), None)
    # Nobody splits costs, or a cohort's lifetime figures, by who the buyer is.
    if ask is None or (
        "customer" in thing.fits and _NOT_BY_BUYER & {*stems(topic.metrics[0].name)}
    ):
        return None
    chance = draw(salt, "form")
    if thing.slices and chance < 0.6:
        scope = pick(thing.slices, salt).format(owners=plural(owner))
        return replace(ask, slices=(*ask.slices, Slice(scope, trails=True)))
    may_rank = thing.fits != ("any",) and not thing.slices
    return replace(
        ask, split=Split(thing.spoken or thing.name), top=3 if may_rank and chance > 0.7 else None
    )


@cache
def catalogue() -> tuple[Thing, ...]:
    text = (files("ledgerbench_adapter.suite") / "absent.yml").read_text(encoding="utf-8")
    return tuple(Thing(**entry) for section in yaml.safe_load(text).values() for entry in section)


class Vocabulary:
    """Every phrase that the project's names, descriptions and category values use."""

    def __init__(self, project: Project, profiler: Profiler) -> None:
        self._project = project
        self._profiler = profiler
        self.unread: list[Relation] = []
        """The relations whose values were wanted, and were too many or could not be read."""

    def mentions(self, thing: Thing) -> bool:
        """Whether anything hints at it. A doubt counts: a wrong refusal is a wrong verdict."""
        names = (thing.name, *thing.aliases)
        synonyms = (other for name in names for other in synonyms_of(name))
        phrases = (*names, *thing.signs, *synonyms)
        if any(map(self._is_run_into_a_name, phrases)):
            return True
        wanted = set(map(roots, phrases))
        # Values come last, since only they cost queries.
        return bool(wanted & self._names or wanted & self._descriptions or wanted & self._values)

    def suits(self, thing: Thing) -> bool:
        """Whether this is the kind of business that could track it."""
        needed = set(map(roots, thing.needs))
        return not needed or bool(needed & self._names or needed & self._descriptions)

    def names(self, phrase: str) -> bool:
        """Whether a table, column or metric is called so."""
        return roots(phrase) in self._names

    def _is_run_into_a_name(self, phrase: str) -> bool:
        """Some schemas have no underscores: `branchmanagerid`."""
        joined = "".join(words(phrase)).removesuffix("s")
        return len(joined) >= _SHORTEST_INSIDE_A_WORD and joined in self._identifiers

    @cached_property
    def _identifiers(self) -> str:
        names = {relation.name for relation in self._project.visible}
        names.update(column.name for each in self._project.visible for column in each.columns)
        return " ".join(names).lower()

    @cached_property
    def _names(self) -> set[Phrase]:
        metrics = self._project.metrics.values()
        texts = [text for m in metrics for text in (m.name, m.label, *m.phrases)]
        for model in self._project.semantic_models.values():
            texts += [text for each in model.dimensions for text in (each.name, each.label)]
        for relation in self._project.visible:
            texts += [relation.identifier, relation.name]
            texts += [f"{relation.name} {column.name}" for column in relation.columns]
        return _phrases(texts)

    @cached_property
    def _descriptions(self) -> set[Phrase]:
        texts = [metric.description for metric in self._project.metrics.values()]
        for relation in self._project.visible:
            texts.append(relation.description)
            texts += [t for c in relation.columns for t in (c.description, *c.accepted_values)]
        return _phrases(texts)

    @cached_property
    def _values(self) -> set[Phrase]:
        return _phrases(self._labels())

    def _labels(self) -> Iterator[str]:
        measured = {model.relation for model in self._project.semantic_models.values()}
        looked_up = {link.parent for link in self._project.relationships}
        upstream = {parent for relation in self._project.visible for parent in relation.parents}
        relations = sorted(
            self._project.visible,
            key=lambda r: (r.id not in looked_up, r.id not in measured, r.id in upstream, r.id),
        )
        self.unread += relations[MOST_RELATIONS_READ:]
        for relation, labels in self._profiler.all_labels(relations[:MOST_RELATIONS_READ]):
            if labels is None:
                self.unread.append(relation)
            yield from labels or ()


def _phrases(texts: Iterable[str]) -> set[Phrase]:
    return {phrase for text in set(texts) for phrase in phrases_in(roots(text))}
