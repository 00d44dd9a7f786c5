"""Messages, places in the text, further declarations, and large queries."""

import pytest

from ledgerbench_adapter.project.metrics import Dimension, SemanticModel
from ledgerbench_adapter.project.model import Column, Key, SemiAdditive
from ledgerbench_adapter.sql.grain import check_grain
from ledgerbench_adapter.sql.parse import parse_query
from tests.sql.grain.library import library
from tests.support import project, relation

LIBRARY = library()


def check(sql, within=LIBRARY):
    return check_grain(parse_query(sql, within))


def marked(sql):
    return [sql[start:end] for start, end in check(sql).findings[0].spans]


def test_a_failure_names_the_aggregate_the_join_and_a_repair():
    sql = (
        "select city,\n  ROUND(SUM(l.fee), 2)\nfrom loans l\njoin members m using (member_id)\n"
        "left outer join renewals r\n  on r.loan_id = l.loan_id and left(desk, 1) = 'a'\ngroup by 1"
    )

    (finding,) = check(sql).findings

    assert finding.message == (
        "sum(loans.fee) is repeated by the join to renewals, which has several rows per loan_id. "
        "Filter with EXISTS, or reduce renewals to loan_id first."
    )
    assert finding.line == 2
    assert marked(sql) == [
        "SUM(l.fee)",
        "left outer join renewals r\n  on r.loan_id = l.loan_id and left(desk, 1) = 'a'",
    ]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        (
            "select avg(fee) from (select fee from loans join fines using (loan_id)) t",
            ["avg(fee)", "join fines using (loan_id)"],
        ),
        (
            "select 'é', sum(fee) from loans l join (select day, desk from renewals) r on true;",
            ["sum(fee)", "join (select day, desk from renewals) r on true"],
        ),
        (
            "select sum(fee) as x from loans, unnest(split(labels, ',')) u(n) order by x",
            ["sum(fee)", "unnest(split(labels, ',')) u(n)"],
        ),
        ("select sum(distinct (fee)) from loans", ["sum(distinct (fee))"]),
    ],
)
def test_spans_cover_the_aggregate_and_the_join(sql, expected):
    assert marked(sql) == expected


def test_the_many_side_is_blamed_when_it_comes_first():
    sql = "select sum(fee) from renewals r join loans l on l.loan_id = r.loan_id"
    assert (
        "the join to renewals, which has several rows per loan_id" in check(sql).findings[0].message
    )


def test_an_aggregate_used_twice_is_reported_once():
    sql = "select sum(fee) x from loans join fines using (loan_id) having x > 0 order by x"
    assert len(check(sql).findings) == 1


def test_failures_come_before_what_is_undecided():
    report = check(
        "select (select sum(deposit) from members join visits using (member_id)), "
        "(select sum(on_shelf) from stock)"
    )
    assert report.status == "fail"
    assert [finding.code for finding in report.findings] == ["semi_additive", "no_key"]


def test_amounts_are_no_part_of_an_advised_key():
    tables = project(
        relation("tabs", "tab_id int, due int"),
        relation("rounds", "id int, tab_id int, cost int", "id"),
    )
    sql = "select tab_id, due, sum(cost) from rounds join tabs using (tab_id) group by 1, 2"
    assert "A unique test on tab_id " in check_grain(parse_query(sql, tables)).findings[0].message


@pytest.mark.parametrize(
    ("condition", "declaration"),
    [
        ("", "A unique test on its key, or on member_id if that never repeats,"),
        ("and v.day = l.lent_on", "A unique_combination_of_columns test on (member_id, day)"),
    ],
)
def test_the_missing_declaration_is_named(condition, declaration):
    sql = f"select sum(fee) from loans l join visits v on v.member_id = l.member_id {condition}"
    assert check(sql).findings[0].message == (
        f"sum(loans.fee) cannot be decided: visits has no declared key. {declaration} "
        "would decide it."
    )


@pytest.mark.parametrize(("granularity", "status"), [("month", "pass"), ("day", "fail")])
def test_a_month_is_one_snapshot_if_they_are_declared_monthly(granularity, status):
    balances = relation(
        "balances", "day date, owed int", semi_additive=(SemiAdditive(("owed",), "day"),)
    )
    model = SemanticModel(
        "balances", balances.id, dimensions=(Dimension("day", "day", True, granularity),)
    )
    sql = "select sum(owed) from balances where day between '2025-03-01' and '2025-03-31'"
    assert check(sql, project(balances, semantic_models={"balances": model})).status == status


@pytest.mark.parametrize(
    ("accepted", "status"), [(("a", "B"), "pass"), (("a", "A"), "fail"), ((), "fail")]
)
def test_folding_case_keeps_a_key_if_its_accepted_values_stay_apart(accepted, status):
    tags = relation("tags", [Column("id"), Column("tag", accepted_values=accepted)], "id, tag")
    sql = "select sum(fee) from loans join tags using (id) where lower(tag) = 'a'"
    assert check(sql, project(tags, relation("loans", "id int, fee int"))).status == status


def test_a_key_whose_condition_is_not_understood_decides_nothing():
    cards = relation("cards", "member_id int", Key(("member_id",), "__test_window__ ("))
    loans = relation("loans", "member_id int, fee int")
    sql = "select sum(fee) from loans join cards using (member_id)"
    assert check(sql, project(cards, loans)).status == "unknown"


@pytest.mark.parametrize("kind", ["", "left", "full"])
@pytest.mark.parametrize(("last", "status"), [("books", "pass"), ("topics", "fail")])
def test_a_hundred_and_fifty_joins(kind, last, status):
    joins = " ".join(
        f"{kind} join {last if n == 150 else 'books'} t{n} on t{n}.book_id = t{n - 1}.book_id"
        for n in range(1, 151)
    )
    assert check(f"select sum(t0.price) from lines t0 {joins}").status == status


@pytest.mark.parametrize(("table", "status"), [("members", "pass"), ("plans", "fail")])
def test_a_long_chain_of_ctes(table, status):
    chain = "".join(f", t{n} as (select * from t{n - 1})" for n in range(1, 401))
    first = f"t0 as (select fee from loans join {table} using (member_id))"
    assert check(f"with {first}{chain} select sum(fee) from t400").status == status


@pytest.mark.parametrize(("table", "passes"), [("members", True), ("plans", False)])
def test_ctes_that_each_use_the_last_one_twice(table, passes):
    chain = "".join(
        f", t{n} as (select a.loan_id, a.fee + b.fee as fee from t{n - 1} a "
        f"left join t{n - 1} b using (loan_id))"
        for n in range(1, 41)
    )
    first = f"t0 as (select loan_id, fee from loans join {table} using (member_id))"
    report = check(f"with {first}{chain} select sum(fee) from t40")
    assert (report.status == "pass") is passes


def test_long_lists_of_operands_need_no_deep_recursion():
    total = " + ".join(["fee"] * 600)
    either = " or ".join(f"fee = {n}" for n in range(600))
    assert check(f"select sum({total}) from loans where {either}").status == "pass"


def test_a_keyless_child_is_told_to_test_its_own_id_and_not_its_parents():
    known = project(
        relation("loans", "loan_id integer, fee integer", "loan_id"),
        relation("raw_renewals", "id integer, loan_id integer"),
    )
    report = check("select sum(fee) from loans join raw_renewals using (loan_id)", known)
    assert report.findings[0].message.endswith("A unique test on id would decide it.")
