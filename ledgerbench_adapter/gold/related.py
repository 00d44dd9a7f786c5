"""Gold for a metric together with the rows of a child table, which no metric can say alone.

The query is written afresh in each run, so it follows the metric's definition and the target.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from sqlglot import exp

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.suite import Recipe, Related
from ledgerbench_adapter.gold.expressions import column_sql, in_time_zone, time_bound
from ledgerbench_adapter.project.dimensions import (
    entity_key,
    filter_dimensions,
    plain_filter,
    qualified_expression,
    reachable_dimensions,
    time_dimension_of,
)
from ledgerbench_adapter.project.expressions import parse_expression
from ledgerbench_adapter.project.metrics import Measure, SemanticModel
from ledgerbench_adapter.project.model import Project, Relation, Relationship

AGGREGATES = {"sum": "SUM", "count": "COUNT", "average": "AVG"}
_PER_PARENT, _KEY = "per_parent", "parent_key"


@dataclass(frozen=True)
class Child:
    """Rows of which a measure's row, or its parent, may have several."""

    relation: Relation
    column: str
    measured_column: str
    owner: Relation
    """The measure's relation or, for a bridge, the parent that both point at."""
    label: str | None = None
    """In a bridge, the column that names the other side."""


def children_of(project: Project, measured: Relation) -> dict[str, Child]:
    """By name. A table's own child comes before a bridge that shares a parent with it."""
    children: dict[str, Child] = {}
    for child in _reached(project, measured):
        children.setdefault(child.relation.name, child)
    return children


def lookups_of(project: Project, child: Child) -> dict[str, Relationship]:
    """The links to the child's other parents, by their names."""
    links = _links(project)[1][child.relation.id]
    others = ((project.relations[e.parent], e) for e in links if e.parent != child.owner.id)
    return {parent.name: link for parent, link in others if not parent.history}


def related_query(project: Project, recipe: Recipe) -> exp.Select:
    """Raises `InputError` where the project no longer supports it."""
    related = recipe.related
    assert related
    query, measured = metric_query(project, recipe)
    children = children_of(project, measured)
    if related.model not in children:
        hint = did_you_mean(related.model, children) or " Give it a `relationships` test."
        raise InputError(f"'{related.model}' is no visible child of {measured.name}.{hint}")
    child = children[related.model]
    key = qualified_column(project, child.relation, child.column)
    own_key = qualified_column(project, measured, child.measured_column)
    rows, column = _child_rows(project, child, related)
    if related.shape in ("with", "without"):
        rows = rows.select("1").where(key.eq(own_key), *_narrowed(column, related))
        exists = exp.Exists(this=rows)
        return query.where(exists if related.shape == "with" else exp.Not(this=exists))
    rows = rows.select(key.as_(_KEY)).where(*_narrowed(column, related))
    on = exp.column(_KEY, _PER_PARENT).eq(own_key)
    if column and related.shape == "by":
        groups = rows.select(column.as_(name := column.this.copy())).distinct()
        group = exp.column(name, _PER_PARENT)
        query = query.select(group, *query.selects, append=False).group_by(group.copy())
        return query.join(groups.subquery(_PER_PARENT), on=on, join_type="inner")
    name = related.metric or f"{child.relation.identifier}_count"
    totals = rows.select(_child_total(project, child, related).as_(name)).group_by(key)
    query = query.join(totals.subquery(_PER_PARENT), on=on, join_type="left")
    # Beside a count of children, `count(*)` would not say which rows it means.
    for star in query.selects[0].find_all(exp.Star):
        star.replace(own_key.copy())
    total = exp.Sum(this=exp.column(name, _PER_PARENT))
    if related.shape == "beside":
        return query.select(total.as_(name))
    share = exp.Div(
        this=total,
        expression=exp.Nullif(this=query.selects[0].unalias(), expression=exp.Literal.number(0)),
    )
    return query.select(share.as_(f"average_{name}"), append=False)


def metric_query(project: Project, recipe: Recipe) -> tuple[exp.Select, Relation]:
    """A simple metric with its own filters, as an analyst would write it, and the table measured.

    Raises `InputError` where that takes more than joins to visible parents.
    """
    measure, own_filters = _plain_measure(project, recipe.metric or "")
    model = project.semantic_models[measure.semantic_model]
    query, relation = measured_rows(project, model, (*own_filters, *recipe.where))
    query = query.select(_aggregate(project, model, measure).as_(recipe.metric or ""), copy=False)
    days = project.days_of(recipe)
    if days.start or days.end:
        if (time := time_dimension_of(project, measure)) is None:
            raise InputError("it has no time dimension, so it takes no period.")
        moment = qualified_expression(project, model, time.expr)
        query = query.where(*within(project, relation, moment, days.start, days.end), copy=False)
    return query, relation


def measured_rows(
    project: Project, model: SemanticModel, filters: Sequence[str], groups: Sequence[str] = ()
) -> tuple[exp.Select, Relation]:
    """A filtered query that selects nothing yet, joined to what the filters and groups need."""
    relation = project.relations[model.relation]
    query = exp.Select().from_(table_of(project, relation), copy=False)
    for parent, condition in _parents(project, model, (*filters, *groups)).items():
        table = table_of(project, project.relations[parent])
        query = query.join(table, on=parsed(project, condition), join_type="left", copy=False)
    conditions = [parsed(project, plain_filter(project, model.name, each)) for each in filters]
    return query.where(*conditions, copy=False), relation


def within(
    project: Project, relation: Relation, time_sql: str, start: date | None, end: date | None
) -> list[exp.Expr]:
    """The conditions that a row's local time falls on or between the days."""
    zone, dialect = project.conventions.reporting_timezone, project.dialect
    moment = in_time_zone(time_sql, relation, zone, dialect)
    bounds = ((">=", start), ("<", end and end + timedelta(days=1)))
    return [
        parsed(project, f"{moment} {sign} {time_bound(day, dialect)}")
        for sign, day in bounds
        if day
    ]


def _plain_measure(project: Project, name: str) -> tuple[Measure, tuple[str, ...]]:
    """A metric's measure and filters."""
    if (metric := project.metrics.get(name)) is None:
        raise InputError(f"there is no metric '{name}'.{did_you_mean(name, project.metrics)}")
    measure = metric.measure if metric.type == "simple" else None
    if measure is None or measure.agg not in AGGREGATES or measure.non_additive_dimension:
        raise InputError(
            f"`related` needs a plain sum, count or average, which {name} is not. "
            "Generate the suite again, or give `sql`."
        )
    return measure, metric.filters


def _child_rows(
    project: Project, child: Child, related: Related
) -> tuple[exp.Select, exp.Expr | None]:
    """A query that selects nothing yet, and the column that narrows or groups it."""
    rows, holder = exp.Select().from_(table_of(project, child.relation)), child.relation
    if related.via:
        if (link := lookups_of(project, child).get(related.via)) is None:
            raise InputError(f"{related.model} has no `relationships` test to '{related.via}'.")
        holder = project.relations[link.parent]
        key = qualified_column(project, child.relation, link.child_column)
        on = qualified_column(project, holder, link.parent_column).eq(key)
        rows = rows.join(table_of(project, holder), on=on, join_type="inner")
    if related.column and not holder.column(related.column):
        raise InputError(f"{holder.name} has no column '{related.column}'.")
    return rows, qualified_column(project, holder, related.column) if related.column else None


def _narrowed(column: exp.Expr | None, related: Related) -> list[exp.Expr]:
    values = related.values
    if column is None or not values:
        return []
    return [column.isin(*values) if values[1:] else column.eq(values[0])]


def _child_total(project: Project, child: Child, related: Related) -> exp.Expr:
    if related.metric is None:
        return exp.Count(this=exp.Star())
    measure, filters = _plain_measure(project, related.metric)
    model = project.semantic_models[measure.semantic_model]
    if filters or measure.agg == "average" or model.relation != child.relation.id:
        raise InputError(
            f"{related.metric} is not a sum or count of {related.model} with no filter. "
            "Generate the suite again, or give `sql`."
        )
    return _aggregate(project, model, measure)


def _reached(project: Project, measured: Relation) -> Iterator[Child]:
    by_parent, by_child = _links(project)
    for link in by_parent[measured.id]:
        child = project.relations[link.child]
        yield Child(child, link.child_column, link.parent_column, measured, _label(child, link))
    for up in by_child[measured.id]:
        for link in by_parent[up.parent]:
            child = project.relations[link.child]
            label = _label(child, link)
            if label and child is not measured and link.parent_column == up.parent_column:
                yield Child(
                    child, link.child_column, up.child_column, project.relations[up.parent], label
                )


@lru_cache(maxsize=8)
def _links(project: Project) -> tuple[dict[str, list[Relationship]], dict[str, list[Relationship]]]:
    """The one-to-many links that a question can name without doubt, by parent and by child."""
    by_parent: dict[str, list[Relationship]] = defaultdict(list)
    by_child: dict[str, list[Relationship]] = defaultdict(list)
    ways = Counter((link.child, link.parent) for link in project.relationships)
    for link in project.relationships:
        child, parent = project.relations[link.child], project.relations[link.parent]
        if child.hidden or parent.hidden or child is parent or ways[link.child, link.parent] > 1:
            continue
        by_child[link.child].append(link)
        is_one_to_one = any(k.columns == (link.child_column,) and not k.where for k in child.keys)
        # Nobody asks for the rows that "have at least one snapshot".
        if not (is_one_to_one or child.history or child.semi_additive):
            by_parent[link.parent].append(link)
    return by_parent, by_child


def _label(child: Relation, link: Relationship) -> str | None:
    for key in child.keys:
        if len(key.columns) == 2 and link.child_column in key.columns:
            other = child.column(next(c for c in key.columns if c != link.child_column))
            if other and other.family == "text":
                return other.name
    return None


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
            condition = (
                f"{entity_key(project, parent, entity)} = {entity_key(project, child, entity)}"
            )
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
