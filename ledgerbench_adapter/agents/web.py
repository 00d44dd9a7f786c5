"""Reach an agent over HTTP: its address, headers and secrets, and a client that keeps to a turn."""

import json
import logging
import os
import re
import ssl
import threading
from base64 import b64encode
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any
from urllib.parse import unquote, unquote_plus, urlsplit

import httpx

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents import streams
from ledgerbench_adapter.agents.base import CONNECT_SECONDS, Turn, finish_in_time, with_retries
from ledgerbench_adapter.agents.failures import (
    AgentFault,
    Cancelled,
    TransportFault,
    connection_fault,
    oversized,
    status_fault,
    unless_outage,
)
from ledgerbench_adapter.credentials import is_secret, longest_first, names_a_credential
from ledgerbench_adapter.errors import InputError

_VARIABLE = re.compile(r"\$(?:\$|\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))")
_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_VALUE = re.compile(r"[\t -~]*")

# Every few letters of a streamed message come wrapped in an event.
_MAX_STREAM_BYTES = 16 * limits.MAX_REPLY_BYTES
_POLL_FIELD = re.compile(r"(?:(?:status|poll(?:ing)?|result|job)_?)?ur[il]|location|href", re.I)
_UNFINISHED = re.compile(
    r"accepted|not.?started|started|submitted|queued|pending|running|processing|in.?progress", re.I
)
_FAILED = re.compile(r"failed|failure|error|cancell?ed|expired", re.I)
_SHORTEST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.1, 5.0


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    text: str

    def fields(self) -> dict[str, Any]:
        with suppress(ValueError, RecursionError):
            if isinstance(content := json.loads(self.text), dict):
                return content
        return {}


class WebClient:
    """Its failures are classed, and its outages retried."""

    def __init__(self, url: str, templates: Mapping[str, str]) -> None:
        self.url = _parse(url)
        headers, header_secrets = expand_headers(templates)
        self.address, url_secrets = split_secrets(url)
        self.secrets = (*header_secrets, *url_secrets)
        check_certificate_file()
        self._client = httpx.Client(
            headers=headers,
            # A session cookie would let the agent remember one question's rulebook in the next.
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
            follow_redirects=False,
        )
        logging.getLogger("httpx").addFilter(self._holds_no_secret)

    def post(self, body: dict[str, Any], turn: Turn, is_mapped: bool = False) -> str:
        """The whole reply, whether it comes at once, as a stream, or after a 202."""

        def attempt() -> str:
            reply = self._attempt(self._client.build_request("POST", self.url, json=body), turn)
            if reply.status == httpx.codes.ACCEPTED:
                reply = self._poll(reply, turn)
            is_stream = _is_stream(reply.headers)
            text = streams.join_events(reply.text, is_mapped) if is_stream else reply.text
            return unless_outage(text, reply.headers)

        return with_retries(attempt, turn)

    def send(
        self,
        method: str,
        url: httpx.URL,
        turn: Turn,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        request = self._client.build_request(method, url, json=body, headers=headers)
        return with_retries(lambda: self._attempt(request, turn), turn)

    def close(self) -> None:
        self._client.close()
        logging.getLogger("httpx").removeFilter(self._holds_no_secret)

    def _holds_no_secret(self, record: logging.LogRecord) -> bool:
        """httpx logs each address whole, with its password and query."""
        return not any(secret in record.getMessage() for secret in self.secrets)

    def _poll(self, reply: Reply, turn: Turn) -> Reply:
        url = self._next_address(reply, self.url)
        if url is None:
            problem = "HTTP 202 with nothing to poll. Have it send a Location header"
            raise TransportFault(f"{self.address}: {problem}", retry=False)
        while True:
            pause_before_poll(turn, reply.headers.get("retry-after", ""))
            try:
                reply = self.send("GET", url, turn)
            except TransportFault as fault:
                # It has had its retries, and a new POST would start the work a second time.
                fault.retry = False
                raise
            fields = reply.fields()
            state = str(fields.get("status") or fields.get("state"))
            if _FAILED.fullmatch(state):
                raise status_fault(httpx.codes.INTERNAL_SERVER_ERROR, reply.headers, reply.text)
            is_last = reply.status not in (httpx.codes.ACCEPTED, httpx.codes.SEE_OTHER)
            if is_last and reply.text and not _UNFINISHED.fullmatch(state):
                return reply
            if "location" in reply.headers:
                url = self._next_address(reply, url) or url

    def _next_address(self, reply: Reply, asked: httpx.URL) -> httpx.URL | None:
        """Never on another host, since the headers hold the agent's key."""
        named = [reply.headers.get(name) for name in ("operation-location", "location")]
        named += [text for name, text in reply.fields().items() if _POLL_FIELD.fullmatch(name)]
        try:
            url = asked.join(next(text for text in named if text and isinstance(text, str)))
        except (StopIteration, httpx.InvalidURL, ValueError):
            return None
        if (url.scheme, url.netloc) != (self.url.scheme, self.url.netloc):
            problem = f"it asks to be polled on another host, {url.scheme}://{url.netloc.decode()}"
            raise TransportFault(f"{self.address}: {problem}", retry=False)
        return url.copy_with(userinfo=self.url.userinfo)

    def _attempt(self, request: httpx.Request, turn: Turn) -> Reply:
        connected = threading.Event()
        try:
            return finish_in_time(lambda: self._exchange(request, turn, connected), turn)
        except (AgentFault, httpx.TimeoutException) as error:
            # The question's own limit may run out before the limit on connecting does.
            if not connected.is_set():
                raise TransportFault(f"{self.address}: timed out while connecting") from error
            if isinstance(error, AgentFault):
                raise
            raise turn.timed_out() from error
        except httpx.DecodingError as error:
            raise AgentFault(f"malformed reply: it cannot be decompressed: {error}") from error
        except httpx.HTTPError as error:
            raise connection_fault(error, self.address) from None

    def _exchange(self, request: httpx.Request, turn: Turn, connected: threading.Event) -> Reply:
        def notice(event: str, _details: object) -> None:
            if event.endswith("send_request_body.started"):
                connected.set()

        seconds = max(turn.seconds_left(), 0.001)
        timeout = httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))
        request.extensions = {"timeout": timeout.as_dict(), "trace": notice}
        with closing(self._client.send(request, stream=True)) as reply:
            most = _MAX_STREAM_BYTES if _is_stream(reply.headers) else limits.MAX_REPLY_BYTES
            content = _read(reply, most, turn)
        text = content.decode(reply.encoding or "utf-8", "replace")
        # A finished job may point to its result.
        is_result = request.method == "GET" and reply.status_code == httpx.codes.SEE_OTHER
        if not (reply.is_success or is_result):
            raise status_fault(reply.status_code, reply.headers, text)
        if len(content) > most:
            raise oversized(text)
        return Reply(reply.status_code, reply.headers, text)


def pause_before_poll(turn: Turn, retry_after: str = "") -> None:
    """A tenth of the time so far, so that a quick reply is seen quickly and a slow one seldom."""
    seconds = (turn.timeout_s - turn.seconds_left()) / 10
    seconds = min(max(seconds, _SHORTEST_PAUSE_SECONDS), _LONGEST_PAUSE_SECONDS)
    seconds = max(seconds, int(retry_after) if retry_after.isdecimal() else 0)
    if turn.stopping.wait(min(seconds, turn.seconds_left())):
        raise Cancelled
    turn.check()


def is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def split_secrets(url: str) -> tuple[str, tuple[str, ...]]:
    """Return the address without its credentials and query, and the secrets in those."""
    parts = urlsplit(url)
    secrets = []
    if password := parts.password or parts.username:
        pair = unquote(f"{parts.username}:{parts.password or ''}")
        secrets += [password, unquote(password), b64encode(pair.encode()).decode()]
    for name, _, value in (pair.partition("=") for pair in parts.query.split("&")):
        if is_secret(name, value):
            secrets += [value, unquote_plus(value)]
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    return address, longest_first(secrets)


def expand_headers(headers: Mapping[str, str]) -> tuple[dict[str, str], tuple[str, ...]]:
    """Return the headers with `$NAME` and `${NAME}` filled in, and the secrets in them."""
    expanded: dict[str, str] = {}
    secrets: list[str] = []
    for name, template in headers.items():
        if not _NAME.fullmatch(name):
            raise InputError("--header: a header's name is not valid. Write 'Name: value'.")
        expanded[name], variables = _expand(name, template)
        if not _VALUE.fullmatch(expanded[name]):
            raise InputError(
                f"--header {name}: the value holds a line break or a character outside ASCII. "
                "Remove or encode it."
            )
        secrets += [text for variable, text in variables.items() if is_secret(variable, text)]
        if is_secret(name, expanded[name]):
            secrets.append(expanded[name])
        # A service may echo the token without its "Bearer".
        parts = [*variables.values(), *expanded[name].split()[-1:]]
        secrets += parts if names_a_credential(name) else []
    return expanded, longest_first(secrets)


def _expand(header: str, template: str) -> tuple[str, dict[str, str]]:
    variables: dict[str, str] = {}

    def look_up(found: re.Match[str]) -> str:
        if not (name := found[1] or found[2]):
            return "$"
        variables[name] = os.environ.get(name, "").strip()
        if not variables[name]:
            raise InputError(
                f"--header {header}: the environment variable {name} is not set, or is empty. "
                "Set it, or write $$ for a dollar sign."
            )
        return variables[name]

    return _VARIABLE.sub(look_up, template).strip(), variables


def check_certificate_file() -> None:
    """Every HTTP client reads the file of private authorities as it is made."""
    if not (path := os.environ.get("SSL_CERT_FILE")):
        return
    try:
        ssl.create_default_context(cafile=path)
    except OSError as error:
        problem = "it holds no certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise InputError(
            f"SSL_CERT_FILE: {path} cannot be used: {problem}. Name a PEM file, or unset it."
        ) from error


def _parse(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        if is_web_address(url):
            return httpx.URL(url)
    # The address is not quoted, since it may hold a password.
    raise InputError(
        "--agent: the address is not valid. Write it as in http://localhost:8000/ask, "
        "and percent-encode any password."
    )


def _is_stream(headers: httpx.Headers) -> bool:
    return streams.MEDIA_TYPE in headers.get("content-type", "").lower()


def _read(reply: httpx.Response, most: int, turn: Turn) -> bytearray:
    """Stop just past the size limit, or where a stream that stays open says that it is done."""
    content = bytearray()
    for chunk in reply.iter_bytes():
        content += chunk[: most + 1 - len(content)]
        if len(content) > most or content.endswith(f"data: {streams.END}\n\n".encode()):
            break
        turn.check()
    return content
