"""Plain counts and totals, for a project whose semantic layer has no metric."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ledgerbench_adapter.english.nouns import noun_of, plural
from ledgerbench_adapter.english.phrasing import capitalised
from ledgerbench_adapter.english.words import stems, words
from ledgerbench_adapter.project.dimensions import models_by_entity, reachable_dimensions
from ledgerbench_adapter.project.metrics import NO_EXCLUSIONS, Measure, Metric, SemanticModel
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.project.roles import CURRENCY_COLUMN, is_about_currency
from ledgerbench_adapter.project.table_models import (
    column_expression,
    dated_by,
    table_models,
    with_calendar_dates,
    with_models,
)
from ledgerbench_adapter.project.tables import (
    amounts_of,
    as_lines,
    date_name,
    event_dates,
    is_inherited,
    is_lasting,
    is_only_date,
    is_quantity,
    is_staging,
    is_summary,
    names_currency,
    row_noun,
    total_phrase,
)

_MOST_TABLES = 20
_MOST_DATES = 2
_MOST_AMOUNTS = 3
_INVITES_EXCLUSION = re.compile(r"status|state$|test|delet|cancel|void|internal|refund|fraud")


def final_models(project: Project) -> list[Relation]:
    """The tables that people query. Staging models, then seeds and sources, only stand in."""
    models = [each for each in project.visible if each.kind == "model"]
    own = [each for each in models if each.id.startswith(f"model.{project.name}.")]
    tiers = (
        [each for each in own if not is_staging(each)],
        own,
        [each for each in models if not is_staging(each)],
        list(project.visible),
    )
    return next((tier for tier in tiers if _countable(project, tier)), [])


def with_inferred_metrics(project: Project) -> Project:
    """Beside metrics declared on models there are only row counts, and no more than of those."""
    relations = final_models(project)
    models = table_models(project, relations)
    project = with_models(project, models)
    declared = [each for each in project.metrics.values() if each.origin == "declared"]
    counted = {
        each.measure.semantic_model
        for each in declared
        if each.measure and each.measure.agg.startswith("count")
    }
    wanted = (r for r in _countable(project, relations) if models[r.id].name not in counted)
    metrics = dict(project.metrics)
    for relation in islice(wanted, min(len(declared) or _MOST_TABLES, _MOST_TABLES)):
        table = _Table(project, relation, models[relation.id])
        for metric in islice(table.metrics(), 1 if declared else None):
            metrics.setdefault(metric.name, metric)
        models[relation.id] = table.model
    return replace(with_models(project, models), metrics=metrics)


def _countable(project: Project, relations: list[Relation]) -> list[Relation]:
    """One table for each kind of thing that has a date, those that others refer to first."""
    parents = {link.parent for link in project.relationships}
    children = {link.child for link in project.relationships}
    by_noun: dict[str, Relation] = {}
    for each in sorted(relations, key=lambda r: (r.id not in parents, not r.keys, len(r.name))):
        noun = row_noun(each)
        has_id = each.column("id") or each.column(f"{noun.replace(' ', '_')}_id")
        is_identified = each.keys or each.id in children or has_id
        dated = with_calendar_dates(project, each).relation
        if is_identified and not is_summary(dated) and event_dates(dated, False):
            by_noun.setdefault(noun, each)
    return list(by_noun.values())


class _Table:
    def __init__(self, project: Project, relation: Relation, model: SemanticModel) -> None:
        self._project = project
        self._relation, self._lookups = with_calendar_dates(project, relation)
        self.model = model
        """Gains any time dimension that its metrics need."""
        self._noun = row_noun(relation)
        self._is_line = self._noun.endswith((" item", " line", " detail"))
        if self._is_line and any(map(is_quantity, relation.columns)):
            # A count of "items" could mean units.
            self._noun = f"{self._noun.rpartition(' ')[0].removesuffix(' line')} line"
        self._row = as_lines(self._noun, relation)
        self._is_line = self._is_line or self._row != self._noun
        has_zone = project.conventions.reporting_timezone is not None
        self._dates = event_dates(self._relation, prefers_timestamps=has_zone)
        reached = reachable_dimensions(project, model.name).values()
        related = {relation.id, *(each.model.relation for each in reached)}
        self._nearby = [column for each in related for column in project.relations[each].columns]
        self._has_currencies = any(is_about_currency(column.name) for column in self._nearby)

    def metrics(self) -> Iterator[Metric]:
        """The plain row count comes first."""
        things, first = plural(self._row), self._dates[0]
        if is_lasting(self._relation):
            yield self._metric(f"new {things}", "sum", "1", first)
            return
        for time in self._dates[:_MOST_DATES]:
            yield self._metric(things, "sum", "1", time)
        yield from islice(self._totals(), _MOST_AMOUNTS)
        for entity in () if self._is_line else self.model.entities:
            if entity.type == "foreign":
                phrase = f"{plural(self._parent_noun(entity.name))} with {things}"
                yield self._metric(phrase, "count_distinct", entity.expr, first)

    def _parent_noun(self, entity: str) -> str:
        noun = noun_of(entity)
        for model in models_by_entity(self._project).get(entity, ()):
            noun = as_lines(noun, self._project.relations[model.relation])
        return noun

    def _totals(self) -> Iterator[Metric]:
        for column in amounts_of(self._relation, self._noun):
            if is_inherited(self._project, self._relation, column):
                continue
            if (per := self._currency(column)) is not None:
                phrase = total_phrase(column, self._noun, self._has_currencies)
                expr = column_expression(self._project, column)
                yield replace(self._metric(phrase, "sum", expr, self._dates[0]), per=per)

    def _currency(self, amount: Column) -> tuple[str, ...] | None:
        """The dimension that keeps its currencies apart. None where one is needed and missing."""
        if is_quantity(amount) or names_currency(amount):
            return ()
        own = [
            f"{self.model.primary_entity}__{each.name}"
            for each in self.model.dimensions
            if each.name == amount.currency_column
            or (not amount.currency_column and CURRENCY_COLUMN.fullmatch(each.name))
        ]
        if len(own) == 1:
            return (own[0],)
        is_said = amount.currency_column or "currency" in amount.description.lower()
        return None if own or self._has_currencies or is_said else ()

    def _metric(self, phrase: str, agg: str, expr: str, time: Column) -> Metric:
        lookup = self._lookups.get(time.name)
        self.model, dimension = dated_by(self._project, self.model, time, lookup)
        is_dated = agg == "count_distinct" or not is_only_date(self._relation, time)
        date = date_name(self._relation, time)
        notes = [f"going by {date}"] if is_dated else []
        if any(_INVITES_EXCLUSION.search(column.name) for column in self._nearby):
            notes.append(NO_EXCLUSIONS)
        label = phrase if time is self._dates[0] else f"{phrase} by {date}"
        name = "_".join(
            word for word in words(label) if word not in ("the", "in", "converted", "to")
        )
        is_rows = stems(label) == stems(self._row)
        name = f"{'_'.join(words(self._row))}_count" if is_rows else name
        return Metric(
            name=name,
            type="simple",
            label=capitalised(label),
            description=f"All {plural(self._row)} count, unless the question narrows them.",
            measure=Measure(name, self.model.name, agg, expr, dimension),
            phrases=(phrase,),
            tags=self._relation.tags,
            path=self._relation.path,
            origin="inferred",
            clarification=" and ".join(notes),
        )
