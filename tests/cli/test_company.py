"""The main job on the bundled company."""

import shutil
import webbrowser

from ledgerbench_adapter import demo, load_run
from tests.cli.driving import answer, grade_answers, item, run, summary_of
from tests.dbt_projects import built_company

# Balanced by trap and metric.
SAMPLE = 60


def test_the_demo_shows_the_gap_in_an_empty_folder(tmp_path, monkeypatch):
    """`built_company` is the demo's own build. The suite's tests check every question."""
    built, opened = built_company(), []

    def take_build(folder):
        assert all((folder / part).exists() for part in demo.COMPANY_PARTS)
        shutil.copytree(built, folder, dirs_exist_ok=True)

    monkeypatch.setattr(demo, "build_company", take_build)
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DBT_TARGET", "someone_elses")
    output = run("demo")
    naive, scripted = sorted((tmp_path / "ledgerbench-demo" / "ledgerbench-runs").iterdir())
    assert opened == [(scripted / "report.html").as_uri()]
    assert (naive / "suite.jsonl").read_text() == (scripted / "suite.jsonl").read_text()
    assert "not a model" in output
    assert "not a model" in (scripted / "report.html").read_text()
    closed, informed = (summary_of(scripted, b)["business_correct"] for b in ("closed", "open"))
    assert 0.25 < closed < informed - 0.2 < 0.75
    for book in ("closed", "open"):
        scores = summary_of(naive, book)
        assert scores["items"] == demo.QUESTIONS
        assert scores["ran_fine"] >= 0.99
        assert 0 < scores["business_correct"] <= 0.25


def test_the_demo_leaves_another_project_alone(project_dir):
    assert "already holds dbt_project.yml" in run("demo", ".", "--no-open", status=2)


def test_the_oracle_is_right_on_every_axis(tmp_path):
    flags = ["--agent", "oracle", "--book", "open", "--limit", SAMPLE, "--out", tmp_path]
    run("grade", "--project-dir", built_company(), *flags)
    assert load_run(tmp_path).to_dataframe().metric.nunique() >= 20
    scores = summary_of(tmp_path)
    assert set(scores["axes"].values()) == {1}
    assert (scores["business_correct"], scores["unverified"], scores["fragile"]) == (1, 0, 0)


def test_gold_cannot_be_queried(company, tmp_path):
    gold = company.project.find_relation("gold_metrics")
    peek = answer(sql=f"select count(*) from {gold.sql_name}")
    flags = ["--project-dir", built_company()]
    verdicts = grade_answers(tmp_path, [item(sql="select 1")], [peek], *flags)
    assert not verdicts["rides"]["ran_fine"]
