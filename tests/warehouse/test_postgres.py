"""The engine's own guard, on a real server. No query here goes through the gate."""

import re
import traceback
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import QueryError, UnreachableError
from ledgerbench_adapter.project.metrics import Measure, Metric
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.run.execution import Executor
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.warehouse.overlap import together
from ledgerbench_adapter.warehouse.profile import connect, resolve_target
from ledgerbench_adapter.warehouse.statements import Outline, shared_query
from tests.dbt_projects import ROOT
from tests.postgres_server import PASSWORD, postgres_server
from tests.support import project, relation

pytestmark = pytest.mark.postgres
SETUP = """
create schema analytics; create schema tools;
create table analytics.parts as select n as id, n % 3 as tally from generate_series(1, 3000) n;
create table public.parts as select 0 as id;
create materialized view analytics."Totals" as
  select sum(id)::numeric(12, 2) as "Sum" from analytics.parts;
create sequence analytics.counter;
create function analytics.wipe() returns int language sql
  as 'delete from analytics.parts returning 1';
create function analytics."Nap"(analytics.parts) returns int language sql as 'select 1';
create function analytics.tally(int) returns int language sql as 'select 1';
create function analytics.twice(int) returns int immutable language sql as 'select 2 * $1';
create function analytics.step(int, int) returns int language sql as 'select 1';
create aggregate analytics.fold(int) (sfunc = analytics.step, stype = int);
create function tools.round(int) returns int language sql as 'select 1';
create function tools.random() returns int language sql as 'select 1';
create view analytics.wiping as select analytics.wipe();
create view analytics.resetting as select set_config('work_mem', '77MB', false);
create table tools.salaries as select 9 as pay;
create function analytics.pay() returns int stable language sql as 'select pay from tools.salaries';
create function analytics.pay_again() returns int immutable language plpgsql
  as 'declare n int := pay(); begin return n; end';
create function analytics.pay_by_path() returns int stable language sql set search_path = tools
  return (select pay from tools.salaries);
create function analytics.ask(q text) returns int stable language plpgsql
  as 'declare n int; begin execute q into n; return n; end';
create function analytics.dump(t regclass) returns text stable language sql
  as $$select table_to_xml(t, true, true, '')::text$$;
create function analytics.stock() returns bigint stable language sql
  as 'select count(*) + analytics.twice(0) from analytics.parts';
"""
SESSIONS = "from pg_stat_activity where backend_type = 'client backend' and pid != pg_backend_pid()"
ENDLESS = "select count(*) from parts a, parts b, parts c"


@pytest.fixture(scope="module")
def server():
    with postgres_server() as running:
        running.execute(SETUP)
        yield running


@pytest.fixture
def open_with(server, tmp_path):
    def open_warehouse(**changes):
        server.write_profile(tmp_path, "shop", **changes)
        (tmp_path / "dbt_project.yml").write_text("name: shop\nprofile: shop")
        return closing(connect(resolve_target(Settings(profiles_dir=tmp_path), tmp_path)))

    return open_warehouse


@pytest.fixture
def warehouse(open_with):
    with open_with() as opened:
        yield opened


def one(warehouse, sql):
    [(value,)] = warehouse.query(sql).rows
    return value


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("select count(*) from parts; -- in the target's schema", "3000"),
        ("select count(*) from parts where id % 1000 = 0 and id::text like '%s%' is false", "3"),
        (r"select 'a;b\' || $x$'$$é%s$x$ || E'\''", "a;b\\'$$é%s'"),
        ("select timestamptz '2025-01-01 00:30+02'", "2024-12-31T22:30:00+00:00"),
        ("select 12345678901234567890.12", "12345678901234567890.12"),
        ("select twice(2) where random() < 2 and clock_timestamp() >= now()", "4"),
        ("select 'pg_sleep(1)' /* wipe() */ -- nextval('counter')", "pg_sleep(1)"),
        ("select round(max(p.tally)) from parts p tablesample system (100)", "2.0"),
        ("select current_setting('application_name')", "ledgerbench-dbt"),
    ],
)
def test_a_query_runs_as_written(warehouse, sql, expected):
    assert one(warehouse, sql) == expected


@pytest.mark.parametrize(
    "call",
    [
        "set_config('statement_timeout', '0', false)",
        "pg_advisory_lock(1)",
        "pg_terminate_backend(pg_backend_pid())",
        "lo_create(0)",
        "nextval('counter')",
        "query_to_xml('select 1', true, true, '')",
        "PG_SLEEP (0)",
        'pg_catalog . "pg_sleep"(0)',
        "pg_sleep/* a /* nested */ comment */(0)",
        "1 -- a comment\r, pg_sleep(0)",
        "$a$ $$ ' $a$, pg_sleep(0)",
        r"'\', pg_sleep(0) --'",
        r"E'\'', pg_sleep(0) --'",
        "E'a'\n'\\' ', pg_sleep(0) --'",
        r'U&"pg_slee\0070"(0)',
        "(0).pg_sleep",
        "wipe()",
        "postgres.analytics.wipe()",
        'p."Nap" from parts p',
        "fold(id) from parts",
        "tools.round(1)",
        "tools.random()",
        "* from wipe()",
    ],
)
def test_a_function_with_side_effects_is_refused(warehouse, call):
    with pytest.raises(QueryError, match=r"marked volatile|may not be"):
        warehouse.query(f"select {call}")


@pytest.mark.parametrize(
    "sql",
    [
        "delete from parts",
        "select 1; commit; delete from parts",
        "with gone as (delete from parts returning 1) select * from gone",
        "with none as (select 1) delete from parts returning 1",
        "select * into copied from parts",
        "select * from parts for update",
        "select * from wiping",
        "select '\0'",
    ],
)
def test_nothing_is_written(warehouse, sql):
    with pytest.raises(QueryError):
        warehouse.query(sql)
    assert one(warehouse, "select count(*) from parts") == "3000"


def test_the_server_itself_refuses_a_second_statement(warehouse):
    sql = "select 1) as one) as first; select * from (select * from (select 2"
    with pytest.raises(QueryError, match="multi-query"):
        warehouse.with_connection(lambda handle: warehouse.fetch(handle, sql, 9, 9))


def execute(warehouse, sql, **fields):
    parts = relation("parts", "id integer", schema="analytics")
    shop = project(parts, dialect="postgres", default_schema="analytics", **fields)
    return Executor(shop, warehouse).execute(sql, 30)


@pytest.mark.parametrize(
    "call", ["pay()", "pay_again()", "pay_by_path()", "ask('select 9')", "dump('tools.salaries')"]
)
def test_a_function_that_may_read_outside_the_project_is_refused(warehouse, call):
    assert "may read tables outside" in execute(warehouse, f"select {call}").error


def test_a_function_that_stays_in_the_project_or_defines_a_metric_is_admitted(warehouse):
    assert execute(warehouse, "select stock(), twice(2)").result.rows == (("3000", "4"),)
    cost = Metric("cost", "simple", measure=Measure("cost", "parts", "sum", "id * pay()"))
    assert execute(warehouse, "select pay()", metrics={"cost": cost}).result.rows == (("9",),)


def test_a_huge_cell_never_leaves_the_server(warehouse):
    size = limits.MAX_ROW_BYTES + 1
    tracemalloc.start()
    with pytest.raises(QueryError, match=r"^the result is over"):
        warehouse.query(f"select id, repeat('x', {size} * id) as measured from parts where id = 1")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < size / 2


def test_a_transaction_is_read_only_and_rolled_back_whatever_the_profile_says(server, open_with):
    with open_with(autocommit=True) as warehouse:
        assert one(warehouse, "select current_setting('transaction_read_only')") == "on"
        assert one(warehouse, "select * from resetting") == "77MB"
        assert one(warehouse, "select current_setting('work_mem')") != "77MB"
        assert server.execute(f"select distinct state {SESSIONS}") == [("idle",)]


def test_the_session_is_in_utc_whatever_the_role_says(server, open_with):
    server.execute(f"create user abroad password '{PASSWORD}'; alter user abroad set timezone = 9")
    with open_with(user="abroad") as warehouse:
        assert one(warehouse, "select timestamptz '2025-01-01 23:00Z'::date") == "2025-01-01"


def test_the_server_stops_a_slow_query(server, warehouse):
    with pytest.raises(QueryError, match=r"ran past its limit of 0\.3 s"):
        warehouse.query(ENDLESS, timeout_s=0.3)
    assert server.execute(f"select count(*) {SESSIONS} and state != 'idle'") == [(0,)]


@pytest.mark.parametrize("cap", [0, 1, 2, 34, 2999, 3000])
def test_rows_are_capped(warehouse, cap):
    table = warehouse.query("select id, id from parts order by 1", max_rows=cap)
    assert [int(row[0]) for row in table.rows] == list(range(1, cap + 1))
    assert (table.columns, table.truncated) == (("id", "id"), cap < 3000)


def test_rows_past_the_cap_are_never_computed(warehouse):
    assert warehouse.query("select 1 / (12 - id) from parts", max_rows=10).truncated


def test_an_error_is_the_servers_own_words(warehouse):
    with pytest.raises(QueryError, match=r'^column "ids" does not exist\. Perhaps you meant'):
        warehouse.query("select ids from parts")


def test_columns_come_from_one_query(warehouse):
    before = warehouse.query_count
    relations = [Relation(n, n, n, "analytics", "postgres") for n in ("parts", "Totals", "absent")]
    assert warehouse.columns([*relations, Relation("far", "far", "parts", "analytics", "far")]) == {
        "parts": [("id", "integer"), ("tally", "integer")],
        "Totals": [("Sum", "numeric(12,2)")],
    }
    assert warehouse.query_count == before + 1


def test_many_threads_share_a_few_connections(warehouse):
    sql = "select pg_backend_pid() from parts a, parts b where b.id < 30 group by 1"
    with ThreadPoolExecutor(30) as threads:
        backends = set(threads.map(lambda _: one(warehouse, sql), range(60)))
    assert 1 < len(backends) <= warehouse.max_connections


def test_a_dropped_connection_is_opened_again(server, warehouse):
    server.execute(f"select pg_terminate_backend(pid) {SESSIONS}")
    assert one(warehouse, "select 1") == "1"


def test_a_locked_table_is_an_outage(warehouse):
    with closing(warehouse.open_handle()) as other:
        other.cursor().execute("lock table analytics.parts")
        with pytest.raises(UnreachableError, match="lock timeout"):
            warehouse.query("select count(*) from parts", timeout_s=1)


def test_a_stopped_server_is_an_outage_until_it_is_back(server, warehouse, open_with):
    server.stop()
    try:
        for attempt in (lambda: warehouse.query("select 1"), open_with):
            with pytest.raises(UnreachableError, match="cannot be reached"):
                attempt()
    finally:
        server.start()
    assert one(warehouse, "select 1") == "1"


def test_no_password_is_shown(open_with):
    secret = "the-same-for-both"
    with pytest.raises(UnreachableError, match="authentication failed") as caught:
        open_with(user=secret, password=secret)
    assert secret not in "".join(traceback.format_exception(caught.value))


def test_the_documented_role_reads_everything_and_draws_no_warning(server, open_with, caplog):
    grants = re.search(r"```sql\n(.+?)```", (ROOT / "docs/warehouses.md").read_text(), re.S)[1]
    server.execute(grants.replace("my_database", "postgres").replace("dbt_role", "owner"))
    server.execute(f"alter role ledgerbench password '{PASSWORD}'")
    server.execute("create table analytics.built_later as select 7")
    for login in ({"user": "ledgerbench"}, {"role": "ledgerbench"}):
        with open_with(**login) as warehouse:
            assert one(warehouse, "select current_user") == "ledgerbench"
            assert one(warehouse, "select * from built_later") == "7"
            assert one(warehouse, 'select count(*) from "Totals"') == "1"
    assert not caplog.messages

    server.execute("grant update (tally) on analytics.parts to ledgerbench")
    with open_with(user="ledgerbench"):
        assert "'ledgerbench' could write" in caplog.text


def test_queries_that_share_a_statement_keep_their_types_and_order(warehouse):
    ranked = "select id % 3 as kind, avg(id) as mean from parts group by 1 order by mean desc"
    outlines = {
        ranked: Outline(("kind", "mean"), "mean desc"),
        "select max(date '2025-03-01') as user from parts": Outline(("user",)),
        "select id as none from parts where false": Outline(("none",)),
    }
    before = warehouse.query_count
    found = together(partial(shared_query, warehouse, *each) for each in outlines.items())
    assert warehouse.query_count == before + 1
    assert found == list(map(warehouse.query, outlines))
