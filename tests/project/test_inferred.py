import pytest

from tests.project.manifests import data_test, node, read

LOANS = "loan_id integer, member_id integer, loan_date date, amount decimal"


def inferred(tables, *nodes):
    models = [node(name) for name in tables if name not in {each.get("name") for each in nodes}]
    return read([*models, *nodes], tables).project


def measured(project):
    models = (project.semantic_models[m.measure.semantic_model] for m in project.metrics.values())
    return {project.relations[model.relation].name for model in models}


def test_final_models_are_used_and_staging_or_seeds_only_stand_in():
    seed = node("raw_loans", "seed")
    assert measured(inferred({"loans": LOANS, "stg_loans": LOANS, "raw_loans": LOANS}, seed)) == {
        "loans"
    }
    assert measured(inferred({"stg_loans": LOANS, "raw_loans": LOANS}, seed)) == {"stg_loans"}
    assert measured(inferred({"raw_loans": LOANS}, seed)) == {"raw_loans"}


def test_hidden_tables_and_snapshots_are_not_counted():
    hidden = node("loans", meta={"ledgerbench": {"hidden": True}})
    key = data_test("grain", "stock", columns=["day", "id"])
    assert not inferred({"loans": LOANS, "stock": "id integer, day date"}, hidden, key).metrics


@pytest.mark.parametrize(
    ("columns", "notes"),
    [
        ("loan_date date", [""]),
        ("loan_date date, status varchar", ["with no exclusions"]),
        ("closed_at timestamp, loan_date date", ["going by loan date", "going by the date closed"]),
        ("updated_at timestamp, created_at timestamp", ["going by the date created"]),
        ("updated_at timestamp", []),
    ],
)
def test_a_count_says_whatever_is_in_doubt(columns, notes):
    metrics = inferred({"loans": f"id integer, {columns}"}).metrics
    assert [metric.clarification for metric in metrics.values()] == notes


@pytest.mark.parametrize(
    ("columns", "totals"),
    [
        ("amount decimal, unit_cost decimal, fee_rate double, balance double", {"amount": ()}),
        ("amount varchar, lifetime_revenue double", {}),
        ("amount decimal, amount_usd decimal, currency varchar", {"amount_usd": ()}),
        ("amount decimal, currency varchar", {"amount": ("loan__currency",)}),
        ("amount decimal, currency_id integer", {}),
        ("amount decimal, ccy_id integer", {}),
        ("amount decimal, concurrency integer", {"amount": ()}),
        ("amount decimal, amount_nok decimal, currency varchar", {"amount_nok": ()}),
        ("amount decimal, amount_shp decimal, currency varchar", {"amount": ("loan__currency",)}),
    ],
)
def test_only_evident_amounts_in_one_currency_are_summed(columns, totals):
    metrics = inferred({"loans": f"id integer, loan_date date, {columns}"}).metrics.values()
    assert {m.measure.expr: m.per for m in metrics if m.measure.expr != "1"} == totals


def test_a_semantic_layer_is_not_added_to(bikeshare):
    assert {metric.origin for metric in bikeshare.project.metrics.values()} == {"declared"}


def test_declared_metrics_are_not_outnumbered():
    loans = node("loans", meta={"ledgerbench": {"metrics": [{"id": "lent", "measure": "amount"}]}})
    project = inferred({"loans": LOANS, "fines": "id integer, day date, amount decimal"}, loans)
    assert [metric.origin for metric in project.metrics.values()] == ["declared", "inferred"]
