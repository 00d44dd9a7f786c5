"""Mistakes about which days count."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from dateutil.relativedelta import relativedelta
from sqlglot import exp

from ledgerbench_adapter.english.periods import DAY, Period
from ledgerbench_adapter.gold.definitions import Definitions
from ledgerbench_adapter.gold.expressions import in_time_zone
from ledgerbench_adapter.gold.plan import Aggregate, Formula, Node, Plan
from ledgerbench_adapter.mistakes.kind import (
    Advice,
    Asking,
    Edit,
    InPlan,
    InQuery,
    Kind,
    Misreading,
    NodeEdit,
    editable,
    editing,
    everywhere,
    measuring,
)
from ledgerbench_adapter.mistakes.queries import days_in, relation_of, spelling, where_parts
from ledgerbench_adapter.project.expressions import column_family
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.project.roles import TEMPORAL, WITH_TIME_OF_DAY
from ledgerbench_adapter.project.table_models import column_expression

_BOUNDS = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)


def _calendar_year(plan: Plan, definitions: Definitions) -> InPlan:
    conventions, start, end = definitions.project.conventions, plan.period.start, plan.period.end
    if conventions.fiscal_year_start_month == 1 or not (start and end) or start.day != 1:
        return
    into_year, year = conventions.months_into_year(start), conventions.fiscal_year(start)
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
            yield Misreading(says, partial(replace, period=period))


CALENDAR_YEAR = Kind(
    "calendar_year",
    "period",
    in_plan=_calendar_year,
    asking=Asking(periods=("fiscal year", "fiscal quarter")),
    advice=Advice(
        title="uses the calendar year for the fiscal year",
        agent="Tell it the month in which the fiscal year starts, and which year gives it its "
        "name.",
        model="Add fiscal year and quarter columns to the mart, or a fiscal calendar to join.",
    ),
)


def _wrong_offset(plan: Plan, _: Definitions) -> InPlan:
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
        yield Misreading(says, lambda plan: plan.with_nodes(change))


def _mistaken_offset(offset: str) -> str:
    """The period just before, or the one before that where the period just before is meant."""
    count, _, unit = offset.rpartition(" ")
    unit = unit.removesuffix("s")
    if count != "1":
        return f"1 {unit}"
    return "1 month" if unit in ("quarter", "year") else f"2 {unit}"


WRONG_OFFSET = Kind(
    "wrong_offset",
    "period",
    in_plan=_wrong_offset,
    asking=Asking(2),
    advice=Advice(
        title="compares with the wrong earlier period",
        agent="Have it take the earlier period from the metric's offset, and write out both date"
        " ranges.",
        documentation="Say in the metric's description which period it is compared with.",
    ),
)


def _window_ignored(plan: Plan, _: Definitions) -> InPlan:
    edit = _with(ignores_window=True)
    for aggregate in plan.aggregates:
        if (conversion := aggregate.metric.conversion) and conversion.window:
            within = _length(conversion.window)
            says = f"counts conversions at any later time, instead of within {within}"
            yield Misreading(says, lambda plan: plan.with_aggregates(edit), touches="window")


WINDOW_IGNORED = Kind(
    "window_ignored",
    "period",
    in_plan=_window_ignored,
    asking=Asking(2),
    advice=Advice(
        title="ignores a conversion's window",
        agent="Tell it to count a conversion only if it follows its base event within the "
        "metric's window.",
        documentation="State the window in the metric's label or description.",
        model="Add a flag to each base event that says whether it converted in time.",
    ),
)


def _last_day_cut(plan: Plan, _: Definitions) -> InPlan:
    if plan.period.end and _dated(plan):
        yield everywhere("cuts off the last day of the period", _with(cuts_last_day=True))


def _last_day_cut_in_query(tree: exp.Query, project: Project) -> InQuery:
    def edit(bound: exp.Expr) -> None:
        literal, day = days_in(bound.args.get("high") or bound.expression)[-1]
        column = next(bound.this.find_all(exp.Column))
        relation = relation_of(column, project)
        family = relation and column_family(relation, column.name, project.dialect)
        has_time = family in WITH_TIME_OF_DAY and not isinstance(
            bound.this, exp.Cast | exp.Date | exp.TimestampTrunc | exp.DateTrunc
        )
        if isinstance(bound, exp.LT):
            literal.set("this", (day - DAY).isoformat())
            if has_time:
                bound.replace(exp.LTE(this=bound.this, expression=bound.expression))
        else:
            literal.set("this", (day if has_time else day - DAY).isoformat())

    ends = [
        bound
        for bound in _bounds(tree)
        if not isinstance(bound, exp.GT | exp.GTE)
        and days_in(bound.args.get("high") or bound.expression)
    ]
    if ends:
        yield editing("cuts off the last day of the period", ends, edit)


LAST_DAY_CUT = Kind(
    "last_day_cut",
    "period",
    in_plan=_last_day_cut,
    in_query=_last_day_cut_in_query,
    advice=Advice(
        title="cuts off the last day of the period",
        agent="Tell it to filter timestamps with `>= first day` and `< the day after the last`, "
        "never with BETWEEN.",
        model="Add a DATE column beside the timestamp, on which BETWEEN is safe.",
    ),
)


def _utc_days(plan: Plan, definitions: Definitions) -> InPlan:
    project = definitions.project
    zone = project.conventions.reporting_timezone
    for aggregate in _dated(plan):
        time, relation = aggregate.time or "", project.relations[aggregate.relation]
        if in_time_zone(time, relation, zone, project.dialect) != time:
            yield everywhere(f"uses UTC days instead of days in {zone}", _with(in_utc=True))


UTC_DAYS = Kind(
    "utc_days",
    "period",
    in_plan=_utc_days,
    advice=Advice(
        title="uses UTC days instead of the reporting time zone",
        agent="Give it the reporting time zone, and tell it to convert timestamps before it "
        "takes the date.",
        documentation="Say in each timestamp's description that it is UTC, and name the "
        "reporting time zone.",
        model="Add a DATE column in the reporting time zone.",
    ),
)


def _other_date(plan: Plan, definitions: Definitions) -> InPlan:
    for aggregate in _dated(plan):
        measure, relation = aggregate.measure, definitions.project.relations[aggregate.relation]
        for other in definitions.model(measure.semantic_model).dimensions:
            if other.is_time and other.expr != aggregate.time:
                says = f"dates {relation.name} by {other.name} instead of {measure.time_dimension}"
                yield everywhere(says, _dated_by(other.name, definitions), other.name, "date")


def _dated_by(name: str, definitions: Definitions) -> Edit:
    def edit(aggregate: Aggregate) -> Aggregate:
        dimensions = definitions.model(aggregate.measure.semantic_model).dimensions
        found = (each.expr for each in dimensions if each.is_time and each.name == name)
        return replace(aggregate, time=next(found, aggregate.time))

    return edit


def _other_date_in_query(tree: exp.Query, project: Project) -> InQuery:
    columns = [column for bound in _bounds(tree) for column in bound.this.find_all(exp.Column)]
    relation = relation_of(columns[0], project) if columns else None
    if relation is None:
        return
    used = columns[0].name.lower()
    uses: list[exp.Expr] = [each for each in columns if spelling(each) == spelling(columns[0])]
    for other in relation.columns:
        family = column_family(relation, other.name, project.dialect)
        if family in TEMPORAL and other.name != used:
            says = f"dates {relation.name} by {other.name} instead of {used}"
            edit = _renaming(
                exp.parse_identifier(column_expression(project, other), project.dialect)
            )
            yield editing(says, uses, edit, other.name, "date")


def _renaming(name: exp.Identifier) -> NodeEdit:
    return lambda column: column.set("this", name.copy())


OTHER_DATE = Kind(
    "other_date",
    "period",
    in_plan=_other_date,
    in_query=_other_date_in_query,
    is_habit=False,
    advice=Advice(
        title="filters on the wrong date column",
        agent="Have it take the date column from the metric's definition, not from the column's "
        "name.",
        documentation="Say in each date column's description which metrics are reported by it.",
    ),
)


def _restarted(plan: Plan, _: Definitions) -> InPlan:
    for aggregate in editable(plan):
        if aggregate.cumulative and plan.period.start:
            says = "starts again from zero at the start of the period"
            if window := aggregate.metric.window:
                says = f"covers the period instead of the trailing {window}s"
            yield everywhere(says, _with(cumulative=False), touches="window")


RESTARTED = Kind(
    "restarted",
    "period",
    in_plan=_restarted,
    asking=Asking(3, periods=("month", "quarter", "year", "fiscal year")),
    advice=Advice(
        title="restarts a running total at the start of the period",
        agent="Tell it that a cumulative metric reaches back over its whole window, whatever "
        "period is asked about.",
        documentation="Say in the metric's description where the running total begins.",
        model="Add a daily mart that holds the running total.",
    ),
)


def _window_off_by_one(plan: Plan, _: Definitions) -> InPlan:
    for aggregate in editable(plan):
        if aggregate.cumulative and (window := aggregate.metric.window):
            says = f"starts the {window.replace(' ', '-')} window one day early"
            yield everywhere(says, _with(extra_days=1), touches="window")


WINDOW_OFF_BY_ONE = Kind(
    "window_off_by_one",
    "period",
    in_plan=_window_off_by_one,
    asking=Asking(2),
    advice=Advice(
        title="makes a trailing window a day too long or short",
        agent="Tell it that an N-day window is the day asked about and the N - 1 days before it.",
        documentation="Give the first and last day of one example window in the metric's "
        "description.",
    ),
)


def _first_snapshot(plan: Plan, _: Definitions) -> InPlan:
    for aggregate in editable(plan):
        if aggregate.measure.non_additive_dimension:
            is_last = aggregate.measure.window_choice == "max"
            taken, meant = ("first", "last") if is_last else ("last", "first")
            says = f"takes the {taken} snapshot of the period instead of the {meant}"
            yield everywhere(says, _other_snapshot, touches="snapshot")


def _other_snapshot(aggregate: Aggregate) -> Aggregate:
    other = "min" if aggregate.measure.window_choice == "max" else "max"
    return measuring(aggregate, window_choice=other)


FIRST_SNAPSHOT = Kind(
    "first_snapshot",
    "period",
    in_plan=_first_snapshot,
    advice=Advice(
        title="reads the wrong snapshot of the period",
        agent="Tell it which snapshot stands for a period, as the measure's `window_choice` "
        "declares.",
        documentation="Say in the metric's description whether it is an opening or a closing "
        "balance.",
    ),
)


def _dated(plan: Plan) -> list[Aggregate]:
    """The inputs whose dates bear on the answer."""
    uses_time = plan.period != Period() or any("metric_time" in name for name in plan.group_by)
    return [each for each in editable(plan) if each.time and uses_time]


def _with(**changes: Any) -> Edit:
    return lambda aggregate: replace(aggregate, **changes)


def _length(window: str) -> str:
    return window.removesuffix("s") + ("" if window.startswith("1 ") else "s")


def _bounds(tree: exp.Query) -> list[exp.Expr]:
    """The comparisons of a column, on the left, with a day."""
    bounds = (each for each in where_parts(tree) if isinstance(each, _BOUNDS))
    return [b for b in bounds if b.this.find(exp.Column) and days_in(b) and not b.find(exp.Select)]
