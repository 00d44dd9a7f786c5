"""What an expression yields: a count, money, a share or something else."""

from collections.abc import Callable
from decimal import Decimal
from typing import Literal

from sqlglot import exp

from ledgerbench_adapter.project.expressions import column_family
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.project.roles import type_family

# A row holds integers and decimals, which sum to counts and money;
# a constant fits anything; a share divides like by like, and a quotient is any other division.
Unit = Literal["integer", "decimal", "count", "money", "constant", "share", "quotient", "other"]
_Lookup = Callable[[exp.Expr], Unit]

SUMS: dict[Unit, Unit] = {
    "integer": "count",
    "constant": "count",
    "count": "count",
    "decimal": "money",
    "money": "money",
}
TRANSPARENT = (exp.Alias, exp.Paren, exp.Neg, exp.Abs, exp.Filter, exp.Window, exp.Nullif)


def unit_of(node: exp.Expr | None, lookup: _Lookup) -> Unit:
    """`lookup` answers for columns and scalar subqueries."""
    if isinstance(node, exp.Column | exp.Subquery):
        return lookup(node)
    if isinstance(node, exp.Literal | exp.Null | exp.Boolean):
        return "constant"
    if isinstance(node, exp.Count | exp.CountIf):
        return "count"
    if isinstance(node, exp.Sum):
        summed = node.this.expressions[0] if isinstance(node.this, exp.Distinct) else node.this
        return SUMS.get(unit_of(summed, lookup), "other")
    if isinstance(node, exp.Avg):
        return mean_of(unit_of(node.this, lookup))
    if isinstance(node, exp.Min | exp.Max | exp.AnyValue):
        inner = unit_of(node.this, lookup)
        return "other" if inner == "decimal" else inner
    if isinstance(node, (*TRANSPARENT, exp.Round)):
        return unit_of(node.this, lookup)
    if isinstance(node, exp.Cast):
        return _cast_unit(node, unit_of(node.this, lookup))
    if isinstance(node, exp.Div | exp.SafeDivide):
        return _divided(unit_of(node.this, lookup), unit_of(node.expression, lookup))
    if isinstance(node, exp.Mul):
        return _multiplied(node, lookup)
    return common_unit([unit_of(each, lookup) for each in _alternatives(node)])


def column_unit(relation: Relation, name: str, dialect: str) -> Unit:
    family = column_family(relation, name, dialect)
    return "integer" if family == "integer" else "decimal" if family == "decimal" else "other"


def mean_of(row: Unit) -> Unit:
    return "share" if row in ("constant", "share") else "quotient"


def common_unit(units: list[Unit]) -> Unit:
    distinct = set(units) - {"constant"} or set(units)
    if distinct == {"integer", "decimal"}:
        return "decimal"
    return distinct.pop() if len(distinct) == 1 else "other"


def _alternatives(node: exp.Expr | None) -> list[exp.Expr | None]:
    """The operands of an expression that keeps their unit."""
    if isinstance(node, exp.Add | exp.Sub):
        return [node.this, node.expression]
    if isinstance(node, exp.Coalesce | exp.Greatest | exp.Least):
        return [node.this, *node.expressions]
    if isinstance(node, exp.Case):
        return [each.args["true"] for each in node.args["ifs"]] + [
            node.args.get("default") or exp.null()
        ]
    if isinstance(node, exp.If):
        return [node.args["true"], node.args.get("false") or exp.null()]
    return []


def _cast_unit(node: exp.Cast, inner: Unit) -> Unit:
    family = type_family(node.to.sql(), "")
    if inner != "other" or node.find(exp.AggFunc):
        return "other" if inner == "decimal" and family == "float" else inner
    if isinstance(node.this.unnest(), exp.Predicate):
        return "constant"
    return "decimal" if family == "decimal" else "integer" if family == "integer" else "other"


def _divided(top: Unit, bottom: Unit) -> Unit:
    if bottom == "constant":
        return top if top in ("share", "quotient") else "other"
    return "share" if top == bottom else "quotient"


def _multiplied(node: exp.Mul, lookup: _Lookup) -> Unit:
    left, right = unit_of(node.this, lookup), unit_of(node.expression, lookup)
    if "constant" not in (left, right):
        return "integer" if left == right == "integer" else "other"
    factor, unit = (node.this, right) if left == "constant" else (node.expression, left)
    # A sign, or a factor that only forces a type or makes a percentage, keeps the unit.
    numbers = {Decimal(each.name) for each in factor.find_all(exp.Literal) if each.is_number}
    keeps = numbers <= {0, 1} or unit in ("share", "quotient") or isinstance(node.parent, exp.Div)
    return unit if keeps else "other"
