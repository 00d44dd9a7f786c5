"""A warehouse that refuses the tool's own queries, as BigQuery does over its byte limit."""

import pytest

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.warehouse.base import Warehouse
from ledgerbench_adapter.warehouse.key_checks import KeyChecker
from tests.cli.driving import run
from tests.dbt_projects import built_project

REASON = "Query exceeded limit for bytes billed"


@pytest.fixture
def rides_are_refused(monkeypatch):
    query = Warehouse.query

    def refusing(self, sql, **limits):
        if '"rides"' in sql:
            raise QueryError(REASON)
        return query(self, sql, **limits)

    monkeypatch.setattr(Warehouse, "query", refusing)


def test_a_key_that_cannot_be_checked_is_not_trusted(bikeshare, rides_are_refused):
    keys = KeyChecker(bikeshare.project, bikeshare.warehouse)
    project = keys.check(["select 1 from rides, members"])
    assert {key.broken for key in project.find_relation("rides").keys} == {True}
    assert list(keys.problems) == ["rides"]
    assert f"could not be checked: {REASON}" in keys.problems["rides"][0].says
    assert "duplicates" not in "".join(keys.problems["rides"][0])


def test_coverage_gives_the_warehouses_reason_and_not_the_datas(rides_are_refused, tmp_path):
    output = run("generate", "--project-dir", built_project("bikeshare"), "--out", tmp_path / "s")
    said = " ".join(output.split())
    assert f"the warehouse refused to read it: {REASON}" in said
    assert "no past date" not in said and "holds more rows" not in said, output
