"""`publish`, on DuckDB."""

import subprocess
import sys
from datetime import datetime, timedelta, timezone

import pytest
import sqlglot

from ledgerbench_adapter import load_run
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.integrations import history_rows
from ledgerbench_adapter.integrations.history_rows import VerdictRow, verdict_rows
from ledgerbench_adapter.integrations.history_writer import Writer
from ledgerbench_adapter.warehouse.engines import ENGINES, engine_named
from tests.cli.driving import run
from tests.integrations.publishing import AWKWARD, OUTPUTS, select, store, write_profile
from tests.report.runs import MARKUP, attempt, item, markup_run, mixed_run, run_of, run_with

RUNS, SCORES, VERDICTS = (
    f"ledgerbench.ledgerbench_{k}_history" for k in ("run", "score", "verdict")
)
HOLD_THE_FILE = "import duckdb; held = duckdb.connect('host.duckdb'); print(flush=True); input()"


@pytest.fixture
def here(tmp_path, monkeypatch):
    """A folder with a profile, and no project."""
    write_profile(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def everything(folder):
    return [select(folder, f"from {table} order by all") for table in (RUNS, SCORES, VERDICTS)]


def test_a_run_becomes_rows_with_times_in_utc(here):
    started = datetime(2025, 3, 4, 1, 30, tzinfo=timezone(timedelta(hours=9)))
    assert "12 verdicts" in run("publish", store(here / "a", mixed_run(), started_at=started))
    assert select(here, f"select run_id, format_version, started_at, is_complete from {RUNS}") == [
        ("a", 1, datetime(2025, 3, 3, 16, 30), True)
    ]
    grain = f"select counted, total, undecided, score from {SCORES} where axis = 'grain'"
    assert select(here, f"{grain} and book = 'open'") == [(2, 4, 1, 0.5)]
    verdict = f"select metric, trap, cause, cause_says from {VERDICTS} where item_id = 'staff-0'"
    assert select(here, f"{verdict} order by book") == [
        ("fees", "definitional", "filter_dropped:staff", "includes staff"),
        ("fees", "definitional", None, None),
    ]


def test_publishing_twice_changes_nothing(here):
    run("publish", store(here / "a", mixed_run()))
    before = everything(here)
    assert "Nothing changed" in run("publish", here / "a")
    assert everything(here) == before


def test_a_resumed_or_regraded_run_replaces_only_its_own_rows(here):
    run("publish", store(here / "other", run_with({1: "0"})))
    stopped = run_with({1: "1", 2: "x"}, status="incomplete")
    assert "is incomplete" in run("publish", store(here / "a", stopped))
    for marks, right in (({1: "1", 2: "0"}, 1), ({1: "1", 2: "1"}, 2)):
        assert "in place of" in run("publish", store(here / "a", run_with(marks)))
        counts = f"select run_id, count(*), count_if(business_correct) from {VERDICTS} group by 1"
        assert sorted(select(here, counts)) == [("a", 2, right), ("other", 1, 0)]
    assert select(here, f"select is_complete from {RUNS}") == [(True,), (True,)]


@pytest.mark.parametrize("last_write", range(5))
def test_a_publish_that_dies_is_never_whole_and_the_next_repairs_it(here, monkeypatch, last_write):
    monkeypatch.setattr(history_rows, "BATCH_ROWS", 9)
    run("publish", store(here / "a", run_with({1: "0"})))
    store(here / "a", run_with(dict.fromkeys(range(12), "1")))
    writes, real = [], Writer.run

    def dying(self, sql, **options):
        if len(writes) > last_write:
            raise KeyboardInterrupt
        writes.extend([sql] if not sql.startswith("select") else [])
        return real(self, sql, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Writer, "run", dying)
        run("publish", here / "a", status=130)
    sizes = (
        f"select questions, count(item_id) from {RUNS} left join {VERDICTS} using (publication_id)"
    )
    assert set(select(here, f"{sizes} group by 1")) in ({(1, 1)}, {(1, 1), (12, 12)})
    run("publish", here / "a")
    scores = load_run(here / "a").summary.books["open"].scores
    assert list(map(len, everything(here))) == [1, len(scores), 12]


def test_rows_that_went_missing_are_put_back(here):
    run("publish", store(here / "a", mixed_run()))
    select(here, f"delete from {VERDICTS} where book = 'open'")
    run("publish", here / "a")
    assert select(here, f"select count(*) from {VERDICTS}") == [(12,)]


def test_text_stays_text(here):
    awkward = attempt(item(AWKWARD, question=AWKWARD), said={"sql": "x" * 20_000})
    run("publish", store(here / "a", run_of(awkward, agent=AWKWARD), run_id=AWKWARD))
    assert select(here, f"select run_id, agent from {RUNS}") == [(AWKWARD, AWKWARD)]
    assert select(here, f"select question, len(agent_sql) from {VERDICTS}") == [(AWKWARD, 16_000)]
    assert "Nothing changed" in run("publish", here / "a")
    run("publish", store(here / "b", markup_run()))
    assert select(here, f"select agent from {RUNS} where run_id = 'b'") == [
        (MARKUP.replace("\x00", "\ufffd"),)
    ]


@pytest.mark.parametrize("engine", ENGINES)
def test_each_engine_gets_single_statements_in_its_own_dialect(engine):
    rows = verdict_rows(run_of(attempt(item("a", question=AWKWARD)), attempt(item("b"))))
    [create] = sqlglot.parse(history_rows.create_table("s.t", VerdictRow, engine), engine.dialect)
    [text] = history_rows.inserts("s.t", rows, "run", "1", engine)
    [insert] = sqlglot.parse(text, engine.dialect)
    widths = [len(row.expressions) for row in insert.expression.expressions]
    assert widths == [len(create.this.expressions)] * 2
    assert "${" not in text or engine.dialect not in ("spark", "databricks")


def test_long_rows_make_smaller_batches():
    rows = verdict_rows(run_of(*(attempt(item(n), said={"sql": "x" * 15_000}) for n in range(25))))
    statements = list(history_rows.inserts("t", rows, "run", "1", engine_named("duckdb")))
    assert [each.count("\n(") for each in statements] == [10, 10, 5]


def test_no_target_is_taken_unless_named_for_results(here, monkeypatch):
    write_profile(here, {"dev": OUTPUTS["dev"]})
    (here / "dbt_project.yml").write_text("{name: host, profile: host}")
    (here / "ledgerbench.yml").write_text("target: dev")
    monkeypatch.setenv("DBT_TARGET", "dev")
    said = run("publish", store(here / "a", mixed_run()), status=2)
    assert "add an output called `ledgerbench_results`" in said
    assert "target named 'prod'" in run("publish", here / "a", "--target", "prod", status=2)
    assert not (here / "host.duckdb").exists()
    run("publish", here / "a", "--target", "dev")
    assert select(here, "select run_id from main.ledgerbench_run_history") == [("a",)]


def test_dbt_options_find_the_profile_and_a_relative_file(here):
    project = here / "project"
    project.mkdir()
    output = OUTPUTS["dev"] | {"schema": "{{ var('place') }}"}
    write_profile(project, {"ledgerbench_results": output})
    (here / "settings.yml").write_text("vars: {place: first}")
    flags = ["--project-dir", project, "--profiles-dir", project, "--profile", "host"]
    run("publish", store(here / "a", mixed_run()), *flags, "--config", "settings.yml")
    run("publish", here / "a", *flags, "--vars", "{place: second}")
    for schema in ("first", "second"):
        assert select(project, f"select run_id from {schema}.ledgerbench_run_history") == [("a",)]


@pytest.mark.parametrize(
    ("path", "says"), [(":memory:", "keep nothing"), ("no/such.duckdb", "cannot be opened")]
)
def test_a_target_that_cannot_hold_results_is_bad_input(here, path, says):
    write_profile(here, {"ledgerbench_results": {"type": "duckdb", "path": path}})
    assert says in run("publish", store(here / "a", mixed_run()), status=2)


def test_a_folder_with_no_run_touches_nothing(here):
    assert "not a run folder" in run("publish", here, status=2)
    assert not (here / "host.duckdb").exists()


def test_tables_of_a_later_release_are_left_alone(here):
    run("publish", store(here / "a", mixed_run()))
    select(here, f"update {RUNS} set format_version = 2")
    before = everything(here)
    assert "Upgrade" in run("publish", store(here / "b", mixed_run()), status=2)
    assert everything(here) == before


def test_a_refused_statement_is_bad_input(here, monkeypatch):
    def refuse(self, sql, **options):
        raise QueryError("permission denied")

    monkeypatch.setattr(Writer, "run", refuse)
    assert "must be able to create" in run("publish", store(here / "a", mixed_run()), status=2)


def test_a_locked_file_is_an_outage(here):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD_THE_FILE], **pipes) as holder:
        holder.stdout.readline()
        assert "is locked" in run("publish", store(here / "a", mixed_run()), status=3)
        holder.communicate(b"\n")
    assert "Published" in run("publish", here / "a")
