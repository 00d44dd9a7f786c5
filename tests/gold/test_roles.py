import pytest

from ledgerbench_adapter.formats.suite import Recipe


@pytest.mark.parametrize(
    ("metric", "role", "zero_when_empty"),
    [
        ("lent", "money", True),
        ("lent_ever", "money", True),
        ("owed", "money", True),
        ("net_change", "money", False),
        ("loan_count", "count", True),
        ("funded", "count", True),
        ("short_loans", "count", True),
        ("borrowers_change", "count", False),
        ("total_risk", "number", True),
        ("mean_term", "number", False),
        ("largest", "number", False),
        ("loan_size", "number", False),
        ("repaid_share", "rate", False),
        ("cover", "rate", False),
    ],
)
def test_roles_of_a_metric(lender, metric, role, zero_when_empty):
    recipe = Recipe(metric=metric, start="2025-03-01", end="2025-03-31", group_by=["borrower"])
    if metric == "net_change":
        recipe = recipe.model_copy(update={"group_by": ("loan__borrower",)})
    gold = lender.gold.evaluate(recipe)
    assert (gold.roles, gold.zero_when_empty) == (("key", role), zero_when_empty)


@pytest.mark.parametrize(
    ("sql", "roles"),
    [
        ("select count(*) from loans", "count"),
        ("select sum(case when term > 2 then 1 else 0 end) from loans", "count"),
        ("select round(coalesce(sum(principal), 0), 2) from loans", "money"),
        ("select sum(if(term > 2, principal, -principal)) from loans", "money"),
        ("select cast(sum(principal) as double) from loans", "money"),
        ("select (select sum(principal) from loans) - (select sum(amount) from payments)", "money"),
        (
            "with t as (select term, sum(principal) p from loans group by 1) select sum(p) from t",
            "money",
        ),
        (
            "select sum(x) from (select amount x from payments union select owed from balances)",
            "money",
        ),
        ("select sum(principal) from loans where false", "money"),
        ("select sum(principal * risk) from loans", "number"),
        ("select sum(principal) * 12 from loans", "number"),
        ("select avg(principal) from loans", "number"),
        ("select sum(principal) / count(*) from loans", "number"),
        ("select count(*) / count(distinct borrower_id) from loans", "number"),
        ("select count_if(term > 2) / nullif(count(*), 0) from loans", "rate"),
        ("select avg(case when term > 2 then 1.0 else 0 end) from loans", "rate"),
        ("select 100.0 * count_if(term > 2) / count(*) as long_pct from loans", "rate"),
        (
            "select term, status, count(*), sum(principal) from loans group by 1, 2",
            "key key count money",
        ),
        ("select term, count(*) from loans group by all", "key count"),
        (
            "with t as (select year(opened_at) y, count(*) n from loans group by 1) from t",
            "key count",
        ),
        ("select payment_id, amount from payments limit 3", "key number"),
        ("select max(status) from loans", "key"),
    ],
)
def test_roles_of_a_query(lender, sql, roles):
    assert lender.gold.evaluate(Recipe(sql=sql)).roles == tuple(roles.split())


@pytest.mark.parametrize(
    ("value", "is_zero"), [("sum(risk)", True), ("count(*)", True), ("avg(risk)", False)]
)
def test_only_sums_and_counts_may_be_zero_when_empty(lender, value, is_zero):
    sql = f"with t as (select {value} as v from loans where false) select v from t"
    assert lender.gold.evaluate(Recipe(sql=sql)).zero_when_empty is is_zero
