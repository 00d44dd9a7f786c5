"""The baseline agent: it matches keywords to the schema, and knows nothing of the business.

It sees only the request, never reads the rulebook, and says truthfully what its query does.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property, lru_cache
from typing import Literal

from sqlglot import exp, parse_one

from ledgerbench_adapter.agents.base import Agent, Turn
from ledgerbench_adapter.english.dates import Calendar, StatedPeriod, find_periods
from ledgerbench_adapter.english.periods import counted_from
from ledgerbench_adapter.english.synonyms import synonym_roots
from ledgerbench_adapter.english.words import Phrase, root_set, roots
from ledgerbench_adapter.formats.wire import Request, Response
from ledgerbench_adapter.gold.expressions import time_bound
from ledgerbench_adapter.project.roles import (
    NUMERIC,
    WITH_TIME_OF_DAY,
    TypeFamily,
    is_identifier,
    type_family,
)

Aggregate = Literal["count", "sum", "avg", "min", "max"]

_MAX_CHARACTERS = 1_000
_AGGREGATES: tuple[tuple[Aggregate, str], ...] = (
    ("avg", r"\b(?:average|avg|mean)\b"),
    ("count", r"\b(?:how many|number of|count)\b"),
    ("max", r"\b(?:maximum|max|largest|highest|biggest)\b"),
    ("min", r"\b(?:minimum|min|smallest|lowest)\b"),
)
_SIZES = {"two": 2, "three": 3, "four": 4, "five": 5, "ten": 10}
_SIZE = rf"(?:(?P<size>\d{{1,4}}|{'|'.join(_SIZES)}) )?"
_NOUN = r"(?P<noun>[\w -]+?)"
_NOUN_ENDS = r"(?= (?:in|for|from|on|at|as|during|between|where|with|what|how|and)\b|[,.?;]|$)"
_RANKING = (
    re.compile(rf"\btop {_SIZE}{_NOUN} by\b"),
    re.compile(rf"\bwhich {_SIZE}{_NOUN} \w+ the (?:most|highest|largest|biggest)\b"),
)
# "By date shipped" chooses a date column, not a grouping.
_GROUPING = re.compile(rf"\b(?:by(?! (?:\w+ )?date\b)|for each|in each|per) {_NOUN}{_NOUN_ENDS}")
_RESTRICTION = re.compile(r"\b(?:for|by|where|with|whose|that|counting|in the|from the)\b")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_YEAR_ENDING = re.compile(r"\byear (?:ending|ended|that began) in\b")
_IGNORED = root_set(
    "a an the our we me i you can give show need list tell what which how many much was were is "
    "are be did do does have had has there of in on at to for from by as and with where each "
    "number count average avg mean maximum max minimum min largest highest smallest lowest sum "
    "come stand break down during between through inclusive end start only distinct different "
    "unique calendar fiscal year quarter month day figure"
)

Kind = Literal["id", "number", "date", "timestamp", "boolean", "text", "other"]

_NAME = r'(?:"(?:[^"]|"")+"|`[^`]+`|[^\s"`.(),]+)'
_TABLE = re.compile(
    rf"create\s+table\s+((?:{_NAME}\.)*({_NAME}))\s*\((.*?)\)\s*(?:;|\Z)", re.I | re.DOTALL
)
# A comma inside a type, as in DECIMAL(9,2), does not end a column.
_COLUMN = re.compile(rf"({_NAME})[ \t]*((?:[^,(<]|\((?:[^()]|\([^()]*\))*\)|<[^\n]*>)*)")
_KINDS: dict[TypeFamily, Kind] = {
    **dict.fromkeys(NUMERIC, "number"),
    **dict.fromkeys(WITH_TIME_OF_DAY, "timestamp"),
    "date": "date",
    "boolean": "boolean",
    "text": "text",
}
_NOT_MEANING = frozenset(roots("fct fact dim stg raw int mart is has at on id key"))

GRAINS = ("day", "week", "month", "quarter", "year")

_MONEY_ASKED = root_set(
    "revenue sales income spend cost expense value amount billings profit balance cash volume"
)
_MONEY_NAMED = root_set("total amount revenue value")
_SYNONYM_WEIGHT = 0.4
_VALUE_AND_TABLE = re.compile(r"\b(?:for|only) (?P<value>[\w-]+) (?P<table>\w+s)\b")
_NO_VALUE = root_set("the our all each every those these")

_VERBS = {
    "sum": "Summed",
    "avg": "Averaged",
    "min": "Took the minimum of",
    "max": "Took the maximum of",
}


@dataclass(frozen=True)
class Question:
    text: str
    aggregate: Aggregate
    subject: Phrase
    """The keywords that say what to measure."""
    keywords: Phrase
    group: Phrase
    top: int | None
    start: date | None
    end: date | None


def read_question(text: str, today: date) -> Question:
    text = _YEAR_ENDING.sub("year", " ".join(text[:_MAX_CHARACTERS].split()))
    periods = find_periods(text)
    rest = _without_periods(text, periods).lower()
    ranking = next(filter(None, (pattern.search(rest) for pattern in _RANKING)), None)
    grouping = ranking or _GROUPING.search(rest)
    if grouping:
        rest = f"{rest[: grouping.start()]} {rest[grouping.end() :]}"
    size = (ranking["size"] or "1") if ranking else ""
    keywords = _keywords(rest)
    clauses = filter(None, map(_keywords, _RESTRICTION.split(rest)))
    start, end = _days(text, periods, today)
    return Question(
        text=text,
        aggregate=next((name for name, form in _AGGREGATES if re.search(form, rest)), "sum"),
        subject=next(clauses, keywords),
        keywords=keywords,
        group=roots(grouping["noun"]) if grouping else (),
        top=(_SIZES.get(size) or int(size)) if size else None,
        start=start,
        end=end,
    )


def _keywords(text: str) -> Phrase:
    return tuple(word for word in roots(text) if word not in _IGNORED and not word.isdigit())


def _without_periods(text: str, periods: Sequence[StatedPeriod]) -> str:
    kept, end = [], 0
    for period in periods:
        kept.append(text[end : max(end, period.start)])
        end = max(end, period.end)
    return " ".join(" ".join([*kept, text[end:]]).split())


def _days(
    text: str, periods: Sequence[StatedPeriod], today: date
) -> tuple[date | None, date | None]:
    """The first period stated, on the ordinary calendar. A balance runs up to its day."""
    years = _YEAR.findall(text)
    for period in periods if years else ():
        for days in period.readings(int(years[-1]), Calendar()):
            start, end = days.start, days.end
            if period.window and end:
                with suppress(ValueError, OverflowError):
                    start = end + timedelta(days=1) - period.window
            return None if period.kind == "as_of" else start, end
    relative = (counted_from(today, each.words) for each in periods)
    return next(((each.start, each.end) for each in relative if each), (None, None))


@dataclass(frozen=True)
class Field:
    sql: str
    """As the DDL spells it, quotes and all."""
    name: str
    words: Phrase
    kind: Kind


@dataclass(frozen=True, eq=False)
class Source:
    sql: str
    name: str
    words: Phrase
    fields: tuple[Field, ...]

    def of_kind(self, *kinds: Kind) -> list[Field]:
        return [field for field in self.fields if field.kind in kinds]

    @cached_property
    def own_id(self) -> Field | None:
        """The id column that is named after the table."""
        ids = [field for field in self.of_kind("id") if field.words]
        named = (field for field in ids if field.words == self.words[-len(field.words) :])
        return next(named, None)

    def link_to(self, other: "Source") -> Field | None:
        """An id column of both tables that identifies the rows of one."""
        for own, fields in ((other.own_id, self.fields), (self.own_id, other.fields)):
            if own and own in fields:
                return own
        return None


@lru_cache(maxsize=4)
def read_schema(ddl: str) -> tuple[Source, ...]:
    return tuple(_source(*parts) for parts in _TABLE.findall(ddl))


# The excerpts of a large schema differ, but share their tables.
@lru_cache(maxsize=16_384)
def _source(sql: str, name: str, body: str) -> Source:
    return Source(sql, _unquoted(name), _meaning(name), tuple(map(_field, _COLUMN.finditer(body))))


def _field(match: re.Match[str]) -> Field:
    name, data_type = _unquoted(match[1]), match[2].strip().lower()
    stored_as = _KINDS.get(type_family(data_type), "other")
    return Field(match[1], name, _meaning(name), "id" if is_identifier(name) else stored_as)


def _unquoted(name: str) -> str:
    return name.strip('"`')


def _meaning(name: str) -> Phrase:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return tuple(word for word in roots(spaced) if word not in _NOT_MEANING)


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


class NaiveAgent(Agent):
    def ask(self, request: Request, turn: Turn) -> Response:
        return answer_naively(request)


def answer_naively(request: Request) -> Response:
    question = read_question(request.question, request.as_of)
    plan = make_plan(question, read_schema(request.schema_ddl))
    if plan is None:
        return Response(action="refuse", refusal_reason="No table or column matches the question.")
    return Response(
        action="answer",
        sql=_write_sql(plan, question, request.dialect),
        assumptions=tuple(_assumptions(plan, question)),
    )


def _write_sql(plan: Plan, question: Question, dialect: str) -> str:
    def column(place: Place) -> str:
        number = (plan.source, *plan.joins).index(place.source) + 1
        return f"t{number}.{place.field.sql}"

    measured = column(Place(plan.source, plan.measure)) if plan.measure else "*"
    distinct = "DISTINCT " if plan.aggregate == "count" and plan.measure else ""
    outputs = [f"{plan.aggregate.upper()}({distinct}{measured}) AS answer"]
    if plan.group:
        key = column(plan.group)
        outputs.insert(0, _start_of(plan.grain, dialect).format(key) if plan.grain else key)
    lines = [f"SELECT {', '.join(outputs)}", f"FROM {plan.source.sql} AS t1"]
    for number, other in enumerate(plan.joins, 2):
        if link := plan.source.link_to(other):
            lines.append(f"JOIN {other.sql} AS t{number} ON t{number}.{link.sql} = t1.{link.sql}")
    conditions = []
    for each in plan.filters:
        value = exp.Literal.string(each.value).sql(dialect)
        tests = [f"LOWER({column(Place(each.source, field))}) = {value}" for field in each.fields]
        conditions.append(f"({' OR '.join(tests)})" if tests[1:] else tests[0])
    if plan.time and question.start:
        conditions.append(f"{column(plan.time)} >= {time_bound(question.start, dialect)}")
    if plan.time and question.end and question.end < date.max:
        after = question.end + timedelta(days=1)
        conditions.append(f"{column(plan.time)} < {time_bound(after, dialect)}")
    if conditions:
        lines.append("WHERE " + "\n  AND ".join(conditions))
    if plan.group:
        lines.append("GROUP BY 1")
        lines.append(f"ORDER BY 2 DESC\nLIMIT {question.top}" if question.top else "ORDER BY 1")
    return "\n".join(lines)


def _assumptions(plan: Plan, question: Question) -> Iterator[str]:
    table = plan.source.name
    if plan.measure is None:
        yield f"Counted rows of {table}."
    else:
        yield f"{_VERBS.get(plan.aggregate, 'Counted distinct')} {table}.{plan.measure.name}."
    for other in plan.joins:
        yield f"Joined to {other.name}."
    for each in plan.filters:
        tests = (f"{field.name} is '{each.value}'" for field in each.fields)
        yield f"Only rows where {' or '.join(tests)}."
    if plan.time and (question.start or question.end):
        yield f"Dated by {plan.time.source.name}.{plan.time.field.name}."
        if question.start and question.end:
            yield f"The period is {question.start} to {question.end}, inclusive."
        else:
            side = "after" if question.start else "before"
            yield f"On or {side} {question.start or question.end}."


@lru_cache(maxsize=64)
def _start_of(grain: str, dialect: str) -> str:
    """A template for the first day of the grain that holds a column."""
    truncated = parse_one(f"DATE_TRUNC('{grain}', CAST(slot AS DATE))", dialect="duckdb")
    return truncated.sql(dialect).replace("slot", "{}")
