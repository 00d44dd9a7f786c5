from dataclasses import replace

import pytest

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.warehouse.gate import admit
from tests.support import project, relation

PROJECT = project(
    relation("loans", "id integer, fee integer"),
    relation("books", "id integer", schema="archive", sql_name='"archive"."books"'),
    relation("answers", "id integer", hidden=True),
)


@pytest.mark.parametrize(
    "sql",
    [
        "select sum(fee) from loans;",
        "from main.LOANS select count(*) -- ; drop table loans",
        "with answers as (select * from loans) select * from answers",
        "with recursive n as (select 1 as i union all select i + 1 from n where i < 3) from n",
        "select * from loans, unnest([1, 2]), range(3), generate_series(1, 2)",
        "select * from loans l, lateral (select l.fee) x join (values (1)) v(i) on true",
        "(select id from loans) union (select id from archive.books)",
        "select * from (loans join archive.books using (id))",
        "select 'read_csv(''x'')'",
    ],
)
def test_admits_a_query_unchanged(sql):
    assert admit(sql, PROJECT) == sql


def test_spells_out_a_table_outside_the_default_schema():
    admitted = admit("select 'é', books.id from \"books\" join loans using (id)", PROJECT)
    assert admitted == 'select \'é\', books.id from "archive"."books" join loans using (id)'


@pytest.mark.parametrize(
    "sql",
    [
        "",
        "delete from loans",
        "create temp table t as select 1",
        "copy loans to 'out.csv'",
        "attach 'other.duckdb'",
        "set threads = 64",
        "pragma database_list",
        "select 1; select 2",
        "select * into copied from loans",
        "with gone as (delete from loans returning *) select * from gone",
        "select * from 'data.csv'",
        "select * from read_text('notes.txt')",
        "select * from loans, lateral read_text('notes.txt')",
        "select * from query('select * from answers')",
        "select * from duckdb_tables()",
        "select * from information_schema.tables",
        "select * from (show tables)",
        "select * from (summarize answers)",
        "select * from (describe answers)",
        "select current_setting('temp_directory')",
        "select * from answers",
        "select (select max(id) from main.answers) from loans",
        "select * from loans order by (select max(id) from answers)",
        "with answers as (select * from answers) select * from answers",
        "with answers as (select 1) select * from main.answers",
        "select * from (with answers as (select 1) from answers), answers",
        "with a as (from answers), answers as (select 1) from a",
        "with recursive answers as (select * from answers) select * from answers",
        "with recursive answers as (from answers union all select 1 where false) from answers",
        "select " + "(" * 1000 + "1" + ")" * 1000,
    ],
)
def test_refuses(sql):
    with pytest.raises(QueryError):
        admit(sql, PROJECT)


def test_a_hidden_table_looks_like_an_absent_one():
    for name in ("answers", "absent"):
        with pytest.raises(QueryError, match=f"^{name} is not a table of this project$"):
            admit(f"select * from {name}", PROJECT)


@pytest.mark.parametrize(
    ("dialect", "call"),
    [
        ("snowflake", "ai_complete('a-model', fee)"),
        ("snowflake", "AI_AGG(fee, 'Sum these up')"),
        ("snowflake", "snowflake.cortex.complete('a-model', fee)"),
        ("snowflake", 'SNOWFLAKE."CORTEX".translate(fee, id, id)'),
        ("snowflake", "churn!predict(fee)"),
        ("databricks", "ai_gen(fee)"),
        ("databricks", "system.ai.python_exec(fee)"),
        ("databricks", "http_request(fee)"),
        ("bigquery", "AI.GENERATE(fee).result"),
        ("bigquery", "`ai.generate_bool`(fee)"),
        ("bigquery", "AI.SCORE(fee)"),
        ("trino", "llm.ai.ai_classify(fee, id)"),
        ("postgres", "aws_lambda.invoke(fee, id)"),
        ("postgres", "net.http_post(fee)"),
        ("postgres", "azure_openai.create_embeddings(fee, id)"),
        ("duckdb", "prompt(fee)"),
        ("duckdb", "fee.llm_complete()"),
    ],
)
def test_refuses_a_call_to_a_model_or_a_service(dialect, call):
    with pytest.raises(QueryError, match=r"is not allowed|may not call a model"):
        admit(f"select {call} from loans", replace(PROJECT, dialect=dialect))


def test_an_alias_or_a_column_may_be_named_like_such_a_function():
    sql = "select sum(ai.fee) as ai_spend, max(ml.id) as prompt from loans ai, loans ml"
    assert admit(sql, PROJECT) == sql


@pytest.mark.parametrize(
    "text",
    ["repeat('x', 500 * 1000 * 1000)", "repeat(repeat('xy', 5000), 5000)", "lpad('', 5e8, 'x')"],
)
def test_a_huge_constant_is_never_built(text):
    with pytest.raises(QueryError, match="the result is over"):
        admit(f"select {text}", PROJECT)
    assert admit("select repeat('#', (fee * 100 / 1000000)::int), lpad(id, 9) from loans", PROJECT)
