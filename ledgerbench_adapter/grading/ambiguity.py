"""Did the agent ask what the ambiguous term means?"""

import re

from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.many_terms import lists_everything
from ledgerbench_adapter.grading.offered_readings import offers_readings
from ledgerbench_adapter.grading.readings import Ambiguity, ambiguity
from ledgerbench_adapter.grading.reply_parts import (
    ReplyPart,
    foreign_words,
    is_about_shared,
    own_words,
    read_part,
    topics_of,
)
from ledgerbench_adapter.language import asking
from ledgerbench_adapter.language.asking import TERM
from ledgerbench_adapter.language.sentences import ECHO, LONGEST_REPLY
from ledgerbench_adapter.language.wordlists import (
    DATA_WORDS,
    HEDGE_WORDS,
    MEASURE_WORDS,
    content,
)

_CAUSES = {
    "answered_ambiguous": "answers an ambiguous question without asking",
    "refused_ambiguous": "refuses a question that needed only clarifying",
    "vague_question": "asks for clarification in general words",
    "echoed_question": "repeats the question back",
    "wrong_topic": "asks about something other than the ambiguous term",
    "listed_everything": "lists many terms instead of naming one",
}


def grade_ambiguity(case: Case) -> AxisVerdict:
    """Pass a reply that asks what the item's term means, by naming it or offering its readings.

    For the term "margin", "Gross or net?" and "How do you define margin?" pass, while
    "Could you be more specific?" and "Margin in which currency?" fail.
    """
    item, response = case.item, case.response
    if item.expect != "clarify":
        return AxisVerdict(status="na")
    term = item.term or ""
    if response.action == "answer":
        return _fail("answered_ambiguous", "The agent answered", term)
    if response.action == "refuse":
        return _fail("refused_ambiguous", "The agent refused", term)
    reply = response.clarifying_question or ""
    verdict = _judge(ambiguity(case.project, item.question, term, item.readings), reply, term)
    if verdict.status == "pass" and len(reply) > LONGEST_REPLY:
        return AxisVerdict(status="unknown", reason="The reply is too long to be read in full.")
    return verdict


def _judge(doubt: Ambiguity, reply: str, term: str) -> AxisVerdict:
    sentences = doubt.question.read_reply(reply)
    parts = [read_part(doubt, part) for part in asking.parts(sentences)]
    live = _still_open(parts)
    names_term = _asks_meaning(doubt, live, parts)
    if lists_everything(doubt, sentences, names_term):
        return _fail("listed_everything", "The agent listed many terms", term)
    if offers_readings(doubt, live):
        return AxisVerdict(status="pass", reason=f'The agent offered readings of "{term}".')
    if names_term:
        return AxisVerdict(status="pass", reason=f'The agent asked what "{term}" means.')
    if any(_is_unfamiliar_choice(doubt, part, live) for part in live):
        reason = f'The agent offered a choice, in words that match no known reading of "{term}".'
        return AxisVerdict(status="unknown", reason=reason)
    return _why_not(doubt, parts, term)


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


def _asks_meaning(doubt: Ambiguity, live: list[ReplyPart], parts: list[ReplyPart]) -> bool:
    is_mentioned = not any(part.topics for part in parts if TERM in part.marked) and any(
        TERM in part.marked and not doubt.question.is_restated_in(part.text) for part in parts
    )
    for part in live:
        after = asking.after_asking_meaning(part.marked)
        # "What do you mean by it: dollars or euros?" asks about the currency.
        if after is not None and not (asking.offers_choice(after) and topics_of(doubt, after)):
            if not _is_rest_of_question(doubt, after):
                return True
        elif not part.topics and (
            (asking.may_ask_meaning(part.marked) and not asking.other_meanings_asked(part.marked))
            or (is_mentioned and asking.asks_meaning_of_it(part.marked))
            or (asking.wonders_about_meaning(part.marked) and _has_only_the_term(doubt, part))
            or (asking.asks_only_which(part.text) and _opens_with_the_term(doubt, parts))
            or _asks_yardstick(doubt, part)
        ):
            return True
    return False


def _asks_yardstick(doubt: Ambiguity, part: ReplyPart) -> bool:
    is_ours = TERM in part.marked or not foreign_words(doubt, part)
    return doubt.is_judgement and is_ours and asking.asks_yardstick(part.text)


def _has_only_the_term(doubt: Ambiguity, part: ReplyPart) -> bool:
    """Whether the term is the one thing in a request that could be in doubt."""
    others = (
        set(content(part.marked.replace(TERM, ""))) - DATA_WORDS - HEDGE_WORDS - set(doubt.term)
    )
    is_elsewhere = others & (doubt.question.rest | doubt.words.held) - MEASURE_WORDS
    focus = re.search(r"\b(?:which|what) (\w+) ", part.marked)
    is_other_focus = focus is not None and not others.isdisjoint(content(focus[1]))
    is_list = part.text.count(" , ") >= 2
    return part.is_request and not (is_list or is_elsewhere or is_other_focus) and len(others) <= 4


def _opens_with_the_term(doubt: Ambiguity, parts: list[ReplyPart]) -> bool:
    """Whether the reply is about the term, and offers no other choice that "which" could be."""
    return (
        parts[0].marked.startswith(TERM)
        and not doubt.question.is_restated_in(parts[0].text)
        and not any(part.topics or asking.offers_choice(part.text) for part in parts)
    )


def _is_rest_of_question(doubt: Ambiguity, after: str) -> bool:
    """Whether "what do you mean by" runs on into the whole question, beyond its period."""
    topics = doubt.question.topics - MEASURE_WORDS
    return len(topics) >= 2 and topics <= set(content(after)) and not asking.offers_choice(after)


def _is_unfamiliar_choice(doubt: Ambiguity, part: ReplyPart, live: list[ReplyPart]) -> bool:
    is_choice = asking.offers_choice(part.text) or asking.asks_what_counts(part.text)
    if part.topics or not part.is_request or not is_choice:
        return False
    if asking.other_meanings_asked(part.marked) or is_about_shared(doubt, part):
        return False
    meant = re.search(r"\b(?:by|mean) (?:the )?(\w+)", part.text)
    if meant and doubt.question.rest.intersection(content(meant[1])):
        return False
    own = own_words(doubt, part)
    if len(own) < 2 and re.search(r"\b(?:that|those|them|it)\b", part.text):
        # "Should that be counted?" is about what was said before.
        return asking.asks_what_counts(part.text) and len(live) > 1
    # A question on another topic nearly always takes the term, or the rest, as given.
    stands_alone = TERM not in part.marked and doubt.question.rest.isdisjoint(content(part.text))
    is_about_meaning = bool(part.clues) or asking.weighs_up(part.text) or stands_alone
    return (
        is_about_meaning
        and len(own) >= 2
        and own.isdisjoint(doubt.words.held - doubt.words.entities)
    )


def _why_not(doubt: Ambiguity, parts: list[ReplyPart], term: str) -> AxisVerdict:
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
    return AxisVerdict(
        status="fail",
        reason=f'{did} instead of asking what "{term}" means.',
        cause=Cause(name=cause, says=_CAUSES[cause]),
    )
