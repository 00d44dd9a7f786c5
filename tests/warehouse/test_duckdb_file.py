"""The engine's own guard, with no gate in front of it."""

import os
import subprocess
import sys
import tracemalloc
from contextlib import closing
from types import SimpleNamespace

import duckdb
import pytest

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError, QueryError, UnreachableError
from ledgerbench_adapter.warehouse.engines.duckdb import DuckDBWarehouse, locate


def open_file(folder):
    credentials = SimpleNamespace(
        path="db.duckdb", database="db", schema="main", attach=None, settings={}, extensions=None
    )
    return DuckDBWarehouse(credentials, folder)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "private.csv").write_text("secret\n1\n")
    (tmp_path / "external.csv").write_text("n\n7\n")
    with monkeypatch.context() as patch, duckdb.connect(tmp_path / "db.duckdb") as connection:
        patch.chdir(tmp_path)
        connection.execute("create table loans as select 90071992547409.93 as fee")
        connection.execute("create view external as select * from 'external.csv'")
    return tmp_path


@pytest.fixture
def warehouse(folder):
    with closing(open_file(folder)) as opened:
        yield opened


def test_values_keep_every_digit(warehouse):
    result = warehouse.query("select fee, date '2025-01-02', true, null from loans")
    assert result.rows == (("90071992547409.93", "2025-01-02", "true", None),)
    assert result.kinds == ("decimal", "date", "boolean", "text")


@pytest.mark.parametrize(
    "sql",
    [
        "delete from loans",
        "create temp table t as select 1",
        "create table memory.t as select 1",
        "select 1; drop table loans",
        "copy loans to '{folder}/out.csv'",
        "attach '{folder}/new.duckdb'",
        "set enable_external_access = true",
        "select * from '{folder}/private.csv'",
        "select * from read_text('{folder}/private.csv')",
        "select * from glob('{folder}/*')",
    ],
)
def test_writes_and_file_reads_do_nothing(warehouse, folder, sql):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(QueryError):
        warehouse.query(sql.format(folder=folder))
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert warehouse.query("select count(*) from loans").rows == (("1",),)


def test_the_projects_own_external_files_can_be_read(warehouse):
    assert warehouse.query("select n from external").rows == (("7",),)


def test_a_pivot_is_one_query(warehouse):
    assert warehouse.query("from (pivot loans on fee using count(*))").rows == (("1",),)


def test_a_runaway_query_is_stopped(warehouse):
    with pytest.raises(QueryError, match=r"past its limit of 0\.2 s"):
        warehouse.query("select sum(hash(range)) from range(1000000000000)", timeout_s=0.2)
    assert warehouse.query("select 1").rows == (("1",),)


def test_rows_are_fetched_under_a_cap(warehouse):
    result = warehouse.query("from range(1000000000000)", max_rows=5, timeout_s=60)
    assert (len(result.rows), result.truncated) == (5, True)


def test_a_query_leaves_nothing_behind_for_the_next(warehouse):
    used = "select sum(memory_usage_bytes) // 10000000 from duckdb_memory()"
    types = "select count(*) from duckdb_types() where not internal"
    warehouse.query("from (pivot loans on fee using count(*))")
    assert warehouse.query(types).rows == (("0",),)
    warehouse.query("from range(3000000) order by hash(range)", max_rows=5)
    assert warehouse._engine.execute(used).fetchall() == [(0,)]


def test_the_file_that_dbt_wrote_last_is_the_one_meant(tmp_path, monkeypatch):
    project, elsewhere = tmp_path / "project", tmp_path / "elsewhere"
    for age, folder in enumerate((project, elsewhere)):
        folder.mkdir()
        (folder / "db.duckdb").touch()
        os.utime(folder / "db.duckdb", (age, age))
    monkeypatch.chdir(elsewhere)
    assert locate("db.duckdb", project) == elsewhere / "db.duckdb"
    assert locate("new.duckdb", project) == project / "new.duckdb"
    assert locate("md:cloud", project) is None


def test_a_huge_result_is_refused(warehouse):
    with pytest.raises(QueryError, match="characters"):
        warehouse.query("select repeat('x', 6000000)")


def test_memory_is_capped(folder, monkeypatch):
    monkeypatch.setattr(limits, "DUCKDB_MEMORY", "30MB")
    with closing(open_file(folder)) as warehouse, pytest.raises(QueryError, match="Out of Memory"):
        warehouse.query("select len(list(range)) from range(100000000)")


def test_a_locked_file_gets_a_clear_message(folder):
    script = "import duckdb, sys; held = duckdb.connect('db.duckdb'); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=folder, **pipes) as writer:
        writer.stdout.readline()
        with pytest.raises(UnreachableError, match="locked by another process"):
            open_file(folder)
        writer.communicate(b"\n")


def test_a_missing_file_is_not_created(tmp_path):
    with pytest.raises(InputError, match="Run `dbt build`"):
        open_file(tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("cell", ["text", "[text]", "text::blob", "{'a': text}"])
def test_a_huge_cell_is_refused_before_python_holds_it(warehouse, cell):
    size = limits.MAX_ROW_BYTES + 1
    tracemalloc.start()
    with pytest.raises(QueryError, match="the result is over"):
        warehouse.query(f"select null, {cell} from (select repeat('x', {size}) as text)")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < size / 2


def test_a_row_is_measured_by_all_its_cells(warehouse):
    half = f"repeat('x', {limits.MAX_ROW_BYTES // 2 + 1})"
    tracemalloc.start()
    with pytest.raises(QueryError, match="the result is over"):
        warehouse.query(f"select {half} as a, null, {half} as a")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < limits.MAX_ROW_BYTES / 4


def test_a_name_that_only_looks_renamed_is_kept(warehouse):
    assert warehouse.query("select 1 n, 2 n_1, 3 N").columns == ("n", "n_1", "N")


def test_columns_keep_their_names_and_rows_their_order(warehouse):
    result = warehouse.query("select range as n, 1 as n from range(5000) order by 1 desc; -- all")
    assert result.columns == ("n", "n")
    assert [int(n) for n, _ in result.rows] == list(reversed(range(5000)))
