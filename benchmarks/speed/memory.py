"""Peak memory for 30,000 recorded answers."""

from collections.abc import Iterator

from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.meters import command
from benchmarks.speed.support.projects import built_project, grading_of, over_and_over


def measure(options: Options) -> Iterator[Figure]:
    cases = over_and_over("clinic", options.sized(30_000))
    cost = command(built_project(options, "clinic"), *grading_of(cases, options.scratch))
    yield Figure(f"Memory for {len(cases):,} answers", "MB", cost.megabytes, 1024, "1 GB", 1)
