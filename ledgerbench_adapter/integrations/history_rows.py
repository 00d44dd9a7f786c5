"""A run as rows of the history tables. Each class is a table, and its fields are the columns."""

from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from ledgerbench_adapter.formats.summary import Score, Summary
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.report.attempts import Attempt, attempts_of, metric_of
from ledgerbench_adapter.report.causes import root_causes
from ledgerbench_adapter.report.scores import why_incomplete
from ledgerbench_adapter.run.record import RunRecord

HISTORY_VERSION = 1


@dataclass(frozen=True)
class RunRow:
    table: ClassVar[str] = "ledgerbench_run_history"

    format_version: int
    tool_version: str
    project: str
    agent: str
    model: str | None
    started_at: datetime
    finished_at: datetime | None
    status: str
    is_complete: bool
    why_incomplete: str | None
    gate_status: str
    questions: int
    repeats: int
    tolerance: float | None
    suite_digest: str
    data_digest: str
    content_digest: str = ""
    published_at: datetime | None = None


@dataclass(frozen=True)
class ScoreRow:
    table: ClassVar[str] = "ledgerbench_score_history"

    book: str
    axis: str
    """One of the five axes, or another score of the summary, such as `business_correct`."""
    counted: int
    total: int
    undecided: int
    score: float | None
    interval_low: float | None
    interval_high: float | None


@dataclass(frozen=True)
class VerdictRow:
    table: ClassVar[str] = "ledgerbench_verdict_history"

    item_id: str
    book: str
    repeat_index: int
    question: str
    metric: str | None
    trap: str | None
    expected_action: str
    agent_action: str | None
    agent_sql: str | None
    is_graded: bool
    ran_fine: bool
    business_correct: bool
    definitional: str
    grain: str
    ambiguity: str
    refusal: str
    faithfulness: str
    cause: str | None
    cause_says: str | None


Row = RunRow | ScoreRow | VerdictRow


def run_row(run: RunRecord, summary: Summary) -> RunRow:
    info = run.info
    return RunRow(
        format_version=HISTORY_VERSION,
        tool_version=info.tool_version,
        project=info.project,
        agent=summary.agent,
        model=info.profile.model,
        started_at=info.started_at,
        finished_at=info.finished_at,
        status=info.status,
        is_complete=summary.complete,
        why_incomplete=why_incomplete(run, summary),
        gate_status=summary.gate.status if summary.gate else "not_set",
        questions=len(run.items),
        repeats=info.profile.repeats,
        tolerance=info.tolerance,
        suite_digest=info.profile.suite_digest,
        data_digest=info.profile.data_digest,
    )


def score_rows(summary: Summary) -> list[ScoreRow]:
    return [
        ScoreRow(
            book=book,
            axis=name,
            counted=score.count,
            total=score.total,
            undecided=score.unknown,
            score=score.share,
            interval_low=score.interval[0] if score.interval else None,
            interval_high=score.interval[1] if score.interval else None,
        )
        for book, scored in summary.books.items()
        for name, score in (scored.scores | _baseline_score(summary, book)).items()
    ]


def _baseline_score(summary: Summary, book: Book) -> dict[str, Score]:
    """Whether the book held against `--baseline`, a run that the history need not have."""
    for check in summary.gate.checks if summary.gate else ():
        if check.name == "baseline" and check.book in (book, None):
            return {"baseline": Score(share=float(check.passed), count=int(check.passed), total=1)}
    return {}


def verdict_rows(run: RunRecord) -> list[VerdictRow]:
    return [_verdict_row(attempt, run) for attempt in attempts_of(run)]


def _verdict_row(attempt: Attempt, run: RunRecord) -> VerdictRow:
    item, verdict, response = attempt.item, attempt.verdict, attempt.trace.response
    causes = root_causes(attempt, run.gold.get(item.id))
    return VerdictRow(
        item_id=item.id,
        book=verdict.book,
        repeat_index=verdict.repeat,
        question=item.question,
        metric=metric_of(item),
        trap=item.trap,
        expected_action=item.expect,
        agent_action=response.action if response else None,
        agent_sql=response.sql if response else None,
        is_graded=attempt.graded,
        ran_fine=verdict.ran_fine,
        business_correct=attempt.correct,
        definitional=attempt.axis("definitional").status,
        grain=attempt.axis("grain").status,
        ambiguity=attempt.axis("ambiguity").status,
        refusal=attempt.axis("refusal").status,
        faithfulness=attempt.axis("faithfulness").status,
        cause="+".join(cause.key for cause in causes) or None,
        cause_says="; ".join(cause.says for cause in causes if cause.says) or None,
    )
