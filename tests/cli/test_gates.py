import pytest

from ledgerbench_adapter.formats.files import read_questions, read_suite, write_suite
from ledgerbench_adapter.formats.suite import Item
from tests.cli.driving import answer, grade_answers, item, run


def test_a_critical_question_fails_the_gate_and_says_so_in_each_report(project_dir):
    items = [item("vital", critical=True), item()]
    answers = [answer("vital", "select count(*) + 1 from rides"), answer()]
    grade_answers(project_dir, items, answers, "--fail-under", 0.5, status=1)
    for name in ("junit.xml", "report.html", "summary.md", "summary.json"):
        assert "1 critical question: vital" in (project_dir / "run" / name).read_text()
    assert "Critical question. definitional" in (project_dir / "run" / "junit.xml").read_text()


def test_a_limit_takes_critical_questions_first(project_dir):
    items = [item(f"q{n}", critical=n in (3, 17)) for n in range(30)]
    answers = [answer(each["id"]) for each in items]
    assert grade_answers(project_dir, items, answers, "--limit", 2).keys() == {"q3", "q17"}


def test_a_metric_that_is_not_asked_stops_the_run_before_it_starts(project_dir):
    (project_dir / "ledgerbench.yml").write_text("fail_under:\n  metric:*: 0.9\n")
    grade_answers(project_dir, [item()], [answer()], "--fail-under", 1)
    before = (project_dir / "run" / "summary.json").read_text()
    assert "such a metric" in run("report", "run", "--fail-under", "metric:tips=1", status=2)
    assert (project_dir / "run" / "summary.json").read_text() == before
    assert "metric:*" in run("grade", "--suite", "suite.jsonl", "--out", "next", status=2)
    assert not (project_dir / "next").exists()


@pytest.mark.parametrize("suffix", ["jsonl", "json", "yml", "csv", "tsv", "xlsx"])
def test_critical_is_kept_in_every_form_of_suite(tmp_path, suffix):
    path = tmp_path / f"suite.{suffix}"
    write_suite(path, [Item(**item("a", critical=True)), Item(**item("b"))])
    assert [each.critical for each in read_suite(path).items] == [True, False]


def test_critical_is_read_as_people_write_it(tmp_path):
    marks = {"Yes": True, "TRUE": True, "1": True, "no": False, "0": False, "": False}
    rows = [f"q{n},How many?,answer,select 1,{mark}" for n, mark in enumerate(marks)]
    path = tmp_path / "suite.csv"
    path.write_text("\n".join(["id,question,expect,sql,Critical?", *rows]))
    assert [each.critical for each in read_suite(path).items] == list(marks.values())


def test_a_teams_own_question_may_be_critical(tmp_path):
    path = tmp_path / "questions.yml"
    path.write_text("questions:\n- {question: Who won, missing: winners, critical: true}\n")
    assert read_questions(path, {}).items[0].critical
