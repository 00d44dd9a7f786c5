import shutil

from ledgerbench_adapter import load_run
from tests.cli.driving import answer, grade_answers, item, read_lines, run, summary_of


def test_the_same_run_twice_and_its_regrading_give_identical_verdicts(
    project_dir, tmp_path, monkeypatch
):
    for name in ("first", "second"):
        run("grade", "--limit", 40, "--out", tmp_path / name)
    verdicts = (tmp_path / "first" / "verdicts.jsonl").read_bytes()
    assert (tmp_path / "second" / "verdicts.jsonl").read_bytes() == verdicts

    monkeypatch.chdir(tmp_path)
    shutil.rmtree(project_dir)
    for name in ("verdicts.jsonl", "report.html"):
        (tmp_path / "first" / name).unlink()
    run("report", "first")
    assert (tmp_path / "first" / "verdicts.jsonl").read_bytes() == verdicts
    assert (tmp_path / "first" / "report.html").exists()
    assert len(load_run("first").verdicts) == 80


def test_a_new_tolerance_and_a_new_gate(project_dir):
    near = answer(sql="select count(*) + 1 from rides")
    grade_answers(project_dir, [item()], [near], "--fail-under", 1, status=1)
    run("report", "run", "--tolerance", 0.01)
    assert summary_of(project_dir / "run")["business_correct"] == 1
    run("report", "run", status=1)
    run("report", "run", "--fail-under", 0)
    assert not read_lines(project_dir / "run" / "verdicts.jsonl")[0]["business_correct"]


def test_a_folder_that_cannot_be_used_says_why(project_dir):
    assert "not a run folder" in run("report", "models", status=2)
    grade_answers(project_dir, [item()], [answer()])
    (project_dir / "run" / "traces.jsonl").write_text("{}\n{}\n")
    assert "traces.jsonl, line 1 is damaged" in run("report", "run", status=2)
    (project_dir / "run" / "run.json").write_text('{"format_version": 99}')
    assert "Upgrade" in run("report", "run", status=2)
