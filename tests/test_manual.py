"""The manual says what the product does."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ledgerbench_adapter.cli import main
from ledgerbench_adapter.formats.files import read_suite
from ledgerbench_adapter.formats.schemas import schema_files
from tests.dbt_projects import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```(?:{language})\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "bash|sh")).replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


@pytest.mark.parametrize("name", ["README.md", "docs/your-project.md"])
def test_the_first_steps_work(name, tmp_path):
    """`make` is what runs this test, and the demo has a test of its own."""
    project = shutil.copytree(ROOT / "tests/projects/bikeshare", tmp_path / "project")
    shutil.copy(ROOT / "examples/cmd_agent.py", project / "my_agent.py")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    steps = [words for words in commands(ROOT / name) if words[0] in ("dbt", "ledgerbench-dbt")]
    assert len(steps) >= 2
    for words in (words for words in steps if words[1] != "demo"):
        done = subprocess.run(
            words, cwd=project, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{words}\n{done.stdout}{done.stderr}"
    assert list(project.rglob("report.html"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_commands_and_flags_exist(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
    for program, *words in commands(page):
        if program == "make":
            assert words[0] in (ROOT / "Makefile").read_text().split()
        if program == "ledgerbench-dbt":
            options = main.commands[words[0]].params
            known = {flag for each in options for flag in (*each.opts, *each.secondary_opts)}
            assert {word.split("=")[0] for word in words if word.startswith("--")} <= known


def test_the_schemas_are_those_of_the_code():
    stored = {path.name: path.read_text("utf-8") for path in (ROOT / "docs/schemas").iterdir()}
    assert stored == schema_files(), "Run `make schemas`."


def test_the_sample_suite_is_valid(tmp_path):
    (tmp_path / "suite.jsonl").write_text(blocks(ROOT / "docs/formats.md", "json")[0])
    expected = [item.expect for item in read_suite(tmp_path / "suite.jsonl").items]
    assert expected == ["answer", "clarify", "refuse"]
