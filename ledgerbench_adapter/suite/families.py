"""The metrics, measures, tables and dates that a metric is built from."""

from collections.abc import Iterator

from ledgerbench_adapter.project.metrics import Dimension, Measure, Metric
from ledgerbench_adapter.project.model import Project, Relation


def family_of(project: Project, metric: Metric) -> Iterator[Metric]:
    """The metric and all that it is built from, each once."""
    seen, waiting = {metric.name}, [metric]
    while waiting:
        yield (current := waiting.pop(0))
        for each in current.inputs:
            if each.name not in seen and each.name in project.metrics:
                seen.add(each.name)
                waiting.append(project.metrics[each.name])


def measures_of(project: Project, metric: Metric) -> list[Measure]:
    """A conversion is dated and sliced by its base events."""
    family = family_of(project, metric)
    found = (each.conversion.base if each.conversion else each.measure for each in family)
    return [each for each in found if each]


def relation_of(project: Project, measure: Measure) -> Relation | None:
    model = project.semantic_models.get(measure.semantic_model)
    return project.relations.get(model.relation) if model else None


def time_dimension_of(project: Project, measure: Measure) -> Dimension | None:
    model = project.semantic_models.get(measure.semantic_model)
    dimensions = model.dimensions if model else ()
    return next((each for each in dimensions if each.name == measure.time_dimension), None)
