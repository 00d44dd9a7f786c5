"""The shell steps of the example workflow, run as GitHub runs them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from tests.dbt_projects import ROOT, built_project
from tests.loopback import serve

WORKFLOW = yaml.safe_load((ROOT / "examples/github-actions.yml").read_text())
*_, GRADE, SUMMARY, UPLOAD = WORKFLOW["jobs"]["grade"]["steps"]


def run_step(step, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | WORKFLOW["env"] | {"PATH": path, "GITHUB_STEP_SUMMARY": "job.md"}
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
