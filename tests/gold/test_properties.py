"""Gold honours each property of a metric, and the rulebook says so."""

import json
from copy import deepcopy

import pytest

from ledgerbench_adapter.books.rulebook import define_metric
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.gold.metricflow import compile_metric
from tests.gold.lender import Lender, semantic_manifest, where

DECEMBER = ("2024-12-01", "2024-12-31")
BY_MONTH = ["metric_time__month"]


@pytest.fixture(params=["measure", "metric"])
def spec(request):
    return request.param


@pytest.fixture
def changed(spec, bank, tmp_path):
    """A lender, after `change` has edited the definitions of its metrics, given by name."""

    def make(change):
        manifest = deepcopy(semantic_manifest(has_measures=spec == "measure"))
        for model in manifest["semantic_models"]:
            if model["name"] == "payments":
                size = {"name": "size", "type": "categorical", "expr": "floor(amount / 10)"}
                model["dimensions"] = [*model["dimensions"], size]
        change({each["name"]: each for each in manifest["metrics"]})
        return Lender(bank, tmp_path, manifest)

    return make


def only(template):
    return {"where_filters": [{"where_sql_template": template}]}


def filtering(side, template):
    def change(metrics):
        conversion = metrics["early_payments"]["type_params"]["conversion_type_params"]
        conversion[side]["filter"] = only(template)

    return change


def conversion_rate(lender, loans="true", payments="true"):
    return lender.check(
        f"""select count(payment_id) / count(distinct loans.loan_id) from loans left join payments
        on payments.loan_id = loans.loan_id and paid_on - funded_on between 0 and 20 and {payments}
        where status = 'open' and funded_on <= '2024-12-31' and {loans}"""
    )


def rules(lender, metric):
    return define_metric(lender.project, lender.project.metrics[metric])


def test_a_filter_on_conversion_events(changed, spec):
    lender = changed(filtering(f"conversion_{spec}", where("payment__size", "< 2")))
    expected = conversion_rate(lender, payments="floor(amount / 10) < 2")
    assert expected != conversion_rate(lender)
    assert lender.rows("early_payments", *DECEMBER) == expected
    assert "FLOOR(payments.amount / 10) < 2" in rules(lender, "early_payments")


def test_a_filter_on_base_events(changed, spec):
    lender = changed(filtering(f"base_{spec}", where("loan__currency", "= 'EUR'")))
    expected = conversion_rate(lender, loans="currency = 'EUR'")
    assert expected != conversion_rate(lender)
    assert lender.rows("early_payments", *DECEMBER) == expected


def test_a_conversion_filter_that_cannot_be_followed_is_refused(changed, spec):
    lender = changed(filtering(f"conversion_{spec}", where("loan__currency", "= 'EUR'")))
    with pytest.raises(InputError, match="filtered on loan__currency"):
        lender.rows("early_payments", *DECEMBER)


@pytest.mark.parametrize(
    ("choice", "said"), [("first", "first day"), ("last", "last day"), ("average", "average")]
)
def test_period_agg_agrees_with_metricflow(changed, choice, said):
    def change(metrics):
        metrics["borrowers_3d"]["type_params"]["cumulative_type_params"]["period_agg"] = choice

    lender = changed(change)
    manifest = json.dumps(lender.artifacts.semantic_manifest)
    sql = compile_metric(manifest, "duckdb", "borrowers_3d", BY_MONTH)
    expected = lender.check(f"select * from ({sql}) where month({BY_MONTH[0]}) in (2, 3)")
    assert lender.rows("borrowers_3d", "2025-02-01", "2025-03-31", group_by=BY_MONTH) == expected
    assert said in rules(lender, "borrowers_3d")


def test_time_granularity_is_the_default_grain(changed):
    lender = changed(lambda metrics: metrics["lent"].update(time_granularity="month"))
    assert lender.rows("lent", group_by=["metric_time"]) == lender.rows("lent", group_by=BY_MONTH)


def test_a_formula_may_have_a_fill(changed):
    lender = changed(lambda metrics: metrics["loan_size"]["type_params"].update(fill_nulls_with=7))
    assert lender.rows("loan_size", "2020-01-01", "2020-01-31") == [(7,)]


@pytest.mark.parametrize(
    ("expr", "value"),
    [("repaid / lent", 0), ("lent / repaid", None), ("coalesce(repaid, 5) + 0 * lent", 5)],
)
def test_an_empty_input_in_a_formula(changed, expr, value):
    lender = changed(lambda metrics: metrics["net_lent"]["type_params"].update(expr=expr))
    assert lender.rows("net_lent", "2024-12-01", "2024-12-10") == [(value,)]


def test_a_filter_sees_a_time_dimension_cut_to_its_grain(changed):
    cut = only(where("loan__opened_at", "<= '2024-12-02'"))
    lender = changed(lambda metrics: metrics["funded"].update(filter=cut))
    condition = "date_trunc('day', loans.opened_at) <= '2024-12-02'"
    assert condition in rules(lender, "funded")
    assert lender.rows("funded") == lender.check(f"select count(*) from loans where {condition}")


def edited(bank, folder, spec, *replacements):
    """A lender, after replacing pieces of its semantic manifest's JSON."""
    text = json.dumps(semantic_manifest(has_measures=spec == "measure"))
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return Lender(bank, folder, json.loads(text))


def test_a_discrete_percentile(bank, tmp_path, spec):
    discrete = ('"percentile": 0.9', '"percentile": 0.5, "use_discrete_percentile": true')
    lender = edited(bank, tmp_path, spec, discrete)
    check = "select quantile_disc(risk, 0.5) from loans where opened_at < '2024-12-03'"
    assert lender.rows("high_risk", end="2024-12-02") == lender.check(check)
    assert "percentile_disc(0.5)" in rules(lender, "high_risk")


@pytest.mark.parametrize(("grain", "moment"), [("day", "00:00"), ("hour", "20:00")])
def test_a_snapshot_is_as_fine_as_its_dimension(bank, tmp_path, spec, grain, moment):
    opened = '"opened_at", "type": "time", "type_params": {"time_granularity": '
    last = '"max", "non_additive_dimension": {"name": "opened_at", "window_choice": "max"}'
    summed = ('"agg": "max"', f'"agg": {last.replace("max", "sum", 1)}')
    lender = edited(bank, tmp_path, spec, (f'{opened}"day"', f'{opened}"{grain}"'), summed)
    check = f"""select sum(principal_usd) from loans
        where opened_at between '2024-12-01 {moment}' and '2024-12-01 23:59'"""
    assert lender.rows("largest", end="2024-12-01") == lender.check(check)
    assert f"latest {grain} of `opened_at`" in rules(lender, "largest")


def test_constant_properties(changed):
    def change(metrics):
        conversion = metrics["early_payments"]["type_params"]["conversion_type_params"]
        pair = {"base_property": "borrower", "conversion_property": "size"}
        conversion["constant_properties"] = [pair]

    lender = changed(change)
    expected = conversion_rate(lender, payments="floor(amount / 10) = borrower_id")
    assert 0 < expected[0][0] < conversion_rate(lender)[0][0]
    assert lender.rows("early_payments", *DECEMBER) == expected
    assert "`borrower_id` equal to its `floor(amount / 10)`" in rules(lender, "early_payments")
