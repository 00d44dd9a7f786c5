import sys
from pathlib import Path

import pytest

from ledgerbench_adapter.run.grade import regraded_record
from tests.cli.driving import answer, read_lines, run, summary_of, write_lines

QUESTIONS = """\
questions:
  - question: How many members do we have?
    gold:
      sql: select count(*) from {{ ref('members') }}
  - id: all-fares
    question: What are our gross fares to date?
    gold: {metric: gross_fares}
  - question: What were our fares?
    term: fares
    readings: [gross_fares, net_fares]
  - question: What was our payroll?
    missing: payroll
"""


def test_they_are_graded(project_dir):
    Path("ledgerbench_questions.yml").write_text(QUESTIONS)
    run("grade", "--agent", "oracle", "--out", "run", "--select", "ledgerbench_questions.yml")
    summary = summary_of(Path("run"))
    assert (summary["items"], summary["business_correct"]) == (4, 1)


def test_they_join_the_generated_suite(project_dir):
    Path("ours.yml").write_text(QUESTIONS)
    flags = ["--questions", "ours.yml", "--select", "members", "bikes_docked"]
    assert "Added 1 question of your own" in run("generate", "--out", "out.jsonl", *flags)
    ids = [each["id"] for each in read_lines(Path("out.jsonl"))]
    assert ids[0].startswith("bikes-docked-") and ids[-1].startswith("own-")


@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        ("readings:", "reading:", 10, "Did you mean 'readings'"),
        ("metric: gross_fares", "metric: gros_fares", 7, "Did you mean 'gross_fares'"),
        ("gross_fares}", "gross_fares, start: 2024-13-01}", 7, "not a day of the calendar"),
        ("gold: {metric: gross_fares}", "metric: gross_fares", 5, "belongs under `gold`"),
        ("missing: payroll", "missing: payroll\n    missing: pay", 13, "given twice"),
        ("missing: payroll", "missing: payroll\n    term: pay", 11, "expects `clarify`"),
        ("missing: payroll", "missing: payroll\n    trap: grain", 11, "does not fit"),
        ("missing: payroll", "missing: payroll\n    id: all-fares", 11, "repeats"),
        ("    missing: payroll\n", "", 11, "needs `gold`"),
        ("count(*)", "count(nothing)", 2, "No gold"),
        ("questions:", "question:", 1, "Did you mean 'questions'"),
    ],
)
def test_a_slip_is_named_by_its_line(project_dir, right, wrong, line, message):
    Path("ours.yml").write_text(QUESTIONS.replace(right, wrong))
    output = run("generate", "--out", "out.jsonl", "--questions", "ours.yml", status=2)
    assert f"ours.yml, line {line}" in output and message in output


def test_a_missing_file_and_a_given_suite_are_errors(project_dir):
    assert "cannot be read" in run("grade", "--questions", "none.yml", status=2)
    assert "finished" in run("grade", "--questions", "a.yml", "--suite", "b.jsonl", status=2)


CONVERSATION = """\
questions:
  - id: either
    history: ["How many stations are there?"]
    question: And people or trips?
    gold:
      - sql: select count(*) from {{ ref('members') }}
      - sql: select count(*) from {{ ref('rides') }}
"""


@pytest.mark.parametrize("suite", ["out.jsonl", "out.csv"])
@pytest.mark.parametrize(("table", "score"), [("members", 1), ("rides", 1), ("stations", 0)])
def test_any_accepted_gold_is_right_and_stays_so_when_regraded(project_dir, suite, table, score):
    Path("ours.yml").write_text(CONVERSATION)
    run("generate", "--out", suite, "--questions", "ours.yml", "--select", "ours.yml")
    answers = write_lines(Path("answers.jsonl"), answer("either", f"select count(*) from {table}"))
    run("grade", "--suite", suite, "--agent", f"answers:{answers}", "--out", "run")
    assert summary_of(Path("run"))["business_correct"] == score
    verdicts = regraded_record(Path("run"), None).verdicts
    assert {(each.item_id, each.business_correct) for each in verdicts} == {("either", score)}


def test_the_agent_is_sent_earlier_turns_and_no_gold(project_dir):
    Path("ours.yml").write_text(CONVERSATION)
    flags = ["--questions", "ours.yml", "--select", "ours.yml", "--book", "closed"]
    Path("agent.py").write_text("open('sent.json', 'w').write(input()); print('No idea.')")
    run("grade", "--agent", f"cmd:{sys.executable} agent.py", "--out", "run", *flags)
    (sent,) = read_lines(Path("sent.json"))
    assert sent["history"] == [{"question": "How many stations are there?", "answer": None}]
    assert "count(*)" not in str(sent)
