"""Write a run's reports into its folder: JSON, JUnit, Markdown, CSV and the page."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple
from xml.sax.saxutils import escape, quoteattr

from ledgerbench_adapter.english.phrasing import clip, counted
from ledgerbench_adapter.formats.files import write_pieces, write_text
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.summary import GateCheck, Score, Summary
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.report.attempts import Attempt, metric_of
from ledgerbench_adapter.report.causes import RootCause
from ledgerbench_adapter.report.explain import caveats
from ledgerbench_adapter.report.findings import CauseGroup, Findings
from ledgerbench_adapter.report.pages import render_page
from ledgerbench_adapter.report.text import percent, printable, score_label, shorten

SUMMARY_FILE = "summary.json"
JUNIT_FILE = "junit.xml"
MARKDOWN_FILE = "summary.md"
CSV_FILE = "verdicts.csv"
REPORT_FILE = "report.html"
_MAX_DETAIL_CHARACTERS = 10_000
_TOP_CAUSES = 5
_HEADINGS = {"passed": "gate passed", "failed": "gate failed", "not_set": "no gate set"}
COLUMNS = (
    *("item_id", "book", "repeat", "question", "expect", "trap", "metric", "outcome"),
    *("ran_fine", "business_correct", "cause", *AXES),
    *("action", "value", "sql", "reply", "error", "confidence"),
    *("latency_s", "input_tokens", "output_tokens", "cost_usd"),
    *(f"{axis}_reason" for axis in AXES),
    "fragile",
)
_FORMULA_STARTS = ("=", "+", "-", "@")
# A spreadsheet's cell holds 32,767 characters.
_LONGEST_CELL = 32_000


def write_reports(findings: Findings, folder: Path) -> None:
    """Write each report whole or not at all."""
    write_text(folder / SUMMARY_FILE, findings.summary.model_dump_json(indent=2) + "\n")
    write_pieces(folder / JUNIT_FILE, _render_junit(findings))
    write_text(folder / MARKDOWN_FILE, _render_markdown(findings))
    write_pieces(folder / CSV_FILE, _render_csv(findings))
    write_pieces(folder / REPORT_FILE, render_page(findings))


class _Problem(NamedTuple):
    tag: Literal["failure", "error"]
    type: str
    message: str
    paragraphs: tuple[str | None, ...]


class _Case(NamedTuple):
    group: str
    name: str
    seconds: float
    problem: _Problem | None


def _render_junit(findings: Findings) -> Iterator[str]:
    """A test suite for each book, a test case for each question, and the gate.

    A wrong answer is a failure. A question that was not graded is an error, never a skip.
    """
    books = findings.run.info.profile.books
    suites = {f"{book} book": list(_book_cases(findings, book)) for book in books}
    if findings.gate.checks:
        suites["gate"] = list(map(_gate_case, findings.gate.checks))
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield f'<testsuites name="ledgerbench-dbt" {_counts(chain(*suites.values()))}>\n'
    for name, cases in suites.items():
        yield f'  <testsuite name="{name}" {_counts(cases)}>\n'
        yield from map(_case_xml, cases)
        yield "  </testsuite>\n"
    yield "</testsuites>\n"


def _book_cases(findings: Findings, book: Book) -> Iterator[_Case]:
    repeats = findings.run.info.profile.repeats
    made = {(a.item.id, a.verdict.repeat): a for a in findings.attempts if a.verdict.book == book}
    for item in findings.run.items.values():
        for repeat in range(repeats):
            attempt = made.get((item.id, repeat))
            yield _Case(
                group=f"ledgerbench.{book}.{item.trap or item.expect}",
                name=item.id if repeats == 1 else f"{item.id} [repeat {repeat + 1}]",
                seconds=(attempt.trace.latency_s if attempt else None) or 0,
                problem=_problem(item, attempt),
            )


def _problem(item: Item, attempt: Attempt | None) -> _Problem | None:
    if attempt is None:
        message = "The run stopped before this question was asked."
        return _Problem("error", "unreached", message, (item.question,))
    trace = attempt.trace
    if not attempt.graded:
        message = clip(trace.error or "The agent could not be reached.", 200)
        return _Problem("error", "transport_error", message, (item.question,))
    if not attempt.wrong:
        return None
    failed = [axis for axis in AXES if attempt.axis(axis).status == "fail"]
    reasons = [f"{axis}: {attempt.axis(axis).reason}" for axis in failed]
    message = clip(reasons[0] if reasons else trace.error or "Not business-correct.", 500)
    message = f"Critical question. {message}" if item.critical else message
    sql = trace.response.sql if trace.response else None
    paragraphs = (item.question, *reasons, sql, trace.raw_reply)
    return _Problem("failure", ",".join(failed) or "wrong", message, paragraphs)


def _gate_case(check: GateCheck) -> _Case:
    name = f"{check.book} book: {check.name}" if check.book else check.name
    problem = None if check.passed else _Problem("failure", "gate", check.reason, (check.reason,))
    return _Case("ledgerbench.gate", name, 0, problem)


def _counts(cases: Iterable[_Case]) -> str:
    tags = Counter(case.problem.tag if case.problem else "" for case in cases)
    return f'tests="{tags.total()}" failures="{tags["failure"]}" errors="{tags["error"]}"'


def _case_xml(case: _Case) -> str:
    head = f'    <testcase classname="{case.group}" name={_quoted(case.name)}'
    head += f' time="{case.seconds:.3f}"'
    if case.problem is None:
        return f"{head} />\n"
    tag, kind, message, paragraphs = case.problem
    detail = printable(shorten("\n\n".join(filter(None, paragraphs)), _MAX_DETAIL_CHARACTERS))
    return (
        f'{head}>\n      <{tag} type="{kind}" message={_quoted(message)}>'
        f"{escape(detail)}</{tag}>\n    </testcase>\n"
    )


def _quoted(text: str) -> str:
    return quoteattr(printable(text))


def _render_markdown(findings: Findings) -> str:
    """A short summary, fit for a pull request or a CI job's page."""
    summary, gate = findings.summary, findings.gate
    size = counted(len(findings.run.items), "question")
    notes = [*(check.reason for check in gate.failures), findings.incomplete_note]
    sections = [
        [f"## ledgerbench-dbt: {_HEADINGS[gate.status]}"],
        [f"{_literal(summary.agent)} on {_literal(summary.project)}, {size}."],
        [f"- {_literal(note)}" for note in notes if note],
        _score_table(summary),
        ["Intervals are 95%, with the question as the unit."],
        [f"- {note}." for _, note in caveats(summary)],
        *_cause_list(findings.cause_groups),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _score_table(summary: Summary) -> list[str]:
    books = summary.books.values()
    rows = [["", *(f"{book} book" for book in summary.books)], ["---", *["---:"] * len(books)]]
    for name in ("ran_fine", "business_correct", *AXES):
        label = f"**{score_label(name)}**" if name == "business_correct" else score_label(name)
        rows.append([label, *(_score_cell(book.scores[name]) for book in books)])
    rows.append(["weighted", *(percent(book.weighted) for book in books)])
    return [f"| {' | '.join(row)} |" for row in rows]


def _score_cell(score: Score) -> str:
    interval = f" ({' to '.join(map(percent, score.interval))})" if score.interval else ""
    return percent(score.share) + interval


def _cause_list(groups: list[CauseGroup]) -> list[list[str]]:
    rows = [
        f"{place}. {_literal(group.title)}: {len(group.attempts):,} wrong"
        for place, group in enumerate(groups[:_TOP_CAUSES], start=1)
    ]
    return [["### Fix first"], rows] if rows else []


def _literal(text: str) -> str:
    """A code span, the one place where no link, tag or @mention comes alive."""
    shown = printable(clip(text, 400)).replace("<", "‹")
    fence = "`" * (max(map(len, re.findall("`+", shown)), default=0) + 1)
    return f"{fence} {shown} {fence}"


class _Echo:
    """A file to which `csv.writer` writes a line, and gets it back."""

    def write(self, line: str) -> str:
        return line


def verdict_rows(findings: Findings) -> Iterator[tuple[object, ...]]:
    """The cells of each row are in the order of `COLUMNS`."""
    return (_row(attempt, causes) for attempt, causes in findings.causes.items())


def _render_csv(findings: Findings) -> Iterator[str]:
    writer = csv.writer(_Echo())
    # Without the byte-order mark, Excel reads UTF-8 as a legacy encoding.
    yield "\ufeff" + writer.writerow(COLUMNS)
    for row in verdict_rows(findings):
        yield writer.writerow([_csv_cell(each) if isinstance(each, str) else each for each in row])


def _row(attempt: Attempt, causes: Sequence[RootCause]) -> tuple[object, ...]:
    item, trace, verdict = attempt.item, attempt.trace, attempt.verdict
    response, usage = trace.response, trace.usage
    axes = [attempt.axis(axis) for axis in AXES]
    return (
        *(item.id, verdict.book, verdict.repeat, item.question, item.expect, item.trap),
        *(metric_of(item), verdict.outcome, verdict.ran_fine, verdict.business_correct),
        "; ".join(cause.says for cause in causes) or None,
        *(axis.status for axis in axes),
        *((response.action, response.value, response.sql) if response else (None, None, None)),
        (response and (response.clarifying_question or response.refusal_reason)) or trace.raw_reply,
        trace.error or (trace.execution and trace.execution.error),
        response and response.confidence,
        *(trace.latency_s, usage.input_tokens, usage.output_tokens, usage.cost_usd),
        *(axis.reason for axis in axes),
        verdict.fragile,
    )


def _csv_cell(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    text = shorten(printable(text), _LONGEST_CELL)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
