"""Let dbt resolve the selectors that need its graph, or an earlier manifest."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.project.options import find_profiles_file, setting
from ledgerbench_adapter.settings import Settings

_LISTED = re.compile(r'^\{"unique_id": .*\}$', re.MULTILINE)
_PARSE_CACHE = "partial_parse.msgpack"


def list_nodes(selector: str, settings: Settings, project_dir: Path, target: Path) -> set[str]:
    """The ids that `dbt ls` gives. It writes elsewhere, since a parse would replace the build's."""
    flags = {
        "select": selector,
        "output": "json",
        "output-keys": "unique_id",
        "log-format": "text",
        "project-dir": project_dir,
        "profiles-dir": find_profiles_file(settings, project_dir).parent,
        "profile": settings.profile,
        "target": settings.target,
        "vars": settings.vars and json.dumps(settings.vars, default=str),
        "state": "state:" in selector and _state_folder(settings, target),
    }
    # The project's own dbt wrote the manifests, and may be another release than ours.
    dbt = ["dbt"] if shutil.which("dbt") else [sys.executable, "-m", "dbt.cli.main"]
    with TemporaryDirectory() as scratch:
        with suppress(OSError):
            shutil.copy(target / _PARSE_CACHE, scratch)
        flags |= {"target-path": scratch, "log-path": scratch}
        given = [f"--{name}={value}" for name, value in flags.items() if value]
        done = subprocess.run(
            [*dbt, "ls", "--quiet", "--no-use-colors", *given],
            env=os.environ | {"DBT_SEND_ANONYMOUS_USAGE_STATS": "false"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    if done.returncode:
        output = (done.stdout or done.stderr).strip()[-2000:]
        raise InputError(f"`dbt ls --select {selector}` failed. Mend what it says:\n{output}")
    return {json.loads(line)["unique_id"] for line in _LISTED.findall(done.stdout)}


def _state_folder(settings: Settings, target: Path) -> Path:
    fix = "Give --state a folder with the manifest.json from before the change."
    if not (given := setting(settings, "state")):
        raise InputError(f"`state:` has nothing to compare with. {fix}")
    folder = Path(given).resolve()
    if not (folder / "manifest.json").is_file():
        raise InputError(f"{given} holds no manifest.json. {fix}")
    if folder == target.resolve():
        raise InputError(f"{given} holds this very build, so nothing would differ. {fix}")
    return folder
