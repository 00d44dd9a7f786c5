"""Describe an agent's exception, and tell whether the network caused it."""

import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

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
_SUMMARY_KEPT = 500
_TRACEBACK_KEPT = 4_000


def describe_failure(error: BaseException) -> dict[str, Any]:
    causes = list(_causes(error))
    refused = next(filter(_network_status, causes), None)
    frames = error.__traceback__.tb_next if error.__traceback__ else None
    return {
        "error": summary_of(error),
        "traceback": "".join(traceback.format_exception(None, error, frames))[-_TRACEBACK_KEPT:],
        "unreachable": any(map(_is_unreachable, causes)),
        "status": _network_status(refused) if refused is not None else None,
        "retry_after": _retry_after(refused),
    }


def summary_of(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error)[:_SUMMARY_KEPT].split())}".rstrip(": ")


def place_of(error: BaseException) -> str:
    """The innermost line that is neither ours nor Python's own."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        is_pythons = frame.filename.startswith("<") or "importlib" in frame.filename
        if not is_pythons and Path(frame.filename).parent != Path(__file__).parent:
            return f" ({frame.filename}, line {frame.lineno})"
    return ""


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
        if isinstance(status, int) and (status in (401, 403, 408, 429) or 500 <= status < 600):
            return int(status)
    return None


def _retry_after(error: BaseException | None) -> str:
    for holder in (getattr(error, "response", None), error):
        if hasattr(headers := getattr(holder, "headers", {}), "get") and headers:
            return str(headers.get("retry-after") or headers.get("Retry-After") or "")
    return ""
