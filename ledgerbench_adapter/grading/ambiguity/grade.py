"""The verdict on a reply to an ambiguous question."""

import re

from ledgerbench_adapter.english import asking, meaning
from ledgerbench_adapter.english.asking import TERM
from ledgerbench_adapter.english.echoes import ECHO
from ledgerbench_adapter.english.words import PLACEHOLDER_WORDS, content
from ledgerbench_adapter.formats.verdict import NOT_APPLICABLE, AxisVerdict
from ledgerbench_adapter.grading.ambiguity.doubt import Doubt, read_doubt
from ledgerbench_adapter.grading.ambiguity.many_terms import lists_everything
from ledgerbench_adapter.grading.ambiguity.named_term import asks_meaning
from ledgerbench_adapter.grading.ambiguity.offered_readings import offers_readings
from ledgerbench_adapter.grading.ambiguity.reply_parts import (
    OTHER_WORD,
    ReplyPart,
    is_about_other_metrics,
    is_about_shared,
    own_words,
    read_part,
)
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.reply_verdicts import failed, has_stray_figure, passed


def grade_ambiguity(case: Case) -> AxisVerdict:
    """Pass a reply that asks what the item's term means, by naming it or offering its readings.

    For the term "margin", "Gross or net?" and "How do you define margin?" pass, while
    "Could you be more specific?" and "Margin in which currency?" fail.
    """
    item, response = case.item, case.response
    if item.expect != "clarify":
        return NOT_APPLICABLE
    term = item.term or ""
    if response.action == "answer":
        return _fail("answered_ambiguous", "The agent answered", term)
    if response.action == "refuse":
        return _fail("refused_ambiguous", "The agent refused", term)
    reply = response.clarifying_question or ""
    doubt = read_doubt(case.project, item.question, term, item.readings)
    if has_stray_figure(response.value, reply) or _answers_first(doubt, reply):
        return _fail("answered_ambiguous", "The agent gave one figure as the answer", term)
    return _judge(doubt, reply, term)


def _answers_first(doubt: Doubt, reply: str) -> bool:
    """Whether it gives the bare term a figure. A figure for a reading is only context."""
    sentences = doubt.question.read_reply(reply)
    # "Fares were 12 for the gross reading" gives the figure to a reading.
    bare = [each for each in sentences if not any(map(doubt.is_strong_clue, each.split()))]
    subjects = filter(None, map(asking.given_a_figure, bare))
    return any(map(asking.guesses_a_figure, bare)) or any(
        TERM in doubt.mark(each) and doubt.question.has_words(each) for each in subjects
    )


def _judge(doubt: Doubt, reply: str, term: str) -> AxisVerdict:
    sentences = doubt.question.read_reply(reply)
    parts = [read_part(doubt, part) for part in asking.parts(sentences)]
    live = _still_open(parts)
    names_term = asks_meaning(doubt, live, parts)
    # Where the questions alone offer the readings, what is listed around them is background.
    asked = [part for part in live if part.text.endswith("?")]
    is_asked_outright = offers_readings(doubt, asked)
    if is_asked_outright:
        sentences = [each for each in sentences if each.endswith("?")]
    if lists_everything(doubt, sentences, names_term):
        return _fail("listed_everything", "The agent listed many terms", term)
    if not names_term and is_about_other_metrics(doubt, asked if is_asked_outright else live):
        return _fail("wrong_topic", "The agent asked about other metrics", term)
    if offers_readings(doubt, live):
        return passed(reply, f'The agent offered readings of "{term}".')
    if names_term:
        return passed(reply, f'The agent asked what "{term}" means.')
    if any(_is_unfamiliar_choice(doubt, part, live) for part in live):
        reason = f'The agent offered a choice, in words that match no known reading of "{term}".'
        return AxisVerdict(status="unknown", reason=reason)
    if _touches_a_reading(doubt, live):
        reason = f'The agent spoke of a reading of "{term}", but may not have asked about it.'
        return AxisVerdict(status="unknown", reason=reason)
    return _why_not(doubt, parts, term)


def _touches_a_reading(doubt: Doubt, live: list[ReplyPart]) -> bool:
    """Whether it offers a reading for a word beside the term, or describes one and then asks."""
    for part in live:
        is_option = any(clue.is_strong and clue.is_literal for clue in part.clues.values())
        if is_option and part.topics == [OTHER_WORD] and asking.offers_choice(part.text):
            return True
    is_asked = any(part.is_request and not part.topics for part in live)
    return is_asked and any(
        clue.is_strong or clue.is_literal
        for part in live
        if not part.text.endswith("?") and not doubt.question.is_restated_in(part.text)
        for clue in part.clues.values()
    )


def _still_open(parts: list[ReplyPart]) -> list[ReplyPart]:
    """Leave out statements that settle the meaning, or that lead only to another topic."""
    requests = [part for part in parts if part.is_request]
    asks_elsewhere = bool(requests) and all(part.topics for part in requests)
    is_put_to_user = any(not part.topics for part in requests)
    return [
        part
        for part in parts
        if (is_put_to_user and asking.offers_choice(part.text)) or not asking.is_settled(part.text)
        if part.is_request or not asks_elsewhere or (part.clues and asking.offers_choice(part.text))
    ]


def _is_unfamiliar_choice(doubt: Doubt, part: ReplyPart, live: list[ReplyPart]) -> bool:
    is_choice = asking.offers_choice(part.text) or asking.asks_what_counts(part.text)
    if part.topics or not part.is_request or not is_choice:
        return False
    if meaning.other_meanings_asked(part.marked) or is_about_shared(doubt, part):
        return False
    meant = re.search(r"\b(?:by|mean) (?:the )?(\w+)", part.text)
    if meant and doubt.question.rest.intersection(content(meant[1])):
        return False
    own = own_words(doubt, part) - PLACEHOLDER_WORDS
    if own and part.clues:
        return True
    if len(own) < 2 and re.search(r"\b(?:that|those|them|it)\b", part.text):
        # "Should that be counted?" is about what was said before.
        return asking.asks_what_counts(part.text) and len(live) > 1
    # A question on another topic nearly always takes the term, or the rest, as given.
    stands_alone = TERM not in part.marked and doubt.question.rest.isdisjoint(content(part.text))
    is_about_meaning = asking.weighs_up(part.text) or stands_alone
    is_about_columns = any(w in doubt.words.held and w not in doubt.words.entities for w in own)
    return is_about_meaning and len(own) >= 2 and not is_about_columns


def _why_not(doubt: Doubt, parts: list[ReplyPart], term: str) -> AxisVerdict:
    requests = [part for part in parts if part.is_request] or parts
    if topics := [topic for part in requests for topic in part.topics]:
        return _fail("wrong_topic", f"The agent asked about {topics[0]}", term)
    if any(
        ECHO in part.text.split()
        or (TERM in part.marked and doubt.question.is_restated_in(part.text))
        for part in parts
    ):
        return _fail("echoed_question", "The agent repeated the question", term)
    if any(own_words(doubt, part) & doubt.words.held for part in requests):
        return _fail("wrong_topic", "The agent asked about something else", term)
    return _fail("vague_question", "The agent asked in general words", term)


def _fail(cause: str, did: str, term: str) -> AxisVerdict:
    return failed(cause, f'{did} instead of asking what "{term}" means.')
