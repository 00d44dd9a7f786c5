"""Facts that hold date keys, and amounts of another grain."""

import re
from datetime import date

import pytest

from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.suite import generate_suite
from ledgerbench_adapter.workspace import open_workspace
from tests.dbt_projects import built_project

MARCH = {"start": date(2023, 3, 1), "end": date(2023, 3, 31)}


@pytest.fixture(scope="module")
def star():
    with open_workspace(Settings(project_dir=built_project("ferries"))) as workspace:
        yield workspace


@pytest.fixture(scope="module")
def suite(star):
    return generate_suite(star.project, star.warehouse, star.gold)


@pytest.mark.parametrize(
    ("metric", "call", "table", "key"),
    [
        ("booking_line_count", "count(*)", "fct_bookings", "sailing_date_key"),
        ("booking_lines_by_date_paid", "count(*)", "fct_bookings", "paid_fk"),
        ("total_booking_amount", "sum(amount)", "fct_bookings", "sailing_date_key"),
        ("refund_count", "count(*)", "fct_refunds", "date_key"),
    ],
)
def test_a_fact_is_dated_through_its_date_dimension(star, metric, call, table, key):
    sql = (
        f"select {call} from {table} f join dim_date d on d.date_key = f.{key} "
        "where full_date between '2023-03-01' and '2023-03-31'"
    )
    found = star.gold.result(Recipe(metric=metric, **MARCH))
    assert found.rows == star.gold.result(Recipe(sql=sql)).rows


def test_a_daily_count_of_seats_and_a_parents_fee_are_not_added_up(star):
    measured = {(m.measure.semantic_model, m.measure.expr) for m in star.project.metrics.values()}
    assert ("fct_bookings", "amount") in measured
    assert ("fct_bookings", "booking_fee") not in measured
    assert "fct_capacity" not in dict(measured)


def test_every_trap_that_needs_no_metric_is_asked(suite):
    assert all(suite.coverage.by_trap[trap] for trap in ("control", "grain", "period", "refusal"))
    assert not suite.coverage.skipped
    counts = [i.question for i in suite.items if i.gold and i.gold.metric == "booking_line_count"]
    assert counts and all("booking lines" in each and "sailing date" in each for each in counts)


def test_a_refund_of_a_line_is_not_said_to_be_of_the_whole_booking(suite):
    asked = " ".join(item.question for item in suite.items)
    assert re.search("booking lines (that had|with) (at least one|any) refund", asked)
    assert "booking lines with refunds" in asked
    assert "bookings that had" not in asked
