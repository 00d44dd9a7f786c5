import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledgerbench_adapter.agents.failures import AgentFault
from ledgerbench_adapter.agents.replies import read_reply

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


@pytest.mark.parametrize("text", ["", "It is 42.", REPLY[:-1], '{"action": "dance"}'])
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
