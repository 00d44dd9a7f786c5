"""Gold for a metric together with the rows of a child table, which no metric can say alone.

The query is written afresh in each run, so it follows the metric's definition and the target.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from sqlglot import exp

from ledgerbench_adapter.english.periods import Period
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.suite import Recipe, Related
from ledgerbench_adapter.gold import filters
from ledgerbench_adapter.gold.definitions import Definitions
from ledgerbench_adapter.gold.expressions import (
    column_sql,
    conjunct,
    in_time_zone,
    period_bounds,
    select,
)
from ledgerbench_adapter.gold.rows import NotPlainError, Rows, alias_for
from ledgerbench_adapter.project.dimensions import (
    qualified_expression,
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


def related_query(definitions: Definitions, recipe: Recipe) -> exp.Select:
    """Raises `InputError` where the project no longer supports it."""
    project, related = definitions.project, recipe.related
    assert related
    query, measured = metric_query(definitions, recipe)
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
    totals = rows.select(_child_total(definitions, child, related).as_(name)).group_by(key)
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


def metric_query(definitions: Definitions, recipe: Recipe) -> tuple[exp.Select, Relation]:
    """A simple metric with its own filters, and the table measured.

    Raises `InputError` where that takes more than joins to visible parents.
    """
    project = definitions.project
    measure, own_filters = _plain_measure(definitions, recipe.metric or "")
    model = definitions.model(measure.semantic_model)
    relation = project.relations[model.relation]
    rows = Rows(definitions, model, relation, _visible_name)
    conditions = [conjunct(_condition(rows, each)) for each in (*own_filters, *recipe.where)]
    days = project.days_of(recipe)
    if days.start or days.end:
        if (time := time_dimension_of(project, measure)) is None:
            raise InputError("it has no time dimension, so it takes no period.")
        moment = _own(project, model, time.expr)
        conditions += within(project, relation, moment, days)
    query = parsed(project, select([_aggregate(project, model, measure)], rows.source, conditions))
    assert isinstance(query, exp.Select)
    named = query.selects[0].as_(recipe.metric or "")
    return query.select(named, append=False, copy=False), relation


def within(project: Project, relation: Relation, time_sql: str, days: Period) -> list[str]:
    """The conditions that a row's local time falls on or between the days."""
    zone, dialect = project.conventions.reporting_timezone, project.dialect
    return period_bounds(in_time_zone(time_sql, relation, zone, dialect), days, dialect)


def _condition(rows: Rows, template: str) -> str:
    """One with a subquery, or with a table's name before a column, stays as it is written."""
    try:
        return rows.condition(template)
    except NotPlainError:
        return filters.replace_calls(template, rows.called)


def _plain_measure(definitions: Definitions, name: str) -> tuple[Measure, tuple[str, ...]]:
    """A metric's measure and filters."""
    metric = definitions.metric(name)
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
    holder, dialect = child.relation, project.dialect
    rows = exp.Select().from_(table_of(project, holder), dialect=dialect)
    if related.via:
        if (link := lookups_of(project, child).get(related.via)) is None:
            raise InputError(f"{related.model} has no `relationships` test to '{related.via}'.")
        holder = project.relations[link.parent]
        key = qualified_column(project, child.relation, link.child_column)
        on = qualified_column(project, holder, link.parent_column).eq(key)
        rows = rows.join(table_of(project, holder), on=on, join_type="inner", dialect=dialect)
    if related.column and not holder.column(related.column):
        raise InputError(f"{holder.name} has no column '{related.column}'.")
    return rows, qualified_column(project, holder, related.column) if related.column else None


def _narrowed(column: exp.Expr | None, related: Related) -> list[exp.Expr]:
    values = related.values
    if column is None or not values:
        return []
    return [column.isin(*values) if values[1:] else column.eq(values[0])]


def _child_total(definitions: Definitions, child: Child, related: Related) -> exp.Expr:
    if related.metric is None:
        return exp.Count(this=exp.Star())
    project = definitions.project
    measure, own_filters = _plain_measure(definitions, related.metric)
    model = project.semantic_models[measure.semantic_model]
    if own_filters or measure.agg == "average" or model.relation != child.relation.id:
        raise InputError(
            f"{related.metric} is not a sum or count of {related.model} with no filter. "
            "Generate the suite again, or give `sql`."
        )
    return parsed(project, _aggregate(project, model, measure))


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


def table_of(project: Project, relation: Relation) -> str:
    """Aliased by its own name, which is how filters refer to it."""
    return f"{_visible_name(relation)} AS {alias_for(relation.identifier, project.dialect)}"


def _visible_name(relation: Relation) -> str:
    if relation.hidden:
        raise InputError(f"{relation.name} is hidden.")
    return relation.sql_name


def qualified_column(project: Project, relation: Relation, name: str) -> exp.Expr:
    table = alias_for(relation.identifier, project.dialect)
    return parsed(project, f"{table}.{column_sql(relation, name, project.dialect)}")


def parsed(project: Project, sql: str) -> exp.Expr:
    if (tree := parse_expression(sql, project.dialect)) is None:
        raise InputError(f"this SQL cannot be parsed: {sql}")
    return tree


def _aggregate(project: Project, model: SemanticModel, measure: Measure) -> str:
    if measure.counts_rows:
        return "COUNT(*)"
    return f"{AGGREGATES[measure.agg]}({_own(project, model, measure.expr)})"


def _own(project: Project, model: SemanticModel, expression: str) -> str:
    alias = alias_for(project.relations[model.relation].identifier, project.dialect)
    return qualified_expression(project, model, expression, alias)
