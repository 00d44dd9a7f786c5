"""Build a `Project` from dbt's artifacts and the warehouse's real columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.project.artifacts import Artifacts, Node, meta_of, tags_of
from ledgerbench_adapter.project.columns import read_columns
from ledgerbench_adapter.project.data_tests import DataTest, read_data_tests
from ledgerbench_adapter.project.declarations import (
    RelationDeclaration,
    declared,
    place_of,
    read_conventions,
)
from ledgerbench_adapter.project.histories import open_period_key, snapshot_history, tested_history
from ledgerbench_adapter.project.inferred import with_inferred_metrics
from ledgerbench_adapter.project.keys import declared_keys, usable_keys
from ledgerbench_adapter.project.metrics import Metric, SemanticModel
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.project.model_metrics import ModelMetric, check_ids, with_model_metrics
from ledgerbench_adapter.project.references import check_per, check_readings
from ledgerbench_adapter.project.relationships import read_relationships
from ledgerbench_adapter.project.semantic import TableFacts, read_semantic_layer

FetchColumns = Callable[[Sequence[Relation]], dict[str, list[tuple[str, str]]]]
_NO_DECLARATION = RelationDeclaration()


@dataclass(frozen=True)
class Reading:
    project: Project
    unbuilt_models: tuple[str, ...]
    unbuilt_metrics: tuple[str, ...]
    """The metrics left out because a model behind them is not built."""


def read_project(
    artifacts: Artifacts,
    fetch_columns: FetchColumns,
    dialect: str,
    default_schema: str,
    default_database: str | None,
) -> Reading:
    nodes = _relation_nodes(artifacts.manifest)
    outlines = [_outline(node) for node in nodes]
    real_columns = fetch_columns(outlines)
    tests = read_data_tests(artifacts.manifest)
    layer = read_semantic_layer(artifacts, nodes, dialect)
    relations = {}
    for node, outline in zip(nodes, outlines, strict=True):
        if real := real_columns.get(outline.id):
            own_tests = tests.get(outline.id, [])
            facts = layer.facts.get(outline.id) or TableFacts()
            relations[outline.id] = _complete(outline, node, real, own_tests, facts, dialect)
    models = {name: model for name, model in layer.models.items() if model.relation in relations}
    metrics = {n: m for n, m in layer.metrics.items() if _is_built(m, layer.metrics, models)}
    _check_mistake_models(metrics, outlines)
    project = Project(
        name=(artifacts.manifest.get("metadata") or {}).get("project_name") or "project",
        dialect=dialect,
        relations=relations,
        relationships=read_relationships(nodes, relations, tests, models),
        semantic_models=models,
        metrics=metrics,
        conventions=read_conventions([*artifacts.manifest["nodes"].values()]),
        default_schema=default_schema,
        default_database=default_database,
    )
    on_models = _model_metrics(nodes)
    check_ids(on_models, layer.metrics)
    names = [*layer.metrics, *(each.declaration.id for each in on_models)]
    check_readings([*artifacts.manifest["nodes"].values()], names)
    check_per(project, {each.name for model in layer.models.values() for each in model.dimensions})
    if built := [each for each in on_models if each.relation in relations]:
        project = with_model_metrics(project, built)
    unbuilt_metrics = tuple(name for name in names if name not in project.metrics)
    return Reading(
        project if layer.metrics else with_inferred_metrics(project),
        tuple(r.name for r in outlines if r.kind != "source" and r.id not in relations),
        unbuilt_metrics,
    )


def _relation_nodes(manifest: Node) -> list[Node]:
    """In a fixed order, since a partial parse shuffles the manifest."""
    nodes = [*manifest["nodes"].values(), *(manifest.get("sources") or {}).values()]
    stored = [
        node
        for node in nodes
        if node.get("resource_type") in ("model", "seed", "snapshot", "source")
        and (node.get("config") or {}).get("materialized") != "ephemeral"
        and (node.get("config") or {}).get("enabled") is not False
    ]
    return sorted(stored, key=lambda node: node["unique_id"])


def _declaration(node: Node) -> RelationDeclaration:
    meta = {**(node.get("source_meta") or {}), **meta_of(node)}
    return declared(RelationDeclaration, meta, place_of(node)) if meta else _NO_DECLARATION


def _model_metrics(nodes: list[Node]) -> list[ModelMetric]:
    return [
        ModelMetric(each, node["unique_id"], place_of(node))
        for node in nodes
        for each in _declaration(node).metrics
    ]


def _outline(node: Node) -> Relation:
    declaration = _declaration(node)
    identifier = node.get("identifier") or node.get("alias") or node["name"]
    return Relation(
        id=node["unique_id"],
        name=node["name"],
        identifier=identifier,
        schema=node.get("schema") or "",
        database=node.get("database"),
        sql_name=node.get("relation_name") or f"{node.get('schema')}.{identifier}",
        kind=node["resource_type"],
        description=(node.get("description") or "").strip(),
        hidden=declaration.hidden,
        rules=declaration.rules,
        tags=tags_of(node),
        path=node.get("original_file_path") or "",
        parents=tuple((node.get("depends_on") or {}).get("nodes") or ()),
    )


def _complete(
    outline: Relation,
    node: Node,
    real: list[tuple[str, str]],
    tests: list[DataTest],
    facts: TableFacts,
    dialect: str,
) -> Relation:
    columns = read_columns(node, real, tests)
    names = {column.name for column in columns}
    keys = [*declared_keys(node, tests, dialect), *facts.keys]
    history = facts.history
    if outline.kind == "snapshot":
        history, snapshot_keys = snapshot_history(node, dialect)
        keys += snapshot_keys
    history = history or tested_history(columns, usable_keys(keys, names))
    if history:
        keys.append(open_period_key(history))
    return replace(
        outline,
        columns=columns,
        keys=usable_keys(keys, names),
        history=history,
        semi_additive=tuple(dict.fromkeys(facts.semi_additive)),
    )


def _is_built(metric: Metric, metrics: dict[str, Metric], models: dict[str, SemanticModel]) -> bool:
    if metric.measure:
        return metric.measure.semantic_model in models
    inputs = (metrics[each.name] for each in metric.inputs if each.name in metrics)
    return all(_is_built(each, metrics, models) for each in inputs)


def _check_mistake_models(metrics: dict[str, Metric], relations: list[Relation]) -> None:
    names = {relation.name for relation in relations}
    for metric in metrics.values():
        for mistake in metric.mistakes:
            if mistake.model and mistake.model not in names:
                raise InputError(
                    f"{metric.path}, metric {metric.name}: the mistake '{mistake.name}' names "
                    f"'{mistake.model}', which is not a table or view of the project."
                    f"{did_you_mean(mistake.model, names)}"
                )
