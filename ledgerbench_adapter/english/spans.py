"""A stated period, and the days that it may mean under a calendar."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

Days = tuple[date | None, date | None]
"""The first and the last day, both included. None is an open end."""

Kind = Literal[
    "span", "split_year", "as_of", "since", "after", "until", "before", "to_date", "relative"
]
"""A `split_year`, such as 2024/25, starts at some time in its first year."""

DAY = timedelta(1)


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

    def days(self, year: int, calendar: Calendar) -> tuple[date, date]:
        year = self.year or year
        if not self.months:
            return (date(year, self.index, self.day),) * 2
        month = self.index
        if self.months > 1:
            year -= calendar.fiscal_start_month > 1 and calendar.named_by == "end"
            month = calendar.fiscal_start_month + self.months * (self.index - 1)
        return _first_of(year, month), _first_of(year, month + self.months) - DAY


@dataclass(frozen=True)
class Period:
    start: int
    end: int
    """Offsets into the text."""
    kind: Kind
    first: Point | None = None
    last: Point | None = None
    end_excluded: bool = False
    window: relativedelta | None = None
    """The length of a trailing window, or of the unit that runs to date."""

    @property
    def fiscal(self) -> bool:
        return any(point and point.fiscal for point in (self.first, self.last))

    def readings(self, year: int, calendar: Calendar) -> list[Days]:
        """The days that it may mean, taking `year` where it names none.

        A quarter or year that is not called fiscal or calendar may be either.
        """
        if not self.first or not self.last:
            return []
        choices = {True: [calendar], False: [Calendar()], None: [Calendar(), calendar]}
        found = []
        for each in choices[self.fiscal or self.first.fiscal]:
            try:
                found.append(self._days(self.first, self.last, year, each))
            except (ValueError, OverflowError):
                continue
        return list(dict.fromkeys(found))

    def _days(self, start: Point, end: Point, year: int, calendar: Calendar) -> Days:
        year = end.year or start.year or year
        first, (last_start, last) = start.days(year, calendar)[0], end.days(year, calendar)
        if first > last and not start.year and end.year:
            first = start.days(year - 1, calendar)[0]
        elif first > last:
            last_start, last = end.days(year + 1, calendar)
        by_kind: dict[str, Days] = {
            "since": (first, None),
            "after": (last + DAY, None),
            "until": (None, last),
            "before": (None, first - DAY),
            "as_of": (last, last),
        }
        return by_kind.get(self.kind, (first, last_start - DAY if self.end_excluded else last))


def _first_of(year: int, month: int) -> date:
    """Month 13 is the next year's January."""
    return date(year + (month - 1) // 12, (month - 1) % 12 + 1, 1)
