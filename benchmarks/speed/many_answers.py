"""Time and memory for ten times the answers."""

from collections.abc import Iterator

from benchmarks.speed.support.answers import record_answers
from benchmarks.speed.support.company import built_company
from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.runs import graded_when_compiled


def measure(options: Options) -> Iterator[Figure]:
    company, count = built_company(options), options.sized(3_000)
    few, many = (
        graded_when_compiled(record_answers(company, "short", n, options.scratch / str(n))).cost
        for n in (count, 10 * count)
    )
    work, base = f"{10 * count:,} answers", f"{count:,} answers"
    yield Figure(
        f"{work}: time", "s", many.seconds, few.seconds, base, 11 * few.seconds, "11 times that"
    )
    yield Figure(f"{work}: memory", "MB", many.megabytes, few.megabytes, base, 1024.0, "fixed")
