"""The part of a large project that goes with a question.

It is chosen from the question's words alone, so it cannot tell what is expected. Only where that
misses something that the question needs is the item consulted: what was missed then comes in with
its neighbours, as every distractor does, and the size stays the same.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, islice
from operator import add, sub
from typing import NamedTuple

from ledgerbench_adapter.books.excerpts.needs import Needs, Part, joined
from ledgerbench_adapter.books.excerpts.relevance import Relevance
from ledgerbench_adapter.books.schema import Books, books_of
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.project.artifacts import Artifacts
from ledgerbench_adapter.suite import ranked
from ledgerbench_adapter.workspace import Workspace

_log = logging.getLogger("ledgerbench_adapter")
_ROOM_FOR_DISTRACTORS = 1.5
_SUBJECTS = 3
_NEIGHBOURS = 12
# The share of the free room that may be taken by the end of each step.
_AFTER_SUBJECTS, _AFTER_METRICS, _AFTER_TABLES = 0.4, 0.8, 0.85
_MOST_MISSES = 100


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
        sizes = [_size(books, joined([self._calendar, part])) for part in (Part(), *needs)]
        least = Size(*(int(max(each) * _ROOM_FOR_DISTRACTORS) for each in zip(*sizes, strict=True)))
        whole = _size(books, Part(frozenset(books.tables), frozenset(books.project.metrics)))
        room = limit - books.common_size
        in_proportion = room * whole.metrics // sum(whole)
        metrics = max(least.metrics, min(in_proportion, room - least.tables))
        return Size(max(least.tables, room - metrics), metrics)

    def _find_needed(self, item: Item) -> Part:
        found = map(self._gold.get, (item.id, f"{item.id}/follow-up"))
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
        basket = _Basket(self._books, joined([self._calendar, needed]), self._room)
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


def _size(books: Books, part: Part) -> Size:
    return Size(books.size_of_tables(part.tables), books.size_of_metrics(part.metrics))
