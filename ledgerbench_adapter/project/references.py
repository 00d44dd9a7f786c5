"""Catch a misspelt model or dimension in a metric's declaration: it would silently do nothing."""

from collections.abc import Collection
from difflib import get_close_matches

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.project.dimensions import measured_inputs, reachable_dimensions
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project, Relation


def check_per(project: Project, dimensions: Collection[str]) -> None:
    """`dimensions` includes those of unbuilt models, which are out of reach but not misspelt."""
    for metric in (each for each in project.metrics.values() if each.per):
        measures = filter(None, (leaf.measure for leaf in measured_inputs(project, metric)))
        known = [n for each in measures for n in reachable_dimensions(project, each.semantic_model)]
        for name in (each for each in metric.per if each not in known):
            last = name.rpartition("__")[2]
            close = [each for each in known if each.endswith(f"__{last}")]
            if not close and last not in dimensions:
                close = get_close_matches(name, known, 1)
            if close:
                raise InputError(
                    f"{metric.path}, metric {metric.name}: `per` names '{name}', which is not "
                    f"one of its dimensions. Did you mean '{close[0]}'?"
                )


def check_mistake_models(metrics: dict[str, Metric], relations: list[Relation]) -> None:
    names = {relation.name for relation in relations}
    for metric in metrics.values():
        for mistake in metric.mistakes:
            if mistake.model and mistake.model not in names:
                raise InputError(
                    f"{metric.path}, metric {metric.name}: the mistake '{mistake.name}' names "
                    f"'{mistake.model}', which is not a table or view of the project."
                    f"{did_you_mean(mistake.model, names)}"
                )
