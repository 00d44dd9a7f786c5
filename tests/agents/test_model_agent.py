import json
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
import yaml

from ledgerbench_adapter.agents.failures import AccessDenied, AgentFault, TransportFault
from ledgerbench_adapter.agents.kinds import model
from ledgerbench_adapter.agents.registry import make_agent
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Exchange
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Budget, Usage
from ledgerbench_adapter.settings import Settings
from tests.agents.asking import ask, new_turn, request
from tests.loopback import chat_reply, point_sdk_at, serve_chat
from tests.support import table

ANSWER = 'So:\n```json\n{"action": "answer", "value": 42.50, "usage": {"cost_usd": 9}}\n```'


@pytest.fixture(params=["openai", "anthropic"])
def vendor(request):
    return request.param


@pytest.fixture
def scripted(vendor, monkeypatch):
    """An agent whose server sends these replies in order, and then the last one for ever."""
    with ExitStack() as stack:

        def start(*replies, key="sk-a-made-up-key", **options):
            def respond(call):
                reply = replies[min(len(server.calls), len(replies)) - 1]
                return reply() if callable(reply) else reply

            server = stack.enter_context(serve_chat(respond))
            point_sdk_at(monkeypatch, vendor, server, key)
            agent = make_agent(f"{vendor}:small:1b", Settings(**options))
            return stack.enter_context(closing(agent)), server

        yield start


def test_results_and_errors_go_back_to_the_model(vendor, scripted):
    queries = [chat_reply(vendor, sql=sql) for sql in ("select broken", "select 42")]
    agent, server = scripted(*queries, chat_reply(vendor, ANSWER))
    turn = new_turn()
    response = ask(agent, turn=turn)
    assert (response.value, response.usage) == ("42.50", None)
    assert [call.sql for call in turn.calls] == ["select broken", "select 42"]
    assert turn.usage == Usage(input_tokens=300, output_tokens=30)
    _, failed, passed = (str(call.body["messages"][-1]) for call in server.calls)
    assert "no such column" in failed and "Calls left: 1" in failed
    assert '["42"]' in passed and "Calls left: 0" in passed and "call1" in passed


def test_a_call_past_the_budget_fails_the_item_and_keeps_its_tokens(vendor, scripted):
    agent, _ = scripted(chat_reply(vendor, sql="select 42"))
    turn = new_turn()
    with pytest.raises(AgentFault, match="spent its budget"):
        ask(agent, turn=turn)
    assert (len(turn.calls), turn.usage.input_tokens) == (2, 300)


@pytest.mark.parametrize("mistake", [("execute_sql", "other"), ("sql\\", "query\\"), None])
def test_malformed_tool_calls_count(vendor, scripted, mistake):
    text = json.dumps(chat_reply(vendor, sql="select 42" if mistake else ["select 42"]))
    if mistake:
        text = text.replace(*mistake).replace('"sql"', '"query"')
    agent, server = scripted(text)
    turn = new_turn()
    with pytest.raises(AgentFault, match="spent its budget"):
        ask(agent, turn=turn)
    assert [call.error[:19] for call in turn.calls] == ["malformed tool call"] * 2
    assert "malformed tool call" in str(server.calls[1].body["messages"][-1])


def test_no_tool_is_offered_without_a_budget(vendor, scripted):
    agent, server = scripted(chat_reply(vendor, ANSWER))
    ask(agent)
    budget = Budget(max_calls=0, timeout_s=30)
    agent.ask(request().model_copy(update={"budget": budget}), new_turn())
    assert ["execute_sql" in str(call.body) for call in server.calls] == [True, False]


def test_the_profile_and_the_request_hold_the_options(vendor, scripted):
    with serve_chat(lambda call: chat_reply(vendor, ANSWER)) as server:
        address = server.url.replace("//", "//me:a-password@")
        agent, unused = scripted("", base_url=address, parameters={"max_tokens": 7})
        ask(agent)
    body = server.calls[0].body
    assert (body["model"], body["max_tokens"], unused.calls) == ("small:1b", 7, [])
    assert (agent.model, agent.parameters) == ("small:1b", {"max_tokens": "7"})
    assert agent.endpoint.rstrip("/") == server.url
    assert {"sk-a-made-up-key", "a-password"} <= set(agent.secrets)


def test_a_reply_that_was_cut_short_says_so(vendor, scripted):
    reply = chat_reply(vendor, '{"action": "ans') | {"stop_reason": "max_tokens"}
    reply.get("choices", [{}])[0]["finish_reason"] = "length"
    with pytest.raises(AgentFault, match="limit of tokens") as caught:
        ask(scripted(reply)[0])
    assert caught.value.raw_reply == '{"action": "ans'


def test_a_huge_reply_is_the_agents_fault(vendor, scripted):
    with pytest.raises(AgentFault, match="over the limit"):
        ask(scripted(chat_reply(vendor, "x" * 2_000_000))[0])


def test_a_retry_does_not_run_a_query_again(vendor, scripted):
    agent, _ = scripted(
        chat_reply(vendor, sql="select 42"), (429, "", {}), chat_reply(vendor, ANSWER)
    )
    turn = new_turn()
    assert ask(agent, turn=turn).value == "42.50"
    assert (len(turn.calls), turn.usage.input_tokens) == (1, 200)


@pytest.mark.parametrize(
    ("status", "fault"),
    [(401, AccessDenied), (400, TransportFault), (503, TransportFault), (200, TransportFault)],
)
def test_a_server_that_does_not_serve_is_not_the_agents_fault(scripted, status, fault):
    with pytest.raises(fault):
        ask(scripted((status, "no", {}))[0], turn=new_turn(retries=0))


def test_a_hang_times_out(scripted):
    release = threading.Event()
    agent, _ = scripted(lambda: str(release.wait(10)))
    with pytest.raises(AgentFault, match="timed out"):
        ask(agent, timeout_s=0.3)
    release.set()


def test_a_key_that_cannot_be_sent_is_not_quoted(scripted):
    with pytest.raises(TransportFault) as caught:
        ask(scripted("", key="sk-made\nup")[0], turn=new_turn(retries=0))
    assert "sk-made" not in str(caught.value)


@pytest.mark.parametrize("options", [{"base_url": "127.0.0.1:1"}, {"parameters": {"stream": 1}}])
def test_bad_options_are_refused(scripted, options):
    with pytest.raises(InputError, match=next(iter(options))):
        scripted("", **options)


@pytest.mark.parametrize("address", ["", "no-scheme", "http://127.0.0.1:port"])
def test_a_bad_address_in_the_environment_is_refused(vendor, address, monkeypatch):
    variable = f"{vendor.upper()}_BASE_URL"
    monkeypatch.setenv(variable, address)
    with pytest.raises(InputError, match=f"{variable} is not an http"):
        make_agent(f"{vendor}:small", Settings())


def test_the_query_of_an_address_follows_the_path_and_is_not_recorded(vendor, scripted):
    _, server = scripted(chat_reply(vendor, ANSWER))
    options = Settings(base_url=f"{server.url}/gateway?api-key=hush-1234")
    with closing(make_agent(f"{vendor}:small", options)) as agent:
        ask(agent)
    path = "chat/completions" if vendor == "openai" else "v1/messages"
    assert server.calls[0].path == f"/gateway/{path}?api-key=hush-1234"
    assert "hush-1234" in agent.secrets and "hush" not in agent.endpoint


def test_a_parameter_that_yaml_reads_as_a_date_is_sent_as_text(vendor, scripted):
    agent, server = scripted(chat_reply(vendor, ANSWER), parameters=yaml.safe_load("d: 2024-01-01"))
    ask(agent)
    assert server.calls[0].body["d"] == "2024-01-01"


@pytest.mark.parametrize("vendor", ["openai"])
def test_content_may_come_in_parts(vendor, scripted):
    parts = [{"type": "thinking"}, {"type": "text", "text": ANSWER}]
    assert ask(scripted(chat_reply(vendor, parts))[0]).value == "42.50"


def test_the_example_reaches_the_model(vendor, scripted):
    example = yaml.safe_load((Path(__file__).parents[2] / f"examples/{vendor}.yml").read_text())
    _, server = scripted(chat_reply(vendor, ANSWER))
    options = Settings(base_url=server.url, parameters=example["parameters"])
    with closing(make_agent(example["agent"], options)) as agent:
        ask(agent)
    assert example["parameters"].items() <= server.calls[0].body.items()


def test_the_prompt_holds_the_request_and_no_hint():
    closed = model.system_prompt(request())
    assert "CREATE TABLE loans" in closed and "duckdb" in closed
    hints = ("rulebook", "ambig", "grain", "join", "duplicat", "fiscal", "trap", "time zone")
    assert [hint for hint in hints if hint in closed.lower()] == []
    opened = request().model_copy(update={"context_pack": "Loans exclude drafts."})
    assert "Loans exclude drafts." in model.system_prompt(opened)


@pytest.mark.parametrize(("cell", "shown"), [("a", 50), ("a" * 5_000, 25)])
def test_the_rows_shown_are_capped(cell, shown):
    execution = Execution(sql="", result=table("n", *[(cell,)] * 200))
    assert f"Rows shown: {shown} of 200." in model.tool_result(execution, 1)


def test_a_server_may_leave_the_usage_out(vendor, scripted):
    reply = {key: value for key, value in chat_reply(vendor, ANSWER).items() if key != "usage"}
    agent, _ = scripted(reply)
    turn = new_turn()
    assert (ask(agent, turn=turn).value, turn.usage) == ("42.50", Usage())


def test_earlier_turns_are_sent_as_messages(vendor, scripted):
    agent, server = scripted(chat_reply(vendor, sql="select 42"), chat_reply(vendor, ANSWER))
    history = (Exchange(question="Loans in May?", answer="Nine."),)
    agent.ask(request("And June?").model_copy(update={"history": history}), new_turn())
    sent = [(each["role"], each["content"]) for each in server.calls[0].body["messages"][-3:]]
    assert sent == [("user", "Loans in May?"), ("assistant", "Nine."), ("user", "And June?")]
