"""Where in the agent's SQL it departs from gold: the clause at fault, or the gap for one."""

from collections.abc import Iterable, Iterator

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.grading.definitional.differences import (
    Difference,
    between,
    idle_topics,
    period_of,
    reads_other_tables,
)
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.effects import Measure, analyse_effects
from ledgerbench_adapter.sql.effects.terms import Term
from ledgerbench_adapter.sql.spans import Marker, Span


def find_marks(
    sql: str,
    gold_sql: str,
    project: Project,
    harmless: Iterable[str] = (),
    mistake_sql: str | None = None,
) -> tuple[Span, ...]:
    """`harmless` is as for `find_differences`. A mistake that gives the answer is all the fault."""
    try:
        ours = analyse_effects(sql, project).measures
    except QueryError:
        return ()
    marker = Marker(sql, project.dialect)
    if reads_other_tables(sql, gold_sql, project):
        # Another table has other columns, so every condition would seem to differ.
        return _in_order(marker.table(each.node, each.own_relations) for each in ours)
    found = between(sql, gold_sql, project) or ()
    if mistake_sql:
        made = {each.topic for each in between(mistake_sql, gold_sql, project) or ()}
        faults = [each for each in found if each.topic in made]
    else:
        idle = idle_topics(sql, gold_sql, project, harmless)
        faults = [each for each in found if not each.is_slight and each.topic not in idle]
    return _in_order(span for each in faults for span in _places(each, marker))


def _in_order(spans: Iterable[Span | None]) -> tuple[Span, ...]:
    return tuple(sorted({each for each in spans if each}))


def _places(difference: Difference, marker: Marker) -> Iterator[Span | None]:
    actual, wanted, topic = difference.actual, difference.wanted, difference.topic
    if actual is None:
        return
    if difference.kind == "measure" or wanted is None:
        yield marker.clause(actual.node)
        return
    if isinstance(topic, tuple):
        tests, tables = actual.filters.tests(topic), {topic[0]} & actual.relations
    else:
        tests, tables = _wrong_dates(topic, actual, wanted), set()
    yield from (marker.clause(each.node) for each in tests)
    if not tests:
        yield marker.gap(actual.node, tables or actual.own_relations)


def _wrong_dates(topic: object, actual: Measure, wanted: Measure) -> list[Term]:
    if topic == "snapshot":
        return [each.condition for each in actual.filters.picks[:1]]
    ours, gold = period_of(actual), period_of(wanted)
    if ours and gold and topic == "days":
        return ours.tests_against([(gold.first, gold.last)])
    return list(ours.tests) if ours else []
