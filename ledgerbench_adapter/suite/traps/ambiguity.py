"""Questions that use a term bare, where its readings give different answers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ledgerbench_adapter.english.words import stems
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.grading.definitional import reconciles
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.suite.choice import ranked
from ledgerbench_adapter.suite.slots import Candidate, Planning, Slot, sound_gold
from ledgerbench_adapter.suite.subjects import Subject
from ledgerbench_adapter.suite.terms import Term
from ledgerbench_adapter.suite.topics import Topic, recipe_of
from ledgerbench_adapter.suite.wording import Ask

_QUESTIONS_PER_TERM = 8
_MOST_COMPARED = 4


def plan_ambiguity(planning: Planning) -> Iterator[Slot]:
    for term in ranked(planning.terms, "terms", lambda term: term.text):
        candidates = _candidates(planning, term)
        yield Slot(term.text, "ambiguity", _QUESTIONS_PER_TERM, candidates, readings=term.readings)


def _candidates(planning: Planning, term: Term) -> Iterator[Candidate | None]:
    rivals = _rivals(planning, term)
    is_provable = len(rivals) > 1
    if not is_provable and not term.is_declared:
        return
    # A team's own word is taken on trust where its readings are not metrics that can be compared.
    topic = Topic(planning.project, planning.profiler, *(rivals or [_host(planning, term)]))
    subjects = [planning.topic(metric).subject for metric in topic.metrics]
    kinds = [k for k in subjects[0].period_kinds if all(k in s.period_kinds for s in subjects)]
    quantities = {subject.quantity for subject in subjects}
    quantity = subjects[0].quantity if len(quantities) == 1 and rivals else "rate"
    subject = Subject((term.spoken,), quantity, subjects[0].timing)
    for ask in topic.asks(f"term {term.text}", kinds=kinds, axes=None if rivals else ()):
        ask = replace(ask, subject=subject)
        item = planning.unanswerable(
            term.text, ask, "clarify", trap="ambiguity", term=term.text, readings=term.readings
        )
        if item and is_provable:
            item = item.model_copy(update={"follow_up": recipe_of(rivals[0], ask)})
        prove = partial(_readings_differ, planning, rivals, ask) if is_provable else lambda: True
        yield Candidate(item, prove) if item else None


def _rivals(planning: Planning, term: Term) -> list[Metric]:
    """The readings that one wording of the period fits: "in March" rules out a running total."""
    by_timing: dict[str, list[Metric]] = {"flow": [], "window": [], "closing": [], "opening": []}
    for name in ranked(term.readings, term.text):
        if metric := planning.project.metrics.get(name):
            by_timing[planning.topic(metric).subject.timing].append(metric)
    return max(by_timing.values(), key=len)[:_MOST_COMPARED]


def _host(planning: Planning, term: Term) -> Metric:
    """A metric that lends its periods, by preference one that mentions the term."""
    metrics = ranked(planning.project.metrics.values(), term.text, lambda metric: metric.name)
    flows = [metric for metric in metrics if planning.topic(metric).subject.timing == "flow"]
    if not flows:
        raise InputError("no metric lends it a period. Name metrics as its `readings`.")
    wanted = set(stems(term.text))
    return max(flows, key=lambda metric: (wanted <= set(stems(metric.name)), not metric.per))


def _readings_differ(planning: Planning, rivals: list[Metric], ask: Ask) -> bool:
    first = sound_gold(planning.gold, recipe_of(rivals[0], ask))
    rest = filter(None, (sound_gold(planning.gold, recipe_of(each, ask)) for each in rivals[1:]))
    return first is not None and any(not reconciles(other.result, first, None) for other in rest)
