"""Whether a clarifying question puts the readings of the term to the user."""

import re

from ledgerbench_adapter.grading.readings import Ambiguity
from ledgerbench_adapter.grading.reply_parts import (
    FILTER,
    OTHER_WORD,
    ReplyPart,
    foreign_words,
    is_about_shared,
    own_words,
    topics_of,
)
from ledgerbench_adapter.language import asking
from ledgerbench_adapter.language.asking import TERM
from ledgerbench_adapter.language.roots import phrases_in
from ledgerbench_adapter.language.wordlists import (
    content,
)

_MOST_UNEXPLAINED = 4


def offers_readings(doubt: Ambiguity, live: list[ReplyPart]) -> bool:
    on_topic = [part for part in live if not part.topics]
    clues = {phrase: clue for part in on_topic for phrase, clue in part.clues.items()}
    strong = [clue for clue in clues.values() if clue.is_strong]
    is_choice = any(
        asking.offers_choice(part.text)
        or re.search(r"\b(?:which|either|options|pick|choose)\b", part.text)
        for part in on_topic
    )
    sides = {clue.readings for clue in clues.values()}
    is_listed_out = any(" , " in part.text and len(part.clues) >= 2 for part in on_topic)
    is_asked = is_choice or any(part.is_request and part.clues for part in on_topic)
    if is_asked and len({clue.readings for clue in strong}) >= 2:
        return True
    if not any(TERM in part.marked for part in live) and any(
        asking.other_meanings_asked(part.marked) and not part.clues for part in live
    ):
        return False
    if is_choice and is_listed_out and strong and len(sides) >= 2:
        return True
    return any(
        _has_reading_as_option(doubt, part) if part.topics else _puts_reading(doubt, part)
        for part in live
        if part.clues
    )


def _puts_reading(doubt: Ambiguity, part: ReplyPart) -> bool:
    """Whether one question holds enough of a reading to be about the term's meaning."""
    if len(foreign_words(doubt, part)) > sum(1 + clue.is_strong for clue in part.clues.values()):
        return False
    # A table's name turns up in questions of every kind, so it tells only as a sum's term.
    is_sum = asking.adds_or_subtracts(part.text) and not is_about_shared(doubt, part)
    telling = [
        clue
        for phrase, clue in part.clues.items()
        if (is_sum and clue.is_strong) or not doubt.words.entities.issuperset(phrase)
    ]
    is_strong = any(clue.is_strong for clue in telling)
    if asking.offers_choice(part.text):
        sides = len({clue.readings for clue in part.clues.values()})
        if is_strong or (telling and sides >= 2):
            return True
        # One faint clue will do, unless the options are about a column or say much else.
        own = own_words(doubt, part) - {word for phrase in part.clues for word in phrase}
        columns = own & (doubt.words.held - doubt.words.entities - doubt.shared)
        is_enough = len(telling) >= 2 or (
            len(columns) < 2 and len(own) <= _MOST_UNEXPLAINED and bool(telling or len(own) >= 3)
        )
        return is_enough and not is_about_shared(doubt, part)
    if not part.is_request and "whether" not in part.text:
        return False
    meant = re.search(r"\b(?:you mean|go by|rank \w* ?by) (?:the )?(\w+) \?", part.text)
    if meant and any(clue.is_strong for clue in doubt.clues_in(meant[1]).values()):
        return True
    if (is_strong or len(telling) >= 2) and asking.weighs_up(part.text):
        return True
    is_named = not doubt.names.isdisjoint(phrases_in(content(part.text), 6))
    return is_strong and is_named and not doubt.question.is_restated_in(part.text)


def _has_reading_as_option(doubt: Ambiguity, part: ReplyPart) -> bool:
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
