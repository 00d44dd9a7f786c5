"""Each kind of metric against a check query written without MetricFlow."""

import json

import pytest

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.gold.metricflow import compile_metric
from tests.gold.lender import REAL_SQL, Lender, semantic_manifest, where

START, END = "2025-02-11", "2025-03-20"


def days(column, start=START, end=END):
    return f"cast({column} as date) between '{start}' and '{end}'"


def real(value, start=START, end=END):
    return f"(select {value} {REAL_SQL} and {days('opened_at', start, end)})"


def lent(start=START, end=END):
    return real("sum(principal_usd)", start, end)


def repaid(start=START, end=END):
    return f"(select sum(amount) from payments where {days('paid_on', start, end)})"


def owed(day):
    return f"(select sum(owed) from balances where taken_on = '{day}')"


def of_loans(value, column="opened_at"):
    return f"(select {value} from loans where {days(column)})"


BORROWERS = "count(distinct borrower_id)"
EARLIER = ("2025-01-11", "2025-02-20")
WEEK_BEFORE = real(BORROWERS, "2025-03-11", "2025-03-13")
CHECKS = {
    "lent": lent(),
    "loan_count": real("count(*)"),
    "funded": of_loans("count(*)", "funded_on"),
    "borrower_count": real(BORROWERS),
    "short_loans": of_loans("count_if(term < 3)"),
    "mean_term": of_loans("avg(term)"),
    "largest": of_loans("max(principal_usd)"),
    "median_risk": of_loans("median(risk)"),
    "high_risk": of_loans("quantile_cont(risk, 0.9)"),
    "owed": owed("2025-03-14"),
    "last_owed": f"""sum(last) from (select arg_max(owed, taken_on) as last from balances
        where {days("taken_on")} group by borrower_id)""",
    "long_lent": of_loans(
        "sum(principal_usd) filter (principal_usd > 500 and term > 4)", "funded_on"
    ),
    "to_regulars": of_loans("sum(principal_usd) filter (borrower_id < 3)"),
    "lent_ever": lent("2000-01-01"),
    "lent_this_month": lent("2025-03-01"),
    "borrowers_3d": real(BORROWERS, "2025-03-18"),
    "repaid_last_month": repaid("2025-02-21"),
    "loan_size": f"{lent()} / {real('count(*)')}",
    "repaid_share": real("count_if(status = 'repaid') / count(*)"),
    "net_lent": f"{lent()} - {repaid()}",
    "net_change": f"{lent()} - {repaid()} - {lent(*EARLIER)} + {repaid(*EARLIER)}",
    "owed_change": f"{owed('2025-03-14')} - {owed('2025-02-14')}",
    "borrowers_change": f"{real(BORROWERS, '2025-03-18')} - {WEEK_BEFORE}",
    "cover": f"{owed('2025-03-14')} / {lent('2000-01-01')}",
}


@pytest.mark.parametrize("metric", CHECKS)
def test_one_value_for_the_period(either_spec, metric):
    expected = either_spec.check(f"select {CHECKS[metric]}")
    assert expected != [(None,)]
    assert either_spec.rows(metric, START, END) == expected


def test_a_conversion_counts_the_base_events_of_the_period(either_spec):
    expected = either_spec.check(
        f"""select count(payment_id) / count(distinct loan_id) from (
            select loans.loan_id, payment_id from loans left join payments
            on payments.loan_id = loans.loan_id and paid_on - funded_on between 0 and 20
            where status = 'open' and {days("funded_on", "2024-12-01", "2024-12-10")})"""
    )
    assert expected[0][0] > 0
    assert either_spec.rows("early_payments", "2024-12-01", "2024-12-10") == expected


@pytest.mark.parametrize(
    ("metric", "start", "end", "check"),
    [
        ("lent", None, None, lent("2000-01-01", "2030-01-01")),
        ("lent", START, None, lent(START, "2030-01-01")),
        ("lent", None, END, lent("2000-01-01")),
        ("lent", START, "9999-12-31", lent(START, "2030-01-01")),
        ("lent_ever", START, None, lent("2000-01-01", "2030-01-01")),
        ("borrowers_3d", None, None, real(BORROWERS, "2025-06-04", "2025-06-06")),
        ("owed", None, None, owed("2025-05-16")),
        ("owed_change", "2025-03-01", "2025-03-31", f"{owed('2025-03-28')} - {owed('2025-02-28')}"),
        ("planned_2m", None, "2025-04-30", "4 + 8"),
        ("repaid_or_zero", "2020-01-01", "2020-01-31", "0"),
        ("net_lent", "2024-12-01", "2024-12-10", lent("2024-12-01", "2024-12-10")),
        ("owed_change", "2025-01-01", "2025-01-31", "null"),
        ("loan_size", "2020-01-01", "2020-01-31", "null"),
        ("net_or_zero", "2024-12-01", "2024-12-10", lent("2024-12-01", "2024-12-10")),
    ],
)
def test_open_and_empty_periods(either_spec, metric, start, end, check):
    assert either_spec.rows(metric, start, end) == either_spec.check(f"select {check}")


def test_a_whole_month_is_offset_to_a_whole_month(lender):
    april, march = ("2025-04-01", "2025-04-30"), ("2025-03-01", "2025-03-31")
    expected = lender.check(
        f"select {lent(*april)} - {repaid(*april)} - {lent(*march)} + {repaid(*march)}"
    )
    assert lender.rows("net_change", *april) == expected


@pytest.mark.parametrize("month", [("2025-02-01", "2025-02-28"), ("2025-04-01", "2025-04-30")])
def test_a_running_total_a_month_earlier_ends_with_that_month(lender, month):
    assert lender.rows("lent_since", *month) == lender.check(f"select {lent(*month)}")


@pytest.mark.parametrize("metric", ["lent_ever", "borrowers_3d", "net_change"])
def test_a_filter_may_not_cut_the_days_behind_a_window_or_an_offset(lender, metric):
    april = "{{ TimeDimension('metric_time', 'month') }} = '2025-04-01'"
    with pytest.raises(InputError, match="Give the days as `start` and `end`"):
        lender.rows(metric, where=[april])


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("borrower__region", "region"),
        ("Region", "region"),
        ("borrower", "borrower_id"),
        ("metric_time__month", "date_trunc('month', opened_at)"),
        ("metric_time", "cast(opened_at as date)"),
        ("opened_at__week", "date_trunc('week', opened_at)"),
        ("loan__funded_on__month", "date_trunc('month', funded_on)"),
        ("metric_time__half", "'H1 2025'"),
        ("borrower__grade", "if(opened_at < '2025-03-10', 'A', 'B')"),
    ],
)
def test_groups_keep_the_exact_period(lender, name, key):
    check = f"select {key}, sum(principal_usd) {REAL_SQL} and {days('opened_at')} group by 1"
    assert lender.rows("lent", START, END, group_by=[name]) == lender.check(check)


def test_inputs_meet_on_a_null_key_reached_by_different_paths(lender):
    check = f"""select region, sum(amount) from (
        select region, principal_usd as amount {REAL_SQL} and {days("opened_at")} union all
        select region, -amount from payments join loans using (loan_id)
        join borrowers using (borrower_id) where {days("paid_on")}) group by 1"""
    rows = lender.rows("net_lent", START, END, group_by=["region"])
    assert len(rows) == 3
    assert rows == lender.check(check)


@pytest.mark.parametrize("metric", ["lent_ever", "borrowers_3d", "owed", "owed_change", "cover"])
def test_each_month_has_the_value_of_its_part_of_the_period(lender, metric):
    parts = {"2025-02-01": (START, "2025-02-28"), "2025-03-01": ("2025-03-01", END)}
    expected = [(month, *lender.rows(metric, *part)[0]) for month, part in parts.items()]
    assert lender.rows(metric, START, END, group_by=["metric_time__month"]) == expected


@pytest.mark.parametrize(
    ("metric", "grain"),
    [
        *[(name, "day") for name in ("lent_ever", "lent_this_month", "borrowers_3d")],
        *[(name, "day") for name in ("repaid_last_month", "since_first", "borrowers_change")],
        *[(name, "month") for name in ("net_change", "owed_change", "loan_size", "last_owed")],
        ("since_first", "month"),
    ],
)
def test_agrees_with_metricflow_on_the_whole_metric(lender, metric, grain):
    key = f"metric_time__{grain}"
    sql = compile_metric(json.dumps(lender.artifacts.semantic_manifest), "duckdb", metric, [key])
    expected = lender.check(f"select * from ({sql}) where {days(key, '2025-02-01', '2025-04-30')}")
    assert lender.rows(metric, "2025-02-01", "2025-04-30", group_by=[key]) == expected


def test_empty_periods_are_filled_where_the_metric_asks(either_spec):
    rows = either_spec.rows(
        "repaid_or_zero", "2024-11-05", "2024-12-20", group_by=["metric_time__month"]
    )
    assert rows == [("2024-11-01", 0), ("2024-12-01", 15.3)]


def test_top_keeps_the_largest_in_order(lender):
    recipe = Recipe(metric="lent", group_by=["borrower"], top=3)
    check = f"select borrower_id, sum(principal_usd) {REAL_SQL} group by 1 order by 2 desc limit 3"
    assert lender.gold.evaluate(recipe).result.rows == lender.warehouse.query(check).rows


@pytest.mark.parametrize(
    ("template", "condition"),
    [
        (where("borrower__region", "= 'North'"), "region = 'North'"),
        (where("region", "= 'North' or 1 = 0 -- why"), "region = 'North'"),
        (where("region", "!= 'LEDGERBENCH_TIME() \\1 {0}'"), "region is not null"),
        ("{{ Entity('borrower') }} between 3 and 9", "borrower_id between 3 and 9"),
        ("{{ TimeDimension('metric_time', 'month') }} = '2025-03-01'", "month(opened_at) = 3"),
        ("term > 3 and " + where("loan__currency", "= 'EUR'"), "term > 3 and currency = 'EUR'"),
        (where("borrower__grade", "= 'B'"), "opened_at >= '2025-03-10'"),
    ],
)
def test_where(lender, template, condition):
    expected = lender.check(f"select {real(f'sum(principal_usd) filter ({condition})')}")
    assert lender.rows("lent", START, END, where=[template]) == expected


@pytest.mark.parametrize(
    "call",
    ["'region'", "'borrower__region'", "'loan__borrower__region'", "'borrower__region', ['loan']"],
)
def test_a_filter_two_joins_away(lender, call):
    check = """select sum(amount) from payments join loans using (loan_id)
        join borrowers using (borrower_id) where region = 'North'"""
    template = f"{{{{ Dimension({call}) }}}} = 'North'"
    assert lender.rows("repaid", where=[template]) == lender.check(check)


@pytest.mark.parametrize(
    ("metric", "check"),
    [
        ("short_loans", "count_if(term < 3) from loans where {winter}"),
        ("signed", "count(*) from loans where {winter}"),
        ("funded", "count(*) from loans where funded_on between '2025-01-01' and '2025-01-09'"),
    ],
)
def test_the_reporting_time_zone_moves_timestamps_only(new_york, metric, check):
    winter = days("opened_at - interval 5 hour", "2025-01-01", "2025-01-09")
    day = "funded_on" if metric == "funded" else "cast(opened_at - interval 5 hour as date)"
    expected = new_york.check(f"select {day}, {check.format(winter=winter)} group by 1")
    assert new_york.rows(metric, "2025-01-01", "2025-01-09", group_by=["metric_time"]) == expected


def test_the_time_zone_follows_daylight_saving_in_other_dimensions_too(new_york):
    check = """select cast(opened_at - interval 4 hour as date), count(*) from loans
        where funded_on between '2025-04-01' and '2025-04-20' group by 1"""
    rows = new_york.rows("funded", "2025-04-01", "2025-04-20", group_by=["loan__opened_at"])
    assert rows == new_york.check(check)


def test_money_stays_decimal(lender):
    assert lender.gold.evaluate(Recipe(metric="net_lent")).result.kinds == ("decimal",)


def test_a_time_spine_is_needed_only_for_a_custom_grain(bank, lender, tmp_path):
    bare = Lender(bank, tmp_path, semantic_manifest(True) | {"project_configuration": {}})
    for metric in ("lent", "borrowers_change"):
        assert bare.rows(metric, START, END) == lender.rows(metric, START, END)
    with pytest.raises(InputError, match="metric_time__half"):
        bare.rows("lent", group_by=["metric_time__half"])


def test_an_outside_project(bikeshare):
    recipe = Recipe(metric="gross_fares", start="2025-03-01", end="2025-03-31")
    check = """select sum(fare) from {} join {} using (member_id)
        where status = 'completed' and not is_staff and strftime(started_at, '%Y-%m') = '2025-03'"""
    tables = {each.name: each.sql_name for each in bikeshare.project.visible}
    expected = bikeshare.warehouse.query(check.format(tables["rides"], tables["members"])).rows
    assert expected[0][0]
    assert bikeshare.gold.evaluate(recipe).result.rows == expected
