import pytest

from ledgerbench_adapter.sql.grain import check_grain
from ledgerbench_adapter.sql.parse import qualify_query
from ledgerbench_adapter.sql.script import read_script
from tests.sql.grain.library import library

JOINED = "select fee from loans join renewals using (loan_id)"
REPEATED = "select sum(fee) from loans join renewals using (loan_id)"


def statuses(sql):
    return [
        check_grain(qualify_query(each.tree, sql, library())).status
        for each in read_script(sql, "duckdb")
    ]


@pytest.mark.parametrize(
    "statement",
    [
        f"create or replace table t as {REPEATED}",
        f"create view t as ({REPEATED})",
        f"insert into t (total) {REPEATED} on conflict do nothing",
        f"with j as ({JOINED}) insert into t select sum(fee) from j",
        f"copy ({REPEATED}) to 'out.csv'",
        f"update t set total = ({REPEATED})",
        f"merge into t using ({REPEATED}) s on false when not matched then insert values (1)",
        f"set threads = 1; begin; -- a; comment\n{REPEATED};; commit",
    ],
)
def test_the_query_inside_a_statement_is_found(statement):
    assert statuses(statement) == ["fail"]


@pytest.mark.parametrize("name", ["t", "scratch.t", "loans"])
def test_a_made_table_is_followed(name):
    sql = (
        f"create table {name} as {JOINED}; create view v (x) as select fee from {name};"
        "select sum(x) from v"
    )
    assert statuses(sql) == ["pass", "pass", "fail"]


def test_a_table_made_again_is_the_new_one():
    sql = (
        f"create table t as {JOINED}; create or replace table t as select fee from loans;"
        "select sum(t.fee) from t"
    )
    assert statuses(sql)[-1] == "pass"


def test_a_made_table_is_forgotten_once_rows_are_added():
    sql = f"create table t as select fee from loans; insert into t {JOINED}; select sum(fee) from t"
    assert statuses(sql)[-1] == "unknown"


@pytest.mark.parametrize("broken", ["select a from (", "select 'open", "some words", "/* open"])
def test_a_malformed_statement_has_its_line(broken):
    last = read_script(f"select 1;\n\n{broken}\n", "duckdb")[-1]
    assert (last.is_malformed, last.line) == (True, 3)


def test_a_query_that_is_not_followed_is_not_skipped():
    (statement,) = read_script(f"explain {REPEATED}", "duckdb")
    assert statement.problem == "this form of EXPLAIN is not known"
