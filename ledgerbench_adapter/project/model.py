"""What a dbt project declares about its tables. Column names are lower case throughout."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Literal

from ledgerbench_adapter.english.dates import Calendar
from ledgerbench_adapter.english.periods import Period, counted_from
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.project.metrics import Metric, SemanticModel
from ledgerbench_adapter.project.roles import (
    NUMERIC,
    TEMPORAL,
    TRUTHS,
    TypeFamily,
    is_named_as_flag,
    type_family,
)

# The origin of a key on the columns that a unique hash is made from.
BEHIND_SURROGATE = "surrogate key"


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    data_type: str = ""
    """As the warehouse spells it."""
    description: str = ""
    accepted_values: tuple[str, ...] = ()
    not_null: bool = False
    personal: bool = False
    currency_column: str | None = None
    quoted_name: str | None = None
    """The warehouse's own spelling, where it differs from `name` or holds only in quotes."""

    @property
    def family(self) -> TypeFamily:
        return type_family(self.data_type)

    @property
    def is_temporal(self) -> bool:
        return self.family in TEMPORAL

    @property
    def is_numeric(self) -> bool:
        return self.family in NUMERIC

    @property
    def is_flag(self) -> bool:
        """A yes or no, however it is stored."""
        values = {each.lower() for each in self.accepted_values}
        is_evident = self.family == "boolean" or values in ({"y", "n"}, {"yes", "no"})
        return is_evident or (is_named_as_flag(self.name) and values <= TRUTHS.keys())


@dataclass(frozen=True)
class Key:
    """No two rows that satisfy `where` share these columns. Rows with a NULL in them may."""

    columns: tuple[str, ...]
    where: str | None = None
    origin: str = "unique test"
    broken: bool = False
    """The data contradicts the declaration, or could not be read, so nothing may rely on it."""
    holds_null: tuple[str, ...] = ()
    """The columns in which the data was found to hold NULL. The others are taken as filled."""


@dataclass(frozen=True)
class History:
    """A type 2 history: an entity's half-open periods never overlap."""

    entity: tuple[str, ...]
    valid_from: str
    valid_to: str
    open_end: str | None = None
    """SQL for what `valid_to` holds in a current row, where that is not NULL."""


@dataclass(frozen=True)
class SemiAdditive:
    """Columns that must not be summed across values of `time_column`."""

    columns: tuple[str, ...]
    time_column: str
    groupings: tuple[str, ...] = ()
    """Where given, each group has its own last snapshot."""


@dataclass(frozen=True)
class Relation:
    """A model, seed, snapshot or source."""

    id: str
    name: str
    """dbt's name for it, which need not be the table's."""
    identifier: str
    schema: str = "main"
    database: str | None = None
    sql_name: str = ""
    """Qualified and quoted for the warehouse."""
    kind: Literal["model", "seed", "snapshot", "source"] = "model"
    description: str = ""
    columns: tuple[Column, ...] = ()
    keys: tuple[Key, ...] = ()
    history: History | None = None
    semi_additive: tuple[SemiAdditive, ...] = ()
    hidden: bool = False
    rules: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    path: str = ""
    parents: tuple[str, ...] = ()
    """The ids of the relations that it is built from."""
    pointer: str | None = None
    """For a model's latest version, the name of the unsuffixed view that may stand beside it."""
    yaml_path: str = ""
    """The file that describes it, if any does."""

    def __hash__(self) -> int:
        """It keys caches, and may have hundreds of columns."""
        return hash(self.id)

    def column(self, name: str) -> Column | None:
        return self._columns_by_name.get(name.lower())

    @cached_property
    def _columns_by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}


@dataclass(frozen=True)
class Relationship:
    """Many rows of `child` may point at one row of `parent`. Both are relation ids."""

    child: str
    child_column: str
    parent: str
    parent_column: str


@dataclass(frozen=True)
class AmbiguousTerm:
    term: str
    readings: tuple[str, ...]


@dataclass(frozen=True)
class Conventions:
    reporting_timezone: str | None = None
    fiscal_year_start_month: int = 1
    fiscal_year_named_by: Literal["start", "end"] = "end"
    absent_dimensions: tuple[str, ...] = ()
    ambiguous_terms: tuple[AmbiguousTerm, ...] = ()
    rules: tuple[str, ...] = ()

    @property
    def calendar(self) -> Calendar:
        return Calendar(self.fiscal_year_start_month, self.fiscal_year_named_by)

    def months_into_year(self, day: date) -> int:
        """0 in the first month of the fiscal year."""
        return (day.month - self.fiscal_year_start_month) % 12

    def fiscal_year(self, day: date) -> int:
        """The number that names the fiscal year in which the day falls."""
        began = day.year - (day.month < self.fiscal_year_start_month)
        return began + (self.fiscal_year_named_by == "end" and self.fiscal_year_start_month > 1)


# Compared by identity, so that a project can key a cache.
@dataclass(frozen=True, eq=False)
class Project:
    """Everything that grading needs to know. A run folder stores a copy."""

    name: str
    dialect: str = "duckdb"
    """sqlglot's name for the warehouse's SQL."""
    relations: dict[str, Relation] = field(default_factory=dict)
    """The built ones, hidden ones included, by id."""
    relationships: tuple[Relationship, ...] = ()
    semantic_models: dict[str, SemanticModel] = field(default_factory=dict)
    metrics: dict[str, Metric] = field(default_factory=dict)
    conventions: Conventions = Conventions()
    default_schema: str = "main"
    """Where the warehouse looks for a table named without a schema."""
    default_database: str | None = None
    as_of: date | None = None
    """The day that "last month" and `current_date` are counted from, where one has been fixed."""

    @property
    def today(self) -> date:
        return self.as_of or date.today()

    def days_of(self, recipe: Recipe) -> Period:
        return self.days_named(recipe.period or "") or Period(recipe.start, recipe.end)

    def days_named(self, name: str) -> Period | None:
        """Those of a period such as "last month"."""
        return counted_from(self.today, name, self.conventions.fiscal_year_start_month)

    @cached_property
    def visible(self) -> tuple[Relation, ...]:
        return tuple(relation for relation in self.relations.values() if not relation.hidden)

    def find_relation(
        self, identifier: str, schema: str = "", database: str = ""
    ) -> Relation | None:
        """Resolve a table's name in a query, ignoring case.

        A partial name prefers the default schema and database, and else must fit one relation.
        """
        found = [
            relation
            for relation in self._relations_by_identifier.get(identifier.lower(), ())
            if _names(relation, schema.lower(), database.lower())
        ]
        for keep in (
            lambda relation: relation.schema.lower() == self.default_schema.lower(),
            lambda relation: relation.database == self.default_database,
            lambda relation: not relation.hidden,
        ):
            found = list(filter(keep, found)) or found
        # A source may describe a table that a model or seed builds.
        if len({(r.database, r.schema.lower()) for r in found}) != 1:
            return None
        return min(found, key=lambda relation: relation.kind == "source")

    @cached_property
    def _relations_by_identifier(self) -> dict[str, list[Relation]]:
        index: dict[str, list[Relation]] = {}
        for relation in self.relations.values():
            index.setdefault(relation.identifier.lower(), []).append(relation)
        for relation in self.relations.values():
            if relation.pointer:
                namesakes = index.setdefault(relation.pointer.lower(), [])
                # A model or seed that is built under that very name is no pointer.
                if not any(_names(each, relation.schema.lower(), "") for each in namesakes):
                    namesakes.append(relation)
        return index


def _names(relation: Relation, schema: str, database: str) -> bool:
    own_database = (relation.database or "").lower()
    if database:
        # dbt gives a relation on Spark no database, and Spark names that catalogue so.
        return (database, schema) == (own_database or "spark_catalog", relation.schema.lower())
    # DuckDB also accepts `database.table`.
    return schema in ("", relation.schema.lower(), own_database)
