"""Each mistake against the wrong query that it stands for."""

import pytest

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.warehouse.gate import admit
from tests.gold.lender import REAL_SQL, plain, where

MARCH = {"start": "2025-03-01", "end": "2025-03-31"}
IN_MARCH = "strftime(opened_at, '%Y-%m') = '2025-03'"
JOINED = f"from loans join borrowers using (borrower_id) where {IN_MARCH}"
REAL = f"{REAL_SQL} and {IN_MARCH}"
SUM = "sum(principal_usd)"
PAID = "(select count(*) from payments p where p.loan_id = loans.loan_id)"


def assert_plays(lender, recipe, name, trap, check, says=None):
    mistake = lender.gold.attempt(Mistakes(lender.gold, recipe).named(name))
    assert mistake.trap == trap
    assert plain(mistake.result) == lender.check(f"select {check}")
    assert plain(mistake.result) != plain(lender.gold.evaluate(recipe).result)
    assert mistake.says == (says or mistake.says)


@pytest.mark.parametrize(
    ("name", "check", "says"),
    [
        ("filter_dropped:status", f"{SUM} {JOINED} and not is_staff", "includes void loans"),
        (
            "filter_dropped:is_staff",
            f"{SUM} {JOINED} and status != 'void'",
            "includes staff borrowers",
        ),
        ("filter_dropped", f"{SUM} {JOINED}", "includes void loans and staff borrowers"),
        ("currencies_added:principal", f"sum(principal) {REAL}", None),
        ("declared:by_term", f"sum(term) {REAL}", "sums terms"),
        ("declared:any_status", f"{SUM} {JOINED} and not is_staff", None),
        ("declared:only_large", f"{SUM} {REAL} and principal_usd > 500", None),
    ],
)
def test_definitional_mistakes_reach_through_a_formula(lender, name, check, says):
    assert_plays(lender, Recipe(metric="lent", **MARCH), name, "definitional", check, says)
    less = f"(select {check}) - sum(amount) from payments where month(paid_on) = 3"
    assert_plays(lender, Recipe(metric="net_lent", **MARCH), name, "definitional", less, says)


@pytest.mark.parametrize(
    ("metric", "name", "trap", "check"),
    [
        ("net_lent", "input_forgotten:repaid", "definitional", f"{SUM} {REAL}"),
        (
            *("loan_size", "averaged_ratios", "definitional"),
            f"avg(v) from (select avg(principal_usd) v {REAL} group by day(opened_at))",
        ),
        (
            *("lent_locally", "float_sum", "definitional"),
            f"sum(cast(principal as real)) from loans where {IN_MARCH}",
        ),
        ("owed", "snapshots_summed", "grain", "sum(owed) from balances where month(taken_on) = 3"),
        ("borrower_count", "not_distinct", "grain", f"count(*) {REAL}"),
        ("lent", "last_day_cut", "period", f"{SUM} {REAL} and opened_at <= '2025-03-31'"),
        (
            "repaid",
            "last_day_cut",
            "period",
            "sum(amount) from payments where month(paid_on) = 3 and day(paid_on) < 31",
        ),
        ("lent", "other_date:funded_on", "period", f"{SUM} {REAL_SQL} and month(funded_on) = 3"),
        ("lent", "declared:when_funded", "period", f"{SUM} {REAL_SQL} and month(funded_on) = 3"),
        ("lent_ever", "restarted", "period", f"{SUM} {REAL}"),
        (
            *("borrowers_3d", "window_off_by_one", "period"),
            f"count(distinct borrower_id) {REAL} and day(opened_at) >= 28",
        ),
        (
            "owed",
            "first_snapshot",
            "period",
            "sum(owed) from balances where taken_on = '2025-03-07'",
        ),
    ],
)
def test_mistakes_of_each_kind_of_metric(lender, metric, name, trap, check):
    assert_plays(lender, Recipe(metric=metric, **MARCH), name, trap, check)


def test_a_fan_out_repeats_rows_and_loses_none(lender):
    check = f"sum(principal_usd * greatest(1, {PAID})) {REAL_SQL}"
    says = "repeats loans once for each row of payments"
    assert_plays(lender, Recipe(metric="lent"), "fan_out:payments", "grain", check, says)
    pair = f"sum(principal_usd * greatest(1, {PAID})) from loans"
    assert_plays(lender, Recipe(metric="lent"), "filter_dropped+fan_out:payments", "grain", pair)


def test_a_slice_is_ignored(lender):
    recipe = Recipe(metric="lent", where=[where("region", "like 'N%'")], **MARCH)
    says = "ignores the filter borrowers.region like 'N%'"
    assert_plays(lender, recipe, "slice_ignored:region", "definitional", f"{SUM} {REAL}", says)


@pytest.mark.parametrize(
    "fixed", [{"where": [where("loan__currency", "= 'EUR'")]}, {"group_by": ["currency"], "top": 1}]
)
def test_currencies_are_added(lender, fixed):
    recipe = Recipe(metric="lent_locally", **fixed)
    assert_plays(lender, recipe, "currencies_added", "definitional", "sum(principal) from loans")


def test_utc_days(new_york):
    assert_plays(new_york, Recipe(metric="lent", **MARCH), "utc_days", "period", f"{SUM} {REAL}")


@pytest.mark.parametrize(
    ("start", "end", "calendar"),
    [
        ("2024-02-01", "2025-01-31", "year(funded_on) = 2025"),
        ("2024-05-01", "2024-07-31", "date_trunc('quarter', funded_on) = '2025-04-01'"),
    ],
)
def test_the_calendar_stands_in_for_the_fiscal_year(new_york, start, end, calendar):
    recipe = Recipe(metric="funded", start=start, end=end)
    assert_plays(
        new_york, recipe, "calendar_year", "period", f"count(*) from loans where {calendar}"
    )


@pytest.mark.parametrize(
    ("recipe", "absent"),
    [
        (Recipe(metric="lent"), "last_day_cut"),
        (Recipe(metric="lent", **MARCH), "calendar_year"),
        (Recipe(metric="funded", **MARCH), "utc_days"),
        (Recipe(metric="largest"), "fan_out:payments"),
        (Recipe(metric="borrower_count"), "fan_out:payments"),
        (Recipe(metric="loan_count"), "float_sum"),
        (Recipe(metric="net_lent"), "input_forgotten:lent"),
        (Recipe(metric="net_lent"), "averaged_ratios"),
    ],
)
def test_a_mistake_that_cannot_be_made_is_not_listed(new_york, recipe, absent):
    assert absent not in Mistakes(new_york.gold, recipe).traps
    with pytest.raises(InputError, match="has no mistake"):
        Mistakes(new_york.gold, recipe).named(absent)


def test_the_filter_that_makes_a_numerator_is_kept(lender):
    recipe = Recipe(metric="repaid_share", **MARCH)
    check = f"count_if(status = 'repaid') / count(*) {JOINED} and not is_staff"
    assert_plays(lender, recipe, "filter_dropped:status", "definitional", check)
    assert all("'repaid'" in mistake.sql for mistake in Mistakes(lender.gold, recipe))


def test_pairs_join_mistakes_that_do_not_clash(lender):
    names = set(Mistakes(lender.gold, Recipe(metric="owed", **MARCH)).pair_names)
    assert names == {"snapshots_summed+last_day_cut", "last_day_cut+first_snapshot"}


@pytest.mark.parametrize("metric", ["net_change", "cover", "long_lent", "early_payments"])
@pytest.mark.parametrize("group_by", [(), ("metric_time__month",)])
def test_every_mistake_is_a_query_that_an_agent_could_run(new_york, metric, group_by):
    recipe = Recipe(metric=metric, group_by=group_by, **MARCH)
    mistakes = list(Mistakes(new_york.gold, recipe))
    assert mistakes
    for mistake in mistakes:
        admit(mistake.sql, new_york.project)
        assert new_york.gold.attempt(mistake).result is not None, mistake.name


def test_a_mistake_whose_query_fails_has_no_result(lender):
    mistake = Mistakes(lender.gold, Recipe(metric="unknown_column")).named("fan_out:payments")
    assert lender.gold.attempt(mistake).result is None


WITH_PAYMENTS = "from loans l join payments p using (loan_id) where amount > 9"
LOANS = "sum(principal) from loans"


@pytest.mark.parametrize(
    ("sql", "name", "trap", "check"),
    [
        (
            f"{LOANS} where (status != 'void' and term > 2)",
            "filter_dropped:status",
            "definitional",
            f"{LOANS} where term > 2",
        ),
        (f"{LOANS} where status != 'void' and term > 2", "filter_dropped", "definitional", LOANS),
        (
            f"{LOANS} l where exists (select 1 from payments p "
            "where l.loan_id = p.loan_id and amount > 9)",
            *("fan_out:payments", "grain", f"sum(principal) {WITH_PAYMENTS}"),
        ),
        (
            "count(*) from loans where loan_id in "
            "(select distinct loan_id from payments where amount > 9)",
            *("fan_out:payments", "grain", f"count(*) {WITH_PAYMENTS}"),
        ),
        (LOANS, "fan_out:payments", "grain", f"{LOANS} left join payments using (loan_id)"),
        (
            "count(distinct loan_id) from payments",
            "not_distinct",
            "grain",
            "count(*) from payments",
        ),
        (
            f"{LOANS} where opened_at < date '2025-04-01'",
            "last_day_cut",
            "period",
            f"{LOANS} where opened_at <= '2025-03-31'",
        ),
        (
            f"{LOANS} where funded_on between '2025-03-01' and '2025-03-31'",
            *(
                "last_day_cut",
                "period",
                f"{LOANS} where month(funded_on) = 3 and day(funded_on) < 31",
            ),
        ),
        (
            f"{LOANS} where opened_at >= '2025-04-01'",
            "other_date:funded_on",
            "period",
            f"{LOANS} where funded_on >= '2025-04-01'",
        ),
    ],
)
def test_mistakes_of_a_query(lender, sql, name, trap, check):
    assert_plays(lender, Recipe(sql=f"select {sql}"), name, trap, check)


def test_a_join_condition_and_a_period_are_not_filters(lender):
    sql = """select sum(amount) from payments p, loans l
        where p.loan_id = l.loan_id and paid_on >= '2025-01-01'"""
    assert Mistakes(lender.gold, Recipe(sql=sql)).traps == {}
