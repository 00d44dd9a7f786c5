"""The SQL of one aggregate: MetricFlow's template for its shape, with the slots filled."""

import json
import re
from dataclasses import dataclass

from ledgerbench_adapter.english.periods import DAY, Period
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.gold import filters
from ledgerbench_adapter.gold.definitions import METRIC_TIME, Definitions
from ledgerbench_adapter.gold.expressions import (
    closed,
    column_sql,
    date_literal,
    in_time_zone,
    time_bound,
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
from ledgerbench_adapter.project.expressions import has_time_of_day

# These are spelt alike on every engine, so they share the template of a sum.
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
_DAY_CALL = "{{ TimeDimension('metric_time', 'day') }}"


@dataclass(frozen=True)
class Span:
    """The rows of `covers`, reported under the day `label` rather than under their own."""

    covers: Period
    label: Period | None = None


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

    def write(self, aggregate: Aggregate, group_by: tuple[str, ...], spans: list[Span]) -> str:
        """A query for the `group_by` columns, which are full names, and the column `VALUE`."""
        time = self.time(aggregate)
        needs_time = any(name.startswith(METRIC_TIME) for name in group_by)
        if not time and (needs_time or spans != [Span(Period())]):
            raise InputError(f"'{aggregate.metric.name}' has no time dimension.")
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

    def time(self, aggregate: Aggregate) -> str:
        """The SQL for a row's date or local time; empty where it has none."""
        zone = None if aggregate.in_utc else self._project.conventions.reporting_timezone
        relation = self._project.relations[aggregate.relation]
        return closed(in_time_zone(aggregate.time or "", relation, zone, self._dialect))

    def table(self, aggregate: Aggregate) -> str:
        return self._inliner.table(self._project.relations[aggregate.relation])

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
        if period.start:
            conditions.append(f"{moment} >= {time_bound(period.start, self._dialect)}")
        if period.end and period.end < period.end.max:
            last = period.end if aggregate.cuts_last_day else period.end + DAY
            operator = self._end_operator(aggregate)
            conditions.append(f"{moment} {operator} {time_bound(last, self._dialect)}")
        return list(dict.fromkeys(conditions))

    def _end_operator(self, aggregate: Aggregate) -> str:
        """The usual way to lose the last day's timestamps is BETWEEN, which keeps its midnight."""
        relation = self._project.relations[aggregate.relation]
        is_cut = aggregate.cuts_last_day and aggregate.time
        return "<=" if is_cut and has_time_of_day(is_cut, relation, self._dialect) else "<"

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
        joins = ""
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
        agg, expr = aggregate.measure.agg, aggregate.measure.expr.strip()
        if agg not in _FUNCTIONS:
            return template
        counts_rows = agg in ("sum", "count") and expr in ("1", "*")
        function = "COUNT(*)" if counts_rows else _FUNCTIONS[agg]
        sql, found = _SUM.subn(lambda match: function.format(match[1]), template, count=1)
        if not found:
            raise InputError("this release of MetricFlow is not supported: reinstall the tool.")
        return sql
