"""Put a deadline on a call that cannot be interrupted."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from ledgerbench_adapter.agents.base import Turn

Result = TypeVar("Result")
POLL_SECONDS = 0.05


def finish_in_time(call: Callable[[], Result], turn: Turn) -> Result:
    """A socket's time limit starts again with each byte, so a slow drip would outlast it."""
    future = in_background(call)
    while not wait([future], POLL_SECONDS).done:
        turn.check()
    return future.result()


def in_background(call: Callable[[], Result]) -> "Future[Result]":
    """On a daemon thread, so that a call which never returns cannot hold up the exit."""
    future: Future[Result] = Future()

    def work() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future
