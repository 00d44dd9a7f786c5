"""What a question says is missing must be missing."""

from functools import cached_property

from ledgerbench_adapter.audit.bench import Bench
from ledgerbench_adapter.english.synonyms import synonyms_of
from ledgerbench_adapter.english.words import Phrase, roots
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.suite.profile import Profiler
from ledgerbench_adapter.suite.refusal import MOST_RELATIONS_READ, Vocabulary


class Holdings:
    """What the warehouse plainly has. The generator is stricter: a hint is enough to deter it."""

    def __init__(self, project: Project, profiler: Profiler) -> None:
        self._project = project
        self._profiler = profiler
        self._vocabulary = Vocabulary(project, profiler)

    def evidence(self, phrase: str) -> str | None:
        if self._vocabulary.names(phrase):
            return f'a table, column or metric is named after "{phrase}"'
        table = self._values.get(roots(phrase))
        return f'"{phrase}" is a value in {table}' if table else None

    def column_called(self, phrase: str) -> str | None:
        return self._columns.get(roots(phrase))

    @cached_property
    def _columns(self) -> dict[Phrase, str]:
        return {
            roots(column.name): f"{relation.name}.{column.name}"
            for relation in self._project.visible
            for column in relation.columns
        }

    @cached_property
    def _values(self) -> dict[Phrase, str]:
        return {
            roots(label): relation.name
            for relation in self._project.visible[:MOST_RELATIONS_READ]
            for label in self._profiler.labels(relation) or ()
        }


def check_missing(bench: Bench, holdings: Holdings) -> None:
    item = bench.item
    missing = item.missing or ""
    if evidence := holdings.evidence(missing):
        bench.defect("not_missing", f"It expects a refusal, but {evidence}.")
        return
    for name in (*item.aliases, *sorted(synonyms_of(missing))):
        if column := holdings.column_called(name):
            # The item vouches for its aliases; a synonym may have another sense.
            note = bench.defect if name in item.aliases else bench.doubt
            note("not_missing", f'It expects a refusal, but {column} may hold "{missing}".')
            return
