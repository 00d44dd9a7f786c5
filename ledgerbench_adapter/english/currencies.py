"""Currencies, by code and by name."""

import re
from collections.abc import Iterator
from functools import cache

from babel.core import get_global
from babel.numbers import get_currency_name, get_territory_currencies

# A bare name means the currency that most people take it for.
_NICKNAMES = {"dollar": "USD", "pound": "GBP", "sterling": "GBP", "yen": "JPY", "rupee": "INR"}
_SYMBOLS = {"$": "USD", "€": "EUR", "£": "GBP"}
# These are codes too, but far more often plain words or abbreviations.
_FALSE_FRIENDS = frozenset({"all", "top", "try", "pen", "cup", "mad", "bob", "gel", "sos", "mop"})


@cache
def currency_codes() -> frozenset[str]:
    """Those in use today, in lower case."""
    territories = get_global("territory_currencies")
    codes = {code.lower() for each in territories for code in get_territory_currencies(each)}
    return frozenset(codes - _FALSE_FRIENDS)


def find_currencies(text: str) -> Iterator[tuple[tuple[int, int], str]]:
    """Each currency that `text` names, with its place.

    >>> [code for _, code in find_currencies("From euros to US dollars, not GBP")]
    ['EUR', 'USD', 'GBP']
    """
    for found in _pattern().finditer(text):
        yield found.span(), _names()[(found[1] or found[2]).lower()]


@cache
def _names() -> dict[str, str]:
    codes = {code: code.upper() for code in currency_codes()}
    names = {get_currency_name(code, locale="en").lower(): code for code in codes.values()}
    return codes | names | _NICKNAMES | _SYMBOLS | {"pounds sterling": "GBP"}


@cache
def _pattern() -> re.Pattern[str]:
    longest_first = sorted(_names(), key=lambda name: (-len(name), name))
    names = "|".join(map(re.escape, longest_first))
    return re.compile(rf"\b({names})s?\b|(?<!\w)([$€£])(?! ?\d)", re.IGNORECASE)
