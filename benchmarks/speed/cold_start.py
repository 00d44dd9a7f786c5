"""`grade` on the company in both books, with nothing cached and then with all of it cached."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from benchmarks.speed.support.company import built_company, settings_for
from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.meters import Cost, in_fresh_process, metered
from benchmarks.speed.support.runs import executed, graded
from ledgerbench_adapter import InputError, Settings
from ledgerbench_adapter.gold.metricflow import compile_metric
from ledgerbench_adapter.opening import open_project


def measure(options: Options) -> Iterator[Figure]:
    company = shutil.copytree(built_company(options), options.scratch / "company")
    shutil.rmtree(company / "target" / "ledgerbench", ignore_errors=True)
    limit = options.sized(400) if options.size < 1 else None
    settings = settings_for(company, limit=limit, out=options.scratch / "run", overwrite=True)
    cold = in_fresh_process(graded, settings)
    start_up = in_fresh_process(_opened, settings).seconds
    bare = in_fresh_process(_compiled, cold.compiles).seconds
    bare += in_fresh_process(executed, company, cold.queries).seconds
    yield Figure(
        work=f"grade, {limit or 'all the'} questions, both books, nothing cached",
        unit="s",
        measured=cold.cost.seconds,
        baseline=bare,
        baseline_is=f"{len(cold.compiles):,} compiles and {len(cold.queries):,} queries alone",
        limit=start_up + 1.5 * bare,
        target=f"{start_up:.2f} s of start-up, plus 1.5 times that",
    )
    warm = in_fresh_process(graded, settings)
    counts = len(warm.compiles), len(cold.compiles)
    yield Figure("the same again", "compiles", *counts, "the first run", 0, "none at all")


def _opened(settings: Settings) -> Cost:
    with metered() as cost:
        open_project(settings).close()
    return cost


def _compiled(compiles: list[tuple[Any, ...]]) -> Cost:
    with metered() as cost:
        for arguments in compiles:
            with suppress(InputError):
                compile_metric(*arguments)
    return cost
