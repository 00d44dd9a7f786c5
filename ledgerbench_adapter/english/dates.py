"""Dates and periods as English states them: days, months, quarters, ranges and windows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import Literal

from dateutil.relativedelta import relativedelta

from ledgerbench_adapter.english.periods import DAY, MONTH_NAMES, Period
from ledgerbench_adapter.english.phrasing import SMALL_NUMBERS

Kind = Literal[
    "span", "split_year", "as_of", "since", "after", "until", "before", "to_date", "relative"
]
"""A `split_year`, such as 2024/25, starts at some time in its first year."""


_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": 0, "final": 0}
_MONTH_NAME = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTH_NAMES, 1)}
_MONTH = rf"{_MONTH_NAME}(?:\.(?= ?[\d-]))?"
_YEAR = r"(?:19|20)\d\d(?!\d)"
_DAY_NUMBER = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b(?![:%]|[.,]\d{3}\b)"
_MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])\b"
_FISCAL = r"(?:fiscal|financial)"
_YEAR_NAME = (
    rf"(?:(?:(?:{_FISCAL}|calendar)(?: year)? |year |[fc]y ?)?{_YEAR}"
    rf"(?: (?:{_FISCAL}|calendar) year)?"
    r"|fy ?'?\d\d\b|'\d\d\b)"
)
_OF_YEAR = rf"(?:(?:, ?|[ /-]|(?=')| (?:of|in) (?:the )?)(?P<year>{_YEAR_NAME}))?"
_CLOCK = r"(?:(?:[ t]|,? at )\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?)?"
_TO = r"(?: ?- ?| (?:to|through|thru|and|until) (?:the )?)"
_SHORT_YEAR = r"(?P<year>\d{4}|\d\d)"
# No part of an amount is a date, as the 12 of "$12 March" or of "March 12.50" is not.
_STARTS, _ENDS = r"(?<![\w$€£¥])(?<!\d[.,])", r"(?![\d%]|[.,]\d)"
_DATES = [
    re.compile(rf"\b(?P<year>{_YEAR})(?P<mark>[-/])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?){_CLOCK}")
] + [
    re.compile(_STARTS + pattern + _ENDS)
    for pattern in (
        rf"(?P<one>\d\d?)(?P<mark>[-/.])(?P<two>\d\d?)(?P=mark)(?P<year>{_YEAR}|(?<=/)\d\d)",
        rf"(?P<year>{_YEAR})-(?P<month>0[1-9]|1[0-2])\b",
        rf"(?P<day>{_DAY_NUMBER})(?:{_TO}(?P<until>{_DAY_NUMBER}))? (?:of )?"
        rf"(?P<month>{_MONTH}){_OF_YEAR}{_CLOCK}",
        rf"(?P<month>{_MONTH}) (?P<day>{_DAY_NUMBER})"
        rf"(?:{_TO}(?P<until>{_DAY_NUMBER})(?! {_MONTH}))?{_OF_YEAR}{_CLOCK}",
        rf"(?P<year>{_YEAR_NAME})[ -]?(?P<unit>[qh])(?P<nth>[1-4])\b",
        rf"(?P<nth>[1-4])(?P<unit>[qh])(?P<year>{_YEAR}|\d\d)\b",
        rf"(?:(?:{_FISCAL}|calendar) |f)?(?P<unit>[qh])(?P<nth>[1-4])\b{_OF_YEAR}",
        rf"(?P<nth>first|second|third|fourth|[1-4](?:st|nd|rd|th)|(?:last|final)(?= \w+ of))"
        rf"[ -](?:(?:{_FISCAL}|calendar) )?(?P<unit>quarter|half)"
        rf"(?: of the year(?! \d))?{_OF_YEAR}",
        rf"(?P<month>{_MONTH}){_OF_YEAR}",
    )
]
# Dates in a sentence about a period, but in an answer they may be numbers: "per month is 3".
_LOOSE_DATES = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?:(?:{_FISCAL}|calendar) )?(?P<unit>quarter) (?:is |= )?(?P<nth>[1-4])\b{_OF_YEAR}",
        rf"(?<!fiscal )\bmonths? (?:(?:is|are|=) |(?<=months )(?=\d\d?{_TO}\d))"
        rf"(?P<month>{_MONTH_NUMBER})(?:{_TO}(?P<last_month>{_MONTH_NUMBER}))?"
        rf"(?! (?:days|weeks|to|or)|[,.-] ?\d| {_MONTH}| ?\0){_OF_YEAR}",
        rf"(?:\b[af]y ?|\b)(?P<year>{_YEAR})(?:/|-(?!\d{{3}}))(?P<next_year>(?:20)?\d\d)\b",
        rf"(?<![\w$€£.,#])(?P<year>{_YEAR_NAME})(?![\w%]|[.,]\d)",
    )
]
# Dates only where they stand alone, as in a cell.
_LONE_DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)?",
        rf"(?P<month>{_MONTH_NUMBER})[-/.](?P<year>{_YEAR})",
        # With hyphens, a short year could as well come first.
        r"(?P<one>\d\d?)(?P<mark>[-/.]) ?(?P<two>\d\d?)(?P=mark) ?(?P<year>\d{4}|(?<!-)\d\d)",
        rf"(?P<day>\d\d?)\W*(?P<month>{_MONTH_NAME})\W+{_SHORT_YEAR}",
        rf"(?P<month>{_MONTH_NAME})\W+(?P<day>\d\d?)\W+{_SHORT_YEAR}",
        rf"(?P<year>\d{{4}})\W+(?P<month>{_MONTH_NAME})\W+(?P<day>\d\d?)",
    )
]
_AROUND_A_DAY = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |(?<=\d)(?:st|nd|rd|th)\b(?: of)?(?! ?[qh])"
    r"|[t ](?:0?0:00(?::00(?:\.0+)?)?|12:00(?::00)? ?am|23:59(?::59(?:\.\d+)?)?)"
    r"(?: ?z| utc|[+-]\d\d:?\d\d)?$"
)
_EXCLUSIVE = r"(?:up )?(?:to|until),? \(?(?:but )?(?:not including|excluding)\)?,?|before|<(?!=)"
_RANGE = re.compile(
    rf"(?: ?\(?inclusive\)?)?,? ?(?:(?P<open>(?:and |but |to )?(?:strictly )?(?:{_EXCLUSIVE}))"
    r"|and <=|-+|\.\.|→|(?:up )?(?:to|through|thru|until|till)(?: and including)?|through to"
    r"|and (?:ends?|ending|closes|finishes|stops|on or before)(?: on| in)?) ?(?:the )?"
    r"(?:(?:end|close|whole|all) of )?"
)
_LIST = re.compile(r",? (?:(?:and|or|&) )?")
_EXCLUSIVE_AFTER = re.compile(r",? ?\(?(?:end[ -])?exclusive\b(?! of)\)?")
_OPENING_WORDS: tuple[tuple[Kind, str], ...] = (
    ("before", rf"(?<!or )(?:{_EXCLUSIVE})|prior to|earlier than"),
    ("until", r"(?:on|in) or before|(?:up to|through|until|till)(?: and including)?"),
    (
        "until",
        r"no later than|(?:through|up to|until|by) (?:the )?end of|end(?:s|ing|ed)(?: on| in)?",
    ),
    ("since", r"(?:on|in) or after|since|(?:start|beginn?)(?:s|ing)?(?: on| in| from)?"),
    ("since", r"(?:since|from) (?:the )?(?:start|beginning) of"),
    ("after", r"after|later than"),
    (
        "as_of",
        r"as (?:of|at)(?: the)?(?: end of)?|(?:end|close|last day) of|(?:month|year)-end",
    ),
)
_OPENERS = [(kind, re.compile(rf"\b(?:{words}) (?:the )?$")) for kind, words in _OPENING_WORDS]
_START_OF = re.compile(r"\b(?:(?:start|beginning) of|(?:opens|starts|begins) (?:on|in)) $")
_ONWARDS = re.compile(r" (?:onwards?|forward|to date|(?:and|or) (?:later|after))\b")
_EARLIER = re.compile(r" (?:and|or) (?:earlier|before)\b")
_PERIOD_END = re.compile(r"[ -](?:(?:month|quarter|year)[ -])?end\b")
_WINDOW = re.compile(
    r"\b(?:(?P<lead>trailing|last|past|previous|prior|preceding|rolling) )?"
    rf"(?P<size>\d{{1,3}}|{'|'.join(SMALL_NUMBERS)})[ -](?:calendar |full )?"
    r"(?P<unit>day|week|month|year)s?\b(?P<noun>(?: trailing| rolling)? "
    r"(?:window|period|look-?back))?"
    r"(?P<link>,? (?:end(?:s|ing|ed)|(?:leading )?up to(?: and including)?|to|through|before"
    r"|preceding|prior to|as of)(?: on)? (?:the )?)?"
)
_PART = re.compile(
    rf"\b(?P<side>first|last) (?P<size>\d\d?|{'|'.join(SMALL_NUMBERS)}) "
    r"(?P<unit>day|week|month)s (?:of|in) $"
)
_BARE_DAYS = re.compile(rf"(?<=the )(\d\d?)(?:st|nd|rd|th)(?:{_TO}(\d\d?)(?:st|nd|rd|th))?\b")
_TO_DATE = re.compile(r"\b(?:(?:fiscal )?(year|quarter|month)[ -]to[ -]date|([yqm])td)\b")
_RELATIVE = re.compile(
    r"\b(?:(?:last|this|current|previous|prior) (?:calendar |fiscal )?(?:week|month|quarter|year)\b"
    r"(?![ -](?:of|end))|yesterday)"
)
_BESIDE = re.compile(
    r"(?:[ ,:(=]|\b(?:and|in|of|for|the|last|this|calendar|year|months?|quarter|is|are)\b){1,24}"
)
_ANY_PERIOD = re.compile(rf"\d|day|week|month|quarter|half|year|td\b|\b{_MONTH_NAME}")
_VERBS = ("may", "mar")
_DASHES = str.maketrans("–—‑", "---")


@dataclass(frozen=True)
class Calendar:
    fiscal_start_month: int = 1
    named_by: Literal["start", "end"] = "end"


@dataclass(frozen=True)
class Point:
    """A named day, month, quarter, half or year."""

    months: int
    """Its length; 0 for a day."""
    index: int = 1
    """The month, or which quarter or half."""
    day: int = 1
    year: int | None = None
    fiscal: bool | None = None
    is_ambiguous: bool = False
    """Its day and month could be the other way round, as in 01/02/2024."""

    def days(self, year: int, calendar: Calendar) -> tuple[date, date]:
        year = self.year or year
        if self.months < 2:
            first = date(year, self.index, self.day)
            return first, first + relativedelta(day=31 if self.months else self.day)
        year -= calendar.fiscal_start_month > 1 and calendar.named_by == "end"
        month = calendar.fiscal_start_month + self.months * (self.index - 1)
        first = date(year, 1, 1) + relativedelta(months=month - 1)
        return first, first + relativedelta(months=self.months, days=-1)


@dataclass(frozen=True)
class StatedPeriod:
    start: int
    end: int
    """Offsets into the text."""
    kind: Kind
    first: Point | None = None
    last: Point | None = None
    end_excluded: bool = False
    window: relativedelta | None = None
    """The length of a trailing window, or of the unit that runs to date."""
    words: str = ""
    """Of one that names no day, as "last month": what `counted_from` reads."""

    @property
    def fiscal(self) -> bool:
        return any(point and point.fiscal for point in (self.first, self.last))

    def readings(self, year: int, calendar: Calendar) -> list[Period]:
        """The days that it may mean, taking `year` where it names none.

        A quarter or year that is not called fiscal or calendar may be either.
        """
        return list(_readings(self, year, calendar))


# Each check of a period, against each measure of both queries, asks for them again.
@lru_cache(maxsize=4_096)
def _readings(period: StatedPeriod, year: int, calendar: Calendar) -> tuple[Period, ...]:
    if not period.first or not period.last:
        return ()
    choices = {True: [calendar], False: [Calendar()], None: [Calendar(), calendar]}
    found = []
    for each in choices[period.fiscal or period.first.fiscal]:
        try:
            found.append(_days(period, period.first, period.last, year, each))
        except (ValueError, OverflowError):
            continue
    return tuple(dict.fromkeys(found))


def _days(period: StatedPeriod, start: Point, end: Point, year: int, calendar: Calendar) -> Period:
    year = end.year or start.year or year
    first, (last_start, last) = start.days(year, calendar)[0], end.days(year, calendar)
    if first > last and not start.year and end.year:
        first = start.days(year - 1, calendar)[0]
    elif first > last:
        last_start, last = end.days(year + 1, calendar)
    by_kind = {
        "since": Period(first, None),
        "after": Period(last + DAY, None),
        "until": Period(None, last),
        "before": Period(None, first - DAY),
        "as_of": Period(last, last),
    }
    span = Period(first, last_start - DAY if period.end_excluded else last)
    return by_kind.get(period.kind, span)


def lower_in_place(text: str) -> str:
    """Lower case that keeps every offset, though "İ" lowers to two characters."""
    lower = text.lower()
    return lower if len(lower) == len(text) else "".join(each.lower()[0] for each in text)


# A question is read again for each answer, and by several graders.
@lru_cache(maxsize=1_024)
def find_periods(text: str) -> tuple[StatedPeriod, ...]:
    """The periods that `text` states, in order.

    >>> [period] = find_periods("It covers Nov-Jan 2025.")
    >>> period.readings(2025, Calendar())
    [Period(start=datetime.date(2024, 11, 1), end=datetime.date(2025, 1, 31))]
    """
    plain = lower_in_place(text).translate(_DASHES)
    if not _ANY_PERIOD.search(plain):
        return ()
    # Without a day or a year, "may" and "mar" are months only when capitalised.
    points = [e for e in find_dates(plain, loosely=True) if text[e.start : e.end] not in _VERBS]
    periods = [_opened(each, plain) for each in _joined(points, plain)]
    periods = _with_years([_part_of(each, plain) for each in periods], plain)
    for found in _WINDOW.finditer(plain):
        if any(each.start <= found.start() < each.end for each in periods):
            continue
        end = next((each for each in periods if found.start() < each.start <= found.end()), None)
        if not (found["lead"] or found["noun"] or (found["link"] and end)):
            continue
        size = _size(found["size"])
        window = relativedelta(**{f"{found['unit']}s": size})  # type: ignore[arg-type]
        if end:
            periods.remove(end)
            before = end.kind == "before"
            end = replace(end, kind="until", end_excluded=before)
        base = end or StatedPeriod(0, found.end("unit") + 1, "until")
        words = f"last {size} {found['unit']}s" if found["lead"] and not end else ""
        periods.append(replace(base, start=found.start(), window=window, words=words))
    periods += list(_days_of_month(periods, plain))
    for found in _TO_DATE.finditer(plain):
        unit = relativedelta(months={"y": 12, "q": 3, "m": 1}[(found[1] or found[2])[0]])
        periods.append(StatedPeriod(*found.span(), "to_date", window=unit, words=found[0]))
    periods += [
        # "The last month" may be the last with data, or the last 30 days.
        StatedPeriod(*found.span(), "relative", words="" if is_vague else found[0])
        for found in _RELATIVE.finditer(plain)
        for is_vague in [plain.endswith(("the ", "its ", "'s "), 0, found.start())]
        if not any(each.start <= found.start() < each.end for each in periods)
    ]
    return tuple(sorted(periods, key=lambda each: each.start))


@lru_cache(maxsize=1_024)
def find_dates(plain: str, loosely: bool = False) -> tuple[StatedPeriod, ...]:
    """The days, months and quarters that a text in lower case names, each by itself, in order.

    `loosely` takes bare years too, and the like that could as well be numbers.
    """
    found = []
    for pattern in (*_DATES, *_LOOSE_DATES) if loosely else _DATES:
        for match in pattern.finditer(plain):
            point, parts = _point(match), match.groupdict()
            kind: Kind = "split_year" if parts.get("next_year") else "span"
            if kind == "split_year" and (int(parts["next_year"]) - (point.year or 0)) % 100 != 1:
                continue
            last = replace(point, day=_leading(parts["until"])) if parts.get("until") else point
            last = replace(last, index=int(parts.get("last_month") or last.index))
            found.append(StatedPeriod(*match.span(), kind, point, last))
            plain = plain[: match.start()] + "\0" * len(match[0]) + plain[match.end() :]
    return tuple(sorted(found, key=lambda each: each.start))


def read_date(cell: str) -> Point | None:
    """The day, month, quarter or year that is the whole of a cell. It may be no real day.

    >>> read_date("Mon, 31-Mar-25") == read_date("31/03/2025") == read_date("2025-03-31 00:00")
    True
    """
    plain = _AROUND_A_DAY.sub("", " ".join(cell[:80].lower().split()))
    # A moment within a day is not that day.
    for pattern in (*_LONE_DATES, *_DATES, *_LOOSE_DATES) if ":" not in plain else ():
        if match := pattern.fullmatch(plain):
            is_several = any(map(match.groupdict().get, ("until", "last_month", "next_year")))
            return None if is_several else _point(match)
    return None


def _point(match: re.Match[str]) -> Point:
    parts = match.groupdict()
    digits = re.sub(r"\D", "", parts.get("year") or "")
    year = int(digits) if digits else None
    if year is not None and len(digits) == 2:
        year += 2000 if year < 69 else 1900
    if parts.get("one"):
        month, day = int(parts["one"]), int(parts["two"])
        is_ambiguous = month != day and max(month, day) <= 12
        if month > 12 or (is_ambiguous and parts["mark"] == "."):
            month, day = day, month
        return Point(0, month, day, year, is_ambiguous=is_ambiguous)
    if name := parts.get("month"):
        month = int(name) if name.isdigit() else _MONTH_NUMBERS[name[:3]]
        return Point(0 if parts.get("day") else 1, month, _leading(parts.get("day") or "1"), year)
    fiscal = True if re.search(rf"{_FISCAL}|\bf[yq]", match[0]) else None
    fiscal = False if re.search(r"calendar|\bcy", match[0]) else fiscal
    if unit := parts.get("unit"):
        months = 3 if unit[0] == "q" else 6
        nth = _leading(parts["nth"]) if parts["nth"][0].isdigit() else _ORDINALS[parts["nth"]]
        return Point(months, nth or 12 // months, year=year, fiscal=fiscal)
    return Point(12, year=year, fiscal=fiscal)


def _leading(ordinal: str) -> int:
    return int(ordinal.rstrip("stndrh"))


def _with_years(periods: list[StatedPeriod], plain: str) -> list[StatedPeriod]:
    """A year beside a part of one, as in "the year is 2024 and the month is May", dates it."""
    if len(periods) != 2 or not _BESIDE.fullmatch(plain, periods[0].end, periods[1].start):
        return periods
    for whole, part in (periods, periods[::-1]):
        if not (whole.first and part.first and part.last) or whole.fiscal:
            continue
        is_year = whole.first == whole.last and whole.first.months == 12
        if (
            is_year
            and whole.kind == part.kind == "span"
            and not (part.first.year or part.last.year)
        ):
            last = replace(part.last, year=whole.first.year)
            first = last if part.first == part.last else part.first
            start, end = periods[0].start, periods[1].end
            return [replace(part, start=start, end=end, first=first, last=last)]
    return periods


def _part_of(period: StatedPeriod, plain: str) -> StatedPeriod:
    """As in "the first two months of 2024" and "the last 10 days of May"."""
    found = _PART.search(plain, max(0, period.start - 40), period.start)
    if not found or not period.first or period.first != period.last or period.fiscal:
        return period
    size = _size(found["size"])
    try:
        first, last = period.first.days(2001, Calendar())
        step = relativedelta(**{found["unit"] + "s": size})  # type: ignore[arg-type]
        days = (
            (first, first + step - DAY) if found["side"] == "first" else (last + DAY - step, last)
        )
    except (ValueError, OverflowError):
        return period
    start, end = (Point(0, day.month, day.day, period.first.year) for day in days)
    return StatedPeriod(found.start(), period.end, "span", start, end)


def _size(text: str) -> int:
    return SMALL_NUMBERS[text] if text in SMALL_NUMBERS else int(text)


def _days_of_month(periods: list[StatedPeriod], plain: str) -> Iterator[StatedPeriod]:
    """For example, "The 1st to the 30th" are days of the month last named."""
    for found in list(_BARE_DAYS.finditer(plain)):
        if any(each.start < found.end() and found.start() < each.end for each in periods):
            continue
        earlier = [each.last for each in periods if each.end <= found.start() and each.last]
        if earlier and earlier[-1].months <= 1:
            days = (int(each or found[1]) for each in found.groups())
            first, last = (replace(earlier[-1], months=0, day=day) for day in days)
            yield StatedPeriod(*found.span(), "span", first, last)


def _joined(points: list[StatedPeriod], plain: str) -> Iterator[StatedPeriod]:
    current: StatedPeriod | None = None
    for each in points:
        if current and (both := _join(current, each, plain)):
            current = both
            continue
        if current:
            yield current
        current = each
    if current:
        yield current


def _join(left: StatedPeriod, right: StatedPeriod, plain: str) -> StatedPeriod | None:
    between = plain[left.end : right.start].strip("'\"`")
    between = between.replace("` ", " ").replace("' ", " ")
    joined = replace(left, end=right.end, last=right.last)
    if (link := _RANGE.fullmatch(between)) and left.first == left.last:
        # A dash may introduce a gloss instead, as in "Q2 - April to June".
        if between == " - " and left.last and right.first and left.last.months > 1:
            return joined if right.first.months > 1 else None
        return replace(joined, end_excluded=bool(link["open"]))
    if not _LIST.fullmatch(between) or not left.last or not right.first:
        return None
    if re.search(r"between (?:the )?['\"`]?$", plain[max(0, left.start - 14) : left.start]):
        return joined
    same_unit = 0 < left.last.months == right.first.months
    if same_unit and left.last.months == 12:
        return joined if (left.last.year or 0) + 1 == right.first.year else None
    return joined if same_unit and left.last.index % 12 + 1 == right.first.index else None


def _opened(period: StatedPeriod, plain: str) -> StatedPeriod:
    if found := _EXCLUSIVE_AFTER.match(plain, period.end):
        period = replace(period, end=found.end(), end_excluded=True)
    if period.first != period.last:
        found = _START_OF.search(plain, max(0, period.start - 20), period.start)
        return replace(period, start=found.start()) if found else period
    lead = plain[max(0, period.start - 40) : period.start].rstrip("'\"`")
    for kind, pattern in _OPENERS:
        if found := pattern.search(lead):
            start = period.start - (min(period.start, 40) - found.start())
            closed: Kind = "before" if kind == "until" and period.end_excluded else kind
            return replace(period, start=start, kind=closed)
    endings: list[tuple[Kind, re.Pattern[str]]]
    endings = [("since", _ONWARDS), ("until", _EARLIER), ("as_of", _PERIOD_END)]
    for kind, pattern in endings:
        if found := pattern.match(plain, period.end):
            return replace(period, end=found.end(), kind=kind)
    return period
