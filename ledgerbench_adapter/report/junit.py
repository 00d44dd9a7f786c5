"""`junit.xml`: a test suite for each book, a test case for each question, and the gate."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal, NamedTuple
from xml.sax.saxutils import escape, quoteattr

from ledgerbench_adapter.english.phrasing import clip
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.summary import GateCheck
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.report.attempts import Attempt
from ledgerbench_adapter.report.findings import Findings
from ledgerbench_adapter.report.text import printable, shorten

_MAX_DETAIL_CHARACTERS = 10_000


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


def render_junit(findings: Findings) -> Iterator[str]:
    """A wrong answer is a failure. A question that was not graded is an error, never a skip."""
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
