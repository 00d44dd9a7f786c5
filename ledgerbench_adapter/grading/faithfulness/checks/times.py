"""Claims about the period, and about the date that it is taken on."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from ledgerbench_adapter.english.dates import StatedPeriod
from ledgerbench_adapter.english.periods import DAY, Period, whole
from ledgerbench_adapter.english.words import GENERAL_WORDS, root_set, roots
from ledgerbench_adapter.grading.faithfulness.checks.outcome import Outcome, best, of_measures
from ledgerbench_adapter.grading.faithfulness.claims import (
    Covers,
    Uses,
)
from ledgerbench_adapter.grading.faithfulness.facts import Facts
from ledgerbench_adapter.project.roles import event_of, is_identifier
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.bounds import Bounds
from ledgerbench_adapter.sql.effects.filters import column_of
from ledgerbench_adapter.sql.effects.terms import ColumnKey, Term, make

_Periods = list[tuple[date | None, date | None]]
_YEAR = re.compile(r"(?:19|20)\d\d")


def check_covers(claim: Covers, facts: Facts) -> Outcome:
    period = claim.period
    if period is None:
        outcome = _of_bounds(
            facts, lambda bounds, _: bounds.first is None, lambda bounds: [(None, bounds.last)]
        )
        return outcome if outcome.evidence else replace(outcome, holds=True)
    if days := facts.project.as_of and facts.project.days_named(period.words):
        outcome = _of_bounds(
            facts,
            lambda bounds, _: _is_counted_so(days, bounds, period, facts),
            lambda _: [(days.start, days.end)],
        )
        if outcome.holds or _has_one_meaning(period, facts):
            return outcome
    if not period.first and not period.window:
        return Outcome(None, "period", "it does not say which day its period is counted from")
    if claim.part == "base":
        return _check_base(period, facts)

    def fits(bounds: Bounds, measure: Measure) -> bool:
        days = [start for start, _ in _readings(period, bounds, facts)]
        is_beyond = claim.part == "inside" and bounds.last and bounds.last + DAY in days
        return not is_beyond and _fits(period, bounds, measure, facts)

    return _of_bounds(facts, fits, lambda bounds: _readings(period, bounds, facts))


def _check_base(period: StatedPeriod, facts: Facts) -> Outcome:
    bases = [(e, m) for m in facts.measures if m.role == "denominator" for e in m.bounds]
    if not bases or not all(each.decided and not each.shifted for each, _ in bases):
        return Outcome(None, "period", "the SQL divides by no known period")
    holds = any(_fits(period, *each, facts) for each in bases)
    return Outcome(holds, "period", f"the SQL divides by {bases[0][0]}", bases[0][1], "base")


def check_quoted_dates(stated: Sequence[Bounds], facts: Facts) -> Outcome:
    if not stated or not stated[0].decided:
        return Outcome(None, "period", "the dates that it quotes could not be worked out")
    want = stated[0]

    def fits(bounds: Bounds, _: Measure) -> bool:
        same_days = want.first in (None, bounds.first) and want.last in (None, bounds.last)
        return same_days and telling_event(bounds.column[1]) == telling_event(want.column[1])

    def meant(bounds: Bounds) -> _Periods:
        is_same = telling_event(bounds.column[1]) == telling_event(want.column[1])
        return [(want.first or bounds.first, want.last or bounds.last)] if is_same else []

    return _of_bounds(facts, fits, meant)


def check_dated_by(claim: Uses, facts: Facts) -> Outcome:
    named = {telling_event(name) for _, name in claim.columns}
    grouped = [key for key in facts.effects.groups if column_of(facts.project, key).is_temporal]

    def test(measure: Measure) -> Outcome:
        picked = [each.field.key for each in measure.filters.picks]
        keys = [*(each.column for each in measure.bounds), *picked, *grouped]
        used = any(
            key in claim.columns or telling_event(key[1]) in named - {frozenset()} for key in keys
        )
        # A calendar's own date says nothing of which column it is joined to.
        is_known = any(telling_event(name) and not is_identifier(name) for _, name in keys)
        is_other = not claim.denied and claim.columns & {*facts.compared, *facts.measured}
        holds = used != claim.denied if used or (is_known and not is_other) else None
        reason = f"the SQL dates rows by {' and '.join(dict.fromkeys(map(facts.name, keys)))}"
        evidence = next((_together(each.tests) for each in measure.bounds if each.tests), None)
        return Outcome(holds, "date_column", reason if keys else "no date is bounded", evidence)

    return of_measures(facts, test)


def telling_event(name: str) -> frozenset[str]:
    """A date's event, less the words of any calendar: `order_month` dates by the order too."""
    return event_of(name) - GENERAL_WORDS - {"local"}


def _of_bounds(
    facts: Facts, fits: Callable[[Bounds, Measure], bool], meant: Callable[[Bounds], _Periods]
) -> Outcome:
    # A period may be set through a fiscal year, a month's name or a date kept as text.
    other_times = any(
        _looks_like_a_time(key, values) and not column_of(facts.project, key).is_temporal
        for key, values in facts.compared.items()
    )

    def within(bounds: Bounds, measure: Measure) -> Outcome:
        is_known = bounds.decided and not bounds.relative
        is_sure = is_known and not other_times and not bounds.shifted
        return Outcome(
            (is_known and fits(bounds, measure)) or (False if is_sure else None),
            "period",
            f"the SQL keeps {bounds} by {facts.name(bounds.column)}",
            _together(bounds.tests_against(meant(bounds))) if bounds.tests else None,
            # An open end may be where the data ends.
            doubtful=not (bounds.first and bounds.last),
        )

    def test(measure: Measure) -> Outcome:
        found = [within(each, measure) for each in measure.bounds]
        hidden = (column_of(facts.project, e) for e in facts.unfollowed - facts.effects.groups)
        unbounded = None if other_times or any(each.is_temporal for each in hidden) else False
        return best(
            found or [Outcome(unbounded, "period", "the SQL sets no period", doubtful=True)]
        )

    return of_measures(facts, test)


def _together(tests: Sequence[Term]) -> Term:
    return make("and", *tests, node=tests[0].node if tests else None)


def _readings(period: StatedPeriod, bounds: Bounds, facts: Facts) -> _Periods:
    calendar = facts.project.conventions.calendar
    years = {day.year + step for day in (bounds.first, bounds.last) if day for step in (-1, 0, 1)}
    return [(e.start, e.end) for year in sorted(years) for e in period.readings(year, calendar)]


def _looks_like_a_time(key: ColumnKey, values: Sequence[Any]) -> bool:
    named = root_set("year quarter month week period fy date day").intersection(roots(key[1]))
    return bool(named) or any(_YEAR.search(str(each)) for each in values)


def _fits(period: StatedPeriod, bounds: Bounds, measure: Measure, facts: Facts) -> bool:
    first, last = bounds.first, bounds.last
    readings = _readings(period, bounds, facts)
    if period.kind == "split_year" and period.first:
        return bool(first and last and first.year == period.first.year == last.year - 1)
    if period.window:
        return _window_fits(period, bounds, [end for _, end in readings])
    # A column of months holds the first day of each, which stands for all of it.
    is_monthly = last and last.day == 1 and {"month", "period"} & {*bounds.column[1].split("_")}
    lasts: set[date | None] = {last, whole(last, "month").end} if last and is_monthly else {last}
    is_a_point = not first or first == last or bool(measure.filters.picks)
    is_listed = bounds.column in facts.effects.groups
    for start, end in readings:
        if (start, end) in bounds.stretches or (start == first and end in lasts):
            return True
        if period.kind in ("since", "after"):
            holds = start == first
        elif period.kind in ("until", "before"):
            holds = end in lasts
        elif period.kind == "as_of":
            holds = end in lasts and (is_a_point or "semi_additive" not in facts.grain_faults)
        elif start == end:
            # One day may be an edge of the period, but a snapshot is of that day alone.
            is_edge = start in (first, *lasts) or (last is not None and start == last + DAY)
            holds = is_edge and "semi_additive" not in facts.grain_faults
        else:
            # "1 April to 1 July" is how a half-open range is often told.
            is_half_open = bool(last and start == first and end == last + DAY and end.day == 1)
            holds = is_half_open or (is_a_point and end in lasts)
        inside = start and end and (first or start) <= start and end <= (last or end)
        if holds or (inside and is_listed):
            return True
    return False


def _has_one_meaning(period: StatedPeriod, facts: Facts) -> bool:
    """A year may be fiscal, and a comparison may count "last month" from the other month."""
    stretches = {(each.first, each.last) for measure in facts.measures for each in measure.bounds}
    is_fiscal = facts.project.conventions.fiscal_year_start_month > 1
    plain = ("last month", "yesterday", *(() if is_fiscal else ("last quarter",)))
    return period.words in plain and len(stretches) == 1


def _is_counted_so(days: Period, bounds: Bounds, period: StatedPeriod, facts: Facts) -> bool:
    today = facts.project.today
    if period.kind != "relative" or days.end == today:
        # People differ on whether today counts, and a query may run on to where the data ends.
        firsts = (days.start, days.start and days.start + DAY) if period.window else (days.start,)
        return bounds.first in firsts and bounds.last in (None, today, today - DAY)
    return bounds.first == days.start and bounds.last in (days.end, days.start)


def _window_fits(period: StatedPeriod, bounds: Bounds, ends: list[date | None]) -> bool:
    first, last = bounds.first, bounds.last
    if not (first and last and period.window):
        return False
    if period.kind == "to_date":
        return first.day == 1 and last < first + period.window
    if ends and last not in ends and not (period.end_excluded and last + DAY in ends):
        return False
    return first == last + DAY - period.window
