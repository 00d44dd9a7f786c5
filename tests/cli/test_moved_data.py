"""Rows that land during a run are never the agent's failure."""

import json
from types import SimpleNamespace

import pytest
import sqlglot

from ledgerbench_adapter.warehouse.base import Warehouse
from tests.cli.driving import item, read_lines, run, write_lines
from tests.loopback import serve

COUNT = "select count(*) from rides"
LOAD = SimpleNamespace()


@pytest.fixture(autouse=True)
def loading(monkeypatch):
    """DuckDB admits no writer beside a reader, so only the first `LOAD.rows` rides are shown."""
    real = Warehouse.query
    vars(LOAD).update(rows=6, with_each_query=0)

    def query(self, sql, **options):
        tree = sqlglot.parse_one(sql, "duckdb")
        for table in [each for each in tree.find_all(sqlglot.exp.Table) if each.name == "rides"]:
            shown = f"(select * from rides order by ride_id limit {LOAD.rows}) as rides"
            table.replace(sqlglot.parse_one(f"select 1 from {shown}").find(sqlglot.exp.Subquery))
        LOAD.rows += LOAD.with_each_query
        return real(self, tree.sql("duckdb"), **options)

    monkeypatch.setattr(Warehouse, "query", query)


def agent(request):
    LOAD.rows += LOAD.before
    value = LOAD.value(LOAD.rows)
    LOAD.rows, LOAD.after = LOAD.rows + LOAD.after, 0
    return {"action": "answer", "sql": LOAD.sql, "value": value}


def graded(folder, sql=COUNT, value=lambda rows: None, before=0, after=0):
    vars(LOAD).update(sql=sql, value=value, before=before, after=after)
    suite = write_lines(folder / "suite.jsonl", item())
    flags = ["--suite", suite, "--concurrency", 1, "--out", "run", "--overwrite"]
    with serve(agent) as server:
        run("grade", "--agent", server.url, *flags)
    verdicts = read_lines(folder / "run" / "verdicts.jsonl")
    run("report", "run")
    assert read_lines(folder / "run" / "verdicts.jsonl") == verdicts
    return verdicts


@pytest.mark.parametrize(("before", "after"), [(1, 0), (0, 1)])
@pytest.mark.parametrize(("sql", "states"), [(COUNT, False), (COUNT, True), (None, True)])
def test_a_right_answer_stays_right(project_dir, sql, states, before, after):
    verdicts = graded(project_dir, sql, lambda rows: rows if states else None, before, after)
    assert [each["business_correct"] for each in verdicts] == [True, True]


def test_a_wrong_query_is_held_against_the_gold_beside_it(project_dir):
    verdicts = graded(project_dir, "select 2 * count(*) from rides", before=1)
    assert [each["axes"]["definitional"]["status"] for each in verdicts] == ["fail", "fail"]


def test_a_value_that_gold_was_never_seen_to_hold_is_undecided(project_dir):
    first, _ = graded(project_dir, value=lambda rows: rows, before=1, after=1)
    assert not first["business_correct"]
    assert first["axes"]["definitional"]["status"] == "unknown"
    assert "fail" not in {axis["status"] for axis in first["axes"].values()}


def test_data_that_never_holds_still_blames_nobody(project_dir):
    LOAD.with_each_query = 1
    statuses = {each["axes"]["definitional"]["status"] for each in graded(project_dir)}
    assert statuses == {"unknown"}


def test_an_answer_that_matches_costs_only_its_own_query(project_dir):
    def queries(**answer):
        graded(project_dir, **answer)
        return json.loads((project_dir / "run" / "run.json").read_text())["warehouse_queries"]

    # Both books send the same query, which runs once.
    assert queries(value=lambda rows: rows) == queries(sql=None, value=lambda rows: rows) + 1


def test_gold_is_taken_again_once_for_a_wrong_reply_that_is_recorded_for_both_books(project_dir):
    suite = write_lines(project_dir / "suite.jsonl", item())
    reply = {"item_id": item()["id"], "action": "answer", "sql": f"{COUNT} where ride_id > 2"}
    answers = write_lines(project_dir / "answers.jsonl", reply)
    flags = ["--suite", suite, "--agent", f"answers:{answers}", "--concurrency", 1]

    def queries(book):
        run("grade", *flags, "--book", book, "--out", book)
        verdicts = read_lines(project_dir / book / "verdicts.jsonl")
        assert {each["axes"]["definitional"]["status"] for each in verdicts} == {"fail"}
        return json.loads((project_dir / book / "run.json").read_text())["warehouse_queries"]

    assert queries("both") == queries("open")
