"""The faithfulness claim that a stated value is what the SQL returns."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Literal

from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.verdict import Claim
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.labels import means_null, mentions, same_label
from ledgerbench_adapter.grading.reconcile import column_numbers
from ledgerbench_adapter.grading.showing import clip, show_result
from ledgerbench_adapter.grading.tolerance import is_float_noise, yields_percentages
from ledgerbench_adapter.language.numbers import (
    MAX_TEXT_CHARACTERS,
    StatedNumber,
    read_numbers,
    rounds_to,
    shift,
)

_Finding = tuple[Literal["supported", "contradicted", "not_checkable"], str]


def check_stated_value(case: Case) -> Claim | None:
    """Hold `value` against the result, rounded to the digits stated. None without both."""
    value = (case.response.value or "").strip()
    if not value or not case.response.sql or case.execution is None:
        return None
    status, reason = _check(value, case.execution.result, case)
    return Claim(sentence=f"The answer is {clip(value)}", status=status, reason=reason, proven=True)


def _check(value: str, result: Table | None, case: Case) -> _Finding:
    if result is None:
        return "contradicted", f"the stated value is {clip(value)}, but the SQL did not run"
    if len(value) > MAX_TEXT_CHARACTERS:
        return "not_checkable", "the stated value is too long to read"
    returns = f"the SQL returns {show_result(result)}"
    cells = {cell for row in result.rows for cell in row}
    if value in cells or (means_null(value) and (None in cells or not cells)):
        return "supported", returns
    named = [cell for cell in _labels(result) if same_label(cell, value) or mentions(value, cell)]
    numbers = read_numbers(value, " ".join([*named[:20], case.item.question]))
    # The digits of a name that the SQL returns, such as "Store 12", are no second claim.
    numbers = tuple(n for n in numbers if not any(n in read_numbers(cell) for cell in named))
    returned = list(_numbers_returned(result))
    found = [any(_states(number, each, case) for each in returned) for number in numbers]
    if all(found) and (found or named):
        return "supported", returns
    if result.truncated:
        return "not_checkable", "the result was cut short, so the stated value may be in the rest"
    if not found and len(result.rows) > 1:
        return "not_checkable", f"the stated value names no cell, and {returns}"
    if any(found):
        return "not_checkable", f"only some of the stated numbers are in the result: {returns}"
    return "contradicted", f"the stated value is {clip(value)}, but {returns}"


def _labels(result: Table) -> list[str]:
    places = [n for n in range(len(result.columns)) if column_numbers(result, n) is None]
    return list(dict.fromkeys(cell for row in result.rows for n in places if (cell := row[n])))


def _numbers_returned(result: Table) -> Iterator[tuple[StatedNumber, str]]:
    """Every number with its column's name; for several rows, each column's total too."""
    if not result.rows:
        yield StatedNumber(Decimal(0)), ""
        return
    for place, name in enumerate(result.columns):
        numbers = [n or StatedNumber(Decimal(0)) for n in column_numbers(result, place) or ()]
        yield from ((number, name) for number in numbers)
        if len(numbers) > 1 and not result.truncated:
            yield StatedNumber(sum((number.plain for number in numbers), Decimal(0))), name


def _states(stated: StatedNumber, returned: tuple[StatedNumber, str], case: Case) -> bool:
    cell, name = returned
    in_percent = (
        cell.percent
        or yields_percentages(case.response.sql or "")
        or (abs(cell.value) > 1 and any(word in name.lower() for word in ("pct", "percent")))
    )
    is_rate = "rate" in case.gold.roles if case.gold else 0 < abs(cell.value) < 1
    if stated.percent:
        readings = [stated.value] if in_percent else []
        readings += [] if cell.percent else [stated.plain]
    elif is_rate and not stated.currency:
        readings = [stated.value, shift(stated.value, 2 if in_percent else -2)]
    else:
        readings = [stated.value]
    return any(rounds_to(cell.value, each) or is_float_noise(each, cell.value) for each in readings)
