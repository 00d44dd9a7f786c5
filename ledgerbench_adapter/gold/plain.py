"""Gold as a person would write it. It is only for reading, and is checked against gold's result."""

from sqlglot import exp

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.gold.compose import covered
from ledgerbench_adapter.gold.definitions import METRIC_TIME, Definitions
from ledgerbench_adapter.gold.expressions import in_time_zone, with_true_division
from ledgerbench_adapter.gold.plan import Aggregate, Node, Plan
from ledgerbench_adapter.gold.related import measured_rows, parsed, within
from ledgerbench_adapter.project.dimensions import plain_filter, qualified_expression

_CALLS = {
    "average": "AVG({})",
    "count_distinct": "COUNT(DISTINCT {})",
    "sum_boolean": "SUM(CASE WHEN {} THEN 1 ELSE 0 END)",
} | {name: name + "({})" for name in ("sum", "count", "min", "max", "median")}


def plain_query(plan: Plan, definitions: Definitions) -> str:
    """Raises `InputError` where it would take more than aggregates, joins and arithmetic."""
    steps: dict[str, exp.Select] = {}
    query = _query(plan.root, plan.root.metric.name, plan, (), definitions, steps)
    for name, step in steps.items():
        query = query.with_(name, as_=step)
    keys = query.named_selects[:-1]
    if plan.top:
        query = query.order_by(f"{query.named_selects[-1]} DESC", *keys).limit(plan.top)
    elif keys:
        query = query.order_by(*keys)
    return query.sql(definitions.project.dialect, pretty=True)


def _query(
    node: Node,
    name: str,
    plan: Plan,
    offsets: tuple[str, ...],
    definitions: Definitions,
    steps: dict[str, exp.Select],
) -> exp.Select:
    """The group keys, then the value as `name`. A formula adds its inputs to `steps`."""
    if isinstance(node, Aggregate):
        return _aggregate(node, name, plan, offsets, definitions)
    tables = []
    for each in node.inputs:
        moved = (*offsets, each.offset) if each.offset else offsets
        step = _query(each.node, each.alias, plan, moved, definitions, steps)
        tables.append(f"step_{len(steps) + 1}")
        steps[tables[-1]] = step
    keys = step.named_selects[:-1]
    project = definitions.project
    formula = with_true_division(node.expr or "numerator / NULLIF(denominator, 0)", project.dialect)
    query = exp.select(*keys, parsed(project, formula).as_(name)).from_(tables[0])
    for table in tables[1:]:
        query = query.join(table, using=tuple(keys), join_type="full" if keys else "cross")
    return query


def _aggregate(
    node: Aggregate, name: str, plan: Plan, offsets: tuple[str, ...], definitions: Definitions
) -> exp.Select:
    project, measure = definitions.project, node.measure
    groups = [definitions.group_name(each, measure) for each in plan.group_by]
    by_time = [each for each in groups if each.startswith(METRIC_TIME)]
    is_moving = bool(by_time) and (node.cumulative or bool(offsets))
    if measure.agg not in _CALLS or node.is_conversion or measure.window_groupings or is_moving:
        raise InputError("it has no short query.")
    model = project.semantic_models[measure.semantic_model]
    slices = {each: "{{ Dimension('" + each + "') }}" for each in groups if each not in by_time}
    filters = [each.template for each in node.conditions]
    rows, relation = measured_rows(project, model, filters, list(slices.values()))
    time = qualified_expression(project, model, node.time) if node.time else ""
    days = covered(node, plan.period, offsets, definitions.grain(measure))
    rows = rows.where(*(within(project, relation, time, days.start, days.end) if time else ()))
    if snapshot := measure.non_additive_dimension:
        if groups:
            raise InputError("it has no short query.")
        stored = next((each.expr for each in model.dimensions if each.name == snapshot), snapshot)
        day = parsed(project, qualified_expression(project, model, stored))
        chosen = rows.select(exp.func(measure.window_choice or "min", day.copy()))
        rows = rows.where(day.eq(chosen.subquery()))
    for group in groups:
        if group in slices:
            key = plain_filter(project, model.name, slices[group])
        else:
            zone = project.conventions.reporting_timezone
            local = parsed(project, in_time_zone(time, relation, zone, project.dialect))
            unit = exp.var(group.rpartition("__")[2])
            key = exp.TimestampTrunc(this=local, unit=unit).sql(project.dialect)
        column = parsed(project, key)
        rows = rows.select(column.as_(group.rpartition("__")[2])).group_by(column)
    call = _CALLS[measure.agg].format(qualified_expression(project, model, measure.expr))
    call = "COUNT(*)" if call.lower() in ("sum(1)", "count(1)") else call
    if (fill := node.metric.fill_nulls_with) is not None:
        call = f"COALESCE({call}, {fill})"
    return rows.select(parsed(project, call).as_(name))
