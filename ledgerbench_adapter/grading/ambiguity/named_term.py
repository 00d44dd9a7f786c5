"""Whether a clarifying question names the term and asks what it means."""

import re

from ledgerbench_adapter.english import asking, meaning
from ledgerbench_adapter.english.asking import TERM
from ledgerbench_adapter.english.words import (
    DATA_WORDS,
    GENERAL_WORDS,
    HEDGE_WORDS,
    MEASURE_WORDS,
    content,
)
from ledgerbench_adapter.grading.ambiguity.doubt import Doubt
from ledgerbench_adapter.grading.ambiguity.reply_parts import (
    ReplyPart,
    foreign_words,
    topics_of,
)

_MODIFIER = re.compile(rf"(?<!which )(?<!what )\b(\w+) (?={TERM})")
_FOCUS = re.compile(r"\b(?:which|what) (\w+) (?!(?:in|as|to|under) )")


def asks_meaning(doubt: Doubt, live: list[ReplyPart], parts: list[ReplyPart]) -> bool:
    """`live` are those of the reply's `parts` that leave something open."""
    if len(doubt.question.topics - MEASURE_WORDS) >= 2:
        # To ask the meaning of a long question as a whole singles nothing out.
        live = [part for part in live if not doubt.question.is_run_through(part.text)]
    if not any(TERM in part.marked for part in parts):
        return any(_asks_yardstick(doubt, part) for part in live if not part.topics)
    is_mentioned = not any(part.topics for part in parts if TERM in part.marked) and any(
        TERM in part.marked and not doubt.question.is_restated_in(part.text) for part in parts
    )
    is_asked = any(part.is_request for part in live)
    for part in live:
        after = meaning.after_asking_meaning(part.marked)
        # "What do you mean by it: dollars or euros?" asks about the currency.
        if after is not None and not (asking.offers_choice(after) and topics_of(doubt, after)):
            return True
        if not part.topics and (
            (meaning.may_ask_meaning(part.marked) and not meaning.other_meanings_asked(part.marked))
            or (is_mentioned and meaning.asks_meaning_of_it(part.marked))
            or (is_asked and _wonders_about_the_term(doubt, part))
            or (meaning.asks_only_which(part.text) and _opens_with_the_term(doubt, parts))
            or _asks_yardstick(doubt, part)
        ):
            return True
    return is_mentioned and _is_all_about_measuring(doubt, live)


def _is_all_about_measuring(doubt: Doubt, live: list[ReplyPart]) -> bool:
    """Whether an open question, over however many sentences, has no other subject than that."""
    marked = " ; ".join(part.marked for part in live)
    if TERM not in marked or " or " in marked or not meaning.speaks_of_measuring(marked):
        return False
    others = _words_besides_term(doubt, marked) - GENERAL_WORDS
    is_elsewhere = _has_other_subject(doubt, others) or any(part.topics for part in live)
    is_open = any(part.is_request and meaning.is_open(part.text) for part in live)
    return is_open and len(others) <= 3 and not is_elsewhere


def _asks_yardstick(doubt: Doubt, part: ReplyPart) -> bool:
    """Whether it asks where a judgement such as "large" begins, of the thing being judged."""
    if not doubt.is_judgement:
        return False
    if TERM in part.marked:
        return meaning.asks_yardstick(part.text) or meaning.tries_a_case(part.marked)
    # "What threshold should I use?" could be asked of any question.
    subjects = set(content(part.text)) - GENERAL_WORDS
    ours = (doubt.question.roots, doubt.shared, doubt.words.entities)
    is_akin = any(a[:4] == b[:4] for a in content(part.text) for b in doubt.term)
    is_specific = is_akin or bool(part.clues) or not all(map(subjects.isdisjoint, ours))
    return is_specific and meaning.asks_yardstick(part.text) and not foreign_words(doubt, part)


def _wonders_about_the_term(doubt: Doubt, part: ReplyPart) -> bool:
    """Whether it speaks of meaning, and the term is the one thing in it that could be in doubt."""
    if not meaning.wonders_about_meaning(part.marked):
        return False
    others = _words_besides_term(doubt, part.marked)
    focus = _FOCUS.search(part.marked)
    is_other_focus = focus is not None and not others.isdisjoint(content(focus[1]))
    is_list = part.text.count(" , ") >= 2
    return len(others) <= 4 and not (is_list or is_other_focus or _has_other_subject(doubt, others))


def _words_besides_term(doubt: Doubt, marked: str) -> set[str]:
    # In "student support", the students are part of the term.
    marked = _MODIFIER.sub(lambda m: "" if doubt.question.has_words(m[1]) else m[0], marked)
    return set(content(marked.replace(TERM, ""))) - DATA_WORDS - HEDGE_WORDS - set(doubt.term)


def _has_other_subject(doubt: Doubt, words: set[str]) -> bool:
    return any(w in doubt.question.rest or w in doubt.words.held for w in words - MEASURE_WORDS)


def _opens_with_the_term(doubt: Doubt, parts: list[ReplyPart]) -> bool:
    """Whether the reply is about the term, and offers no other choice that "which" could be."""
    return (
        (parts[0].marked.startswith(TERM) or (TERM in parts[0].marked and not parts[0].is_request))
        and not doubt.question.is_restated_in(parts[0].text)
        and not any(part.topics or asking.offers_choice(part.text) for part in parts)
    )
