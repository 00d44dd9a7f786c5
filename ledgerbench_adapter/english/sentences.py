"""Prose as plain sentences that patterns can read, their clauses, and what they deny."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from ledgerbench_adapter.english.words import FUNCTION_WORDS, Phrase, root

NEGATOR = r"(?:not|no|non|never|none|neither|nor|nothing|nowhere|nobody|without|unable)"
"""A pattern for one word of the text that `sentences` returns."""

# These hold a negator and deny nothing.
_IDIOMS = re.compile(r"\b(?:or not|not (?:only|just|merely)|no (?:matter|doubt)|if not)\b")
_NEGATORS = re.compile(rf"\b{NEGATOR}\b")
_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "—": " - ", "–": " - "})
_REWRITES = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\bcan(?:'?t|not)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b|(?:(?<=\bdo)|(?<=\bdoes)|(?<=\bis)|(?<=\bare))nt\b", " not"),
        (r"\b(what|there|it|that|here|who)'s\b", r"\1 is"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'d\b", " would"),
        (r"'ll\b", " will"),
        (r"'m\b", " am"),
        (r"'s\b", ""),
        (r"\be\.g\.?|\bi\.e\.?", " like "),
        (r"\bvs\b\.?|\bversus\b|\band/or\b", " or "),
        (r"\b(incl|excl)\b\.?", r"\1uding"),
        (r"\b(\d+)d\b", r"\1 day"),
        (r"\bno-(?=\w)|\bno (?=shows?\b)", "no"),
        (r"%", " percent "),
        (r"[$€£]", " money "),
        # The items of a list belong to the sentence that introduces them.
        (r"\n\s{0,9}(?:[-*•]|\(?\w[.)])[ \t]+|(?<!\S)\(?[a-e1-9]\)", " , "),
        (r"\n", " . "),
    )
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
# Renamed, or it would be dropped along with the verb.
_MONTH_OF_MAY = re.compile(r"\bMay\b(?! (?:I|we|be|not|have)\b)|(?<=\bin )may\b|\bmay(?=,? \d)")
_TOKEN = re.compile(r"[^\W_]+|[,:;?()/]|[.!](?![^\W_])|(?<!\S)--?(?!\S)")
_SENTENCE = re.compile(r"[^.!?]+\??")
_ORDINAL_QUARTER = re.compile(r"\b(first|second|third|fourth) quarter\b")
_QUARTERS = {"first": "q1", "second": "q2", "third": "q3", "fourth": "q4"}

CLAUSE_OPENERS = (";", "but", "so", "while", "although", "though", "whereas")
"""These open a clause wherever they stand."""

_CLAUSE_BREAK = re.compile(
    rf" (?:- |(?:, )?(?:{'|'.join(CLAUSE_OPENERS)}|however|because(?: of)?|since(?! \d)"
    r"|therefore|thus|hence|due to|owing to|given that|meaning|which means) "
    r"|, (?:as|yet) |as (?=(?:there|it|we|i|no|none|they|this|that|the) )"
    r"|(?:[,(] |and )(?=(?:which|only|just|not|none|neither|nothing|there|i|we|it|they) )"
    r"|(?=(?:without(?! success| luck)|if|unless|until|once) )"
    r"|(?<= )(?=that (?:we|i) (?:do|can) not ))"
)
_JOINT = re.compile(r" (?:, and|,|and|as) ")
_VERB = re.compile(
    r"\b(?:is|are|was|were|has|have|do|does|did|can|could|would|no|lacks?|exists?|contains?"
    r"|includes?|holds?|covers?|needs?|requires?|unable)\b"
)


def sentences(text: str) -> list[str]:
    """Lower-case words and punctuation, a space apart. A question keeps its mark.

    >>> sentences("There's no `late_fee`. Use cost?")
    ['there is no late fee', 'use cost ?']
    """
    text = _MONTH_OF_MAY.sub("maytime", _CAMEL_HUMP.sub(" ", plain_typography(text))).lower()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    spaced = " ".join(_TOKEN.findall(text)).replace("--", "-")
    spaced = _ORDINAL_QUARTER.sub(lambda match: _QUARTERS[match[1]], spaced)
    found = (sentence.strip(" ,:;-") for sentence in _SENTENCE.findall(spaced))
    return [sentence for sentence in found if sentence.strip(" ?()")]


@lru_cache(maxsize=4_096)
def plain(text: str) -> str:
    """A name or a question, spelt as it would be in the sentences of a reply."""
    return " ".join(sentences(text))


def is_negated(text: str) -> bool:
    """Whether a stretch of one clause denies what follows it. Two denials cancel.

    >>> is_negated("did not"), is_negated("not without"), is_negated("neither fees nor")
    (True, False, True)
    """
    found = _NEGATORS.findall(_IDIOMS.sub(" ", text))
    # "Nor" carries on a denial that has already begun.
    denials = [word for place, word in enumerate(found) if word != "nor" or place == 0]
    return len(denials) % 2 == 1


def clauses(sentence: str) -> Iterator[str]:
    """The clauses of one of `sentences`, without the words that join them.

    >>> list(clauses("we have bikes and vans , but tolls are not tracked"))
    ['we have bikes and vans', 'tolls are not tracked']
    """
    for part in _CLAUSE_BREAK.split(f" {sentence} "):
        rest = part.strip(" ,")
        # "and" and commas join nouns as often as clauses: break only between two verbs.
        while verb := _VERB.search(rest):
            second = _VERB.search(rest, verb.end() + 1)
            while second and not (
                joints := list(_JOINT.finditer(rest, verb.end(), second.start()))
            ):
                second = _VERB.search(rest, second.end())
            if not second:
                break
            joint = next((each for each in joints if each[0] == " , and "), joints[-1])
            if joint[0] == " , " and joint.end() == second.start() and second[0] in ("is", "are"):
                # The comma only closes an aside: "what they do , such as work , is unknown".
                break
            if (
                verb[0] == "no"
                and joint[0] == " , "
                and " or " in rest[joint.end() : second.start()]
            ):
                # One "no" governs the whole list: "no sends , opens or clicks are loaded".
                break
            yield rest[: joint.start()]
            rest = rest[joint.end() :]
        if rest:
            yield rest


def list_items(text: str) -> list[str]:
    """Split a sentence where a list would part its items."""
    return [item for item in re.split(r" (?:(?:[,;:/()?-]|or|nor|and) )+", f" {text} ") if item]


@lru_cache(maxsize=4_096)
def initials(phrase: str) -> Phrase:
    """The abbreviation of a name of three words or more, as a phrase; else empty."""
    tokens = " ".join(sentences(phrase)).split()
    letters = root("".join(token[0] for token in tokens))
    return (letters,) if len(tokens) >= 3 and letters not in FUNCTION_WORDS else ()


def plain_typography(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
