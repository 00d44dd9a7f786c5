"""Reading a project of 2,000 models, against `json.load` and against a tenth of it.

Each runs with the garbage collector set as the commands set it.
"""

import gc
import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.large_project import write_large_project
from benchmarks.speed.support.large_tables import LINES, TABLES_PER_LINE
from benchmarks.speed.support.meters import in_fresh_process, metered
from ledgerbench_adapter import limits
from ledgerbench_adapter.project.artifacts import read_artifacts
from ledgerbench_adapter.project.read import read_project
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.warehouse.profile import connect, resolve_target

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
    yield Figure(work, "CPU s", read, bare, "json.load of the manifest", 3)
    yield Figure(work, "CPU s", read, read_small, tenth, 11)


def _load(folder: Path) -> float:
    gc.set_threshold(*limits.COLLECTOR_THRESHOLDS)
    path = folder / "target" / "manifest.json"
    with metered() as cost, path.open() as file:
        manifest = json.load(file)
    assert manifest["nodes"]
    return cost.cpu_seconds


def _read(folder: Path) -> float:
    """From the artifacts on disk to a `Project`, with the query for the tables' real columns."""
    gc.set_threshold(*limits.COLLECTOR_THRESHOLDS)
    target = resolve_target(Settings(project_dir=folder), folder)
    with closing(connect(target)) as warehouse, metered() as cost:
        artifacts = read_artifacts(target.artifacts_dir)
        reading = read_project(artifacts, warehouse.columns, warehouse.dialect, "main", "large")
    assert not reading.unbuilt_models
    return cost.cpu_seconds
