"""Fill in a response from its `text`. A field that the agent gave itself is left as it is."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ledgerbench_adapter.english.numbers import MAX_TABLE_CHARACTERS
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import Returned, says_nothing_was_found
from ledgerbench_adapter.messages.action import action_of, is_offer, is_question, subject_of
from ledgerbench_adapter.messages.answer import (
    Stated,
    asks_for_rows,
    headline,
    is_what_was_asked,
    stated_figures,
    stated_rows,
)
from ledgerbench_adapter.messages.markdown import Passage, passages
from ledgerbench_adapter.project.model import Project

ResultOf = Callable[[str], Table | None]

_MAX_QUERIES = 8
_MAX_PASSAGES = 400
_EXPLORES = re.compile(r"\binformation_schema\b|^\s*select\s+\*\s+from\s+\S+\s+limit\b", re.I)
_AGGREGATES = re.compile(r"\b(?:count|sum|avg)\w*\s*\(", re.I)
_LOOKED = re.compile(
    r"\b(?:check\w*|look\w*|searched|first|also (?:pulled|ran)|tried|verif\w+|confirm\w*)\b"
)
_HEADS_A_LIST = re.compile(r"\b(?:exclu\w+|inclu\w+|left out|not counted)\W*:$", re.I)


class UnreadableError(ValueError):
    """A message that neither answers, asks nor refuses."""


def read_message(case: Case, result_of: ResultOf) -> Response:
    """`result_of` runs a query that the message shows, and gives None if it fails."""
    response = case.response
    if not response.text:
        return response
    given = {name: value for name, value in response if value and name not in response.from_text}
    parts = passages(response.text)
    said = [each for each in parts if each.kind != "query"]
    if len(said) > _MAX_PASSAGES or any(len(e.text) > MAX_TABLE_CHARACTERS for e in said):
        raise UnreadableError("the message is too long to read")
    has_own_query = bool(given.keys() & {"sql", "queries", "metric_query"})
    shown = [each.text for each in parts if each.kind == "query"]
    shown = list(filter(None, [given.get("sql")])) if has_own_query else shown[-_MAX_QUERIES:]
    working = _working({sql: result_of(sql) for sql in shown})
    figures = stated_figures(said, case.item.question)
    subject = subject_of(case.item.question)
    offered = [each for each in figures if _may_answer(each, said, subject)]
    action = given.get("action") or action_of(
        said,
        subject,
        min((each.place for each in offered), default=None),
        has_own_query or bool(working),
        is_given=any(is_what_was_asked(case, each) for each in offered),
    )
    prose = "\n".join(f"{'- ' * (each.kind == 'item')}{each.text}" for each in said)
    found: dict[str, Any]
    if action in ("clarify", "refuse"):
        found = {"clarifying_question" if action == "clarify" else "refusal_reason": prose}
    else:
        found = _answer(case, parts, figures, working or dict.fromkeys(shown))
        if has_own_query:
            found |= {"sql": None, "queries": ()}
        if not (action or found["value"] or shown):
            raise UnreadableError("no figure, query, question or refusal was found in the message")
    read = {name: v for name, v in {"action": action or "answer", **found}.items() if v}
    read = {name: value for name, value in read.items() if name not in given}
    return Response.model_validate({**given, **read, "from_text": tuple(read)})


def read_again(project: Project, item: Item, gold: Gold | None, trace: Trace) -> Trace:
    """A stored message as this release reads it, unless that takes a query that was not run."""
    if not (old := trace.response):
        return trace
    ran = {each.sql: each.result for each in filter(None, [trace.execution])}
    with suppress(UnreadableError):
        new = read_message(Case(project, item, old, gold=gold), ran.get)
        if (old.sql, old.queries) == (new.sql, new.queries):
            return trace.model_copy(update={"response": new})
    return trace


def _may_answer(stated: Stated, said: Sequence[Passage], subject: set[str]) -> bool:
    """Unlike what a look at the data turned up."""
    is_plain = not (stated.is_stressed or stated.figure.number.currency or subject & stated.roots)
    has_looked = any(_LOOKED.search(each.words) for each in said[: stated.at + 1])
    return _is_in_digits(stated) and not stated.is_aside and not (is_plain and has_looked)


def _is_in_digits(stated: Stated) -> bool:
    return any(map(str.isdigit, stated.figure.written))


def _working(results: dict[str, Table | None]) -> dict[str, Table | None]:
    """The queries that could give an answer: not a look at the data, nor a try that failed."""
    kept = {sql: result for sql, result in results.items() if not _EXPLORES.search(sql)}
    kept = {sql: result for sql, result in kept.items() if result} or kept
    return {sql: result for sql, result in kept.items() if _AGGREGATES.search(sql)}


def _answer(
    case: Case, parts: Sequence[Passage], figures: list[Stated], queries: dict[str, Table | None]
) -> dict[str, Any]:
    said = [each for each in parts if each.kind != "query"]
    results = [each for each in queries.values() if each]
    if asks_for_rows(case):
        rows = stated_rows(case, said, results)
        value = "\n".join(each.text for each in rows)
        blocks = {each.block for each in rows}
        answers, lead = [each for each in figures if each.passage.block in blocks], None
    else:
        lead = headline(case, figures, results)
        nothing = (each.text for each in said[:1] if says_nothing_was_found(each.plain))
        value = lead.phrase if lead else "" if queries else next(nothing, "")
        answers = [lead] if lead else []
    used = _behind(case, answers, figures, queries)
    return {
        "value": value,
        "sql": used[0] if len(used) == 1 else None,
        "queries": tuple(used) if len(used) > 1 else (),
        "assumptions": _claims(parts, figures, lead, used),
    }


def _behind(
    case: Case, answers: list[Stated], figures: list[Stated], queries: dict[str, Table | None]
) -> list[str]:
    """The query that returns the answer, or those whose results were combined into it."""
    returned = {sql: Returned(case, result) for sql, result in queries.items() if result}
    if len(returned) < 2 or not answers:
        return list(returned or queries)[-1:]

    def fit(sql: str) -> tuple[int, int, bool]:
        result, cells = queries[sql], returned[sql]
        is_whole = result is not None and (len(result.rows) > 1) == (len(answers) > 1)
        held = sum(cells.has(each.figure) for each in answers)
        return held, sum(cells.gives(each.figure) for each in answers), is_whole

    best = max(reversed(returned), key=fit)
    quoted = [sql for sql, cells in returned.items() if any(cells.has(e.figure) for e in figures)]
    if len(answers) > 1:
        gives_rows = [sql for sql in returned if fit(sql)[0] > 1]
        if len(gives_rows) > 1 and fit(best)[0] < len(answers) - 1:
            return gives_rows
    if any(fit(best)[:2]):
        return [best]
    return quoted if len(quoted) > 1 else list(returned)


def _claims(
    parts: Sequence[Passage], figures: list[Stated], lead: Stated | None, used: list[str]
) -> tuple[str, ...]:
    """The sentences that may speak of the query. One with another figure speaks of that figure."""
    with_figures = {each.passage for each in figures if _is_in_digits(each)}
    shown = [each for each in parts if each.kind == "query"]
    claims, heading = [], ""
    for each, following in zip(parts, [*parts[1:], None], strict=True):
        if each.kind == "sentence":
            heading = each.text if _HEADS_A_LIST.search(each.text) else ""
        leads_elsewhere = following in shown and following and following.text not in used
        is_working = len(shown) > 1 and (leads_elsewhere or _LOOKED.search(each.words))
        if each.kind in ("query", "table") or is_question(each) or is_offer(each) or is_working:
            continue
        if lead and each is lead.passage:
            claims.append(lead.phrase)
        elif each not in with_figures and each.text != heading:
            claims.append(f"{heading} {each.text}".strip())
    return tuple(claims)
