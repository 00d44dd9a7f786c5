"""Reach an agent over HTTP: its address, headers and secrets, and a client that keeps to a turn."""

import logging
import os
import re
import ssl
import threading
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any
from urllib.parse import unquote, unquote_plus, urlsplit

import httpx

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents.base import CONNECT_SECONDS, Turn, finish_in_time, with_retries
from ledgerbench_adapter.agents.failures import (
    AgentFault,
    TransportFault,
    connection_fault,
    oversized,
    status_fault,
)
from ledgerbench_adapter.credentials import is_secret, longest_first, names_a_credential
from ledgerbench_adapter.errors import InputError

_VARIABLE = re.compile(r"\$(?:\$|\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))")
_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_VALUE = re.compile(r"[\t -~]*")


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

    def post(self, body: dict[str, Any], turn: Turn) -> str:
        return with_retries(lambda: self._attempt(body, turn), turn)

    def close(self) -> None:
        self._client.close()
        logging.getLogger("httpx").removeFilter(self._holds_no_secret)

    def _holds_no_secret(self, record: logging.LogRecord) -> bool:
        """httpx logs each address whole, with its password and query."""
        return not any(secret in record.getMessage() for secret in self.secrets)

    def _attempt(self, body: dict[str, Any], turn: Turn) -> str:
        connected = threading.Event()
        try:
            return finish_in_time(lambda: self._post(body, turn, connected), turn)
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

    def _post(self, body: dict[str, Any], turn: Turn, connected: threading.Event) -> str:
        def notice(event: str, _details: object) -> None:
            if event.endswith("send_request_body.started"):
                connected.set()

        seconds = max(turn.seconds_left(), 0.001)
        with self._client.stream(
            "POST",
            self.url,
            json=body,
            timeout=httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
            extensions={"trace": notice},
        ) as reply:
            content = _read(reply, turn)
        text = content.decode(reply.encoding or "utf-8", "replace")
        if not reply.is_success:
            raise status_fault(reply.status_code, reply.headers, text)
        if len(content) > limits.MAX_REPLY_BYTES:
            raise oversized(text)
        return text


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


def _read(reply: httpx.Response, turn: Turn) -> bytearray:
    """Stop just past the size limit."""
    content = bytearray()
    for chunk in reply.iter_bytes():
        content += chunk[: limits.MAX_REPLY_BYTES + 1 - len(content)]
        if len(content) > limits.MAX_REPLY_BYTES:
            break
        turn.check()
    return content
