"""From what an agent sent back to a response, with and without a map."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledgerbench_adapter.agents.failures import AgentFault
from ledgerbench_adapter.agents.replies import check_response_map, read_reply
from ledgerbench_adapter.errors import InputError

REPLY = '{"action": "answer", "sql": "select \'{}\'", "value": 90071992547409.930}'


@pytest.mark.parametrize(
    "text",
    [
        REPLY,
        f"Here you go:\n```json\n{REPLY}\n```\nAnything else {{at all}}?",
        f'{{"level": "info"}}\n{REPLY}\n{{"level": "done"}}',
        f'Draft: {{"action": "refuse"}}. Final: {REPLY}',
    ],
)
def test_finds_the_response_and_keeps_its_digits(text):
    response = read_reply(text)
    assert (response.sql, response.value) == ("select '{}'", "90071992547409.930")


def test_the_last_response_counts_after_any_number_of_log_lines():
    log = '{"level": "info"}\n' * 1_000
    assert read_reply(f'{{"action": "refuse"}}\n{log}{REPLY}').action == "answer"


@pytest.mark.parametrize("text", ["", "<html>502</html>", REPLY[:-1], '{"action": "dance"}'])
def test_a_malformed_reply_is_kept_as_it_came(text):
    with pytest.raises(AgentFault, match="malformed reply") as raised:
        read_reply(text)
    assert raised.value.raw_reply == text


PIECES = ['{"action":', '"answer"', '"value":', '"sql":', "{", "}", "[", ",", "1e999", "```", "NaN"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5)).map("".join))
def test_any_text_is_a_response_or_a_fault(text):
    try:
        assert read_reply(text).model_dump_json()
    except AgentFault as fault:
        assert fault.raw_reply == text


@pytest.mark.parametrize("ending", ["No, wait", "</think>"])
def test_a_draft_among_thoughts_is_no_reply(ending):
    thoughts = '<think>Maybe {"action": "answer", "value": 1}. '
    with pytest.raises(AgentFault, match="malformed"):
        read_reply(thoughts + ending)
    assert read_reply(thoughts + '</think>{"action": "answer", "value": 2}').value == "2"


def test_paths_keep_the_digits_and_other_fields_keep_their_names():
    text = '{"out": {"rows": [[1], [12.50]], "query": "select 1"}, "assumptions": ["x"], "n": 7}'
    paths = {"sql": "out.query", "value": "$.out.rows[-1].0", "input_tokens": "n"}
    response = read_reply(text, paths)
    assert (response.action, response.sql, response.value) == ("answer", "select 1", "12.50")
    assert (response.assumptions, response.usage.input_tokens) == (("x",), 7)
    assert read_reply('{"sql": "select 1", "value": 9}', {"value": None}).value is None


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
    assert read_reply(json.dumps(body), paths).action == action


def test_a_whole_reply_is_read_from_one_field():
    reply = 'Sure:\n```json\n{"action": "answer", "value": 1.10}\n```'
    body = {"choices": [{"message": {"content": reply}}], "usage": {"completion_tokens": 3}}
    paths = {"reply": "choices.0.message.content", "output_tokens": "usage.completion_tokens"}
    response = read_reply(json.dumps(body), paths)
    assert (response.value, response.usage.output_tokens) == ("1.10", 3)
    assert read_reply('{"data": {"sql": "select 1"}}', {"reply": "data"}).sql == "select 1"


@pytest.mark.parametrize(
    ("text", "paths", "problem"),
    [
        ("<html>", {"sql": "query"}, "not JSON"),
        ("[" * 100_000, {"sql": "query"}, "nested too deeply"),
        ('{"rows": []}', {"value": "rows.0.0"}, "finds no SQL"),
        ('{"state": "busy"}', {"action": "state"}, "'busy'"),
        ('{"m": "?"}', {"clarifying_question": "m", "refusal_reason": "m"}, "both asks"),
        ("{}", {"reply": "text"}, "nothing at `text`"),
        ('{"text": "{}"}', {"reply": "text"}, "no valid JSON object"),
        ('{"query": 5}', {"sql": "query"}, "`sql`"),
    ],
    ids=range(8),
)
def test_a_reply_that_does_not_fit_is_kept_as_it_came(text, paths, problem):
    with pytest.raises(AgentFault, match=problem) as raised:
        read_reply(text, paths)
    assert raised.value.raw_reply == text


@pytest.mark.parametrize(
    ("response_map", "problem"),
    [
        ({"slq": "query"}, "Did you mean 'sql'"),
        ({"sql": 3}, "needs a path"),
        ({"actions": "state"}, "own words"),
        ({"actions": {"ok": "anser"}}, "Did you mean 'answer'"),
    ],
)
def test_a_bad_map_names_the_fix(response_map, problem):
    with pytest.raises(InputError, match=problem):
        check_response_map(response_map)
