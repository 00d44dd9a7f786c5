"""The dates of a star schema's facts, which hold only the key of a row in a date dimension."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from sqlglot import exp

from ledgerbench_adapter.english.nouns import LAYER_WORDS
from ledgerbench_adapter.english.words import words
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.project.table_models import column_expression
from ledgerbench_adapter.project.tables import plain_columns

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


def with_calendar_dates(project: Project, relation: Relation) -> Dated:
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
