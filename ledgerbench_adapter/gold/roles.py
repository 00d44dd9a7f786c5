"""How closely each column of gold must be matched, from how it is computed."""

from decimal import Decimal

from ledgerbench_adapter.english.words import words
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.gold import Role
from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table
from ledgerbench_adapter.gold.lineage import Lineage
from ledgerbench_adapter.gold.plan import Aggregate, Formula, Node, Plan
from ledgerbench_adapter.gold.units import SUMS, Unit, column_unit, mean_of, unit_of
from ledgerbench_adapter.project.expressions import shared_expression
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.parse import parse_query

_RATE_WORDS = {"rate", "share", "pct", "percent", "percentage", "margin", "growth", "proportion"}


def plan_roles(plan: Plan, result: Table, project: Project) -> tuple[tuple[Role, ...], bool]:
    """The roles of a metric's columns, and whether NULL and 0 both mean "no rows"."""
    metric, last = plan.root.metric, len(result.columns) - 1
    role = _role(_node_unit(plan.root, project), f"{metric.name} {metric.label}", result, last)
    role = "rate" if isinstance(plan.root, Formula) and plan.root.is_rate else role
    is_sum = isinstance(plan.root, Aggregate) and plan.root.adds_up
    keys: list[Role] = ["key"] * last
    return (*keys, role), is_sum


def query_roles(sql: str, result: Table, project: Project) -> tuple[tuple[Role, ...], bool]:
    """The same for a query, from the lineage of its columns."""
    units: list[Unit] = ["other"] * len(result.columns)
    keys = [
        kind not in NUMERIC_KINDS and _has_values(result, at)
        for at, kind in enumerate(result.kinds)
    ]
    is_sum = False
    try:
        lineage = Lineage(parse_query(sql, project))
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


def _role(unit: Unit, name: str, result: Table, column: int) -> Role:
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
    # 45 loans per member is not 4,500%.
    return "rate" if unit == "share" and all(abs(value) <= 1 for value in values) else "number"


def _has_values(result: Table, column: int) -> bool:
    return any(row[column] is not None for row in result.rows)


def _node_unit(node: Node, project: Project) -> Unit:
    dialect = project.dialect
    if not isinstance(node, Aggregate):
        inputs = {each.alias.lower(): _node_unit(each.node, project) for each in node.inputs}
        formula = shared_expression(node.expr or "numerator / denominator", dialect)
        return unit_of(formula, lambda column: inputs.get(column.name.lower(), "other"))
    agg = node.measure.agg
    if agg in ("count", "count_distinct", "sum_boolean", "conversions"):
        return "count"
    if agg == "conversion_rate":
        return "share"
    relation = project.relations[node.relation]
    tree = shared_expression(node.measure.expr, dialect)
    row = unit_of(tree, lambda column: column_unit(relation, column.name, dialect))
    if agg == "sum":
        return SUMS.get(row, "other")
    return mean_of(row) if agg == "average" else "other"
