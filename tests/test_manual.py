"""The manual says what the product does."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from ledgerbench_adapter.cli import main
from ledgerbench_adapter.formats.files import read_suite
from ledgerbench_adapter.formats.schemas import schema_files
from tests.cli.driving import run
from tests.dbt_projects import ROOT, built_project

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```(?:{language})\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "bash|sh")).replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


@pytest.mark.parametrize("name", ["README.md", "docs/your-project.md"])
def test_the_first_steps_work(name, tmp_path, monkeypatch):
    """`make` is what runs this test, `dbt build` made the project, and the demo has its own."""
    project = shutil.copytree(built_project("bikeshare"), tmp_path / "project")
    shutil.copy(ROOT / "examples/cmd_agent.py", project / "my_agent.py")
    monkeypatch.chdir(project)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    steps = [words for words in commands(ROOT / name) if words[0] in ("dbt", "ledgerbench-dbt")]
    assert len(steps) >= 2
    for program, *words in steps:
        if program == "dbt":
            assert words == ["build"]
        elif words[0] != "demo":
            run(*words)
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
