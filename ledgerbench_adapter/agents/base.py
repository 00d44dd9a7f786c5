"""What the runner asks of an agent, and the ways in which an agent can fail."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Book, Request, Response, Usage


class AgentFault(Exception):
    """The agent's own failure: a time-out, a crash or a malformed reply. It is graded."""

    def __init__(self, message: str, raw_reply: str | None = None) -> None:
        super().__init__(message)
        self.raw_reply = raw_reply


class NoAnswer(AgentFault):
    """A file of recorded answers has none for this item."""


class TransportFault(Exception):
    """The agent could not be reached, which says nothing about how good it is."""

    def __init__(self, message: str, *, retry: bool = True, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry = retry
        self.retry_after = retry_after


class AccessDenied(TransportFault):
    """A 401 or a 403: every other question would get the same."""

    def __init__(self, message: str) -> None:
        super().__init__(message, retry=False)


class Cancelled(Exception):
    """The run is stopping, so this question leaves no trace."""


@dataclass
class Turn:
    """One question's clock and budget. Only the built-in agents may look at the item."""

    item_id: str
    book: Book
    timeout_s: float
    retries: int = 3
    max_calls: int = 0
    run_query: Callable[[str, float], Execution] | None = None
    stopping: threading.Event = field(default_factory=threading.Event)
    started: float = field(default_factory=time.monotonic)
    calls: list[Execution] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    item: Item | None = None

    def execute_sql(self, sql: str) -> Execution:
        """The agent's read-only SQL tool. Each call counts against the budget, failed or not."""
        self.check()
        if self.run_query is None or len(self.calls) >= self.max_calls:
            raise self.over_budget()
        self.calls.append(self.run_query(sql, self.seconds_left()))
        return self.calls[-1]

    def seconds_left(self) -> float:
        return self.timeout_s - (time.monotonic() - self.started)

    def check(self) -> None:
        """Raise if the agent should not go on."""
        if self.stopping.is_set():
            raise Cancelled
        if self.seconds_left() <= 0:
            raise self.timed_out()

    def timed_out(self) -> AgentFault:
        return AgentFault(f"timed out: no reply within {self.timeout_s:g} s")

    def over_budget(self) -> AgentFault:
        return AgentFault(f"spent its budget: it made more than {self.max_calls} SQL calls")


class Agent(ABC):
    """`ask` is called from several threads at once."""

    name: str
    model: str | None = None
    endpoint: str | None = None
    prompt_version: str | None = None
    parameters: Mapping[str, str] = MappingProxyType({})
    """Whatever else changes its answers. With the above, it goes into the run's profile."""
    secrets: tuple[str, ...] = ()
    """Texts that must reach no trace, report or log."""
    options_used: tuple[str, ...] = ()
    """The fields of `ServiceSettings` that it acts on."""
    reads_books: bool = True
    """False spares the work of cutting an excerpt for each question."""

    @abstractmethod
    def ask(self, request: Request, turn: Turn) -> Response: ...

    def close(self) -> None:  # noqa: B027
        """Release whatever the agent holds."""
