"""A run as one flat table, for spreadsheets and notebooks."""

import csv
from collections.abc import Iterator, Sequence

from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.report.attempts import Attempt, metric_of
from ledgerbench_adapter.report.causes import RootCause
from ledgerbench_adapter.report.findings import Findings
from ledgerbench_adapter.report.text import printable, shorten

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


class _Echo:
    """A file to which `csv.writer` writes a line, and gets it back."""

    def write(self, line: str) -> str:
        return line


def verdict_rows(findings: Findings) -> Iterator[tuple[object, ...]]:
    """The cells of each row are in the order of `COLUMNS`."""
    return (_row(attempt, causes) for attempt, causes in findings.causes.items())


def render_csv(findings: Findings) -> Iterator[str]:
    writer = csv.writer(_Echo())
    # Without the byte-order mark, Excel reads UTF-8 as a legacy encoding.
    yield "\ufeff" + writer.writerow(COLUMNS)
    for row in verdict_rows(findings):
        yield writer.writerow([_cell(each) if isinstance(each, str) else each for each in row])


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


def _cell(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    text = shorten(printable(text), _LONGEST_CELL)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
