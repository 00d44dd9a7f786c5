"""The shell steps of the example workflow, run as GitHub runs them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from tests.cli.driving import item, read_lines, write_lines
from tests.dbt_projects import ROOT, built_project
from tests.loopback import serve

WORKFLOW = yaml.safe_load((ROOT / "examples/github-actions.yml").read_text())
*_, GRADE, KEEP, SUMMARY, UPLOAD = WORKFLOW["jobs"]["grade"]["steps"]


def run_step(step, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | WORKFLOW["env"] | {"PATH": path, "GITHUB_STEP_SUMMARY": "job.md"}
    env["RUNNER_TEMP"] = str(folder.parent)
    return subprocess.run(["bash", "-e", "-c", step["run"]], cwd=folder, env=env).returncode


def test_a_failed_gate_fails_the_job_and_leaves_a_summary_and_the_uploads(tmp_path):
    project = shutil.copytree(built_project("bikeshare"), tmp_path / "project")
    with serve(lambda _: {"action": "refuse", "refusal_reason": "I cannot tell."}) as server:
        (project / "ledgerbench.yml").write_text(f"agent: {server.url}\nlimit: 3\n")
        assert run_step(GRADE, project) == 1
    assert SUMMARY["if"] == UPLOAD["if"] == "${{ !cancelled() }}"
    assert run_step(SUMMARY, project) == 0
    folder = WORKFLOW["env"]["RUN_FOLDER"]
    assert (project / "job.md").read_text() == (project / folder / "summary.md").read_text()
    uploads = UPLOAD["with"]["path"].replace("${{ env.RUN_FOLDER }}", folder).split()
    assert [(project / path).is_file() for path in uploads] == [True, True]


def test_the_job_summary_says_when_nothing_was_graded(tmp_path):
    assert run_step(SUMMARY, tmp_path) == 0
    assert "Nothing was graded" in (tmp_path / "job.md").read_text()


def test_a_pull_request_is_asked_what_it_changed_and_held_to_the_baseline(tmp_path):
    project = shutil.copytree(built_project("bikeshare"), tmp_path / "project")
    items = [item(name, f"select count(*) from {name}") for name in ("members", "dock_snapshots")]
    write_lines(project / "suite.jsonl", *items)
    (project / "ledgerbench.yml").write_text("agent: oracle\nsuite: suite.jsonl\n")
    folder = project / WORKFLOW["env"]["RUN_FOLDER"]
    assert run_step(GRADE, project) == 0
    assert KEEP["with"]["path"] == "${{ runner.temp }}/baseline"
    shutil.rmtree(folder)
    with (project / "models/marts/dock_snapshots.sql").open("a") as model:
        model.write("\n-- changed\n")
    assert run_step(GRADE, project) == 0
    assert [each["id"] for each in read_lines(folder / "suite.jsonl")] == ["dock_snapshots"]
    gate = json.loads((folder / "summary.json").read_text())["gate"]
    assert "baseline" in [check["name"] for check in gate["checks"]]
