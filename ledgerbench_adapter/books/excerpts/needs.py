"""The tables and metrics without which a question cannot be settled."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from ledgerbench_adapter.books.excerpts.relevance import Relevance
from ledgerbench_adapter.books.sql_names import queryable
from ledgerbench_adapter.english.words import root_set
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.gold.filters import calls, function_of, name_in
from ledgerbench_adapter.gold.hidden import Inliner
from ledgerbench_adapter.project.artifacts import Artifacts
from ledgerbench_adapter.project.dimensions import (
    family_of,
    filter_dimensions,
    measures_of,
    models_by_entity,
    reachable_dimensions,
)
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.parse import named_tables, parse_statement


@dataclass(frozen=True)
class Part:
    """Some of a project: the ids of visible relations, and the names of metrics."""

    tables: frozenset[str] = frozenset()
    metrics: frozenset[str] = frozenset()

    def __sub__(self, other: "Part") -> "Part":
        return Part(self.tables - other.tables, self.metrics - other.metrics)

    def __bool__(self) -> bool:
        return bool(self.tables or self.metrics)


def joined(parts: Iterable[Part]) -> Part:
    listed = list(parts)
    return Part(
        frozenset(table for part in listed for table in part.tables),
        frozenset(metric for part in listed for metric in part.metrics),
    )


class Needs:
    def __init__(self, project: Project, artifacts: Artifacts, relevance: Relevance) -> None:
        self._project, self._artifacts, self._relevance = project, artifacts, relevance
        self._inliner = Inliner(project, artifacts)
        self._shown = {each.id: each for each in queryable(project, project.visible)}
        self._ids_by_name = {each.name: each.id for each in project.relations.values()}
        self.of_metric = cache(self._of_metric)
        self.of_table = cache(self._of_table)

    def of_item(self, item: Item, queries: Iterable[str]) -> Part:
        """`queries` are those of its gold, and of its follow-up's."""
        recipes = [each for each in (item.gold, item.follow_up) if each]
        read = joined(map(self._read_by, queries))
        names = [each.metric for each in recipes if each.metric]
        if any(each.sql for each in recipes):
            # A query does not say which metric it works out. The question does.
            named = self._relevance.named_metrics(item.question)
            names += [name for name in named if self.of_metric(name).tables & read.tables]
        parts = [read]
        for reading in item.readings:
            if reading in self._project.metrics:
                names.append(reading)
            else:
                names += self._relevance.metrics(reading)[:1]
                parts += map(self.of_table, self._relevance.tables(reading)[:1])
        for metric in filter(None, map(self._project.metrics.get, names)):
            parts += [self.of_metric(metric.name), *(self._of_cuts(metric, r) for r in recipes)]
        return joined(parts)

    def of_calendar(self) -> Part:
        """The time spines, which only some kinds of metric read."""
        configuration = self._artifacts.semantic_manifest.get("project_configuration") or {}
        places = (each["node_relation"] for each in configuration.get("time_spines") or ())
        found = (self._project.find_relation(e["alias"], e["schema_name"]) for e in places)
        return joined(self.of_table(each.id) for each in found if each)

    def _of_metric(self, name: str) -> Part:
        """Its definition and its inputs', and every table that they speak of."""
        family = list(family_of(self._project, self._project.metrics[name]))
        parts = [Part(metrics=frozenset(each.name for each in family))]
        for metric in family:
            filters = [*metric.filters, *(text for each in metric.inputs for text in each.filters)]
            measures = [metric.measure]
            if conversion := metric.conversion:
                filters += conversion.base_filters
                measures += [conversion.base, conversion.converted]
            parts += [self._of_model(each.semantic_model) for each in measures if each]
            parts.append(self._of_slices(metric, filters, metric.per))
            # Without the table that tempts, a trap would catch nobody.
            tempting = (self._ids_by_name.get(each.model or "") for each in metric.mistakes)
            parts += map(self.of_table, filter(None, tempting))
        return joined(parts)

    def _of_cuts(self, metric: Metric, recipe: Recipe) -> Part:
        return self._of_slices(metric, recipe.where, recipe.group_by)

    def _of_slices(self, metric: Metric, filters: Iterable[str], names: Iterable[str]) -> Part:
        dimensions, parts = [*names], []
        for text in filters:
            dimensions += filter_dimensions(text)
            tested = (name_in(call) for call in calls(text) if function_of(call) == "Metric")
            parts += [self.of_metric(name) for name in tested if name in self._project.metrics]
        for measure in measures_of(self._project, metric):
            for name in dimensions:
                parts += map(self._of_model, self._path_to(measure.semantic_model, name))
        return joined(parts)

    def _path_to(self, model: str, dimension: str) -> Iterator[str]:
        if model not in self._project.semantic_models:
            return
        reachable = reachable_dimensions(self._project, model)
        # A grouping may end in a time grain.
        found = reachable.get(dimension) or reachable.get(dimension.rpartition("__")[0])
        if found:
            yield found.model.name
        if found and found.hops > 1:
            first, second, *_ = found.name.split("__")
            for between in models_by_entity(self._project).get(first, ()):
                if any(entity.name == second for entity in between.entities):
                    yield between.name

    def _of_model(self, name: str) -> Part:
        model = self._project.semantic_models.get(name)
        return self.of_table(model.relation) if model else Part()

    def _of_table(self, relation_id: str) -> Part:
        """The table or, where it is hidden, those that it is worked out from."""
        relation = self._project.relations.get(relation_id)
        if relation is None:
            return Part()
        if relation_id in self._shown:
            return Part(frozenset([relation_id]))
        return self._read_by(f"select * from {self._inliner.table(relation)} as behind")

    def _read_by(self, sql: str) -> Part:
        try:
            tables = named_tables(parse_statement(sql, self._project.dialect))
        except QueryError:
            # Too many tables is better than too few.
            words = root_set(sql)
            read = [each for each in self._shown.values() if root_set(each.identifier) <= words]
        else:
            found = (self._project.find_relation(e.name, e.db, e.catalog) for e in tables)
            read = [each for each in found if each]
        return Part(frozenset(each.id for each in read if each.id in self._shown))
