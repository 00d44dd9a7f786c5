"""The content of `summary.json`: a run's scores, and what the gate made of them."""

from typing import Literal

from ledgerbench_adapter.formats.base import FORMAT_VERSION, Record
from ledgerbench_adapter.formats.verdict import Axis
from ledgerbench_adapter.formats.wire import Book


class Score(Record):
    """A share, with the counts behind it."""

    share: float | None
    """None where `total` is 0."""
    count: int
    total: int
    unknown: int = 0
    """Part of `total`, never of `count`."""
    interval: tuple[float, float] | None = None
    """95%, with the question as the unit: repeats do not narrow it."""


class Spending(Record):
    """Each figure is None where no attempt gave it."""

    cost_usd: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    median_latency_s: float | None = None
    p95_latency_s: float | None = None


class Repeats(Record):
    """Over the questions of which every repeat was graded."""

    k: int
    mean: Score
    pass_at_k: Score
    """Business-correct at least once."""
    pass_every_time: Score
    """Also written pass^k."""
    left_out: int
    """Questions with a repeat that was not graded."""


class FollowUps(Record):
    """The answers that followed a good clarifying question. No other score includes them."""

    asked: int
    """`business_correct.total + no_gold + transport_errors`."""
    business_correct: Score
    no_gold: int
    transport_errors: int


class BookSummary(Record):
    """One book's scores. A share runs from 0 to 1, and is None where nothing measured it."""

    items: int
    """Questions times repeats, reached or not: `graded + transport_errors + unreached`."""
    ran_fine: float | None
    business_correct: float | None
    transport_errors: int
    axes: dict[Axis, float | None]
    over_refusal: float | None
    """Answerable questions that the agent refused, or met with a question."""
    unverified: float | None
    """Business-correct, but with an axis that could not be decided."""
    fragile: float | None = None
    """Of the business-correct answers, those that differ from gold on rows that could exist."""
    weighted: float | None = None
    """The weighted mean of `axes`."""
    graded: int
    unreached: int
    missing: int
    """Graded as wrong because a file of recorded answers has no line for them."""
    agent_errors: int
    """Graded as wrong because of the agent's own time-out, crash or malformed reply."""
    undecided: int
    """Graded verdicts, right or wrong, with an `unknown` axis."""
    overruled: int = 0
    """Verdicts that a ruling in `review` reversed. The scores follow the ruling."""
    scores: dict[str, Score]
    """The detail of each share above, by its name or its axis, and what the gate reads."""
    spending: Spending = Spending()
    reliability: float | None = None
    """Of the questions asked, those that reached the agent."""
    repeats: Repeats | None = None
    follow_ups: FollowUps | None = None


class GateCheck(Record):
    name: str
    """The score that was checked, `metric:NAME`, `complete`, `critical` or `baseline`."""
    book: Book | None = None
    passed: bool
    reason: str
    threshold: float | None = None
    share: float | None = None


class GateResult(Record):
    status: Literal["passed", "failed", "not_set"]
    checks: tuple[GateCheck, ...] = ()

    @property
    def failures(self) -> tuple[GateCheck, ...]:
        return tuple(check for check in self.checks if not check.passed)


class Summary(Record):
    format_version: int = FORMAT_VERSION
    run_id: str
    project: str
    agent: str
    complete: bool
    """The run finished, and every planned question was graded."""
    status: str = "complete"
    stop_reason: str | None = None
    warehouse_queries: int = 0
    tolerance: float | None = None
    """These four are as in `run.json`."""
    books: dict[Book, BookSummary]
    gate: GateResult | None = None
    """Filled in when the summary is written."""
