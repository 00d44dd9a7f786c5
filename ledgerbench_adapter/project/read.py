"""Build a `Project` from dbt's artifacts and the warehouse's real columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ledgerbench_adapter.project.artifacts import Artifacts, read_data_tests
from ledgerbench_adapter.project.declarations import (
    check_mistake_models,
    check_per,
    place_of,
    read_conventions,
)
from ledgerbench_adapter.project.inferred import with_inferred_metrics
from ledgerbench_adapter.project.metrics import Metric, SemanticModel
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.project.model_metrics import ModelMetric, check_ids, with_model_metrics
from ledgerbench_adapter.project.relations import built_relation, read_relationships, stored_nodes
from ledgerbench_adapter.project.semantic import TableFacts, read_semantic_layer

FetchColumns = Callable[[Sequence[Relation]], dict[str, list[tuple[str, str]]]]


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
    manifest = artifacts.manifest
    stored = stored_nodes(manifest)
    outlines = [each.outline for each in stored]
    real_columns = fetch_columns(outlines)
    tests = read_data_tests(manifest)
    layer = read_semantic_layer(artifacts, [each.node for each in stored], dialect)
    relations = {}
    for each in stored:
        if real := real_columns.get(key := each.outline.id):
            facts = layer.facts.get(key) or TableFacts()
            relations[key] = built_relation(
                each, real, tests.get(key, []), facts, dialect, artifacts.compiled_sql
            )
    models = {name: model for name, model in layer.models.items() if model.relation in relations}
    metrics = {n: m for n, m in layer.metrics.items() if _is_built(m, layer.metrics, models)}
    check_mistake_models(metrics, outlines)
    on_models = [
        ModelMetric(metric, each.outline.id, place_of(each.node))
        for each in stored
        for metric in each.declaration.metrics
    ]
    check_ids(on_models, layer.metrics)
    names = dict.fromkeys([*layer.metrics, *(each.declaration.id for each in on_models)])
    project = Project(
        name=artifacts.project_name or "project",
        dialect=dialect,
        relations=relations,
        relationships=read_relationships(stored, relations, tests, models),
        semantic_models=models,
        metrics=metrics,
        conventions=read_conventions(manifest["nodes"].values(), names),
        default_schema=default_schema,
        default_database=default_database,
    )
    check_per(project, {each.name for model in layer.models.values() for each in model.dimensions})
    if built := [each for each in on_models if each.relation in relations]:
        project = with_model_metrics(project, built)
    unbuilt_metrics = tuple(name for name in names if name not in project.metrics)
    return Reading(
        project if layer.metrics else with_inferred_metrics(project),
        tuple(r.name for r in outlines if r.kind != "source" and r.id not in relations),
        unbuilt_metrics,
    )


def _is_built(metric: Metric, metrics: dict[str, Metric], models: dict[str, SemanticModel]) -> bool:
    if metric.measure:
        return metric.measure.semantic_model in models
    if events := metric.conversion:
        return {events.base.semantic_model, events.converted.semantic_model} <= models.keys()
    inputs = (metrics[each.name] for each in metric.inputs if each.name in metrics)
    return all(_is_built(each, metrics, models) for each in inputs)
