"""Hold a stated `value` against gold, and against what the agent's own query returns."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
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
    to_decimal,
)
from ledgerbench_adapter.english.phrasing import clip
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause, Claim
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional.diagnosis import (
    MISLABELLED,
    NO_ANSWER,
    SEVERAL,
    Mismatch,
    Outcome,
    failed,
    passed,
    too_rough,
)
from ledgerbench_adapter.grading.definitional.figures import (
    Said,
    alternatives,
    is_other_sort,
    offered,
    read_figures,
    read_rows,
    restates,
    says_nothing_was_found,
)
from ledgerbench_adapter.grading.definitional.labels import (
    comparable_labels,
    find_labels,
    may_mean,
    means_null,
    same_label,
)
from ledgerbench_adapter.grading.definitional.matching import (
    TELLING_DIGITS,
    Standard,
    gold_places,
    is_float_noise,
    mistaken_golds,
    yields_percentages,
)
from ledgerbench_adapter.grading.definitional.stated_tables import stray_rows
from ledgerbench_adapter.grading.definitional.tables import (
    by_column,
    column_numbers,
    key_columns,
    only,
    required_rows,
    show_result,
    show_row,
    value_columns,
    with_rows,
)
from ledgerbench_adapter.grading.definitional.wording import (
    gives_label,
    has_other_words,
    is_other_period,
    wrong_words,
)

_WRONG_ROW = Cause(name="wrong_row", says="states a table that differs from gold's")

_Status = Literal["supported", "contradicted", "not_checkable"]
_Finding = tuple[_Status, str]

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


@dataclass(frozen=True)
class StatedAnswer:
    case: Case
    gold: Gold
    value: str
    of_result: Callable[[], Outcome]
    """The verdict on the query alone."""

    def grade(self, name_is_enough: bool) -> Outcome | None:
        """None where the value leaves the answer to the query."""
        gold = self.gold
        keys, values = key_columns(gold), value_columns(gold)
        if len(gold.result.rows) > 1 or len(keys) > 1 or len(values) > 1:
            return None if self.of_result().status == "pass" else self._table(keys, values)
        if not gold.result.rows:
            empty = with_rows(gold.result, [(None,)])
            whole = replace(self, gold=gold.model_copy(update={"result": empty}))
            return None if keys else whole.grade(name_is_enough)
        if not keys:
            return self._number(0, read_figures(self._text, self.case.item.question))
        label, question = gold.result.rows[0][keys[0]], self.case.item.question
        figures = read_figures(self._text, question, find_labels(self._text, [label]))
        figures = [each for each in figures if not each.is_context]
        given = gives_label(self.value, label, question)
        if given == "no":
            if values and figures and not has_other_words(self._text, question):
                return None
            stated = Table(columns=("value",), kinds=("text",), rows=((self.value,),))
            return Mismatch(only(gold, keys), stated)
        if given == "unclear" and self.of_result().status != "pass":
            return self._unclear()
        if values and any(not is_other_sort(e.number, gold.roles[values[0]]) for e in figures):
            return self._number(values[0], figures)
        return passed(only(gold, keys)) if not values or name_is_enough else None

    @cached_property
    def _text(self) -> str:
        return plain_text(self.value)

    @cached_property
    def _returned(self) -> Returned | None:
        result = self.case.execution.result if self.case.execution else None
        return Returned(self.case, result) if result else None

    def _number(self, column: int, figures: list[Said]) -> Outcome | None:
        case, gold = self.case, only(self.gold, [column])
        found = offered(figures, gold.roles[0])
        found = [e for e in found if not is_other_period(case, gold, e.before, e.after)] or found
        if says_nothing_was_found(self._text) and all(each.is_context for each in figures):
            is_empty = not to_decimal(gold.result.rows[0][0])
            return passed(gold) if is_empty else Mismatch(gold, _as_table(None))
        if not found:
            return None
        first = found[0]
        if rivals := alternatives(self._text, figures, first):
            shown = ", ".join(each.written for each in (first, *rivals))
            return failed(f"The stated value offers several numbers: {clip(shown)}.", SEVERAL)
        # Of "$1.2M ($1,234,567)", the more exact is held against gold.
        same = [each for each in found if restates(each, first)]
        answer = max(same, key=lambda each: significant_digits(each.number.value))
        if not self._is_right(answer, column):
            later = [each for each in found if each not in same and self._is_right(each, column)]
            if not later or self._mistake(answer, column):
                return Mismatch(gold, _as_table(answer.number))
            # Working may come before the answer, as in "$110 less $10 of refunds leaves $100".
            if self.of_result().status != "pass" and later[0].is_conclusion <= first.is_conclusion:
                return self._unclear()
            first = answer = later[0]
        if says := wrong_words(case, gold, first):
            return failed(f"The stated value '{clip(self.value)}' {says}.", MISLABELLED)
        return self._doubt(answer, column) or passed(gold)

    def _doubt(self, figure: Said, column: int) -> Outcome | None:
        """A figure that is right only by rounding rests on the query, or else on its digits."""
        if self._is_right(figure, column, is_rounded=False):
            return None
        if self._returned and self.of_result().status == "pass":
            return None
        if self._returned and self._returned.has(figure):
            # The query may return more than gold, and the value pick the right cell.
            standard, cell = self._standards[column], self.gold.result.rows[0][column]
            numbers = [each for cells in self._returned.columns.values() for each in cells]
            return None if _meets(numbers, standard, cell) else self.of_result()
        digits = max(significant_digits(each.value) for each in figure.readings)
        says = self._mistake(figure, column) if digits < TELLING_DIGITS else None
        return too_rough(says) if says else None

    def _table(self, keys: list[int], values: list[int]) -> AxisVerdict | None:
        """With a query, a stated table can only put the verdict right: it may be a part."""
        table, question = self.gold.result, self.case.item.question
        if not keys and (named := by_column(table)) is not table:
            wrong = read_rows(
                self._text, question, named, [0], lambda each, n: self._is_right(each, n)
            ).wrong
            if wrong:
                return None if self.case.execution else _wrong_row(named, *min(wrong.items()))

        def holds(figure: Said, row: int) -> bool:
            return any(self._is_right_cell(figure, column, row) for column in values)

        rows = read_rows(self._text, question, table, keys, holds)
        if keys and values:
            given = rows.right
        elif keys:
            given = rows.named
        else:
            given = frozenset(range(len(table.rows)))
        complete = {row for row in given if self._has_row(rows.figures, values, row)}
        missing = [row for row in required_rows(self.gold) if row not in complete]
        if not missing and self._is_all_gold(rows.figures, keys, values):
            return passed(self.gold)
        if self.case.execution:
            return None
        if rows.wrong and len(keys) == 1:
            return _wrong_row(table, *min(rows.wrong.items()))
        # Every figure is there, in a layout that is not read here.
        if not missing or (values and all(self._has_row(rows.figures, values, n) for n in missing)):
            return self._unclear()
        return failed(f"The stated value lacks gold's {show_row(table, missing[0])}.", NO_ANSWER)

    def _has_row(self, figures: Sequence[Said], values: Sequence[int], row: int) -> bool:
        return all(any(self._is_right_cell(each, n, row) for each in figures) for n in values)

    def _is_all_gold(self, figures: Sequence[Said], keys: list[int], values: list[int]) -> bool:
        """Whether the value has no group that gold lacks."""
        table = self.gold.result
        if not values:
            labels = " ".join(cell or "" for row in table.rows for cell in row)
            return not has_other_words(self._text, f"{self.case.item.question} {labels} and")
        own = Returned(self.case, table)
        return all(
            each.is_context or each.in_brackets or not each.number.value or own.gives(each)
            for each in figures
            if not all(is_other_sort(each.number, self.gold.roles[n]) for n in values)
        )

    def _is_right_cell(self, figure: Said, column: int, row: int) -> bool:
        """Rounding does not mend a cell that the query got wrong."""
        is_rounded = not (self._returned and self._returned.has(figure))
        return self._is_right(figure, column, row, is_rounded)

    def _is_right(self, figure: Said, column: int, row: int = 0, is_rounded: bool = True) -> bool:
        standard = replace(self._standards[column], is_rounded=is_rounded)
        return _meets(figure.readings, standard, self.gold.result.rows[row][column])

    @cached_property
    def _standards(self) -> dict[int, Standard]:
        places = gold_places(self.case, self.gold)
        return {
            n: replace(
                Standard.of(self.gold, n, self.case.item.tolerance), gold_place=places.get(n)
            )
            for n in value_columns(self.gold)
        }

    def _mistake(self, figure: Said, column: int) -> str | None:
        """What a known mistake that rounds to the figure does."""
        standard = replace(Standard.of(self.gold, column, None), is_rounded=True)
        for mistake, wrong in mistaken_golds(self.gold):
            rows = wrong.result.rows
            if len(rows) == 1 and _meets(figure.readings, standard, rows[0][column]):
                return mistake.says
        return None

    def _unclear(self) -> AxisVerdict:
        gold = show_result(self.gold.result)
        reason = f"The stated value holds gold ({gold}) among others, and may not mean it."
        return AxisVerdict(status="unknown", reason=reason)


def _wrong_row(table: Table, row: int, figure: Said) -> AxisVerdict:
    gives = f"gives {figure.written} where gold has {show_row(table, row)}"
    return failed(f"The stated value {gives}.", _WRONG_ROW)


def _meets(numbers: Sequence[StatedNumber], standard: Standard, cell: str | None) -> bool:
    return any(
        standard.accepts(each, to_decimal(cell))
        for number in numbers
        for each in standard.readings(number)
    )


def _as_table(number: StatedNumber | None) -> Table:
    """A stated number, or NULL, as a result of one cell."""
    cell = None
    if number is not None:
        cell = f"{'$' * number.currency}{number.value}{'%' * number.percent}"
    is_marked = number is not None and (number.currency or number.percent)
    return Table(columns=("value",), kinds=("text" if is_marked else "decimal",), rows=((cell,),))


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
    text = plain_text(value)
    result = _with_golds_dates(result, case.gold, text)
    returned = Returned(case, result)
    keys = [place for place in range(len(result.columns)) if place not in returned.columns]
    rows = read_rows(text, case.item.question, result, keys, returned.gives)
    is_a_name_asked = case.gold and key_columns(case.gold)
    if len(result.rows) > 1:
        for row, figure in rows.wrong.items():
            # A figure from another row is misplaced; one that the whole table gives is a summary.
            if _fits(figure, case) and (returned.has(figure) or not returned.gives(figure)):
                shown = show_row(result, row)
                return "contradicted", f"it gives {figure.written} where the SQL returns {shown}"
        if len(rows.figures) > len(rows.right) and (stray := check_labels(case, result)):
            return stray
        if rows.right:
            return "supported", returns
    elif (
        is_a_name_asked and result.rows and not rows.named and (stray := check_labels(case, result))
    ):
        return stray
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


def check_labels(case: Case, result: Table) -> _Finding | None:
    """A row that the value lists under a name which the result does not hold."""
    returned, renamed = Returned(case, result), None
    keys = [place for place in range(len(result.columns)) if place not in returned.columns]
    for label, figures in stray_rows(case, result, keys):
        figure = next((each for each in figures if _fits(each, case)), None)
        if not (figure and figure.number.value):
            continue
        gives = f"it gives {figure.written} for '{clip(label)}'"
        own = [n for n in range(len(result.rows)) if returned.has(figure, n)]
        if not own and not returned.gives(figure):
            return "contradicted", f"{gives}, a row that the SQL does not return"
        if own and not any(may_mean(label, result.rows[n][key]) for n in own for key in keys):
            renamed = renamed or f"{gives}, where the SQL returns {show_row(result, own[0])}"
    # Among several rows it may be the agent's own name for one. Alone, the name is the answer.
    status: _Status = "not_checkable" if result.rows[1:] else "contradicted"
    return (status, renamed) if renamed else None


def _with_golds_dates(result: Table, gold: Gold | None, text: str) -> Table:
    """Months or quarters that the query numbers are labels, which a value may give by name."""
    keys = key_columns(gold) if gold else []
    if not gold or len(keys) != 1 or result.kinds[0] not in NUMERIC_KINDS:
        return result
    dates, numbers = ([row[n] for row in e.rows] for e, n in ((gold.result, keys[0]), (result, 0)))
    for wanted, found in comparable_labels(dates, numbers) if find_labels(text, dates) else ():
        if set(wanted) == set(found):
            spelt = dict(zip(wanted, dates, strict=True))
            rows = [(spelt[key], *row[1:]) for key, row in zip(found, result.rows, strict=True)]
            kinds = (gold.result.kinds[keys[0]], *result.kinds[1:])
            return result.model_copy(update={"rows": tuple(rows), "kinds": kinds})
    return result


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
