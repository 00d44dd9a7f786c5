"""A project with 2,000 models and 500 metrics, and one a tenth of its size.

Times are of CPU in all threads, which is about what a person waits on an idle machine.
"""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.large_project import write_large_project
from benchmarks.speed.support.large_tables import LINES, TABLES_PER_LINE
from benchmarks.speed.support.meters import Cost, in_fresh_process, metered
from ledgerbench_adapter.cli import main
from ledgerbench_adapter.project.artifacts import read_artifacts
from ledgerbench_adapter.project.read import read_project
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.warehouse.profile import connect, resolve_target

_QUESTIONS = 300
_READINGS = 5


def measure(options: Options) -> Iterator[Figure]:
    lines = min(len(LINES), options.sized(len(LINES)))
    fewer = max(1, lines // 10)
    large = write_large_project(options.scratch / "large", lines)
    small = write_large_project(options.scratch / "small", fewer)
    models, tenth = f"{lines * TABLES_PER_LINE:,} models", f"{fewer * TABLES_PER_LINE:,} models"

    # In turns, so that a busy spell of the machine falls on all three alike.
    turns = [
        [in_fresh_process(*job) for job in ((_load, large), (_read, large), (_read, small))]
        for _ in range(_READINGS)
    ]
    bare, read, read_small = map(min, zip(*turns, strict=True))
    work = f"Reading {models}"
    yield Figure(work, "CPU s", read, bare, "json.load of the manifest", 3 * bare, "3 times that")
    yield Figure(work, "CPU s", read, read_small, tenth, 11 * read_small, "11 times that")

    limit = options.sized(_QUESTIONS)
    big, little = (in_fresh_process(_generate, folder, limit) for folder in (large, small))
    work = f"generate --limit {limit} on {models}, nothing cached"
    allowed = min(60, 11 * little.cpu_seconds)
    yield Figure(
        work, "CPU s", big.cpu_seconds, little.cpu_seconds, tenth, allowed, "11 times that, or 60 s"
    )
    yield Figure(f"{work}: memory", "MB", big.megabytes, little.megabytes, tenth, 1024.0, "1 GB")

    big, little = (in_fresh_process(_grade, folder) for folder in (large, small))
    work = f"grade of that suite on {models}: naive, both books"
    yield Figure(
        work,
        "CPU s",
        big.cpu_seconds,
        little.cpu_seconds,
        tenth,
        11 * little.cpu_seconds,
        "11 times that",
    )
    yield Figure(f"{work}: memory", "MB", big.megabytes, little.megabytes, tenth, 1024.0, "1 GB")


def _load(folder: Path) -> float:
    path = folder / "target" / "manifest.json"
    with metered() as cost, path.open() as file:
        manifest = json.load(file)
    assert manifest["nodes"]
    return cost.cpu_seconds


def _read(folder: Path) -> float:
    """From the artifacts on disk to a `Project`, with the query for the tables' real columns."""
    target = resolve_target(Settings(project_dir=folder), folder)
    with closing(connect(target)) as warehouse, metered() as cost:
        artifacts = read_artifacts(target.artifacts_dir)
        reading = read_project(artifacts, warehouse.columns, warehouse.dialect, "main", "large")
    assert not reading.unbuilt_models
    return cost.cpu_seconds


def _generate(folder: Path, limit: int) -> Cost:
    return _command(folder, "generate", "--limit", limit, "--out", folder / "suite.jsonl")


def _grade(folder: Path) -> Cost:
    return _command(folder, "grade", "--suite", folder / "suite.jsonl", "--out", folder / "run")


def _command(folder: Path, *arguments: object) -> Cost:
    from click.testing import CliRunner

    with metered() as cost:
        result = CliRunner().invoke(main, [*map(str, arguments), "--project-dir", str(folder)])
    if result.exit_code:
        raise RuntimeError(result.output) from result.exception
    return cost
