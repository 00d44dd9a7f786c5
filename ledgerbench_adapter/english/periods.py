"""A period of days, and calendar arithmetic: what a window, an offset or a group of one covers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from ledgerbench_adapter.errors import InputError

DAY = timedelta(days=1)
# `calendar` and `strftime` follow the machine's locale.
MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_STEPS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}
GRAINS = tuple(_STEPS)
_UNIT = r"(?P<calendar>fiscal |calendar )?(?P<unit>day|week|month|quarter|year)"
_LAST = re.compile(
    rf"(?:last|past|previous|prior|trailing) (?:(?P<count>[1-9]\d{{0,3}}) )?{_UNIT}s?"
)
_SO_FAR = re.compile(rf"(?:this |current |(?=.* to date$)){_UNIT}(?: to date)?")
_SHORT_FORMS = {
    "today": "this day",
    "yesterday": "last day",
    **{f"{grain[0]}td": f"this {grain}" for grain in GRAINS[1:]},
}


@dataclass(frozen=True)
class Period:
    """Calendar days, both included. None leaves that side open."""

    start: date | None = None
    end: date | None = None


def month_name(day: date) -> str:
    return f"{MONTH_NAMES[day.month - 1]} {day.year}"


def day_name(day: date) -> str:
    return f"{day.day} {month_name(day)}"


def whole(day: date, grain: str) -> Period:
    """The week, month, quarter or year that holds `day`."""
    start = first_day(day, grain)
    return Period(start, start + _step(grain) - DAY)


def first_day(day: date, grain: str) -> date:
    """The start of the week (a Monday), month, quarter or year that holds `day`."""
    step = _step(grain)
    if grain == "week":
        return day - timedelta(days=day.weekday())
    months = step.years * 12 + step.months
    return date(day.year, (day.month - 1) // months * months + 1, 1) if months else day


def counted_from(today: date, name: str, fiscal_start_month: int = 1) -> Period | None:
    """The days that a name such as "last month" means. None where it is no such name.

    "Last" takes whole days, weeks or months that are over, and "to date" includes `today`.

    >>> str(counted_from(date(2025, 3, 4), "last 3 days").start)
    '2025-03-01'
    """
    name = " ".join(re.split(r"[\s_-]+", name.lower().strip())).removeprefix("the ")
    name = _SHORT_FORMS.get(name, name)
    if not (found := _LAST.fullmatch(name) or _SO_FAR.fullmatch(name)):
        return None
    unit = found["unit"]
    start = first_day(today, unit)
    if found["calendar"] == "fiscal " and unit in ("quarter", "year"):
        months_in = (today.month - fiscal_start_month) % (3 if unit == "quarter" else 12)
        start = first_day(today, "month") - relativedelta(months=months_in)
    if found.re is _SO_FAR:
        return Period(start, today)
    try:
        return Period(start - _step(unit) * int(found["count"] or 1), start - DAY)
    except (ValueError, OverflowError):
        return None


def split(start: date, end: date, grains: Sequence[str]) -> list[Period]:
    """Cut the days from `start` to `end` at each boundary of the grains."""
    parts = []
    while start <= end:
        following = min(first_day(start, grain) + _step(grain) for grain in grains)
        parts.append(Period(start, min(end, following - DAY)))
        start = following
    return parts


def window_start(end: date, window: str, grain: str = "day") -> date:
    """The first day of a trailing window, such as "7 day", over rows kept at `grain`."""
    grain = grain if grain in _STEPS else "day"
    return first_day(end, grain) - _length(window) + _step(grain)


def offset(period: Period, by: str) -> Period:
    """Move a period back by a length ("1 month"), or to the start of a grain ("year").

    At the start of the year, a calendar month becomes January, and an odd period 1 January.
    """
    start, end = period.start, period.end
    if " " not in by:
        return _at_start_of(period, by)
    length = _length(by)
    if end and (start is None or start.day == 1) and (end + DAY).day == 1:
        # Whole months stay whole, whatever their lengths.
        return Period(start and start - length, end + DAY - length - DAY)
    return Period(start and start - length, end and end - length)


def length_of(period: Period) -> str:
    """As `offset` takes it. One with an open side counts as a month."""
    if not (period.start and period.end):
        return "1 month"
    own = next((grain for grain in GRAINS if whole(period.end, grain) == period), None)
    return f"1 {own}" if own else f"{(period.end - period.start).days + 1} day"


def _at_start_of(period: Period, by: str) -> Period:
    if period.end is None:
        return period
    own = next((grain for grain in GRAINS if whole(period.end, grain) == period), "day")
    return whole(first_day(first_day(period.end, own), by), own)


def _length(text: str) -> relativedelta:
    count, _, unit = text.lower().partition(" ")
    unit = unit.removesuffix("s")
    if unit == "hour" and int(count) % 24 == 0:
        return relativedelta(days=int(count) // 24)
    return _step(unit) * int(count)


def _step(grain: str) -> relativedelta:
    if grain not in _STEPS:
        raise InputError(
            f"cumulative and offset metrics go by {', '.join(GRAINS)}, but not by '{grain}'."
        )
    return _STEPS[grain]
