from copy import deepcopy
from dataclasses import replace
from datetime import date

import pytest
import yaml

from ledgerbench_adapter.books import define_metric
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.project.drafts import write_draft
from ledgerbench_adapter.project.read import read_project
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.suite import Profiler, find_terms, generate_suite
from ledgerbench_adapter.suite.topics import Topic, recipe_of
from ledgerbench_adapter.suite.wording import word
from ledgerbench_adapter.workspace import Workspace, open_workspace
from tests.dbt_projects import built_project

IN_MARCH = "order_date between '2023-03-01' and '2023-03-31'"


@pytest.fixture(scope="module")
def bakery():
    with open_workspace(Settings(project_dir=built_project("bakery"))) as workspace:
        yield workspace


@pytest.fixture(scope="module")
def suite(bakery):
    return generate(bakery)


def generate(workspace):
    return generate_suite(workspace.project, workspace.warehouse, workspace.gold)


def redeclared(workspace, model, semantic=True, **fields):
    """The workspace as it would be read with other YAML for one model."""
    manifest = deepcopy(workspace.artifacts.manifest)
    manifest["nodes"][f"model.{workspace.project.name}.{model}"] |= fields
    layer = workspace.artifacts.semantic_manifest if semantic else {}
    artifacts = replace(workspace.artifacts, manifest=manifest, semantic_manifest=layer)
    warehouse, database = workspace.warehouse, workspace.project.default_database
    project = read_project(artifacts, warehouse.columns, "duckdb", "main", database).project
    return Workspace(workspace.target, artifacts, warehouse, project)


def with_metrics(workspace, *metrics, model="orders"):
    return redeclared(workspace, model, meta={"ledgerbench": {"metrics": list(metrics)}})


def value(workspace, **recipe):
    return float(workspace.gold.evaluate(Recipe(**recipe)).result.rows[0][0])


def test_tests_alone_give_four_traps(suite):
    counts = suite.coverage.by_trap
    assert min(counts[trap] for trap in ("control", "grain", "period", "refusal")) >= 5
    assert counts["refusal"] < len(suite.items) / 3
    assert not suite.coverage.skipped
    assert not any(name in item.question for item in suite.items for name in ("Ada", "Okafor"))


def test_inferred_metrics_are_right_defined_and_name_a_doubtful_date(bakery, suite):
    march = {"start": date(2023, 3, 1), "end": date(2023, 3, 31)}
    for metric, call in [
        ("order_count", "count(*)"),
        ("total_order_amount", "sum(amount)"),
        ("customers_with_orders", "count(distinct customer_id)"),
    ]:
        sql = f"select {call} from orders where {IN_MARCH}"
        assert value(bakery, metric=metric, **march) == value(bakery, sql=sql)
        rules = define_metric(bakery.project, bakery.project.metrics[metric])
        assert call in rules and "Dated by `order_date`" in rules
    asked = [item.question for item in suite.items if "new customers" in item.question]
    assert asked and not any("Go by" in each or "exclusions" in each for each in asked)


def test_a_question_by_month_has_a_row_for_each_month(bakery):
    metric = bakery.project.metrics["order_count"]
    topic = Topic(bakery.project, Profiler(bakery.warehouse, bakery.project.today), metric)
    ask = next(topic.asks("any", ("monthly",), ("quarter",)))
    assert "month" in word(ask, "any")
    assert len(bakery.gold.evaluate(recipe_of(metric, ask)).result.rows) == 3


@pytest.mark.parametrize(
    ("fields", "call"),
    [
        ({"measure": "count(*)"}, "count(*)"),
        ({"measure": "COUNT(DISTINCT orders.customer_id)"}, "count(distinct customer_id)"),
        ({"measure": "amount - coupon_amount"}, "sum(amount - coupon_amount)"),
        ({"measure": "order_id", "value_type": "count"}, "count(*)"),
        ({"measure": "amount > 20", "value_type": "count"}, "count_if(amount > 20)"),
        ({"measure": "avg(amount)"}, "avg(amount)"),
        ({"measure": "median(amount)"}, "median(amount)"),
        ({"measure": "sum(amount) / nullif(count(*), 0)"}, "avg(amount)"),
        (
            {"measure": "100.0 * count(*) filter (where status = 'placed') / count(*)"},
            "100 * avg((status = 'placed')::int)",
        ),
        (
            {"measure": "sum(amount) / count(*)", "filters": ["amount < 9 or amount > 20"]},
            "avg(amount) filter (amount < 9 or amount > 20)",
        ),
        (
            {"measure": "count(*)", "exclusions": ["nullif(status, 'placed') = 'returned'"]},
            "count_if(status <> 'returned')",
        ),
        (
            {"measure": "count(*)", "filters": ["order_id in (select n from range(99) t(n))"]},
            "count_if(order_id < 99)",
        ),
    ],
)
def test_a_declared_metric_equals_its_sql(bakery, fields, call):
    declared = with_metrics(bakery, {"id": "figure", **fields})
    found = value(declared, metric="figure", start=date(2023, 3, 1), end=date(2023, 3, 31))
    assert found == pytest.approx(value(bakery, sql=f"select {call} from orders where {IN_MARCH}"))


def test_a_declared_metric_needs_no_date(bakery):
    declared = with_metrics(bakery, {"id": "paid", "measure": "amount"}, model="stg_payments")
    assert value(declared, metric="paid") == value(bakery, sql="select sum(amount) from orders")


def test_declared_metrics_get_traps_that_no_slice_gives_away(bakery):
    kept = {"id": "net_sales", "measure": "amount", "exclusions": ["status = 'returned'"]}
    suite = generate(
        with_metrics(bakery, kept, {"id": "basket", "measure": "sum(amount)/count(*)"})
    )
    sales = [item for item in suite.items if item.gold and item.gold.metric == "net_sales"]
    assert "filter_dropped:status" in {item.mistake for item in sales}
    assert not any("status" in f"{item.gold.where}{item.gold.group_by}" for item in sales)
    assert any("basket" in item.question for item in suite.items)
    assert not any("part " in item.question for item in suite.items)
    assert not suite.coverage.skipped


def test_a_declared_metric_joins_a_semantic_layer(bikeshare):
    declared = with_metrics(bikeshare, {"id": "trips", "measure": "count(*)"}, model="rides")
    assert declared.project.metrics.keys() == {*bikeshare.project.metrics, "trips"}
    assert value(declared, metric="trips") == value(bikeshare, sql="select count(*) from rides")


def test_conventions_add_fiscal_and_time_zone_traps(bikeshare):
    conventions = {"reporting_timezone": "Asia/Tokyo", "fiscal_year_start_month": 2}
    declared = redeclared(bikeshare, "rides", False, meta={"ledgerbench_project": conventions})
    items = generate(declared).items
    assert {"utc_days", "calendar_year"} <= {item.mistake for item in items}
    assert all("fiscal" in item.question for item in items if item.mistake == "calendar_year")


def test_a_personal_column_supplies_no_value(bakery, suite):
    columns = {"status": {"name": "status", "meta": {"ledgerbench": {"personal": True}}}}
    private = generate(redeclared(bakery, "orders", columns=columns))

    def uses_status(items):
        return any("status" in item.gold.model_dump_json() for item in items if item.gold)

    assert uses_status(suite.items) and not uses_status(private.items)


def test_a_metric_with_no_date_is_asked_over_all_time(bakery):
    declared = with_metrics(bakery, {"id": "paid", "measure": "amount"}, model="stg_payments")
    asked = [i for i in generate(declared).items if i.gold and i.gold.metric == "paid"]
    assert asked and all("all time" in i.question and not i.gold.start for i in asked)


def test_coverage_names_an_amount_that_no_metric_reads(suite):
    [gap] = [each for each in suite.coverage.gaps if "customer_lifetime_value" in each.about]
    assert "--draft" in gap.unlock


def test_a_draft_declares_what_was_inferred(bakery, tmp_path):
    write_draft(path := tmp_path / "draft.yml", bakery.project)
    [orders] = [e for e in yaml.safe_load(path.read_text())["models"] if e["name"] == "orders"]
    metrics = orders["config"]["meta"]["ledgerbench"]["metrics"]
    declared = with_metrics(bakery, *metrics)
    march = {"start": date(2023, 3, 1), "end": date(2023, 3, 31)}
    assert any("filters" in each for each in metrics)
    assert not any("excluding" in term.text for term in find_terms(declared.project))
    for name in (each["id"] for each in metrics):
        assert declared.project.metrics[name].origin == "declared"
        assert value(declared, metric=name, **march) == value(bakery, metric=name, **march)
    with pytest.raises(InputError, match=r"draft\.yml: File exists"):
        write_draft(path, bakery.project)
