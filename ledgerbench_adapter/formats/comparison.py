"""What `compare` found: the content of its JSON output."""

from datetime import datetime
from typing import Literal

from ledgerbench_adapter.formats.base import FORMAT_VERSION, Record
from ledgerbench_adapter.formats.summary import Score
from ledgerbench_adapter.formats.verdict import Axis
from ledgerbench_adapter.formats.wire import Book


class ComparedRun(Record):
    label: str
    """The name by which the rest of the comparison refers to this run."""
    run_id: str
    project: str
    agent: str
    """With its model, where it has one. Runs with the same text are runs of one agent."""
    started_at: datetime
    incomplete: str | None = None
    """What the run lacks."""
    reliability: float | None = None
    """The share of the questions asked that reached the agent."""


class Change(Record):
    """A question that was business-correct in a different share of its repeats."""

    item_id: str
    question: str
    before: Score
    after: Score
    cause: str
    """What went wrong in the run that did worse."""


class AxisChange(Record):
    axis: Axis
    before: Score
    after: Score


class BookDifference(Record):
    """Two runs on the questions that both graded in one book."""

    paired: int
    before: Score
    after: Score
    """Each `share` is a mean over questions, whatever their numbers of repeats."""
    broke: tuple[Change, ...]
    fixed: tuple[Change, ...]
    axes: tuple[AxisChange, ...] = ()
    """The axes whose share differs. They are not tested for noise."""
    p_value: float
    """Two-sided, from the exact paired test."""
    adjusted_p_value: float
    """By Holm's method, over every pair and book in the comparison."""
    finding: Literal["better", "worse", "within_noise"]


class Pair(Record):
    before: str
    after: str
    books: dict[Book, BookDifference]
    profile_differences: tuple[str, ...]
    unshared: int
    """Items left out because one run lacks them, or has another question or recipe for them."""
    ungraded: int
    """Shared questions left out because a run did not grade them, counted once for each book."""


class Standing(Record):
    run: str
    business_correct: Score
    ran_fine: Score


class Standings(Record):
    """Several runs, scored on the questions that all of them graded in one book."""

    book: Book
    questions: int
    rows: tuple[Standing, ...]


class Trend(Record):
    agent: str
    books: tuple[Standings, ...]
    """Rows are in order of time."""


class CommonFailure(Record):
    """A question that every run graded, and that none got right in any book or repeat."""

    item_id: str
    question: str
    cause: str
    """The commonest."""


class Comparison(Record):
    format_version: int = FORMAT_VERSION
    runs: tuple[ComparedRun, ...]
    leaderboard: tuple[Standings, ...]
    """Each agent's latest run, best first. Empty where there is one agent."""
    trends: tuple[Trend, ...]
    """For each agent that has several runs."""
    pairs: tuple[Pair, ...]
    failed_by_all: tuple[CommonFailure, ...]
