"""The data from which the page draws its questions. It is capped: the run folder holds it all."""

from typing import Any

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.verdict import AXES, AxisVerdict
from ledgerbench_adapter.report.attempts import Attempt, attempts_of, group_attempts
from ledgerbench_adapter.report.breakdowns import RulebookEffect, metric_label, trap_label
from ledgerbench_adapter.report.causes import root_causes
from ledgerbench_adapter.report.explain import (
    claims_of,
    expectation,
    follow_up_standing,
    marked_sql,
    own_words,
    standing,
)
from ledgerbench_adapter.report.fixes import CauseGroup
from ledgerbench_adapter.report.text import printable, shorten
from ledgerbench_adapter.runner.follow_up import follow_up_item
from ledgerbench_adapter.runner.record import RunRecord

_Json = dict[str, Any]

_MAX_SQL_CHARACTERS = 20_000
_MAX_TEXT_CHARACTERS = 4_000
_MAX_CELL_CHARACTERS = 100
_MAX_ROWS = 25
_MAX_COLUMNS = 12
_MAX_CLAIMS = 40
_MAX_TOOL_CALLS = 20
_MAX_TOOL_CALL_ROWS = 3


def build_payload(run: RunRecord, causes: list[CauseGroup], effect: RulebookEffect) -> _Json:
    by_item = group_attempts(attempts_of(run), lambda attempt: attempt.item.id)
    effects = {item.id: "helped" for item in effect.helped}
    effects |= {item.id: "hurt" for item in effect.hurt}
    return {
        "books": run.info.profile.books,
        "repeats": run.info.profile.repeats,
        "causes": [[cause.key, _text(cause.title)] for cause in causes],
        "items": [
            _item(run, item, by_item.get(item.id, []), effects.get(item.id))
            for item in run.items.values()
        ],
    }


def _item(run: RunRecord, item: Item, attempts: list[Attempt], effect: str | None) -> _Json:
    gold = run.gold.get(item.id)
    return _present(
        id=item.id,
        question=_text(item.question),
        expect=item.expect,
        expected=_text(expectation(item)),
        metric=metric_label(item),
        trap=trap_label(item),
        rulebook=effect,
        gold=_gold(gold),
        attempts=[_attempt(attempt, gold) | _follow_up(run, attempt) for attempt in attempts],
    )


def _follow_up(run: RunRecord, attempt: Attempt) -> _Json:
    if attempt.follow_up is None:
        return {}
    asked = follow_up_item(attempt.item, run.project)
    return {
        "followUp": _attempt(attempt.follow_up, None)
        | _present(
            standing=follow_up_standing(attempt.follow_up),
            question=_text(asked.question),
            gold=_gold(run.gold.get(asked.id)),
        )
    }


def _gold(gold: Gold | None) -> _Json | None:
    return _query(Execution(sql=gold.sql, result=gold.result), _MAX_ROWS) if gold else None


def _attempt(attempt: Attempt, gold: Gold | None) -> _Json:
    trace, response = attempt.trace, attempt.trace.response
    sql = [printable(piece) for piece in marked_sql(attempt, _MAX_SQL_CHARACTERS)]
    return _present(
        book=trace.book,
        repeat=trace.repeat,
        standing=standing(attempt),
        outcome=trace.outcome,
        undecided=attempt.undecided or None,
        ranFine=attempt.verdict.ran_fine if attempt.trace.execution else None,
        causes=[cause.key for cause in root_causes(attempt, gold)],
        axes=[_axis(name, attempt.axis(name)) for name in AXES],
        action=response and response.action,
        said=[[label, _text(text)] for label, text in own_words(trace)],
        claims=_claims(attempt),
        query=_present(sql=sql, **_outcome(trace.execution, _MAX_ROWS)) if any(sql) else None,
        calls=[_query(call, _MAX_TOOL_CALL_ROWS) for call in trace.tool_calls[:_MAX_TOOL_CALLS]],
        callCount=len(trace.tool_calls) or None,
        confidence=response and response.confidence,
        latency=trace.latency_s,
        cost=trace.usage.cost_usd,
    )


def _axis(name: str, verdict: AxisVerdict) -> list[str]:
    return [name, verdict.status, _text(verdict.reason)]


def _claims(attempt: Attempt) -> list[list[str]]:
    claims = claims_of(attempt)
    if len(claims) > _MAX_CLAIMS:
        claims.sort(key=lambda claim: claim.status != "contradicted")
    return [
        [_text(claim.sentence), claim.status, _text(claim.reason)] for claim in claims[:_MAX_CLAIMS]
    ]


def _query(execution: Execution, max_rows: int) -> _Json:
    sql = printable(shorten(execution.sql, _MAX_SQL_CHARACTERS))
    return _present(sql=[sql], **_outcome(execution, max_rows))


def _outcome(execution: Execution | None, max_rows: int) -> _Json:
    if execution is None:
        return {}
    return {
        "result": execution.result and _table(execution.result, max_rows),
        "error": execution.error and _text(execution.error),
    }


def _table(table: Table, max_rows: int) -> _Json:
    return {
        "columns": [_cell(name) for name in table.columns[:_MAX_COLUMNS]],
        "numeric": [kind in NUMERIC_KINDS for kind in table.kinds[:_MAX_COLUMNS]],
        "rows": [[_cell(cell) for cell in row[:_MAX_COLUMNS]] for row in table.rows[:max_rows]],
        "size": [len(table.rows), len(table.columns)],
        "truncated": table.truncated,
    }


def _cell(cell: str | None) -> str | None:
    return cell and printable(shorten(cell, _MAX_CELL_CHARACTERS))


def _text(text: str) -> str:
    return printable(shorten(text, _MAX_TEXT_CHARACTERS))


def _present(**fields: Any) -> _Json:
    return {name: value for name, value in fields.items() if value is not None}
