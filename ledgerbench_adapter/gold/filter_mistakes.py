"""Mistakes about which rows count: a filter dropped, a slice ignored, currencies added."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from sqlglot import exp

from ledgerbench_adapter.english.phrasing import listed
from ledgerbench_adapter.gold import filters, names, wording
from ledgerbench_adapter.gold.definitions import Definitions
from ledgerbench_adapter.gold.misreading import Misreading, everywhere, measuring
from ledgerbench_adapter.gold.plan import Aggregate, Condition, Plan, walk
from ledgerbench_adapter.project.dimensions import plain_filter
from ledgerbench_adapter.project.expressions import columns_in, parse_expression


@dataclass(frozen=True)
class _Use:
    """A condition, as one aggregate applies it."""

    aggregate: Aggregate
    condition: Condition

    @property
    def model(self) -> str:
        return self.aggregate.measure.semantic_model


def filter_mistakes(plan: Plan, definitions: Definitions) -> Iterator[Misreading[Plan]]:
    """Whoever forgets a filter on a column forgets it in every input of the metric."""
    own: dict[str, list[_Use]] = {}
    sliced: dict[str, list[_Use]] = {}
    currency: list[_Use] = []
    for aggregate in plan.aggregates:
        seen: Counter[tuple[bool, str]] = Counter()
        for condition in dict.fromkeys(aggregate.conditions):
            use = _Use(aggregate, condition)
            if _fixes_currency(use, definitions):
                currency.append(use)
                continue
            is_slice, subject = (
                condition.origin == "slice",
                _subject(condition.template, definitions),
            )
            seen[is_slice, subject] += 1
            label = (
                subject if seen[is_slice, subject] == 1 else f"{subject}_{seen[is_slice, subject]}"
            )
            (sliced if is_slice else own).setdefault(label, []).append(use)
    own = {
        label: uses for label, uses in own.items() if not _defines_an_input(_Without(uses), plan)
    }
    yield from _dropped("filter_dropped", own, definitions)
    yield from _dropped("slice_ignored", sliced, definitions)
    yield from _currencies_added(plan, currency, definitions)
    yield from _condition_dropped(plan, definitions.project.dialect)


def _condition_dropped(plan: Plan, dialect: str) -> Iterator[Misreading[Plan]]:
    """A filter that is written inside the measure, as `case when ... then amount end`."""

    def edit(aggregate: Aggregate) -> Aggregate:
        found = _guarded(aggregate.measure.expr, dialect)
        return measuring(aggregate, expr=found[1]) if found else aggregate

    guarded = (_guarded(each.measure.expr, dialect) for each in plan.aggregates)
    if conditions := list(dict.fromkeys(each[0] for each in guarded if each)):
        says = f"ignores the condition {listed(conditions)}"
        mistake = everywhere("condition_dropped", says, "definitional", edit, "measure")
        if not _defines_an_input(mistake.change, plan):
            yield mistake


@lru_cache(maxsize=1024)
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


def _dropped(
    kind: str, groups: dict[str, list[_Use]], definitions: Definitions
) -> Iterator[Misreading[Plan]]:
    sayings = {
        label: _says(first.condition.template, first.model, first.aggregate.relation, definitions)
        for label, (first, *_) in groups.items()
    }
    for label, uses in groups.items():
        name = f"{kind}:{label}"
        yield Misreading(name, sayings[label], "definitional", _Without(uses), (name,))
    if len(groups) > 1:
        every = _Without([use for uses in groups.values() for use in uses])
        yield Misreading(
            kind, wording.all_of(list(sayings.values())), "definitional", every, (kind,)
        )


def _currencies_added(
    plan: Plan, uses: list[_Use], definitions: Definitions
) -> Iterator[Misreading[Plan]]:
    first = plan.aggregates[0]
    merged = [name for name in plan.group_by if _is_currency(name, first, definitions)]

    def change(plan: Plan) -> Plan:
        group_by = tuple(name for name in plan.group_by if name not in merged)
        return replace(_Without(uses)(plan), group_by=group_by, top=plan.top if group_by else None)

    if uses or merged:
        subject = (
            _subject(uses[0].condition.template, definitions)
            if uses
            else merged[0].rsplit("__", 1)[-1]
        )
        says = f"adds up amounts across every {subject.replace('_', ' ')}"
        says = "adds up amounts in different currencies" if "curr" in subject else says
        yield Misreading("currencies_added", says, "definitional", change, ("currency",))


@dataclass(frozen=True)
class _Without:
    uses: list[_Use]

    def __call__(self, plan: Plan) -> Plan:
        return plan.with_aggregates(self._change)

    def _change(self, aggregate: Aggregate) -> Aggregate:
        gone = {use.condition for use in self.uses if use.aggregate.lineage == aggregate.lineage}
        kept = tuple(each for each in aggregate.conditions if each not in gone)
        return replace(aggregate, conditions=kept)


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


@lru_cache(maxsize=4096)
def _subject(template: str, definitions: Definitions) -> str:
    """The dimensions that a condition tests, as part of a mistake's name."""
    tested = [
        names.without_grain(filters.name_in(call), definitions).rsplit("__", 1)[-1]
        for call in filters.calls(template)
    ]
    tested = tested or list(columns_in(template, definitions.project.dialect))
    return "_".join(dict.fromkeys(tested)) or "condition"


@lru_cache(maxsize=4096)
def _says(template: str, model: str, measured: str, definitions: Definitions) -> str:
    project = definitions.project
    calls = set(filters.calls(template))
    tested = names.called_attribute(next(iter(calls)), model, definitions) if calls else None
    if len(calls) < 2 and (tested or not calls):
        relation = definitions.relation(tested.model.name if tested else model)
        rows = project.relations[measured] if relation.hidden else relation
        tree = parse_expression(filters.replace_calls(template, lambda _: "x"), project.dialect)
        if says := wording.lets_in(tree, _subject(template, definitions), rows.name):
            return says
    full = names.full_filter(template, model, definitions)
    plain = filters.replace_calls(plain_filter(project, model, full), filters.name_in)
    return f"ignores the filter {' '.join(plain.split())}"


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
