"""Mistakes about which rows count: a filter dropped, a slice ignored, currencies added."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from sqlglot import exp

from ledgerbench_adapter.english.phrasing import listed
from ledgerbench_adapter.gold import filters
from ledgerbench_adapter.gold.definitions import Definitions
from ledgerbench_adapter.gold.expressions import column_sql
from ledgerbench_adapter.gold.plan import Aggregate, Condition, Plan, walk
from ledgerbench_adapter.mistakes import wording
from ledgerbench_adapter.mistakes.kind import (
    Advice,
    Asking,
    InPlan,
    InQuery,
    Kind,
    Misreading,
    editable,
    editing,
    everywhere,
    measuring,
)
from ledgerbench_adapter.mistakes.queries import days_in, drop, relation_of, spelling, where_parts
from ledgerbench_adapter.project.dimensions import plain_filter
from ledgerbench_adapter.project.expressions import columns_in, parse_expression, shared_expression
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.project.roles import before_conversion, is_about_currency

_UNCONVERTED = ("", "_local", "_original", "_native")


@dataclass(frozen=True)
class _Use:
    """A condition, as one aggregate applies it."""

    aggregate: Aggregate
    condition: Condition


def _filter_dropped(plan: Plan, definitions: Definitions) -> InPlan:
    groups = _by_subject(plan, definitions, of_slice=False)
    for label, uses in list(groups.items()):
        if _defines_an_input(partial(_without, uses), plan):
            del groups[label]
    return _dropped(groups, definitions)


def _filter_dropped_from_query(tree: exp.Query, project: Project) -> InQuery:
    groups: dict[str, list[exp.Expr]] = {}
    for condition in where_parts(tree):
        # Two columns make a join, and a day makes the period.
        if condition.find(exp.Select) or days_in(condition):
            continue
        if len(set(map(spelling, condition.find_all(exp.Column)))) == 1:
            groups.setdefault(condition.sql(project.dialect), []).append(condition)
    seen: Counter[str] = Counter()
    sayings = []
    for text, conditions in groups.items():
        column = next(conditions[0].find_all(exp.Column))
        name, relation = column.name.lower(), relation_of(column, project)
        says = relation and wording.lets_in(conditions[0], name, relation.name)
        sayings.append(says or f"ignores the filter {text}")
        yield editing(sayings[-1], conditions, drop, _numbered(name, seen))
    if len(groups) > 1:
        every = [condition for conditions in groups.values() for condition in conditions]
        yield editing(wording.all_of(sayings), every, drop)


FILTER_DROPPED = Kind(
    "filter_dropped",
    "definitional",
    in_plan=_filter_dropped,
    in_query=_filter_dropped_from_query,
    asking=Asking(2, patience=12),
    is_habit=False,
    is_repeatable=True,
    is_per_input=True,
    advice=Advice(
        title="leaves out a filter of the metric",
        agent="Have it look up the metric's definition before it writes SQL, and apply every "
        "filter there.",
        documentation="Say in the descriptions of the model and the filtered column which rows "
        "never count.",
        model="Expose a mart with those rows already removed, so that the plain query is the "
        "right one.",
    ),
)


def _slice_ignored(plan: Plan, definitions: Definitions) -> InPlan:
    return _dropped(_by_subject(plan, definitions, of_slice=True), definitions)


SLICE_IGNORED = Kind(
    "slice_ignored",
    "definitional",
    in_plan=_slice_ignored,
    asking=None,
    is_trap=False,
    advice=Advice(
        title="ignores a condition in the question",
        agent="Have it list each condition in the question, and check that each one appears in "
        "its WHERE clause.",
        documentation="List the column's values in its description, with the words that people "
        "use for them.",
    ),
)


def _currencies_added(plan: Plan, definitions: Definitions) -> InPlan:
    yield from _currency_ignored(plan, definitions)
    yield from _conversion_skipped(plan, definitions.project)


def _currency_ignored(plan: Plan, definitions: Definitions) -> InPlan:
    uses = [u for each in plan.aggregates for u in _uses(each) if _fixes_currency(u, definitions)]
    merged = [name for name in plan.group_by if _is_currency(name, plan.aggregates[0], definitions)]

    def change(plan: Plan) -> Plan:
        group_by = tuple(name for name in plan.group_by if name not in merged)
        return replace(_without(uses, plan), group_by=group_by, top=plan.top if group_by else None)

    if uses or merged:
        subject = (
            _subject(uses[0].condition.template, definitions)
            if uses
            else merged[0].rsplit("__", 1)[-1]
        )
        says = f"adds up amounts across every {subject.replace('_', ' ')}"
        says = "adds up amounts in different currencies" if "curr" in subject else says
        yield Misreading(says, change)


def _conversion_skipped(plan: Plan, project: Project) -> InPlan:
    def twin_of(each: Aggregate) -> str | None:
        return _unconverted(each.measure.expr, project.relations[each.relation])

    def edit(each: Aggregate) -> Aggregate:
        twin, relation = twin_of(each), project.relations[each.relation]
        return measuring(each, expr=column_sql(relation, twin, project.dialect)) if twin else each

    for aggregate in editable(plan):
        if aggregate.measure.agg in ("sum", "average") and (twin := twin_of(aggregate)):
            says = f"adds up {twin} in mixed currencies instead of {aggregate.measure.expr}"
            yield everywhere(says, edit, twin, touches="measure")


def _unconverted(expr: str, relation: Relation) -> str | None:
    """The column that holds the same amount in each row's own currency."""
    column = relation.column(expr.strip())
    converted = column and not column.currency_column and before_conversion(column.name)
    if not converted:
        return None
    has_currency = any(is_about_currency(each.name) for each in relation.columns)
    twins = (relation.column(converted + suffix) for suffix in _UNCONVERTED)
    return next((t.name for t in twins if t and (t.currency_column or has_currency)), None)


def _fixes_currency(use: _Use, definitions: Definitions) -> bool:
    calls = filters.calls(use.condition.template)
    return len(calls) == 1 and _is_currency(filters.name_in(calls[0]), use.aggregate, definitions)


def _is_currency(name: str, aggregate: Aggregate, definitions: Definitions) -> bool:
    """A dimension that the metric is `per`, or the declared currency of what it sums."""
    project, last = definitions.project, name.rsplit("__", 1)[-1]
    declared = (each for metric in aggregate.lineage for each in project.metrics[metric].per)
    if last in (each.rsplit("__", 1)[-1] for each in declared):
        return True
    relation = project.relations[aggregate.relation]
    summed = map(relation.column, columns_in(aggregate.measure.expr, project.dialect))
    currencies = {column.currency_column for column in summed if column}
    model = definitions.model(aggregate.measure.semantic_model)
    return any(each.name == last and each.expr.lower() in currencies for each in model.dimensions)


CURRENCIES_ADDED = Kind(
    "currencies_added",
    "definitional",
    in_plan=_currencies_added,
    asking=Asking(2, ("whole", "whole", "slice")),
    advice=Advice(
        title="adds amounts in different currencies",
        agent="Tell it to filter or group by currency, or to sum the converted amount.",
        documentation="Say in each amount's description which currency it is in, and which "
        "column is safe to sum.",
        model="Put the currency in the column's name, and offer an amount converted to the "
        "reporting currency.",
    ),
)


def _condition_dropped(plan: Plan, definitions: Definitions) -> InPlan:
    """A filter that is written inside the measure, as `case when ... then amount end`."""
    dialect = definitions.project.dialect

    def edit(aggregate: Aggregate) -> Aggregate:
        found = _guarded(aggregate.measure.expr, dialect)
        return measuring(aggregate, expr=found[1]) if found else aggregate

    guarded = (_guarded(each.measure.expr, dialect) for each in plan.aggregates)
    if conditions := list(dict.fromkeys(each[0] for each in guarded if each)):
        mistake = everywhere(f"ignores the condition {listed(conditions)}", edit, touches="measure")
        if not _defines_an_input(mistake.change, plan):
            yield mistake


@lru_cache(maxsize=4096)
def _guarded(expr: str, dialect: str) -> tuple[str, str] | None:
    """The condition and the value of an expression that is otherwise 0 or NULL."""
    tree = parse_expression(expr, dialect) if expr else None
    tree = tree.unnest() if tree else None
    if isinstance(tree, exp.Case) and len(tree.args["ifs"]) == 1:
        branch, otherwise, tested = tree.args["ifs"][0], tree.args.get("default"), tree.this
    elif isinstance(tree, exp.If):
        branch, otherwise, tested = tree, tree.args.get("false"), None
    else:
        return None
    if otherwise and not re.fullmatch(r"NULL|0(\.0*)?", otherwise.sql()):
        return None
    condition = tested.eq(branch.this) if tested else branch.this
    return condition.sql(dialect), branch.args["true"].sql(dialect)


CONDITION_DROPPED = Kind(
    "condition_dropped",
    "definitional",
    in_plan=_condition_dropped,
    asking=Asking(2),
    advice=Advice(
        title="leaves out a condition inside the measure",
        agent="Have it copy the measure's whole expression from the metric's definition, CASE "
        "included.",
        documentation="Say in the metric's description which rows contribute to it.",
        model="Add a column that holds the amount only on the rows that count.",
    ),
)


def _uses(aggregate: Aggregate) -> list[_Use]:
    return [_Use(aggregate, condition) for condition in dict.fromkeys(aggregate.conditions)]


def _by_subject(plan: Plan, definitions: Definitions, of_slice: bool) -> dict[str, list[_Use]]:
    """Whoever forgets a filter on a column forgets it in every input of the metric."""
    groups: dict[str, list[_Use]] = {}
    for aggregate in plan.aggregates:
        seen: Counter[str] = Counter()
        for use in _uses(aggregate):
            is_slice = use.condition.origin == "slice"
            if is_slice == of_slice and not _fixes_currency(use, definitions):
                label = _numbered(_subject(use.condition.template, definitions), seen)
                groups.setdefault(label, []).append(use)
    return groups


def _numbered(subject: str, seen: Counter[str]) -> str:
    seen[subject] += 1
    return subject if seen[subject] == 1 else f"{subject}_{seen[subject]}"


def _dropped(groups: dict[str, list[_Use]], definitions: Definitions) -> InPlan:
    """Each group alone, and then all of them."""
    sayings = []
    for label, uses in groups.items():
        sayings.append(_says(uses[0], definitions))
        yield Misreading(sayings[-1], partial(_without, uses), label)
    if len(groups) > 1:
        every = [use for uses in groups.values() for use in uses]
        yield Misreading(wording.all_of(sayings), partial(_without, every))


def _without(uses: list[_Use], plan: Plan) -> Plan:
    def change(aggregate: Aggregate) -> Aggregate:
        gone = {use.condition for use in uses if use.aggregate.lineage == aggregate.lineage}
        kept = tuple(each for each in aggregate.conditions if each not in gone)
        return replace(aggregate, conditions=kept)

    return plan.with_aggregates(change)


def _defines_an_input(drop: Callable[[Plan], Plan], plan: Plan) -> bool:
    """Nobody drops the very filter that tells a numerator from its denominator."""

    def distinct_inputs(plan: Plan) -> list[int]:
        return [
            len({(each.offset, *map(_identity, walk(each.node))) for each in formula.inputs})
            for formula in plan.formulas
        ]

    return distinct_inputs(drop(plan)) != distinct_inputs(plan)


def _identity(node: object) -> object:
    if not isinstance(node, Aggregate):
        return getattr(node, "expr", None)
    measure = replace(node.measure, name="")
    templates = frozenset(condition.template for condition in node.conditions)
    return measure, templates, node.cumulative, node.metric.window, node.metric.grain_to_date


def _subject(template: str, definitions: Definitions) -> str:
    """The dimensions that a condition tests, as part of a mistake's name."""
    tested = [
        definitions.without_grain(filters.name_in(call)).rsplit("__", 1)[-1]
        for call in filters.calls(template)
    ]
    tested = tested or list(columns_in(template, definitions.project.dialect))
    return "_".join(dict.fromkeys(tested)) or "condition"


def _says(use: _Use, definitions: Definitions) -> str:
    project, template = definitions.project, use.condition.template
    model, measured = use.aggregate.measure.semantic_model, use.aggregate.relation
    calls = set(filters.calls(template))
    tested = definitions.called_attribute(next(iter(calls)), model) if calls else None
    if len(calls) < 2 and (tested or not calls):
        relation = definitions.relation(tested.model.name if tested else model)
        rows = project.relations[measured] if relation.hidden else relation
        tree = shared_expression(filters.replace_calls(template, lambda _: "x"), project.dialect)
        if says := wording.lets_in(tree, _subject(template, definitions), rows.name):
            return says
    full = definitions.full_filter(template, model)
    plain = filters.replace_calls(plain_filter(project, model, full), filters.name_in)
    return f"ignores the filter {' '.join(plain.split())}"
