"""What a question must add to a metric's name, so that a right answer is not marked wrong."""

from sqlglot import exp

from ledgerbench_adapter.english.words import words
from ledgerbench_adapter.project.expressions import shared_expression, uncast, value_columns_in
from ledgerbench_adapter.project.metrics import Measure, Metric
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.project.tables import date_name
from ledgerbench_adapter.suite.families import (
    family_of,
    measures_of,
    relation_of,
    time_dimension_of,
)
from ledgerbench_adapter.suite.labels import COUNTING, phrases_of

_LIFETIME = frozenset(words("lifetime ltv clv"))
# Neither the 0 of `nullif(x, 0)` nor the months of a year change a unit.
_HARMLESS_DIVISORS = {"0", "12"}


def notes_of(project: Project, metric: Metric) -> list[str]:
    if metric.clarification or metric.origin == "inferred":
        return [metric.clarification] if metric.clarification else []
    needs_unit = _is_in_cents(project, metric) and not any(
        "cents" in words(phrase) for phrase in phrases_of(metric)
    )
    return [*(["in cents"] if needs_unit else []), *_cohort_date(project, metric)]


def _cohort_date(project: Project, metric: Metric) -> list[str]:
    """A member's lifetime fees "in May" are those of May's joiners, and not those paid in May."""
    if any(each.type == "cumulative" for each in family_of(project, metric)):
        return []
    measures = measures_of(project, metric)
    if not any(_LIFETIME.intersection(words(each.expr)) for each in measures):
        return []
    names = {_date_of(project, each) for each in measures}
    return [f"going by {name}" for name in names if name and len(names) == 1]


def _date_of(project: Project, measure: Measure) -> str | None:
    relation, time = relation_of(project, measure), time_dimension_of(project, measure)
    column = relation.column(uncast(time.expr)) if relation and time else None
    if relation is None or column is None or measure.non_additive_dimension:
        return None
    return date_name(relation, column)


def _is_in_cents(project: Project, metric: Metric, above: tuple[str, ...] = ()) -> bool:
    """Whether it takes columns that are named as cents, and never turns them into whole units."""
    if measure := metric.measure:
        columns = value_columns_in(measure.expr, project.dialect)
        has_cents = any("cents" in words(each) for each in columns)
        is_amount = has_cents and measure.agg not in COUNTING
        return is_amount and _divides_only_by(set(), measure.expr, project.dialect)
    inputs = [
        each.name in project.metrics
        and each.name not in above
        and _is_in_cents(project, project.metrics[each.name], (*above, metric.name))
        for each in metric.inputs
    ]
    if metric.type == "ratio":
        return inputs == [True, False]
    aliases = ((each.alias or each.name).lower() for each in metric.inputs)
    others = {alias for alias, is_cents in zip(aliases, inputs, strict=True) if not is_cents}
    return any(inputs) and _divides_only_by(others, metric.expr or "", project.dialect)


def _divides_only_by(names: set[str], sql: str, dialect: str) -> bool:
    """Any other product, quotient or unknown function may change the unit."""
    tree = shared_expression(sql, dialect)
    if tree is None or tree.find(exp.Anonymous, exp.Mul, exp.IntDiv):
        return False
    divisors = (each.expression for each in tree.find_all(exp.Div, exp.SafeDivide))
    leaves = (leaf for each in divisors for leaf in each.find_all(exp.Column, exp.Literal))
    return all(leaf.name.lower() in names | _HARMLESS_DIVISORS for leaf in leaves)
