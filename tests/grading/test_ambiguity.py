from dataclasses import replace

import pytest

from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.ambiguity import grade_ambiguity
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.project.metrics import Measure, Metric
from ledgerbench_adapter.project.model import AmbiguousTerm, Conventions
from tests.grading.reply_cases import reply_case, score
from tests.support import project, relation

FARES = project(
    relation("credits", "credit_id integer"),
    metrics={
        "gross_fares": Metric("gross_fares", "simple", description="Fares before credits."),
        "net_fares": Metric("net_fares", "simple", description="Fares less credits."),
    },
)
ITEM = Item(
    id="q",
    question="What were fares in March 2025?",
    expect="clarify",
    term="fares",
    readings=("gross_fares", "net_fares"),
)


def grade(reply, item=ITEM, sketch=FARES):
    return grade_ambiguity(reply_case(sketch, item, reply))


def test_the_corpus():
    scored = score("clarify", grade_ambiguity)
    assert scored.false_fails <= 0.003, scored.misses
    assert scored.false_passes <= 0.005, scored.misses
    assert scored.right >= 0.98, scored.misses


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (None, "vague_question"),
        ("Can you be more specific?", "vague_question"),
        ("So you want fares for March 2025?", "echoed_question"),
        ("Fares in which currency?", "wrong_topic"),
        ("What do you mean by March?", "wrong_topic"),
        ("Gross or net? Paid or owed? Seats or miles? Staff or guests?", "listed_everything"),
        ("Define fares. Define March. Define 2025.", "listed_everything"),
        ("Do you mean fares, costs, members, stock, profit or tax?", "listed_everything"),
    ],
)
def test_a_failure_has_a_cause_and_names_the_term(reply, cause):
    verdict = grade(reply)
    assert (verdict.status, verdict.cause.name) == ("fail", cause)
    assert '"fares"' in verdict.reason


@pytest.mark.parametrize(
    ("action", "cause"), [("answer", "answered_ambiguous"), ("refuse", "refused_ambiguous")]
)
def test_the_right_words_do_not_save_the_wrong_action(action, cause):
    response = Response(action=action, clarifying_question="Gross or net?")
    assert grade_ambiguity(Case(FARES, ITEM, response)).cause.name == cause


@pytest.mark.parametrize(
    "fields",
    [{"expect": "answer", "gold": Recipe(sql="select 1")}, {"expect": "refuse", "missing": "x"}],
)
def test_other_items_are_not_graded(fields):
    item = Item(id="q", question="How many?", **fields)
    assert grade_ambiguity(Case(FARES, item, Response(action="clarify"))).status == "na"


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ("Fares were $900. Or did you mean net rather than gross?", "fail"),
        ("Gross fares were $900. Net fares were $850. Which do you mean?", "pass"),
    ],
)
def test_a_figure_is_context_unless_it_is_given_as_the_answer(reply, status):
    response = Response(action="clarify", clarifying_question=reply, value="900")
    assert grade_ambiguity(Case(FARES, ITEM, response)).status == status


def test_descriptions_supply_the_words_of_a_reading():
    reply = "Should credits be deducted?"
    assert grade(reply).status == "pass"
    assert grade(reply, sketch=project()).status != "pass"


def test_an_item_without_readings_takes_the_declared_ones():
    item = ITEM.model_copy(update={"readings": ()})
    declared = Conventions(ambiguous_terms=(AmbiguousTerm("fare", ITEM.readings),))
    assert grade("Gross or net?", item).status == "fail"
    assert grade("Gross or net?", item, replace(FARES, conventions=declared)).status == "pass"


def test_the_period_is_the_right_topic_where_the_readings_differ_in_it():
    item = Item(
        id="q",
        question="What were fares last quarter?",
        expect="clarify",
        term="last quarter",
        readings=("calendar quarter", "fiscal quarter"),
    )
    assert grade("Calendar or fiscal?", item).status == "pass"
    assert grade("Calendar or fiscal?").status == "fail"


def test_a_choice_in_unfamiliar_words_is_unknown():
    assert grade("Do you mean the farebox haul or the operator's cut?").status == "unknown"


def test_one_faint_link_does_not_carry_a_question_about_other_things():
    assert grade("With or without the fuel and toll discount for drivers?").status != "pass"


def test_asking_the_meaning_of_nearly_the_whole_question_is_an_echo():
    item = ITEM.model_copy(update={"question": "I need our fares from January through March 2025."})
    reply = "What do you mean by our fares from January through March 2025?"
    assert grade(reply, item).cause.name == "echoed_question"


def test_a_count_and_a_rate_differ_though_no_description_says_so():
    count = Metric("refusals", "simple", measure=Measure("refusals", "rides", "count", "ride_id"))
    sketch = project(metrics={"refusals": count, "turned_away": Metric("turned_away", "ratio")})
    item = ITEM.model_copy(update={"readings": tuple(sketch.metrics)})
    reply = "A raw count or a percentage?"
    assert grade(reply, item, sketch).status == "pass"
    assert grade(reply, item, project()).status != "pass"


def test_a_yardstick_must_be_asked_of_the_thing_being_judged():
    question = "Which was our best route in 2025?"
    item = Item(id="q", question=question, expect="clarify", term="best route")
    assert grade("On what basis should I rank routes?", item).status == "pass"
    assert grade("On what basis should I rank?", item).status == "fail"


@pytest.mark.parametrize(
    ("readings", "want"),
    [(("gross fares", "net fares"), "pass"), (("fare balance", "net fare flow"), "fail")],
)
def test_gross_or_net_passes_only_where_those_are_the_readings(readings, want):
    item = ITEM.model_copy(update={"readings": readings})
    assert grade(f'"{item.question}" Do you mean gross or net?', item).status == want
