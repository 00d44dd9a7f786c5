"""Turn a condition into rules that hold wherever it does."""

from collections.abc import Hashable

from sqlglot import exp

from ledgerbench_adapter.sql.grain.extremes import assume_extreme
from ledgerbench_adapter.sql.grain.facts import Fact, Facts, imply
from ledgerbench_adapter.sql.grain.ranges import assume_below, assume_listed, bound_period
from ledgerbench_adapter.sql.grain.scalars import name_of
from ledgerbench_adapter.sql.grain.scope import Scope
from ledgerbench_adapter.sql.grain.values import Notes, gather, notes_of
from ledgerbench_adapter.sql.grain.variables import NULL, Condition, Variable, equate, origin_of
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
    assume_extreme(node, scope, guard)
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
