"""GROUP BY and DISTINCT: the keys become a key, and equal amounts may be merged on the way."""

from collections.abc import Callable, Sequence

from sqlglot import exp

from ledgerbench_adapter.sql.grain.aggregates import as_call
from ledgerbench_adapter.sql.grain.facts import (
    Closure,
    Fact,
    Facts,
    Variable,
    conjunction,
    determined_by,
    imply,
)
from ledgerbench_adapter.sql.grain.scope import Grouping, Scope
from ledgerbench_adapter.sql.grain.values import (
    Columns,
    NotUnderstoodError,
    Rows,
    Source,
    Table,
    Term,
    Unit,
    Value,
    either,
    notes_of,
    provided,
)
from ledgerbench_adapter.sql.plan import conjuncts

_SETS = (exp.Rollup, exp.Cube, exp.GroupingSets)
_NO_AGGREGATE = (exp.Column, exp.Literal, exp.Query, exp.Identifier, exp.DataType)
_AT_MOST_ONE = {(exp.EQ, "1"), (exp.LTE, "1"), (exp.LT, "2")}


def read_grouping(select: exp.Select, scope: Scope) -> Scope:
    """The scope after GROUP BY, or `scope` itself if nothing is aggregated."""
    group = select.args.get("group")
    if not group:
        clauses = (*select.expressions, *map(select.args.get, ("having", "qualify", "order")))
        aggregated = any(clause and _aggregates(clause) for clause in clauses)
        return _group_by([], scope) if aggregated else scope
    if group.args.get("all") and not group.expressions:
        plain = [each for each in select.expressions if not _aggregates(each, exp.Window)]
        return _group_by([scope.value(each) for each in plain], scope)
    items = list(group.iter_expressions())
    # `group by a, b with rollup` makes every key optional.
    trailing = any(isinstance(each, _SETS) and not each.expressions for each in items)
    keys = [value for each in items for value in _keys(each, select, scope)]
    if not any(isinstance(each, _SETS) for each in items):
        return _group_by(keys, scope)
    shared = [] if trailing else [v for each in items for v in _shared_keys(each, select, scope)]
    return _group_by_sets(keys, shared, scope)


def _group_by(keys: Sequence[Value], scope: Scope) -> Scope:
    variables = tuple(key.variable for key in keys)
    row = conjunction(*(each.same for each in variables), *scope.run)
    grouped = scope.over(scope.tables, scope.rows.filtered(notes_of(keys)).grouped(row))
    grouped.grouping = Grouping(scope, variables, _merger(variables, row, scope))
    return grouped


def assume_single_rows(select: exp.Select, scope: Scope) -> None:
    """After `having count(*) = 1`, a group is one row. The count itself is judged before this."""
    having = select.args.get("having")
    if not having or not scope.grouping or select.find(*_SETS):
        return
    for part in conjuncts(having.this):
        is_number = isinstance(part, exp.Binary) and part.right.is_int
        if is_number and (type(part), part.expression.name) in _AT_MOST_ONE:
            count = part.this
            if isinstance(count, exp.Count) and isinstance(count.this, exp.Star | exp.Literal):
                imply((scope.rows.same,), scope.grouping.inside.rows.same)


def distinct(table: Table, scope: Scope) -> Table:
    if table.columns.is_open:
        raise NotUnderstoodError("DISTINCT covers columns that are not known")
    values = table.columns.values()
    grouped = _group_by(values, scope.over({}, table.rows))
    assert grouped.grouping is not None
    merged = map(grouped.grouping.see, values)
    return Table(grouped.rows, Columns.of(zip(table.columns.names, merged, strict=True)))


def _aggregates(node: exp.Expr, *also: type[exp.Expr]) -> bool:
    """Whether `node` holds an aggregate of this query, and not of a window or a subquery."""
    pending = [node]
    while pending:
        each = pending.pop()
        if isinstance(each, _NO_AGGREGATE):
            continue
        if isinstance(each, exp.Alias):
            pending.append(each.this)
            continue
        if isinstance(each, also) or as_call(each):
            return True
        pending += each.iter_expressions()
        if isinstance(each, exp.Window) and (call := as_call(each.this)):
            pending = [other for other in pending if other is not each.this]
            pending += (*call.measures, *call.others, *call.conditions)
    return False


def _keys(node: exp.Expr, select: exp.Select, scope: Scope) -> list[Value]:
    if isinstance(node, (*_SETS, exp.Tuple, exp.Paren)):
        return [key for each in node.iter_expressions() for key in _keys(each, select, scope)]
    if node.is_int and 0 < int(node.name) <= len(select.expressions):
        node = select.expressions[int(node.name) - 1]
    return [scope.value(node)]


def _shared_keys(node: exp.Expr, select: exp.Select, scope: Scope) -> list[Value]:
    """The keys that every grouping set of `node` has."""
    if isinstance(node, exp.Rollup | exp.Cube):
        return []
    if not isinstance(node, exp.GroupingSets):
        return _keys(node, select, scope)
    first, *others = (_shared_keys(each, select, scope) for each in node.expressions)
    return [
        key
        for key in first
        if all(any(key.variable is each.variable for each in other) for other in others)
    ]


def _group_by_sets(keys: Sequence[Value], shared: Sequence[Value], scope: Scope) -> Scope:
    """Subtotal rows stand beside the others, with NULL in the keys that they leave out."""
    row = Fact()
    variables = tuple(key.variable for key in shared)
    imply((row,), *(each.same for each in variables), *scope.run)
    blanked: dict[Variable, Variable] = {}

    def blank(inner: Variable) -> Variable:
        if inner not in blanked:
            blanked[inner] = outer = determined_by(row)
            outer.temporal = inner.temporal
        return blanked[inner]

    finest = [each.same for each in variables]
    for key in keys:
        if key.variable not in variables:
            outer = blank(key.variable)
            imply((outer.filled, outer.same), key.variable.same)
            imply((outer.filled, key.variable.same), outer.same)
            finest += (outer.same, outer.filled)
    imply((*finest, *scope.run), row)
    says = "it reads both the subtotals and the details of grouping sets"
    imply((scope.analysis.doubt("not_understood", says), *(k.variable.same for k in keys)), row)
    merge = _merger(tuple(key.variable for key in keys), row, scope)

    def see(value: Value) -> Value:
        if value.variable in variables:
            return merge(value)
        return merge(value)._replace(variable=blank(value.variable), truth=None)

    grouped = scope.over(scope.tables, scope.rows.filtered(notes_of(keys)).grouped(row))
    grouped.grouping = Grouping(scope, variables, see)
    return grouped


def _merger(keys: Sequence[Variable], row: Fact, scope: Scope) -> Callable[[Value], Value]:
    """A key's value keeps its source only if the keys tell that source's rows apart."""
    # Rows that lack a key are not repeats of each other, so NULL keys are not held against it.
    same = (*(f for key in keys for f in (key.same, key.unpadded().filled)), *scope.run)
    closures: dict[Facts, Closure] = {}

    def follows(given: Facts) -> Closure:
        if given not in closures:
            closures[given] = Closure((*same, *given))
        return closures[given]

    def merge(source: Source, term: Term, value: Value) -> Source:
        if follows(term.given).covers(source.own):
            return source
        if source.kind == "flag" or value.variable.temporal:
            return source._replace(row=(row,), own=(row,))
        hopeful = len(keys) > 1 and follows((*term.given, *scope.analysis.doubts)).covers(
            source.own
        )
        return Source(source.label, (row,), (row,), merged="unless_keyed" if hopeful else "surely")

    def see(value: Value) -> Value:
        terms = tuple(
            term._replace(sources=tuple(merge(source, term, value) for source in term.sources))
            for term in value.terms
        )
        return value._replace(terms=terms)

    return see


# PIVOT is a GROUP BY with filtered aggregates; UNPIVOT gives a row for each column.


def read_pivot(node: exp.Pivot, scope: Scope) -> Table:
    """`scope` holds the one table that is pivoted."""
    (columns,) = scope.tables.values()
    if columns.is_open:
        raise NotUnderstoodError("a pivot covers columns that are not known")
    if node.args.get("unpivot"):
        return _unpivot(node, columns, scope)
    # DuckDB's own form is `pivot t on ... using ...`.
    measures, spread = node.expressions, node.args.get("fields") or []
    if node.this:
        measures, spread = node.args.get("using") or [], node.expressions
    used = {column.name for each in (*measures, *spread) for column in each.find_all(exp.Column)}
    kept = [name for name in columns.names if name not in used]
    if group := node.args.get("group"):
        kept = [each.name for each in group.expressions]
    keys = [columns[name] for name in kept]
    headings = [scope.value(each.this if isinstance(each, exp.In) else each) for each in spread]
    cells = _group_by([*keys, *headings], scope)
    results = [cells.value(each) for each in measures]
    grouped = _group_by(keys, scope)
    one_heading = Fact()
    imply((one_heading,), *(heading.variable.same for heading in headings))
    terms = provided(either(*(result.terms for result in results)), one_heading)

    def read(name: str) -> Value:
        if name in kept and grouped.grouping:
            return grouped.grouping.see(columns[name])
        return Value(determined_by(grouped.rows.same), terms, notes_of(results))

    made = [each.name for each in node.args.get("columns") or ()] or ["*"]
    # sqlglot cannot expand a star over DuckDB's form, so its cells may be read without a name.
    rows = grouped.rows.filtered(notes_of(results)) if node.this else grouped.rows
    return Table(rows, Columns((*kept, *made), read, is_open=True))


def _unpivot(node: exp.Pivot, columns: Columns, scope: Scope) -> Table:
    fields = node.args.get("fields") or []
    if len(fields) != 1 or len(node.expressions) != 1 or isinstance(node.expressions[0], exp.Tuple):
        raise NotUnderstoodError("this form of UNPIVOT is not known")
    names = [each.unalias().name for each in fields[0].expressions]
    values = [columns[name] for name in names]
    heading = Variable()
    row = conjunction(scope.rows.same, heading.same)
    terms = provided(either(*(value.terms for value in values)), heading.same)
    named = [(name, columns[name]) for name in columns.names if name not in names]
    named.append((fields[0].this.name, Value(heading)))
    named.append((node.expressions[0].name, Value(determined_by(row), terms, notes_of(values))))
    rows = Rows(row, scope.rows.notes, (*scope.rows.units, Unit((row,))), scope.rows.links)
    return Table(rows, Columns.of(named))
