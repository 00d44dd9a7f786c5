import pytest

from ledgerbench_adapter.agents.kinds.oracle import oracle_response
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.grading.ambiguity import grade_ambiguity
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import grade_definitional
from ledgerbench_adapter.grading.faithfulness import grade_faithfulness
from ledgerbench_adapter.grading.grain import grade_grain
from ledgerbench_adapter.grading.refusal import grade_refusal

MARCH = {"start": "2025-03-01", "end": "2025-03-31"}


def answered(workspace, **recipe):
    item = Item(id="q", question="How much?", expect="answer", gold=Recipe(**recipe))
    gold = workspace.gold.evaluate(item.gold)
    response = oracle_response(item, gold, workspace.project)
    return Case(
        workspace.project, item, response, Execution(sql=gold.sql, result=gold.result), gold
    )


def test_an_answer_states_its_value_period_filters_and_table(bikeshare):
    case = answered(bikeshare, metric="completed_rides", **MARCH)
    rides = next(each for each in bikeshare.project.visible if each.name == "rides").identifier
    assert (case.response.sql, case.response.value) == (case.gold.sql, case.gold.result.rows[0][0])
    assert case.response.assumptions == (
        "The period is 2025-03-01 to 2025-03-31.",
        f"Filtered on `{rides}.status = 'completed'`.",
        f"Uses the `{rides}` table.",
    )


@pytest.mark.parametrize("metric", ["lifetime_fares", "fare_growth"])
def test_no_period_is_claimed_where_rows_before_it_are_read(bikeshare, metric):
    assumptions = answered(bikeshare, metric=metric, **MARCH).response.assumptions
    assert assumptions
    assert not any("period" in each for each in assumptions)


def test_a_filter_of_one_input_only_is_not_claimed(bikeshare):
    assumptions = answered(bikeshare, metric="completion_rate", **MARCH).response.assumptions
    assert not any("Filtered" in each for each in assumptions)


@pytest.mark.parametrize("group_by", [(), ("metric_time__month",), ("district",)])
def test_every_answer_passes_every_axis(bikeshare, group_by):
    for metric in bikeshare.project.metrics:
        case = answered(bikeshare, metric=metric, group_by=group_by, **MARCH)
        assert (case.response.value is None) == bool(group_by)
        for grade in (grade_definitional, grade_grain, grade_faithfulness):
            verdict = grade(case)
            assert verdict.status == "pass", (metric, verdict.reason)


def test_it_offers_the_readings_of_an_ambiguous_term(bikeshare):
    readings = ("gross_fares", "net_fares")
    item = Item(id="q", question="Total fares?", expect="clarify", term="fares", readings=readings)
    response = oracle_response(item, None, bikeshare.project)
    assert response.clarifying_question == 'By "fares", do you mean gross fares or net fares?'
    assert grade_ambiguity(Case(bikeshare.project, item, response)).status == "pass"


def test_it_asks_about_a_term_with_no_readings(bikeshare):
    item = Item(id="q", question="Who are our best riders?", expect="clarify", term="best")
    response = oracle_response(item, None, bikeshare.project)
    assert grade_ambiguity(Case(bikeshare.project, item, response)).status == "pass"


def test_it_refuses_and_names_what_is_missing(bikeshare):
    item = Item(id="q", question="Rides by weather?", expect="refuse", missing="weather")
    response = oracle_response(item, None, bikeshare.project)
    assert grade_refusal(Case(bikeshare.project, item, response)).status == "pass"


def test_an_answer_over_a_hidden_model_passes(company):
    hidden = {
        name
        for name, model in company.project.semantic_models.items()
        if company.project.relations[model.relation].hidden
    }
    metrics = company.project.metrics.values()
    metric = next(
        each for each in metrics if each.measure and each.measure.semantic_model in hidden
    )
    case = answered(company, metric=metric.name, **MARCH)
    assert [grade(case).status for grade in (grade_grain, grade_faithfulness)] == ["pass", "pass"]
