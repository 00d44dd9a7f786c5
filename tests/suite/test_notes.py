import pytest

from ledgerbench_adapter.project.metrics import (
    Dimension,
    Measure,
    Metric,
    MetricInput,
    SemanticModel,
)
from ledgerbench_adapter.project.tables import date_name, event_dates
from ledgerbench_adapter.suite.topics import notes_of
from tests.support import project, relation

MEMBERS = relation("members", "member_id integer, joined_on date")
JOINED = Dimension("joined_on", expr="joined_on", is_time=True)


def simple(name, expr, agg="sum", type="simple"):
    return Metric(name, type, measure=Measure(name, "members", agg, expr, "joined_on"))


def formula(expr, *inputs):
    kind = "derived" if expr else "ratio"
    return Metric("figure", kind, expr=expr, inputs=tuple(map(MetricInput, inputs)))


def notes(metric):
    known = (simple("fees", "fee_cents"), simple("tax", "tax_cents"), simple("heads", "1"), metric)
    models = {"members": SemanticModel("members", MEMBERS.id, dimensions=(JOINED,))}
    metrics = {each.name: each for each in known}
    return notes_of(project(MEMBERS, metrics=metrics, semantic_models=models), metric)


@pytest.mark.parametrize(
    "metric",
    [
        simple("dues", "dues_cents"),
        simple("dues", "case when is_paid then dues_cents else 0 end", "average"),
        formula("fees - tax", "fees", "tax"),
        formula("fees / nullif(heads, 0)", "fees", "heads"),
        formula(None, "fees", "heads"),
    ],
)
def test_an_amount_that_stays_in_cents_is_asked_in_cents(metric):
    assert notes(metric) == ["in cents"]


@pytest.mark.parametrize(
    "metric",
    [
        simple("dues", "dues_cents / 100.0"),
        simple("dues", "dues_cents * 0.01"),
        simple("dues", "dues_cents / power(10, digits)"),
        simple("dues", "to_dollars(dues_cents)"),
        simple("dues_in_cents", "dues_cents"),
        simple("payers", "dues_cents", "count"),
        simple("payers", "case when dues_cents > 0 then 1 else 0 end"),
        formula("fees / 100", "fees"),
        formula("tax / fees", "fees", "tax"),
        formula(None, "tax", "fees"),
    ],
)
def test_any_other_unit_is_left_unsaid(metric):
    assert notes(metric) == []


def test_a_lifetime_figure_says_whose_period_it_is():
    assert notes(simple("spend", "lifetime_spend")) == ["going by the date joined"]
    assert notes(simple("spend", "lifetime_spend", type="cumulative")) == []


def test_a_bare_timestamp_is_the_date_that_is_named_after_its_table():
    clicks = relation("clicks", "click_id integer, timestamp timestamp, click_date date")
    assert [column.name for column in event_dates(clicks, False)] == ["click_date"]
    assert date_name(clicks, clicks.column("timestamp")) == "click date"


@pytest.mark.parametrize(
    ("column", "name"), [("shipdate", "ship date"), ("mandate_date", "mandate date")]
)
def test_a_date_that_is_run_into_its_name_is_said_once(column, name):
    loans = relation("loans", f"{column} date")
    assert date_name(loans, loans.columns[0]) == name
