"""Mistakes about which days count."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from dateutil.relativedelta import relativedelta

from ledgerbench_adapter.english.periods import DAY, Period
from ledgerbench_adapter.gold.definitions import Definitions
from ledgerbench_adapter.gold.misreading import Edit, Misreading, everywhere, measuring
from ledgerbench_adapter.gold.plan import Aggregate, Formula, Node, Plan
from ledgerbench_adapter.gold.time_zones import in_time_zone

_Found = Iterator[Misreading[Plan]]


def period_mistakes(plan: Plan, definitions: Definitions) -> _Found:
    yield from _calendar_year(plan, definitions)
    yield from _wrong_offset(plan)
    for aggregate in plan.aggregates:
        if aggregate.is_conversion:
            yield from _window_ignored(aggregate)
        else:
            yield from _of_time(aggregate, plan, definitions)
            yield from _of_windows(aggregate, plan)


def _calendar_year(plan: Plan, definitions: Definitions) -> _Found:
    conventions, start, end = definitions.project.conventions, plan.period.start, plan.period.end
    if conventions.fiscal_year_start_month == 1 or not (start and end) or start.day != 1:
        return
    into_year = conventions.months_into_year(start)
    year = conventions.fiscal_year(start)
    for months, unit in ((12, "year"), (3, "quarter")):
        length = relativedelta(months=months)
        if (
            into_year % months == 0
            and start.year < date.max.year - 1
            and start + length - DAY == end
        ):
            first = date(year, into_year + 1, 1)
            period = Period(first, first + length - DAY)
            says = f"uses the calendar {unit} instead of the fiscal {unit}"
            yield Misreading("calendar_year", says, "period", _over(period), ("period",))


def _over(period: Period) -> Callable[[Plan], Plan]:
    return lambda plan: replace(plan, period=period)


def _wrong_offset(plan: Plan) -> _Found:
    def change(node: Node) -> Node:
        if not isinstance(node, Formula):
            return node
        inputs = (replace(e, offset=e.offset and _mistaken_offset(e.offset)) for e in node.inputs)
        return replace(node, inputs=tuple(inputs))

    offsets = [each.offset for formula in plan.formulas for each in formula.inputs if each.offset]
    if offsets and plan.period != Period():
        meant = (
            f"{_length(offsets[0])} earlier"
            if " " in offsets[0]
            else f"the start of the {offsets[0]}"
        )
        says = f"compares with {_length(_mistaken_offset(offsets[0]))} earlier instead of {meant}"
        yield Misreading(
            "wrong_offset", says, "period", lambda p: p.with_nodes(change), ("offset",)
        )


def _mistaken_offset(offset: str) -> str:
    """The period just before, or the one before that where the period just before is meant."""
    count, _, unit = offset.rpartition(" ")
    unit = unit.removesuffix("s")
    if count != "1":
        return f"1 {unit}"
    return "1 month" if unit in ("quarter", "year") else f"2 {unit}"


def _length(window: str) -> str:
    return window.removesuffix("s") + ("" if window.startswith("1 ") else "s")


def _window_ignored(aggregate: Aggregate) -> _Found:
    def change(plan: Plan) -> Plan:
        return plan.with_aggregates(_with(ignores_window=True))

    if (conversion := aggregate.metric.conversion) and conversion.window:
        says = (
            f"counts conversions at any later time, instead of within {_length(conversion.window)}"
        )
        yield Misreading("window_ignored", says, "period", change, ("window",))


def _of_time(aggregate: Aggregate, plan: Plan, definitions: Definitions) -> _Found:
    project, measure = definitions.project, aggregate.measure
    by_time = any("metric_time" in name for name in plan.group_by)
    if not aggregate.time or (plan.period == Period() and not by_time):
        return
    if plan.period.end:
        says = "cuts off the last day of the period"
        yield everywhere("last_day_cut", says, "period", _with(cuts_last_day=True), "end")
    zone = project.conventions.reporting_timezone
    relation = project.relations[aggregate.relation]
    if in_time_zone(aggregate.time, relation, zone, project.dialect) != aggregate.time:
        says = f"uses UTC days instead of days in {zone}"
        yield everywhere("utc_days", says, "period", _with(in_utc=True), "zone")
    for other in definitions.model(measure.semantic_model).dimensions:
        if other.is_time and other.expr != aggregate.time:
            says = f"dates {relation.name} by {other.name} instead of {measure.time_dimension}"
            edit = _dated_by(other.name, definitions)
            yield everywhere(f"other_date:{other.name}", says, "period", edit, "date")


def _with(**changes: Any) -> Edit:
    return lambda aggregate: replace(aggregate, **changes)


def _dated_by(name: str, definitions: Definitions) -> Edit:
    def edit(aggregate: Aggregate) -> Aggregate:
        dimensions = definitions.model(aggregate.measure.semantic_model).dimensions
        found = (each.expr for each in dimensions if each.is_time and each.name == name)
        return replace(aggregate, time=next(found, aggregate.time))

    return edit


def _of_windows(aggregate: Aggregate, plan: Plan) -> _Found:
    window, choice = aggregate.metric.window, aggregate.measure.window_choice
    if aggregate.cumulative and plan.period.start:
        says = "starts again from zero at the start of the period"
        says = f"covers the period instead of the trailing {window}s" if window else says
        yield everywhere("restarted", says, "period", _with(cumulative=False), "window")
    if aggregate.cumulative and window:
        says = f"starts the {window.replace(' ', '-')} window one day early"
        yield everywhere("window_off_by_one", says, "period", _with(extra_days=1), "window")
    if aggregate.measure.non_additive_dimension:
        taken, meant = ("first", "last") if choice == "max" else ("last", "first")
        says = f"takes the {taken} snapshot of the period instead of the {meant}"
        yield everywhere("first_snapshot", says, "period", _other_snapshot, "snapshot")


def _other_snapshot(aggregate: Aggregate) -> Aggregate:
    other = "min" if aggregate.measure.window_choice == "max" else "max"
    return measuring(aggregate, window_choice=other)
