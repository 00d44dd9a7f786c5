"""Questions that tempt a one-to-many join: a metric, together with the rows of a child table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from ledgerbench_adapter.english.nouns import (
    attribute_of,
    head,
    is_mass,
    is_participle,
    noun_of,
    plural,
    singular,
)
from ledgerbench_adapter.english.phrasing import listed
from ledgerbench_adapter.english.words import stem, stems, words
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Recipe, Related, Shape
from ledgerbench_adapter.gold.related import (
    AGGREGATES,
    Child,
    children_of,
    lookups_of,
    metric_query,
)
from ledgerbench_adapter.grading.definitional import reconciles
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.project.dimensions import relation_of
from ledgerbench_adapter.project.expressions import quoted_column
from ledgerbench_adapter.project.metrics import NO_EXCLUSIONS, Metric
from ledgerbench_adapter.project.model import Column, Relation
from ledgerbench_adapter.project.roles import TRUTHS
from ledgerbench_adapter.project.tables import as_lines
from ledgerbench_adapter.suite.choice import draw, pick, ranked
from ledgerbench_adapter.suite.personal import is_personal
from ledgerbench_adapter.suite.profile import Value, holds_labels
from ledgerbench_adapter.suite.selection import in_turn
from ledgerbench_adapter.suite.slices import described, flagged, meaning_of, sayable, spoken_value
from ledgerbench_adapter.suite.slots import Candidate, Planning, Slot, catches
from ledgerbench_adapter.suite.topics import holds_own_currency, notes_of, recipe_of
from ledgerbench_adapter.suite.wording import Ask, Split
from ledgerbench_adapter.warehouse.overlap import ahead, once

_QUESTIONS_PER_METRIC = 4
_ATTEMPTS_PER_SHAPE = 4
_MOST_CATEGORIES = 12
_CATEGORIES = frozenset(
    stems("status type kind category reason method carrier channel platform role tag label source")
)
_STATUSES = frozenset(stems("status state outcome"))
_SAYS_NOTHING_ALONE = frozenset(stems("detail entry record row"))
_WITH = (
    "counting only {owners} that had at least one {one}",
    "counting just the {owners} with at least one {one}",
    "looking only at {owners} that had any {one}",
)
_WITHOUT = (
    "counting only {owners} that had no {one}",
    "leaving out every {owner} that had any {one}",
    "counting just the {owners} with no {one}",
)


@dataclass(frozen=True)
class _Pair:
    """A metric and a child of its table, in one attempt at a question."""

    planning: Planning
    metric: Metric
    measured: Relation
    child: Child
    salt: str

    @property
    def owner(self) -> str:
        return as_lines(noun_of(self.child.owner.name), self.child.owner)

    @property
    def noun(self) -> str:
        noun = noun_of(self.child.relation.name).removeprefix(f"{self.owner} ")
        if noun in ("amount", "value", "total"):
            return f"{self.owner} {noun} record"
        return f"{self.owner} {noun}" if stem(noun) in _SAYS_NOTHING_ALONE else noun

    @property
    def label(self) -> Column | None:
        column = self.child.relation.column(self.child.label or "")
        return column if column and holds_labels(self.child.relation, column) else None

    def related(self, shape: Shape, **fields: object) -> Related:
        return Related.model_validate({"model": self.child.relation.name, "shape": shape, **fields})

    def is_rolled_up(self, name: str) -> bool:
        """Whether the parent seems to have a column for it, so that no join would be needed."""
        wanted = set(stems(name)) - set(stems(f"is {self.noun} {self.owner}")) or set(stems(name))
        return any(wanted <= set(stems(each.name)) for each in self.child.owner.columns)

    def which_count(self, named: Column | None = None) -> str:
        """The period and the filters are about the parent, so say that the child has neither."""
        others = [each for each in self.child.relation.columns if each is not named]
        # A date of the same name is taken for a copy of the parent's.
        dates = [e for e in others if e.is_temporal and not self.child.owner.column(e.name)]
        has_status = any(_STATUSES & set(stems(each.name)) for each in others)
        flags = (words(each.name) for each in others if each.is_flag)
        states = [name[-1] for name in flags if len(name) <= 2 and is_participle(name[-1])]
        status = " of any status" if has_status else ""
        either = f" ({listed(states, 'or')} or not)" if states else ""
        return f"{status}{either}{' at any time' if dates else ''}"


_Question = tuple[Ask, Related]


def plan_joins(planning: Planning, metric: Metric) -> list[Slot]:
    measure = metric.measure if metric.type == "simple" else None
    relation = relation_of(planning.project, measure) if measure else None
    if not measure or not relation or relation.hidden or measure.non_additive_dimension:
        return []
    children = children_of(planning.project, relation) if measure.agg in AGGREGATES else {}
    pairs = [_Pair(planning, metric, relation, child, "") for child in children.values()]
    pairs = [each for each in pairs if each.child.owner is relation or each.label]
    if not pairs:
        return []
    shapes = ranked(_SHAPES, f"{metric.name} shapes")
    candidates = in_turn(_candidates(pairs, _SHAPES[shape]) for shape in shapes)
    return [Slot(metric.name, "grain", _QUESTIONS_PER_METRIC, candidates, "fan_out", patience=8)]


def _candidates(
    pairs: list[_Pair], shaped: Callable[[_Pair, Ask], _Question | None]
) -> Iterator[Candidate]:
    planning, metric = pairs[0].planning, pairs[0].metric
    # A cohort's question has one long clause already.
    if planning.topic(metric).subject.cohort:
        return
    asks = planning.topic(metric).asks(f"{metric.name} join", ("whole",))
    for attempt, ask in enumerate(islice(asks, _ATTEMPTS_PER_SHAPE)):
        salt = f"{metric.name} join {attempt}"
        in_order = ranked(pairs, salt, lambda pair: (pair.child.relation.id, pair.child.column))
        question = next(filter(None, (shaped(replace(e, salt=salt), ask) for e in in_order)), None)
        if question is None:
            return
        worded, related = question
        recipe = recipe_of(metric, ask).model_copy(update={"related": related})
        try:
            mistakes = Mistakes(planning.gold, recipe)
        except InputError:
            return
        mistake = f"fan_out:{related.model}"
        if mistakes.traps.get(mistake) != "grain":
            continue
        if item := planning.answerable(metric.name, worded, recipe, "grain", mistake):
            yield Candidate(item, partial(_prove, mistakes, mistake))


def _prove(mistakes: Mistakes, mistake: str) -> bool:
    """Without its child, the query must also give the metric's own value."""
    source, recipe = mistakes.source, mistakes.recipe
    try:
        alone = metric_query(source.definitions, recipe)[0].sql(source.project.dialect, copy=False)
        childless = Recipe(sql=alone), recipe.model_copy(update={"related": None})
        is_caught = once(partial(catches, mistakes, mistake))
        ahead([is_caught, *(partial(source.result, each) for each in childless)])
        if not is_caught():
            return False
        plain, metric = source.result(childless[0]), source.evaluate(childless[1])
    except InputError:
        return False
    gold, shape = source.evaluate(recipe), recipe.related and recipe.related.shape
    # Where every row has such a child, the question is answered by ignoring half of it.
    is_idle = shape in ("with", "without") and reconciles(plain, gold, None)
    has_one_group = shape == "by" and len(gold.result.rows) < 2
    return reconciles(plain, metric, None) and not is_idle and not has_one_group


def _having(shape: Shape, pair: _Pair, ask: Ask) -> _Question | None:
    """The parents with, or without, a kind of child."""
    column, values = _narrowing(pair, may_be_any=shape == "with")
    if column is None and (shape == "without" or pair.label or pair.is_rolled_up(pair.noun)):
        return None
    if column is None:
        one = pair.noun
    elif column.is_flag and str(values[0]).lower() in TRUTHS:
        one = flagged(pair.noun, column.name, TRUTHS[str(values[0]).lower()])
    elif pair.label:
        either = " or ".join(f'"{spoken_value(meaning_of(column, each))}"' for each in values)
        kind = attribute_of(column.name)
        one = f"of the {f'{kind} types' if is_mass(kind) else plural(kind)} {either}"
    else:
        one = described(pair.noun, attribute_of(column.name), meaning_of(column, values[0]))
    templates = _WITH if shape == "with" else _WITHOUT[1:2] if pair.label else _WITHOUT
    clause = pick(templates, f"{pair.salt} clause").format(
        owner=pair.owner, owners=plural(pair.owner), one=one + pair.which_count(column)
    )
    related = pair.related(shape, column=column and column.name, values=values)
    return _noted(ask, clause), related


def _by(pair: _Pair, ask: Ask) -> _Question | None:
    """The parents' figure for each category of the child, or of a table that the child looks up."""
    # Nobody wants one amount repeated in full under each of several groups.
    if ask.subject.quantity != "count":
        return None
    project = pair.planning.project
    # What the parent looks up for itself needs no join to the child.
    own = {link.parent for link in project.relationships if link.child == pair.measured.id}
    holders = {None: pair.child.relation} | {
        name: project.relations[link.parent]
        for name, link in lookups_of(project, pair.child).items()
        if link.parent not in own
    }
    options = [(via, column) for via, holder in holders.items() for column in _categories(holder)]
    for via, column in ranked(options, pair.salt, lambda each: (each[0], each[1].name)):
        # A column of that name on the parent would be the plainer reading.
        if pair.measured.column(column.name) or column is pair.label:
            continue
        # With more to explain, it would read as the specification of a join.
        if pair.which_count(column):
            continue
        if 1 < len(_values(pair, holders[via], column)) <= _MOST_CATEGORIES:
            noun, whose = attribute_of(column.name), noun_of(via) if via else pair.noun
            split = noun if " " in noun or stem(noun) in stems(whose) else f"{whose} {noun}"
            remark = f"One {pair.owner} can count under several."
            worded = replace(ask, split=Split(split), remark=remark)
            return worded, pair.related("by", column=column.name, via=via)
    return None


def _beside(pair: _Pair, ask: Ask) -> _Question | None:
    """The parents' figure, and a total of their children."""
    # "Those loans" needs loans to have been named.
    names_them = stem(head(pair.owner)) in stems(ask.subject.phrases[0])
    if not names_them or (total := _child_total(pair)) is None:
        return None
    name, phrase = total
    opening = pick(("Also give", "Alongside it, show"), f"{pair.salt} clause")
    things, owners = plural(pair.noun), plural(pair.owner)
    whose = "their" if ask.subject.quantity == "count" else f"those {owners}'"
    rows = f"on {whose} {things}" if name else f"for those {owners}"
    phrase = phrase.removesuffix(f" on {things}")
    remark = f"{opening} the {phrase} {rows}{pair.which_count()}."
    return replace(ask, remark=remark), pair.related("beside", metric=name)


def _average(pair: _Pair, ask: Ask) -> _Question | None:
    """A total of the children, for each parent that the metric counts."""
    counts_rows = pair.metric.measure and pair.metric.measure.counts_rows
    counted = ask.subject.phrases[0]
    names_them = stem(head(pair.owner)) in stems(counted)
    if not (counts_rows and names_them) or ask.slices or (total := _child_total(pair)) is None:
        return None
    name, phrase = total
    things = plural(pair.noun)
    phrase = phrase.removeprefix("total ").removesuffix(f" on {things}") if name else phrase
    each = singular(counted) if counted.endswith(head(counted)) else pair.owner
    which = pair.which_count()
    remark = f"Count their {things}{which}." if which else ""
    subject = replace(ask.subject, phrases=(f"average {phrase} per {each}",), quantity="rate")
    worded = _noted(replace(ask, subject=subject, remark=remark), f"across all {counted}")
    return worded, pair.related("average", metric=name)


_SHAPES: dict[Shape, Callable[[_Pair, Ask], _Question | None]] = {
    "with": partial(_having, "with"),
    "without": partial(_having, "without"),
    "by": _by,
    "beside": _beside,
    "average": _average,
}


def _noted(ask: Ask, clause: str) -> Ask:
    note = ask.note.replace(NO_EXCLUSIONS, "with no other exclusions")
    return replace(ask, note=", ".join(filter(None, (clause, note))))


def _child_total(pair: _Pair) -> tuple[str | None, str] | None:
    """A plain sum on the child, or None for the number of its rows, and what it is called."""
    project = pair.planning.project
    if pair.child.owner is not pair.measured:
        return None
    totals: list[tuple[str | None, str]] = []
    if not pair.is_rolled_up(pair.noun):
        totals.append((None, f"number of {plural(pair.noun)}"))
    for metric in project.metrics.values():
        measure = metric.measure if metric.type == "simple" and metric.origin != "part" else None
        if not measure or relation_of(project, measure) is not pair.child.relation:
            continue
        is_sum = measure.agg == "sum" and measure.expr != "1" and not measure.non_additive_dimension
        needs_saying = metric.origin != "inferred" and notes_of(project, metric)
        has_catch = metric.filters or needs_saying or holds_own_currency(project, metric)
        if is_sum and not has_catch and not pair.is_rolled_up(measure.expr):
            totals.append((metric.name, pair.planning.topic(metric).subject.phrases[0]))
    return pick(totals, f"{pair.salt} total") if totals else None


def _narrowing(pair: _Pair, may_be_any: bool) -> tuple[Column | None, list[Value]]:
    """A category of the child, and the values wanted. A bridge repeats only over two of them."""
    relation, label, salt = pair.child.relation, pair.label, pair.salt
    if may_be_any and not (label or pair.is_rolled_up(pair.noun)) and draw(salt, "any child") < 0.3:
        return None, []
    for column in ranked([label] if label else _categories(relation), salt, lambda c: c.name):
        values = _values(pair, relation, column)
        wanted = [each for each in ranked(values, salt) if not pair.is_rolled_up(str(each))]
        if wanted and len(values) > 1 and (label or len(values) <= _MOST_CATEGORIES):
            return column, sorted(wanted[: 2 if label else 1], key=str)
    flags = [c for c in relation.columns if _is_flag(relation, c) and not pair.is_rolled_up(c.name)]
    return (pick(flags, salt, lambda c: c.name), [True]) if flags and not label else (None, [])


def _categories(relation: Relation) -> list[Column]:
    return [
        column
        for column in relation.columns
        if holds_labels(relation, column)
        and (column.accepted_values or stem(head(attribute_of(column.name))) in _CATEGORIES)
    ]


def _values(pair: _Pair, relation: Relation, column: Column) -> list[Value]:
    sql = quoted_column(column).sql(pair.planning.project.dialect)
    return sayable(pair.planning.profiler.values(relation, sql))


def _is_flag(relation: Relation, column: Column) -> bool:
    is_boolean = column.family == "boolean"
    return is_boolean and column.name.startswith("is_") and not is_personal(relation, column.name)
