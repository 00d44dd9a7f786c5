"""Hold a query's result against gold, in any layout and however it is rounded."""

import re
from dataclasses import replace
from itertools import pairwise

from ledgerbench_adapter.english.numbers import at_place, last_place, significant_digits, to_decimal
from ledgerbench_adapter.english.phrasing import clip, counted
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional.candidates import rival_columns
from ledgerbench_adapter.grading.definitional.diagnosis import diagnose
from ledgerbench_adapter.grading.definitional.differences import find_differences
from ledgerbench_adapter.grading.definitional.layouts import layouts
from ledgerbench_adapter.grading.definitional.outcomes import (
    MISLABELLED,
    SEVERAL,
    failed,
    passed,
    too_rough,
)
from ledgerbench_adapter.grading.definitional.wording import wrong_column, wrong_heading
from ledgerbench_adapter.grading.figures import TELLING_DIGITS
from ledgerbench_adapter.grading.reconcile import (
    Match,
    column_numbers,
    find_match,
    mistaken_golds,
    reconciles,
    value_columns,
)
from ledgerbench_adapter.grading.rounding import Rounding, rounding_of
from ledgerbench_adapter.grading.showing import show_row

_ASKS_FOR_ORDER = re.compile(
    r"\b(?:rank(?:ed|ing)?\b|sort(?:ed)?\b|ordered (?:by|from)|in order (?:of|from)|ascending"
    r"|descending|(?:\w+est|most|least) (?:\w+ )?(?:first|to (?:the )?(?:\w+est|most|least)))",
    re.IGNORECASE,
)
_ASKS_FOR_EMPTY_GROUPS = re.compile(r"\b(?:includ\w+|even|zero|none|no|without)\b", re.IGNORECASE)
_ENDS_IN_ORDER = re.compile(r"\border\s+by\b(?:[^()]|\((?:[^()]|\([^()]*\))*\))*$", re.IGNORECASE)
_OUT_OF_ORDER = Cause(name="wrong_order", says="lists the rows in the wrong order")
_MAX_CANDIDATE_ROWS = 50


def grade_table(case: Case, gold: Gold, result: Table) -> AxisVerdict:
    tolerance = case.item.tolerance
    tables = list(layouts(case, gold, result))
    for table in tables:
        if match := find_match(table, gold, tolerance):
            return _objection(case, gold, table, match) or passed(gold)
    rounding = rounding_of(case, gold, result)
    places = rounding.result
    for table in tables:
        if table.columns != result.columns and places:
            # Pivoting moves the numbers to other columns.
            moved = dict.fromkeys(range(len(table.columns)), min(places.values()))
            rounding = replace(rounding, result=moved)
        if match := find_match(table, gold, tolerance, rounding):
            doubt = _objection(case, gold, table, match) or _doubt(
                case, gold, table, match, rounding
            )
            return doubt or passed(gold)
    if _is_among_rows(result, gold, tolerance):
        rows = counted(len(result.rows), "row")
        return failed(f"Gold is only one of the {rows} returned.", SEVERAL)
    return diagnose(case, gold, tables[min(1, len(tables) - 1)])


def _objection(case: Case, gold: Gold, result: Table, match: Match) -> AxisVerdict | None:
    """What may be wrong with a table that holds gold's numbers."""
    if not match.columns:
        return None
    is_missing_rows = not all(rows for _, rows in match.groups)
    is_own_query = bool(case.item.gold and case.item.gold.sql)
    if is_missing_rows and is_own_query and _ASKS_FOR_EMPTY_GROUPS.search(case.item.question):
        return diagnose(case, gold.model_copy(update={"zero_when_empty": False}), result)
    extras = [place for place in range(len(result.columns)) if place not in match.columns]
    if reason := _swapped(gold, result, match) or wrong_column(case, gold, result, extras):
        return failed(f"{reason}.", MISLABELLED)
    figures = [result.columns[match.columns[column]] for column in value_columns(gold)]
    if len(figures) == 1 and (reason := wrong_heading(case, gold, figures[0])):
        return failed(f"{reason}.", MISLABELLED)
    if rivals := rival_columns(case, gold, result, match):
        names = " and ".join(f"'{clip(name, 40)}'" for name in rivals)
        return failed(f"The columns {names} could each be the answer. Return one.", SEVERAL)
    return _disorder(case, gold, result, match)


def _swapped(gold: Gold, result: Table, match: Match) -> str | None:
    names = [name.casefold() for name in gold.result.columns]
    for column in value_columns(gold):
        own, given = gold.result.columns[column], result.columns[match.columns[column]]
        if given.casefold() != own.casefold() and given.casefold() in names:
            return f"The column '{clip(given)}' holds gold's '{clip(own)}'"
    return None


def _disorder(case: Case, gold: Gold, result: Table, match: Match) -> AxisVerdict | None:
    if not (_ASKS_FOR_ORDER.search(case.item.question) and _ENDS_IN_ORDER.search(gold.sql)):
        return None
    pairs = sorted((rows[0], own[0]) for own, rows in match.groups if len(own) == len(rows) == 1)
    order = [own for _, own in pairs]
    if order == sorted(order):
        return None
    # Rows that tie on the number that gold is sorted by may come in any order.
    columns = [[to_decimal(row[n]) or 0 for row in gold.result.rows] for n in value_columns(gold)]
    sorters = [each for each in columns if each in (sorted(each), sorted(each, reverse=True))]
    for (row, one), (_, other) in pairwise(pairs):
        if one < other or any(each[one] == each[other] for each in sorters):
            continue
        reason = f"{show_row(result, row)} comes before {show_row(gold.result, other)}"
        if sorters or order == sorted(order, reverse=True):
            return failed(f"{reason}; in gold it comes after.", _OUT_OF_ORDER)
        if not columns:
            return AxisVerdict(status="unknown", reason=f"{reason}, unlike gold. They may tie.")
    return None


def _doubt(
    case: Case, gold: Gold, result: Table, match: Match, rounding: Rounding
) -> AxisVerdict | None:
    """A query that rounds to a digit or two, and departs from gold, may hide a known mistake."""
    digits = sum(
        significant_digits(at_place(each.value, rounding.result.get(n, last_place(each.value))))
        for n in match.columns
        for each in column_numbers(result, n) or ()
        if each
    )
    for mistake, wrong in mistaken_golds(gold) if digits < TELLING_DIGITS else ():
        if (
            find_match(result, wrong, None, rounding)
            and not reconciles(wrong.result, gold, None)
            and find_differences(case.response.sql or "", gold.sql, case.project).phrases
        ):
            return too_rough(mistake.says)
    return None


def _is_among_rows(result: Table, gold: Gold, tolerance: float | None) -> bool:
    if len(gold.result.rows) != 1 or not 1 < len(result.rows) <= _MAX_CANDIDATE_ROWS:
        return False
    singles = (result.model_copy(update={"rows": (row,)}) for row in result.rows)
    return any(reconciles(single, gold, tolerance) for single in singles)
