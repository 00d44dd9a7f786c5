"""Catch a misspelt metric or dimension in a declaration, where it would silently do nothing."""

from collections.abc import Collection
from difflib import get_close_matches

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.project.artifacts import Node, meta_of
from ledgerbench_adapter.project.declarations import ProjectDeclaration, declared, place_of
from ledgerbench_adapter.project.dimensions import measured_inputs, reachable_dimensions
from ledgerbench_adapter.project.model import Project

_CLOSE = 0.85


def check_readings(nodes: list[Node], metrics: Collection[str]) -> None:
    """A reading may be a plain phrase, so only one word that is nearly a metric's name is wrong."""
    for node in (each for each in nodes if "ledgerbench_project" in meta_of(each)):
        place = place_of(node)
        declaration = declared(ProjectDeclaration, meta_of(node), place, "ledgerbench_project")
        for term in declaration.ambiguous_terms:
            others = [name for name in metrics if name not in term.readings]
            for reading in term.readings:
                is_name = " " not in reading and reading not in metrics
                if is_name and (close := get_close_matches(reading.lower(), others, 1, _CLOSE)):
                    raise InputError(
                        f"{place}: the reading '{reading}' of '{term.term}' is not a metric. "
                        f"Did you mean '{close[0]}'? If not, write it as a phrase, with spaces."
                    )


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
