"""The parts of a clarifying reply, and the two ways to pass: `asks_meaning`, `offers_readings`."""

import re
from dataclasses import dataclass
from itertools import combinations

from ledgerbench_adapter.english.synonyms import is_listed
from ledgerbench_adapter.english.words import (
    DATA_WORDS,
    GENERAL_WORDS,
    HOUSEKEEPING_WORDS,
    MEASURE_WORDS,
    Phrase,
    content,
    is_period,
    phrases_in,
    root_set,
)
from ledgerbench_adapter.grading.ambiguity import forms
from ledgerbench_adapter.grading.ambiguity.doubt import Clue, Doubt
from ledgerbench_adapter.grading.ambiguity.forms import PLACEHOLDER_WORDS, TERM, other_topics
from ledgerbench_adapter.grading.replies import HEDGE_WORDS

FILTER, OTHER_WORD = "a filter", "another word of the question"

_MODIFIER = re.compile(rf"(?<!which )(?<!what )\b(\w+) (?={TERM})")

_ENOUGH = 2
_ASKS_WHICH = re.compile(r"\b(?:which|either|options|pick|choose)\b")
# These turn up in a question about any figure.
_ANY_FIGURE = PLACEHOLDER_WORDS | root_set("total sum overall average number amount value count")


@dataclass(frozen=True)
class ReplyPart:
    text: str
    marked: str
    """The text with `TERM` for the term."""
    is_request: bool
    topics: list[str]
    """What it raises besides the term's meaning."""
    clues: dict[Phrase, Clue]


def read_part(doubt: Doubt, part: forms.Part) -> ReplyPart:
    text = part.text
    return ReplyPart(
        text, doubt.mark(text), part.is_request, _topics_of(doubt, text), doubt.clues_in(text)
    )


def _topics_of(doubt: Doubt, text: str) -> list[str]:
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
    if doubt.other_words_queried(doubt.mark(text)) - MEASURE_WORDS:
        topics.append(OTHER_WORD)
    return topics


def own_words(doubt: Doubt, part: ReplyPart) -> set[str]:
    """What the part says that is neither the question nor a turn of phrase."""
    general = doubt.question.roots | DATA_WORDS | MEASURE_WORDS | HEDGE_WORDS
    return {word for word in content(part.text) if word not in general and not is_period(word)}


def _foreign_words(doubt: Doubt, part: ReplyPart) -> set[str]:
    """The subjects that the part brings up and that no reading accounts for."""
    explained = {word for phrase in part.clues for word in phrase}
    for_term = set(content(part.text)) - set(content(part.marked))
    explained |= doubt.shared | doubt.words.entities | for_term
    return {
        word
        for word in own_words(doubt, part) - explained
        if word in doubt.words.held or is_listed((word,))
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


def asks_meaning(doubt: Doubt, live: list[ReplyPart], parts: list[ReplyPart]) -> bool:
    """`live` are those of the reply's `parts` that leave something open."""
    if not any(TERM in part.marked for part in parts):
        return any(_asks_yardstick(doubt, part) for part in live if not part.topics)
    is_mentioned = not any(part.topics for part in parts if TERM in part.marked) and any(
        TERM in part.marked and not doubt.question.is_restated_in(part.text) for part in parts
    )
    is_asked = any(part.is_request for part in live)
    for part in live:
        after = forms.after_asking_meaning(part.marked)
        # "What do you mean by it: dollars or euros?" asks about the currency.
        if after is not None and not (forms.offers_choice(after) and _topics_of(doubt, after)):
            return True
        if not part.topics and (
            (forms.may_ask_meaning(part.marked) and not forms.other_meanings_asked(part.marked))
            or (is_mentioned and forms.asks_meaning_of_it(part.marked))
            or (is_asked and _wonders_about_the_term(doubt, part))
            or (forms.asks_only_which(part.text) and _opens_with_the_term(parts))
            or _asks_yardstick(doubt, part)
        ):
            return True
    return is_mentioned and _is_all_about_measuring(doubt, live)


def _is_all_about_measuring(doubt: Doubt, live: list[ReplyPart]) -> bool:
    """Whether an open question, over however many sentences, has no other subject than that."""
    marked = " ; ".join(part.marked for part in live)
    if TERM not in marked or " or " in marked or not forms.speaks_of_measuring(marked):
        return False
    is_open = any(part.is_request and forms.is_open(part.text) for part in live)
    return is_open and not _has_other_subject(doubt, marked) and not any(p.topics for p in live)


def _asks_yardstick(doubt: Doubt, part: ReplyPart) -> bool:
    """Whether it asks where a judgement such as "large" begins, of the thing being judged."""
    if not doubt.is_judgement:
        return False
    if TERM in part.marked:
        return forms.asks_yardstick(part.text) or forms.tries_a_case(part.marked)
    # "What threshold should I use?" could be asked of any question.
    subjects = set(content(part.text)) - GENERAL_WORDS
    ours = (doubt.question.roots, doubt.shared, doubt.words.entities)
    is_akin = any(a[:4] == b[:4] for a in content(part.text) for b in doubt.term)
    is_specific = is_akin or bool(part.clues) or not all(map(subjects.isdisjoint, ours))
    return is_specific and forms.asks_yardstick(part.text)


def _wonders_about_the_term(doubt: Doubt, part: ReplyPart) -> bool:
    """Whether it speaks of meaning, and the term is the one thing in it that could be in doubt."""
    return forms.wonders_about_meaning(part.marked) and not _has_other_subject(doubt, part.marked)


def _has_other_subject(doubt: Doubt, marked: str) -> bool:
    # In "student support", the students are part of the term.
    marked = _MODIFIER.sub(lambda m: "" if doubt.question.has_words(m[1]) else m[0], marked)
    words = set(content(marked.replace(TERM, ""))) - DATA_WORDS - HEDGE_WORDS - MEASURE_WORDS
    return any(w in doubt.question.rest or w in doubt.words.held for w in words - set(doubt.term))


def _opens_with_the_term(parts: list[ReplyPart]) -> bool:
    first = parts[0]
    return first.marked.startswith(TERM) or (TERM in first.marked and not first.is_request)


def offers_readings(doubt: Doubt, live: list[ReplyPart]) -> bool:
    on_topic = [part for part in live if not part.topics]
    # "Before or after?" and "The first or the second?" do not say of what.
    if all(PLACEHOLDER_WORDS.issuperset(content(part.text)) for part in live):
        return False
    clues = {phrase: clue for part in on_topic for phrase, clue in part.clues.items()}
    strong = [clue for clue in clues.values() if clue.is_strong]
    is_choice = any(
        forms.offers_choice(part.text) or _ASKS_WHICH.search(part.text) for part in on_topic
    )
    sides = {clue.readings for clue in clues.values()}
    is_listed_out = any(" , " in part.text and len(part.clues) >= 2 for part in on_topic)
    is_asked = is_choice or any(
        part.is_request and (part.clues or not own_words(doubt, part)) for part in on_topic
    )
    if is_asked and len({clue.readings for clue in strong}) >= 2:
        return True
    if is_choice and is_listed_out and strong and len(sides) >= 2:
        return True
    return any(
        _has_reading_as_option(doubt, part) if part.topics else _puts_reading(doubt, part)
        for part in live
        if part.clues and not _qualifies_another(doubt, part)
    )


def _puts_reading(doubt: Doubt, part: ReplyPart) -> bool:
    """Whether one question holds enough of a reading to be about the term's meaning.

    Its form and its subject add a point each to the clues, and other subjects take some away.
    """
    is_choice = forms.offers_choice(part.text)
    if not (is_choice or part.is_request or "whether" in part.text):
        return False
    evidence = _evidence(doubt, part)
    weighs_up = forms.weighs_up(part.marked) or (evidence >= _ENOUGH and _is_bare(doubt, part))
    if not evidence or not (is_choice or weighs_up or _names_a_reading(doubt, part)):
        return False
    if is_about_shared(doubt, part) and not any(each.is_strong for each in part.clues.values()):
        return False
    is_on_subject = TERM in part.marked or not doubt.shared.isdisjoint(own_words(doubt, part))
    against = sum(
        (0.5 if word in doubt.words.held else 0.25) if is_choice else 0.75
        for word in _foreign_words(doubt, part)
    )
    return evidence + is_choice + weighs_up + is_on_subject - against >= _ENOUGH


def _evidence(doubt: Doubt, part: ReplyPart) -> float:
    """The points for each clue, and two more for setting one reading against another."""
    points = 0.0
    for phrase, clue in part.clues.items():
        if _ANY_FIGURE.issuperset(set(phrase).difference(doubt.term)):
            continue
        # A table's name turns up in questions of every kind.
        if clue.is_strong and not doubt.words.entities.issuperset(phrase):
            points += 2
        else:
            points += 1.5 if clue.is_literal or len(phrase) > 1 else 0.5
    sides = {clue.readings for clue in part.clues.values()}
    return points + (2 if len(sides) >= 2 and forms.offers_choice(part.text) else 0)


def _is_bare(doubt: Doubt, part: ReplyPart) -> bool:
    """Whether it holds nothing but the term and a reading: "Fares, gross?"."""
    clues = {word for phrase in part.clues for word in phrase}
    return clues.issuperset(content(part.marked.replace(TERM, "")))


def _names_a_reading(doubt: Doubt, part: ReplyPart) -> bool:
    is_named = not doubt.names.isdisjoint(phrases_in(content(part.text), 6))
    return is_named and not doubt.question.is_restated_in(part.text)


def _qualifies_another(doubt: Doubt, part: ReplyPart) -> bool:
    """Whether, in a question on the format, a reading only describes some foreign noun.

    "A chart in a gross or a net font?" does, unlike "a chart of gross or net takings?".
    """
    *_, before, noun = "", "", *part.marked.rstrip(" ?.").split()
    foreign = own_words(doubt, part) - doubt.words.held - doubt.shared
    if part.topics != ["the format"] or foreign.isdisjoint(content(noun)):
        return False
    is_known = is_listed(content(noun)) or doubt.clues_in(noun) or other_topics(noun)
    return not is_known and doubt.is_strong_clue(before)


def _has_reading_as_option(doubt: Doubt, part: ReplyPart) -> bool:
    """In a question that also raises another topic, a reading must be one of the options."""
    for stretch in re.split(r" (?:[,:;()-]|and) (?!or )", part.text):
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
        if any(strong) and not (is_elsewhere or _topics_of(doubt, stretch)):
            return True
    return False
