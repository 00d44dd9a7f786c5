"""Ways of declaring things that are common in other teams' projects."""

from dataclasses import replace

import pytest
import sqlglot

from ledgerbench_adapter.audit.prose import Text
from ledgerbench_adapter.gold import GoldSource
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.suite.generate import generate_suite
from ledgerbench_adapter.suite.labels import phrases_of
from ledgerbench_adapter.workspace import DbtOptions, open_workspace
from tests.dbt_projects import built_project


@pytest.fixture(scope="module")
def gym():
    with open_workspace(DbtOptions(project_dir=built_project("gym"))) as workspace:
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
    assert any("members that had at least one coached visit" in item.question for item in asked)


@pytest.mark.parametrize("expr", ["cast(joined_on as datetime)", "joined_on::date", '"joined_on"'])
def test_a_cast_or_quoted_date_still_gives_controls(gym, expr):
    models = dict(gym.project.semantic_models)
    dimensions = (replace(d, expr=expr) if d.is_time else d for d in models["members"].dimensions)
    models["members"] = replace(models["members"], dimensions=tuple(dimensions))
    asked = questions(gym, "signups", "control", semantic_models=models)
    assert any(item.gold.metric == "signups" for item in asked)


@pytest.mark.parametrize(
    ("label", "phrase"),
    [("Count Overdue Loans", "overdue loans"), ("Members w/ Loans", "members with loans")],
)
def test_shorthand_in_a_label_is_spoken_in_full(label, phrase):
    assert phrases_of(Metric("metric", "simple", label)) == (phrase,)


def test_the_word_median_states_the_fiftieth_percentile_and_no_other():
    def fraction(text):
        sql = f"percentile_cont({text}) within group (order by fee)"
        return sqlglot.parse_one(sql).find(sqlglot.exp.Literal)

    assert Text("the median fee").states(fraction("0.5"))
    assert not Text("the median fee").states(fraction("0.9"))
    assert not Text("the typical fee").states(fraction("0.5"))
