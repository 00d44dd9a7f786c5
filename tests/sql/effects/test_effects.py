import pytest

from ledgerbench_adapter.sql.effects import analyse_effects
from tests.support import project, relation

PROJECT = project(
    relation(
        "fees", "id integer, payer_id integer, kind varchar, due date, at timestamp, fee double"
    ),
    relation("payers", "payer_id integer, is_staff boolean"),
    relation("days", "day date"),
)
KIND, STAFF = ("model.test.fees", "kind"), ("model.test.payers", "is_staff")


def measures(sql):
    return analyse_effects(sql, PROJECT).measures


@pytest.mark.parametrize(
    ("rest", "admitted"),
    [
        ("join payers p using (payer_id) where not is_staff", False),
        ("join payers p on p.payer_id = f.payer_id and is_staff = false", False),
        ("left join payers p on p.payer_id = f.payer_id and not is_staff", True),
        ("left join payers p using (payer_id) where is_staff is not true", False),
        (
            "left join payers p on p.payer_id = f.payer_id and is_staff where p.payer_id is null",
            False,
        ),
        ("anti join payers p on p.payer_id = f.payer_id and is_staff", False),
        ("where payer_id not in (select payer_id from payers where is_staff)", False),
        ("where payer_id in (select payer_id from payers where is_staff)", True),
        ("where not exists (from payers p where p.payer_id = f.payer_id and p.is_staff)", False),
        ("join payers p using (payer_id) where not is_staff or fee > 0", True),
        ("join (days d join payers p on not p.is_staff) on p.payer_id = f.payer_id", False),
        ("left join (days d join payers p on not p.is_staff) on p.payer_id = f.payer_id", True),
    ],
)
def test_a_filter_counts_only_where_it_removes_rows(rest, admitted):
    [measure] = measures(f"select sum(fee) from fees f {rest}")
    assert measure.filters.admits({STAFF: True}) is admitted


@pytest.mark.parametrize(
    ("condition", "days"),
    [
        ("due >= '2024-02-01' and due < '2024-03-01'", "2024-02-01 to 2024-02-29"),
        ("year(due) = 2024 and quarter(due) = 3", "2024-07-01 to 2024-09-30"),
        ("date_part('year', due) = 2024", "2024-01-01 to 2024-12-31"),
        ("strftime(due, '%Y-%m') = '2024-02'", "2024-02-01 to 2024-02-29"),
        ("cast(due as varchar) like '2024-02%'", "2024-02-01 to 2024-02-29"),
        ("date_trunc('quarter', due) = '2024-04-01'", "2024-04-01 to 2024-06-30"),
        ("year(due + interval 11 month) = 2025", "2024-02-01 to 2025-01-31"),
        ("due > date '2024-03-31' - interval '7 days'", "2024-03-25 onwards"),
        ("f.at::date between '2024-02-01' and '2024-02-10'", "2024-02-01 to 2024-02-10"),
        ("f.at between '2024-02-01' and '2024-02-10'", "2024-02-01 to 2024-02-09"),
        ("f.at between '2024-02-01' and '2024-02-10 23:59:59'", "2024-02-01 to 2024-02-10"),
        ("due = (select max(due) from fees where due <= '2024-02-10')", "up to 2024-02-10"),
        ("date_diff('day', due, date '2024-03-31') between 0 and 6", "2024-03-25 to 2024-03-31"),
        ("isoyear(due) = 2024", "a period that is not fixed"),
    ],
)
def test_bounds(condition, days):
    [measure] = measures(f"select sum(fee) from fees f where {condition}")
    assert [str(each) for each in measure.bounds] == [days]


def test_a_calendar_s_bounds_reach_the_table_joined_to_it():
    [measure] = measures(
        "select sum(fee) from days join fees on due <= day and due > day - interval 3 day "
        "where day = '2024-02-10'"
    )
    assert {each.column[1]: str(each) for each in measure.bounds}[
        "due"
    ] == "2024-02-08 to 2024-02-10"


def test_a_case_splits_a_sum_by_sign():
    parts = measures("select sum(case when kind = 'a' then fee else -fee end) from fees")
    assert [(each.sign, each.filters.admits({KIND: "a"})) for each in parts] == [
        (1, True),
        (-1, False),
    ]


def test_each_side_of_a_ratio_keeps_its_own_filters():
    parts = measures(
        "with a as (select sum(fee) x from fees where kind = 'b'), b as "
        "(select count(*) n from fees) "
        "select x / nullif(n, 0) from a, b"
    )
    assert [(each.role, str(each), each.filters.admits({KIND: "a"})) for each in parts] == [
        ("numerator", "sum(fees.fee)", False),
        ("denominator", "count(rows of fees)", True),
    ]


def test_an_unknown_function_leaves_a_filter_undecided():
    [measure] = measures("select sum(fee) from fees where md5(kind) = 'x'")
    assert measure.filters.admits({KIND: "a"}) is None


@pytest.mark.parametrize(
    "condition",
    [
        "kind = any(['a', 'b'])",
        "list_contains(['a', 'b'], kind)",
        "kind in (select k from (values ('a'), ('b')) v(k))",
        "regexp_matches(kind, '^(a|b)$')",
    ],
)
def test_each_way_to_list_values_is_evaluated(condition):
    [measure] = measures(f"select sum(fee) from fees where {condition}")
    assert [measure.filters.admits({KIND: each}) for each in "abc"] == [True, True, False]
