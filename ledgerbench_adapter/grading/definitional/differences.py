"""How an agent's SQL differs from gold's, for a wrong number that no known mistake explains."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.verdict import Cause
from ledgerbench_adapter.grading.showing import clip
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.effects import Measure, analyse_effects
from ledgerbench_adapter.sql.effects.filters import OTHER, name_of, show_value
from ledgerbench_adapter.sql.effects.terms import ColumnKey
from ledgerbench_adapter.sql.parse import parse_query

# A wrong answer is graded again once mistakes have been tried, long after its tree is gone.
_ANSWERS_REMEMBERED = 65_536
_MAX_DIFFERENCES = 8
_MAX_VALUES = 4
# The most basic difference first: the others may follow from it.
_CAUSES = {
    "table": Cause(name="differs_in_table", says="reads other tables than the metric does"),
    "measure": Cause(name="differs_in_measure", says="measures something other than the metric"),
    "filters": Cause(name="differs_in_filters", says="keeps other rows than the metric does"),
    "period": Cause(name="differs_in_period", says="covers other days than the question means"),
}


@dataclass(frozen=True)
class Differences:
    phrases: tuple[str, ...] = ()
    """Their subject is the agent's SQL: "keeps loans.status 'void', which gold leaves out"."""
    cause: Cause | None = None


@lru_cache(maxsize=_ANSWERS_REMEMBERED)
def find_differences(sql: str, gold_sql: str, project: Project) -> Differences:
    """Finds none where either query is not understood."""
    try:
        ours, gold = analyse_effects(sql, project).measures, _gold_measures(gold_sql, project)
    except QueryError:
        return Differences()
    found = dict(_compare(ours, gold))
    if any("avg" in each.functions for each in ours):
        found = {text: kind for text, kind in found.items() if "does not divide" not in text}
    kinds = {"table"} if reads_other_tables(sql, gold_sql, project) else set(found.values())
    cause = next((cause for kind, cause in _CAUSES.items() if kind in kinds), None)
    return Differences(tuple(found)[:_MAX_DIFFERENCES], cause)


@lru_cache(maxsize=_ANSWERS_REMEMBERED)
def reads_other_tables(sql: str, gold_sql: str, project: Project) -> bool:
    """Whether `sql` reads none of the tables that gold measures."""
    try:
        read = {relation.id for relation in parse_query(sql, project).relations}
        measures = _gold_measures(gold_sql, project)
    except QueryError:
        return False
    measured = {relation for measure in measures for relation in measure.own_relations}
    return bool(measured) and measured.isdisjoint(read)


@lru_cache(maxsize=1_024)
def _gold_measures(gold_sql: str, project: Project) -> Sequence[Measure]:
    """Kept apart from the answers, which would push gold out before its next turn."""
    return analyse_effects(gold_sql, project).measures


def _compare(ours: Sequence[Measure], gold: Sequence[Measure]) -> Iterator[tuple[str, str]]:
    """Each phrase, with the part of the query that it is about."""
    unmatched = list(ours)
    for wanted in gold:
        if not unmatched:
            if not any(str(each) == str(wanted) and each.role == wanted.role for each in ours):
                yield f"does not {_verb(wanted)} {wanted}", "measure"
            continue
        actual = max(unmatched, key=lambda each: _likeness(each, wanted))
        unmatched.remove(actual)
        for kind, compare in (("measure", _measure), ("period", _period), ("filters", _filters)):
            yield from ((text, kind) for text in compare(actual, wanted))
    paired = {each.output for each in ours if each not in unmatched}
    if not any("avg" in each.functions for each in gold):
        for each in unmatched:
            if each.output in paired:
                yield f"also {_verb(each, 's')} {each}", "measure"


def _verb(measure: Measure, ending: str = "") -> str:
    if measure.role == "denominator":
        return f"divide{ending} by"
    return ("subtract" if measure.sign < 0 else "add") + ending


def _likeness(one: Measure, other: Measure) -> tuple[bool, ...]:
    return (
        one.role == other.role,
        one.sign == other.sign,
        one.columns == other.columns,
        one.own_relations == other.own_relations,
        one.counts == other.counts,
    )


def _measure(actual: Measure, wanted: Measure) -> Iterator[str]:
    both_count_rows = all(each.counts and not each.distinct for each in (actual, wanted))
    if both_count_rows and actual.own_relations == wanted.own_relations:
        return
    # A mean may be written as a sum over a count.
    pair = (actual, wanted)
    is_mean = any(a.functions == ("avg",) and b.role == "numerator" for a, b in (pair, pair[::-1]))
    if (actual.columns != wanted.columns) if is_mean else (_gist(actual) != _gist(wanted)):
        yield f"measures {actual}, where gold measures {wanted}"
    elif actual.sign != wanted.sign:
        yield f"{_verb(actual, 's')} {actual}, which gold {_verb(wanted, 's')}"


def _gist(measure: Measure) -> tuple[object, ...]:
    # An outer max or min over one row is how MetricFlow lines its inputs up.
    functions = set(measure.functions[:-1]) - {"max", "min"} | set(measure.functions[-1:])
    return set(measure.columns) or measure.own_relations, functions, measure.distinct


def _period(actual: Measure, wanted: Measure) -> Iterator[str]:
    ours, gold = (
        min(each.bounds, key=lambda b: b.column[0] not in each.own_relations, default=None)
        for each in (actual, wanted)
    )
    if ours and gold:
        names = [name_of(actual.project, each.column) for each in (ours, gold)]
        if names[0] != names[1]:
            yield f"dates rows by {names[0]}, where gold uses {names[1]}"
        if ours.decided and gold.decided and (ours.first, ours.last) != (gold.first, gold.last):
            yield f"covers {ours}, where gold covers {gold}"
        if ours.zone != gold.zone:
            yield f"takes days in {ours.zone or 'UTC'}, where gold uses {gold.zone or 'UTC'}"
    elif gold:
        yield f"sets no period, where gold covers {gold}"
    elif ours:
        yield f"covers {ours}, where gold sets no period"
    if wanted.filters.picks and not actual.filters.picks and not (ours and ours.first == ours.last):
        name = name_of(actual.project, wanted.filters.picks[0].field.key)
        yield f"takes every {name}, where gold takes one"
    for mine, theirs in zip(actual.filters.picks[:1], wanted.filters.picks, strict=False):
        if mine.greatest != theirs.greatest:
            ends = ("last", "first") if mine.greatest else ("first", "last")
            name = name_of(actual.project, mine.field.key)
            yield f"takes the {ends[0]} {name}, where gold takes the {ends[1]}"


def _filters(actual: Measure, wanted: Measure) -> Iterator[str]:
    dated = {each.column for measure in (actual, wanted) for each in measure.bounds}
    for key in sorted({*actual.filters.columns, *wanted.filters.columns} - dated):
        name = name_of(actual.project, key)
        values = [*actual.filters.domain(key), *wanted.filters.domain(key)]
        typed = [each for each in values if each != OTHER]
        if typed and not any(isinstance(each, str) for each in typed):
            values = typed
        kept, dropped = _disagreements(actual, wanted, key, list(dict.fromkeys(values)))
        if not kept and not dropped and OTHER in values:
            kept, dropped = _disagreements(actual, wanted, key, [None])
        if (kept or dropped) and not all(isinstance(v, str | bool | None) for v in kept + dropped):
            yield f"{_condition(actual, key, name)}, where gold {_condition(wanted, key, name)}"
            continue
        if kept:
            yield f"keeps {name} {_listed(kept)}, which gold leaves out"
        if dropped:
            yield f"leaves out {name} {_listed(dropped)}, which gold keeps"


def _disagreements(
    actual: Measure, wanted: Measure, key: ColumnKey, values: list[Any]
) -> tuple[list[Any], list[Any]]:
    verdicts = [
        (v, actual.filters.admits({key: v}), wanted.filters.admits({key: v})) for v in values
    ]
    return (
        [value for value, ours, gold in verdicts if ours and gold is False],
        [value for value, ours, gold in verdicts if gold and ours is False],
    )


def _condition(measure: Measure, key: ColumnKey, name: str) -> str:
    nodes = [each.node for each in measure.filters.tests(key) if each.node]
    if not nodes:
        return f"sets no limit on {name}"
    return f"requires {clip(' and '.join(dict.fromkeys(each.sql() for each in nodes)))}"


def _listed(values: list[Any]) -> str:
    return ", ".join(map(show_value, values[:_MAX_VALUES])) + ", …" * (len(values) > _MAX_VALUES)
