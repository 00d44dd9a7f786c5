"""Where in the agent's SQL it departs from gold: the clause at fault, or the gap for one."""

from collections.abc import Iterable, Iterator, Sequence

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.verdict import Cause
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
    sql: str, gold: Gold, project: Project, cause: Cause | None, harmless: Iterable[str] = ()
) -> tuple[Span, ...]:
    """`harmless` is as for `find_differences`. A mistake that is the `cause` is all the fault."""
    try:
        ours, golds = (analyse_effects(each, project).measures for each in (sql, gold.sql))
    except QueryError:
        return ()
    marker = Marker(sql, project.dialect)
    if reads_other_tables(sql, gold.sql, project):
        # Another table has other columns, so every condition would seem to differ.
        return _in_order(marker.table(each.node, each.own_relations) for each in ours)
    found = between(sql, gold.sql, project) or ()
    if mistake := next((e for e in gold.mistakes if cause and e.name == cause.name), None):
        made = {each.topic for each in between(mistake.sql, gold.sql, project) or ()}
        faults = [each for each in found if each.topic in made]
    else:
        idle = idle_topics(sql, gold.sql, project, harmless)
        faults = [each for each in found if not each.is_slight and each.topic not in idle]
    return _in_order(span for each in faults for span in _places(each, golds, marker))


def _in_order(spans: Iterable[Span | None]) -> tuple[Span, ...]:
    return tuple(sorted({each for each in spans if each}))


def _places(
    difference: Difference, golds: Sequence[Measure], marker: Marker
) -> Iterator[Span | None]:
    actual, wanted, topic = difference.actual, difference.wanted, difference.topic
    if actual is None:
        return
    if difference.kind == "measure" or wanted is None:
        yield marker.clause(actual.node)
        return
    column = topic if isinstance(topic, tuple) else None
    tests = actual.filters.tests(column) if column else _wrong_dates(topic, actual, wanted)
    others = [each for each in golds if each.own_relations == wanted.own_relations]
    if tests:
        yield from (marker.clause(each.node) for each in tests)
    elif column and not all(each.filters.tests(column) for each in others):
        # It belongs to one aggregate: in the `where` it would cut the others down too.
        yield marker.clause(actual.node)
    else:
        yield marker.gap(actual.node, actual.own_relations, column[0] if column else None)


def _wrong_dates(topic: object, actual: Measure, wanted: Measure) -> list[Term]:
    if topic == "snapshot":
        return [each.condition for each in actual.filters.picks[:1]]
    ours, gold = period_of(actual), period_of(wanted)
    if ours and gold and topic == "days":
        # Where both take the last day of a period, its start changes nothing.
        is_closing = all(any(e.greatest for e in m.filters.picks) for m in (actual, wanted))
        return ours.tests_against([(ours.first if is_closing else gold.first, gold.last)])
    return list(ours.tests) if ours else []
