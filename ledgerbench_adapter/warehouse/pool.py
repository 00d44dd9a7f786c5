"""A bounded set of connections, each used by one thread at a time."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ledgerbench_adapter.errors import QueryError


class Pool:
    def __init__(self, open_one: Callable[[], Any], size: int) -> None:
        self._open_one = open_one
        self._places = threading.BoundedSemaphore(size)
        self._lock = threading.Lock()
        self._idle: list[Any] = []
        self._closed = False

    @contextmanager
    def borrow(self, *, fresh: bool = False) -> Iterator[Any]:
        """A connection goes back only if it is known to be sound: after a result or a bad query."""
        with self._places:
            if fresh:
                self._close_idle()
            with self._lock:
                handle = self._idle.pop() if self._idle else None
            if handle is None:
                handle = self._open_one()
            try:
                yield handle
            except QueryError:
                self._give_back(handle)
                raise
            except BaseException:
                close_quietly(handle)
                raise
            self._give_back(handle)

    def close(self) -> None:
        self._closed = True
        self._close_idle()

    def _give_back(self, handle: Any) -> None:
        with self._lock:
            self._idle.append(handle)
        if self._closed:
            self._close_idle()

    def _close_idle(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for handle in idle:
            close_quietly(handle)


def close_quietly(resource: Any) -> None:
    # Each driver has its own errors for closing what is already broken.
    with suppress(Exception):
        resource.close()
