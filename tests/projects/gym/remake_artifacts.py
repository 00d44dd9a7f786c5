"""Rebuild the stored artifacts with other releases of dbt, each in its own virtualenv.

python tests/projects/gym/remake_artifacts.py PYTHON_WITH_DBT_1.10 PYTHON_WITH_DBT_1.12
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).parent
# Macros are most of a manifest; the rest name a machine or a run, or repeat the models' files.
DROPPED = {
    *("macros", "docs", "parent_map", "child_map", "root_path", "dbt_schema_version"),
    *("generated_at", "created_at", "invocation_id", "invocation_started_at", "run_started_at"),
    *("user_id", "checksum", "raw_code", "compiled_code", "unrendered_config"),
}


def remake(python, spec, name):
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(PROJECT, Path(scratch, "gym"))
        environment = os.environ | {"GYM_SPEC": spec, "DO_NOT_TRACK": "1"}
        command = [python, "-m", "dbt.cli.main", "build"]
        subprocess.run(command, cwd=copy, env=environment, check=True)
        folder = PROJECT / "artifacts" / name
        folder.mkdir(parents=True, exist_ok=True)
        for file in ("manifest.json", "semantic_manifest.json"):
            hook = trimmed if file == "manifest.json" else None
            document = json.loads((copy / "target" / file).read_bytes(), object_hook=hook)
            (folder / file).write_text(json.dumps(document, separators=(",", ":")) + "\n")


def trimmed(fields):
    kept = {name: value for name, value in fields.items() if name not in DROPPED}
    return {name: value for name, value in kept.items() if value not in (None, [], {}, "")}


if __name__ == "__main__":
    older, newer = map(os.path.abspath, sys.argv[1:])
    remake(older, "with_measures", "1.10")
    remake(newer, "with_measures", "1.12")
    remake(newer, "without_measures", "1.12-without-measures")
