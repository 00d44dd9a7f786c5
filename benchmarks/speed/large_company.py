"""The adapter's own memory, for the same questions over many times the rows."""

import tracemalloc
from collections.abc import Iterator

from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.meters import in_fresh_process
from benchmarks.speed.support.projects import built_company, settings_for
from ledgerbench_adapter import Settings, grade
from ledgerbench_adapter.opening import open_project

_FLAT = 1.1


def measure(options: Options) -> Iterator[Figure]:
    limit = options.sized(100)
    small, large = (_megabytes(options, scale, limit) for scale in (1, options.scale))
    work = f"Python's peak memory for {limit} questions at scale {options.scale}"
    yield Figure(work, "MB", large, small, "scale 1", _FLAT)


def _megabytes(options: Options, scale: int, limit: int) -> float:
    settings = settings_for(
        built_company(options, scale),
        limit=limit,
        out=options.scratch / str(scale),
        overwrite=True,
    )
    # So that both scales find their SQL compiled.
    in_fresh_process(_traced, settings)
    return in_fresh_process(_traced, settings)


def _traced(settings: Settings) -> float:
    """DuckDB runs in this process too, but its buffers are the warehouse's, and not traced."""
    # dbt's modules are loaded by now, and do not pad both figures.
    open_project(settings).close()
    tracemalloc.start()
    grade(settings)
    return tracemalloc.get_traced_memory()[1] / 2**20
