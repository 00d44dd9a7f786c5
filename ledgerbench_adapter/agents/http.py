"""An `http(s)://` agent: each request is the body of a POST."""

import json
import logging
import threading
from contextlib import suppress
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any

import httpx

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents.addresses import is_web_address, split_secrets
from ledgerbench_adapter.agents.base import Agent, AgentFault, TransportFault, Turn
from ledgerbench_adapter.agents.certificates import check_certificate_file
from ledgerbench_adapter.agents.headers import expand_headers
from ledgerbench_adapter.agents.replies import oversized
from ledgerbench_adapter.agents.request_map import check_request_map, map_request
from ledgerbench_adapter.agents.response_map import check_response_map, map_response
from ledgerbench_adapter.agents.transport import CONNECT_SECONDS, status_fault, with_retries
from ledgerbench_adapter.agents.waiting import finish_in_time
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.wire import Request, Response
from ledgerbench_adapter.settings import Settings


class HttpAgent(Agent):
    options_used = ("headers", "request_map", "response_map")

    def __init__(self, url: str, options: Settings) -> None:
        self._url = _parse(url)
        self._options = options
        check_request_map(options.request_map)
        check_response_map(options.response_map)
        headers, header_secrets = expand_headers(options.headers)
        address, url_secrets = split_secrets(url)
        self.name = self.endpoint = address
        self.secrets = (*header_secrets, *url_secrets)
        self.parameters = _describe(self._url, options)
        check_certificate_file()
        self._client = httpx.Client(
            headers=headers,
            # A session cookie would let the agent remember one question's rulebook in the next.
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
            follow_redirects=False,
        )
        logging.getLogger("httpx").addFilter(self._holds_no_secret)

    def ask(self, request: Request, turn: Turn) -> Response:
        body = map_request(request, self._options.request_map)
        text = with_retries(lambda: self._attempt(body, turn), turn)
        return map_response(text, self._options.response_map)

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
                raise TransportFault(f"{self.endpoint}: timed out while connecting") from error
            if isinstance(error, AgentFault):
                raise
            raise turn.timed_out() from error
        except httpx.DecodingError as error:
            raise AgentFault(f"malformed reply: it cannot be decompressed: {error}") from error
        except httpx.HTTPError as error:
            message = f"{self.endpoint}: {str(error) or type(error).__name__}"
            if "CERTIFICATE_VERIFY_FAILED" in message:
                fix = "For a private authority, set SSL_CERT_FILE"
                raise TransportFault(f"{message}. {fix}", retry=False) from error
            raise TransportFault(message) from error

    def _post(self, body: dict[str, Any], turn: Turn, connected: threading.Event) -> str:
        def notice(event: str, _details: object) -> None:
            if event.endswith("send_request_body.started"):
                connected.set()

        seconds = max(turn.seconds_left(), 0.001)
        with self._client.stream(
            "POST",
            self._url,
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


def _parse(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        if is_web_address(url):
            return httpx.URL(url)
    # The address is not quoted, since it may hold a password.
    raise InputError(
        "--agent: the address is not valid. Write it as in http://localhost:8000/ask, "
        "and percent-encode any password."
    )


def _describe(url: httpx.URL, options: Settings) -> dict[str, str]:
    maps = {"request_map": options.request_map, "response_map": options.response_map}
    names = {"headers": options.headers.keys(), "query": url.params.keys()}
    return {
        **{key: json.dumps(each, default=str) for key, each in maps.items() if each},
        **{key: ", ".join(sorted(each)) for key, each in names.items() if each},
    }


def _read(reply: httpx.Response, turn: Turn) -> bytearray:
    """Stop just past the size limit."""
    content = bytearray()
    for chunk in reply.iter_bytes():
        content += chunk[: limits.MAX_REPLY_BYTES + 1 - len(content)]
        if len(content) > limits.MAX_REPLY_BYTES:
            break
        turn.check()
    return content
