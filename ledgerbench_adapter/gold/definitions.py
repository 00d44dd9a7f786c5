"""The semantic layer as gold needs it: the details that the project's types leave out, and
the name that MetricFlow knows for a dimension as a person writes it.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ledgerbench_adapter.english.periods import GRAINS
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.gold import filters
from ledgerbench_adapter.project.artifacts import Node
from ledgerbench_adapter.project.dimensions import reachable_dimensions, time_dimension_of
from ledgerbench_adapter.project.metrics import Dimension, Measure, Metric, SemanticModel
from ledgerbench_adapter.project.model import Project, Relation

METRIC_TIME = "metric_time"
_ALL_GRAINS = (*GRAINS, "hour", "minute", "second", "millisecond", "microsecond", "nanosecond")


@dataclass(frozen=True)
class Attribute:
    """A dimension, or with none an entity, as seen from one semantic model."""

    name: str
    model: SemanticModel
    dimension: Dimension | None = None


class Definitions:
    """Reads both YAML specs. Metrics declared under `meta` have no entry in the manifest."""

    def __init__(self, project: Project, semantic_manifest: Node) -> None:
        self.project = project
        self._manifest = semantic_manifest
        self._reachable: dict[str, dict[str, Attribute]] = {}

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

    def metric(self, name: str) -> Metric:
        metrics = self.project.metrics
        if (metric := metrics.get(name) or metrics.get(name.lower())) is None:
            raise InputError(f"there is no metric '{name}'.{did_you_mean(name, metrics)}")
        return metric

    def measure_of(self, metric: Metric) -> Measure:
        """What a metric aggregates; for a conversion, its base events and its calculation."""
        if conversion := metric.conversion:
            yields = "conversion_rate" if conversion.is_rate else "conversions"
            return replace(conversion.base, agg=yields, expr="", non_additive_dimension=None)
        if metric.type == "cumulative" and metric.inputs:
            raise InputError(f"'{metric.name}' must accumulate a simple metric, with no offset.")
        if metric.type == "conversion" or metric.measure is None:
            raise InputError(f"'{metric.name}' has no measure.")
        return metric.measure

    def grain(self, measure: Measure) -> str:
        dimension = time_dimension_of(self.project, measure)
        return (dimension and dimension.granularity) or "day"

    def joins_on_time(self, parent: SemanticModel, children: list[SemanticModel]) -> bool:
        """Whether a join also matches a shared partition, or the days for which a row is valid."""
        names = {each.name for model in children for each in model.dimensions}
        raw = self.raw_models.get(parent.name, {}).get("dimensions") or ()
        return any(_is_validity(e) or (e.get("is_partition") and e["name"] in names) for e in raw)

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

    def group_name(self, name: str, measure: Measure) -> str:
        """The full name of a `group_by` entry. The measure's own time becomes metric_time."""
        stem, grain = self.split_grain(name)
        own_time = time_dimension_of(self.project, measure)
        if stem == METRIC_TIME:
            return f"{METRIC_TIME}__{grain or _default_grain(own_time)}"
        found = self._find_attribute(stem, measure.semantic_model)
        if not (found.dimension and found.dimension.is_time):
            if grain:
                raise InputError(f"'{stem}' is not a time dimension, so it has no {grain}.")
            return found.name
        is_own = found.dimension is own_time and found.name.count("__") == 1
        return (
            f"{METRIC_TIME if is_own else found.name}__{grain or _default_grain(found.dimension)}"
        )

    def full_filter(self, template: str, model: str) -> str:
        """A filter, with each dimension and entity named in full."""
        return filters.replace_calls(template, lambda call: self._full_call(call, model))

    def called_attribute(self, call: str, model: str) -> Attribute | None:
        """What a call reads; None for metric_time or a metric."""
        stem, _ = self.split_grain(filters.name_in(call))
        if stem == METRIC_TIME or filters.function_of(call) == "Metric":
            return None
        return self._find_attribute(stem, model)

    def without_grain(self, name: str) -> str:
        return self.split_grain(name)[0]

    @cached_property
    def raw_metrics(self) -> dict[str, Node]:
        return {each["name"]: each for each in self._manifest.get("metrics") or ()}

    @cached_property
    def saved_queries(self) -> dict[str, Node]:
        saved = self._manifest.get("saved_queries") or ()
        return {each["name"]: each["query_params"] for each in saved}

    @cached_property
    def raw_models(self) -> dict[str, Node]:
        return {each["name"]: each for each in self._manifest.get("semantic_models") or ()}

    @cached_property
    def time_spines(self) -> list[Node]:
        configuration = self._manifest.get("project_configuration") or {}
        return list(configuration.get("time_spines") or ())

    @cached_property
    def _custom_grains(self) -> frozenset[str]:
        return frozenset(
            grain["name"]
            for spine in self.time_spines
            for grain in spine.get("custom_granularities") or ()
        )

    @cached_property
    def _entity_names(self) -> frozenset[str]:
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

    def _full_call(self, call: str, model: str) -> str:
        if filters.function_of(call) not in ("Dimension", "TimeDimension", "Entity", "Metric"):
            raise InputError(f"{call} is not a call of Dimension, TimeDimension, Entity or Metric.")
        stem, grain = self.split_grain(filters.name_in(call))
        if stem == METRIC_TIME or filters.function_of(call) == "Metric":
            return call
        # MetricFlow takes one entity in the name itself, and the rest as a path.
        parts = self._find_attribute(stem, model).name.split("__")
        return filters.with_name(call, "__".join(filter(None, [*parts[-2:], grain])), parts[:-2])

    def _find_attribute(self, name: str, model: str) -> Attribute:
        """A name may leave out the start of its path, where the nearest match is the only one."""
        known = self._attributes(model)
        if name in known:
            return known[name]
        matches = [each for each in known if each.endswith(f"__{name}")]
        if not matches:
            last_parts = {each.rsplit("__", 1)[-1]: each for each in reversed(known)}
            hint = did_you_mean(name, known if "__" in name else last_parts)
            raise InputError(f"there is no dimension '{name}' for the rows of {model}.{hint}")
        nearest = min(each.count("__") for each in matches)
        matches = [each for each in matches if each.count("__") == nearest]
        local = [each for each in matches if known[each].model.name == model]
        if len(matches) > 1 and not local:
            raise InputError(f"'{name}' could be {' or '.join(sorted(matches))}. Name one in full.")
        return known[(local or matches)[0]]

    def _attributes(self, model_name: str) -> dict[str, Attribute]:
        if model_name in self._reachable:
            return self._reachable[model_name]
        base = self.model(model_name)
        found = {each.name: Attribute(each.name, base) for each in base.entities}
        for name, reached in reachable_dimensions(self.project, model_name).items():
            found[name] = Attribute(name, reached.model, reached.dimension)
        for entity in base.entities:
            for model in self.models_by_key.get(entity.name, ()):
                linked = (
                    f"{entity.name}__{e.name}" for e in model.entities if e.name != entity.name
                )
                found = {name: Attribute(name, model) for name in linked} | found
        self._reachable[model_name] = found
        return found

    def split_grain(self, name: str) -> tuple[str, str]:
        stem, _, last = name.rpartition("__")
        is_grain = last in _ALL_GRAINS or last in self._custom_grains
        # In `entity__month`, month is a dimension.
        if stem and is_grain and stem not in self._entity_names:
            return stem, last
        return name, ""


def shapes_joins(dimension: Node) -> bool:
    return bool(dimension.get("is_partition")) or _is_validity(dimension)


def _is_validity(dimension: Node) -> bool:
    return bool((dimension.get("type_params") or {}).get("validity_params"))


def _default_grain(dimension: Dimension | None) -> str:
    grain = dimension.granularity if dimension else None
    return grain if grain and grain in GRAINS else "day"
