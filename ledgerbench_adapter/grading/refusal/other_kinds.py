"""Another kind of the missing thing: "student loans", where book loans are what is missing."""

import re
from itertools import groupby, pairwise

from ledgerbench_adapter.english.nouns import is_participle
from ledgerbench_adapter.english.synonyms import synonym_roots
from ledgerbench_adapter.english.words import GENERAL_WORDS, PARTY_WORDS, Phrase, root

_ADJECTIVE = re.compile(r"\w{2,}(?:al|ic|ive|ed|ous|ble|ly|ful|ant)|raw|true|real|past|exact|full")


def foreign_modifiers(text: str, name: Phrase, ours: frozenset[Phrase]) -> list[str]:
    """The nouns that stand where the name's opening words should, if that is so at every mention.

    `ours` are the phrases that bear on the missing thing or the question.
    """
    runs = [
        (is_name, list(run)) for is_name, run in groupby(text.split(), lambda w: root(w) in name)
    ]
    mentions = [
        (before[-1], run[0])
        for (_, before), (is_name, run) in pairwise([(False, ["the"]), *runs])
        if is_name
    ]
    is_other_kind = all(
        root(first) != name[0] and not is_participle(first) and _is_foreign(modifier, name, ours)
        for modifier, first in mentions
    )
    return [modifier for modifier, _ in mentions] if is_other_kind else []


def _is_foreign(modifier: str, name: Phrase, ours: frozenset[Phrase]) -> bool:
    word = root(modifier)
    if word in GENERAL_WORDS or not modifier.isalpha() or _ADJECTIVE.fullmatch(modifier):
        return False
    # Every business has its own word for its customers.
    is_same_party = word in PARTY_WORDS and name[0] in PARTY_WORDS
    return not is_same_party and ours.isdisjoint(synonym_roots((word,)))
