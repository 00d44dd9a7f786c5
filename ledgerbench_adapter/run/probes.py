"""Choose the other periods and slices on which two queries can fairly be compared."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from dateutil import tz
from dateutil.relativedelta import relativedelta
from sqlglot import exp

from ledgerbench_adapter.english.words import words
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.grading.definitional import show_label
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.effects import Effects, analyse_effects
from ledgerbench_adapter.sql.effects.bounds import Bounds
from ledgerbench_adapter.sql.effects.filters import column_of, name_of
from ledgerbench_adapter.sql.effects.terms import ColumnKey
from ledgerbench_adapter.sql.moves import Move, shift_days, stored, swap_values

_MAX_PERIODS = 12
_MAX_SLICES = 3
_BUSY_DAYS = 4
_DAYS_READ = 4_000
# With fewer days than this, a weekday may be missing by chance.
_DAYS_TO_SHOW_A_WEEK = 40
_DAY = timedelta(1)
_CALENDAR_WORDS = frozenset(
    words(
        "year yr fy fiscal quarter qtr month week weekday weekend dow day date period season "
        "holiday current latest ytd mtd age"
    )
)
# How far a thing has got says much about its other columns, in any table.
_STAGE_WORDS = frozenset(words("status state stage outcome"))
_HOLDS_A_YEAR = re.compile(r"(?<![\d.])(?:19|20)\d\d")


class Probe(NamedTuple):
    where: str
    """As in "in June 2025"."""
    move: Move


class Probes:
    """For one query and gold's. Raises `QueryError` where either is not understood."""

    def __init__(
        self, sql: str, gold_sql: str, project: Project, run: Callable[[str], Table | None]
    ) -> None:
        self._project, self._run = project, run
        self._ours, self._gold = (analyse_effects(each, project) for each in (sql, gold_sql))
        self._measures = (*self._ours.measures, *self._gold.measures)
        self._bounds = [each for measure in self._measures for each in measure.bounds]
        self._extra = _tested(self._ours) - _tested(self._gold)
        self._missing = _tested(self._gold) - _tested(self._ours)
        self._known_days: dict[ColumnKey, dict[date, int]] = {}

    def dates_agree(self) -> bool:
        """Whether the two date rows by columns that fall on the same day in every stored row."""
        keys = sorted({each.column for each in self._bounds})
        if len(keys) != 2 or keys[0][0] != keys[1][0] or any(each.zone for each in self._bounds):
            return False
        one, other = (exp.cast(stored(column_of(self._project, key)), "date") for key in keys)
        apart = exp.select("COUNT(*)").where(exp.NullSafeNEQ(this=one, expression=other))
        return list(self._read(apart, keys[0])) == [("0",)]

    def periods(self) -> Iterator[Probe]:
        """The likeliest to tell the two apart first."""
        if not (self._period and self._dates_can_move()):
            return
        first, last = self._period
        days = self._days(self._period_bounds[0].column)
        edges = self._disputed_days()
        shifts = sorted(
            _tiles(first, last, days),
            key=lambda s: ((last + _DAY - s).day != 1, -_rows(days, first, last, s)),
        )
        # A day that only one of the two covers shows nothing until rows are moved onto it.
        busy = sorted(days, key=days.__getitem__, reverse=True)[: _BUSY_DAYS * 2]
        onto = [edge - day for day in busy for edge in edges]
        telling = [shift for shift in shifts if any(edge - shift in days for edge in edges)]
        fair = filter(self._is_fair, dict.fromkeys([*telling[:_BUSY_DAYS], *onto, *shifts]))
        for shift in islice(fair, _MAX_PERIODS):
            yield Probe(_show_period(first and first - shift, last - shift), shift_days(shift.days))

    def slices(self, question: str) -> Iterator[Probe]:
        """Other values of a column that both hold to the one value which the question names."""
        linked = {
            field.key
            for link in (*self._ours.links, *self._gold.links)
            for field in link.value_fields()
        }
        for key in sorted(_tested(self._ours) & _tested(self._gold) - linked):
            values = {v for each in self._measures for v in each.filters.constants(key)}
            asked = values.pop() if len(values) == 1 else None
            is_named = isinstance(asked, str) and set(words(asked)) <= set(words(question))
            if not (is_named and self._slice_can_move(key)):
                continue
            common = self._grouped(stored(column_of(self._project, key)), key, "2 DESC, 1", 10)
            others = [value for value, _ in common if value not in (None, asked)]
            for other in others[:_MAX_SLICES]:
                where = f"for {name_of(self._project, key)} {show_label(other)}"
                yield Probe(where, swap_values(key, exp.convert(asked), exp.convert(other)))

    @cached_property
    def _period_bounds(self) -> list[Bounds]:
        """Gold's, those of the measured table first."""
        found = [
            (each.column[0] not in measure.own_relations, each)
            for measure in self._gold.measures
            for each in measure.bounds
            if each.decided and each.last and not each.relative
        ]
        return [each for _, each in sorted(found, key=lambda pair: pair[0])]

    @cached_property
    def _period(self) -> tuple[date | None, date] | None:
        if not self._period_bounds:
            return None
        firsts = [each.first for each in self._period_bounds if each.first]
        return min(firsts, default=None), max(e.last for e in self._period_bounds if e.last)

    @cached_property
    def _dated(self) -> list[ColumnKey]:
        picked = {pick.field.key for each in self._measures for pick in each.filters.picks}
        keys = {each.column for each in self._bounds} | picked | self._grouped_by
        return sorted(key for key in keys if column_of(self._project, key).is_temporal)

    @property
    def _grouped_by(self) -> frozenset[ColumnKey]:
        return self._ours.groups | self._gold.groups

    def _dates_can_move(self) -> bool:
        """Not where the period is also told by something that stays behind, as a fiscal year."""
        if any(not column_of(self._project, each.column).is_temporal for each in self._bounds):
            return False
        used = _tested(self._ours) | _tested(self._gold) | self._grouped_by
        if any(map(self._names_a_period, used)):
            return False
        if not any(each.bounds for each in self._ours.measures):
            # The period may be built into another table, or hide behind another column.
            return not self._extra and self._ours.relations <= self._gold.relations
        return not any(map(self._follows_the_date, self._extra))

    def _names_a_period(self, key: ColumnKey) -> bool:
        column, is_disputed = column_of(self._project, key), key in self._extra | self._missing
        if column.is_temporal or (column.is_flag and not is_disputed):
            return False
        values = (str(v) for each in self._measures for v in each.filters.constants(key))
        is_named = not _CALENDAR_WORDS.isdisjoint(words(key[1]))
        return is_named or (is_disputed and any(map(_HOLDS_A_YEAR.search, values)))

    def _follows_the_date(self, key: ColumnKey) -> bool:
        """Whether each value of the column has a stretch of days to itself."""
        dates = [each for each in self._dated if each[0] == key[0]]
        if not dates or key in dates:
            return False
        column, day = (stored(column_of(self._project, each)) for each in (key, dates[0]))
        ends = exp.select(exp.Min(this=day), exp.Max(this=day.copy())).group_by(column)
        spans = sorted(row for row in self._read(ends, key) if all(row))
        return all(str(a[1]) < str(b[0]) for a, b in pairwise(spans))

    def _slice_can_move(self, key: ColumnKey) -> bool:
        """Not where the slice may imply a condition that only one of the two spells out."""
        column = column_of(self._project, key)
        is_elsewhere = any(
            each.own_relations - self._gold.relations for each in self._ours.measures
        )
        if column.personal or column.is_temporal or is_elsewhere:
            return False
        if self._names_a_period(key):
            return not (self._extra or self._missing or self._bounds)
        disputed = (self._extra | self._missing) - {each.column for each in self._bounds}
        if disputed and not _STAGE_WORDS.isdisjoint(words(key[1])):
            return False
        return all(
            each[0] != key[0] and (each in self._missing or column_of(self._project, each).is_flag)
            for each in disputed
        )

    def _disputed_days(self) -> list[date]:
        covered = [each for each in self._bounds if each.decided and not each.relative]
        firsts = {each.first for each in covered if each.first}
        lasts = {each.last for each in covered if each.last}
        found = [min(firsts)] if len(firsts) > 1 else []
        found += [max(lasts)] if len(lasts) > 1 else []
        return found + [each.last + _DAY for each in covered if each.cut and each.last][:1]

    def _is_fair(self, shift: timedelta) -> bool:
        """Whether the moved rows look as the period's own do, to a query that relies on that."""
        assert self._period
        first, last = self._period
        asked = [last + _DAY - _DAY * n for n in range((last - (first or last)).days + 2)]
        if not shift or not all(self._keeps_rhythm(key, asked, shift) for key in self._dated):
            return False
        for each in self._measures:
            for key in {pick.field.key for pick in each.filters.picks} & set(self._dated):
                # One query may name the day of the snapshot that the other looks for.
                here = [day for day in self._days(key) if asked[-1] <= day <= last]
                there = [d + shift for d in self._days(key) if asked[-1] <= d + shift <= last]
                if not (here and there) or (min(here), max(here)) != (min(there), max(there)):
                    return False
        # A stored local date was worked out with the offset of its own season.
        zones = [tz.gettz(each.zone) for each in self._bounds if each.zone and self._dated[1:]]
        noons = [datetime(day.year, day.month, day.day, 12) for day in (*asked, asked[-1] - _DAY)]
        return all(z and z.utcoffset(n) == z.utcoffset(n - shift) for z in zones for n in noons)

    def _keeps_rhythm(self, key: ColumnKey, asked: Sequence[date], shift: timedelta) -> bool:
        """A column that holds only the starts or ends of months, or some weekdays, must still."""
        days = sorted(self._days(key))
        if not days or asked[0] - shift > days[-1] + relativedelta(day=31) + _DAY:
            return False
        # The latest snapshot may be of a month that is not over.
        marks = [day if day.day == 1 else day + _DAY for day in days[:-1] or days]
        if all(day.day == 1 for day in marks):
            months = {day.month for day in marks}
            return all(
                (day.day == 1 and day.month in months)
                == (source.day == 1 and source.month in months)
                for day in asked
                for source in [day - shift]
            )
        weekdays = {day.weekday() for day in days}
        is_weekly = len(weekdays) == 1 or (len(weekdays) < 7 and len(days) > _DAYS_TO_SHOW_A_WEEK)
        is_shared = len(self._dated) == 1 and len(weekdays) > 1 and (len(asked) - 1) % 7 != 0
        return not is_weekly or is_shared or shift.days % 7 == 0

    def _days(self, key: ColumnKey) -> dict[date, int]:
        """The latest days that hold rows, with how many."""
        if key not in self._known_days:
            day = exp.cast(stored(column_of(self._project, key)), "date")
            self._known_days[key] = {
                date.fromisoformat(cell): int(rows or 0)
                for cell, rows in self._grouped(day, key, "1 DESC", _DAYS_READ)
                if cell and "1901" < cell < "2200"
            }
        return self._known_days[key]

    def _grouped(
        self, value: exp.Expr, key: ColumnKey, order: str, limit: int
    ) -> Sequence[tuple[str | None, ...]]:
        query = exp.select(value, "COUNT(*)").group_by("1").order_by(*order.split(", "))
        return self._read(query.limit(limit), key)

    def _read(self, query: exp.Select, key: ColumnKey) -> Sequence[tuple[str | None, ...]]:
        dialect = self._project.dialect
        table = exp.to_table(self._project.relations[key[0]].sql_name, dialect=dialect)
        result = self._run(query.from_(table).sql(dialect))
        return result.rows if result else ()


def _tested(effects: Effects) -> set[ColumnKey]:
    return {
        key
        for each in effects.measures
        for key in each.filters.columns
        if key[0] in each.project.relations
    }


def _tiles(first: date | None, last: date, days: dict[date, int]) -> list[timedelta]:
    """The shifts that bring in each like period that holds rows: other months for a month."""
    end = last + _DAY
    if first is None or (first.day, end.day) == (1, 1):
        anchor = first or end
        months = (end.year - anchor.year) * 12 + end.month - anchor.month or 1
        steps = {((d.year - anchor.year) * 12 + d.month - anchor.month) // months for d in days}
        starts = (anchor + relativedelta(months=(n + (not first)) * months) for n in sorted(steps))
        return [anchor - start for start in starts]
    return sorted({(end - first) * -((day - first) // (end - first)) for day in days})


def _rows(days: dict[date, int], first: date | None, last: date, shift: timedelta) -> int:
    start, end = first - shift if first else date.min, last - shift
    return sum(rows for day, rows in days.items() if start <= day <= end)


def _show_period(first: date | None, last: date) -> str:
    if first is None:
        return f"up to {last}"
    if first == last:
        return f"on {first}"
    is_month = first.day == 1 and last == first + relativedelta(day=31)
    return f"in {first:%B %Y}" if is_month else f"from {first} to {last}"
