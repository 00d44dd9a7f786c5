"""What an agent is told about a project: the schema alone, or the rulebook too."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, lru_cache

from ledgerbench_adapter.agents.markdown import bullets, code, section, sentence
from ledgerbench_adapter.agents.metric_rules import (
    define_metric,
    metric_title,
    unstored_attributes,
    with_inputs,
)
from ledgerbench_adapter.agents.sql_names import column_name, queryable, table_name
from ledgerbench_adapter.language.months import MONTH_NAMES
from ledgerbench_adapter.language.phrasing import listed
from ledgerbench_adapter.project.metrics import Metric, SemanticModel
from ledgerbench_adapter.project.model import (
    Column,
    Conventions,
    Key,
    Project,
    Relation,
    Relationship,
)

_GAP = len("\n\n")
_READING_PERIODS = (
    "A period includes its first and its last day in full, up to midnight.",
    "A figure for a period is computed once over the whole period: a ratio divides the period's "
    "totals, and a distinct count counts each thing once.",
    "A week starts on Monday.",
)
_WHEN_TO_ASK = (
    "Answer whenever the question names one metric, or one thing that the tables hold.",
    "If its wording fits several metrics that give different numbers, do not choose: ask which "
    "is meant, and name the choices.",
    "If it needs something that no table holds, do not use a stand-in: refuse, and say what is "
    "missing.",
)


def schema_ddl(project: Project, relations: Iterable[Relation] | None = None) -> str:
    """The closed book: names and types alone, since a comment or a key may give a trap away."""
    return Books(project, relations).schema_ddl()


def rulebook(
    project: Project,
    relations: Iterable[Relation] | None = None,
    metrics: Iterable[Metric] | None = None,
) -> str:
    """The open book: everything that gold depends on, as Markdown. None means all.

    The metrics that a chosen metric is made from are always defined too.
    """
    names = None if metrics is None else [metric.name for metric in metrics]
    return Books(project, relations).rulebook(metrics=names)


@lru_cache(maxsize=4)
def books_of(project: Project) -> "Books":
    return Books(project)


class Books:
    """Both books, whole or in part. The text of each table and metric is written only once.

    Tables are given by id and metrics by name, and None means all. Their order never matters.
    """

    def __init__(self, project: Project, relations: Iterable[Relation] | None = None) -> None:
        self.project = project
        shown = queryable(project, project.visible if relations is None else tuple(relations))
        self.tables = {relation.id: relation for relation in shown}
        self._models: dict[str, list[SemanticModel]] = defaultdict(list)
        for model in project.semantic_models.values():
            self._models[model.relation].append(model)
        self._name = cache(lambda table: table_name(project, self.tables[table]))
        self._definition = cache(lambda name: define_metric(project, project.metrics[name]))
        self._statement = cache(self._create_table)
        self._description = cache(self._describe_table)

    def schema_ddl(self, tables: Collection[str] | None = None) -> str:
        return "\n\n".join(map(self._statement, self._in_order(tables)))

    def rulebook(
        self, tables: Collection[str] | None = None, metrics: Iterable[str] | None = None
    ) -> str:
        project, shown = self.project, self._in_order(tables)
        names = project.metrics if metrics is None else metrics
        defined = with_inputs(project, (project.metrics[name] for name in names))
        ends = set(shown)
        links = (text for link, text in self._links if link.child in ends and link.parent in ends)
        parts = (
            "# Rulebook",
            section("## Conventions", bullets(_conventions(project.conventions))),
            section("## When to ask or refuse", bullets(_asking(project))),
            section("## Metrics", *(self._definition(metric.name) for metric in defined)),
            section("## Attributes to work out", *unstored_attributes(project, defined)),
            section("## Tables", *map(self._description, shown)),
            section("## Relationships", bullets(links)),
        )
        return "\n\n".join(filter(None, parts)) + "\n"

    def size_of_tables(self, tables: Iterable[str]) -> int:
        """The most characters that they add to the two books."""
        return sum(map(self._table_sizes.__getitem__, tables))

    def size_of_metrics(self, metrics: Iterable[str]) -> int:
        return sum(len(self._definition(name)) + _GAP for name in metrics)

    @cached_property
    def whole(self) -> tuple[str, str]:
        """The schema, and the rulebook."""
        return self.schema_ddl(), self.rulebook()

    @property
    def whole_size(self) -> int:
        return sum(map(len, self.whole))

    @cached_property
    def common_size(self) -> int:
        """The most characters that belong to no one table or metric."""
        owned = self.size_of_tables(self.tables) + self.size_of_metrics(self.project.metrics)
        return max(0, self.whole_size - owned)

    @cached_property
    def _table_sizes(self) -> dict[str, int]:
        sizes = {
            table: len(self._statement(table)) + len(self._description(table)) + 2 * _GAP
            for table in self.tables
        }
        for link, text in self._links:
            sizes[link.child] += len(bullets([text])) + 1
        return sizes

    @cached_property
    def _links(self) -> list[tuple[Relationship, str]]:
        return [
            (link, self._describe_link(link))
            for link in self.project.relationships
            if link.child in self.tables and link.parent in self.tables
        ]

    def _in_order(self, tables: Collection[str] | None) -> list[str]:
        return [table for table in self.tables if tables is None or table in tables]

    def _create_table(self, table: str) -> str:
        columns = self.tables[table].columns
        lines = (f"  {column_name(self.project, c)} {c.data_type}".rstrip() for c in columns)
        body = ",\n".join(lines)
        return f"CREATE TABLE {self._name(table)} (\n{body}\n);"

    def _describe_table(self, table: str) -> str:
        relation = self.tables[table]
        facts = [
            *(_describe_key(key) for key in relation.keys if not key.broken),
            *_time_facts(relation),
            *relation.rules,
            *(_describe_column(self.project, column) for column in relation.columns),
            *_named_dimensions(relation, self._models.get(table, ())),
        ]
        heading = f"### {code(self._name(table))}"
        return section(heading, sentence(relation.description), bullets(facts))

    def _describe_link(self, link: Relationship) -> str:
        is_single = any(
            key.columns == (link.child_column,) and not (key.where or key.broken)
            for key in self.project.relations[link.child].keys
        )
        child = code(f"{self._name(link.child)}.{link.child_column}")
        parent = code(f"{self._name(link.parent)}.{link.parent_column}")
        return f"{child} refers to {parent} ({'one' if is_single else 'many'} to one)."


def _conventions(conventions: Conventions) -> Iterator[str]:
    if zone := conventions.reporting_timezone:
        yield (
            f"Days are reported in the time zone {zone}. Convert a timestamp from UTC before "
            "taking its day. A date column needs no conversion."
        )
    else:
        yield "Dates and timestamps are taken as stored, with no change of time zone."
    yield from _READING_PERIODS
    if (month := conventions.fiscal_year_start_month) != 1:
        first, last = MONTH_NAMES[month - 1], MONTH_NAMES[month - 2]
        began = 2020 if conventions.fiscal_year_named_by == "start" else 2019
        yield (
            f"The fiscal year starts on 1 {first}, and is named by the calendar year of its "
            f"{conventions.fiscal_year_named_by}: FY2020 runs from {first} {began} through {last} "
            f"{began + 1}. Fiscal quarters are counted from {first}. Unless a rule says "
            "otherwise, a year or quarter that is not called fiscal is a calendar one."
        )
    yield from conventions.rules


def _asking(project: Project) -> Iterator[str]:
    yield from _WHEN_TO_ASK
    for each in project.conventions.ambiguous_terms:
        readings = (
            metric_title(project.metrics[name]) if name in project.metrics else name
            for name in each.readings
        )
        yield f'"{each.term}" alone is ambiguous: it may mean {listed(readings, "or")}. Ask which.'
    if absent := project.conventions.absent_dimensions:
        yield f"The warehouse holds nothing about {listed(absent, 'or')}."


def _describe_key(key: Key) -> str:
    among = f", among the rows where {code(key.where)}" if key.where else ""
    return f"One row per {listed(map(code, key.columns))}{among}."


def _time_facts(relation: Relation) -> Iterator[str]:
    if history := relation.history:
        yield (
            f"A history of each {listed(map(code, history.entity))}: a row holds from "
            f"{code(history.valid_from)}, included, until {code(history.valid_to)}, excluded, or "
            "still holds where that is NULL. Join on the row that held at the time."
        )
    for each in relation.semi_additive:
        columns = listed(map(code, each.columns))
        yield f"Never sum {columns} across values of {code(each.time_column)}."


def _describe_column(project: Project, column: Column) -> str:
    notes = [sentence(column.description)]
    if column.accepted_values and not column.personal:
        notes.append(f"One of {listed(map(code, column.accepted_values), 'or')}.")
    if column.currency_column:
        notes.append(f"In the currency that {code(column.currency_column)} gives.")
    text = " ".join(filter(None, notes))
    return f"{code(column_name(project, column))}: {text}" if text else ""


def _named_dimensions(relation: Relation, models: Iterable[SemanticModel]) -> Iterator[str]:
    """The names that a question may use for what is not a column of that name."""
    for model in models:
        for each in model.dimensions:
            column = relation.column(each.expr)
            name = each.label or each.name.replace("_", " ")
            is_renamed = name.lower().replace(" ", "_") != each.expr.lower()
            description = "" if column and column.description else sentence(each.description)
            if description or (is_renamed and not (each.is_time and column)):
                yield f'"{name}" means {code(each.expr)}. {description}'
