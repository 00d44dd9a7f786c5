"""`junit.xml`: a test suite for each book, a test case for each question, and the gate."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.summary import GateResult
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.report.attempts import Attempt, attempts_of
from ledgerbench_adapter.report.text import one_line, printable, shorten
from ledgerbench_adapter.runner.record import RunRecord

_MAX_DETAIL_CHARACTERS = 10_000


def render_junit(run: RunRecord, gate: GateResult) -> str:
    """A wrong answer is a failure. A question that was not graded is an error, never a skip."""
    profile = run.info.profile
    attempts = {
        (each.verdict.book, each.item.id, each.verdict.repeat): each for each in attempts_of(run)
    }
    root = Element("testsuites", name="ledgerbench-dbt")
    for book in profile.books:
        suite = _add(root, "testsuite", name=f"{book} book")
        for item in run.items.values():
            for repeat in range(profile.repeats):
                name = item.id if profile.repeats == 1 else f"{item.id} [repeat {repeat + 1}]"
                group = f"ledgerbench.{book}.{item.trap or item.expect}"
                case = _add(suite, "testcase", classname=group, name=name)
                _add_outcome(case, item, attempts.get((book, item.id, repeat)))
    if gate.checks:
        _add_gate(_add(root, "testsuite", name="gate"), gate)
    for element in (root, *root):
        for attribute, tag in ("tests", "testcase"), ("failures", "failure"), ("errors", "error"):
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add_outcome(case: Element, item: Item, attempt: Attempt | None) -> None:
    if attempt is None:
        message = "The run stopped before this question was asked."
        _add(case, "error", item.question, type="unreached", message=message)
        return
    case.set("time", f"{attempt.trace.latency_s or 0:.3f}")
    if not attempt.graded:
        message = one_line(attempt.trace.error or "The agent could not be reached.")
        _add(case, "error", item.question, type="transport_error", message=message)
    elif attempt.wrong:
        _add_failure(case, attempt)


def _add_failure(case: Element, attempt: Attempt) -> None:
    trace = attempt.trace
    failed = [axis for axis in AXES if attempt.axis(axis).status == "fail"]
    reasons = [f"{axis}: {attempt.axis(axis).reason}" for axis in failed]
    message = reasons[0] if reasons else trace.error or "Not business-correct."
    sql = trace.response.sql if trace.response else None
    detail = "\n\n".join(filter(None, [attempt.item.question, *reasons, sql, trace.raw_reply]))
    _add(case, "failure", detail, type=",".join(failed) or "wrong", message=one_line(message, 500))


def _add_gate(suite: Element, gate: GateResult) -> None:
    for check in gate.checks:
        name = f"{check.book} book: {check.name}" if check.book else check.name
        case = _add(suite, "testcase", classname="ledgerbench.gate", name=name)
        if not check.passed:
            _add(case, "failure", check.reason, type="gate", message=check.reason)


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    # ElementTree escapes markup, but writes control characters that no parser will read.
    element = SubElement(parent, tag, {key: printable(value) for key, value in attributes.items()})
    element.text = printable(shorten(text, _MAX_DETAIL_CHARACTERS))
    return element
