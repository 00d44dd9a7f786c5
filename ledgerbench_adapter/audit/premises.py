"""An ambiguous term must be ambiguous, and what is said to be missing must be missing."""

import re
from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import cached_property

from ledgerbench_adapter.audit.bench import Bench
from ledgerbench_adapter.english.dates import find_periods
from ledgerbench_adapter.english.periods import Period
from ledgerbench_adapter.english.synonyms import synonyms_of
from ledgerbench_adapter.english.words import Phrase, roots, stems, words
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.grading.definitional import reconciles
from ledgerbench_adapter.mistakes.wording import rows_of
from ledgerbench_adapter.project.model import AmbiguousTerm, Project
from ledgerbench_adapter.suite import (
    MOST_RELATIONS_READ,
    Profiler,
    Term,
    Vocabulary,
    find_terms,
    uses_bare,
)


def ambiguous_terms(project: Project, items: Sequence[Item]) -> tuple[Term, ...]:
    """The project's own, and any other that the suite expects a question about."""
    own = find_terms(project)
    known = {tuple(stems(term.text)) for term in own}
    added = {
        tuple(stems(item.term)): AmbiguousTerm(item.term, item.readings)
        for item in items
        if item.expect == "clarify" and item.term
    }
    new = tuple(term for key, term in added.items() if key and key not in known)
    if not new:
        return own
    widened = replace(project, conventions=replace(project.conventions, ambiguous_terms=new))
    return (*own, *(term for term in find_terms(widened) if term.is_declared))


def check_bare_terms(bench: Bench, terms: Sequence[Term]) -> None:
    """An ambiguous term must stay out of answerable questions."""
    for term in terms:
        if uses_bare(bench.item.question, term) and not _is_settled(bench, term):
            meanings = f" ({', '.join(term.readings)})" if term.readings else ""
            bench.defect("bare_term", f'It expects an answer, but says "{term.text}"{meanings}.')


def check_readings(bench: Bench) -> None:
    """Readings that are not metrics cannot be computed, and are taken on trust."""
    metrics = [_metric_named(bench.project, reading) for reading in bench.item.readings]
    if len(metrics) < 2 or not all(metrics):
        return
    start, end = astuple(_period(bench))
    try:
        golds = (
            bench.workspace.gold.evaluate(Recipe(metric=m, start=start, end=end)) for m in metrics
        )
        first = next(golds)
        differ = any(not reconciles(other.result, first, None) for other in golds)
    except InputError as error:
        bench.doubt("equal_readings", f"Its readings could not be compared. {error}")
        return
    if not differ:
        readings = ", ".join(bench.item.readings)
        bench.defect("equal_readings", f"Its readings ({readings}) all have the same value.")


def _is_settled(bench: Bench, term: Term) -> bool:
    """Whether the rest of the question picks a reading, or the term is not used as a figure."""
    project, question, recipe = bench.project, bench.item.question, bench.item.gold
    metric = project.metrics.get(recipe.metric or "") if recipe else None
    if metric and metric.name in (_metric_named(project, each) for each in term.readings):
        names = filter(None, (metric.name, metric.label, *metric.phrases))
        return any(set(stems(name)) <= set(stems(question)) for name in names)
    # Rows may go by their table's name.
    if any(stems(rows_of(each.name)) == stems(term.text) for each in project.visible):
        return True
    # "On loan" is not "loans", and in "loans officer" the term only qualifies a column.
    columns = {column.name for relation in project.visible for column in relation.columns}
    uses = re.findall(rf"\b{' '.join(words(term.text))}s?\b ?(\w*)", " ".join(words(question)))
    return all(following in columns for following in uses)


def _metric_named(project: Project, reading: str) -> str | None:
    if reading in project.metrics:
        return reading
    wanted = stems(reading)
    for metric in project.metrics.values():
        if wanted in map(stems, (metric.name, metric.label, *metric.phrases)):
            return metric.name
    return None


def _period(bench: Bench) -> Period:
    """The one period that the question states with its year; else all time."""
    calendar = bench.project.conventions.calendar
    periods = find_periods(bench.item.question)
    if len(periods) != 1 or periods[0].fiscal or not (periods[0].last and periods[0].last.year):
        return Period()
    return next(iter(periods[0].readings(periods[0].last.year, calendar)), Period())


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
        found = self._profiler.all_labels(self._project.visible[:MOST_RELATIONS_READ])
        return {roots(label): relation.name for relation, labels in found for label in labels or ()}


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
