from datetime import date

import duckdb
import pytest
import sqlglot

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.project.model import Column
from ledgerbench_adapter.suite import Profiler, Vocabulary
from ledgerbench_adapter.suite.traps.refusal import catalogue
from ledgerbench_adapter.warehouse.base import Warehouse, to_table
from ledgerbench_adapter.warehouse.overlap import together
from tests.support import project, relation

TODAY = date(2024, 6, 15)
ROWS = """
create table accounts as from (values
    ('Advertising', date '1970-01-01'), ('Cash', date '2024-03-05'),
    ('Cash', date '2024-04-20'), (null, date '2031-01-01')
) as t(title, opened_on)
"""
ACCOUNTS = relation("accounts", "title varchar, opened_on date")


class Memory(Warehouse):
    """Runs any dialect's SQL on DuckDB."""

    adapter_type = "duckdb"

    def __init__(self, dialect="duckdb"):
        super().__init__()
        self.dialect = dialect
        self.connection = duckdb.connect().execute(ROWS)

    def columns(self, relations):
        raise NotImplementedError

    def close(self):
        self.connection.close()

    def _run(self, sql, timeout_s, max_rows):
        try:
            cursor = self.connection.execute(sqlglot.transpile(sql, self.dialect, "duckdb")[0])
        except duckdb.Error as error:
            raise QueryError(str(error)) from error
        return to_table([each[0] for each in cursor.description], cursor.fetchall(), max_rows)


@pytest.mark.parametrize("dialect", ["duckdb", "postgres", "snowflake", "bigquery", "spark"])
def test_each_fact_costs_one_query_in_any_dialect(dialect):
    warehouse = Memory(dialect)
    profiler = Profiler(warehouse, TODAY)
    for _ in range(2):
        span = profiler.span(ACCOUNTS, "opened_on")
        assert span.months == {date(2024, 3, 1), date(2024, 4, 1)}
        assert span.last_day <= date(2024, 4, 20)
        assert profiler.values(ACCOUNTS, "title") == ("Advertising", "Cash")
    assert "Advertising" in profiler.all_labels([ACCOUNTS])[0][1]
    assert warehouse.query_count == 3


@pytest.mark.parametrize("dialect", ["duckdb", "postgres", "snowflake", "bigquery", "spark"])
def test_facts_that_are_wanted_together_cost_one_query(dialect):
    def facts(profiler):
        return [
            lambda: vars(profiler.span(ACCOUNTS, "opened_on")),
            lambda: profiler.values(ACCOUNTS, "title"),
            lambda: profiler.values(ACCOUNTS, "title = 'Cash'"),
            lambda: sorted(profiler.all_labels([ACCOUNTS])[0][1]),
        ]

    warehouse = Memory(dialect)
    found = together(facts(Profiler(warehouse, TODAY)))
    assert warehouse.query_count == 1
    assert found == [fact() for fact in facts(Profiler(warehouse, TODAY))]


def test_an_unreadable_column_gives_nothing():
    profiler = Profiler(Memory(), TODAY)
    assert profiler.span(ACCOUNTS, "closed_on") is None
    assert profiler.values(ACCOUNTS, "colour") == ()


def is_absent(name, *relations):
    vocabulary = Vocabulary(project(*relations), Profiler(Memory(), TODAY))
    return not vocabulary.mentions(next(each for each in catalogue() if each.name == name))


def test_a_value_a_column_or_a_description_makes_a_thing_present():
    assert is_absent("supplier", ACCOUNTS)
    assert not is_absent("marketing spend", ACCOUNTS)
    assert not is_absent("supplier", relation("parts", "vendor_id integer"))
    described = Column("code", "integer", "Degrees of temperature at noon.")
    assert not is_absent("weather", relation("days", [described]))


def test_a_personal_column_is_not_even_read():
    warehouse = Memory()
    accounts = relation("accounts", [Column("title", "varchar", personal=True)])
    assert Profiler(warehouse, TODAY).all_labels([accounts]) == [(accounts, [])]
    assert warehouse.query_count == 0


@pytest.mark.parametrize(("column", "is_there"), [("salespersonid", True), ("repairid", False)])
def test_a_name_without_underscores_still_rules_out_a_refusal(column, is_there):
    rep = next(thing for thing in catalogue() if thing.name == "sales rep")
    known = project(relation("accounts", f"{column} integer"))
    assert Vocabulary(known, Profiler(Memory(), TODAY)).mentions(rep) == is_there
