"""Aggregates that we write ourselves, against MetricFlow's SQL for the same."""

from copy import deepcopy
from dataclasses import replace

import pytest

from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.gold.aggregates import AggregateWriter
from ledgerbench_adapter.gold.rows import NotPlainError
from ledgerbench_adapter.mistakes import Mistakes
from tests.gold.lender import Lender, plain, semantic_manifest, where

PERIOD = {"start": "2025-02-11", "end": "2025-03-20"}
SPECIAL = {
    "borrowers": {
        "constant": "'known'",
        "region_or_none": "coalesce(region, 'none') -- never NULL",
        "place": "row_number() over (order by borrower_id)",
    },
    "loans": {"is_even": "borrower_id % 2 = 0", "length": "case when term > 4 then 'long' end"},
}


@pytest.fixture(scope="module")
def lender(bank, tmp_path_factory):
    """Some loans have no borrower, and some payments no loan."""
    semantic = deepcopy(semantic_manifest(has_measures=True))
    for model in semantic["semantic_models"]:
        for name, expr in SPECIAL.get(model["name"], {}).items():
            model["dimensions"].append({"name": name, "type": "categorical", "expr": expr})
        for entity in model["entities"]:
            if entity["type"] == "foreign" and model["name"] != "balances":
                entity["expr"] = f"{entity['name']}_id * 4"
    target = tmp_path_factory.mktemp("target")
    return lambda: Lender(bank, target, semantic, reporting_timezone="America/New_York").gold


def results(gold, recipe):
    tried = [*gold.attempt_all(Mistakes(gold, recipe))]
    return plain(gold.result(recipe)), {
        each.name: each.result and plain(each.result) for each in tried
    }


def not_plain(*_):
    raise NotPlainError


@pytest.mark.parametrize(
    ("metric", "fields"),
    [
        *((name, {}) for name in ("lent", "signed", "funded", "short_loans", "mean_term")),
        *((name, {}) for name in ("owed", "planned", "long_lent", "lent_this_month", "cover")),
        ("borrower_count", {"group_by": ["metric_time__week", "region"]}),
        ("lent", {"group_by": ["funded_on__month", "borrower"], "top": 4}),
        ("lent", {"where": ["term > 3 or term = 1", "{{ Entity('borrower') }} < 9"]}),
        ("largest", {"where": [where("is_even", "= false"), where("signed_at", "> '2025-03-01'")]}),
        ("largest", {"where": ["{{ TimeDimension('loan__funded_on', 'month') }} = '2025-03-01'"]}),
        ("largest", {"group_by": ["constant", "region_or_none", "length"]}),
        ("repaid", {"group_by": ["is_even", "loan__borrower__region_or_none", "loan__borrower"]}),
        ("repaid", {"where": [where("loan__borrower__region", "is null")]}),
        ("owed", {"group_by": ["region"], "where": [where("is_staff", "= false")]}),
        ("net_change", {"group_by": ["metric_time__month"]}),
    ],
)
def test_gold_and_its_mistakes_are_what_metricflow_gives(lender, monkeypatch, metric, fields):
    recipe, gold = Recipe(metric=metric, **PERIOD | fields), lender()
    ours = results(gold, recipe)
    assert "subq" not in gold.sql(recipe)
    monkeypatch.setattr(AggregateWriter, "_plain", not_plain)
    gold = lender()
    assert "subq" in gold.sql(recipe)
    assert ours == results(gold, recipe)


@pytest.mark.parametrize(
    ("metric", "fields"),
    [
        *((name, {}) for name in ("median_risk", "last_owed", "to_regulars", "early_payments")),
        ("owed", {"group_by": ["metric_time__month"]}),
        ("lent", {"group_by": ["metric_time__half"]}),
        ("lent", {"group_by": ["grade"]}),
        ("lent", {"where": [where("place", "< 9")]}),
        ("lent", {"where": [where("region", "= 'North' or borrower__region is null")]}),
    ],
)
def test_what_takes_more_than_plain_joins_is_left_to_metricflow(lender, metric, fields):
    gold = lender().evaluate(Recipe(metric=metric, **PERIOD | fields))
    assert "subq" in gold.sql
    assert gold.result.rows


def test_a_table_that_is_named_by_a_keyword_is_quoted(bank, tmp_path):
    semantic = deepcopy(semantic_manifest(has_measures=True))
    ordinary = Lender(bank, tmp_path, semantic)
    relations = ordinary.project.relations
    relations["model.bank.loans"] = replace(relations["model.bank.loans"], identifier="order")
    assert 'AS "order"' in ordinary.gold.sql(Recipe(metric="lent"))
    assert ordinary.rows("lent") == Lender(bank, tmp_path).rows("lent")
