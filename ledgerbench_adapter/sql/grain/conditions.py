"""Turn a condition into rules that hold wherever it does."""

from collections.abc import Hashable, Sequence

from sqlglot import exp

from ledgerbench_adapter.sql.grain.facts import (
    NULL,
    Condition,
    Fact,
    Facts,
    Variable,
    equate,
    imply,
    origin_of,
)
from ledgerbench_adapter.sql.grain.scalars import assume_below, assume_listed, bound_period, name_of
from ledgerbench_adapter.sql.grain.scope import Scope
from ledgerbench_adapter.sql.grain.values import Notes, gather, notes_of
from ledgerbench_adapter.sql.plan import bare, conjuncts

CONDITIONS = (exp.Predicate, exp.Connector, exp.Not)
# Each with its negation.
_ORDERINGS: dict[type[exp.Expr], type[exp.Expr]] = {
    exp.LT: exp.GTE,
    exp.LTE: exp.GT,
    exp.GT: exp.LTE,
    exp.GTE: exp.LT,
}
_OPPOSITES = {"true": "false", "false": "true"}
_TRUTHS = {"1": "true", "'true'": "true", "'t'": "true", "0": "false", "'false'": "false"}
_TRUE, _NULL = frozenset({"true"}), frozenset({NULL})
_EXISTENCE = {(exp.GT, "0"), (exp.GTE, "1"), (exp.EQ, "0"), (exp.NEQ, "0"), (exp.LT, "1")}

# A variable, some constants, and whether it is among them or is known not to be.
Membership = tuple[Variable, frozenset[str], bool]
# One column of the rival's, and the same column of the row that it is compared with.
Pair = tuple[exp.Column, exp.Column]
_PLAIN = {"expressions", "from_", "where"}


def assume(node: exp.Expr, scope: Scope, guard: Facts = ()) -> Notes:
    """State what `node` says of rows for which `guard` holds. Returns its aggregates' notes."""
    return gather(*(_assume_one(part, scope, guard) for part in conjuncts(node)))


def require(node: exp.Expr, scope: Scope) -> list[Fact]:
    """The facts that a query must establish to rely on a key with this `where`."""
    facts = []
    for part in conjuncts(node):
        if membership := _membership(part, scope):
            variable, values, among = membership
            holds = variable.filled if values == {NULL} and not among else Fact()
            variable.conditions += (Condition(values, among, holds),)
        else:
            holds = scope.analysis.conditions.setdefault(_wording(part, scope), Fact())
        facts.append(holds)
    return facts


def assume_equal(left: Variable, right: Variable, guard: Facts) -> None:
    for one, other in ((left, right), (right, left)):
        if other.literal is not None and other.literal != NULL:
            _restrict((one, frozenset({other.literal}), True), guard)
            return
    imply(guard, left.filled, right.filled)
    equate(left, right, guard)
    (first, near), (second, far) = origin_of(left), origin_of(right)
    first.equals += ((second, guard + near + far),)
    second.equals += ((first, guard + near + far),)
    for pick, stored in ((left, right), (right, left)):
        picked, named = pick.unpadded().key_of, stored.unpadded().key_of
        if picked and named and picked.key == named.key and named.read and not picked.read:
            for name, variable in picked.columns().items():
                equate(variable, named.read(name), guard)


def negation(node: exp.Expr) -> exp.Expr:
    """A new tree for "not node", with the NOT pushed down to each comparison."""
    node = bare(node)
    if isinstance(node, exp.Not):
        return bare(node.this).copy()
    if isinstance(node, exp.And | exp.Or):
        other = exp.Or if isinstance(node, exp.And) else exp.And
        return other(this=negation(node.this), expression=negation(node.expression))
    if opposite := _ORDERINGS.get(type(node)):
        return opposite(this=node.this.copy(), expression=node.expression.copy())
    return exp.Not(this=node.copy())


def _assume_one(node: exp.Expr, scope: Scope, guard: Facts) -> Notes:
    if isinstance(node, exp.Exists):
        return scope.subquery(node.this)[0].rows.notes
    if isinstance(node, exp.In) and node.args.get("query"):
        return _assume_among(node.this, node.args["query"], scope, guard)
    if isinstance(node, exp.EQ) and isinstance(node.expression, exp.Any):
        if isinstance(node.expression.this, exp.Query):
            return _assume_among(node.this, node.expression.this, scope, guard)
        return _notes(node, scope)
    _assume_extreme(node, scope, guard)
    wanted = scope.analysis.conditions
    if wanted and not node.find(exp.Query) and (holds := wanted.get(_wording(node, scope))):
        imply(guard, holds)
    if isinstance(node, exp.Not) and isinstance(bare(node.this), (exp.And, exp.Or, *_ORDERINGS)):
        return assume(negation(node.this), scope, guard)
    if isinstance(node, exp.Coalesce) and node.expressions == [exp.true()]:
        _assume_bound_or_open(node.this, scope, guard)
    elif membership := _membership(node, scope):
        _restrict(membership, guard)
        subject = node.this if isinstance(node, exp.EQ | exp.Is) else node
        if membership[1:] == (_TRUE, True) and (truth := scope.value(subject).truth):
            imply(guard, truth)
    elif isinstance(node, exp.Or):
        _assume_either(node, scope, guard)
    elif isinstance(node, exp.Between) and not node.args.get("symmetric"):
        subject_variable = scope.value(node.this).variable
        assume_below(scope.value(node.args["low"]).variable, subject_variable, False, guard)
        assume_below(subject_variable, scope.value(node.args["high"]).variable, False, guard)
    elif ordering := _ordering(node, scope):
        assume_below(*ordering, guard)
    elif isinstance(node, exp.EQ | exp.NullSafeEQ):
        state = assume_equal if isinstance(node, exp.EQ) else equate
        for left, right in zip(_items(node.this), _items(node.expression), strict=False):
            state(scope.value(left).variable, scope.value(right).variable, guard)
    return _notes(node, scope)


def _assume_among(subject: exp.Expr, query: exp.Expr, scope: Scope, guard: Facts) -> Notes:
    """Each row that passes has a witness in the subquery, and shares what is known of it."""
    table, _ = scope.subquery(query)
    values, witnesses = [scope.value(each) for each in _items(subject)], table.columns.values()
    if len(values) == len(witnesses):
        for value, witness in zip(values, witnesses, strict=True):
            assume_equal(value.variable, witness.variable, guard)
    return gather(notes_of(values), notes_of(witnesses), table.rows.notes)


def _assume_either(node: exp.Or, scope: Scope, guard: Facts) -> None:
    options = [bare(option) for option in node.flatten()]
    parts = [conjuncts(option) for option in options]
    shared = [part for part in parts[0] if all(part in others for others in parts[1:])]
    for part in shared:
        _assume_one(part, scope, guard)
    rests = [[part for part in each if part not in shared] for each in parts]
    options = [
        rest[0] if len(rest) == 1 else whole for rest, whole in zip(rests, options, strict=True)
    ]
    tests = [_membership(option, scope) for option in options]
    nulls = [test[0] for test in tests if test and test[1:] == (_NULL, True)]
    if len(nulls) == len(options) - 1:
        for option, test in zip(options, tests, strict=True):
            if not test or test[1:] != (_NULL, True):
                _assume_unless_null(option, nulls, scope, guard)
    first = tests[0]
    if first and all(test and test[0] is first[0] and test[2] for test in tests):
        values = frozenset(value for test in tests if test for value in test[1])
        _restrict((first[0], values, True), guard)


def _assume_unless_null(node: exp.Expr, nulls: list[Variable], scope: Scope, guard: Facts) -> None:
    """`node or x is null`, where x is a period's open end or marks an outer join's missing side."""
    for part in conjuncts(node):
        if ordering := _ordering(part, scope):
            low, high, strict = ordering
            for edge, is_end in ((low, False), (high, True)):
                if all(null is edge or _marks_absence(null, edge) for null in nulls):
                    bound_period(edge, is_end, low if is_end else high, strict, guard)
        elif test := _membership(part, scope):
            variable, values, among = test
            if variable.padded and all(_marks_absence(null, variable) for null in nulls):
                _restrict((variable.padded[0], values, among), guard)


def _assume_bound_or_open(node: exp.Expr, scope: Scope, guard: Facts) -> None:
    """`coalesce(day < ends, true)`, which says nothing where the day is NULL."""
    if ordering := _ordering(bare(node), scope):
        low, high, strict = ordering
        bound_period(high, True, low, strict, (*guard, low.filled))


def _marks_absence(null: Variable, other: Variable) -> bool:
    if not null.padded or not other.padded or null.padded[1] is not other.padded[1]:
        return False
    return null.padded[0].filled.known or null.padded[0].identifying


def _restrict(membership: Membership, guard: Facts) -> None:
    variable, values, among = membership
    variable.listed += ((values, among, guard),)
    if among and len(values) == 1:
        imply(guard, variable.same)
    elif among and variable.temporal:
        assume_listed(variable, values, guard)
    if not among or NULL not in values:
        imply(guard, variable.filled)
    elif values == {NULL} and not guard:
        variable.always_null = True
    if variable.tally and among and values <= {"0", "1"}:
        imply(guard, variable.tally.single)
    for condition in variable.conditions:
        if _satisfies(values, among, condition):
            imply(guard, condition.holds)
    if variable.padded:
        inner, side = variable.padded
        if among and values == {NULL}:
            # An anti-join: the side is missing, so it cannot multiply anything.
            missing = guard if inner.identifying else (*guard, inner.filled)
            imply(missing, side.agreed, side.row, side.absent)
        _restrict((inner, values, among), guard)
    elif variable.imported:
        _restrict((variable.imported[0], values, among), (*guard, variable.imported[1]))


def _satisfies(values: frozenset[str], among: bool, condition: Condition) -> bool:
    if condition.among:
        return among and values <= condition.values
    if not among:
        return values >= condition.values
    computed = any(value.startswith("(") for value in values | condition.values)
    return not computed and NULL not in values and not values & condition.values


def _membership(node: exp.Expr, scope: Scope) -> Membership | None:
    """Read `x = 1`, `x in (1, 2)`, `x is null`, `flag` and their negations."""
    negated = False
    while isinstance(node, exp.Not):
        node, negated = bare(node.this), not negated
    if isinstance(node, exp.Coalesce) and node.expressions == [exp.false()] and not negated:
        node = node.this
    if not isinstance(node, CONDITIONS):
        return scope.value(node).variable, frozenset({"false" if negated else "true"}), True
    if isinstance(node, exp.In) and node.expressions:
        subject, constants = node.this, node.expressions
    elif isinstance(node, exp.EQ | exp.NEQ | exp.Is) or _is_plain_like(node):
        subject, constants = node.this, [node.expression]
        if isinstance(subject, exp.Literal | exp.Boolean):
            subject, constants = node.expression, [subject]
    else:
        return None
    if any(isinstance(each, exp.Any | exp.All | exp.Tuple) for each in (subject, *constants)):
        return None
    values = frozenset(scope.value(each).variable.literal or "" for each in constants)
    among = negated == (isinstance(node, exp.NEQ) or bool(node.args.get("negate")))
    # `is not true` lets NULL through, and `= null` is no test for it.
    if "" in values or (NULL in values) != (isinstance(node, exp.Is) and NULL in values):
        return None
    if scope.value(subject).variable.boolean:
        values = frozenset(_TRUTHS.get(value, value) for value in values)
    if not among and values <= _OPPOSITES.keys():
        if isinstance(node, exp.Is):
            return None
        values, among = frozenset(_OPPOSITES[value] for value in values), True
    return scope.value(subject).variable, values, among


def _is_plain_like(node: exp.Expr) -> bool:
    """LIKE with no wildcard is a test of equality."""
    if not isinstance(node, exp.Like) or not node.right.is_string:
        return False
    return not isinstance(node.parent, exp.Escape) and set(node.right.name).isdisjoint("%_\\[")


def _ordering(node: exp.Expr, scope: Scope) -> tuple[Variable, Variable, bool] | None:
    """The lower operand, the higher one, and whether they cannot be equal."""
    if type(node) not in _ORDERINGS or isinstance(node.expression, exp.Any | exp.All):
        return None
    left, right = scope.value(node.this).variable, scope.value(node.expression).variable
    low, high = (left, right) if isinstance(node, exp.LT | exp.LTE) else (right, left)
    return low, high, isinstance(node, exp.LT | exp.GT)


def _notes(node: exp.Expr, scope: Scope) -> Notes:
    if isinstance(node, exp.Exists):
        return scope.subquery(node.this)[0].rows.notes
    if not isinstance(node, CONDITIONS):
        return scope.value(node).notes
    operands = node.flatten() if isinstance(node, exp.Connector) else node.iter_expressions()
    notes = gather(*(_notes(each, scope) for each in operands))
    if notes and _tests_existence(node, scope):
        return tuple(note for note in notes if not note.counts_rows)
    return notes


def _tests_existence(node: exp.Expr, scope: Scope) -> bool:
    """Whether there are any rows does not depend on how often each is counted."""
    if not isinstance(node, exp.Binary) or (type(node), node.right.name) not in _EXISTENCE:
        return False
    return scope.value(node.left).is_count


def _wording(node: exp.Expr, scope: Scope) -> Hashable:
    """Equal for two conditions that say the same of the same stored columns."""
    node = bare(node)
    if isinstance(node, exp.Column):
        return scope.value(node).variable.unpadded()
    return (name_of(node), *(_wording(each, scope) for each in node.iter_expressions()))


def _items(node: exp.Expr) -> list[exp.Expr]:
    return node.expressions if isinstance(node, exp.Tuple) else [node]


# Ways to keep the first or last row of each group by comparing a table with itself.


def _assume_extreme(node: exp.Expr, scope: Scope, guard: Facts) -> None:
    """Read `not exists (an earlier row)`, `x >= (select max(x) ...)` and `x >= all (...)`."""
    if isinstance(node, exp.Not) and isinstance(exists := bare(node.this), exp.Exists):
        select = _plain_select(exists.this)
        if select and not any(each.find(exp.AggFunc, exp.Anonymous) for each in select.expressions):
            assume_no_rival(select.args["from_"].this, _filters(select), node, scope, guard)
    elif isinstance(node, exp.GTE | exp.LTE):
        _assume_reaches(node, node.left, node.right, isinstance(node, exp.GTE), scope, guard)
        _assume_reaches(node, node.right, node.left, isinstance(node, exp.LTE), scope, guard)


def assume_no_rival(
    rival: exp.Expr, parts: Sequence[exp.Expr], place: exp.Expr, scope: Scope, guard: Facts
) -> None:
    """No row of `rival` meets `parts`. If they say "of my group, and before me", I am first."""
    for part in parts:
        if order := _order(part, rival.alias_or_name):
            others = [each for each in parts if each is not part]
            _state([own for _, own in order], rival, others, place, scope, guard)


def _assume_reaches(
    place: exp.Expr, own: exp.Expr, bound: exp.Expr, is_top: bool, scope: Scope, guard: Facts
) -> None:
    is_all = isinstance(bound, exp.All)
    select = _plain_select(bound.this if is_all else bound)
    if not select or not isinstance(own, exp.Column) or len(select.expressions) != 1:
        return
    picked = select.expressions[0].unalias()
    if not is_all:
        if not isinstance(picked, exp.Max if is_top else exp.Min) or picked.expressions:
            return
        picked = picked.this
    rival = select.args["from_"].this
    if isinstance(picked, exp.Column) and (picked.table, picked.name) == (rival.alias, own.name):
        _state([own], rival, _filters(select), place, scope, guard)


def _state(
    order: Sequence[exp.Column],
    rival: exp.Expr,
    parts: Sequence[exp.Expr],
    place: exp.Expr,
    scope: Scope,
    guard: Facts,
) -> None:
    """Two kept rows of one group tie on `order`, provided that each is a rival of the other."""
    alias, select = order[0].table, place.parent_select
    item = scope.analysis.plan.item_named(alias, select) if select else None
    if not (select and item and alias in scope.tables and _is_same_table(item.node, rival)):
        return
    own = item.node
    group = _group(parts, rival.alias, alias, select)
    if group is None or any(column.table != alias for column in order):
        return
    variables = [scope.value(column).variable for column in (*order, *group)]
    is_optional = isinstance(own.parent, exp.Join) and own.parent.side == "LEFT"
    if is_optional and place.find_ancestor(exp.Join, exp.Select) is not own.parent:
        variables = [each.padded[0] if each.padded else each for each in variables]
    tied, shared = variables[: len(order)], variables[len(order) :]
    premises = [*guard, *(fact for each in shared for fact in (each.same, each.filled))]
    for variable in tied:
        premises += [] if variable.identifying else [variable.filled]
        imply((*premises, *scope.run), variable.same)


def _group(
    parts: Sequence[exp.Expr], rival: str, alias: str, select: exp.Expr
) -> list[exp.Column] | None:
    """The columns whose equality makes two of the query's rows rivals. None if nothing does."""
    group = []
    for part in parts:
        is_equality = isinstance(part, exp.EQ)
        if is_equality and (pair := _pair(part, rival)) and pair[1].table == alias:
            group.append(pair[1])
            continue
        mine = part.copy()
        columns = list(mine.find_all(exp.Column))
        moved = [column for column in columns if column.table == rival]
        if any(column.table == alias for column in columns) or part.find(exp.Query, exp.Rand):
            return None
        for column in moved:
            column.set("table", exp.to_identifier(alias))
        if not _is_required(mine, alias, select):
            return None
        if len(moved) < len(columns):
            # Both are held equal to a column of a third table.
            if not is_equality or len(moved) != 1 or moved[0].parent is not mine:
                return None
            group += moved
    return group


def _order(node: exp.Expr, rival: str) -> list[Pair] | None:
    """The columns of `a < b`, `(a, c) < (b, d)` or `a < b or (a = b and c < d)`."""
    node = bare(node)
    if isinstance(node, exp.Or):
        first, rest = _order(node.left, rival), conjuncts(node.right)
        if not first or len(first) != 1 or len(rest) != 2 or not isinstance(rest[0], exp.EQ):
            return None
        later = _order(rest[1], rival)
        return first + later if later and _pair(rest[0], rival) == first[0] else None
    if not isinstance(node, exp.LT | exp.GT):
        return None
    sides = [s.expressions if isinstance(s, exp.Tuple) else [s] for s in (node.left, node.right)]
    pairs = [_paired(left, right, rival) for left, right in zip(*sides, strict=False)]
    return None if None in pairs else [pair for pair in pairs if pair]


def _pair(node: exp.Expr, rival: str) -> Pair | None:
    return _paired(node.this, node.expression, rival)


def _paired(left: exp.Expr, right: exp.Expr, rival: str) -> Pair | None:
    if not isinstance(left, exp.Column) or not isinstance(right, exp.Column):
        return None
    if left.name != right.name or (left.table == rival) == (right.table == rival):
        return None
    return (left, right) if left.table == rival else (right, left)


def _is_required(condition: exp.Expr, alias: str, select: exp.Expr) -> bool:
    """Whether the query asks `condition` of the rows of `alias`."""
    known = _filters(select)
    for join in select.args.get("joins") or ():
        is_own = join.side == "LEFT" and join.this.alias_or_name == alias
        if join.args.get("on") and (is_own or not (join.side or join.kind == "ANTI")):
            known += conjuncts(join.args["on"])
    known += [
        exp.EQ(this=each.right.copy(), expression=each.left.copy())
        for each in known
        if isinstance(each, exp.EQ)
    ]
    return condition in known


def _plain_select(node: exp.Expr) -> exp.Select | None:
    while isinstance(node, exp.Subquery | exp.Paren):
        node = node.this
    if not isinstance(node, exp.Select) or not node.args.get("from_"):
        return None
    return node if {part for part, value in node.args.items() if value} <= _PLAIN else None


def _filters(select: exp.Expr) -> list[exp.Expr]:
    where = select.args.get("where")
    return conjuncts(where.this) if where else []


def _is_same_table(one: exp.Expr, other: exp.Expr) -> bool:
    for table in (one, other):
        if not isinstance(table, exp.Table) or not table.name or table.alias_column_names:
            return False
        if any(table.args.get(part) for part in ("sample", "pivots", "joins", "when", "version")):
            return False
    return (one.text("db"), one.name) == (other.text("db"), other.name)
