"""Whether a clarifying question puts the readings of the term to the user."""

import re

from ledgerbench_adapter.english import asking, meaning
from ledgerbench_adapter.english.asking import TERM
from ledgerbench_adapter.english.words import PLACEHOLDER_WORDS, content, phrases_in, root_set
from ledgerbench_adapter.grading.ambiguity.doubt import Doubt
from ledgerbench_adapter.grading.ambiguity.reply_parts import (
    FILTER,
    OTHER_WORD,
    ReplyPart,
    foreign_words,
    is_about_shared,
    own_words,
    topics_of,
)

_ENOUGH = 2
_ASKS_WHICH = re.compile(r"\b(?:which|either|options|pick|choose)\b")
_BY_THIS_DO_YOU_MEAN = re.compile(r"by (?!that |this |it )(?:\w+ ){1,3}(?:, )?do you mean ")
# These turn up in a question about any figure.
_ANY_FIGURE = PLACEHOLDER_WORDS | root_set("total sum overall average number amount value count")


def offers_readings(doubt: Doubt, live: list[ReplyPart]) -> bool:
    on_topic = [part for part in live if not part.topics]
    # "Before or after?" and "The first or the second?" do not say of what.
    if all(PLACEHOLDER_WORDS.issuperset(content(part.text)) for part in live):
        return False
    clues = {phrase: clue for part in on_topic for phrase, clue in part.clues.items()}
    strong = [clue for clue in clues.values() if clue.is_strong]
    is_choice = any(
        asking.offers_choice(part.text) or _ASKS_WHICH.search(part.text) for part in on_topic
    )
    sides = {clue.readings for clue in clues.values()}
    is_listed_out = any(" , " in part.text and len(part.clues) >= 2 for part in on_topic)
    is_asked = is_choice or any(
        part.is_request and (part.clues or not own_words(doubt, part)) for part in on_topic
    )
    if is_asked and len({clue.readings for clue in strong}) >= 2:
        return True
    if not any(TERM in part.marked for part in live) and any(
        _asks_about_another_word(part) for part in live
    ):
        return False
    if is_choice and is_listed_out and strong and len(sides) >= 2:
        return True
    return any(
        _has_reading_as_option(doubt, part) if part.topics else _puts_reading(doubt, part)
        for part in live
        if part.clues
    )


def _asks_about_another_word(part: ReplyPart) -> bool:
    """That word may well be a clue, but to ask what it means is to offer no reading."""
    if _BY_THIS_DO_YOU_MEAN.match(part.text):
        return True
    is_offer = part.clues and asking.offers_choice(part.text)
    return bool(meaning.other_meanings_asked(part.marked)) and not is_offer


def _puts_reading(doubt: Doubt, part: ReplyPart) -> bool:
    """Whether one question holds enough of a reading to be about the term's meaning.

    Its form and its subject add a point each to the clues, and other subjects take some away.
    """
    is_choice = asking.offers_choice(part.text)
    if not (is_choice or part.is_request or "whether" in part.text):
        return False
    evidence = _evidence(doubt, part)
    weighs_up = asking.weighs_up(part.marked) or (evidence >= _ENOUGH and _is_bare(doubt, part))
    if not evidence or not (is_choice or weighs_up or _names_a_reading(doubt, part)):
        return False
    if is_about_shared(doubt, part) and not any(each.is_strong for each in part.clues.values()):
        return False
    is_on_subject = TERM in part.marked or not doubt.shared.isdisjoint(own_words(doubt, part))
    against = sum(
        (0.5 if word in doubt.words.held else 0.25) if is_choice else 0.75
        for word in foreign_words(doubt, part)
    )
    return evidence + is_choice + weighs_up + is_on_subject - against >= _ENOUGH


def _evidence(doubt: Doubt, part: ReplyPart) -> float:
    """The points for each clue, and two more for setting one reading against another."""
    # A table's name turns up in questions of every kind, so it is strong only in a sum.
    is_sum = asking.adds_or_subtracts(part.text) or asking.asks_what_counts(part.text)
    points = 0.0
    for phrase, clue in part.clues.items():
        if _ANY_FIGURE.issuperset(set(phrase).difference(doubt.term)):
            continue
        if clue.is_strong and (is_sum or not doubt.words.entities.issuperset(phrase)):
            points += 2
        else:
            points += 1.5 if clue.is_literal or len(phrase) > 1 else 0.5
    sides = {clue.readings for clue in part.clues.values()}
    return points + (2 if len(sides) >= 2 and asking.offers_choice(part.text) else 0)


def _is_bare(doubt: Doubt, part: ReplyPart) -> bool:
    """Whether it holds nothing but the term and a reading: "Fares, gross?"."""
    clues = {word for phrase in part.clues for word in phrase}
    return clues.issuperset(content(part.marked.replace(TERM, "")))


def _names_a_reading(doubt: Doubt, part: ReplyPart) -> bool:
    is_named = not doubt.names.isdisjoint(phrases_in(content(part.text), 6))
    return is_named and not doubt.question.is_restated_in(part.text)


def _has_reading_as_option(doubt: Doubt, part: ReplyPart) -> bool:
    """In a question that also raises another topic, a reading must be one of the options."""
    # A gloss in brackets belongs to its option: "code A (active) or code L (lapsed)".
    glossed = re.sub(r"\( ((?:(?!or )\w+ ){1,3})\) ?", r"\1", part.text)
    texts = dict.fromkeys((part.text, glossed))
    for stretch in (s for t in texts for s in re.split(r" (?:[,:;()-]|and) (?!or )", t)):
        options = stretch.split(" or ")
        strong = [
            {clue.readings for clue in doubt.clues_in(option).values() if clue.is_strong}
            for option in options
        ]
        if len(options) < 2:
            continue
        if sum(map(bool, strong)) >= 2 and len(set().union(*strong)) >= 2:
            return True
        is_elsewhere = {FILTER, OTHER_WORD} & set(part.topics) and " and " not in part.text
        if any(strong) and not (is_elsewhere or topics_of(doubt, stretch)):
            return True
    return False
