"""Plain SQL for the questions whose gold is a query, not a metric."""

from collections.abc import Sequence
from datetime import timedelta

from sqlglot import exp

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.gold.expressions import column_sql, time_bound
from ledgerbench_adapter.gold.time_zones import in_time_zone
from ledgerbench_adapter.project.dimensions import (
    filter_dimensions,
    plain_filter,
    qualified_expression,
    reachable_dimensions,
)
from ledgerbench_adapter.project.expressions import parse_expression
from ledgerbench_adapter.project.metrics import Measure, Metric, SemanticModel
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.suite.families import time_dimension_of
from ledgerbench_adapter.suite.periods import NamedPeriod

AGGREGATES = {"sum": "SUM", "count": "COUNT", "average": "AVG"}


def metric_query(
    project: Project, metric: Metric, period: NamedPeriod, where: Sequence[str]
) -> exp.Select:
    """A simple metric over one period, with its own filters, as an analyst would write it.

    Raises `InputError` where that takes more than joins to visible parents.
    """
    measure = metric.measure
    time = time_dimension_of(project, measure) if measure else None
    if measure is None or time is None or measure.agg not in AGGREGATES:
        raise InputError(f"{metric.name} is not a plain sum, count or average.")
    model = project.semantic_models[measure.semantic_model]
    relation = project.relations[model.relation]
    filters = (*metric.filters, *where)
    query = exp.select(_aggregate(project, model, measure).as_(metric.name))
    query = query.from_(table_of(project, relation), copy=False)
    for parent, condition in _parents(project, model, filters).items():
        table = table_of(project, project.relations[parent])
        query = query.join(table, on=parsed(project, condition), join_type="left", copy=False)
    conditions = [parsed(project, plain_filter(project, model.name, each)) for each in filters]
    moment = qualified_expression(project, model, time.expr)
    return query.where(*conditions, *within(project, relation, moment, period), copy=False)


def within(
    project: Project, relation: Relation, time_sql: str, period: NamedPeriod
) -> list[exp.Expr]:
    """The conditions that a row's local time falls in the period."""
    zone, dialect = project.conventions.reporting_timezone, project.dialect
    moment = in_time_zone(time_sql, relation, zone, dialect)
    bounds = ((">=", period.start), ("<", period.end + timedelta(days=1)))
    return [parsed(project, f"{moment} {sign} {time_bound(day, dialect)}") for sign, day in bounds]


def table_of(project: Project, relation: Relation) -> exp.Table:
    """Aliased by its own name, which is how filters refer to it."""
    if relation.hidden:
        raise InputError(f"{relation.name} is hidden.")
    table = exp.to_table(relation.sql_name, dialect=project.dialect)
    table.set("alias", exp.TableAlias(this=exp.to_identifier(relation.identifier)))
    return table


def qualified_column(project: Project, relation: Relation, name: str) -> exp.Expr:
    table = exp.to_identifier(relation.identifier).sql(project.dialect)
    return parsed(project, f"{table}.{column_sql(relation, name, project.dialect)}")


def parsed(project: Project, sql: str) -> exp.Expr:
    if (tree := parse_expression(sql, project.dialect)) is None:
        raise InputError(f"this SQL cannot be parsed: {sql}")
    return tree


def _aggregate(project: Project, model: SemanticModel, measure: Measure) -> exp.Expr:
    if measure.expr.strip() in ("1", "*") and measure.agg != "average":
        return exp.Count(this=exp.Star())
    value = qualified_expression(project, model, measure.expr)
    return parsed(project, f"{AGGREGATES[measure.agg]}({value})")


def _parents(project: Project, start: SemanticModel, filters: Sequence[str]) -> dict[str, str]:
    """The join condition of each relation that the filters reach, nearest first."""
    reachable = reachable_dimensions(project, start.name)
    joins: dict[str, str] = {}
    for name in (name for each in filters for name in filter_dimensions(each)):
        if name not in reachable:
            raise InputError(f"the dimension {name} cannot be reached.")
        reached, path = reachable[name], name.split("__")[:-1]
        steps = [reached.model][: reached.hops]
        if reached.hops == 2:
            steps.insert(0, _between(project, *path))
        for child, entity, parent in zip([start, *steps], path, steps, strict=False):
            condition = f"{_key(project, parent, entity)} = {_key(project, child, entity)}"
            is_history = project.relations[parent.relation].history is not None
            if is_history or joins.setdefault(parent.relation, condition) != condition:
                raise InputError(f"{parent.name} is not reached by one plain join.")
    return joins


def _between(project: Project, first: str, second: str) -> SemanticModel:
    for model in project.semantic_models.values():
        types = {entity.name: entity.type for entity in model.entities}
        if types.get(first, "foreign") != "foreign" and second in types:
            return model
    raise InputError(f"nothing links {first} to {second}.")


def _key(project: Project, model: SemanticModel, entity: str) -> str:
    expr = next(each.expr for each in model.entities if each.name == entity)
    return qualified_expression(project, model, expr)
