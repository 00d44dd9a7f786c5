"""What a run leaves of personal columns and hidden models."""

import json
from pathlib import Path

import pytest

from tests.cli.driving import answer, grade_answers, item, read_lines, run

BY_EMAIL = (
    "select m.email, count(*) as rides from rides r join members m using (member_id) "
    "where m.member_id <= 3 group by 1"
)
NEWEST = "select email from members order by member_id desc limit 1"
GOLD = {"table": BY_EMAIL, "label": NEWEST, "count": "select count(*) from members"}
# By id: the gold, the reply, and whether it is right.
CASES = {
    "same": ("table", {"sql": BY_EMAIL}, True),
    "capitals": ("table", {"sql": f"select upper(email) who, rides from ({BY_EMAIL})"}, True),
    "other-people": ("table", {"sql": BY_EMAIL.replace("<= 3", "between 2 and 4")}, False),
    "stated": ("label", {"sql": NEWEST, "value": "It is rider320@example.com."}, True),
    "no-query": ("label", {"sql": None, "value": "Rider320@example.com"}, True),
    "wrong-person": ("label", {"sql": NEWEST.replace("desc", "")}, False),
    "looked-up": (
        "count",
        {"sql": "select count(*) from members where email = 'rider77@example.com'"},
        False,
    ),
    "whole-rows": ("count", {"sql": "select to_json(m) from members m"}, False),
    "in-an-error": ("count", {"sql": "select email::int from members"}, False),
}
ITEMS = [item(name, GOLD[gold], question="Who?") for name, (gold, _, _) in CASES.items()]
ANSWERS = [answer(name, **reply) for name, (_, reply, _) in CASES.items()]


def stored(folder):
    return "".join(path.read_text() for path in folder.rglob("*") if path.is_file()).lower()


def statuses(verdicts):
    return {
        each["item_id"]: (each["business_correct"], [v["status"] for v in each["axes"].values()])
        for each in verdicts
    }


def mark_only(name):
    path = Path("target/manifest.json")
    manifest = json.loads(path.read_text())
    for column in manifest["nodes"]["model.bikeshare.members"]["columns"].values():
        column["meta"] = column["config"]["meta"] = {"pii": column["name"] == name}
    path.write_text(json.dumps(manifest))


def test_no_personal_cell_is_stored_and_no_verdict_changes(project_dir):
    folder = project_dir / "run"
    verdicts = statuses(grade_answers(project_dir, ITEMS, ANSWERS).values())
    assert {name: each[0] for name, each in verdicts.items()} == {
        name: is_right for name, (_, _, is_right) in CASES.items()
    }
    assert "@example.com" not in stored(folder)

    run("report", folder)
    assert statuses(read_lines(folder / "verdicts.jsonl")) == verdicts
    assert statuses(grade_answers(project_dir, ITEMS, ANSWERS, "--resume").values()) == verdicts
    assert "@example.com" not in stored(folder)

    mark_only(None)
    assert statuses(grade_answers(project_dir, ITEMS, ANSWERS, "--overwrite").values()) == verdicts
    assert "rider320@example.com" in stored(folder)


@pytest.mark.parametrize(
    ("marked", "flags", "expected"),
    [
        (None, (), (True, True)),
        ("signup_channel", (), (False, True)),
        (None, ("--hide", "members"), (False, False)),
    ],
)
def test_accepted_values_and_descriptions_are_stored_only_if_open(
    project_dir, marked, flags, expected
):
    mark_only(marked)
    grade_answers(project_dir, [item()], [answer()], *flags)
    text = stored(project_dir / "run")
    assert ("employer" in text, "receipts are sent" in text) == expected
