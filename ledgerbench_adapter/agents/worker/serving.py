"""Answer the parent's questions, one at a time."""

import inspect
import json
import os
import queue
import threading
from collections.abc import Awaitable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents.worker.failures import describe_failure
from ledgerbench_adapter.agents.worker.loading import Complete, load
from ledgerbench_adapter.agents.worker.values import Fields, Rows, reply_text
from ledgerbench_adapter.errors import InputError, QueryError

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop


def serve(target: str) -> None:
    parent = _Parent()
    try:
        complete = load(target)
    except InputError as error:
        parent.send({"problem": str(error)})
        return
    parent.send({"problem": None})
    while request := parent.next_request():
        parent.conclude(_answer(complete, request, parent))


class _Parent:
    """Takes the standard streams for itself, so that the agent's prints and reads are harmless."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        self._inbox: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._is_asking = False
        threading.Thread(target=self._listen, daemon=True).start()

    def next_request(self) -> dict[str, Any] | None:
        # What is not a request is the result of a query that the agent gave up waiting for.
        while "sql" in (message := self._inbox.get()):
            pass
        self._is_asking = True
        return message.get("request")

    def execute_sql(self, sql: str) -> Rows:
        """Run one read-only query, and return its rows."""
        if not isinstance(sql, str):
            raise TypeError(f"execute_sql takes the text of a query, not {type(sql).__name__}")
        with self._lock:
            if not self._is_asking:
                raise QueryError("execute_sql was called after the reply was given")
            self.send({"sql": sql})
            execution = self._inbox.get()
        if execution["result"] is None:
            raise QueryError(execution["error"])
        return Rows(execution["result"])

    def conclude(self, outcome: dict[str, Any]) -> None:
        with self._lock:
            self._is_asking = False
            self.send(outcome)

    def send(self, message: dict[str, Any]) -> None:
        self._output.write(f"\n{json.dumps(message)}\n".encode())
        self._output.flush()

    def _listen(self) -> None:
        for line in self._input:
            with suppress(ValueError):
                self._inbox.put(json.loads(line))


def _answer(complete: Complete, request: dict[str, Any], parent: _Parent) -> dict[str, Any]:
    try:
        reply = complete(Fields(request, budget=Fields(request["budget"])), parent.execute_sql)
        if inspect.isawaitable(reply):
            reply = _event_loop().run_until_complete(_awaited(reply))
        return {"reply": reply_text(reply)[: limits.MAX_REPLY_BYTES + 1]}
    except BaseException as error:
        return describe_failure(error)


async def _awaited(reply: Awaitable[Any]) -> Any:
    return await reply


@cache
def _event_loop() -> "AbstractEventLoop":
    """One loop for every question: an SDK's async client is tied to the loop it first ran on."""
    import asyncio

    return asyncio.new_event_loop()
