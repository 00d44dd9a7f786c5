"""The SDK's asynchronous client, on a thread of its own, behind calls that keep to a clock."""

import asyncio
import logging
import time
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from mcp import Client
from mcp.types import CallToolResult, Tool

from ledgerbench_adapter.agents.base import Cancelled, Turn
from ledgerbench_adapter.agents.mcp_client.link import Link
from ledgerbench_adapter.agents.waiting import POLL_SECONDS, in_background

START_SECONDS = 60.0
_CLOSE_SECONDS = 2.0

# Each fault is reported with its item. The SDK would print it too, with a traceback.
logging.getLogger("mcp").addHandler(logging.NullHandler())


class Connection:
    def __init__(self, link: Link) -> None:
        self.link = link
        self._tools: Future[list[Tool]] = Future()
        self._closing: Future[None] = Future()
        self._session = in_background(lambda: asyncio.run(self._hold_until_closed()))

    def tools(self, turn: Turn) -> list[Tool]:
        """Wait for the server to start."""
        patience = max(START_SECONDS, turn.timeout_s)
        deadline = time.monotonic() + patience
        while not self._has_settled(self._tools):
            if turn.stopping.is_set():
                raise Cancelled
            if time.monotonic() > deadline:
                raise self.link.start_fault(TimeoutError(f"no reply within {patience:g} s"))
        if not self._tools.done():
            raise self.link.start_fault(self._failure())
        return self._tools.result()

    def call(self, tool: str, arguments: dict[str, Any], turn: Turn) -> CallToolResult:
        calling = self._client.call_tool(tool, arguments)
        try:
            result = asyncio.run_coroutine_threadsafe(calling, self._loop)
        except RuntimeError as error:
            calling.close()
            raise self.link.call_fault(self._failure()) from error
        while not self._has_settled(result):
            turn.check()
        if result.done() and not result.cancelled() and not result.exception():
            return result.result()
        if turn.stopping.is_set():
            raise Cancelled
        own = result.exception() if result.done() and not result.cancelled() else None
        raise self.link.call_fault(own or self._failure())

    def is_open(self) -> bool:
        return not self._session.done() and self.link.is_open()

    def close(self) -> None:
        self._closing.cancel()
        self.link.close()
        wait([self._session], _CLOSE_SECONDS)

    def _has_settled(self, future: "Future[Any]") -> bool:
        return bool(wait([future, self._session], POLL_SECONDS, FIRST_COMPLETED).done)

    def _failure(self) -> BaseException:
        error = self._session.exception() if wait([self._session], _CLOSE_SECONDS).done else None
        while inner := getattr(error, "exceptions", None):
            error = inner[0]
        return error or ConnectionError("the connection was closed")

    async def _hold_until_closed(self) -> None:
        self._loop = asyncio.get_running_loop()
        holding = asyncio.create_task(self._hold())
        asyncio.wrap_future(self._closing).add_done_callback(lambda _: holding.cancel())
        await holding

    async def _hold(self) -> None:
        # The reply is checked against the response format, which matters more than its schema.
        async with Client(self.link.transport(), cache=None, validate_tool_results=False) as client:
            self._client = client
            page = await client.list_tools()
            tools = list(page.tools)
            while page.next_cursor:
                page = await client.list_tools(cursor=page.next_cursor)
                tools += page.tools
            self._tools.set_result(tools)
            await asyncio.Event().wait()
