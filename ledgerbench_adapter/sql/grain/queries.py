"""Read a query, clause by clause in the order that SQL evaluates them."""

from dataclasses import replace

from sqlglot import exp

from ledgerbench_adapter.sql.grain.conditions import assume
from ledgerbench_adapter.sql.grain.ctes import define_ctes
from ledgerbench_adapter.sql.grain.facts import ALWAYS, conjunction, imply
from ledgerbench_adapter.sql.grain.grouping import assume_single_rows, distinct, read_grouping
from ledgerbench_adapter.sql.grain.joins import read_from
from ledgerbench_adapter.sql.grain.lists import read_values
from ledgerbench_adapter.sql.grain.pivots import read_pivot
from ledgerbench_adapter.sql.grain.scope import Scope
from ledgerbench_adapter.sql.grain.tables import (
    Columns,
    Link,
    NotUnderstoodError,
    Rows,
    Table,
    Unit,
)
from ledgerbench_adapter.sql.grain.unions import read_set_operation
from ledgerbench_adapter.sql.grain.values import Source, Value, notes_of, obscure

_UNSUPPORTED = {"connect": "CONNECT BY", "match": "MATCH_RECOGNIZE", "pivots": "a late PIVOT"}


def read_query(node: exp.Expr, scope: Scope) -> Table:
    scope = define_ctes(node, scope)
    if isinstance(node, exp.Select):
        return _read_select(node, scope)
    if isinstance(node, exp.Values):
        return read_values(node, scope)
    if isinstance(node, exp.Pivot) and node.this:
        return read_pivot(node, read_from(node, scope))
    if isinstance(node, exp.SetOperation):
        table = read_set_operation(node, scope)
    elif isinstance(node, exp.Subquery | exp.Paren) and not node.args.get("joins"):
        table = read_query(node.this, scope)
    else:
        raise NotUnderstoodError(f"{node.key.upper()} is not known as a query")
    after = scope.over({"": table.columns}, table.rows)
    return _limit(node, table, _ordering(node, table.columns, after), scope)


def _read_select(select: exp.Select, outer: Scope) -> Table:
    for clause, name in _UNSUPPORTED.items():
        if select.args.get(clause):
            raise NotUnderstoodError(f"it uses {name}")
    outer.analysis.work += 15 + len(select.expressions)
    scope = read_from(select, outer)
    scope.select = select
    _filter(select.args.get("where"), scope)
    scope = read_grouping(select, scope)
    _filter(select.args.get("having"), scope)
    assume_single_rows(select, scope)
    columns = _project(select, scope)
    ordering = _ordering(select, columns, scope)
    unique = select.args.get("distinct")
    on = unique.args.get("on") if unique else None
    kept = [_output(each, columns, scope) for each in on.expressions] if on else []
    if qualify := select.args.get("qualify"):
        # Every window sees the rows as they are before QUALIFY.
        for window in qualify.find_all(exp.Window):
            if window.parent_select is select:
                scope.value(window)
        _filter(qualify, scope)
    table = Table(_unnested(scope), columns)
    if on:
        scope.thin(kept, ALWAYS)
        imply((*(each.variable.same for each in kept), *scope.run), table.rows.same)
        rows = table.rows.grouped(table.rows.same).filtered(notes_of(kept))
        table = Table(rows, columns)
    elif unique:
        table = distinct(table, scope)
    if select.args.get("from_"):
        table = _number_constants(table)
    return _limit(select, table, ordering, scope)


def _filter(clause: exp.Expr | None, scope: Scope) -> None:
    if clause:
        scope.rows = scope.rows.filtered(assume(clause.this, scope))


def _project(select: exp.Select, scope: Scope) -> Columns:
    named: list[tuple[str, Value]] = []
    unlisted: list[Columns] = []
    for projection in select.expressions:
        bare = projection.unalias()
        if isinstance(bare.this if isinstance(bare, exp.Column) else bare, exp.Star):
            # A star is left unexpanded where some table's columns are not known.
            for columns in _starred(bare, scope):
                named += zip(columns.names, columns.values(), strict=True)
                unlisted += [columns] if columns.is_open else []
        else:
            named.append((projection.alias_or_name, scope.value(bare)))
    result = Columns.of(named)
    if unlisted:
        result.is_open = True
        result.read = (
            unlisted[0].__getitem__
            if len(unlisted) == 1
            else lambda name: obscure(f"the table of the column {name} is not known")
        )
    return result


def _starred(node: exp.Expr, scope: Scope) -> list[Columns]:
    star = node.this if isinstance(node, exp.Column) else node
    table = node.text("table")
    if any(star.args.values()) or (table and table not in scope.tables):
        raise NotUnderstoodError(f"the columns of {node.sql()} are not known")
    found = [scope.tables[table]] if table else list(scope.tables.values())
    return [each.map(scope.grouping.see) for each in found] if scope.grouping else found


def _ordering(node: exp.Expr, columns: Columns, scope: Scope) -> list[Value]:
    """What ORDER BY reads, unless the order is lost before it can matter."""
    order, unique = node.args.get("order"), node.args.get("distinct")
    picks = node.args.get("limit") or (isinstance(unique, exp.Distinct) and unique.args.get("on"))
    if not order or not (picks or node.find_ancestor(exp.Select, exp.CTE) is None):
        return []
    return [_output(each.this, columns, scope) for each in order.expressions]


def _output(node: exp.Expr, columns: Columns, scope: Scope) -> Value:
    """In ORDER BY and DISTINCT ON, a bare name or a number means an output column."""
    if isinstance(node, exp.Column) and not node.table and node.name in columns.names:
        return columns[node.name]
    if node.is_int and 0 < int(node.name) <= len(columns.names):
        return columns[columns.names[int(node.name) - 1]]
    return scope.value(node)


def _unnested(scope: Scope) -> Rows:
    rows = scope.rows
    if not scope.unnested:
        return rows
    node, position = scope.unnested
    same = conjunction(rows.same, position)
    elements = [unit._replace(row=(*unit.row, position)) for unit in rows.units]
    units = (*rows.units, *(Unit(each.row, each.given) for each in elements or [Unit((position,))]))
    return Rows(same, rows.notes, units, (*rows.links, Link(node, rows.same, position, (), ())))


def _number_constants(table: Table) -> Table:
    """Summing a selected `1` counts the rows that it was selected for."""
    row = (table.rows.same,)
    for name, value in table.columns.seen.items():
        if any(not term.sources and not term.obscure for term in value.terms):
            flag = (Source(name, row, row, "flag"),)
            terms = tuple(term._replace(sources=term.sources or flag) for term in value.terms)
            table.columns.seen[name] = value._replace(terms=terms)
    return table


def _limit(node: exp.Expr, table: Table, ordering: list[Value], scope: Scope) -> Table:
    if limit := node.args.get("limit"):
        count = limit.args.get("count" if isinstance(limit, exp.Fetch) else "expression")
        options = limit.args.get("limit_options")
        loose = options and (options.args.get("percent") or options.args.get("with_ties"))
        if not loose and (count is None or (count.is_int and int(count.name) <= 1)):
            imply(scope.run, table.rows.same)
    return replace(table, rows=table.rows.filtered(notes_of(ordering))) if ordering else table
