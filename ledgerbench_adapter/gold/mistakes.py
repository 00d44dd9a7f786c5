"""The catalogue of wrong readings of a metric recipe. Each changes one part of its plan."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from sqlglot import exp

from ledgerbench_adapter.english.words import words
from ledgerbench_adapter.gold.definitions import Definitions
from ledgerbench_adapter.gold.expressions import cast, closed, column_sql
from ledgerbench_adapter.gold.filter_mistakes import filter_mistakes
from ledgerbench_adapter.gold.joins import fan_outs, has_key, repeats
from ledgerbench_adapter.gold.misreading import Edit, Misreading, distinct, everywhere, measuring
from ledgerbench_adapter.gold.period_mistakes import period_mistakes
from ledgerbench_adapter.gold.plan import Aggregate, Formula, Node, Plan, to_conditions, walk
from ledgerbench_adapter.gold.roles import is_money
from ledgerbench_adapter.project.expressions import (
    columns_in,
    is_plain_name,
    parse_expression,
    shared_expression,
    value_columns_in,
)
from ledgerbench_adapter.project.metrics import DeclaredMistake
from ledgerbench_adapter.project.model import Relation, Relationship
from ledgerbench_adapter.project.roles import before_conversion

_Found = Iterator[Misreading[Plan]]

_CHANGED_BY_REPEATS = ("sum", "sum_boolean", "count", "average", "median", "percentile")
_UNCONVERTED = ("", "_local", "_original", "_native")


def metric_mistakes(plan: Plan, definitions: Definitions) -> list[Misreading[Plan]]:
    """Those that apply to the plan, whether or not today's data shows them."""
    found = list(_declared(plan, definitions))
    found += filter_mistakes(plan, definitions)
    found += _forgotten_inputs(plan, definitions)
    found += _averaged_ratios(plan, definitions)
    for find in (_of_grain, _of_amounts):
        for aggregate in plan.aggregates:
            if not aggregate.is_conversion:
                found += find(aggregate, plan, definitions)
    return distinct([*found, *period_mistakes(plan, definitions)])


def _declared(plan: Plan, definitions: Definitions) -> _Found:
    for node in walk(plan.root):
        for mistake in node.metric.mistakes:
            yield _declared_mistake(mistake, definitions)


def _declared_mistake(mistake: DeclaredMistake, definitions: Definitions) -> Misreading[Plan]:
    project = definitions.project

    def edit(aggregate: Aggregate) -> Aggregate:
        # Inputs may each declare their own form of one mistake.
        for owner in aggregate.lineage:
            for each in project.metrics[owner].mistakes:
                if each.name == mistake.name:
                    aggregate = _as_declared(aggregate, each, owner, definitions)
        return aggregate

    touches = "filter_dropped" if mistake.filters is not None else "measure"
    touches = "relation" if mistake.model else "date" if mistake.time_column else touches
    name = f"declared:{mistake.name.replace('+', '_')}"
    return everywhere(name, mistake.says, mistake.trap, edit, touches)


def _as_declared(
    aggregate: Aggregate, mistake: DeclaredMistake, owner: str, definitions: Definitions
) -> Aggregate:
    dialect = definitions.project.dialect
    if mistake.measure:
        return measuring(aggregate, expr=mistake.measure)
    if mistake.model:
        return replace(aggregate, relation=definitions.named_relation(mistake.model).id)
    if mistake.time_column:
        relation = definitions.project.relations[aggregate.relation]
        return replace(aggregate, time=column_sql(relation, mistake.time_column, dialect))
    kept = tuple(c for c in aggregate.conditions if (c.origin, c.owner) != ("metric", owner))
    instead = to_conditions(mistake.filters or (), "metric", owner, dialect)
    return replace(aggregate, conditions=instead + kept)


def _forgotten_inputs(plan: Plan, definitions: Definitions) -> _Found:
    dialect = definitions.project.dialect
    for formula in plan.formulas:
        for each in formula.inputs:
            if not _without_term(formula.expr, each.alias, dialect):
                continue

            def change(
                node: Node, name: str = formula.metric.name, alias: str = each.alias
            ) -> Node:
                if not isinstance(node, Formula) or node.metric.name != name:
                    return node
                inputs = tuple(kept for kept in node.inputs if kept.alias != alias)
                return replace(node, expr=_without_term(node.expr, alias, dialect), inputs=inputs)

            metric = each.node.metric
            is_shared = sum(other.node.metric is metric for other in formula.inputs) > 1
            detail = each.alias if is_shared else metric.name
            name = f"input_forgotten:{detail}"
            says = f"does not subtract {' '.join(words(detail))}"
            yield Misreading(name, says, "definitional", _on_nodes(change), (name,))


def _on_nodes(change: Callable[[Node], Node]) -> Callable[[Plan], Plan]:
    return lambda plan: plan.with_nodes(change)


@lru_cache(maxsize=1024)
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


def _averaged_ratios(plan: Plan, definitions: Definitions) -> _Found:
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
        yield Misreading(
            "averaged_ratios",
            says,
            "definitional",
            lambda p: replace(p, averages_days=True),
            ("days",),
        )


def _of_grain(aggregate: Aggregate, plan: Plan, definitions: Definitions) -> _Found:
    """The trap is `grain` only where declared keys let the grain axis see the fault."""
    project, measure = definitions.project, aggregate.measure
    relation = project.relations[aggregate.relation]
    if measure.agg in _CHANGED_BY_REPEATS:
        for link in fan_outs(relation, project):
            child = project.relations[link.child]
            name = f"fan_out:{child.name}"
            says = repeats(relation, child)
            yield everywhere(
                name, says, "grain", _repeated_by(link), name, f"relation:{child.name}"
            )
    if measure.non_additive_dimension:
        summed = set(value_columns_in(measure.expr, project.dialect))
        is_declared = any(summed & set(each.columns) for each in relation.semi_additive)
        is_seen = is_declared and measure.agg == "sum" and not relation.hidden
        verb = "adds up" if measure.agg.startswith("sum") else "takes in"
        yield everywhere(
            "snapshots_summed",
            f"{verb} every snapshot in the period, instead of taking one",
            "grain" if is_seen else "definitional",
            lambda each: measuring(each, non_additive_dimension=None),
            "snapshot",
        )
    if measure.agg == "count_distinct":
        counted = columns_in(measure.expr, project.dialect)
        is_plain = is_plain_name(measure.expr)
        if not (is_plain and has_key(relation, counted)):
            # The grain axis knows what gold counts only where that is one thing.
            is_seen = is_plain and has_key(relation) and not relation.hidden
            yield everywhere(
                "not_distinct",
                f"counts rows of {relation.name} instead of distinct {', '.join(counted)}",
                "grain" if is_seen and plan.root is aggregate else "definitional",
                _counting_rows,
                "measure",
            )


def _repeated_by(link: Relationship) -> Edit:
    def edit(aggregate: Aggregate) -> Aggregate:
        if aggregate.relation != link.parent:
            return aggregate
        return replace(aggregate, repeated_by=(*aggregate.repeated_by, link))

    return edit


def _counting_rows(aggregate: Aggregate) -> Aggregate:
    measure = aggregate.measure
    if measure.agg != "count_distinct":
        return aggregate
    return measuring(
        aggregate, agg="count", expr="*" if is_plain_name(measure.expr) else measure.expr
    )


def _of_amounts(aggregate: Aggregate, plan: Plan, definitions: Definitions) -> _Found:
    project = definitions.project

    def twin_of(each: Aggregate) -> str | None:
        return _unconverted(each.measure.expr, project.relations[each.relation])

    def unconverted(each: Aggregate) -> Aggregate:
        twin, relation = twin_of(each), project.relations[each.relation]
        return measuring(each, expr=column_sql(relation, twin, project.dialect)) if twin else each

    def as_floats(each: Aggregate) -> Aggregate:
        expr = cast(closed(each.measure.expr), "float", project.dialect)
        return measuring(each, expr=expr) if is_money(each, project) else each

    if aggregate.measure.agg in ("sum", "average") and (twin := twin_of(aggregate)):
        says = f"adds up {twin} in mixed currencies instead of {aggregate.measure.expr}"
        yield everywhere(f"currencies_added:{twin}", says, "definitional", unconverted, "measure")
    if is_money(plan.root, project):
        says = "sums money as floating-point numbers, which lose cents"
        yield everywhere("float_sum", says, "definitional", as_floats)


def _unconverted(expr: str, relation: Relation) -> str | None:
    """The column that holds the same amount in each row's own currency."""
    column = relation.column(expr.strip())
    converted = column and not column.currency_column and before_conversion(column.name)
    if not converted:
        return None
    has_currency = any("currency" in each.name for each in relation.columns)
    twins = (relation.column(converted + suffix) for suffix in _UNCONVERTED)
    return next((t.name for t in twins if t and (t.currency_column or has_currency)), None)
