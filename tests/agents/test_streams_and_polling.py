import json
from contextlib import closing

import pytest

from ledgerbench_adapter.agents import base
from ledgerbench_adapter.agents.failures import AgentFault, TransportFault
from ledgerbench_adapter.agents.registry import make_agent
from ledgerbench_adapter.agents.streams import join_events
from ledgerbench_adapter.settings import Settings
from tests.agents.asking import ask, new_turn
from tests.loopback import serve

ANSWER = {"action": "answer", "value": 42}
SSE = {"Content-Type": "text/event-stream; charset=utf-8"}


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(base, "BACKOFF", lambda _: 0)


def stream(*events):
    return "".join(f"data: {e if isinstance(e, str) else json.dumps(e)}\n\n" for e in events)


def ask_scripted(*replies, turn=None, **options):
    """The last reply is given from then on. Returns the response, and what was asked."""
    replies = list(replies)
    with (
        serve(lambda _: replies.pop(0) if replies[1:] else replies[0]) as server,
        closing(make_agent(f"{server.url}/ask", Settings(**options))) as agent,
    ):
        return ask(agent, turn=turn), [f"{call.method} {call.path}" for call in server.calls]


@pytest.mark.parametrize(
    "events",
    [
        ["It is ", "1", "10", ".", "[DONE]"],
        [{"choices": [{"delta": {"content": piece}}]} for piece in ("It is 1", "10.")],
        [{"type": "thinking", "text": "Maybe 7."}, {"token": "It is 1"}, {"token": "10."}],
        [{"delta": "It is "}, {"delta": "110."}, {"type": "final", "text": "It is 110."}],
        [{"text": "It"}, {"text": "It is 1"}, {"text": "It is 110."}, {"type": "done"}],
    ],
    ids=["plain", "chunks", "thoughts", "repeated", "growing"],
)
def test_a_streamed_message_is_put_together(events):
    assert join_events(stream(*events), is_mapped=False) == "It is 110."


def test_a_response_may_be_an_event_or_be_spelt_by_several():
    whole = f"event: status\ndata: working\n\n: ping\n\nevent: result\ndata: {json.dumps(ANSWER)}"
    spelt = stream(*({"delta": letter} for letter in json.dumps(ANSWER)))
    for text in (whole, spelt):
        assert ask_scripted((200, text, SSE))[0].value == "42"


def test_a_map_chooses_a_block_or_an_event_by_its_type():
    blocks = [{"type": "q.sql", "code": f"select {n}"} for n in (1, 2)] + [{"type": "chart"}]
    for reply, name in (({"parts": blocks}, "parts"), ((200, stream(*blocks), SSE), "events")):
        response, _ = ask_scripted(reply, response_map={"sql": f"{name}[type=q.sql].code"})
        assert response.sql == "select 2"


@pytest.mark.parametrize(
    "broken", [stream({"delta": "It is 1"}) + "event: error\ndata: lost\n\n", ": ping\n\n"]
)
def test_a_stream_that_fails_is_asked_again(broken):
    response, calls = ask_scripted((200, broken, SSE), (200, stream(ANSWER), SSE))
    assert (response.value, len(calls)) == ("42", 2)


@pytest.mark.parametrize(
    "accepted", [(202, "", {"Location": "/jobs/1"}), (202, {"status_url": "jobs/1"}, {})]
)
def test_a_job_is_polled_to_its_result_and_started_once(accepted):
    waits = [(202, "", {}), (503, "", {}), {"status": "running"}, (303, "", {"Location": "/done"})]
    response, calls = ask_scripted(accepted, *waits, ANSWER)
    assert response.value == "42"
    assert calls == ["POST /ask", *["GET /jobs/1"] * 4, "GET /done"]


def test_a_job_with_nothing_to_poll_is_an_outage():
    with pytest.raises(TransportFault, match="nothing to poll"):
        ask_scripted((202, {"status": "queued"}, {}))


def test_another_server_is_never_polled():
    with serve(lambda _: ANSWER) as other, pytest.raises(TransportFault, match="another host"):
        ask_scripted((202, "", {"Location": other.url}))
    assert not other.calls


def test_a_job_that_fails_is_an_outage_and_one_that_never_ends_is_a_time_out():
    accepted = (202, "", {"Location": "/jobs/1"})
    with pytest.raises(TransportFault, match="failed"):
        ask_scripted(accepted, {"status": "failed"}, turn=new_turn(retries=0))
    with pytest.raises(AgentFault, match="timed out"):
        ask_scripted(accepted, turn=new_turn(timeout_s=1))


def test_a_streams_cost_is_counted():
    events = stream({"delta": "It is 4."}, {"type": "done", "usage": {"cost_usd": 0.5}})
    response, _ = ask_scripted((200, events, SSE))
    assert (response.text, response.usage.cost_usd) == ("It is 4.", 0.5)


def test_a_map_may_name_several_queries_alone():
    response, _ = ask_scripted({"ran": ["select 1", "select 2"]}, response_map={"queries": "ran"})
    assert (response.action, len(response.queries)) == ("answer", 2)
