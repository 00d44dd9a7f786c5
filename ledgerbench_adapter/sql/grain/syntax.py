"""Take a condition's tree apart."""

from sqlglot import exp


def conjuncts(node: exp.Expr) -> list[exp.Expr]:
    found, pending = [], [node]
    while pending:
        part = bare(pending.pop())
        if isinstance(part, exp.And):
            pending += (part.expression, part.this)
        else:
            found.append(part)
    return found


def is_plain_like(node: exp.Expr) -> bool:
    """LIKE with no wildcard is a test of equality."""
    if not isinstance(node, exp.Like) or not node.right.is_string:
        return False
    return not isinstance(node.parent, exp.Escape) and set(node.right.name).isdisjoint("%_\\[")


def bare(node: exp.Expr) -> exp.Expr:
    while isinstance(node, exp.Paren):
        node = node.this
    return node
