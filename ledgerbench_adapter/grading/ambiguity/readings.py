"""The readings of a term, and the words that set each apart from the others."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

from ledgerbench_adapter.english.sentences import initials, plain
from ledgerbench_adapter.english.synonyms import related_roots, synonym_roots
from ledgerbench_adapter.english.words import (
    DATA_WORDS,
    GENERAL_WORDS,
    HOUSEKEEPING_WORDS,
    MEASURE_WORDS,
    Phrase,
    content,
    is_period,
    root_set,
    roots,
)
from ledgerbench_adapter.grading.ambiguity.definitions import (
    describe,
    key_phrases,
    kind_of_figure,
    windows_of,
)
from ledgerbench_adapter.grading.project_words import ProjectWords, project_words
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project

_HOUSEKEEPING = HOUSEKEEPING_WORDS | root_set("staff account")
_GROSS_OR_NET = {roots("gross"), roots("net")}


@dataclass(frozen=True)
class Clue:
    """A phrase that points to some readings and not to the others."""

    readings: frozenset[int]
    is_strong: bool
    """From a reading's name, or from what one reading takes in and another leaves out."""
    is_literal: bool = True
    """Whether it is a reading's own word, rather than one from the thesaurus."""


@dataclass(frozen=True)
class _Lead:
    """A phrase that may become a clue to one reading."""

    phrase: Phrase
    source: Phrase
    """The reading's own words, for which the phrase stands."""
    reading: int
    is_strong: bool

    @property
    def rank(self) -> tuple[bool, bool]:
        """Whether it is strong, and whether it is literal."""
        return self.is_strong, self.is_strong or self.phrase == self.source


# Compared by identity, so that it can key a cache.
@dataclass(frozen=True, eq=False)
class Readings:
    metrics: frozenset[str]
    """The names of those that are metrics."""
    names: tuple[tuple[str, ...], ...]
    """What each is called."""
    described: frozenset[str]
    """The roots in their descriptions."""
    leads: tuple[_Lead, ...]
    examples: dict[Phrase, Clue]
    has_windows: bool
    """Whether they differ in a length of time."""

    def clues(self, asked: frozenset[str]) -> dict[Phrase, Clue]:
        """What tells the readings apart. A root that was `asked` proves nothing when repeated."""
        return _clues(self, asked & self._roots)

    @cached_property
    def _roots(self) -> frozenset[str]:
        return frozenset(chain(*self.examples, *(lead.phrase + lead.source for lead in self.leads)))


@lru_cache(maxsize=1_024)
def _clues(readings: Readings, asked: frozenset[str]) -> dict[Phrase, Clue]:
    """Each phrase goes to the readings that have the best claim to it."""
    claims: dict[Phrase, list[_Lead]] = {}
    for lead in readings.leads:
        if not asked.issuperset(lead.phrase) and not asked.issuperset(lead.source):
            claims.setdefault(lead.phrase, []).append(lead)
    owners = {(lead.phrase, lead.reading) for lead in readings.leads if lead.is_strong}
    strong = Counter(phrase for phrase, _ in owners)
    clues = {each: clue for each, clue in readings.examples.items() if not asked.issuperset(each)}
    for phrase, leads in claims.items():
        rank = max(lead.rank for lead in leads)
        best = [lead for lead in leads if lead.rank == rank]
        found = frozenset(lead.reading for lead in best)
        # What fits every reading tells nothing, unless it is the very thing that they dispute.
        is_disputed = rank[0] or any(strong[lead.source] > 1 for lead in best)
        if is_disputed or len(found) < max(len(readings.names), 2):
            clues[phrase] = Clue(found, *rank)
    return clues


@lru_cache(maxsize=1_024)
def read_readings(project: Project, readings: tuple[str, ...]) -> Readings:
    words = project_words(project)
    metrics = [_metric(project, words, reading) for reading in readings]
    names = tuple(map(_names, readings, metrics))
    details = [describe(project, metric) if metric else {} for metric in metrics]
    return Readings(
        metrics=frozenset(metric.name for metric in metrics if metric),
        names=names,
        described=frozenset(word for each in details for (word, *_) in each),
        leads=(*_leads(names, details), *_figure_leads(metrics)),
        examples=_examples(words, details),
        has_windows=len(set(map(windows_of, names, metrics))) > 1,
    )


def _metric(project: Project, words: ProjectWords, reading: str) -> Metric | None:
    return project.metrics.get(reading) or project.metrics.get(
        words.metrics.get(content(reading), "")
    )


def _names(reading: str, metric: Metric | None) -> tuple[str, ...]:
    return tuple(map(plain, (reading, *((metric.label, *metric.phrases) if metric else ()))))


def _figure_leads(metrics: list[Metric | None]) -> Iterator[_Lead]:
    """A count differs from a sum or a rate, whether or not the descriptions say so."""
    for reading, kind in enumerate(map(roots, map(kind_of_figure, metrics))):
        for phrase in synonym_roots(kind) | related_roots(kind) if kind else ():
            yield _Lead(phrase, phrase, reading, is_strong=False)


def _leads(names: tuple[tuple[str, ...], ...], details: list[dict[Phrase, str]]) -> Iterator[_Lead]:
    named = [{phrase for name in each for phrase in key_phrases(name)} for each in names]
    # The thesaurus ties "net" to refunds, but these readings may all leave refunds out.
    agreed = {
        phrase
        for phrase, turn in (details[0] if len(details) > 1 else {}).items()
        if turn and all(each.get(phrase) == turn for each in details)
    }
    for reading, own in enumerate(named):
        for phrase, is_strong in _distinctive(reading, named, details):
            for synonym in () if _is_incidental(phrase, own, named) else synonym_roots(phrase):
                is_specific = (
                    synonym == phrase or len(synonym) > 1 or synonym[0] not in GENERAL_WORDS
                )
                if is_specific or phrase in own:
                    yield _Lead(synonym, phrase, reading, is_strong and is_specific)
            has_subject = phrase in own or phrase[0] not in GENERAL_WORDS
            for related in related_roots(phrase) - {phrase} - agreed if has_subject else ():
                yield _Lead(related, phrase, reading, is_strong=False)
        whole = (each for each in map(roots, names[reading]) if len(each) > 1)
        for name in chain(whole, filter(None, map(initials, names[reading]))):
            yield _Lead(name, name, reading, is_strong=True)


def _is_incidental(phrase: Phrase, own: set[Phrase], named: list[set[Phrase]]) -> bool:
    """Whether "net" is just part of a name: "Gross or net?" does not offer net cash flow."""
    others = set().union(*(each for each in named if each is not own))
    rest = {each for each in own - others - _GROSS_OR_NET if len(each) == 1}
    return phrase in _GROSS_OR_NET and bool(rest) and others.isdisjoint(_GROSS_OR_NET)


def _examples(words: ProjectWords, details: list[dict[Phrase, str]]) -> dict[Phrase, Clue]:
    """Where readings differ by a whole table, the kinds of row in it tell them apart too."""
    examples: dict[Phrase, Clue] = {}
    for table in (phrase for each in details for phrase in each if phrase in words.kinds):
        turns = [each.get(table) for each in details]
        if "" not in turns and len(set(turns)) >= 2:
            readings = frozenset(index for index, turn in enumerate(turns) if turn)
            examples |= dict.fromkeys(words.kinds[table], Clue(readings, is_strong=False))
    return examples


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
            if is_reversed or not turn or _HOUSEKEEPING.isdisjoint(phrase):
                yield phrase, is_reversed or (bool(turn) and turn not in turns) or word.isdigit()
