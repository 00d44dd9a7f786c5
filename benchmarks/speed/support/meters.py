"""Time and memory of a piece of work, in a process where nothing is warm."""

import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar

Result = TypeVar("Result")
CHECKOUT = Path(__file__).parents[3]


@dataclass
class Cost:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    """Of all the process's threads."""
    megabytes: float = 0.0
    """The most that the process has held since it began."""


@contextmanager
def metered() -> Iterator[Cost]:
    """The cost is filled in when the block ends."""
    cost, wall, cpu = Cost(), time.perf_counter(), time.process_time()
    yield cost
    cost.seconds, cost.cpu_seconds = time.perf_counter() - wall, time.process_time() - cpu
    cost.megabytes = _megabytes(resource.getrusage(resource.RUSAGE_SELF))


def python(folder: Path, *arguments: object, source: Path = CHECKOUT) -> Cost:
    """Run Python in `folder`, with the adapter that is in `source`."""
    words = [sys.executable, *map(str, arguments)]
    env = os.environ | {"PYTHONPATH": str(source), "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    began = time.perf_counter()
    with TemporaryFile("w+") as log:
        with subprocess.Popen(words, cwd=folder, env=env, stdout=log, stderr=log) as child:
            _, status, used = os.wait4(child.pid, 0)
        if status:
            log.seek(0)
            raise RuntimeError(f"{' '.join(words)} failed:\n{log.read()[-2000:]}")
    return Cost(time.perf_counter() - began, used.ru_utime + used.ru_stime, _megabytes(used))


def compile_modules(source: Path = CHECKOUT) -> None:
    """As an install does, so that no measured run pays for it."""
    python(source, "-m", "compileall", "ledgerbench_adapter")


def command(folder: Path, *arguments: object, source: Path = CHECKOUT) -> Cost:
    return python(folder, "-m", "ledgerbench_adapter", *arguments, source=source)


def _megabytes(used: resource.struct_rusage) -> float:
    return used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def in_fresh_process(work: Callable[..., Result], *arguments: Any) -> Result:
    """`work` is a module's top-level function. No cache or import carries over to it."""
    # A child of this process would start with this one's peak memory as its own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(work, *arguments).result()
