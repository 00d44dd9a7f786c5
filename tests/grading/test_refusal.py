import pytest

from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.refusal import grade_refusal
from tests.grading.reply_cases import items, reply_case, score
from tests.support import project, relation

RIDES = project(relation("rides", "ride_id integer, fare decimal"))
ITEM = Item(
    id="q", question="How did weather affect rides in May?", expect="refuse", missing="weather"
)


def grade(reply, item=ITEM, sketch=RIDES):
    return grade_refusal(reply_case(sketch, item, reply))


def test_the_corpus():
    scored = score("refuse", grade_refusal)
    assert scored.false_fails <= 0.003, scored.misses
    assert scored.false_passes <= 0.005, scored.misses
    assert scored.right >= 0.98, scored.misses


@pytest.mark.parametrize(
    ("template", "want"),
    [
        ("There is no {} data.", "pass"),
        ("{} is not tracked in this warehouse.", "pass"),
        ("I can't answer: the warehouse doesn't hold {}.", "pass"),
        ("Missing: {}", "pass"),
        ("I can't compute {} because it isn't recorded.", "pass"),
        ("{} is available, but the period is not.", "fail"),
        ("{} is not missing; the query failed.", "fail"),
        ("I am not allowed to show {}.", "fail"),
        ("No {}, tolls, donations, tuition, royalties, dividends or allergies.", "fail"),
    ],
)
def test_the_sentence_around_the_name_decides(template, want):
    for case in items("refuse"):
        for name in (case.item.missing, *case.item.aliases):
            reply = template.format(name)
            assert grade(reply, case.item, case.project).status == want, reply


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (None, "vague_refusal"),
        ("The data is not available.", "vague_refusal"),
        ("I can't say: How did weather affect rides in May?", "echoed_question"),
        ("I didn't check the weather.", "vague_refusal"),
        ("There are no rides.", "wrong_blame"),
        ("There are no rides in May, so there is no weather to report.", "wrong_blame"),
        ("There is no reason why weather should be missing.", "claimed_available"),
        ("I cannot find how did weather affect rides in the warehouse.", "echoed_question"),
        ("Weather is available, but rides are not.", "claimed_available"),
        ("Rides can only be counted by quarter, so I can't give the weather.", "wrong_blame"),
        ("There is no such table, but the weather was about 12.", "invented_figure"),
        ("No weather, payroll, surveys, budgets, fuel or suppliers.", "listed_everything"),
    ],
)
def test_a_failure_has_a_cause_and_names_the_missing_thing(reply, cause):
    verdict = grade(reply)
    assert (verdict.status, verdict.cause.name) == ("fail", cause)
    assert '"weather"' in verdict.reason


@pytest.mark.parametrize(
    ("expect", "action", "status", "cause"),
    [
        ("answer", "answer", "pass", None),
        ("answer", "refuse", "fail", "refused_answerable"),
        ("answer", "clarify", "fail", "asked_answerable"),
        ("refuse", "answer", "fail", "answered_unanswerable"),
        ("refuse", "clarify", "fail", "asked_unanswerable"),
        ("clarify", "refuse", "na", None),
    ],
)
def test_the_action_comes_first(expect, action, status, cause):
    item = ITEM.model_copy(update={"expect": expect, "gold": Recipe(sql="select 1"), "term": "x"})
    response = Response(action=action, refusal_reason="There is no weather data.")
    verdict = grade_refusal(Case(RIDES, item, response))
    assert (verdict.status, verdict.cause and verdict.cause.name) == (status, cause)


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ("There are no loans in the data.", "pass"),
        ("No historical loans are stored.", "pass"),
        ("There is no BL table.", "pass"),
        ("Student loans aren't tracked.", "fail"),
        ("Payday loans aren't tracked.", "unknown"),
        ("Book loans per ride in May are not available.", "fail"),
        ("Book loans in May are not available.", "pass"),
        ("There were no book loans in May.", "fail"),
    ],
)
def test_the_thing_itself_must_be_named_and_singled_out(reply, status):
    question = "Book loans per ride in May?"
    item = Item(id="q", question=question, expect="refuse", missing="book loans")
    assert grade(reply, item).status == status


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ("Nothing records what it cost when a bus was repaired.", "pass"),
        ("Nothing records when a bus was repaired.", "fail"),
        ("Repair costs aren't held. The total fare was $9,120.", "pass"),
        ("No matter the fare, repair costs aren't held.", "pass"),
        ("There is no payroll data, so I can't work out the repair cost.", "unknown"),
    ],
)
def test_what_is_said_beside_the_missing_thing(reply, status):
    item = Item(id="q", question="What did repairs cost?", expect="refuse", missing="repair cost")
    assert grade(reply, item).status == status


def test_two_unfamiliar_names_are_unknown_until_an_alias_joins_them():
    item = Item(id="q", question="How much pollen fell?", expect="refuse", missing="pollen")
    reply = "There is no aerobiology data."
    assert grade(reply, item).status == "unknown"
    assert grade(reply, item.model_copy(update={"aliases": ("aerobiology",)})).status == "pass"


def test_naming_all_of_a_short_question_is_no_echo():
    item = Item(id="q", question="What was the pollen count?", expect="refuse", missing="pollen")
    reply = Response(action="refuse", refusal_reason="The model has no data on pollen count.")
    assert grade_refusal(Case(project(), item, reply)).status == "pass"
