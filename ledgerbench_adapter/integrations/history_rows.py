"""A run as rows of the history tables, and the statements that keep them, in each engine's SQL.

Each class is a table, and its fields are the columns. Values are written as literals, since dbt's
adapters agree on no way to bind them.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, fields
from datetime import datetime, timezone
from typing import Any, ClassVar, get_args

from sqlglot import exp

from ledgerbench_adapter.formats.summary import Score, Summary
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.report.attempts import Attempt, attempts_of, metric_of
from ledgerbench_adapter.report.causes import root_causes
from ledgerbench_adapter.report.scores import why_incomplete
from ledgerbench_adapter.run.record import RunRecord
from ledgerbench_adapter.warehouse.base import Warehouse

HISTORY_VERSION = 1
# Within Redshift's limit for a text column and BigQuery's for a statement.
MAX_TEXT = 16_000
BATCH_CHARACTERS = 150_000
BATCH_ROWS = 500

_TYPES = {str: "text", int: "bigint", float: "double", bool: "boolean"}
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
# Spark expands ${...} even inside quotes, and some adapters split a statement at semicolons.
_ESCAPED = re.compile(r"""[\\'"$%;\x01-\x1f]""")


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


def create_table(name: str, kind: type[Row], engine: type[Warehouse]) -> str:
    columns = [f"{column} {_type(of, engine)}" for column, of in _columns(kind).items()]
    layout = engine.table_layout.format(column="publication_id")
    return f"create table if not exists {name} ({', '.join(columns)}){layout}"


def inserts(
    name: str, rows: Iterable[Row], run_id: str, publication_id: str, engine: type[Warehouse]
) -> Iterator[str]:
    """One statement for each batch of rows."""
    head, size = "", 0
    batch: list[str] = []
    for row in rows:
        head = head or f"insert into {name} ({', '.join(_columns(type(row)))}) values\n"
        cells = (run_id, *astuple(row), publication_id)
        batch.append(f"({', '.join(literal(cell, engine) for cell in cells)})")
        size += len(batch[-1])
        if len(batch) >= BATCH_ROWS or size >= BATCH_CHARACTERS:
            yield head + ",\n".join(batch)
            batch, size = [], 0
    if batch:
        yield head + ",\n".join(batch)


def removal(name: str, publication_id: str, engine: type[Warehouse]) -> str:
    which = f"publication_id = {literal(publication_id, engine)}"
    return engine.row_removal.format(table=name, condition=which)


def literal(value: str | float | datetime | None, engine: type[Warehouse]) -> str:
    if value is None:
        return "null"
    if isinstance(value, str):
        return _text(_UNSTORABLE.sub("\ufffd", value[:MAX_TEXT]), engine)
    if isinstance(value, datetime):
        utc = value.astimezone(timezone.utc) if value.tzinfo else value
        return f"cast('{utc:%Y-%m-%d %H:%M:%S.%f}' as timestamp)"
    return f"{value:.17e}" if isinstance(value, float) else str(value).lower()


def _text(text: str, engine: type[Warehouse]) -> str:
    if engine.escape_string_prefix is None:
        return engine.text(text)
    escaped = _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return f"{engine.escape_string_prefix}'{escaped}'"


def _columns(kind: type[Row]) -> dict[str, Any]:
    return {"run_id": str, **{each.name: each.type for each in fields(kind)}, "publication_id": str}


def _type(annotation: Any, engine: type[Warehouse]) -> str:
    plain = next(iter(get_args(annotation)), annotation)
    if plain is datetime:
        return "timestamp"
    return exp.DataType.build(_TYPES[plain]).sql(engine.dialect).lower()
