"""A clarifying question that names so many things that one of them is bound to be right."""

import re

from ledgerbench_adapter.grading.readings import Ambiguity
from ledgerbench_adapter.language import asking
from ledgerbench_adapter.language.asking import TERM
from ledgerbench_adapter.language.roots import phrases_in
from ledgerbench_adapter.language.sentences import is_word_salad, list_items
from ledgerbench_adapter.language.synonyms import is_listed
from ledgerbench_adapter.language.topics import other_topics
from ledgerbench_adapter.language.wordlists import DATA_WORDS, HEDGE_WORDS, content


def lists_everything(doubt: Ambiguity, sentences: list[str], names_term: bool) -> bool:
    """Whether the reply runs through metrics, words or choices instead of picking one."""
    whole = " , ".join(sentences)
    mentioned = phrases_in(content(whole), 6)
    others = {name for phrase, name in doubt.other_metrics.items() if phrase in mentioned}
    if len(others) >= max(3, min(5, len(set(doubt.other_metrics.values())))):
        return True
    if asking.other_meanings_asked(doubt.mark(whole)) >= 3:
        return True
    if len(doubt.other_words_queried(whole)) >= 2:
        return True
    if sum(_is_stray_choice(doubt, sentence) for sentence in sentences) >= 3:
        return True
    return any(
        is_word_salad(sentence) or _is_long_list(doubt, sentence, names_term)
        for sentence in sentences
    )


def _is_stray_choice(doubt: Ambiguity, sentence: str) -> bool:
    return (
        sentence.endswith("?")
        and asking.offers_choice(sentence)
        and not other_topics(sentence)
        and not any(clue.is_strong for clue in doubt.clues_in(sentence).values())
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
