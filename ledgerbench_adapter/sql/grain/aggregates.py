"""Recognise aggregates, check each where it is computed, and say what its result is made of."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlglot import exp

from ledgerbench_adapter.sql.grain.conditions import assume
from ledgerbench_adapter.sql.grain.counts import check_count, check_distinct_counts, note_distinct
from ledgerbench_adapter.sql.grain.facts import (
    Closure,
    Edge,
    Fact,
    Facts,
    Periods,
    Step,
    Variable,
    apply,
    conjunction,
    determined_by,
    equate,
    imply,
    one_group,
)
from ledgerbench_adapter.sql.grain.judge import (
    Site,
    assume_only_children,
    check_distinct,
    check_overlap,
    check_snapshots,
    check_term,
    check_thinned,
    tally_of_relation,
    tally_of_window,
)
from ledgerbench_adapter.sql.grain.scope import Scope
from ledgerbench_adapter.sql.grain.values import (
    CONSTANT,
    DistinctCount,
    Note,
    Notes,
    NotUnderstoodError,
    Problem,
    Source,
    Term,
    Terms,
    Value,
    as_filter,
    gather,
    multiplied,
    note_of,
    notes_of,
    provided,
    sourced,
)
from ledgerbench_adapter.sql.plan import bare

# A pick returns one of its inputs and a set ignores repeats, so no fan-out can change either.
Kind = Literal["sum", "count", "statistic", "pick", "set"]

_PICKS = (exp.Min, exp.Max, exp.AnyValue, exp.First, exp.Last, exp.ArgMax, exp.ArgMin)
_NAVIGATIONS = (exp.FirstValue, exp.LastValue, exp.NthValue, exp.Lag, exp.Lead)
_SETS = (
    *(exp.LogicalAnd, exp.LogicalOr, exp.BitwiseAndAgg, exp.BitwiseOrAgg, exp.Hll),
    *(exp.ApproxDistinct, exp.ArrayUniqueAgg, exp.ArrayUnionAgg, exp.Grouping, exp.GroupingId),
)
_LISTS = (exp.ArrayAgg, exp.GroupConcat, exp.JSONArrayAgg)
# Aggregates that sqlglot reads as ordinary functions.
_NAMES: dict[Kind, str] = {
    "sum": "fsum sumkahan kahan_sum try_sum",
    "count": "count_star",
    "statistic": "mean favg try_avg product geomean geometric_mean weighted_avg wavg mad entropy "
    "histogram sem kurtosis_pop reservoir_quantile percentile percentile_approx std",
    "pick": "arbitrary arg_max_null arg_min_null",
    "set": "every bit_and bit_or",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_WRAPPERS = (exp.Filter, exp.WithinGroup, exp.IgnoreNulls, exp.RespectNulls)
_INNER_WRAPPERS = (exp.Order, exp.Limit, exp.IgnoreNulls, exp.RespectNulls, exp.HavingMax)
_RANKS = (exp.RowNumber, exp.Rank, exp.DenseRank, exp.Ntile, exp.PercentRank, exp.CumeDist)


class Call(NamedTuple):
    node: exp.Expr
    kind: Kind
    measures: tuple[exp.Expr, ...]
    """The arguments whose values are aggregated. Empty for `count(*)`."""
    others: tuple[exp.Expr, ...]
    conditions: tuple[exp.Expr, ...]
    distinct: bool


def as_call(node: exp.Expr) -> Call | None:
    """Take an aggregate apart, with its FILTER, DISTINCT and ordering."""
    conditions, ordering = [], []
    while isinstance(node, _WRAPPERS):
        if isinstance(node, exp.Filter):
            conditions.append(node.expression.this)
        elif isinstance(node, exp.WithinGroup):
            ordering = node.expression.expressions
        node = node.this
    kind = _kind_of(node)
    if kind is None:
        return None
    arguments, distinct = list(node.iter_expressions()), False
    while arguments and isinstance(arguments[0], (*_INNER_WRAPPERS, exp.Distinct)):
        distinct = distinct or isinstance(arguments[0], exp.Distinct)
        arguments[:1] = arguments[0].iter_expressions()
    arguments = [each for each in arguments if not each.is_star or isinstance(each, exp.Query)]
    if isinstance(node, exp.CountIf):
        conditions, arguments = conditions + arguments, []
    arguments = arguments + ordering if isinstance(node, _LISTS) else ordering + arguments
    summed = node.parent and name_of(node.parent) in ("array_sum", "list_sum")
    if distinct and (kind == "count" or (isinstance(node, _LISTS) and not summed)):
        kind = "set"
    width = len(arguments) if kind in ("statistic", "set") and not isinstance(node, _LISTS) else 1
    measures, others = tuple(arguments[:width]), tuple(arguments[width:])
    return Call(node, kind, measures, others, tuple(conditions), distinct)


def read_aggregate(call: Call, scope: Scope) -> Value:
    if scope.grouping is None:
        raise NotUnderstoodError(f"{name_of(call.node)}() is used where nothing is grouped")
    inside, keys = scope.grouping.inside, scope.grouping.keys
    group = (*one_group(keys), *scope.run)
    if isinstance(call.node, exp.Avg | exp.Median) and _is_fixed(call, inside, group):
        call = call._replace(kind="pick")
    measure, notes = _check_call(call, inside, group)
    if call.kind == "pick" and measure.variable in keys and not (call.conditions or call.others):
        return scope.grouping.see(measure)._replace(notes=notes)
    variable = determined_by(scope.rows.same)
    if call.kind == "pick":
        variable.temporal, variable.grain = measure.variable.temporal, measure.variable.grain
        _link_pick(variable, measure.variable, keys)
    terms = _subtotal(call, measure, inside, group, scope.rows.same)
    if _counts_distinct(call):
        counted = [inside.value(each).variable for each in call.measures]
        thing = tuple(fact for each in counted for fact in (each.same, each.filled))
        # An aggregate's own note comes first.
        mark = DistinctCount(thing, scope.rows.same, notes[0].counted)
        terms = tuple(term._replace(distinct=mark) for term in terms)
    if _counts_every_row(call, inside) and len(terms) == 1 and terms[0].sources:
        variable.tally = tally_of_relation(keys, terms[0].sources[0].label, inside)
    return Value(variable, terms, notes, is_count=call.kind == "count")


def read_average_of_one(node: exp.Div, scope: Scope) -> Value | None:
    """`sum(x) / count(*)` where a group has one value of x, so that repeats cancel out."""
    total, count = as_call(bare(node.this)), as_call(bare(node.expression))
    if not scope.grouping or not total or not count or total.kind != "sum":
        return None
    inside = scope.grouping.inside
    if total.conditions or total.distinct or not _counts_every_row(count, inside):
        return None
    is_fixed = _is_fixed(total, inside, (*one_group(scope.grouping.keys), *scope.run))
    return read_aggregate(total._replace(kind="pick"), scope) if is_fixed else None


def _counts_every_row(call: Call, scope: Scope) -> bool:
    if call.kind != "count" or call.conditions:
        return False
    variables = (scope.value(each).variable for each in call.measures)
    return all(v.filled.known or v.identifying or (v.literal or "").isdigit() for v in variables)


def _check_call(call: Call, scope: Scope, group: Facts) -> tuple[Value, Notes]:
    """Check an aggregate of `scope`'s rows. Returns what it aggregates, and the notes."""
    assume_only_children(scope)
    kept = Fact()
    filters = [assume(condition, scope, (kept,)) for condition in call.conditions]
    values = [scope.value(each) for each in call.measures]
    others = notes_of([scope.value(each) for each in call.others])
    terms = values[0].terms if len(values) == 1 else multiplied(value.terms for value in values)
    if call.kind == "count":
        terms = terms or CONSTANT
    measure = Value(values[0].variable if values else Variable(), provided(terms, kept))
    site = Site(call.node, name_of(call.node), scope, group)
    inherited = notes_of(values)
    if call.kind in ("count", "set"):
        inherited = as_filter(inherited)
    elif isinstance(call.node, exp.Max):
        inherited = gather(inherited, *(each.if_greatest for each in inherited))
    own = _check(call, site, measure, values)
    return measure, gather(own, inherited, as_filter(gather(others, *filters)))


def check_unknown_function(node: exp.Anonymous, values: Sequence[Value], scope: Scope) -> Notes:
    """A function that we do not know may be an aggregate, if it stands where one could."""
    select = scope.select
    if not select or not isinstance(node.find_ancestor(exp.Alias, exp.Where, exp.Join), exp.Alias):
        return ()
    if node.find_ancestor(exp.AggFunc) or node.find(exp.AggFunc):
        return ()
    grouping = scope.grouping
    inside = grouping.inside if grouping else scope
    keys = [key.same for key in grouping.keys] if grouping else []
    if grouping:
        arguments = [inside.value(each) for each in node.expressions]
        if inside.value(node).variable in grouping.keys:
            return ()
    elif select.args.get("group") or any(
        isinstance(each.unalias(), exp.Column) for each in select.expressions
    ):
        return ()
    else:
        arguments = list(values)
    if isinstance(node.parent, exp.Dot):
        arguments.append(inside.value(node.parent.this))
    site = Site(node, node.name.lower(), inside, (*keys, *scope.run))
    terms = multiplied(value.terms for value in arguments)
    if not any(term.sources and check_term(site, term, "statistic") for term in terms):
        return ()
    message = f"{site.name}() is not a known function. If it aggregates, it takes repeated rows."
    return (note_of(Problem("unknown", "not_understood", message, node)),)


def name_of(node: exp.Expr) -> str:
    if isinstance(node, exp.Func) and not isinstance(node, exp.Anonymous):
        return node.sql_name().lower()
    return node.name.lower()


def _is_fixed(call: Call, inside: Scope, group: Facts) -> bool:
    """Whether a group has one value to average, which repeats cannot change."""
    variables = [inside.value(each).variable for each in call.measures]
    if not inside.rows.links or any(each.literal is not None for each in variables):
        return False
    return Closure(group).covers(each.same for each in variables)


def _kind_of(node: exp.Expr) -> Kind | None:
    if isinstance(node, exp.Anonymous):
        return _KINDS.get(node.name.lower())
    if not isinstance(node, exp.AggFunc):
        return None
    if isinstance(node, exp.Sum):
        return "sum"
    if isinstance(node, exp.Count | exp.CountIf):
        return "count"
    if isinstance(node, _PICKS + _NAVIGATIONS):
        return "pick"
    return "set" if isinstance(node, _SETS) else "statistic"


def _counts_distinct(call: Call) -> bool:
    return call.kind == "set" and isinstance(call.node, exp.Count | exp.ApproxDistinct)


def _check(call: Call, site: Site, measure: Value, values: Sequence[Value]) -> Notes:
    if _counts_distinct(call):
        return (note_distinct(site, [value.variable for value in values]),)
    if call.kind in ("pick", "set"):
        return ()
    notes: list[Note] = []
    for term in measure.terms:
        if call.distinct:
            problem = check_distinct(site, term, measure.variable)
        else:
            problem = check_term(site, term, call.kind)
        if not problem and call.kind != "count":
            problem = check_thinned(site, term, measure.variable) or check_overlap(site, term)
        if problem:
            notes.append(Note(problem, problem, counts_rows=call.kind == "count"))
        elif not call.distinct:
            notes += check_count(site, term, call.kind, measure.variable)
        notes += check_distinct_counts(site, term, call.kind)
        if call.kind == "sum":
            notes += check_snapshots(site, term)
    return tuple(notes)


def _subtotal(call: Call, measure: Value, inside: Scope, group: Facts, row: Fact) -> Terms:
    """A later sum still adds up the rows behind a subtotal; a later average takes it as one."""
    terms = []
    for term in measure.terms:
        if term.obscure:
            terms.append(term)
        elif not term.is_constant:
            carried = Closure((*group, *term.given)) if call.kind == "pick" else None
            sources = tuple(
                source
                if carried and carried.covers(source.own)
                else source._replace(own=(row,), merged=source.merged if carried else "")
                for source in term.sources
            )
            snapshots = () if call.kind in ("count", "set") else term.snapshots
            carries = term if call.kind == "sum" else Term()
            terms.append(carries._replace(sources=sources, given=term.given, snapshots=snapshots))
        elif call.kind in ("sum", "count"):
            counted = Source("*", (inside.rows.same,), (row,), "count")
            terms.append(Term((counted,), term.given))
        else:
            kind: Literal["flag", "amount"] = "flag" if call.kind == "pick" else "amount"
            terms.append(Term((Source(name_of(call.node), (row,), (row,), kind),)))
    return tuple(dict.fromkeys(terms))


def _link_pick(result: Variable, picked: Variable, keys: Sequence[Variable]) -> None:
    """The last day of a month's rows lies in that month, and so names its group."""
    if not keys:
        return
    if stored := picked.key_of:
        # The smallest key of a group is that of a stored row, which has the group's other columns.
        shared = {name: each for name, each in stored.columns().items() if each in keys}
        result.key_of = stored._replace(columns=shared.copy, read=None)
    follows = Closure((picked.same, picked.filled))
    for key in keys:
        if key.same in follows:
            imply((result.same, result.filled), key.same)
        steps: list[Step] = []
        base = key
        while base is not picked and base.made_by:
            steps.append(base.made_by[0])
            base = base.made_by[1]
        if base is picked:
            rebuilt = result
            for step in reversed(steps):
                rebuilt = apply(step, rebuilt)
            equate(rebuilt, key, (result.filled,))


# Window functions: row numbers make keys, and window aggregates are checked like any other.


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
    measure, own_notes = _check_call(call, scope, group)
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
        if _counts_every_row(call, scope):
            variable.tally = tally_of_window([each.variable for each in partition], label, scope)
    kept = [each for term in measure.terms for each in term.snapshots if call.kind == "pick"]
    term = Term(sourced(label, source)[0].sources, snapshots=tuple(kept))
    return Value(variable, (term,), gather(notes, own_notes))


def _as_count(node: exp.Window, scope: Scope, group: Facts) -> Notes:
    """The greatest row number is a count of the rows, and is checked as one if it is taken."""
    if not isinstance(node.this, exp.RowNumber | exp.Rank):
        return ()
    _, notes = _check_call(Call(node.this, "count", (), (), (), distinct=False), scope, group)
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
