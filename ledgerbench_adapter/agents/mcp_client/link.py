"""What a connection needs of a way to an MCP server."""

from abc import ABC, abstractmethod
from contextlib import AbstractAsyncContextManager
from typing import Any

from ledgerbench_adapter import limits

# A message may hold the reply twice, as text and as structure, and both are escaped.
MAX_MESSAGE_BYTES = 8 * limits.MAX_REPLY_BYTES
QUOTED_LENGTH = 2_000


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


def decoded(content: bytes) -> str:
    return content.decode("utf-8", "replace").strip()
