"""The words in which a project names what it holds."""

from dataclasses import dataclass
from functools import lru_cache

from ledgerbench_adapter.english.nouns import LAYER_WORDS
from ledgerbench_adapter.english.synonyms import synonym_roots
from ledgerbench_adapter.english.words import DATA_WORDS, Phrase, content, root_set
from ledgerbench_adapter.project.model import Project, Relation

_CODE_ENDINGS = root_set("cd nm code")
_LAYER_PREFIXES = root_set(" ".join(LAYER_WORDS))


@dataclass(frozen=True)
class ProjectWords:
    tables: frozenset[Phrase]
    entities: frozenset[str]
    """The roots that name a table on their own."""
    names: frozenset[Phrase]
    """The whole names of tables, columns and metrics."""
    values: dict[Phrase, set[str]]
    """Each accepted value, and the names of the columns that take it."""
    held: frozenset[str]
    """Every root in `names` and `values`."""
    metrics: dict[Phrase, str]
    """Each metric's name, by the roots of that name and of its label."""
    metric_count: int
    openings: dict[Phrase, str]
    """Each metric's name, by the first roots of its description."""
    kinds: dict[Phrase, list[Phrase]]
    """The kinds of row that a table holds, by its name."""

    def has_word_for(self, phrase: Phrase) -> bool:
        return any(map(self.held.issuperset, synonym_roots(phrase)))


@lru_cache(maxsize=4)
def project_words(project: Project) -> ProjectWords:
    tables = {table_name(relation.name) for relation in project.visible}
    columns = [column for relation in project.visible for column in relation.columns]
    metrics = {
        content(text): metric.name
        for metric in project.metrics.values()
        for text in (metric.name, metric.label)
        if content(text)
    }
    names = tables | set(metrics) | {content(column.name) for column in columns}
    # `region_code` holds the region.
    names |= {name[:-1] for name in names if len(name) > 1 and name[-1] in _CODE_ENDINGS}
    values: dict[Phrase, set[str]] = {}
    for column in columns:
        for value in filter(None, map(content, column.accepted_values)):
            values.setdefault(value, set()).add(column.name)
    return ProjectWords(
        tables=frozenset(tables),
        entities=frozenset(name[0] for name in tables if len(name) == 1),
        names=frozenset(names - {()}),
        values=values,
        held=frozenset(word for name in (*names, *values) for word in name) - DATA_WORDS,
        metrics=metrics,
        metric_count=len(project.metrics),
        openings={
            opening: metric.name
            for metric in project.metrics.values()
            if len(opening := content(metric.description)[:5]) >= 3
        },
        kinds={table_name(each.name): kinds for each in project.visible if (kinds := _kinds(each))},
    )


def table_name(text: str) -> Phrase:
    return tuple(word for word in content(text) if word not in _LAYER_PREFIXES)


def _kinds(relation: Relation) -> list[Phrase]:
    columns = (
        each for each in relation.columns if each.name.endswith(("kind", "type", "category"))
    )
    return [content(value) for column in columns for value in column.accepted_values]
