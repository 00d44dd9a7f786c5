"""An outage is no wrong answer, whatever it wears, and a reply in the same words is no outage."""

import json
import shlex
import sys
from contextlib import closing

import pytest
import tenacity

from ledgerbench_adapter.agents import base
from ledgerbench_adapter.agents.failures import (
    AccessDenied,
    AgentFault,
    TransportFault,
    status_fault,
    unless_outage,
)
from ledgerbench_adapter.agents.registry import make_agent
from ledgerbench_adapter.settings import Settings
from tests.agents.asking import ask
from tests.agents.test_mcp import over_http
from tests.loopback import serve

RIGHT = '{"action": "answer", "value": 7}'
NOTICES = [
    "Rate limit exceeded",
    "429 Too Many Requests",
    "HTTP 503",
    "Rate limit exceeded. Please wait 20 seconds.",
    '{"detail": "Rate limit exceeded: 5 per 1 minute"}',
    '{"error": "The provider returned 429 rate limit"}',
    "Error: rate limit exceeded. Limit: 60 a minute.",
    "Rate limit reached for big-1 in organization o-3 on tokens. Please try again in 2s.",
    "Sorry, I'm currently overloaded. Please try again later.",
    "The service is temporarily unavailable.",
    "We're experiencing high demand right now.",
    "You've hit your usage limit.",
    "Error executing tool ask: Error code: 529 - {'type': 'overloaded_error'}",
    "openai.RateLimitError: slow down",
    "<html><title>502 Bad Gateway</title></html>",
    '{"error": {"message": "slow down", "code": "rate_limit_exceeded"}}',
    '{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}',
    '{"error": {"code": 503}}',
    '{"errors": [{"message": "ThrottlingException"}]}',
    '{"action": "refuse", "refusal_reason": "Too many requests, try again later."}',
]
REPLIES = [
    "I can't answer: the warehouse holds no credit limit for customers.",
    "There is no exchange rate for that day. Try again later.",
    "Rate limit exceeded events are not kept anywhere.",
    "Which do you mean: rate limited, or blocked?",
    "Credit limit exceeded",
    "Quota exceeded for 12 reps in March.",
    "429",
    "Yes, the quota was exceeded.",
    "I have no headcount. That is currently unavailable.",
    "503 tickets were overloaded with tags.",
    "Too many requests: 1,204",
    "The most common failure: service unavailable.",
    "select count(*) from calls where outcome = 'rate limit exceeded'",
    '{"action": "answer", "value": "Too many requests"}',
    '{"action": "refuse", "refusal_reason": "No data on calls that hit the rate limit."}',
    '{"error": "no column named rate_limit"}',
    '{"rows": [{"status": 503, "calls": 2}], "error": null}',
]


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(base, "BACKOFF", tenacity.wait_none())


@pytest.mark.parametrize("notice", NOTICES)
def test_a_notice_is_an_outage_worth_retrying(notice):
    with pytest.raises(TransportFault) as caught:
        unless_outage(notice)
    assert caught.value.retry


@pytest.mark.parametrize("reply", REPLIES)
def test_a_reply_in_the_same_words_is_a_reply(reply):
    assert unless_outage(reply) == reply


@pytest.mark.parametrize(
    ("status", "error"),
    [
        (400, {"message": "Your credit balance is too low to access the API."}),
        (429, {"code": "insufficient_quota"}),
        (402, {}),
    ],
)
def test_spent_credit_ends_the_run(status, error):
    fault = status_fault(status, {}, json.dumps({"error": error}))
    assert isinstance(fault, AccessDenied) and "Add credit" in str(fault)


def test_the_vendors_retry_headers_are_obeyed():
    assert status_fault(429, {"retry-after-ms": "1500", "retry-after": "9"}, "").retry_after == 1.5
    assert not status_fault(503, {"x-should-retry": "false"}, "").retry
    assert status_fault(409, {"x-should-retry": "true"}, "").retry
    assert isinstance(status_fault(400, {}, "too long"), AgentFault)


@pytest.mark.parametrize(
    ("kind", "failure"),
    [
        ("cmd", "raise SystemExit(75)"),
        ("cmd", "return 'Rate limit exceeded'"),
        ("cmd", "raise RuntimeError('429 Too Many Requests')"),
        ("python", "return {'error': {'type': 'overloaded_error'}}"),
        ("python", "raise RuntimeError('Your request was throttled')"),
    ],
)
def test_a_process_is_asked_again(tmp_path, kind, failure):
    script = tmp_path / "flaky.py"
    script.write_text(
        "from pathlib import Path\n"
        "def answer(request):\n"
        "    if not (mark := Path(__file__).with_name('asked')).exists():\n"
        f"        mark.touch(); {failure}\n"
        f"    return {RIGHT!r}\n"
        "if __name__ == '__main__': print(answer(None))\n"
    )
    target = shlex.join([sys.executable, str(script)]) if kind == "cmd" else f"{script}:answer"
    with closing(make_agent(f"{kind}:{target}", Settings())) as agent:
        assert ask(agent).value == "7"


def test_an_mcp_tool_is_asked_again():
    def busy():
        result = {"content": [{"type": "text", "text": "Rate limit exceeded"}], "isError": True}
        return {"jsonrpc": "2.0", "id": server.calls[-1].body["id"], "result": result}

    with over_http(busy) as (agent, server):
        assert ask(agent, "fine").action == "answer"


def test_a_service_is_asked_again():
    replies = iter(['{"error": "rate_limited"}', "Overloaded", RIGHT])
    with (
        serve(lambda call: next(replies)) as server,
        closing(make_agent(server.url, Settings())) as agent,
    ):
        assert ask(agent).value == "7"
