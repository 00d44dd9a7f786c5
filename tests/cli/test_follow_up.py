import pytest

from tests.cli.driving import read_lines, run, summary_of, write_lines
from tests.loopback import serve

GOOD = {"action": "clarify", "clarifying_question": "Do you mean gross fares or net fares?"}
VAGUE = {"action": "clarify", "clarifying_question": "Can you be more specific?"}
WRONG = {"action": "answer", "sql": "select sum(fare) from rides"}


def vague_item(question="What were fares in March 2025?"):
    readings = ["gross_fares", "net_fares"]
    return {
        "id": "q",
        "question": question,
        "expect": "clarify",
        "term": "fares",
        "readings": readings,
    }


def converse(folder, item, *replies, flag="--follow-up"):
    suite = write_lines(folder / "suite.jsonl", item)
    script = iter(replies)
    with serve(lambda call: next(script)) as server:
        run(
            "grade", "--suite", suite, "--agent", server.url, "--book", "open", "--out", "run", flag
        )
    (verdict,) = read_lines(folder / "run" / "verdicts.jsonl")
    return verdict, [call.body["question"] for call in server.calls]


def test_the_final_answer_is_graded_apart(project_dir):
    verdict, questions = converse(project_dir, vague_item(), GOOD, WRONG)
    assert questions[1].endswith('By "fares" I mean: Gross fares.')
    assert verdict["follow_up"]["axes"]["definitional"]["status"] == "fail"
    assert summary_of(project_dir / "run")["business_correct"] == 1


def test_where_gold_cannot_be_known_the_answer_is_undecided(project_dir):
    item = vague_item("What were fares for e-bikes in March 2025?")
    verdict, _ = converse(project_dir, item, GOOD, WRONG)
    assert verdict["follow_up"]["axes"]["definitional"]["status"] == "unknown"


@pytest.mark.parametrize(("reply", "flag"), [(VAGUE, "--follow-up"), (GOOD, "--no-follow-up")])
def test_only_a_good_question_is_followed_up_and_only_when_asked(project_dir, reply, flag):
    verdict, questions = converse(project_dir, vague_item(), reply, flag=flag)
    assert (verdict["follow_up"], len(questions)) == (None, 1)


def test_generated_questions_carry_the_gold_of_a_reading(project_dir):
    flags = ["--select", "trap:ambiguity", "--book", "open", "--out", "run"]
    run("grade", "--agent", "oracle", "--follow-up", *flags)
    verdicts = read_lines(project_dir / "run" / "verdicts.jsonl")
    assert {each["follow_up"]["business_correct"] for each in verdicts} == {True}
