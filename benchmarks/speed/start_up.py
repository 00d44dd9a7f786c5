"""`--help` against the import of click alone."""

import subprocess
import sys
from collections.abc import Iterator
from statistics import median

from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.meters import metered


def measure(options: Options) -> Iterator[Figure]:
    # In turns, so that a busy moment slows both.
    pairs = [
        (_milliseconds("-m", "ledgerbench_adapter", "--help"), _milliseconds("-c", "import click"))
        for _ in range(options.sized(15))
    ]
    ours, bare = map(median, zip(*pairs, strict=True))
    yield Figure("--help", "ms", ours, bare, 'python -c "import click"', 5 * bare, "5 times that")


def _milliseconds(*arguments: str) -> float:
    with metered() as cost:
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return cost.seconds * 1000
