"""The data from which the page draws its questions. It is capped: the run folder holds it all."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, zip_longest
from typing import Any

from ledgerbench_adapter.formats.comparison import Comparison
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.report.attempts import Attempt, group_attempts
from ledgerbench_adapter.report.explain import (
    claims_of,
    definition,
    expectation,
    follow_up_standing,
    marked_sql,
    own_words,
    standing,
)
from ledgerbench_adapter.report.findings import (
    Findings,
    RulebookEffect,
    metric_label,
    rulebook_effect,
    trap_label,
)
from ledgerbench_adapter.report.remedies import what_to_change
from ledgerbench_adapter.report.text import printable, shorten
from ledgerbench_adapter.run.follow_up import follow_up_item
from ledgerbench_adapter.run.record import RunRecord

_Json = dict[str, Any]

_MAX_DETAIL_BYTES = 15_000_000
_MAX_BRIEF_REASON_CHARACTERS = 200
_MAX_SQL_CHARACTERS = 20_000
_MAX_TEXT_CHARACTERS = 4_000
_MAX_CELL_CHARACTERS = 100
_MAX_ROWS = 25
_MAX_COLUMNS = 12
_MAX_CLAIMS = 40
_MAX_TOOL_CALLS = 20
_MAX_TOOL_CALL_ROWS = 3


def payload_json(findings: Findings, effect: RulebookEffect) -> Iterator[str]:
    """One object, in pieces. Once the details have filled their room, questions come in brief."""
    run, questions = findings.run, _Questions(findings, effect)
    detailed: dict[str, str] = {}
    room = _MAX_DETAIL_BYTES
    for item in _examples_first(findings):
        detailed[item.id] = _embedded(questions.in_detail(item))
        if (room := room - len(detailed[item.id])) < 0:
            break
    head = {
        "books": run.info.profile.books,
        "repeats": run.info.profile.repeats,
        "axes": AXES,
        "definitions": [
            [name, _pairs(definition(name, run.project))]
            for name in dict.fromkeys(map(metric_label, run.items.values()))
        ],
        "causes": [[cause.key, _text(cause.title)] for cause in findings.cause_groups],
    }
    yield _embedded(head).removesuffix("}") + ',"items":['
    for number, item in enumerate(run.items.values()):
        entry = detailed.get(item.id) or _embedded(questions.in_brief(item))
        yield f",{entry}" if number else entry
    yield "]}"


def changes_json(comparison: Comparison, runs: Mapping[str, RunRecord]) -> str:
    """Each pair's broken and fixed questions as both runs answered them, while there is room."""
    findings = {label: Findings.of(run) for label, run in runs.items()}
    questions = {
        label: _Questions(each, rulebook_effect(each.attempts)) for label, each in findings.items()
    }
    pairs = []
    for pair in comparison.pairs:
        labels, books = (pair.before, pair.after), pair.books.values()
        changes = chain(*(book.broke for book in books), *(book.fixed for book in books))
        room, held = _MAX_DETAIL_BYTES // len(comparison.pairs), []
        for item_id in dict.fromkeys(change.item_id for change in changes):
            sides = [questions[label].in_detail(runs[label].items[item_id]) for label in labels]
            held.append(sides)
            if (room := room - sum(len(_embedded(side)) for side in sides)) < 0:
                break
        pairs.append({"runs": [_text(label) for label in labels], "questions": held})
    causes = {cause.key: cause.title for each in findings.values() for cause in each.cause_groups}
    return _embedded({"causes": [[key, _text(it)] for key, it in causes.items()], "pairs": pairs})


def _examples_first(findings: Findings) -> Iterator[Item]:
    """A wrong question of each cause in turn, so that no cause lacks examples. Then the rest."""
    items = findings.run.items
    turns = zip_longest(*(cause.attempts for cause in findings.cause_groups))
    wrong = (attempt.item.id for turn in turns for attempt in turn if attempt)
    return (items[item_id] for item_id in dict.fromkeys(chain(wrong, items)))


def _embedded(content: _Json) -> str:
    # With no "<", nothing in the data can close its script element or open a comment.
    return json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")


class _Questions:
    def __init__(self, findings: Findings, effect: RulebookEffect) -> None:
        self._run, self._causes = findings.run, findings.causes
        self._attempts = group_attempts(findings.attempts, lambda attempt: attempt.item.id)
        self._effects = {item.id: "helped" for item in effect.helped}
        self._effects |= {item.id: "hurt" for item in effect.hurt}

    def in_detail(self, item: Item) -> _Json:
        attempts = [
            self._listed(attempt)
            | _reply(attempt)
            | self._remedy(attempt)
            | self._follow_up(attempt)
            for attempt in self._attempts.get(item.id, ())
        ]
        return self._question(item, attempts) | _present(gold=self._gold(item.id))

    def in_brief(self, item: Item) -> _Json:
        attempts = [
            self._listed(attempt) | {"axes": _axes_not_passed(attempt)}
            for attempt in self._attempts.get(item.id, ())
        ]
        return self._question(item, attempts) | {"brief": True}

    def _question(self, item: Item, attempts: list[_Json]) -> _Json:
        return _present(
            id=item.id,
            question=_text(item.question),
            expect=item.expect,
            expected=_text(expectation(item, self._run.project)),
            metric=metric_label(item),
            trap=trap_label(item),
            critical=item.critical or None,
            rulebook=self._effects.get(item.id),
            attempts=attempts,
        )

    def _listed(self, attempt: Attempt) -> _Json:
        """What the list of questions shows of an attempt, and filters on."""
        trace = attempt.trace
        return _present(
            book=trace.book,
            repeat=trace.repeat,
            standing=standing(attempt),
            outcome=trace.outcome,
            undecided=attempt.undecided or None,
            fragile=attempt.verdict.fragile and _text(attempt.verdict.fragile),
            overruled=attempt.verdict.overruled or None,
            ranFine=attempt.verdict.ran_fine if trace.execution else None,
            causes=[cause.key for cause in self._causes[attempt]],
            action=trace.response and trace.response.action,
        )

    def _remedy(self, attempt: Attempt) -> _Json:
        remedy = what_to_change(attempt, self._run)
        return _present(change=_pairs(remedy.facts) or None, pastes=_pairs(remedy.pastes) or None)

    def _gold(self, item_id: str) -> _Json | None:
        if (gold := self._run.gold.get(item_id)) is None:
            return None
        return _query(Execution(sql=gold.sql, result=gold.result), _MAX_ROWS)

    def _follow_up(self, attempt: Attempt) -> _Json:
        if (reply := attempt.follow_up) is None:
            return {}
        asked = follow_up_item(attempt.item, self._run.project)
        facts = _present(
            standing=follow_up_standing(reply),
            action=reply.trace.response and reply.trace.response.action,
            question=_text(asked.question),
            gold=self._gold(asked.id),
        )
        return {"followUp": facts | _reply(reply)}


def _pairs(pairs: Iterable[tuple[str, str]]) -> list[list[str]]:
    return [[_text(label), _text(text)] for label, text in pairs]


def _reply(attempt: Attempt) -> _Json:
    trace, response = attempt.trace, attempt.trace.response
    sql = [printable(piece) for piece in marked_sql(attempt, _MAX_SQL_CHARACTERS)]
    return _present(
        axes=[[name, (axis := attempt.axis(name)).status, _text(axis.reason)] for name in AXES],
        said=_pairs(own_words(trace)),
        claims=_claims(attempt),
        query=_present(sql=sql, **_outcome(trace.execution, _MAX_ROWS)) if any(sql) else None,
        parts=[_query(each, _MAX_TOOL_CALL_ROWS) for each in trace.queries] or None,
        calls=[_query(call, _MAX_TOOL_CALL_ROWS) for call in trace.tool_calls[:_MAX_TOOL_CALLS]],
        callCount=len(trace.tool_calls) or None,
        confidence=response and response.confidence,
        latency=trace.latency_s,
        cost=trace.usage.cost_usd,
    )


def _axes_not_passed(attempt: Attempt) -> list[list[str]]:
    return [
        [name, axis.status, _text(axis.reason, _MAX_BRIEF_REASON_CHARACTERS)]
        for name in AXES
        if (axis := attempt.axis(name)).status in ("fail", "unknown")
    ]


def _claims(attempt: Attempt) -> list[list[str]]:
    claims = claims_of(attempt)
    if len(claims) > _MAX_CLAIMS:
        claims.sort(key=lambda claim: claim.status != "contradicted")
    return [
        [_text(claim.sentence), claim.status, _text(claim.reason)] for claim in claims[:_MAX_CLAIMS]
    ]


def _query(execution: Execution, max_rows: int) -> _Json:
    sql = _text(execution.sql, _MAX_SQL_CHARACTERS)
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
    return cell and _text(cell, _MAX_CELL_CHARACTERS)


def _text(text: str, limit: int = _MAX_TEXT_CHARACTERS) -> str:
    return printable(shorten(text, limit))


def _present(**fields: Any) -> _Json:
    return {name: value for name, value in fields.items() if value is not None}
