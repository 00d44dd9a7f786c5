"""One question or statement of a clarifying reply, and what it is about."""

import re
from dataclasses import dataclass
from itertools import combinations

from ledgerbench_adapter.english import asking
from ledgerbench_adapter.english.asking import TERM
from ledgerbench_adapter.english.synonyms import is_listed, synonym_roots
from ledgerbench_adapter.english.topics import other_topics
from ledgerbench_adapter.english.words import (
    DATA_WORDS,
    HEDGE_WORDS,
    HOUSEKEEPING_WORDS,
    MEASURE_WORDS,
    Phrase,
    content,
    is_period,
    phrases_in,
)
from ledgerbench_adapter.grading.ambiguity.doubt import Doubt
from ledgerbench_adapter.grading.ambiguity.readings import Clue

FILTER, OTHER_WORD = "a filter", "another word of the question"
_EACH = re.compile(r"(?<!once )\b(?:per|for each) (\w+)")


@dataclass(frozen=True)
class ReplyPart:
    text: str
    marked: str
    """The text with `TERM` for the term."""
    is_request: bool
    topics: list[str]
    """What it raises besides the term's meaning."""
    clues: dict[Phrase, Clue]


def read_part(doubt: Doubt, part: asking.Part) -> ReplyPart:
    text = part.text
    return ReplyPart(
        text, doubt.mark(text), part.is_request, topics_of(doubt, text), doubt.clues_in(text)
    )


def topics_of(doubt: Doubt, text: str) -> list[str]:
    topics = [topic for topic in other_topics(text) if topic not in doubt.own_topics]
    if topics:
        # Where a reading is "listed sellers", "listed" says nothing about the format.
        clues = (word for word in text.split() if doubt.is_strong_clue(word))
        own = {topic for word in clues for topic in other_topics(word)}
        topics = [topic for topic in topics if topic not in own]
    values = {
        value
        for value in phrases_in(content(text)) & doubt.words.values.keys()
        if value not in doubt.clues and not doubt.question.roots.issuperset(value)
    }
    columns = (doubt.words.values[a] & doubt.words.values[b] for a, b in combinations(values, 2))
    is_housekeeping = any(
        (word,) not in doubt.clues and word not in doubt.question.roots
        for word in HOUSEKEEPING_WORDS.intersection(content(text))
    )
    if is_housekeeping or (any(columns) and " with both " not in text):
        topics.append(FILTER)
    if any(_is_other_column(doubt, word) for word in _EACH.findall(text)):
        topics.append("a breakdown")
    if doubt.other_words_queried(doubt.mark(text)) - MEASURE_WORDS:
        topics.append(OTHER_WORD)
    return topics


def _is_other_column(doubt: Doubt, word: str) -> bool:
    name = content(word)
    is_ours = name in doubt.clues or name in doubt.other_names or doubt.shared.issuperset(name)
    return name in doubt.words.names and not is_ours and not doubt.question.has_words(word)


def own_words(doubt: Doubt, part: ReplyPart) -> set[str]:
    """What the part says that is neither the question nor a turn of phrase."""
    general = doubt.question.roots | DATA_WORDS | MEASURE_WORDS | HEDGE_WORDS
    return {word for word in content(part.text) if word not in general and not is_period(word)}


def foreign_words(doubt: Doubt, part: ReplyPart) -> set[str]:
    """The subjects that the part brings up and that no reading accounts for."""
    explained = {word for phrase in part.clues for word in phrase}
    for_term = set(content(part.text)) - set(content(part.marked))
    explained |= doubt.shared | doubt.words.entities | for_term
    return {
        word
        for word in own_words(doubt, part) - explained
        if word in doubt.words.held or is_listed((word,))
        if not any(map(doubt.shared.issuperset, synonym_roots((word,))))
    }


def is_about_shared(doubt: Doubt, part: ReplyPart) -> bool:
    """Whether it asks to take in or leave out something on which the readings agree."""
    own = own_words(doubt, part)
    is_filter = re.search(r"\b(?:includ|exclud|leave|filter)", part.text)
    return bool(is_filter) and not doubt.shared.isdisjoint(own - doubt.words.entities)


def is_about_other_metrics(doubt: Doubt, live: list[ReplyPart]) -> bool:
    """Whether it names two metrics in full, and neither a reading nor the term."""
    phrases = {each for part in live for each in phrases_in(content(part.text), 6) if len(each) > 1}
    if any(TERM in part.marked for part in live) or not doubt.names.isdisjoint(phrases):
        return False
    return len(set(filter(None, map(doubt.other_metric, phrases)))) >= 2
