"""Hold a stated value or a result against gold."""

import re
from functools import cache, partial

from ledgerbench_adapter.english.phrasing import clip, counted
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional.luck import conviction
from ledgerbench_adapter.grading.definitional.outcomes import NO_ANSWER, failed, only
from ledgerbench_adapter.grading.definitional.returned_table import grade_table
from ledgerbench_adapter.grading.definitional.stated_answer import StatedAnswer
from ledgerbench_adapter.grading.reconcile import column_numbers, key_columns
from ledgerbench_adapter.grading.stated_value import check_stated_value

_ASKS_FOR_AMOUNT = re.compile(r"\b(?:how (?:much|many)|figure|and (?:its|what))\b", re.I)
_QUERY_FAILED = Cause(name="query_failed", says="has a query that did not run")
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
    verdict = _grade_answer(case, case.gold)
    return (verdict.status != "fail" and conviction(case, case.gold)) or verdict


def _grade_answer(case: Case, gold: Gold) -> AxisVerdict:
    of_result = cache(partial(_grade_result, case, gold))
    if value := (case.response.value or "").strip():
        stated = StatedAnswer(case, gold, value, of_result)
        if verdict := stated.grade(name_is_enough=_asks_for_names(case)):
            return verdict
    # A value that is less than the whole answer is a headline, which must come from the table.
    claim = check_stated_value(case) if of_result().status == "pass" else None
    if claim and claim.status == "contradicted":
        return failed(f"The query is right, but {claim.reason}.", _NOT_THE_RESULT)
    return of_result()


def _grade_result(case: Case, gold: Gold) -> AxisVerdict:
    if case.execution is None:
        if value := case.response.value:
            return failed(f"The stated value '{clip(value)}' gives no number.", NO_ANSWER)
        return failed("The answer has neither a value nor SQL.", NO_ANSWER)
    result = case.execution.result
    if result is None:
        error = clip(case.execution.error or "it returned nothing", 300)
        return failed(f"The query did not run: {error}", _QUERY_FAILED)
    if result.truncated:
        rows = counted(len(result.rows), "row")
        return failed(f"The result was cut off after {rows}.", _TOO_LONG)
    has_numbers = any(column_numbers(result, place) for place in range(len(result.columns)))
    if _asks_for_names(case) and not has_numbers:
        gold = only(gold, key_columns(gold))
    return grade_table(case, gold, result)


def _asks_for_names(case: Case) -> bool:
    """Asked which group is largest, an agent may give its name with or without its amount."""
    is_top = case.item.gold is not None and case.item.gold.top == 1
    return is_top and not _ASKS_FOR_AMOUNT.search(case.item.question)
