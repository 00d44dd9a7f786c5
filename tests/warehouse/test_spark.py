"""Real Spark. A JVM is slow to start, so these share one, and the last test ends it."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from decimal import Decimal

import pytest

from ledgerbench_adapter.audit import audit_suite
from ledgerbench_adapter.errors import QueryError, UnreachableError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.suite import SuiteOptions, generate_suite
from ledgerbench_adapter.suite.coverage import TRAPS
from ledgerbench_adapter.warehouse.profile import connect, resolve_target
from ledgerbench_adapter.workspace import open_workspace
from tests.warehouse import spark_company
from tests.warehouse.spark_company import run_command

pytestmark = pytest.mark.spark

ENDLESS = "select sum(hash(id)) from range(1000000000000)"
MARCH = {"start": "2025-03-01", "end": "2025-03-31"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return spark_company.build_company(tmp_path_factory.mktemp("spark"))


@pytest.fixture(scope="module")
def graded(built, company, tmp_path_factory):
    """The oracle, on questions that were generated on DuckDB."""
    folder = tmp_path_factory.mktemp("graded")
    items = sample(company, 2 * len(TRAPS))
    portable = [item for item in items if not (item.gold and item.gold.sql)]
    suite = folder / "suite.jsonl"
    suite.write_text("".join(item.model_dump_json() + "\n" for item in portable))
    options = ("--agent", "oracle", "--book", "closed", "--suite", suite, "--out", folder / "run")
    return *run_command(built, "grade", *options), portable, folder / "run"


@pytest.fixture(scope="module")
def spark(built, graded):
    """After `graded`, because a local catalog serves one process at a time."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in (spark_company.ENVIRONMENT | spark_company.thrift_environment()).items():
            patch.setenv(name, value)
        with open_workspace(Settings(project_dir=built)) as workspace:
            yield workspace


@pytest.fixture(scope="module")
def session(spark):
    """Spark without our guards."""
    return spark.warehouse._session.newSession()


@pytest.fixture(scope="module")
def thrift(built, session, tmp_path_factory):
    port = spark_company.start_thrift_server(session)
    folder = tmp_path_factory.mktemp("thrift")
    spark_company.write_profile(folder, spark_company.thrift_output(port))
    with closing(connect(resolve_target(Settings(profiles_dir=folder), built))) as warehouse:
        yield warehouse


@pytest.fixture(params=["session", "thrift"])
def warehouse(request, spark):
    return spark.warehouse if request.param == "session" else request.getfixturevalue("thrift")


def sample(workspace, limit):
    options = SuiteOptions(limit=limit)
    return generate_suite(workspace.project, workspace.warehouse, workspace.gold, options).items


def by_key(table):
    return {row[:-1]: row[-1] and Decimal(row[-1]) for row in table.rows}


def eventually(condition):
    return any(condition() or time.sleep(0.1) for _ in range(600))


def test_the_company_builds_and_passes_its_tests(built):
    results = json.loads((built / "target" / "run_results.json").read_text())["results"]
    assert {result["status"] for result in results} == {"success", "pass"}


def test_the_oracle_scores_full_marks_on_every_trap(graded):
    done, _, items, run = graded
    assert done.returncode == 0, done.stderr
    assert {item.trap for item in items} == set(TRAPS)
    book = json.loads((run / "summary.json").read_text())["books"]["closed"]
    assert (book["graded"], book["business_correct"]) == (len(items), 1)


def test_the_command_leaves_no_jvm_and_prints_none_of_its_noise(graded):
    done, left, *_ = graded
    assert left == []
    assert "WARN" not in (done.stdout + done.stderr).upper()


def test_a_missing_java_is_explained(built):
    done, _ = run_command(built, "grade", JAVA_HOME=str(built / "no-java"))
    assert done.returncode == 2
    assert "JAVA_HOME" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_catalog_in_use_is_an_outage(built, spark):
    done, left = run_command(built, "grade")
    assert (done.returncode, left) == (3, [])
    assert "one process at a time" in " ".join(done.stderr.split())


def test_gold_metrics_equal_duckdbs(spark, company):
    columns = "metric, start_date, end_date, slice_dimension, slice_value, value"
    actual = spark.warehouse.query(f"select {columns} from company_gold.gold_metrics")
    expected = company.warehouse.query(f"select {columns} from main_gold.gold_metrics")
    assert expected.rows
    assert not expected.truncated
    assert by_key(actual) == pytest.approx(by_key(expected), abs=Decimal("1e-8"), rel=0)


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe(metric="gross_revenue", **MARCH),
        Recipe(metric="net_revenue", **MARCH),
        Recipe(metric="mrr", **MARCH),
        Recipe(metric="receivables_balance", **MARCH),
        Recipe(metric="rupiah_payout_volume", **MARCH),
        Recipe(metric="net_bank_movement", **MARCH),
        Recipe(metric="operating_expenses", **MARCH),
        Recipe(metric="unmatched_statement_lines", **MARCH),
        Recipe(metric="user_actions", group_by=("metric_time__day",), **MARCH),
    ],
    ids=lambda recipe: recipe.metric,
)
def test_gold_equals_duckdbs(spark, company, recipe):
    actual, expected = spark.gold.evaluate(recipe), company.gold.evaluate(recipe)
    assert by_key(actual.result) == by_key(expected.result)
    assert actual.roles == expected.roles


def test_questions_generated_on_spark_pass_the_audit(spark):
    items = sample(spark, len(TRAPS))
    assert {item.trap for item in items} == set(TRAPS)
    report = audit_suite(spark, items)
    assert report.defects == ()
    assert any(tally.held for tally in report.mistakes)


def test_columns_are_listed_once_and_only_for_what_is_built(warehouse, session):
    session.sql("create table if not exists default.parted (a int, b date) partitioned by (b)")
    relations = [
        Relation(name, name, name, sql_name=name)
        for name in ("default.parted", "default.absent", "absent.parted")
    ]
    assert warehouse.columns(relations) == {"default.parted": [("a", "int"), ("b", "date")]}


def test_values_keep_their_kind_whatever_the_machines_time_zone(warehouse):
    sql = "select 1 a, 1.50 a, date'2025-03-09', timestamp'2025-03-09 02:30:00', true, null; -- end"
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(os.environ, "TZ", "Asia/Tokyo")
        time.tzset()
        table = warehouse.query(sql)
    time.tzset()
    assert table.rows == (("1", "1.50", "2025-03-09", "2025-03-09T02:30:00", "true", None),)
    assert table.kinds == ("integer", "decimal", "date", "timestamp", "boolean", "text")


def test_a_huge_result_is_cut_at_the_cap(warehouse):
    table = warehouse.query("select id from range(1000000000000)", max_rows=3, timeout_s=60)
    assert (len(table.rows), table.truncated) == (3, True)


def test_rows_keep_their_order_and_the_default_schema_is_the_targets(warehouse):
    table = warehouse.query("select plan_id from plans order by 1 desc", max_rows=4)
    assert (table.rows, table.truncated) == ((("4",), ("3",), ("2",), ("1",)), False)


def test_the_time_limit_cancels_the_job(warehouse, session):
    with pytest.raises(QueryError, match="ran past its limit of 2 s"):
        warehouse.query(ENDLESS, timeout_s=2)
    tracker = session.sparkContext.statusTracker()
    assert eventually(lambda: not tracker.getActiveJobsIds())
    # It needs both cores, so it ends only if the cancelled tasks have let go of them.
    assert warehouse.query("select count(*) from range(0, 9, 1, 2)", timeout_s=60).rows == (("9",),)


def test_jobs_are_tagged_and_a_time_limit_spares_other_queries(spark, session):
    tracker = session.sparkContext._jsc.sc().statusTracker()
    before = max(tracker.getJobIdsForTag("ledgerbench-dbt"), default=-1)
    with ThreadPoolExecutor() as pool:
        endless = pool.submit(spark.warehouse.query, ENDLESS, timeout_s=2)
        other = pool.submit(spark.warehouse.query, "select count(*) from plans")
    assert isinstance(endless.exception(), QueryError)
    assert other.result().rows == (("4",),)
    assert max(tracker.getJobIdsForTag("ledgerbench-dbt")) > before


@pytest.mark.parametrize(
    "sql",
    [
        "drop table plans",
        "select 1; drop table plans",
        "with copy as (select * from plans) insert into plans select * from copy",
        "from plans insert into plans select *",
        "set spark.sql.runSQLOnFiles=true",
    ],
)
def test_only_a_single_query_runs(warehouse, sql):
    with pytest.raises(QueryError, match=r"single SELECT|PARSE_SYNTAX_ERROR"):
        warehouse.query(sql)
    assert warehouse.query("select count(*) from plans").rows == (("4",),)


def test_a_file_cannot_be_named_as_a_table(warehouse, session, tmp_path):
    (tmp_path / "note.txt").write_text("private")
    sql = f"select * from text.`{tmp_path / 'note.txt'}`"
    assert session.sql(sql).first()[0] == "private"
    with pytest.raises(QueryError, match="TABLE_OR_VIEW_NOT_FOUND"):
        warehouse.query(sql)


def test_variables_stay_text(warehouse):
    assert warehouse.query("select '${env:PATH}'").rows == (("${env:PATH}",),)


@pytest.mark.parametrize("function", ["reflect", "try_reflect", "java_method"])
def test_java_cannot_be_called(spark, session, function):
    sql = f"select {function}('java.lang.Math', 'abs', -1)"
    assert session.sql(sql).first()[0] == "1"
    with pytest.raises(QueryError, match="UNRESOLVED_ROUTINE"):
        spark.warehouse.query(sql)


def test_a_script_cannot_be_run(spark):
    with pytest.raises(QueryError, match="may not run a script"):
        spark.warehouse.query("select (select max(a) from (select transform(1) using 'cat' as a))")


@pytest.mark.parametrize("sql", ["select absent from plans", "select raise_error('java.net.No')"])
def test_a_bad_query_is_no_outage_and_gets_one_line(warehouse, sql):
    with pytest.raises(QueryError, match=r"\[(UNRESOLVED_COLUMN|USER_RAISED)") as caught:
        warehouse.query(sql)
    assert "\n" not in str(caught.value)
    assert len(str(caught.value)) < 500


def test_a_dead_jvm_is_an_outage(spark, thrift):
    jvm = spark.warehouse._driver._gateway.proc
    jvm.kill()
    jvm.wait()
    for warehouse in (spark.warehouse, thrift):
        with pytest.raises(UnreachableError):
            warehouse.query("select 1")
