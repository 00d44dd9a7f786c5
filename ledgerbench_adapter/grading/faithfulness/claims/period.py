"""Claims about the period."""

from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.claims.calendar import (
    calendar_columns,
    check_without_bounds,
    check_year_column,
)
from ledgerbench_adapter.grading.faithfulness.claims.period_fit import (
    bounds_fit,
    overlap,
    readings_near,
)
from ledgerbench_adapter.grading.faithfulness.claims.row_sets import measures_meant, speaks_of_all
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, best, judged, worst
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.language.spans import DAY, Period
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.bounds import Bounds

_BOTH_ENDS = (
    r"both (?:ends|end ?points|end dates|dates|bounds|boundary dates)|end ?points"
    r"|(?:start and end|first and last) (?:dates|days?)"
)
_BARE_DAY = r"the \d\d?(?:st|nd|rd|th)(?= (?:is|was|itself|counts?|in full)|$)"
_ALL_TIME = (
    "all time|all dates|(?:all|full|entire|whole) history|all (?:of )?the data"
    "|no (?:date|time|period) (?:filter|restriction|limit|range)|no start date"
    r"|(?:not|\w+n't) (?:restrict|filter|limit)\w*(?: it)? (?:by|on) (?:date|time|period)"
)


def check_periods(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    measures = measures_meant(clause, mentions.tables, context)
    periods: list[Period] = [clause.tokens[index].value for index in clause.of_kind("period")]
    leaves_out = clause.mode == "exclude" and not clause.says("outside")
    # In "void bills in May are excluded", it is not May that is left out.
    qualifies = bool(clause.filters or clause.of_kind("limit", "sql", "deduct"))
    if _is_seasonal_remark(clause, mentions, context):
        clause.aside = True
        return
    for period in periods:
        if period.kind == "relative":
            if not context.names_dates:
                yield _check_relative(clause, context)
        elif not leaves_out and (found := check_year_column(period, context)):
            yield found
        elif _is_fiscal_edge(period, clause):
            yield _check_fiscal_edge(period, measures, context)
        elif (leaves_out and not qualifies) or clause.says("^not (?:just|only)"):
            yield _check_left_out(period, clause, measures, context)
        elif not leaves_out or period.kind == "span":
            loose = _names_a_part(period, clause)
            findings = [_check(period, each, loose, clause, context) for each in measures]
            yield _combined(findings, measures, clause, len(periods) > 1)
    if not periods:
        yield from _check_undated(clause, measures, context)


def check_both_ends(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    """ "Both end dates are included" is false where the last day is cut off at midnight."""
    if not clause.says(_BOTH_ENDS) or clause.denied or clause.of_kind("period", "limit", "drop"):
        return
    closed = [b for each in context.measures for b in each.bounds if b.first and b.last]
    if closed and (clause.mode == "include" or clause.says("inclusive")):
        clause.use(0, len(clause.tokens))
        yield report_bounds(not any(each.cut for each in closed), closed[0], context)


def check_edge_day(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    """ "The 19th counts in full" names a day by its number alone."""
    found = clause.find(_BARE_DAY)
    closed = [b for each in context.measures for b in each.bounds if b.decided and not b.gaps]
    if not found or not closed or clause.mode not in ("include", "exclude") or clause.filters:
        return
    first, last, day = closed[0].first, closed[0].last, int(clause.word(found[0] + 1)[:-2])
    edges = {first.day: True} if first else {}
    edges |= {(last + DAY).day: False, last.day: True} if last else {}
    # In a whole month, the 1st is both its first day and the day after its last.
    if day in edges and not (first and last and day == first.day == (last + DAY).day):
        clause.use(0, len(clause.tokens))
        yield report_bounds(edges[day] == (clause.mode == "include"), closed[0], context)


def _check_relative(clause: Clause, context: Context) -> Finding:
    if clause.mode == "only" and not context.dated and not calendar_columns(context.filtered):
        return report_bounds(False, None, context)
    return judged(None, "period", "a period relative to today cannot be checked")


def _is_seasonal_remark(clause: Clause, mentions: Mentions, context: Context) -> bool:
    """ "Renewals cluster in January" tells what happens every year, not what was counted."""
    found = clause.of_kind("period")
    if len(found) != 1 or found[0] < 3 or clause.word(found[0] - 1) not in ("in", "during"):
        return False
    period, verb = clause.tokens[found[0]].value, clause.tokens[found[0] - 2]
    if not period.last or period.last.year or clause.mode != "describe" or mentions.values:
        return False
    is_present = verb.is_content and not verb.text.endswith(("ed", "ing", "t", "id", "de", "ld"))
    is_plain = all(each.is_content for each in clause.tokens[: found[0] - 1])
    agrees = clause.word(found[0] - 3).endswith("s") != verb.text.endswith("s")
    return is_present and is_plain and agrees and verb.root not in context.known_words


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
    if clause.says("no (?:end date|upper (?:date )?bound)"):
        ending = [bounds for each in measures for bounds in each.bounds if bounds.last]
        clause.use(0, len(clause.tokens))
        yield report_bounds(not ending, next(iter(ending or starting), None), context)
    elif clause.says(r"no lower (?:date )?(?:bound|limit) on (?:the )?(?:\w+ )?date"):
        clause.use(0, len(clause.tokens))
        yield report_bounds(not starting, next(iter(starting), None), context)
    elif clause.says(_ALL_TIME) and not clause.says("up to|through|until"):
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
        report_bounds(bounds_fit(period, each, measure, loose, clause, context), each, context)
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
                and {first, first + DAY, last + DAY, last} & set(firsts)
            ):
                return report_bounds(True, measure.bounds[0], context)
    return found


def _check_left_out(
    period: Period, clause: Clause, measures: list[Measure], context: Context
) -> Finding:
    findings = []
    for bounds in (each for measure in measures for each in measure.bounds):
        readings, days = readings_near(period, bounds, context), (bounds.first, bounds.last)
        if not bounds.decided or bounds.gaps or not readings:
            holds = None
        elif clause.verb is None:
            holds = (
                days != readings[0] or (len(set(readings)) > 1 and not period.first.year)
                if period.first
                else None
            )
        else:
            holds = not all(overlap(each, days) for each in readings)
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


def report_bounds(holds: bool | None, bounds: Bounds | None, context: Context) -> Finding:
    if bounds is None:
        return judged(holds, "period", "the SQL sets no period")
    reason = f"the SQL keeps {bounds} by {context.name(bounds.column)}"
    if bounds.cut:
        reason += ", and only the first instant of the next day"
    return judged(holds, "period", reason, bounds.tests[0])
