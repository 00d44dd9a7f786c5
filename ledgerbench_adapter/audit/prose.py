"""Whether a piece of prose states a value that a query depends on."""

import re
from decimal import Decimal

from sqlglot import exp

from ledgerbench_adapter.english.numbers import all_numbers
from ledgerbench_adapter.english.synonyms import synonym_roots
from ledgerbench_adapter.english.words import phrases_in, roots

_SHORTEST_PREFIX = 4


class Text:
    """What a piece of prose states, whatever its inflections and its way with numbers."""

    def __init__(self, text: str) -> None:
        self._lower = text.lower()
        self._roots = roots(text)
        self._phrases = phrases_in(self._roots)
        self._numbers = all_numbers(text)

    def states(self, literal: exp.Literal) -> bool:
        if literal.is_number:
            number = Decimal(literal.name)
            is_percentile = isinstance(literal.parent, exp.PercentileCont | exp.PercentileDisc)
            if is_percentile and number * 2 == 1 and "median" in self._lower:
                return True
            # 1.2 is "20% more", 0.8 "less 20%", and 50000 may be 500 in cents.
            forms = (number, number * 100, abs(number - 1) * 100, number / 100)
            return not self._numbers.isdisjoint(forms)
        phrase = roots(literal.name)
        if len(phrase) > 4:
            return set(phrase) <= set(self._roots)
        return not phrase or not self._phrases.isdisjoint(synonym_roots(phrase))

    def hints_at(self, literal: exp.Literal) -> bool:
        """ "German" for 'Germany', or "euros" for 'EUR'."""
        start = literal.name.lower()[:_SHORTEST_PREFIX]
        return literal.is_string and bool(re.search(rf"\b{re.escape(start)}", self._lower))
