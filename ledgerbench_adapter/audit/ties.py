"""A top N must have one right answer."""

import re
from itertools import pairwise

from sqlglot import exp

from ledgerbench_adapter.audit.bench import Bench
from ledgerbench_adapter.audit.queries import standalone
from ledgerbench_adapter.english.numbers import to_decimal
from ledgerbench_adapter.sql.parse import parse_statement

_BREAKS_TIES = re.compile(r"\b(?:ties?|tied|tie-?break\w*|alphabetical\w*)\b", re.IGNORECASE)
_CONSTANT_CLAUSES = ("limit", "offset")


def check_ties(bench: Bench) -> None:
    """A metric's `top` compiles to `order by ... limit`, so one check serves both."""
    recipe, gold = bench.answer
    if not (recipe.top or recipe.sql):
        return
    for select in parse_statement(gold.sql, bench.project.dialect).find_all(exp.Select):
        size, skipped = (_number(select.args.get(name)) for name in _CONSTANT_CLAUSES)
        if size and select.args.get("order") and not select.find_ancestor(exp.Exists):
            _check_ranking(bench, select, size, skipped or 0)


def _check_ranking(bench: Bench, select: exp.Select, size: int, skipped: int) -> None:
    keys = [_resolved(each.this, select) for each in select.args["order"].expressions]
    # An agent cannot know gold's tie-break, unless the question gives it.
    is_measure = bench.answer[0].top or keys[0].find(exp.AggFunc) or _is_amount(bench, keys[0])
    if is_measure and not _BREAKS_TIES.search(bench.item.question):
        keys = keys[:1]
    probe = standalone(select).limit(skipped + size + 1)
    probe.set("offset", None)
    probe = probe.select(*(key.as_(f"rank_key_{place}") for place, key in enumerate(keys)))
    execution = bench.run(probe.sql(bench.project.dialect))
    if execution.result is None:
        bench.doubt("tie", f"Its top {size} could not be checked for ties: {execution.error}")
        return
    for above, below in pairwise(execution.result.rows[max(skipped - 1, 0) :]):
        if above != below and above[-len(keys) :] == below[-len(keys) :]:
            value = above[-len(keys)] or "NULL"
            bench.defect("tie", f"Its top {size} has a tie, at {value}.")
            return


def _is_amount(bench: Bench, key: exp.Expr) -> bool:
    """Whether the ranking is by a column that gold gives as a value."""
    gold = bench.answer[1]
    return any(
        name.lower() == key.name.lower() and role != "key" and to_decimal(cell) is not None
        for row in gold.result.rows[:1]
        for name, role, cell in zip(gold.result.columns, gold.roles, row, strict=True)
    )


def _resolved(key: exp.Expr, select: exp.Select) -> exp.Expr:
    """What an ordering by position or by alias stands for."""
    if key.is_int and 0 < int(key.name) <= len(select.selects):
        return select.selects[int(key.name) - 1].unalias()
    aliased = {each.alias.lower(): each.unalias() for each in select.selects if each.alias}
    is_bare = isinstance(key, exp.Column) and not key.table
    return aliased.get(key.name.lower(), key) if is_bare else key


def _number(clause: exp.Expr | None) -> int | None:
    value = clause and (clause.args.get("expression") or clause.args.get("count"))
    return int(value.name) if value and value.is_int else None
