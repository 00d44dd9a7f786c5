import sys
from contextlib import closing

import pytest

from ledgerbench_adapter.agents.base import Agent
from ledgerbench_adapter.agents.registry import KINDS, make_agent
from ledgerbench_adapter.agents.replies import read_reply
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.settings import Settings
from tests.agents.asking import ask
from tests.loopback import serve


@pytest.fixture(scope="module")
def url():
    with serve(lambda call: {}) as server:
        yield server.url


@pytest.mark.parametrize(
    ("spec", "ignored"),
    [
        ("{url}", "--base-url, --parameter or --mcp-tool"),
        ("openai:small", "--header, --request-map, --response-map or --mcp-tool"),
        ("mcp:{url}", "--base-url"),
        ("mcp:{python}", "--base-url or --header"),
        ("naive", "--base-url, --parameter, --header, --request-map, --response-map or --mcp-tool"),
    ],
)
def test_an_option_that_the_agent_ignores_is_named(spec, ignored, url, caplog):
    options = Settings(
        base_url=url,
        parameters={"temperature": 0},
        headers={"X-Team": "data"},
        request_map={"prompt": "{question}"},
        response_map={"sql": "query"},
        mcp_tool="ask",
    )
    with closing(make_agent(spec.format(url=url, python=sys.executable), options, None, {})):
        assert caplog.messages == [f"Warning: this kind of agent does not use {ignored}."]


def test_an_option_that_is_used_brings_no_warning(url, caplog):
    with closing(make_agent(url, Settings(headers={"X-Team": "data"}), None, {})):
        assert caplog.messages == []


@pytest.mark.parametrize("spec", ["{url}", "mcp:{url}", "openai:small"])
@pytest.mark.parametrize(("name", "problem"), [("gone", "No such file"), ("notes", "no certif")])
def test_a_bad_certificate_file_is_named(spec, name, problem, url, tmp_path, monkeypatch):
    (tmp_path / "notes").write_text("Ask IT for the certificate.")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / name))
    with pytest.raises(InputError, match=f"SSL_CERT_FILE: .*{problem}"):
        make_agent(spec.format(url=url), Settings(base_url=url), None, {})


class Parrot(Agent):
    """A made-up kind, which answers with the number that it was named with."""

    def __init__(self, setup):
        super().__init__(setup)
        self._number = setup.argument

    def ask(self, request, turn):
        return read_reply(f'{{"action": "answer", "value": {self._number}}}')


def test_a_new_kind_takes_a_class_and_a_line(monkeypatch):
    with pytest.raises(InputError, match="is not an agent"):
        make_agent("parrot:7", Settings())
    monkeypatch.setitem(KINDS, "parrot:NUMBER", f"{__name__}:Parrot")
    agent = make_agent("parrot:7", Settings())
    assert (agent.name, ask(agent).value) == ("parrot:7", "7")
    with pytest.raises(InputError, match=r"Did you mean 'parrot'.*parrot:NUMBER"):
        make_agent("parot:7", Settings())


@pytest.mark.parametrize("spec", ["cmd", "cmd:", "naive:x", "naive:", ""])
def test_a_kind_is_written_in_its_own_form(spec):
    with pytest.raises(InputError, match="is not an agent"):
        make_agent(spec, Settings())


def test_a_kind_whose_sdk_is_missing_names_its_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "ledgerbench_adapter.agents.kinds.mcp", raising=False)
    monkeypatch.setitem(sys.modules, "mcp.types", None)
    with pytest.raises(InputError, match=r"\[mcp\] extra"):
        make_agent("mcp:python", Settings())
