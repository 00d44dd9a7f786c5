"""The one reading of "not", for claims, clarifying questions and refusals alike."""

import re

NEGATOR = r"(?:not|no|non|never|none|neither|nor|nothing|nowhere|nobody|without|unable)"
"""A pattern for one word of the text that `sentences` returns."""

# These hold a negator and deny nothing.
_IDIOMS = re.compile(r"\b(?:or not|not (?:only|just|merely)|no (?:matter|doubt)|if not)\b")
_NEGATORS = re.compile(rf"\b{NEGATOR}\b")


def is_negated(text: str) -> bool:
    """Whether a stretch of one clause denies what follows it. Two denials cancel.

    >>> is_negated("did not"), is_negated("not without"), is_negated("neither fees nor")
    (True, False, True)
    """
    found = _NEGATORS.findall(_IDIOMS.sub(" ", text))
    # "Nor" carries on a denial that has already begun.
    denials = [word for place, word in enumerate(found) if word != "nor" or place == 0]
    return len(denials) % 2 == 1
