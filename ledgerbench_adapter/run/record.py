"""What the steps of a run hand on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.run import RunInfo
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import Verdict
from ledgerbench_adapter.project.model import Project

# Told the stage's name, how much of it is done, and its size where known.
Progress = Callable[[str, int, int | None], None]


def silent(stage: str, done: int, total: int | None) -> None:
    """The progress of a caller that shows none."""


@dataclass(frozen=True)
class Stop:
    status: Literal["incomplete", "over_budget", "interrupted"]
    reason: str


@dataclass(frozen=True)
class Evidence:
    """All that grading reads."""

    project: Project
    """Less the keys that were found broken."""
    items: dict[str, Item]
    gold: dict[str, Gold]
    traces: tuple[Trace, ...]
    stop: Stop | None = None
    """Why the run ended early, if it did."""


@dataclass(frozen=True)
class RunRecord:
    info: RunInfo
    project: Project
    items: dict[str, Item]
    gold: dict[str, Gold]
    """By item id, for the items that expect an answer."""
    traces: tuple[Trace, ...]
    """The attempts that count, in suite order. A question that was never reached has none."""
    verdicts: tuple[Verdict, ...]
    """One for each trace, in the same order."""


def counted_traces(items: dict[str, Item], attempts: Iterable[Trace]) -> tuple[Trace, ...]:
    """The last attempt at each question, in suite order."""
    order = {item_id: place for place, item_id in enumerate(items)}
    latest = {(order[t.item_id], t.book, t.repeat): t for t in attempts if t.item_id in order}
    return tuple(latest[key] for key in sorted(latest))
