"""The main job on the bundled company."""

import webbrowser

from tests.cli.driving import answer, grade_answers, item, run, summary_of
from tests.dbt_projects import built_company


def test_the_demo_shows_the_gap_in_an_empty_folder(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DBT_TARGET", "someone_elses")
    run("demo")
    (folder,) = (tmp_path / "ledgerbench-demo" / "ledgerbench-runs").iterdir()
    assert opened == [(folder / "report.html").as_uri()]
    for book in ("closed", "open"):
        scores = summary_of(folder, book)
        assert scores["items"] >= 300
        assert scores["ran_fine"] >= 0.99
        assert 0 < scores["business_correct"] <= 0.25


def test_the_demo_leaves_another_project_alone(project_dir):
    assert "already holds dbt_project.yml" in run("demo", ".", "--no-open", status=2)


def test_the_oracle_is_right_on_every_axis(tmp_path):
    flags = ["--agent", "oracle", "--book", "open", "--out", tmp_path]
    run("grade", "--project-dir", built_company(), *flags)
    scores = summary_of(tmp_path)
    assert set(scores["axes"].values()) == {1}
    assert (scores["business_correct"], scores["unverified"]) == (1, 0)


def test_gold_cannot_be_queried(company, tmp_path):
    gold = company.project.find_relation("gold_metrics")
    peek = answer(sql=f"select count(*) from {gold.sql_name}")
    flags = ["--project-dir", built_company()]
    verdicts = grade_answers(tmp_path, [item(sql="select 1")], [peek], *flags)
    assert not verdicts["rides"]["ran_fine"]
