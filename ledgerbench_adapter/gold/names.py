"""From a dimension's name as a person writes it to the name that MetricFlow knows."""

from dataclasses import dataclass
from functools import lru_cache

from ledgerbench_adapter.english.periods import GRAINS
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.gold import filters
from ledgerbench_adapter.gold.definitions import Definitions
from ledgerbench_adapter.project.dimensions import reachable_dimensions
from ledgerbench_adapter.project.metrics import Dimension, Measure, SemanticModel

METRIC_TIME = "metric_time"
_ALL_GRAINS = (*GRAINS, "hour", "minute", "second", "millisecond", "microsecond", "nanosecond")


@dataclass(frozen=True)
class Attribute:
    """A dimension, or with none an entity, as seen from one semantic model."""

    name: str
    model: SemanticModel
    dimension: Dimension | None = None


def group_name(name: str, measure: Measure, definitions: Definitions) -> str:
    """The full name of a `group_by` entry. The measure's own time becomes metric_time."""
    stem, grain = _split_grain(name, definitions)
    own_time = definitions.time_dimension(measure)
    if stem == METRIC_TIME:
        return f"{METRIC_TIME}__{grain or _default_grain(own_time)}"
    found = find_attribute(stem, measure.semantic_model, definitions)
    if not (found.dimension and found.dimension.is_time):
        if grain:
            raise InputError(f"'{stem}' is not a time dimension, so it has no {grain}.")
        return found.name
    is_own = found.dimension is own_time and found.name.count("__") == 1
    return f"{METRIC_TIME if is_own else found.name}__{grain or _default_grain(found.dimension)}"


@lru_cache(maxsize=8192)
def full_filter(template: str, model: str, definitions: Definitions) -> str:
    """A filter, with each dimension and entity named in full."""
    return filters.replace_calls(template, lambda call: _full_call(call, model, definitions))


def _full_call(call: str, model: str, definitions: Definitions) -> str:
    if filters.function_of(call) not in ("Dimension", "TimeDimension", "Entity", "Metric"):
        raise InputError(f"{call} is not a call of Dimension, TimeDimension, Entity or Metric.")
    stem, grain = _split_grain(filters.name_in(call), definitions)
    if stem == METRIC_TIME or filters.function_of(call) == "Metric":
        return call
    # MetricFlow takes one entity in the name itself, and the rest as a path.
    parts = find_attribute(stem, model, definitions).name.split("__")
    return filters.with_name(call, "__".join(filter(None, [*parts[-2:], grain])), parts[:-2])


def called_attribute(call: str, model: str, definitions: Definitions) -> Attribute | None:
    """What a call reads; None for metric_time or a metric."""
    stem, _ = _split_grain(filters.name_in(call), definitions)
    if stem == METRIC_TIME or filters.function_of(call) == "Metric":
        return None
    return find_attribute(stem, model, definitions)


def without_grain(name: str, definitions: Definitions) -> str:
    return _split_grain(name, definitions)[0]


@lru_cache(maxsize=8192)
def find_attribute(name: str, model: str, definitions: Definitions) -> Attribute:
    """A name may leave out the start of its path, where the nearest match is the only one."""
    known = _attributes(model, definitions)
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


@lru_cache(maxsize=1024)
def _attributes(model_name: str, definitions: Definitions) -> dict[str, Attribute]:
    base = definitions.model(model_name)
    found = {each.name: Attribute(each.name, base) for each in base.entities}
    for name, reached in reachable_dimensions(definitions.project, model_name).items():
        found[name] = Attribute(name, reached.model, reached.dimension)
    for entity in base.entities:
        for model in definitions.models_by_key.get(entity.name, ()):
            linked = (f"{entity.name}__{e.name}" for e in model.entities if e.name != entity.name)
            found = {name: Attribute(name, model) for name in linked} | found
    return found


def _split_grain(name: str, definitions: Definitions) -> tuple[str, str]:
    stem, _, last = name.rpartition("__")
    is_grain = last in _ALL_GRAINS or last in definitions.custom_grains
    # In `entity__month`, month is a dimension.
    if stem and is_grain and stem not in definitions.entity_names:
        return stem, last
    return name, ""


def _default_grain(dimension: Dimension | None) -> str:
    grain = dimension.granularity if dimension else None
    return grain if grain and grain in GRAINS else "day"
