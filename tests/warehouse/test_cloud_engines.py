"""What is sent to each cloud warehouse, and how its errors are read. Nothing is connected to."""

import json
import sys
import threading
from enum import Enum
from itertools import count, islice
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
import sqlglot

from ledgerbench_adapter.errors import InputError, QueryError, UnreachableError
from ledgerbench_adapter.gold.expressions import column_sql
from ledgerbench_adapter.integrations.history_writer import open_writer
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.project.read import read_project
from ledgerbench_adapter.project.table_models import column_expression
from ledgerbench_adapter.sql.parse import parse_query
from ledgerbench_adapter.warehouse.gate import admit
from ledgerbench_adapter.warehouse.profile import Target, connect
from tests.support import project, relation

ENGINES = ("bigquery", "databricks", "redshift", "snowflake", "trino")
SQL = "select n from parts where name like '5%'"
TOKEN = "a-secret-token"


class Driver:
    """Plays the connection, cursor, client and job of every driver, over endless rows."""

    description = (("n",),)
    schema = (SimpleNamespace(name="n"),)

    def __init__(self):
        self.sent, self.jobs, self.opened = [], [], []
        self.errors = {}
        """What a statement raises, by a text in it."""
        self.rows = ((n,) for n in count())
        self.cancelled = threading.Event()
        self.handle = self._conn = self

    def open(self, connection):
        self.opened.append(connection)
        return SimpleNamespace(handle=self)

    def cursor(self):
        return self

    def execute(self, sql):
        self.sent.append(sql)
        if "endless" in sql and self.cancelled.wait(30):
            raise RuntimeError("cancelled")
        for text, error in self.errors.items():
            if text in sql:
                raise error

    def fetchmany(self, size):
        return list(islice(self.rows, size))

    def fetchall(self):
        words = self.sent[-1].split()
        return self.fetchmany(int(words[2])) if words[0] == "fetch" else []

    def query(self, sql, job_config, **_):
        self.jobs.append(job_config)
        self.execute(sql)
        return self

    def result(self, max_results, timeout):
        self.page = self.fetchmany(max_results)
        return self

    def __iter__(self):
        return (dict(enumerate(row)) for row in self.page)

    def cancel(self):
        self.cancelled.set()

    def commit(self):
        self.sent.append("commit")

    def close(self):
        pass

    def list_columns(self, *rows):
        self.description = [(name,) for name in "abcd"[: len(rows[0])]]
        self.schema = [SimpleNamespace(name=name) for (name,) in self.description]
        self.rows = iter(rows)


@pytest.fixture
def driver(monkeypatch):
    from dbt.adapters import factory
    from dbt.adapters.contracts.connection import Connection

    fake = Driver()
    adapter = SimpleNamespace(ConnectionManager=fake)
    monkeypatch.setattr(factory, "get_adapter_class_by_name", lambda _: adapter)
    databricks = SimpleNamespace(
        DatabricksConnectionManager=fake,
        DatabricksDBTConnection=Connection,
        QueryContextWrapper=object,
    )
    monkeypatch.setitem(sys.modules, "dbt.adapters.databricks.connections", databricks)
    monkeypatch.setitem(sys.modules, "google.cloud.bigquery", SimpleNamespace(QueryJobConfig=dict))
    return fake


def open_engine(engine, **fields):
    unset = dict.fromkeys(("client_tags", "timezone", "cert", "maximum_bytes_billed"))
    own = {"database": "shop", "schema": "marts", "token": TOKEN, "http_path": "/sql/path"}
    credentials = SimpleNamespace(type=engine, **(unset | own | fields))
    return connect(Target(SimpleNamespace(credentials=credentials, target_name="prod"), None, None))


def failure(message="failed", **fields):
    error = RuntimeError(message)
    vars(error).update(fields)
    return error


def test_snowflake(driver):
    open_engine("snowflake").query(f"{SQL};", timeout_s=0.2, max_rows=5)
    assert driver.sent == [
        "alter session set query_tag = 'ledgerbench-dbt' timezone = 'UTC'",
        "alter session set statement_timeout_in_seconds = 1 rows_per_resultset = 6",
        SQL,
    ]


def test_bigquery(driver, caplog):
    open_engine("bigquery", maximum_bytes_billed=1000).query(SQL, timeout_s=7)
    assert (driver.sent, caplog.messages) == ([SQL], [])
    assert driver.jobs[0] == {
        "use_legacy_sql": False,
        "labels": {"tool": "ledgerbench-dbt"},
        "default_dataset": "shop.marts",
        "job_timeout_ms": 7000,
        "maximum_bytes_billed": 1000,
    }
    open_engine("bigquery")
    assert "maximum_bytes_billed" in caplog.text


def test_bigquery_keeps_the_profiles_priority(driver):
    open_engine("bigquery", priority=Enum("Priority", {"Batch": "batch"}).Batch).query(SQL)
    assert driver.jobs[0]["priority"] == "BATCH"


def test_a_snowflake_column_that_is_stored_in_lower_case_is_quoted(bikeshare):
    def columns(relations):
        found = bikeshare.warehouse.columns(relations)
        return {
            key: [(name if name == "member_id" else name.upper(), kind) for name, kind in listed]
            for key, listed in found.items()
        }

    read = read_project(bikeshare.artifacts, columns, "snowflake", "main", "bikeshare").project
    rides = read.find_relation("rides")
    assert column_sql(rides, "member_id", "snowflake") == '"member_id"'
    written = [column_expression(read, rides.column(name)) for name in ("member_id", "ride_id")]
    assert written == ['"member_id"', "ride_id"]


def on_snowflake():
    tables = [("parts", "marts", False), ("parts", "public", True), ("bins", "public", False)]
    relations = [
        relation(name, "n int", id=f"{schema}.{name}", schema=schema, database="shop", hidden=hide)
        for name, schema, hide in tables
    ]
    return project(*relations, dialect="snowflake", default_schema="marts", default_database="shop")


def test_two_dots_mean_snowflakes_public_schema():
    assert admit("select n from shop..bins", on_snowflake()) == "select n from shop..bins"
    assert parse_query("select n from shop..bins", on_snowflake()).relations[0].id == "public.bins"
    with pytest.raises(QueryError, match="not a table of this project"):
        admit("select n from shop..parts", on_snowflake())


def read_semantic_view(name, where="true"):
    sql = f"select * from semantic_view({name} metrics parts.total where {where})"
    open_engine("snowflake").check_functions(admit(sql, on_snowflake()), on_snowflake())


def test_a_semantic_view_over_visible_tables_is_admitted(driver):
    driver.list_columns(("PARTS", "MARTS", "SHOP"), ("BINS", "PUBLIC", "SHOP"))
    read_semantic_view('shop.marts."Stock"')
    assert driver.sent[-1].endswith(
        'from "SHOP".information_schema.semantic_tables '
        "where semantic_view_schema = 'MARTS' and semantic_view_name = 'Stock'"
    )


@pytest.mark.parametrize(
    "table", [("PARTS", "PUBLIC", "SHOP"), ("PARTS", "MARTS", "OTHER"), ("PARTS", None, None)]
)
def test_a_semantic_view_is_no_way_to_another_table(driver, table):
    driver.list_columns(("PARTS", "MARTS", "SHOP"), table)
    with pytest.raises(QueryError, match="not a semantic view over this project's tables"):
        read_semantic_view("marts.stock")


@pytest.mark.parametrize(
    ("name", "where", "reason"),
    [
        ("marts.absent", "true", "not a semantic view"),
        ("stock", "true", "with its schema"),
        ("identifier('marts.stock')", "true", "identifier|IDENTIFIER"),
        ("marts.stock", "exists (select 1 from public.parts)", "not a table"),
    ],
)
def test_a_semantic_view_that_cannot_be_vouched_for_is_refused(driver, name, where, reason):
    driver.rows = iter(())
    with pytest.raises(QueryError, match=reason):
        read_semantic_view(name, where)


def test_databricks(driver):
    open_engine("databricks", query_tags='{"team": "data"}').query(SQL, timeout_s=7, max_rows=5)
    assert driver.sent == ["set time zone 'UTC'", "set statement_timeout = 7", f"({SQL}\n) limit 6"]
    [connection] = driver.opened
    assert connection.http_path == "/sql/path"
    tags = json.loads(connection.credentials.query_tags)
    assert tags == {"team": "data", "tool": "ledgerbench-dbt"}


def test_databricks_cancels_a_slow_query_itself(driver):
    with pytest.raises(QueryError, match="ran past its limit"):
        open_engine("databricks").query("select * from endless", timeout_s=0.05)
    assert driver.cancelled.is_set()


def test_redshift(driver):
    open_engine("redshift").query(SQL, timeout_s=7, max_rows=1)
    name = driver.sent[6].split()[1]
    assert driver.autocommit
    assert driver.sent[:7] + driver.sent[8:] == [
        "commit",
        'set search_path to "marts", public',
        "set query_group to 'ledgerbench-dbt'",
        "set timezone to 'UTC'",
        "begin read only",
        "set local statement_timeout = 7000",
        f"declare {name} cursor for\n{SQL}",
        f"fetch forward 2 from {name}",
        "rollback",
    ]


def test_redshift_keeps_the_profiles_queue_and_rolls_back_after_an_error(driver):
    driver.errors["parts"] = RuntimeError({"S": "ERROR", "C": "42703", "M": "no such column"})
    with pytest.raises(QueryError, match=r"^no such column$"):
        open_engine("redshift", query_group="short").query(SQL)
    assert "set query_group to 'short'" in driver.sent
    assert driver.sent.count("rollback") == driver.sent.count("begin read only")


@pytest.mark.parametrize(("cert", "used"), [(None, True), (False, False), ("ca.pem", "ca.pem")])
def test_publishing_to_trino_checks_the_certificate_as_queries_do(monkeypatch, cert, used):
    adapter = MagicMock()
    adapter.return_value.connections.execute.return_value = (None, SimpleNamespace(rows=[]))
    monkeypatch.setattr("dbt.adapters.factory.get_adapter_class_by_name", lambda _: adapter)
    credentials = SimpleNamespace(type="trino", cert=cert)
    profile = SimpleNamespace(credentials=credentials, profile_name="shop", target_name="prod")
    with open_writer(Target(profile, None, None)):
        assert adapter.call_args.args[0].credentials.cert == used
    assert open_engine("trino", cert=cert).credentials.cert == used


def test_trino(driver):
    open_engine("trino", client_tags=["team"]).query(SQL, timeout_s=7)
    assert driver.sent == ["set session query_max_run_time = '7s'", SQL]
    used = driver.opened[0].credentials
    assert used.client_tags == ["team", "ledgerbench-dbt"]
    assert (used.timezone, used.cert) == ("UTC", True)


@pytest.mark.parametrize("engine", ENGINES)
def test_one_row_past_the_cap_is_fetched(driver, engine):
    table = open_engine(engine).query(SQL, max_rows=40)
    assert (len(table.rows), table.truncated, next(driver.rows)) == (40, True, (41,))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("sql", ["drop table parts", "select 1; drop table parts", ";", "select '"])
def test_only_one_query_is_sent(driver, engine, sql):
    with pytest.raises(QueryError):
        open_engine(engine).query(sql)
    assert driver.sent == []


@pytest.mark.parametrize("engine", ENGINES)
def test_a_bad_query_keeps_its_connection_and_an_outage_reconnects_once(driver, engine):
    warehouse = open_engine(engine)
    driver.errors["parts"] = failure("no such column")
    with pytest.raises(QueryError, match="no such column"):
        warehouse.query(SQL)
    assert len(driver.opened) == 1

    driver.errors["select"] = driver.errors["parts"] = failure(f"{TOKEN} has expired")
    with pytest.raises(UnreachableError, match=r"'prod' is not answering: \*+ has expired"):
        warehouse.query(SQL)
    assert len(driver.opened) == 2


@pytest.mark.parametrize(
    ("engine", "error", "expected"),
    [
        ("databricks", ConnectionResetError(), UnreachableError),
        ("snowflake", failure(sqlstate="57P03", errno=606), UnreachableError),
        ("snowflake", failure(sqlstate="22000", errno=90073), UnreachableError),
        ("snowflake", failure(sqlstate="42000", errno=904), QueryError),
        ("trino", failure(error_type="EXTERNAL"), UnreachableError),
        ("trino", failure(error_name="NO_NODES_AVAILABLE"), UnreachableError),
        ("trino", failure(error_name="EXCEEDED_TIME_LIMIT"), QueryError),
        ("bigquery", failure(code=503), UnreachableError),
        *(
            ("bigquery", failure(code=400, errors=[{"reason": reason}]), UnreachableError)
            for reason in ("jobInternalError", "jobRateLimitExceeded", "tableUnavailable")
        ),
        ("bigquery", failure(code=403, errors=[{"reason": "billingNotEnabled"}]), UnreachableError),
        ("bigquery", failure(code=500, errors=[{"reason": "timeout"}]), QueryError),
        ("bigquery", failure(code=403, errors=[{"reason": "quotaExceeded"}]), UnreachableError),
        ("bigquery", failure(code=400, errors=[{"reason": "invalidQuery"}]), QueryError),
        (
            "bigquery",
            failure(code=500, errors=[{"reason": "bytesBilledLimitExceeded"}]),
            QueryError,
        ),
    ],
)
def test_an_outage_is_told_from_a_bad_query_while_select_1_works(driver, engine, error, expected):
    driver.errors["parts"] = error
    with pytest.raises(expected):
        open_engine(engine).query(SQL)


@pytest.mark.parametrize(
    ("engine", "sql_name", "source"),
    [
        ("bigquery", "`shop`.`marts`.`parts`", "`shop`.`marts`.INFORMATION_SCHEMA.COLUMNS"),
        ("databricks", "`shop`.`marts`.`parts`", "`shop`.information_schema.columns"),
        ("redshift", '"shop"."marts"."parts"', "svv_columns"),
        ("snowflake", "shop.marts.parts", "shop.information_schema.columns"),
        ("snowflake", '"shop".marts.parts', '"shop".information_schema.columns'),
        ("trino", '"shop"."marts"."parts"', '"shop".information_schema.columns'),
    ],
)
def test_columns_come_from_one_query_in_any_case(driver, engine, sql_name, source):
    driver.list_columns(("MARTS", "PARTS", "ID", "INT"), ("MARTS", "PARTS", "NAME", "TEXT"))
    relations = [Relation(n, n, n, "marts", "shop", sql_name) for n in ("parts", "it's absent")]
    assert open_engine(engine).columns(relations) == {"parts": [("ID", "INT"), ("NAME", "TEXT")]}
    [sql] = [each for each in driver.sent if "table_name" in each]
    assert f"from {source} where" in sql
    assert sqlglot.parse_one(sql.split("cursor for")[-1], engine).find(sqlglot.exp.In)


def test_databricks_describes_a_table_outside_unity_catalog(driver):
    driver.list_columns(("id", "int"), ("# Partition Information", ""), ("id", "int"))
    relation = Relation("parts", "parts", "parts", "marts", "hive_metastore", "marts.parts")
    assert open_engine("databricks").columns([relation]) == {"parts": [("id", "int")]}
    assert driver.sent == ["describe table marts.parts"]


def test_a_database_that_cannot_be_read_is_left_out(driver, caplog):
    driver.errors["raw.information_schema"] = failure("not authorized")
    relation = Relation("parts", "parts", "parts", "app", "raw", "raw.app.parts")
    assert open_engine("snowflake").columns([relation]) == {}
    assert "raw is left out: not authorized" in caplog.text


def test_an_engine_that_is_not_supported_is_named():
    with pytest.raises(InputError, match=r"'oracle', which is not supported.* postgres"):
        open_engine("oracle")
