"""The words in which a project names what it holds."""

from dataclasses import dataclass
from functools import lru_cache

from ledgerbench_adapter.language.english import LAYER_WORDS
from ledgerbench_adapter.language.roots import Phrase, root_set
from ledgerbench_adapter.language.wordlists import DATA_WORDS, content
from ledgerbench_adapter.project.model import Project

_CODE_ENDINGS = root_set("cd nm code")
_LAYER_PREFIXES = root_set(" ".join(LAYER_WORDS))


@dataclass(frozen=True)
class ProjectWords:
    tables: frozenset[str]
    """The roots in the names of tables."""
    entities: frozenset[str]
    """The roots that name a table on their own."""
    names: frozenset[Phrase]
    """The whole names of tables, columns and metrics."""
    values: frozenset[Phrase]
    """The accepted values of columns."""
    held: frozenset[str]
    """Every root in `names` and `values`."""
    metrics: dict[Phrase, str]
    """Each metric's name, by the roots of that name and of its label."""


@lru_cache(maxsize=4)
def project_words(project: Project) -> ProjectWords:
    tables = {
        tuple(word for word in content(relation.name) if word not in _LAYER_PREFIXES)
        for relation in project.visible
    }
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
    values = {content(value) for column in columns for value in column.accepted_values}
    return ProjectWords(
        tables=frozenset(word for name in tables for word in name),
        entities=frozenset(name[0] for name in tables if len(name) == 1),
        names=frozenset(names - {()}),
        values=frozenset(values - {()}),
        held=frozenset(word for name in names | values for word in name) - DATA_WORDS,
        metrics=metrics,
    )
