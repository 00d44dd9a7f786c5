"""The conventions of a whole project, from `meta.ledgerbench_project` on any of its nodes."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.project.artifacts import Node, meta_of
from ledgerbench_adapter.project.declarations import (
    ProjectDeclaration,
    TermDeclaration,
    declared,
    place_of,
)
from ledgerbench_adapter.project.model import AmbiguousTerm, Conventions

_KEY = "ledgerbench_project"
_CLOSE = 0.85


def read_conventions(nodes: Iterable[Node], metrics: Collection[str]) -> Conventions:
    """Lists add up; settings must agree. `metrics` names the unbuilt ones too."""
    merged: dict[str, Any] = {}
    for node in nodes:
        if _KEY not in (meta := meta_of(node)):
            continue
        place = place_of(node)
        declaration = declared(ProjectDeclaration, meta, place, _KEY)
        for name in declaration.model_fields_set:
            value = getattr(declaration, name)
            if name == "ambiguous_terms":
                value = tuple(_term(term, metrics, place) for term in value)
            if isinstance(value, tuple):
                merged[name] = tuple(dict.fromkeys((*merged.get(name, ()), *value)))
            elif merged.setdefault(name, value) != value:
                raise InputError(
                    f"{place}: `{name}` is {value!r} here and {merged[name]!r} on "
                    "another model. Declare it once."
                )
    return Conventions(**merged)


def _term(term: TermDeclaration, metrics: Collection[str], place: str) -> AmbiguousTerm:
    """A reading may be a plain phrase, so only one word that is nearly a metric's name is wrong."""
    for reading in term.readings:
        if " " in reading or reading in metrics:
            continue
        others = [name for name in metrics if name not in term.readings]
        if close := get_close_matches(reading.lower(), others, 1, _CLOSE):
            raise InputError(
                f"{place}: the reading '{reading}' of '{term.term}' is not a metric. "
                f"Did you mean '{close[0]}'? If not, write it as a phrase, with spaces."
            )
    return AmbiguousTerm(term.term, term.readings)
