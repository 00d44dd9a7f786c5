"""Which words can stand for the values of a column, going by its name and description."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from typing import Any

from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.states import OPPOSITES, SAME_STATES
from ledgerbench_adapter.language.roots import Phrase, root, roots
from ledgerbench_adapter.language.synonyms import synonym_roots
from ledgerbench_adapter.language.words import words
from ledgerbench_adapter.project.model import Column
from ledgerbench_adapter.sql.effects.filters import is_flag, is_numeric, is_temporal
from ledgerbench_adapter.sql.effects.terms import ColumnKey

EXACT, SYNONYM, HINT = 3, 2, 1
_FUNCTION_ROOTS = frozenset(map(root, english.FUNCTION_WORDS))
_NEGATIVE = re.compile(r"\b(?:false|no|0|not|otherwise|unless|exclud\w+|never)\b", re.IGNORECASE)
_CEASED = re.compile(r"\s*(true|false)\b.*\bno longer (?:be |in |on )?(\w+)", re.IGNORECASE)
_RATHER_THAN = re.compile(r"\b(?:rather than|instead of|as opposed to) (.+)")
# In "true if the visit was free", every row is a visit.
_ROW_ITSELF = re.compile(r"(?:(?<=if )|(?<=when ))(?:the|this) \w+(?= (?:was|is) )")
_REMOVED_FROM = re.compile(r"\b(?:(?:withdrawn|removed|dropped|retired|deleted) from|without) (.+)")
_TRUE_FOR = re.compile(r"true for (.+)", re.IGNORECASE)
_UNREAL, _REAL = SAME_STATES[roots("test")], OPPOSITES[roots("test")]
_SUBJECT = re.compile(r"^(?:it|they|the \w+) (?:(?:is|are|was|were|has been) )?")
# "Surgery" gives "surgical".
_DERIVES = re.compile(r"([a-z]{3,}?[^aeiou])(?:ery|y)")
_NUMBER_MEANS = re.compile(r"(?:^|[.;,] )(?:(\w+) )?(\d{1,4}) (?:is|=|means) (?:the |an? )?(\w+)")
_THE_REST = re.compile(
    r"(?i)\b(?:others|the rest|(?:any|every)thing else) (?:is|are) ([a-z-]+)(?:[.;]|$)"
)
_NOUN_ENDINGS = {
    "nded": "nsion",
    "uded": "usion",
    "mitted": "mission",
    "erted": "ersion",
    "olved": "olution",
    "scribed": "scription",
    "eemed": "emption",
    "eem": "emption",
    "oked": "ocation",
}
_SEXES = {"f": "female", "w": "female", "m": "male"}
_MAX_DESCRIBED_VALUES = 30
_WHEN_NULL = re.compile(
    r"\b(?:null|empty|blank) (while|for|on|if|when|until|unless)\b([^.;]*)", re.IGNORECASE
)
_NEVER = re.compile(r"\b(?:no|not|never|nothing)\b")


@dataclass(frozen=True)
class Sense:
    """A phrase may mean the rows where a column has, or has not, one of these values."""

    column: ColumnKey
    values: tuple[Any, ...]
    strength: int = EXACT
    negated: bool = False


def column_senses(
    key: ColumnKey, column: Column, nouns: frozenset[str], named: list[str], about: str
) -> Iterator[tuple[Phrase, Sense]]:
    """`nouns` and `about` are the table's; `named` are values that metrics compare it with."""
    if is_flag(column):
        return _flag_senses(key, column, nouns)
    if is_temporal(column):
        return _event_senses(key, column, nouns)
    if column.name in ("currency", "currency_code", "ccy"):
        named = [*named, *(code for code in ("USD", "EUR", "GBP") if code not in named)]
    listed = _value_senses(key, column, column.accepted_values or _listed(column) + named, nouns)
    numbered = _number_senses(key, column, about) if is_numeric(column) else ()
    return chain(listed, numbered, _null_senses(key, column, nouns))


def abbreviates(code: str, word: str) -> bool:
    """As CANC and CNCL do "cancelled"."""
    letters = code.lower()
    if not (code.isupper() and code.isalpha() and 3 <= len(code) < len(word)):
        return False
    if re.search("[aeiou]", letters[1:]):
        return word.startswith(letters)
    return re.match("[a-z]{0,3}".join(letters), word) is not None


@lru_cache(maxsize=16_384)
def content(text: str) -> Phrase:
    """The roots of the words that carry meaning."""
    return tuple(root(word) for word in words(text) if word not in english.FUNCTION_WORDS)


@lru_cache(maxsize=4_096)
def value_phrases(value: str) -> tuple[tuple[Phrase, int], ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", value)
    phrase = content(value) or roots(value)
    if english.GENERIC.issuperset(phrase) or words(value)[-1:] in (["in"], ["out"]):
        phrase = roots(value)
    found = dict.fromkeys(
        (phrase, roots(value), roots(spaced), roots("".join(words(value)))), EXACT
    )
    for other in SAME_STATES.get(roots(value), ()):
        found.setdefault(other, SYNONYM)
    if len(phrase) == 2 and value.lower().endswith("ed"):
        found.setdefault(phrase[::-1], SYNONYM)
    for other in _nouns_for(value):
        found.setdefault(other, SYNONYM)
    if derived := _DERIVES.fullmatch(value.lower()):
        for ending in ("ical", "al"):
            found.setdefault(roots(derived[1] + ending), SYNONYM)
    if value.lower() in ("north", "south", "east", "west"):
        found.setdefault(roots(f"{value}ern"), SYNONYM)
    if pattern := english.CURRENCIES.get(value.lower()):
        for name in re.findall(r"(?<![ \\.])\b[a-z]{3,}(?=s\?|\||$)", pattern):
            found.setdefault(roots(name.removesuffix("s")), HINT)
    for other in synonym_roots(phrase):
        found.setdefault(other, HINT)
    for part in phrase if len(phrase) > 1 else ():
        for other in ((part,), *SAME_STATES.get((part,), ())):
            if (
                part not in english.GENERIC | _FUNCTION_ROOTS | {"no", "not", "non"}
                and not part.isdigit()
            ):
                found.setdefault(other, HINT)
    return tuple((phrase, strength) for phrase, strength in found.items() if phrase)


def _nouns_for(state: str) -> list[Phrase]:
    """Those that stemming does not reach, as "suspension" for "suspended"."""
    word = state.lower()
    return [
        roots(word.removesuffix(ending) + noun)
        for ending, noun in _NOUN_ENDINGS.items()
        if word.endswith(ending) and len(word) > len(ending) + 2
    ]


def _value_senses(
    key: ColumnKey, column: Column, values: Sequence[str], nouns: frozenset[str]
) -> Iterator[tuple[Phrase, Sense]]:
    grouped: dict[tuple[Phrase, int], list[str]] = {}
    for value in values:
        glosses = [
            (phrase, max(strength - 1, HINT))
            for text in _glosses(value, column)
            for phrase, strength in value_phrases(_SUBJECT.sub("", text))
        ]
        glosses += [((word,), HINT) for word in _said_of(value, values, column) - nouns]
        for entry in (*value_phrases(value), *glosses):
            grouped.setdefault(entry, []).append(value)
    if rest := _THE_REST.search(column.description):
        spoken = set(content(column.description[: rest.start()]))
        others = [each for each in values if not spoken.issuperset(content(each))]
        if 0 < len(others) < len(values):
            grouped.setdefault((roots(rest[1]), SYNONYM), others)
    for (phrase, strength), meant in grouped.items():
        yield phrase, Sense(key, tuple(dict.fromkeys(meant)), strength)


def _number_senses(key: ColumnKey, column: Column, about: str) -> Iterator[tuple[Phrase, Sense]]:
    """As "Rank 1 is the main one" gives, in the column's description or its table's."""
    own = _NUMBER_MEANS.findall(column.description.lower())
    named = [each for each in _NUMBER_MEANS.findall(about.lower()) if each[0] in words(column.name)]
    for _, number, word in own + named:
        for phrase in (roots(word), *SAME_STATES.get(roots(word), ())):
            yield phrase, Sense(key, (Decimal(number),), SYNONYM)
        for phrase in OPPOSITES.get(roots(word), ()):
            yield phrase, Sense(key, (Decimal(number),), SYNONYM, negated=True)


def _glosses(value: str, column: Column) -> Iterator[str]:
    """A code's meaning, as in "A is active", "A = active" or "active (A)"."""
    if value.lower() in _SEXES and {"sex", "gender"}.intersection(words(column.name)):
        yield _SEXES[value.lower()]
    description = column.description
    if value not in description:
        return
    code = rf"(?<!\w)['\"`]?{re.escape(value)}['\"`]?"
    meaning = r"([\w -]{2,40}?)(?=[,.;)]| and | or |$)"
    link = r"(?: (?:is|means|for|stands for|if|when|marks|denotes|indicates) | ?[=:(] ?| - )"
    paired = re.findall(code + link + r"(\w+ and \w+ \w+)(?=[,.;)]|$)", description)
    yield from paired or re.findall(code + link + meaning, description)
    yield from re.findall(rf"(?:^|[,.;:] | or | and )([\w -]{{2,30}}) \({code}\)", description)


def _said_of(value: str, values: Sequence[str], column: Column) -> set[str]:
    """The words of a remark about this value alone, as in "A void bill was withdrawn"."""
    found: set[str] = set()
    if len(values) > _MAX_DESCRIBED_VALUES:
        return found
    for part in re.split(r"[.;]", column.description.lower()):
        named = [each for each in values if re.search(rf"\b{re.escape(each.lower())}\b", part)]
        if named == [value] and len(value) > 2:
            found.update(content(_NEGATIVE.split(part)[0]))
    return found - english.GENERIC - set(content(column.name)) - {"mean"}


def _listed(column: Column) -> list[str]:
    """Values that a description lists, for a column with no `accepted_values`."""
    if is_numeric(column):
        return []
    quoted = re.findall(r"(?<!\w)['\"`]([\w -]{1,30})['\"`]", column.description)
    unglossed = re.sub(r" \([^()]*\)", "", column.description)
    listed = re.search(r"(?:[\w-]{1,30}, ){1,30}[\w-]+(?:,? or [\w-]+)?", unglossed)
    plain = re.split(r",? or |, ", listed[0]) if listed else []
    for sentence in re.split(r"[.:;]", unglossed):
        items = re.split(r",? or |, ", sentence.strip())
        if len(items) > 2 and " or " in sentence and all(0 < len(words(e)) <= 2 for e in items):
            plain = items
    return quoted or (plain if len(plain) > 2 else [])


def _flag_senses(
    key: ColumnKey, column: Column, nouns: frozenset[str]
) -> Iterator[tuple[Phrase, Sense]]:
    name = content(" ".join(w for w in words(column.name) if w not in english.FLAG_AFFIXES))
    core = tuple(word for word in name if word not in nouns | english.GENERIC) or name
    spelt = roots(column.name.removeprefix("is_"))
    for phrase in {name, core, spelt}:
        yield phrase, Sense(key, (True,))
    for phrase in SAME_STATES.get(core, set()) | SAME_STATES.get(spelt, set()):
        yield phrase, Sense(key, (True,), SYNONYM)
    for phrase in _nouns_for(column.name.removeprefix("is_")):
        yield phrase, Sense(key, (True,), SYNONYM)
    states = {core, spelt}
    if not states & OPPOSITES.keys():
        states = SAME_STATES.get(core, set())
    if re.match(r"false (?:once|after)\b", column.description, re.IGNORECASE):
        states = {*states, roots("active")}
    if roots("active") in states:
        yield from ((roots(word), Sense(key, (True,), HINT)) for word in ("current", "active"))
    for phrase in {each for state in states for each in OPPOSITES.get(state, ())}:
        yield phrase, Sense(key, (False,), SYNONYM)
    for word in core if len(core) > 1 else ():
        yield (word,), Sense(key, (True,), HINT)
    for part in re.split(r"[.;]|,(?= *(?:false|true|not|who|which)\b)", column.description)[:2]:
        negations = len(_NEGATIVE.findall(part))
        if ceased := _CEASED.match(part):
            # "True for plans that are no longer sold": those that are sold have it false.
            yield (root(ceased[2]),), Sense(key, (ceased[1].lower() == "false",), HINT)
        if negations > bool(re.match(r"\s*(?:false|no|0)\b", part, re.IGNORECASE)):
            continue
        # What is "dropped from the range" has left it, so being in the range is the opposite.
        left = content(found[1]) if (found := _REMOVED_FROM.search(part)) else ()
        left += content(found[1]) if (found := _RATHER_THAN.search(part)) else ()
        for word in content(_NEGATIVE.sub("", _ROW_ITSELF.sub("", part))):
            if word not in english.GENERIC and word not in name:
                state = bool(negations) == (word in left)
                yield (word,), Sense(key, (state,), HINT)
                if (word,) in _UNREAL:
                    yield from ((each, Sense(key, (state,), HINT)) for each in _UNREAL)
                    yield from ((each, Sense(key, (not state,), HINT)) for each in _REAL)
        if not negations and (found := _TRUE_FOR.match(part)):
            yield from ((each, Sense(key, (True,), SYNONYM)) for each in _pairs(found[1], nouns))


def _pairs(text: str, nouns: frozenset[str]) -> list[Phrase]:
    """The name that a description opens with: "sister companies", of "... of our own group"."""
    pair = words(text)[:2]
    is_name = len(pair) == 2 and english.FUNCTION_WORDS.isdisjoint(pair)
    is_own = is_name and root(pair[0]) not in nouns | english.GENERIC and pair[1].endswith("s")
    return [roots(" ".join(pair))] if is_own and root(pair[1]) not in nouns else []


def _event_senses(
    key: ColumnKey, column: Column, nouns: frozenset[str]
) -> Iterator[tuple[Phrase, Sense]]:
    """A row is "deleted" where `deleted_at` is not NULL."""
    event = tuple(word for word in content(column.name) if word not in english.DATE_WORDS)
    if column.not_null or nouns.issuperset(event):
        return
    strength = SYNONYM if "null" in column.description.lower() or event == ("delet",) else HINT
    for phrase in (event, *SAME_STATES.get(event, ())):
        yield phrase, Sense(key, (None,), strength, negated=True)
    ends = column.name.endswith("_to") or event in (("end",), ("close",), ("resolv",))
    for phrase in (("current",), ("open",), ("activ",)) if ends else ():
        yield phrase, Sense(key, (None,), HINT)
    yield from _null_senses(key, column, nouns)


def _null_senses(
    key: ColumnKey, column: Column, nouns: frozenset[str]
) -> Iterator[tuple[Phrase, Sense]]:
    """Given "NULL while unsolved" or "NULL until solved", a solved row is one with a value."""
    for link, text in _WHEN_NULL.findall(column.description):
        is_reversed = (link.lower() in ("until", "unless")) != bool(_NEVER.search(text))
        said = [word for word in words(_NEVER.sub("", text)) if word not in english.FUNCTION_WORDS]
        for word in said:
            is_state = word.endswith(("ed", "id"))
            if root(word) in english.GENERIC | nouns or (is_reversed and not is_state):
                continue
            strength = SYNONYM if is_state and len(said) == 1 else HINT
            yield (root(word),), Sense(key, (None,), strength, is_reversed)
            if word.startswith("un") and is_state and word not in english.NULL_WORDS:
                yield (root(word[2:]),), Sense(key, (None,), strength, not is_reversed)
