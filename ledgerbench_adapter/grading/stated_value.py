"""The faithfulness claim that a stated value is what the SQL returns."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import permutations
from typing import Literal

from ledgerbench_adapter.english.numbers import (
    MAX_TABLE_CHARACTERS,
    StatedNumber,
    plain_text,
    rounds_to,
    shift,
    significant_digits,
)
from ledgerbench_adapter.english.phrasing import clip
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.verdict import Claim
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.figures import Said, is_other_sort, offered, says_nothing_was_found
from ledgerbench_adapter.grading.labels import means_null, same_label
from ledgerbench_adapter.grading.reconcile import column_numbers, value_columns
from ledgerbench_adapter.grading.showing import show_result, show_row
from ledgerbench_adapter.grading.stated_rows import by_column, read_rows
from ledgerbench_adapter.grading.tolerance import is_float_noise, yields_percentages

_Finding = tuple[Literal["supported", "contradicted", "not_checkable"], str]

_POINTS_AT_THE_RESULT = re.compile(r"\b(?:see|table|results?|below|breakdown|listed|shown)\b")
_YES_OR_NO = re.compile(r"(?:yes|no)(?=[.,;:!]| [-—]|$)")
# Among more numbers than this, some pair gives almost any figure.
_MAX_PAIRED = 8


def check_stated_value(case: Case) -> Claim | None:
    """Hold `value` against the result, rounded to the digits stated. None where nothing is."""
    value = (case.response.value or "").strip()
    if not value or not case.response.sql or case.execution is None:
        return None
    if (finding := _check(value, case.execution.result, case)) is None:
        return None
    status, reason = finding
    return Claim(sentence=f"The answer is {clip(value)}", status=status, reason=reason, proven=True)


class Returned:
    """The numbers of a result, and those that a reader could work out from them."""

    def __init__(self, case: Case, result: Table) -> None:
        self._gold, self._result = case.gold, result
        self._in_percent = yields_percentages(case.response.sql or "")
        found = {n: column_numbers(result, n) for n in range(len(result.columns))}
        self.columns = {
            place: [each or StatedNumber(Decimal(0)) for each in numbers]
            for place, numbers in found.items()
            if numbers is not None
        }

    def has(self, figure: Said, row: int | None = None) -> bool:
        """Whether the figure is a cell, of `row` if given."""
        return any(
            self._states(stated, cell, self._result.columns[place])
            for place, cells in self.columns.items()
            for cell in (cells if row is None else cells[row : row + 1])
            for stated in figure.readings
        )

    def gives(self, figure: Said, row: int | None = None) -> bool:
        """Whether the figure is a cell, or follows from the cells in one step."""
        if self.has(figure, row):
            return True
        derived = self._overall if row is None else list(self._of_row(row))
        return any(
            value == each or (significant_digits(each) > 1 and rounds_to(value, each))
            for value, is_share in derived
            for stated in figure.readings
            # A difference of two percentages is in points, and a quotient never is.
            for each in [stated.value if self._in_percent and not is_share else stated.plain]
        )

    @cached_property
    def _overall(self) -> list[tuple[Decimal, bool]]:
        count = len(self._result.rows)
        found = [(Decimal(count), False)] if count != 1 or not self.columns else []
        if count > 1 and not self._result.truncated:
            totals = [sum((n.plain for n in cells), Decimal(0)) for cells in self.columns.values()]
            found += [(each, False) for total in totals for each in (total, total / count)]
            found += _combined(totals)
        for row in range(count if count <= _MAX_PAIRED else 0):
            found += self._of_row(row)
        return found

    def _of_row(self, row: int) -> Iterator[tuple[Decimal, bool]]:
        """What its cells give with each other, with their column's total and with other rows."""
        own = [cells[row].plain for cells in self.columns.values()]
        yield from _combined(own)
        if len(own) > 2:
            yield sum(own, Decimal(0)), False
        for cells in self.columns.values() if len(self._result.rows) > 1 else ():
            values = [each.plain for each in cells]
            if total := sum(values):
                yield values[row] / total, True
            near = {0, max(0, row - 1), min(len(values) - 1, row + 1), len(values) - 1} - {row}
            for other in near:
                yield from _combined([values[row], values[other]])

    def _states(self, stated: StatedNumber, cell: StatedNumber, name: str) -> bool:
        gold = self._gold
        in_percent = (
            cell.percent
            or self._in_percent
            or (abs(cell.value) > 1 and any(word in name.lower() for word in ("pct", "percent")))
        )
        is_rate = "rate" in gold.roles if gold else 0 < abs(cell.value) < 1
        if stated.percent:
            readings = [stated.value] if in_percent else []
            readings += [] if cell.percent else [stated.plain]
        elif is_rate and not stated.currency:
            readings = [stated.value, shift(stated.value, 2 if in_percent else -2)]
        elif stated.currency and name.lower().endswith("cents"):
            readings = [stated.value, shift(stated.value, 2)]
        else:
            readings = [stated.value]
        return any(rounds_to(cell.value, n) or is_float_noise(n, cell.value) for n in readings)


def _combined(numbers: Sequence[Decimal]) -> Iterator[tuple[Decimal, bool]]:
    """Each sum, difference, quotient and change, and whether it may be given as a percentage."""
    for one, other in permutations(numbers[:_MAX_PAIRED], 2):
        yield from ((one + other, False), (one - other, False))
        if other:
            yield from ((one / other, True), (one / other - 1, True), (1 - one / other, True))
        if one + other:
            yield one / (one + other), True


def _check(value: str, result: Table | None, case: Case) -> _Finding | None:
    if result is None:
        return "contradicted", f"the stated value is {clip(value)}, but the SQL did not run"
    if len(value) > MAX_TABLE_CHARACTERS:
        return "not_checkable", "the stated value is too long to read"
    returns = f"the SQL returns {show_result(result)}"
    cells = {cell for row in result.rows for cell in row}
    gist = yes_or_no[0] if (yes_or_no := _YES_OR_NO.match(value.lower())) else value
    if len(result.rows) == 1 and any(same_label(cell, gist) for cell in cells if cell):
        return "supported", returns
    if value in cells or (means_null(value) and (None in cells or not cells)):
        return "supported", returns
    if case.gold and len(value_columns(case.gold)) > 1:
        result = by_column(result)
    text, returned = plain_text(value), Returned(case, result)
    keys = [place for place in range(len(result.columns)) if place not in returned.columns]
    rows = read_rows(text, case.item.question, result, keys, returned.gives)
    if len(result.rows) > 1:
        for row, figure in rows.wrong.items():
            # A figure from another row is misplaced; one that the whole table gives is a summary.
            if _fits(figure, case) and (returned.has(figure) or not returned.gives(figure)):
                shown = show_row(result, row)
                return "contradicted", f"it gives {figure.written} where the SQL returns {shown}"
        if rows.right:
            return "supported", returns
    is_empty = not any(cell.value for cells in returned.columns.values() for cell in cells)
    if is_empty and says_nothing_was_found(text) and all(e.is_context for e in rows.figures):
        return "supported", returns
    figures = _answers(rows.figures, case, is_named=bool(rows.named))
    if any(map(returned.gives, figures)) or (not figures and rows.named):
        return "supported", returns
    if result.truncated:
        return "not_checkable", "the result was cut short, so the stated value may be in the rest"
    if not figures and _POINTS_AT_THE_RESULT.search(text):
        return None
    if not figures and (len(result.rows) > 1 or yes_or_no):
        return "not_checkable", f"the stated value names no cell, and {returns}"
    return "contradicted", f"the stated value is {clip(value)}, but {returns}"


def _answers(figures: list[Said], case: Case, is_named: bool) -> list[Said]:
    """The figures that the value stands or falls by. Context need not come from this query."""
    values = value_columns(case.gold) if case.gold else []
    role = case.gold.roles[values[0]] if case.gold and len(values) == 1 else None
    if is_named:
        figures = [each for each in figures if not each.is_context and _fits(each, case)]
    return offered(figures, role)


def _fits(figure: Said, case: Case) -> bool:
    """Whether it is of a sort that the question asks for, unlike a share beside an amount."""
    if case.gold is None:
        return True
    roles = [case.gold.roles[column] for column in value_columns(case.gold)]
    return not roles or not all(is_other_sort(figure.number, role) for role in roles)
