import json
from pathlib import Path

import pytest

from ledgerbench_adapter.api import compare
from ledgerbench_adapter.run.folder import RunFolder
from tests.cli.driving import invoke
from tests.report.runs import run_with


@pytest.fixture(autouse=True)
def stored_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, results in {"old/run": {"a": "1"}, "new/run": {"a": "0"}, "odd": {"b": "1"}}.items():
        run, folder = run_with(results), RunFolder(tmp_path / name)
        folder.write_info(run.info)
        folder.write_items(run.items.values())
        folder.write_project(run.project)
        folder.write_gold(run.gold)
        folder.write_verdicts(run.verdicts)
        folder.write_traces(run.traces)


def test_it_prints_the_changes_and_draws_the_page():
    result = invoke("compare", "old/run", "new/run")
    assert "broke  a: uses UTC days" in result.stdout
    assert "From old/run to new/run" in Path("compare.html").read_text(encoding="utf-8")


def test_json_is_what_the_function_returns():
    result = invoke("compare", "old/run", "new/run", "--format", "json", "--out", "pages/two.html")
    assert json.loads(result.stdout) == compare(["old/run", "new/run"]).model_dump(mode="json")
    assert list(Path().rglob("*.html")) == [Path("pages/two.html")]


def test_a_run_given_twice_has_two_names():
    assert [run.label for run in compare(["odd", "odd/"]).runs] == ["odd", "odd (2)"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["odd"], "two or more"),
        (["odd", "old/run"], "no item in common"),
        (["odd", "nowhere"], "not a run folder"),
        (["odd", "odd", "--out", "odd/run.json"], "must end in .html"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    result = invoke("compare", *arguments, status=2)
    assert message in result.stderr
    assert not Path("compare.html").exists()
