"""How a dimension's values, and the rows that have one, are spoken of."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import permutations

from ledgerbench_adapter.english.nouns import head, humanise
from ledgerbench_adapter.english.words import stem, stems, words
from ledgerbench_adapter.project.roles import FLAG_ENDING
from ledgerbench_adapter.suite.personal import look_personal
from ledgerbench_adapter.suite.profile import Value

# "The North region", "the card payment method".
FOLLOWS_ITS_VALUE = frozenset(
    stems(
        "region channel category warehouse tier plan segment department team brand store site "
        "district industry platform division market office branch station product account method "
        "location project campaign group territory zone area line family programme program"
    )
)
# "Overdue loans", "EUR payments", "Visa charges".
_DESCRIBES_ITS_OWNER = frozenset(stems("status currency carrier type kind priority method"))
_PLACES = frozenset(stems("country city county province continent"))
_PLACE_WITH_ARTICLE = re.compile(r"United |(Netherlands|Philippines|UK|US|USA|UAE)$")
_PLACEHOLDERS = frozenset({"", "unknown", "other", "none", "null", "n/a", "na"})
_LONGEST_VALUE = 40


def sayable(values: Sequence[Value]) -> list[Value]:
    """The values that a question can name without doubt, and without naming a person."""
    if look_personal(values):
        return []
    spellings = Counter(spoken_value(value).lower() for value in values)
    return [
        value
        for value in values
        for text in [spoken_value(value)]
        if spellings[text.lower()] == 1
        and text.lower() not in _PLACEHOLDERS
        and len(text) <= _LONGEST_VALUE
        and str(value).isprintable()
        and str(value) == str(value).strip()
    ]


def affirmed(values: Sequence[Value]) -> str | None:
    """Of two values such as "Insured" and "Not insured", the first: they are a yes and a no."""
    for yes, no in permutations(map(str, values), 2) if len(values) == 2 else ():
        if words(yes) and words(no) in (["not", *words(yes)], ["non", *words(yes)]):
            return yes
    return None


def spoken_value(value: Value) -> str:
    return " ".join(str(value).replace("_", " ").split())


def described(things: str, attribute: str, value: Value) -> str:
    """Things with one value of an attribute: "overdue loans", "loans with the purpose "car""."""
    text, kind = spoken_value(value), stem(head(attribute))
    own_words = [word for word in attribute.split() if stem(word.lower()) not in stems(things)]
    if kind in _PLACES and len(own_words) == 1:
        return f"{things} in {'the ' if _PLACE_WITH_ARTICLE.match(text) else ''}{text}"
    if kind in _DESCRIBES_ITS_OWNER and text.replace(" ", "").isalpha():
        if len(own_words) == 1:
            return f"{'successful' if text == 'succeeded' else text} {things}"
        if len(own_words) == 2 and own_words[1] == "type":
            return f"{text} {own_words[0]} {things}"
    return f'{things} with the {" ".join(own_words) or attribute} "{text}"'


def apposed(value: str, noun: str) -> str:
    if not re.fullmatch(r"[\w &/'-]+", value):
        return f'the {noun} "{value}"'
    return f"the {value}" if stems(value)[-1:] == stems(noun)[-1:] else f"the {value} {noun}"


def flagged(things: str, flag: str, is_set: bool) -> str:
    verb, *rest = words(FLAG_ENDING.sub("", flag))
    quality = humanise(" ".join(rest if verb in ("is", "has", "was", "flag") else (verb, *rest)))
    if verb == "has":
        return f"{things} {'with' if is_set else 'without'} {quality}"
    own = " ".join(word for word in quality.split() if stem(word) != stem(head(things))) or quality
    if " " in own:
        return f'{things} {"" if is_set else "not "}flagged as "{quality}"'
    return f"{own} {things}" if is_set else f"non-{own} {things}"
