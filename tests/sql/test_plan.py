import pytest
from sqlglot import exp

from ledgerbench_adapter.sql.parse import parse_query
from tests.support import project, relation

PROJECT = project(
    relation("loans", "loan_id integer, fee integer", "loan_id"),
    relation("fines", "loan_id integer, amount integer"),
)


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("select fee from loans", []),
        ("select x from (select fee from loans) t(x)", ["loans.fee"]),
        ("select (select max(fee) from loans)", ["MAX(loans.fee)"]),
        ("select x from loans, lateral (select fee * 2 as x) t", ["loans.fee * 2"]),
        (
            "with t(x) as (select fee from loans union all select amount from fines) "
            "select x from t",
            ["loans.fee", "fines.amount"],
        ),
        (
            "with t as (select 1 as x) select (select x from t) from "
            "(with t as (select 2 as x) select x from t) u",
            ["t.x"],
        ),
        ("with t as (select 1 as x), u as (select 2 as x) select x from u as t", ["2"]),
    ],
)
def test_an_output_is_followed_one_step_back(sql, expected):
    plan = parse_query(sql, PROJECT)
    found = plan.definitions(plan.tree.selects[0].unalias())
    assert [each.unalias().sql() for each in found] == expected


def test_the_nearest_cte_of_a_name_is_the_one_that_is_read():
    sql = "with t as (select 1 as x) select * from t, (with t as (select 2 as y) from t) u"
    plan = parse_query(sql, PROJECT)

    read = [plan.cte_of(table) for table in plan.tree.find_all(exp.Table)]

    assert [(cte.body.named_selects, cte.uses) for cte in read] == [(["x"], 1), (["y"], 1)]


@pytest.mark.parametrize("keyword", ["recursive", ""])
def test_inside_a_recursive_cte_its_anchor_stands_for_it(keyword):
    sql = f"with {keyword} t as (select 1 as n union all select t.n + 1 from t) select n from t"
    plan = parse_query(sql, PROJECT)

    anchor, step = plan.definitions(plan.tree.selects[0].unalias())

    assert plan.from_clause(plan.tree).first.content.is_recursive
    assert plan.definitions(step.find(exp.Column)) == [anchor]
