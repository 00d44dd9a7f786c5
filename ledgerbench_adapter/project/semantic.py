"""The semantic manifest, in either of dbt's specs, and what its models say about their tables."""

from dataclasses import dataclass, field, replace

from ledgerbench_adapter.project.artifacts import Artifacts, Node, meta_of, tags_of
from ledgerbench_adapter.project.balances import summed_balances
from ledgerbench_adapter.project.declarations import MetricDeclaration, declared, place_of
from ledgerbench_adapter.project.expressions import columns_in
from ledgerbench_adapter.project.keys import key_on
from ledgerbench_adapter.project.metrics import (
    Conversion,
    DeclaredMistake,
    Dimension,
    Entity,
    Measure,
    Metric,
    MetricInput,
    SemanticModel,
)
from ledgerbench_adapter.project.model import History, Key, SemiAdditive


@dataclass
class TableFacts:
    """What the semantic layer says about one relation."""

    keys: list[Key | None] = field(default_factory=list)
    history: History | None = None
    semi_additive: list[SemiAdditive] = field(default_factory=list)


@dataclass(frozen=True)
class SemanticLayer:
    models: dict[str, SemanticModel]
    metrics: dict[str, Metric]
    facts: dict[str, TableFacts]
    """By relation id."""


def read_semantic_layer(artifacts: Artifacts, nodes: list[Node], dialect: str) -> SemanticLayer:
    relation_ids = {_table_of(node): node["unique_id"] for node in reversed(nodes)}
    models: dict[str, SemanticModel] = {}
    facts: dict[str, TableFacts] = {}
    measures: dict[str, Measure] = {}
    raw_models = {m["name"]: m for m in artifacts.semantic_manifest.get("semantic_models") or ()}
    for name, raw in raw_models.items():
        table = raw.get("node_relation") or {}
        place = (table.get("database"), table.get("schema_name"), table.get("alias"))
        model = models[name] = _semantic_model(raw, relation_ids.get(place, ""))
        _add_entity_facts(facts.setdefault(model.relation, TableFacts()), model, raw, dialect)
        measures |= {m["name"]: _read_measure(m["name"], m, raw) for m in raw.get("measures") or ()}

    metrics = _read_metrics(artifacts, measures, raw_models)
    for measure in dict.fromkeys([*measures.values(), *(m.measure for m in metrics.values())]):
        if measure and measure.non_additive_dimension:
            model = models[measure.semantic_model]
            facts[model.relation].semi_additive += summed_balances(measure, model, dialect)
    return SemanticLayer(models, metrics, facts)


def _table_of(node: Node) -> tuple[str | None, ...]:
    return node.get("database"), node.get("schema"), node.get("alias") or node.get("identifier")


def _semantic_model(raw: Node, relation: str) -> SemanticModel:
    entities = tuple(
        Entity(entity["name"], entity["type"].lower(), entity.get("expr") or entity["name"])
        for entity in raw.get("entities") or ()
    )
    dimensions = tuple(
        Dimension(
            name=dimension["name"],
            expr=str(dimension.get("expr") or dimension["name"]),
            is_time=dimension["type"].lower() == "time",
            granularity=(dimension.get("type_params") or {}).get("time_granularity"),
            label=dimension.get("label") or "",
            description=dimension.get("description") or "",
            is_partition=bool(dimension.get("is_partition")),
        )
        for dimension in raw.get("dimensions") or ()
    )
    primary = next((entity.name for entity in entities if entity.type == "primary"), None)
    prefix = raw.get("primary_entity") or primary
    return SemanticModel(raw["name"], relation, prefix, entities, dimensions)


def _add_entity_facts(facts: TableFacts, model: SemanticModel, raw: Node, dialect: str) -> None:
    bounds = {
        bound: columns_in(dimension.get("expr") or dimension["name"], dialect)
        for dimension in raw.get("dimensions") or ()
        for bound in ("is_start", "is_end")
        if ((dimension.get("type_params") or {}).get("validity_params") or {}).get(bound)
    }
    for entity in model.entities:
        if entity.type in ("primary", "unique"):
            facts.keys.append(key_on(entity.expr, f"{entity.type} entity", dialect))
        elif entity.type == "natural" and bounds.get("is_start") and bounds.get("is_end"):
            columns = columns_in(entity.expr, dialect)
            facts.history = History(columns, bounds["is_start"][0], bounds["is_end"][0])


def _read_metrics(
    artifacts: Artifacts, measures: dict[str, Measure], models: dict[str, Node]
) -> dict[str, Metric]:
    """`models` holds the semantic models as the manifest has them, by name."""
    raws = artifacts.semantic_manifest.get("metrics") or ()
    nodes = {each["name"]: each for each in (artifacts.manifest.get("metrics") or {}).values()}
    metrics = {
        raw["name"]: _metric(raw, nodes.get(raw["name"], raw), measures, models) for raw in raws
    }
    metrics = {name: _fold_cumulative_input(metric, metrics) for name, metric in metrics.items()}
    for raw in raws:
        if conversion := _conversion(raw, measures, metrics):
            metrics[raw["name"]] = replace(metrics[raw["name"]], conversion=conversion)
    return metrics


def _read_measure(name: str, raw: Node, model: Node) -> Measure:
    snapshot = raw.get("non_additive_dimension") or {}
    default_time = (model.get("defaults") or {}).get("agg_time_dimension")
    parameters = raw.get("agg_params") or {}
    return Measure(
        name=name,
        semantic_model=model["name"],
        agg=raw["agg"].lower(),
        expr=str(raw.get("expr") or name),
        time_dimension=raw.get("agg_time_dimension") or default_time,
        non_additive_dimension=snapshot.get("name"),
        window_choice=snapshot.get("window_choice"),
        window_groupings=tuple(snapshot.get("window_groupings") or ()),
        percentile=parameters.get("percentile"),
        is_discrete=bool(parameters.get("use_discrete_percentile")),
        is_approximate=bool(parameters.get("use_approximate_percentile")),
    )


def _metric(raw: Node, node: Node, measures: dict[str, Measure], models: dict[str, Node]) -> Metric:
    parameters = raw.get("type_params") or {}
    cumulative = parameters.get("cumulative_type_params") or {}
    measure_input = parameters.get("measure") or {}
    measure = measures.get(measure_input.get("name", ""))
    aggregation = parameters.get("metric_aggregation_params")
    if measure is None and aggregation and aggregation.get("semantic_model") in models:
        own = {**aggregation, "expr": parameters.get("expr") or aggregation.get("expr")}
        measure = _read_measure(raw["name"], own, models[aggregation["semantic_model"]])
    inputs = [parameters.get("numerator"), parameters.get("denominator")]
    inputs += [*(parameters.get("metrics") or ()), None if measure else cumulative.get("metric")]
    fills = (each.get("fill_nulls_with") for each in (measure_input, parameters, aggregation or {}))
    declaration = declared(MetricDeclaration, meta_of(raw) | meta_of(node), place_of(node))
    return Metric(
        name=raw["name"],
        type=raw["type"].lower(),
        label=raw.get("label") or "",
        description=raw.get("description") or "",
        measure=measure,
        filters=tuple(dict.fromkeys(_filters(raw) + _filters(measure_input))),
        inputs=tuple(_metric_input(each) for each in inputs if each),
        expr=None if measure else parameters.get("expr"),
        window=_window(cumulative.get("window") or parameters.get("window")),
        grain_to_date=cumulative.get("grain_to_date") or parameters.get("grain_to_date"),
        period_agg=(cumulative.get("period_agg") or "last").lower(),
        phrases=declaration.phrases,
        per=declaration.per,
        rules=declaration.rules,
        mistakes=tuple(DeclaredMistake(**dict(mistake)) for mistake in declaration.mistakes),
        tags=tags_of(node),
        origin="part" if parameters.get("is_private") else "declared",
        path=node.get("original_file_path") or "",
        fill_nulls_with=next((each for each in fills if each is not None), None),
    )


def _conversion(
    raw: Node, measures: dict[str, Measure], metrics: dict[str, Metric]
) -> Conversion | None:
    own = (raw.get("type_params") or {}).get("conversion_type_params") or {}

    def events(role: str) -> tuple[Measure | None, tuple[str, ...]]:
        if named := own.get(f"{role}_measure"):
            return measures.get(named["name"]), _filters(named)
        named = own.get(f"{role}_metric") or {}
        metric = metrics.get(named.get("name", ""))
        return (metric.measure, _filters(named) + metric.filters) if metric else (None, ())

    (base, filters), (converted, converted_filters) = events("base"), events("conversion")
    if base is None or converted is None:
        return None
    constants = own.get("constant_properties") or ()
    return Conversion(
        base,
        converted,
        entity=own["entity"],
        window=_window(own.get("window")),
        is_rate=(own.get("calculation") or "").lower() != "conversions",
        base_filters=filters,
        converted_filters=converted_filters,
        constant_properties=tuple(
            (c["base_property"], c["conversion_property"]) for c in constants
        ),
    )


def _fold_cumulative_input(metric: Metric, metrics: dict[str, Metric]) -> Metric:
    """Without measures, a cumulative metric wraps a simple one. Give it that one's measure."""
    if metric.type != "cumulative" or not metric.inputs or metric.inputs[0].name not in metrics:
        return metric
    wrapped = metrics[metric.inputs[0].name]
    if wrapped.type != "simple" or metric.inputs[0].offset:
        return metric
    filters = metric.filters + metric.inputs[0].filters + wrapped.filters
    fill = wrapped.fill_nulls_with if metric.fill_nulls_with is None else metric.fill_nulls_with
    return replace(
        metric, measure=wrapped.measure, filters=filters, inputs=(), fill_nulls_with=fill
    )


def _metric_input(raw: Node) -> MetricInput:
    offset = _window(raw.get("offset_window")) or raw.get("offset_to_grain")
    return MetricInput(raw["name"], raw.get("alias"), _filters(raw), offset)


def _filters(raw: Node) -> tuple[str, ...]:
    filters = (raw.get("filter") or {}).get("where_filters") or ()
    return tuple(each["where_sql_template"].strip() for each in filters)


def _window(raw: Node | None) -> str | None:
    return f"{raw['count']} {raw['granularity']}" if raw else None
