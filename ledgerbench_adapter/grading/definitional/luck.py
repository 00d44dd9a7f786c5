"""An answer that equals gold by luck. Stored rows convict it; rows that could exist only warn."""

from dataclasses import replace

from sqlglot import exp

from ledgerbench_adapter.english.numbers import to_decimal
from ledgerbench_adapter.formats.gold import Counterexample, Gold
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional.diagnosis import difference
from ledgerbench_adapter.grading.definitional.differences import find_differences
from ledgerbench_adapter.grading.definitional.layouts import layouts
from ledgerbench_adapter.grading.definitional.outcomes import failed, only
from ledgerbench_adapter.grading.definitional.sameness import weaknesses
from ledgerbench_adapter.grading.reconcile import find_match, value_columns
from ledgerbench_adapter.grading.rounding import rounding_of
from ledgerbench_adapter.sql.parse import parse_statement

_LUCKY = Cause(name="right_by_luck", says="equals gold only by luck")


def equals_gold(case: Case) -> bool:
    """Whether the query's result is gold's. A miss that a tolerance allows is no luck."""
    result = case.execution.result if case.execution else None
    if not (case.response.sql and result and case.gold):
        return False
    return _matches(case, case.gold, result, None)


def tells_apart(case: Case, gold: Gold, example: Counterexample) -> bool:
    """Whether the two results surely differ, by more than the item allows."""
    there = gold.model_copy(update={"result": example.gold, "mistakes": ()})
    values = value_columns(there)
    cells = [to_decimal(row[n]) for row in example.gold.rows for n in values]
    # Where gold or one of its inputs finds no rows, NULL, 0 and the other inputs are all fair.
    if None in cells or not any(cells) or example.gold.truncated or example.result.truncated:
        return False
    if 0 in cells and any(None in row for row in example.result.rows):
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
        _matches(case, there, example.result, tolerance)
        for tolerance in {None, case.item.tolerance}
    )


def conviction(case: Case, gold: Gold) -> AxisVerdict | None:
    """Its reason reads "Equal to gold as asked, but in June 2025 4.2% too high: ..."."""
    sql = case.response.sql
    example = next((each for each in gold.counterexamples if each.sql == sql), None)
    if not (sql and example and tells_apart(case, gold, example)):
        return None
    there = gold.model_copy(update={"result": example.gold, "mistakes": ()})
    moved = replace(case, gold=there, execution=Execution(sql=sql, result=example.result))
    headline, detail = difference(moved, there, example.result)
    headline = f"Equal to gold as asked, but {example.where}: {headline[0].lower()}{headline[1:]}"
    if cause := example.cause:
        return failed(f"{headline}: {cause.says}. {detail}".strip(), cause)
    found = find_differences(sql, gold.sql, case.project)
    how = f"The SQL {'; '.join(found.phrases)}." if found.phrases else ""
    reason = " ".join(filter(None, (f"{headline}.", detail, how)))
    return failed(reason, found.cause or _LUCKY)


def fragility(case: Case) -> str | None:
    """Why a right answer may not stay right, once the warehouse holds other rows."""
    if not (case.response.sql and case.gold):
        return None
    phrases = weaknesses(case.response.sql, case.gold.sql, case.project)
    if not phrases or not equals_gold(case):
        return None
    return f"Equal to gold on the rows tried, but the SQL {'; '.join(phrases)}."


def _matches(case: Case, gold: Gold, result: Table, tolerance: float | None) -> bool:
    rounding = rounding_of(case, gold, result)
    return any(
        find_match(table, gold, tolerance) or find_match(table, gold, tolerance, rounding)
        for table in layouts(case, gold, result)
    )
