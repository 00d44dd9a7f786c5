"""A thesaurus of general business English, kept in `data/`."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from ledgerbench_adapter.english.words import Phrase, roots


def synonyms_of(phrase: str) -> frozenset[str]:
    """Other ways to say a whole phrase, in any of its senses. Case and inflection are ignored.

    >>> "vendor" in synonyms_of("Suppliers")
    True
    """
    key = roots(phrase)
    return frozenset(text for text, other in _synonyms().get(key, {}).items() if other != key)


def synonym_roots(phrase: Phrase) -> frozenset[Phrase]:
    """The phrase and its synonyms, as roots."""
    return frozenset((phrase, *_synonyms().get(phrase, {}).values()))


def spelt_synonyms(text: str) -> frozenset[Phrase]:
    """As `synonym_roots`, minding inflection where the thesaurus has this very spelling.

    "Delivered" then gives "arrived", and not the "parcel" that "delivery" would.
    """
    return _spelt().get(text, synonym_roots(roots(text))) | {roots(text)}


def related_roots(phrase: Phrase) -> frozenset[Phrase]:
    """Phrases that point to the same subject without being synonyms, as "rain" does to weather."""
    return frozenset(_related().get(phrase, ()))


def subjects_of(phrase: Phrase) -> frozenset[Phrase]:
    """The subjects that a phrase points to, as "rain" does to weather."""
    return frozenset(_subjects().get(phrase, ()))


def is_listed(phrase: Phrase) -> bool:
    return phrase in _synonyms() or phrase in _related()


@cache
def _synonyms() -> dict[Phrase, dict[str, Phrase]]:
    index: dict[Phrase, dict[str, Phrase]] = {}
    for line in _lines("synonyms.txt"):
        group = {text: roots(text) for text in line.split(", ")}
        for key in group.values():
            index.setdefault(key, {}).update(group)
    return index


@cache
def _spelt() -> dict[str, frozenset[Phrase]]:
    index: dict[str, frozenset[Phrase]] = {}
    for texts in (line.split(", ") for line in _lines("synonyms.txt")):
        index |= {text: index.get(text, frozenset()).union(map(roots, texts)) for text in texts}
    return index


@cache
def _related() -> dict[Phrase, set[Phrase]]:
    index: dict[Phrase, set[Phrase]] = {}
    for line in _lines("related.txt"):
        groups, _, others = line.partition(": ")
        for subjects in groups.split("; "):
            phrases = set(map(roots, f"{subjects}, {others}".split(", ")))
            for subject in subjects.split(", "):
                index.setdefault(roots(subject), set()).update(phrases)
    return index


@cache
def _subjects() -> dict[Phrase, set[Phrase]]:
    index: dict[Phrase, set[Phrase]] = {}
    for subject, phrases in _related().items():
        for phrase in phrases:
            index.setdefault(phrase, set()).add(subject)
    return index


def _lines(name: str) -> Iterator[str]:
    text = (files("ledgerbench_adapter.english") / "data" / name).read_text(encoding="utf-8")
    return (line for line in text.splitlines() if line and not line.startswith("#"))
