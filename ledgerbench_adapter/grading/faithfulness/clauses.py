"""One clause of a sentence, and ways to search it."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from ledgerbench_adapter.grading.faithfulness import english
from ledgerbench_adapter.grading.faithfulness.tokens import Token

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
    negators: set[int] = field(default_factory=set)
    """Negations that apply to the next thing named, not to the verb."""

    @cached_property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)

    @cached_property
    def _spaced_by_token(self) -> str:
        return " ".join(token.text.replace(" ", "_") for token in self.tokens)

    @property
    def names_unread_method(self) -> bool:
        # "Normal" shares its stem with "normalised".
        return any(
            token.root in english.UNREAD_METHODS and token.text not in ("normal", "normally")
            for token in self.tokens
        )

    def says(self, pattern: str) -> bool:
        return _compiled(pattern, "w").search(self.text) is not None

    def find(self, pattern: str) -> list[int]:
        """The first token of each match."""
        text = self._spaced_by_token
        compiled = _compiled(pattern, "S")
        if not compiled.search(text):
            return []
        return [text.count(" ", 0, match.start()) for match in compiled.finditer(text)]

    def of_kind(self, *kinds: str) -> list[int]:
        return [index for index, token in enumerate(self.tokens) if token.kind in kinds]

    def word(self, index: int) -> str:
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    def defines_at(self) -> int | None:
        """Where the term that it defines ends, as in "active means ..." and "churn is ..."."""
        found = self.of_kind("means")
        if self.says("interpreted|defined?|took|read|understood"):
            found += self.find("as")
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


@lru_cache(maxsize=1_024)
def _compiled(pattern: str, edge: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\{edge})(?:{pattern})(?!\{edge})")
