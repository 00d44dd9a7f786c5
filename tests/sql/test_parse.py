import pytest
from sqlglot import exp

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.sql.parse import named_tables, parse_query, parse_statement
from tests.support import project, relation

LOANS = relation("loans", "loan_id integer, fee integer", "loan_id")


@pytest.mark.parametrize("dialect", ["duckdb", "postgres", "snowflake", "spark", "bigquery"])
@pytest.mark.parametrize(
    "sql", ["select * from LOANS", "select Loan_Id, Main.Loans.FEE from MAIN.loans"]
)
def test_names_are_lower_case_and_qualified(sql, dialect):
    query = parse_query(sql, project(LOANS, dialect=dialect))

    assert query.tree.sql() == (
        "SELECT loans.loan_id AS loan_id, loans.fee AS fee FROM main.loans AS loans"
    )
    assert query.relation_of(query.tree.find(exp.Table)) is LOANS


def test_the_statement_as_written_is_left_alone():
    parse_query("select * from LOANS", project(LOANS))
    assert parse_statement("select * from LOANS", "duckdb").sql() == "SELECT * FROM LOANS"


@pytest.mark.parametrize(
    ("sql", "stored"),
    [
        ("with t as (select 1) select * from T, main.t", ["t"]),
        ("with t as (select * from t) select * from t", ["t"]),
        ("with a as (select * from b), b as (select * from a) select * from b", ["b"]),
        ("with recursive t as (select 1 union all select * from t) select * from t", []),
        ("with recursive t as (select * from t union all select 1) select * from t", ["t"]),
        ("with recursive t as (select * from t) select * from t", ["t"]),
        ("select * from (with t as (select 1) select * from t) x, t", ["t"]),
        ("with t as (select 1) select (select 1 from t) union select * from t", []),
        ("select * from range(3)", []),
    ],
)
def test_a_cte_hides_a_table_only_where_it_is_in_scope(sql, stored):
    assert [table.name for table in named_tables(parse_statement(sql, "duckdb"))] == stored


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("select (1", "does not parse"),
        ("select 1; select 2", "found 2 statements"),
        ("delete from loans", "not a query"),
        ("select * from loans a, loans a", "could not be resolved"),
        ("select " + "(" * 61 + "1" + ")" * 61, "nested more than"),
        ("select 1 from loans" + " cross join loans" * 151, "joins"),
        ("select 1" + " " * limits.MAX_SQL_CHARACTERS, "characters"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_not_one_readable_query_is_refused(sql, message):
    with pytest.raises(QueryError, match=message):
        parse_query(sql, project(LOANS))


def test_aliases_that_double_each_other_are_refused():
    doubled = ", ".join(f"x{n} + x{n} as x{n + 1}" for n in range(40))
    with pytest.raises(QueryError, match="could not be resolved"):
        parse_query(f"select fee as x0, {doubled} from loans", project(LOANS))


def test_aliases_that_multiply_across_a_subquery_are_refused():
    def doubled(name, first):
        steps = ", ".join(f"{name}{n} + {name}{n} as {name}{n + 1}" for n in range(10))
        return f"select {first} as {name}0, {steps} from loans"

    inner = doubled("x", "fee")
    parse_query(inner, project(LOANS))
    with pytest.raises(QueryError, match="aliases written out"):
        parse_query(doubled("y", f"(select max(x10) from ({inner}) s)"), project(LOANS))


def test_an_alias_that_is_defined_again_and_again_is_refused():
    with pytest.raises(QueryError, match="aliases written out"):
        parse_query(f"select fee as x{', x + x as x' * 40} from loans", project(LOANS))


def test_many_aliases_that_do_not_build_on_each_other_are_read():
    sql = "select fee from loans"
    for _ in range(30):
        sql = f"select fee + fee as fee from ({sql}) s"
    assert parse_query(sql, project(LOANS)).relations == (LOANS,)


@pytest.mark.parametrize(
    "sql",
    [
        "from " * 30_000 + "loans",
        "select fee" + "[1]" * 30_000,
        "select fee" + ".abs()" * 1_000,
        "select fee" + "::int" * 30_000,
        "select 1" + " union select 1" * 3_000,
        "select " + "[" * 100 + "1" + "]" * 100,
    ],
    ids=lambda sql: sql[:20],
)
def test_an_endless_chain_is_refused(sql):
    with pytest.raises(QueryError, match=r"chains|nested|recursion"):
        parse_query(sql, project(LOANS))


def test_a_long_flat_query_is_read():
    values = ", ".join(f"[{n}][1]" for n in range(3_000))
    query = parse_query(f"select fee from loans where fee in ({values})", project(LOANS))
    assert len(query.tree.find(exp.In).expressions) == 3_000
