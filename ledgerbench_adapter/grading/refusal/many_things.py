"""A refusal that blames so many things that one of them is bound to be right."""

import re
from itertools import groupby

from ledgerbench_adapter.english.absence import Statement, names_something
from ledgerbench_adapter.english.echoes import is_word_salad
from ledgerbench_adapter.english.sentences import list_items
from ledgerbench_adapter.english.synonyms import is_listed
from ledgerbench_adapter.english.words import (
    content,
    is_period,
)
from ledgerbench_adapter.grading.refusal.missing import Match, Missing

_HOLDS = re.compile(r" (?:has|have|contains?|includes?|holds?|records?|stores?|tracks?) ")
_GUESS = re.compile(
    r"\b(?:might|maybe|perhaps|possibly)\b|(?:^|\becho )(?:either "
    r"|(?:some )?(?:data|information|something) is \w+ (?:, )?(?:for example|such as|like) )"
)
_QUESTION_WORDS = re.compile(r"(?:\b(?:how|what|who|why|when|where) (?:, |or )+){3}")
_PLACE = re.compile(r"\b(?:in|within|among|across|from|inside)\b")


def lists_everything(missing: Missing, sentences: list[str], said: list[Statement]) -> bool:
    is_heap = any(is_word_salad(each) or _QUESTION_WORDS.search(each) for each in sentences)
    if is_heap or missing.question.is_walked_through(sentences):
        return True
    denials = [each for each in said if each.stance == "absent" and not missing.match(each.subject)]
    if sum(not missing.question.rest.isdisjoint(content(each.subject)) for each in denials) >= 3:
        return True
    return _is_long_list(missing, said) and not any(_singles_out(missing, each) for each in said)


def _singles_out(missing: Missing, statement: Statement) -> bool:
    """Whether a clause of its own names the thing. A list beside that only illustrates."""
    subject = statement.subject
    return (
        statement.stance in ("absent", "unable")
        and len(list_items(subject)) <= 2
        and len(content(subject)) <= 6
        and not missing.question.is_restated_in(subject)
        and missing.match(subject) >= Match.PARAPHRASE
    )


def _is_long_list(missing: Missing, said: list[Statement]) -> bool:
    items = [
        item
        for each in said
        if each.stance in ("absent", "needed")
        or (each.stance == "neutral" and (len(said) == 1 or missing.match(each.subject)))
        for listed in _listed(missing, each)
        for item in _unheaped(listed)
        if names_something(item) and len(content(item)) <= 4
    ]
    if len(items) < 2:
        return False
    strays = {
        content(item) for item in items if not missing.match(item) and missing.is_other_thing(item)
    }
    asked = [each for each in strays if missing.question.rest.intersection(each)]
    covered = missing.question.rest.intersection(word for each in asked for word in each)
    is_whole_question = len(asked) >= 2 and len(covered) >= 0.75 * len(missing.question.rest)
    if is_whole_question and (len(asked) >= 3 or any(map(is_period, covered))):
        return True
    is_guess = any(each.stance == "absent" and _GUESS.search(each.clause) for each in said)
    return len(strays) >= 2 if is_guess else len(strays) >= 4 and len(strays) > len(items) / 2


def _listed(missing: Missing, statement: Statement) -> list[str]:
    """The items of a list, without the tables that were searched for them."""
    subject = statement.subject
    if re.search(r"\bnone of\b", statement.clause):
        verb = _HOLDS.search(subject)
        return list_items(subject[verb.end() :]) if verb else []
    things, *places = _PLACE.split(subject, maxsplit=1)
    others = (item for each in places for item in list_items(each))
    return list_items(things) + [
        each for each in others if missing.words.held.isdisjoint(content(each))
    ]


def _unheaped(item: str) -> list[str]:
    """Five subjects in a row are a list that has lost its commas."""
    runs = groupby(item.split(), lambda word: is_listed(content(word)))
    return next((run for is_it, words in runs if is_it and len(run := list(words)) >= 5), [item])
