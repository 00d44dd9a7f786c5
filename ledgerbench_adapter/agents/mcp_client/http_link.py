"""An MCP server at an address, over streamable HTTP."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, cast

import httpx2
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError

from ledgerbench_adapter.agents.base import AgentFault, TransportFault
from ledgerbench_adapter.agents.mcp_client.link import (
    MAX_MESSAGE_BYTES,
    QUOTED_LENGTH,
    Link,
    decoded,
)
from ledgerbench_adapter.agents.replies import oversized
from ledgerbench_adapter.agents.transport import CONNECT_SECONDS, status_fault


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
        return AgentFault(f"the MCP server failed: {str(error)[:QUOTED_LENGTH]}")

    async def _inspect(self, response: httpx2.Response) -> None:
        """The SDK hides the status, which is what tells a bad network from a bad agent."""
        response.stream = _Capped(cast(httpx2.AsyncByteStream, response.stream), self._flooded)
        if response.request.method == "POST":
            self._fault = None
            if response.is_error:
                body = decoded((await response.aread())[:QUOTED_LENGTH])
                self._fault = status_fault(response.status_code, response.headers, body)

    def _flooded(self, beginning: bytes) -> None:
        self._fault = oversized(decoded(beginning))


class _Capped(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, flooded: Callable[[bytes], None]) -> None:
        self._stream = stream
        self._flooded = flooded

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size, beginning = 0, b""
        async for chunk in self._stream:
            size += len(chunk)
            beginning = beginning or chunk[:QUOTED_LENGTH]
            if size > MAX_MESSAGE_BYTES:
                self._flooded(beginning)
                raise httpx2.ReadError("the reply is too long")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
