from dataclasses import replace
from datetime import date
from functools import partial

import pytest

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.gold import GoldSource
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.warehouse.base import past_limit
from ledgerbench_adapter.warehouse.overlap import settled, together
from tests.gold.lender import Lender, where

MARCH = {"start": "2025-03-01", "end": "2025-03-31"}
RECIPES = [
    Recipe(metric="lent", **MARCH),
    Recipe(metric="lent", start="1990-01-01", end="1990-01-31"),
    Recipe(metric="lent", start="1990-01-01", end="1990-01-31", group_by=("region",)),
    Recipe(metric="lent", group_by=("region", "metric_time__month")),
    Recipe(metric="lent", group_by=("metric_time__day",), top=3),
    Recipe(metric="borrowers_3d", **MARCH),
    Recipe(sql="select count(*) as loans, max(term) as longest from loans"),
]


@pytest.fixture
def source(bank, tmp_path):
    return Lender(bank, tmp_path).gold


@pytest.fixture
def sent(bank, monkeypatch):
    statements, real = [], bank.query
    monkeypatch.setattr(
        bank, "query", lambda sql, **more: statements.append(sql) or real(sql, **more)
    )
    return statements


def results(source, recipes):
    return together(partial(settled, partial(source.result, each)) for each in recipes)


def test_queries_share_a_statement_and_give_what_each_gives_alone(source, bank, sent):
    found = results(source, RECIPES)
    assert len(sent) == 1
    assert found == [bank.query(source.sql(each)) for each in RECIPES]


def test_a_query_that_fails_spoils_no_other_and_keeps_its_reason(source, bank):
    broken = Recipe(metric="unknown_column")
    *found, failed = results(source, [*RECIPES, broken])
    assert found == [bank.query(source.sql(each)) for each in RECIPES]
    assert "no_such_column" in str(failed)
    with pytest.raises(InputError, match="no_such_column"):
        source.result(broken)


@pytest.mark.parametrize(
    ("sql", "statements"),
    [
        ("select term, count(*) as n from loans group by 1 order by n % 7, term desc", 2),
        ("select term as months from loans order by term desc", 2),
        ("select term from (select distinct term from loans order by 1 desc) as terms", 2),
        ("select max(term) as n, min(term) as N from loans", 2),
        ('select max(term) as "Longest term" from loans', 2),
        ("select count(*) from loans", 2),
        ("select loan_id from loans limit 3", 2),
        ("select distinct region from borrowers order by region desc nulls first", 1),
        ("select loan_id, rank() over (order by risk) as n from loans order by loan_id limit 5", 1),
    ],
)
def test_a_query_that_a_statement_could_change_runs_alone(source, bank, sent, sql, statements):
    found = results(source, [Recipe(sql=sql), *RECIPES])
    assert len(sent) == statements
    assert found[0] == bank.query(sql)


def test_the_mistakes_of_a_recipe_share_a_statement(source, bank, sent):
    tried = source.attempt_all(Mistakes(source, RECIPES[0]))
    assert len(sent) == 1 < len(tried)
    assert [each.result for each in tried] == [bank.query(each.sql) for each in tried]


@pytest.mark.parametrize("group_by", [(), ("region",), ("metric_time__month", "status")])
def test_periods_slices_and_measures_share_one_scan(source, bank, sent, group_by):
    metrics = ["lent", "loan_count", "borrower_count", "loan_size", "repaid_share"]
    recipes = [
        Recipe(metric=metric, start=start, end=end, where=sliced, group_by=group_by, top=top)
        for metric in metrics
        for top in ((None, 2) if group_by else (None,))
        for start, end in (MARCH.values(), ("2024-12-09", "2025-02-02"), (None, "1990-01-01"))
        for sliced in ([], [where("region", "= 'North' or term = 1")])
    ]
    found = results(source, recipes)
    assert [each.count('"loans"') for each in sent] == [1]
    assert found == [bank.query(source.sql(each)) for each in recipes]


def test_a_scan_reads_only_the_periods_that_are_asked_for(source, sent):
    results(source, [Recipe(metric=each, **MARCH) for each in ("lent", "loan_count")])
    assert "'2025-03-01'" in sent[0].partition("\nWHERE ")[2]


def test_one_fault_among_many_costs_few_queries(source, bank, sent):
    days = [Recipe(metric="lent_locally", end=f"2025-03-{day:02}") for day in range(1, 32)]
    broken = Recipe(metric="lent_locally", where=[where("status", "::int = 1")])
    failed, *found = results(source, [broken, *days])
    assert len(sent) < len(days) / 2
    assert isinstance(failed, InputError)
    assert found == [bank.query(source.sql(each)) for each in days]


def test_one_slow_query_among_many_is_waited_for_twice_at_most(source, bank, monkeypatch):
    waits, real = [], bank.query

    def query(sql, **more):
        if "risk" in sql:
            waits.append(sql)
            raise past_limit(300)
        return real(sql, **more)

    monkeypatch.setattr(bank, "query", query)
    days = [Recipe(metric="lent_locally", end=f"2025-03-{day:02}") for day in range(1, 32)]
    slow, *found = results(source, [Recipe(metric="total_risk"), *days])
    assert len(waits) == 2
    assert "ran past its limit" in str(slow)
    assert found == [real(source.sql(each)) for each in days]


def test_a_scan_reads_the_day_of_the_run_from_its_clock(bank, tmp_path):
    lender = Lender(bank, tmp_path)
    source = GoldSource(replace(lender.project, as_of=date(2025, 1, 1)), lender.artifacts, bank)
    past = ["funded_on < current_date"]
    recipes = [Recipe(metric=each, where=past) for each in ("lent", "loan_count")]
    assert results(source, recipes) == [bank.query(source.sql(each)) for each in recipes]


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_a_scan_skips_partitions_by_the_stored_time_and_loses_no_row(bank, tmp_path, sent, zone):
    source = Lender(bank, tmp_path, reporting_timezone=zone).gold
    for period in (MARCH, {"start": "0001-01-01", "end": "9999-12-31"}):
        recipes = [Recipe(metric=each, **period) for each in ("signed", "lent_locally")]
        found = results(source, recipes)
        assert zone not in sent[-1].partition("\nWHERE ")[2]
        assert found == [bank.query(source.sql(each)) for each in recipes]


def test_a_formula_reads_each_of_its_tables_once(source, bank, sent):
    recipes = [
        Recipe(metric=metric, start=f"2025-0{month}-01", end=f"2025-0{month}-28")
        for metric in ("net_lent", "net_change", "net_or_zero")
        for month in range(1, 10)
    ]
    found = results(source, recipes)
    assert [(each.count('"loans"'), each.count('"payments"')) for each in sent] == [(1, 1)]
    assert found == [bank.query(source.sql(each)) for each in recipes]
