"""Hold a stated value or a result against gold."""

import re
from collections.abc import Sequence

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional.candidates import rival_columns
from ledgerbench_adapter.grading.definitional.diagnosis import diagnose
from ledgerbench_adapter.grading.definitional.stated_answer import (
    as_table,
    gives_label,
    has_other_words,
    offered_numbers,
)
from ledgerbench_adapter.grading.labels import means_null
from ledgerbench_adapter.grading.reconcile import (
    column_numbers,
    find_match,
    key_columns,
    reconciles,
    select_columns,
    value_columns,
)
from ledgerbench_adapter.grading.showing import clip, count_of, show_number, show_result
from ledgerbench_adapter.grading.stated_value import check_stated_value
from ledgerbench_adapter.language.numbers import read_numbers

_ASKS_FOR_AMOUNT = re.compile(r"\b(?:how (?:much|many)|figure|and (?:its|what))\b", re.I)
_NO_ANSWER = Cause(name="no_answer", says="gives no usable answer")
_QUERY_FAILED = Cause(name="query_failed", says="has a query that did not run")
_SEVERAL = Cause(name="several_candidates", says="offers several candidate answers")
_TOO_LONG = Cause(name="too_many_rows", says="returns more rows than can be kept")
_NOT_THE_RESULT = Cause(name="value_not_in_result", says="states a value that its table lacks")


def grade_definitional(case: Case) -> AxisVerdict:
    """Hold the stated value, or without one the query's result, against gold."""
    if case.item.expect != "answer":
        return AxisVerdict(status="na", reason="The question has no single right answer.")
    if case.response.action != "answer":
        return AxisVerdict(status="na", reason="The agent did not answer.")
    if case.gold is None or case.gold.result.truncated:
        return AxisVerdict(status="unknown", reason="Gold could not be computed in full.")
    value = (case.response.value or "").strip()
    if value and (verdict := _grade_value(case, case.gold, value)):
        return verdict
    verdict = _grade_result(case, case.gold)
    # One value cannot be a table, so it is taken as a headline, which must come from the table.
    claim = check_stated_value(case) if verdict.status == "pass" else None
    if claim and claim.status == "contradicted":
        return _fail(f"The table is right, but {claim.reason}.", _NOT_THE_RESULT)
    return verdict


def _grade_value(case: Case, gold: Gold, value: str) -> AxisVerdict | None:
    """None where gold is more than `value` can state."""
    keys, values = key_columns(gold), value_columns(gold)
    if not gold.result.rows and not keys and len(values) == 1:
        empty = gold.result.model_copy(update={"rows": ((None,),)})
        return _grade_number(case, gold.model_copy(update={"result": empty}), value)
    if len(gold.result.rows) != 1 or len(keys) > 1 or len(values) > 1:
        return None
    if not keys:
        return _grade_number(case, gold, value)
    label, question = gold.result.rows[0][keys[0]], case.item.question
    numbers = set(read_numbers(value, question)) - set(read_numbers(label or ""))
    if not gives_label(value, label, question):
        if values and numbers and not has_other_words(value, question):
            return None
        stated = Table(columns=("value",), kinds=("text",), rows=((value,),))
        return diagnose(case, _only(gold, keys), stated)
    if values and numbers:
        # Straight after the name, brackets hold its amount and are no minus sign.
        value = re.sub(rf"(?i)(?<={re.escape(label or '')}) \(([^()]*)\)", r": \1", value)
        return _grade_number(case, _only(gold, values), value, f"{question} {label}")
    return _pass(_only(gold, keys)) if not values or _asks_for_names(case) else None


def _grade_number(case: Case, gold: Gold, value: str, context: str = "") -> AxisVerdict:
    numbers = offered_numbers(value, gold.roles[0], context or case.item.question)
    if len(numbers) > 1:
        shown = ", ".join(show_number(number.value) + "%" * number.percent for number in numbers)
        return _fail(f"The stated value offers several numbers: {clip(shown)}.", _SEVERAL)
    if not numbers and not means_null(value):
        return _fail(f"The stated value '{clip(value)}' gives no number.", _NO_ANSWER)
    answer = as_table(numbers[0] if numbers else None)
    if reconciles(answer, gold, case.item.tolerance):
        return _pass(gold)
    return diagnose(case, gold, answer)


def _grade_result(case: Case, gold: Gold) -> AxisVerdict:
    if case.execution is None:
        if case.response.value:
            rows = count_of(len(gold.result.rows), "row")
            return _fail(f"Gold is a table of {rows}, which one value cannot give.", _NO_ANSWER)
        return _fail("The answer has neither a value nor SQL.", _NO_ANSWER)
    result = case.execution.result
    if result is None:
        error = clip(case.execution.error or "it returned nothing", 300)
        return _fail(f"The query did not run: {error}", _QUERY_FAILED)
    if result.truncated:
        return _fail(
            f"The result was cut off after {count_of(len(result.rows), 'row')}.", _TOO_LONG
        )
    has_numbers = any(column_numbers(result, place) for place in range(len(result.columns)))
    if _asks_for_names(case) and not has_numbers:
        gold = _only(gold, key_columns(gold))
    return _grade_table(case, gold, result)


def _grade_table(case: Case, gold: Gold, result: Table) -> AxisVerdict:
    match = find_match(result, gold, case.item.tolerance)
    if match is None:
        if _is_among_rows(result, gold, case.item.tolerance):
            rows = count_of(len(result.rows), "row")
            return _fail(f"Gold is only one of the {rows} returned.", _SEVERAL)
        return diagnose(case, gold, result)
    # A metric lists its empty groups or not by chance. A query's author chose its rows.
    is_own_query = bool(case.item.gold and case.item.gold.sql and key_columns(gold))
    if is_own_query and (
        len(result.rows) != len(gold.result.rows) or not all(map(all, match.groups))
    ):
        return diagnose(case, gold.model_copy(update={"zero_when_empty": False}), result)
    if rivals := rival_columns(case, gold, result, match):
        names = " and ".join(f"'{clip(name, 40)}'" for name in rivals)
        return _fail(f"The columns {names} could each be the answer. Return one.", _SEVERAL)
    return _pass(gold)


def _is_among_rows(result: Table, gold: Gold, tolerance: float | None) -> bool:
    if len(gold.result.rows) != 1 or not 1 < len(result.rows) <= 50:
        return False
    singles = (result.model_copy(update={"rows": (row,)}) for row in result.rows)
    return any(reconciles(single, gold, tolerance) for single in singles)


def _asks_for_names(case: Case) -> bool:
    """Asked which group is largest, an agent may give its name with or without its amount."""
    is_top = case.item.gold is not None and case.item.gold.top == 1
    return is_top and not _ASKS_FOR_AMOUNT.search(case.item.question)


def _only(gold: Gold, columns: Sequence[int]) -> Gold:
    mistakes = tuple(
        mistake.model_copy(update={"result": select_columns(mistake.result, columns)})
        for mistake in gold.mistakes
        if mistake.result is not None and len(mistake.result.columns) == len(gold.roles)
    )
    roles = tuple(gold.roles[column] for column in columns)
    result = select_columns(gold.result, columns)
    return gold.model_copy(update={"result": result, "roles": roles, "mistakes": mistakes})


def _pass(gold: Gold) -> AxisVerdict:
    return AxisVerdict(
        status="pass", reason=f"The answer matches gold: {show_result(gold.result)}."
    )


def _fail(reason: str, cause: Cause) -> AxisVerdict:
    return AxisVerdict(status="fail", reason=reason, cause=cause)
