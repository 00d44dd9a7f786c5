"""Wording that every report shares, and making anyone's text safe to show."""

import re

# Control characters, those that XML forbids, and those that reorder the text around them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    r"""Spell out each character that a terminal would obey or an XML parser reject.

    >>> print(printable("\x1b[2Jdone"))
    \x1b[2Jdone
    """
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"


def percent(share: float | None) -> str:
    """A share to one decimal, which reads 0% or 100% only when it is exactly that.

    >>> [percent(share) for share in (0.25, 1 / 3, 0.9999, None)]
    ['25%', '33.3%', '99.9%', 'n/a']
    """
    if share is None:
        return "n/a"
    shown = share if share in (0, 1) else min(max(share, 0.001), 0.999)
    return f"{shown * 100:.1f}".removesuffix(".0") + "%"


def score_label(name: str) -> str:
    return {"business_correct": "business-correct", "ran_fine": "ran fine"}.get(name, name)
