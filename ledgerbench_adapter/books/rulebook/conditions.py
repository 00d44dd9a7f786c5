"""A metric's filters as SQL on the tables that an agent can see, and the joins that they need."""

import re
from collections.abc import Iterable, Iterator

from ledgerbench_adapter.books.rulebook.markdown import code, one_line_sql
from ledgerbench_adapter.english.phrasing import listed
from ledgerbench_adapter.project.dimensions import (
    filter_dimensions,
    measured_inputs,
    plain_filter,
    qualified_expression,
    reachable_dimensions,
)
from ledgerbench_adapter.project.metrics import Metric, SemanticModel
from ledgerbench_adapter.project.model import Project


def filter_rules(project: Project, metric: Metric) -> Iterator[str]:
    scope = "In every input, only" if metric.inputs else "Only"
    for condition in conditions(project, metric, metric.filters):
        yield f"{scope} rows where {condition}."
    used = [name for template in metric.filters for name in filter_dimensions(template)]
    joins = [
        join
        for model in _models(project, metric)
        for name in (*used, *metric.per)
        for join in _joins(project, model, name)
    ]
    if joins:
        yield f"Left join on {listed(map(code, dict.fromkeys(joins)))}."


def slice_rules(project: Project, metric: Metric) -> Iterator[str]:
    for name in metric.per:
        dimension = listed(conditions(project, metric, ["{{ Dimension('" + name + "') }}"]), "or")
        yield f"Never add across values of {dimension}: keep to one, or group by it."


def conditions(project: Project, metric: Metric, templates: Iterable[str]) -> list[str]:
    models = _models(project, metric)
    rendered = (
        _without_hidden_tables(project, model, template)
        for template in templates
        for model in models
    )
    return [code(one_line_sql(each)) for each in dict.fromkeys(rendered)]


def _without_hidden_tables(project: Project, model: SemanticModel, template: str) -> str:
    sql = plain_filter(project, model.name, template)
    reachable = reachable_dimensions(project, model.name)
    owners = [reachable[name].model for name in filter_dimensions(template) if name in reachable]
    for owner in (model, *owners):
        if (relation := project.relations[owner.relation]).hidden:
            sql = re.sub(rf"(?<![\w.']){re.escape(relation.identifier)}\.", "", sql)
    return sql


def _models(project: Project, metric: Metric) -> list[SemanticModel]:
    names = (
        leaf.measure.semantic_model for leaf in measured_inputs(project, metric) if leaf.measure
    )
    models = (project.semantic_models.get(name) for name in dict.fromkeys(names))
    return [model for model in models if model and model.relation in project.relations]


def _joins(project: Project, start: SemanticModel, dimension: str) -> Iterator[str]:
    """The conditions that lead from a measure's table to a dimension's, between visible tables."""
    found = reachable_dimensions(project, start.name).get(dimension)
    if found is None or not found.hops:
        return
    path = dimension.split("__")[: found.hops]
    between = [
        model
        for model in project.semantic_models.values()
        if path[1:]
        and model not in (start, found.model)
        and any(each.name == path[0] and each.type != "foreign" for each in model.entities)
        and any(each.name == path[1] for each in model.entities)
    ]
    models = [start, *between[:1], found.model]
    for entity, *pair in zip(path, models, models[1:], strict=False):
        if not any(project.relations[model.relation].hidden for model in pair):
            yield " = ".join(
                qualified_expression(project, model, each.expr)
                for model in pair
                for each in model.entities
                if each.name == entity
            )
