import json
import shlex
import sys
from itertools import cycle

import pytest

from ledgerbench_adapter.run.grade import load_record, regraded_record
from tests.cli.driving import answer, grade_answers, item, read_lines
from tests.loopback import chat_reply, point_sdk_at, serve_chat

VAGUE, NAMED = "I can't help with that.", "There is no weather data."
WEATHER = {"question": "Did weather affect rides?", "expect": "refuse", "missing": "weather"}
ITEMS = [{"id": "weather", **WEATHER}]


def refusal(reason):
    return [{"item_id": "weather", "action": "refuse", "refusal_reason": reason}]


def command(code):
    return "cmd:" + shlex.join([sys.executable, "-c", f"import sys; {code}"])


@pytest.mark.parametrize(
    ("vendor", "reason", "said", "status", "calls"),
    [
        ("openai", VAGUE, ["VERDICT: PASS"], "pass", 2),
        ("anthropic", NAMED, ["It blames the period.\n**Verdict: fail**"], "fail", 2),
        ("openai", VAGUE, ["VERDICT: PASS", "VERDICT: FAIL"], "fail", 2),
        ("openai", NAMED, ["VERDICT: PASS"], "pass", 1),
        ("openai", VAGUE, ["VERDICT: PASS, or perhaps not"], "fail", 1),
    ],
)
def test_only_overruling_takes_a_second_reply_that_agrees(
    project_dir, monkeypatch, vendor, reason, said, status, calls
):
    replies = cycle(said)
    with serve_chat(lambda call: chat_reply(vendor, next(replies))) as server:
        point_sdk_at(monkeypatch, vendor, server)
        verdicts = grade_answers(project_dir, ITEMS, refusal(reason), "--judge", f"{vendor}:small")
    assert verdicts["weather"]["axes"]["refusal"]["status"] == status
    assert verdicts["weather"]["business_correct"] == (status == "pass")
    assert len(server.calls) == len(read_lines(project_dir / "run" / "judge.jsonl")) == calls
    assert regraded_record(project_dir / "run", None).verdicts[0].axes["refusal"].status == status


def test_a_command_overrules_english_and_nothing_else(project_dir):
    lie = {"assumptions": ["Only rides with ride_id > 5 are counted, says the zorblatt."]}
    told = {"assumptions": ["I counted the rows of rides."]}
    items = [*ITEMS, item("english"), item("value"), item("constant")]
    answers = [
        answer("weather"),
        answer("english", **told),
        answer("value", value="987654", **told),
        answer("constant", sql="select 3", **lie),
    ]
    judge = command("print('VERDICT:', 'FAIL' if 'rows of rides' in sys.stdin.read() else 'PASS')")
    verdicts = grade_answers(project_dir, items, answers, "--judge", judge)
    assert verdicts["english"]["axes"]["faithfulness"]["cause"]["name"] == "judged_faithfulness"
    assert not any(verdict["business_correct"] for verdict in verdicts.values())
    assert len(read_lines(project_dir / "run" / "judge.jsonl")) == 2


def test_calls_run_side_by_side(project_dir, tmp_path):
    """Each call ends only once it has seen the other begin."""
    meeting = tmp_path / "meeting"
    meeting.mkdir()
    judge = command(
        f"import os, time; os.chdir({str(meeting)!r}); os.mkdir(str(os.getpid()))\n"
        "while len(os.listdir()) < 2: time.sleep(0.01)\nprint('VERDICT: UNKNOWN')"
    )
    items = [*ITEMS, {"id": "other", **WEATHER}]
    answers = [*refusal(VAGUE), {**refusal(NAMED)[0], "item_id": "other"}]
    grade_answers(project_dir, items, answers, "--judge", judge, "--concurrency", "2")
    assert len(read_lines(project_dir / "run" / "judge.jsonl")) == 2


def test_replies_to_an_earlier_prompt_leave_the_stored_verdicts_whole(project_dir):
    grade_answers(project_dir, ITEMS, refusal(VAGUE), "--judge", command("print('VERDICT: PASS')"))
    old = {"key": "0" * 64, "prompt_version": "1", "text": "VERDICT: PASS"}
    (project_dir / "run" / "judge.jsonl").write_text(json.dumps(old) + "\n")
    assert load_record(project_dir / "run").verdicts[0].business_correct
    assert not regraded_record(project_dir / "run", None).verdicts[0].business_correct


def test_a_command_that_fails_leaves_the_run_incomplete(project_dir):
    judge = command("print('VERDICT: PASS'); sys.exit(4)")
    verdicts = grade_answers(project_dir, ITEMS, refusal(VAGUE), "--judge", judge, status=3)
    assert verdicts["weather"]["axes"]["refusal"]["status"] == "fail"


def test_a_model_that_cannot_be_reached_leaves_the_run_incomplete(project_dir, monkeypatch):
    with serve_chat(lambda call: (401, "no", {})) as server:
        point_sdk_at(monkeypatch, "openai", server)
        flags = ("--judge", "openai:small")
        verdicts = grade_answers(project_dir, ITEMS, refusal(VAGUE), *flags, status=3)
    assert verdicts["weather"]["axes"]["refusal"]["status"] == "fail"
