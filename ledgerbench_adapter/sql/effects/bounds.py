"""Find the days that a measure's conditions leave open on each date column."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal

from dateutil.relativedelta import relativedelta

from ledgerbench_adapter.project.roles import WITH_TIME_OF_DAY
from ledgerbench_adapter.sql.effects.evaluate import (
    COMPARISONS,
    TODAY,
    Evaluator,
    as_moment,
    truncate,
    truth,
)
from ledgerbench_adapter.sql.effects.filters import Filters, column_of
from ledgerbench_adapter.sql.effects.terms import (
    FLIPPED,
    ColumnKey,
    Field,
    Term,
    constant,
    make,
)

_DAY = timedelta(1)
_NOON = timedelta(hours=12)
_MAX_EDGES = 400
_STEPS = {
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}


@dataclass(frozen=True)
class Bounds:
    """Whole days, both included. None is an open end."""

    column: ColumnKey
    first: date | None = None
    last: date | None = None
    zone: str | None = None
    """The time zone that the column or its bounds are converted to, other than UTC."""
    decided: bool = True
    """False where a function hides the bounds."""
    stretches: tuple[tuple[date | None, date | None], ...] = ()
    """Each unbroken run of days."""
    cut: bool = False
    """The day after `last` is let in at midnight only, as `between` does to a timestamp."""
    shifted: bool = False
    """A bound falls within a day, as when a time zone's offset is written out."""
    tests: tuple[Term, ...] = ()

    @property
    def gaps(self) -> bool:
        return len(self.stretches) > 1

    @property
    def relative(self) -> bool:
        return any(day and day.year > TODAY.year - 100 for day in (self.first, self.last))

    def tests_against(self, meant: Iterable[tuple[date | None, date | None]]) -> list[Term]:
        """The tests that set an end which differs from that of the nearest period `meant`."""
        right = [{"g": first == self.first, "l": last == self.last} for first, last in meant]
        ends = max(right, key=lambda each: sum(each.values()), default={})
        return [each for each in self.tests if not ends.get(_end_set_by(each))]

    def __str__(self) -> str:
        if self.relative or not self.decided:
            return "a period that is not fixed"
        if self.gaps:
            return " and ".join(str(Bounds(self.column, *each)) for each in self.stretches[:4])
        if self.first and self.last:
            return f"{self.first}" if self.first == self.last else f"{self.first} to {self.last}"
        return f"{self.first} onwards" if self.first else f"up to {self.last}"


def _end_set_by(test: Term) -> str:
    """`g` for the start, `l` for the end, and anything else for both."""
    if test.op not in FLIPPED:
        return ""
    return (test.op if test.args[0].fields else FLIPPED[test.op])[0]


def find_bounds(filters: Filters, own_relations: frozenset[str]) -> tuple[Bounds, ...]:
    """`year(d) = 2025 and month(d) <= 6` gives 2025-01-01 to 2025-06-30 on `d`."""
    found: dict[Field, Bounds] = {}
    for key in filter(filters.is_date, filters.columns):
        for field in filters.reads_of(key):
            if bounds := _solve(field, filters.tests(key), filters):
                found[field] = bounds
    for pick in filters.picks:
        # The last snapshot of a period lies in that period.
        among = Filters(pick.among, filters.project)
        for field in among.reads_of(pick.field.key)[:1]:
            if bounds := _solve(field, among.tests(field.key), filters):
                found.setdefault(pick.field, bounds)
    for field, tests in _through_joins(filters, found, own_relations).items():
        if bounds := _solve(field, [*filters.tests(field.key), *tests], filters):
            found[field] = bounds
    if any(each.decided for each in found.values()):
        # Dates that are only compared with one another do not hide a period that is stated.
        return tuple(each for each in found.values() if each.decided or _names_a_day(each))
    return tuple(found.values())


def _names_a_day(bounds: Bounds) -> bool:
    return bool(_edges([part for each in bounds.tests for part in _parts(each)])[1])


def _through_joins(
    filters: Filters, found: dict[Field, Bounds], own_relations: frozenset[str]
) -> dict[Field, list[Term]]:
    """A calendar's bounds carry over to the measured table's column that is joined to it."""
    implied: dict[Field, list[Term]] = {}
    for condition in filters.conditions:
        if condition.op not in COMPARISONS or condition.op == "neq":
            continue
        left, right = condition.args
        sides = (condition.op, left, right), (FLIPPED[condition.op], right, left)
        for op, this, other in sides:
            mine, theirs = this.value_fields(), other.value_fields()
            if len(mine) != 1 or len(theirs) != 1 or theirs[0] not in found:
                continue
            if mine[0].relation not in own_relations or theirs[0].relation in own_relations:
                continue
            bounds = found[theirs[0]]
            for day, side in ((bounds.first, "g"), (bounds.last, "l")):
                if day and (op == "eq" or op[0] == side):
                    edge = Evaluator({theirs[0]: datetime(day.year, day.month, day.day)})(other)
                    test = f"{side}te" if op == "eq" else op
                    term = make(test, this, constant(edge), node=condition.node)
                    implied.setdefault(mine[0], []).append(term)
    return implied


def _solve(field: Field, tests: list[Term], filters: Filters) -> Bounds | None:
    tests = [each for each in tests if field in each.fields]
    has_time = column_of(filters.project, field.key).family in WITH_TIME_OF_DAY
    picked = any(pick.field == field for pick in filters.picks)
    parts = [part for each in tests for part in _parts(each)]
    moments, edges = _edges(parts)
    zones = [part.value for part in parts if part.op == "zone" and part.value.upper() != "UTC"]
    bounds = Bounds(field.key, zone=zones[0] if zones else None, tests=tuple(tests))
    stuck = False

    def admits(moment: datetime) -> bool:
        nonlocal stuck
        evaluate = Evaluator({field: moment})
        passes = all(truth(evaluate(each)) not in (False, None) for each in tests)
        stuck |= evaluate.stuck
        return passes

    # Nothing changes between two edges, so one day stands for each stretch.
    offset = _NOON if has_time else timedelta()
    starts = [datetime(1800, 1, 1), *edges[:_MAX_EDGES]]
    inside = [index for index, start in enumerate(starts) if admits(start + offset)]
    if has_time and not inside:
        inside = [index for index, start in enumerate(starts) if admits(start)]
    if not edges and not inside and not stuck:
        return None
    if stuck or not inside or len(edges) > _MAX_EDGES:
        return replace(bounds, decided=False)
    if len(inside) == len(starts):
        unfixed = any(part.op in ("month", "quarter", "aggregate") for part in parts)
        return replace(bounds, decided=False) if unfixed and not picked else None
    after = starts[inside[-1] + 1] if inside[-1] + 1 < len(starts) else None
    hours = any(part.op == "interval" and "hour" in _spelling(part) for part in parts)
    shifted = hours or any(each.hour not in (0, 23) or each.minute == 30 for each in moments)
    return replace(
        bounds,
        first=starts[inside[0]].date() if inside[0] else None,
        last=(after - _DAY).date() if after else None,
        stretches=_stretches(starts, inside),
        cut=bool(has_time and after and not shifted and admits(after)),
        shifted=shifted,
    )


def _stretches(
    starts: list[datetime], inside: list[int]
) -> tuple[tuple[date | None, date | None], ...]:
    firsts = [starts[n].date() if n else None for n in inside if n - 1 not in inside]
    ends = [n + 1 for n in inside if n + 1 not in inside]
    lasts = [(starts[n] - _DAY).date() if n < len(starts) else None for n in ends]
    return tuple(zip(firsts, lasts, strict=True))


def _spelling(interval: Term) -> str:
    return f"{interval.args[0].value} {interval.value}".lower()


def _parts(term: Term) -> Iterable[Term]:
    yield term
    if term.op != "aggregate":
        for each in term.args:
            yield from _parts(each)


def _edges(parts: list[Term]) -> tuple[set[datetime], list[datetime]]:
    """The moments that the conditions name, and the days on which their truth may change."""
    constants = [Evaluator({})(part) for part in parts if not part.fields]
    moments = {moment for moment in map(as_moment, constants) if moment}
    moments = {moment for moment in moments if 1900 < moment.year < 9000}
    days = {truncate(moment, "day") for moment in moments}
    units = {part.value for part in parts if part.op == "truncate"} & _STEPS.keys()
    if any(part.op in ("timetostr", "left", "substring", "lastday") for part in parts):
        units.add("month")
    edges = days | {day + _DAY for day in days}
    for unit in units:
        edges |= {truncate(day, unit) + _STEPS[unit] * n for day in days for n in (0, 1)}
    by_month = any(part.op in ("month", "quarter", "timetostr", "like") for part in parts)
    for text in (str(each) for each in constants if isinstance(each, str | Decimal)):
        if text[:4].isdecimal() and 1900 < int(text[:4]) < 2200 and len(text) <= 9:
            months = range(13) if by_month else (0, 12)
            edges |= {datetime(int(text[:4]) + n // 12, n % 12 + 1, 1) for n in months}
    if any(part.op == "datediff" for part in parts):
        gaps = {int(each) for each in constants if isinstance(each, Decimal) and abs(each) < 40_000}
        edges |= {e + _DAY * n * sign for e in edges for n in list(gaps)[:4] for sign in (-1, 1)}
    for part in parts:
        # An interval added to the column moves every edge.
        if part.op in ("add", "sub") and part.fields and part.args[1].op == "interval":
            step = Evaluator({})(part.args[1])
            if isinstance(step, timedelta | relativedelta) and len(edges) < _MAX_EDGES:
                edges |= {truncate(e + step * n, "day") for e in edges for n in (-1, 1)}
    return moments, sorted(edges)
