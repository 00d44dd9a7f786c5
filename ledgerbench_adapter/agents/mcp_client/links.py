"""The two ways to an MCP server: a process's standard streams, and streamable HTTP."""

import subprocess
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import wait
from contextlib import asynccontextmanager, suppress
from typing import IO, Any, cast

import anyio
import httpx2
import psutil
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents import processes
from ledgerbench_adapter.agents.base import AgentFault, TransportFault
from ledgerbench_adapter.agents.mcp_client.connection import Link
from ledgerbench_adapter.agents.replies import oversized
from ledgerbench_adapter.agents.transport import CONNECT_SECONDS, status_fault
from ledgerbench_adapter.agents.waiting import in_background
from ledgerbench_adapter.errors import InputError

# A message may hold the reply twice, as text and as structure, and both are escaped.
_MAX_MESSAGE_BYTES = 8 * limits.MAX_REPLY_BYTES
_KEPT = 2_000
_GRACE_SECONDS = 1.0


class ProcessLink(Link):
    """The SDK's own stdio transport reads a line of any length, and spares a crash's children."""

    def __init__(self, command: list[str], has_worked: Callable[[], bool]) -> None:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        try:
            self._process = processes.start(command, **pipes)
        except OSError as error:
            raise InputError(
                f"--agent mcp: {command[0]} cannot be started: {error.strerror}. "
                "Name its interpreter too, as in 'mcp:python my_server.py'."
            ) from error
        self._stdin = cast(IO[bytes], self._process.stdin)
        self._stdout = cast(IO[bytes], self._process.stdout)
        self._has_worked = has_worked
        self._flood: AgentFault | None = None
        self._log = b""
        self._children: list[psutil.Process] = []
        self._grace_ends = 0.0
        self._logging = in_background(self._keep_end_of_log)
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
            f"the MCP server failed: {self._describe(error)}", _text(self._log) or None
        )

    def is_open(self) -> bool:
        return not self._exit.done()

    def hang_up(self) -> None:
        # Once the server has gone, nothing leads to a child that left its process group.
        with suppress(psutil.Error):
            if self.is_open():
                self._children = psutil.Process(self._process.pid).children(recursive=True)
        with suppress(OSError):
            self._stdin.close()
        self._grace_ends = time.monotonic() + _GRACE_SECONDS

    def close(self) -> None:
        if not wait([self._exit], max(0, self._grace_ends - time.monotonic())).done:
            processes.end(self._process)
        for child in self._children:
            with suppress(psutil.Error):
                child.kill()
        # Closing waits for a read, and a process beyond our reach may hold the other end.
        in_background(self._stdin.close)
        in_background(self._stdout.close)

    def _describe(self, error: BaseException) -> str:
        if isinstance(error, ConnectionClosedError):
            wait([self._exit, self._logging], _GRACE_SECONDS)
        if self.is_open():
            return str(error)[:_KEPT]
        last_line = "".join(f": {line}" for line in _text(self._log).splitlines()[-1:])
        return f"it exited with status {self._process.returncode}{last_line}"

    def _watch(self) -> None:
        self._process.wait()
        processes.end(self._process)

    def _keep_end_of_log(self) -> None:
        with cast(IO[bytes], self._process.stderr) as stream:
            while chunk := stream.readline(65_536):
                self._log = (self._log + chunk)[-_KEPT:]

    async def _read(self, deliver: ObjectSendStream[SessionMessage]) -> None:
        async with deliver:
            while line := await _off_loop(lambda: self._stdout.readline(_MAX_MESSAGE_BYTES)):
                if len(line) == _MAX_MESSAGE_BYTES:
                    self._flood = oversized(_text(line[:_KEPT]))
                    return
                # Servers print by mistake, and other clients forgive it.
                with suppress(ValueError, anyio.BrokenResourceError):
                    message = jsonrpc_message_adapter.validate_json(_text(line), by_name=False)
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


class HttpLink(Link):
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
            return TransportFault(f"no connection: {error}")
        return AgentFault(f"the MCP server failed: {str(error)[:_KEPT]}")

    async def _inspect(self, response: httpx2.Response) -> None:
        """The SDK hides the status, which is what tells a bad network from a bad agent."""
        response.stream = _Capped(cast(httpx2.AsyncByteStream, response.stream), self._flooded)
        if response.request.method == "POST":
            self._fault = None
            if response.is_error:
                body = _text((await response.aread())[:_KEPT])
                self._fault = status_fault(response.status_code, response.headers, body)

    def _flooded(self, beginning: bytes) -> None:
        self._fault = oversized(_text(beginning))


class _Capped(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, flooded: Callable[[bytes], None]) -> None:
        self._stream = stream
        self._flooded = flooded

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size, beginning = 0, b""
        async for chunk in self._stream:
            size += len(chunk)
            beginning = beginning or chunk[:_KEPT]
            if size > _MAX_MESSAGE_BYTES:
                self._flooded(beginning)
                raise httpx2.ReadError("the reply is too long")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _off_loop(read: Callable[[], bytes]) -> bytes:
    with suppress(OSError, ValueError):
        return await anyio.to_thread.run_sync(read, abandon_on_cancel=True)
    return b""


def _text(content: bytes) -> str:
    return content.decode("utf-8", "replace").strip()
