"""Peak memory for 30,000 recorded answers."""

from collections.abc import Iterator
from itertools import cycle, islice

from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.meters import command
from benchmarks.speed.support.projects import built_project, grading_of, sittings


def measure(options: Options) -> Iterator[Figure]:
    cases = list(islice(cycle(sittings("clinic")), options.sized(30_000)))
    cost = command(built_project(options, "clinic"), *grading_of(cases, options.scratch))
    yield Figure(f"Memory for {len(cases):,} answers", "MB", cost.megabytes, 1024, "1 GB", 1)
