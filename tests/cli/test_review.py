from pathlib import Path

import pytest
import yaml

from tests.cli.driving import read_lines, run

FEW = ("--select", "bikes_docked")
FILE = Path("ledgerbench_reviews.yml")


def generated(*flags):
    run("generate", "--out", "out.jsonl", *FEW, *flags)
    return {each["id"]: each["question"] for each in read_lines(Path("out.jsonl"))}


def decisions():
    return {k: v["decision"] for k, v in yaml.safe_load(FILE.read_text())["reviews"].items()}


@pytest.fixture
def questions(project_dir):
    return generated()


def test_decisions_shape_the_suite(questions):
    first, second, third, *_ = questions
    wording = "Bikes: how many {{ were }} docked?"
    run("review", *FEW, "--approve", third, "--reject", second)
    run("review", *FEW, "--edit", first, "--question", wording)
    assert list(decisions()) == [first, second, third]
    assert generated() == {k: v for k, v in questions.items() if k != second} | {first: wording}
    assert generated("--approved-only") == {first: wording, third: questions[third]}
    assert f"rejected  {second}" in run("review", *FEW, "--list", "--forget", third)
    assert list(decisions()) == [first, second]


def test_piped_keys_are_saved_until_the_input_ends(questions):
    first, second, third, *_ = questions
    keys = "what\nr\ne\nHow many bikes were docked?\na\n"
    output = run("review", *FEW, stdin=keys)
    assert all(text in output for text in (questions[first], "Trap", "Gold", "Mistake"))
    assert decisions() == {first: "rejected", second: "edited", third: "approved"}


def test_bad_flags_save_nothing(questions):
    first = next(iter(questions))
    for flags, message in [
        (["--reject", first[:-1]], f"Did you mean '{first}'"),
        (["--reject", first], "two different decisions"),
        (["--edit", first], "one --question"),
        (["--edit", first, "--question", "What were our fares?"], "ambiguous"),
    ]:
        assert message in run("review", *FEW, "--approve", first, *flags, status=2)
    assert not FILE.exists()
    assert "unapproved" in run("grade", *FEW, "--approved-only", status=2)


def test_a_decision_outlives_its_question(questions):
    FILE.write_text("format_version: 1\nreviews:\n  old: {decision: rejected, question: Gone}\n")
    first = next(iter(questions))
    output = run("review", "--approve", first)
    assert "No longer generated" in output and "rejected  old  Gone" in output
    assert decisions() == {first: "approved", "old": "rejected"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format_version: 2\n", "Upgrade"),
        ("format_version: 1\nreviews:\n  a:\n    question: Q\n    decision: fine\n", "line 5"),
        ("format_version: 1\n<<<<<<< HEAD\nreviews:\n", "merge conflict"),
    ],
)
def test_a_bad_file_is_left_alone(project_dir, text, message):
    FILE.write_text(text)
    assert message in run("review", "--approve", "a", status=2)
    assert FILE.read_text() == text
