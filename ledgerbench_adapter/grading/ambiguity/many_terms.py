"""A clarifying question that names so many things that one of them is bound to be right."""

import re

from ledgerbench_adapter.english import asking, meaning
from ledgerbench_adapter.english.asking import TERM
from ledgerbench_adapter.english.echoes import is_word_salad
from ledgerbench_adapter.english.sentences import list_items
from ledgerbench_adapter.english.synonyms import is_listed
from ledgerbench_adapter.english.topics import other_topics
from ledgerbench_adapter.english.words import (
    DATA_WORDS,
    GENERAL_WORDS,
    HEDGE_WORDS,
    content,
    phrases_in,
)
from ledgerbench_adapter.grading.ambiguity.doubt import Doubt
from ledgerbench_adapter.grading.project_words import table_name


def lists_everything(doubt: Doubt, sentences: list[str], names_term: bool) -> bool:
    """Whether the reply runs through metrics, words or choices instead of picking one."""
    whole = " , ".join(sentences)
    return (
        _runs_through_metrics(doubt, whole)
        or _runs_through_words(doubt, doubt.mark(whole))
        or doubt.question.is_walked_through(sentences)
        or _runs_through_choices(doubt, sentences)
        or any(is_word_salad(each) or _is_long_list(doubt, each, names_term) for each in sentences)
    )


def _runs_through_metrics(doubt: Doubt, text: str) -> bool:
    """Whether it describes three other metrics, or names five: nearly all, in a small project."""
    words, ours = doubt.words, doubt.readings.metrics
    mentioned = phrases_in(content(text), 6)
    named = set(filter(None, map(doubt.other_metric, mentioned & words.metrics.keys())))
    described = {words.openings[each] for each in mentioned & words.openings.keys()} - ours
    spare = words.metric_count - len(ours)
    return len(described) >= 3 or len(named) >= max(3, min(5, spare - 1))


def _runs_through_words(doubt: Doubt, marked: str) -> bool:
    """Whether it asks the meaning of two more words, from the question or from nowhere."""
    guesses = {
        phrase
        for phrase in map(content, meaning.other_meanings_asked(marked))
        if phrase not in doubt.clues and not GENERAL_WORDS.issuperset(phrase)
    }
    return (
        len(guesses) >= 2
        or len(meaning.other_meanings_asked(marked)) >= 3
        or len(doubt.other_words_queried(marked)) >= 2
    )


def _runs_through_choices(doubt: Doubt, sentences: list[str]) -> bool:
    """Whether it puts four either-or questions about meaning, or three that match no reading."""
    choices = [each for each in sentences if each.endswith("?") and asking.offers_choice(each)]
    if len(choices) < 3:
        return False
    clues = [doubt.clues_in(each).values() for each in choices if not other_topics(each)]
    return len(clues) >= 4 or sum(not any(c.is_strong for c in each) for each in clues) >= 3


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
    # The term as one item among others: "what do you mean by margin, March or stores?"
    is_item = any(
        re.fullmatch(rf"(?:is |the )?{TERM}", each)
        or (re.search(rf"(?:mean by|define|mean|clarify) {TERM}$", each) and len(strays) >= 2)
        for each in marked
    )
    if is_item and not re.search(rf"{TERM} [:(-]", doubt.mark(sentence)):
        from_question = [item for item in strays if doubt.question.roots.issuperset(content(item))]
        return len(strays) >= 3 or len(from_question) >= 2 or len(short) >= 6
    return len(strays) >= (7 if names_term else 4) and len(strays) > len(short) / 2


def _has_too_many_options(doubt: Doubt, text: str, options: list[str], names_term: bool) -> bool:
    """Whether the options far outnumber the readings, or run through the project's tables."""
    readings = max(len(doubt.readings.names), 2)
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
