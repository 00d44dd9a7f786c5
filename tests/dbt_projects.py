"""Build dbt projects for tests, once for each state of their files."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from ledgerbench_adapter.demo import COMPANY_PARTS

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
    return _built("company", ROOT, COMPANY_PARTS)


def built_project(name):
    """A built copy of tests/projects/NAME, shared between tests: copy it before changing it."""
    source = ROOT / "tests" / "projects" / name
    return _built(name, source, sorted(path.name for path in source.iterdir()))


def _built(name, source, parts):
    paths = [path for part in parts for path in (source / part, *(source / part).rglob("*"))]
    files = {path.relative_to(source): path.read_bytes() for path in paths if path.is_file()}
    versions = [version(package) for package in ("dbt-core", "dbt-duckdb", "duckdb")]
    digest = hashlib.sha256(repr((sorted(files.items()), versions)).encode()).hexdigest()[:12]
    folder = Path(tempfile.gettempdir(), "ledgerbench-dbt-tests", f"{name}-{digest}")
    folder.parent.mkdir(exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / ".built").exists():
            shutil.rmtree(folder, ignore_errors=True)
            for path, content in files.items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(content)
            run_dbt(folder, "build")
            (folder / ".built").touch()
    return folder
