"""Read the semantic manifest: its models, and what they say about their tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ledgerbench_adapter.project.artifacts import Artifacts, Node
from ledgerbench_adapter.project.expressions import columns_in, value_columns_in
from ledgerbench_adapter.project.keys import key_on
from ledgerbench_adapter.project.metrics import (
    Dimension,
    Entity,
    Measure,
    Metric,
    SemanticModel,
)
from ledgerbench_adapter.project.model import History, Key, SemiAdditive
from ledgerbench_adapter.project.semantic_metrics import read_measure, read_metrics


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
        measures |= {m["name"]: read_measure(m["name"], m, raw) for m in raw.get("measures") or ()}

    metrics = read_metrics(artifacts, measures, raw_models)
    for measure in dict.fromkeys([*measures.values(), *(m.measure for m in metrics.values())]):
        if measure and measure.non_additive_dimension:
            model = models[measure.semantic_model]
            facts[model.relation].semi_additive += _semi_additive(measure, model, dialect)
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


def _semi_additive(measure: Measure, model: SemanticModel, dialect: str) -> Iterator[SemiAdditive]:
    entities = {entity.name: entity.expr for entity in model.entities}
    groupings = [
        column
        for name in measure.window_groupings
        for column in columns_in(entities.get(name, name), dialect)
    ]
    columns = value_columns_in(measure.expr, dialect) if measure.agg.startswith("sum") else ()
    for dimension in model.dimensions:
        if dimension.name == measure.non_additive_dimension and columns:
            for time_column in columns_in(dimension.expr, dialect)[:1]:
                yield SemiAdditive(columns, time_column, tuple(groupings))
