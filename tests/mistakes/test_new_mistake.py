"""A new kind of mistake takes one record, and one line in the registry."""

import json
from dataclasses import replace

import pytest
from sqlglot import exp

import ledgerbench_adapter
from ledgerbench_adapter.audit import audit_suite
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.mistakes import KINDS, Advice, Asking, Kind, Mistakes, editing, everywhere
from ledgerbench_adapter.suite import generate_suite
from tests.dbt_projects import built_project

SAYS = "takes the largest value instead of the mean"


def in_plan(plan, definitions):
    if any(each.measure.agg == "average" for each in plan.aggregates):
        yield everywhere(SAYS, lambda each: replace(each, measure=replace(each.measure, agg="max")))


def in_query(tree, project):
    if means := list(tree.find_all(exp.Avg)):
        yield editing(SAYS, means, lambda mean: mean.replace(exp.Max(this=mean.this)))


PEAK_TAKEN = Kind(
    "peak_taken",
    "definitional",
    Advice(agent="Tell it that a mean is no peak."),
    in_plan,
    in_query,
    asking=Asking(wanted=2, forms=("whole",)),
)
BY_SQL = Item(
    id="by_sql",
    question="What is the mean fare of all rides?",
    expect="answer",
    gold=Recipe(sql="select avg(fare) from rides"),
    mistake="peak_taken",
)


@pytest.fixture(scope="module")
def generated(bikeshare):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(KINDS, PEAK_TAKEN.name, PEAK_TAKEN)
        metrics = {"average_ride_minutes": bikeshare.project.metrics["average_ride_minutes"]}
        alone = replace(bikeshare, project=replace(bikeshare.project, metrics=metrics))
        suite = generate_suite(alone.project, alone.warehouse, alone.gold)
        yield [item for item in suite.items if item.mistake == "peak_taken"]


def test_it_is_asked_about_as_its_record_says(generated):
    assert [(item.trap, item.gold.group_by) for item in generated] == [("definitional", ())] * 2


def test_it_is_audited(bikeshare, generated):
    report = audit_suite(bikeshare, [*generated, BY_SQL])
    assert report.passed
    assert [(e.name, e.tried, e.held) for e in report.mistakes] == [("peak_taken", 3, 3)]


def test_it_is_named_as_the_cause_and_advised_on(bikeshare, generated, tmp_path):
    items = [generated[0], BY_SQL]
    made = {item.id: Mistakes(bikeshare.gold, item.gold).named("peak_taken") for item in items}
    suite, answers = tmp_path / "suite.jsonl", tmp_path / "answers.jsonl"
    suite.write_text("\n".join(item.model_dump_json() for item in items))
    replies = [{"item_id": id, "action": "answer", "sql": each.sql} for id, each in made.items()]
    answers.write_text("\n".join(map(json.dumps, replies)))
    run = ledgerbench_adapter.grade(
        ledgerbench_adapter.Settings(
            project_dir=built_project("bikeshare"),
            suite=suite,
            book="open",
            agent=f"answers:{answers}",
            out=tmp_path / "run",
        )
    )
    causes = [verdict.axes["definitional"].cause for verdict in run.verdicts]
    assert [(cause.name, cause.says) for cause in causes] == [("peak_taken", SAYS)] * 2
    assert PEAK_TAKEN.advice.agent in (run.folder / "report.html").read_text("utf-8")
