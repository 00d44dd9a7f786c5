import json
import shlex
import sys

import duckdb
import pytest

from tests.cli.driving import (
    answer,
    grade_answers,
    item,
    read_lines,
    run,
    summary_of,
    write_lines,
)

AXES = {"definitional", "grain", "ambiguity", "refusal", "faithfulness"}


def test_an_outside_project_is_graded_with_no_flags(project_dir):
    output = run("grade")
    (folder,) = (project_dir / "ledgerbench-runs").iterdir()
    assert "report.html" in output
    assert {"traces.jsonl", "report.html", "junit.xml"} <= {path.name for path in folder.iterdir()}
    verdicts = read_lines(folder / "verdicts.jsonl")
    assert len(verdicts) == 2 * summary_of(folder, "closed")["items"] > 100
    assert all(set(verdict["axes"]) == AXES for verdict in verdicts)
    assert summary_of(folder)["ran_fine"] > summary_of(folder)["business_correct"] > 0


def test_a_generated_suite_can_be_read_back(project_dir):
    assert "questions to suite.jsonl" in run("generate", "--out", "suite.jsonl")
    run("grade", "--suite", "suite.jsonl", "--agent", "oracle", "--book", "open", "--out", "run")
    assert summary_of(project_dir / "run")["business_correct"] == 1


def test_business_correct_needs_the_number_a_working_query_and_no_failed_axis(project_dir):
    names = ["right", "wrong", "broken", "unfaithful", "missing"]
    gold = {"sql": "select count(*) from stations"}
    with duckdb.connect(project_dir / "bikeshare.duckdb", read_only=True) as connection:
        (stations,) = connection.execute(gold["sql"]).fetchone()
    answers = [
        answer("right", gold["sql"]),
        answer("wrong", "select count(*) + 1 from stations"),
        answer("broken", "select nothing from stations", value=stations),
        answer("unfaithful", f"select {stations}"),
    ]
    verdicts = grade_answers(project_dir, [item(name, **gold) for name in names], answers)
    assert [name for name in names if verdicts[name]["business_correct"]] == ["right"]
    assert [name for name in names if verdicts[name]["ran_fine"]] == [
        "right",
        "wrong",
        "unfaithful",
    ]
    assert "missing" in verdicts["missing"]["axes"]["definitional"]["reason"]


def test_a_wrong_number_is_traced_to_its_mistake(project_dir):
    gold = {"metric": "completed_rides", "start": "2025-03-01", "end": "2025-03-31"}
    sql = (
        "select count(*) from rides where started_at >= '2025-03-01' and started_at < '2025-04-01'"
    )
    verdicts = grade_answers(project_dir, [item(gold=gold)], [answer(sql=sql)])
    definitional = verdicts["rides"]["axes"]["definitional"]
    assert definitional["cause"]["name"].startswith("filter_dropped")
    assert "too high" in definitional["reason"]


def test_the_request_reveals_nothing_and_follows_the_flags(project_dir):
    script = "import sys; open('seen', 'a').write(sys.stdin.read()); print('no')"
    suite = write_lines(project_dir / "suite.jsonl", item(id="grain-1", trap="grain"))
    agent = "cmd:" + shlex.join([sys.executable, "-c", script])
    flags = ["--repeats", 2, "--concurrency", 1, "--timeout", 30, "--max-calls", 3]
    run("grade", "--suite", suite, "--agent", agent, "--out", "run", *flags)
    requests = read_lines(project_dir / "seen")
    assert [request["context_pack"] is None for request in requests] == [True, False] * 2
    assert requests[0]["budget"] == {"max_calls": 3, "timeout_s": 30}
    assert "grain" not in json.dumps(requests[0]).lower()
    assert summary_of(project_dir / "run")["business_correct"] == 0


def test_the_timeout_covers_the_query(project_dir):
    endless = answer(sql="select sum(hash(range)) from range(1000000000000)")
    verdicts = grade_answers(project_dir, [item()], [endless], "--timeout", 0.3)
    assert verdicts["rides"]["ran_fine"] is False


@pytest.mark.parametrize(("threshold", "status"), [("0.5", 0), ("0.6", 1), ("ambiguity=0", 1)])
def test_the_gate_sets_the_exit_status(project_dir, threshold, status):
    items = [item(), item("other")]
    verdicts = grade_answers(
        project_dir, items, [answer()], "--fail-under", threshold, status=status
    )
    assert len(verdicts) == 2


def test_a_run_is_replaced_only_when_asked(project_dir):
    grade_answers(project_dir, [item()], [answer()])
    assert grade_answers(project_dir, [item()], [], status=2)["rides"]["business_correct"]
    assert not grade_answers(project_dir, [item()], [], "--overwrite")["rides"]["business_correct"]


def test_recorded_answers_warn_of_a_flag_that_they_ignore(project_dir, caplog):
    answers = [answer("q", "select count(*) from rides")]
    grade_answers(project_dir, [item("q")], answers, "--mcp-tool", "ask")
    assert caplog.messages.count("Warning: this kind of agent does not use --mcp-tool.") == 1


def test_files_of_ones_own_in_the_run_folder_are_kept(project_dir, caplog):
    (folder := project_dir / "run").mkdir()
    (folder / "summary.md").write_text("mine")
    (folder / "summary.md.bak").write_text("older")
    grade_answers(project_dir, [item()], [answer()])
    grade_answers(project_dir, [item()], [answer()], "--overwrite")
    kept = {path.name: path.read_text() for path in folder.glob("*.bak*")}
    assert kept == {"summary.md.bak": "older", "summary.md.bak1": "mine"}
    assert caplog.text.count("It is kept as summary.md.bak1.") == 1


def test_a_run_does_not_cut_its_own_suite_short(project_dir):
    (folder := project_dir / "run").mkdir()
    suite = write_lines(folder / "suite.jsonl", item("a"), item("b"))
    flags = ["--suite", suite, "--agent", "oracle", "--out", folder]
    assert "Choose another --out" in run("grade", *flags, "--limit", "1", status=2)
    assert len(read_lines(suite)) == 2


def test_overwriting_keeps_a_file_that_only_has_a_runs_name(project_dir):
    (folder := project_dir / "run").mkdir()
    (folder / "traces.jsonl").write_text("mine\n")
    grade_answers(project_dir, [item()], [answer()], "--overwrite")
    assert (folder / "traces.jsonl.bak").read_text() == "mine\n"
