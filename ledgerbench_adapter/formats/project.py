"""The content of `project.json`: all that grading knows of a dbt project.

A resumed run compares a digest of this JSON, written without defaults. So keep each field's name,
place and default, and give a new field a default. Column names are lower case throughout.
"""

from datetime import date
from typing import Literal

from pydantic import Field

from ledgerbench_adapter.formats.base import Record


class StoredColumn(Record):
    name: str
    data_type: str = ""
    description: str = ""
    accepted_values: tuple[str, ...] = ()
    not_null: bool = False
    personal: bool = False
    currency_column: str | None = None
    quoted_name: str | None = None


class StoredKey(Record):
    columns: tuple[str, ...]
    where: str | None = None
    origin: str = "unique test"
    broken: bool = False
    holds_null: tuple[str, ...] = ()


class StoredHistory(Record):
    entity: tuple[str, ...]
    valid_from: str
    valid_to: str
    open_end: str | None = None


class StoredSemiAdditive(Record):
    columns: tuple[str, ...]
    time_column: str
    groupings: tuple[str, ...] = ()


class StoredRelation(Record):
    id: str
    name: str
    identifier: str
    # `schema` is a method of every pydantic model.
    schema_name: str = Field("main", alias="schema")
    database: str | None = None
    sql_name: str = ""
    kind: Literal["model", "seed", "snapshot", "source"] = "model"
    description: str = ""
    columns: tuple[StoredColumn, ...] = ()
    keys: tuple[StoredKey, ...] = ()
    history: StoredHistory | None = None
    semi_additive: tuple[StoredSemiAdditive, ...] = ()
    hidden: bool = False
    rules: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    path: str = ""
    parents: tuple[str, ...] = ()
    pointer: str | None = None
    yaml_path: str = ""


class StoredRelationship(Record):
    child: str
    child_column: str
    parent: str
    parent_column: str


class StoredEntity(Record):
    name: str
    type: str
    expr: str


class StoredDimension(Record):
    name: str
    expr: str
    is_time: bool = False
    granularity: str | None = None
    label: str = ""
    description: str = ""
    is_partition: bool = False


class StoredSemanticModel(Record):
    name: str
    relation: str
    primary_entity: str | None = None
    entities: tuple[StoredEntity, ...] = ()
    dimensions: tuple[StoredDimension, ...] = ()


class StoredMeasure(Record):
    name: str
    semantic_model: str
    agg: str
    expr: str
    time_dimension: str | None = None
    non_additive_dimension: str | None = None
    window_choice: str | None = None
    window_groupings: tuple[str, ...] = ()
    percentile: float | None = None
    is_discrete: bool = False
    is_approximate: bool = False
    may_be_balance: bool = False


class StoredConversion(Record):
    base: StoredMeasure
    converted: StoredMeasure
    entity: str
    window: str | None = None
    is_rate: bool = True
    base_filters: tuple[str, ...] = ()
    constant_properties: tuple[tuple[str, str], ...] = ()
    converted_filters: tuple[str, ...] = ()


class StoredMetricInput(Record):
    name: str
    alias: str | None = None
    filters: tuple[str, ...] = ()
    offset: str | None = None


class StoredDeclaredMistake(Record):
    name: str
    says: str
    trap: Literal["definitional", "grain", "period"] = "definitional"
    measure: str | None = None
    filters: tuple[str, ...] | None = None
    model: str | None = None
    time_column: str | None = None


class StoredMetric(Record):
    name: str
    type: str
    label: str = ""
    description: str = ""
    measure: StoredMeasure | None = None
    filters: tuple[str, ...] = ()
    inputs: tuple[StoredMetricInput, ...] = ()
    expr: str | None = None
    window: str | None = None
    grain_to_date: str | None = None
    phrases: tuple[str, ...] = ()
    per: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    mistakes: tuple[StoredDeclaredMistake, ...] = ()
    tags: tuple[str, ...] = ()
    path: str = ""
    origin: Literal["declared", "inferred", "part"] = "declared"
    note: str = ""
    fill_nulls_with: int | None = None
    conversion: StoredConversion | None = None
    period_agg: str = "last"


class StoredAmbiguousTerm(Record):
    term: str
    readings: tuple[str, ...]


class StoredConventions(Record):
    reporting_timezone: str | None = None
    fiscal_year_start_month: int = 1
    fiscal_year_named_by: Literal["start", "end"] = "end"
    absent_dimensions: tuple[str, ...] = ()
    ambiguous_terms: tuple[StoredAmbiguousTerm, ...] = ()
    rules: tuple[str, ...] = ()


class StoredProject(Record):
    name: str
    dialect: str = "duckdb"
    relations: dict[str, StoredRelation] = {}
    relationships: tuple[StoredRelationship, ...] = ()
    semantic_models: dict[str, StoredSemanticModel] = {}
    metrics: dict[str, StoredMetric] = {}
    conventions: StoredConventions = StoredConventions()
    default_schema: str = "main"
    default_database: str | None = None
    as_of: date | None = None
