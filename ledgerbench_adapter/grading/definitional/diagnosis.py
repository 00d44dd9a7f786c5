"""Say how a wrong answer differs from gold, and which mistake reproduces it."""

from decimal import Decimal

from ledgerbench_adapter.formats.gold import Gold, Mistake
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional.differences import find_differences
from ledgerbench_adapter.grading.reconcile import (
    Group,
    alignments,
    column_numbers,
    column_readings,
    key_columns,
    mistaken_golds,
    reconciles,
    value_columns,
)
from ledgerbench_adapter.grading.showing import count_of, show_label, show_number, show_result
from ledgerbench_adapter.grading.tolerance import Standard, to_decimal
from ledgerbench_adapter.language.numbers import rounds_to, shift, significant_digits

# With fewer digits, a rounded answer fits too many mistakes to name one.
_DIGITS_TO_NAME_A_MISTAKE = 3
_ROUNDED = Cause(name="rounded", says="is rounded too far")
_SIGN = Cause(name="sign_reversed", says="has the opposite sign")
_SCALE = Cause(name="wrong_scale", says="is out by a factor of 100")


def diagnose(case: Case, gold: Gold, answer: Table) -> AxisVerdict:
    """The failing verdict for an `answer` that does not reconcile with `gold`.

    Its reason reads "4.2% too high: includes test accounts. The answer is 104.20; gold is 100.00."
    """
    number, expected = _nearest_number(answer, gold), None
    if number is not None and (expected := to_decimal(gold.result.rows[0][0])) is not None:
        headline = _gap(number, expected)
        detail = f"The answer is {show_number(number)}; gold is {show_number(expected)}."
    else:
        headline, detail = _table_difference(answer, gold, case.item.tolerance), ""
    cause = _slip(number, expected) if number and expected else None
    # Rounding gives way only to a mistake that reproduces the answer exactly.
    if mistake := _reproducing_mistake(answer, None if cause is _ROUNDED else number, gold):
        cause = Cause(name=mistake.name, says=mistake.says)
    sentences = [f"{headline}: {cause.says}." if cause else f"{headline}.", detail]
    if cause is None and case.response.sql:
        found = find_differences(case.response.sql, gold.sql, case.project)
        sentences += [f"The SQL {'; '.join(found.phrases)}."] if found.phrases else []
        cause = found.cause
    return AxisVerdict(status="fail", reason=" ".join(filter(None, sentences)), cause=cause)


def _nearest_number(answer: Table, gold: Gold) -> Decimal | None:
    """Where gold is one number and the answer one row: its number that is closest to gold."""
    if key_columns(gold) or (len(gold.roles), len(gold.result.rows), len(answer.rows)) != (1, 1, 1):
        return None
    expected = to_decimal(gold.result.rows[0][0]) or Decimal(0)
    standard = Standard.of(gold, 0, None)
    numbers = [
        reading[0]
        for place in range(len(answer.columns))
        for reading in column_readings(answer, place, standard)
        if reading[0] is not None
    ]
    return min(numbers, key=lambda number: _distance(number, expected), default=None)


def _distance(number: Decimal, expected: Decimal) -> Decimal:
    """By ratio, so that a share is not read as a tiny percentage because that is nearer zero."""
    small, large = sorted((abs(number), abs(expected)))
    return large / small if small else Decimal("Infinity") if large else Decimal(1)


def _gap(number: Decimal, expected: Decimal) -> str:
    direction = "too high" if number > expected else "too low"
    error = abs(number - expected)
    share = error / abs(expected) * 100 if expected else Decimal(0)
    if share < Decimal("0.05") or share > 10**8:
        return f"{show_number(error)} {direction}"
    if number / expected >= 3:
        return f"{number / expected:,.1f} times gold"
    return f"{share:,.1f}% {direction}"


def _slip(number: Decimal, expected: Decimal) -> Cause | None:
    """A right number, wrongly written."""
    if rounds_to(expected, number):
        return _ROUNDED
    if significant_digits(number) < _DIGITS_TO_NAME_A_MISTAKE:
        return None
    if rounds_to(-expected, number):
        return _SIGN
    return _SCALE if any(rounds_to(shift(expected, n), number) for n in (2, -2)) else None


def _reproducing_mistake(answer: Table, number: Decimal | None, gold: Gold) -> Mistake | None:
    # An item's own tolerance may be wide enough to blame the wrong mistake.
    wrongs = list(mistaken_golds(gold))
    for mistake, wrong in wrongs:
        if reconciles(answer, wrong, None) and not reconciles(wrong.result, gold, None):
            return mistake
    if number is None or significant_digits(number) < _DIGITS_TO_NAME_A_MISTAKE:
        return None
    for mistake, wrong in wrongs:
        cells = [to_decimal(row[0]) for row in wrong.result.rows]
        is_near = len(cells) == 1 and cells[0] is not None and rounds_to(cells[0], number)
        if is_near and not reconciles(wrong.result, gold, None):
            return mistake
    return None


def _table_difference(answer: Table, gold: Gold, tolerance: float | None) -> str:
    sizes = f"The answer has {_size(answer)}; gold has {_size(gold.result)}"
    if len(gold.result.rows) == 1 and len(answer.rows) <= 1:
        shown = show_result(answer) if answer.rows else "empty"
        return f"The answer is {shown}; gold is {show_result(gold.result)}"
    keys = key_columns(gold)
    if not keys:
        return sizes if len(answer.rows) != len(gold.result.rows) else "The rows differ from gold's"
    aligned = next(alignments(answer, gold), None)
    if aligned is None:
        return _missing_key(answer, gold) or sizes
    places, groups = aligned
    for gold_rows, rows in groups:
        if len(rows) != len(gold_rows):
            cells = gold.result.rows[gold_rows[0]] if gold_rows else answer.rows[rows[0]]
            key = ", ".join(show_label(cells[n]) for n in (keys if gold_rows else places))
            found = count_of(len(rows), "row")
            return f"The answer has {found} for {key}; gold has {len(gold_rows) or 'none'}"
    return _wrong_cells(answer, gold, tolerance, places, groups) or sizes


def _missing_key(answer: Table, gold: Gold) -> str | None:
    """Name a key that is absent from a column which holds some of the others."""
    for column in key_columns(gold):
        wanted = [row[column] for row in gold.result.rows]
        for place in range(len(answer.columns)):
            found = {row[place] for row in answer.rows}
            missing = list(dict.fromkeys(key for key in wanted if key not in found))
            if 0 < len(missing) < len(set(wanted)):
                more = f" or {count_of(len(missing) - 1, 'other')}" if missing[1:] else ""
                return f"The answer has no row for {show_label(missing[0])}{more}"
    return None


def _wrong_cells(
    answer: Table, gold: Gold, tolerance: float | None, keys: tuple[int, ...], groups: list[Group]
) -> str | None:
    pairs = [(wanted[0], rows[0]) for wanted, rows in groups if len(rows) == 1]
    free = [n for n in range(len(answer.columns)) if n not in keys and column_numbers(answer, n)]
    for column in value_columns(gold):
        standard = Standard.of(gold, column, tolerance)
        expected = [to_decimal(row[column]) for row in gold.result.rows]
        attempts = [
            [(g, numbers[r]) for g, r in pairs if not standard.accepts(numbers[r], expected[g])]
            for place in free
            for numbers in column_readings(answer, place, standard)
        ]
        if wrong := min(attempts, key=len, default=None):
            row, number = wrong[0]
            key = ", ".join(show_label(gold.result.rows[row][n]) for n in key_columns(gold))
            return (
                f"Wrong in {len(wrong)} of {count_of(len(groups), 'row')} "
                f"({key} is {show_number(number)}; gold is {show_number(expected[row])})"
            )
    return None


def _size(table: Table) -> str:
    return f"{count_of(len(table.rows), 'row')} of {count_of(len(table.columns), 'column')}"
