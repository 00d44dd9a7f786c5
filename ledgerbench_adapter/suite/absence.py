"""What a warehouse lacks, among the things that people ask about."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal

import yaml

from ledgerbench_adapter.english.synonyms import synonyms_of
from ledgerbench_adapter.english.words import Phrase, phrases_in, roots, words
from ledgerbench_adapter.formats.base import Record
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.suite.profile import Profiler

Shape = Literal["amount", "count", "rate", "balance"]

MOST_RELATIONS_READ = 150
_SHORTEST_INSIDE_A_WORD = 7


class Thing(Record):
    """An entry of `absent.yml`, which explains the fields."""

    name: str
    fits: tuple[str, ...] = ("any",)
    aliases: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()
    shape: Shape | None = None
    slices: tuple[str, ...] = ()
    spoken: str | None = None


@cache
def catalogue() -> tuple[Thing, ...]:
    text = (files("ledgerbench_adapter.suite") / "absent.yml").read_text(encoding="utf-8")
    return tuple(Thing(**entry) for section in yaml.safe_load(text).values() for entry in section)


class Vocabulary:
    """Every phrase that the project's names, descriptions and category values use."""

    def __init__(self, project: Project, profiler: Profiler) -> None:
        self._project = project
        self._profiler = profiler
        self.unread: list[Relation] = []
        """The relations whose values were wanted, and were too many or could not be read."""

    def mentions(self, thing: Thing) -> bool:
        """Whether anything hints at it. A doubt counts: a wrong refusal is a wrong verdict."""
        names = (thing.name, *thing.aliases)
        synonyms = (other for name in names for other in synonyms_of(name))
        phrases = (*names, *thing.signs, *synonyms)
        if any(map(self._is_run_into_a_name, phrases)):
            return True
        wanted = set(map(roots, phrases))
        # Values come last, since only they cost queries.
        return bool(wanted & self._names or wanted & self._descriptions or wanted & self._values)

    def names(self, phrase: str) -> bool:
        """Whether a table, column or metric is called so."""
        return roots(phrase) in self._names

    def _is_run_into_a_name(self, phrase: str) -> bool:
        """Some schemas have no underscores: `branchmanagerid`."""
        joined = "".join(words(phrase)).removesuffix("s")
        return len(joined) >= _SHORTEST_INSIDE_A_WORD and joined in self._identifiers

    @cached_property
    def _identifiers(self) -> str:
        names = {relation.name for relation in self._project.visible}
        names.update(column.name for each in self._project.visible for column in each.columns)
        return " ".join(names).lower()

    @cached_property
    def _names(self) -> set[Phrase]:
        metrics = self._project.metrics.values()
        texts = [text for m in metrics for text in (m.name, m.label, *m.phrases)]
        for model in self._project.semantic_models.values():
            texts += [text for each in model.dimensions for text in (each.name, each.label)]
        for relation in self._project.visible:
            texts += [relation.identifier, relation.name]
            texts += [f"{relation.name} {column.name}" for column in relation.columns]
        return _phrases(texts)

    @cached_property
    def _descriptions(self) -> set[Phrase]:
        texts = [metric.description for metric in self._project.metrics.values()]
        for relation in self._project.visible:
            texts.append(relation.description)
            texts += [t for c in relation.columns for t in (c.description, *c.accepted_values)]
        return _phrases(texts)

    @cached_property
    def _values(self) -> set[Phrase]:
        return _phrases(self._labels())

    def _labels(self) -> Iterator[str]:
        measured = {model.relation for model in self._project.semantic_models.values()}
        looked_up = {link.parent for link in self._project.relationships}
        upstream = {parent for relation in self._project.visible for parent in relation.parents}
        relations = sorted(
            self._project.visible,
            key=lambda r: (r.id not in looked_up, r.id not in measured, r.id in upstream, r.id),
        )
        self.unread += relations[MOST_RELATIONS_READ:]
        for relation in relations[:MOST_RELATIONS_READ]:
            if (labels := self._profiler.labels(relation)) is None:
                self.unread.append(relation)
            yield from labels or ()


def _phrases(texts: Iterable[str]) -> set[Phrase]:
    return {phrase for text in set(texts) for phrase in phrases_in(roots(text))}
