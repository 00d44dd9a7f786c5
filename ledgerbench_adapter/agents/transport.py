"""Tell a bad network from a bad agent, and retry the network."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TypeVar

import tenacity

from ledgerbench_adapter.agents.base import (
    AccessDenied,
    AgentFault,
    Cancelled,
    TransportFault,
    Turn,
)

Result = TypeVar("Result")
CONNECT_SECONDS = 10.0
LONGEST_WAIT_SECONDS = 120.0
BACKOFF = tenacity.wait_exponential(multiplier=0.5, max=20) + tenacity.wait_random(0, 0.25)
_BODY_KEPT = 300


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


def status_fault(status: int, headers: Mapping[str, str], body: str) -> Exception:
    """The fault that an HTTP status other than success stands for."""
    message = f"HTTP {status}: {' '.join(body.split())[:_BODY_KEPT]}".rstrip(": ")
    if status in (401, 403):
        return AccessDenied(f"{message}. Check the key or token")
    if status in (408, 429) or status >= 500:
        return TransportFault(message, retry_after=_seconds_to_wait(headers.get("retry-after", "")))
    if status in (400, 413, 422):
        return AgentFault(f"the agent rejected the question with {message}", body)
    return TransportFault(f"{message}. Check the address", retry=False)


def _is_worth_retrying(error: BaseException) -> bool:
    return (
        isinstance(error, TransportFault)
        and error.retry
        and error.retry_after <= LONGEST_WAIT_SECONDS
    )


def _wait(state: tenacity.RetryCallState) -> float:
    fault = state.outcome.exception() if state.outcome else None
    return max(BACKOFF(state), fault.retry_after if isinstance(fault, TransportFault) else 0)


def _seconds_to_wait(retry_after: str) -> float:
    """`Retry-After` holds seconds or a date."""
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError, TypeError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return 0.0
