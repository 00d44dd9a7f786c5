"""One project, as the installed dbt builds it and as other releases wrote its artifacts."""

from datetime import date

import pytest

from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.suite import generate_suite
from ledgerbench_adapter.workspace import open_workspace
from tests.dbt_projects import built_project

STORED = ["1.10", "1.12", "1.12-without-measures"]
VISITS = "from visits where visited_at >= '2024-02-01' and visited_at < '2024-03-01'"
FEES = "select sum(fee) from visits where status = 'attended' and visited_at::date between"
FEBRUARY_FEES = f"{FEES} '2024-02-01' and '2024-02-29'"
BY_HAND = {
    "signups": "select count(*) from members where joined_on between '2024-02-01' and '2024-02-29'",
    "visitors": f"select count(distinct member_id) {VISITS}",
    "coached_visits": f"select count(*) {VISITS} and is_coached",
    "median_minutes": f"select median(minutes) {VISITS}",
    "high_fee": f"select quantile_disc(fee, 0.9) {VISITS}",
    "credit": "select sum(credit) from wallets where counted_on = '2024-02-29'",
    "bookings": f"select count(*) {VISITS}",
    "fees": FEBRUARY_FEES,
    "regular_bookings": f"""select count(*) {VISITS} and member_id != 1
        and member_id in (select member_id from visits group by 1 having count(*) > 25)""",
    "student_share": f"select ({FEBRUARY_FEES} and member_id % 3 = 2) / ({FEBRUARY_FEES})",
    "fee_change": f"select ({FEBRUARY_FEES}) - ({FEES} '2024-01-01' and '2024-01-31')",
    "weekly_visitors": f"select count(distinct member_id) {VISITS} and visited_at >= '2024-02-23'",
    "fees_to_date": f"{FEES} '2024-01-01' and '2024-02-29'",
    "activation_rate": """
        select sum((
            select count(*) from visits where visits.member_id = members.member_id
            and visited_at::date >= joined_on and visited_at::date < joined_on + 14
        )) / count(*)
        from members where joined_on between '2024-02-01' and '2024-02-29'""",
}


def opened(release):
    folder = built_project("gym")
    artifacts = folder / "artifacts" / release if release in STORED else None
    return open_workspace(Settings(project_dir=folder, target_path=artifacts))


def suite_of(workspace):
    return generate_suite(workspace.project, workspace.warehouse, workspace.gold)


@pytest.mark.parametrize("release", ["installed", *STORED])
def test_gold_of_every_kind_of_metric_is_what_plain_sql_gives(release):
    with opened(release) as workspace:
        for metric, sql in BY_HAND.items():
            recipe = Recipe(metric=metric, start=date(2024, 2, 1), end=date(2024, 2, 29))
            ((gold,),) = workspace.gold.evaluate(recipe).result.rows
            ((expected,),) = workspace.warehouse.query(sql).rows
            assert float(gold) == pytest.approx(float(expected)), metric
            assert float(gold), metric


def test_both_specs_give_the_same_questions_and_none_on_a_hidden_metric():
    with opened("installed") as older, opened("1.12-without-measures") as newer:
        assert newer.project.metrics.keys() - older.project.metrics.keys() == {"all_fees"}
        expected, suite = suite_of(older), suite_of(newer)
    assert len(suite.items) > 50
    assert suite.items == expected.items
    assert suite.coverage.skipped == expected.coverage.skipped
