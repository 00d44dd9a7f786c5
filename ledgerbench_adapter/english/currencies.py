"""Currencies, by code and by name."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter

from babel.core import get_global
from babel.numbers import get_currency_name, get_territory_currencies

# A bare name means the currency that most people take it for.
_NICKNAMES = {"dollar": "USD", "pound": "GBP", "sterling": "GBP", "yen": "JPY", "rupee": "INR"}
_SYMBOLS = {"$": "USD", "€": "EUR", "£": "GBP"}
# These are codes too, but far more often words, or abbreviations as in `shp_dt` and `weight_kgs`.
_FALSE_FRIENDS = frozenset(
    {
        *("all", "top", "try", "pen", "cup", "mad", "bob", "gel", "sos", "mop", "bam", "yer"),
        *("shp", "kgs", "ttd", "crc", "cdf", "btn", "bsd", "scr", "ssp", "stn", "mnt", "mdl"),
        *("wst", "cve", "amd", "dop", "ern", "sle", "srd", "tmt", "sdg", "mru", "irr", "htg"),
    }
)
CURRENCY_CODES = (
    frozenset(
        code.lower()
        for territory in get_global("territory_currencies")
        for code in get_territory_currencies(territory)
    )
    - _FALSE_FRIENDS
)
"""Those in use today, in lower case."""
CURRENCY_CODE = "|".join(sorted(CURRENCY_CODES))
"""A pattern for any of them."""
CURRENCY_SIGNS = "$€£¥₹₩₽₺₪"
CURRENCY_NOUN = (
    r"(?:\w+ )?dollars?|euros?|pounds|sterling|yen|francs|z[lł]oty|rupees|pesos|kron[aeo]r?|yuan"
    r"|rand|reais"
)
"""A pattern for what people call money, whichever country's it is."""

_DOLLARS = ("usd", "cad", "aud", "nzd", "sgd", "hkd", "mxn", "brl")
_MAY_MEAN: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("$", "dollar", "dollars"), _DOLLARS),
    **dict.fromkeys(("€", "euro", "euros"), ("eur",)),
    "£": ("gbp",),
    "¥": ("jpy", "cny"),
    "₹": ("inr",),
}
_MEANINGS = {code: (code,) for code in CURRENCY_CODES} | _MAY_MEAN
_SIGN_OR_WORD = re.compile(r"[$€£¥₹]|[a-z]+")


def possible_currencies(text: str) -> frozenset[str]:
    """The codes of the currencies that `text` may mean: "$" is any dollar."""
    found = _MEANINGS.keys() & _SIGN_OR_WORD.findall(text.lower())
    return frozenset(code for each in found for code in _MEANINGS[each])


def find_currencies(text: str) -> Iterator[tuple[tuple[int, int], str]]:
    """Each currency that `text` names, with its place.

    >>> [code for _, code in find_currencies("From euros to US dollars, not GBP")]
    ['EUR', 'USD', 'GBP']
    """
    for found in _pattern().finditer(text):
        yield found.span(), _names()[(found[1] or found[2]).lower()]


@cache
def _names() -> dict[str, str]:
    codes = {code: code.upper() for code in CURRENCY_CODES}
    names = {get_currency_name(code, locale="en").lower(): code for code in codes.values()}
    return codes | names | _NICKNAMES | _SYMBOLS | {"pounds sterling": "GBP"}


@cache
def _pattern() -> re.Pattern[str]:
    longest_first = sorted(_names(), key=lambda name: (name[0], -len(name), name))
    # By first letter, or each of some 300 names would be tried at every word.
    names = "|".join(
        f"{re.escape(letter)}(?:{'|'.join(re.escape(name[1:]) for name in group)})"
        for letter, group in groupby(longest_first, itemgetter(0))
    )
    return re.compile(rf"\b({names})s?\b|(?<!\w)([$€£])(?! ?\d)", re.IGNORECASE)
