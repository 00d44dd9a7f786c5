"""A verdict together with its question and its trace: the row that every report is made of."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import NOT_APPLICABLE, Axis, AxisVerdict, Verdict
from ledgerbench_adapter.grading.definitional import NO_ANSWER
from ledgerbench_adapter.run.record import RunRecord

_Key = TypeVar("_Key")


@dataclass(frozen=True, eq=False, slots=True)
class Attempt:
    item: Item
    trace: Trace
    verdict: Verdict

    @property
    def graded(self) -> bool:
        return self.verdict.outcome == "graded"

    @property
    def correct(self) -> bool:
        return self.graded and self.verdict.business_correct

    @property
    def wrong(self) -> bool:
        return self.graded and not self.verdict.business_correct

    @property
    def answered(self) -> bool:
        """A reply that calls itself an answer, and holds neither a number nor a query, is none."""
        response, cause = self.trace.response, self.axis("definitional").cause
        return response is not None and response.action == "answer" and cause != NO_ANSWER

    @property
    def undecided(self) -> bool:
        return self.graded and "unknown" in [each.status for each in self.verdict.axes.values()]

    @property
    def follow_up(self) -> "Attempt | None":
        """The answer that the agent gave once it was told one reading, under the same item."""
        trace, verdict = self.trace.follow_up, self.verdict.follow_up
        return Attempt(self.item, trace, verdict) if trace and verdict else None

    @property
    def lacks_gold(self) -> bool:
        """Of a follow-up: there was nothing to hold its number against."""
        return self.graded and self.axis("definitional").status == "unknown"

    def axis(self, name: Axis) -> AxisVerdict:
        return self.verdict.axes.get(name, NOT_APPLICABLE)


def attempts_of(run: RunRecord) -> list[Attempt]:
    return [
        Attempt(run.items[verdict.item_id], trace, verdict)
        for trace, verdict in zip(run.traces, run.verdicts, strict=True)
    ]


def group_attempts(
    attempts: Iterable[Attempt], key: Callable[[Attempt], _Key]
) -> dict[_Key, list[Attempt]]:
    groups: dict[_Key, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        groups[key(attempt)].append(attempt)
    return dict(groups)


def metric_of(item: Item) -> str | None:
    return item.gold.metric if item.gold else None
