"""Words reduced to the form in which two wordings of one idea compare equal."""

import re
from functools import lru_cache

from ledgerbench_adapter.english.words import stem, words

Phrase = tuple[str, ...]
"""The roots of consecutive words."""

_IRREGULAR = dict(
    re.findall(
        r"(\w+):(\w+)",
        """
        bought:buy brought:bring came:come failure:fail failures:fail felt:feel gave:give
        given:give grew:grow grown:grow held:hold kept:keep lent:lend lost:lose made:make paid:pay
        repaid:repay sent:send sold:sell spent:spend taken:take took:take went:go won:win
        written:write wrote:write children:child women:woman men:man diagnoses:diagnosis
        shelves:shelf criteria:criterion licence:license licences:license flew:fly flown:fly
        heaviest:heavy heavier:heavy biggest:big bigger:big largest:large
        larger:large smallest:small smaller:small fastest:fast faster:fast highest:high higher:high
        lowest:low lower:low longest:long longer:long busiest:busy slowest:slow slower:slow
        riskiest:risky oldest:old older:old younger:young youngest:young recovery:recover
        recoveries:recover drove:drive driven:drive chose:choose began:begin met:meet
        deliveries:deliver delivery:deliver jan:january feb:february apr:april aug:august
        sep:september sept:september oct:october nov:november dec:december seven:7 twelve:12
        fourteen:14 thirty:30 sixty:60 ninety:90
        """,
    )
)
# The stemmer would merge each of these with a word that means something else.
_KEPT_APART = {
    word: re.sub(r"ies$", "y", word.replace("sses", "ss")).removesuffix("s") + "_"
    for word in words(
        """
        rating ratings marketing customs accounting activity activities activation activations
        production productivity organic university universities operator operators operation
        operations utility utilities goods earnings takings provider providers responsible
        experiment experiments policy policies generation international internal principal
        principle animal aging ageing engine engines competition timely lately useful securities
        likes business businesses positive employer employers promoter promoters
        """
    )
} | {"rated": "rating_"}

_DERIVED = re.compile(
    r"\b(?:un(?!der)|non)(\w{2,}(?:ed|id|ing|ble|ld|nt))\b"
    r"|\b(\w{3,}?)(?:ers?|ors?|ships?|ability|atures?)\b"
)
_SHORT_PLURAL = re.compile(r"[^aeiou\d]{2,3}[aeiou]?s(?<!ss)(?<!this)(?<!thus)(?<!plus)")


@lru_cache(maxsize=65_536)
def root(word: str) -> str:
    """A lower-case word's stem, minding irregular forms, British spelling and false friends.

    >>> root("spent") == root("spending"), root("rating") == root("rate")
    (True, False)
    """
    word = word.removesuffix("'s")
    if word in _KEPT_APART:
        return _KEPT_APART[word]
    for british, american in (("isation", "ization"), ("ised", "ized"), ("ising", "izing")):
        if len(word) > len(british) + 4:
            word = word.replace(british, american)
    stemmed = stem(_IRREGULAR.get(word, word))
    # The stemmer leaves the plural of a short abbreviation, such as "skus", as it is.
    return stemmed[:-1] if _SHORT_PLURAL.fullmatch(stemmed) and stemmed == word else stemmed


@lru_cache(maxsize=4_096)
def roots(text: str) -> Phrase:
    return tuple(map(root, words(text)))


def inner_roots(text: str) -> set[str]:
    """The roots that longer words are built on, where the stemmer does not find them.

    >>> inner_roots("unpaid friendship") == {root("pay"), root("friend")}
    True
    """
    return {root(word) for pair in _DERIVED.findall(text) for word in pair if word}


def phrases_in(phrase: Phrase, longest: int = 4) -> set[Phrase]:
    """Every run of up to `longest` consecutive roots."""
    return {
        phrase[start : start + length]
        for length in range(1, longest + 1)
        for start in range(len(phrase) - length + 1)
    }


def root_set(text: str) -> frozenset[str]:
    return frozenset(roots(text))
