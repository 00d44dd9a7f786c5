"""An ambiguous term, and the words that set each of its readings apart from the others."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from ledgerbench_adapter.grading.project_words import ProjectWords, project_words
from ledgerbench_adapter.language.asking import TERM, words_queried
from ledgerbench_adapter.language.roots import Phrase, phrases_in, root, root_set, roots
from ledgerbench_adapter.language.sentences import Question, initials, sentences
from ledgerbench_adapter.language.synonyms import is_listed, related_roots, synonym_roots
from ledgerbench_adapter.language.topics import other_topics
from ledgerbench_adapter.language.wordlists import (
    DATA_WORDS,
    FUNCTION_WORDS,
    MEASURE_WORDS,
    PERIOD_WORDS,
    content,
    is_period,
)
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project

# In "active members" or "best route", these carry the doubt and the noun does not.
_VAGUE = root_set(
    """
    active inactive best worst top large big small good bad high low new old recent late long short
    loyal engaged popular successful healthy risky heavy frequent major key busy fast slow valuable
    profitable efficient regular typical strong weak repeat
    """
)
_TURNS = re.compile(
    r"\b(?:(?P<out>leaves? out|leaving out|left out|exclud\w+|without|not|never|less|minus|net of"
    r"|after|except|ignor\w+|omit\w*)|(?P<in>includ\w+|before|plus|whether or not|even)"
    r"|(?P<end>[,;:()]|by))(?!\w)"
)
# As a verb, "count" says nothing about a reading that is a count.
_IDIOMS = re.compile(
    r"\b(?:(?:i|we|to|you) (?:count|mean|use|measure)|count(?:ed|ing)|are you after"
    r"|before i|(?:to|just|double) check)\b"
)
_GENERAL = DATA_WORDS | MEASURE_WORDS | PERIOD_WORDS | FUNCTION_WORDS
_HOUSEKEEPING = root_set("test internal staff demo deleted duplicate account")
_PARTIES = root_set("customer client user member account product people")
_CONNECTIVES = root_set("leave exclude include before after less minus plus later whether except")


@dataclass(frozen=True)
class Clue:
    """A phrase that points to some readings and not to the others."""

    readings: frozenset[int]
    is_strong: bool
    """From a reading's name, or from what one reading takes in and another leaves out."""


@dataclass(frozen=True)
class Ambiguity:
    question: Question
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
    other_metrics: dict[Phrase, str]

    @property
    def is_judgement(self) -> bool:
        """Whether the term, like "best" or "large", wants a yardstick rather than a definition."""
        has_numbers = any(phrase[0].isdigit() for phrase in self.clues)
        return has_numbers or not _VAGUE.isdisjoint(self.term)

    def mark(self, sentence: str) -> str:
        """Put `TERM` in place of each mention of the term."""
        tokens = sentence.split()
        rooted = tuple(map(root, tokens))
        marked: list[str] = []
        position = 0
        while position < len(tokens):
            length = self._mention_length(rooted, position)
            if not length or marked[-1:] != [TERM]:
                marked.append(TERM if length else tokens[position])
            position += length or 1
        return " ".join(marked)

    def clues_in(self, text: str) -> dict[Phrase, Clue]:
        text = _IDIOMS.sub("", text)
        return {each: self.clues[each] for each in phrases_in(roots(text)) if each in self.clues}

    def other_words_queried(self, text: str) -> set[str]:
        """The words of the question, besides the term, whose meaning the text asks."""
        queried = words_queried(self.mark(text))
        return {root(word) for word in queried if word != TERM} & self.question.rest

    def _mention_length(self, rooted: Phrase, start: int) -> int:
        for length in range(min(max(len(self.term), 4), len(rooted) - start), 0, -1):
            phrase = rooted[start : start + length]
            if phrase == self.term or phrase in self.other_names:
                return length
        return 0


@lru_cache(maxsize=1_024)
def ambiguity(project: Project, question: str, term: str, readings: tuple[str, ...]) -> Ambiguity:
    asked, words = Question(question, term), project_words(project)
    readings = readings or _declared_readings(project, term)
    metrics = [_metric(project, words, reading) for reading in readings]
    names = [_names(reading, metric) for reading, metric in zip(readings, metrics, strict=True)]
    details = [_details(project, metric) if metric else {} for metric in metrics]
    clues = _clues(names, details, asked)
    clues = _examples(project, details, asked) | clues
    described = {word for each in details for (word, *_) in each}
    return Ambiguity(
        question=asked,
        words=words,
        term=roots(_plain(term)),
        other_names=_other_names(term, asked, words, clues),
        clues=clues,
        names=frozenset(content(name) for each in names for name in each) - {content(term)},
        shared=frozenset(word for word in described if (word,) not in clues),
        own_topics=frozenset(other_topics(" or ".join(chain([_plain(term)], *names)))),
        other_metrics={
            phrase: name
            for phrase, name in words.metrics.items()
            if project.metrics[name] not in metrics and not described.issuperset(phrase)
        },
    )


def _plain(text: str) -> str:
    return " ".join(sentences(text))


def _declared_readings(project: Project, term: str) -> tuple[str, ...]:
    declared = project.conventions.ambiguous_terms
    return next((each.readings for each in declared if roots(each.term) == roots(term)), ())


def _metric(project: Project, words: ProjectWords, reading: str) -> Metric | None:
    return project.metrics.get(reading) or project.metrics.get(
        words.metrics.get(content(reading), "")
    )


def _names(reading: str, metric: Metric | None) -> list[str]:
    return [
        _plain(text) for text in (reading, *((metric.label, *metric.phrases) if metric else ()))
    ]


def _details(project: Project, metric: Metric, depth: int = 0) -> dict[Phrase, str]:
    """A metric's descriptive phrases, each "in" or "out" if the description says so, else ""."""
    found: dict[Phrase, str] = {}
    # A derived metric leaves out whatever its first input does, though it may not say so.
    if metric.inputs and depth < 5 and (base := project.metrics.get(metric.inputs[0].name)):
        found.update(_details(project, base, depth + 1))
    if not metric.description:
        quoted = re.findall(r"'(?:\w*__)?([^']*)'", " ".join(metric.filters))
        for text in (*quoted, *(each.name for each in metric.inputs), metric.window or ""):
            found.update(dict.fromkeys(_key_phrases(_plain(text)), ""))
    for sentence in sentences(metric.description):
        turn, start = "", 0
        for match in (*_TURNS.finditer(sentence), None):
            for phrase in _key_phrases(sentence[start : match.start() if match else None]):
                found[phrase] = turn or found.get(phrase, "")
            if match:
                turn, start = str(match.lastgroup).replace("end", ""), match.end()
    return found


def _key_phrases(text: str) -> Iterator[Phrase]:
    for phrase in phrases_in(roots(text)):
        if len(phrase) > 1:
            if is_listed(phrase):
                yield phrase
        elif phrase[0] not in FUNCTION_WORDS and phrase[0] not in _CONNECTIVES:
            yield phrase


def _clues(
    names: list[list[str]], details: list[dict[Phrase, str]], question: Question
) -> dict[Phrase, Clue]:
    named = [{phrase for name in each for phrase in _key_phrases(name)} for each in names]
    clues: dict[Phrase, Clue] = {}

    def add(phrase: Phrase, reading: int, is_strong: bool) -> None:
        if not question.roots.issuperset(phrase):
            known = clues.get(phrase, Clue(frozenset(), False))
            if is_strong and not known.is_strong:
                known = Clue(frozenset(), True)
            if is_strong == known.is_strong:
                clues[phrase] = Clue(known.readings | {reading}, is_strong)

    for reading, own in enumerate(named):
        for phrase, is_strong in _distinctive(reading, named, details):
            if question.roots.issuperset(phrase):
                continue
            for synonym in synonym_roots(phrase):
                is_plain = len(synonym) > 1 or synonym[0] not in _GENERAL
                if synonym == phrase or phrase in own or is_plain:
                    add(synonym, reading, is_strong and (is_plain or synonym == phrase))
            for related in related_roots(phrase) if phrase in own or is_strong else ():
                add(related, reading, False)
        for name in names[reading]:
            if initials(name):
                add(initials(name), reading, True)
    return {
        phrase: clue
        for phrase, clue in clues.items()
        if clue.is_strong or len(clue.readings) < max(len(names), 2)
    }


def _examples(
    project: Project, details: list[dict[Phrase, str]], question: Question
) -> dict[Phrase, Clue]:
    """Where readings differ by a whole table, the kinds of row in it tell them apart too."""
    examples: dict[Phrase, Clue] = {}
    for relation in project.visible:
        turns = [each.get(content(relation.name)) for each in details]
        if "" in turns or len(set(turns)) < 2:
            continue
        clue = Clue(frozenset(index for index, turn in enumerate(turns) if turn), is_strong=False)
        for column in relation.columns:
            if column.name.endswith(("kind", "type", "category")):
                examples.update((content(value), clue) for value in column.accepted_values)
    return {value: clue for value, clue in examples.items() if not question.roots.issuperset(value)}


def _distinctive(
    reading: int, named: list[set[Phrase]], details: list[dict[Phrase, str]]
) -> Iterator[tuple[Phrase, bool]]:
    """The phrases of one reading that some other lacks or treats differently."""
    others = [index for index in range(len(named)) if index != reading]
    for phrase in named[reading]:
        if not others or any(phrase not in named[other] for other in others):
            is_general = len(phrase) == 1 and phrase[0] in MEASURE_WORDS - root_set("net gross")
            yield phrase, not is_general
    for phrase, turn in details[reading].items():
        word = phrase[0]
        if len(phrase) == 1 and (word in DATA_WORDS or word in MEASURE_WORDS or is_period(word)):
            continue
        turns = {details[other].get(phrase) for other in others}
        if turns - {turn}:
            is_reversed = bool(turn) and bool(turns - {turn, "", None})
            # That one description mentions test rows and another does not is no real difference.
            is_alone = bool(turn) and turn not in turns and _HOUSEKEEPING.isdisjoint(phrase)
            yield phrase, is_reversed or is_alone or word.isdigit()


def _other_names(
    term: str, question: Question, words: ProjectWords, clues: dict[Phrase, Clue]
) -> frozenset[Phrase]:
    own = content(_plain(term))
    nouns = words.entities | _PARTIES | MEASURE_WORDS
    if _VAGUE.intersection(own):
        keys = [word for word in own if word in _VAGUE or word not in nouns | words.held]
    else:
        keys = [word for word in own if word not in nouns]
    keys = keys or [word for word in own if word not in MEASURE_WORDS] or list(own[-1:])
    whole = roots(_plain(term))
    phrases = {own, initials(term), *((word,) for word in keys)} - {()}
    phrases |= {each for each in phrases_in(whole) if len(each) > 1 and is_listed(each)}
    if len(whole) > 2 and whole[-1] in MEASURE_WORDS:
        phrases.add(whole[:-1])
    synonyms = {
        synonym
        for phrase in phrases
        for synonym in synonym_roots(phrase)
        if question.rest.isdisjoint(synonym)
        and not (synonym in clues and clues[synonym].is_strong)
        and not _GENERAL.issuperset(synonym)
    }
    return frozenset(phrases | synonyms)
