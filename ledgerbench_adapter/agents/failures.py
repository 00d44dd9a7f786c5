"""Class a failure: the agent's fault, which is graded, or an outage, which never is.

A Python agent's process imports this too, so it imports nothing heavy.
"""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents.notices import is_credit_spent, is_notice

STOPPED = "the model was stopped"

# By name, so that no SDK is imported: Python's own, requests, httpx, aiohttp and the model SDKs.
_UNREACHABLE = {
    "APIConnectionError",
    "ClientConnectionError",
    "ConnectTimeout",
    "ConnectionError",
    "NetworkError",
    "RemoteProtocolError",
    "gaierror",
}
# A slow reply is the agent's own fault, and a broken pipe is usually to a process of its own.
_NOT_PLAINLY = {"APITimeoutError", "BrokenPipeError", "SocketTimeoutError"}
_CAUSES_FOLLOWED = 10
_BODY_KEPT = 300
_SUMMARY_KEPT = 500
_KEPT_OF_AN_OVERSIZED_REPLY = 2_000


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
    """A 401, a 403 or spent credit: every other question would get the same."""

    def __init__(self, message: str) -> None:
        super().__init__(message, retry=False)


class Cancelled(Exception):
    """The run is stopping, so this question leaves no trace."""


def status_fault(status: int, headers: Mapping[str, str], body: str) -> Exception:
    """The fault that an HTTP status other than success stands for."""
    message = f"HTTP {status}: {_excerpt(body)}".rstrip(": ")
    is_outage = status in (408, 429) or status >= 500 or is_notice(body)
    if status == 402 or (is_outage and is_credit_spent(body)):
        return AccessDenied(f"{message}. Add credit to the account")
    if status in (401, 403) and not is_outage:
        return AccessDenied(f"{message}. Check the key or token")
    advice = headers.get("x-should-retry")
    if is_outage or advice == "true":
        return TransportFault(message, retry=advice != "false", retry_after=_wait_asked(headers))
    if status in (400, 413, 422):
        return AgentFault(f"the agent rejected the question with {message}", body)
    return TransportFault(f"{message}. Check the address", retry=False)


def unless_outage(reply: str, headers: Mapping[str, str] | None = None) -> str:
    """A reply that came as a success. Raises `TransportFault` if it is a notice of an outage."""
    if outage := _outage_in(reply, headers or {}):
        raise outage
    return reply


def _outage_in(text: str, headers: Mapping[str, str]) -> TransportFault | None:
    if not is_notice(text):
        return None
    message = f"the agent reported an outage: {_excerpt(text)}"
    if is_credit_spent(text):
        return AccessDenied(f"{message}. Add credit to the account")
    retry = headers.get("x-should-retry") != "false"
    return TransportFault(message, retry=retry, retry_after=_wait_asked(headers))


def connection_fault(error: BaseException, heading: str) -> TransportFault:
    """The fault for an error of our own HTTP client, or of an SDK's, that brought no status."""
    if type(error).__name__ == "LocalProtocolError":
        # The error quotes the header, and so the key.
        message = "the request cannot be sent. Check the key for spaces and line breaks"
        return TransportFault(message, retry=False)
    message = f"{heading}: {str(error) or type(error).__name__}"
    if "CERTIFICATE_VERIFY_FAILED" in message:
        return TransportFault(f"{message}. For a private authority, set SSL_CERT_FILE", retry=False)
    return TransportFault(message)


def outage_behind(error: BaseException) -> TransportFault | None:
    """Of an exception in the agent's own code. None where the network did not cause it."""
    causes = list(_causes(error))
    for cause in causes:
        if status := _network_status(cause):
            fault = status_fault(status, _headers(cause), summary_of(error))
            if isinstance(fault, TransportFault):
                return fault
    if any(map(_is_unreachable, causes)):
        return TransportFault(summary_of(error))
    return _outage_in(summary_of(error), {})


def exit_fault(who: str, status: int, log: str, hint: str, reply: str = "") -> AgentFault:
    """The fault for a process that ended before it had replied."""
    last_line = f": {log.splitlines()[-1]}" if log else ""
    return AgentFault(f"{who} exited with status {status}{last_line}{hint}", reply or log or None)


def oversized(beginning: str) -> AgentFault:
    message = f"the reply is over the limit of {limits.MAX_REPLY_BYTES:,} bytes"
    return AgentFault(message, beginning[:_KEPT_OF_AN_OVERSIZED_REPLY])


def summary_of(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error)[:_SUMMARY_KEPT].split())}".rstrip(": ")


def _excerpt(body: str) -> str:
    return " ".join(body.split())[:_BODY_KEPT]


def _wait_asked(headers: Mapping[str, str]) -> float:
    """In seconds. `Retry-After` holds seconds or a date."""
    with suppress(ValueError):
        return max(0.0, float(headers.get("retry-after-ms", "")) / 1000)
    retry_after = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError, TypeError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return 0.0


def _causes(error: BaseException) -> Iterator[BaseException]:
    """Only stated causes: a bug in the handler of a network error is still the agent's bug."""
    for _ in range(_CAUSES_FOLLOWED):
        yield error
        group = getattr(error, "exceptions", None)
        first = group[0] if isinstance(group, tuple) and group else None
        inner = (error.__cause__, getattr(error, "reason", None), first)
        if not (found := [each for each in inner if isinstance(each, BaseException)]):
            return
        error = found[0]


def _is_unreachable(error: BaseException) -> bool:
    names = {each.__name__ for each in type(error).__mro__}
    return bool(names & _UNREACHABLE) and not names & _NOT_PLAINLY


def _network_status(error: BaseException) -> int | None:
    """An HTTP status that says nothing about the agent."""
    response = getattr(error, "response", None)
    statuses = [
        getattr(error, "status_code", None),
        getattr(response, "status_code", None),
        getattr(error, "status", None),
    ]
    if isinstance(response, dict):
        statuses.append(response.get("ResponseMetadata", {}).get("HTTPStatusCode"))
    for status in statuses:
        if isinstance(status, int) and (status in (401, 402, 403, 408, 429) or 500 <= status < 600):
            return int(status)
    return None


def _headers(error: BaseException) -> dict[str, str]:
    for holder in (getattr(error, "response", None), error):
        if hasattr(headers := getattr(holder, "headers", {}), "items") and headers:
            return {str(name).lower(): str(value) for name, value in headers.items()}
    return {}
