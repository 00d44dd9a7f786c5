"""The operators and the example DAG, under real Airflow."""

import json
import shutil
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import duckdb
import psutil
import pytest
import yaml

from tests.dbt_projects import built_project
from tests.integrations.airflow_home import AirflowHome
from tests.loopback import serve

pytestmark = pytest.mark.airflow

COMMAND = str(Path(sys.executable).with_name("ledgerbench-dbt"))
REFUSAL = {"action": "refuse", "refusal_reason": "I cannot tell."}
# Stands in for the command: notes each call, then plays that try's step from $STEPS.
STAND_IN = """\
import json, os, signal, sys, time
from pathlib import Path

calls = Path(os.environ["NAME"] + ".calls")
with calls.open("a") as file:
    print(json.dumps({"arguments": sys.argv[1:], "pid": os.getpid()}), file=file)
step = json.loads(os.environ["STEPS"])[len(calls.read_text().splitlines()) - 1]
os.write(2, b"from stderr \\xff\\n")
if step.get("summary"):
    Path(sys.argv[3]).mkdir(parents=True, exist_ok=True)
    Path(sys.argv[3], "summary.json").write_text('{"complete": true}')
if step.get("hang"):
    signal.signal(signal.SIGTERM, lambda *_: print("ignoring SIGTERM"))
    time.sleep(500)
if step.get("signal"):
    os.kill(os.getpid(), step["signal"])
sys.exit(step.get("exit", 0))
"""
DONE = {"summary": True}
PLAYS = {
    "exit_1": ([{"exit": 1}], {}),
    "exit_2": ([{"exit": 2}], {}),
    "exit_130": ([{"exit": 130}, DONE], {}),
    "signal": ([{"signal": 9}, DONE], {}),
    "stale": ([{"exit": 3, "summary": True}, {"exit": 0}], {}),
    "stubborn": ([{"hang": True}], {"execution_timeout": 3, "kill_after": 1, "retries": 0}),
    "words": ([DONE], {"arguments": ["{{ params.word }}", "a b; $HOME"], "runs_dir": "{{ 1+1 }}"}),
    "handed": ([DONE], {"agent_env": ["PGUSER", "{{ params.word }}"]}),
    "mapped": ([DONE, DONE], {"each": [["one"], ["two"]]}),
    "own_out": ([], {"arguments": ["--out=elsewhere"]}),
    "one_string": ([], {"arguments": "--limit 3"}),
    "no_command": ([], {"executable": "./missing"}),
    "publish_again": ([{"exit": 3}, {}], {"run_folder": "run", "target": "{{ params.word }}"}),
    "publish_nothing": ([], {"run_folder": "", "target": "results"}),
}


@pytest.fixture(scope="module")
def airflow(tmp_path_factory):
    return AirflowHome(tmp_path_factory.mktemp("airflow"))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dbt") / "bike share"
    shutil.copytree(built_project("bikeshare"), folder)
    profiles = yaml.safe_load((folder / "profiles.yml").read_text())
    history = {"type": "duckdb", "path": "history.duckdb"}
    profiles["bikeshare"]["outputs"]["ledgerbench_results"] = history
    (folder / "profiles.yml").write_text(yaml.safe_dump(profiles))
    return folder


@pytest.fixture(scope="module")
def faults(airflow, project):
    """One DAG run holds every fault, since Airflow is slow to start."""
    stand_in = project / "stand_in"
    stand_in.write_text(f"#!{sys.executable}\n{STAND_IN}")
    stand_in.chmod(0o755)
    tasks = {
        name: {"executable": str(stand_in), "env": {"NAME": name, "STEPS": json.dumps(steps)}}
        | options
        for name, (steps, options) in PLAYS.items()
    }
    asked = {"outage": [], "killed": []}
    resumed = threading.Event()

    def respond(call):
        name = call.path.strip("/")
        asked[name].append(call.body["question"])
        if (name, len(asked[name])) == ("outage", 2):
            return 503, {}, {}
        if (name, len(asked[name])) == ("killed", 2):
            airflow.process.terminate()
            resumed.wait(300)
        elif name == "killed" and len(asked[name]) > 2:
            resumed.set()
        return REFUSAL

    with serve(respond) as server:
        for name in asked:
            flags = f"--agent {server.url}/{name} --limit 3 --book open --concurrency 1 --retries 0"
            tasks[name] = {"executable": COMMAND, "arguments": flags.split(), "kill_after": 30}
        tasks = {name: {"project_dir": str(project)} | task for name, task in tasks.items()}
        run = airflow.test("faults", TASKS=json.dumps(tasks))
        resumed.set()
    files = {name: project / f"{name}.calls" for name in PLAYS}
    calls = {
        name: [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []
        for name, path in files.items()
    }
    return SimpleNamespace(**vars(run), asked=asked, calls=calls)


@pytest.fixture(scope="module")
def example(airflow, project):
    """The example DAG, with an agent that passes its gate and then with one that does not."""

    def run_with(agent):
        settings = {"agent": agent, "limit": 3, "book": "open", "fail_under": {"overall": 1}}
        (project / "ledgerbench.yml").write_text(yaml.safe_dump(settings))
        run = airflow.test(
            "grade_analyst",
            ANALYTICS_PROJECT_DIR=str(project),
            ANALYTICS_DBT_VENV=str(Path(sys.executable).parent.parent),
        )
        (project / "ledgerbench.yml").unlink()
        return run

    with serve(lambda _: REFUSAL) as server:
        return SimpleNamespace(passed=run_with("oracle"), failed=run_with(server.url))


def test_the_example_builds_grades_and_publishes(example):
    run = example.passed
    assert (run.status, run.state) == (0, "success"), run.log
    assert {task.state for task in run.tasks.values()} == {"success"}
    xcom = run.tasks["grade"].xcom
    written = json.loads(Path(xcom["run_folder"], "summary.json").read_text())
    assert xcom["return_value"] == xcom["summary"] == written
    assert written["books"]["open"]["business_correct"] == 1


def test_a_failed_gate_is_published_and_fails_the_dag_run_with_no_retry(example):
    run, grade = example.failed, example.failed.tasks["grade"]
    assert (run.state, grade.state, grade.tries) == ("failed", "failed", 1), run.log
    assert run.tasks["publish"].state == "success", run.log
    gate = grade.xcom["summary"]["gate"]
    assert gate["status"] == "failed"
    reason = next(check["reason"] for check in gate["checks"] if not check["passed"])
    assert f"exited with status 1: {reason}" in run.log


def test_a_failed_build_publishes_nothing_and_fails_the_dag_run(airflow, tmp_path):
    run = airflow.test("grade_analyst", ANALYTICS_PROJECT_DIR=str(tmp_path / "missing"))
    states = [run.tasks[name].state for name in ("build", "grade", "publish")]
    assert (run.state, states) == ("failed", ["failed", "upstream_failed", "skipped"]), run.log


def test_each_dag_run_has_its_own_folder_and_its_own_row_of_history(example, project):
    xcoms = [run.tasks["grade"].xcom for run in (example.passed, example.failed)]
    assert xcoms[0]["run_folder"] != xcoms[1]["run_folder"]
    with duckdb.connect(project / "history.duckdb", read_only=True) as history:
        published = history.execute("select run_id from ledgerbench_run_history").fetchall()
    assert sorted(published) == sorted((xcom["summary"]["run_id"],) for xcom in xcoms)


@pytest.mark.parametrize(("name", "status"), [("outage", 3), ("killed", 130)])
def test_a_retry_asks_only_what_the_first_try_missed(faults, name, status):
    task, asked = faults.tasks[name], faults.asked[name]
    assert (task.state, task.tries) == ("success", 2), faults.log
    assert task.xcom["return_value"]["books"]["open"]["graded"] == 3
    assert [asked.count(question) for question in asked[:2]] == [1, 2]
    assert len(asked) == 4
    assert f"exited with status {status}" in faults.log


@pytest.mark.parametrize("name", ["exit_130", "signal"])
def test_an_interruption_is_retried_with_resume(faults, name):
    first, second = (call["arguments"] for call in faults.calls[name])
    assert second == [*first, "--resume", "--no-overwrite"]
    assert faults.tasks[name].state == "success"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("exit_1", "status 1: see its output"),
        ("exit_2", "status 2: bad usage"),
        ("own_out", "Remove --out from `arguments`"),
        ("one_string", "`arguments` takes a list"),
        ("no_command", "./missing: No such file"),
    ],
)
def test_what_a_retry_cannot_mend_fails_at_once(faults, name, message):
    task = faults.tasks[name]
    assert (task.state, task.tries) == ("failed", 1)
    assert message in task.xcom["error"]
    assert "run_folder" not in task.xcom


def test_the_summary_of_an_earlier_try_is_never_taken_for_the_verdict(faults):
    task = faults.tasks["stale"]
    assert (task.state, task.tries) == ("failed", 2)
    assert "nothing was graded" in task.xcom["error"]
    assert "summary" not in task.xcom


def test_a_command_that_ignores_sigterm_is_killed(faults):
    assert faults.tasks["stubborn"].state == "failed"
    assert "ignoring SIGTERM" in faults.log
    assert not psutil.pid_exists(faults.calls["stubborn"][0]["pid"])


def test_arguments_are_rendered_and_reach_no_shell_and_no_log(faults, project):
    _, _, folder, *words = faults.calls["words"][0]["arguments"]
    assert words == ["rendered", "a b; $HOME"]
    assert Path(folder).parent == project / "2" / "faults" / "words"
    assert "a b; $HOME" not in faults.log


def test_named_variables_are_handed_to_the_agent(faults):
    flags = faults.calls["handed"][0]["arguments"][3:]
    assert flags == ["--agent-env=PGUSER", "--agent-env=rendered"]


def test_output_reaches_the_log_whatever_its_encoding(faults):
    assert "from stderr \N{REPLACEMENT CHARACTER}" in faults.log


def test_the_copies_of_a_mapped_task_do_not_share_a_folder(faults):
    assert len({call["arguments"][2] for call in faults.calls["mapped"]}) == 2


def test_publishing_is_retried_after_an_outage(faults):
    calls = [call["arguments"] for call in faults.calls["publish_again"]]
    assert calls == [["publish", "run", "--target", "rendered"]] * 2
    assert faults.tasks["publish_again"].state == "success"


def test_publishing_is_skipped_with_no_run(faults):
    assert faults.tasks["publish_nothing"].state == "skipped"
