"""What is peculiar to each vendor's API. Bodies are held to the SDKs' own types."""

from contextlib import ExitStack, closing

import pytest
from anthropic.types import TextBlockParam
from openai.types.responses import FunctionToolParam, ResponseOutputItem
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
from openai.types.responses.response_input_param import FunctionCallOutput
from pydantic import TypeAdapter

from ledgerbench_adapter.agents.failures import AgentFault, TransportFault
from ledgerbench_adapter.agents.registry import make_agent
from ledgerbench_adapter.settings import Settings
from tests.agents.asking import ask, new_turn
from tests.loopback import chat_reply, point_sdk_at, serve

ANSWER = '{"action": "answer", "value": 42}'
THOUGHT = {"type": "reasoning", "id": "r1", "summary": [], "encrypted_content": "sealed"}
CALL = {
    "type": "function_call",
    "call_id": "c1",
    "name": "execute_sql",
    "arguments": '{"sql": "select 42"}',
}


def said(text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    frame = {"type": "message", "id": "m1", "role": "assistant", "status": "completed"}
    return frame | {"content": content}


def response(*output, **fields):
    TypeAdapter(list[ResponseOutputItem]).validate_python(output)
    usage = {"input_tokens": 100, "output_tokens": 10}
    return {"status": "completed", "output": output, "usage": usage} | fields


@pytest.fixture
def start(monkeypatch):
    with ExitStack() as stack:

        def start(vendor, *replies, **parameters):
            server = stack.enter_context(serve(lambda call: replies[len(server.calls) - 1]))
            point_sdk_at(monkeypatch, vendor, server)
            agent = make_agent(f"{vendor}:small", Settings(parameters=parameters))
            return stack.enter_context(closing(agent)), server.calls

        yield start


def test_thoughts_and_results_go_back_through_the_responses_api(start):
    replies = response(THOUGHT, CALL), response(said(ANSWER))
    agent, calls = start("openai", *replies, max_tokens=7, reasoning_effort="low")
    turn = new_turn()
    assert (ask(agent, turn=turn).value, turn.usage.input_tokens) == ("42", 200)
    assert [call.path for call in calls] == ["/responses"] * 2
    body = calls[1].body
    assert body.keys() <= ResponseCreateParamsNonStreaming.__annotations__.keys()
    assert (body["max_output_tokens"], body["reasoning"]) == (7, {"effort": "low"})
    assert body["store"] is False and body["input"][1:3] == [THOUGHT, CALL]
    TypeAdapter(FunctionToolParam).validate_python(body["tools"][0])
    result = TypeAdapter(FunctionCallOutput).validate_python(body["input"][3])
    assert result["call_id"] == "c1" and '["42"]' in result["output"]


@pytest.mark.parametrize("first", [(404, "", {}), (400, "no", {}), chat_reply("openai", "hi")])
def test_a_server_without_responses_is_tried_for_it_once(start, first):
    agent, calls = start("openai", first, *[chat_reply("openai", ANSWER)] * 2)
    assert [ask(agent).value, ask(agent).value] == ["42", "42"]
    assert [call.path for call in calls] == ["/responses", *["/chat/completions"] * 2]


def test_a_parameter_that_only_chat_completions_has_chooses_it(start):
    agent, calls = start("openai", chat_reply("openai", ANSWER), seed=1)
    ask(agent)
    assert [call.path for call in calls] == ["/chat/completions"]


@pytest.mark.parametrize("vendor", ["openai", "anthropic"])
@pytest.mark.parametrize("code", ["server_error", "rate_limit_exceeded"])
def test_an_error_sent_as_a_success_is_an_outage(start, vendor, code):
    agent, _ = start(vendor, response(status="failed", error={"code": code, "message": "No"}))
    with pytest.raises(TransportFault, match="reported an outage"):
        ask(agent, turn=new_turn(retries=0))


@pytest.mark.parametrize(
    ("vendor", "reason", "words"),
    [
        ("openai", "max_output_tokens", "limit of tokens"),
        ("openai", "content_filter", "content filter"),
        ("openai", "max_messages", "max_messages"),
        ("anthropic", "refusal", "safety rules"),
        ("anthropic", "model_context_window_exceeded", "context window"),
    ],
)
def test_a_stop_is_named_and_half_a_reply_is_not_graded(start, vendor, reason, words):
    cut = response(said("It is 4"), status="incomplete", incomplete_details={"reason": reason})
    if vendor == "anthropic":
        cut = chat_reply(vendor, "It is 4") | {"stop_reason": reason}
    with pytest.raises(AgentFault, match=words) as caught:
        ask(start(vendor, cut)[0])
    assert caught.value.raw_reply == "It is 4"


def test_anthropic_caches_the_books_and_has_room_to_think(start):
    thinking = {"type": "enabled", "budget_tokens": 20_000}
    agent, calls = start("anthropic", chat_reply("anthropic", ANSWER), thinking=thinking)
    ask(agent)
    block = TypeAdapter(TextBlockParam).validate_python(calls[0].body["system"][0])
    assert "CREATE TABLE" in block["text"] and block["cache_control"] == {"type": "ephemeral"}
    assert calls[0].body["max_tokens"] > 20_000
