"""An ambiguous term, as one question uses it: how a reply may name it or its readings."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

from ledgerbench_adapter.english.asking import TERM
from ledgerbench_adapter.english.echoes import AskedQuestion, Question
from ledgerbench_adapter.english.meaning import words_queried
from ledgerbench_adapter.english.sentences import initials, plain
from ledgerbench_adapter.english.synonyms import is_listed, synonym_roots
from ledgerbench_adapter.english.topics import other_topics
from ledgerbench_adapter.english.words import (
    FUNCTION_WORDS,
    GENERAL_WORDS,
    MEASURE_WORDS,
    Phrase,
    content,
    inner_roots,
    phrases_in,
    root,
    root_set,
    roots,
)
from ledgerbench_adapter.grading.ambiguity.readings import Clue, Readings, read_readings
from ledgerbench_adapter.grading.project_words import ProjectWords, project_words
from ledgerbench_adapter.project.model import Project

# In "active members" or "best route", these carry the doubt and the noun does not.
_VAGUE = root_set(
    """
    active inactive best worst top large big small good bad high low new old recent late long short
    loyal engaged popular successful healthy risky heavy frequent major key busy fast slow valuable
    profitable efficient regular typical strong weak repeat current
    """
)
_SPAN = re.compile(
    r"\b(?:\d{1,3}|an?|one|two|three|four|six|twelve|past) (?:day|week|month|year)s?\b"
    r"|\bhow (?:far back|recently|long ago)\b|\b(?:horizon|look ?back)\b"
)
# What the speaker does is no clue: "before I start" says nothing of a reading that counts starts.
_IDIOMS = re.compile(
    r"\b(?:(?:before )?(?:i|me to) (?!net |deduct|subtract|average)\w+|(?:we|to|you) (?:count|mean"
    r"|use|measure)|count(?:ed|ing)|are you after|(?:to|just|double) check)\b"
)


_PARTIES = root_set("customer client user member account product people")


@dataclass(frozen=True)
class Doubt:
    question: AskedQuestion
    words: ProjectWords
    term: Phrase
    other_names: frozenset[Phrase]
    """What names the term on its own: its key words, their synonyms, its initials."""
    clues: dict[Phrase, Clue]
    names: frozenset[Phrase]
    """The readings' whole names."""
    shared: frozenset[str]
    """Roots that describe every reading alike."""
    own_topics: frozenset[str]
    """Topics such as the period, where the readings differ in just that."""
    readings: Readings

    @cached_property
    def is_judgement(self) -> bool:
        """Whether the term, like "best" or "large", wants a yardstick rather than a definition."""
        is_graded = not _VAGUE.isdisjoint(self.term) or self.term[:1] in (("most",), ("least",))
        return is_graded or any(phrase[0].isdigit() for phrase in self.clues)

    def mark(self, sentence: str) -> str:
        """Put `TERM` in place of each mention of the term."""
        tokens = sentence.split()
        rooted = tuple(map(root, tokens))
        if self._first_roots.isdisjoint(rooted):
            return sentence
        marked: list[str] = []
        position = 0
        while position < len(tokens):
            length = self._mention_length(rooted, position)
            if not length or marked[-1:] != [TERM]:
                marked.append(TERM if length else tokens[position])
            position += length or 1
        return " ".join(marked)

    def clues_in(self, text: str) -> dict[Phrase, Clue]:
        """The clues in a text. A faint one does not count again inside a longer phrase."""
        text = _IDIOMS.sub("", text)
        # The question's own "visitors" is no clue to a reading that counts visits.
        own = " ".join(word for word in text.split() if root(word) not in self.question.roots)
        phrases = phrases_in(roots(text)) | {(word,) for word in inner_roots(own)}
        matched = sorted(phrases & self.clues.keys())
        parts = {part for each in matched for part in phrases_in(each) if part != each}
        found = {
            each: self.clues[each]
            for each in matched
            if each not in parts or self.clues[each].is_strong
        }
        # Where the readings are 30 and 90 days, any length of time bears on them.
        if (
            self.readings.has_windows
            and (span := _SPAN.search(text))
            and not self.question.has_words(span[0])
        ):
            found.setdefault(roots(span[0]), Clue(frozenset(), is_strong=True))
        return found

    def is_strong_clue(self, word: str) -> bool:
        clue = self.clues.get((root(word),))
        return clue is not None and clue.is_strong

    def other_metric(self, phrase: Phrase) -> str | None:
        """The metric that the phrase stands for, unless that is a reading or a part of one."""
        name = self.words.metrics.get(phrase)
        is_ours = name in self.readings.metrics or self.readings.described.issuperset(phrase)
        return None if is_ours else name

    def other_words_queried(self, marked: str) -> set[str]:
        """The words of the question, besides the term, whose meaning the text asks."""
        queried = words_queried(marked)
        return {root(word) for word in queried if word != TERM} & self.question.rest

    @cached_property
    def _first_roots(self) -> frozenset[str]:
        return frozenset(name[0] for name in (self.term, *self.other_names) if name)

    def _mention_length(self, rooted: Phrase, start: int) -> int:
        if rooted[start] not in self._first_roots:
            return 0
        for length in range(min(max(len(self.term), 4), len(rooted) - start), 0, -1):
            phrase = rooted[start : start + length]
            if phrase == self.term or phrase in self.other_names:
                return length
        return 0


@lru_cache(maxsize=1_024)
def read_doubt(project: Project, question: str, term: str, named: tuple[str, ...]) -> Doubt:
    """`named` are the item's readings. With none, those that the project declares are used."""
    asked, words = AskedQuestion(question, term), project_words(project)
    readings = read_readings(project, named or _declared_readings(project, term))
    clues = readings.clues(asked.roots)
    names = tuple(chain(*readings.names))
    return Doubt(
        question=asked,
        words=words,
        term=roots(plain(term)),
        other_names=_other_names(term, asked, words, clues),
        clues=clues,
        names=frozenset(map(content, names)) - {content(term)},
        shared=frozenset(word for word in readings.described if (word,) not in clues),
        own_topics=_own_topics(term, names),
        readings=readings,
    )


@lru_cache(maxsize=1_024)
def _own_topics(term: str, names: tuple[str, ...]) -> frozenset[str]:
    """The topics raised by a choice between the readings: in full, or as in "mean or median"."""
    short = dict.fromkeys(name.partition(" ")[0] for name in names)
    return frozenset(other_topics(" or ".join([plain(term), *names, *short])))


def _declared_readings(project: Project, term: str) -> tuple[str, ...]:
    declared = project.conventions.ambiguous_terms
    return next((each.readings for each in declared if roots(each.term) == roots(term)), ())


def _other_names(
    term: str, question: Question, words: ProjectWords, clues: dict[Phrase, Clue]
) -> frozenset[Phrase]:
    whole = roots(plain(term))
    own = tuple(word for word in whole if word not in FUNCTION_WORDS or word in _VAGUE)
    nouns = words.entities.intersection(own) | _PARTIES | MEASURE_WORDS
    if _VAGUE.intersection(own):
        keys = [w for w in own if w in _VAGUE or (w not in nouns and w not in words.held)]
    else:
        keys = [word for word in own if word not in nouns]
    keys = keys or [word for word in own if word not in MEASURE_WORDS] or list(own[-1:])
    phrases = {own, initials(term), *((word,) for word in keys)} - {()}
    phrases |= {each for each in phrases_in(whole) if len(each) > 1 and is_listed(each)}
    # "Loyalty" names "loyal", unless the project has a loyalty of its own.
    phrases |= {(noun,) for word in keys if (noun := root(f"{word}ty")) not in words.held}
    if len(whole) > 2 and whole[-1] in MEASURE_WORDS:
        phrases.add(whole[:-1])
    synonyms = {
        synonym
        for phrase in phrases
        for synonym in synonym_roots(phrase)
        if question.rest.isdisjoint(synonym)
        and not (synonym in clues and clues[synonym].is_strong)
        and not GENERAL_WORDS.issuperset(synonym)
    }
    return frozenset(phrases | synonyms)
