"""An MCP server as a process, over its standard streams."""

import subprocess
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import wait
from contextlib import asynccontextmanager, suppress
from typing import IO, Any, cast

import anyio
import psutil
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp.shared.exceptions import ConnectionClosedError
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from ledgerbench_adapter.agents import processes
from ledgerbench_adapter.agents.base import AgentFault, TransportFault
from ledgerbench_adapter.agents.environment import Environment
from ledgerbench_adapter.agents.mcp_client.link import (
    MAX_MESSAGE_BYTES,
    QUOTED_LENGTH,
    Link,
    decoded,
)
from ledgerbench_adapter.agents.replies import oversized
from ledgerbench_adapter.agents.waiting import in_background
from ledgerbench_adapter.errors import InputError

_GRACE_SECONDS = 1.0


class ProcessLink(Link):
    """The SDK's own stdio transport reads a line of any length, and spares a crash's children."""

    def __init__(
        self, command: list[str], environment: Environment, has_worked: Callable[[], bool]
    ) -> None:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self._process = processes.start_command(command, environment, "mcp", "--agent", **pipes)
        self._stdin = cast(IO[bytes], self._process.stdin)
        self._stdout = cast(IO[bytes], self._process.stdout)
        self._environment = environment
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
            return str(error)[:QUOTED_LENGTH]
        log = self._log.text(_GRACE_SECONDS)
        return f"it {processes.describe_exit(self._process.returncode, log, self._environment)}"

    def _watch(self) -> None:
        self._process.wait()
        processes.end(self._process)

    async def _read(self, deliver: ObjectSendStream[SessionMessage]) -> None:
        async with deliver:
            while line := await _off_loop(lambda: self._stdout.readline(MAX_MESSAGE_BYTES)):
                if len(line) == MAX_MESSAGE_BYTES:
                    self._flood = oversized(decoded(line[:QUOTED_LENGTH]))
                    return
                # Servers print by mistake, and other clients forgive it.
                with suppress(ValueError, anyio.BrokenResourceError):
                    message = jsonrpc_message_adapter.validate_json(decoded(line), by_name=False)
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
