"""Whether a query that gives gold's result must do so on any rows, and if not, why."""

from collections.abc import Iterable, Iterator, Sequence

from ledgerbench_adapter.grading.definitional.differences import between, counts_rows
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.effects import Measure, analyse_effects
from ledgerbench_adapter.sql.effects.filters import column_of, name_of
from ledgerbench_adapter.sql.effects.terms import ColumnKey, Term
from ledgerbench_adapter.sql.effects.translate import is_link

_MAX_WEAKNESSES = 4
_MAX_PARENTS = 3


def has_same_facts(sql: str, gold_sql: str, project: Project, dates_agree: bool = False) -> bool:
    """Whether both take the same values of the same rows, so that no data can tell them apart.

    With `dates_agree`, the columns that they date rows by are taken to hold the same days.
    """
    found = between(sql, gold_sql, project)
    if found is None or any(each.topic != "date" or not dates_agree for each in found):
        return False
    ours, gold = (analyse_effects(each, project) for each in (sql, gold_sql))
    if ours.is_opaque or ours.zone != gold.zone or not gold.groups <= ours.groups:
        return False
    mine, wanted = ({_facts(m, dates_agree) for m in each.measures} for each in (ours, gold))
    return wanted <= mine


def weaknesses(sql: str, gold_sql: str, project: Project) -> tuple[str, ...]:
    """The differences that some rows, allowed by the project's keys, would bring to light."""
    found = between(sql, gold_sql, project)
    if found is None:
        return ()
    effects, gold = analyse_effects(sql, project), analyse_effects(gold_sql, project).measures
    ours = effects.measures
    # Another table may hold the same amounts under other names.
    is_same_table = {r for m in ours for r in m.own_relations} == {
        r for m in gold for r in m.own_relations
    }
    # Of a snapshot, only the day that is taken matters.
    ends = {each.last for m in (*ours, *gold) for each in m.bounds}
    is_same_day = len(ends) == 1 and any(each.filters.picks for each in gold)
    phrases = [
        each.phrase
        for each in found
        if not each.is_slight
        and (each.kind != "measure" or (is_same_table and each.topic == "measure"))
        and not (each.topic == "days" and is_same_day)
    ]
    phrases += [*_childless(ours, gold), *_unrelated(effects.links, gold, project)]
    return tuple(dict.fromkeys(phrases))[:_MAX_WEAKNESSES]


def _childless(ours: Sequence[Measure], gold: Sequence[Measure]) -> Iterator[str]:
    """Gold counts a table's rows, and the query only those that another table points at."""
    for wanted in filter(counts_rows, gold):
        counts = [each for each in ours if each.counts and each.role == wanted.role]
        others = [_must_hold_a_row(each, wanted) for each in counts]
        if others and all(others):
            own, other = (
                name_of(wanted.project, (min(each), ""))
                for each in (wanted.own_relations, others[0])
            )
            yield f"misses a row of {own} that has none in {other}"


def _must_hold_a_row(actual: Measure, wanted: Measure) -> set[str]:
    if actual.own_relations != wanted.own_relations:
        is_by_reference = actual.distinct and not counts_rows(actual)
        return set(actual.own_relations - wanted.relations) if is_by_reference else set()
    links = actual.project.relationships
    children = {each.child for each in links if each.parent in wanted.own_relations}
    return (_matched(actual) & children) - wanted.relations


def _unrelated(links: Iterable[Term], gold: Sequence[Measure], project: Project) -> Iterator[str]:
    """Joins of two columns that the project declares to be the ids of different things."""
    ids = {(each.parent, each.parent_column) for each in project.relationships}
    accepted = {_paired(each) for measure in gold for each in measure.conditions if is_link(each)}
    for link in filter(is_link, links):
        things = _identified(link, project)
        if len(things) == 2 and things <= ids and _paired(link) not in accepted:
            first, second = sorted(name_of(project, key) for key in _paired(link))[:2]
            yield f"joins {first} to {second}, which are ids of different things"


def _facts(measure: Measure, dates_agree: bool) -> tuple[object, ...]:
    """What `between` has no words for: joins, arithmetic, and the edges of a period."""
    project, filters = measure.project, measure.filters
    days = {
        (dates_agree or each.column, each.stretches, each.cut, each.zone)
        if each.decided and not each.shifted
        else tuple(map(_shape, each.tests))
        for each in measure.bounds
    }
    tested = set(filters.columns) - {each.column for each in measure.bounds}
    tests = {(key, _values_kept(measure, key)) for key in tested}
    links = filter(is_link, measure.conditions)
    pairings = {_paired(each) for each in links if len(_identified(each, project)) > 1}
    crossed = {
        _shape(each)
        for each in measure.conditions
        if not is_link(each) and (len(each.value_fields()) > 1 or each.has("aggregate"))
    }
    # An inner join drops the rows that point at nothing, unless a filter does so anyway.
    sure = {e.parent for e in project.relationships if _is_filled(e.child, e.child_column, project)}
    needed = _matched(measure) - measure.own_relations - sure - {key[0] for key in tested}
    values = () if counts_rows(measure) else tuple(map(_shape, measure.values))
    return measure.relations, values, frozenset({*days, *tests, *pairings, *crossed, *needed})


def _values_kept(measure: Measure, key: ColumnKey) -> frozenset[object]:
    """Where the column's values are not all known, the constants that it is compared with."""
    column, filters = column_of(measure.project, key), measure.filters
    is_listed = column.accepted_values or column.is_flag
    return frozenset(filters.kept(key) if is_listed else filters.constants(key))


def _is_filled(relation: str, column: str, project: Project) -> bool:
    return column_of(project, (relation, column)).not_null


def _matched(measure: Measure) -> set[str]:
    """The tables in which a join must find a row."""
    return {f.relation for each in measure.conditions if each.op == "matched" for f in each.fields}


def _shape(term: Term) -> tuple[object, ...]:
    """The same for one expression in two queries."""
    if term.op in ("optional", "cast"):
        return _shape(term.args[-1])
    value = term.value.key if term.op == "field" else term.op == "constant" and str(term.value)
    return term.op, value, *map(_shape, term.args)


def _paired(link: Term) -> frozenset[ColumnKey]:
    return frozenset(field.key for field in link.value_fields())


def _identified(link: Term, project: Project) -> set[ColumnKey]:
    """The columns that a join holds equal, each followed up to the key that it points at."""
    parents = {
        (each.child, each.child_column): (each.parent, each.parent_column)
        for each in project.relationships
    }
    keys = set(_paired(link))
    for _ in range(_MAX_PARENTS):
        keys = {parents.get(key, key) for key in keys}
    return keys
