"""An answer that is written into the SQL, beside columns that do come from rows."""

from collections.abc import Set
from dataclasses import replace

from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.stated_value import check_stated_value


def answers_with_a_constant(case: Case, constant_columns: Set[int]) -> bool:
    """Whether only a constant column holds the stated value or, without one, gold's number.

    In `select 2024 as year, sum(fee) ...` the constant is a label, and does no harm.
    """
    if not constant_columns or not case.execution or not case.execution.result:
        return False
    result = case.execution.result
    value = case.response.value or _sole_number(case.gold.result if case.gold else None)
    places = [n for n in range(len(result.columns)) if n not in constant_columns]
    rest = Table(
        columns=tuple(result.columns[n] for n in places),
        kinds=tuple(result.kinds[n] for n in places),
        rows=tuple(tuple(row[n] for n in places) for row in result.rows),
    )
    response = case.response.model_copy(update={"value": value})
    executions = case.execution, case.execution.model_copy(update={"result": rest})
    claims = (check_stated_value(replace(case, response=response, execution=e)) for e in executions)
    return [each and each.status for each in claims] == ["supported", "contradicted"]


def _sole_number(table: Table | None) -> str | None:
    is_one = table and len(table.rows) == len(table.kinds) == 1 and table.kinds[0] in NUMERIC_KINDS
    return table.rows[0][0] if table and is_one else None
