"""Periods as English states them: days, months, quarters, fiscal years, ranges and windows."""

import re
from collections.abc import Iterator
from dataclasses import replace

from dateutil.relativedelta import relativedelta

from ledgerbench_adapter.english.months import MONTH_PATTERN, month_number
from ledgerbench_adapter.english.numbers import SMALL_NUMBERS
from ledgerbench_adapter.english.spans import DAY, Calendar, Kind, Period, Point

__all__ = ["Calendar", "Period", "find_periods", "lower_in_place"]

_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": 0, "final": 0}
_MONTH = rf"{MONTH_PATTERN}(?:\.(?= ?[\d-]))?"
_YEAR = r"(?:19|20)\d\d(?!\d)"
_DAY_NUMBER = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b(?![:%]|[.,]\d{3}\b)"
_MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])\b"
_FISCAL = r"(?:fiscal|financial)"
_YEAR_NAME = (
    rf"(?:(?:(?:{_FISCAL}|calendar)(?: year)? |year |[fc]y ?)?{_YEAR}"
    rf"(?: (?:{_FISCAL}|calendar) year)?"
    r"|fy ?'?\d\d\b|'\d\d\b)"
)
_OF_YEAR = rf"(?:(?:,? |-|/|(?=')| (?:of|in) (?:the )?)(?P<year>{_YEAR_NAME}))?"
_CLOCK = r"(?:(?:[ t]|,? at )\d\d:\d\d(?::\d\d(?:\.\d+)?)?z?)?"
_TO = r"(?: ?- ?| (?:to|through|thru|and|until) (?:the )?)"
_POINTS = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?P<year>{_YEAR})(?P<mark>[-/])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?){_CLOCK}",
        rf"\b(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>{_YEAR})",
        rf"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>{_YEAR})",
        rf"\b(?P<year>{_YEAR})-(?P<month>0[1-9]|1[0-2])\b",
        rf"\b(?P<day>{_DAY_NUMBER})(?:{_TO}(?P<until>{_DAY_NUMBER}))? (?:of )?"
        rf"(?P<month>{_MONTH}){_OF_YEAR}{_CLOCK}",
        rf"\b(?P<month>{_MONTH}) (?P<day>{_DAY_NUMBER})"
        rf"(?:{_TO}(?P<until>{_DAY_NUMBER})(?! {_MONTH}))?{_OF_YEAR}{_CLOCK}",
        rf"\b(?P<year>{_YEAR_NAME})[ -]?(?P<unit>[qh])(?P<nth>[1-4])\b",
        rf"\b(?P<nth>[1-4])(?P<unit>[qh])(?P<year>{_YEAR}|\d\d)\b",
        rf"\b(?P<unit>quarter) (?:is|=) (?P<nth>[1-4])\b{_OF_YEAR}",
        rf"(?<!fiscal )\bmonths? (?:(?:is|are|=) |(?<=months )(?=\d\d?{_TO}\d))"
        rf"(?P<month>{_MONTH_NUMBER})(?:{_TO}(?P<last_month>{_MONTH_NUMBER}))?"
        rf"(?! (?:days|weeks|to|or)|[,.-] ?\d| {_MONTH}){_OF_YEAR}",
        rf"\b(?:(?:{_FISCAL}|calendar) |f)?(?P<unit>[qh]|quarter )(?P<nth>[1-4])\b{_OF_YEAR}",
        rf"\b(?P<nth>first|second|third|fourth|[1-4](?:st|nd|rd|th)|(?:last|final)(?= \w+ of))"
        rf"[ -](?:(?:{_FISCAL}|calendar) )?(?P<unit>quarter|half)"
        rf"(?: of the year(?! \d))?{_OF_YEAR}",
        rf"\b(?P<month>{_MONTH}){_OF_YEAR}",
        rf"(?:\b[af]y ?|\b)(?P<year>{_YEAR})(?:/|-(?!\d{{3}}))(?P<next_year>(?:20)?\d\d)\b",
        rf"(?<![\w$€£.,#])(?P<year>{_YEAR_NAME})(?![\w%]|[.,]\d)",
    )
]
_EXCLUSIVE = r"(?:up )?(?:to|until),? \(?(?:but )?(?:not including|excluding)\)?,?|before|<(?!=)"
_RANGE = re.compile(
    rf"(?: ?\(?inclusive\)?)?,? ?(?:(?P<open>(?:and |but |to )?(?:strictly )?(?:{_EXCLUSIVE}))"
    r"|and <=|-+|\.\.|→|(?:up )?(?:to|through|thru|until|till)(?: and including)?|through to"
    r"|and (?:ends?|ending|closes|finishes|stops|on or before)(?: on| in)?) ?(?:the )?(?:end of )?"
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
_TO_DATE = re.compile(r"\b(?:(year|quarter|month)[ -]to[ -]date|([yqm])td)\b")
_RELATIVE = re.compile(
    r"\b(?:(?:last|this|current|previous|prior) (?:calendar |fiscal )?(?:week|month|quarter|year)\b"
    r"(?![ -](?:of|end))|yesterday)"
)
_BESIDE = re.compile(
    r"(?:[ ,:(=]|\b(?:and|in|of|for|the|last|this|calendar|year|months?|quarter|is|are)\b){1,24}"
)
_ANY_PERIOD = re.compile(rf"\d|day|week|month|quarter|half|year|td\b|\b{MONTH_PATTERN}")
_DASHES = str.maketrans("–—‑", "---")


def lower_in_place(text: str) -> str:
    """Lower case that keeps every offset, though "İ" lowers to two characters."""
    lower = text.lower()
    return lower if len(lower) == len(text) else "".join(each.lower()[0] for each in text)


def find_periods(text: str) -> list[Period]:
    """The periods that `text` states, in order.

    >>> [period] = find_periods("It covers Nov-Jan 2025.")
    >>> [str(day) for day in period.readings(2025, Calendar())[0]]
    ['2024-11-01', '2025-01-31']
    """
    plain = lower_in_place(text).translate(_DASHES)
    if not _ANY_PERIOD.search(plain):
        return []
    periods = [_opened(each, plain) for each in _joined(_points(text, plain), plain)]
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
        base = end or Period(0, found.end("unit") + 1, "until")
        periods.append(replace(base, start=found.start(), window=window))
    periods += list(_days_of_month(periods, plain))
    for found in _TO_DATE.finditer(plain):
        months = {"y": 12, "q": 3, "m": 1}[found[0][0]]
        periods.append(Period(*found.span(), "to_date", window=relativedelta(months=months)))
    periods += [
        Period(*found.span(), "relative")
        for found in _RELATIVE.finditer(plain)
        if not any(each.start <= found.start() < each.end for each in periods)
    ]
    return sorted(periods, key=lambda each: each.start)


def _with_years(periods: list[Period], plain: str) -> list[Period]:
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


def _part_of(period: Period, plain: str) -> Period:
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
    return Period(found.start(), period.end, "span", start, end)


def _size(text: str) -> int:
    return SMALL_NUMBERS[text] if text in SMALL_NUMBERS else int(text)


def _days_of_month(periods: list[Period], plain: str) -> Iterator[Period]:
    """For example, "The 1st to the 30th" are days of the month last named."""
    for found in list(_BARE_DAYS.finditer(plain)):
        if any(each.start < found.end() and found.start() < each.end for each in periods):
            continue
        earlier = [each.last for each in periods if each.end <= found.start() and each.last]
        if earlier and earlier[-1].months <= 1:
            days = (int(each or found[1]) for each in found.groups())
            first, last = (replace(earlier[-1], months=0, day=day) for day in days)
            yield Period(*found.span(), "span", first, last)


def _points(text: str, plain: str) -> list[Period]:
    found: list[Period] = []
    for pattern in _POINTS:
        if not _ANY_PERIOD.search(plain):
            break
        for match in pattern.finditer(plain):
            # Without a day or a year, "may" and "mar" are months only when capitalised.
            if match[0] in ("may", "mar") and not text[match.start()].isupper():
                continue
            point = _point(match)
            if second := match.groupdict().get("next_year"):
                if int(second) % 100 == ((point.year or 0) + 1) % 100:
                    found.append(Period(*match.span(), "split_year", point, point))
                    plain = _blanked(plain, match)
                continue
            until = match.groupdict().get("until")
            last = replace(point, day=int(until.rstrip("stndrh"))) if until else point
            if month := match.groupdict().get("last_month"):
                last = replace(point, index=int(month))
            found.append(Period(*match.span(), "span", point, last))
            plain = _blanked(plain, match)
    return sorted(found, key=lambda each: each.start)


def _blanked(plain: str, match: re.Match[str]) -> str:
    return plain[: match.start()] + "\0" * len(match[0]) + plain[match.end() :]


def _point(match: re.Match[str]) -> Point:
    parts = match.groupdict()
    digits = re.sub(r"\D", "", parts.get("year") or "")
    year = int(digits) + 2000 * (len(digits) == 2) if digits else None
    fiscal = True if re.search(rf"{_FISCAL}|\bf[yq]", match[0]) else None
    fiscal = False if re.search(r"calendar|\bcy", match[0]) else fiscal
    if name := parts.get("month"):
        month = int(name) if name.isdigit() else month_number(name)
        day = int((parts.get("day") or "1").rstrip("stndrh"))
        month, day = (day, month) if month > 12 else (month, day)
        return Point(0 if parts.get("day") else 1, month, day, year)
    if unit := parts.get("unit"):
        months = 3 if unit[0] == "q" else 6
        nth = int(parts["nth"][0]) if parts["nth"][0].isdigit() else _ORDINALS[parts["nth"]]
        return Point(months, nth or 12 // months, year=year, fiscal=fiscal)
    return Point(12, year=year, fiscal=fiscal)


def _joined(points: list[Period], plain: str) -> Iterator[Period]:
    current: Period | None = None
    for each in points:
        if current and (both := _join(current, each, plain)):
            current = both
            continue
        if current:
            yield current
        current = each
    if current:
        yield current


def _join(left: Period, right: Period, plain: str) -> Period | None:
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


def _opened(period: Period, plain: str) -> Period:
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
