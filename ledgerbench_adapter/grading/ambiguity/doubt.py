"""What is in doubt in one question: the ways to name the term, and the clues to each reading.

`read_doubt` works these out from the item and the project, before any reply is read.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

from ledgerbench_adapter.english.sentences import NEGATOR, initials, plain, sentences
from ledgerbench_adapter.english.synonyms import is_listed, related_roots, synonym_roots
from ledgerbench_adapter.english.words import (
    DATA_WORDS,
    FUNCTION_WORDS,
    GENERAL_WORDS,
    HOUSEKEEPING_WORDS,
    MEASURE_WORDS,
    Phrase,
    content,
    inner_roots,
    is_period,
    phrases_in,
    root,
    root_set,
    roots,
)
from ledgerbench_adapter.grading.ambiguity.forms import TERM, other_topics, words_queried
from ledgerbench_adapter.grading.project_words import ProjectWords, project_words
from ledgerbench_adapter.grading.replies import Question
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project

_HOUSEKEEPING = HOUSEKEEPING_WORDS | root_set("staff account")
_GROSS_OR_NET = {roots("gross"), roots("net")}

_TURNS = re.compile(
    rf"\b(?:(?P<out>leaves? out|leaving out|left out|exclud\w+|{NEGATOR}(?: includ\w+)?"
    r"|less|minus|net of|after|except|ignor\w+|omit\w*)"
    r"|(?P<in>includ\w+|before|plus|whether or not|even)"
    r"|(?P<end>[,;:()]|by))(?!\w)"
)
_OR_NOT = re.compile(r"\b(?!whether)(\w+) or not\b")
# "Refunds are excluded" says what "excluding refunds" does.
_TURN_AT_END = re.compile(
    r"(^|[,;:(] )((?:\w+ ){1,8}?)(?:(?:is|are) )?"
    r"(excluded|(?:not )?included|left out|not counted)(?= [,;)]|$)"
)
_WINDOW = re.compile(r"\b(?:\d+|one|two|three|six|twelve) (?:day|week|month|year)")
_CONNECTIVES = root_set("leave exclude include before after less minus plus later whether except")
_AGGREGATES = {
    "count": "count",
    "sum_boolean": "count",
    "count_distinct": "distinct",
    "sum": "amount",
    "average": "average",
    "median": "median",
}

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


@dataclass(frozen=True)
class Doubt:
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
    metrics: frozenset[str]
    """The names of the readings that are metrics."""
    reading_count: int
    described: frozenset[str]
    """The roots in the readings' descriptions."""
    has_windows: bool
    """Whether the readings differ in a length of time."""

    @cached_property
    def is_judgement(self) -> bool:
        """Whether the term, like "best" or "large", wants a yardstick rather than a definition."""
        is_graded = not _VAGUE.isdisjoint(self.term) or self.term[:1] in (("most",), ("least",))
        return is_graded or any(phrase[0].isdigit() for phrase in self.clues)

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
            self.has_windows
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
        is_ours = name in self.metrics or self.described.issuperset(phrase)
        return None if is_ours else name

    def other_words_queried(self, marked: str) -> set[str]:
        """The words of the question, besides the term, whose meaning the text asks."""
        queried = words_queried(marked)
        return {root(word) for word in queried if word != TERM} & self.question.rest

    def _mention_length(self, rooted: Phrase, start: int) -> int:
        for length in range(min(max(len(self.term), 4), len(rooted) - start), 0, -1):
            phrase = rooted[start : start + length]
            if phrase == self.term or phrase in self.other_names:
                return length
        return 0


@lru_cache(maxsize=1_024)
def read_doubt(project: Project, question: str, term: str, named: tuple[str, ...]) -> Doubt:
    """`named` are the item's readings. With none, those that the project declares are used."""
    asked, words = Question(question, term), project_words(project)
    readings = named or _declared_readings(project, term)
    metrics = [_metric(project, words, reading) for reading in readings]
    names = tuple(map(_names, readings, metrics))
    details = [_describe(metric) if metric else {} for metric in metrics]
    described = frozenset(word for each in details for (word, *_) in each)
    reading_count = max(len(readings), 2)
    clues = {
        each: clue
        for each, clue in _examples(words, details).items()
        if not asked.roots.issuperset(each)
    } | _clues([*_leads(names, details), *_figure_leads(metrics)], asked.roots, reading_count)
    return Doubt(
        question=asked,
        words=words,
        term=roots(plain(term)),
        other_names=_other_names(term, asked, words, clues),
        clues=clues,
        names=frozenset(map(content, chain(*names))) - {content(term)},
        shared=frozenset(word for word in described if (word,) not in clues),
        own_topics=_own_topics(term, tuple(chain(*names))),
        metrics=frozenset(metric.name for metric in metrics if metric),
        reading_count=reading_count,
        described=described,
        has_windows=len(set(map(_windows_of, names, metrics))) > 1,
    )


def _clues(leads: list[_Lead], asked: frozenset[str], count: int) -> dict[Phrase, Clue]:
    """What tells the readings apart. A root that was `asked` proves nothing when repeated.

    Each phrase goes to the readings that have the best claim to it.
    """
    claims: dict[Phrase, list[_Lead]] = {}
    for lead in leads:
        if not asked.issuperset(lead.phrase) and not asked.issuperset(lead.source):
            claims.setdefault(lead.phrase, []).append(lead)
    owners = {(lead.phrase, lead.reading) for lead in leads if lead.is_strong}
    strong = Counter(phrase for phrase, _ in owners)
    clues: dict[Phrase, Clue] = {}
    for phrase, rivals in claims.items():
        rank = max(lead.rank for lead in rivals)
        best = [lead for lead in rivals if lead.rank == rank]
        found = frozenset(lead.reading for lead in best)
        # What fits every reading tells nothing, unless it is the very thing that they dispute.
        is_disputed = rank[0] or any(strong[lead.source] > 1 for lead in best)
        if is_disputed or len(found) < count:
            clues[phrase] = Clue(found, *rank)
    return clues


def _metric(project: Project, words: ProjectWords, reading: str) -> Metric | None:
    return project.metrics.get(reading) or project.metrics.get(
        words.metrics.get(content(reading), "")
    )


def _names(reading: str, metric: Metric | None) -> tuple[str, ...]:
    return tuple(map(plain, (reading, *((metric.label, *metric.phrases) if metric else ()))))


def _figure_leads(metrics: list[Metric | None]) -> Iterator[_Lead]:
    """A count differs from a sum or a rate, whether or not the descriptions say so."""
    for reading, kind in enumerate(map(roots, map(_kind_of_figure, metrics))):
        for phrase in synonym_roots(kind) | related_roots(kind) if kind else ():
            yield _Lead(phrase, phrase, reading, is_strong=False)


def _leads(names: tuple[tuple[str, ...], ...], details: list[dict[Phrase, str]]) -> Iterator[_Lead]:
    named = [{phrase for name in each for phrase in _key_phrases(name)} for each in names]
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


def _describe(metric: Metric) -> dict[Phrase, str]:
    """A metric's descriptive phrases, each "in" or "out" if the description says so, else ""."""
    found: dict[Phrase, str] = {}
    for text in _declared(metric):
        found = dict.fromkeys(_key_phrases(plain(text)), "") | found
    for written in sentences(_OR_NOT.sub(r"including \1", metric.description)):
        sentence = _TURN_AT_END.sub(r"\1\3 \2", written)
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


def _kind_of_figure(metric: Metric | None) -> str:
    if metric is None or metric.measure is None:
        return "rate" if metric and metric.type in ("ratio", "conversion") else ""
    if metric.measure.non_additive_dimension:
        return "snapshot"
    is_count = metric.measure.expr == "1" and metric.measure.agg == "sum"
    return "count" if is_count else _AGGREGATES.get(metric.measure.agg, "")


def _windows_of(names: tuple[str, ...], metric: Metric | None) -> frozenset[str]:
    texts = (*names, plain(metric.description), metric.window or "") if metric else names
    return frozenset(_WINDOW.findall(" ".join(texts)))


def _declared(metric: Metric) -> list[str]:
    """What a metric's definition says. Its filters stand in for a description that is missing."""
    texts = [metric.window or "", (metric.measure and metric.measure.time_dimension) or ""]
    if not metric.description:
        texts += re.findall(r"'(?:\w*__)?([^']*)'", " ".join(metric.filters))
        texts += [each.name for each in metric.inputs]
    return texts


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
        keys = [word for word in own if word not in nouns] or list(own)
    phrases = {own, initials(term), *((word,) for word in keys)} - {()}
    phrases |= {each for each in phrases_in(whole) if len(each) > 1 and is_listed(each)}
    # "Loyalty" names "loyal", unless the project has a loyalty of its own.
    phrases |= {(noun,) for word in keys if (noun := root(f"{word}ty")) not in words.held}
    synonyms = {
        synonym
        for phrase in phrases
        for synonym in synonym_roots(phrase)
        if question.rest.isdisjoint(synonym)
        and not (synonym in clues and clues[synonym].is_strong)
        and not GENERAL_WORDS.issuperset(synonym)
    }
    return frozenset(phrases | synonyms)
