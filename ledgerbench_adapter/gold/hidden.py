"""Replace hidden models by their SQL, so that gold is a query that an agent could submit."""

import re

from sqlglot import exp

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.gold.expressions import closed
from ledgerbench_adapter.gold.lineage import relations_in
from ledgerbench_adapter.project.artifacts import Artifacts
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.sql.parse import named_tables, parse_statement

_FINAL_SEMICOLON = re.compile(r";[\s;]*(?:--[^\n']*\s*)*\Z")


class Inliner:
    """A hidden relation with no SQL of its own, such as a seed, keeps its name."""

    def __init__(self, project: Project, artifacts: Artifacts) -> None:
        self._project = project
        self._artifacts = artifacts
        self._tables: dict[str, str] = {}

    def table(self, relation: Relation, above: tuple[str, ...] = ()) -> str:
        """What may follow FROM, short of an alias."""
        if relation.id not in self._tables:
            self._tables[relation.id] = self._subquery(relation, above) or relation.sql_name
        return self._tables[relation.id]

    def query(self, sql: str) -> str:
        """Raises `QueryError` unless `sql` is one query."""
        return self._inline(sql, ())

    def printed(self, tree: exp.Query) -> str:
        """The SQL of a tree, which is used up."""
        reads_hidden = any(each.hidden for each in relations_in(tree, self._project))
        sql = tree.sql(self._project.dialect, pretty=True, copy=False)
        return self._inline(sql, ()) if reads_hidden else closed(sql)

    def _subquery(self, relation: Relation, above: tuple[str, ...]) -> str | None:
        if not relation.hidden or relation.kind != "model" or relation.id in above:
            return None
        sql = self._artifacts.compiled_sql(relation.id)
        try:
            return sql and f"(\n{self._inline(sql, (*above, relation.id))}\n)"
        except QueryError:
            return None

    def _inline(self, sql: str, above: tuple[str, ...]) -> str:
        """Splice by position, so that the rest of the text stays exactly as written."""
        sql = _FINAL_SEMICOLON.sub("", sql.strip())
        tables = named_tables(parse_statement(sql, self._project.dialect))
        for table in sorted(tables, key=lambda each: -each.this.meta.get("start", 0)):
            relation = self._project.find_relation(table.name, table.db, table.catalog)
            if relation and relation.hidden and "start" in table.parts[0].meta:
                start, end = table.parts[0].meta["start"], table.this.meta["end"] + 1
                sql = sql[:start] + self._aliased(table, relation, above) + sql[end:]
        return closed(sql)

    def _aliased(self, table: exp.Table, relation: Relation, above: tuple[str, ...]) -> str:
        alias = "" if table.alias else f" AS {table.this.sql(self._project.dialect)}"
        return self.table(relation, above) + alias
