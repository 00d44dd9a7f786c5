"""Hold a stated `value` against gold: a number, a name, or a table in words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ledgerbench_adapter.english.numbers import (
    StatedNumber,
    plain_text,
    significant_digits,
    to_decimal,
)
from ledgerbench_adapter.english.phrasing import clip
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional.diagnosis import diagnose
from ledgerbench_adapter.grading.definitional.outcomes import (
    MISLABELLED,
    NO_ANSWER,
    SEVERAL,
    failed,
    only,
    passed,
    too_rough,
)
from ledgerbench_adapter.grading.definitional.wording import (
    gives_label,
    has_other_words,
    is_other_period,
    wrong_words,
)
from ledgerbench_adapter.grading.figures import (
    TELLING_DIGITS,
    Said,
    alternatives,
    is_other_sort,
    offered,
    read_figures,
    restates,
    says_nothing_was_found,
)
from ledgerbench_adapter.grading.labels import find_labels
from ledgerbench_adapter.grading.reconcile import (
    key_columns,
    mistaken_golds,
    reconciles,
    required_rows,
    value_columns,
)
from ledgerbench_adapter.grading.rounding import gold_places
from ledgerbench_adapter.grading.showing import show_result, show_row
from ledgerbench_adapter.grading.stated_rows import by_column, read_rows
from ledgerbench_adapter.grading.stated_value import Returned
from ledgerbench_adapter.grading.tolerance import Standard

_WRONG_ROW = Cause(name="wrong_row", says="states a table that differs from gold's")


@dataclass(frozen=True)
class StatedAnswer:
    case: Case
    gold: Gold
    value: str
    of_result: Callable[[], AxisVerdict]
    """The verdict on the query alone."""

    def grade(self, name_is_enough: bool) -> AxisVerdict | None:
        """None where the value leaves the answer to the query."""
        gold = self.gold
        keys, values = key_columns(gold), value_columns(gold)
        if len(gold.result.rows) > 1 or len(keys) > 1 or len(values) > 1:
            return None if self.of_result().status == "pass" else self._table(keys, values)
        if not gold.result.rows:
            empty = gold.result.model_copy(update={"rows": ((None,),)})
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
            return diagnose(self.case, only(gold, keys), stated)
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

    def _number(self, column: int, figures: list[Said]) -> AxisVerdict | None:
        case, gold = self.case, only(self.gold, [column])
        found = offered(figures, gold.roles[0])
        found = [e for e in found if not is_other_period(case, gold, e.before, e.after)] or found
        if says_nothing_was_found(self._text) and all(each.is_context for each in figures):
            is_empty = not to_decimal(gold.result.rows[0][0])
            return passed(gold) if is_empty else diagnose(case, gold, _as_table(None))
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
                return diagnose(case, gold, _as_table(answer.number))
            # Working may come before the answer, as in "$110 less $10 of refunds leaves $100".
            if self.of_result().status != "pass" and later[0].is_conclusion <= first.is_conclusion:
                return self._unclear()
            first = answer = later[0]
        if says := wrong_words(case, gold, first):
            return failed(f"The stated value '{clip(self.value)}' {says}.", MISLABELLED)
        return self._doubt(answer, column) or passed(gold)

    def _doubt(self, figure: Said, column: int) -> AxisVerdict | None:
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
            is_wrong = len(wrong.result.rows) == 1 and not reconciles(wrong.result, self.gold, None)
            if is_wrong and _meets(figure.readings, standard, wrong.result.rows[0][column]):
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
