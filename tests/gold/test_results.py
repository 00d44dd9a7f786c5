from functools import partial

import pytest

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.mistakes import Mistakes
from tests.gold.lender import Lender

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
    monkeypatch.setattr(bank, "query", lambda sql: statements.append(sql) or real(sql))
    return statements


def results(source, recipes):
    return source.together(partial(source.result, each) for each in recipes)


def test_queries_share_a_statement_and_give_what_each_gives_alone(source, bank, sent):
    found = results(source, RECIPES)
    assert len(sent) == 1
    assert found == [bank.query(source.sql(each)) for each in RECIPES]


def test_a_query_that_fails_spoils_no_other_and_keeps_its_reason(source, bank):
    broken = Recipe(metric="unknown_column")
    *found, failed = results(source, [*RECIPES, broken])
    assert found == [bank.query(source.sql(each)) for each in RECIPES]
    assert failed is None
    with pytest.raises(InputError, match="no_such_column"):
        source.result(broken)


def test_a_query_with_an_order_of_its_own_runs_alone(source, bank, sent):
    ordered = Recipe(sql="select term as months from loans order by term desc")
    found = results(source, [ordered, *RECIPES])
    assert len(sent) == 2
    assert found[0] == bank.query(source.sql(ordered))


def test_the_mistakes_of_a_recipe_share_a_statement(source, bank, sent):
    tried = source.attempt_all(Mistakes(source, RECIPES[0]))
    assert len(sent) == 1 < len(tried)
    assert [each.result for each in tried] == [bank.query(each.sql) for each in tried]
