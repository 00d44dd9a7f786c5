"""Aggregates that we write ourselves, against MetricFlow's SQL for the same."""

from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from functools import partial

import pytest

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.gold.aggregates import AggregateWriter
from ledgerbench_adapter.gold.expressions import with_columns
from ledgerbench_adapter.gold.related import metric_query
from ledgerbench_adapter.gold.rows import NotPlainError
from ledgerbench_adapter.mistakes import Mistakes
from tests.gold.lender import TABLES, Lender, build_warehouse, plain, semantic_manifest, where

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
        ("owed", {"group_by": ["region", "metric_time__month"]}),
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
        ("owed", {"group_by": ["metric_time__month", "metric_time__week"]}),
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


def changed(**models):
    """The semantic manifest, with those dimensions and entities added or replaced."""
    semantic = deepcopy(semantic_manifest(has_measures=True))
    for model in semantic["semantic_models"]:
        for part in models.get(model["name"], ()):
            kind = "dimensions" if part["type"] in ("time", "categorical") else "entities"
            model[kind] = [*(e for e in model[kind] if e["name"] != part["name"]), part]
    return semantic


def part(name, kind, expr, **more):
    grain = {"type_params": {"time_granularity": "day"}} if kind == "time" else {}
    return {"name": name, "type": kind, "expr": expr, **grain, **more}


def assert_as_metricflow(make, monkeypatch, metric, **fields):
    ours = make().rows(metric, **PERIOD | fields)
    monkeypatch.setattr(AggregateWriter, "_plain", not_plain)
    assert ours == make().rows(metric, **PERIOD | fields) != []


@pytest.mark.parametrize(
    ("metric", "models"),
    [
        (
            "repaid",
            {
                "loans": [
                    part("borrower", "unique", "loan_id"),
                    part("region", "categorical", "status"),
                ]
            },
        ),
        (
            "lent_locally",
            {"long": [part("loan", "unique", "loan_id"), part("borrower", "foreign", "term")]},
        ),
    ],
)
def test_a_name_in_which_a_key_may_mean_no_join_is_metricflows_to_read(
    bank, tmp_path, monkeypatch, metric, models
):
    make = partial(Lender, bank, tmp_path, changed(**models))
    groups = ["loan__borrower__region"]
    assert "subq" in make().gold.sql(Recipe(metric=metric, group_by=groups))
    assert_as_metricflow(make, monkeypatch, metric, group_by=groups)


@pytest.mark.parametrize(
    ("expr", "condition"),
    [
        ("status.upper()", "true"),
        ("date_trunc(cycle, opened_at)", "true"),
        ("status", "loans.term > 3"),
        ("status", "{{ Dimension('loan__kind') }}.upper() = 'OPEN'"),
    ],
)
def test_columns_keep_their_table_beside_namesakes(tmp_path, monkeypatch, expr, condition):
    more = {"loans": "'month' as cycle, 1 as loans", "borrowers": "'year' as cycle, '' as status"}
    for name, columns in more.items():
        monkeypatch.setitem(TABLES, name, f"select *, {columns} from ({TABLES[name]})")
    with closing(build_warehouse(tmp_path)) as bank:
        make = partial(Lender, bank, tmp_path, changed(loans=[part("kind", "categorical", expr)]))
        assert_as_metricflow(make, monkeypatch, "lent", group_by=["kind"], where=[condition])


@pytest.mark.parametrize(("metric", "group"), [("lent", "metric_time__week"), ("owed", "region")])
def test_a_time_may_end_in_a_comment(bank, tmp_path, monkeypatch, metric, group):
    semantic = changed(
        loans=[part("opened_at", "time", "opened_at -- UTC")],
        balances=[part("taken_on", "time", "taken_on -- a Friday")],
    )
    make = partial(Lender, bank, tmp_path, semantic)
    assert_as_metricflow(make, monkeypatch, metric, group_by=[group])


@pytest.mark.parametrize(("dialect", "comment"), [("snowflake", "//"), ("bigquery", "#")])
def test_each_engines_own_comment_is_ended(dialect, comment):
    written = with_columns(f"fee {comment} cents\n", dialect, lambda name, _: f"loans.{name}")
    assert written == f"loans.fee {comment} cents\n"


def test_a_dimension_that_is_named_like_a_grain_is_cut_to_that_grain(bank, tmp_path):
    lender = Lender(bank, tmp_path, changed(loans=[part("month", "time", "funded_on")]))
    march = ["{{ TimeDimension('loan__month', 'month') }} = '2025-03-01'"]
    assert lender.rows("funded", where=march) == lender.rows("funded", "2025-03-01", "2025-03-31")


@pytest.mark.parametrize(
    "call", ["Dimension('loan__status').grain('month')", "Entity('loan__status')"]
)
def test_a_call_that_does_not_fit_its_dimension_is_refused(lender, call):
    with pytest.raises(InputError, match="MetricFlow"):
        lender().sql(Recipe(metric="lent", where=[f"{{{{ {call} }}}} = 'open'"]))


@pytest.mark.parametrize("child_partition", ["loaded_on", "booked_on"])
def test_partitions_are_joined_on_only_where_both_sides_have_them(
    bank, tmp_path, monkeypatch, child_partition
):
    semantic = changed(
        borrowers=[part("loaded_on", "time", "date '2025-03-03'", is_partition=True)],
        loans=[part(child_partition, "time", "funded_on", is_partition=True)],
    )
    make = partial(Lender, bank, tmp_path, semantic)
    assert ("subq" in make().gold.sql(Recipe(metric="lent"))) == (child_partition == "loaded_on")
    assert_as_metricflow(make, monkeypatch, "lent", group_by=["region"])


@pytest.mark.parametrize(
    "condition", ["loans.term > 3", "loan_id in (select loan_id from payments where amount > 40)"]
)
def test_a_join_question_takes_a_filter_with_sql_of_its_own(bank, tmp_path, condition):
    lender = Lender(bank, tmp_path)
    query, _ = metric_query(lender.gold.definitions, Recipe(metric="lent", where=[condition]))
    assert lender.check(query.sql("duckdb")) == lender.rows("lent", where=[condition])


@pytest.mark.parametrize(
    ("sql", "dialect"), [("trunc(paid_on, month)", "snowflake"), ("timediff(day, a, b)", "spark")]
)
def test_a_unit_of_time_is_not_taken_for_a_column_of_that_name(sql, dialect):
    assert with_columns(sql, dialect, lambda _, written: f"t.{written}") is None
    assert with_columns("month + 1", dialect, lambda _, written: f"t.{written}") == "t.month + 1"
