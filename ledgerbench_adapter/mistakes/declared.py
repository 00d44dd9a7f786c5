"""The mistakes that a project declares for its own metrics."""

from dataclasses import replace
from functools import partial

from ledgerbench_adapter.gold.definitions import Definitions
from ledgerbench_adapter.gold.expressions import column_sql
from ledgerbench_adapter.gold.plan import Aggregate, Plan, to_conditions, walk
from ledgerbench_adapter.mistakes.kind import Advice, Asking, InPlan, Kind, everywhere, measuring
from ledgerbench_adapter.project.metrics import DeclaredMistake


def _declared(plan: Plan, definitions: Definitions) -> InPlan:
    for node in walk(plan.root):
        for mistake in node.metric.mistakes:
            touches = "filter_dropped" if mistake.filters is not None else "measure"
            touches = "relation" if mistake.model else "date" if mistake.time_column else touches
            edit = partial(_in_each_form, mistake.name, definitions)
            yield everywhere(
                mistake.says, edit, mistake.name.replace("+", "_"), touches, mistake.trap
            )


def _in_each_form(name: str, definitions: Definitions, aggregate: Aggregate) -> Aggregate:
    """Inputs may each declare their own form of one mistake."""
    for owner in aggregate.lineage:
        for each in definitions.project.metrics[owner].mistakes:
            if each.name == name:
                aggregate = _as_declared(aggregate, each, owner, definitions)
    return aggregate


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


DECLARED = Kind(
    "declared",
    "definitional",
    in_plan=_declared,
    asking=Asking(3, patience=10),
    is_habit=False,
    is_umbrella=True,
    advice=Advice(
        title="makes a mistake that the project declares",
        agent="Give it the metric's rules with the question, and have it follow them to the "
        "letter.",
        documentation="State the rule in the metric's `meta.ledgerbench.rules`, with one worked "
        "example.",
        model="Apply the rule once, in a dbt model, so that no query has to rebuild it.",
    ),
)
