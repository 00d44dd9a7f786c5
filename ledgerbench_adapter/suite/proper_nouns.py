"""The words of a metric's label that keep their capitals inside a sentence."""

import re

from ledgerbench_adapter.english.nouns import is_participle
from ledgerbench_adapter.english.words import stems
from ledgerbench_adapter.project.metrics import Metric

_WORD = re.compile(r"\b[^\W\d_]{2,}\b")
_AFTER_LOWER_CASE = re.compile(r"\b[a-z]{2,},? ((?:[A-Z]\w+ ?)+)")
_NAMED_PLACE = re.compile(r"\b(?i:in|from|to)(?i: the)? ((?:[A-Z]\w+ ?)+)$")
_LITERAL = re.compile(r"'([^']*)'")
_PLACES = frozenset(stems("country city state province county region continent"))
# Title case leaves only short words in lower case.
_PLAIN_WORD = re.compile(r"(?<= )[a-z]{5,}\b")


def proper_nouns(metric: Metric) -> frozenset[str]:
    """A label in title case tells nothing, so its description and its filters are asked too."""
    shown = [
        *_AFTER_LOWER_CASE.findall(metric.label if _PLAIN_WORD.search(metric.label) else ""),
        *_AFTER_LOWER_CASE.findall(metric.description),
    ]
    filters = " ".join(metric.filters)
    shown += _LITERAL.findall(filters)
    if _PLACES.intersection(stems(filters)):
        shown += _NAMED_PLACE.findall(metric.label)
    label = set(_WORD.findall(metric.label))
    names = {word for word in _WORD.findall(" ".join(shown)) if word.istitle()} & label
    # A description may repeat the whole label, capitals and all.
    return frozenset(() if names == label else (n for n in names if not is_participle(n)))


def with_capitals(phrase: str, names: frozenset[str]) -> str:
    return " ".join(word.title() if word.title() in names else word for word in phrase.split(" "))
