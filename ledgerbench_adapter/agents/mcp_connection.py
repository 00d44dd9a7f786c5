"""An MCP connection: the SDK's asynchronous client, behind calls that keep to a clock."""

import asyncio
import logging
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import IO, Any, cast

import anyio
import httpx2
import psutil
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError
from mcp.shared.message import SessionMessage
from mcp.types import CallToolResult, Tool, jsonrpc_message_adapter

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents import processes
from ledgerbench_adapter.agents.base import CONNECT_SECONDS, POLL_SECONDS, Turn, in_background
from ledgerbench_adapter.agents.failures import (
    AgentFault,
    Cancelled,
    TransportFault,
    connection_fault,
    exit_fault,
    oversized,
    status_fault,
)
from ledgerbench_adapter.agents.processes import Command
from ledgerbench_adapter.errors import InputError

# A message may hold the reply twice, as text and as structure, and both are escaped.
_MAX_MESSAGE_BYTES = 8 * limits.MAX_REPLY_BYTES
_QUOTED_LENGTH = 2_000

START_SECONDS = 60.0
_CLOSE_SECONDS = 2.0

# Each fault is reported with its item. The SDK would print it too, with a traceback.
logging.getLogger("mcp").addHandler(logging.NullHandler())

_GRACE_SECONDS = 1.0


class Link(ABC):
    """A way to a server. It knows more about a failure than the SDK passes on."""

    @abstractmethod
    def transport(self) -> AbstractAsyncContextManager[Any]: ...

    @abstractmethod
    def start_fault(self, error: BaseException) -> Exception: ...

    @abstractmethod
    def call_fault(self, error: BaseException) -> Exception: ...

    def is_open(self) -> bool:
        return True

    def hang_up(self) -> None:  # noqa: B027
        """Let a healthy server wind down before `close`."""

    def close(self) -> None:  # noqa: B027
        """Release whatever the link holds."""


def _decoded(content: bytes) -> str:
    return content.decode("utf-8", "replace").strip()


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


class HttpLink(Link):
    """A server at an address, over streamable HTTP."""

    def __init__(self, url: str, headers: dict[str, str]) -> None:
        self._url = url
        self._headers = headers
        self._fault: Exception | None = None

    @asynccontextmanager
    async def transport(self) -> AsyncIterator[Any]:
        async with (
            httpx2.AsyncClient(
                # Uncompressed, so that the bytes counted are the bytes held.
                headers={"Accept-Encoding": "identity", **self._headers},
                timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
                event_hooks={"response": [self._inspect]},
            ) as client,
            streamable_http_client(
                self._url,
                http_client=client,
                max_sse_event_size=None,
                keep_open_on_network_error=True,
            ) as streams,
        ):
            yield streams

    def start_fault(self, error: BaseException) -> Exception:
        fault = self.call_fault(error)
        if isinstance(fault, TransportFault):
            return fault
        message = f"the address does not serve MCP over streamable HTTP: {fault}"
        return TransportFault(message, retry=False)

    def call_fault(self, error: BaseException) -> Exception:
        if isinstance(error, SessionNotFoundError):
            return TransportFault("the MCP server has forgotten the session")
        if self._fault:
            return self._fault
        if isinstance(error, ConnectionClosedError | httpx2.RequestError | OSError):
            return connection_fault(error, "no connection")
        return AgentFault(f"the MCP server failed: {str(error)[:_QUOTED_LENGTH]}")

    async def _inspect(self, response: httpx2.Response) -> None:
        """The SDK hides the status, which is what tells a bad network from a bad agent."""
        response.stream = _Capped(cast(httpx2.AsyncByteStream, response.stream), self._flooded)
        if response.request.method == "POST":
            self._fault = None
            if response.is_error:
                body = _decoded((await response.aread())[:_QUOTED_LENGTH])
                self._fault = status_fault(response.status_code, response.headers, body)

    def _flooded(self, beginning: bytes) -> None:
        self._fault = oversized(_decoded(beginning))


class _Capped(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, flooded: Callable[[bytes], None]) -> None:
        self._stream = stream
        self._flooded = flooded

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size, beginning = 0, b""
        async for chunk in self._stream:
            size += len(chunk)
            beginning = beginning or chunk[:_QUOTED_LENGTH]
            if size > _MAX_MESSAGE_BYTES:
                self._flooded(beginning)
                raise httpx2.ReadError("the reply is too long")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


class ProcessLink(Link):
    """The SDK's own stdio transport reads a line of any length, and spares a crash's children."""

    def __init__(self, command: Command, has_worked: Callable[[], bool]) -> None:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self._process = command.start(**pipes)
        self._stdin = cast(IO[bytes], self._process.stdin)
        self._stdout = cast(IO[bytes], self._process.stdout)
        self._environment = command.environment
        self._has_worked = has_worked
        self._flood: AgentFault | None = None
        self._children: list[psutil.Process] = []
        self._grace_ends = 0.0
        self._log = processes.LogTail(cast(IO[bytes], self._process.stderr))
        self._exit = in_background(self._watch)

    @asynccontextmanager
    async def transport(self) -> AsyncIterator[Any]:
        deliver, incoming = anyio.create_memory_object_stream[SessionMessage]()
        outgoing, collect = anyio.create_memory_object_stream[SessionMessage]()
        with deliver, incoming, outgoing, collect:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._read, deliver)
                tasks.start_soon(self._write, collect)
                yield incoming, outgoing
                tasks.cancel_scope.cancel()

    def start_fault(self, error: BaseException) -> Exception:
        message = f"the MCP server did not start: {self._describe(error)}"
        if self._has_worked():
            return TransportFault(message)
        return InputError(
            f"--agent mcp: {message}. Check that the command serves MCP over stdio. "
            "If only one copy can run at a time, add --concurrency 1."
        )

    def call_fault(self, error: BaseException) -> Exception:
        return self._flood or AgentFault(
            f"the MCP server failed: {self._describe(error)}", self._log.text() or None
        )

    def is_open(self) -> bool:
        return not self._exit.done()

    def hang_up(self) -> None:
        self._children = processes.descendants(self._process)
        with suppress(OSError):
            self._stdin.close()
        self._grace_ends = time.monotonic() + _GRACE_SECONDS

    def close(self) -> None:
        if not wait([self._exit], max(0, self._grace_ends - time.monotonic())).done:
            processes.end(self._process)
        processes.kill_all(self._children)
        # Closing waits for a read, and a process beyond our reach may hold the other end.
        in_background(self._stdin.close)
        in_background(self._stdout.close)

    def _describe(self, error: BaseException) -> str:
        if isinstance(error, ConnectionClosedError):
            wait([self._exit], _GRACE_SECONDS)
        if self.is_open():
            return str(error)[:_QUOTED_LENGTH]
        log = self._log.text(_GRACE_SECONDS)
        return str(exit_fault("it", self._process.returncode, log, self._environment.hint(log)))

    def _watch(self) -> None:
        self._process.wait()
        processes.end(self._process)

    async def _read(self, deliver: ObjectSendStream[SessionMessage]) -> None:
        async with deliver:
            while line := await _off_loop(lambda: self._stdout.readline(_MAX_MESSAGE_BYTES)):
                if len(line) == _MAX_MESSAGE_BYTES:
                    self._flood = oversized(_decoded(line[:_QUOTED_LENGTH]))
                    return
                # Servers print by mistake, and other clients forgive it.
                with suppress(ValueError, anyio.BrokenResourceError):
                    message = jsonrpc_message_adapter.validate_json(_decoded(line), by_name=False)
                    await deliver.send(SessionMessage(message))

    async def _write(self, collect: ObjectReceiveStream[SessionMessage]) -> None:
        async for each in collect:
            line = each.message.model_dump_json(by_alias=True, exclude_unset=True)
            await anyio.to_thread.run_sync(self._send, line, abandon_on_cancel=True)

    def _send(self, line: str) -> None:
        # A server that has gone is noticed by the reader.
        with suppress(OSError, ValueError):
            self._stdin.write(f"{line}\n".encode())
            self._stdin.flush()


async def _off_loop(read: Callable[[], bytes]) -> bytes:
    with suppress(OSError, ValueError):
        return await anyio.to_thread.run_sync(read, abandon_on_cancel=True)
    return b""
