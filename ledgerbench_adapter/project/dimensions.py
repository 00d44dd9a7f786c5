"""Follow the semantic layer's names to the metrics, tables and columns behind them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from sqlglot import exp

from ledgerbench_adapter.project.expressions import has_time_of_day, is_plain_name, parse_expression
from ledgerbench_adapter.project.metrics import Dimension, Measure, Metric, SemanticModel
from ledgerbench_adapter.project.model import Project, Relation

# MetricFlow joins at most two hops away from a measure.
MAX_HOPS = 2
_REFERENCE = re.compile(r"\{\{\s*(Dimension|TimeDimension|Entity)\((.*?)\}\}", re.DOTALL)
_ENTITY_PATH = re.compile(r"entity_path\s*=\s*[\[(](.*?)[\])]", re.DOTALL)
_QUOTED = re.compile(r"""['"]([^'"]+)['"]""")
_DATE_PART = re.compile(r"""date_part_name\s*=\s*['"](\w+)""")
_GRAINS = ("hour", "day", "week", "month", "quarter", "year")


@dataclass(frozen=True)
class ReachableDimension:
    name: str
    """As a filter or a grouping names it: `entity__dimension`."""
    dimension: Dimension
    model: SemanticModel
    hops: int


@lru_cache(maxsize=4096)
def reachable_dimensions(project: Project, model_name: str) -> dict[str, ReachableDimension]:
    """The dimensions that a semantic model's measures can be sliced by, nearest first."""
    start = project.semantic_models[model_name]
    own = [start.primary_entity, *(e.name for e in start.entities if e.type != "foreign")]
    paths: list[tuple[tuple[str, ...], SemanticModel, int]]
    paths = [((name,), start, 0) for name in dict.fromkeys(own) if name]
    frontier: list[tuple[tuple[str, ...], SemanticModel]] = [((), start)]
    for hops in range(1, MAX_HOPS + 1):
        frontier = [
            ((*path, entity.name), target)
            for path, model in frontier
            for entity in model.entities
            if entity.name not in path
            for target in models_by_entity(project).get(entity.name, ())
            if target not in (model, start)
        ]
        paths += [(path, model, hops) for path, model in frontier]
    found: dict[str, ReachableDimension] = {}
    for path, model, hops in paths:
        for dimension in model.dimensions:
            name = "__".join((*path, dimension.name))
            found.setdefault(name, ReachableDimension(name, dimension, model, hops))
    return found


def filter_dimensions(template: str) -> list[str]:
    """The full names of the dimensions that a semantic layer filter uses."""
    references = _REFERENCE.finditer(template)
    return [_reference(match)[0] for match in references if match[1] != "Entity"]


def plain_filter(project: Project, model_name: str, template: str) -> str:
    """A semantic layer filter as SQL over tables.

    `{{ Dimension('loan__state') }} = 'open'` becomes `loans.state = 'open'`.
    A reference that leads nowhere is left as its bare name.
    """

    def resolve(match: re.Match[str]) -> str:
        name, grain = _reference(match)
        model = project.semantic_models[model_name]
        if match[1] == "Entity":
            entity = next((e for e in model.entities if e.name == name.split("__")[-1]), None)
            return qualified_expression(project, model, entity.expr) if entity else name
        reached = reachable_dimensions(project, model_name).get(name)
        sql = name
        if reached:
            sql = _after_join(project, reached)
            grain = grain or _implied_grain(project, reached)
        if part := _DATE_PART.search(match[2]):
            return f"extract({part[1]} from {sql})"
        return f"date_trunc('{grain}', {sql})" if grain else sql

    return _REFERENCE.sub(resolve, template).strip()


def _after_join(project: Project, reached: ReachableDimension) -> str:
    """MetricFlow works a dimension out before joining: with no match, even a constant is NULL."""
    model, expression = reached.model, reached.dimension.expr
    sql = qualified_expression(project, model, expression)
    tree = parse_expression(expression, project.dialect)
    if not reached.hops or isinstance(tree, exp.Column) or project.relations[model.relation].hidden:
        return sql
    entity = reached.name.split("__")[reached.hops - 1]
    key = qualified_expression(project, model, model.key_of(entity))
    return f"case when {key} is not null then {sql} end"


def _implied_grain(project: Project, reached: ReachableDimension) -> str | None:
    """A filter sees a time dimension cut to its own grain."""
    dimension, relation = reached.dimension, project.relations[reached.model.relation]
    is_cut = dimension.granularity != "day" or has_time_of_day(
        dimension.expr, relation, project.dialect
    )
    return dimension.granularity if is_cut else None


def qualified_expression(
    project: Project, model: SemanticModel, expression: str, alias: str = ""
) -> str:
    """An expression of a semantic model, with its columns named `table.column`."""
    table = alias or project.relations[model.relation].identifier
    if is_plain_name(expression):
        return f"{table}.{expression.strip()}"
    tree = parse_expression(expression, project.dialect)
    if tree is None:
        return f"({expression})"
    for column in tree.find_all(exp.Column):
        if not (column.table and column.parent_select):
            column.set("table", exp.parse_identifier(table, project.dialect))
    sql = tree.sql(project.dialect)
    return f"({sql})" if isinstance(tree, exp.Binary | exp.Not | exp.Predicate) else sql


def measured_inputs(project: Project, metric: Metric) -> list[Metric]:
    """The metrics with a measure that `metric` is made from, each with all the filters above it."""
    if metric.measure:
        return [metric]
    return [
        replace(leaf, filters=tuple(dict.fromkeys(leaf.filters + each.filters + metric.filters)))
        for each in metric.inputs
        if each.name in project.metrics
        for leaf in measured_inputs(project, project.metrics[each.name])
    ]


@lru_cache(maxsize=8)
def models_by_entity(project: Project) -> dict[str, list[SemanticModel]]:
    """The semantic models that a join on each entity reaches without fanning out."""
    index: dict[str, list[SemanticModel]] = {}
    for model in project.semantic_models.values():
        for entity in model.entities:
            if entity.type != "foreign":
                index.setdefault(entity.name, []).append(model)
    return index


def _reference(match: re.Match[str]) -> tuple[str, str | None]:
    """The full name that a reference spells, and its time grain."""
    path = _ENTITY_PATH.search(match[2])
    name, *rest = _QUOTED.findall(_ENTITY_PATH.sub("", match[2])) or [""]
    parts = [*(_QUOTED.findall(path[1]) if path else ()), *name.split("__")]
    grain = next((word.lower() for word in rest if word.lower() in _GRAINS), None)
    if len(parts) > 1 and parts[-1] in _GRAINS and match[1] == "TimeDimension":
        grain = parts.pop()
    return "__".join(parts), grain


def family_of(project: Project, metric: Metric) -> Iterator[Metric]:
    """The metric and all that it is built from, each once."""
    seen, waiting = {metric.name}, [metric]
    while waiting:
        yield (current := waiting.pop(0))
        for each in current.inputs:
            if each.name not in seen and each.name in project.metrics:
                seen.add(each.name)
                waiting.append(project.metrics[each.name])


def measures_of(project: Project, metric: Metric) -> list[Measure]:
    """A conversion is dated and sliced by its base events."""
    family = family_of(project, metric)
    found = (each.conversion.base if each.conversion else each.measure for each in family)
    return [each for each in found if each]


def relation_of(project: Project, measure: Measure) -> Relation | None:
    model = project.semantic_models.get(measure.semantic_model)
    return project.relations.get(model.relation) if model else None


def time_dimension_of(project: Project, measure: Measure) -> Dimension | None:
    model = project.semantic_models.get(measure.semantic_model)
    dimensions = model.dimensions if model else ()
    return next((each for each in dimensions if each.name == measure.time_dimension), None)
