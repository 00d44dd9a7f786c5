"""Ways to keep the first or last row of each group by comparing a table with itself."""

from collections.abc import Sequence

from sqlglot import exp

from ledgerbench_adapter.sql.grain.facts import Facts, imply
from ledgerbench_adapter.sql.grain.scope import Scope
from ledgerbench_adapter.sql.plan import bare, conjuncts

# One column of the rival's, and the same column of the row that it is compared with.
Pair = tuple[exp.Column, exp.Column]
_PLAIN = {"expressions", "from_", "where"}


def assume_extreme(node: exp.Expr, scope: Scope, guard: Facts) -> None:
    """Read `not exists (an earlier row)`, `x >= (select max(x) ...)` and `x >= all (...)`."""
    if isinstance(node, exp.Not) and isinstance(exists := bare(node.this), exp.Exists):
        select = _plain_select(exists.this)
        if select and not any(each.find(exp.AggFunc, exp.Anonymous) for each in select.expressions):
            assume_no_rival(select.args["from_"].this, _filters(select), node, scope, guard)
    elif isinstance(node, exp.GTE | exp.LTE):
        _assume_reaches(node, node.left, node.right, isinstance(node, exp.GTE), scope, guard)
        _assume_reaches(node, node.right, node.left, isinstance(node, exp.LTE), scope, guard)


def assume_no_rival(
    rival: exp.Expr, parts: Sequence[exp.Expr], place: exp.Expr, scope: Scope, guard: Facts
) -> None:
    """No row of `rival` meets `parts`. If they say "of my group, and before me", I am first."""
    for part in parts:
        if order := _order(part, rival.alias_or_name):
            others = [each for each in parts if each is not part]
            _state([own for _, own in order], rival, others, place, scope, guard)


def _assume_reaches(
    place: exp.Expr, own: exp.Expr, bound: exp.Expr, is_top: bool, scope: Scope, guard: Facts
) -> None:
    is_all = isinstance(bound, exp.All)
    select = _plain_select(bound.this if is_all else bound)
    if not select or not isinstance(own, exp.Column) or len(select.expressions) != 1:
        return
    picked = select.expressions[0].unalias()
    if not is_all:
        if not isinstance(picked, exp.Max if is_top else exp.Min) or picked.expressions:
            return
        picked = picked.this
    rival = select.args["from_"].this
    if isinstance(picked, exp.Column) and (picked.table, picked.name) == (rival.alias, own.name):
        _state([own], rival, _filters(select), place, scope, guard)


def _state(
    order: Sequence[exp.Column],
    rival: exp.Expr,
    parts: Sequence[exp.Expr],
    place: exp.Expr,
    scope: Scope,
    guard: Facts,
) -> None:
    """Two kept rows of one group tie on `order`, provided that each is a rival of the other."""
    alias, select = order[0].table, place.parent_select
    item = scope.analysis.plan.item_named(alias, select) if select else None
    if not (select and item and alias in scope.tables and _is_same_table(item.node, rival)):
        return
    own = item.node
    group = _group(parts, rival.alias, alias, select)
    if group is None or any(column.table != alias for column in order):
        return
    variables = [scope.value(column).variable for column in (*order, *group)]
    is_optional = isinstance(own.parent, exp.Join) and own.parent.side == "LEFT"
    if is_optional and place.find_ancestor(exp.Join, exp.Select) is not own.parent:
        variables = [each.padded[0] if each.padded else each for each in variables]
    tied, shared = variables[: len(order)], variables[len(order) :]
    premises = [*guard, *(fact for each in shared for fact in (each.same, each.filled))]
    for variable in tied:
        premises += [] if variable.identifying else [variable.filled]
        imply((*premises, *scope.run), variable.same)


def _group(
    parts: Sequence[exp.Expr], rival: str, alias: str, select: exp.Expr
) -> list[exp.Column] | None:
    """The columns whose equality makes two of the query's rows rivals. None if nothing does."""
    group = []
    for part in parts:
        is_equality = isinstance(part, exp.EQ)
        if is_equality and (pair := _pair(part, rival)) and pair[1].table == alias:
            group.append(pair[1])
            continue
        mine = part.copy()
        columns = list(mine.find_all(exp.Column))
        moved = [column for column in columns if column.table == rival]
        if any(column.table == alias for column in columns) or part.find(exp.Query, exp.Rand):
            return None
        for column in moved:
            column.set("table", exp.to_identifier(alias))
        if not _is_required(mine, alias, select):
            return None
        if len(moved) < len(columns):
            # Both are held equal to a column of a third table.
            if not is_equality or len(moved) != 1 or moved[0].parent is not mine:
                return None
            group += moved
    return group


def _order(node: exp.Expr, rival: str) -> list[Pair] | None:
    """The columns of `a < b`, `(a, c) < (b, d)` or `a < b or (a = b and c < d)`."""
    node = bare(node)
    if isinstance(node, exp.Or):
        first, rest = _order(node.left, rival), conjuncts(node.right)
        if not first or len(first) != 1 or len(rest) != 2 or not isinstance(rest[0], exp.EQ):
            return None
        later = _order(rest[1], rival)
        return first + later if later and _pair(rest[0], rival) == first[0] else None
    if not isinstance(node, exp.LT | exp.GT):
        return None
    sides = [s.expressions if isinstance(s, exp.Tuple) else [s] for s in (node.left, node.right)]
    pairs = [_paired(left, right, rival) for left, right in zip(*sides, strict=False)]
    return None if None in pairs else [pair for pair in pairs if pair]


def _pair(node: exp.Expr, rival: str) -> Pair | None:
    return _paired(node.this, node.expression, rival)


def _paired(left: exp.Expr, right: exp.Expr, rival: str) -> Pair | None:
    if not isinstance(left, exp.Column) or not isinstance(right, exp.Column):
        return None
    if left.name != right.name or (left.table == rival) == (right.table == rival):
        return None
    return (left, right) if left.table == rival else (right, left)


def _is_required(condition: exp.Expr, alias: str, select: exp.Expr) -> bool:
    """Whether the query asks `condition` of the rows of `alias`."""
    known = _filters(select)
    for join in select.args.get("joins") or ():
        is_own = join.side == "LEFT" and join.this.alias_or_name == alias
        if join.args.get("on") and (is_own or not (join.side or join.kind == "ANTI")):
            known += conjuncts(join.args["on"])
    known += [
        exp.EQ(this=each.right.copy(), expression=each.left.copy())
        for each in known
        if isinstance(each, exp.EQ)
    ]
    return condition in known


def _plain_select(node: exp.Expr) -> exp.Select | None:
    while isinstance(node, exp.Subquery | exp.Paren):
        node = node.this
    if not isinstance(node, exp.Select) or not node.args.get("from_"):
        return None
    return node if {part for part, value in node.args.items() if value} <= _PLAIN else None


def _filters(select: exp.Expr) -> list[exp.Expr]:
    where = select.args.get("where")
    return conjuncts(where.this) if where else []


def _is_same_table(one: exp.Expr, other: exp.Expr) -> bool:
    for table in (one, other):
        if not isinstance(table, exp.Table) or not table.name or table.alias_column_names:
            return False
        if any(table.args.get(part) for part in ("sample", "pivots", "joins", "when", "version")):
            return False
    return (one.text("db"), one.name) == (other.text("db"), other.name)
