"""The semantic layer as gold needs it: the project's types, and the details that they leave out."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.project.artifacts import Node
from ledgerbench_adapter.project.metrics import Dimension, Measure, Metric, SemanticModel
from ledgerbench_adapter.project.model import Project, Relation


class Definitions:
    """Reads both YAML specs. Metrics declared under `meta` have no entry in the manifest."""

    def __init__(self, project: Project, semantic_manifest: Node) -> None:
        self.project = project
        self._manifest = semantic_manifest

    def model(self, name: str) -> SemanticModel:
        model = self.project.semantic_models.get(name)
        if model is None or model.relation not in self.project.relations:
            raise InputError(f"the table of semantic model '{name}' is not built. Run `dbt build`.")
        return model

    def relation(self, model: str) -> Relation:
        return self.project.relations[self.model(model).relation]

    def named_relation(self, name: str) -> Relation:
        """What `ref(name)` means."""
        relations = {r.name: r for r in self.project.relations.values() if r.kind != "source"}
        if name not in relations:
            raise InputError(f"there is no built model '{name}'.{did_you_mean(name, relations)}")
        return relations[name]

    def measure_of(self, metric: Metric) -> Measure:
        """What a metric aggregates; for a conversion, its base events and its calculation."""
        if conversion := metric.conversion:
            yields = "conversion_rate" if conversion.is_rate else "conversions"
            return replace(conversion.base, agg=yields, expr="", non_additive_dimension=None)
        if metric.type == "conversion" or metric.measure is None:
            raise InputError(f"'{metric.name}' has no measure.")
        return metric.measure

    def time_dimension(self, measure: Measure) -> Dimension | None:
        dimensions = self.model(measure.semantic_model).dimensions
        return next((each for each in dimensions if each.name == measure.time_dimension), None)

    def grain(self, measure: Measure) -> str:
        dimension = self.time_dimension(measure)
        return (dimension and dimension.granularity) or "day"

    def parameters(self, metric: str) -> Node:
        return self.raw_metrics.get(metric, {}).get("type_params") or {}

    def raw_measure(self, name: str) -> tuple[str, Node]:
        """A measure of the older spec, and the name of its semantic model."""
        return self._raw_measures.get(name, ("", {}))

    def setting(self, metric: str, name: str) -> Any:
        """A setting of a metric's aggregation, such as `agg_params`, wherever it stands."""
        own = self.parameters(metric)
        measure = own.get("measure") or {}
        places = [measure, own, own.get("metric_aggregation_params") or {}]
        places.append(self.raw_measure(measure.get("name", ""))[1])
        found = next((place[name] for place in places if place.get(name) is not None), None)
        accumulated = (own.get("cumulative_type_params") or {}).get("metric")
        if found is None and accumulated and accumulated["name"] != metric:
            return self.setting(accumulated["name"], name)
        return found

    @cached_property
    def raw_metrics(self) -> dict[str, Node]:
        return {each["name"]: each for each in self._manifest.get("metrics") or ()}

    @cached_property
    def raw_models(self) -> dict[str, Node]:
        return {each["name"]: each for each in self._manifest.get("semantic_models") or ()}

    @cached_property
    def time_spines(self) -> list[Node]:
        configuration = self._manifest.get("project_configuration") or {}
        return list(configuration.get("time_spines") or ())

    @cached_property
    def custom_grains(self) -> frozenset[str]:
        return frozenset(
            grain["name"]
            for spine in self.time_spines
            for grain in spine.get("custom_granularities") or ()
        )

    @cached_property
    def entity_names(self) -> frozenset[str]:
        models = self.project.semantic_models.values()
        declared = {entity.name for model in models for entity in model.entities}
        return frozenset(declared | {model.primary_entity or "" for model in models})

    @cached_property
    def models_by_key(self) -> dict[str, list[SemanticModel]]:
        """For each entity, the built models that a join on it may reach."""
        index: dict[str, list[SemanticModel]] = {}
        for model in self.project.semantic_models.values():
            for entity in model.entities:
                if entity.type != "foreign" and model.relation in self.project.relations:
                    index.setdefault(entity.name, []).append(model)
        return index

    @cached_property
    def _raw_measures(self) -> dict[str, tuple[str, Node]]:
        return {
            measure["name"]: (name, measure)
            for name, model in self.raw_models.items()
            for measure in model.get("measures") or ()
        }
