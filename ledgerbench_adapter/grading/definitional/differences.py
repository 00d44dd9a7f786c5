"""How one query differs from another: why a number is wrong, or may not stay right."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlglot import exp

from ledgerbench_adapter.english.phrasing import clip
from ledgerbench_adapter.english.words import roots
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.verdict import Cause
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.project.roles import event_of
from ledgerbench_adapter.project.tables import ancestors
from ledgerbench_adapter.sql.effects import Measure, analyse_effects
from ledgerbench_adapter.sql.effects.bounds import Bounds
from ledgerbench_adapter.sql.effects.filters import OTHER, column_of, name_of, show_value
from ledgerbench_adapter.sql.effects.terms import ColumnKey, Term
from ledgerbench_adapter.sql.effects.translate import is_link
from ledgerbench_adapter.sql.grain import check_grain
from ledgerbench_adapter.sql.parse import parse_query
from ledgerbench_adapter.sql.recent import per_query

_MAX_DIFFERENCES = 8
_MAX_VALUES = 4
# The most basic difference first: the others may follow from it.
_CAUSES = {
    "table": Cause(name="differs_in_table", says="reads other tables than the metric does"),
    "measure": Cause(name="differs_in_measure", says="measures something other than the metric"),
    "filters": Cause(name="differs_in_filters", says="keeps other rows than the metric does"),
    "period": Cause(name="differs_in_period", says="covers other days than the question means"),
}

_MAX_WEAKNESSES = 4
_MAX_PARENTS = 3


class Difference(NamedTuple):
    kind: str
    """One of `_CAUSES`."""
    topic: object
    """What it is about, such as a filter's column: the same whichever queries are compared."""
    phrase: str
    is_slight: bool = False
    """It seldom changes a result: no cause, and told only where nothing else differs."""
    actual: Measure | None = None
    """The part of the query that it lies in."""
    wanted: Measure | None = None


@dataclass(frozen=True)
class Differences:
    phrases: tuple[str, ...] = ()
    """Their subject is the agent's SQL: "keeps loans.status 'void', which gold leaves out"."""
    cause: Cause | None = None


def find_differences(
    sql: str, gold_sql: str, project: Project, harmless: Iterable[str] = (), is_empty: bool = False
) -> Differences:
    """Those that matter, the likeliest cause first. None where either query is not understood.

    `harmless` holds variants of gold that give gold's result. `is_empty` says that `sql` found
    no rows, which only a condition can bring about.
    """
    idle = idle_topics(sql, gold_sql, project, harmless)
    found = [each for each in between(sql, gold_sql, project) or () if each.topic not in idle]
    order = ["filters", "period", "measure"] if is_empty else list(_CAUSES)
    weighty = sorted((e for e in found if not e.is_slight), key=lambda e: order.index(e.kind))
    kinds = [each.kind for each in weighty]
    if reads_other_tables(sql, gold_sql, project):
        kinds.insert(len(kinds) if is_empty else 0, "table")
    told = [each.phrase for each in weighty]
    # No cause of its own: the grain axis names that.
    if not is_empty and _repeats_rows(sql, gold_sql, project):
        told.append("can take a row more than once")
    phrases = tuple(dict.fromkeys(told or (each.phrase for each in found)))
    return Differences(phrases[:_MAX_DIFFERENCES], _CAUSES[kinds[0]] if kinds else None)


def idle_topics(sql: str, gold_sql: str, project: Project, harmless: Iterable[str]) -> set[object]:
    """Where `sql` differs from gold just as a variant that gives gold's result does."""
    idle = {
        topic
        for variant in harmless
        if _shares_changes(sql, variant, gold_sql, project)
        for topic in _topics(variant, gold_sql, project)
    }
    # The number is wrong, so unless a join explains that, not all differences can be idle.
    leaves_none = _topics(sql, gold_sql, project) <= idle
    return set() if leaves_none and not _repeats_rows(sql, gold_sql, project) else idle


def commits(sql: str, mistake_sql: str, gold_sql: str, project: Project) -> bool | None:
    """Whether `sql` departs from gold in every way that the mistake does.

    None where the mistake makes no change that the analysis can see.
    """
    if between(sql, gold_sql, project) is None or between(mistake_sql, gold_sql, project) is None:
        return None
    wrong, right, ours = (_habits(each, gold_sql, project) for each in (mistake_sql, gold_sql, sql))
    if not wrong - right <= ours:
        return False
    if not _topics(mistake_sql, gold_sql, project):
        return True if wrong - right else None
    return _shares_changes(sql, mistake_sql, gold_sql, project)


def reads_other_tables(sql: str, gold_sql: str, project: Project) -> bool:
    """Whether `sql` reads none of the tables that gold measures."""
    try:
        read = {relation.id for relation in parse_query(sql, project).relations}
        measures = analyse_effects(gold_sql, project).measures
    except QueryError:
        return False
    measured = {relation for measure in measures for relation in measure.own_relations}
    return bool(measured) and measured.isdisjoint(read)


def _shares_changes(sql: str, variant: str, gold_sql: str, project: Project) -> bool:
    """Wherever `variant` differs from gold, `sql` does too, and agrees with `variant`."""
    changed = _topics(variant, gold_sql, project)
    return changed <= _topics(sql, gold_sql, project) - _topics(sql, variant, project, slight=False)


def _topics(sql: str, other: str, project: Project, slight: bool = True) -> set[object]:
    found = between(sql, other, project) or ()
    return {each.topic for each in found if slight or not each.is_slight}


@per_query
def _habits(sql: str, gold_sql: str, project: Project) -> frozenset[str]:
    """What changes a result and no measure: the tables read, repeated rows, and floats."""
    query = parse_query(sql, project)
    found = {each.id for each in query.relations}
    if _repeats_rows(sql, gold_sql, project):
        found.add("repeats")
    if any(each.to.is_type("float", "double") for each in query.tree.find_all(exp.Cast)):
        found.add("floats")
    return frozenset(found)


@per_query
def _repeats_rows(sql: str, gold_sql: str, project: Project) -> bool:
    try:
        findings = check_grain(parse_query(sql, project), gold_sql).findings
    except QueryError:
        return False
    return any(each.code in ("fan_out", "count_grain") for each in findings)


# Each mistake that fits an answer is compared with it, and with gold, several times.
@per_query
def between(sql: str, gold_sql: str, project: Project) -> Sequence[Difference] | None:
    try:
        ours, gold = (analyse_effects(each, project).measures for each in (sql, gold_sql))
    except QueryError:
        return None
    return tuple(_compare(ours, gold))


def _compare(ours: Sequence[Measure], gold: Sequence[Measure]) -> Iterator[Difference]:
    # A mean holds its own division.
    we_average, gold_averages = (any("avg" in m.functions for m in each) for each in (ours, gold))
    unmatched = list(ours)
    # The best pairs first, so that a part which is missing takes no other's partner.
    for wanted in sorted(gold, key=lambda each: _best_likeness(ours, each), reverse=True):
        if unmatched:
            actual = max(unmatched, key=lambda each: _likeness(each, wanted))
            unmatched.remove(actual)
            found = list(_measure(actual, wanted))
            # One branch of a union does not show which rows the whole keeps.
            if _parts_like(actual, ours) == _parts_like(wanted, gold):
                found += [*_period(actual, wanted), *_filters(actual, wanted)]
            yield from (each._replace(actual=actual, wanted=wanted) for each in found)
        elif not (we_average and wanted.role == "denominator") and not _parts_like(wanted, ours):
            phrase = f"does not {_verb(wanted)} {wanted}"
            yield Difference(
                "measure", str(wanted), phrase, actual=ours[0] if len(ours) == 1 else None
            )
    paired = {each.output for each in ours if each not in unmatched}
    for each in unmatched:
        if each.output in paired and not gold_averages and not _parts_like(each, gold):
            yield Difference("measure", str(each), f"also {_verb(each, 's')} {each}", actual=each)


def _parts_like(measure: Measure, among: Sequence[Measure]) -> int:
    """How many of one output's parts take the same thing in the same way."""
    way = str(measure), measure.sign, measure.role
    outputs = Counter(each.output for each in among if (str(each), each.sign, each.role) == way)
    return max(outputs.values(), default=0)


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


def _best_likeness(measures: Sequence[Measure], wanted: Measure) -> tuple[bool, ...]:
    return max((_likeness(each, wanted) for each in measures), default=())


def _measure(actual: Measure, wanted: Measure) -> Iterator[Difference]:
    pair = (actual, wanted)
    if all(map(counts_rows, pair)) and actual.own_relations == wanted.own_relations:
        return
    # A mean may be written as a sum over a count.
    is_mean = any(a.functions == ("avg",) and b.role == "numerator" for a, b in (pair, pair[::-1]))
    if (actual.columns != wanted.columns) if is_mean else (_gist(actual) != _gist(wanted)):
        if _gist(actual)[1:] != _gist(wanted)[1:] or not _are_joined(actual, wanted):
            phrase = f"measures {actual}, where gold measures {wanted}"
            yield Difference("measure", "measure", phrase)
    elif actual.sign != wanted.sign:
        phrase = f"{_verb(actual, 's')} {actual}, which gold {_verb(wanted, 's')}"
        yield Difference("measure", "sign", phrase)


def counts_rows(measure: Measure) -> bool:
    """A distinct count of a key does too."""
    if not measure.distinct:
        return measure.counts
    relations = filter(None, map(measure.project.relations.get, measure.own_relations))
    keys = [{(r.id, n) for n in key.columns} for r in relations for key in r.keys if not key.where]
    return measure.counts and set(measure.columns) in keys


def _are_joined(actual: Measure, wanted: Measure) -> bool:
    """Whether one of the queries holds the two measured columns equal."""
    return any(
        each.op == "eq" and {f.key for f in each.fields} == {*actual.columns, *wanted.columns}
        for each in (*actual.conditions, *wanted.conditions)
    )


def _gist(measure: Measure) -> tuple[object, ...]:
    # An outer max or min over one row is how MetricFlow lines its inputs up.
    functions = set(measure.functions[:-1]) - {"max", "min"} | set(measure.functions[-1:])
    return set(measure.columns) or measure.own_relations, functions, measure.distinct


def _period(actual: Measure, wanted: Measure) -> Iterator[Difference]:
    def differs(topic: str, phrase: str, is_slight: bool = False) -> Difference:
        return Difference("period", topic, phrase, is_slight)

    project = actual.project
    ours, gold = period_of(actual), period_of(wanted)
    if ours and gold:
        names = [name_of(project, each.column) for each in (ours, gold)]
        if names[0] != names[1]:
            phrase = f"dates rows by {names[0]}, where gold uses {names[1]}"
            yield differs("date", phrase, _name_one_event(*names))
        if ours.decided and gold.decided and (ours.first, ours.last) != (gold.first, gold.last):
            # A period that is not fixed, such as "last month", may well be gold's.
            is_slight = ours.relative or gold.relative
            yield differs("days", f"covers {ours}, where gold covers {gold}", is_slight)
        if ours.zone != gold.zone:
            phrase = f"takes days in {ours.zone or 'UTC'}, where gold uses {gold.zone or 'UTC'}"
            yield differs("zone", phrase)
    elif gold:
        yield differs("days", f"sets no period, where gold covers {gold}")
    elif ours and ours.decided:
        yield differs("days", f"covers {ours}, where gold sets no period")
    if wanted.filters.picks and not actual.filters.picks and not (ours and _may_be_one_day(ours)):
        name = name_of(project, wanted.filters.picks[0].field.key)
        yield differs("snapshot", f"takes every {name}, where gold takes one")
    for mine, theirs in zip(actual.filters.picks[:1], wanted.filters.picks, strict=False):
        if mine.greatest != theirs.greatest:
            ends = ("last", "first") if mine.greatest else ("first", "last")
            name = name_of(project, mine.field.key)
            yield differs("snapshot", f"takes the {ends[0]} {name}, where gold takes the {ends[1]}")


def period_of(measure: Measure) -> Bounds | None:
    return min(measure.bounds, key=lambda b: b.column[0] not in measure.own_relations, default=None)


def _may_be_one_day(bounds: Bounds) -> bool:
    if bounds.decided:
        return bounds.first == bounds.last
    return not all(each.op in ("lt", "lte") for each in bounds.tests)


def _name_one_event(first: str, second: str) -> bool:
    """As `loans.funded_at` and `loans.funding_date` do, or `loans.loan_date` and a child's copy."""
    tables, columns = zip(*(each.rsplit(".", 1) for each in (first, second)), strict=True)
    event, other = map(event_of, columns)
    # `created_at` is another event in each table.
    is_shared = tables[0] == tables[1] or any(event & set(roots(each)) for each in tables)
    return event == other and is_shared


def _filters(actual: Measure, wanted: Measure) -> Iterator[Difference]:
    dated = {each.column for measure in (actual, wanted) for each in measure.bounds}
    read = filter(None, map(actual.project.relations.get, actual.relations))
    upstream = {e.id for each in read for e in ancestors(actual.project, each)} - actual.relations
    for key in sorted({*actual.filters.columns, *wanted.filters.columns} - dated):
        # A model may have applied the filter when it was built.
        if key[0] in upstream:
            continue
        name = name_of(actual.project, key)
        values = [*actual.filters.domain(key), *wanted.filters.domain(key)]
        typed = [each for each in values if each != OTHER]
        if typed and not any(isinstance(each, str) for each in typed):
            values = typed
        kept, dropped = _disagreements(actual, wanted, key, list(dict.fromkeys(values)))
        # An aggregate skips the NULLs of its own column anyway.
        may_be_null = key not in actual.columns and not column_of(actual.project, key).not_null
        if not kept and not dropped and OTHER in values and may_be_null:
            kept, dropped = _disagreements(actual, wanted, key, [None])
        disputed, phrases = kept + dropped, []
        if OTHER in disputed or not all(isinstance(v, str | bool | None) for v in disputed):
            conditions = [_condition(each, key, name) for each in (actual, wanted)]
            phrases.append(", where gold ".join(conditions))
        else:
            phrases += [f"leaves out {name} {_listed(dropped)}, which gold keeps"] * bool(dropped)
            phrases += [f"keeps {name} {_listed(kept)}, which gold leaves out"] * bool(kept)
        yield from (Difference("filters", key, each, disputed == [None]) for each in phrases)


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
    tests = [_written(each, each.node, name) for each in measure.filters.tests(key) if each.node]
    if not tests:
        return f"sets no limit on {name}"
    return f"requires {clip(' and '.join(dict.fromkeys(tests)))}"


def _written(test: Term, node: exp.Expr, name: str) -> str:
    """A test of a bare column says the project's name for it, not a subquery's alias."""
    is_bare = [each.op for each in test.args if each.op != "constant"] == ["field"]
    if is_bare and len(list(node.find_all(exp.Column))) == 1:
        node = node.transform(lambda part: exp.var(name) if isinstance(part, exp.Column) else part)
    return node.sql()


def _listed(values: list[Any]) -> str:
    return ", ".join(map(show_value, values[:_MAX_VALUES])) + ", …" * (len(values) > _MAX_VALUES)


def has_same_facts(sql: str, gold_sql: str, project: Project, dates_agree: bool = False) -> bool:
    """Whether both take the same values of the same rows, so that no data can tell them apart.

    With `dates_agree`, the columns that they date rows by are taken to hold the same days.
    """
    if sql == gold_sql:
        return True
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
    joined = {_paired(each) for each in analyse_effects(gold_sql, project).links}
    own_links = (each for each in effects.links if _paired(each) not in joined)
    phrases += [*_childless(ours, gold), *_unrelated(own_links, gold, project)]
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
