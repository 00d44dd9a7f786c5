"""The dimensions that every question on a metric must fix or group by."""

import re

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.project.dimensions import (
    filter_dimensions,
    measured_inputs,
    reachable_dimensions,
)
from ledgerbench_adapter.project.expressions import value_columns_in
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.project.roles import CURRENCY_COLUMN, before_conversion
from ledgerbench_adapter.suite.families import family_of, relation_of
from ledgerbench_adapter.suite.profile import Profiler, column_of

_IN_OWN_CURRENCY = re.compile(r"(own|local|original|transaction|\w's) currency", re.IGNORECASE)
EXCHANGE_RATE = re.compile(r"(^|_)(rate|fx)(_|$)")
_ADDS_UP = ("sum", "average", "median", "percentile", "min", "max")


def required_dimensions(project: Project, metric: Metric, profiler: Profiler) -> tuple[str, ...]:
    """Those declared under `per`, and the currency of any amount held in its row's own.

    Raises `InputError` where currencies would be added and no dimension can keep them apart.
    """
    required = [name for member in family_of(project, metric) for name in member.per]
    for leaf in measured_inputs(project, metric):
        if name := _currency_dimension(project, leaf, required, profiler):
            required.append(name)
    return tuple(dict.fromkeys(required))


def holds_own_currency(project: Project, metric: Metric) -> bool:
    """Whether the metric may need a currency, as far as metadata alone can tell."""
    declared = any(member.per for member in family_of(project, metric))
    return declared or any(_currency_column(project, m) for m in measured_inputs(project, metric))


def _currency_dimension(
    project: Project, leaf: Metric, required: list[str], profiler: Profiler
) -> str | None:
    found = _currency_column(project, leaf)
    if found is None or leaf.measure is None:
        return None
    relation, currency = found
    pinned = [name for each in leaf.filters if _pins(each) for name in filter_dimensions(each)]
    reachable = reachable_dimensions(project, leaf.measure.semantic_model)
    same = [
        name for name, each in reachable.items() if each.dimension.expr.lower() == currency.name
    ]
    if set(same) & {*required, *pinned}:
        return None
    if len(profiler.values(relation, column_of(currency).sql(project.dialect))) == 1:
        return None
    if not same:
        raise InputError(
            f"it adds amounts in several currencies, and {relation.name}.{currency.name} is not "
            "a dimension. Make it one, or measure a converted column."
        )
    return same[0]


def _pins(template: str) -> bool:
    return bool(re.search(r"\}\}\s*=", template))


def _currency_column(project: Project, leaf: Metric) -> tuple[Relation, Column] | None:
    relation = relation_of(project, leaf.measure) if leaf.measure else None
    if relation is None or leaf.measure is None or leaf.measure.agg not in _ADDS_UP:
        return None
    names = value_columns_in(leaf.measure.expr, project.dialect)
    if any(map(EXCHANGE_RATE.search, names)):
        return None
    evident = next((c for c in relation.columns if CURRENCY_COLUMN.fullmatch(c.name)), None)
    for amount in filter(None, map(relation.column, names)):
        declared = relation.column(amount.currency_column or "")
        if currency := declared or (evident if _is_unconverted(relation, amount) else None):
            return relation, currency
    return None


def _is_unconverted(relation: Relation, amount: Column) -> bool:
    if before_conversion(amount.name) is not None:
        return False
    has_converted_twin = any(
        before_conversion(other.name) == amount.name for other in relation.columns
    )
    return has_converted_twin or bool(_IN_OWN_CURRENCY.search(amount.description))
