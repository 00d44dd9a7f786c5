from itertools import cycle

import pytest

from tests.cli.driving import answer, grade_answers, item, read_lines
from tests.loopback import chat_reply, point_sdk_at, serve

OBSCURE = "Only zorblatt rides are counted."
ITEMS = [item(), item("plain")]
ANSWERS = [
    answer(sql="select count(*) from rides where ride_id > -1", assumptions=[OBSCURE]),
    answer("plain", assumptions=["Counted rows of rides."]),
]


@pytest.mark.parametrize("vendor", ["openai", "anthropic"])
@pytest.mark.parametrize(
    ("said", "status"),
    [
        (["VERDICT: PASS"], "pass"),
        (["No such filter.\n**Verdict: fail**"], "fail"),
        (["VERDICT: PASS", "VERDICT: FAIL"], "unknown"),
        (["VERDICT: PASS, or perhaps not"], "unknown"),
    ],
)
def test_two_replies_must_agree(project_dir, monkeypatch, vendor, said, status):
    replies = cycle(said)
    with serve(lambda call: chat_reply(vendor, next(replies))) as server:
        point_sdk_at(monkeypatch, vendor, server)
        verdicts = grade_answers(project_dir, ITEMS, ANSWERS, "--judge", f"{vendor}:small")
    assert verdicts["rides"]["axes"]["faithfulness"]["status"] == status
    assert verdicts["rides"]["business_correct"] == (status != "fail")
    assert [OBSCURE in str(call.body) for call in server.calls] == [True, True]
    assert len(read_lines(project_dir / "run" / "judge.jsonl")) == 2


def test_a_judge_that_cannot_be_reached_leaves_the_run_incomplete(project_dir, monkeypatch):
    with serve(lambda call: (401, "no", {})) as server:
        point_sdk_at(monkeypatch, "openai", server)
        verdicts = grade_answers(project_dir, ITEMS, ANSWERS, "--judge", "openai:small", status=3)
    assert verdicts["rides"]["axes"]["faithfulness"]["status"] == "unknown"
