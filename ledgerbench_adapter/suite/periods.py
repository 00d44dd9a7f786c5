"""Recent periods that hold data, and their names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache

from dateutil.relativedelta import relativedelta

from ledgerbench_adapter.english.periods import MONTH_NAMES, Period, day_name, month_name
from ledgerbench_adapter.mistakes.kind import PeriodKind
from ledgerbench_adapter.project.model import Conventions, Project
from ledgerbench_adapter.suite.choice import draw, pick, ranked

_ORDINALS = ("first", "second", "third", "fourth")
_LENGTHS: dict[PeriodKind, int] = {"quarter": 3, "year": 12, "fiscal quarter": 3, "fiscal year": 12}
_RECENT = relativedelta(years=2)
# Loads lag, and a weekend may hold no rows.
_STILL_CURRENT = timedelta(days=7)
_COUNTED_FROM_TODAY = 0.35
"""The share of questions, where the data is current."""
# Each says whether today counts, on which people differ. "{}" may become "calendar ".
_RELATIVE: dict[PeriodKind, dict[str, str]] = {
    "month": {"last month": "last month"},
    "quarter": {"last quarter": "last {}quarter"},
    "year": {"last year": "last {}year"},
    "fiscal quarter": {"last fiscal quarter": "last fiscal quarter"},
    "fiscal year": {"last fiscal year": "last fiscal year"},
    "days": {
        "last 30 days": "in the last 30 days (not counting today)",
        "year to date": "for the {}year to date (including today)",
    },
}


@dataclass(frozen=True)
class NamedPeriod(Period):
    start: date = field()
    end: date = field()
    kind: PeriodKind
    during: tuple[str, ...]
    """Ways to ask about the whole of it, as in "in March 2025"."""
    name: str | None = None
    """Completes "at the end of ...", where it has such a name."""
    relative: str | None = None
    """A recipe's `period`, where it is counted from today."""


ALL_TIME = NamedPeriod(date.min, date.max, "year", ("across all time", "over all time"))
"""For rows that have no date, or too few for a closed month."""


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
    """A closed period of the latest two years, chosen so that new data moves few choices."""
    for _, kind in ranked(enumerate(kinds), f"{salt} kind"):
        if periods := closed_periods(span, kind, conventions):
            earliest = span.last_day - _RECENT
            recent = [each for each in periods if each.start >= earliest]
            return pick(recent or periods[-1:], salt, lambda period: period.start)
    return None


def relative_period(
    span: Span, kinds: Sequence[PeriodKind], project: Project, salt: str
) -> NamedPeriod | None:
    """For some salts, and only where the data reaches today, a period such as "last month"."""
    if draw(salt, "relative") > _COUNTED_FROM_TODAY or not kinds:
        return None
    has_fiscal_year = project.conventions.fiscal_year_start_month != 1
    _, kind = pick(enumerate(kinds), f"{salt} kind")
    kind = "days" if kind == "year" and "days" in kinds else kind
    is_known = kind in _RELATIVE and (has_fiscal_year or not kind.startswith("fiscal"))
    if not is_known or span.last_day < project.today - _STILL_CURRENT:
        return None
    name, said = pick(_RELATIVE[kind].items(), salt)
    days, said = project.days_named(name), said.format("calendar " * has_fiscal_year)
    assert days and days.start and days.end
    if days.start.replace(day=1) < min(span.months):
        return None
    return NamedPeriod(days.start, days.end, kind, (said,), relative=name)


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
