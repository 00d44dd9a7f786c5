"""Recursive CTEs that walk a tree or count upwards.

Each row is a walk from one row of the anchor. If a walk cannot branch, or two walks cannot meet,
then its start and the node reached are a key: reaching a node twice would take a cycle, and a
cycle would never end.
"""

from dataclasses import replace

from ledgerbench_adapter.sql.grain.facts import Closure, Fact, imply
from ledgerbench_adapter.sql.grain.grouping import distinct
from ledgerbench_adapter.sql.grain.ranges import moment_of
from ledgerbench_adapter.sql.grain.scope import Scope
from ledgerbench_adapter.sql.grain.tables import (
    Columns,
    NotUnderstoodError,
    Rows,
    Table,
    Unit,
    single_unit,
)
from ledgerbench_adapter.sql.grain.values import Term, Value, gather, sourced
from ledgerbench_adapter.sql.grain.variables import determined_by
from ledgerbench_adapter.sql.plan import Cte


def read_recursive(cte: Cte, scope: Scope) -> Table:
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
