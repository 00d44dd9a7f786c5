import json
import shutil

import pytest

from ledgerbench_adapter.books import Books
from tests.cli.driving import answer, item, run, summary_of, write_lines
from tests.dbt_projects import built_project


@pytest.mark.parametrize(
    ("agent", "is_cut"), [("answers:answers.jsonl", False), ("oracle", False), ("naive", True)]
)
def test_excerpts_are_cut_only_for_an_agent_that_reads_them(agent, is_cut, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(built_project("bikeshare"), tmp_path / "project"))
    suite = write_lines(tmp_path / "suite.jsonl", item())
    write_lines(tmp_path / "project/answers.jsonl", answer())
    chosen, schema_ddl = [], Books.schema_ddl

    def watched(books, tables=None):
        chosen.append(tables)
        return schema_ddl(books, tables)

    monkeypatch.setattr(Books, "schema_ddl", watched)
    out = tmp_path / "run"
    run("grade", "--suite", suite, "--agent", agent, "--max-schema-size", 1, "--out", out)
    assert json.loads((out / "run.json").read_text())["profile"]["excerpt_size"]
    assert summary_of(out)["business_correct"] == 1
    assert any(chosen) == is_cut
