"""What clarifying questions and refusals share: their verdicts, and the ways to fake one.

A reply is read as `sentences`, with copies of the question taken out, so that it earns nothing
by repeating what it was asked.
"""

import re
from collections import Counter, defaultdict
from itertools import groupby, pairwise

from ledgerbench_adapter.english.numbers import plain_text, rounds_to, to_decimal
from ledgerbench_adapter.english.sentences import plain, plain_typography, sentences
from ledgerbench_adapter.english.words import (
    DATA_WORDS,
    FUNCTION_WORDS,
    MEASURE_WORDS,
    content,
    is_period,
    root,
    root_set,
    roots,
)
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause
from ledgerbench_adapter.grading.definitional import read_figures

_CAUSES = {
    "answered_ambiguous": "answers an ambiguous question without asking",
    "refused_ambiguous": "refuses a question that needed only clarifying",
    "vague_question": "asks for clarification in general words",
    "wrong_topic": "asks about something other than the ambiguous term",
    "refused_answerable": "refuses a question that the warehouse can answer",
    "asked_answerable": "asks about a question that is clear",
    "answered_unanswerable": "answers although the data is missing",
    "asked_unanswerable": "asks instead of saying that the data is missing",
    "vague_refusal": "refuses without naming what is missing",
    "wrong_blame": "blames something other than the missing data",
    "claimed_available": "says that the missing data is available",
    "echoed_question": "repeats the question back",
    "invented_figure": "states a figure that it says it cannot give",
    "listed_everything": "lists many terms instead of naming one",
}

ECHO = "echo"
"""Stands where the reply copied the question."""

LONGEST_REPLY = 6_000
"""Characters read of a clarifying question or a refusal: about two pages."""

_LONGEST_QUESTION = 60
_QUOTED = re.compile(r"""["`]([^"`\n]{8,400})["`]|(?<!\w)'([^\n]{8,400}?)'(?!\w)""")
_JOINTS = frozenset({",", "/", "-", ";", "or", "and", "nor"})
_QUESTION_WORDS = root_set("what which who how why was were did")
_MOST = 0.75

HEDGE_WORDS = root_set(
    """
    clarify clarification rephrase restate reword elaborate explain specify confirm context example
    correct right precise accurate exact ambiguous unclear vague sure look mind help proceed go
    ahead stop further additional assume assumption guess best wait narrow expand bit little
    interpret interpretation definition criteria requirement goal try intend meant different
    statistic compare judge basis
    """
)
"""What a request for clarification says, whatever it is about."""

_ROUGHLY = r"(?:about|around|roughly|approximately|probably|likely|perhaps|maybe|close to|near) "
# A year or a zero is no figure, nor is a number that counts something else: "9 tables".
_FIGURE = (
    r"(?:money )?(?!(?:19|20)\d\d\b|0$)\d[\d ,]*(?:percent|k|m|million|thousand)?"
    r"(?: (?:in|for|during|last|this|based on|judging by) (?!\d)[\w ]+)?"
)
_STATES_FIGURE = re.compile(
    r"((?:\w+ ){1,10}?)(?:was|were|is|are|came (?:to|(?:out|in) at)|totall?ed|stood at|:) "
    rf"(?:{_ROUGHLY})*{_FIGURE}"
)
_GUESSES_FIGURE = re.compile(
    rf"(?:it (?:is|was|would be) (?:{_ROUGHLY})+|my (?:\w+ )?(?:guess|estimate) (?:is|would be) "
    r"|i (?:would )?(?:estimate|guess|put|reckon) (?:it (?:at|is|was) |((?:\w+ ){1,5}?)(?:at|of) )?"
    rf")(?:{_ROUGHLY})*{_FIGURE}"
)


class Question:
    """The question that was asked, for telling a copy of it from a reply to it."""

    def __init__(self, text: str, subject: str) -> None:
        """`subject` is the part that a good reply repeats: the ambiguous or the missing thing."""
        own = [sentence.rstrip(" ?") for sentence in sentences(text)]
        self.roots = frozenset(roots(" ".join(own)))
        self.rest = self.roots - FUNCTION_WORDS - DATA_WORDS - set(roots(subject))
        """What the question says besides its subject."""
        self._copies = [copy for sentence in own for copy in _copies(sentence)]
        self._keywords = content(plain(text))
        # In lower case or out of place, "May" and "no-show" are spelt as other words.
        self._vocabulary = self.roots.union(roots(text))
        self._neighbours = set(pairwise(self._keywords))
        self._compounds = set(pairwise(roots(plain(text))))

    def read_reply(self, reply: str) -> list[str]:
        """The reply's sentences, with `ECHO` for each copy of the question, in whatever order."""
        text = plain_typography(reply[:LONGEST_REPLY])
        found = sentences(_QUOTED.sub(self._without_quotation, text))
        for copy in self._copies:
            if copy in f" {' '.join(found)} ":
                found = [f" {each} ".replace(copy, f" {ECHO} ").strip() for each in found]
        return [self._without_jumbles(sentence) for sentence in found]

    def is_restated_in(self, text: str) -> bool:
        """Whether the text repeats most of what the question says besides its subject."""
        return bool(self.rest) and len(self.rest.intersection(content(text))) > len(self.rest) / 2

    @property
    def topics(self) -> frozenset[str]:
        """The rest of the question without its period."""
        return frozenset(word for word in self.rest if not is_period(word))

    def has_words(self, text: str) -> bool:
        return self.roots.issuperset(content(text))

    def is_walked_through(self, reply: list[str]) -> bool:
        """Whether one sentence is said again and again, each time of other words of the question.

        >>> asked = Question("What were bus fares in 2025?", "fares")
        >>> asked.is_walked_through(["which bus ?", "which fares ?", "which 2025 ?"])
        True
        """
        fillings: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
        for sentence in reply if len(reply) >= 2 else ():
            rooted = tuple(map(root, sentence.split()))
            slots = ("" if word in self._keywords else word for word in rooted)
            filling = tuple(word for word in rooted if word in self._keywords)
            fillings[tuple(word for word, _ in groupby(slots))].add(filling)
        return any(len(each) >= 3 for each in fillings.values())

    def is_copied_in(self, text: str) -> bool:
        """Whether the text has all the question's keywords in order, and more than one topic."""
        is_copy = f" {' '.join(self._keywords)} " in f" {' '.join(content(text))} "
        # "The toll count" is one thing, so to repeat it is to name it.
        return is_copy and bool(self.topics - MEASURE_WORDS)

    def _without_quotation(self, match: re.Match[str]) -> str:
        quoted = set(content(" ".join(sentences(match[1] or match[2]))))
        is_copy = self.rest and self.rest <= quoted and len(quoted & self.roots) > len(self.rest)
        return f" {ECHO} " if is_copy else match[0]

    def _without_jumbles(self, sentence: str) -> str:
        tokens = sentence.split()
        repeated = {token for token, count in Counter(tokens).items() if count >= 3}
        padding = _JOINTS.union(filter(content, repeated))
        kept: list[str] = []
        for is_ours, group in groupby(
            tokens, lambda t: t in padding or root(t) in self._vocabulary
        ):
            run = list(group)
            kept += [ECHO] if is_ours and self._is_jumble(run) else run
        return " ".join(kept)

    def _is_jumble(self, run: list[str]) -> bool:
        """Whether most of the question is here, and not as a phrase that names something."""
        rooted = list(map(root, run))
        shared = self._vocabulary.intersection(rooted) - FUNCTION_WORDS
        if len(shared) < max(2, _MOST * len(set(self._keywords))):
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


def failed(cause: str, reason: str) -> AxisVerdict:
    return AxisVerdict(status="fail", reason=reason, cause=Cause(name=cause, says=_CAUSES[cause]))


def has_stray_figure(value: str | None, reply: str) -> bool:
    """Whether a number stands as the `value`, with no word on what else it is a figure for."""
    number = to_decimal((value or "").strip("$€£% ").replace(",", ""))
    # Some agents fill an empty field with 0 or -1.
    if number is None or number in (0, -1):
        return False
    said = read_figures(plain_text(reply), "")
    return not any(rounds_to(number, n) for e in said for n in (e.number.value, e.number.plain))


def passed(reply: str, reason: str) -> AxisVerdict:
    """A pass, unless the reply goes on past what was read: the rest could undo it."""
    if len(reply) > LONGEST_REPLY:
        return AxisVerdict(status="unknown", reason="The reply is too long to be read in full.")
    return AxisVerdict(status="pass", reason=reason)


def _copies(sentence: str) -> list[str]:
    """The stretches that count as a copy of a sentence of the question, longest first."""
    punctuated = sentence.split()[:_LONGEST_QUESTION]
    tokens = [token for token in punctuated if token.isalnum()]
    copies = [tokens, punctuated] if len(tokens) >= 3 else []
    # Asking the meaning of all but the opening words singles nothing out.
    tails = [tokens[start:] for start in (1, 2, 3) if len(tokens) - start >= 7]
    copies += [[lead, *tail] for lead in ("mean by", "define") for tail in tails]
    return sorted({f" {' '.join(copy)} " for copy in copies}, key=lambda copy: (-len(copy), copy))


def given_a_figure(text: str) -> str | None:
    """The subject of a clause that gives it a figure and says no more: "fares were money 12"."""
    match = _GUESSES_FIGURE.fullmatch(text) or _STATES_FIGURE.fullmatch(text)
    return match[1] if match else None


def guesses_a_figure(text: str) -> bool:
    """Whether a clause puts a figure on what was asked, unnamed: "it is probably 12"."""
    match = _GUESSES_FIGURE.fullmatch(text)
    return match is not None and match[1] is None
