"""Questions that tempt a one-to-many join: a total, for the rows that have a certain child.

Their gold is a plain query, since no metric can say this.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import lru_cache, partial

from sqlglot import exp

from ledgerbench_adapter.english.nouns import head, humanise, noun_of, plural
from ledgerbench_adapter.english.words import stem, stems
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.gold.expressions import column_sql, in_time_zone, time_bound
from ledgerbench_adapter.grading.definitional import reconciles
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.project.dimensions import (
    filter_dimensions,
    plain_filter,
    qualified_expression,
    reachable_dimensions,
    relation_of,
    time_dimension_of,
)
from ledgerbench_adapter.project.expressions import parse_expression, quoted_column
from ledgerbench_adapter.project.metrics import Measure, Metric, SemanticModel
from ledgerbench_adapter.project.model import Column, Project, Relation, Relationship
from ledgerbench_adapter.project.tables import as_lines
from ledgerbench_adapter.suite.choice import draw, pick, ranked
from ledgerbench_adapter.suite.periods import NamedPeriod
from ledgerbench_adapter.suite.personal import is_personal
from ledgerbench_adapter.suite.profile import Value, holds_labels
from ledgerbench_adapter.suite.slices import described, flagged, sayable, spoken_value
from ledgerbench_adapter.suite.slots import Candidate, Planning, Slot, catches
from ledgerbench_adapter.suite.topics import recipe_of
from ledgerbench_adapter.suite.wording import Ask, Slice

_QUESTIONS_PER_METRIC = 3
_MOST_CATEGORIES = 12
_CATEGORIES = frozenset(
    stems("status type kind category reason method carrier channel platform role tag label source")
)
_SAYS_NOTHING_ALONE = frozenset(stems("amount value detail total entry record row"))

_AGGREGATES = {"sum": "SUM", "count": "COUNT", "average": "AVG"}


@dataclass(frozen=True)
class _Child:
    """Rows of which a measure's row, or its parent, may have several."""

    relation: Relation
    column: str
    measured_column: str
    owner: Relation
    """The measure's relation or, for a bridge, the parent that both point at."""
    label: Column | None = None
    """In a bridge, the column that names the other side."""


def plan_joins(planning: Planning, metric: Metric) -> list[Slot]:
    measure = metric.measure if metric.type == "simple" else None
    relation = relation_of(planning.project, measure) if measure else None
    if not measure or not relation or relation.hidden or measure.non_additive_dimension:
        return []
    children = list(_children(planning.project, relation)) if measure.agg in _AGGREGATES else []
    if not children:
        return []
    candidates = _candidates(planning, metric, relation, children)
    return [Slot(metric.name, "grain", _QUESTIONS_PER_METRIC, candidates, "fan_out", patience=8)]


def _children(project: Project, measured: Relation) -> Iterator[_Child]:
    by_parent, by_child = _links(project)
    for link in by_parent[measured.id]:
        child = project.relations[link.child]
        yield _Child(child, link.child_column, link.parent_column, measured, _label(child, link))
    for up in by_child[measured.id]:
        for link in by_parent[up.parent]:
            child = project.relations[link.child]
            label = _label(child, link)
            if label and child is not measured and link.parent_column == up.parent_column:
                yield _Child(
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


def _label(child: Relation, link: Relationship) -> Column | None:
    for key in child.keys:
        if len(key.columns) == 2 and link.child_column in key.columns:
            other = child.column(next(c for c in key.columns if c != link.child_column))
            if other and holds_labels(child, other):
                return other
    return None


def _candidates(
    planning: Planning, metric: Metric, measured: Relation, children: list[_Child]
) -> Iterator[Candidate | None]:
    project = planning.project
    for attempt, ask in enumerate(planning.topic(metric).asks(f"{metric.name} join", ("whole",))):
        salt = f"{metric.name} join {attempt}"
        child = pick(children, salt, lambda child: (child.relation.id, child.column))
        column, values = _narrowing(planning, child, salt)
        try:
            whole = _metric_query(project, metric, ask.period, [each.where for each in ask.slices])
            query = whole.where(_semi_join(project, measured, child, column, values))
            recipe = Recipe(sql=query.sql(project.dialect, copy=False))
            offered = [
                name
                for name, trap in Mistakes(planning.gold, recipe).traps.items()
                if trap == "grain"
            ]
        except InputError:
            return
        mistake = next((name for name in offered if name.startswith("fan_out")), None)
        worded = _worded(ask, child, column, values)
        item = (
            planning.answerable(metric.name, worded, recipe, "grain", mistake) if mistake else None
        )
        twins = Recipe(sql=whole.sql(project.dialect, copy=False)), recipe_of(metric, ask)
        yield (
            Candidate(item, partial(_prove, planning, recipe, str(mistake), twins))
            if item
            else None
        )


def _prove(planning: Planning, recipe: Recipe, mistake: str, twins: tuple[Recipe, Recipe]) -> bool:
    """Without its semi-join, the query must also give the metric's own value."""
    source = planning.gold
    try:
        if not catches(source, recipe, mistake):
            return False
        plain, gold = source.result(twins[0]), source.evaluate(recipe)
        metric = source.evaluate(twins[1])
    except InputError:
        return False
    # Where every row has such a child, the question is answered by ignoring half of it.
    return reconciles(plain, metric, None) and not reconciles(plain, gold, None)


def _narrowing(planning: Planning, child: _Child, salt: str) -> tuple[Column | None, list[Value]]:
    """A category of the child, and the values wanted. A bridge repeats only over two of them."""
    relation = child.relation
    if child.label is None and draw(salt, "any child") < 0.3:
        return None, []
    categories = [
        column
        for column in relation.columns
        if holds_labels(relation, column)
        and (column.accepted_values or stem(head(humanise(column.name))) in _CATEGORIES)
    ]
    for column in ranked([child.label] if child.label else categories, salt, lambda c: c.name):
        values = sayable(
            planning.profiler.values(relation, quoted_column(column).sql(planning.project.dialect))
        )
        if len(values) > 1 and (child.label or len(values) <= _MOST_CATEGORIES):
            return column, sorted(ranked(values, salt)[: 2 if child.label else 1], key=str)
    flags = [column for column in relation.columns if _is_flag(relation, column)]
    return (pick(flags, salt, lambda c: c.name), [True]) if flags else (None, [])


def _is_flag(relation: Relation, column: Column) -> bool:
    is_boolean = column.family == "boolean"
    return is_boolean and column.name.startswith("is_") and not is_personal(relation, column.name)


def _semi_join(
    project: Project, measured: Relation, child: _Child, column: Column | None, values: list[Value]
) -> exp.Exists:
    key = qualified_column(project, child.relation, child.column)
    rows = exp.select("1").from_(table_of(project, child.relation), copy=False)
    rows.where(key.eq(qualified_column(project, measured, child.measured_column)), copy=False)
    if column:
        category = qualified_column(project, child.relation, column.name)
        rows.where(category.isin(*values) if values[1:] else category.eq(values[0]), copy=False)
    return exp.Exists(this=rows)


def _worded(ask: Ask, child: _Child, column: Column | None, values: list[Value]) -> Ask:
    owner = as_lines(noun_of(child.owner.name), child.owner)
    owners, noun = plural(owner), noun_of(child.relation.name).removeprefix(f"{owner} ")
    noun = f"{owner} {noun}" if stem(noun) in _SAYS_NOTHING_ALONE else noun
    if column and values[0] is True:
        scope = f"{owners} that had at least one {flagged(noun, column.name, True)}"
    elif column and child.label:
        either = " or ".join(f'"{spoken_value(value)}"' for value in values)
        scope = f"{owners} with the {humanise(column.name).removesuffix(' name')} {either}"
    else:
        one = described(noun, humanise(column.name), values[0]) if column else noun
        scope = f"{owners} that had at least one {one}"
    # The period and the metric's filters are about the parent. Say that the child has neither.
    others = [each for each in child.relation.columns if each is not column]
    scope += " at any time" if any(each.is_temporal for each in others) else ""
    has_status = any(each.name.endswith("status") for each in others)
    scope += ", whatever its status" if has_status and not child.label else ""
    return replace(ask, slices=(*ask.slices, Slice(scope, trails=True)))


def _metric_query(
    project: Project, metric: Metric, period: NamedPeriod, where: Sequence[str]
) -> exp.Select:
    """A simple metric over one period, with its own filters, as an analyst would write it.

    Raises `InputError` where that takes more than joins to visible parents.
    """
    measure = metric.measure
    time = time_dimension_of(project, measure) if measure else None
    if measure is None or time is None or measure.agg not in _AGGREGATES:
        raise InputError(f"{metric.name} is not a plain sum, count or average.")
    model = project.semantic_models[measure.semantic_model]
    relation = project.relations[model.relation]
    filters = (*metric.filters, *where)
    query = exp.select(_aggregate(project, model, measure).as_(metric.name))
    query = query.from_(table_of(project, relation), copy=False)
    for parent, condition in _parents(project, model, filters).items():
        table = table_of(project, project.relations[parent])
        query = query.join(table, on=_parsed(project, condition), join_type="left", copy=False)
    conditions = [_parsed(project, plain_filter(project, model.name, each)) for each in filters]
    moment = qualified_expression(project, model, time.expr)
    return query.where(*conditions, *within(project, relation, moment, period), copy=False)


def within(
    project: Project, relation: Relation, time_sql: str, period: NamedPeriod
) -> list[exp.Expr]:
    """The conditions that a row's local time falls in the period."""
    zone, dialect = project.conventions.reporting_timezone, project.dialect
    moment = in_time_zone(time_sql, relation, zone, dialect)
    bounds = ((">=", period.start), ("<", period.end + timedelta(days=1)))
    return [_parsed(project, f"{moment} {sign} {time_bound(day, dialect)}") for sign, day in bounds]


def table_of(project: Project, relation: Relation) -> exp.Table:
    """Aliased by its own name, which is how filters refer to it."""
    if relation.hidden:
        raise InputError(f"{relation.name} is hidden.")
    table = exp.to_table(relation.sql_name, dialect=project.dialect)
    table.set("alias", exp.TableAlias(this=exp.to_identifier(relation.identifier)))
    return table


def qualified_column(project: Project, relation: Relation, name: str) -> exp.Expr:
    table = exp.to_identifier(relation.identifier).sql(project.dialect)
    return _parsed(project, f"{table}.{column_sql(relation, name, project.dialect)}")


def _parsed(project: Project, sql: str) -> exp.Expr:
    if (tree := parse_expression(sql, project.dialect)) is None:
        raise InputError(f"this SQL cannot be parsed: {sql}")
    return tree


def _aggregate(project: Project, model: SemanticModel, measure: Measure) -> exp.Expr:
    if measure.expr.strip() in ("1", "*") and measure.agg != "average":
        return exp.Count(this=exp.Star())
    value = qualified_expression(project, model, measure.expr)
    return _parsed(project, f"{_AGGREGATES[measure.agg]}({value})")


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
