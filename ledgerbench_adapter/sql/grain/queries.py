"""Read a query, clause by clause in the order that SQL evaluates them."""

from dataclasses import replace
from typing import NamedTuple

from sqlglot import exp

from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.sql.grain.conditions import assume, assume_no_rival
from ledgerbench_adapter.sql.grain.ctes import define_ctes
from ledgerbench_adapter.sql.grain.facts import (
    ALWAYS,
    Fact,
    Facts,
    Side,
    Variable,
    coalesce,
    conjunction,
    imply,
)
from ledgerbench_adapter.sql.grain.grouping import (
    assume_single_rows,
    distinct,
    read_grouping,
    read_pivot,
)
from ledgerbench_adapter.sql.grain.scope import Boundary, Scope
from ledgerbench_adapter.sql.grain.sources import (
    is_list,
    read_list,
    read_stored,
    read_unknown,
    read_values,
)
from ledgerbench_adapter.sql.grain.unions import read_set_operation
from ledgerbench_adapter.sql.grain.values import (
    Columns,
    Link,
    Notes,
    NotUnderstoodError,
    Rows,
    Source,
    Table,
    Unit,
    Value,
    gather,
    notes_of,
    obscure,
    provided,
)
from ledgerbench_adapter.sql.plan import Cte, From, Item, Join, conjuncts

_UNSUPPORTED = {"connect": "CONNECT BY", "match": "MATCH_RECOGNIZE", "pivots": "a late PIVOT"}


def read_query(node: exp.Expr, scope: Scope) -> Table:
    scope = define_ctes(node, scope)
    if isinstance(node, exp.Select):
        return _read_select(node, scope)
    if isinstance(node, exp.Values):
        return read_values(node, scope)
    if isinstance(node, exp.Pivot) and node.this:
        return read_pivot(node, _read_from(node, scope))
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
    scope = _read_from(select, outer)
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


# Read a FROM clause: each item, and the joins between them.


class Joined(NamedTuple):
    rows: Rows
    columns: dict[str, Columns]
    """By alias, as they are seen after the joins so far."""
    tables: tuple[tuple[str, Table], ...]
    """By alias, as they were before any join."""


def _read_from(query: exp.Expr, scope: Scope) -> Scope:
    """The scope in which the rest of `query` is read."""
    clause = scope.analysis.plan.from_clause(query)
    joined = _read_joined(clause, scope) if clause else Joined(Rows(ALWAYS), {}, ())
    return scope.over(joined.columns, joined.rows)


def _read_joined(clause: From, scope: Scope) -> Joined:
    alias, table = clause.first.alias, _read_item(clause.first, scope)
    for pivot in clause.first.node.args.get("pivots") or ():
        table = read_pivot(pivot, scope.over({alias: table.columns}, table.rows))
        alias = pivot.alias or alias
    joined = Joined(table.rows, {alias: table.columns}, ((alias, table),))
    for join in clause.joins:
        joined = _join(joined, join, scope)
    return joined


def _read_item(item: Item, scope: Scope) -> Table:
    node, content, analysis = item.node, item.content, scope.analysis
    if isinstance(content, Relation):
        table = read_stored(content, analysis)
    elif isinstance(content, Cte) and content in scope.ctes:
        table = scope.ctes[content]()
    elif isinstance(content, exp.Subquery):
        table = replace(analysis.read_query(content.this, scope), name="")
    elif isinstance(content, exp.Values):
        return read_values(content, scope)
    elif isinstance(content, exp.Expr) and is_list(content):
        return read_list(content, node.args.get("alias") or content.args.get("alias"), scope)
    else:
        name = node.name or "a table function"
        table = read_unknown(name, f"{name} is not a relation of the project", analysis)
    return replace(table, columns=table.columns.renamed(node.alias_column_names))


def _join(left: Joined, join: Join, scope: Scope) -> Joined:
    scope.analysis.work += 5
    right, lateral = _read_lateral(join.right, left, scope)
    node, _, side, kind, method, on = join
    if node.args.get("using") or method == "NATURAL":
        raise NotUnderstoodError("the columns that a join shares are not known")
    if kind in ("SEMI", "ANTI"):
        kept, other = (right, left) if side == "RIGHT" else (left, right)
        notes, _ = _match(node, kept, other, ALWAYS if kind == "SEMI" else Fact(), (), scope)
        if kind == "ANTI" and side != "RIGHT":
            _assume_unmatched(node, kept, (), scope)
        return kept._replace(rows=kept.rows.filtered(gather(notes, other.rows.notes)))
    link = Link(node, left.rows.same, right.rows.same, left.tables, right.tables)
    if method == "POSITIONAL" or (method == "ASOF" and side in ("RIGHT", "FULL")):
        raise NotUnderstoodError(f"it has a {side} {method} join".replace("  ", " ").lower())
    if side == "FULL":
        left, right, row, notes = _full(node, left, right, scope)
    elif side == "RIGHT":
        left, row, notes = _outer(node, right, left, scope, ())
    elif side == "LEFT":
        right, row, notes = _outer(node, left, right, scope, lateral)
    else:
        row = conjunction(left.rows.same, right.rows.same)
        both = scope.over(left.columns | right.columns, Rows(row))
        notes = assume(on, both) if on else ()
    if method == "ASOF":
        imply((link.left, *scope.run), link.right)
    rows = Rows(
        row,
        gather(left.rows.notes, right.rows.notes),
        left.rows.units + right.rows.units,
        (*left.rows.links, *right.rows.links, link),
    )
    return Joined(rows.filtered(notes), left.columns | right.columns, left.tables + right.tables)


def _read_lateral(clause: From, left: Joined, scope: Scope) -> tuple[Joined, Facts]:
    """Read the right side, which may use the left's columns. Also returns "it reads the same"."""
    if isinstance(clause.first.content, Relation | Cte) and not clause.joins:
        return _read_joined(clause, scope), ()
    boundary = Boundary(scope.over(left.columns, left.rows))
    right = _read_joined(clause, scope.enclosed(boundary))
    boundary.close()
    if boundary.imports:
        columns = {alias: each.map(boundary.bring_out) for alias, each in right.columns.items()}
        right = Joined(right.rows.provided(boundary.reached), columns, right.tables)
    return right, (boundary.same,)


def _match(
    node: exp.Expr, kept: Joined, other: Joined, matched: Fact, guard: Facts, scope: Scope
) -> tuple[Notes, Boundary]:
    """Read ON for a join that keeps unmatched rows: it says nothing of `kept` unless `matched`."""
    boundary = Boundary(scope.over(kept.columns, kept.rows), reached=matched)
    inside = scope.enclosed(boundary).over(other.columns, other.rows)
    conditions = [node.args[part] for part in ("on", "match_condition") if node.args.get(part)]
    notes = gather(*(assume(condition, inside, guard) for condition in conditions))
    boundary.close()
    return notes, boundary


def _outer(
    node: exp.Expr, kept: Joined, optional: Joined, scope: Scope, lateral: Facts
) -> tuple[Joined, Fact, Notes]:
    side = Side(optional.rows.same)
    notes, boundary = _match(node, kept, optional, side.present, (), scope)
    imply((boundary.same, *lateral, *scope.run), side.agreed)
    imply((kept.rows.same, *scope.run), side.agreed)
    row = conjunction(kept.rows.same, optional.rows.same)
    if node.text("side").upper() == "LEFT":
        _assume_unmatched(node, kept, (side.absent,), scope)
    for sure, maybe in _equalities(node, kept, optional, scope):
        # USING is written out as coalesce of both sides, which here is just the kept one.
        padded = side.pad(maybe)
        sure.functions["coalesce", sure, padded] = padded.functions["coalesce", padded, sure] = sure
    return _pad(optional, side), row, notes


def _assume_unmatched(node: exp.Expr, kept: Joined, guard: Facts, scope: Scope) -> None:
    if node.args.get("on") and not node.text("method"):
        outside = scope.over(kept.columns, kept.rows)
        assume_no_rival(node.this, conjuncts(node.args["on"]), node, outside, guard)


def _full(
    node: exp.Expr, left: Joined, right: Joined, scope: Scope
) -> tuple[Joined, Joined, Fact, Notes]:
    """A left join for the rows that have a left side, and a right join for the others."""
    sides, row = (Side(left.rows.same), Side(right.rows.same)), Fact()
    notes: Notes = ()
    for kept, other, own, far in ((left, right, *sides), (right, left, sides[1], sides[0])):
        matched = conjunction(own.present, far.present)
        notes, _ = _match(node, kept, other, matched, (own.present,), scope)
        imply((own.present, own.row, *scope.run), far.agreed)
    parts = (*(side.row for side in sides), *(side.agreed for side in sides))
    imply(parts, row)
    imply((row,), *parts)
    _merge_keys(node, _equalities(node, left, right, scope), sides)
    return _pad(left, sides[0]), _pad(right, sides[1]), row, notes


def _merge_keys(
    node: exp.Expr, pairs: list[tuple[Variable, Variable]], sides: tuple[Side, Side]
) -> None:
    """After a full join, `coalesce(a.key, b.key)` is the key of whichever sides a row has."""
    merged: list[Fact] = []
    for pair in pairs:
        first, second = (side.pad(each) for side, each in zip(sides, pair, strict=True))
        key = second.functions["coalesce", second, first] = coalesce(first, second)
        for side, each in zip(sides, pair, strict=True):
            imply((key.same,), each.same)
            imply((key.filled,), each.filled)
            imply((each.same, side.present), key.same)
            imply((each.filled, side.present), key.filled)
        imply((each.filled for each in pair), key.filled)
        merged += (key.same, key.filled)
    if pairs and len(pairs) == len(conjuncts(node.args["on"])):
        imply(merged, *(side.agreed for side in sides))


def _equalities(
    node: exp.Expr, left: Joined, right: Joined, scope: Scope
) -> list[tuple[Variable, Variable]]:
    """The conditions of ON that equate something of `left` with something of `right`."""
    pairs = []
    scopes = [scope.over(side.columns, side.rows) for side in (left, right)]
    for part in conjuncts(node.args["on"]) if node.args.get("on") else ():
        if not isinstance(part, exp.EQ):
            continue
        operands = [(each, _tables_read(each)) for each in (part.left, part.right)]
        for (one, first), (other, second) in (operands, operands[::-1]):
            if first and second and first <= left.columns.keys() and second <= right.columns.keys():
                pairs.append((scopes[0].value(one).variable, scopes[1].value(other).variable))
    return pairs


def _tables_read(node: exp.Expr) -> set[str]:
    """Empty if it holds a subquery."""
    if isinstance(node, exp.Column):
        return {node.table}
    return set() if node.find(exp.Query) else {each.table for each in node.find_all(exp.Column)}


def _pad(joined: Joined, side: Side) -> Joined:
    def pad(value: Value) -> Value:
        terms = provided(value.terms, side.present)
        return value._replace(variable=side.pad(value.variable), terms=terms)

    columns = {alias: each.map(pad) for alias, each in joined.columns.items()}
    return Joined(joined.rows.provided(side.present), columns, joined.tables)
