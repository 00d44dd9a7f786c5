"""The rules that a project's tests and descriptions state, from which traps can fairly be set."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sqlglot import exp

from ledgerbench_adapter.english.nouns import humanise, noun_of, plural
from ledgerbench_adapter.english.phrasing import listed
from ledgerbench_adapter.english.words import stems, words
from ledgerbench_adapter.project.dimensions import ReachableDimension, reachable_dimensions
from ledgerbench_adapter.project.metrics import STORED_UNITS, DeclaredMistake, SemanticModel
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.project.roles import before_conversion
from ledgerbench_adapter.project.table_models import column_expression
from ledgerbench_adapter.project.tables import is_quantity, plain_columns

_CAME_TO_NOTHING = frozenset(
    words("failed cancelled canceled voided declined rejected denied returned reversed deleted")
)
_NOT_REAL = re.compile(r"is_(test|internal|demo|deleted|cancell?ed|voided|duplicate)(_[a-z]+)?")
_MADE_UP = re.compile(r"\b(less|minus|plus|after|before|net of|excluding|including)\b", re.I)
_MINOR_UNITS = re.compile(r"\bcents\b|(smallest|minor) (currency )?unit", re.I)
# An amount, and the one that it is taken for.
_COUNTERPARTS = {"total": "subtotal", "subtotal": "total", "net": "gross", "gross": "net"}


class Exclusion(NamedTuple):
    quality: str
    """One word for a metric's name, as "cancelled"."""
    things: str
    """Completes "excluding ..."."""
    condition: str
    """What the other rows meet."""


def exclusions_of(project: Project, model: SemanticModel, things: str) -> list[Exclusion]:
    """A tested status that came to nothing, and a described flag on the row or on its parent."""
    reached = reachable_dimensions(project, model.name).values()
    found = [
        *_by_status(project, project.relations[model.relation], things),
        *filter(None, (_by_flag(project, each, things) for each in reached)),
    ]
    # A question that lists more is no longer one that a person would ask.
    return list({each.things: each for each in found}.values())[:2]


def _by_status(project: Project, relation: Relation, things: str) -> Iterator[Exclusion]:
    for column in plain_columns(relation):
        values = [each for each in column.accepted_values if each.lower() in _CAME_TO_NOTHING]
        # A return follows a sale, so it is left out only where nothing plainer is.
        values = [each for each in values if each.lower() != "returned"] or values
        own_name = set(stems(column.name)) - set(stems(things))
        if values and own_name in ({*stems("status")}, {*stems("state")}):
            sql = column_expression(project, column)
            literals = ", ".join(exp.Literal.string(each).sql(project.dialect) for each in values)
            test = f"{sql} <> {literals}" if len(values) == 1 else f"{sql} not in ({literals})"
            said = f"{listed([each.lower() for each in values])} {things}"
            yield Exclusion(values[0].lower(), said, _or_null(test, sql, column))


def _by_flag(project: Project, reached: ReachableDimension, things: str) -> Exclusion | None:
    relation = project.relations[reached.model.relation]
    column = relation.column(reached.dimension.expr)
    named = _NOT_REAL.fullmatch(reached.dimension.name)
    if not (named and column and column.description and column.family == "boolean"):
        return None
    if not reached.hops:
        sql = reached.dimension.expr
        return Exclusion(named[1], f"{named[1]} {things}", _or_null(f"{sql} = false", sql, column))
    # A parent that was deleted or cancelled later leaves its rows as real as they were.
    if reached.hops > 1 or relation.history or named[1] not in ("test", "internal", "demo"):
        return None
    owners = plural(noun_of(reached.model.primary_entity or relation.name))
    condition = f"coalesce({{{{ Dimension('{reached.name}') }}}}, false) = false"
    return Exclusion(named[1], f"{named[1]} {owners}", condition)


def _or_null(test: str, sql: str, column: Column) -> str:
    return test if column.not_null else f"({test} or {sql} is null)"


def mistakes_of(project: Project, relation: Relation, amount: Column) -> Iterator[DeclaredMistake]:
    """The columns that its description tells it from: its unconverted twin, or its counterpart."""
    others = {each.name: each for each in plain_columns(relation) if each.is_numeric}
    twin = others.get(before_conversion(amount.name) or "")
    if twin and (amount.description or twin.description):
        says = f"adds up {twin.name}, which is not converted, instead of {amount.name}"
        yield DeclaredMistake("unconverted", says, measure=column_expression(project, twin))
    elif _MADE_UP.search(amount.description):
        wanted = _COUNTERPARTS.get(words(amount.name)[-1], "")
        names = (f"{amount.name.rpartition('_')[0]}_{wanted}", wanted)
        if other := next(filter(None, map(others.get, names)), None):
            says = f"takes the {humanise(other.name)} for the {humanise(amount.name)}"
            yield DeclaredMistake("other_amount", says, measure=column_expression(project, other))


def unit_note(relation: Relation, amount: Column) -> str:
    """Where only a description in its table says that amounts may not be in whole units."""
    is_minor = any(_MINOR_UNITS.search(each.description) for each in relation.columns)
    is_open = not is_quantity(amount) and "cents" not in words(amount.name)
    return STORED_UNITS if is_minor and is_open else ""
