"""Whole projects on a real PostgreSQL, against the same projects on DuckDB."""

import shutil
from contextlib import closing
from decimal import Decimal
from functools import partial

import pytest
from sqlglot import exp

from ledgerbench_adapter.demo import PROFILE, copy_company
from ledgerbench_adapter.formats.files import read_suite
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.run.execution import Executor
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.warehouse.overlap import together
from ledgerbench_adapter.warehouse.profile import connect, resolve_target
from ledgerbench_adapter.workspace import open_workspace
from tests.cli.driving import answer, item, read_lines, run, write_lines
from tests.dbt_projects import ROOT, run_dbt
from tests.gold import lender
from tests.postgres_server import PASSWORD, postgres_server
from tests.warehouse.lender_elsewhere import RECIPES, in_dialect, lender_on, values

pytestmark = pytest.mark.postgres
QUESTIONS = 120


@pytest.fixture(scope="module")
def server():
    with postgres_server() as running:
        yield running


@pytest.fixture(scope="module")
def built(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("company")
    copy_company(folder)
    server.write_profile(folder, PROFILE)
    run_dbt(folder, "build")
    # Autovacuum would do this within a minute or so. Until then, the planner only guesses.
    server.execute("analyze")
    return folder


@pytest.fixture(scope="module")
def folder(built):
    """The company, with a sample of its questions in suite.jsonl."""
    run("generate", "--project-dir", built, "--limit", QUESTIONS, "--out", built / "suite.jsonl")
    return built


def grade(folder, agent, out, *flags, suite="suite.jsonl", status=0):
    place = ["--project-dir", folder, "--suite", folder / suite, "--out", out]
    return run("grade", *place, "--agent", agent, *flags, status=status)


def rounded(table):
    return sorted(
        (
            [
                round(Decimal(cell), 8) if cell and kind in ("decimal", "float") else cell
                for cell, kind in zip(row, table.kinds, strict=True)
            ]
            for row in table.rows
        ),
        key=str,
    )


def test_the_gold_models_equal_duckdbs(folder, company):
    with open_workspace(Settings(project_dir=folder)) as workspace:
        names = [r.name for r in company.project.relations.values() if r.name.startswith("gold_")]
        assert "gold_metrics" in names
        for name in names:
            here, there = (
                each.warehouse.query(f"select * from {each.project.find_relation(name).sql_name}")
                for each in (workspace, company)
            )
            assert here.rows and not here.truncated
            assert rounded(here) == rounded(there), name


def test_the_gold_of_every_question_equals_duckdbs(folder, company):
    recipes = [each.gold for each in read_suite(folder / "suite.jsonl").items if each.gold]
    recipes = [recipe for recipe in recipes if recipe.metric]
    assert len(recipes) > QUESTIONS / 3
    with open_workspace(Settings(project_dir=folder)) as workspace:
        for recipe in recipes:
            here, there = (each.gold.evaluate(recipe).result for each in (workspace, company))
            assert values(here) == values(there), recipe


def test_the_oracle_scores_full_marks(folder, tmp_path):
    grade(folder, "oracle", tmp_path, "--fail-under", "100%")
    assert len(read_lines(tmp_path / "verdicts.jsonl")) == 2 * QUESTIONS


def test_the_audit_passes(folder):
    output = run("audit", "--project-dir", folder, "--suite", folder / "suite.jsonl")
    assert "The audit passed" in output


def test_the_naive_agent_runs_fine_and_is_wrong(folder, tmp_path):
    output = grade(folder, "naive", tmp_path, "--book", "open", "--fail-under", "80%", status=1)
    assert "ran fine 100%" in " ".join(output.split()), output


def test_a_server_that_is_down_is_exit_3(server, folder, tmp_path):
    server.stop()
    try:
        output = grade(folder, "oracle", tmp_path, status=3)
    finally:
        server.start()
    assert "cannot be reached" in output and PASSWORD not in output


def test_a_server_that_stops_mid_run_fails_no_answer(server, built, tmp_path, monkeypatch):
    queries = {name: f"select count(*) from {name}" for name in ("orders", "invoices")}
    suite = write_lines(tmp_path / "two.jsonl", *(item(*each) for each in queries.items()))
    answers = write_lines(tmp_path / "answers.jsonl", *(answer(*each) for each in queries.items()))
    arguments = (built, f"answers:{answers}", tmp_path / "run", "--book", "open")
    execute = Executor.execute

    def stop_at_the_second(self, sql, timeout_s):
        if "invoices" in sql:
            server.stop()
        return execute(self, sql, timeout_s)

    with monkeypatch.context() as patch:
        patch.setattr(Executor, "execute", stop_at_the_second)
        try:
            grade(*arguments, suite=suite, status=3)
        finally:
            server.start()
    grade(*arguments, "--resume", "--fail-under", "100%", suite=suite)
    assert len(read_lines(tmp_path / "run" / "verdicts.jsonl")) == 2


def test_a_project_with_no_declarations_of_ours(server, bikeshare, tmp_path):
    folder = shutil.copytree(ROOT / "tests/projects/bikeshare", tmp_path / "bikeshare")
    server.write_profile(folder, "bikeshare", schema="bikes")
    # Its models make up their rows in DuckDB's own SQL, so the tables are copied across.
    _copy_tables(bikeshare.warehouse, list(bikeshare.project.relations.values()), server, "bikes")
    run_dbt(folder, "compile")
    run("generate", "--project-dir", folder, "--limit", 60, "--out", folder / "suite.jsonl")
    grade(folder, "oracle", tmp_path / "run", "--fail-under", "100%")
    run("audit", "--project-dir", folder, "--suite", folder / "suite.jsonl")


def test_every_kind_of_metric_equals_duckdbs(server, folder, tmp_path):
    zone = {"reporting_timezone": "America/New_York"}
    with closing(lender.build_warehouse(tmp_path)) as bank:
        relations = [Relation(name, name, name, "main", "bank", name) for name in lender.TABLES]
        _copy_tables(bank, relations, server, "main")
        with closing(connect(resolve_target(Settings(project_dir=folder), folder))) as warehouse:
            _, here = lender_on(warehouse, tmp_path, database="postgres", **zone)
            _, there = lender_on(bank, tmp_path, **zone)
            before = warehouse.query_count
            found = together(partial(here.result, each) for each in RECIPES)
            assert warehouse.query_count - before < len(RECIPES) / 4
            for recipe, shared in zip(RECIPES, found, strict=True):
                alone = warehouse.query(here.sql(recipe))
                assert values(shared) == values(alone) == values(there.result(recipe))


def _copy_tables(source, relations, server, schema):
    found = source.columns(relations)
    for relation in relations:
        types = [f'"{name}" {in_dialect(kind, "postgres")}' for name, kind in found[relation.id]]
        rows = exp.values(list(source.query(f"from {relation.sql_name}").rows)).sql("postgres")
        # dbt puts a custom schema's name after the target's.
        own_schema = relation.schema.replace("main", schema, 1)
        server.execute(f"create schema if not exists {own_schema}")
        table = f"{own_schema}.{relation.identifier}"
        server.execute(f"create table {table} ({', '.join(types)}); insert into {table} {rows}")
    server.execute("analyze")
