"""Mistakes of arithmetic."""

from dataclasses import replace
from functools import partial

from sqlglot import exp

from ledgerbench_adapter.english.words import words
from ledgerbench_adapter.gold.definitions import Definitions
from ledgerbench_adapter.gold.expressions import cast, closed
from ledgerbench_adapter.gold.plan import Aggregate, Formula, Node, Plan
from ledgerbench_adapter.gold.roles import is_money
from ledgerbench_adapter.mistakes.kind import (
    Advice,
    Asking,
    InPlan,
    Kind,
    Misreading,
    editable,
    everywhere,
    measuring,
)
from ledgerbench_adapter.project.expressions import parse_expression, shared_expression


def _input_forgotten(plan: Plan, definitions: Definitions) -> InPlan:
    dialect = definitions.project.dialect
    for formula in plan.formulas:
        for each in formula.inputs:
            if _without_term(formula.expr, each.alias, dialect):
                metric = each.node.metric
                is_shared = sum(other.node.metric is metric for other in formula.inputs) > 1
                detail = each.alias if is_shared else metric.name
                change = partial(_without_input, formula.metric.name, each.alias, dialect)
                yield Misreading(f"does not subtract {' '.join(words(detail))}", change, detail)


def _without_input(metric: str, alias: str, dialect: str, plan: Plan) -> Plan:
    def change(node: Node) -> Node:
        if not isinstance(node, Formula) or node.metric.name != metric:
            return node
        inputs = tuple(kept for kept in node.inputs if kept.alias != alias)
        return replace(node, expr=_without_term(node.expr, alias, dialect), inputs=inputs)

    return plan.with_nodes(change)


def _without_term(expr: str | None, alias: str, dialect: str) -> str | None:
    """A formula less an input that it only subtracts; None for any other input."""
    tree = parse_expression(expr, dialect) if expr else None
    columns = list(tree.find_all(exp.Column)) if tree else []
    uses = [column for column in columns if column.name.lower() == alias.lower()]
    if tree is None or len(uses) != 1 or len(columns) == 1:
        return None
    term: exp.Expr = uses[0]
    while isinstance(term.parent, exp.Paren | exp.Coalesce | exp.Add | exp.Abs):
        term = term.parent
    if not (isinstance(term.parent, exp.Sub) and term.arg_key == "expression"):
        return None
    uses[0].replace(exp.Literal.number(0))
    return tree.sql(dialect)


INPUT_FORGOTTEN = Kind(
    "input_forgotten",
    "definitional",
    in_plan=_input_forgotten,
    asking=Asking(2),
    is_habit=False,
    is_repeatable=True,
    advice=Advice(
        title="leaves out part of a derived metric",
        agent="Give it the formula of each derived metric, or let it query the semantic layer.",
        documentation="Write the whole formula in the metric's description, naming every input.",
        model="Add a column or mart that holds the combined figure.",
    ),
)


def _averaged_ratios(plan: Plan, definitions: Definitions) -> InPlan:
    root = plan.root
    by_day = any(name == "metric_time" or name.endswith("__day") for name in plan.group_by)
    one_day = plan.period.start and plan.period.start == plan.period.end
    moved = any(each.offset for formula in plan.formulas for each in formula.inputs)
    if not isinstance(root, Formula) or by_day or one_day or moved:
        return
    tree = shared_expression(root.expr or "a / b", definitions.project.dialect)
    divisions = tree.find_all(exp.Div, exp.SafeDivide) if tree else ()
    if any(each.expression.find(exp.Column) for each in divisions) and all(
        aggregate.time and not aggregate.cumulative for aggregate in plan.aggregates
    ):
        says = "averages each day's ratio, instead of dividing the period's totals"
        yield Misreading(says, lambda plan: replace(plan, averages_days=True))


AVERAGED_RATIOS = Kind(
    "averaged_ratios",
    "definitional",
    in_plan=_averaged_ratios,
    advice=Advice(
        title="averages ratios instead of dividing totals",
        agent="Tell it to total the numerator and the denominator over the whole period, then "
        "divide once.",
        documentation="Name the numerator and the denominator in the metric's description.",
        model="Expose both parts of the ratio, rather than a ratio on each row.",
    ),
)


def _float_sum(plan: Plan, definitions: Definitions) -> InPlan:
    project = definitions.project

    def as_floats(each: Aggregate) -> Aggregate:
        expr = cast(closed(each.measure.expr), "float", project.dialect)
        return measuring(each, expr=expr) if is_money(each, project) else each

    if editable(plan) and is_money(plan.root, project):
        yield everywhere("sums money as floating-point numbers, which lose cents", as_floats)


FLOAT_SUM = Kind(
    "float_sum",
    "definitional",
    in_plan=_float_sum,
    asking=Asking(3, ("whole", "grouped"), ("quarter", "year", "fiscal year"), patience=2),
    is_slight=True,
    advice=Advice(
        title="sums money as floating point",
        agent="Tell it to keep money as DECIMAL in SQL, and to report the digits that the query "
        "returned.",
        model="Store money as DECIMAL, so that no query needs a cast.",
    ),
)
