"""Replies that are made of the question's own words, in whatever order."""

from collections import Counter, defaultdict
from functools import lru_cache
from itertools import chain, groupby, pairwise

from ledgerbench_adapter.english.roots import root, root_set, roots
from ledgerbench_adapter.english.sentences import ECHO, Question, sentences
from ledgerbench_adapter.english.wordlists import FUNCTION_WORDS, content

_JOINTS = frozenset({",", "/", "-", ";", "or", "and", "nor"})
_QUESTION_WORDS = root_set("what which who how why was were did")
_MOST = 0.75


@lru_cache(maxsize=4_096)
def plain(text: str) -> str:
    """A name or a question, spelt as it would be in the sentences of a reply."""
    return " ".join(sentences(text))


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
