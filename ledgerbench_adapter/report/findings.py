"""What every report of a run draws on, worked out once.

Wrong verdicts are grouped by cause and by metric, largest group first. The run is also cut by
metric and trap, by the rulebook's effect, and by confidence.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import get_args

from ledgerbench_adapter.english.phrasing import capitalised
from ledgerbench_adapter.formats.suite import Item, Trap
from ledgerbench_adapter.formats.summary import GateResult, Score, Summary
from ledgerbench_adapter.formats.verdict import Axis
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.mistakes import Advice
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.report.advice import advice_for
from ledgerbench_adapter.report.attempts import Attempt, attempts_of, group_attempts, metric_of
from ledgerbench_adapter.report.causes import RootCause
from ledgerbench_adapter.report.gate import check_gate
from ledgerbench_adapter.report.remedies import Remedy, remedy_for, specific_causes
from ledgerbench_adapter.report.scores import score_correct, summarize, why_incomplete
from ledgerbench_adapter.run.record import RunRecord

NONE = "(none)"
"""Stands for the metric or the trap of a question that has none."""
ANY = ""
_CONFIDENCE_BANDS = 5


@dataclass(frozen=True)
class Findings:
    run: RunRecord
    summary: Summary
    gate: GateResult

    @classmethod
    def of(cls, run: RunRecord, stored: GateResult | None = None) -> "Findings":
        """Score a run, and apply its gate. `stored` is the gate that its folder holds."""
        summary = summarize(run)
        gate = check_gate(run, summary, stored)
        return cls(run, summary.model_copy(update={"gate": gate}), gate)

    @cached_property
    def attempts(self) -> list[Attempt]:
        return attempts_of(self.run)

    @cached_property
    def causes(self) -> dict[Attempt, tuple[RootCause, ...]]:
        return {each: specific_causes(each, self.run) for each in self.attempts}

    @cached_property
    def cause_groups(self) -> list["CauseGroup"]:
        return _group_by_cause(self.causes, self.run)

    @property
    def incomplete_note(self) -> str | None:
        """None where there is a gate, which gives an incomplete run as one of its reasons."""
        return None if self.gate.checks else why_incomplete(self.run, self.summary)


@dataclass(frozen=True)
class CauseGroup:
    key: str
    axis: Axis | None
    title: str
    advice: Advice
    attempts: tuple[Attempt, ...]
    variants: tuple[tuple[str, int], ...]
    """The ways in which it showed, where there were several, each with its count."""
    metrics: tuple[tuple[str, int], ...]
    example: str
    """The grader's reason for the first of the attempts."""
    remedy: Remedy
    """For that same attempt."""

    def count_in(self, book: Book) -> int:
        return sum(attempt.verdict.book == book for attempt in self.attempts)


@dataclass(frozen=True)
class MetricGroup:
    metric: Metric
    wrong: int
    graded: int
    causes: tuple[tuple[CauseGroup, int], ...]


def _group_by_cause(
    causes: Mapping[Attempt, Sequence[RootCause]], run: RunRecord
) -> list[CauseGroup]:
    """A verdict with two independent mistakes is in two groups."""
    members: dict[str, list[tuple[Attempt, RootCause]]] = defaultdict(list)
    for attempt, found in causes.items():
        for cause in found:
            members[cause.key].append((attempt, cause))
    groups = (_cause_group(each, run) for each in members.values())
    return sorted(groups, key=lambda group: (-len(group.attempts), group.key))


def group_by_metric(
    attempts: Sequence[Attempt], causes: Sequence[CauseGroup], metrics: Mapping[str, Metric]
) -> list[MetricGroup]:
    """Only the metrics with a wrong verdict."""
    causes_of: dict[str, list[tuple[CauseGroup, int]]] = defaultdict(list)
    for cause in causes:
        for name, count in cause.metrics:
            causes_of[name].append((cause, count))
    by_metric = group_attempts(attempts, lambda attempt: metric_of(attempt.item))
    groups = [
        MetricGroup(
            metric=metrics.get(name) or Metric(name=name, type="simple"),
            wrong=sum(attempt.wrong for attempt in by_metric[name]),
            graded=sum(attempt.graded for attempt in by_metric[name]),
            causes=tuple(sorted(found, key=lambda pair: -pair[1])),
        )
        for name, found in causes_of.items()
    ]
    return sorted(groups, key=lambda group: (-group.wrong, group.metric.name))


def _cause_group(members: list[tuple[Attempt, RootCause]], run: RunRecord) -> CauseGroup:
    first, cause = members[0]
    advice = advice_for(cause)
    variants = Counter(each.says for _, each in members if each.says).most_common()
    if len(variants) == 1 or (variants and not advice.title):
        title = variants[0][0]
    else:
        title = advice.title or cause.key.replace("_", " ")
    metrics = Counter(filter(None, (metric_of(attempt.item) for attempt, _ in members)))
    return CauseGroup(
        key=cause.key,
        axis=cause.axis,
        title=capitalised(title),
        advice=advice,
        attempts=tuple(attempt for attempt, _ in members),
        variants=tuple(variants) if len(variants) > 1 else (),
        metrics=tuple(metrics.most_common()),
        example=_reason(first, cause),
        remedy=remedy_for(first, run),
    )


def _reason(attempt: Attempt, cause: RootCause) -> str:
    if cause.axis:
        return attempt.axis(cause.axis).reason
    trace = attempt.trace
    error = trace.error or (trace.execution and trace.execution.error)
    return error or attempt.axis("definitional").reason


@dataclass(frozen=True)
class HeatMap:
    metrics: tuple[str, ...]
    """Most wrong verdicts first."""
    traps: tuple[str, ...]
    cells: dict[tuple[str, str, Book], Score]
    """Business-correct, by metric, trap and book. `ANY` holds the totals."""


@dataclass(frozen=True)
class RulebookEffect:
    """Of the questions graded in both books, those right more often, or less, with the rulebook."""

    paired: int
    helped: tuple[Item, ...]
    hurt: tuple[Item, ...]


@dataclass(frozen=True)
class ConfidenceBand:
    low: float
    high: float
    stated: float
    """The mean confidence within the band."""
    correct: Score


def metric_label(item: Item) -> str:
    return metric_of(item) or NONE


def trap_label(item: Item) -> str:
    return item.trap or NONE


def heat_map(attempts: Sequence[Attempt]) -> HeatMap:
    graded = [attempt for attempt in attempts if attempt.graded]
    members: dict[tuple[str, str, Book], list[Attempt]] = {}
    for attempt in graded:
        for metric in metric_label(attempt.item), ANY:
            for trap in trap_label(attempt.item), ANY:
                members.setdefault((metric, trap, attempt.verdict.book), []).append(attempt)
    by_metric = group_attempts(graded, lambda attempt: metric_label(attempt.item))
    wrong = {name: sum(each.wrong for each in group) for name, group in by_metric.items()}
    traps = {trap for _, trap, _ in members}
    return HeatMap(
        metrics=tuple(sorted(wrong, key=lambda name: (name == NONE, -wrong[name], name))),
        traps=tuple(trap for trap in (*get_args(Trap), NONE) if trap in traps),
        cells={key: score_correct(group) for key, group in members.items()},
    )


def rulebook_effect(attempts: Sequence[Attempt]) -> RulebookEffect:
    changes: list[tuple[Item, float]] = []
    for group in group_attempts(attempts, lambda attempt: attempt.item.id).values():
        by_book = group_attempts(group, lambda attempt: attempt.verdict.book)
        before = score_correct(by_book.get("closed", [])).share
        after = score_correct(by_book.get("open", [])).share
        if before is not None and after is not None:
            changes.append((group[0].item, after - before))
    return RulebookEffect(
        paired=len(changes),
        helped=tuple(item for item, change in changes if change > 0),
        hurt=tuple(item for item, change in changes if change < 0),
    )


def confidence_bands(attempts: Sequence[Attempt]) -> list[ConfidenceBand]:
    """Accuracy within each fifth of the confidence scale that the agent used."""
    bands: dict[int, list[tuple[Attempt, float]]] = {}
    for attempt in attempts:
        response = attempt.trace.response
        if attempt.graded and response and response.confidence is not None:
            band = min(int(response.confidence * _CONFIDENCE_BANDS), _CONFIDENCE_BANDS - 1)
            bands.setdefault(band, []).append((attempt, response.confidence))
    return [
        ConfidenceBand(
            low=band / _CONFIDENCE_BANDS,
            high=(band + 1) / _CONFIDENCE_BANDS,
            stated=fmean(confidence for _, confidence in members),
            correct=score_correct(attempt for attempt, _ in members),
        )
        for band, members in sorted(bands.items())
    ]
