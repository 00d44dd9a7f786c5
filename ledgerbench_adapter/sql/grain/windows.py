"""Window functions: row numbers make keys, and window aggregates are checked like any other."""

from collections.abc import Sequence

from sqlglot import exp

from ledgerbench_adapter.sql.grain.aggregates import (
    Call,
    as_call,
    check_call,
    counts_every_row,
    name_of,
)
from ledgerbench_adapter.sql.grain.facts import Facts, conjunction, imply
from ledgerbench_adapter.sql.grain.scope import Scope
from ledgerbench_adapter.sql.grain.tables import NotUnderstoodError
from ledgerbench_adapter.sql.grain.tallies import tally_of_window
from ledgerbench_adapter.sql.grain.values import (
    Note,
    Notes,
    Term,
    Value,
    as_filter,
    gather,
    notes_of,
    sourced,
)
from ledgerbench_adapter.sql.grain.variables import Edge, Periods, Variable, determined_by

_RANKS = (exp.RowNumber, exp.Rank, exp.DenseRank, exp.Ntile, exp.PercentRank, exp.CumeDist)


def read_window(node: exp.Window, scope: Scope) -> Value:
    partition_by, order_by, frame = _definition(node, scope)
    partition = [scope.value(each) for each in partition_by]
    order = [scope.value(each) for each in order_by]
    group = (*(value.variable.same for value in partition), *scope.run)
    notes = as_filter(notes_of(partition + order))
    variable = determined_by(scope.rows.same, *scope.run)
    label = f"{name_of(node.this)}() over a window"
    if isinstance(node.this, _RANKS):
        tally = _as_count(node, scope, group)
        if isinstance(node.this, exp.RowNumber):
            scope.thin(partition, variable.same)
        _rank(node.this, variable, group, order, scope)
        return Value(variable, sourced(label, scope.rows.same), gather(notes, tally))
    call = as_call(node.this)
    if call is None:
        raise NotUnderstoodError(f"the window function {name_of(node.this)}() is not known")
    measure, own_notes = check_call(call, scope, group)
    if call.kind == "pick":
        variable.temporal, variable.grain = measure.variable.temporal, measure.variable.grain
    if isinstance(call.node, exp.Lag | exp.Lead):
        _link_periods(call, variable, measure.variable, order_by, group, scope)
        terms = tuple(term._replace(given=()) for term in measure.terms)
        return Value(variable, terms, gather(notes, own_notes))
    source = scope.rows.same
    if _spans_partition(call, node, bool(order), frame):
        source = conjunction(*group)
        imply(group, variable.same)
        if counts_every_row(call, scope):
            variable.tally = tally_of_window([each.variable for each in partition], label, scope)
    kept = [each for term in measure.terms for each in term.snapshots if call.kind == "pick"]
    term = Term(sourced(label, source)[0].sources, snapshots=tuple(kept))
    return Value(variable, (term,), gather(notes, own_notes))


def _as_count(node: exp.Window, scope: Scope, group: Facts) -> Notes:
    """The greatest row number is a count of the rows, and is checked as one if it is taken."""
    may_be_taken = "max" in scope.analysis.plan.sql.lower()
    if not isinstance(node.this, exp.RowNumber | exp.Rank) or not may_be_taken:
        return ()
    _, notes = check_call(Call(node.this, "count", (), (), (), distinct=False), scope, group)
    return (Note(if_greatest=notes),)


def _definition(
    node: exp.Window, scope: Scope
) -> tuple[list[exp.Expr], list[exp.Expr], exp.Expr | None]:
    """The partition, order and frame, with named windows filled in."""
    named = {w.name: w for w in (scope.select and scope.select.args.get("windows")) or ()}
    chain = [node]
    while name := chain[-1].alias:
        if name not in named:
            raise NotUnderstoodError(f"the window {name} was not found")
        chain.append(named.pop(name))
    partition, order, frame = (
        next((window.args[part] for window in chain if window.args.get(part)), None)
        for part in ("partition_by", "order", "spec")
    )
    return partition or [], order.expressions if order else [], frame


def _rank(
    function: exp.Expr, rank: Variable, group: Facts, order: Sequence[Value], scope: Scope
) -> None:
    imply((), rank.filled)
    rank.ordinal = isinstance(function, exp.RowNumber | exp.Rank | exp.DenseRank)
    ties = [value.variable.same for value in order]
    if isinstance(function, exp.RowNumber):
        imply((*group, rank.same), scope.rows.same)
    elif rank.ordinal:
        imply((*group, rank.same), *ties)
        imply((*group, *ties), rank.same)


def _spans_partition(call: Call, node: exp.Window, ordered: bool, frame: exp.Expr | None) -> bool:
    """Whether every row of a partition gets the same result."""
    if frame is None:
        is_first = isinstance(call.node, exp.FirstValue) and not call.conditions
        return not ordered or (is_first and not node.this.find(exp.IgnoreNulls))
    ends = (str(frame.args.get(end)).lower() for end in ("start", "end"))
    return all(end == "unbounded" for end in ends) and not frame.args.get("exclude")


def _link_periods(
    call: Call,
    result: Variable,
    start: Variable,
    order_by: Sequence[exp.Expr],
    group: Facts,
    scope: Scope,
) -> None:
    """`lead(day) over (order by day)` ends each row's period where the next begins."""
    if not isinstance(call.node, exp.Lead) or not order_by or order_by[0].args.get("desc"):
        return
    offset = call.node.args.get("offset")
    if (offset is None or offset.name == "1") and scope.value(order_by[0]).variable is start:
        periods = Periods(group, scope.rows.same, daily=bool(start.grain))
        start.edges += (Edge(periods, is_end=False),)
        result.edges += (Edge(periods, is_end=True),)
