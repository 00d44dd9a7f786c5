"""What a dbt project's semantic layer declares, the same for both of dbt's YAML specs."""

from dataclasses import dataclass
from typing import Literal

NO_EXCLUSIONS = "with no exclusions"
STORED_UNITS = "in the units stored"


@dataclass(frozen=True)
class Entity:
    name: str
    type: str
    """primary, unique, foreign or natural."""
    expr: str


@dataclass(frozen=True)
class Dimension:
    name: str
    expr: str
    is_time: bool = False
    granularity: str | None = None
    label: str = ""
    description: str = ""
    is_partition: bool = False


@dataclass(frozen=True)
class SemanticModel:
    name: str
    relation: str
    """A relation's id."""
    primary_entity: str | None = None
    """The prefix of its dimensions, as in `entity__dimension`."""
    entities: tuple[Entity, ...] = ()
    dimensions: tuple[Dimension, ...] = ()

    def key_of(self, entity: str) -> str:
        return next(each.expr for each in self.entities if each.name == entity)


@dataclass(frozen=True)
class Measure:
    name: str
    semantic_model: str
    agg: str
    expr: str
    time_dimension: str | None = None
    non_additive_dimension: str | None = None
    window_choice: str | None = None
    """For a semi-additive measure: `max` takes the last snapshot, `min` the first."""
    window_groupings: tuple[str, ...] = ()
    percentile: float | None = None
    """For a percentile: the fraction, as 0.9."""
    is_discrete: bool = False
    is_approximate: bool = False
    may_be_balance: bool = False
    """Nothing says whether it adds up over time, so a fair question covers one snapshot."""

    @property
    def counts_rows(self) -> bool:
        return self.agg in ("sum", "count") and self.expr.strip() in ("1", "*")


@dataclass(frozen=True)
class Conversion:
    """Base events, and the events of the same entity that follow them."""

    base: Measure
    converted: Measure
    entity: str
    window: str | None = None
    """As "7 day"."""
    is_rate: bool = True
    base_filters: tuple[str, ...] = ()
    constant_properties: tuple[tuple[str, str], ...] = ()
    """Pairs that must be equal: one of the base event, and one of the converted."""
    converted_filters: tuple[str, ...] = ()


@dataclass(frozen=True)
class MetricInput:
    name: str
    alias: str | None = None
    filters: tuple[str, ...] = ()
    offset: str | None = None
    """As "1 month", or the grain that it is offset to."""


@dataclass(frozen=True)
class DeclaredMistake:
    """A wrong reading that metadata cannot reveal. It replaces exactly one part of the metric."""

    name: str
    says: str
    trap: Literal["definitional", "grain", "period"] = "definitional"
    measure: str | None = None
    filters: tuple[str, ...] | None = None
    model: str | None = None
    time_column: str | None = None


@dataclass(frozen=True)
class Metric:
    name: str
    type: str
    """simple, cumulative, ratio, derived or conversion."""
    label: str = ""
    description: str = ""
    measure: Measure | None = None
    """For simple and cumulative metrics."""
    filters: tuple[str, ...] = ()
    """Semantic layer templates: the metric's own, and those on its measure."""
    inputs: tuple[MetricInput, ...] = ()
    """A ratio's numerator and denominator, or a derived metric's inputs."""
    expr: str | None = None
    window: str | None = None
    """As "90 day"."""
    grain_to_date: str | None = None
    phrases: tuple[str, ...] = ()
    per: tuple[str, ...] = ()
    """Dimensions that every question must fix or group by, such as a currency."""
    rules: tuple[str, ...] = ()
    mistakes: tuple[DeclaredMistake, ...] = ()
    tags: tuple[str, ...] = ()
    path: str = ""
    origin: Literal["declared", "inferred", "part"] = "declared"
    """A part is one aggregate of a formula declared in SQL. Nobody asks for it."""
    clarification: str = ""
    """What every question must add, since no declaration settles it: "going by due date"."""
    fill_nulls_with: int | None = None
    conversion: Conversion | None = None
    period_agg: str = "last"
    """Which of its days a cumulative metric shows, by week or longer: first, last or average."""
