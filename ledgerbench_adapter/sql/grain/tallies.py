"""Counts of a parent's children, which can make a join to those children harmless.

A parent with one child is not repeated. Nor is an amount that is divided among the children:
their shares add up to what one of them would carry alone.
"""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from ledgerbench_adapter.sql.grain.facts import Closure, Fact, Facts, imply
from ledgerbench_adapter.sql.grain.scope import Scope
from ledgerbench_adapter.sql.grain.tables import Rows
from ledgerbench_adapter.sql.grain.values import Source, Term, Terms
from ledgerbench_adapter.sql.grain.variables import Tally, Variable, one_group, origin_of
from ledgerbench_adapter.sql.plan import QueryPlan, conjuncts


def tally_of_window(partition: Sequence[Variable], label: str, scope: Scope) -> Tally:
    tally = Tally(label, (*one_group(partition), *scope.run), row=scope.rows.same)
    imply((tally.single, *tally.group), scope.rows.same)
    return tally


def tally_of_relation(keys: Sequence[Variable], label: str, inside: Scope) -> Tally | None:
    """For a count of all the rows of one stored relation that have some values."""
    select, rows = inside.select, inside.rows
    if not select or not _reads_one_whole_table(select, inside.analysis.plan):
        return None
    relation, columns = rows.units[0].relation, rows.units[0].columns
    if not relation or not columns:
        return None
    names = {value.variable: name for name, value in columns.seen.items()}
    if not all(key in names for key in keys):
        return None
    values = {names[key]: key for key in keys}
    where = select.args.get("where")
    for part in conjuncts(where.this) if where else ():
        operands = (part.this, part.expression) if isinstance(part, exp.EQ) else ()
        sides = [inside.value(each).variable for each in operands]
        own = [names[each] for each in sides if each in names]
        outer = [each.imported[0] for each in sides if each.imported]
        if len(own) != 1 or len(outer) != 1:
            return None
        values[own[0]] = outer[0]
    if not values:
        return None
    tally = Tally(label, one_group(list(values.values())), relation.id, values)
    inside.analysis.tallies.append(tally)
    return tally


def assume_only_children(scope: Scope) -> None:
    """Where a count is 1, two rows with the values that it was taken for are one row."""
    for tally in scope.analysis.tallies:
        for premises, row in _counted_rows(tally, scope.rows):
            imply((tally.single, *premises), row)


def shared_out(terms: Terms, divisor: exp.Expr, scope: Scope) -> Terms:
    while isinstance(divisor, exp.Paren | exp.Cast | exp.Nullif):
        divisor = divisor.this
    tally = scope.value(divisor).variable.unpadded().tally
    return tuple(t._replace(shares=(*t.shares, tally)) for t in terms) if tally else terms


def as_if_alone(term: Term, source: Source, rows: Rows) -> Iterator[Fact]:
    """For each way in which `term` divides `source` among some rows: one row carries it all."""
    for tally in term.shares:
        # A group with several parents in it gives a weighted average, and not their total.
        shared = Closure((*tally.group, *term.given))
        if source.label != tally.label and (shared.covers(source.own) or shared.covers(source.row)):
            for premises, row in _counted_rows(tally, rows):
                alone = Fact()
                imply((alone, *premises), row)
                yield alone


def _reads_one_whole_table(select: exp.Select, plan: QueryPlan) -> bool:
    source, group = select.args.get("from_"), select.args.get("group")
    if not source or not isinstance(source.this, exp.Table):
        return False
    clauses = {name for node in (select, source.this) for name, part in node.args.items() if part}
    keys = group.iter_expressions() if group else ()
    return (
        plan.relation_of(source.this) is not None
        and clauses.isdisjoint(("joins", "laterals", "sample", "pivots", "when", "version"))
        and all(isinstance(each, exp.Column) for each in keys)
    )


def _counted_rows(tally: Tally, rows: Rows) -> Iterator[tuple[Facts, Fact]]:
    """Each reading of the counted rows: "both are in one counted group", and "both are one"."""
    if tally.row:
        yield tally.group, tally.row
    for unit in rows.units:
        if not unit.relation or unit.relation.id != tally.relation_id or not unit.columns:
            continue
        premises: list[Fact] = []
        for name, value in tally.values.items():
            own = unit.columns.seen.get(name)
            guard = _where_equal(own.variable, value) if own else None
            if own is None or guard is None:
                break
            premises += (own.variable.same, own.variable.filled)
            premises += (fact for fact in guard if fact not in unit.given)
        else:
            yield tuple(premises), unit.row[0]


def _where_equal(start: Variable, end: Variable) -> Facts | None:
    """What must hold for a chain of equalities to link two variables. None if there is none."""
    end, guard = origin_of(end)
    guards, pending = {start: guard}, [start]
    for variable in pending:
        for other, needed in variable.equals:
            if other not in guards:
                guards[other] = guards[variable] + needed
                pending.append(other)
    return guards.get(end)
