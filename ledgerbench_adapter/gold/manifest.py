"""A semantic manifest cut down to one aggregate, with slots for the parts that vary.

MetricFlow plans the joins, grains and snapshots once for each `Shape`. Periods, filter values,
measures and mistakes then only fill slots, and a broken definition elsewhere is never read.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.gold import filters
from ledgerbench_adapter.gold.definitions import Definitions, shapes_joins
from ledgerbench_adapter.gold.expressions import closed, in_time_zone
from ledgerbench_adapter.project.artifacts import Node
from ledgerbench_adapter.project.metrics import Dimension, SemanticModel

VALUE = "ledgerbench_value"
MOMENT = "ledgerbench_moment"
SCHEMA = "ledgerbench_slot"
_TIME = "ledgerbench_time"
_ROW = "ledgerbench_row"


@dataclass(frozen=True)
class Shape:
    """All that an aggregate's SQL depends on, apart from its slots."""

    model: str
    calls: tuple[str, ...]
    """Those of its filters."""
    group_by: tuple[str, ...]
    agg: str = "sum"
    agg_params: str = "null"
    """As JSON."""
    grain: str = "day"
    snapshot: tuple[str | None, str, tuple[str, ...]] | None = None
    """The non-additive dimension (None for the metric's own time), its choice and groupings."""
    conversion: str | None = None
    """The name of a conversion metric, which is compiled from its own definition."""
    ignores_window: bool = False
    in_utc: bool = False


def pruned_manifest(shape: Shape, definitions: Definitions) -> Node:
    words = {part for name in shape.group_by for part in name.split("__")}
    words.update(*map(filters.words_in, shape.calls))
    named = [filters.name_in(c) for c in shape.calls if filters.function_of(c) == "Metric"]
    metrics = _closure([*named, *filter(None, [shape.conversion])], definitions)
    metrics = [each for metric in metrics for each in _with_converted_filter(metric, definitions)]
    # A copied definition may name a dimension, an entity or a measure in any of its fields.
    words.update(*(filters.words_in(text) | {text} for text in _texts(metrics)))
    if shape.snapshot:
        words.update(filter(None, [shape.snapshot[0], *shape.snapshot[2]]))
    measured = {definitions.raw_measure(word)[0] for word in words if metrics}
    measured |= {_aggregated_model(metric) for metric in metrics}
    names = {shape.model} | measured - {""} | _joined_models(words, definitions)
    models = [
        _model(definitions.model(name), words, name in measured, shape, definitions)
        for name in sorted(names)
    ]
    if shape.conversion:
        metrics[0] = {**metrics[0], "name": VALUE, "filter": None}
        if shape.ignores_window:
            metrics[0] = _without_window(metrics[0])
    else:
        metrics.append(_slotted_metric(shape))
    spines = [
        {**spine, "node_relation": _table(f"spine_{index}")}
        for index, spine in enumerate(definitions.time_spines)
    ]
    if not any(spine["primary_column"]["time_granularity"] == "day" for spine in spines):
        # MetricFlow insists on one, even for a query that does not read it.
        column = {"name": "date_day", "time_granularity": "day"}
        spines.append({"node_relation": _table("spine_missing"), "primary_column": column})
    # Given no version, MetricFlow looks one up on disk for every manifest.
    version = {"major_version": "0", "minor_version": "9", "patch_version": "0"}
    configuration = {"time_spines": spines, "dsi_package_version": version}
    return {"semantic_models": models, "metrics": metrics, "project_configuration": configuration}


def moment_call(model: SemanticModel) -> str:
    """The call that reads a row's own time, uncut, in a filter."""
    return f"{{{{ Dimension('{_primary_entity(model)}__{MOMENT}') }}}}"


def _slotted_metric(shape: Shape) -> Node:
    aggregation = {
        "semantic_model": shape.model,
        "agg": shape.agg,
        "agg_params": json.loads(shape.agg_params),
        "agg_time_dimension": _TIME,
    }
    if shape.snapshot:
        name, choice, groupings = shape.snapshot
        aggregation["non_additive_dimension"] = {
            "name": name or _TIME,
            "window_choice": choice,
            "window_groupings": groupings,
        }
    parameters = {"expr": "LEDGERBENCH_VALUE()", "metric_aggregation_params": aggregation}
    return {"name": VALUE, "type": "simple", "type_params": parameters}


def _with_converted_filter(metric: Node, definitions: Definitions) -> list[Node]:
    """MetricFlow drops a filter on conversion events, so it goes inside their measure."""
    declared = definitions.project.metrics.get(metric["name"])
    conversion = declared.conversion if declared else None
    if not (conversion and conversion.converted_filters):
        return [metric]
    measure, name = conversion.converted, f"{metric['name']}_ledgerbench_converted"
    model = definitions.model(measure.semantic_model)
    tests = (
        filters.replace_calls(closed(each), lambda call: _own_column(call, model, definitions))
        for each in conversion.converted_filters
    )
    aggregation = {
        "semantic_model": model.name,
        "agg": measure.agg,
        "agg_time_dimension": measure.time_dimension,
    }
    expr = f"CASE WHEN ({') AND ('.join(tests)}) THEN {closed(measure.expr)} END"
    events = {"expr": expr, "metric_aggregation_params": aggregation}
    own = metric["type_params"]
    inputs = {"conversion_measure": None, "conversion_metric": {"name": name}}
    own = {**own, "conversion_type_params": own["conversion_type_params"] | inputs}
    return [{**metric, "type_params": own}, {"name": name, "type": "simple", "type_params": events}]


def _own_column(call: str, model: SemanticModel, definitions: Definitions) -> str:
    found = definitions.called_attribute(call, model.name)
    if not found or found.model.name != model.name or (found.dimension and found.dimension.is_time):
        raise InputError(
            f"its conversion events are filtered on {filters.name_in(call)}, which MetricFlow "
            f"ignores. Filter them on a categorical dimension of {model.name} itself."
        )
    return f"({closed(found.dimension.expr if found.dimension else model.key_of(found.name))})"


def _without_window(metric: Node) -> Node:
    own = metric["type_params"]
    conversion = {**own["conversion_type_params"], "window": None}
    return {**metric, "type_params": {**own, "conversion_type_params": conversion}}


def _closure(names: list[str], definitions: Definitions) -> list[Node]:
    """Those metrics, the last one first, and all that they are built from."""
    found: dict[str, Node] = {}
    while names:
        name = names.pop()
        if name in definitions.raw_metrics and name not in found:
            raw = definitions.raw_metrics[name]
            found[name] = {key: raw.get(key) for key in ("name", "type", "type_params", "filter")}
            names += _input_names(raw)
    return list(found.values())


def _input_names(metric: Node) -> list[str]:
    own = metric.get("type_params") or {}
    conversion = own.get("conversion_type_params") or {}
    inputs = [
        *(own.get("metrics") or ()),
        *(own.get("numerator"), own.get("denominator")),
        *(conversion.get("base_metric"), conversion.get("conversion_metric")),
        (own.get("cumulative_type_params") or {}).get("metric"),
    ]
    calls = [call for text in _texts([metric.get("filter"), own]) for call in filters.calls(text)]
    filtered_on = [filters.name_in(call) for call in calls if filters.function_of(call) == "Metric"]
    return [each["name"] for each in inputs if each] + filtered_on


def _aggregated_model(metric: Node) -> str:
    aggregation = (metric["type_params"] or {}).get("metric_aggregation_params") or {}
    return str(aggregation.get("semantic_model", ""))


def _texts(value: object) -> Iterable[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _joined_models(words: set[str], definitions: Definitions) -> set[str]:
    return {
        model.name
        for word in words
        for model in definitions.models_by_key.get(word, ())
        if words & ({d.name for d in model.dimensions} | {e.name for e in model.entities}) - {word}
    }


def _model(
    model: SemanticModel, words: set[str], measured: bool, shape: Shape, definitions: Definitions
) -> Node:
    raw = definitions.raw_models.get(model.name, {})
    raw_dimensions = {each["name"]: each for each in raw.get("dimensions") or ()}
    zone = None if shape.in_utc else definitions.project.conventions.reporting_timezone
    dimensions = [
        _dimension(each, raw_dimensions.get(each.name, {}), model, zone, definitions)
        for each in model.dimensions
        if each.name in words
        or (each.is_time and measured)
        or shapes_joins(raw_dimensions.get(each.name, {}))
    ]
    is_slotted = model.name == shape.model and not shape.conversion
    if is_slotted:
        grain = {"time_granularity": shape.grain}
        dimensions += [
            {"name": _TIME, "type": "time", "expr": "LEDGERBENCH_TIME()", "type_params": grain},
            {"name": MOMENT, "type": "categorical", "expr": "LEDGERBENCH_MOMENT()"},
        ]
    entities = [e for e in model.entities if e.type != "foreign" or e.name in words]
    has_primary = any(entity.type == "primary" for entity in model.entities)
    return {
        "name": model.name,
        "node_relation": _table("source" if is_slotted else f"model_{model.name}"),
        "defaults": raw.get("defaults") if measured else None,
        "primary_entity": None if has_primary else _primary_entity(model),
        "entities": [{"name": e.name, "type": e.type, "expr": e.expr} for e in entities],
        "dimensions": dimensions,
        "measures": [m for m in raw.get("measures") or () if measured and m["name"] in words],
    }


def _dimension(
    dimension: Dimension,
    raw: Node,
    model: SemanticModel,
    zone: str | None,
    definitions: Definitions,
) -> Node:
    common = {"name": dimension.name, "is_partition": dimension.is_partition}
    if not dimension.is_time:
        return {**common, "type": "categorical", "expr": closed(dimension.expr)}
    relation = definitions.relation(model.name)
    expr = closed(in_time_zone(dimension.expr, relation, zone, definitions.project.dialect))
    parameters = raw.get("type_params") or {"time_granularity": dimension.granularity or "day"}
    return {**common, "type": "time", "expr": expr, "type_params": parameters}


def _primary_entity(model: SemanticModel) -> str:
    declared = (entity.name for entity in model.entities if entity.type == "primary")
    return next(declared, model.primary_entity or _ROW)


def _table(slot: str) -> Node:
    return {"alias": slot, "schema_name": SCHEMA, "relation_name": f"{SCHEMA}.{slot}"}
