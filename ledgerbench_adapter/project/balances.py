"""Balances, which a period takes from its last snapshot, and what cannot be told from one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ledgerbench_adapter.project.expressions import columns_in, value_columns_in
from ledgerbench_adapter.project.metrics import Measure, SemanticModel
from ledgerbench_adapter.project.model import Column, Project, Relation, SemiAdditive

_PERIOD = r"(day|date|week|month|quarter|year|period)"
_CALLED_A_BALANCE = re.compile(
    rf"^(an? |the )?({_PERIOD}[- ]end|end[- ]of[- ]{_PERIOD}|closing|ending) balance\b"
    rf"|\b(never|not) (be )?(add|sum)(ed|med)?( it| up)* "
    rf"({_PERIOD}s together|(across|over) ({_PERIOD}s|time|snapshots))",
    re.IGNORECASE,
)
_OF_SNAPSHOTS = re.compile(
    rf"snapshot|\bas of\b|\b(daily|weekly|monthly)\b|\b(row|record) (per|for) [^.]*\b{_PERIOD}\b"
)
_NAMES_A_PERIOD = re.compile(r"\b(week|month|quarter|year|period)s?\b")
_NAMES_A_LEVEL = re.compile(r"balance|outstanding|recurring|on hand|point.in.time|\bend of\b")


def as_balance(measure: Measure) -> Measure:
    """Taken from the last snapshot in the period, by the measure's own time."""
    return replace(
        measure,
        non_additive_dimension=measure.time_dimension,
        window_choice="max",
        may_be_balance=False,
    )


def is_called_a_balance(description: str) -> bool:
    """Whether a metric's description leaves no doubt.

    >>> is_called_a_balance("Seats sold. Do not sum across months.")
    True
    >>> is_called_a_balance("Change in the closing balance. Never add across currencies.")
    False
    """
    return bool(_CALLED_A_BALANCE.search(description.strip()))


def may_hold_balances(relation: Relation, time: Column, about: str) -> bool:
    """Whether rows may restate a thing at each date. `about` is what is said of the amount."""
    keys = [key.columns for key in relation.keys if not key.where]
    names = f"{relation.name} {time.name}".replace("_", " ")
    return bool(
        any(time.name in key for key in keys)
        or _OF_SNAPSHOTS.search(f"{names}. {relation.description}".lower())
        or _NAMES_A_PERIOD.search(names)
        or (not keys and _NAMES_A_LEVEL.search(about.lower().replace("_", " ")))
    )


def summed_balances(measure: Measure, model: SemanticModel, dialect: str) -> Iterator[SemiAdditive]:
    """The columns that a measure declares not to add up over time."""
    entities = {entity.name: entity.expr for entity in model.entities}
    groupings = [
        column
        for name in measure.window_groupings
        for column in columns_in(entities.get(name, name), dialect)
    ]
    columns = value_columns_in(measure.expr, dialect) if measure.agg.startswith("sum") else ()
    for dimension in model.dimensions:
        if dimension.name == measure.non_additive_dimension and columns:
            for time_column in columns_in(dimension.expr, dialect)[:1]:
                yield SemiAdditive(columns, time_column, tuple(groupings))


def with_balances(project: Project, measures: Iterable[Measure]) -> Project:
    """Tell the measures' tables of their balances, so that the grain axis sees them summed."""
    relations = dict(project.relations)
    for measure in measures:
        model = project.semantic_models[measure.semantic_model]
        relation = relations[model.relation]
        found = (*relation.semi_additive, *summed_balances(measure, model, project.dialect))
        relations[relation.id] = replace(relation, semi_additive=tuple(dict.fromkeys(found)))
    return replace(project, relations=relations)
