"""The part of a large project that goes with a question.

It is chosen from the question's words alone, so it cannot tell what is expected. Only where that
misses something that the question needs is the item consulted: what was missed then comes in with
its neighbours, as every distractor does, and the size stays the same.
"""

import logging
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, islice
from operator import add, sub
from typing import NamedTuple

from ledgerbench_adapter.books.schema import Books, books_of
from ledgerbench_adapter.books.sql_names import queryable
from ledgerbench_adapter.english.words import Phrase, phrases_in, root_set, roots
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.gold import Gold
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
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.sql.parse import named_tables, parse_statement
from ledgerbench_adapter.suite import digest, phrases_of, ranked
from ledgerbench_adapter.workspace import Workspace

_log = logging.getLogger("ledgerbench_adapter")
_ROOM_FOR_DISTRACTORS = 1.5
_SUBJECTS = 3
_NEIGHBOURS = 12
# The share of the free room that may be taken by the end of each step.
_AFTER_SUBJECTS, _AFTER_METRICS, _AFTER_TABLES = 0.4, 0.8, 0.85
_MOST_MISSES = 100

_GRAMMAR = root_set("a an and as at by for from in is of on or per the to was we what with")
_COLUMN_WEIGHT = 0.25


@dataclass(frozen=True)
class Part:
    """Some of a project: the ids of visible relations, and the names of metrics."""

    tables: frozenset[str] = frozenset()
    metrics: frozenset[str] = frozenset()

    def __sub__(self, other: "Part") -> "Part":
        return Part(self.tables - other.tables, self.metrics - other.metrics)

    def __bool__(self) -> bool:
        return bool(self.tables or self.metrics)


class Size(NamedTuple):
    """In characters of the two books."""

    tables: int
    metrics: int


def plan_excerpts(
    workspace: Workspace, items: Sequence[Item], gold: Mapping[str, Gold], limit: int
) -> "Excerpts | None":
    """None where the books are sent whole: they fit in `limit` characters, or that is zero."""
    books = books_of(workspace.project)
    if not 0 < limit < books.whole_size:
        return None
    excerpts = Excerpts(books, workspace.artifacts, items, gold, limit)
    is_cut = excerpts.size < books.whole_size
    _log.warning(
        "The schema and rulebook have %s characters, and --max-schema-size is %s. "
        "Each question is sent with %s.%s",
        f"{books.whole_size:,}",
        f"{limit:,}",
        f"an excerpt of up to {excerpts.size:,}" if is_cut else "all of them",
        " One needs more than the limit, so all get as much." if excerpts.size > limit else "",
    )
    return excerpts if is_cut else None


class Excerpts:
    def __init__(
        self,
        books: Books,
        artifacts: Artifacts,
        items: Sequence[Item],
        gold: Mapping[str, Gold],
        limit: int,
    ) -> None:
        self._books, self._gold = books, gold
        self._relevance = Relevance(books.project, books.tables.values())
        self._needs = Needs(books.project, artifacts, self._relevance)
        self._calendar = self._needs.of_calendar()
        self._links, self._measuring = self._link_tables(), self._find_measuring()
        self._around = cache(self._find_around)
        self.needed = cache(self._find_needed)
        self.of = lru_cache(maxsize=1024)(self._choose)
        self._room = self._find_room([self.needed(item) for item in items], limit)
        self.size = books.common_size + self._room.tables + self._room.metrics
        """In characters."""

    def _find_room(self, needs: list[Part], limit: int) -> Size:
        """The same for every question: were one excerpt alone to grow, that would be a sign."""
        books = self._books
        sizes = [_size(books, _joined([self._calendar, part])) for part in (Part(), *needs)]
        least = Size(*(int(max(each) * _ROOM_FOR_DISTRACTORS) for each in zip(*sizes, strict=True)))
        whole = _size(books, Part(frozenset(books.tables), frozenset(books.project.metrics)))
        room = limit - books.common_size
        in_proportion = room * whole.metrics // sum(whole)
        metrics = max(least.metrics, min(in_proportion, room - least.tables))
        return Size(max(least.tables, room - metrics), metrics)

    def _find_needed(self, item: Item) -> Part:
        found = map(self._gold.get, (*(e.id for e in item.for_each_gold()), f"{item.id}/follow-up"))
        return self._needs.of_item(item, [each.sql for each in found if each])

    def _choose(self, item: Item) -> Part:
        needed = self.needed(item)
        by_wording = self._filled(item.question, Part(), Part())
        missed = needed - by_wording
        return self._filled(item.question, needed, missed) if missed else by_wording

    def _filled(self, question: str, needed: Part, missed: Part) -> Part:
        metrics, tables = self._relevance.metrics(question), self._relevance.tables(question)
        of_metric, of_table = self._needs.of_metric, self._needs.of_table
        best = [*map(of_metric, metrics[:_SUBJECTS]), *map(of_table, tables[:_SUBJECTS])]
        basket = _Basket(self._books, _joined([self._calendar, needed]), self._room)
        basket.fill(self._with_neighbours([missed, *best]), _AFTER_SUBJECTS)
        basket.fill(map(of_metric, metrics), _AFTER_METRICS)
        basket.fill(map(of_table, tables), _AFTER_TABLES)
        drawn = [of_metric(name) for name in ranked(self._books.project.metrics, question)]
        basket.fill(chain.from_iterable(self._with_neighbours([each]) for each in drawn))
        # Both shares are filled to the brim, so that neither tells how much the wording matched.
        basket.fill(each for each in drawn if each.tables <= basket.tables)
        basket.fill(map(of_table, ranked(self._books.tables, question)))
        return Part(frozenset(basket.tables), frozenset(basket.metrics))

    def _with_neighbours(self, subjects: Sequence[Part]) -> Iterator[Part]:
        yield from subjects
        for subject in subjects:
            for table in sorted(subject.tables):
                yield from self._around(table)

    def _find_around(self, table: str) -> list[Part]:
        """The tables that a query might join to it or take for it, and the metrics on it."""
        tables = islice(dict.fromkeys(self._links[table]), _NEIGHBOURS)
        metrics = ranked(self._measuring[table], table)[:_NEIGHBOURS]
        return [*map(self._needs.of_table, tables), *map(self._needs.of_metric, metrics)]

    def _link_tables(self) -> dict[str, list[str]]:
        """What each table points at comes first, since a great many may point at it."""
        project = self._books.project
        upward = [(link.child, link.parent) for link in project.relationships]
        upward += [(r.id, parent) for r in self._books.tables.values() for parent in r.parents]
        links: dict[str, list[str]] = {table: [] for table in self._books.tables}
        for pairs in (upward, [(parent, child) for child, parent in upward]):
            for table, other in ranked(pairs, "links"):
                if table in links:
                    links[table].append(other)
        return links

    def _find_measuring(self) -> dict[str, list[str]]:
        project, measuring = self._books.project, defaultdict(list)
        for metric in project.metrics.values():
            model = metric.measure and project.semantic_models.get(metric.measure.semantic_model)
            if model:
                measuring[model.relation].append(metric.name)
        return measuring


class _Basket:
    def __init__(self, books: Books, first: Part, room: Size) -> None:
        self._books = books
        self.tables, self.metrics = set(first.tables), set(first.metrics)
        self._free = Size(*map(sub, room, _size(books, first)))
        self._taken = Size(0, 0)

    def fill(self, parts: Iterable[Part], share: float = 1) -> None:
        """Take each part whole or not at all, until that share of the free room is taken."""
        misses = 0
        for part in parts:
            new = Part(part.tables - self.tables, part.metrics - self.metrics)
            taken = Size(*map(add, self._taken, _size(self._books, new)))
            if all(used <= share * free for used, free in zip(taken, self._free, strict=True)):
                self._taken = taken
                self.tables |= new.tables
                self.metrics |= new.metrics
            elif (misses := misses + 1) == _MOST_MISSES:
                return


def _joined(parts: Iterable[Part]) -> Part:
    listed = list(parts)
    return Part(
        frozenset(table for part in listed for table in part.tables),
        frozenset(metric for part in listed for metric in part.metrics),
    )


def _size(books: Books, part: Part) -> Size:
    return Size(books.size_of_tables(part.tables), books.size_of_metrics(part.metrics))


class Needs:
    """The tables and metrics without which a question cannot be settled."""

    def __init__(self, project: Project, artifacts: Artifacts, relevance: "Relevance") -> None:
        self._project, self._artifacts, self._relevance = project, artifacts, relevance
        self._inliner = Inliner(project, artifacts)
        self._shown = {each.id: each for each in queryable(project, project.visible)}
        self._ids_by_name = {each.name: each.id for each in project.relations.values()}
        self.of_metric = cache(self._of_metric)
        self.of_table = cache(self._of_table)

    def of_item(self, item: Item, queries: Iterable[str]) -> Part:
        """`queries` are those of its gold, and of its follow-up's."""
        recipes = [each for each in (item.gold, *item.other_gold, item.follow_up) if each]
        read = _joined(map(self._read_by, queries))
        names = [each.metric for each in recipes if each.metric]
        names += [e.related.metric for e in recipes if e.related and e.related.metric]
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
        return _joined(parts)

    def of_calendar(self) -> Part:
        """The time spines, which only some kinds of metric read."""
        configuration = self._artifacts.semantic_manifest.get("project_configuration") or {}
        places = (each["node_relation"] for each in configuration.get("time_spines") or ())
        found = (self._project.find_relation(e["alias"], e["schema_name"]) for e in places)
        return _joined(self.of_table(each.id) for each in found if each)

    def _of_metric(self, name: str) -> Part:
        """Its definition and its inputs', and every table that they speak of."""
        family = list(family_of(self._project, self._project.metrics[name]))
        parts = [Part(metrics=frozenset(each.name for each in family))]
        for metric in family:
            filters = [*metric.filters, *(text for each in metric.inputs for text in each.filters)]
            measures = [metric.measure]
            if conversion := metric.conversion:
                filters += conversion.base_filters + conversion.converted_filters
                measures += [conversion.base, conversion.converted]
            parts += [self._of_model(each.semantic_model) for each in measures if each]
            parts.append(self._of_slices(metric, filters, metric.per))
            # Without the table that tempts, a trap would catch nobody.
            tempting = (self._ids_by_name.get(each.model or "") for each in metric.mistakes)
            parts += map(self.of_table, filter(None, tempting))
        return _joined(parts)

    def _of_cuts(self, metric: Metric, recipe: Recipe) -> Part:
        return self._of_slices(metric, recipe.where + recipe.share_where, recipe.group_by)

    def _of_slices(self, metric: Metric, filters: Iterable[str], names: Iterable[str]) -> Part:
        dimensions, parts = [*names], []
        for text in filters:
            dimensions += filter_dimensions(text)
            tested = (name_in(call) for call in calls(text) if function_of(call) == "Metric")
            parts += [self.of_metric(name) for name in tested if name in self._project.metrics]
        for measure in measures_of(self._project, metric):
            for name in dimensions:
                parts += map(self._of_model, self._path_to(measure.semantic_model, name))
        return _joined(parts)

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


class Relevance:
    """Ranks tables and metrics by the words that they share with a text, if they share any."""

    def __init__(self, project: Project, tables: Iterable[Relation]) -> None:
        self._metrics, self._tables = _Index(), _Index()
        self._metrics_by_name: dict[Phrase, list[str]] = defaultdict(list)
        for metric in project.metrics.values():
            names = {roots(each) for each in (metric.name, metric.label, *phrases_of(metric))}
            self._metrics.add(metric.name, {word for name in names for word in name})
            for name in filter(None, names):
                self._metrics_by_name[name].append(metric.name)
        self._longest_name = max(map(len, self._metrics_by_name), default=1)
        for table in tables:
            columns = root_set(" ".join(column.name for column in table.columns))
            self._tables.add(table.id, root_set(f"{table.name} {table.identifier}"), columns)

    def named_metrics(self, text: str) -> list[str]:
        """Those of which a whole name occurs in the text, the longest name first."""
        found = phrases_in(roots(text), self._longest_name) & self._metrics_by_name.keys()
        names = sorted(found, key=lambda name: (-len(name), name))
        return list(dict.fromkeys(e for name in names for e in sorted(self._metrics_by_name[name])))

    def metrics(self, text: str) -> list[str]:
        return list(dict.fromkeys([*self.named_metrics(text), *self._metrics.search(text)]))

    def tables(self, text: str) -> list[str]:
        return self._tables.search(text)


class _Index:
    def __init__(self) -> None:
        self._weights: dict[str, dict[str, float]] = defaultdict(dict)
        self._name_lengths: dict[str, int] = {}

    def add(self, key: str, name: Iterable[str], columns: Iterable[str] = ()) -> None:
        own = dict.fromkeys(name, 1.0)
        self._name_lengths[key] = len(own)
        for word, weight in (dict.fromkeys(columns, _COLUMN_WEIGHT) | own).items():
            self._weights[word][key] = weight

    def search(self, text: str) -> list[str]:
        """A rare word counts for more. Of two that tie, the shorter name fits better."""
        scores: dict[str, float] = defaultdict(float)
        for word in sorted((root_set(text) - _GRAMMAR) & self._weights.keys()):
            rarity = math.log(1 + len(self._name_lengths) / len(self._weights[word]))
            for key, weight in self._weights[word].items():
                scores[key] += weight * rarity
        return sorted(
            scores, key=lambda key: (-round(scores[key], 6), self._name_lengths[key], digest(key))
        )
