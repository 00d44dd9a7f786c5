"""Metrics with no filter to drop are still asked for, and the open book defines them."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from ledgerbench_adapter.agents.kinds.oracle import oracle_response
from ledgerbench_adapter.audit.open_book import OpenBook, check_open_book
from ledgerbench_adapter.books import define_metric
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.gold import GoldSource
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.project.metrics import Measure, Metric
from ledgerbench_adapter.suite import generate_suite, phrases_of
from tests.gold.lender import Lender, build_warehouse, plain, semantic_manifest

JANUARY = {"start": "2025-01-01", "end": "2025-01-31"}


@pytest.fixture(scope="module", params=[True, False], ids=["measures", "no measures"])
def lender(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    warehouse = build_warehouse(folder)
    yield Lender(warehouse, folder, semantic_manifest(has_measures=request.param))
    warehouse.close()


def alone(lender, metric):
    project = replace(lender.project, metrics={metric.name: metric})
    return project, GoldSource(project, lender.artifacts, lender.warehouse)


def suite_of(lender, metric):
    project, gold = alone(lender, metric)
    return generate_suite(project, lender.warehouse, gold)


def asked(lender, metric):
    items = suite_of(lender, metric).items
    return {(i.trap, i.mistake) for i in items if i.gold and i.gold.metric == metric.name}


def payments(expr, label="Receipts", agg="sum", **fields):
    measure = Measure("m", "payments", agg, expr, "paid_on")
    return Metric("receipts", "simple", label, measure=measure, **fields)


def played(gold, recipe, name):
    return plain(gold.attempt(Mistakes(gold, recipe).named(name)).result)


@pytest.mark.parametrize(
    "expr", ["case when amount > 9 then amount else 0 end", "if(amount > 9, amount, null)"]
)
def test_a_condition_inside_a_measure_is_dropped(lender, expr):
    _, gold = alone(lender, payments(expr))
    every_row = lender.check("select sum(amount) from payments where month(paid_on) = 1")
    assert played(gold, Recipe(metric="receipts", **JANUARY), "condition_dropped") == every_row
    assert ("definitional", "condition_dropped") in asked(lender, payments(expr))


def test_a_choice_between_two_amounts_has_no_condition_to_drop(lender):
    _, gold = alone(lender, payments("case when amount > 9 then amount else -amount end"))
    assert "condition_dropped" not in Mistakes(gold, Recipe(metric="receipts")).traps


def test_the_wrong_offset_compares_with_another_month(lender):
    recipe = Recipe(metric="owed_change", start="2025-03-01", end="2025-03-31")
    on = "(select sum(owed) from balances where taken_on = '{}')".format
    expected = lender.check(f"select {on('2025-03-28')} - {on('2025-01-31')}")
    assert played(lender.gold, recipe, "wrong_offset") == expected


def test_a_conversion_window_is_ignored(lender):
    recipe = Recipe(metric="early_payments", **JANUARY)
    base = "select loan_id from loans where status = 'open' and month(funded_on) = 1"
    expected = lender.check(
        f"select count(*) / (select count(*) from ({base})) from payments join loans"
        f" using (loan_id) where loan_id in ({base}) and paid_on >= funded_on"
    )
    assert played(lender.gold, recipe, "window_ignored") == expected
    assert expected != lender.rows("early_payments", **JANUARY)


def test_a_conversion_is_asked_for(lender):
    assert asked(lender, lender.project.metrics["early_payments"])


def test_the_audit_takes_a_conversion_as_defined(lender):
    project, gold = alone(lender, lender.project.metrics["early_payments"])
    recipe = Recipe(metric="early_payments", **JANUARY)
    item = Item(id="q", question="Early payments in January 2025?", expect="answer", gold=recipe)
    defects = []
    bench = SimpleNamespace(
        project=project,
        item=item,
        answer=(recipe, gold.evaluate(recipe)),
        findings=[],
        defect=lambda *finding: defects.append(finding),
    )
    check_open_book(bench, OpenBook(project, lender.artifacts).text_for(item, bench.answer[1]))
    assert defects == []


def test_a_plain_question_is_asked_only_where_no_mistake_shows(lender):
    assert asked(lender, payments("extract(month from paid_on)", agg="min")) == {("control", None)}
    assert ("control", None) not in asked(lender, payments("amount * 2"))


@pytest.mark.parametrize(
    ("metric", "stated"),
    [
        ("high_risk", "percentile_cont(0.9) within group (order by risk)"),
        ("repaid_or_zero", "Where there are no rows, the value is 0"),
        ("early_payments", "less than 21 days before it"),
        ("early_payments", "the same `loan_id`"),
        ("early_payments", "status = 'open'"),
        ("early_payments", "`count(payment_id)`"),
    ],
)
def test_the_open_book_states_every_parameter(lender, metric, stated):
    assert stated in define_metric(lender.project, lender.project.metrics[metric])


def test_the_oracle_states_no_filter_with_a_subquery(lender):
    filters = ("amount > 9", "loan_id in (select loan_id from loans where term > 2)")
    project, gold = alone(lender, payments("amount", filters=filters))
    item = Item(id="q", question="How much?", expect="answer", gold=Recipe(metric="receipts"))
    stated = " ".join(oracle_response(item, gold.evaluate(item.gold), project).assumptions)
    assert "amount > 9" in stated
    assert "select" not in stated.lower()


@pytest.mark.parametrize(
    ("label", "phrase"),
    [
        ("Billed", "amount billed"),
        ("Net billed", "net amount billed"),
        ("Interest (net)", "net interest"),
        ("Interest Growth M/M", "month-over-month interest growth"),
        ("Interest collected", "interest collected"),
    ],
)
def test_an_odd_label_is_reworded(label, phrase):
    assert phrases_of(payments("amount", label)) == (phrase,)


def test_a_label_with_a_build_note_needs_phrases(lender):
    metric = payments("amount", "Receipts (fill nulls with 0)")
    suite = suite_of(lender, metric)
    assert not any("nulls" in item.question for item in suite.items)
    assert ["`phrases`" in gap.reason for gap in suite.coverage.skipped] == [True]
    assert asked(lender, replace(metric, phrases=("receipts",)))
