from datetime import date
from decimal import Decimal as D

import pytest

from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import check_stated_value
from tests.support import project, table

ITEM = Item(id="q", question="What were fees?", expect="answer", gold={"metric": "fees"})


def check(value, result, sql="select sum(fee) from loans"):
    execution = Execution(sql=sql, result=result) if sql else None
    response = Response(action="answer", sql=sql, value=value)
    return check_stated_value(Case(project(), ITEM, response, execution))


@pytest.mark.parametrize(
    ("rows", "supported", "contradicted"),
    [
        ([(D("14890.92"),)], ["$14,890.92", "14891", "14.9k", "about 15,000"], ["14890", "14,900"]),
        ([(D("14890.92"),)], ["14890.920000000002"], ["-14890.92", "148.9092", "unclear"]),
        ([(11 / 90,)], ["12%", "0.12", "12.2"], ["0.12%", "13%"]),
        ([(None,)], ["0", "null"], ["1"]),
        ([], ["0"], ["3"]),
        ([("Store 12", 40)], ["store 12", "Store 12, with 40", "40"], ["Store 13", "41"]),
        ([(date(2024, 3, 5),)], ["2024-03-05", "5 March 2024"], ["2024-03-06"]),
        ([("a", 1), ("b", 5)], ["5", "6"], ["7"]),
    ],
)
def test_a_value_is_held_against_the_result(rows, supported, contradicted):
    result = table("x, y" if rows and rows[0][1:] else "x", *rows)
    assert {check(value, result).status for value in supported} == {"supported"}
    assert {check(value, result).status for value in contradicted} == {"contradicted"}


def test_a_query_that_multiplies_by_100_returns_a_percentage():
    assert check("0.12%", table("x", (0.12,)), "select 100.0 * a / b from t").status == "supported"


def test_there_is_no_claim_without_both_a_value_and_sql():
    assert check(None, table("x", (1,))) is None
    assert check("1", None, sql=None) is None


def test_a_failed_query_returns_no_value():
    assert check("1", None).reason == "the stated value is 1, but the SQL did not run"


def test_a_value_may_be_in_the_rows_that_were_cut_off():
    cut = table("x", (1,), (2,)).model_copy(update={"truncated": True})
    assert check("9", cut).status == "not_checkable"
