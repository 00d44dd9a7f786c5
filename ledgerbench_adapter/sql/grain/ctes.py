"""CTEs. Each use needs variables of its own, or a self-join would seem to join a row to itself."""

from collections.abc import Callable
from dataclasses import replace

from sqlglot import exp

from ledgerbench_adapter.sql.grain.facts import Closure, Fact, imply
from ledgerbench_adapter.sql.grain.recursion import read_recursive
from ledgerbench_adapter.sql.grain.scope import Scope
from ledgerbench_adapter.sql.grain.stored import read_unknown
from ledgerbench_adapter.sql.grain.tables import Columns, NotUnderstoodError, Table, single_unit
from ledgerbench_adapter.sql.grain.values import Problem, Term, Value, note_of, sourced
from ledgerbench_adapter.sql.grain.variables import determined_by
from ledgerbench_adapter.sql.plan import Cte

# Above this, a CTE is summarised for its later uses rather than read again.
# Otherwise a chain in which each CTE uses the last one twice would take exponential time.
_MAX_WORK_TO_REREAD = 1_000


def define_ctes(node: exp.Expr, scope: Scope) -> Scope:
    for cte in scope.analysis.plan.ctes_defined(node):
        scope = replace(scope, ctes={**scope.ctes, cte: _define(cte, scope)}, known={})
    return scope


def _define(cte: Cte, scope: Scope) -> Callable[[], Table]:
    """Read the CTE now, so that a long chain needs no deep recursion."""
    analysis = scope.analysis
    before = analysis.work
    unused = [_read(cte, scope)]
    cost, analysis.work = analysis.work - before, before
    summary = None
    if cost > _MAX_WORK_TO_REREAD and cte.uses > 1:
        summary = _summarise(unused[0], scope)

    def use() -> Table:
        if unused:
            analysis.work += cost
            return unused.pop()
        if summary:
            analysis.work += _MAX_WORK_TO_REREAD
            return summary()
        return _read(cte, scope)

    return use


def _read(cte: Cte, scope: Scope) -> Table:
    try:
        if cte.is_recursive:
            table = read_recursive(cte, scope)
        else:
            table = scope.analysis.read_query(cte.body, scope)
    except NotUnderstoodError as error:
        # Harmless if the CTE is never used.
        reason = f"the CTE {cte.name} cannot be analysed: {error}"
        table = read_unknown(cte.name, reason, scope.analysis)
        note = note_of(Problem("unknown", "not_understood", f"T{reason[1:]}."))
        return replace(table, rows=table.rows.filtered((note,)))
    return Table(table.rows, table.columns.renamed(cte.columns), cte.name)


def _summarise(table: Table, scope: Scope) -> Callable[[], Table]:
    """Keep a large CTE's keys and which of its columns are safe to add up, and forget the rest."""
    values = dict(zip(table.columns.names, table.columns.values(), strict=True))
    keys = _keys(values, table.rows.same)
    safe = {name for name, value in values.items() if _is_taken_once(value, table.rows.same)}
    reason = f"the CTE {table.name} is too large to follow in each of its uses"

    def instantiate() -> Table:
        row = Fact()
        imply((scope.analysis.doubt("not_understood", reason),), row)
        columns = {}
        for name, value in values.items():
            variable = determined_by(row)
            variable.temporal, variable.grain = value.variable.temporal, value.variable.grain
            terms = (
                sourced(f"{table.name}.{name}", row) if name in safe else (Term(obscure=reason),)
            )
            columns[name] = Value(variable, terms, value.notes)
        for key in keys:
            variables = [columns[name].variable for name in key]
            imply((*(f for v in variables for f in (v.same, v.filled)), *scope.run), row)
        rows = replace(single_unit(row), notes=table.rows.notes)
        return Table(rows, Columns.of(columns.items()), table.name)

    return instantiate


def _keys(values: dict[str, Value], row: Fact) -> list[list[str]]:
    """Every key of one column, or else one minimal key of several."""

    def is_key(names: list[str]) -> bool:
        variables = [values[name].variable for name in names]
        return row in Closure(fact for each in variables for fact in (each.same, each.filled))

    if not is_key(key := list(values)):
        return []
    if not row.known and (single := [[name] for name in values if is_key([name])]):
        return single
    for name in reversed(values):
        if is_key(shorter := [other for other in key if other != name]):
            key = shorter
    return [key]


def _is_taken_once(value: Value, row: Fact) -> bool:
    return all(
        not term.obscure
        and not term.snapshots
        and any(not s.merged and row in Closure((*s.row, *term.given)) for s in term.sources)
        for term in value.terms
    )
