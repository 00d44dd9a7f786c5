"""One thread that interrupts every query that runs past its time."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_POLL_SECONDS = 0.05


class Watchdog:
    def __init__(self) -> None:
        self._deadlines: dict[Callable[[], object], float] = {}
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    @contextmanager
    def limit(self, seconds: float, interrupt: Callable[[], object]) -> Iterator[None]:
        """`interrupt` is never called once the block has ended."""
        with self._lock:
            self._deadlines[interrupt] = time.monotonic() + seconds
        try:
            yield
        finally:
            with self._lock:
                del self._deadlines[interrupt]

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        # An interrupt that arrives before the query starts is lost, so keep sending it.
        while not self._closed.wait(_POLL_SECONDS):
            with self._lock:
                for interrupt, deadline in self._deadlines.items():
                    if deadline <= time.monotonic():
                        # A connection that has died must not end the watch over the others.
                        with suppress(Exception):
                            interrupt()
