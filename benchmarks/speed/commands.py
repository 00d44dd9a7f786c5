"""Each command and public function on 2,000 models, against the same on 40.

`demo` takes no project, and is in `company`.
"""

from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.large_project import write_large_project
from benchmarks.speed.support.large_tables import LINES, TABLES_PER_LINE
from benchmarks.speed.support.meters import command, python
from benchmarks.speed.support.projects import forget_compiled
from ledgerbench_adapter.api import RESULTS_TARGET
from ledgerbench_adapter.run.folder import RunFolder

# In an order in which each finds the files that it needs.
_COMMANDS = (
    "--help",
    "init",
    "lint --models",
    "generate --limit {limit} --out suite.jsonl",
    "review --list --limit {limit}",
    "audit --suite suite.jsonl",
    "grade --suite suite.jsonl --out first",
    "report first",
    "show first {item}",
    "compare first first",
    "publish first",
)
_CALLS = (
    "load_settings()",
    "generate(Settings(limit={limit}))",
    "grade(Settings(suite='suite.jsonl', out='second'))",
    "load_run('second')",
    "regrade('second')",
    "compare(['first', 'second'])",
    "publish('second')",
)


def measure(options: Options) -> Iterator[Figure]:
    lines, limit = min(len(LINES), options.sized(len(LINES))), options.sized(100)
    large, small = (_project(options.scratch / name, n) for name, n in (("l", lines), ("s", 1)))
    for work in (*_COMMANDS, *_CALLS):
        big, little = (_seconds(work, project, limit) for project in (large, small))
        name = work.split()[0] if work in _COMMANDS else f"{work.partition('(')[0]}()"
        models = f"{lines * TABLES_PER_LINE:,} models"
        yield Figure(f"`{name}` on {models}", "s", big, little, f"{TABLES_PER_LINE} models")


def _project(folder: Path, lines: int) -> Path:
    path = write_large_project(folder, lines) / "profiles.yml"
    profiles = yaml.safe_load(path.read_text())
    profiles["large"]["outputs"][RESULTS_TARGET] = {"type": "duckdb", "path": "results.duckdb"}
    path.write_text(yaml.safe_dump(profiles))
    return folder


def _seconds(work: str, project: Path, limit: int) -> float:
    item = next(iter(RunFolder(project / "first").read_items())) if "{item}" in work else None
    text = work.format(limit=limit, item=item)
    forget_compiled(project)
    if work in _COMMANDS:
        return command(project, *text.split()).seconds
    return python(project, "-c", f"from ledgerbench_adapter import *; {text}").seconds
