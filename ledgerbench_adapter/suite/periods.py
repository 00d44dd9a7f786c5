"""Closed periods that hold data, and their names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache

from dateutil.relativedelta import relativedelta

from ledgerbench_adapter.english.periods import MONTH_NAMES, Period, day_name, month_name
from ledgerbench_adapter.mistakes.kind import PeriodKind
from ledgerbench_adapter.project.model import Conventions
from ledgerbench_adapter.suite.choice import draw, ranked

_ORDINALS = ("first", "second", "third", "fourth")
_LENGTHS: dict[PeriodKind, int] = {"quarter": 3, "year": 12, "fiscal quarter": 3, "fiscal year": 12}
# The chance that a question settles on a period, walking forward in time.
_SETTLES: dict[PeriodKind, float] = {
    "quarter": 0.3,
    "fiscal quarter": 0.3,
    "year": 0.7,
    "fiscal year": 0.7,
}
_SETTLES_ON_A_MONTH = 0.12


@dataclass(frozen=True)
class NamedPeriod(Period):
    start: date = field()
    end: date = field()
    kind: PeriodKind
    during: tuple[str, ...]
    """Ways to ask about the whole of it, as in "in March 2025"."""
    name: str | None = None
    """Completes "at the end of ...", where it has such a name."""


@dataclass(frozen=True)
class Span:
    """When a table has rows."""

    months: frozenset[date]
    """The first day of each month with rows."""
    last_day: date
    """It may still be filling up, so no period includes it."""

    def shared_with(self, other: "Span") -> "Span":
        return Span(self.months & other.months, min(self.last_day, other.last_day))


def choose_period(
    span: Span, kinds: Sequence[PeriodKind], conventions: Conventions, salt: str
) -> NamedPeriod | None:
    """A closed period, chosen so that tomorrow's data does not change today's choice.

    Each period is accepted by the toss of a weighted coin, and the earliest accepted one wins.
    A period that closes later can only win where every earlier one was turned down.
    """

    def rank(period: NamedPeriod) -> tuple[float, date]:
        settles = _SETTLES.get(period.kind, _SETTLES_ON_A_MONTH)
        return max(draw(salt, period.start), settles), period.start

    for _, kind in ranked(enumerate(kinds), f"{salt} kind"):
        if periods := closed_periods(span, kind, conventions):
            return min(periods, key=rank)
    return None


@lru_cache(maxsize=1024)
def closed_periods(
    span: Span, kind: PeriodKind, conventions: Conventions
) -> tuple[NamedPeriod, ...]:
    """The periods of one kind that are over, and whose first and last months have rows."""
    return tuple(
        period
        for month in sorted(span.months)
        for period in _starting_in(month, kind, conventions)
        if period.end < span.last_day and period.end.replace(day=1) in span.months
    )


def _starting_in(month: date, kind: PeriodKind, conventions: Conventions) -> Iterator[NamedPeriod]:
    length = _LENGTHS.get(kind, 1)
    end = month + relativedelta(months=length, days=-1)
    has_fiscal_year = conventions.fiscal_year_start_month != 1
    if kind in ("day", "days"):
        yield _within(month, kind)
    elif kind == "month":
        yield _named(kind, month, end, month_name(month))
    elif kind.startswith("fiscal"):
        months_in = conventions.months_into_year(month)
        if has_fiscal_year and months_in % length == 0:
            yield _fiscal(kind, month, end, months_in, conventions)
    elif (month.month - 1) % length == 0:
        yield _calendar(kind, month, end, has_fiscal_year)


def _within(month: date, kind: PeriodKind) -> NamedPeriod:
    first = month + timedelta(days=int(draw("first day", month) * 12))
    last = first + timedelta(days=6 + int(draw("last day", month) * 10))
    if kind == "day":
        return NamedPeriod(last, last, kind, (f"on {day_name(last)}",))
    during = (
        f"from {first.day} to {day_name(last)} inclusive",
        f"between {first.day} and {day_name(last)} inclusive",
    )
    return NamedPeriod(first, last, kind, during)


def _calendar(kind: PeriodKind, start: date, end: date, has_fiscal_year: bool) -> NamedPeriod:
    # Beside a fiscal calendar, a bare "2025" or "Q1" could mean either.
    if kind == "year":
        name = f"calendar year {start.year}" if has_fiscal_year else str(start.year)
        return _named(kind, start, end, name)
    quarter = (start.month - 1) // 3
    months = f"from {MONTH_NAMES[start.month - 1]} through {month_name(end)}"
    if has_fiscal_year:
        return NamedPeriod(start, end, kind, (months, f"in the three months to {day_name(end)}"))
    name = f"Q{quarter + 1} {start.year}"
    spelt_out = f"in the {_ORDINALS[quarter]} quarter of {start.year}"
    return NamedPeriod(start, end, kind, (f"in {name}", spelt_out, months), name)


def _fiscal(
    kind: PeriodKind, start: date, end: date, months_in: int, conventions: Conventions
) -> NamedPeriod:
    # "FY2025" means different years at different companies. These names mean one year anywhere,
    # and still leave the starting month to be known.
    verb = "that began" if conventions.fiscal_year_named_by == "start" else "ending"
    year = f"the fiscal year {verb} in {conventions.fiscal_year(start)}"
    return _named(kind, start, end, year if kind == "fiscal year" else _quarter(months_in, year))


def _quarter(months_in: int, year: str) -> str:
    return f"Q{months_in // 3 + 1} of {year}"


def _named(kind: PeriodKind, start: date, end: date, name: str) -> NamedPeriod:
    return NamedPeriod(start, end, kind, (f"in {name}", f"during {name}"), name)
