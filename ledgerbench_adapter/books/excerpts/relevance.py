"""Rank a project's tables and metrics by the words that they share with a text."""

import math
from collections import defaultdict
from collections.abc import Iterable

from ledgerbench_adapter.english.words import Phrase, phrases_in, root_set, roots
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.suite import digest, phrases_of

_GRAMMAR = root_set("a an and as at by for from in is of on or per the to was we what with")
_COLUMN_WEIGHT = 0.25


class Relevance:
    """Each list is best first, and holds only what shares a word with the text."""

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
