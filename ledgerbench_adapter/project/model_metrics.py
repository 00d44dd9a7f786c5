"""Metrics declared on a model, under `meta.ledgerbench.metrics`, in plain SQL."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.project.balances import (
    as_balance,
    is_called_a_balance,
    may_hold_balances,
    with_balances,
)
from ledgerbench_adapter.project.declarations import ModelMetricDeclaration
from ledgerbench_adapter.project.expressions import parse_expression
from ledgerbench_adapter.project.inferred import final_models
from ledgerbench_adapter.project.metrics import Measure, Metric, MetricInput, SemanticModel
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.project.table_models import dated_by, table_models, with_models
from ledgerbench_adapter.project.tables import date_name, event_dates, is_only_date

_AGGREGATES: dict[type[exp.Expr], str] = {
    exp.Sum: "sum",
    exp.Count: "count",
    exp.CountIf: "sum_boolean",
    exp.Avg: "average",
    exp.Min: "min",
    exp.Max: "max",
    exp.Median: "median",
}


@dataclass(frozen=True)
class ModelMetric:
    declaration: ModelMetricDeclaration
    relation: str
    place: str
    """The file and the model, for messages."""

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.place}, metric {self.declaration.id}: {problem}")


def check_ids(declared: Sequence[ModelMetric], others: dict[str, Metric]) -> None:
    places = {name.lower(): each.path or "the semantic layer" for name, each in others.items()}
    for each in declared:
        if (name := each.declaration.id.lower()) in places:
            raise each.error(f"this id is also a metric in {places[name]}. Rename one of them.")
        places[name] = each.place


def with_model_metrics(project: Project, declared: Sequence[ModelMetric]) -> Project:
    relations = {each.relation: project.relations[each.relation] for each in declared}
    if not project.metrics:
        # Their parents supply dimensions to slice by.
        relations |= {each.id: each for each in final_models(project)}
    models = table_models(project, list(relations.values()))
    metrics = dict(project.metrics)
    balances: list[Measure] = []
    for each in declared:
        reader = _Reader(each, relations[each.relation], project)
        dimension = None
        if time := reader.time_column():
            models[each.relation], dimension = dated_by(project, models[each.relation], time)
        if isinstance(grain := each.declaration.balance, str):
            models[each.relation] = _kept_by(models[each.relation], dimension, grain)
        blank = reader.over_time(Measure("", models[each.relation].name, "", "", dimension), time)
        made = list(reader.metrics(blank, time))
        metrics |= {metric.name: metric for metric in made}
        # A description settles gold, but only a declaration can convict a query on grain.
        balances += (m.measure for m in made if m.measure and each.declaration.balance)
    return with_balances(replace(with_models(project, models), metrics=metrics), balances)


def _kept_by(model: SemanticModel, time: str | None, grain: str) -> SemanticModel:
    dimensions = (replace(d, granularity=grain) if d.name == time else d for d in model.dimensions)
    return replace(model, dimensions=tuple(dimensions))


class _Reader:
    def __init__(self, source: ModelMetric, relation: Relation, project: Project) -> None:
        self._declaration = source.declaration
        self._error = source.error
        self._relation = relation
        self._project = project
        self._dialect = project.dialect

    def time_column(self) -> Column | None:
        """The declared one, or else the table's most evident date."""
        if (name := self._declaration.time_column) is None:
            has_zone = self._project.conventions.reporting_timezone is not None
            return next(iter(event_dates(self._relation, has_zone)), None)
        column = self._column(name.rpartition(".")[2].strip('"` '), "time_column")
        if not column.is_temporal and column.family != "text":
            raise self._error(f"`time_column` names '{name}', which holds no dates. Name a date.")
        return column

    def over_time(self, blank: Measure, time: Column | None) -> Measure:
        """Marked as a balance, or as what cannot be told from one."""
        own = self._declaration
        if own.balance and time is None:
            raise self._error("`balance` needs the date of each snapshot. Add `time_column`.")
        if time is None or own.balance is False:
            return blank
        if own.balance:
            return as_balance(blank)
        about = f"{own.id} {own.measure} {own.description}"
        if not may_hold_balances(self._relation, time, about):
            return blank
        is_evident = is_called_a_balance(own.description)
        return as_balance(blank) if is_evident else replace(blank, may_be_balance=True)

    def metrics(self, blank: Measure, time: Column | None) -> Iterator[Metric]:
        """The metric, after a part for each aggregate where it is a formula."""
        own = self._declaration
        is_assumed = not own.time_column and time and not is_only_date(self._relation, time)
        metric = Metric(
            name=own.id,
            type="simple",
            description=own.description.strip(),
            filters=tuple(self._filters()),
            tags=self._relation.tags,
            path=self._relation.path,
            clarification=f"going by {date_name(self._relation, time)}"
            if time and is_assumed
            else "",
        )
        tree = self._aggregated()
        if isinstance(tree, exp.AggFunc | exp.Filter):
            yield replace(metric, measure=self._measure(tree, replace(blank, name=own.id)))
            return
        inputs = []
        for number, found in enumerate(list(tree.find_all(exp.AggFunc, bfs=False)), 1):
            call = found.parent if isinstance(found.parent, exp.Filter) else found
            name = re.sub(r"\W", "_", f"{own.id}_part_{number}")
            measure = self._measure(call, replace(blank, name=name))
            yield Metric(name, "simple", measure=measure, path=metric.path, origin="part")
            inputs.append(MetricInput(name))
            call.replace(exp.column(name))
        if len(inputs) == 2 and _is_quotient(tree):
            yield replace(metric, type="ratio", inputs=tuple(inputs))
        else:
            yield replace(
                metric, type="derived", inputs=tuple(inputs), expr=tree.sql(self._dialect)
            )

    def _aggregated(self) -> exp.Expr:
        tree = self._parsed(self._declaration.measure, "measure").unalias().unnest()
        if tree.find(exp.Window, exp.Query):
            raise self._error("`measure` holds a window or a subquery. Compute it in the model.")
        if not tree.find(exp.AggFunc):
            counts = "count" in (self._declaration.value_type or "").lower()
            is_rows = isinstance(tree, exp.Star)
            if counts and isinstance(tree, exp.Predicate | exp.Connector):
                return exp.CountIf(this=tree)
            return exp.Count(this=tree) if counts or is_rows else exp.Sum(this=tree)
        for column in tree.find_all(exp.Column):
            if not column.find_ancestor(exp.AggFunc, exp.Filter):
                raise self._error(f"`measure` uses '{column.name}' outside an aggregate.")
        return tree.copy()

    def _measure(self, call: exp.Expr, blank: Measure) -> Measure:
        function = call.this if isinstance(call, exp.Filter) else call
        agg, value = _AGGREGATES.get(type(function)), function.this
        if agg == "count" and isinstance(value, exp.Distinct) and len(value.expressions) == 1:
            agg, value = "count_distinct", value.expressions[0]
        elif agg == "count" and (value is None or isinstance(value, exp.Star)):
            value = exp.Literal.number(1)
        if agg is None or value.find(exp.Distinct, exp.AggFunc, exp.Star):
            raise self._error(
                f"`measure` cannot use {function.sql(self._dialect)}. Use sum, count, "
                "count(distinct ...), avg, min, max or median, of one expression."
            )
        if isinstance(call, exp.Filter):
            value = exp.case().when(call.expression.this, value)
        in_doubt = blank.may_be_balance and agg.startswith(("sum", "count"))
        return replace(blank, agg=agg, expr=value.sql(self._dialect), may_be_balance=in_doubt)

    def _filters(self) -> Iterator[str]:
        for text in self._declaration.filters:
            yield self._parsed(text, "filters").sql(self._dialect, comments=False)
        for text in self._declaration.exclusions:
            condition = self._parsed(text, "exclusions").sql(self._dialect, comments=False)
            # A plain NOT would also drop the rows for which the condition is NULL.
            yield f"NOT COALESCE({condition}, FALSE)"

    def _parsed(self, text: str, field: str) -> exp.Expr:
        tree = parse_expression(text, self._dialect) if text.strip() else None
        allowed = (exp.Condition, exp.Star, exp.Alias, exp.Filter)
        if tree is None or not isinstance(tree, allowed if field == "measure" else exp.Condition):
            raise self._error(f"`{field}` must be a SQL expression, and this is not: {text}")
        own_names = ("", self._relation.name.lower(), self._relation.identifier.lower())
        for column in tree.find_all(exp.Column):
            if column.find_ancestor(exp.Select):
                continue
            if column.table.lower() not in own_names:
                raise self._error(
                    f"`{field}` reads '{column.sql()}', of another table. Add it to this model."
                )
            self._column(column.name, field)
            for part in ("table", "db", "catalog"):
                column.set(part, None)
        return tree

    def _column(self, name: str, field: str) -> Column:
        if column := self._relation.column(name):
            return column
        hint = did_you_mean(name.lower(), (each.name for each in self._relation.columns))
        raise self._error(f"`{field}` names '{name}', which is not a column of this model.{hint}")


def _is_quotient(tree: exp.Expr) -> bool:
    if not isinstance(tree, exp.Div | exp.SafeDivide):
        return False
    return all(isinstance(_unguarded(side), exp.Column) for side in (tree.this, tree.expression))


def _unguarded(side: exp.Expr) -> exp.Expr:
    """Without what only guards a division against zero and whole numbers."""
    side = side.unnest()
    if isinstance(side, exp.Cast) and side.is_type("double", "float"):
        return _unguarded(side.this)
    if isinstance(side, exp.Nullif) and side.expression.sql() == "0":
        return _unguarded(side.this)
    if isinstance(side, exp.Mul):
        factors = [each for each in (side.this, side.expression) if each.sql() != "1.0"]
        return _unguarded(factors[0]) if len(factors) == 1 else side
    return side
