"""What the warehouses' own analysts share: a host, the profile's credentials, a fixed protocol."""

import os
import threading
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from ledgerbench_adapter.agents.base import Agent, Setup, Turn
from ledgerbench_adapter.agents.failures import AgentFault, TransportFault
from ledgerbench_adapter.agents.web import WebClient, is_web_address
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.base import describe_invalid
from ledgerbench_adapter.formats.wire import Response

Reply = TypeVar("Reply", bound=BaseModel)
Conversation = TypeVar("Conversation")
_THIS_MACHINE = ("127.0.0.1", "localhost", "::1")


class HostedAgent(Agent, Generic[Conversation]):
    """It has a rulebook of its own, so it is sent the question alone."""

    options_used: tuple[str, ...] = ("base_url", "headers")
    reads_books = False

    def __init__(self, setup: Setup, host: str, host_variable: str) -> None:
        self.name = setup.spec
        url = setup.settings.base_url or host
        if not url:
            raise InputError(
                f"--agent {self.name}: the dbt target does not say where the service is. "
                f"Set {host_variable}, or pass --base-url."
            )
        url = url if "://" in url else f"https://{url}"
        if not is_web_address(url):
            raise InputError(f"--agent {self.name}: its host is not valid. Pass --base-url.")
        self._client = WebClient(url, setup.settings.headers)
        if self._client.url.scheme == "http" and self._client.url.host not in _THIS_MACHINE:
            raise InputError("--base-url: http:// would send the token in clear. Use https://.")
        self.endpoint, self.secrets = self._client.address, self._client.secrets
        self._has_own_header = "authorization" in map(str.lower, setup.settings.headers)
        self._follows_up = setup.settings.follow_up
        # A follow-up comes on the lane that asked the question, and begins with the question.
        self._waiting: dict[tuple[int, str], Conversation] = {}

    def close(self) -> None:
        self._client.close()

    @abstractmethod
    def _authorization(self) -> Mapping[str, str]: ...

    def _token(self, from_profile: str | None, variable: str, remedy: str) -> str:
        token = (from_profile or os.environ.get(variable, "")).strip()
        if not (token or self._has_own_header):
            raise InputError(
                f"--agent {self.name}: the dbt target has no {remedy}. "
                f"Set {variable} to a personal access token."
            )
        if not (token.isascii() and token.isprintable()):
            raise InputError(f"--agent {self.name}: the token holds a line break or is not ASCII.")
        self.secrets += (token,) if token else ()
        return token

    def _call(
        self, kind: type[Reply], method: str, path: str, turn: Turn, body: Any = None
    ) -> Reply:
        """We wrote the request, so one that is rejected says nothing about the analyst."""
        url = self._client.url.copy_with(path=self._client.url.path.rstrip("/") + path)
        headers = {} if self._has_own_header else self._authorization()
        try:
            reply = self._client.send(method, url, turn, body, headers)
            return kind.model_validate_json(reply.text or "{}")
        except ValidationError as error:
            problem = f"{self.endpoint} broke its protocol: {describe_invalid(kind, error)}"
            raise TransportFault(problem, retry=False) from error
        except AgentFault as fault:
            turn.check()
            raise TransportFault(f"{self.name}: {fault}", retry=False) from fault

    def _keep(self, question: str, response: Response, conversation: Conversation) -> bool:
        """Whether a follow-up may come, and so the conversation was kept."""
        if is_kept := self._follows_up and not (response.sql or response.queries):
            self._waiting[threading.get_ident(), question] = conversation
        return is_kept

    def _resume(self, question: str) -> tuple[Conversation | None, str]:
        """The conversation that this goes on with, if any, and what is left to say."""
        first, _, told = question.rpartition("\n\n")
        conversation = self._waiting.pop((threading.get_ident(), first), None)
        return conversation, question if conversation is None else told


def profile_of(setup: Setup, adapter: str) -> dict[str, Any]:
    """The dbt target's fields, if it is on that warehouse."""
    credentials = setup.workspace.target.profile.credentials if setup.workspace else None
    return vars(credentials) if credentials and credentials.type == adapter else {}
