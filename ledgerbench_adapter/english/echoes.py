"""Replies that are made of the question's own words, in whatever order."""

import math
import re
from collections import Counter, defaultdict
from itertools import chain, combinations, groupby, pairwise

from ledgerbench_adapter.english.sentences import plain, plain_typography, sentences
from ledgerbench_adapter.english.words import (
    DATA_WORDS,
    FUNCTION_WORDS,
    content,
    is_period,
    root,
    root_set,
    roots,
)

ECHO = "echo"
"""Stands where the reply copied the question."""

LONGEST_REPLY = 6_000
"""Characters read of a clarifying question or a refusal: about two pages."""

_LONGEST_QUESTION = 60
_QUOTED = re.compile(r"""["`]([^"`\n]{8,400})["`]|(?<!\w)'([^\n]{8,400}?)'(?!\w)""")
_OPENS_QUESTION = re.compile(
    r"(?:what|which|who|how|when|where|why|is|are|was|were|do|does|did|can|could|show|give|tell"
    r"|list|find|calculate|compute|report|please|i|in|for|on|by|as|at|of)\b"
)
# A stretch of the question with one of these is the asking, not just the name of its subject.
_FRAME = frozenset(
    ["what", "which", "who", "how", "where", "was", "were", "did", "me", "i", "you", "list", "show"]
)
_JOINTS = frozenset({",", "/", "-", ";", "or", "and", "nor"})
_QUESTION_WORDS = root_set("what which who how why was were did")
_MOST = 0.75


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
        found = sentences(
            _QUOTED.sub(self._without_quotation, plain_typography(reply[:LONGEST_REPLY]))
        )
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


class AskedQuestion(Question):
    """A question that knows its own words when they come back reordered or one at a time."""

    def __init__(self, text: str, subject: str) -> None:
        super().__init__(text, subject)
        self._keywords = content(plain(text))
        # In lower case or out of place, "May" and "no-show" are spelt as other words.
        self._vocabulary = self.roots.union(roots(text))
        self._subject = content(plain(subject))
        self._neighbours = set(pairwise(self._keywords))
        self._compounds = set(pairwise(roots(plain(text))))

    def read_reply(self, reply: str) -> list[str]:
        return [self._without_jumbles(sentence) for sentence in super().read_reply(reply)]

    def has_words(self, text: str) -> bool:
        return self.roots.issuperset(content(text))

    def is_walked_through(self, reply: list[str]) -> bool:
        """Whether one sentence is said again and again, each time of other words of the question.

        >>> asked = AskedQuestion("What were bus fares in 2025?", "fares")
        >>> asked.is_walked_through(["which bus ?", "which fares ?", "which 2025 ?"])
        True
        """
        fillings: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
        for sentence in reply if len(reply) >= 2 else ():
            rooted = tuple(map(root, sentence.split()))
            slots = ("" if word in self._keywords else word for word in rooted)
            filling = tuple(word for word in rooted if word in self._keywords)
            fillings[tuple(word for word, _ in groupby(slots))].add(filling)
        return any(
            len(each) >= 3
            or (len(each) == 2 and all(each) and bool(self.rest) and self.rest <= {*chain(*each)})
            for each in fillings.values()
        )

    def is_run_through(self, text: str) -> bool:
        """Whether one unbroken stretch of the text holds the subject and all the other topics."""
        runs = (set(run) for _, run in groupby(roots(text), self._vocabulary.__contains__))
        topics = self.topics
        return any(run >= topics and not run.isdisjoint(self._subject) for run in runs)

    def is_copied_in(self, text: str) -> bool:
        """Whether the text has all the question's keywords in order, and more than one topic."""
        return (
            bool(self.topics) and f" {' '.join(self._keywords)} " in f" {' '.join(content(text))} "
        )

    def _without_jumbles(self, sentence: str) -> str:
        tokens = sentence.split()
        if not self._is_mostly_in(set(map(root, tokens))):
            return sentence
        repeated = {token for token, count in Counter(tokens).items() if count >= 3}
        padding = _JOINTS.union(filter(content, repeated))
        kept: list[str] = []
        for is_ours, group in groupby(
            tokens, lambda t: t in padding or root(t) in self._vocabulary
        ):
            run = list(group)
            kept += [ECHO] if is_ours and self._is_jumble(run) else run
        return " ".join(kept)

    def _is_mostly_in(self, found: set[str]) -> bool:
        shared = found & self._vocabulary - FUNCTION_WORDS
        return len(shared) >= max(2, _MOST * len(set(self._keywords)))

    def _is_jumble(self, run: list[str]) -> bool:
        """Whether most of the question is here, and not as a phrase that names something."""
        rooted = list(map(root, run))
        if not self._is_mostly_in(set(rooted)):
            return False
        if self.roots.issubset(rooted) and not self.roots.isdisjoint(_QUESTION_WORDS):
            return True
        keywords = [
            (place, word)
            for place, word in enumerate(rooted)
            if word in self._vocabulary and word not in FUNCTION_WORDS
        ]
        listed = moved = 0
        for (start, first), (end, second) in pairwise(keywords):
            if not self._vocabulary.issuperset(rooted[start:end]):
                listed += 1
            elif (first, second) not in (self._compounds if end == start + 1 else self._neighbours):
                moved += 1
        gaps = len(keywords) - 1
        return (listed == gaps and bool(self.rest)) or listed + moved >= max(2, gaps / 2)
