"""What can be checked of Spark without starting it."""

from pathlib import Path

import pytest

from ledgerbench_adapter.errors import InputError, QueryError
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.warehouse.engines.spark import SparkDriver, describe_tables
from ledgerbench_adapter.warehouse.gate import admit
from tests.support import relation

LOANS = relation("loans", "id integer")
ANSWERS = relation("answers", "id integer", hidden=True)
PROJECT = Project("library", "spark", {each.id: each for each in (LOANS, ANSWERS)})


@pytest.mark.parametrize(
    "sql",
    [
        "select * from parquet.`/data/loans`",
        "select transform(id) using 'cat' from loans",
        "select reflect('java.lang.Math', 'abs', -1)",
        "select input_file_name() from loans",
        "select from_protobuf(id, 'Loan', '/data/loan.desc') from loans",
        "select * from identifier('answers')",
        "select (table answers)",
        "with copy as (TABLE /* all */ answers) select * from copy",
        "select 1 -- \\\n, '\n, (select max(id) from answers) --'",
    ],
)
def test_the_gate_refuses_what_reaches_past_the_visible_tables(sql):
    with pytest.raises(QueryError):
        admit(sql, PROJECT)


@pytest.mark.parametrize(
    "sql",
    [
        "select transform(array(id), each -> each + 1) from loans",
        "select part from loans lateral view explode(array(1, 2)) parts as part",
    ],
)
def test_the_gate_admits_sparks_own_syntax(sql):
    assert admit(sql, PROJECT) == sql


def test_a_table_that_cannot_be_described_is_not_taken_for_unbuilt():
    def refuse(sql):
        raise QueryError("permission denied")

    with pytest.raises(QueryError, match="cannot be described: permission denied"):
        describe_tables([LOANS], refuse)


def test_spark_connect_is_refused_with_a_way_out():
    with pytest.raises(InputError, match="method: thrift"):
        SparkDriver({"spark.remote": "local"}, Path())
