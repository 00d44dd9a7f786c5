"""Semantic models for tables that have none, from their keys, relationships and column types."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlglot import exp

from ledgerbench_adapter.english.nouns import noun_of
from ledgerbench_adapter.english.words import stem, stems, words
from ledgerbench_adapter.project import tables
from ledgerbench_adapter.project.metrics import Dimension, Entity, SemanticModel
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.project.roles import CURRENCY_COLUMN

_CATEGORIES = frozenset(
    stems(
        "status state type kind category reason method carrier channel platform source region "
        "country city segment tier plan department team brand industry division market district "
        "priority warehouse store location branch name"
    )
)


def table_models(project: Project, relations: Sequence[Relation]) -> dict[str, SemanticModel]:
    """One for each relation, by its id. The project's own are kept, and no new one joins them."""
    own = {model.relation: model for model in reversed(project.semantic_models.values())}
    entities = {
        name or ""
        for model in project.semantic_models.values()
        for name in (model.primary_entity, *(each.name for each in model.entities))
    }
    names = set(project.semantic_models)
    made: dict[str, SemanticModel] = {}
    for relation in (each for each in relations if each.id not in own):
        entity = _unused(tables.row_noun(relation), entities)
        key = tables.row_key(relation)
        kind = "primary" if key and key.not_null else "unique"
        keyed = (Entity(entity, kind, column_expression(project, key)),) if key else ()
        made[relation.id] = SemanticModel(_unused(relation.name, names), relation.id, entity, keyed)
    for child, link in list(_foreign_entities(project, made)):
        made[child] = replace(made[child], entities=(*made[child].entities, link))
    return {
        relation.id: own.get(relation.id)
        or replace(made[relation.id], dimensions=tuple(_dimensions(project, relation, entities)))
        for relation in relations
    }


def with_models(project: Project, models: dict[str, SemanticModel]) -> Project:
    named = {model.name: model for model in models.values()}
    return replace(project, semantic_models=project.semantic_models | named)


def dated_by(
    project: Project, model: SemanticModel, time: Column, lookup: str | None = None
) -> tuple[SemanticModel, str]:
    """The model with a time dimension for the column, and that dimension's name."""
    expr = lookup or column_expression(project, time)
    expr = expr if time.is_temporal else f"cast({expr} as timestamp)"
    for each in model.dimensions:
        if each.is_time and each.expr.lower() == expr.lower():
            return model, each.name
    name = _unused(time.name, {each.name for each in model.dimensions})
    return replace(model, dimensions=(*model.dimensions, Dimension(name, expr, True, "day"))), name


def column_expression(project: Project, column: Column) -> str:
    """Quoted only where the warehouse would not find it otherwise."""
    spelling = column.quoted_name or column.name
    folded = spelling.upper() if project.dialect == "snowflake" else spelling.lower()
    minds_case = project.dialect in ("snowflake", "postgres") and column.quoted_name
    if spelling.isidentifier() and (spelling == folded or not minds_case):
        return column.name
    return exp.to_identifier(spelling, quoted=True).sql(project.dialect)


def _unused(text: str, taken: set[str]) -> str:
    """A name that is not taken, and now is. The prefix is one that questions leave unsaid."""
    name = "_".join(re.findall(r"[a-z0-9]+", text.lower())) or "row"
    while name in taken or not name[0].isalpha():
        name = f"base_{name}"
    taken.add(name)
    return name


def _foreign_entities(
    project: Project, models: dict[str, SemanticModel]
) -> Iterator[tuple[str, Entity]]:
    ways = Counter((link.child, link.parent) for link in project.relationships)
    for link in project.relationships:
        if link.child == link.parent or not {link.child, link.parent} <= models.keys():
            continue
        key = tables.row_key(project.relations[link.parent])
        column = project.relations[link.child].column(link.child_column)
        entity = models[link.parent].primary_entity or ""
        # Through `approved_by`, "by member region" would not say which member is meant.
        is_plain = link.child_column == link.parent_column
        is_plain = is_plain or stems(noun_of(link.child_column)) == stems(noun_of(entity))
        is_only_way = ways[link.child, link.parent] == 1
        if column and key and key.name == link.parent_column and is_plain and is_only_way:
            yield link.child, Entity(entity, "foreign", column_expression(project, column))


def _dimensions(project: Project, relation: Relation, entities: set[str]) -> Iterator[Dimension]:
    dates = tables.dates_of(relation)
    for column in tables.plain_columns(relation):
        if column.name in entities:
            continue
        if column in dates:
            yield Dimension(column.name, column_expression(project, column), True, "day")
        elif _is_category(column):
            yield Dimension(column.name, column_expression(project, column))


def _is_category(column: Column) -> bool:
    if column.family == "boolean":
        return True
    is_named = stem(words(column.name)[-1]) in _CATEGORIES
    is_evident = is_named or column.accepted_values or CURRENCY_COLUMN.fullmatch(column.name)
    return bool(is_evident) and column.family == "text"
