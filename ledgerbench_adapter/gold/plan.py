"""A recipe unfolded into aggregates and the arithmetic between them.

Gold is a plan as built; a mistake is a plan with one part changed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ledgerbench_adapter.english.periods import Period
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.gold.definitions import METRIC_TIME, Definitions
from ledgerbench_adapter.gold.filters import conjuncts
from ledgerbench_adapter.project.dimensions import time_dimension_of
from ledgerbench_adapter.project.metrics import Measure, Metric, MetricInput
from ledgerbench_adapter.project.model import Relationship


@dataclass(frozen=True)
class Condition:
    """One conjunct of a filter."""

    template: str
    origin: Literal["metric", "input", "slice"]
    owner: str = ""
    """The metric that declares it."""


@dataclass(frozen=True)
class Aggregate:
    """A simple, cumulative or conversion metric."""

    metric: Metric
    measure: Measure
    relation: str
    conditions: tuple[Condition, ...]
    lineage: tuple[str, ...]
    """The metrics that it is part of, from the recipe's down to its own."""
    time: str | None
    """The SQL for its date, as stored."""
    cumulative: bool = False
    extra_days: int = 0
    ignores_window: bool = False
    in_utc: bool = False
    cuts_last_day: bool = False
    repeated_by: tuple[Relationship, ...] = ()

    @property
    def is_conversion(self) -> bool:
        return self.metric.type == "conversion"

    @property
    def adds_up(self) -> bool:
        return self.measure.agg in ("sum", "sum_boolean", "count", "count_distinct", "conversions")


@dataclass(frozen=True)
class Input:
    alias: str
    node: "Node"
    offset: str | None = None


@dataclass(frozen=True)
class Formula:
    """A derived metric, or with no `expr` the ratio of two inputs."""

    metric: Metric
    expr: str | None
    inputs: tuple[Input, ...]
    is_rate: bool = False


Node = Aggregate | Formula


@dataclass(frozen=True)
class Plan:
    root: Node
    period: Period
    group_by: tuple[str, ...] = ()
    top: int | None = None
    averages_days: bool = False

    @property
    def aggregates(self) -> list[Aggregate]:
        return [node for node in walk(self.root) if isinstance(node, Aggregate)]

    @property
    def formulas(self) -> list[Formula]:
        return [node for node in walk(self.root) if isinstance(node, Formula)]

    def with_nodes(self, change: Callable[[Node], Node]) -> "Plan":
        return replace(self, root=_changed(self.root, change))

    def with_aggregates(self, change: Callable[[Aggregate], Aggregate]) -> "Plan":
        return self.with_nodes(lambda node: change(node) if isinstance(node, Aggregate) else node)


def build_plan(recipe: Recipe, definitions: Definitions) -> Plan:
    sliced = to_conditions(recipe.where, "slice", "", definitions.project.dialect)
    root = _node(recipe.metric or "", sliced, (), definitions)
    if recipe.share_where:
        kept = to_conditions(recipe.share_where, "slice", "", definitions.project.dialect)
        part = _node(recipe.metric or "", sliced + kept, (), definitions)
        root = _compared("share", None, Input("numerator", part), Input("denominator", root))
    if recipe.growth_over:
        now, before = Input("this_period", root), Input("earlier_period", root, recipe.growth_over)
        root = _compared("growth", "this_period / NULLIF(earlier_period, 0) - 1", now, before)
    names = [name.strip().lower() for name in recipe.group_by]
    if grain := definitions.raw_metrics.get(root.metric.name, {}).get("time_granularity"):
        names = [f"{name}__{grain}" if name == METRIC_TIME else name for name in names]
    group_by = tuple(dict.fromkeys(names))
    return Plan(root, definitions.project.days_of(recipe), group_by, recipe.top)


def _compared(kind: str, expr: str | None, *inputs: Input) -> Formula:
    """A metric set against itself: a rate, which no project declares."""
    name = f"{inputs[0].node.metric.name}_{kind}"
    return Formula(Metric(name, "derived" if expr else "ratio"), expr, inputs, is_rate=True)


def to_conditions(
    filters: tuple[str, ...], origin: Literal["metric", "input", "slice"], owner: str, dialect: str
) -> tuple[Condition, ...]:
    parts = (part for each in filters for part in conjuncts(each, dialect))
    return tuple(Condition(part, origin, owner) for part in parts if part)


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Formula):
        for each in node.inputs:
            yield from walk(each.node)


def _changed(node: Node, change: Callable[[Node], Node]) -> Node:
    if isinstance(node, Formula):
        inputs = tuple(replace(each, node=_changed(each.node, change)) for each in node.inputs)
        node = replace(node, inputs=inputs)
    return change(node)


def _node(
    name: str, inherited: tuple[Condition, ...], above: tuple[str, ...], definitions: Definitions
) -> Node:
    project, metric = definitions.project, definitions.metric(name)
    if metric.name in above:
        raise InputError(f"'{name}' is defined in terms of itself.")
    lineage = (*above, metric.name)
    conditions = to_conditions(metric.filters, "metric", metric.name, project.dialect) + inherited
    if metric.type not in ("ratio", "derived"):
        return _aggregate(metric, conditions, lineage, definitions)

    def build(each: MetricInput, alias: str) -> Input:
        own = to_conditions(each.filters, "input", metric.name, project.dialect)
        return Input(alias, _node(each.name, own + conditions, lineage, definitions), each.offset)

    if metric.type == "ratio" and len(metric.inputs) == 2:
        inputs = tuple(map(build, metric.inputs, ("numerator", "denominator")))
        return Formula(metric, None, inputs)
    if not (metric.expr and metric.inputs):
        raise InputError(f"'{name}' lacks an input or its `expr`.")
    by_alias = {each.alias or each.name: each for each in metric.inputs}
    return Formula(metric, metric.expr, tuple(map(build, by_alias.values(), by_alias)))


def _aggregate(
    metric: Metric,
    conditions: tuple[Condition, ...],
    lineage: tuple[str, ...],
    definitions: Definitions,
) -> Aggregate:
    measure = definitions.measure_of(metric)
    model = definitions.model(measure.semantic_model)
    dimension = time_dimension_of(definitions.project, measure)
    time = dimension.expr if dimension else None
    cumulative = metric.type == "cumulative"
    return Aggregate(metric, measure, model.relation, conditions, lineage, time, cumulative)
