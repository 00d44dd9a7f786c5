"""UNION, INTERSECT and EXCEPT."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal, InvalidOperation
from itertools import combinations, product

from sqlglot import exp

from ledgerbench_adapter.sql.grain.facts import NULL, Bound, Fact, Facts, Variable, constant, imply
from ledgerbench_adapter.sql.grain.grouping import distinct
from ledgerbench_adapter.sql.grain.scalars import moment_of
from ledgerbench_adapter.sql.grain.scope import Scope
from ledgerbench_adapter.sql.grain.sources import all_differ
from ledgerbench_adapter.sql.grain.values import (
    Columns,
    NotUnderstoodError,
    Rows,
    Source,
    Table,
    Terms,
    Unit,
    Value,
    either,
    gather,
    notes_of,
)
from ledgerbench_adapter.sql.plan import QueryPlan, operands

# Branches are compared in pairs, each named by its position.
Pairs = set[tuple[int, int]]
_MAX_COMPARED = 40
_NEGATIONS = (exp.Not, exp.Is, exp.Except, exp.Neg)
Point = Decimal | datetime


def read_set_operation(node: exp.SetOperation, scope: Scope) -> Table:
    tables = [scope.analysis.read_query(each, scope) for each in operands(node)]
    if any(table.columns.is_open for table in tables):
        raise NotUnderstoodError(f"{node.key.upper()} covers columns that are not known")
    if isinstance(node, exp.Union):
        by_name = bool(node.args.get("by_name"))
        overlapping = set() if node.args.get("distinct") else _overlapping(tables, by_name)
        if overlapping and _has_complement(operands(node), scope):
            overlapping = set()
        table = _stack(tables, by_name, overlapping, scope)
    else:
        left, right = tables
        notes = gather(right.rows.notes, *(notes_of(each.columns.values()) for each in tables))
        table = Table(left.rows.filtered(notes), left.columns)
    return distinct(table, scope) if node.args.get("distinct") else table


def _stack(tables: Sequence[Table], by_name: bool, overlapping: Pairs, scope: Scope) -> Table:
    row, one_branch = Fact(), Fact()
    imply((row,), one_branch)
    # Each says "both rows come from this branch".
    branches = [Fact() for _ in tables]
    for branch, table in zip(branches, tables, strict=True):
        imply((branch, table.rows.same), row)
    imply((row,), *(table.rows.same for table in tables))
    named = []
    for name, values in _aligned(tables, by_name):
        value = _stack_column(name, values, tables, branches)
        imply((row, *scope.run), value.variable.same)
        if all_differ([each.variable.literal for each in values]):
            imply((value.variable.same, *(table.rows.same for table in tables)), row)
            imply((value.variable.same,), one_branch)
        elif len(tables) <= _MAX_COMPARED and _tells_branches_apart([v.variable for v in values]):
            known = (value.variable.same, value.variable.filled)
            imply((*known, *(table.rows.same for table in tables)), row)
            imply(known, one_branch)
        if all(each.variable.snapshot for each in values):
            # Rows of one snapshot may be added, whichever branches they come from.
            imply((value.variable.same,), one_branch)
        value = value._replace(terms=_mark_overlaps(value, values, overlapping, one_branch))
        named.append((name, _mark_stacked_balances(value, values, one_branch, scope)))
    parts = [table.rows.provided(branch) for branch, table in zip(branches, tables, strict=True)]
    rows = Rows(
        row,
        gather(*(part.notes for part in parts)),
        (*(unit for part in parts for unit in part.units), Unit((row,))),
        tuple(link for part in parts for link in part.links),
    )
    return Table(rows, Columns.of(named))


def _has_complement(branches: Sequence[exp.Expr], scope: Scope) -> bool:
    """Whether a branch may leave out the rows of another, or take their amounts away again."""
    first, *others = (_negations(branch, scope.analysis.plan) for branch in branches)
    return any(each != first for each in others)


def _negations(branch: exp.Expr, plan: QueryPlan) -> set[exp.Expr]:
    found, followed, pending = set(), set(), [branch]
    while pending:
        for node in pending.pop().walk():
            is_anti = isinstance(node, exp.Join) and node.kind == "ANTI"
            if is_anti or isinstance(node, _NEGATIONS) or node.args.get("negate"):
                found.add(node)
            elif (cte := plan.cte_of(node)) and cte not in followed:
                followed.add(cte)
                pending.append(cte.body)
    return found


def _overlapping(tables: Sequence[Table], by_name: bool) -> Pairs:
    """The pairs of branches that show the same stored columns of what may be the same row."""
    if len(tables) > _MAX_COMPARED:
        return set()
    columns = [values for _, values in _aligned(tables, by_name)]
    shown = [[_labels(values[index]) for values in columns] for index in range(len(tables))]
    readings = [
        [
            (unit.relation.id, {name: value.variable for name, value in unit.columns.seen.items()})
            for unit in table.rows.units
            if unit.relation and unit.columns
        ]
        for table in tables
    ]
    return {
        (one, other)
        for one, other in combinations(range(len(tables)), 2)
        if shown[one] == shown[other]
        and not any(
            first[0] == second[0] and _rows_apart(first[1], second[1])
            for first, second in product(readings[one], readings[other])
        )
    }


def _labels(value: Value) -> tuple[str, ...]:
    """The stored columns that a value adds up. Empty where it is negated or shifted."""
    if value.variable.unpadded().made_by and not value.variable.temporal:
        return ()
    sources = (source for term in value.terms for source in term.sources)
    return tuple(each.label for each in sources if each.kind == "amount" and "." in each.label)


def _mark_overlaps(
    stacked: Value, values: Sequence[Value], pairs: Pairs, one_branch: Fact
) -> Terms:
    twice = {label for one, _ in pairs for label in _labels(values[one])}
    return tuple(
        term._replace(overlaps=(*term.overlaps, one_branch))
        if any(source.label in twice for source in term.sources)
        else term
        for term in stacked.terms
    )


def _mark_stacked_balances(
    stacked: Value, values: Sequence[Value], one_branch: Fact, scope: Scope
) -> Value:
    """Each branch may keep one snapshot of a balance, and yet not the same one."""
    labels = [{s.label for term in value.terms for s in term.snapshots} for value in values]
    if sum(map(len, labels)) == len(set().union(*labels)):
        return stacked
    says = "the branches of a UNION may hold different snapshots"
    imply((scope.analysis.doubt("not_understood", says),), one_branch)
    terms = tuple(
        term._replace(
            snapshots=tuple(s._replace(unions=(*s.unions, one_branch)) for s in term.snapshots)
        )
        for term in stacked.terms
    )
    return stacked._replace(terms=terms)


def _aligned(tables: Sequence[Table], by_name: bool) -> list[tuple[str, Sequence[Value]]]:
    if by_name:
        names = dict.fromkeys(name for table in tables for name in table.columns.names)
        missing = Value(constant(NULL), ())
        return [(n, [table.columns.get(n) or missing for table in tables]) for n in names]
    if len({len(table.columns.names) for table in tables}) > 1:
        raise NotUnderstoodError("the branches of a UNION differ in their number of columns")
    columns = zip(*(table.columns.values() for table in tables), strict=True)
    return list(zip(tables[0].columns.names, columns, strict=True))


def _stack_column(
    name: str, values: Sequence[Value], tables: Sequence[Table], branches: Sequence[Fact]
) -> Value:
    variable = Variable()
    variable.temporal = any(value.variable.temporal for value in values)
    if len({value.variable.grain for value in values}) == 1:
        variable.grain = values[0].variable.grain
    imply((value.variable.filled for value in values), variable.filled)
    terms = []
    for value, table, branch in zip(values, tables, branches, strict=True):
        imply((variable.same,), value.variable.same)
        imply((variable.filled,), value.variable.filled)
        imply((branch, value.variable.same), variable.same)
        own = (Source(name, (table.rows.same,), (table.rows.same,)),)
        terms += [
            term._replace(sources=term.sources or own, given=(*term.given, branch))
            for term in value.terms
        ]
    return Value(variable, either(tuple(terms)), notes_of(values))


# Whether two branches of a union can hold the same value, or the same stored row.


def _tells_branches_apart(variables: Sequence[Variable]) -> bool:
    """Whether two rows with one non-null value in a union's column come from one branch."""
    return all(
        _values_apart(one, other) or _keys_apart(one, other)
        for one, other in combinations((each.unpadded() for each in variables), 2)
    )


def _rows_apart(one: Mapping[str, Variable], other: Mapping[str, Variable]) -> bool:
    """Whether the filters on two readings of one relation let no row through both."""
    return any(_values_apart(one[name], other[name]) for name in one.keys() & other.keys())


def _keys_apart(one: Variable, other: Variable) -> bool:
    first, second = one.key_of, other.key_of
    if not (first and second and first.read and second.read and first.key == second.key):
        return False
    return _rows_apart(first.columns(), second.columns())


def _values_apart(one: Variable, other: Variable) -> bool:
    if _excludes(one, other) or _excludes(other, one):
        return True
    # Different years are different days.
    shared = one.steps.keys() & other.steps.keys()
    return any(_values_apart(one.steps[step], other.steps[step]) for step in shared)


def _excludes(one: Variable, other: Variable) -> bool:
    tests = [(values, among) for values, among, guard in other.listed if _holds(guard)]
    for values, among, guard in one.listed:
        if not among or not _holds(guard):
            continue
        if values == {NULL} and other.filled.known:
            return True
        for others, is_among in tests:
            if _all_differ(values, others) if is_among else values <= others:
                return True
    return any(
        _is_below(upper, lower)
        for upper in one.upper
        for lower in other.lower
        if _holds(upper.guard + lower.guard)
    )


def _all_differ(values: frozenset[str], others: frozenset[str]) -> bool:
    # A computed constant may equal anything, and 1 equals '1.0'.
    if any(value.startswith("(") for value in values | others):
        return False
    return {_meaning(each) for each in values}.isdisjoint(map(_meaning, others))


def _is_below(upper: Bound, lower: Bound) -> bool:
    end, start = upper.point, lower.point
    first, second = _meaning(end.literal or ""), _meaning(start.literal or "")
    if end is start or (end.literal is not None and first == second):
        return upper.strict or lower.strict
    if isinstance(first, Decimal) and isinstance(second, Decimal):
        # As text, '10' comes before '9'.
        return first < second and "'" not in f"{end.literal}{start.literal}"
    return isinstance(first, datetime) and isinstance(second, datetime) and first < second


def _meaning(literal: str) -> Point | str:
    try:
        number = Decimal(literal.strip("'"))
    except InvalidOperation:
        return moment_of(constant(literal)) or literal
    return number if number.is_finite() else literal


def _holds(guard: Facts) -> bool:
    return all(fact.known for fact in guard)
