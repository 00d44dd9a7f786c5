"""Give each of two predicates their one subject: "voids are not sales and were left out"."""

import re

from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.tokens import Token, has_a_relative

_ADVERBS = english.word_set("so therefore thus hence then still also accordingly consequently")
_JOINERS = ("and", "but", "but not")
_FINITE = english.word_set("is are was were has have do does did")
_STANCES = ("drop", "keep", "count")
_SAYS_MORE = ("drop", "keep", "deduct", "only", "period", "limit", "sql", "name", "zone", "before")
_A_METHOD = re.compile(
    r"\b(?:dated?|by|converted|in (?:us|usd|eur|gbp|dollars|euros|pounds)|summed|averaged|once"
    r"|measured|valued|grouped|joined)\b"
)


def without_first_predicate(tokens: list[Token]) -> list[Token]:
    """Where the second says if the rows count, and the first only leads up to it."""
    verb = next((n for n, token in enumerate(tokens) if _is_finite(token)), 0)
    if not verb or tokens[0].text in ("i", "we", "there") or has_a_relative(tokens[:verb]):
        return tokens
    for joiner in (n for n in range(verb + 2, len(tokens) - 1) if tokens[n].text in _JOINERS):
        denial = [Token("not", "not", tokens[joiner].start)] * (tokens[joiner].text == "but not")
        first, second = tokens[verb:joiner], _predicate(denial + tokens[joiner + 1 :], tokens[verb])
        if second and _only_leads_up(first):
            return tokens[:verb] + second
    return tokens


def _predicate(tokens: list[Token], auxiliary: Token) -> list[Token]:
    """With an auxiliary of its own. Empty where the words have a subject, or say no such thing."""
    words = [each for each in tokens if each.text not in _ADVERBS]
    stance = next((n for n, each in enumerate(words[:5]) if each.kind in _STANCES), None)
    if stance is None or any(each.is_content and each.text != "form" for each in words[:stance]):
        return []
    has_an_object = any(each.is_content for each in words[stance + 1 : stance + 2])
    if _is_finite(words[0]) or words[0].text.startswith(("is ", "are ")):
        return words
    if has_an_object or any(each.kind != "not" for each in words[:stance]):
        return []
    return [Token("word", "are", auxiliary.start), *words]


def _only_leads_up(first: list[Token]) -> bool:
    if any(each.kind in _SAYS_MORE or each.text in ("counted", "count", ",") for each in first):
        return False
    return not has_a_relative(first) and not _A_METHOD.search(" ".join(e.text for e in first))


def _is_finite(token: Token) -> bool:
    return token.text.removesuffix("n't") in _FINITE
