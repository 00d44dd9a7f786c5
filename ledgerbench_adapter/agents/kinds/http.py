"""An `http(s)://` agent: each request is the body of a POST."""

import json

import httpx

from ledgerbench_adapter.agents.base import Agent, Setup, Turn
from ledgerbench_adapter.agents.replies import check_response_map, read_reply
from ledgerbench_adapter.agents.request_map import check_request_map, map_request
from ledgerbench_adapter.agents.web import WebClient
from ledgerbench_adapter.formats.wire import Request, Response
from ledgerbench_adapter.settings import Settings


class HttpAgent(Agent):
    options_used = ("headers", "request_map", "response_map")

    def __init__(self, setup: Setup) -> None:
        self._settings = settings = setup.settings
        check_request_map(settings.request_map)
        check_response_map(settings.response_map)
        self._client = WebClient(setup.spec, settings.headers)
        self.name = self.endpoint = self._client.address
        self.secrets = self._client.secrets
        self.parameters = _describe(self._client.url, settings)

    def ask(self, request: Request, turn: Turn) -> Response:
        body = map_request(request, self._settings.request_map)
        text = self._client.post(body, turn, is_mapped=bool(self._settings.response_map))
        return read_reply(text, self._settings.response_map)

    def close(self) -> None:
        self._client.close()


def _describe(url: httpx.URL, options: Settings) -> dict[str, str]:
    maps = {"request_map": options.request_map, "response_map": options.response_map}
    names = {"headers": options.headers.keys(), "query": url.params.keys()}
    return {
        **{key: json.dumps(each, default=str) for key, each in maps.items() if each},
        **{key: ", ".join(sorted(each)) for key, each in names.items() if each},
    }
