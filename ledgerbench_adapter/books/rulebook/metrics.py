"""A metric's definition, in terms that an agent can turn into SQL."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ledgerbench_adapter.books.rulebook.conditions import conditions, filter_rules, slice_rules
from ledgerbench_adapter.books.rulebook.hidden import column_notes
from ledgerbench_adapter.books.rulebook.markdown import (
    bullets,
    code,
    one_line,
    one_line_sql,
    section,
    sentence,
)
from ledgerbench_adapter.books.sql_names import table_name
from ledgerbench_adapter.english.phrasing import listed
from ledgerbench_adapter.project.metrics import (
    Conversion,
    Measure,
    Metric,
    MetricInput,
    SemanticModel,
)
from ledgerbench_adapter.project.model import Project

_FUNCTIONS = {
    "average": "avg({})",
    "count_distinct": "count(distinct {})",
    "sum_boolean": "sum(case when {} then 1 else 0 end)",
}


def define_metric(project: Project, metric: Metric) -> str:
    if conversion := metric.conversion:
        # A conversion's filters choose its base events.
        filters = tuple(dict.fromkeys(conversion.base_filters + metric.filters))
        metric = replace(metric, measure=conversion.base, filters=filters)
    fill = metric.fill_nulls_with
    lines = [
        *(_aggregate(project, metric, metric.measure) if metric.measure else ()),
        *(_formula(project, metric) if metric.inputs else ()),
        *filter_rules(project, metric),
        *(_conversion(project, metric, conversion) if conversion else ()),
        *(() if fill is None else [f"Where there are no rows, the value is {fill}, not NULL."]),
        *slice_rules(project, metric),
        *metric.rules,
    ]
    if others := [each for each in metric.phrases if each.lower() != metric_title(metric).lower()]:
        lines.append(f"Also called {listed(others, 'or')}.")
    heading = f"### {metric_title(metric)} ({code(metric.name)})"
    return section(heading, sentence(metric.description), bullets(lines)) or heading


def metric_title(metric: Metric) -> str:
    return one_line(metric.label) or metric.name.replace("_", " ")


def with_inputs(project: Project, metrics: Iterable[Metric]) -> list[Metric]:
    """The metrics and all that they are made from, in order of name."""
    found: dict[str, Metric] = {}
    waiting = list(metrics)
    while waiting:
        if (metric := waiting.pop()).name not in found:
            found[metric.name] = metric
            waiting += [project.metrics[e.name] for e in metric.inputs if e.name in project.metrics]
    return [found[name] for name in sorted(found)]


def _aggregate(project: Project, metric: Metric, measure: Measure) -> Iterator[str]:
    model = project.semantic_models.get(measure.semantic_model)
    relation = project.relations.get(model.relation) if model else None
    if model is None or relation is None:
        return
    expressions, call = _expressions(model), _call(measure)
    time = expressions.get(measure.time_dimension or "", measure.time_dimension or "")
    if relation.hidden:
        yield f"Measure: {code(call)}, over rows that no table holds and that you must work out."
        yield f"Those rows: {sentence(relation.description)}" if relation.description else ""
        yield from column_notes(project, relation, [measure.expr, time])
        yield from relation.rules
    else:
        yield f"Measure: {code(call)} over {code(table_name(project, relation))}."
    if time:
        yield f"Dated by {code(time)}."
    if name := measure.non_additive_dimension:
        which = "latest" if measure.window_choice == "max" else "earliest"
        groups = listed(code(expressions.get(each, each)) for each in measure.window_groupings)
        yield (
            f"Not additive over time: take only the rows of the {which} "
            f"{code(expressions.get(name, name))} in the period{groups and f', for each {groups}'}."
        )
    if metric.type == "cumulative":
        yield f"Taken on the last day of the period, over {_accumulated(metric)}."


def _expressions(model: SemanticModel) -> dict[str, str]:
    entities = {each.name: one_line_sql(each.expr) for each in model.entities}
    return entities | {each.name: one_line_sql(each.expr) for each in model.dimensions}


def _call(measure: Measure) -> str:
    expr = one_line_sql(measure.expr)
    if measure.agg == "percentile" and measure.percentile is not None:
        if measure.is_approximate:
            return f"approx_quantile({expr}, {measure.percentile})"
        kind = "disc" if measure.is_discrete else "cont"
        return f"percentile_{kind}({measure.percentile}) within group (order by {expr})"
    call = _FUNCTIONS.get(measure.agg, measure.agg + "({})").format(expr)
    return "count(*)" if call in ("sum(1)", "count(1)") else call


def _conversion(project: Project, metric: Metric, conversion: Conversion) -> Iterator[str]:
    measures = (conversion.base, conversion.converted)
    base, converted = (_expressions(project.semantic_models[m.semantic_model]) for m in measures)
    yield "Those rows are the base events. The period and the filters apply to them alone."
    yield " ".join(["Conversion events:", *_aggregate(project, metric, conversion.converted)])
    pairs = ((conversion.entity, conversion.entity), *conversion.constant_properties)
    columns = ((code(base.get(a, a)), code(converted.get(b, b))) for a, b in pairs)
    same = listed(f"the same {a}" if a == b else f"{a} equal to its {b}" for a, b in columns)
    limit = f" and less than {_length(conversion.window)} before it" if conversion.window else ""
    yield (
        f"A conversion event counts once, for the latest base event that has {same} "
        f"and is dated no later than it{limit}. Dates are compared without their time of day."
    )
    value = "The value is the measure of the conversion events that count"
    yield f"{value}, divided by that of the base events." if conversion.is_rate else f"{value}."


def _accumulated(metric: Metric) -> str:
    if metric.window:
        return f"the {_length(metric.window)} ending on that day, which is included"
    if metric.grain_to_date:
        return f"the {metric.grain_to_date} to date, that day included"
    return "every row up to and including that day, however long before the period"


def _formula(project: Project, metric: Metric) -> Iterator[str]:
    if metric.type == "ratio" and len(metric.inputs) == 2:
        top, bottom = (_input(project, each) for each in metric.inputs)
        yield f"A ratio of the period's totals: {top}, divided by {bottom}."
        return
    if metric.expr:
        formula = code(one_line_sql(metric.expr))
        yield f"Formula: {formula}, with each input computed by its own definition."
    for each in metric.inputs:
        if (meaning := _input(project, each)) != (name := code(each.alias or each.name)):
            yield f"{name} is {meaning}."


def _input(project: Project, each: MetricInput) -> str:
    text = code(each.name)
    if each.filters and each.name in project.metrics:
        tests = conditions(project, project.metrics[each.name], each.filters)
        text += f" where {' and '.join(tests)}"
    if each.offset and " " in each.offset:
        return f"{text} for the period {_length(each.offset)} earlier"
    return f"{text} on the first day of the {each.offset}" if each.offset else text


def _length(window: str) -> str:
    count, _, unit = window.partition(" ")
    return f"{count} {unit.removesuffix('s')}{'' if count == '1' else 's'}"
