"""A reply as plain sentences that patterns can read, with copies of the question taken out."""

import math
import re
import unicodedata
from functools import lru_cache
from itertools import combinations

from ledgerbench_adapter.english.roots import Phrase, root, roots
from ledgerbench_adapter.english.wordlists import DATA_WORDS, FUNCTION_WORDS, content, is_period

ECHO = "echo"
"""Stands where the reply copied the question."""

LONGEST_REPLY = 6_000
"""Characters read of a clarifying question or a refusal: about two pages."""

_LONGEST_QUESTION = 60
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
_QUOTED = re.compile(r"""["`]([^"`\n]{8,400})["`]|(?<!\w)'([^\n]{8,400}?)'(?!\w)""")
_OPENS_QUESTION = re.compile(
    r"(?:what|which|who|how|when|where|why|is|are|was|were|do|does|did|can|could|show|give|tell"
    r"|list|find|calculate|compute|report|please|i|in|for|on|by|as|at|of)\b"
)
# A stretch of the question with one of these is the asking, not just the name of its subject.
_FRAME = frozenset(
    ["what", "which", "who", "how", "where", "was", "were", "did", "me", "i", "you", "list", "show"]
)
_ORDINAL_QUARTER = re.compile(r"\b(first|second|third|fourth) quarter\b")
_QUARTERS = {"first": "q1", "second": "q2", "third": "q3", "fourth": "q4"}


def sentences(text: str) -> list[str]:
    """Lower-case words and punctuation, a space apart. A question keeps its mark.

    >>> sentences("There's no `late_fee`. Use cost?")
    ['there is no late fee', 'use cost ?']
    """
    text = _MONTH_OF_MAY.sub("maytime", _CAMEL_HUMP.sub(" ", _plain(text))).lower()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    spaced = " ".join(_TOKEN.findall(text)).replace("--", "-")
    spaced = _ORDINAL_QUARTER.sub(lambda match: _QUARTERS[match[1]], spaced)
    found = (sentence.strip(" ,:;-") for sentence in _SENTENCE.findall(spaced))
    return [sentence for sentence in found if sentence.strip(" ?()")]


class Question:
    """The question that was asked, for telling a copy of it from a reply to it."""

    def __init__(self, text: str, subject: str) -> None:
        """`subject` is the part that a good reply repeats: the ambiguous or the missing thing."""
        own = [sentence.rstrip(" ?") for sentence in sentences(text)]
        self.roots = frozenset(roots(" ".join(own)))
        self.rest = self.roots - FUNCTION_WORDS - DATA_WORDS - set(roots(subject))
        """What the question says besides its subject."""
        self._copies = [copy for sentence in own for copy in _copies(sentence, self.rest)]

    def read_reply(self, reply: str) -> list[str]:
        """The reply's sentences, with `ECHO` for each copy or quotation of the question."""
        found = sentences(_QUOTED.sub(self._without_quotation, _plain(reply[:LONGEST_REPLY])))
        for copy in self._copies:
            if copy in f" {' '.join(found)} ":
                found = [f" {each} ".replace(copy, f" {ECHO} ").strip() for each in found]
        return found

    def is_restated_in(self, text: str) -> bool:
        """Whether the text repeats most of what the question says besides its subject."""
        return bool(self.rest) and len(self.rest.intersection(content(text))) > len(self.rest) / 2

    @property
    def topics(self) -> frozenset[str]:
        """The rest of the question without its period."""
        return frozenset(word for word in self.rest if not is_period(word))

    def _without_quotation(self, match: re.Match[str]) -> str:
        quoted = set(content(" ".join(sentences(match[1] or match[2]))))
        is_copy = self.rest and self.rest <= quoted and len(quoted & self.roots) > len(self.rest)
        return f" {ECHO} " if is_copy else match[0]


def list_items(text: str) -> list[str]:
    """Split a sentence where a list would part its items."""
    return [item for item in re.split(r" (?:(?:[,;:/()?-]|or|nor|and) )+", f" {text} ") if item]


def is_word_salad(sentence: str) -> bool:
    """Whether a sentence is a heap of words: a list of "what, of, the", or nouns without end."""
    single = [item for item in sentence.split(" , ") if " " not in item]
    if len(single) >= 4 and sum(not content(item) for item in single) >= 2:
        return True
    run: set[str] = set()
    for token in sentence.split():
        if not token.isalnum() or root(token) in FUNCTION_WORDS:
            run = set()
        elif root(token) not in DATA_WORDS:
            run.add(token)
        if len(run) >= 9:
            return True
    return False


@lru_cache(maxsize=4_096)
def initials(phrase: str) -> Phrase:
    """The abbreviation of a name of three words or more, as a phrase; else empty."""
    tokens = " ".join(sentences(phrase)).split()
    letters = root("".join(token[0] for token in tokens))
    return (letters,) if len(tokens) >= 3 and letters not in FUNCTION_WORDS else ()


def _copies(sentence: str, rest: frozenset[str]) -> list[str]:
    """The stretches that count as a copy of a sentence of the question, longest first."""
    punctuated = sentence.split()[:_LONGEST_QUESTION]
    tokens = [token for token in punctuated if token.isalnum()]
    copies = [tokens, punctuated] if len(tokens) >= 3 and _OPENS_QUESTION.match(sentence) else []
    shortest = max(5, min(8, math.ceil(0.7 * len(tokens))))
    for form in (tokens, punctuated):
        for start, end in combinations(range(len(form) + 1), 2):
            if end - start >= shortest and not _FRAME.isdisjoint(form[start:end]):
                copies.append(form[start:end])
    # Asking the meaning of all but the opening words singles nothing out.
    tails = [tokens[start:] for start in (1, 2, 3) if len(tokens) - start >= 7]
    copies += [[lead, *tail] for lead in ("mean by", "define") for tail in tails]
    keywords = [token for token in tokens if content(token)]
    if len(rest.intersection(map(root, keywords))) >= 2 and len(keywords) <= len(tokens) - 3:
        copies.append(keywords)
    return sorted({f" {' '.join(copy)} " for copy in copies}, key=lambda copy: (-len(copy), copy))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
