"""What is left of a mistake when only a part of it is put right."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.gold import Mistake
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.gold.lineage import relations_read
from ledgerbench_adapter.project.model import Project

if TYPE_CHECKING:
    from ledgerbench_adapter.gold import GoldSource

# The mistakes that a query can make several times over, and so mend one at a time.
_REPEATABLE = ("filter_dropped", "input_forgotten", "fan_out")
_MOST_PAIRED = 4


def half_repairs(
    source: "GoldSource", project: Project, recipe: Recipe, name: str
) -> Iterator[Mistake]:
    """The other ways to get a question partly right, given its mistake. Compiled, not run."""
    parts = name.split("+")
    others = dict.fromkeys(
        other for part in parts for other in (part, *_siblings(source, project, recipe, part))
    )
    for other in others:
        if other != name:
            try:
                yield source.mistake(recipe, other)
            except InputError:
                continue
    if recipe.metric and kind_of(name) in ("filter_dropped", "fan_out"):
        yield from source.in_each_input(recipe, name)


def tempting_joins(sql: str, project: Project) -> set[str]:
    """The names of the fan-outs over tables that a query reads: no other join tempts anyone."""
    return {f"fan_out:{relation.name}" for relation in relations_read(sql, project)}


def kind_of(name: str) -> str:
    return re.split(r"[:+@]", name)[0]


def _siblings(source: "GoldSource", project: Project, recipe: Recipe, name: str) -> list[str]:
    kind = kind_of(name)
    if kind not in _REPEATABLE:
        return []
    singles = [each for each, _ in source.mistake_names(recipe) if each.startswith(f"{kind}:")]
    if kind == "fan_out":
        tempting = tempting_joins(source.sql(recipe), project)
        singles = [each for each in singles if each in tempting and name in tempting]
    pairs = combinations(singles, 2) if 2 < len(singles) <= _MOST_PAIRED else ()
    return [*singles, *map("+".join, pairs)]
