import csv

import pytest

from ledgerbench_adapter import load_run
from ledgerbench_adapter.cli import main
from tests.cli.driving import answer, grade_answers, item, run

FORMULA = ' =HYPERLINK("x","é")\x1b[2J'


@pytest.fixture
def folder(project_dir):
    refusal = {"item_id": "odd", "action": "refuse", "refusal_reason": FORMULA}
    grade_answers(project_dir, [item(), item("odd")], [answer(confidence=0.5), refusal])
    return project_dir / "run"


def test_the_csv_keeps_text_as_text(folder):
    with (folder / "verdicts.csv").open(encoding="utf-8-sig", newline="") as file:
        right, odd = csv.DictReader(file)
    assert (right["item_id"], right["business_correct"], right["grain"]) == (
        "rides",
        "True",
        "pass",
    )
    assert odd["reply"] == '\' =HYPERLINK("x","é")\\x1b[2J'


def test_a_run_loads_as_a_dataframe(folder):
    frame = load_run(folder).to_dataframe().set_index("item_id")
    assert frame.business_correct.mean() == 0.5
    assert (frame.confidence["rides"], frame.reply["odd"]) == (0.5, FORMULA)


def test_show_explains_one_item_in_plain_text(folder):
    output = run("show", folder, "odd")
    assert "How many odd were there?" in output
    assert "HYPERLINK" in output
    assert "\x1b" not in output
    assert "Did you mean 'rides'?" in run("show", folder, "ride", status=2)


@pytest.mark.parametrize("command", main.commands)
def test_every_help_has_an_example(command):
    assert f"ledgerbench-dbt {command}" in run(command, "--help").partition("Example")[2]
