"""Other ways to write gold's query that mean the same on any data."""

from collections.abc import Iterator

from sqlglot import exp

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.sql.parse import parse_statement

_MIRRORED: dict[type[exp.Expr], type[exp.Expr]] = {
    exp.LT: exp.GT,
    exp.GT: exp.LT,
    exp.LTE: exp.GTE,
    exp.GTE: exp.LTE,
    exp.EQ: exp.EQ,
    exp.NEQ: exp.NEQ,
}
_OPERANDS = (exp.Column, exp.Literal, exp.Cast, exp.Boolean)


def rewrites(gold: Gold, dialect: str) -> Iterator[tuple[str, str]]:
    """What was changed, and the SQL."""
    tree = parse_statement(gold.sql, dialect)
    if (mirrored := _mirrored(tree)) != tree:
        yield "conditions mirrored", mirrored.sql(dialect)
    yield "result read from a CTE", _wrapped(tree, gold.result.columns).sql(dialect)


def _mirrored(tree: exp.Query) -> exp.Query:
    """`a < b and c` becomes `c and b > a`, and `count(*)` becomes `count(1)`."""
    tree = tree.copy()
    for node in reversed(list(tree.walk())):
        if isinstance(node, exp.Count) and isinstance(node.this, exp.Star):
            node.set("this", exp.Literal.number(1))
        elif not isinstance(node.find_ancestor(exp.Where, exp.Select), exp.Where):
            continue
        elif isinstance(node, exp.And):
            node.replace(exp.And(this=node.expression, expression=node.this))
        elif type(node) in _MIRRORED and all(
            isinstance(side, _OPERANDS) for side in (node.this, node.expression)
        ):
            node.replace(_MIRRORED[type(node)](this=node.expression, expression=node.this))
    return tree


def _wrapped(tree: exp.Query, columns: tuple[str, ...]) -> exp.Select:
    """The columns come in reverse order, where they have names to be picked by."""
    names = tree.named_selects
    is_named = len({name.lower() for name in names if name.isidentifier()}) == len(columns)
    is_named = is_named and all(isinstance(e, exp.Alias | exp.Column) for e in tree.selects)
    picked: list[exp.Expr] = [
        exp.Column(this=(each.args.get("alias") or each.this).copy())
        for each in (reversed(tree.selects) if is_named else ())
    ]
    query = exp.select(*(picked or [exp.Star()])).from_("audited_result")
    return query.with_("audited_result", tree.copy())
