"""What to fix first: wrong verdicts grouped by cause and by metric, largest group first."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ledgerbench_adapter.english.phrasing import capitalised
from ledgerbench_adapter.formats.verdict import Axis
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.report.advice import Advice, advice_for
from ledgerbench_adapter.report.attempts import Attempt, group_attempts, metric_of
from ledgerbench_adapter.report.causes import RootCause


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

    def count_in(self, book: Book) -> int:
        return sum(attempt.verdict.book == book for attempt in self.attempts)


@dataclass(frozen=True)
class MetricGroup:
    metric: Metric
    wrong: int
    graded: int
    causes: tuple[tuple[CauseGroup, int], ...]


def group_by_cause(causes: Mapping[Attempt, Sequence[RootCause]]) -> list[CauseGroup]:
    """A verdict with two independent mistakes is in two groups."""
    members: dict[str, list[tuple[Attempt, RootCause]]] = defaultdict(list)
    for attempt, found in causes.items():
        for cause in found:
            members[cause.key].append((attempt, cause))
    groups = map(_cause_group, members.values())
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


def _cause_group(members: list[tuple[Attempt, RootCause]]) -> CauseGroup:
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
    )


def _reason(attempt: Attempt, cause: RootCause) -> str:
    if cause.axis:
        return attempt.axis(cause.axis).reason
    trace = attempt.trace
    error = trace.error or (trace.execution and trace.execution.error)
    return error or attempt.axis("definitional").reason
