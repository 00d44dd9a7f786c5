"""A run through a warehouse that takes 300 ms longer over each query."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.meters import in_fresh_process, metered
from benchmarks.speed.support.projects import built_company, forget_compiled, settings_for
from ledgerbench_adapter import Settings, grade
from ledgerbench_adapter.run.folder import RunFolder
from ledgerbench_adapter.warehouse.engines.duckdb import DuckDBWarehouse

_LATENCY = 0.3


def measure(options: Options) -> Iterator[Figure]:
    company, limit, out = built_company(options), options.sized(30), options.scratch / "run"
    run = settings_for(company, agent="oracle", book="open", limit=limit, out=out, overwrite=True)
    near, far = (in_fresh_process(_seconds, run, company, latency) for latency in (0, _LATENCY))
    queries = RunFolder(out).read_info().warehouse_queries
    yield Figure(
        work=f"{limit} questions, with {_LATENCY} s of latency",
        unit="s",
        measured=far,
        baseline=near + queries * _LATENCY / run.concurrency,
        baseline_is=f"none, plus {queries} waits in {run.concurrency} lanes",
        target=1.25,
    )


def _seconds(settings: Settings, company: Path, latency: float) -> float:
    run = DuckDBWarehouse._run

    def delayed(*arguments: Any) -> Any:
        time.sleep(latency)
        return run(*arguments)

    forget_compiled(company)
    with patch.object(DuckDBWarehouse, "_run", delayed), metered() as cost:
        if grade(settings).exit_status:
            raise RuntimeError("The run did not do the work to be measured.")
    return cost.seconds
