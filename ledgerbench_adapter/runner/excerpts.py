"""The part of a large project that goes with a question.

It is chosen from the question's words alone, so it cannot tell what is expected. Only where that
misses something that the question needs is the item consulted: what was missed then comes in with
its neighbours, as every distractor does, and the size stays the same.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice

from ledgerbench_adapter.agents.books import Books, books_of
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.project.artifacts import Artifacts
from ledgerbench_adapter.runner.needs import Needs, Part, joined
from ledgerbench_adapter.runner.relevance import Relevance
from ledgerbench_adapter.suite.choice import ranked
from ledgerbench_adapter.workspace import Workspace

_log = logging.getLogger("ledgerbench_adapter")
_ROOM_FOR_DISTRACTORS = 1.5
_SUBJECTS = 3
_NEIGHBOURS = 12
# How full an excerpt may be after each kind of content. Distractors take the rest.
_AFTER_SUBJECTS, _AFTER_METRICS, _AFTER_TABLES = 0.6, 0.8, 0.87
_MOST_MISSES = 40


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
        self.of = cache(self._choose)
        parts = (joined([self._calendar, self.needed(item)]) for item in items)
        largest = max((books.size_of(part.tables, part.metrics) for part in parts), default=0)
        self.size = max(limit, books.common_size + int(largest * _ROOM_FOR_DISTRACTORS))
        """In characters. Were one excerpt alone to outgrow the limit, its size would be a sign."""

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
        basket = _Basket(self._books, joined([self._calendar, needed]))
        basket.fill(self._with_neighbours([*best, missed]), self.size * _AFTER_SUBJECTS)
        basket.fill(map(of_metric, metrics), self.size * _AFTER_METRICS)
        basket.fill(map(of_table, tables), self.size * _AFTER_TABLES)
        for names, part_of in (self._books.project.metrics, of_metric), (self._links, of_table):
            drawn = map(part_of, ranked(names, question))
            basket.fill(chain.from_iterable(self._with_neighbours([e]) for e in drawn), self.size)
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
    def __init__(self, books: Books, first: Part) -> None:
        self._books = books
        self.tables, self.metrics = set(first.tables), set(first.metrics)
        self._size = books.common_size + books.size_of(first.tables, first.metrics)

    def fill(self, parts: Iterable[Part], up_to: float) -> None:
        """Take each part whole, or not at all."""
        misses = 0
        for part in parts:
            size = self._books.size_of(part.tables - self.tables, part.metrics - self.metrics)
            if self._size + size <= up_to:
                self._size += size
                self.tables |= part.tables
                self.metrics |= part.metrics
            elif (misses := misses + 1) == _MOST_MISSES:
                return
