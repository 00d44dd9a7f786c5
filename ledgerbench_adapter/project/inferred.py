"""Counts, totals, averages and balances, for a project whose semantic layer has no metric."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ledgerbench_adapter.english.nouns import head, humanise, noun_of, plural
from ledgerbench_adapter.english.phrasing import capitalised
from ledgerbench_adapter.english.words import stem, stems, words
from ledgerbench_adapter.project.balances import as_balance, with_balances
from ledgerbench_adapter.project.dimensions import (
    models_by_entity,
    reachable_dimensions,
    relation_of,
)
from ledgerbench_adapter.project.expressions import value_columns_in
from ledgerbench_adapter.project.metrics import (
    NO_EXCLUSIONS,
    Measure,
    Metric,
    MetricInput,
    SemanticModel,
)
from ledgerbench_adapter.project.model import AmbiguousTerm, Column, Project, Relation
from ledgerbench_adapter.project.roles import (
    CURRENCY_COLUMN,
    before_conversion,
    is_about_currency,
    is_named_as_flag,
)
from ledgerbench_adapter.project.stated import exclusions_of, mistakes_of, unit_note
from ledgerbench_adapter.project.table_models import (
    column_expression,
    dated_by,
    table_models,
    with_calendar_dates,
    with_models,
)
from ledgerbench_adapter.project.tables import (
    amounts_of,
    ancestors,
    as_lines,
    balances_of,
    date_name,
    event_dates,
    figures_of,
    flows_of,
    is_inherited,
    is_lasting,
    is_only_date,
    is_own_date,
    is_quantity,
    is_staging,
    is_summary,
    names_currency,
    row_noun,
    snapshot_date,
    total_phrase,
)

_MOST_TABLES = 20
_MOST_DATES = 2
_MOST_AMOUNTS = 8
_SAYS_CURRENCY = re.compile(r"currency(?! unit)", re.IGNORECASE)
_SAYS_SNAPSHOT = re.compile(r"snapshot|(not|non|semi).additive", re.IGNORECASE)
# What people ask for, and the kinds of row whose amount any of them might mean by it.
_INCOME = "revenue"
_BRINGS_INCOME = frozenset(stems("order invoice payment sale booking"))
_MAY_BE_INCOME = frozenset(stems("amount total subtotal gross net paid"))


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
    countable = _countable(project, relations)
    wanted = (r for r in countable if models[r.id].name not in counted)
    metrics = dict(project.metrics)
    for relation in islice(wanted, min(len(declared) or _MOST_TABLES, _MOST_TABLES)):
        table = _Table(project, relation, models[relation.id])
        for metric in islice(table.metrics(), 1 if declared else None):
            # A ratio's inputs must be its own table's, and not their namesakes.
            is_whole = all(table.holds(metrics.get(each.name)) for each in metric.inputs)
            if is_whole and not (declared and metric.measure and metric.measure.expr != "1"):
                metrics.setdefault(metric.name, metric)
        models[relation.id] = table.model
    project = replace(with_models(project, models), metrics=metrics)
    measures = (each.measure for each in metrics.values() if each.origin == "inferred")
    # A column's name settles gold, but only a table that says so can convict a query on grain.
    balances = [
        each
        for each in filter(None, measures)
        if each.non_additive_dimension and (own := relation_of(project, each))
        if _SAYS_SNAPSHOT.search(f"{own.name} {own.description}")
    ]
    return _with_income_term(with_balances(project, balances))


def unmeasured(project: Project) -> Iterator[tuple[Relation, list[Column]]]:
    """Each final table with the numbers that no metric reads, where it has any or has no metric."""
    read: dict[str, set[str]] = {}
    for measure in filter(None, (each.measure for each in project.metrics.values())):
        if relation := relation_of(project, measure):
            names = value_columns_in(measure.expr, project.dialect)
            # A converted amount stands for its twin.
            twins = filter(None, map(before_conversion, names))
            read.setdefault(relation.id, set()).update(names, twins)
    for relation in final_models(project):
        left = [c for c in figures_of(relation) if c.name not in read.get(relation.id, ())]
        if left or relation.id not in read:
            yield relation, left


def _with_income_term(project: Project) -> Project:
    """Where nothing is called revenue and several amounts could be, an agent should ask which."""
    texts = [each.term for each in project.conventions.ambiguous_terms] + list(project.metrics)
    for relation in project.visible:
        texts += [relation.name, relation.description, *relation.rules]
        texts += (f"{each.name} {each.description}" for each in relation.columns)
    if _INCOME in " ".join([*texts, *project.conventions.rules]).lower():
        return project
    by_currency: dict[tuple[str, ...], list[str]] = {}
    for metric in project.metrics.values():
        if metric.origin == "inferred" and _may_be_income(project, metric):
            by_currency.setdefault(metric.per, []).append(metric.name)
    readings = max(by_currency.values(), key=len, default=[])
    if len(readings) < 2:
        return project
    terms = (*project.conventions.ambiguous_terms, AmbiguousTerm(_INCOME, tuple(readings)))
    return replace(project, conventions=replace(project.conventions, ambiguous_terms=terms))


def _may_be_income(project: Project, metric: Metric) -> bool:
    measure = metric.measure
    relation = relation_of(project, measure) if measure else None
    if not (measure and relation and measure.time_dimension) or is_outranked(project, metric):
        return False
    noun = row_noun(relation)
    parts = set(stems(before_conversion(measure.expr) or measure.expr)) - set(stems(noun))
    return stem(noun) in _BRINGS_INCOME and bool(parts) and parts <= _MAY_BE_INCOME


def is_outranked(project: Project, metric: Metric) -> bool:
    """Whether it counts rows that a sister metric leaves out, and so is seldom what is wanted."""
    sister = f"{metric.name}_excluding_"
    return metric.origin == "inferred" and any(name.startswith(sister) for name in project.metrics)


def _countable(project: Project, relations: list[Relation]) -> list[Relation]:
    """One table for each kind of thing: events, then periodic tables, then those with no date.

    Among equals, those that others refer to come first.
    """
    parents = {link.parent for link in project.relationships}
    children = {link.child for link in project.relationships}
    events, periodic, undated = [], [], []
    for each in sorted(relations, key=lambda r: (r.id not in parents, not r.keys, len(r.name))):
        dated = with_calendar_dates(project, each).relation
        has_id = dated.column("id") or dated.column(f"{row_noun(each).replace(' ', '_')}_id")
        if snapshot_date(dated) and (balances_of(dated) or flows_of(dated)):
            periodic.append(each)
        if is_summary(dated) or not (each.keys or each.id in children or has_id):
            continue
        if event_dates(dated, False):
            events.append(each)
        elif row_noun(each) == noun_of(each.name) and (
            amounts_of(dated, row_noun(each)) or (has_id and each.keys) or each.id in parents
        ):
            undated.append(each)
    by_noun: dict[str, Relation] = {}
    for each in (*events, *periodic, *undated):
        by_noun.setdefault(row_noun(each), each)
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
        self._snapshot = snapshot_date(self._relation)
        if self._snapshot and (is_summary(self._relation) or not self._dates):
            self._dates = [self._snapshot]
        else:
            self._snapshot = None
        self._first = next(iter(self._dates), None)
        reached = reachable_dimensions(project, model.name).values()
        related = {relation.id, *(each.model.relation for each in reached)}
        nearby = [column for each in related for column in project.relations[each].columns]
        self._has_currencies = any(is_about_currency(column.name) for column in nearby)
        self._exclusions = exclusions_of(project, model, plural(self._row))

    def holds(self, metric: Metric | None) -> bool:
        return bool(metric and metric.measure and metric.measure.semantic_model == self.model.name)

    def metrics(self) -> Iterator[Metric]:
        """The plain row count comes first."""
        if self._snapshot:
            yield from self._periodic(self._snapshot)
            return
        things, first = plural(self._row), self._first
        if is_lasting(self._relation):
            yield from self._both(self._metric(f"new {things}" if first else things, "1", first))
            return
        yield from (counts := self._both(self._metric(things, "1", first)))
        for time in self._dates[1:_MOST_DATES]:
            yield from self._both(self._metric(things, "1", time))
        amounts = amounts_of(self._relation, self._noun)
        totals = ((each, self._total(each)) for each in amounts)
        found = ((column, total) for column, total in totals if total)
        for rank, (column, total) in enumerate(islice(found, _MOST_AMOUNTS)):
            yield from (sums := self._both(total))
            if rank == 0 and first and not self._is_line and not is_quantity(column):
                yield self._average(sums[-1], counts[-1])
        for entity in () if self._is_line else self.model.entities:
            if entity.type == "foreign":
                phrase = f"{plural(self._parent_noun(entity.name))} with {things}"
                yield from self._both(self._metric(phrase, entity.expr, first, "count_distinct"))

    def _periodic(self, time: Column) -> Iterator[Metric]:
        self.model, name = dated_by(self._project, self.model, time, self._lookups.get(time.name))
        is_monthly = "month" in f"{time.name} {self._relation.name}" and "day" not in time.name
        kept = (
            replace(each, granularity="month") if each.name == name and is_monthly else each
            for each in self.model.dimensions
            # Its flags describe a row's place in the series, by which nobody splits a figure.
            if not is_named_as_flag(each.name) and "_is_" not in each.name
        )
        self.model = replace(self.model, dimensions=tuple(kept))
        # It has no column for the currencies of the rows that it was totalled from.
        sources = (c for each in ancestors(self._project, self._relation) for c in each.columns)
        self._has_currencies |= any(is_about_currency(each.name) for each in sources)
        for column in balances_of(self._relation)[:_MOST_AMOUNTS]:
            total = self._total(column, humanise(column.name.removeprefix("month_")))
            if total and total.measure:
                yield replace(total, measure=as_balance(total.measure))
        yield from self._active(time)
        for column in flows_of(self._relation)[:_MOST_AMOUNTS]:
            said = [
                word for word in words(column.name) if word not in ("total", "daily", "monthly")
            ]
            if total := self._total(column, f"total {humanise(' '.join(said))}"):
                yield total

    def _active(self, time: Column) -> Iterator[Metric]:
        """How many of the things that it follows were active, where a description says when."""
        flag = self._relation.column("is_active")
        keys = (set(key.columns) for key in self._relation.keys if len(key.columns) == 2)
        name = next((min(each - {time.name}) for each in keys if time.name in each), "")
        thing = self._relation.column(name)
        if flag and flag.description and flag.family == "boolean" and thing:
            counted, is_active = (column_expression(self._project, each) for each in (thing, flag))
            phrase = f"active {plural(noun_of(thing.name))}"
            metric = self._metric(phrase, counted, time, "count_distinct")
            measure = metric.measure and as_balance(metric.measure)
            yield replace(metric, measure=measure, filters=(f"{is_active} = true",), description="")

    def _parent_noun(self, entity: str) -> str:
        noun = noun_of(entity)
        for model in models_by_entity(self._project).get(entity, ()):
            noun = as_lines(noun, self._project.relations[model.relation])
        return noun

    def _total(self, column: Column, phrase: str = "") -> Metric | None:
        per = self._currency(column)
        if per is None or is_inherited(self._project, self._relation, column):
            return None
        phrase = phrase or total_phrase(column, self._noun, self._has_currencies)
        metric = self._metric(phrase, column_expression(self._project, column), self._first)
        return replace(
            metric,
            per=per,
            mistakes=tuple(mistakes_of(self._project, self._relation, column)),
            clarification=_joined(unit_note(self._relation, column), metric.clarification),
        )

    def _average(self, total: Metric, count: Metric) -> Metric:
        amount = re.sub(r"^(total|sum of) ", "", total.phrases[0])
        amount = re.sub(r"total\Bs\b", "total", amount)
        is_owned = head(self._row) in amount
        phrase = f"average {amount}" if is_owned else f"average {amount} per {self._row}"
        return replace(
            total,
            name=f"average_{re.sub(r'^(total|sum_of)_', '', total.name)}",
            type="ratio",
            label=capitalised(phrase),
            phrases=(phrase,),
            measure=None,
            filters=(),
            mistakes=(),
            inputs=(MetricInput(total.name), MetricInput(count.name)),
        )

    def _both(self, metric: Metric) -> list[Metric]:
        """The metric of all rows, then any sister that leaves out those that were never real."""
        if not self._exclusions or metric.measure is None:
            return [metric]
        name = f"{metric.name}_excluding_{'_and_'.join(each.quality for each in self._exclusions)}"
        note = f"excluding {' and '.join(each.things for each in self._exclusions)}"
        sister = replace(
            metric,
            name=name,
            label=f"{metric.label}, {note}",
            description=f"Only for a question that says {note}.",
            measure=replace(metric.measure, name=name),
            filters=tuple(each.condition for each in self._exclusions),
            clarification=_joined(metric.clarification, note),
        )
        plain = replace(metric, clarification=_joined(metric.clarification, NO_EXCLUSIONS))
        return [plain, sister]

    def _currency(self, amount: Column) -> tuple[str, ...] | None:
        """The dimension that keeps its currencies apart. None where one is needed and missing."""
        if is_quantity(amount) or names_currency(amount):
            return ()
        own = [
            each.name
            for each in self.model.dimensions
            if each.name == amount.currency_column
            or (not amount.currency_column and CURRENCY_COLUMN.fullmatch(each.name))
        ]
        # Of several, `loan_amount` is in `loan_currency`, and a bare `amount` in `currency`.
        owner = amount.name.rpartition("_")[0]
        named = [name for name in own if name.partition("currency")[0].rstrip("_") == owner]
        if len(found := named or own) == 1 or "currency" in found:
            return (f"{self.model.primary_entity}__{'currency' if found[1:] else found[0]}",)
        is_said = amount.currency_column or _SAYS_CURRENCY.search(amount.description)
        return None if own or self._has_currencies or is_said else ()

    def _metric(self, phrase: str, expr: str, time: Column | None, agg: str = "sum") -> Metric:
        dimension, note, label = None, "", phrase
        if time:
            lookup = self._lookups.get(time.name)
            self.model, dimension = dated_by(self._project, self.model, time, lookup)
            date = date_name(self._relation, time)
            is_evident = is_only_date(self._relation, time) or is_own_date(self._relation, time)
            note = (
                "" if time is self._first and (is_evident or self._snapshot) else f"going by {date}"
            )
            label = phrase if time is self._first else f"{phrase} by {date}"
        name = "_".join(
            word for word in words(label) if word not in ("the", "in", "converted", "to")
        )
        is_rows = expr == "1" and stems(label) == stems(self._row)
        name = f"{'_'.join(words(self._row))}_count" if is_rows else name
        rows = "rows" if self._snapshot else plural(self._row)
        return Metric(
            name=name,
            type="simple",
            label=capitalised(label),
            description=f"All {rows} count, of any status, unless the question narrows them.",
            measure=Measure(name, self.model.name, agg, expr, dimension),
            phrases=(phrase,),
            tags=self._relation.tags,
            path=self._relation.path,
            origin="inferred",
            clarification=note,
        )


def _joined(*notes: str) -> str:
    return " and ".join(filter(None, notes))
