"""Whether the days that the SQL keeps are the ones that a stated period means."""

from datetime import date

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.language.spans import DAY, Days, Period
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.bounds import Bounds
from ledgerbench_adapter.sql.effects.evaluate import TODAY

SNAPSHOT = (
    r"(?:last|latest|final|most recent|closing|ending|newest|first|earliest|opening)(?: \w+){0,2} "
    r"(?:snapshots?|balances?|readings?|records?|rows?|versions?|one|count|position)"
    r"|(?:one|single)(?: day's| daily)? snapshot|single point in time"
    r"|(?:closing|ending|opening) (?:position|level|stock|figure|count|headcount)"
    r"|(?:month|period|quarter|year) end|(?:end|close) of (?:the )?(?:month|period|quarter|year)"
    r"|(?:last|latest|final) (?:\w+ )?(?:day|date)(?= of| in| with| available)"
)


def bounds_fit(
    period: Period, bounds: Bounds, measure: Measure, loose: bool, clause: Clause, context: Context
) -> bool | None:
    if not bounds.decided or (bounds.relative and period.first):
        return None
    first, last = bounds.first, bounds.last
    if first and last and first.day == 1 and is_monthly(bounds, context):
        last = (last.replace(day=28) + 4 * DAY).replace(day=1) - DAY
    if period.kind == "split_year" and period.first:
        return bool(first and last and first.year == period.first.year == last.year - 1)
    readings = readings_near(period, bounds, context)
    if period.window:
        return _window_holds(period, first, last, readings, context)
    if bounds.gaps:
        if len(clause.of_kind("period")) > 1 and not clause.of_kind("drop", "except"):
            return any(each in bounds.stretches for each in readings)
        return None if any(overlap(each, (first, last)) for each in readings) else False
    for stated_first, stated_last in readings:
        if (stated_first, stated_last) in ((first, last), (bounds.first, bounds.last)):
            return True
        if period.kind in ("since", "after"):
            holds = stated_first == first
        elif period.kind in ("until", "before", "as_of"):
            summed = (
                first
                and first != last
                and _is_snapshot(bounds, context)
                and not measure.filters.picks
            )
            holds = stated_last == last and not (summed and period.kind == "as_of")
            opens_after = bool(
                stated_last and not last and first in (stated_last + DAY, stated_last)
            )
            holds = holds or (opens_after and period.kind == "as_of" and len(measure.bounds) == 1)
        elif stated_first and stated_last:
            holds = _span_holds((stated_first, stated_last), period, bounds, loose, clause, context)
        else:
            holds = False
        if holds:
            return True
    if bounds.shifted or (
        period.fiscal
        and context.calendar.fiscal_start_month == 1
        and first
        and first.month % 3 != 1
    ):
        near = any(
            a and first and abs((a - first).days) <= (1 if bounds.shifted else 366)
            for a, _ in readings
        )
        return None if near else False
    return False if readings else None


def _span_holds(
    stated: tuple[date, date],
    period: Period,
    bounds: Bounds,
    loose: bool,
    clause: Clause,
    context: Context,
) -> bool:
    first, last = stated
    if loose:
        return (bounds.first or first) <= first and last <= (bounds.last or last)
    if (
        clause.says("from")
        and period.first == period.last
        and first == bounds.first
        and (not bounds.last or first == last)
    ):
        return True
    if first == last and (clause.gloss_of or clause).says(
        r"start\w*|end\w*|bounds?|boundar\w+|cut ?off|inclusive|exclusive|(?:first|last) day"
        r"|inside|within|both|stop\w*|the last is"
    ):
        closes = (
            last - DAY
            if period.end_excluded
            or clause.says("exclusive")
            or (clause.gloss_of and clause.gloss_of.says("exclusive"))
            else last
        )
        if first == bounds.first or closes == bounds.last:
            return True
    if (
        bounds.first == first
        and bounds.last == last - DAY
        and first.day == last.day == 1
        and first != last
    ):
        # "1 April to 1 July" is how a half-open range is often told.
        return not clause.says("inclusive|includ\\w+|through") and "through" not in clause.text
    if period.first != period.last:
        return False
    # A balance "for March" is the one at its end, and a running total runs up to it.
    snapshot = bounds.first == bounds.last and (
        _is_snapshot(bounds, context) or clause.says(SNAPSHOT)
    )
    running = not bounds.first and (
        first == last or clause.says("cumulative|running|balance|end|to date|by")
    )
    to_date = any(clause.tokens[n].value.kind == "to_date" for n in clause.of_kind("period"))
    if to_date and bounds.first and bounds.last:
        return bounds.first == first or bounds.last == last
    if bounds.first == bounds.last == first and clause.says("first|opening|start|beginning"):
        return True
    return bool(bounds.last == last and (snapshot or running))


def _window_holds(
    period: Period, first: date | None, last: date | None, readings: list[Days], context: Context
) -> bool | None:
    if not first or not period.window:
        return False
    if period.kind == "to_date":
        months = period.window.years * 12 + period.window.months
        starts = {1, context.calendar.fiscal_start_month}
        aligned = first.day == 1 and any((first.month - each) % months == 0 for each in starts)
        return aligned and (not last or last < first + period.window)
    end = last or (TODAY.date() if first.year > 2300 else None)
    ends = {day for _, day in readings if day}
    if not end:
        # Rows may stop at the stated day without the SQL saying so.
        opens = {day + n * DAY - period.window for day in ends for n in (0, 1)}
        return first in opens if opens else None
    if ends and end not in ends and not (period.end_excluded and end + DAY in ends):
        return False
    # Counting back from today, or from a day that is itself left aside, may take one day more.
    slack = first.year > 2300 or period.end_excluded
    return first == end + DAY - period.window or (slack and first == end - period.window)


def readings_near(period: Period, bounds: Bounds, context: Context) -> list[Days]:
    years = {day.year for day in (bounds.first, bounds.last) if day}
    if period.fiscal or (period.first and period.first.months > 1):
        years |= {year + step for year in years for step in (-1, 1)}
    return [each for year in sorted(years) for each in period.readings(year, context.calendar)]


def is_monthly(bounds: Bounds, context: Context) -> bool:
    """Whether the column holds the first day of a month, to stand for all of it."""
    column = context.column(bounds.column)
    named = any(word in ("month", "period") for word in column.name.split("_"))
    return named or "first day of" in column.description.lower()


def _is_snapshot(bounds: Bounds, context: Context) -> bool:
    relation = context.project.relations.get(bounds.column[0])
    name = context.name(bounds.column)
    return bool(relation and relation.semi_additive) or any(
        w in name for w in ("snapshot", "balance", "as_of", "month")
    )


def overlap(one: Days, other: Days) -> bool:
    starts, ends = ([day for day in pair if day] for pair in zip(one, other, strict=True))
    return not starts or not ends or max(starts) <= min(ends)
