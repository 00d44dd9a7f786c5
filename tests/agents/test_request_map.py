import pytest
import yaml

from ledgerbench_adapter.agents.request_map import check_request_map, map_request
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Exchange
from tests.agents.asking import request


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
    assert map_request(request(), {}) == request().model_dump(mode="json")
    assert map_request(request(), {"input": "{request}"}) == {
        "input": request().model_dump(mode="json")
    }


@pytest.mark.parametrize(
    ("template", "problem"),
    [
        ("{questoin}", "Did you mean 'question'"),
        ("{{question}}", "never sent"),
        (["{question}", float("nan")], "no number nan"),
    ],
)
def test_a_bad_map_names_the_fix(template, problem):
    with pytest.raises(InputError, match=problem):
        check_request_map({"q": template})


def test_earlier_turns_lead_the_question_unless_the_map_sends_them():
    earlier = Exchange(question="Loans in May?", answer="Nine.")
    asked = request("And June?").model_copy(update={"history": (earlier,)})
    retold = "User: Loans in May?\nAnalyst: Nine.\nUser: And June?"
    assert map_request(asked, {"q": "{question}"}) == {"q": retold}
    for template in ('{q: "{question}", h: "{history}"}', "{q: {question}, h: {history}}"):
        sent = map_request(asked, yaml.safe_load(template))
        assert sent == {"q": "And June?", "h": [earlier.model_dump()]}
