"""The SQL of one aggregate.

One over a table and its parents is written as a person would write it. Any other is MetricFlow's
template for its shape, with the slots filled.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from ledgerbench_adapter.english.periods import DAY, Period
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.gold import filters
from ledgerbench_adapter.gold.definitions import METRIC_TIME, Definitions
from ledgerbench_adapter.gold.expressions import (
    bracketed,
    closed,
    column_sql,
    conjunct,
    date_literal,
    in_time_zone,
    operand,
    period_bounds,
    select,
)
from ledgerbench_adapter.gold.hidden import Inliner
from ledgerbench_adapter.gold.manifest import (
    MOMENT,
    SCHEMA,
    VALUE,
    Shape,
    moment_call,
    pruned_manifest,
)
from ledgerbench_adapter.gold.metricflow import CompileCache, compile_metric
from ledgerbench_adapter.gold.plan import Aggregate
from ledgerbench_adapter.gold.rows import NotPlainError, Rows
from ledgerbench_adapter.project.expressions import has_time_of_day, is_plain_name
from ledgerbench_adapter.warehouse.scans import Scan, Total

# These are spelt alike on every engine. In MetricFlow they share the template of a sum.
_FUNCTIONS = {
    "sum": "SUM({})",
    "sum_boolean": "SUM({})",
    "average": "AVG({})",
    "min": "MIN({})",
    "max": "MAX({})",
    "count": "COUNT({})",
    "count_distinct": "COUNT(DISTINCT {})",
}
_SUM = re.compile(rf"SUM\((.*)\)(?= AS {VALUE}$)", re.MULTILINE)
_SLOT = re.compile(rf"LEDGERBENCH_([A-Z]+)\(([^()]*)\)|{SCHEMA}\.(\w+)")
_ZONES_APART = 2 * DAY
_DAY_CALL = "{{ TimeDimension('metric_time', 'day') }}"


@dataclass(frozen=True)
class Span:
    """The rows of `covers`, reported under the day `label` rather than under their own."""

    covers: Period
    label: Period | None = None


@dataclass(frozen=True)
class Part:
    """A query for `keys`, in any order, and the column `VALUE`."""

    sql: str
    keys: tuple[str, ...]
    scan: Scan | None = None
    """Where it is one pass over rows that other queries may read too."""


class AggregateWriter:
    def __init__(
        self, definitions: Definitions, inliner: Inliner, cache: CompileCache, adapter_type: str
    ) -> None:
        self._definitions = definitions
        self._project = definitions.project
        self._dialect = definitions.project.dialect
        self._inliner = inliner
        self._cache = cache
        self._adapter_type = adapter_type
        self._templates: dict[Shape, str] = {}

    def write(self, aggregate: Aggregate, keys: tuple[str, ...], spans: list[Span]) -> Part:
        """`keys` are the full names of the groups."""
        needs_time = any(name.startswith(METRIC_TIME) for name in keys)
        if not aggregate.time and (needs_time or spans != [Span(Period())]):
            raise InputError(f"'{aggregate.metric.name}' has no time dimension.")
        if aggregate.measure.agg in _FUNCTIONS and len(spans) == 1:
            with suppress(NotPlainError):
                return self._plain(aggregate, keys, spans[0])
        return Part(self._planned(aggregate, keys, spans), keys)

    def time(self, aggregate: Aggregate) -> str:
        """The SQL for a row's date or local time; empty where it has none."""
        zone = None if aggregate.in_utc else self._project.conventions.reporting_timezone
        relation = self._project.relations[aggregate.relation]
        return closed(in_time_zone(aggregate.time or "", relation, zone, self._dialect))

    def table(self, aggregate: Aggregate) -> str:
        return self._inliner.table(self._project.relations[aggregate.relation])

    def _plain(self, aggregate: Aggregate, keys: tuple[str, ...], span: Span) -> Part:
        measure, relation = aggregate.measure, self._project.relations[aggregate.relation]
        model = self._definitions.model(measure.semantic_model)
        source = self._repeated(self.table(aggregate), aggregate)
        rows = Rows(self._definitions, model, relation, self._inliner.table, source)
        time = rows.own(self.time(aggregate)) if aggregate.time else ""
        bounds = self._bounds(aggregate, operand(time), span.covers)
        own = (conjunct(rows.condition(each.template)) for each in aggregate.conditions)
        conditions = list(dict.fromkeys([*own, *bounds]))
        if span.label and span.label.start:
            time = date_literal(span.label.start, self._dialect)
        groups = {}
        for key in keys:
            stem, grain = self._definitions.split_grain(key)
            stored = self._definitions.grain(measure)
            is_own = stem == METRIC_TIME
            groups[key] = rows.truncated(time, stored, grain) if is_own else rows.attribute(key)
        function, value = _FUNCTIONS[measure.agg], closed(rows.own(self._value(aggregate)))
        total = function.format(value)
        if measure.counts_rows:
            function, value, total = "COUNT({})", "1", "COUNT(*)"
        scan = None
        if measure.non_additive_dimension:
            times = {
                key: sql for key, sql in groups.items() if self._definitions.split_grain(key)[1]
            }
            if times and span.label:
                raise NotPlainError("its snapshots are reported under other days.")
            conditions.append(self._is_chosen_snapshot(aggregate, rows, times, conditions))
        else:
            days = self._stored_bounds(aggregate, rows, span.covers) or bounds
            shared = Total(rows.source, tuple(days), tuple(conditions), function, value)
            scan = Scan.of(shared, groups)
        columns = [*(f"{sql} AS {key}" for key, sql in groups.items()), f"{total} AS {VALUE}"]
        return Part(select(columns, rows.source, conditions, len(groups)), keys, scan)

    def _stored_bounds(self, aggregate: Aggregate, rows: Rows, period: Period) -> list[str]:
        """Wider ones on a timestamp as stored: converting it is slow, and hides its partition."""
        stored = aggregate.time or ""
        if not is_plain_name(stored) or self.time(aggregate) == stored:
            return []
        start = period.start and max(period.start, date.min + _ZONES_APART) - _ZONES_APART
        end = period.end and min(period.end, date.max - _ZONES_APART) + _ZONES_APART
        return self._bounds(aggregate, rows.own(stored), Period(start, end))

    def _is_chosen_snapshot(
        self, aggregate: Aggregate, rows: Rows, times: dict[str, str], conditions: list[str]
    ) -> str:
        """`times` are the groups in time, each of which has a snapshot of its own."""
        measure = aggregate.measure
        is_own = measure.non_additive_dimension == measure.time_dimension
        is_by_own_time = len(times) <= 1 and all(each.startswith(METRIC_TIME) for each in times)
        if measure.window_groupings or not (is_own and is_by_own_time):
            raise NotPlainError("its snapshot is chosen by more than its own time.")
        day = rows.snapshot(self.time(aggregate), self._definitions.grain(measure))
        choice = f"{(measure.window_choice or 'min').upper()}({day})"
        chosen = select([choice], rows.source, conditions)
        if times:
            return f"{day} IN " + bracketed(f"{chosen}\nGROUP BY {', '.join(times.values())}")
        return f"{day} = {bracketed(chosen)}"

    def _planned(self, aggregate: Aggregate, group_by: tuple[str, ...], spans: list[Span]) -> str:
        time = self.time(aggregate)
        source, covers, reported = self._source(aggregate), spans[0].covers, time
        if len(spans) > 1:
            source, covers = self._spread(source, aggregate, spans), Period()
            reported = "ledgerbench_day"
        elif spans[0].label and spans[0].label.start:
            reported = date_literal(spans[0].label.start, self._dialect)
        conditions = self._conditions(aggregate, covers)
        calls = tuple(sorted({call for each in conditions for call in filters.calls(each)}))
        template = self._template(self._shape(aggregate, calls, group_by, bool(spans[0].label)))
        slots = {"VALUE": self._value(aggregate), "TIME": reported, "MOMENT": time}

        def fill(slot: re.Match[str]) -> str:
            if slot[3]:
                return source if slot[3] == "source" else self._table(slot[3])
            if slot[1] != "WHERE":
                return slots[slot[1]]
            columns = dict(zip(calls, slot[2].split(", "), strict=True))
            filled = [filters.replace_calls(each, columns.__getitem__) for each in conditions]
            return "\n  AND ".join(filled)

        return _SLOT.sub(fill, self._with_function(template, aggregate))

    def _template(self, shape: Shape) -> str:
        if shape not in self._templates:
            manifest = json.dumps(pruned_manifest(shape, self._definitions), sort_keys=True)
            where = [f"LEDGERBENCH_WHERE({', '.join(shape.calls)})"] if shape.calls else []
            inputs = (manifest, self._adapter_type, VALUE, shape.group_by, where)
            sql = self._cache.get(inputs, lambda: compile_metric(*inputs))
            # The slot's name says nothing to a reader of the SQL.
            self._templates[shape] = re.sub(rf"\w+__{MOMENT}", "row_time", sql)
        return self._templates[shape]

    def _shape(
        self, aggregate: Aggregate, calls: tuple[str, ...], group_by: tuple[str, ...], moved: bool
    ) -> Shape:
        measure, name = aggregate.measure, aggregate.metric.name
        model = self._definitions.model(measure.semantic_model)
        if aggregate.is_conversion:
            return Shape(
                model.name,
                calls,
                group_by,
                conversion=name,
                ignores_window=aggregate.ignores_window,
                in_utc=aggregate.in_utc,
            )
        snapshot = None
        if dimension := measure.non_additive_dimension:
            is_own = dimension == measure.time_dimension and not moved
            choice = measure.window_choice or "min"
            snapshot = (None if is_own else dimension, choice, measure.window_groupings)
        is_common = measure.agg in _FUNCTIONS
        return Shape(
            model.name,
            calls,
            tuple(sorted(set(group_by))),
            agg="sum" if is_common else measure.agg,
            agg_params=json.dumps(
                None if is_common else self._definitions.setting(name, "agg_params")
            ),
            grain=self._definitions.grain(measure),
            snapshot=snapshot,
            in_utc=aggregate.in_utc and bool(snapshot and snapshot[0]),
        )

    def _conditions(self, aggregate: Aggregate, period: Period) -> list[str]:
        model = self._definitions.model(aggregate.measure.semantic_model)
        conditions = [
            self._definitions.full_filter(f"({closed(condition.template)})", model.name)
            for condition in aggregate.conditions
            if filters.calls(condition.template)
        ]
        moment = _DAY_CALL if aggregate.is_conversion else moment_call(model)
        return list(dict.fromkeys([*conditions, *self._bounds(aggregate, moment, period)]))

    def _bounds(self, aggregate: Aggregate, moment: str, period: Period) -> list[str]:
        """The usual way to lose the last day's timestamps is BETWEEN, which keeps its midnight."""
        cut = None
        if aggregate.cuts_last_day:
            relation, time = self._project.relations[aggregate.relation], aggregate.time
            cut = "<=" if time and has_time_of_day(time, relation, self._dialect) else "<"
        return period_bounds(moment, period, self._dialect, cut)

    def _source(self, aggregate: Aggregate) -> str:
        """The measure's rows, less those that fail a filter written on bare columns."""
        table = self.table(aggregate)
        relation = self._project.relations[aggregate.relation]
        bare = [c.template for c in aggregate.conditions if not filters.calls(c.template)]
        calls = (call for c in aggregate.conditions for call in filters.calls(c.template))
        # Another metric may read the same rows, and must see them all.
        if bare and (aggregate.is_conversion or "Metric" in map(filters.function_of, calls)):
            raise InputError(f"this filter must name its columns with Dimension(): {bare[0]}")
        if bare:
            condition = " AND ".join(f"({closed(each)})" for each in bare)
            alias = column_sql(relation, relation.identifier, self._dialect)
            table = f"(SELECT * FROM {table} AS {alias} WHERE {condition})"
        return self._repeated(table, aggregate)

    def _repeated(self, table: str, aggregate: Aggregate) -> str:
        relation, joins = self._project.relations[aggregate.relation], ""
        for index, link in enumerate(aggregate.repeated_by, 1):
            child = self._project.relations[link.child]
            joins += (
                f" LEFT JOIN {child.sql_name} AS child_{index}"
                f" ON child_{index}.{column_sql(child, link.child_column, self._dialect)}"
                f" = parent.{column_sql(relation, link.parent_column, self._dialect)}"
            )
        return f"(SELECT parent.* FROM {table} AS parent{joins})" if joins else table

    def _spread(self, source: str, aggregate: Aggregate, spans: list[Span]) -> str:
        """Each row once for every span that covers it."""
        rows = []
        for span in spans:
            assert span.label and span.label.start and span.covers.end
            after = span.covers.end if aggregate.cuts_last_day else span.covers.end + DAY
            days = (span.label.start, span.covers.start or after.min, after)
            label, start, stop = (date_literal(day, self._dialect) for day in days)
            rows.append(
                f"SELECT {label} AS ledgerbench_day, {start} AS ledgerbench_start,"
                f" {stop} AS ledgerbench_stop"
            )
        day = f"CAST({self.time(aggregate)} AS DATE)"
        return (
            f"(SELECT events.*, days.ledgerbench_day FROM {source} AS events JOIN (\n"
            + "\nUNION ALL ".join(rows)
            + f"\n) AS days ON {day} >= days.ledgerbench_start AND {day} < days.ledgerbench_stop)"
        )

    def _table(self, slot: str) -> str:
        kind, _, name = slot.partition("_")
        if kind == "model":
            return self._inliner.table(self._definitions.relation(name))
        if name != "missing":
            table = self._definitions.time_spines[int(name)]["node_relation"]
            if spine := self._project.find_relation(table["alias"], table["schema_name"]):
                return self._inliner.table(spine)
        raise InputError("it needs a time spine. Declare one in the project and run `dbt build`.")

    def _value(self, aggregate: Aggregate) -> str:
        expr = closed(aggregate.measure.expr)
        if aggregate.measure.agg == "sum_boolean":
            return f"CASE WHEN {expr} THEN 1 ELSE 0 END"
        return "1" if expr == "*" else expr

    def _with_function(self, template: str, aggregate: Aggregate) -> str:
        if aggregate.measure.agg not in _FUNCTIONS:
            return template
        measure = aggregate.measure
        function = "COUNT(*)" if measure.counts_rows else _FUNCTIONS[measure.agg]
        sql, found = _SUM.subn(lambda match: function.format(match[1]), template, count=1)
        if not found:
            raise InputError("this release of MetricFlow is not supported: reinstall the tool.")
        return sql
