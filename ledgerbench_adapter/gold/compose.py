"""From a plan to one query: windows and offsets become date ranges, and formulas join inputs.

| Metric, for March       | Reads the rows of |
| ----------------------- | ----------------- |
| simple                  | 1 to 31 March     |
| cumulative              | up to 31 March    |
| cumulative over 7 days  | 25 to 31 March    |
| input offset by 1 month | 1 to 28 February  |
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from sqlglot import exp

from ledgerbench_adapter.english import periods
from ledgerbench_adapter.english.periods import DAY, Period
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.gold.aggregates import AggregateWriter, Part, Span
from ledgerbench_adapter.gold.definitions import METRIC_TIME, Definitions
from ledgerbench_adapter.gold.expressions import (
    as_fraction,
    bracketed,
    cast,
    closed,
    date_literal,
    operand,
    select,
    with_columns,
    with_true_division,
)
from ledgerbench_adapter.gold.manifest import VALUE
from ledgerbench_adapter.gold.plan import Aggregate, Formula, Input, Node, Plan
from ledgerbench_adapter.project.expressions import shared_expression
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.warehouse.scans import Scan
from ledgerbench_adapter.warehouse.statements import Outline

_DAILY = f"{METRIC_TIME}__day"
# Past this many groups in time, one range join is shorter than a query for each.
_MAX_BRANCHES = 24
_MAX_TIME_GROUPS = 1_100
# These give NULL a meaning of their own, or fail on 0.
_KEEP_NULL = (exp.Coalesce, exp.Is, exp.Nvl2, exp.Ln, exp.Log, exp.Pow, exp.Mod, exp.IntDiv)
_TOTALS = (exp.Add, exp.Sub, exp.Neg, exp.Paren, exp.Coalesce, exp.Column, exp.Identifier)


class Composer:
    def __init__(
        self, definitions: Definitions, writer: AggregateWriter, run: Callable[[str], Table]
    ) -> None:
        self._definitions = definitions
        self._dialect = definitions.project.dialect
        self._writer = writer
        self._run = run

    def compose(self, plan: Plan) -> tuple[str, Outline]:
        """The columns are the group keys, then the value."""
        groups = plan.group_by
        inner = replace(plan, group_by=(*groups, _DAILY)) if plan.averages_days else plan
        try:
            part = self._node(plan.root, inner, ())
        except (OverflowError, ValueError) as error:
            raise InputError(f"the period is out of range ({error}).") from error
        keys = list(part.keys[: len(groups)])
        sql, order = part.sql, ""
        if plan.averages_days:
            mean = f"AVG({as_fraction(VALUE, self._dialect)})"
            sql = select([*keys, f"{mean} AS {VALUE}"], _from(sql, "days"), keys=len(keys))
        if keys:
            order = ", ".join([f"{VALUE} DESC NULLS LAST", *keys] if plan.top else keys)
            if not (part.scan and len(part.scan.groups) == len(part.keys)):
                sql = select([*keys, VALUE], _from(sql, "grouped"))
            sql += f"\nORDER BY {order}" + (f"\nLIMIT {plan.top}" if plan.top else "")
        sql, order = (each.replace(VALUE, "metric_value") for each in (sql, order))
        is_whole = not plan.averages_days and len(set(keys)) == len(keys)
        scan = replace(part.scan, top=plan.top) if part.scan and is_whole else None
        return sql, Outline((*keys, "metric_value"), order, scan)

    def side_by_side(self, plans: list[Plan]) -> tuple[str, list[str]]:
        """A query for plans with the same groups, and the names of its columns."""
        parts = [self._node(each.root, each, ()) for each in plans]
        names = []
        for asked, key in zip(plans[0].group_by, parts[0].keys, strict=True):
            grain = key.removeprefix(self._definitions.without_grain(key))
            names.append(asked.removesuffix(grain) + grain)
        values = [(each.root.metric.name, each.root.metric.fill_nulls_with) for each in plans]
        if len(parts) > 1:
            sql = _joined(parts, names, values)
        else:
            pairs = zip([*parts[0].keys, VALUE], [*names, values[0][0]], strict=True)
            sql = select(list(map(" AS ".join, pairs)), _from(parts[0].sql, "metric"))
        return sql.replace(VALUE, "metric_value"), [*names, *(name for name, _ in values)]

    def _node(self, node: Node, plan: Plan, offsets: tuple[str, ...]) -> Part:
        if isinstance(node, Formula):
            part = self._formula(node, plan, offsets)
        else:
            part = self._aggregate(node, plan, offsets)
        if (fill := node.metric.fill_nulls_with) is None:
            return part
        keys = list(dict.fromkeys(part.keys))
        source = _from(part.sql, "found")
        scan = part.scan and replace(part.scan, value=f"COALESCE({part.scan.value}, {fill})")
        if self._fills_empty_periods(node, keys):
            source, scan = _from(self._every_period(source, keys[0], plan), "filled"), None
        filled = select([*keys, f"COALESCE({VALUE}, {fill}) AS {VALUE}"], source)
        return Part(filled, part.keys, scan)

    def _aggregate(self, aggregate: Aggregate, plan: Plan, offsets: tuple[str, ...]) -> Part:
        measure = aggregate.measure
        keys = tuple(self._definitions.group_name(name, measure) for name in plan.group_by)
        if not (aggregate.cumulative or offsets):
            return self._writer.write(aggregate, keys, [Span(plan.period)])
        _check_days_are_not_sliced(aggregate, offsets)
        grains = [key.split("__")[1] for key in keys if key.startswith(f"{METRIC_TIME}__")]
        stored = self._definitions.grain(measure)
        if not grains:
            period = plan.period
            if not period.end and (
                offsets or aggregate.metric.window or aggregate.metric.grain_to_date
            ):
                period = Period(period.start, self._closed_period(plan).end)
            span = Span(_covered(aggregate, period, offsets, stored))
            return self._writer.write(aggregate, keys, [span])
        step = stored if stored in periods.GRAINS else "day"
        shows = aggregate.metric.period_agg if aggregate.cumulative and step not in grains else ""
        if shows == "average":
            return self._averaged(aggregate, plan, offsets, step)
        spans = []
        for group in self._time_groups(plan, grains):
            assert group.start and group.end
            days = periods.split(group.start, group.end, [step])[0] if shows == "first" else group
            spans.append(Span(_covered(aggregate, days, offsets, stored), group))
        is_plain = not measure.non_additive_dimension and not aggregate.is_conversion
        if len(spans) > _MAX_BRANCHES and is_plain:
            return self._writer.write(aggregate, keys, spans)
        if aggregate.is_conversion:
            raise InputError("an offset conversion metric cannot be grouped by time.")
        columns = [*dict.fromkeys(keys), VALUE]
        branches = [
            select(columns, _from(self._writer.write(aggregate, keys, [span]).sql, "one_period"))
            for span in spans
        ]
        return Part("\nUNION ALL\n".join(branches), keys)

    def _averaged(
        self, aggregate: Aggregate, plan: Plan, offsets: tuple[str, ...], step: str
    ) -> Part:
        """The mean of a cumulative metric's values at each step within a group."""
        if aggregate.metric.fill_nulls_with is not None:
            raise InputError(f"with `period_agg: average` and a fill, it goes by {step} only.")
        finer = replace(plan, group_by=(*plan.group_by, f"{METRIC_TIME}__{step}"))
        part = self._aggregate(aggregate, finer, offsets)
        keys = list(dict.fromkeys(part.keys[:-1]))
        mean = f"AVG({as_fraction(VALUE, self._dialect)}) AS {VALUE}"
        return Part(select([*keys, mean], _from(part.sql, "steps"), keys=len(keys)), part.keys[:-1])

    def _formula(self, formula: Formula, plan: Plan, offsets: tuple[str, ...]) -> Part:
        parts = [
            self._node(each.node, plan, (*offsets, each.offset) if each.offset else offsets)
            for each in formula.inputs
        ]
        named = [(each.alias, _fill(formula, each, self._dialect)) for each in formula.inputs]
        keys = list(dict.fromkeys(parts[0].keys))
        inputs = _joined(parts, parts[0].keys, named)
        written = formula.expr and with_true_division(formula.expr, self._dialect)
        result = closed(written or self._quotient())
        sql = select([*keys, f"{result} AS {VALUE}"], _from(inputs, "inputs"))
        return Part(sql, parts[0].keys, self._scan_of(result, parts, named))

    def _scan_of(
        self, formula: str, parts: list[Part], named: list[tuple[str, int | None]]
    ) -> Scan | None:
        scans = [each.scan for each in parts if each.scan]
        # Groups from several passes would need a join.
        passes = {(each.groups, each.groups and each.sources) for each in scans}
        if len(scans) < len(parts) or len(passes) > 1:
            return None
        values = {}
        for (alias, fill), scan in zip(named, scans, strict=True):
            value = scan.value_or_null
            values[alias.lower()] = operand(value if fill is None else f"COALESCE({value}, {fill})")
        if not (result := with_columns(formula, self._dialect, lambda name, _: values.get(name))):
            return None
        totals = tuple(total for each in scans for total in each.totals)
        return Scan(result, totals, scans[0].groups, " + ".join(each.count for each in scans))

    def _quotient(self) -> str:
        top = cast("numerator", "double", self._dialect)
        return f"{top} / {cast('NULLIF(denominator, 0)', 'double', self._dialect)}"

    def _fills_empty_periods(self, node: Node, keys: list[str]) -> bool:
        joins = self._definitions.setting(node.metric.name, "join_to_timespine")
        by_time = [[f"{METRIC_TIME}__{grain}"] for grain in periods.GRAINS]
        return bool(joins) and keys in by_time

    def _every_period(self, source: str, key: str, plan: Plan) -> str:
        grain = key.split("__")[1]
        rows = [select([f"{cast(key, 'date', self._dialect)} AS {key}", VALUE], source)]
        for group in self._time_groups(plan, [grain]):
            assert group.start
            day = date_literal(periods.first_day(group.start, grain), self._dialect)
            rows.append(f"SELECT {day}, NULL")
        union = _from("\nUNION ALL ".join(rows), "periods")
        return select([key, f"MAX({VALUE}) AS {VALUE}"], union, keys=1)

    def _time_groups(self, plan: Plan, grains: list[str]) -> list[Period]:
        period = self._closed_period(plan)
        assert period.start and period.end
        groups = periods.split(period.start, max(period.start, period.end), grains)
        if len(groups) > _MAX_TIME_GROUPS:
            raise InputError(
                f"it has over {_MAX_TIME_GROUPS:,} groups in time. Shorten the period."
            )
        return groups

    def _closed_period(self, plan: Plan) -> Period:
        """An open side ends at the first or last day that holds data."""
        if plan.period.start and plan.period.end:
            return plan.period
        days = []
        for aggregate in plan.aggregates:
            if time := self._writer.time(aggregate):
                table = self._writer.table(aggregate)
                row = self._run(f"SELECT MIN({time}), MAX({time}) FROM {table} AS events").rows[0]
                days += [date.fromisoformat(cell[:10]) for cell in row if cell]
        if not days:
            raise InputError("it has no dated rows, so give both `start` and `end`.")
        return Period(plan.period.start or min(days), plan.period.end or max(days))


def _joined(parts: list[Part], names: Sequence[str], values: list[tuple[str, int | None]]) -> str:
    """The keys under `names`, then each part's value under its alias, with its fill for NULL."""
    tables = [f"input_{index}" for index in range(1, len(parts) + 1)]
    # Each part may reach a dimension by its own path.
    keys = {
        key: [f"{table}.{part.keys[at]}" for table, part in zip(tables, parts, strict=True)]
        for at, key in enumerate(names)
    }
    source = _from(parts[0].sql, tables[0])
    for index in range(1, len(parts)):
        matches = [f"{_first_of(each[:index])} = {each[index]}" for each in keys.values()]
        joined = _from(parts[index].sql, tables[index])
        condition = " AND ".join(matches)
        source += f"\nFULL JOIN {joined} ON {condition}" if keys else f"\nCROSS JOIN {joined}"
    columns = [f"{_first_of(each)} AS {key}" for key, each in keys.items()]
    for table, (alias, fill) in zip(tables, values, strict=True):
        # NULL keys do not join, so their rows are merged by grouping.
        value = f"MAX({table}.{VALUE})" if keys else f"{table}.{VALUE}"
        value = value if fill is None else f"COALESCE({value}, {fill})"
        columns.append(f"{value} AS {alias}")
    return select(columns, source, keys=len(keys))


def _fill(formula: Formula, each: Input, dialect: str) -> int | None:
    """What stands for an input with no rows."""
    if (declared := each.node.metric.fill_nulls_with) is not None:
        return declared
    if formula.expr is None:
        is_needed = each.alias == "numerator"
    else:
        tree = shared_expression(formula.expr, dialect)
        columns = tree.find_all(exp.Column) if tree else ()
        uses = [column for column in columns if column.name.lower() == each.alias.lower()]
        is_needed = bool(uses) and not any(use.find_ancestor(*_KEEP_NULL) for use in uses)
    return 0 if is_needed and _is_zero_when_empty(each.node, dialect) else None


def _is_zero_when_empty(node: Node, dialect: str) -> bool:
    """A balance with no snapshot is not known to be 0."""
    if isinstance(node, Aggregate):
        return node.adds_up and not node.measure.non_additive_dimension
    tree = shared_expression(node.expr, dialect) if node.expr else None
    is_total = tree and all(isinstance(part, _TOTALS) or part.sql() == "0" for part in tree.walk())
    return bool(is_total) and all(_is_zero_when_empty(each.node, dialect) for each in node.inputs)


def _check_days_are_not_sliced(aggregate: Aggregate, offsets: tuple[str, ...]) -> None:
    """Such a filter is meant for the days of the result, and would cut the rows that make it."""
    own_grain = None if offsets else aggregate.metric.grain_to_date
    for each in aggregate.conditions:
        text = each.template.lower()
        is_harmless = own_grain is not None and own_grain in text
        if each.origin == "slice" and METRIC_TIME in text and not is_harmless:
            raise InputError(
                f"a cumulative or offset metric cannot be filtered on {METRIC_TIME}. "
                "Give the days as `start` and `end`."
            )


def _covered(aggregate: Aggregate, period: Period, offsets: tuple[str, ...], grain: str) -> Period:
    """The days whose rows make the value for `period`."""
    # Whole months are moved back before their last day is taken, so that they stay whole.
    moves_whole = period.start and period.start != period.end and all(" " in e for e in offsets)
    if aggregate.cumulative and grain not in periods.GRAINS[1:] and not moves_whole:
        period = Period(period.end, period.end)
    for offset in offsets:
        period = periods.offset(period, offset)
    if not aggregate.cumulative:
        return period
    return accumulated(aggregate.metric, period.end, grain, aggregate.extra_days)


def accumulated(metric: Metric, end: date | None, grain: str, extra_days: int = 0) -> Period:
    """The days whose rows make a cumulative metric's value on `end`."""
    if end and metric.window:
        return Period(periods.window_start(end, metric.window, grain) - extra_days * DAY, end)
    if end and metric.grain_to_date:
        return Period(periods.first_day(end, metric.grain_to_date), end)
    return Period(None, end)


def _from(sql: str, alias: str) -> str:
    return f"{bracketed(sql)} AS {alias}"


def _first_of(columns: list[str]) -> str:
    return f"COALESCE({', '.join(columns)})" if len(columns) > 1 else columns[0]
