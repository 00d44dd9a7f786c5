"""A part of gold's query, made to run on its own."""

from sqlglot import exp


def standalone(select: exp.Select) -> exp.Select:
    """A copy of a nested query, with the CTEs that it can see."""
    visible: list[exp.CTE] = []
    node: exp.Expr = select
    while node.parent:
        if isinstance(node.parent, exp.With):
            visible = [*node.parent.expressions[: node.index], *visible]
        elif isinstance(node.parent, exp.Query) and not isinstance(node, exp.With):
            visible = [*node.parent.ctes, *visible]
        node = node.parent
    copy = select.copy()
    if visible:
        copy.set("with_", exp.With(expressions=[each.copy() for each in (*visible, *select.ctes)]))
    return copy
