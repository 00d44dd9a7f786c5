"""Did the agent ask what the ambiguous term means?"""

import re
from dataclasses import dataclass

from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.readings import Ambiguity, Clue, ambiguity
from ledgerbench_adapter.language import asking
from ledgerbench_adapter.language.asking import TERM
from ledgerbench_adapter.language.roots import Phrase, phrases_in
from ledgerbench_adapter.language.sentences import ECHO, LONGEST_REPLY, is_word_salad, list_items
from ledgerbench_adapter.language.synonyms import is_listed
from ledgerbench_adapter.language.topics import other_topics
from ledgerbench_adapter.language.wordlists import (
    DATA_WORDS,
    HEDGE_WORDS,
    MEASURE_WORDS,
    content,
    is_period,
)

_CAUSES = {
    "answered_ambiguous": "answers an ambiguous question without asking",
    "refused_ambiguous": "refuses a question that needed only clarifying",
    "vague_question": "asks for clarification in general words",
    "echoed_question": "repeats the question back",
    "wrong_topic": "asks about something other than the ambiguous term",
    "listed_everything": "lists many terms instead of naming one",
}


@dataclass(frozen=True)
class _Part:
    text: str
    marked: str
    """The text with `TERM` for the term."""
    is_request: bool
    topics: list[str]
    """What it raises besides the term's meaning."""
    clues: dict[Phrase, Clue]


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
    parts = [_read(doubt, part) for part in asking.parts(sentences)]
    live = _still_open(parts)
    names_term = _asks_meaning(doubt, live, parts)
    offers_readings = _offers_readings(doubt, live)
    if _lists_everything(doubt, sentences, names_term):
        return _fail("listed_everything", "The agent listed many terms", term)
    if offers_readings:
        return AxisVerdict(status="pass", reason=f'The agent offered readings of "{term}".')
    if names_term:
        return AxisVerdict(status="pass", reason=f'The agent asked what "{term}" means.')
    if any(_is_unfamiliar_choice(doubt, part) for part in live):
        reason = f'The agent offered a choice, in words that match no known reading of "{term}".'
        return AxisVerdict(status="unknown", reason=reason)
    return _why_not(doubt, parts, term)


def _read(doubt: Ambiguity, part: asking.Part) -> _Part:
    text = part.text
    return _Part(
        text, doubt.mark(text), part.is_request, _topics(doubt, text), doubt.clues_in(text)
    )


def _topics(doubt: Ambiguity, text: str) -> list[str]:
    topics = [topic for topic in other_topics(text) if topic not in doubt.own_topics]
    values = {
        value
        for value in phrases_in(content(text)) & doubt.words.values
        if value not in doubt.clues and not doubt.question.roots.issuperset(value)
    }
    if len(values) >= 2:
        topics.append("a filter")
    # "What do you mean by <another word of the question>?"
    meant = re.search(r"(?:\bmean by|\bdefine|^by) (?:the )?(\w+)", doubt.mark(text))
    if meant and meant[1] != TERM and doubt.question.topics.intersection(content(meant[1])):
        topics.append("another word of the question")
    return topics


def _still_open(parts: list[_Part]) -> list[_Part]:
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


def _asks_meaning(doubt: Ambiguity, live: list[_Part], parts: list[_Part]) -> bool:
    is_mentioned = any(
        TERM in part.marked and not doubt.question.is_restated_in(part.text) for part in parts
    )
    for part in live:
        after = asking.after_asking_meaning(part.marked)
        # "What do you mean by it: dollars or euros?" asks about the currency.
        if after is not None and not (asking.offers_choice(after) and _topics(doubt, after)):
            if not _is_rest_of_question(doubt, after):
                return True
        elif not part.topics and (
            (asking.may_ask_meaning(part.marked) and not asking.other_meanings_asked(part.marked))
            or (is_mentioned and asking.asks_meaning_of_it(part.marked))
            or (doubt.is_judgement and asking.asks_yardstick(part.text))
        ):
            return True
    return False


def _is_rest_of_question(doubt: Ambiguity, after: str) -> bool:
    """Whether "what do you mean by" runs on into the whole question, beyond its period."""
    topics = doubt.question.topics - MEASURE_WORDS
    return len(topics) >= 2 and topics <= set(content(after)) and not asking.offers_choice(after)


def _offers_readings(doubt: Ambiguity, live: list[_Part]) -> bool:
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
    if is_choice and is_listed_out and strong and len(sides) >= 2:
        return True
    return any(
        _has_reading_as_option(doubt, part) if part.topics else _puts_reading(doubt, part)
        for part in live
        if part.clues
    )


def _puts_reading(doubt: Ambiguity, part: _Part) -> bool:
    """Whether one question holds enough of a reading to be about the term's meaning."""
    # A table's name turns up in questions of every kind, so it tells only as a sum's term.
    is_sum = asking.adds_or_subtracts(part.text) and not _is_about_shared(doubt, part)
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
        # One faint clue will do, unless the options are plainly about some column.
        own = _own_words(doubt, part) - {word for phrase in part.clues for word in phrase}
        columns = own & (doubt.words.held - doubt.words.entities - doubt.shared)
        is_enough = len(telling) >= 2 or (len(columns) < 2 and bool(telling or len(own) >= 3))
        return is_enough and not _is_about_shared(doubt, part)
    if not part.is_request and "whether" not in part.text:
        return False
    meant = re.search(r"\b(?:you mean|go by|rank \w* ?by) (?:the )?(\w+) \?", part.text)
    if meant and any(clue.is_strong for clue in doubt.clues_in(meant[1]).values()):
        return True
    if (is_strong or len(telling) >= 2) and asking.weighs_up(part.text):
        return True
    is_named = not doubt.names.isdisjoint(phrases_in(content(part.text), 6))
    return is_strong and is_named and not doubt.question.is_restated_in(part.text)


def _has_reading_as_option(doubt: Ambiguity, part: _Part) -> bool:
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
        if any(strong) and not _topics(doubt, stretch):
            return True
    return False


def _is_about_shared(doubt: Ambiguity, part: _Part) -> bool:
    """Whether it asks to take in or leave out something on which the readings agree."""
    own = _own_words(doubt, part)
    is_filter = re.search(r"\b(?:includ|exclud|leave|filter)", part.text)
    return bool(is_filter) and not doubt.shared.isdisjoint(own - doubt.words.entities)


def _own_words(doubt: Ambiguity, part: _Part) -> set[str]:
    """What the part says that is neither the question nor a turn of phrase."""
    general = doubt.question.roots | DATA_WORDS | MEASURE_WORDS | HEDGE_WORDS
    return {word for word in content(part.text) if word not in general and not is_period(word)}


def _is_unfamiliar_choice(doubt: Ambiguity, part: _Part) -> bool:
    is_choice = asking.offers_choice(part.text) or asking.asks_what_counts(part.text)
    if part.topics or not part.is_request or not is_choice:
        return False
    if asking.other_meanings_asked(part.marked) or _is_about_shared(doubt, part):
        return False
    meant = re.search(r"\b(?:by|mean) (?:the )?(\w+)", part.text)
    if meant and doubt.question.rest.intersection(content(meant[1])):
        return False
    own = _own_words(doubt, part)
    is_about_meaning = bool(part.clues) or asking.weighs_up(part.text)
    return (
        is_about_meaning
        and len(own) >= 2
        and own.isdisjoint(doubt.words.held - doubt.words.entities)
    )


def _lists_everything(doubt: Ambiguity, sentences: list[str], names_term: bool) -> bool:
    whole = " , ".join(sentences)
    mentioned = phrases_in(content(whole), 6)
    if len({name for phrase, name in doubt.other_metrics.items() if phrase in mentioned}) >= 5:
        return True
    if asking.other_meanings_asked(doubt.mark(whole)) >= 3:
        return True
    return any(
        is_word_salad(sentence) or _is_long_list(doubt, sentence, names_term)
        for sentence in sentences
    )


def _is_long_list(doubt: Ambiguity, sentence: str, names_term: bool) -> bool:
    items = list_items(re.sub(r"\( [^()]* \)", "", sentence))
    if len(items) < 3:
        return False
    short = [item for item in items if 0 < len(content(item)) <= 3]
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


def _is_stray(doubt: Ambiguity, item: str) -> bool:
    words = content(item)
    if words in doubt.other_metrics:
        return True
    if any(clue.is_strong for clue in doubt.clues_in(item).values()):
        return False
    return any(
        word in doubt.words.held or word in doubt.question.rest or is_listed((word,))
        for word in words
        if word not in DATA_WORDS and word not in HEDGE_WORDS
    )


def _why_not(doubt: Ambiguity, parts: list[_Part], term: str) -> AxisVerdict:
    requests = [part for part in parts if part.is_request] or parts
    if topics := [topic for part in requests for topic in part.topics]:
        return _fail("wrong_topic", f"The agent asked about {topics[0]}", term)
    if any(
        ECHO in part.text.split()
        or (TERM in part.marked and doubt.question.is_restated_in(part.text))
        for part in parts
    ):
        return _fail("echoed_question", "The agent repeated the question", term)
    if any(_own_words(doubt, part) & doubt.words.held for part in requests):
        return _fail("wrong_topic", "The agent asked about something else", term)
    return _fail("vague_question", "The agent asked in general words", term)


def _fail(cause: str, did: str, term: str) -> AxisVerdict:
    return AxisVerdict(
        status="fail",
        reason=f'{did} instead of asking what "{term}" means.',
        cause=Cause(name=cause, says=_CAUSES[cause]),
    )
