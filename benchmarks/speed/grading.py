"""CPU for each recorded answer, beyond what DuckDB alone needs for the same queries."""

from collections.abc import Iterator
from typing import get_args

from benchmarks.speed.support.answers import Style, record_answers
from benchmarks.speed.support.company import built_company
from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.meters import in_fresh_process
from benchmarks.speed.support.runs import executed, graded_when_compiled


def measure(options: Options) -> Iterator[Figure]:
    company, count = built_company(options), options.sized(3_000)
    for style in get_args(Style):
        settings = record_answers(company, style, count, options.scratch / style)
        run = graded_when_compiled(settings)
        bare = in_fresh_process(executed, company, run.queries).cpu_seconds
        yield Figure(
            work=f"{count:,} answers with {style} SQL: CPU for each, beyond execution",
            unit="ms",
            measured=(run.cost.cpu_seconds - bare) * 1000 / count,
            baseline=bare * 1000 / count,
            baseline_is=f"DuckDB alone, on the run's {len(run.queries):,} queries",
            limit=5.0,
            target="fixed",
        )
