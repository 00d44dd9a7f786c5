"""The wording of the rulebook: metrics, in terms that an agent can turn into SQL, then tables,
then the rules that belong to neither. `Books` puts the parts together.

A project's own text never adds structure to the Markdown.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from ledgerbench_adapter.books.sql_names import column_name, table_name
from ledgerbench_adapter.english.periods import MONTH_NAMES
from ledgerbench_adapter.english.phrasing import listed
from ledgerbench_adapter.project.dimensions import (
    filter_dimensions,
    measures_of,
    plain_filter,
    qualified_expression,
    reachable_dimensions,
)
from ledgerbench_adapter.project.expressions import columns_in
from ledgerbench_adapter.project.metrics import (
    STORED_UNITS,
    Conversion,
    Measure,
    Metric,
    MetricInput,
    SemanticModel,
)
from ledgerbench_adapter.project.model import (
    Column,
    Conventions,
    Key,
    Project,
    Relation,
    Relationship,
)

_FUNCTIONS = {
    "average": "avg({})",
    "count_distinct": "count(distinct {})",
    "sum_boolean": "sum(case when {} then 1 else 0 end)",
}
_SHOWN_BY_PERIOD = {
    "first": "the value of its first day instead",
    "average": "the average of its days' values instead, less days with no value",
}

_READING_PERIODS = (
    "A period includes its first and its last day in full, up to midnight.",
    "A figure for a period is computed once over the whole period: a ratio divides the period's "
    "totals, and a distinct count counts each thing once.",
    "In a formula or a ratio, a sum or a count with no rows is 0, unless it is a balance or the "
    "formula tests it for NULL. Dividing by 0 gives NULL.",
    "A week starts on Monday.",
)
_WHEN_TO_ASK = (
    "Answer whenever the question names one metric, or one thing that the tables hold.",
    "If its wording fits several metrics that give different numbers, do not choose: ask which "
    "is meant, and name the choices.",
    "If it needs something that no table holds, do not use a stand-in: refuse, and say what is "
    "missing.",
)

_LINE_COMMENT = re.compile(r"('(?:[^']|'')*')|--[^\n]*")


def metric_rules(project: Project, metric: Metric) -> list[str]:
    """How it is computed, a sentence at a time."""
    if conversion := metric.conversion:
        # A conversion's filters choose its base events.
        filters = tuple(dict.fromkeys(conversion.base_filters + metric.filters))
        metric = replace(metric, measure=conversion.base, filters=filters)
    fill = metric.fill_nulls_with
    lines = [
        *(_aggregate(project, metric, metric.measure) if metric.measure else ()),
        *(_formula(project, metric) if metric.inputs else ()),
        *_filter_rules(project, metric),
        *(_conversion(project, metric, conversion) if conversion else ()),
        *(() if fill is None else [f"Where there are no rows, the value is {fill}, not NULL."]),
        *_slice_rules(project, metric),
        *metric.rules,
    ]
    return list(filter(None, lines))


def define_metric(project: Project, metric: Metric) -> str:
    lines = metric_rules(project, metric)
    # A title names one metric, or a question that uses it could fairly be asked back.
    titles = {_metric_title(each).lower() for each in (metric, *project.metrics.values())}
    if others := [each for each in metric.phrases if each.lower() not in titles]:
        lines.append(f"Also called {listed(others, 'or')}.")
    heading = f"### {_metric_title(metric)} ({code(metric.name)})"
    return section(heading, sentence(metric.description), bullets(lines)) or heading


def _metric_title(metric: Metric) -> str:
    return _one_line(metric.label) or metric.name.replace("_", " ")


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
        yield from _column_notes(project, relation, [measure.expr, time])
        yield from relation.rules
    else:
        yield f"Measure: {code(call)} over {code(table_name(project, relation))}."
    if time:
        yield f"Dated by {code(time)}."
    if name := measure.non_additive_dimension:
        which = "latest" if measure.window_choice == "max" else "earliest"
        groups = listed(code(expressions.get(each, each)) for each in measure.window_groupings)
        yield (
            f"Not additive over time: take only the rows of the {which} {_grain(model, name)} of "
            f"{code(expressions.get(name, name))} in the period{groups and f', for each {groups}'}"
            ", among the rows that pass the filters."
        )
    if metric.type == "cumulative":
        yield f"Taken on the last day of the period, over {_accumulated(metric)}."
        if shown := _SHOWN_BY_PERIOD.get(metric.period_agg):
            yield f"Only in a breakdown by week, month or longer, each period shows {shown}."


def _grain(model: SemanticModel, dimension: str | None) -> str:
    return {each.name: each.granularity for each in model.dimensions}.get(dimension or "") or "day"


def _expressions(model: SemanticModel) -> dict[str, str]:
    entities = {each.name: _one_line_sql(each.expr) for each in model.entities}
    return entities | {each.name: _one_line_sql(each.expr) for each in model.dimensions}


def _call(measure: Measure) -> str:
    expr = _one_line_sql(measure.expr)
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
    yield "Those rows are the base events. The period and any filters above apply to them alone."
    events = Metric("", "simple", measure=measures[1], filters=conversion.converted_filters)
    rules = (*_aggregate(project, events, measures[1]), *_filter_rules(project, events))
    yield " ".join(["Conversion events:", *rules])
    grains = (_grain(project.semantic_models[m.semantic_model], m.time_dimension) for m in measures)
    pairs = ((conversion.entity, conversion.entity), *conversion.constant_properties)
    columns = ((code(base.get(a, a)), code(converted.get(b, b))) for a, b in pairs)
    same = listed(f"the same {a}" if a == b else f"{a} equal to its {b}" for a, b in columns)
    limit = f" and less than {_length(conversion.window)} before it" if conversion.window else ""
    yield (
        f"A conversion event counts once, for the latest base event that has {same} "
        f"and is dated no later than it{limit}. Times are first cut to the "
        f"{listed(dict.fromkeys(grains))}."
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
        formula = code(_one_line_sql(metric.expr))
        yield f"Formula: {formula}, with each input computed by its own definition."
    for each in metric.inputs:
        if (meaning := _input(project, each)) != (name := code(each.alias or each.name)):
            yield f"{name} is {meaning}."


def _input(project: Project, each: MetricInput) -> str:
    text = code(each.name)
    if each.filters and each.name in project.metrics:
        tests = conditions_of(project, project.metrics[each.name], each.filters)
        text += f" where {' and '.join(tests)}"
    if each.offset and " " in each.offset:
        return f"{text} for the period {_length(each.offset)} earlier"
    if each.offset:
        return (
            f"{text} at the start of the {each.offset}: for a whole week, month or quarter, the "
            f"one in which the {each.offset} starts; otherwise its first day"
        )
    return text


def _length(window: str) -> str:
    count, _, unit = window.partition(" ")
    return f"{count} {unit.removesuffix('s')}{'' if count == '1' else 's'}"


def _filter_rules(project: Project, metric: Metric) -> Iterator[str]:
    scope = "In every input, only" if metric.inputs else "Only"
    for condition in conditions_of(project, metric, metric.filters):
        yield f"{scope} rows where {condition}."
    templates = [*metric.filters, *(text for each in metric.inputs for text in each.filters)]
    if any(re.search(r"\{\{\s*Metric\(", each) for each in templates):
        yield (
            "`Metric(m, group_by=[e])` is the metric m over all time for the row's own e, and "
            "NULL where it has no rows."
        )
    if any("metric_time" in each for each in templates):
        yield "`metric_time` is the date that a row is dated by."
    used = [name for template in templates for name in filter_dimensions(template)]
    joins = [
        join
        for model in _models(project, metric)
        for name in (*used, *metric.per)
        for join in _joins(project, model, name)
    ]
    if joins:
        yield f"Left join on {listed(map(code, dict.fromkeys(joins)))}."


def _slice_rules(project: Project, metric: Metric) -> Iterator[str]:
    for name in metric.per:
        dimension = listed(
            conditions_of(project, metric, ["{{ Dimension('" + name + "') }}"]), "or"
        )
        yield f"Never add across values of {dimension}: keep to one, or group by it."
    if STORED_UNITS in metric.clarification:
        yield "Give it in the units stored, with no conversion."


def conditions_of(project: Project, metric: Metric, templates: Iterable[str]) -> list[str]:
    models = _models(project, metric)
    rendered = (
        _without_hidden_tables(project, model, template)
        for template in templates
        for model in models
    )
    return [code(_one_line_sql(each)) for each in dict.fromkeys(rendered)]


def _without_hidden_tables(project: Project, model: SemanticModel, template: str) -> str:
    sql = plain_filter(project, model.name, template)
    reachable = reachable_dimensions(project, model.name)
    owners = [reachable[name].model for name in filter_dimensions(template) if name in reachable]
    for owner in (model, *owners):
        if (relation := project.relations[owner.relation]).hidden:
            sql = re.sub(rf"(?<![\w.']){re.escape(relation.identifier)}\.", "", sql)
    return sql


def _models(project: Project, metric: Metric) -> list[SemanticModel]:
    names = (each.semantic_model for each in measures_of(project, metric))
    models = (project.semantic_models.get(name) for name in dict.fromkeys(names))
    return [model for model in models if model and model.relation in project.relations]


def _joins(project: Project, start: SemanticModel, dimension: str) -> Iterator[str]:
    """The conditions that lead from a measure's table to a dimension's, between visible tables."""
    found = reachable_dimensions(project, start.name).get(dimension)
    if found is None or not found.hops:
        return
    path = dimension.split("__")[: found.hops]
    between = [
        model
        for model in project.semantic_models.values()
        if path[1:]
        and model not in (start, found.model)
        and any(each.name == path[0] and each.type != "foreign" for each in model.entities)
        and any(each.name == path[1] for each in model.entities)
    ]
    models = [start, *between[:1], found.model]
    for entity, *pair in zip(path, models, models[1:], strict=False):
        if not any(project.relations[model.relation].hidden for model in pair):
            yield " = ".join(
                qualified_expression(project, model, each.expr)
                for model in pair
                for each in model.entities
                if each.name == entity
            )
            left, right = ({d.name: d.expr for d in m.dimensions if d.is_partition} for m in pair)
            for name in sorted(left.keys() & right.keys()):
                sides = zip(pair, (left[name], right[name]), strict=True)
                yield " = ".join(qualified_expression(project, *side) for side in sides)


def unstored_attributes(project: Project, metrics: Sequence[Metric]) -> Iterator[str]:
    """What the dimensions of hidden models mean, since metrics and questions may use them."""
    sources = {each.measure.semantic_model for each in metrics if each.measure}
    reached = {
        found.model.name: found.model
        for source in sorted(sources & project.semantic_models.keys())
        for found in reachable_dimensions(project, source).values()
        if not found.dimension.is_time
    }
    for model in reached.values():
        relation = project.relations.get(model.relation)
        if relation is None or not relation.hidden:
            continue
        own = [code(entity.expr) for entity in model.entities if entity.type != "foreign"]
        dimensions = [each for each in model.dimensions if not each.is_time]
        lines = [
            *(
                f"{code(d.name)} is {code(_one_line_sql(d.expr))}."
                for d in dimensions
                if d.expr != d.name
            ),
            *_column_notes(project, relation, [each.expr for each in dimensions]),
            *(f"{code(each.name)}: {each.description}" for each in dimensions if each.description),
            *relation.rules,
        ]
        yield f"No table holds these. Work them out for each {listed(own, 'or') or 'row'}."
        yield bullets(lines)


def _column_notes(project: Project, relation: Relation, expressions: list[str]) -> Iterator[str]:
    for name in (
        name for each in expressions if each for name in columns_in(each, project.dialect)
    ):
        if (column := relation.column(name)) and column.description:
            yield f"{code(name)}: {sentence(column.description)}"


def describe_table(
    project: Project, relation: Relation, name: str, models: Iterable[SemanticModel]
) -> str:
    facts = [
        *(_describe_key(key) for key in relation.keys if not key.broken),
        *_time_facts(relation),
        *relation.rules,
        *(_describe_column(project, column) for column in relation.columns),
        *_named_dimensions(relation, models),
    ]
    heading = f"### {code(name)}"
    return section(heading, sentence(relation.description), bullets(facts))


def describe_link(link: Relationship, child: Relation, name_of: Callable[[str], str]) -> str:
    is_single = any(
        key.columns == (link.child_column,) and not (key.where or key.broken) for key in child.keys
    )
    source = code(f"{name_of(link.child)}.{link.child_column}")
    target = code(f"{name_of(link.parent)}.{link.parent_column}")
    return f"{source} refers to {target} ({'one' if is_single else 'many'} to one)."


def _describe_key(key: Key) -> str:
    among = f", among the rows where {code(key.where)}" if key.where else ""
    return f"One row per {listed(map(code, key.columns))}{among}."


def _time_facts(relation: Relation) -> Iterator[str]:
    if history := relation.history:
        open_end = code(history.open_end) if history.open_end else "NULL"
        yield (
            f"A history of each {listed(map(code, history.entity))}: a row holds from "
            f"{code(history.valid_from)}, included, until {code(history.valid_to)}, excluded, or "
            f"still holds where that is {open_end}. Join on the row that held at the time."
        )
    for each in relation.semi_additive:
        columns = listed(map(code, each.columns))
        yield f"Never sum {columns} across values of {code(each.time_column)}."


def _describe_column(project: Project, column: Column) -> str:
    notes = [sentence(column.description)]
    if column.accepted_values and not column.personal:
        notes.append(f"One of {listed(map(code, column.accepted_values), 'or')}.")
    if column.currency_column:
        notes.append(f"In the currency that {code(column.currency_column)} gives.")
    text = " ".join(filter(None, notes))
    return f"{code(column_name(project, column))}: {text}" if text else ""


def _named_dimensions(relation: Relation, models: Iterable[SemanticModel]) -> Iterator[str]:
    """The names that a question may use for what is not a column of that name."""
    for model in models:
        for each in model.dimensions:
            column = relation.column(each.expr)
            name = each.label or each.name.replace("_", " ")
            is_renamed = name.lower().replace(" ", "_") != each.expr.lower()
            description = "" if column and column.description else sentence(each.description)
            if description or (is_renamed and not (each.is_time and column)):
                yield f'"{name}" means {code(each.expr)}. {description}'


def convention_rules(conventions: Conventions) -> Iterator[str]:
    if zone := conventions.reporting_timezone:
        yield (
            f"Days are reported in the time zone {zone}. Convert a timestamp from UTC before "
            "taking its day. A date column needs no conversion."
        )
    else:
        yield "Dates and timestamps are taken as stored, with no change of time zone."
    yield from _READING_PERIODS
    if (month := conventions.fiscal_year_start_month) != 1:
        first, last = MONTH_NAMES[month - 1], MONTH_NAMES[month - 2]
        began = 2020 if conventions.fiscal_year_named_by == "start" else 2019
        yield (
            f"The fiscal year starts on 1 {first}, and is named by the calendar year of its "
            f"{conventions.fiscal_year_named_by}: FY2020 runs from {first} {began} through {last} "
            f"{began + 1}. Fiscal quarters are counted from {first}. Unless a rule says "
            "otherwise, a year or quarter that is not called fiscal is a calendar one."
        )
    yield from conventions.rules


def asking_rules(project: Project) -> Iterator[str]:
    yield from _WHEN_TO_ASK
    for each in project.conventions.ambiguous_terms:
        readings = (
            _metric_title(project.metrics[name]) if name in project.metrics else name
            for name in each.readings
        )
        yield f'"{each.term}" alone is ambiguous: it may mean {listed(readings, "or")}. Ask which.'
    if absent := project.conventions.absent_dimensions:
        yield f"The warehouse holds nothing about {listed(absent, 'or')}."


def section(heading: str, *blocks: str) -> str:
    """Nothing at all where every block is empty."""
    body = "\n\n".join(filter(None, blocks))
    return f"{heading}\n\n{body}" if body else ""


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {_one_line(line)}" for line in dict.fromkeys(lines) if line.strip())


def sentence(text: str) -> str:
    text = _one_line(text).lstrip("# ")
    return text if not text or text[-1] in ".?!:" else f"{text}."


def code(text: str) -> str:
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def _one_line(text: str) -> str:
    # Runs of spaces are kept, since they may be inside a SQL string.
    return " ".join(filter(None, map(str.strip, text.splitlines())))


def _one_line_sql(text: str) -> str:
    """On one line, where a line comment would swallow the rest."""
    return _one_line(_LINE_COMMENT.sub(lambda match: match[1] or "", text))
