"""How closely each column of gold must be matched, from how it is computed."""

from collections.abc import Callable
from decimal import Decimal
from typing import Literal

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.gold import Role
from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table
from ledgerbench_adapter.gold.expressions import column_family, type_family
from ledgerbench_adapter.gold.plan import Aggregate, Node, Plan
from ledgerbench_adapter.language.words import words
from ledgerbench_adapter.project.expressions import parse_expression
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.sql.parse import Query, parse_query

# What an expression yields. A row holds integers and decimals, which sum to counts and money;
# a constant fits anything; a share divides like by like, and a quotient is any other division.
_Unit = Literal["integer", "decimal", "count", "money", "constant", "share", "quotient", "other"]
_Lookup = Callable[[exp.Expr], _Unit]

_SUMS: dict[_Unit, _Unit] = {
    "integer": "count",
    "constant": "count",
    "count": "count",
    "decimal": "money",
    "money": "money",
}
_TRANSPARENT = (exp.Alias, exp.Paren, exp.Neg, exp.Abs, exp.Filter, exp.Window, exp.Nullif)
_RATE_WORDS = {"rate", "share", "pct", "percent", "percentage", "margin", "growth", "proportion"}


def plan_roles(plan: Plan, result: Table, project: Project) -> tuple[tuple[Role, ...], bool]:
    """The roles of a metric's columns, and whether NULL and 0 both mean "no rows"."""
    metric, last = plan.root.metric, len(result.columns) - 1
    role = _role(_node_unit(plan.root, project), f"{metric.name} {metric.label}", result, last)
    adds = ("sum", "sum_boolean", "count", "count_distinct")
    is_sum = isinstance(plan.root, Aggregate) and plan.root.measure.agg in adds
    return (*["key"] * last, role), is_sum


def query_roles(sql: str, result: Table, project: Project) -> tuple[tuple[Role, ...], bool]:
    """The same for a query, from the lineage of its columns."""
    units: list[_Unit] = ["other"] * len(result.columns)
    keys = [
        kind not in NUMERIC_KINDS and _has_values(result, at)
        for at, kind in enumerate(result.kinds)
    ]
    is_sum = False
    try:
        lineage = _Lineage(parse_query(sql, project))
        if len(lineage.outputs) == len(units):
            units = [lineage.unit(each) for each in lineage.outputs]
            keys = [
                known or lineage.is_key(e) for known, e in zip(keys, lineage.outputs, strict=True)
            ]
            values = [each for each, key in zip(lineage.outputs, keys, strict=True) if not key]
            is_sum = bool(values) and all(map(lineage.is_sum, values))
    except (QueryError, RecursionError):
        pass
    if len(units) == 1 and not keys[0] and units[0] == "other" and result.kinds[0] == "integer":
        units = ["count"]
    roles: list[Role] = [
        "key" if keys[at] else _role(unit, result.columns[at], result, at)
        for at, unit in enumerate(units)
    ]
    return tuple(roles), is_sum


def is_money(node: Node, project: Project) -> bool:
    return _node_unit(node, project) == "money"


def _role(unit: _Unit, name: str, result: Table, column: int) -> Role:
    kind = result.kinds[column]
    if kind not in NUMERIC_KINDS and _has_values(result, column):
        return "key"
    values = [Decimal(cell) for row in result.rows if (cell := row[column]) is not None]
    values = [value for value in values if value.is_finite()]
    if unit in ("count", "integer") and all(value == int(value) for value in values):
        return "count"
    if unit == "money":
        return "money"
    named = set(words(name))
    if unit in ("share", "quotient") and named & _RATE_WORDS and "per" not in named:
        return "rate"
    # 45 orders per customer is not 4,500%.
    return "rate" if unit == "share" and all(abs(value) <= 1 for value in values) else "number"


def _has_values(result: Table, column: int) -> bool:
    return any(row[column] is not None for row in result.rows)


def _node_unit(node: Node, project: Project) -> _Unit:
    dialect = project.dialect
    if not isinstance(node, Aggregate):
        inputs = {each.alias.lower(): _node_unit(each.node, project) for each in node.inputs}
        formula = parse_expression(node.expr or "numerator / denominator", dialect)
        return _unit(formula, lambda column: inputs.get(column.name.lower(), "other"))
    agg = node.measure.agg
    if agg in ("count", "count_distinct", "sum_boolean"):
        return "count"
    if agg == "conversion":
        return "share" if "rate" in node.metric.name else "other"
    relation = project.relations[node.relation]
    tree = parse_expression(node.measure.expr, dialect)
    row = _unit(tree, lambda column: _column_unit(relation, column.name, dialect))
    if agg == "sum":
        return _SUMS.get(row, "other")
    return _mean(row) if agg == "average" else "other"


def _column_unit(relation: Relation, name: str, dialect: str) -> _Unit:
    family = column_family(relation, name, dialect)
    return "integer" if family == "integer" else "decimal" if family == "decimal" else "other"


def _mean(row: _Unit) -> _Unit:
    return "share" if row in ("constant", "share") else "quotient"


def _unit(node: exp.Expr | None, lookup: _Lookup) -> _Unit:
    """`lookup` answers for columns and scalar subqueries."""
    if isinstance(node, exp.Column | exp.Subquery):
        return lookup(node)
    if isinstance(node, exp.Literal | exp.Null | exp.Boolean):
        return "constant"
    if isinstance(node, exp.Count | exp.CountIf):
        return "count"
    if isinstance(node, exp.Sum):
        summed = node.this.expressions[0] if isinstance(node.this, exp.Distinct) else node.this
        return _SUMS.get(_unit(summed, lookup), "other")
    if isinstance(node, exp.Avg):
        return _mean(_unit(node.this, lookup))
    if isinstance(node, exp.Min | exp.Max | exp.AnyValue):
        inner = _unit(node.this, lookup)
        return "other" if inner == "decimal" else inner
    if isinstance(node, (*_TRANSPARENT, exp.Round)):
        return _unit(node.this, lookup)
    if isinstance(node, exp.Cast):
        return _cast_unit(node, _unit(node.this, lookup))
    if isinstance(node, exp.Div | exp.SafeDivide):
        return _divided(_unit(node.this, lookup), _unit(node.expression, lookup))
    if isinstance(node, exp.Mul):
        return _multiplied(node, lookup)
    return _common([_unit(each, lookup) for each in _alternatives(node)])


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


def _common(units: list[_Unit]) -> _Unit:
    distinct = set(units) - {"constant"} or set(units)
    if distinct == {"integer", "decimal"}:
        return "decimal"
    return distinct.pop() if len(distinct) == 1 else "other"


def _cast_unit(node: exp.Cast, inner: _Unit) -> _Unit:
    family = type_family(node.to.sql(), "")
    if inner != "other" or node.find(exp.AggFunc):
        return "other" if inner == "decimal" and family == "float" else inner
    if isinstance(node.this.unnest(), exp.Predicate):
        return "constant"
    return "decimal" if family == "decimal" else "integer" if family == "integer" else "other"


def _divided(top: _Unit, bottom: _Unit) -> _Unit:
    if bottom == "constant":
        return top if top in ("share", "quotient") else "other"
    return "share" if top == bottom else "quotient"


def _multiplied(node: exp.Mul, lookup: _Lookup) -> _Unit:
    left, right = _unit(node.this, lookup), _unit(node.expression, lookup)
    if "constant" not in (left, right):
        return "integer" if left == right == "integer" else "other"
    factor, unit = (node.this, right) if left == "constant" else (node.expression, left)
    # A sign, or a factor that only forces a type or makes a percentage, keeps the unit.
    numbers = {Decimal(each.name) for each in factor.find_all(exp.Literal) if each.is_number}
    keeps = numbers <= {0, 1} or unit in ("share", "quotient") or isinstance(node.parent, exp.Div)
    return unit if keeps else "other"


class _Lineage:
    """Follows a qualified query's columns through CTEs, subqueries and unions."""

    def __init__(self, query: Query) -> None:
        self._query = query
        self._scopes = {id(scope.expression): scope for scope in traverse_scope(query.tree)}
        self.outputs: list[exp.Expr] = list(query.tree.selects)

    def unit(self, node: exp.Expr) -> _Unit:
        return _unit(node, self._look_up)

    def is_key(self, node: exp.Expr) -> bool:
        """A number that its query groups by."""
        value = node.unalias()
        select = node.find_ancestor(exp.Select)
        group = select.args.get("group") if select else None
        if group and not value.find(exp.AggFunc, exp.Window, exp.Subquery):
            return bool(value.find(exp.Column))
        if isinstance(value, exp.Column) and len(self.outputs) > 1 and self._relation(value):
            # A listing of rows is aligned on its identifiers.
            relation = self._relation(value)
            return bool(relation and any(value.name in key.columns for key in relation.keys))
        parts = [value.this] if isinstance(value, exp.Coalesce | exp.Cast) else [value]
        return any(self.is_key(each) for part in parts for each in self._definitions(part))

    def is_sum(self, node: exp.Expr) -> bool:
        if isinstance(node, (*_TRANSPARENT, exp.Round, exp.Cast, exp.Coalesce)):
            return self.is_sum(node.this)
        found = self._definitions(node)
        return all(map(self.is_sum, found)) if found else isinstance(node, exp.Sum | exp.Count)

    def _look_up(self, node: exp.Expr) -> _Unit:
        if isinstance(node, exp.Column) and (relation := self._relation(node)):
            return _column_unit(relation, node.name, self._query.project.dialect)
        return _common([self.unit(each) for each in self._definitions(node)])

    def _relation(self, column: exp.Column) -> Relation | None:
        source = self._source(column)
        return self._query.relation_of(source) if isinstance(source, exp.Table) else None

    def _definitions(self, node: exp.Expr) -> list[exp.Expr]:
        """What a column or a scalar subquery selects, in each branch of a union."""
        if isinstance(node, exp.Subquery):
            return _selected(node, 0)
        source = self._source(node) if isinstance(node, exp.Column) else None
        if not (isinstance(source, Scope) and isinstance(source.expression, exp.Query)):
            return []
        named = source.expression.named_selects
        return _selected(source.expression, named.index(node.name)) if node.name in named else []

    def _source(self, column: exp.Column) -> object:
        select = column.find_ancestor(exp.Select)
        scope = self._scopes.get(id(select))
        while scope and column.table not in scope.sources:
            scope = scope.parent
        return scope.sources[column.table] if scope else None


def _selected(query: exp.Expr, position: int) -> list[exp.Expr]:
    query = query.unnest()
    if isinstance(query, exp.SetOperation):
        return _selected(query.left, position) + _selected(query.right, position)
    return list(query.selects[position : position + 1]) if isinstance(query, exp.Select) else []
