"""How a run was made, and how it ended."""

from datetime import date, datetime
from typing import Literal

from ledgerbench_adapter.formats.base import FORMAT_VERSION, Record
from ledgerbench_adapter.formats.suite import Ruling
from ledgerbench_adapter.formats.verdict import Axis
from ledgerbench_adapter.formats.wire import Book, Budget


class ExecutionProfile(Record):
    """Everything that must be equal for two runs to be compared fairly."""

    agent: str
    model: str | None = None
    endpoint: str | None = None
    parameters: dict[str, str] = {}
    prompt_version: str | None = None
    judge: str | None = None
    follow_up: bool = False
    books: tuple[Book, ...]
    repeats: int = 1
    budget: Budget
    excerpt_size: int | None = None
    """In characters, where each question was sent with only a part of the project."""
    suite_digest: str = ""
    project_digest: str = ""
    data_digest: str = ""
    """Of gold's values: the data as far as the questions depend on it."""

    def differences(self, other: "ExecutionProfile") -> list[str]:
        """As "model: 'small' against 'large'", this profile's value first."""
        ours, theirs = self.model_dump(mode="json"), other.model_dump(mode="json")
        return [
            f"{name.removesuffix('_digest')}: {value!r} against {theirs[name]!r}"
            for name, value in ours.items()
            if value != theirs[name]
        ]


class RunInfo(Record):
    """The content of `run.json`."""

    format_version: int = FORMAT_VERSION
    run_id: str
    tool_version: str
    project: str
    started_at: datetime
    as_of: date | None = None
    """The day that "last month" was counted from."""
    finished_at: datetime | None = None
    status: Literal["running", "complete", "incomplete", "over_budget", "interrupted"] = "running"
    stop_reason: str | None = None
    warehouse_queries: int = 0
    fail_under: tuple[str, ...] = ()
    weights: dict[Axis, float] = {}
    baseline: str | None = None
    """The folder of the run that this one must not fall below."""
    max_cost: float | None = None
    max_agent_calls: int | None = None
    price: tuple[float, float] | None = None
    """US dollars for a million tokens in, and out."""
    tolerance: float | None = None
    """Set where the verdicts were graded again with this in place of each item's own."""
    reviews_file: str | None = None
    rulings: dict[str, Ruling] = {}
    """Those that changed a verdict. They stand in for `reviews_file` where that is not found."""
    profile: ExecutionProfile


class JudgeReply(Record):
    """A line of `judge.jsonl`."""

    key: str
    """A digest of the judge's name, the prompt and its version."""
    prompt_version: str
    text: str
