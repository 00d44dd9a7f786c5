"""What an agent is given and what it must do, and the clock that it is kept to."""

import os
import re
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import TypeVar

import tenacity

from ledgerbench_adapter.agents.failures import AgentFault, Cancelled, TransportFault
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Book, Request, Response, Usage
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.workspace import Workspace

Result = TypeVar("Result")
CONNECT_SECONDS = 10.0
LONGEST_WAIT_SECONDS = 120.0
BACKOFF = tenacity.wait_exponential(multiplier=0.5, max=20) + tenacity.wait_random(0, 0.25)

POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Environment:
    """That of an agent's process: ours, less what opens the warehouse."""

    withheld: frozenset[str] = frozenset()

    def variables(self) -> dict[str, str]:
        return {name: value for name, value in os.environ.items() if name not in self.withheld}

    def hint(self, log: str) -> str:
        """To follow the news of a crash. A log need not name the variable that was missed."""
        names = sorted(self.withheld.intersection(re.findall(r"\w+", log)) or self.withheld)
        if not names:
            return ""
        return (
            f" (withheld, to protect the warehouse: {', '.join(names)}; "
            f"if it is needed, pass --agent-env {names[0] if len(names) == 1 else 'NAME'})"
        )


INHERITED = Environment()


@dataclass(frozen=True)
class Setup:
    """What every kind of agent is made from."""

    spec: str
    """As in `--agent`."""
    settings: Settings
    environment: Environment = INHERITED
    workspace: Workspace | None = None
    items: Mapping[str, Item] = field(default_factory=dict)

    @property
    def argument(self) -> str:
        """What follows the colon."""
        return self.spec.partition(":")[2]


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
    cache_surcharge: float = 0
    """What a vendor's cache added to the bill, in tokens of input. A saving is negative."""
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
    is_recorded: bool = False
    """Its replies cost nothing, and to ask again would change none."""

    def __init__(self, setup: Setup) -> None:
        self.name = setup.spec

    @abstractmethod
    def ask(self, request: Request, turn: Turn) -> Response: ...

    def close(self) -> None:  # noqa: B027
        """Release whatever the agent holds."""


def with_retries(call: Callable[[], Result], turn: Turn) -> Result:
    """Failed attempts, and the waits between them, are not charged to the agent's clock."""
    spent = time.monotonic() - turn.started

    def attempt() -> Result:
        turn.started = time.monotonic() - spent
        turn.check()
        return call()

    def sleep(seconds: float) -> None:
        if turn.stopping.wait(seconds):
            raise Cancelled

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_is_worth_retrying),
        stop=tenacity.stop_after_attempt(turn.retries + 1),
        wait=_wait,
        sleep=sleep,
        reraise=True,
    )
    return retrying(attempt)


def _is_worth_retrying(error: BaseException) -> bool:
    return (
        isinstance(error, TransportFault)
        and error.retry
        and error.retry_after <= LONGEST_WAIT_SECONDS
    )


def _wait(state: tenacity.RetryCallState) -> float:
    fault = state.outcome.exception() if state.outcome else None
    return max(BACKOFF(state), fault.retry_after if isinstance(fault, TransportFault) else 0)


def finish_in_time(call: Callable[[], Result], turn: Turn) -> Result:
    """A socket's time limit starts again with each byte, so a slow drip would outlast it."""
    future = in_background(call)
    while not wait([future], POLL_SECONDS).done:
        turn.check()
    return future.result()


def in_background(call: Callable[[], Result]) -> "Future[Result]":
    """On a daemon thread, so that a call which never returns cannot hold up the exit."""
    future: Future[Result] = Future()

    def work() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future


def missing_extra(name: str) -> InputError:
    """Each extra is named after the SDK that it installs."""
    return InputError(
        f"This needs the package `{name}`. Install ledgerbench-dbt with its [{name}] extra, "
        f"or run `pip install {name}`."
    )
