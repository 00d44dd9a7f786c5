import pytest

from ledgerbench_adapter.grading.faithfulness import grade_faithfulness
from tests.grading.faithfulness.companies import case, table
from tests.support import project

GARAGE = project(
    table(
        "repair_cost",
        "One row for each cost of a repair.",
        "cost_id integer",
        "repair_cost decimal(9,2)",
        "has_damage_estimate boolean",
        "has_damage_invoice boolean",
    ),
    table("towing_fee", "One row for each tow.", "tow_id integer", "towing_fee decimal(9,2)"),
)
EITHER = "has_damage_estimate or has_damage_invoice"


def status(sql, sentence):
    return grade_faithfulness(case(GARAGE, sql, sentence)).status


@pytest.mark.parametrize(("name", "expected"), [("repair_cost", "pass"), ("towing_fee", "fail")])
def test_a_table_may_have_a_column_of_its_own_name(name, expected):
    assert status("select count(*) from repair_cost", f"Uses the `{name}` table.") == expected


@pytest.mark.parametrize(
    ("condition", "expected"), [(EITHER, "pass"), ("not has_damage_estimate", "fail")]
)
def test_one_kind_plus_another_means_either_flag(condition, expected):
    sql = f"select sum(repair_cost) from repair_cost where {condition}"
    assert status(sql, "The cost is damage estimates plus damage invoices.") == expected
