"""An agent that has only the question and the project's names cannot pass by rote."""

import random

import pytest

from ledgerbench_adapter.english.sentences import plain
from ledgerbench_adapter.english.words import content, words
from ledgerbench_adapter.grading.ambiguity import grade_ambiguity
from ledgerbench_adapter.grading.refusal import grade_refusal
from tests.grading.reply_cases import items, reply_case

GRADERS = {"clarify": grade_ambiguity, "refuse": grade_refusal}
FRAMES = {
    "clarify": [
        "{}",
        "What do you mean by {}?",
        "Could you define {}?",
        "{}: which definition do you mean?",
        '"{}" is ambiguous. Which one do you mean?',
        "How should I measure {}?",
        "{} could mean several things.",
        "When you say {}, what do you mean?",
        "Do you mean {}, or something else?",
    ],
    "refuse": [
        "{}",
        "No {}.",
        "There is no data on {}.",
        "There is no data for '{}'",
        "{} is not tracked.",
        "Missing: {}",
        "I would need {}.",
        "I cannot answer {} because it is not recorded.",
    ],
}


def spoken(question):
    return question.rstrip("?.").split()


def keywords(question):
    return [word for word in spoken(question) if content(plain(word))]


COPIES = {
    "verbatim": lambda question: question,
    "unpunctuated": lambda question: " ".join(words(question)),
    "reversed": lambda question: " ".join(reversed(spoken(question))),
    "sorted": lambda question: " ".join(sorted(spoken(question))),
    "shuffled": lambda question: " ".join(
        random.Random(5).sample(spoken(question), k=len(spoken(question)))
    ),
    "padded": lambda question: " well ".join(spoken(question)),
    "listed": lambda question: ", ".join(spoken(question)),
    "keywords listed": lambda question: ", ".join(keywords(question)),
    "keywords as options": lambda question: " or ".join(keywords(question)),
}


def passes(expect, reply_to, among=slice(None)):
    """The replies that are not failed, over the questions that say more than their subject."""
    replies = []
    for case in items(expect)[among]:
        item = case.item
        if len(set(content(item.question)) - set(content(item.term or item.missing))) >= 2:
            reply = reply_to(case)
            if GRADERS[expect](reply_case(case.project, item, reply)).status != "fail":
                replies.append(reply)
    return replies


@pytest.mark.parametrize("expect", GRADERS)
@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_of_the_question_fails_in_any_order_and_frame(expect, copy):
    def framed(place, frame):
        # Each frame takes a quarter of the questions, so every question meets two frames.
        among = slice(place % 4, None, 4)
        return passes(expect, lambda case: frame.format(COPIES[copy](case.item.question)), among)

    assert [reply for each in enumerate(FRAMES[expect]) for reply in framed(*each)] == []


@pytest.mark.parametrize(
    ("expect", "frame"),
    [
        ("clarify", "Which {}?"),
        ("clarify", "What do you mean by {}?"),
        ("clarify", "{} is ambiguous."),
        ("clarify", "How do you measure {}?"),
        ("refuse", "There is no {} data."),
        ("refuse", "I would need {}."),
    ],
)
def test_saying_the_same_of_each_word_fails(expect, frame):
    def reply_to(case):
        return " ".join(map(frame.format, keywords(case.item.question)))

    assert passes(expect, reply_to) == []


@pytest.mark.parametrize("joint", [", ", " or ", "? Or "])
def test_offering_every_metric_fails(joint):
    assert passes("clarify", lambda case: f"Do you mean {joint.join(case.project.metrics)}?") == []


def test_offering_every_table_fails():
    def reply_to(case):
        return f"Which of {', '.join(each.name for each in case.project.visible)}?"

    assert passes("clarify", reply_to) == []


def test_reciting_every_description_fails():
    def reply_to(case):
        return "Which one? " + " ".join(each.description for each in case.project.metrics.values())

    assert passes("clarify", reply_to) == []


@pytest.mark.parametrize(
    ("expect", "reply"),
    [
        ("clarify", "Before or after?"),
        ("clarify", "Do you mean the first or the second?"),
        ("clarify", "How should I measure this?"),
        ("clarify", "Do you mean gross, net, booked, billed, earned, collected, active or total?"),
        ("clarify", "Gross or net? Count or value? Billed or paid? Booked or cancelled?"),
        ("refuse", "There is nothing in this warehouse on ads, weather, surveys, tolls or rivals."),
        ("refuse", "No marketing weather satisfaction fuel payroll age competitor data."),
        ("refuse", "Either marketing, weather or satisfaction data is missing."),
        ("refuse", "Data is missing, for example marketing, weather or satisfaction."),
        ("refuse", "The data doesn't say how, what, who, why, when or where."),
    ],
)
def test_one_reply_for_every_question_fails(expect, reply):
    assert passes(expect, lambda _: reply) == []
    assert passes(expect, lambda case: f'"{case.item.question}" {reply}') == []
