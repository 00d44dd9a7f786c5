"""Match a question's words to tables and columns, by their names alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ledgerbench_adapter.agents.naive.question import Aggregate, Question
from ledgerbench_adapter.agents.naive.schema import Field, Kind, Source
from ledgerbench_adapter.english.synonyms import synonym_roots
from ledgerbench_adapter.english.words import Phrase, root_set, roots

GRAINS = ("day", "week", "month", "quarter", "year")

_MONEY_ASKED = root_set(
    "revenue sales income spend cost expense value amount billings profit balance cash volume"
)
_MONEY_NAMED = root_set("total amount revenue value")
_SYNONYM_WEIGHT = 0.4
_VALUE_AND_TABLE = re.compile(r"\b(?:for|only) (?P<value>[\w-]+) (?P<table>\w+s)\b")
_NO_VALUE = root_set("the our all each every those these")


@dataclass(frozen=True)
class Place:
    source: Source
    field: Field


@dataclass(frozen=True)
class Filter:
    """One of `fields` must hold `value`, in lower case."""

    source: Source
    fields: tuple[Field, ...]
    value: str


@dataclass(frozen=True)
class Plan:
    source: Source
    aggregate: Aggregate
    measure: Field | None
    """None counts rows. Any other count is of distinct values."""
    time: Place | None
    group: Place | None
    grain: str | None
    filters: tuple[Filter, ...]
    joins: tuple[Source, ...]


def make_plan(question: Question, sources: Sequence[Source]) -> Plan | None:
    """None where no word of the question is near any name."""
    weights = _weights(question.subject)
    choices = [choice for source in sources for choice in _measures(question, source, weights)]
    if not choices:
        return None
    _, source, aggregate, measure = max(choices, key=lambda choice: choice[0])
    near = [source, *(other for other in sources if other is not source and source.link_to(other))]
    grain = next((each for each in GRAINS if question.group[-1:] == roots(each)), None)
    needs_time = question.start or question.end or grain
    time = _time(question, near) if needs_time else None
    group = time if grain else _best_field(question.group, near, "text", "boolean", "id", "number")
    filters = tuple(_filters(question, near))
    others = set(question.keywords) - set(source.words) - set(measure.words if measure else ())
    named = [other for other in near[1:] if other.words and others >= set(other.words)]
    used = [each.source for each in (time, group) if each] + [each.source for each in filters]
    joins = dict.fromkeys([*used, *named[:1]])
    joined = tuple(other for other in joins if other is not source)
    return Plan(source, aggregate, measure, time, group, grain, filters, joined)


def _weights(subject: Phrase) -> dict[str, float]:
    synonyms = (each for word in subject for each in synonym_roots((word,)) if len(each) == 1)
    weights = {word: _SYNONYM_WEIGHT for (word,) in synonyms}
    return weights | dict.fromkeys(subject, 1.0)


def _fit(words: Phrase, weights: dict[str, float]) -> float:
    """Grows with the words matched, and shrinks with those of the name that are not."""
    matched = sum(weights.get(word, 0.0) for word in words)
    return matched * (1 + matched / len(words)) if matched else 0.0


def _measures(
    question: Question, source: Source, weights: dict[str, float]
) -> Iterator[tuple[float, Source, Aggregate, Field | None]]:
    """Each thing that this table could measure, with how well it fits the question."""
    table_fit = _fit(source.words, weights)
    # A period can be applied only to a table with dates.
    bonus = 0.3 * bool(question.end and source.of_kind("date", "timestamp"))
    # Of two tables with one name, the finished one is in the default schema.
    bonus -= 0.05 * ("." in source.sql) + 0.05 * source.name.lower().startswith(("raw", "stg"))
    is_count = question.aggregate == "count"
    if table_fit:
        yield table_fit + bonus + (0.5 if is_count else -0.2), source, "count", None
    wants_money = not _MONEY_ASKED.isdisjoint(question.subject)
    for field in source.of_kind("number"):
        own = tuple(word for word in field.words if word not in source.words) or field.words
        fit = _fit(own, weights)
        is_money = not is_count and not _MONEY_NAMED.isdisjoint(field.words)
        if fit or (is_money and (table_fit or wants_money)):
            score = fit + table_fit * (0.5 if is_count else 1) + bonus + 0.2 * is_money
            score += 0.01 * ("total" in field.words)
            yield score, source, "sum" if is_count else question.aggregate, field
    for field in source.of_kind("id", "text") if is_count else ():
        if set(field.words) <= set(question.subject) and not set(field.words) <= set(source.words):
            yield _fit(field.words, weights) + table_fit + bonus, source, "count", field


def _time(question: Question, near: Sequence[Source]) -> Place | None:
    weights = dict.fromkeys(question.keywords, 1.0)
    for source in near:
        if fields := source.of_kind("date", "timestamp"):
            return Place(source, max(fields, key=lambda field: _fit(field.words, weights)))
    return None


def _best_field(words: Phrase, near: Sequence[Source], *kinds: Kind) -> Place | None:
    weights = dict.fromkeys(words, 1.0)
    scored = [
        (fit + 0.1 * _fit(source.words, weights) - 0.6 * (field.kind == "id"), Place(source, field))
        for source in near
        for field in source.of_kind(*kinds)
        if (fit := _fit(field.words, weights))
        and (field.kind != "number" or set(field.words) <= set(words))
    ]
    return max(scored, key=lambda each: each[0])[1] if scored else None


def _filters(question: Question, near: Sequence[Source]) -> Iterator[Filter]:
    """Values that stand beside a column's name: "the North region", "whose state is 'open'"."""
    patterns = (
        r"\b(?:where|whose|with) (?:the )?(?P<name>[\w ]+?) (?:is |was |= ?)?"
        r"['\"“](?P<value>.+?)['\"”](?!\w)",
        r"\b(?:where|whose) (?:the )?(?P<name>[\w ]+?) (?:is|was|=) (?P<value>[\w-]+)",
        r"\b(?:for|in|from|only) the (?P<value>[\w&-]+(?: [\w&-]+)??) (?P<name>\w+)"
        r"(?= (?:in|on|at|as|from|during|between|and|by|for|were|was|did|come|stand)\b|[,.?]|$)",
    )
    seen = set()
    for match in (each for pattern in patterns for each in re.finditer(pattern, question.text)):
        name = roots(match["name"])
        place = _best_field(name, near, "text")
        if place and name[-1] in place.field.words and place not in seen:
            seen.add(place)
            yield Filter(place.source, (place.field,), match["value"].lower())
    # "For overdue loans" names no column, so any text column of that table may hold the value.
    for match in _VALUE_AND_TABLE.finditer(question.text):
        named = (each for each in near if each.words[-1:] == roots(match["table"]))
        source, value = next(named, None), roots(match["value"])
        if source and not {*source.words, *_NO_VALUE} & {*value} and source.of_kind("text"):
            yield Filter(source, tuple(source.of_kind("text")), match["value"].lower())
