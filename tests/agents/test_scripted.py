from ledgerbench_adapter import load_run
from tests.cli.driving import run, summary_of
from tests.dbt_projects import built_project


def test_the_rulebook_mends_its_rules_and_leaves_its_slips(tmp_path):
    flags = ["--agent", "scripted", "--limit", 40, "--out", tmp_path]
    assert "not a model" in run("grade", "--project-dir", built_project("bikeshare"), *flags)
    closed, informed = (summary_of(tmp_path, book) for book in ("closed", "open"))
    assert 0 < closed["business_correct"] < informed["business_correct"] < 1
    for scores in (closed, informed):
        assert scores["ran_fine"] == scores["axes"]["faithfulness"] == 1
    rows = load_run(tmp_path).to_dataframe()
    wrong = rows[~rows.business_correct.astype(bool)]
    assert "definitional" in set(wrong[wrong.book == "closed"].trap)
    assert not {"control", "ambiguity", "refusal"} & set(wrong[wrong.book == "open"].trap)
