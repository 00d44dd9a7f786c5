"""Ways of declaring things that are common in other teams' projects."""

from copy import deepcopy
from dataclasses import replace
from datetime import date
from itertools import islice

import pytest
import sqlglot

from ledgerbench_adapter.audit.open_book import Text
from ledgerbench_adapter.gold import GoldSource
from ledgerbench_adapter.project.metrics import Dimension, Metric
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.suite import Profiler, generate_suite, phrases_of
from ledgerbench_adapter.suite.slices import axes_of, free_axes
from ledgerbench_adapter.suite.subjects import with_capitals
from ledgerbench_adapter.suite.topics import Topic
from ledgerbench_adapter.workspace import open_workspace
from tests.dbt_projects import built_project


@pytest.fixture(scope="module")
def gym():
    with open_workspace(Settings(project_dir=built_project("gym"))) as workspace:
        yield workspace


def questions(workspace, metric, trap, **changes):
    metrics = {metric: workspace.project.metrics[metric]}
    project = replace(workspace.project, metrics=metrics, **changes)
    gold = GoldSource(project, workspace.artifacts, workspace.warehouse)
    suite = generate_suite(project, workspace.warehouse, gold)
    return [item for item in suite.items if item.trap == trap]


def test_a_child_with_no_category_is_narrowed_by_a_flag(gym):
    relations = {
        name: replace(each, columns=tuple(c for c in each.columns if c.name != "status"))
        for name, each in gym.project.relations.items()
    }
    asked = questions(gym, "signups", "grain", relations=relations)
    assert any(" coached visit" in item.question for item in asked)


@pytest.mark.parametrize("expr", ["cast(joined_on as datetime)", "joined_on::date", '"joined_on"'])
def test_a_cast_or_quoted_date_still_gives_controls(gym, expr):
    models = dict(gym.project.semantic_models)
    dimensions = (replace(d, expr=expr) if d.is_time else d for d in models["members"].dimensions)
    models["members"] = replace(models["members"], dimensions=tuple(dimensions))
    asked = questions(gym, "signups", "control", semantic_models=models)
    assert any(item.gold.metric == "signups" for item in asked)


@pytest.mark.parametrize(
    ("label", "phrase"),
    [
        ("Count Overdue Loans", "overdue loans"),
        ("Members w/ Loans", "members with loans"),
        ("Loans in the Last 30 Days", "30-day loans"),
        ("Loans (Approved)", "approved loans"),
        ("Payments (On-Time)", "on-time payments"),
        ("Loans (Deprecated)", "loans (deprecated)"),
        ("Interest ($)", "interest"),
    ],
)
def test_shorthand_in_a_label_is_spoken_in_full(label, phrase):
    assert phrases_of(Metric("metric", "simple", label)) == (phrase,)


def test_an_approximate_percentile_is_skipped_with_its_reason(gym):
    exact = gym.project.metrics["high_fee"]
    rough = replace(exact, measure=replace(exact.measure, is_approximate=True))
    project = replace(gym.project, metrics={"high_fee": rough})
    suite = generate_suite(project, gym.warehouse, gym.gold)
    assert not any(item.gold and item.gold.metric for item in suite.items)
    assert "approximate" in suite.coverage.skipped[0].reason
    assert suite.coverage.by_trap["refusal"] <= 6


def test_a_measure_is_not_sliced_by_the_column_that_its_case_tests(gym):
    def axes(expr):
        bookings = gym.project.metrics["bookings"]
        metric = replace(bookings, measure=replace(bookings.measure, expr=expr))
        free = free_axes(gym.project, [metric], axes_of(gym.project, [metric]), ())
        return {axis.name for axis in free}

    assert axes("fee") - axes("case when status = 'attended' then fee end") == {
        "visit__visit_status"
    }


def test_a_value_and_its_negation_are_a_flag_and_no_grouping(gym):
    kind = Dimension("long_visit", expr="if(minutes >= 60, 'Long', 'Not Long')")
    visits = gym.project.semantic_models["visits"]
    times = tuple(each for each in visits.dimensions if each.is_time)
    models = {"visits": replace(visits, dimensions=(*times, kind))}
    project = replace(gym.project, semantic_models=models)
    topic = Topic(project, Profiler(gym.warehouse, date.today()), project.metrics["bookings"])
    asks = list(islice(topic.asks("salt", ("slice", "grouped")), 20))
    assert {each.scope for ask in asks for each in ask.slices} == {"long visits", "non-long visits"}
    assert not any(ask.split for ask in asks)


def test_the_word_median_states_the_fiftieth_percentile_and_no_other():
    def fraction(text):
        sql = f"percentile_cont({text}) within group (order by fee)"
        return sqlglot.parse_one(sql).find(sqlglot.exp.Literal)

    assert Text("the median fee").states(fraction("0.5"))
    assert not Text("the median fee").states(fraction("0.9"))
    assert not Text("the typical fee").states(fraction("0.5"))


@pytest.mark.parametrize(
    ("label", "fields", "phrase"),
    [
        ("Loans repaid through Barclays", {}, "loans repaid through Barclays"),
        ("New York Loans", {"filters": ("branch = 'New York'",)}, "New York loans"),
        ("Loans in Peru", {"filters": ("member__country = 'PE'",)}, "loans in Peru"),
        ("Visa Fees", {"description": "What we pay to Visa."}, "Visa fees"),
        ("Loans in Arrears", {}, "loans in arrears"),
        ("Approved Loans", {"filters": ("status = 'Approved'",)}, "approved loans"),
        ("Late Fees", {"description": "The sum of Late Fees."}, "late fees"),
    ],
)
def test_only_proper_nouns_keep_their_capitals(gym, label, fields, phrase):
    metric = replace(gym.project.metrics["bookings"], label=label, phrases=(), **fields)
    project = replace(gym.project, metrics={metric.name: metric})
    topic = Topic(project, Profiler(gym.warehouse, date.today()), metric)
    assert with_capitals(topic.subject.phrases[0], topic.subject.proper_nouns) == phrase


@pytest.mark.parametrize(
    ("own", "parents", "nouns"),
    [
        ("visit_status_code", "status_code", {"visit status", "member status"}),
        ("visit_risk_band", "risk_band", {"visit risk band", "member risk band"}),
        ("weather", "risk_band", {"weather", "risk band"}),
    ],
)
def test_a_dimension_that_could_be_either_tables_says_whose_it_is(gym, own, parents, nouns):
    models = dict(gym.project.semantic_models)
    for model, name in (("visits", own), ("members", parents)):
        models[model] = replace(models[model], dimensions=(Dimension(name, "1"),))
    project = replace(gym.project, semantic_models=models)
    axes = axes_of(project, [project.metrics["bookings"]]).values()
    assert {axis.noun for axis in axes if axis.sql == "1"} == nouns


def test_a_conversion_rate_above_one_is_not_asked(gym):
    manifest = deepcopy(gym.artifacts.semantic_manifest)
    for model in manifest["semantic_models"]:
        for measure in (each for each in model["measures"] if each["name"] == "bookings"):
            measure |= {"agg": "sum", "expr": "1000"}
    project = replace(
        gym.project, metrics={"activation_rate": gym.project.metrics["activation_rate"]}
    )
    gold = GoldSource(project, replace(gym.artifacts, semantic_manifest=manifest), gym.warehouse)
    suite = generate_suite(project, gym.warehouse, gold)
    assert not any(item.gold and item.gold.metric for item in suite.items)
    assert "counts every conversion event" in suite.coverage.skipped[0].reason
