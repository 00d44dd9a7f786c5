"""Plain questions that a simple agent can get right, which show that it works at all."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count, islice

from sqlglot import exp

from ledgerbench_adapter.english.nouns import is_participle, noun_of, plural
from ledgerbench_adapter.english.periods import Period
from ledgerbench_adapter.english.words import stem, stems
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.gold.expressions import column_sql
from ledgerbench_adapter.gold.references import reference_to
from ledgerbench_adapter.gold.related import qualified_column, table_of, within
from ledgerbench_adapter.mistakes.kind import Form, PeriodKind
from ledgerbench_adapter.project.dimensions import relation_of, time_dimension_of
from ledgerbench_adapter.project.expressions import (
    has_time_of_day,
    is_plain_name,
    shared_expression,
    uncast,
)
from ledgerbench_adapter.project.inferred import is_outranked
from ledgerbench_adapter.project.metrics import NO_EXCLUSIONS, Measure, Metric
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.project.tables import date_name, is_lasting
from ledgerbench_adapter.suite.choice import ranked
from ledgerbench_adapter.suite.periods import choose_period
from ledgerbench_adapter.suite.selection import in_turn
from ledgerbench_adapter.suite.slots import Candidate, Planning, Slot, sound_gold
from ledgerbench_adapter.suite.subjects import Subject, phrases_of
from ledgerbench_adapter.suite.topics import SHAPES, holds_own_currency, recipe_of
from ledgerbench_adapter.suite.traps.joins import plan_joins
from ledgerbench_adapter.suite.traps.mistakes import plan_mistakes
from ledgerbench_adapter.suite.wording import Ask
from ledgerbench_adapter.warehouse.overlap import together

_QUESTIONS_PER_METRIC = 5
_QUESTIONS_PER_TABLE = 3
_PLAIN_PERIODS: tuple[PeriodKind, ...] = ("month", "month", "month", "quarter", "year")


def plan_controls(planning: Planning, metric: Metric) -> list[Slot]:
    if is_outranked(planning.project, metric):
        return [Slot(metric.name, "control", 1, _on_metric(planning, metric))]
    if not _is_plain(planning.project, metric):
        return [Slot(metric.name, "control", 1, _unless_trapped(planning, metric), chance=0.1)]
    # Inferred metrics are many, and most are plain: their controls must not fill the suite.
    wanted = 1 if metric.origin == "inferred" else _QUESTIONS_PER_METRIC
    return [
        Slot(metric.name, "control", wanted, _on_metric(planning, metric)),
        *(Slot(metric.name, "control", 1, _on_metric(planning, metric, each)) for each in SHAPES),
    ]


def plan_row_counts(planning: Planning) -> Iterator[Slot]:
    """Counts of the events behind the metrics, for the many projects where no metric is plain."""
    project = planning.project
    named = {phrase for metric in project.metrics.values() for phrase in phrases_of(metric)}
    tables: dict[str, tuple[Relation, Column]] = {}
    own = (each for each in project.metrics.values() if each.origin != "inferred")
    dated = filter(None, (_plainly_dated(project, each) for each in own))
    # A row's first date is usually the one on which it came to be.
    for relation, time in sorted(dated, key=lambda found: found[0].columns.index(found[1])):
        tables.setdefault(relation.id, (relation, time))
    for relation, time in ranked(tables.values(), "tables", lambda found: found[0].id):
        things, note = _row_words(relation, time)
        is_event = not relation.semi_additive and not relation.history
        if is_event and named.isdisjoint((things, plural(noun_of(relation.name)))):
            candidates = _on_rows(planning, relation, time, things, note)
            yield Slot(
                relation.name, "control", _QUESTIONS_PER_TABLE, candidates, table=relation.name
            )


def _is_plain(project: Project, metric: Metric) -> bool:
    measure = metric.measure
    if metric.type != "simple" or measure is None or metric.filters or metric.mistakes:
        return False
    return (
        measure.agg in ("sum", "count", "average", "median", "min", "max")
        and (measure.expr == "1" or is_plain_name(measure.expr))
        and not measure.non_additive_dimension
        and not holds_own_currency(project, metric)
        and (_plainly_dated(project, metric) is not None or _is_by_calendar(project, measure))
    )


def _is_by_calendar(project: Project, measure: Measure) -> bool:
    """A date that is looked up in a date dimension holds no catch."""
    time = time_dimension_of(project, measure)
    tree = shared_expression(time.expr, project.dialect) if time else None
    return isinstance(tree, exp.Subquery)


def _plainly_dated(project: Project, metric: Metric) -> tuple[Relation, Column] | None:
    """The metric's table and time column, where agents see both and no time zone comes into it."""
    relation = relation_of(project, metric.measure) if metric.measure else None
    time = time_dimension_of(project, metric.measure) if metric.measure else None
    column = relation.column(uncast(time.expr)) if relation and time else None
    if relation is None or column is None or relation.hidden:
        return None
    if time and not is_plain_name(time.expr) and not column.is_temporal:
        return None
    is_timestamp = has_time_of_day(column.name, relation, project.dialect)
    return None if is_timestamp and project.conventions.reporting_timezone else (relation, column)


def _unless_trapped(planning: Planning, metric: Metric) -> Iterator[Candidate | None]:
    """A metric that no mistake changes is still asked for.

    The traps are tried afresh, on remembered results, so a limit or a selection changes nothing.
    """
    slots = [slot for plan in (plan_mistakes, plan_joins) for slot in plan(planning, metric)]
    tries = in_turn(filter(None, islice(slot.candidates, slot.patience)) for slot in slots)
    # Mostly one of the first will do.
    for candidates in (islice(tries, 1), islice(tries, 4), tries):
        if any(together(each.prove for each in candidates)):
            return
    yield from _on_metric(planning, metric)


def _on_metric(
    planning: Planning, metric: Metric, shape: Form | None = None
) -> Iterator[Candidate | None]:
    topic = planning.topic(metric)
    kinds = [kind for kind in _PLAIN_PERIODS if kind in topic.subject.period_kinds]
    axes = [axis for axis in topic.free_axes if axis.is_local]
    plain = topic.asks(f"{metric.name} control", kinds=kinds or None, axes=axes)
    for ask in topic.shaped(shape, kinds or None) if shape else plain:
        item = planning.answerable(metric.name, ask, recipe_of(metric, ask), "control")
        yield Candidate(item, partial(has_sound_gold, planning, item)) if item else None


def _on_rows(
    planning: Planning, relation: Relation, time: Column, things: str, note: str
) -> Iterator[Candidate | None]:
    project = planning.project
    moment = qualified_column(project, relation, time.name).sql(project.dialect)
    span = planning.profiler.span(relation, column_sql(relation, time.name, project.dialect))
    reference = reference_to(relation, project)
    for attempt in count():
        salt = f"{relation.name} rows {attempt}"
        period = span and choose_period(span, _PLAIN_PERIODS, project.conventions, salt)
        if not period:
            return
        days = within(project, relation, moment, Period(period.start, period.end))
        source = table_of(project, relation).replace(relation.sql_name, reference, 1)
        sql = f"SELECT COUNT(*) AS row_count FROM {source} WHERE {' AND '.join(days)}"
        ask = Ask(Subject((things,), "count"), period, note=note)
        recipe = Recipe(sql=sql)
        # The query is in this warehouse's dialect, so the id is not made from it.
        content = f"{time.name} {period.start} {period.end}"
        item = planning.item(relation.name, content, ask, "answer", trap="control", gold=recipe)
        yield Candidate(item, partial(has_sound_gold, planning, item)) if item else None


def _row_words(relation: Relation, time: Column) -> tuple[str, str]:
    """What is counted, and a note: a reader could take a metric's exclusions to apply here too."""
    things, event = plural(noun_of(relation.name)), re.sub(r"_(at|on)$", "", time.name)
    if is_lasting(relation):
        return f"new {things}", f"going by {date_name(relation, time)} and {NO_EXCLUSIONS}"
    if "_" not in event and is_participle(event) and stem(event) not in stems(things):
        return f"{things} {event}", NO_EXCLUSIONS
    if sum(each.is_temporal for each in relation.columns) == 1:
        return things, NO_EXCLUSIONS
    return things, f"going by {date_name(relation, time)} and {NO_EXCLUSIONS}"


def has_sound_gold(planning: Planning, item: Item) -> bool:
    return item.gold is not None and sound_gold(planning.gold, item.gold) is not None
