"""Claims about the period, its time zone, and the snapshot that is taken."""

from collections.abc import Iterator
from datetime import date, timedelta

from ledgerbench_adapter.grading.faithfulness.calendar_claims import check_without_bounds
from ledgerbench_adapter.grading.faithfulness.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.context import Context, Finding, judged
from ledgerbench_adapter.grading.faithfulness.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.row_sets import (
    best,
    measures_meant,
    speaks_of_all,
    worst,
)
from ledgerbench_adapter.language.spans import Days, Period
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.bounds import Bounds
from ledgerbench_adapter.sql.effects.evaluate import TODAY

_DAY = timedelta(1)

_ALL_TIME = (
    "all time|all dates|(?:all|full|entire|whole) history"
    "|no (?:date|time|period) (?:filter|restriction|limit|range)"
)
SNAPSHOT = (
    r"(?:last|latest|final|most recent|closing|ending|newest|first|earliest|opening)(?: \w+){0,2} "
    r"(?:snapshots?|balances?|readings?|records?|rows?|versions?)"
    r"|(?:month|period|quarter|year) end|end of (?:the )?(?:month|period|quarter|year)"
    r"|(?:last|latest|final) (?:\w+ )?(?:day|date)(?= of| in| with| available)"
)


def check_periods(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    measures = measures_meant(clause, mentions.tables, context)
    periods: list[Period] = [clause.tokens[index].value for index in clause.of_kind("period")]
    leaves_out = clause.mode == "exclude" and not clause.says("outside")
    # In "void bills in May are excluded", it is not May that is left out.
    qualifies = bool(clause.filters or clause.of_kind("limit", "sql", "deduct"))
    for period in periods:
        if period.kind == "relative":
            if not context.names_dates:
                yield judged(None, "period", "a period relative to today cannot be checked")
        elif _is_fiscal_edge(period, clause):
            yield _check_fiscal_edge(period, measures, context)
        elif leaves_out and not qualifies:
            yield _check_left_out(period, clause, measures, context)
        elif not leaves_out or period.kind == "span":
            loose = _names_a_part(period, clause)
            findings = [_check(period, each, loose, clause, context) for each in measures]
            yield _combined(findings, measures, clause, len(periods) > 1)
    if not periods:
        yield from _check_undated(clause, measures, context)


def _is_fiscal_edge(period: Period, clause: Clause) -> bool:
    """As in "the fiscal year starts in April"."""
    point = period.first
    if not point or point.year or point.months > 1 or period.window:
        return False
    return period.kind in ("since", "until") and clause.says("fiscal|financial|fy")


def _names_a_part(period: Period, clause: Clause) -> bool:
    """As in "30 June is included", which says nothing of the other days."""
    point = period.first
    if not point or point != period.last or period.kind != "span" or clause.mode != "include":
        return False
    return point.months == 0 or clause.says("whole|all of|also|still")


def _check_undated(clause: Clause, measures: list[Measure], context: Context) -> Iterator[Finding]:
    starting = [bounds for each in measures for bounds in each.bounds if bounds.first]
    if clause.says(_ALL_TIME) and not clause.says("up to|through|until"):
        yield report_bounds(not starting, starting[0] if starting else None, context)
    elif starting and clause.says("calendar (?:year|quarter)s?") and not clause.denied:
        first, last = starting[0].first, starting[0].last
        if first and last and (last - first).days > 80:
            yield report_bounds(first.day == 1 and first.month % 3 == 1, starting[0], context)


def _combined(
    findings: list[Finding], measures: list[Measure], clause: Clause, several: bool
) -> Finding:
    if not findings:
        return judged(None, "period", "the SQL measures nothing")
    if speaks_of_all(clause) and not several:
        return worst(findings)
    found = best(findings)
    lead = measures[findings.index(found)]
    # A deduction from another table that covers other days makes "the period" untrue.
    for finding, measure in zip(findings, measures, strict=True):
        apart = not measure.own_relations & lead.own_relations and measure.output == lead.output
        closed = any(
            each.first and each.last and each.first != each.last for each in measure.bounds
        )
        if (
            apart
            and closed
            and not measure.role
            and not several
            and finding.status == "contradicted"
        ):
            return finding
    return found


def _check(
    period: Period, measure: Measure, loose: bool, clause: Clause, context: Context
) -> Finding:
    if not measure.bounds:
        return check_without_bounds(period, measure, context)
    findings = [
        report_bounds(_holds(period, each, measure, loose, clause, context), each, context)
        for each in measure.bounds
    ]
    found = best(findings)
    if found.status == "contradicted" and len(measure.bounds) > 1 and period.kind == "span":
        # Active during a period: started by its end, and not ended by its start.
        firsts = [each.first for each in measure.bounds if each.first and not each.last]
        lasts = [each.last for each in measure.bounds if each.last and not each.first]
        for first, last in period.readings(lasts[0].year, context.calendar) if lasts else ():
            if (
                last
                and first
                and last in lasts
                and {first, first + _DAY, last + _DAY, last} & set(firsts)
            ):
                return report_bounds(True, measure.bounds[0], context)
    return found


def _holds(
    period: Period, bounds: Bounds, measure: Measure, loose: bool, clause: Clause, context: Context
) -> bool | None:
    if not bounds.decided or (bounds.relative and period.first):
        return None
    first, last = bounds.first, bounds.last
    if first and last and first.day == 1 and is_monthly(bounds, context):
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
            summed = (
                first
                and first != last
                and _is_snapshot(bounds, context)
                and not measure.filters.picks
            )
            holds = stated_last == last and not (summed and period.kind == "as_of")
            opens_after = bool(
                stated_last and not last and first in (stated_last + _DAY, stated_last)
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
    ):
        closes = (
            last - _DAY
            if clause.says("exclusive") or (clause.gloss_of and clause.gloss_of.says("exclusive"))
            else last
        )
        if first == bounds.first or closes == bounds.last:
            return True
    if (
        bounds.first == first
        and bounds.last == last - _DAY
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


def _check_left_out(
    period: Period, clause: Clause, measures: list[Measure], context: Context
) -> Finding:
    findings = []
    for bounds in (each for measure in measures for each in measure.bounds):
        readings, days = _readings(period, bounds, context), (bounds.first, bounds.last)
        if not bounds.decided or bounds.gaps or not readings:
            holds = None
        elif clause.verb is None:
            holds = (
                days != readings[0] or (len(set(readings)) > 1 and not period.first.year)
                if period.first
                else None
            )
        else:
            holds = not all(_overlap(each, days) for each in readings)
        findings.append(report_bounds(holds, bounds, context))
    return best(findings or [report_bounds(clause.verb is None, None, context)])


def _check_fiscal_edge(period: Period, measures: list[Measure], context: Context) -> Finding:
    month = period.first.index if period.first else 1
    start = month if period.kind == "since" else month % 12 + 1
    for bounds in (each for measure in measures for each in measure.bounds):
        if bounds.first and bounds.decided:
            step = 12 if bounds.last and (bounds.last - bounds.first).days > 300 else 3
            return report_bounds((bounds.first.month - start) % step == 0, bounds, context)
    return judged(None, "period", "the SQL's period shows no fiscal year")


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


def _overlap(one: Days, other: Days) -> bool:
    starts, ends = ([day for day in pair if day] for pair in zip(one, other, strict=True))
    return not starts or not ends or max(starts) <= min(ends)


def report_bounds(holds: bool | None, bounds: Bounds | None, context: Context) -> Finding:
    if bounds is None:
        return judged(holds, "period", "the SQL sets no period")
    reason = f"the SQL keeps {bounds} by {context.name(bounds.column)}"
    if bounds.cut:
        reason += ", and only the first instant of the next day"
    return judged(holds, "period", reason, bounds.tests[0])
