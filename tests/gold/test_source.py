import json
import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest
import sqlglot

from ledgerbench_adapter.errors import InputError, UnreachableError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.gold import GoldSource, aggregates
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.sql.parse import parse_query
from tests.gold.lender import Lender, plain, semantic_manifest, where

MARCH = {"start": "2025-03-01", "end": "2025-03-31"}
LENT = Recipe(metric="lent", **MARCH)
# A join to a slowly changing dimension is MetricFlow's to compile.
GRADED = Recipe(metric="lent", where=[where("grade", "= 'A'")], **MARCH)


@pytest.fixture
def compiles(monkeypatch):
    calls, real = [], aggregates.compile_metric
    monkeypatch.setattr(aggregates, "compile_metric", lambda *a: calls.append(a) or real(*a))
    return calls


@pytest.mark.parametrize(
    ("recipe", "says"),
    [
        ({"metric": "lnet"}, "no metric 'lnet'. Did you mean 'lent'?"),
        ({"metric": "lent", "group_by": ["regoin"]}, "Did you mean 'region'?"),
        ({"metric": "lent", "where": [where("loan__staus", "= 1")]}, "mean 'loan__status'?"),
        ({"metric": "lent", "group_by": ["region__month"]}, "not a time dimension"),
        ({"metric": "planned", "group_by": ["metric_time__day"]}, "MetricFlow cannot compile"),
        ({"metric": "lent", "where": [where("region", "= = 1")]}, "syntax error"),
        ({"metric": "lent", "where": ["{{ var('x') }} = 1"]}, "not a call of Dimension"),
        ({"metric": "to_regulars", "where": ["term > 1"]}, "with Dimension(): term > 1"),
        ({"metric": "lent_ever", "group_by": ["metric_time__half"]}, "not by 'half'"),
        ({"metric": "unknown_column"}, "no_such_column"),
        ({"metric": "unknown_dimension"}, "no dimension 'loan__colour'"),
        ({"metric": "borrowers_3d", "end": "0001-01-01"}, "out of range"),
        ({"sql": "select * from nowhere"}, "nowhere"),
        ({"sql": "select 1; select 2"}, "expected one query"),
        ({"sql": "delete from loans"}, "only SELECT"),
        ({"sql": "select * from {{ ref('lons') }}"}, "Did you mean 'loans'?"),
        ({"sql": "select * from loans, payments"}, "over 10,000 rows"),
    ],
)
def test_a_bad_recipe_gets_one_line(lender, caplog, recipe, says):
    with caplog.at_level(logging.DEBUG), pytest.raises(InputError) as raised:
        lender.gold.evaluate(Recipe(**recipe))
    assert says in str(raised.value)
    assert "\n" not in str(raised.value)
    assert not [record for record in caplog.records if "metricflow" in record.name]


def test_a_definition_that_metricflow_rejects_spoils_no_other(bank, lender, tmp_path):
    semantic = semantic_manifest(has_measures=True)
    payments = next(m for m in semantic["semantic_models"] if m["name"] == "payments")
    payments["measures"] = [each | {"agg": "mode"} for each in payments["measures"]]
    broken = Lender(bank, tmp_path, semantic)
    with pytest.raises(InputError, match="metric 'repaid'"):
        broken.rows("repaid")
    assert broken.rows("lent") == lender.rows("lent")


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe(metric="long_lent"),
        Recipe(sql="select sum(long.principal_usd) from main.long; -- done"),
        Recipe(sql="select sum(l.principal_usd) from {{ ref('long') }} l"),
    ],
)
def test_hidden_models_are_inlined(lender, recipe):
    gold = lender.gold.evaluate(recipe)
    assert [each.name for each in parse_query(gold.sql, lender.project).relations] == ["loans"]
    assert plain(gold.result) == lender.check("select sum(principal_usd) from long")


def test_each_query_runs_once_across_threads(bank, tmp_path):
    gold = Lender(bank, tmp_path).gold
    recipes = [Recipe(metric=name, **MARCH) for name in ("lent", "owed", "net_lent")]
    before = bank.query_count
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(gold.evaluate, recipes * 4))
    assert results == results[:3] * 4
    assert bank.query_count - before == 3


def test_an_outage_passes_through_and_is_not_remembered(bank, lender, tmp_path, monkeypatch):
    gold = Lender(bank, tmp_path).gold

    def unreachable(sql, **limits):
        raise UnreachableError("down")

    with monkeypatch.context() as patch:
        patch.setattr(bank, "query", unreachable)
        with pytest.raises(UnreachableError):
            gold.evaluate(LENT)
        with pytest.raises(UnreachableError):
            gold.attempt(Mistakes(gold, LENT).named("last_day_cut"))
    assert gold.evaluate(LENT) == lender.gold.evaluate(LENT)


def test_periods_values_and_measures_share_one_compile(bank, tmp_path, compiles):
    gold = Lender(bank, tmp_path).gold
    queries = {
        gold.sql(
            Recipe(metric=metric, end=f"2025-0{month}-01", where=[where("grade", f"= '{month}'")])
        )
        for metric in ("lent", "loan_size", "lent_ever")
        for month in range(1, 6)
    }
    assert (len(queries), len(compiles)) == (10, 1)


def test_a_second_run_compiles_only_what_changed(bank, tmp_path, compiles):
    first = Lender(bank, tmp_path).gold
    gold = first.evaluate(GRADED)
    first.close()
    assert gold.result.rows[0][0] not in (tmp_path / "ledgerbench/compiled.json").read_text()
    assert Lender(bank, tmp_path).gold.sql(GRADED) == gold.sql
    assert len(compiles) == 1
    semantic = json.loads(json.dumps(semantic_manifest(has_measures=True)))
    semantic["semantic_models"][0]["dimensions"][1]["expr"] = "borrower_id < 5"
    assert "borrower_id < 5" in Lender(bank, tmp_path, semantic).gold.sql(GRADED)


def test_a_second_run_does_not_import_metricflow(bank, tmp_path):
    first = Lender(bank, tmp_path).gold
    first.sql(Recipe(metric="high_risk"))
    first.close()
    script = f"""
import pathlib, sys
from tests.gold.lender import Lender, build_warehouse
folder = pathlib.Path({str(tmp_path)!r})
assert Lender(build_warehouse(folder), folder).rows("high_risk")
assert not [name for name in sys.modules if name.startswith("metricflow")]
"""
    root = aggregates.__file__.rpartition("ledgerbench_adapter")[0]
    subprocess.run([sys.executable, "-c", script], check=True, cwd=root)


@pytest.mark.parametrize(
    "damage", [lambda text: text[:50], lambda text: "[]", lambda text: text.replace("LEFT", "FULL")]
)
def test_a_damaged_cache_is_ignored(bank, tmp_path, damage):
    first = Lender(bank, tmp_path).gold
    sql = first.sql(GRADED)
    first.close()
    path = tmp_path / "ledgerbench/compiled.json"
    path.write_text(damage(path.read_text()))
    assert Lender(bank, tmp_path).gold.sql(GRADED) == sql


def test_a_cache_that_cannot_be_written_is_harmless(bank, lender, tmp_path):
    (tmp_path / "ledgerbench").write_text("in the way")
    gold = Lender(bank, tmp_path).gold
    assert gold.sql(GRADED) == lender.gold.sql(GRADED)
    gold.close()
    assert (tmp_path / "ledgerbench").read_text() == "in the way"


@pytest.mark.parametrize(
    ("engine", "local_time"),
    [
        ("postgres", "(opened_at AT TIME ZONE 'UTC') AT TIME ZONE 'America/New_York'"),
        ("snowflake", "CONVERT_TIMEZONE('UTC', 'America/New_York', opened_at)"),
        ("bigquery", "DATETIME(opened_at, 'America/New_York')"),
        ("redshift", "CONVERT_TIMEZONE('UTC', 'America/New_York', opened_at)"),
        ("databricks", "CONVERT_TIMEZONE(CURRENT_TIMEZONE(), 'America/New_York'"),
        ("spark", "CONVERT_TIMEZONE(CURRENT_TIMEZONE(), 'America/New_York'"),
        ("trino", "AT_TIMEZONE(WITH_TIMEZONE(opened_at, 'UTC'), 'America/New_York')"),
    ],
)
def test_each_engine_gets_its_own_sql(new_york, engine, local_time):
    relations = {
        name: replace(each, sql_name=f"main.{each.identifier}")
        for name, each in new_york.project.relations.items()
    }
    project = replace(new_york.project, dialect=engine, relations=relations)
    gold = GoldSource(project, new_york.artifacts, SimpleNamespace(adapter_type=engine))
    for metric in ("loan_size", "cover"):
        sql = gold.sql(Recipe(metric=metric, group_by=["metric_time__month"], top=1, **MARCH))
        assert local_time in sql.replace("loans.opened_at", "opened_at")
        assert sqlglot.parse_one(sql, engine).named_selects == [
            "metric_time__month",
            "metric_value",
        ]


def test_an_engine_that_metricflow_lacks_is_named(lender):
    gold = GoldSource(lender.project, lender.artifacts, SimpleNamespace(adapter_type="sqlite"))
    with pytest.raises(InputError, match="no SQL for sqlite"):
        gold.sql(GRADED)
