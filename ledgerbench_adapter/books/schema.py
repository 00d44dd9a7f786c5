"""What an agent is told about a project: the schema alone, or the rulebook too."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property, lru_cache

from ledgerbench_adapter.books.rulebook import (
    asking_rules,
    bullets,
    convention_rules,
    define_metric,
    describe_link,
    describe_table,
    section,
    unstored_attributes,
    with_inputs,
)
from ledgerbench_adapter.books.sql_names import column_name, queryable, table_name
from ledgerbench_adapter.project.metrics import SemanticModel
from ledgerbench_adapter.project.model import Project, Relation, Relationship

_GAP = len("\n\n")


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
        """The closed book: names and types alone, since a comment or a key may give a trap away."""
        return "\n\n".join(map(self._statement, self._in_order(tables)))

    def rulebook(
        self, tables: Collection[str] | None = None, metrics: Iterable[str] | None = None
    ) -> str:
        """The open book: all that gold depends on. A metric brings those that it is made from."""
        project, shown = self.project, self._in_order(tables)
        names = project.metrics if metrics is None else metrics
        defined = with_inputs(project, (project.metrics[name] for name in names))
        ends = set(shown)
        links = (text for link, text in self._links if link.child in ends and link.parent in ends)
        parts = (
            "# Rulebook",
            section("## Conventions", bullets(convention_rules(project.conventions))),
            section("## When to ask or refuse", bullets(asking_rules(project))),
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
            (link, describe_link(link, self.tables[link.child], self._name))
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
        models = self._models.get(table, ())
        return describe_table(self.project, self.tables[table], self._name(table), models)
