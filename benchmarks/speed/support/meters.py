"""Time and memory of a piece of work, in a process where nothing is warm."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

Result = TypeVar("Result")


@dataclass
class Cost:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    """Of all this process's threads."""
    megabytes: float = 0.0
    """The most that this process has held since it began."""


@contextmanager
def metered() -> Iterator[Cost]:
    """The cost is filled in when the block ends."""
    cost, wall, cpu = Cost(), time.perf_counter(), time.process_time()
    yield cost
    cost.seconds, cost.cpu_seconds = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    cost.megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)


def in_fresh_process(work: Callable[..., Result], *arguments: Any) -> Result:
    """`work` is a module's top-level function. No cache or import carries over to it."""
    # A child of this process would start with this one's peak memory as its own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(work, *arguments).result()
