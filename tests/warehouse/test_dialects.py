"""Gold and grain verdicts in the dialect of each engine that no test can start."""

from dataclasses import replace
from functools import partial

import pytest
import sqlglot
from sqlglot import exp

from ledgerbench_adapter.books import column_name, table_name
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.sql.grain import check_grain
from ledgerbench_adapter.sql.parse import parse_query
from ledgerbench_adapter.warehouse.base import Warehouse, single_query
from ledgerbench_adapter.warehouse.gate import admit
from ledgerbench_adapter.warehouse.overlap import together
from tests.gold.lender import build_warehouse
from tests.warehouse.lender_elsewhere import MARCH, RECIPES, in_dialect, lender_on, values

# The quotes that each adapter puts around a relation's name, and a database as it may be called.
ENGINES = {
    "bigquery": ("`", "my-bank"),
    "databricks": ("`", "bank"),
    "redshift": ('"', "bank"),
    "snowflake": ("", "BANK"),
    "trino": ('"', "bank"),
}
# One of each way of writing gold, since MetricFlow takes a while over every one.
KINDS = ("lent", "signed", "owed", "long_lent", "loan_size", "per_head", "net_change", "lent_ever")
SAMPLE = [recipe for recipe in RECIPES if recipe.metric in KINDS or recipe.group_by]


class Translated(Warehouse):
    """Reads another engine's SQL with sqlglot, and runs it on DuckDB."""

    def __init__(self, bank, dialect):
        super().__init__()
        self.bank = bank
        self.adapter_type = self.dialect = dialect

    def columns(self, relations):
        found = self.bank.columns([replace(each, database="bank") for each in relations])
        spell = str.upper if self.dialect == "snowflake" else str
        return {
            name: [(spell(column), in_dialect(kind, self.dialect)) for column, kind in columns]
            for name, columns in found.items()
        }

    def close(self):
        self.bank.close()

    def _run(self, sql, timeout_s, max_rows):
        tree = sqlglot.parse_one(single_query(sql, self.dialect), self.dialect)
        for table in tree.find_all(exp.Table):
            table.set("catalog", None)
        return self.bank.query(tree.sql("duckdb"))


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    warehouse = build_warehouse(tmp_path_factory.mktemp("bank"))
    yield warehouse
    warehouse.close()


@pytest.fixture(scope="module")
def expected(bank, tmp_path_factory):
    _, gold = lender_on(bank, tmp_path_factory.mktemp("target"))
    return {recipe: values(gold.evaluate(recipe).result) for recipe in SAMPLE}


@pytest.fixture(scope="module", params=ENGINES)
def engine(request, bank, tmp_path_factory):
    warehouse = Translated(bank, request.param)
    return lender_on(warehouse, tmp_path_factory.mktemp("target"), *ENGINES[request.param])


def grain(sql, project, gold=None):
    return check_grain(parse_query(sql, project), gold).status


def test_gold_is_admitted_and_passes_the_grain_check(engine):
    project, gold = engine
    for recipe in SAMPLE:
        sql = gold.sql(recipe)
        assert admit(sql, project) == sql
        assert grain(sql, project, sql) == "pass", sql


def test_gold_means_what_it_does_on_duckdb(engine, expected):
    for recipe in SAMPLE:
        assert values(engine[1].evaluate(recipe).result) == expected[recipe], engine[1].sql(recipe)


@pytest.mark.parametrize("dialect", ENGINES)
def test_queries_share_a_statement(bank, tmp_path, dialect):
    warehouse = Translated(bank, dialect)
    _, gold = lender_on(warehouse, tmp_path, *ENGINES[dialect])
    by_month = Recipe(metric="lent", group_by=("metric_time__month",), top=2)
    recipes = [by_month]
    for groups in ((), ("metric_time__week", "region")):
        recipes += [Recipe(metric=e, group_by=groups, **MARCH) for e in ("lent", "loan_size")]
        recipes += [Recipe(metric="borrower_count", group_by=groups, end="2025-01-31")]
    found = together(partial(gold.result, each) for each in recipes)
    assert warehouse.query_count == 1
    assert found == [warehouse.query(gold.sql(each)) for each in recipes]


def test_every_mistake_is_admitted_and_a_fan_out_fails(engine):
    project, gold = engine
    mistakes = list(Mistakes(gold, Recipe(metric="lent", **MARCH)))
    for mistake in mistakes:
        admit(mistake.sql, project)
    fan_outs = [each.sql for each in mistakes if each.name.startswith("fan_out")]
    assert {grain(sql, project) for sql in fan_outs} == {"fail"}


@pytest.mark.parametrize("spell", [str.lower, str.upper])
def test_an_agents_join_is_judged_in_any_case(engine, spell):
    project, _ = engine
    join = "from loans l join payments p on p.loan_id = l.loan_id"
    assert grain(spell(f"select sum(l.principal) {join}"), project) == "fail"
    assert grain(spell(f"select sum(p.amount) {join}"), project) == "pass"


def test_the_names_shown_to_an_agent_are_understood(engine):
    project, _ = engine
    loans = project.find_relation("loans")
    sql = f"select sum({column_name(project, loans.column('term'))}) from "
    assert (sql + table_name(project, loans)).lower() == "select sum(term) from loans"
    assert parse_query(admit(sql + loans.sql_name, project), project).relations == (loans,)
    with pytest.raises(QueryError, match="not a table of this project"):
        admit(sql + project.find_relation("large").sql_name, project)


@pytest.mark.parametrize("dialect", ENGINES)
def test_gold_in_a_reporting_time_zone_is_admitted(bank, tmp_path, dialect):
    zone = {"reporting_timezone": "Asia/Tokyo"}
    project, gold = lender_on(Translated(bank, dialect), tmp_path, *ENGINES[dialect], **zone)
    for metric in ("lent", "signed"):
        sql = gold.sql(Recipe(metric=metric, **MARCH))
        assert "Asia/Tokyo" in admit(sql, project)
        assert grain(sql, project, sql) == "pass"


@pytest.mark.parametrize("dialect", ["redshift", "trino"])
def test_a_formula_does_not_divide_integers(bank, tmp_path, dialect):
    _, gold = lender_on(Translated(bank, dialect), tmp_path)
    assert "CAST(loan_count AS DOUBLE" in gold.sql(Recipe(metric="per_head"))


@pytest.mark.parametrize(
    "name", ["`my-bank.main.{}`", "`my-bank`.main.{}", "my-bank.main.{}", "`main.{}`", "`{}`"]
)
def test_bigquery_quotes_a_name_whole_or_in_parts(bank, tmp_path, name):
    project, _ = lender_on(Translated(bank, "bigquery"), tmp_path, *ENGINES["bigquery"])
    join = f"from {name.format('loans')} join {name.format('payments')} using (loan_id)"
    assert grain(admit(f"select sum(principal) {join}", project), project) == "fail"
    with pytest.raises(QueryError, match="not a table of this project"):
        admit(f"select * from {name.format('large')}", project)


def test_bigquery_gets_the_full_name_of_a_table_in_another_dataset(bank, tmp_path):
    project, _ = lender_on(Translated(bank, "bigquery"), tmp_path, *ENGINES["bigquery"])
    project = replace(project, default_database="elsewhere")
    for name in ("loans", "`loans`", "main.loans", "`main.loans`", "`main`.`loans`"):
        assert (
            admit(f"select 1 from {name} l", project) == "select 1 from `my-bank`.`main`.`loans` l"
        )
