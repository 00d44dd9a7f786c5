import pytest

from tests.project.manifests import data_test, node, read

LOANS = "loan_id integer, member_id integer, loan_date date, amount decimal"


def inferred(tables, *nodes):
    models = [node(name) for name in tables if name not in {each.get("name") for each in nodes}]
    return read([*models, *nodes], tables).project


def simple(project):
    return [metric for metric in project.metrics.values() if metric.measure]


def measured(project):
    models = (project.semantic_models[m.measure.semantic_model] for m in simple(project))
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
        ("loan_date date, status varchar", [""]),
        ("closed_at timestamp, loan_date date", ["", "going by the date closed"]),
        ("updated_at timestamp, created_at timestamp", [""]),
        ("due_date date, sent_on date", ["going by the date sent"]),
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
    metrics = simple(inferred({"loans": f"id integer, loan_date date, {columns}"}))
    assert {m.measure.expr: m.per for m in metrics if m.measure.expr != "1"} == totals


def test_a_semantic_layer_is_not_added_to(bikeshare):
    assert {metric.origin for metric in bikeshare.project.metrics.values()} == {"declared"}


def test_declared_metrics_are_not_outnumbered():
    loans = node("loans", meta={"ledgerbench": {"metrics": [{"id": "lent", "measure": "amount"}]}})
    project = inferred({"loans": LOANS, "fines": "id integer, day date, amount decimal"}, loans)
    assert [metric.origin for metric in project.metrics.values()] == ["declared", "inferred"]


def described(name, description="", **columns):
    docs = {key: {"name": key, "description": text} for key, text in columns.items()}
    return {**node(name), "description": description, "columns": docs}


def test_a_flag_is_a_rule_only_where_it_is_described():
    tables = {"loans": f"{LOANS}, is_test boolean"}
    assert not any(metric.filters for metric in inferred(tables).metrics.values())
    metrics = inferred(tables, described("loans", is_test="True for QA loans.")).metrics
    assert not metrics["loan_count"].filters
    sister = metrics["loan_count_excluding_test"]
    assert sister.filters == ("(is_test = false or is_test is null)",)
    assert sister.clarification == "excluding test loans"


@pytest.mark.parametrize(
    ("columns", "docs", "wrong"),
    [
        ("fee decimal, fee_usd decimal", {}, []),
        ("fee decimal, fee_usd decimal", {"fee_usd": "At the day's rate."}, ["fee"]),
        ("gross decimal, net decimal", {}, []),
        ("gross decimal, net decimal", {"net": "Gross less fees."}, ["gross"]),
    ],
)
def test_a_description_tells_an_amount_from_its_twin(columns, docs, wrong):
    project = inferred({"loans": f"id integer, day date, {columns}"}, described("loans", **docs))
    assert [each.measure for m in project.metrics.values() for each in m.mistakes] == wrong


def test_a_periodic_table_gives_balances_and_evident_flows():
    columns = "member_id integer, month date, balance decimal, fees decimal, amount decimal"
    key = data_test("grain", "standings", columns=["member_id", "month"])
    project = inferred({"standings": columns}, key)
    found = {m.measure.expr: m.measure.non_additive_dimension for m in simple(project)}
    assert found == {"balance": "month", "fees": None}
    assert not any(each.semi_additive for each in project.relations.values())


def test_a_neighbouring_day_is_not_the_business_date():
    project = inferred({"loans": "id integer, prior_date_day date, date_day date"})
    assert [metric.measure.time_dimension for metric in simple(project)] == ["date_day"]


def test_revenue_is_vague_only_where_nothing_is_called_so():
    columns = "id integer, day date, amount decimal"
    tables = {"invoices": columns, "payments": columns}
    [term] = inferred(tables).conventions.ambiguous_terms
    assert set(term.readings) == {"total_invoice_amount", "total_payment_amount"}
    named = inferred(tables, described("invoices", amount="Our revenue."))
    assert not named.conventions.ambiguous_terms


def test_columns_in_camel_case_are_read_as_words():
    project = inferred({"loans": "loanId integer, loanDate date, totalAmount decimal"})
    assert project.metrics["total_loan_amount"].measure.time_dimension == "loan_date"


def test_an_amount_run_together_with_its_name_is_totalled():
    project = inferred({"loans": "id integer, day date, renewalamount decimal"})
    assert "renewalamount" in {metric.measure.expr for metric in simple(project)}
