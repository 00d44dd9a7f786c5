"""What is left of a mistake when only a part of it is put right."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from sqlglot import exp

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.gold import Mistake
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.parse import named_tables, parse_statement

if TYPE_CHECKING:
    from ledgerbench_adapter.gold import GoldSource

# The mistakes that a query can make several times over, and so mend one at a time.
_REPEATABLE = ("filter_dropped", "input_forgotten", "fan_out")
_MOST_PAIRED = 4
_INPUT = re.compile(r"input_\d+")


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
        yield from _in_one_input(source.sql(recipe), source.mistake(recipe, name), project.dialect)


def tempting_joins(sql: str, project: Project) -> set[str]:
    """The names of the fan-outs over tables that a query reads: no other join tempts anyone."""
    tables = named_tables(parse_statement(sql, project.dialect))
    read = (project.find_relation(table.name, table.db, table.catalog) for table in tables)
    return {f"fan_out:{relation.name}" for relation in read if relation}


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


def _in_one_input(gold_sql: str, mistake: Mistake, dialect: str) -> Iterator[Mistake]:
    """A mistake that several inputs of a formula share, left in each of them alone."""
    if not _INPUT.search(gold_sql):
        return
    right, wrong = (parse_statement(sql, dialect) for sql in (gold_sql, mistake.sql))
    before, after = _inputs(right), _inputs(wrong)
    if len(before) != len(after):
        return
    changed = [place for place, each in enumerate(before) if each != after[place]]
    for place in changed if len(changed) > 1 else ():
        mixed = right.copy()
        _inputs(mixed)[place].replace(after[place].copy())
        yield Mistake(
            name=f"{mistake.name}@{place + 1}",
            says=f"{mistake.says}, in input {place + 1} alone",
            trap=mistake.trap,
            sql=mixed.sql(dialect),
        )


def _inputs(tree: exp.Expr) -> list[exp.Subquery]:
    """The innermost subqueries that stand for the inputs of a formula."""
    named = [
        each for each in tree.find_all(exp.Subquery, bfs=False) if _INPUT.fullmatch(each.alias)
    ]
    return [
        each
        for each in named
        if not any(_INPUT.fullmatch(inner.alias) for inner in each.this.find_all(exp.Subquery))
    ]
