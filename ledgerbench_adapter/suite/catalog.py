"""The metrics and tables that selectors name, built or not, and those that a question is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.suite import REF_CALL, Item
from ledgerbench_adapter.project.artifacts import Artifacts, Node, tags_of
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.parse import named_tables, parse_statement
from ledgerbench_adapter.suite.families import measures_of, relation_of

GENERATED_ID = re.compile(r"(.*)-[0-9a-f]{10}")
_TABLE_TYPES = ("model", "seed", "snapshot", "source")


@dataclass(frozen=True)
class Resource:
    kind: Literal["metric", "model", "file"]
    """A seed, a snapshot and a source count as models."""
    name: str
    tags: tuple[str, ...] = ()
    path: str = ""
    id: str = ""


class Catalog:
    def __init__(self, project: Project, artifacts: Artifacts) -> None:
        self._project = project
        self._nodes: dict[str, Node] = {
            node_id: node
            for section in ("nodes", "sources", "metrics", "semantic_models")
            for node_id, node in (artifacts.manifest.get(section) or {}).items()
        }
        self.tables = {
            node_id: _resource("model", node)
            for node_id, node in self._nodes.items()
            if node.get("resource_type") in _TABLE_TYPES
        }
        self.metrics = {
            node["name"]: _resource("metric", node)
            for node in self._nodes.values()
            if node.get("resource_type") == "metric"
        }
        for name, metric in project.metrics.items():
            self.metrics.setdefault(name, Resource("metric", name, metric.tags, metric.path))
        self._metrics_by_slug = {_slug(name): name for name in self.metrics}

    def of_metric(self, name: str) -> tuple[Resource, ...]:
        """The metric, and then the tables that it measures. Nothing where it is no metric."""
        if name not in self.metrics:
            return ()
        if metric := self._project.metrics.get(name):
            measures = measures_of(self._project, metric)
            relations = filter(None, (relation_of(self._project, each) for each in measures))
            ids = [relation.id for relation in relations]
        else:
            ids = list(self._tables_behind(self.metrics[name].id))
        return self.metrics[name], *(self.tables[each] for each in ids if each in self.tables)

    def of_readings(self, readings: tuple[str, ...]) -> tuple[Resource, ...]:
        return tuple(each for reading in readings for each in self.of_metric(reading))

    def of_table(self, name: str) -> tuple[Resource, ...]:
        return tuple(each for each in self.tables.values() if each.name.lower() == name.lower())

    def of_item(self, item: Item) -> tuple[Resource, ...]:
        if item.expect != "answer" or item.gold is None:
            return self.of_readings(item.readings)
        if item.gold.metric:
            return self.of_metric(item.gold.metric)
        # A generated join question has a query for gold, and only its id names its metric.
        named = GENERATED_ID.fullmatch(item.id) if item.trap == "grain" else None
        if named and named[1] in self._metrics_by_slug:
            return self.of_metric(self._metrics_by_slug[named[1]])
        return tuple(self._read_by(item.gold.sql or ""))

    def _tables_behind(self, node_id: str) -> Iterator[str]:
        for parent in (self._nodes.get(node_id, {}).get("depends_on") or {}).get("nodes") or ():
            yield from (parent,) if parent in self.tables else self._tables_behind(parent)

    def _read_by(self, sql: str) -> Iterator[Resource]:
        for name in REF_CALL.findall(sql):
            yield from self.of_table(name)
        try:
            tree = parse_statement(REF_CALL.sub("(select 1)", sql), self._project.dialect)
        except QueryError:
            # Computing gold says what is wrong with it.
            return
        for table in named_tables(tree):
            found = self._project.find_relation(table.name, table.db, table.catalog)
            yield from (self.tables[found.id],) if found else self.of_table(table.name)


def _resource(kind: Literal["metric", "model"], node: Node) -> Resource:
    path = (node.get("original_file_path") or "").replace("\\", "/")
    return Resource(kind, node["name"], tags_of(node), path, node["unique_id"])


def _slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.lower()))
