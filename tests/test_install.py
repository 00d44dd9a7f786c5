"""The isolated install that the README leads with, from a wheel and from a git URL."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from ledgerbench_adapter.demo import COMPANY_PARTS
from tests.dbt_projects import ROOT, built_project

pytestmark = pytest.mark.install
PACKAGE = "ledgerbench_adapter"
UV = (sys.executable, "-m", "uv")


def call(folder, *command):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    env |= {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(folder, *arguments):
    call(folder, *UV, "tool", "install", "--python", sys.executable, *arguments)
    # The team's own `dbt` must stay the one on the path.
    assert [path.name for path in (folder / "bin").iterdir()] == ["ledgerbench-dbt"]
    return folder / "bin" / "ledgerbench-dbt"


def files_of(folder, parts):
    paths = (path for part in parts for path in (folder / part, *(folder / part).rglob("*")))
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file()}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the working tree, so that what is not yet committed is tested too."""
    folder = tmp_path_factory.mktemp("clone")
    parts = (PACKAGE, *COMPANY_PARTS, "pyproject.toml", "README.md", "LICENSE", ".gitignore")
    for name in files_of(ROOT, parts):
        if "__pycache__" not in name:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, folder / name)
    call(folder, "git", "init")
    call(folder, "git", "add", ".")
    call(folder, "git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Test")
    return folder


def test_a_wheel_holds_every_file_and_grades(clone, tmp_path):
    call(tmp_path, *UV, "build", "--wheel", "--python", sys.executable, "-o", ".", clone)
    (wheel,) = tmp_path.glob("*.whl")
    company = {f"{PACKAGE}/_company/{name}" for name in files_of(clone, COMPANY_PARTS)}
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if name.startswith(f"{PACKAGE}/")}
    assert packed == files_of(clone, [PACKAGE]) | company
    project = shutil.copytree(built_project("bikeshare"), tmp_path / "project")
    flags = ["--project-dir", project, "--limit", "3", "--out", "run"]
    call(tmp_path, install(tmp_path, wheel), "grade", *flags)
    assert (tmp_path / "run" / "report.html").is_file()


def test_a_git_url_installs_with_an_extra_and_an_agents_package(clone, tmp_path):
    source = f"ledgerbench-dbt[postgres] @ git+{clone.as_uri()}"
    command = install(tmp_path, source, "--with", "iniconfig")
    assert "grade" in call(tmp_path, command, "--help")
    python = tmp_path / "tools" / "ledgerbench-dbt" / "bin" / "python"
    call(tmp_path, python, "-c", "import psycopg2, iniconfig")
    copy = f"import pathlib, {PACKAGE}.demo as demo; demo.copy_company(pathlib.Path('company'))"
    call(tmp_path, python, "-c", copy)
    assert files_of(tmp_path / "company", COMPANY_PARTS) == files_of(clone, COMPANY_PARTS)
