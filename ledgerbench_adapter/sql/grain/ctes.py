"""CTEs. Each use needs variables of its own, or a self-join would seem to join a row to itself."""

from collections.abc import Callable
from dataclasses import replace

from sqlglot import exp

from ledgerbench_adapter.sql.grain.facts import Closure, Fact, determined_by, imply
from ledgerbench_adapter.sql.grain.grouping import distinct
from ledgerbench_adapter.sql.grain.scalars import moment_of
from ledgerbench_adapter.sql.grain.scope import Scope
from ledgerbench_adapter.sql.grain.sources import read_unknown
from ledgerbench_adapter.sql.grain.values import (
    Columns,
    NotUnderstoodError,
    Problem,
    Rows,
    Table,
    Term,
    Unit,
    Value,
    gather,
    note_of,
    single_unit,
    sourced,
)
from ledgerbench_adapter.sql.plan import Cte

# Above this, a CTE is summarised for its later uses rather than read again.
# Otherwise a chain in which each CTE uses the last one twice would take exponential time.
_MAX_WORK_TO_REREAD = 1_000


def define_ctes(node: exp.Expr, scope: Scope) -> Scope:
    for cte in scope.analysis.plan.ctes_defined(node):
        scope = replace(scope, ctes={**scope.ctes, cte: _define(cte, scope)}, known={})
    return scope


def _define(cte: Cte, scope: Scope) -> Callable[[], Table]:
    """Read the CTE now, so that a long chain needs no deep recursion."""
    analysis = scope.analysis
    before = analysis.work
    unused = [_read(cte, scope)]
    cost, analysis.work = analysis.work - before, before
    summary = None
    if cost > _MAX_WORK_TO_REREAD and cte.uses > 1:
        summary = _summarise(unused[0], scope)

    def use() -> Table:
        if unused:
            analysis.work += cost
            return unused.pop()
        if summary:
            analysis.work += _MAX_WORK_TO_REREAD
            return summary()
        return _read(cte, scope)

    return use


def _read(cte: Cte, scope: Scope) -> Table:
    try:
        if cte.is_recursive:
            table = _read_recursive(cte, scope)
        else:
            table = scope.analysis.read_query(cte.body, scope)
    except NotUnderstoodError as error:
        # Harmless if the CTE is never used.
        reason = f"the CTE {cte.name} cannot be analysed: {error}"
        table = read_unknown(cte.name, reason, scope.analysis)
        note = note_of(Problem("unknown", "not_understood", f"T{reason[1:]}."))
        return replace(table, rows=table.rows.filtered((note,)))
    return Table(table.rows, table.columns.renamed(cte.columns), cte.name)


def _summarise(table: Table, scope: Scope) -> Callable[[], Table]:
    """Keep a large CTE's keys and which of its columns are safe to add up, and forget the rest."""
    values = dict(zip(table.columns.names, table.columns.values(), strict=True))
    keys = _keys(values, table.rows.same)
    safe = {name for name, value in values.items() if _is_taken_once(value, table.rows.same)}
    reason = f"the CTE {table.name} is too large to follow in each of its uses"

    def instantiate() -> Table:
        row = Fact()
        imply((scope.analysis.doubt("not_understood", reason),), row)
        columns = {}
        for name, value in values.items():
            variable = determined_by(row)
            variable.temporal, variable.grain = value.variable.temporal, value.variable.grain
            terms = (
                sourced(f"{table.name}.{name}", row) if name in safe else (Term(obscure=reason),)
            )
            columns[name] = Value(variable, terms, value.notes)
        for key in keys:
            variables = [columns[name].variable for name in key]
            imply((*(f for v in variables for f in (v.same, v.filled)), *scope.run), row)
        rows = replace(single_unit(row), notes=table.rows.notes)
        return Table(rows, Columns.of(columns.items()), table.name)

    return instantiate


def _keys(values: dict[str, Value], row: Fact) -> list[list[str]]:
    """Every key of one column, or else one minimal key of several."""

    def is_key(names: list[str]) -> bool:
        variables = [values[name].variable for name in names]
        return row in Closure(fact for each in variables for fact in (each.same, each.filled))

    if not is_key(key := list(values)):
        return []
    if not row.known and (single := [[name] for name in values if is_key([name])]):
        return single
    for name in reversed(values):
        if is_key(shorter := [other for other in key if other != name]):
            key = shorter
    return [key]


def _is_taken_once(value: Value, row: Fact) -> bool:
    return all(
        not term.obscure
        and not term.snapshots
        and any(not s.merged and row in Closure((*s.row, *term.given)) for s in term.sources)
        for term in value.terms
    )


# Recursive CTEs that walk a tree or count upwards.
#
# Each row is a walk from one row of the anchor. If a walk cannot branch, or two walks cannot meet,
# then its start and the node reached are a key: reaching a node twice would take a cycle, and a
# cycle would never end.


def _read_recursive(cte: Cte, scope: Scope) -> Table:
    union, read = cte.body.unnest(), scope.analysis.read_query
    anchor = read(union.this, scope)
    anchor = replace(anchor, columns=anchor.columns.renamed(cte.columns))
    previous = _previous(cte.name, anchor)
    uses = [previous]

    def use() -> Table:
        if not uses:
            raise NotUnderstoodError("it refers to itself twice")
        return uses.pop()

    step = read(union.expression, replace(scope, ctes={**scope.ctes, cte: use}, known={}))
    if len(step.columns.names) != len(anchor.columns.names) or anchor.columns.is_open:
        raise NotUnderstoodError("the columns of its two parts do not match")
    step = replace(step, columns=step.columns.renamed(anchor.columns.names))
    table = _walks(cte.name, anchor, previous, step, scope)
    return distinct(table, scope) if union.args.get("distinct") else table


def _previous(name: str, anchor: Table) -> Table:
    """The CTE as its own recursive part sees it."""
    row = Fact()
    named = []
    for column, value in zip(anchor.columns.names, anchor.columns.values(), strict=True):
        variable, moment = determined_by(row), moment_of(value.variable)
        variable.temporal = value.variable.temporal or bool(moment)
        # Hopeful: `_walks` keeps the grain only if the recursive part does.
        variable.grain = "month" if moment and moment.day == 1 else value.variable.grain
        named.append((column, Value(variable, sourced(f"{name}.{column}", row))))
    return Table(single_unit(row), Columns.of(named), name)


def _walks(name: str, anchor: Table, previous: Table, step: Table, scope: Scope) -> Table:
    row, start = Fact(), anchor.rows.same
    imply((row,), start)
    says = f"the keys of the recursive CTE {name} could not be worked out"
    imply((scope.analysis.doubt("not_understood", says),), row)
    columns: dict[str, Value] = {}
    nodes = []
    for column in anchor.columns.names:
        first, before, after = (each.columns[column] for each in (anchor, previous, step))
        notes = gather(first.notes, after.notes)
        if after.variable is before.variable:
            columns[column] = first._replace(notes=notes)
            continue
        variable = determined_by(row)
        variable.temporal = before.variable.temporal
        variable.grain = (
            after.variable.grain if after.variable.grain == before.variable.grain else None
        )
        columns[column] = Value(variable, (Term(obscure=says),), notes)
        imply((first.variable.filled, after.variable.filled), variable.filled)
        if _names_the_node(column, previous, step):
            imply((start, variable.same), row)
            nodes.append(column)
    for node in nodes:
        _describe_node(node, columns, anchor, step, row)
    notes = gather(anchor.rows.notes, step.rows.notes)
    rows = Rows(row, notes, (*anchor.rows.units, Unit((row,))), anchor.rows.links)
    return Table(rows, Columns.of(columns.items()))


def _names_the_node(column: str, previous: Table, step: Table) -> bool:
    before, after = previous.columns[column].variable, step.columns[column].variable
    row, back = previous.rows.same, (after.same, after.filled)
    at_node = Closure(back)
    state = [
        previous.columns[name].variable.same
        for name in step.columns.names
        if step.columns[name].variable.same in at_node
    ]
    cannot_branch = step.rows.same in Closure((row,)) and after.same in Closure(state)
    cannot_meet = before.same in at_node and step.rows.same in Closure((*back, row))
    return (cannot_branch and not after.same.known) or cannot_meet


def _describe_node(
    node: str, columns: dict[str, Value], anchor: Table, step: Table, row: Fact
) -> None:
    """Where both parts read the node from one stored tree, say what else it determines."""
    same = columns[node].variable.same
    columns[node] = columns[node]._replace(terms=sourced(node, same))
    origins = [_origin(each, node) for each in (anchor, step)]
    if not origins[0] or not origins[1] or origins[0][1:] != origins[1][1:]:
        return
    first, later = origins[0][0], origins[1][0]
    key = step.columns[node].variable
    if not Closure((key.same, key.filled)).covers(later.row) or not first.columns:
        return
    for column, value in columns.items():
        found = [_origin(each, column) for each in (anchor, step)]
        if found[0] and found[0][0] is first and found[1] == (later, *found[0][1:]):
            imply((same,), value.variable.same)
            columns[column] = value._replace(terms=sourced(".".join(found[0][1:]), same))
    # Walks that start at roots cannot start inside each other, since a root has no parent.
    for stored, value in first.columns.seen.items():
        parent = later.columns.get(stored) if later.columns else None
        rooted = value.variable.always_null and parent and parent.variable.filled.known
        if rooted and anchor.rows.same in Closure(first.row):
            imply((same, columns[node].variable.filled), row)


def _origin(table: Table, column: str) -> tuple[Unit, str, str] | None:
    """The stored relation and column that an output column is."""
    variable = table.columns[column].variable
    for unit in table.rows.units:
        if unit.relation and unit.columns:
            for name, value in unit.columns.seen.items():
                if value.variable is variable:
                    return unit, unit.relation.name, name
    return None
