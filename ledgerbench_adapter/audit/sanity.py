"""Gold must have a value, and take each row once."""

from ledgerbench_adapter.audit.bench import Bench
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.grading.definitional import value_columns
from ledgerbench_adapter.sql.grain import check_grain
from ledgerbench_adapter.sql.parse import parse_query

_NO_VALUE = (None, "nan", "inf", "-inf")


def check_has_value(bench: Bench) -> None:
    gold = bench.answer[1]
    rows = gold.result.rows
    columns = value_columns(gold) or range(len(gold.roles))
    if not rows:
        bench.defect("gold_null", "Gold has no rows.")
    elif any(all(row[column] in _NO_VALUE for row in rows) for column in columns):
        bench.defect("gold_null", "Gold is NULL or not a finite number.")
    elif all(row[column] == "0" for row in rows for column in columns):
        bench.doubt("gold_null", "Gold is 0, which any query that finds no rows will match.")


def check_gold_grain(bench: Bench) -> None:
    try:
        report = check_grain(parse_query(bench.answer[1].sql, bench.project))
    except QueryError as error:
        bench.doubt("gold_grain", f"Gold's query cannot be analysed: {error}.")
        return
    if report.status != "pass":
        note = bench.defect if report.status == "fail" else bench.doubt
        note("gold_grain", f"In gold: {report.findings[0].message}")
