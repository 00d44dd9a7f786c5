"""One clause of a sentence, and ways to search it."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.tokens import Token

Mode = Literal["exclude", "include", "only", "any", "describe"]
VERBS = ("drop", "keep", "count", "filter", "deduct", "means")
_FIGURE_IS = "(?:rate|ratio|share|revenue|figure|metric|numerator|denominator) is"


@dataclass
class Clause:
    tokens: list[Token]
    mode: Mode = "describe"
    denied: bool = False
    """Its verb is negated, or it follows "rather than"."""
    verb: int | None = None
    passive: bool = False
    gloss_of: "Clause | None" = None
    """The clause that this one explains, in brackets or after a colon."""
    previous: "Clause | None" = None
    aside: bool = False
    """It is a reason, a concession or a caveat, and claims nothing about the SQL."""
    side: str = ""
    """The part of the result in hand: `numerator`, `denominator`, `added` or `deducted`."""
    puzzling: bool = False
    """It says something of particular rows, in words that no check reads."""
    filters: bool = False
    """It has been found to describe rows by their values."""
    dates: bool = False
    """It has been found to name the date by which the SQL does choose its rows."""
    topics: frozenset[str] = frozenset()
    """What those of its claims that hold are about."""
    negators: set[int] = field(default_factory=set)
    """Negations that apply to the next thing named, not to the verb."""

    def __post_init__(self) -> None:
        self._words = [token.text for token in self.tokens]
        self.text = " ".join(self._words)
        self._searches = _searches(tuple(self._words))
        self.kinds = {token.kind for token in self.tokens}

    def retag(self, index: int, kind: str) -> None:
        self.tokens[index].kind = kind
        self.kinds = {token.kind for token in self.tokens}

    @property
    def names_unread_method(self) -> bool:
        # "Normal" shares its stem with "normalised".
        return any(
            token.root in english.UNREAD_METHODS and token.text not in ("normal", "normally")
            for token in self.tokens
            if not token.used
        )

    @property
    def is_contrast(self) -> bool:
        """It only names what the clause before does not mean."""
        return self.denied and self.verb is None and self.tokens[0].kind in ("not", "contrast")

    def says(self, pattern: str) -> bool:
        return self._searches[pattern]

    def find(self, pattern: str) -> list[int]:
        """The first token of each match. In `pattern`, a token's own spaces are underscores."""
        return [*self._searches.places[pattern]]

    def of_kind(self, *kinds: str) -> list[int]:
        if self.kinds.isdisjoint(kinds):
            return []
        return [index for index, token in enumerate(self.tokens) if token.kind in kinds]

    def word(self, index: int) -> str:
        return self._words[index] if 0 <= index < len(self._words) else ""

    def defines_at(self) -> int | None:
        """Where the term that it defines ends, as in "active means ..." and "churn is ..."."""
        found = self.of_kind("means")
        if self.says("interpreted|defined?|took|read|understood"):
            found += self.find("as")
        if self.says("mapped"):
            found += self.find("to")
        if self.mode == "describe" and not self.denied:
            opens = self.find(
                "=|equals|(?:is|are) (?:the|an?|\\S+ (?:divided|less|minus|plus|over))"
            )
            opens += self.find(r"(?<=is )\S+ (?:when|if)|(?<=are )\S+ (?:when|if)")
            opens += [index + 1 for index in self.find(_FIGURE_IS)]
            relative = next(iter(self.find("that|which|whose|where|who|if")), len(self.tokens))
            found += [each for each in opens if each < relative and each < (self.verb or relative)]
        return found[0] if found else None

    def use(self, start: int, end: int) -> None:
        """Mark tokens as accounted for."""
        for token in self.tokens[start:end]:
            token.used = True

    def negated_at(self, index: int) -> bool:
        return self.denied or any(0 < index - each <= 3 for each in self.negators)


class _Places(dict[str, tuple[int, ...]]):
    """The tokens at which each pattern matches, found when first asked for."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self._text = " ".join([word.replace(" ", "_") for word in words])

    def __missing__(self, pattern: str) -> tuple[int, ...]:
        compiled, text = _compiled(pattern, "S"), self._text
        matches = compiled.finditer(text) if compiled.search(text) else None
        found = tuple(text.count(" ", 0, each.start()) for each in matches) if matches else ()
        self[pattern] = found
        return found


class _Searches(dict[str, bool]):
    """Whether each pattern matches, found when first asked for."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self._text = " ".join(words)
        self.places = _Places(words)

    def __missing__(self, pattern: str) -> bool:
        self[pattern] = found = _compiled(pattern, "w").search(self._text) is not None
        return found


# An agent says the same things of many answers.
_searches = lru_cache(maxsize=1_024)(_Searches)


@lru_cache(maxsize=1_024)
def _compiled(pattern: str, edge: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\{edge})(?:{pattern})(?!\{edge})")
