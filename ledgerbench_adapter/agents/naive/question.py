"""A question as the naive agent reads it: keywords, an aggregate, a period and a grouping."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from ledgerbench_adapter.english.dates import Calendar, StatedPeriod, find_periods
from ledgerbench_adapter.english.words import Phrase, root_set, roots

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


def read_question(text: str) -> Question:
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
    start, end = _days(text, periods)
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


def _days(text: str, periods: Sequence[StatedPeriod]) -> tuple[date | None, date | None]:
    """The first period stated, on the ordinary calendar. A balance runs up to its day."""
    years = _YEAR.findall(text)
    for period in periods if years else ():
        for days in period.readings(int(years[-1]), Calendar()):
            start, end = days.start, days.end
            if period.window and end:
                with suppress(ValueError, OverflowError):
                    start = end + timedelta(days=1) - period.window
            return None if period.kind == "as_of" else start, end
    return None, None
