import resource
from contextlib import contextmanager

import pytest

from tests.cli.conftest import project_dir  # noqa: F401
from tests.cli.driving import answer, grade_answers, item, read_lines, run, write_lines
from tests.formats.files.saving import save, save_workbook

pytestmark = pytest.mark.usefixtures("project_dir")


def test_a_workbook_and_a_table_give_the_verdicts_of_clean_files(tmp_path):
    items = [item(name, "select 1234.50") for name in "123"]
    replies = [answer("1", None, value="1234.50"), answer("2", None, value="1235.60")]
    clean = grade_answers(tmp_path, items, replies)
    assert [clean[name]["business_correct"] for name in "123"] == [True, False, False]
    rows = [[int(each["id"]), each["question"], "Answer", "select 1234.50;"] for each in items]
    suite = save_workbook(tmp_path / "s.xlsx", [["ID", "Question", "Expect", "Gold SQL"], *rows])
    answers = save(tmp_path / "a.csv", "Item ID;Answer\r\n1;1.234,50\r\n2;1.235,60\r\n", "utf-16")
    out = tmp_path / "other"
    run("grade", "--suite", suite, "--agent", f"answers:{answers}", "--book", "open", "--out", out)
    assert {each["item_id"]: each for each in read_lines(out / "verdicts.jsonl")} == clean


def test_both_files_are_checked_before_the_project_is_opened(tmp_path):
    suite = write_lines(tmp_path / "s.jsonl", item())
    agent = f"answers:{save(tmp_path / 'a.csv', 'id,value' + chr(10) + 'ride,1')}"
    flags = ["--suite", suite, "--agent", agent, "--target", "absent"]
    assert "line 2: the suite has no item 'ride'" in run("grade", *flags, status=2)


def test_sql_past_a_limit_costs_one_item(tmp_path):
    queries = {
        "brackets": "select " + "(" * 1000 + "1" + ")" * 1000,
        "subqueries": "select * from (" * 1000 + "select 1" + ") t" * 1000,
        "joins": "select count(*) from rides "
        + " ".join(f"join rides r{n} on true" for n in range(200)),
        "plain": "select count(*) from rides",
    }
    verdicts = grade_answers(tmp_path, map(item, queries), map(answer, queries, queries.values()))
    assert len(verdicts) == len(queries)
    assert [name for name, each in verdicts.items() if each["business_correct"]] == ["plain"]
    assert "150 joins" in str(verdicts["joins"])
    assert "nested" in str(verdicts["subqueries"])


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("command", ["--overwrite", "--resume", "report"])
@pytest.mark.parametrize("is_late", [False, True])
def test_a_full_disk_leaves_earlier_results_whole(tmp_path, command, is_late):
    grade_answers(tmp_path, [item()], [answer()])
    folder = tmp_path / "run"
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    with room_for(len(before["report.html"]) - 1000 if is_late else 400):
        if command == "report":
            output = run("report", folder, "--fail-under", "0.5", status=2)
        else:
            flags = ["--suite", tmp_path / "suite.jsonl", "--book", "open", "--out", folder]
            agent = f"answers:{tmp_path / 'answers.jsonl'}"
            output = run("grade", *flags, "--agent", agent, command, status=2)
    assert "cannot be written" in output
    after = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert bool(after.pop("traces.unfinished.jsonl", None)) == (
        command == "--overwrite" and is_late
    )
    assert after == before
    run("report", folder)
