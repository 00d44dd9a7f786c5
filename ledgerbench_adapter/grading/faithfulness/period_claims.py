"""Claims about the period, its time zone, and the snapshot that is taken."""

from collections.abc import Iterator
from datetime import date, timedelta

from ledgerbench_adapter.grading.faithfulness.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.context import Context, Finding, judged
from ledgerbench_adapter.grading.faithfulness.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.row_sets import (
    best,
    measures_meant,
    speaks_of_all,
    worst,
)
from ledgerbench_adapter.language.periods import Days, Period
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.bounds import Bounds
from ledgerbench_adapter.sql.effects.evaluate import TODAY

_DAY = timedelta(1)
_CALENDAR_PARTS = ("year", "quarter", "month", "period", "week", "date", "fy")
_SNAPSHOT = (
    r"(?:last|latest|final|most recent|closing|ending|newest|first|earliest|opening)(?: \w+){0,2} "
    r"(?:snapshots?|balances?|readings?|records?|rows?|versions?)"
    r"|(?:month|period|quarter|year) end|end of (?:the )?(?:month|period|quarter|year)"
    r"|(?:last|latest|final) (?:\w+ )?(?:day|date)(?= of| in| with| available)"
)


def check_periods(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    measures = measures_meant(clause, mentions.tables, context)
    periods = [clause.tokens[index].value for index in clause.of_kind("period")]
    others = bool(clause.filters or clause.of_kind("limit", "sql", "deduct"))
    for period in periods:
        if period.kind == "relative":
            if not context.names_dates:
                yield judged(None, "period", "a period relative to today cannot be checked")
        elif clause.says("fiscal|financial|fy") and period.kind in ("since", "until") and not period.window and period.first.months <= 1 and not period.first.year:
            yield _check_fiscal_edge(period, measures, context)
        elif clause.mode == "exclude" and not clause.says("outside") and not (others and period.kind == "span"):
            if not others:
                yield _check_left_out(period, clause, measures, context)
        else:
            loose = clause.mode == "include" and period.first == period.last and period.kind == "span" and period.first is not None and (period.first.months == 0 or clause.says("whole|all of|also|still"))
            findings = [_check(period, each, loose, clause, context) for each in measures]
            yield _combined(findings, measures, clause, len(periods) > 1)
    if not periods and clause.says("all time|(?:all|full|entire|whole) history|no (?:date|time|period) (?:filter|restriction|limit|range)|all dates") and not clause.says("up to|through|until"):
        bounded = [b for each in measures for b in each.bounds if b.first]
        yield _report(not bounded, bounded[0] if bounded else None, context)
    elif not periods and clause.says("calendar (?:year|quarter|month)s?") and not clause.denied:
        months = (1, 4, 7, 10) if clause.says("calendar (?:year|quarter)s?") else range(1, 13)
        for bounds in [b for each in measures for b in each.bounds if b.first and b.last and (b.last - b.first).days > 80][:1]:
            yield _report(bool(bounds.first and bounds.first.day == 1 and bounds.first.month in months), bounds, context)


def check_zone(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    zones = clause.of_kind("zone")
    if not zones or (clause.says("stored|recorded|logged") and len(zones) == 1 and clause.tokens[zones[0]].value == "utc" and not clause.says("as stored")):
        return
    named = [index for index in zones if clause.tokens[index].value] or zones
    places = [n for n in named if clause.tokens[n].value != "utc"] or named
    index = places[-1]
    place = clause.tokens[index].value
    bounds = [each for measure in context.measures for each in measure.bounds]
    used = next((each.zone for each in bounds if each.zone), None) or context.effects.zone
    if not used and any(each.shifted for each in bounds):
        yield judged(None, "period", "the SQL shifts its bounds by some hours, to no named zone")
        return
    if place == "utc":
        holds = used is None
        if clause.says("from utc") and not clause.denied:
            holds = not holds
    else:
        holds = used is not None and (not place or any(p in used.lower() for p in place.split()) or used.lower() in clause.word(index))
    negated = clause.negated_at(index) and not (place == "utc" and clause.says("conver\\w+") and not clause.says("to utc"))
    described = " ".join(f"{each.column[1]} {context.column(each.column).description}" for each in bounds).lower()
    if not used and place != "utc" and not negated:
        if "local" in described or any(p.replace("_", " ") in described.replace("_", " ") for p in place.split()):
            holds = True
        elif bounds and all(context.column(each.column).data_type.lower() == "date" for each in bounds) and "utc" not in described:
            yield judged(None, "period", "the SQL filters a date whose time zone is not declared")
            return
    reason = f"the SQL converts times to {used}" if used else "the SQL converts no time zone"
    yield judged(holds != negated, "period", reason, bounds[0].tests[0] if bounds else None)


def check_snapshot(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    starts = clause.find(_SNAPSHOT)
    if not starts or clause.says("inclu\\w+|rates?") or any(clause.tokens[n].used for n in starts):
        return
    greatest = clause.word(starts[0]) not in ("first", "earliest", "opening")
    picks = [pick for each in context.measures for pick in each.filters.picks]
    bounds = [each for measure in context.measures for each in measure.bounds]
    days = [each for each in bounds if each.first and each.first == each.last]
    for token in clause.tokens[starts[0] : starts[0] + 4]:
        token.used = True
    if clause.denied:
        yield judged(not picks, "aggregation", "the SQL takes one row of several" if picks else "the SQL takes every row")
    elif picks:
        right = [pick for pick in picks if pick.greatest == greatest]
        which = (right or picks)[0]
        reason = f"the SQL takes the {'last' if which.greatest else 'first'} {context.name(which.field.key)}"
        yield judged(bool(right), "aggregation", reason, which.condition)
    elif days and days[0].first:
        at_edge = (days[0].first + _DAY if greatest else days[0].first).day == 1
        monthly = _is_monthly(days[0], context)
        yield _report(True if at_edge or monthly or clause.of_kind("period") and not clause.says("end|day of") else None if greatest else False, days[0], context)
    elif any(word in key[1] for key in context.filtered for word in ("current", "latest", "_end", "valid_to")):
        yield judged(True, "aggregation", "the SQL keeps the rows that are marked as the last")
    elif any(each.last and not each.first for each in bounds):
        yield _report(True if clause.says("end|closing|ending") else None, bounds[0], context)
    elif clause.says("snapshots?|balances?|readings?|records?|rows?|versions?") or any(relation.semi_additive for relation in map(context.project.relations.get, context.effects.relations) if relation):
        first = next(iter(context.measures), None)
        yield judged(False, "aggregation", "the SQL takes every row, not the last of each", first)


def _combined(findings: list[Finding], measures: list[Measure], clause: Clause, several: bool) -> Finding:
    if not findings:
        return judged(None, "period", "the SQL measures nothing")
    if speaks_of_all(clause) and not several:
        return worst(findings)
    found = best(findings)
    lead = measures[findings.index(found)]
    # A deduction from another table that covers other days makes "the period" untrue.
    for finding, measure in zip(findings, measures, strict=True):
        apart = not measure.own_relations & lead.own_relations and measure.output == lead.output
        closed = any(each.first and each.last and each.first != each.last for each in measure.bounds)
        if apart and closed and not measure.role and not several and finding.status == "contradicted":
            return finding
    return found


def _check(period: Period, measure: Measure, loose: bool, clause: Clause, context: Context) -> Finding:
    if not measure.bounds:
        return _without_bounds(period, measure, context)
    findings = [
        _report(_holds(period, each, measure, loose, clause, context), each, context)
        for each in measure.bounds
    ]
    found = best(findings)
    if found.status == "contradicted" and len(measure.bounds) > 1 and period.kind == "span":
        # Active during a period: started by its end, and not ended by its start.
        firsts = [each.first for each in measure.bounds if each.first and not each.last]
        lasts = [each.last for each in measure.bounds if each.last and not each.first]
        for first, last in period.readings(lasts[0].year, context.calendar) if lasts else ():
            if last and first and last in lasts and {first, first + _DAY, last + _DAY, last} & set(firsts):
                return _report(True, measure.bounds[0], context)
    return found


def _holds(
    period: Period, bounds: Bounds, measure: Measure, loose: bool, clause: Clause, context: Context
) -> bool | None:
    if not bounds.decided or (bounds.relative and period.first):
        return None
    first, last = bounds.first, bounds.last
    if first and last and first.day == 1 and _is_monthly(bounds, context):
        last = (last.replace(day=28) + 4 * _DAY).replace(day=1) - _DAY
    readings = _readings(period, bounds, context)
    if period.window:
        return _window_holds(period, first, last, readings, context)
    if bounds.gaps:
        return None if any(_overlap(each, (first, last)) for each in readings) else False
    for stated_first, stated_last in readings:
        if (stated_first, stated_last) in ((first, last), (bounds.first, bounds.last)):
            return True
        if period.kind in ("since", "after"):
            holds = stated_first == first
        elif period.kind in ("until", "before", "as_of"):
            summed = first and first != last and _is_snapshot(bounds, context) and not measure.filters.picks
            holds = stated_last == last and not (summed and period.kind == "as_of")
            opens_after = bool(stated_last and not last and first in (stated_last + _DAY, stated_last))
            holds = holds or (opens_after and period.kind == "as_of" and len(measure.bounds) == 1)
        elif stated_first and stated_last:
            holds = _span_holds((stated_first, stated_last), period, bounds, loose, clause, context)
        else:
            holds = False
        if holds:
            return True
    if bounds.shifted or (period.fiscal and context.calendar.fiscal_start_month == 1 and first and first.month % 3 != 1):
        near = any(a and first and abs((a - first).days) <= (1 if bounds.shifted else 366) for a, _ in readings)
        return None if near else False
    return False if readings else None


def _span_holds(
    stated: tuple[date, date], period: Period, bounds: Bounds, loose: bool, clause: Clause, context: Context
) -> bool:
    first, last = stated
    if loose:
        return (bounds.first or first) <= first and last <= (bounds.last or last)
    if clause.says("from") and period.first == period.last and first == bounds.first and (not bounds.last or first == last):
        return True
    if bounds.first == first and bounds.last == last - _DAY and first.day == last.day == 1 and first != last:
        # "1 April to 1 July" is how a half-open range is often told.
        return not clause.says("inclusive|includ\\w+|through") and "through" not in clause.text
    if period.first != period.last:
        return False
    # A balance "for March" is the one at its end, and a running total runs up to it.
    snapshot = bounds.first == bounds.last and (_is_snapshot(bounds, context) or clause.says(_SNAPSHOT))
    running = not bounds.first and (first == last or clause.says("cumulative|running|balance|end|to date|by"))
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
    if not end:
        return None
    ends = {day for _, day in readings if day}
    if ends and end not in ends and not (period.end_excluded and end + _DAY in ends):
        return False
    # Counting back from today, or from a day that is itself left aside, may take one day more.
    slack = first.year > 2300 or period.end_excluded
    return first == end + _DAY - period.window or (slack and first == end - period.window)


def _readings(period: Period, bounds: Bounds, context: Context) -> list[Days]:
    years = {day.year for day in (bounds.first, bounds.last) if day}
    if period.fiscal or (period.first and period.first.months > 1):
        years |= {year + step for year in years for step in (-1, 1)}
    return [each for year in sorted(years) for each in period.readings(year, context.calendar)]


def _check_left_out(period: Period, clause: Clause, measures: list[Measure], context: Context) -> Finding:
    findings = []
    for bounds in (each for measure in measures for each in measure.bounds):
        readings, days = _readings(period, bounds, context), (bounds.first, bounds.last)
        if not bounds.decided or bounds.gaps or not readings:
            holds = None
        elif clause.verb is None:
            holds = days != readings[0] or len(set(readings)) > 1 and not period.first.year if period.first else None
        else:
            holds = not all(_overlap(each, days) for each in readings)
        findings.append(_report(holds, bounds, context))
    return best(findings or [_report(clause.verb is None, None, context)])


def _check_fiscal_edge(period: Period, measures: list[Measure], context: Context) -> Finding:
    month = period.first.index if period.first else 1
    start = month if period.kind == "since" else month % 12 + 1
    for bounds in (each for measure in measures for each in measure.bounds):
        if bounds.first and bounds.decided:
            step = 12 if bounds.last and (bounds.last - bounds.first).days > 300 else 3
            return _report((bounds.first.month - start) % step == 0, bounds, context)
    return judged(None, "period", "the SQL's period shows no fiscal year")


def _without_bounds(period: Period, measure: Measure, context: Context) -> Finding:
    parts = [key for key in measure.filters.columns if any(w in key[1].split("_") for w in _CALENDAR_PARTS)]
    if parts and period.first and period.first == period.last and period.kind == "span":
        return _check_calendar_columns(period, parts, measure, context)
    if parts or measure.filters.picks:
        return judged(None, "period", "the SQL's period could not be worked out")
    if period.kind == "as_of" and context.filtered:
        return judged(None, "period", "the SQL takes rows as they are now, on no stated day")
    return _report(False, None, context)


def _check_calendar_columns(
    period: Period, keys: list[tuple[str, str]], measure: Measure, context: Context
) -> Finding:
    """For a period chosen by columns such as `fiscal_year` and `quarter`."""
    point = period.first
    stated = {"year": point.year, {1: "month", 3: "quarter"}.get(point.months, ""): point.index} if point else {}
    holds: bool | None = True
    seen = set()
    for key in keys:
        part = next((word for word in ("quarter", "month", "year") if word in key[1]), None)
        digits = ["".join(filter(str.isdigit, str(each))) for each in measure.filters.constants(key)]
        wanted = {str(stated.get(part or "")), f"{stated.get('year')}{point.index if point else ''}", f"{stated.get('year')}{point.index if point else 0:02}"}
        if part and part != "year" and point and point.months == 12 and len(digits) == 1:
            holds = False
        elif not part or len(digits) != 1 or not stated.get(part) or (period.fiscal and "fiscal" not in key[1]):
            holds = None if holds else holds
        elif digits[0] not in wanted or not measure.filters.admits({key: measure.filters.constants(key)[0]}):
            holds = False
        seen |= {part, "year"} if digits and len(digits[0]) > 4 else {part}
    if holds and any(value and part and part not in seen for part, value in stated.items()):
        holds = False
    names = ", ".join(map(context.name, keys))
    return judged(holds, "period", f"the SQL chooses its period by {names}", measure.filters.tests(keys[0])[0])


def _is_monthly(bounds: Bounds, context: Context) -> bool:
    """Whether the column holds the first day of a month, to stand for all of it."""
    column = context.column(bounds.column)
    named = any(word in ("month", "period") for word in column.name.split("_"))
    return named or "first day of" in column.description.lower()


def _is_snapshot(bounds: Bounds, context: Context) -> bool:
    relation = context.project.relations.get(bounds.column[0])
    name = context.name(bounds.column)
    return bool(relation and relation.semi_additive) or any(w in name for w in ("snapshot", "balance", "as_of", "month"))


def _overlap(one: Days, other: Days) -> bool:
    starts, ends = ([day for day in pair if day] for pair in zip(one, other, strict=True))
    return not starts or not ends or max(starts) <= min(ends)


def _report(holds: bool | None, bounds: Bounds | None, context: Context) -> Finding:
    if bounds is None:
        return judged(holds, "period", "the SQL sets no period")
    reason = f"the SQL keeps {bounds} by {context.name(bounds.column)}"
    if bounds.cut:
        reason += ", and only the first instant of the next day"
    return judged(holds, "period", reason, bounds.tests[0])
