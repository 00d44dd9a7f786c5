import json

import pytest
import yaml

from ledgerbench_adapter.agents.base import AgentFault
from ledgerbench_adapter.agents.headers import split_secrets
from ledgerbench_adapter.agents.mapping import check_maps, expand_headers, map_request, map_response
from ledgerbench_adapter.errors import InputError
from tests.agents.asking import request


def test_headers_take_variables_once_and_give_up_their_secrets(monkeypatch):
    monkeypatch.setenv("TOKEN", "t0k$HOME\n")
    headers, secrets = expand_headers(
        {
            "Authorization": "Bearer ${TOKEN}",
            "X-Copy": "$TOKEN",
            "X-Price": "$$5",
            "X-Id": "a1-b2-c3",
        }
    )
    assert list(headers.values()) == ["Bearer t0k$HOME", "t0k$HOME", "$5", "a1-b2-c3"]
    assert set(secrets) == {"Bearer t0k$HOME", "t0k$HOME", "a1-b2-c3"}


def test_a_setting_that_may_appear_in_sql_is_no_secret():
    headers = {"X-Version": "2", "X-Schema": "analytics", "X-Day": "2024-01-01", "X-Key": "plain"}
    assert expand_headers(headers)[1] == ("plain",)


@pytest.mark.parametrize(
    ("headers", "problem"),
    [
        ({"X-Key": "${NOT_SET_ANYWHERE}"}, "NOT_SET_ANYWHERE is not set"),
        ({"X-Key": "hush\nhush"}, "line break"),
        ({"Bearer hush": ""}, "name is not valid"),
    ],
)
def test_a_bad_header_is_refused_without_being_shown(headers, problem):
    with pytest.raises(InputError, match=problem) as raised:
        expand_headers(headers)
    assert "hush" not in str(raised.value)


def test_an_address_is_parted_from_its_secrets():
    address, secrets = split_secrets("https://me:p%40ss@localhost:8/ask?api_key=a%2Bb&v=2")
    assert address == "https://localhost:8/ask"
    assert set(secrets) == {"p%40ss", "p@ss", "bWU6cEBzcw==", "a%2Bb", "a+b"}


def test_a_template_is_filled_once_and_keeps_types():
    template = yaml.safe_load(
        """
        messages: [{content: "{question}|{context_pack}|{{dialect}}"}]
        calls: "{budget.max_calls}"
        rules: "{context_pack}"
        unquoted: {dialect}
        fixed: [1, true, null, 2024-01-01, '{"a": {"b": 1}}']
        """
    )
    assert map_request(request('Is "{schema_ddl}" \\1?'), template) == {
        "messages": [{"content": 'Is "{schema_ddl}" \\1?||{dialect}'}],
        "calls": 2,
        "rules": None,
        "unquoted": "duckdb",
        "fixed": [1, True, None, "2024-01-01", '{"a": {"b": 1}}'],
    }


def test_the_whole_request_is_sent_plain_or_nested():
    assert map_request(request(), {}) == request().model_dump()
    assert map_request(request(), {"input": "{request}"}) == {"input": request().model_dump()}


def test_paths_keep_the_digits_and_other_fields_keep_their_names():
    text = '{"out": {"rows": [[1], [12.50]], "query": "select 1"}, "assumptions": ["x"], "n": 7}'
    paths = {"sql": "out.query", "value": "$.out.rows[-1].0", "input_tokens": "n"}
    response = map_response(text, paths)
    assert (response.action, response.sql, response.value) == ("answer", "select 1", "12.50")
    assert (response.assumptions, response.usage.input_tokens) == (("x",), 7)
    assert map_response('{"sql": "select 1", "value": 9}', {"value": None}).value is None


@pytest.mark.parametrize(
    ("body", "action"),
    [
        ({"state": "NEEDS_INPUT"}, "clarify"),
        ({"state": False}, "refuse"),
        ({"state": "Answer", "value": 1}, "answer"),
        ({"value": 0, "ask": "Anything else?"}, "answer"),
        ({"sql": " ", "ask": "Which one?"}, "clarify"),
        ({"refusal_reason": "No such data."}, "refuse"),
    ],
)
def test_the_action_is_translated_or_inferred(body, action):
    words = {"needs_input": "clarify", False: "refuse"}
    paths = {"action": "state", "actions": words, "clarifying_question": "ask"}
    assert map_response(json.dumps(body), paths).action == action


def test_a_whole_reply_is_read_from_one_field():
    reply = 'Sure:\n```json\n{"action": "answer", "value": 1.10}\n```'
    body = {"choices": [{"message": {"content": reply}}], "usage": {"completion_tokens": 3}}
    paths = {"reply": "choices.0.message.content", "output_tokens": "usage.completion_tokens"}
    response = map_response(json.dumps(body), paths)
    assert (response.value, response.usage.output_tokens) == ("1.10", 3)
    assert map_response('{"data": {"sql": "select 1"}}', {"reply": "data"}).sql == "select 1"


@pytest.mark.parametrize(
    ("text", "paths", "problem"),
    [
        ("<html>", {"sql": "query"}, "not JSON"),
        ("[" * 100_000, {"sql": "query"}, "nested too deeply"),
        ('{"rows": []}', {"value": "rows.0.0"}, "finds no SQL"),
        ('{"state": "busy"}', {"action": "state"}, "'busy'"),
        ('{"m": "?"}', {"clarifying_question": "m", "refusal_reason": "m"}, "both asks"),
        ("{}", {"reply": "text"}, "nothing at `text`"),
        ('{"text": "Hello"}', {"reply": "text"}, "no valid JSON object"),
        ('{"query": 5}', {"sql": "query"}, "`sql`"),
    ],
    ids=range(8),
)
def test_a_reply_that_does_not_fit_is_kept_as_it_came(text, paths, problem):
    with pytest.raises(AgentFault, match=problem) as raised:
        map_response(text, paths)
    assert raised.value.raw_reply == text


@pytest.mark.parametrize(
    ("request_map", "response_map", "problem"),
    [
        ({"q": "{questoin}"}, {}, "Did you mean 'question'"),
        ({"q": "{{question}}"}, {}, "never sent"),
        ({}, {"slq": "query"}, "Did you mean 'sql'"),
        ({}, {"sql": 3}, "needs a path"),
        ({}, {"actions": "state"}, "own words"),
        ({}, {"actions": {"ok": "anser"}}, "Did you mean 'answer'"),
    ],
)
def test_a_bad_map_names_the_fix(request_map, response_map, problem):
    with pytest.raises(InputError, match=problem):
        check_maps(request_map, response_map)
