"""The bundled company, as a dbt project of its own, and the baselines' exam on it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from ledgerbench_adapter import api
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files import explained
from ledgerbench_adapter.run.record import Progress
from ledgerbench_adapter.settings import Settings

COMPANY_PARTS = (
    "dbt_project.yml",
    "profiles.yml",
    "analyses",
    "macros",
    "models",
    "seeds",
    "tests/dbt",
)
PROFILE = "ledgerbench_dbt"
TARGET = "duckdb"
# The whole suite would take several times as long as the build.
QUESTIONS = 60


def copy_company(folder: Path) -> None:
    """A copy from an earlier demo is kept as it is, since its owner may have edited it."""
    project_file = folder / "dbt_project.yml"
    with explained(folder):
        if project_file.is_file() and f"name: {PROFILE}" in project_file.read_text("utf-8"):
            return
        if taken := [part for part in COMPANY_PARTS if (folder / part).exists()]:
            raise InputError(f"{folder} already holds {taken[0]}. Give `demo` a new folder.")
        folder.mkdir(parents=True, exist_ok=True)
        # The project file comes last, since it marks the copy as whole.
        for part in reversed(COMPANY_PARTS):
            source = _company_source() / part
            if source.is_dir():
                shutil.copytree(source, folder / part, copy_function=shutil.copyfile)
            else:
                shutil.copyfile(source, folder / part)


def build_company(folder: Path) -> None:
    # Spelt out, so that DBT_* variables meant for the user's own project cannot redirect it.
    flags = ["--project-dir", ".", "--profiles-dir", ".", "--profile", PROFILE]
    flags += ["--target", TARGET, "--target-path", "target", "--no-use-colors", "--quiet"]
    done = subprocess.run(
        [sys.executable, "-m", "dbt.cli.main", "build", *flags],
        cwd=folder,
        env=os.environ | {"DBT_SEND_ANONYMOUS_USAGE_STATS": "false"},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        output = (done.stdout or done.stderr).strip()[-2000:]
        raise InputError(f"{output}\n\n`dbt build` failed in {folder}. Try `demo` in a new folder.")


def grade_baselines(folder: Path, progress: Progress) -> tuple[api.Run, api.Run]:
    """The runs of `naive` and `scripted`. The second takes the suite that the first stored."""
    settings = Settings(
        project_dir=folder,
        profiles_dir=folder,
        profile=PROFILE,
        target=TARGET,
        target_path=Path("target"),
        limit=QUESTIONS,
    )
    naive = api.grade(settings, progress=progress)
    second = {"agent": "scripted", "suite": naive.folder / "suite.jsonl"}
    return naive, api.grade(settings.model_copy(update=second), progress=progress)


def _company_source() -> Path:
    """A wheel carries the company inside the package; a checkout has it at the root."""
    package = Path(__file__).parent
    return package / "_company" if (package / "_company").is_dir() else package.parent
