"""The main job on the bundled company."""

import shutil
import webbrowser

from ledgerbench_adapter import api, demo, load_run
from tests.cli.driving import answer, grade_answers, item, run, summary_of
from tests.dbt_projects import built_company

# Balanced by trap and metric.
SAMPLE = 60


def test_the_demo_shows_the_gap_in_an_empty_folder(tmp_path, monkeypatch):
    """`built_company` is the demo's own build. The suite's tests check every question."""
    built, grade, opened = built_company(), api.grade, []

    def take_build(folder):
        assert all((folder / part).exists() for part in demo.COMPANY_PARTS)
        shutil.copytree(built, folder, dirs_exist_ok=True)

    def grade_a_sample(settings, **options):
        assert settings.limit is None
        return grade(settings.model_copy(update={"limit": SAMPLE}), **options)

    monkeypatch.setattr(demo, "build_company", take_build)
    monkeypatch.setattr(api, "grade", grade_a_sample)
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DBT_TARGET", "someone_elses")
    run("demo")
    (folder,) = (tmp_path / "ledgerbench-demo" / "ledgerbench-runs").iterdir()
    assert opened == [(folder / "report.html").as_uri()]
    for book in ("closed", "open"):
        scores = summary_of(folder, book)
        assert scores["items"] == SAMPLE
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
    assert (scores["business_correct"], scores["unverified"]) == (1, 0)


def test_gold_cannot_be_queried(company, tmp_path):
    gold = company.project.find_relation("gold_metrics")
    peek = answer(sql=f"select count(*) from {gold.sql_name}")
    flags = ["--project-dir", built_company()]
    verdicts = grade_answers(tmp_path, [item(sql="select 1")], [peek], *flags)
    assert not verdicts["rides"]["ran_fine"]
