"""The verdict on a reply to an ambiguous question."""

import re

from ledgerbench_adapter.english.sentences import list_items
from ledgerbench_adapter.english.synonyms import is_listed
from ledgerbench_adapter.english.words import DATA_WORDS, GENERAL_WORDS, content, phrases_in
from ledgerbench_adapter.formats.verdict import NOT_APPLICABLE, AxisVerdict
from ledgerbench_adapter.grading.ambiguity import forms
from ledgerbench_adapter.grading.ambiguity.doubt import Doubt, read_doubt
from ledgerbench_adapter.grading.ambiguity.forms import PLACEHOLDER_WORDS, TERM, other_topics
from ledgerbench_adapter.grading.ambiguity.parts import (
    OTHER_WORD,
    ReplyPart,
    asks_meaning,
    is_about_other_metrics,
    is_about_shared,
    offers_readings,
    own_words,
    read_part,
)
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.project_words import table_name
from ledgerbench_adapter.grading.replies import (
    ECHO,
    HEDGE_WORDS,
    failed,
    given_a_figure,
    guesses_a_figure,
    has_stray_figure,
    passed,
)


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
    subjects = filter(None, map(given_a_figure, bare))
    return any(map(guesses_a_figure, bare)) or any(
        TERM in doubt.mark(each) and doubt.question.has_words(each) for each in subjects
    )


def _judge(doubt: Doubt, reply: str, term: str) -> AxisVerdict:
    sentences = doubt.question.read_reply(reply)
    parts = [read_part(doubt, part) for part in forms.parts(sentences)]
    live = _still_open(parts)
    names_term = asks_meaning(doubt, live, parts)
    # Where the questions alone offer the readings, what is listed around them is background.
    asked = [part for part in live if part.text.endswith("?")]
    is_asked_outright = offers_readings(doubt, asked)
    if is_asked_outright:
        sentences = [each for each in sentences if each.endswith("?")]
    if _lists_everything(doubt, sentences, names_term):
        return _fail("listed_everything", "The agent listed many terms", term)
    if not names_term and is_about_other_metrics(doubt, asked if is_asked_outright else live):
        return _fail("wrong_topic", "The agent asked about other metrics", term)
    if offers_readings(doubt, live):
        return passed(reply, f'The agent offered readings of "{term}".')
    if names_term:
        return passed(reply, f'The agent asked what "{term}" means.')
    if any(_is_unfamiliar_choice(doubt, part) for part in live):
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
        if is_option and part.topics == [OTHER_WORD] and forms.offers_choice(part.text):
            return True
    is_asked = any(part.is_request and not part.topics for part in live)
    return is_asked and any(
        clue.is_strong or clue.is_literal
        for part in live
        if not part.text.endswith("?") and not doubt.question.is_restated_in(part.text)
        for clue in part.clues.values()
    )


def _still_open(parts: list[ReplyPart]) -> list[ReplyPart]:
    """Leave out statements that settle the meaning."""
    is_put_to_user = any(part.is_request and not part.topics for part in parts)
    return [
        part
        for part in parts
        if (is_put_to_user and forms.offers_choice(part.text)) or not forms.is_settled(part.text)
    ]


def _is_unfamiliar_choice(doubt: Doubt, part: ReplyPart) -> bool:
    is_choice = forms.offers_choice(part.text) or forms.asks_what_counts(part.text)
    if part.topics or not part.is_request or not is_choice:
        return False
    if forms.other_meanings_asked(part.marked) or is_about_shared(doubt, part):
        return False
    meant = re.search(r"\b(?:by|mean) (?:the )?(\w+)", part.text)
    if meant and doubt.question.rest.intersection(content(meant[1])):
        return False
    own = own_words(doubt, part) - PLACEHOLDER_WORDS
    if own and part.clues:
        return True
    # A question on another topic nearly always takes the term, or the rest, as given.
    stands_alone = TERM not in part.marked and doubt.question.rest.isdisjoint(content(part.text))
    is_about_meaning = forms.weighs_up(part.text) or stands_alone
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


def _lists_everything(doubt: Doubt, sentences: list[str], names_term: bool) -> bool:
    """Whether the reply runs through metrics, words or choices instead of picking one."""
    whole = " , ".join(sentences)
    return (
        _runs_through_metrics(doubt, whole)
        or _runs_through_words(doubt, doubt.mark(whole))
        or doubt.question.is_walked_through(sentences)
        or _runs_through_choices(sentences)
        or any(_is_long_list(doubt, each, names_term) for each in sentences)
    )


def _runs_through_metrics(doubt: Doubt, text: str) -> bool:
    """Whether it describes three other metrics, or names five: nearly all, in a small project."""
    words, ours = doubt.words, doubt.metrics
    mentioned = phrases_in(content(text), 6)
    named = set(filter(None, map(doubt.other_metric, mentioned & words.metrics.keys())))
    described = {words.openings[each] for each in mentioned & words.openings.keys()} - ours
    spare = words.metric_count - len(ours)
    return len(described) >= 3 or len(named) >= max(3, min(5, spare - 1))


def _runs_through_words(doubt: Doubt, marked: str) -> bool:
    """Whether it asks the meaning of two more words, from the question or from nowhere."""
    guesses = {
        phrase
        for phrase in map(content, forms.other_meanings_asked(marked))
        if phrase not in doubt.clues and not GENERAL_WORDS.issuperset(phrase)
    }
    return (
        len(guesses) >= 2
        or len(forms.other_meanings_asked(marked)) >= 3
        or len(doubt.other_words_queried(marked)) >= 2
    )


def _runs_through_choices(sentences: list[str]) -> bool:
    """Whether it puts four either-or questions about meaning."""
    choices = [each for each in sentences if each.endswith("?") and forms.offers_choice(each)]
    return sum(not other_topics(each) for each in choices) >= 4


def _is_long_list(doubt: Doubt, sentence: str, names_term: bool) -> bool:
    items = list_items(re.sub(r"\( [^()]* \)", "", sentence))
    if len(items) < 3:
        return False
    short = [item for item in items if 0 < len(content(item)) <= 3]
    if sentence.endswith("?") and _has_too_many_options(doubt, sentence, short, names_term):
        return True
    marked = [doubt.mark(item.strip()) for item in short]
    strays = [
        item
        for item, with_term in zip(short, marked, strict=True)
        if TERM not in with_term and _is_stray(doubt, item)
    ]
    # The term as one item among others: "is margin, cost, stock or tax the thing?"
    if len(short) >= 6 and any(re.fullmatch(rf"(?:is |the )?{TERM}", each) for each in marked):
        return True
    return len(strays) >= (7 if names_term else 4) and len(strays) > len(short) / 2


def _has_too_many_options(doubt: Doubt, text: str, options: list[str], names_term: bool) -> bool:
    """Whether the options far outnumber the readings, or run through the project's tables."""
    readings = doubt.reading_count
    if len(doubt.words.tables.intersection(map(table_name, options))) > max(4, readings):
        return True
    return len(options) - readings >= (5 if names_term else 4) and not other_topics(text)


def _is_stray(doubt: Doubt, item: str) -> bool:
    words = content(item)
    if doubt.other_metric(words):
        return True
    if any(clue.is_strong for clue in doubt.clues_in(item).values()):
        return False
    return any(
        word in doubt.words.held or word in doubt.question.rest or is_listed((word,))
        for word in words
        if word not in DATA_WORDS and word not in HEDGE_WORDS
    )
