"""The verdicts themselves: how a wrong answer differs from gold, and which mistake it makes."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from ledgerbench_adapter.english.numbers import rounds_to, shift, significant_digits, to_decimal
from ledgerbench_adapter.english.phrasing import clip, counted
from ledgerbench_adapter.formats.gold import Gold, Mistake
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional.differences import commits, find_differences
from ledgerbench_adapter.grading.definitional.marks import find_marks
from ledgerbench_adapter.grading.definitional.matching import (
    TELLING_DIGITS,
    Group,
    Standard,
    alignments,
    column_readings,
    comparisons,
    mistaken_golds,
    reconciles,
    rounding_of,
)
from ledgerbench_adapter.grading.definitional.tables import (
    column_numbers,
    count_rows,
    key_columns,
    show_label,
    show_number,
    show_result,
    value_columns,
    with_rows,
)
from ledgerbench_adapter.sql.spans import Span

_ROUNDED = Cause(name="rounded", says="is rounded too far")
_SIGN = Cause(name="sign_reversed", says="has the opposite sign")
_SCALE = Cause(name="wrong_scale", says="is out by a factor of 100")
MISSTATED = Cause(name="value_not_in_result", says="states a value that its query does not return")

NO_ANSWER = Cause(name="no_answer", says="gives no usable answer")
SEVERAL = Cause(name="several_candidates", says="offers several candidate answers")
MISLABELLED = Cause(name="mislabelled", says="gives the right number under the wrong words")


@dataclass(frozen=True)
class Mismatch:
    """An `answer` that does not reconcile with `gold`. Saying why costs far more than that."""

    gold: Gold
    answer: Table
    status: Literal["fail"] = "fail"


Outcome = AxisVerdict | Mismatch


def diagnose(case: Case, mismatch: Mismatch) -> AxisVerdict:
    """The failing verdict.

    Its reason reads "4.2% too high: includes test accounts. The answer is 104.20; gold is 100.00."
    """
    gold, answer = mismatch.gold, mismatch.answer
    headline, detail = difference(case, gold, answer)
    number = _nearest_number(answer, gold)
    expected = None if number is None else to_decimal(gold.result.rows[0][0])
    sql, result = case.response.sql, case.execution.result if case.execution else None
    slip = _slip(number, expected) if number and expected else None
    is_query_right = result and result != answer and reconciles(result, gold, case.item.tolerance)
    if is_query_right:
        # The query is right, so nothing in it is the cause.
        cause: Cause | None = slip or MISSTATED
    else:
        # Rounding gives way only to a mistake that reproduces the answer exactly.
        cause = _mistake_made(case, gold, answer, None if slip is _ROUNDED else number) or slip
    sentences = [f"{headline}: {cause.says}." if cause else f"{headline}.", detail]
    harmless = [e.sql for e in gold.mistakes if e.result and reconciles(e.result, gold, None)]
    is_at_fault = not is_query_right and cause is not _ROUNDED
    spans = find_marks(sql, gold, case.project, cause, harmless) if sql and is_at_fault else ()
    if cause is None and sql:
        is_empty = result is not None and not any(map(any, result.rows))
        found = find_differences(sql, gold.sql, case.project, harmless, is_empty)
        sentences += [f"The SQL {'; '.join(found.phrases)}."] if found.phrases else []
        cause = found.cause
    return AxisVerdict(
        status="fail", reason=" ".join(filter(None, sentences)), cause=cause, spans=spans
    )


def difference(case: Case, gold: Gold, answer: Table) -> tuple[str, str]:
    """A headline such as "4.2% too high", and the two numbers where it does not show them."""
    number = _nearest_number(answer, gold)
    if number is not None and (expected := to_decimal(gold.result.rows[0][0])) is not None:
        detail = f"The answer is {show_number(number)}; gold is {show_number(expected)}."
        return _gap(number, expected), detail
    return _table_difference(case, answer, gold), ""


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
    if significant_digits(number) < TELLING_DIGITS:
        return None
    if rounds_to(-expected, number):
        return _SIGN
    return _SCALE if any(rounds_to(shift(expected, n), number) for n in (2, -2)) else None


def _mistake_made(case: Case, gold: Gold, answer: Table, number: Decimal | None) -> Cause | None:
    """A mistake that gives the answer, and that the SQL commits or, at least, may commit."""
    sql, unproved = case.response.sql, []
    for mistake in _reproducing_mistakes(answer, number, gold):
        is_made = commits(sql, mistake.sql, gold.sql, case.project) if sql else None
        if is_made:
            return Cause(name=mistake.name, says=mistake.says)
        if is_made is None:
            unproved.append(mistake)
    if not unproved or (sql and find_differences(sql, gold.sql, case.project).cause):
        return None
    return Cause(name=unproved[0].name, says=f"matches a query that {unproved[0].says}")


def _reproducing_mistakes(answer: Table, number: Decimal | None, gold: Gold) -> Iterator[Mistake]:
    """Exact matches before rounded ones, and singles before pairs."""
    wrongs = list(mistaken_golds(gold))
    for mistake, wrong in wrongs:
        # An item's own tolerance may be wide enough to blame the wrong mistake.
        if reconciles(answer, wrong, None):
            yield mistake
    if number is not None and significant_digits(number) >= TELLING_DIGITS:
        for mistake, wrong in wrongs:
            cells = [to_decimal(row[0]) for row in wrong.result.rows]
            if len(cells) == 1 and cells[0] is not None and rounds_to(cells[0], number):
                yield mistake


def _table_difference(case: Case, answer: Table, gold: Gold) -> str:
    if len(gold.result.rows) == 1 and len(answer.rows) <= 1:
        shown = show_result(answer) if answer.rows else "empty"
        return f"The answer is {shown}; gold is {show_result(gold.result)}"
    keys = key_columns(gold)
    if not (answer.rows and gold.result.rows and keys):
        return _unlike_rows(answer, gold.result)
    aligned = next(alignments(answer, gold), None)
    if aligned is None:
        return _missing_key(answer, gold) or _unlike_rows(answer, gold.result)
    places, groups = aligned
    for gold_rows, rows in groups:
        if len(rows) != len(gold_rows):
            cells = gold.result.rows[gold_rows[0]] if gold_rows else answer.rows[rows[0]]
            key = ", ".join(show_label(cells[n]) for n in (keys if gold_rows else places))
            found = count_rows(rows)
            return f"The answer has {found} for {key}; gold has {len(gold_rows) or 'none'}"
    return _wrong_cells(case, answer, gold, places, groups) or _unlike_rows(answer, gold.result)


def _missing_key(answer: Table, gold: Gold) -> str | None:
    """Name a key that is absent from the column which holds the most of them."""
    columns = [set(cells) for cells in zip(*answer.rows, strict=True)]
    for column in key_columns(gold):
        wanted = [row[column] for row in gold.result.rows]
        held = max(columns, key=lambda cells: len(cells.intersection(wanted)))
        missing = list(dict.fromkeys(key for key in wanted if key not in held))
        if len(missing) == len(set(wanted)):
            name = clip(gold.result.columns[column])
            return f"No column of the answer holds gold's {name}, such as {show_label(missing[0])}"
        if missing:
            more = f" or {counted(len(missing) - 1, 'other')}" if missing[1:] else ""
            return f"The answer has no row for {show_label(missing[0])}{more}"
    return None


def _wrong_cells(
    case: Case, answer: Table, gold: Gold, keys: tuple[int, ...], groups: list[Group]
) -> str | None:
    pairs = [(wanted[0], rows[0]) for wanted, rows in groups if len(rows) == 1]
    free = [n for n in range(len(answer.columns)) if n not in keys and column_numbers(answer, n)]
    tolerance, rounding = case.item.tolerance, rounding_of(case, gold, answer)
    for column in value_columns(gold):
        expected = [to_decimal(row[column]) for row in gold.result.rows]
        attempts = [
            [
                (g, place, numbers[r])
                for g, r in pairs
                if not standard.accepts(numbers[r], expected[g])
            ]
            for place in free
            for numbers, standard in comparisons(answer, place, gold, column, tolerance, rounding)
        ]
        if wrong := min(attempts, key=len, default=None):
            row, place, number = wrong[0]
            key = ", ".join(show_label(gold.result.rows[row][n]) for n in key_columns(gold))
            name = clip(answer.columns[place], 40)
            return (
                f"Wrong in {len(wrong)} of {count_rows(groups)} "
                f"({name} for {key} is {show_number(number)}; "
                f"gold is {show_number(expected[row])})"
            )
    return None


def _unlike_rows(answer: Table, gold: Table) -> str:
    """Where rows cannot be paired: how many each has, and one that the other lacks."""

    def describe(table: Table, other: Table) -> str:
        shared = set(other.rows)
        own = tuple(row for row in table.rows if row not in shared)[:1]
        example = f", such as {show_result(with_rows(table, own))}" if own else ""
        return count_rows(table.rows) + example

    return f"The answer has {describe(answer, gold)}; gold has {describe(gold, answer)}"


def passed(gold: Gold) -> AxisVerdict:
    reason = f"The answer matches gold: {show_result(gold.result)}."
    return AxisVerdict(status="pass", reason=reason)


def failed(reason: str, cause: Cause, spans: tuple[Span, ...] = ()) -> AxisVerdict:
    return AxisVerdict(status="fail", reason=reason, cause=cause, spans=spans)


def too_rough(says: str) -> AxisVerdict:
    reason = f"The answer is rounded so far that it fits gold, and also a query that {says}."
    return AxisVerdict(status="unknown", reason=reason)
