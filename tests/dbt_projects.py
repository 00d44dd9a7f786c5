"""Build dbt projects for tests, once for each state of their files."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from unittest import mock

from filelock import FileLock

from ledgerbench_adapter import demo

ROOT = Path(__file__).parent.parent
QUIET = {"DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "DO_NOT_TRACK": "1"}


def run_dbt(folder, *arguments, check=True, env=None):
    done = subprocess.run(
        [sys.executable, "-m", "dbt.cli.main", *arguments],
        cwd=folder,
        env=os.environ | QUIET | (env or {}),
        capture_output=True,
        text=True,
    )
    assert not (check and done.returncode), done.stdout[-4000:] + done.stderr[-2000:]
    return done


def built_company():
    """Made as `demo` makes it, and so with no heed to the user's own `DBT_*` variables."""

    def build(folder):
        demo.copy_company(folder)
        with mock.patch.dict(os.environ, DBT_TARGET="someone_elses"):
            demo.build_company(folder)

    return _built("company", ROOT, (*demo.COMPANY_PARTS, "ledgerbench_adapter/demo.py"), build)


def built_project(name):
    """A built copy of tests/projects/NAME, shared between tests: copy it before changing it."""
    source = ROOT / "tests" / "projects" / name

    def build(folder):
        shutil.copytree(source, folder)
        run_dbt(folder, "build")

    return _built(name, source, sorted(path.name for path in source.iterdir()), build)


def _built(name, source, parts, build):
    paths = [path for part in parts for path in (source / part, *(source / part).rglob("*"))]
    files = {path.relative_to(source): path.read_bytes() for path in paths if path.is_file()}
    versions = [version(package) for package in ("dbt-core", "dbt-duckdb", "duckdb")]
    digest = hashlib.sha256(repr((sorted(files.items()), versions)).encode()).hexdigest()[:12]
    folder = Path(tempfile.gettempdir(), "ledgerbench-dbt-tests", f"{name}-{digest}")
    folder.parent.mkdir(exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / ".built").exists():
            shutil.rmtree(folder, ignore_errors=True)
            build(folder)
            (folder / ".built").touch()
    return folder
