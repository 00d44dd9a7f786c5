"""A run as one flat table, for spreadsheets and notebooks."""

import csv
import io

from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.report.attempts import Attempt, attempts_of, metric_of
from ledgerbench_adapter.report.causes import root_causes
from ledgerbench_adapter.report.text import printable, shorten
from ledgerbench_adapter.runner.record import RunRecord

COLUMNS = (
    *("item_id", "book", "repeat", "question", "expect", "trap", "metric", "outcome"),
    *("ran_fine", "business_correct", "cause", *AXES),
    *("action", "value", "sql", "reply", "error", "confidence"),
    *("latency_s", "input_tokens", "output_tokens", "cost_usd"),
    *(f"{axis}_reason" for axis in AXES),
)
_FORMULA_STARTS = ("=", "+", "-", "@")
# A spreadsheet's cell holds 32,767 characters.
_LONGEST_CELL = 32_000


def verdict_rows(run: RunRecord) -> list[dict[str, object]]:
    return [_row(attempt, run) for attempt in attempts_of(run)]


def render_csv(run: RunRecord) -> str:
    # Without the byte-order mark, Excel reads UTF-8 as a legacy encoding.
    output = io.StringIO()
    output.write("\ufeff")
    writer = csv.DictWriter(output, COLUMNS)
    writer.writeheader()
    writer.writerows({name: _cell(each) for name, each in row.items()} for row in verdict_rows(run))
    return output.getvalue()


def _row(attempt: Attempt, run: RunRecord) -> dict[str, object]:
    item, trace, verdict = attempt.item, attempt.trace, attempt.verdict
    response = trace.response
    said = response.model_dump(include={"action", "value", "sql", "confidence"}) if response else {}
    words = response and (response.clarifying_question or response.refusal_reason)
    causes = root_causes(attempt, run.gold.get(item.id))
    return {
        **dict.fromkeys(COLUMNS),
        **verdict.model_dump(exclude={"axes", "follow_up"}),
        **item.model_dump(include={"question", "expect", "trap"}),
        "metric": metric_of(item),
        "cause": "; ".join(cause.says for cause in causes) or None,
        **{str(axis): attempt.axis(axis).status for axis in AXES},
        **said,
        "reply": words or trace.raw_reply,
        "error": trace.error or (trace.execution and trace.execution.error),
        "latency_s": trace.latency_s,
        **dict(trace.usage),
        **{f"{axis}_reason": attempt.axis(axis).reason for axis in AXES},
    }


def _cell(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    if not isinstance(value, str):
        return value
    text = shorten(printable(value), _LONGEST_CELL)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
