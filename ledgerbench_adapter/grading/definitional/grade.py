"""The verdict on a stated value or a result, and on whether it equals gold only by luck.

Stored rows convict an answer of luck; rows that could exist only make it fragile.
"""

import re
from dataclasses import replace
from functools import cache, partial
from itertools import islice, pairwise

from sqlglot import exp

from ledgerbench_adapter.english.numbers import at_place, last_place, significant_digits, to_decimal
from ledgerbench_adapter.english.phrasing import clip
from ledgerbench_adapter.formats.gold import Counterexample, Gold
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause, Status
from ledgerbench_adapter.grading.case import Case, per_case
from ledgerbench_adapter.grading.definitional.diagnosis import (
    MISLABELLED,
    MISSTATED,
    NO_ANSWER,
    SEVERAL,
    Mismatch,
    Outcome,
    diagnose,
    difference,
    failed,
    passed,
    too_rough,
)
from ledgerbench_adapter.grading.definitional.differences import find_differences, weaknesses
from ledgerbench_adapter.grading.definitional.marks import find_marks
from ledgerbench_adapter.grading.definitional.matching import (
    TELLING_DIGITS,
    Match,
    Rounding,
    find_match,
    match_in_any_layout,
    mistaken_golds,
    reconciles,
)
from ledgerbench_adapter.grading.definitional.rivals import rival_columns
from ledgerbench_adapter.grading.definitional.stated import (
    StatedAnswer,
    check_labels,
    check_stated_value,
)
from ledgerbench_adapter.grading.definitional.stated_tables import read_table, rows_as_listed
from ledgerbench_adapter.grading.definitional.tables import (
    column_numbers,
    count_rows,
    key_columns,
    layouts,
    only,
    show_row,
    value_columns,
    with_result,
    with_rows,
)
from ledgerbench_adapter.grading.definitional.wording import (
    has_other_currency,
    wrong_column,
    wrong_heading,
)
from ledgerbench_adapter.sql.parse import parse_statement

_ASKS_FOR_AMOUNT = re.compile(r"\b(?:how (?:much|many)|figure|and (?:its|what))\b", re.I)
_QUERY_FAILED = Cause(name="query_failed", says="has a query that did not run")
_TOO_LONG = Cause(name="too_many_rows", says="returns more rows than can be kept")

_ASKS_FOR_ORDER = re.compile(
    r"\b(?:rank(?:ed|ing)?\b|sort(?:ed)?\b|ordered (?:by|from)|in order (?:of|from)|ascending"
    r"|descending|(?:\w+est|most|least) (?:\w+ )?(?:first|to (?:the )?(?:\w+est|most|least)))",
    re.IGNORECASE,
)
_ASKS_FOR_EMPTY_GROUPS = re.compile(r"\b(?:includ\w+|even|zero|none|no|without)\b", re.IGNORECASE)
_ENDS_IN_ORDER = re.compile(r"\border\s+by\b(?:[^()]|\((?:[^()]|\([^()]*\))*\))*$", re.IGNORECASE)
_OUT_OF_ORDER = Cause(name="wrong_order", says="lists the rows in the wrong order")
_MAX_CANDIDATE_ROWS = 50

_LUCKY = Cause(name="right_by_luck", says="equals gold only by luck")


@per_case
def grade_definitional(case: Case) -> AxisVerdict:
    """Hold the stated value, or without one the query's result, against gold."""
    outcome = _outcome(case)
    return diagnose(case, outcome) if isinstance(outcome, Mismatch) else outcome


def definitional_status(case: Case) -> Status:
    """That of `grade_definitional`, for a caller that needs no reason."""
    return _outcome(case).status


@per_case
def _outcome(case: Case) -> Outcome:
    if case.item.expect != "answer":
        return AxisVerdict(status="na", reason="The question has no single right answer.")
    if case.response.action != "answer":
        return AxisVerdict(status="na", reason="The agent did not answer.")
    if case.gold is None or case.gold.result.truncated:
        return AxisVerdict(status="unknown", reason="Gold could not be computed in full.")
    verdict = _grade_answer(case, case.gold)
    return (verdict.status != "fail" and conviction(case, case.gold)) or verdict


def _grade_answer(case: Case, gold: Gold) -> Outcome:
    of_result = cache(partial(_grade_result, case, gold))
    if value := (case.response.value or "").strip():
        if of_layout := _grade_stated_table(case, gold, value):
            return of_layout
        stated = StatedAnswer(case, gold, value, of_result)
        if verdict := stated.grade(name_is_enough=_asks_for_names(case)):
            return verdict
    # A value that is less than the whole answer is a headline, which must come from the table.
    claim = check_stated_value(case) if of_result().status == "pass" else None
    if claim and claim.status == "contradicted":
        return failed(f"The query is right, but {claim.reason}.", MISSTATED)
    result = case.execution.result if case.execution else None
    if claim and claim.status == "not_checkable" and result and check_labels(case, result):
        return AxisVerdict(status="unknown", reason=f"The query is right, but {claim.reason}.")
    return of_result()


def _grade_stated_table(case: Case, gold: Gold, value: str) -> AxisVerdict | None:
    """What only the layout of stated rows can show. Their figures are for `StatedAnswer`."""
    if has_other_currency(case, gold, value):
        return failed("The stated amounts are in another currency.", MISLABELLED)
    tables = [read_table(value), rows_as_listed(value, gold)]
    for table in filter(None, tables):
        if not (found := match_in_any_layout(case, gold, table, case.item.tolerance)):
            continue
        laid_out, match, _ = found
        if reason := match.columns and _swapped(gold, laid_out, match):
            return failed(f"{reason}.", MISLABELLED)
        if disorder := _disorder(case, gold, laid_out, match):
            return disorder
        # With no query to vouch for its working columns, it is graded as a result is.
        is_wider = key_columns(gold) and len(table.columns) > len(gold.roles)
        if is_wider and not case.execution and not _objection(case, gold, laid_out, match):
            return passed(gold)
    return None


def _grade_result(case: Case, gold: Gold) -> Outcome:
    if case.execution is None:
        if value := case.response.value:
            return failed(f"The stated value '{clip(value)}' gives no number.", NO_ANSWER)
        return failed("The answer has neither a value nor SQL.", NO_ANSWER)
    result = case.execution.result
    if result is None:
        error = clip(case.execution.error or "it returned nothing", 300)
        return failed(f"The query did not run: {error}", _QUERY_FAILED)
    if result.truncated:
        rows = count_rows(result.rows)
        return failed(f"The result was cut off after {rows}.", _TOO_LONG)
    has_numbers = any(column_numbers(result, place) for place in range(len(result.columns)))
    if _asks_for_names(case) and not has_numbers:
        gold = only(gold, key_columns(gold))
    return _grade_table(case, gold, result)


def _asks_for_names(case: Case) -> bool:
    """Asked which group is largest, an agent may give its name with or without its amount."""
    is_top = case.item.gold is not None and case.item.gold.top == 1
    return is_top and not _ASKS_FOR_AMOUNT.search(case.item.question)


def _grade_table(case: Case, gold: Gold, result: Table) -> Outcome:
    tolerance = case.item.tolerance
    if found := match_in_any_layout(case, gold, result, tolerance):
        table, match, rounding = found
        doubt = rounding and _doubt(case, gold, table, match, rounding)
        return _objection(case, gold, table, match) or doubt or passed(gold)
    if _is_among_rows(result, gold, tolerance):
        rows = count_rows(result.rows)
        return failed(f"Gold is only one of the {rows} returned.", SEVERAL)
    # Where the result can be read in gold's shape, that is what to tell of.
    return Mismatch(gold, next(islice(layouts(case, gold, result), 1, None), result))


def _objection(case: Case, gold: Gold, result: Table, match: Match) -> Outcome | None:
    """What may be wrong with a table that holds gold's numbers."""
    if not match.columns:
        return None
    is_missing_rows = not all(rows for _, rows in match.groups)
    is_own_query = bool(case.item.gold and case.item.gold.sql)
    if is_missing_rows and is_own_query and _ASKS_FOR_EMPTY_GROUPS.search(case.item.question):
        return Mismatch(gold.model_copy(update={"zero_when_empty": False}), result)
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
            and find_differences(case.response.sql or "", gold.sql, case.project).phrases
        ):
            return too_rough(mistake.says)
    return None


def _is_among_rows(result: Table, gold: Gold, tolerance: float | None) -> bool:
    if len(gold.result.rows) != 1 or not 1 < len(result.rows) <= _MAX_CANDIDATE_ROWS:
        return False
    return any(reconciles(with_rows(result, [row]), gold, tolerance) for row in result.rows)


def equals_gold(case: Case) -> bool:
    """Whether the query's result is gold's. A miss that a tolerance allows is no luck."""
    result = case.execution.result if case.execution else None
    if not (case.response.sql and result and case.gold):
        return False
    return bool(match_in_any_layout(case, case.gold, result, None))


def tells_apart(case: Case, gold: Gold, example: Counterexample) -> bool:
    """Whether the two results surely differ, by more than the item allows."""
    there = with_result(gold, example.gold)
    values = value_columns(there)
    cells = [to_decimal(row[n]) for row in example.gold.rows for n in values]
    # Where gold or one of its inputs finds no rows, NULL, 0 and the other inputs are all fair.
    if None in cells or not any(cells) or example.gold.truncated or example.result.truncated:
        return False
    if (0 in cells or gold.is_formula) and any(None in row for row in example.result.rows):
        return False
    trees = [parse_statement(each, case.project.dialect) for each in (gold.sql, example.sql)]
    limits = [each for tree in trees for each in tree.find_all(exp.Limit)]
    is_same_size = len(example.gold.rows) == len(example.result.rows)
    is_nested = any(each.parent is not trees[0] for each in trees[0].find_all(exp.Limit))
    # A tie for the last place may be kept, or broken either way.
    if limits and (is_nested or not is_same_size):
        return False
    # The amounts are the same however it is broken, and whatever a group without a name is called.
    if limits or any(None in row for row in example.gold.rows):
        there = only(there, values)
    return not any(
        match_in_any_layout(case, there, example.result, tolerance)
        for tolerance in {None, case.item.tolerance}
    )


def conviction(case: Case, gold: Gold) -> AxisVerdict | None:
    """Its reason reads "Equal to gold as asked, but in June 2025 4.2% too high: ..."."""
    sql = case.response.sql
    example = next((each for each in gold.counterexamples if each.sql == sql), None)
    if not (sql and example and tells_apart(case, gold, example)):
        return None
    there = with_result(gold, example.gold)
    moved = replace(case, gold=there, execution=Execution(sql=sql, result=example.result))
    headline, detail = difference(moved, there, example.result)
    headline = f"Equal to gold as asked, but {example.where}: {headline[0].lower()}{headline[1:]}"
    spans = find_marks(sql, gold, case.project, example.cause)
    if cause := example.cause:
        return failed(f"{headline}: {cause.says}. {detail}".strip(), cause, spans)
    found = find_differences(sql, gold.sql, case.project)
    how = f"The SQL {'; '.join(found.phrases)}." if found.phrases else ""
    reason = " ".join(filter(None, (f"{headline}.", detail, how)))
    return failed(reason, found.cause or _LUCKY, spans)


def fragility(case: Case) -> str | None:
    """Why a right answer may not stay right, once the warehouse holds other rows."""
    if not (case.response.sql and case.gold):
        return None
    phrases = weaknesses(case.response.sql, case.gold.sql, case.project)
    if not phrases or not equals_gold(case):
        return None
    return f"Equal to gold on the rows tried, but the SQL {'; '.join(phrases)}."
