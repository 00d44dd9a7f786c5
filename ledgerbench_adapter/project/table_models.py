"""Semantic models for tables that have none, from their keys, relationships and column types.

A star schema's facts hold only the key of a row in a date dimension, so their dates are looked up.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from sqlglot import Dialect, exp

from ledgerbench_adapter.english.nouns import LAYER_WORDS, noun_of
from ledgerbench_adapter.english.words import stem, stems, words
from ledgerbench_adapter.project.metrics import Dimension, Entity, SemanticModel
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.project.roles import CURRENCY_COLUMN
from ledgerbench_adapter.project.tables import (
    dates_of,
    in_snake_case,
    plain_columns,
    row_key,
    row_noun,
)

_CATEGORIES = frozenset(
    stems(
        "status state type kind category reason method carrier channel platform source region "
        "country city segment tier plan department team brand industry division market district "
        "priority warehouse store location branch name"
    )
)

_CALENDAR_WORDS = frozenset(words("date dates day days calendar time"))
_FILLERS = LAYER_WORDS | frozenset(words("d dimension full actual value alternate key"))
_KEY_ENDING = re.compile(r"_?(date|day|time)?_?(key|sk|id|fk)$")


class Dated(NamedTuple):
    relation: Relation
    """With a date in place of each date key, as if the table held it."""
    lookups: dict[str, str]
    """The SQL for each such date, by its name."""


class _Calendar(NamedTuple):
    relation: Relation
    key: Column
    day: Column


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
        entity = _unused(row_noun(relation), entities)
        key = row_key(relation)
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
    minds_case = column.quoted_name and Dialect.get_or_raise(project.dialect).case_sensitive(
        spelling
    )
    if spelling.isidentifier() and not minds_case:
        return spelling.lower()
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
        key = row_key(project.relations[link.parent])
        column = project.relations[link.child].column(link.child_column)
        entity = models[link.parent].primary_entity or ""
        # Through `approved_by`, "by member region" would not say which member is meant.
        is_plain = link.child_column == link.parent_column
        is_plain = is_plain or stems(noun_of(link.child_column)) == stems(noun_of(entity))
        is_only_way = ways[link.child, link.parent] == 1
        if column and key and key.name == link.parent_column and is_plain and is_only_way:
            yield link.child, Entity(entity, "foreign", column_expression(project, column))


def _dimensions(project: Project, relation: Relation, entities: set[str]) -> Iterator[Dimension]:
    relation = in_snake_case(relation)
    dates = dates_of(relation)
    for column in plain_columns(relation):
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


def with_calendar_dates(project: Project, relation: Relation) -> Dated:
    relation = in_snake_case(relation)
    dates: dict[str, Column] = {}
    lookups: dict[str, str] = {}
    for column in plain_columns(relation) if _calendars(project) else ():
        name = f"{_KEY_ENDING.sub('', column.name)}_date".removeprefix("_")
        is_free = not column.is_temporal and not relation.column(name) and name not in lookups
        if is_free and (calendar := _calendar_of(project, relation, column)):
            dates[column.name] = Column(name, "date")
            lookups[name] = _lookup(project, calendar, column)
    if not dates:
        return Dated(relation, {})
    columns = tuple(dates.get(each.name, each) for each in relation.columns)
    keys = tuple(
        replace(key, columns=tuple(dates[n].name if n in dates else n for n in key.columns))
        for key in relation.keys
    )
    return Dated(replace(relation, columns=columns, keys=keys), lookups)


@lru_cache(maxsize=8)
def _calendars(project: Project) -> list[_Calendar]:
    """One for each key of each date dimension."""
    found = []
    for relation in (each for each in project.visible if _names_a_day(each.name)):
        days = [c for c in relation.columns if c.is_temporal and _names_a_day(c.name)]
        names = {key.columns[0] for key in relation.keys if len(key.columns) == 1 and not key.where}
        keys = [c for c in relation.columns if c.name in names and not c.is_temporal]
        found += [_Calendar(relation, key, days[0]) for key in keys if len(days) == 1]
    return found


def _names_a_day(name: str) -> bool:
    parts = set(words(name.rpartition("__")[2])) - _FILLERS
    return bool(parts) and parts <= _CALENDAR_WORDS


def _calendar_of(project: Project, fact: Relation, column: Column) -> _Calendar | None:
    """The declared parent, or else the one whose key it is named after: `loan_date_key`."""
    calendars = [each for each in _calendars(project) if each.relation.id != fact.id]
    parents = {
        (link.parent, link.parent_column)
        for link in project.relationships
        if (link.child, link.child_column) == (fact.id, column.name)
    }
    found = [
        each
        for each in calendars
        if (each.relation.id, each.key.name) in parents
        or (not parents and _is_named_after(column, each.key))
    ]
    return found[0] if len(found) == 1 else None


def _is_named_after(column: Column, key: Column) -> bool:
    is_telling = re.search("date|day|calendar", key.name) and column.data_type == key.data_type
    return bool(is_telling) and f"_{column.name}".endswith(f"_{key.name}")


def _lookup(project: Project, calendar: _Calendar, column: Column) -> str:
    """Some warehouses take a correlated subquery only if it aggregates."""
    alias = exp.to_identifier(calendar.relation.identifier).sql(project.dialect)
    source = f"{calendar.relation.sql_name} as {alias}"
    key, day = (column_expression(project, each) for each in (calendar.key, calendar.day))
    if calendar.relation.column(column.name):
        # The fact's column has no table to be named by, so the calendar's namesake must not show.
        renamed = f"calendar_{column.name}"
        source = f"(select {alias}.{key} as {renamed}, {alias}.{day} from {source}) as {alias}"
        key = renamed
    own = column_expression(project, column)
    return f"(select max({alias}.{day}) from {source} where {alias}.{key} = {own})"
