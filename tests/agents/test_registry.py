import sys
from contextlib import closing

import pytest

from ledgerbench_adapter.agents.registry import make_agent
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.settings import Settings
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
