import re
from dataclasses import replace
from datetime import date

import duckdb
import jinja2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledgerbench_adapter.english.nouns import noun_of, plural
from ledgerbench_adapter.project.metrics import Measure, Metric
from ledgerbench_adapter.suite import find_terms, uses_bare
from ledgerbench_adapter.suite.periods import NamedPeriod
from ledgerbench_adapter.suite.personal import is_personal
from ledgerbench_adapter.suite.slices import Axis, sayable, template_literal
from ledgerbench_adapter.suite.subjects import Subject, subject_of
from ledgerbench_adapter.suite.wording import Ask, Slice, word
from tests.support import project, relation

MAY = NamedPeriod(date(2024, 5, 1), date(2024, 5, 31), "month", ("in May 2024",), "May 2024")
LOANS = relation("loans", "loan_id integer")


def metric(label, agg="sum", expr="amount", snapshot=None, type="simple", **fields):
    measure = Measure("m", "loans", agg, expr, "opened_on", snapshot, snapshot and "max")
    return Metric(label.lower().replace(" ", "_"), type, label, measure=measure, **fields)


def with_metrics(*metrics):
    return project(LOANS, metrics={each.name: each for each in metrics})


@pytest.mark.parametrize(
    ("asked", "question"),
    [
        (metric("Loans approved", "count"), "How many loans were approved in May 2024?"),
        (metric("Late loan count", "count"), "How many late loans did we have in May 2024?"),
        (metric("# of Loans", expr="1"), "How many loans were there in May 2024?"),
        (metric("Defaults"), "What was the value of defaults in May 2024?"),
        (
            replace(metric("New Loan", expr="1"), name="new_loans"),
            "How many new loans were there in May 2024?",
        ),
        (metric("ARR", type="cumulative"), "What was our ARR at the end of May 2024?"),
        (metric("Interest Income"), "What was our interest income in May 2024?"),
        (metric("Late fees", expr="fee_cents"), "What were our late fees in May 2024?"),
        (metric("Interest collected"), "How much interest was collected in May 2024?"),
        (metric("avg_rate_pct", "average"), "What was our average rate percentage in May 2024?"),
        (metric("Net MRR", snapshot="day"), "What was our net MRR at the end of May 2024?"),
        (
            metric("Interest", type="cumulative"),
            "Where did our cumulative interest stand as of 31 May 2024?",
        ),
        (
            metric("Borrowers (30 days)", "count_distinct", type="cumulative", window="30 day"),
            "How many 30-day borrowers did we have as of 31 May 2024?",
        ),
        (
            metric("Interest", type="cumulative", window="3 months"),
            "What was our trailing 3-month interest as of 31 May 2024?",
        ),
        (
            metric("Interest year to date", type="cumulative", grain_to_date="year"),
            "What was our year-to-date interest as of 31 May 2024?",
        ),
    ],
)
def test_each_kind_of_metric_has_its_grammar_and_several_phrasings(asked, question):
    ask = Ask(subject_of(with_metrics(asked), asked), MAY)
    phrasings = {word(ask, str(salt)) for salt in range(100)}
    assert question in phrasings
    assert len(phrasings) >= 5


def test_two_metrics_never_share_a_phrase():
    metrics = metric("Loans", "count"), metric("Loan count", "count")
    phrases = [subject_of(with_metrics(*metrics), each).phrases for each in metrics]
    assert phrases == [("loans",), ("loan count",)]


@pytest.mark.parametrize(
    ("dimension", "noun", "value", "scope"),
    [
        ("region", "region", "north_east", "the north east region"),
        ("status", "loan status", "overdue", "overdue loans"),
        ("country", "country", "United States", "loans in the United States"),
        ("purpose", "purpose", "car", 'loans with the purpose "car"'),
        ("is_secured", "is secured", False, "non-secured loans"),
        ("is_secured", "is secured", 1, "secured loans"),
        ("secured_flag", "secured flag", "N", "non-secured loans"),
        ("has_guarantor", "has guarantor", True, "loans with guarantor"),
    ],
)
def test_values_and_flags_are_humanised(dimension, noun, value, scope):
    axis = Axis(f"loan__{dimension}", noun, "loan", LOANS, dimension, True)
    assert axis.slice_on(value, "duckdb").scope == scope


def test_nouns_lose_their_prefixes_and_take_plurals():
    assert noun_of("fct_loan_payments") == "loan payment"
    assert noun_of("branch_id") == "branch"
    assert plural("country of origin") == "countries of origin"


@given(st.text(alphabet="{}%#'\"\\ a", max_size=12))
def test_any_value_stays_text_inside_a_template(value):
    rendered = jinja2.Template(template_literal(value, "duckdb")).render()
    assert duckdb.sql(f"select {rendered}").fetchall() == [(value,)]


def test_values_that_are_personal_or_doubtful_are_not_said():
    assert sayable(["ann@example.com", "none given"]) == []
    assert sayable(["in_store", "In store", "unknown", "web"]) == ["web"]


@pytest.mark.parametrize(
    ("table", "column", "expected"),
    [
        ("loans", "contact_email", True),
        ("loans", "borrower_name", True),
        ("loans", "account_manager", True),
        ("dim_customers", "name", True),
        ("products", "name", False),
        ("customers", "plan_name", False),
        ("customers", "is_member", False),
    ],
)
def test_obviously_personal_columns(table, column, expected):
    assert is_personal(relation(table, f"{column} varchar"), column) == expected


@pytest.mark.parametrize(
    ("labels", "terms"),
    [
        (["Gross income", "Net income"], ["income"]),
        (["Gross income", "Net income", "Income"], []),
        (["Gross income", "Income per loan"], []),
        (["Default rate", "Approval rate"], []),
        (["Open loans", "Closed loans"], []),
        (["Weekly active borrowers", "Monthly active borrowers"], ["active borrowers"]),
        (["Active borrowers", "Weekly active borrowers"], []),
    ],
)
def test_a_term_is_a_meaningful_phrase_that_metrics_share(labels, terms):
    assert [term.text for term in find_terms(with_metrics(*map(metric, labels)))] == terms


def test_a_term_inside_a_metric_name_is_not_bare():
    [term] = find_terms(with_metrics(metric("Gross income"), metric("Net income")))
    assert not uses_bare("What was net income in May?", term)
    assert uses_bare("What was net income for the Income account?", term)


def test_what_settles_a_doubt_follows_the_question():
    asked = metric("Loans", "count")
    note = "going by the date funded and with no exclusions"
    ask = Ask(subject_of(with_metrics(asked), asked), MAY, note=note)
    assert re.search(r", with no exclusions[.?] Go by funding date\.$", word(ask, "a"))


def test_a_lifetime_figure_is_asked_of_a_cohort():
    subject = Subject(("lifetime fees",), "amount", cohort="members")
    question = word(Ask(subject, MAY, note="going by the date joined"), "a")
    assert "mong members whose join date fell " in question and "Go by" not in question


def test_a_currency_is_said_with_the_things_that_are_in_it():
    euros = Slice("EUR loans", adjective="EUR-denominated")
    question = word(Ask(Subject(("total fees on loans",), "amount"), MAY, (euros,)), "a")
    assert "total fees on EUR loans" in question and "counting only" not in question


def test_what_things_do_is_not_done_to_them():
    asked = metric("Parcels arrived", "count")
    ask = Ask(subject_of(with_metrics(asked), asked), MAY)
    phrasings = {word(ask, str(salt)) for salt in range(100)}
    assert "How many parcels arrived in May 2024?" in phrasings
    assert "I need the number of parcels that arrived in May 2024." in phrasings
