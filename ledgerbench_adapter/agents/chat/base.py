"""One shape for every vendor's chat API."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any
from urllib.parse import parse_qsl

from ledgerbench_adapter.agents.addresses import split_secrets
from ledgerbench_adapter.agents.base import AgentFault, TransportFault, Turn
from ledgerbench_adapter.agents.certificates import check_certificate_file
from ledgerbench_adapter.agents.transport import CONNECT_SECONDS, status_fault, with_retries
from ledgerbench_adapter.agents.waiting import finish_in_time
from ledgerbench_adapter.formats.wire import Usage

# In the vendor's own format.
Message = dict[str, Any]
# The SDKs insist on a key, which local servers ignore.
NO_KEY = "unused"


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: Any


@dataclass(frozen=True)
class Reply:
    text: str
    calls: tuple[ToolCall, ...]
    usage: Usage
    message: Message
    """To append to the conversation."""
    is_cut_short: bool = False


class ChatModel(ABC):
    def __init__(
        self,
        sdk: ModuleType,
        new_client: Callable[..., Any],
        name: str,
        base_url: str | None,
        parameters: dict[str, Any],
    ) -> None:
        check_certificate_file()
        # The SDKs would add their paths after the query, so it is given apart.
        address, _, query = (base_url or "").partition("?")
        self._sdk = sdk
        self._client = new_client(
            base_url=address or None, default_query=dict(parse_qsl(query)), max_retries=0
        )
        self.name = name
        self.parameters = parameters
        self.endpoint, in_address = split_secrets(f"{self._client.base_url}?{query}")
        keys = (self._client.api_key, getattr(self._client, "auth_token", None), *in_address)
        self.secrets = tuple(key for key in keys if key and key != NO_KEY)

    def reply(
        self, system: str, messages: list[Message], tools: Sequence[Tool], turn: Turn
    ) -> Reply:
        def send() -> Reply:
            timeout = self._sdk.Timeout(turn.seconds_left(), connect=CONNECT_SECONDS)
            return self._send(system, messages, tools, timeout)

        is_opening = len(messages) == 1
        return with_retries(lambda: self._translated(send, turn, is_opening), turn)

    @abstractmethod
    def tool_results(self, results: Sequence[tuple[ToolCall, str]]) -> list[Message]: ...

    def close(self) -> None:
        self._client.close()

    @abstractmethod
    def _send(
        self, system: str, messages: list[Message], tools: Sequence[Tool], timeout: Any
    ) -> Reply: ...

    def _translated(self, send: Callable[[], Reply], turn: Turn, is_opening: bool) -> Reply:
        """Both SDKs name their errors alike."""
        try:
            return finish_in_time(send, turn)
        except self._sdk.APIStatusError as error:
            fault = status_fault(error.status_code, error.response.headers, error.response.text)
            # Before the model has said anything, a rejection is about the set-up.
            if is_opening and isinstance(fault, AgentFault):
                fault = TransportFault(str(fault), retry=False)
            raise fault from error
        except self._sdk.APIConnectionError as error:
            if type(error.__cause__).__name__ == "ReadTimeout":
                raise turn.timed_out() from error
            if type(error.__cause__).__name__ == "LocalProtocolError":
                # The cause quotes the header, and so the key.
                message = "the request cannot be sent. Check the key for spaces and line breaks"
                raise TransportFault(message, retry=False) from None
            raise TransportFault(f"no connection: {error.__cause__ or error}") from error
        except (self._sdk.APIError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise TransportFault(f"the server's reply is not a chat reply: {error}") from error
