"""One small project through the real drivers: on Trino, and on fakesnow for Snowflake."""

import re
import shutil

import pytest
import yaml
from sqlglot import exp

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.files import read_suite
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.warehouse.engines.snowflake import SnowflakeWarehouse
from ledgerbench_adapter.workspace import open_workspace
from tests.cli.driving import answer, grade_answers, item, read_lines, run
from tests.cloud_servers import snowflake_server, trino_server
from tests.dbt_projects import ROOT, built_project, run_dbt
from tests.warehouse.lender_elsewhere import values

SERVERS = {"trino": trino_server, "snowflake": snowflake_server}
QUESTIONS = 12


@pytest.fixture(
    scope="module", params=[pytest.param(n, marks=getattr(pytest.mark, n)) for n in SERVERS]
)
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def on_duckdb():
    with open_workspace(Settings(project_dir=built_project("bakery"))) as workspace:
        yield workspace


@pytest.fixture(scope="module")
def folder(engine, on_duckdb, tmp_path_factory):
    """The bakery, built on the server, with a sample of its questions in suite.jsonl."""
    folder = shutil.copytree(ROOT / "tests/projects/bakery", tmp_path_factory.mktemp("p") / engine)
    for model in folder.glob("models/**/*.sql"):
        model.write_text(_as_values(on_duckdb, model.stem, engine) + _references(model))
    with pytest.MonkeyPatch.context() as patch, SERVERS[engine](folder.parent) as output:
        patch.setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true")
        profile = {"bakery": {"target": engine, "outputs": {engine: output}}}
        (folder / "profiles.yml").write_text(yaml.safe_dump(profile))
        run_dbt(folder, "build")
        run(
            "generate",
            "--project-dir",
            folder,
            "--limit",
            QUESTIONS,
            "--out",
            folder / "suite.jsonl",
        )
        yield folder


@pytest.fixture(scope="module")
def workspace(folder):
    with open_workspace(Settings(project_dir=folder)) as opened:
        yield opened


def test_the_oracle_scores_full_marks(folder, tmp_path):
    place = ["--project-dir", folder, "--suite", folder / "suite.jsonl", "--out", tmp_path]
    run("grade", *place, "--agent", "oracle", "--book", "open", "--fail-under", "100%")
    assert len(read_lines(tmp_path / "verdicts.jsonl")) == QUESTIONS


def test_the_gold_of_every_metric_equals_duckdbs(folder, workspace, on_duckdb):
    recipes = [each.gold for each in read_suite(folder / "suite.jsonl").items if each.gold]
    recipes = [recipe for recipe in recipes if recipe.metric]
    assert recipes
    for recipe in recipes:
        here, there = (each.gold.evaluate(recipe).result for each in (workspace, on_duckdb))
        assert values(here) == values(there), recipe


def test_a_wrong_answer_is_caught_and_nothing_is_written(folder, workspace, tmp_path):
    gold = "select count(*) from orders where status = 'returned'"
    given = {
        "right": "select count(order_id) from orders where status in ('returned')",
        "wrong": "select count(*) from orders",
        "broken": "select absent from orders",
        "writing": "drop table orders",
        "prying": "select count(*) from information_schema.tables",
    }
    items, answers = [item(name, gold) for name in given], [answer(*each) for each in given.items()]
    verdicts = grade_answers(tmp_path, items, answers, "--project-dir", folder)
    assert [name for name in given if verdicts[name]["business_correct"]] == ["right"]
    assert workspace.warehouse.query("select count(*) from orders").rows == (("1200",),)


def test_the_keys_are_checked(workspace):
    workspace.keys.check(["orders customers"])
    assert workspace.keys.problems == {}


def test_rows_are_capped(workspace):
    table = workspace.warehouse.query("select order_id from orders", max_rows=5)
    assert (len(table.rows), table.truncated) == (5, True)


@pytest.mark.snowflake
@pytest.mark.parametrize("engine", ["snowflake"], indirect=True)
def test_an_answer_from_a_semantic_view_is_graded_by_its_result(folder, tmp_path, monkeypatch):
    # fakesnow has no semantic views, so their catalogue and their results are stood in for.
    gold = "select count(*) as n from orders"
    view = "select * from semantic_view(analytics.sales metrics orders.{})"
    stand_ins = {
        "semantic_tables": "select 'ORDERS' as t, 'ANALYTICS' as s, 'SHOP' as d",
        "orders.every": gold,
        "orders.few": f"{gold} where order_id < 9",
    }
    fetch = SnowflakeWarehouse.fetch

    def standing_in(self, handle, sql, timeout_s, max_rows):
        sql = next((plain for text, plain in stand_ins.items() if text in sql), sql)
        return fetch(self, handle, sql, timeout_s, max_rows)

    monkeypatch.setattr(SnowflakeWarehouse, "fetch", standing_in)
    names = ("every", "few")
    items, answers = [item(n, gold) for n in names], [answer(n, view.format(n)) for n in names]
    verdicts = grade_answers(tmp_path, items, answers, "--project-dir", folder)
    assert [verdicts[name]["axes"]["definitional"]["status"] for name in names] == ["pass", "fail"]
    assert verdicts["every"]["axes"]["grain"]["status"] == "unknown"


@pytest.mark.trino
@pytest.mark.parametrize("engine", ["trino"], indirect=True)
def test_a_slow_query_is_stopped(workspace):
    endless = "select max(a.amount * b.amount - c.amount * d.amount)"
    with pytest.raises(QueryError, match="ran past its limit"):
        workspace.warehouse.query(
            f"{endless} from orders a, orders b, orders c, orders d", timeout_s=1
        )


def _as_values(source, name, engine):
    """The models make up their rows in DuckDB's own SQL, so the rows are carried across."""
    relation = source.project.find_relation(name)
    rows = exp.values(list(source.warehouse.query(f"from {relation.sql_name}").rows))
    casts = [_typed(column).sql(engine) for column in relation.columns]
    names = ", ".join(each.name for each in relation.columns)
    return f"select {', '.join(casts)} from ({rows.sql(engine)}) as copied ({names})\n"


def _typed(column):
    data_type = "bigint" if column.data_type == "HUGEINT" else column.data_type
    return exp.cast(exp.column(column.name), data_type, dialect="duckdb").as_(column.name)


def _references(model):
    """As comments, which keep the lineage."""
    return "".join(f"-- {ref}\n" for ref in re.findall(r"{{ ref\(.*?\) }}", model.read_text()))
