"""Read an expression: its variable, and the terms that a sum of it would add up."""

from collections.abc import Sequence

from sqlglot import exp

from ledgerbench_adapter.sql.grain.aggregates import (
    as_call,
    check_unknown_function,
    read_aggregate,
    read_average_of_one,
    read_window,
)
from ledgerbench_adapter.sql.grain.conditions import CONDITIONS, assume, assume_equal, negation
from ledgerbench_adapter.sql.grain.facts import (
    NULL,
    Closure,
    Fact,
    Variable,
    coalesce,
    constant,
    determined_by,
    equate,
    function,
    imply,
)
from ledgerbench_adapter.sql.grain.judge import shared_out
from ledgerbench_adapter.sql.grain.scalars import name_of, operands_of, variable_of
from ledgerbench_adapter.sql.grain.scope import Scope
from ledgerbench_adapter.sql.grain.sources import is_unnest, read_selected_list
from ledgerbench_adapter.sql.grain.values import (
    CONSTANT,
    Notes,
    NotUnderstoodError,
    Terms,
    Value,
    added,
    as_filter,
    blended,
    either,
    gather,
    multiplied,
    notes_of,
    obscure,
    provided,
)

_NONLINEAR = (exp.Pow, exp.Sqrt, exp.Ln, exp.Log, exp.Exp)
_DURATIONS = (exp.DateDiff, exp.TimestampDiff, exp.DatetimeDiff, exp.MonthsBetween)


def read_value(node: exp.Expr, scope: Scope) -> Value:
    if isinstance(node, exp.Column) and not isinstance(node.this, exp.Star):
        return scope.column(node)
    if isinstance(node, exp.Literal | exp.Null | exp.Boolean):
        return _literal(node)
    if isinstance(node, exp.Query):
        return _scalar_subquery(node, scope)
    if isinstance(node, exp.Window):
        return read_window(node, scope)
    if call := as_call(node):
        return read_aggregate(call, scope)
    if is_unnest(node):
        return read_selected_list(node, scope)
    if isinstance(node, exp.Star | exp.Columns | exp.Column | exp.PositionalColumn):
        return obscure(f"the columns of {node.sql()} are not known")
    if isinstance(node, CONDITIONS):
        return _condition(node, scope)
    if scope.boundary and scope.is_foreign(node):
        # The inside depends on the outer row's month, say, and not on its day.
        return scope.boundary.bring_in(scope.boundary.outside.value(node))
    if isinstance(node, exp.Case | exp.If):
        return _case(node, scope)
    if isinstance(node, exp.Coalesce):
        return _coalesce([scope.value(each) for each in (node.this, *node.expressions)])
    if isinstance(node, exp.Rand | exp.Randn | exp.Uuid):
        return _random(node, scope)
    if isinstance(node, exp.Div) and (average := read_average_of_one(node, scope)):
        return average
    return _function(node, scope)


def _literal(node: exp.Expr) -> Value:
    if isinstance(node, exp.Null):
        return Value(constant(NULL), ())
    if isinstance(node, exp.Boolean):
        return Value(constant(str(node.this).lower()), CONSTANT if node.this else ())
    if node.is_string:
        return Value(constant(f"'{node.name}'"))
    return Value(constant(node.name), CONSTANT if node.name.strip("0.") else ())


def _scalar_subquery(node: exp.Expr, scope: Scope) -> Value:
    table, boundary = scope.subquery(node)
    values = table.columns.values()
    if not values:
        return obscure("a subquery's columns are not known")
    variable = values[0].variable.alike()
    imply((boundary.same,), variable.same)
    variable.tally = values[0].variable.tally if boundary.imports else None
    if not boundary.imports:
        ctes, earlier = scope.analysis.scalars.setdefault(node, (scope.ctes, variable))
        variable = earlier if ctes is scope.ctes else variable
    terms = boundary.bring_out(values[0]).terms if boundary.imports else CONSTANT
    return Value(
        variable, terms, gather(notes_of(values), table.rows.notes), is_count=values[0].is_count
    )


def _condition(node: exp.Expr, scope: Scope) -> Value:
    truth = Fact()
    notes = as_filter(assume(node, scope, (truth,)))
    if node.find(exp.Query):
        variable = determined_by(scope.rows.same, *scope.run)
    else:
        variable = _condition_variable(node, scope)
    return Value(variable, provided(CONSTANT, truth), notes, truth)


def _condition_variable(node: exp.Expr, scope: Scope) -> Variable:
    if not isinstance(node, CONDITIONS):
        return scope.value(node).variable
    operands = node.flatten() if isinstance(node, exp.Connector) else node.iter_expressions()
    return function(name_of(node), [_condition_variable(each, scope) for each in operands])


def _case(node: exp.Case | exp.If, scope: Scope) -> Value:
    is_case = isinstance(node, exp.Case)
    branches = node.args["ifs"] if is_case else [node]
    default = node.args.get("default" if is_case else "false")
    only = branches[0] if len(branches) == 1 and not (is_case and node.this) else None
    if only and default and _tests_for_null(only.this, default):
        return _coalesce([scope.value(default), scope.value(only.args["true"])])
    subject = scope.value(node.this) if is_case and node.this else None
    tests = [subject] if subject else []
    results: list[Value] = []
    terms: list[Terms] = []
    for branch in branches:
        test, result, taken = scope.value(branch.this), scope.value(branch.args["true"]), Fact()
        if subject:
            assume_equal(subject.variable, test.variable, (taken,))
        elif test.truth:
            taken = test.truth
        else:
            assume(branch.this, scope, (taken,))
        tests.append(test)
        results.append(result)
        terms.append(provided(result.terms, taken))
    if default:
        results.append(scope.value(default))
        terms.append(provided(results[-1].terms, _otherwise(branches, scope, subject)))
    variable = function(("case", len(tests)), [each.variable for each in tests + results])
    variable.temporal = any(result.variable.temporal for result in results)
    if only and (not default or results[-1].variable.literal == NULL):
        # Wherever it is not NULL, it is its one result.
        imply((variable.filled,), taken, results[0].variable.filled)
        equate(variable, results[0].variable, (variable.filled,))
    return Value(variable, either(*terms), gather(as_filter(notes_of(tests)), notes_of(results)))


def _tests_for_null(test: exp.Expr, subject: exp.Expr) -> bool:
    return isinstance(test, exp.Is) and test == exp.Is(this=subject.copy(), expression=exp.Null())


def _otherwise(branches: Sequence[exp.Expr], scope: Scope, subject: Value | None) -> Fact:
    """Both rows took ELSE. That makes a condition false only if it cannot be NULL."""
    taken = Fact()
    for condition in () if subject else (branch.this for branch in branches):
        bare = condition.this if isinstance(condition, exp.Not) else condition
        operands = (bare.this, bare.expression) if isinstance(bare, exp.Binary) else (bare,)
        if bare.find(exp.Query, exp.AggFunc, exp.Window, exp.Connector):
            continue
        variables = [scope.value(each).variable for each in operands]
        certain = all(each.filled.known or each.literal not in (None, NULL) for each in variables)
        if certain or isinstance(bare, exp.Is):
            assume(negation(condition), scope, (taken,))
    return taken


def _coalesce(values: Sequence[Value]) -> Value:
    result = values[0]
    for value in values[1:]:
        variable = coalesce(result.variable, value.variable)
        if variable is value.variable and variable is not result.variable:
            result = value
        elif variable is not result.variable:
            terms = either(result.terms, value.terms)
            is_count = result.is_count and not value.terms
            result = Value(variable, terms, gather(result.notes, value.notes), is_count=is_count)
    return result


def _random(node: exp.Expr, scope: Scope) -> Value:
    variable = determined_by(scope.rows.same, *scope.run)
    if isinstance(node, exp.Uuid):
        imply((variable.same,), scope.rows.same)
    return Value(variable)


def _function(node: exp.Expr, scope: Scope) -> Value:
    is_chained = isinstance(node, exp.Dot) and isinstance(node.expression, exp.Func)
    if is_chained and scope.analysis.plan.project.dialect == "duckdb":
        raise NotUnderstoodError(f"{node.sql()} may be a chained function call")
    values = [scope.value(each) for each in operands_of(node)]
    variables = [value.variable for value in values]
    variable = variable_of(node, variables, scope.analysis)
    varying = [each for each in variables if each.literal is None]
    if varying and all(each.temporal for each in varying):
        is_duration = isinstance(node, (exp.Sub, *_DURATIONS)) and len(varying) > 1
        variable.temporal = variable.temporal or not is_duration
    result = Value(variable, _terms(node, values), notes_of(values))
    if isinstance(node, exp.Div | exp.SafeDivide):
        terms = shared_out(result.terms, node.expression, scope)
        return Value(variable, terms, _without_daily_averages(result.notes, values[1].notes))
    if isinstance(node, exp.Anonymous) and not result.notes:
        return result._replace(notes=check_unknown_function(node, values, scope))
    return result


def _terms(node: exp.Expr, values: Sequence[Value]) -> Terms:
    operands = [value.terms for value in values]
    if isinstance(node, exp.Sign):
        return CONSTANT
    if isinstance(node, exp.Nullif | exp.Cast | exp.Round):
        return operands[0]
    # The time between a parent's date and a child's is one measure of the child.
    if isinstance(node, exp.Add | exp.Sub | exp.Greatest | exp.Least) and not any(
        value.variable.temporal for value in values
    ):
        return _difference(*operands) if isinstance(node, exp.Sub) else added(*operands)
    terms = multiplied(operands)
    return blended(terms) if isinstance(node, _NONLINEAR) else terms


def _difference(left: Terms, right: Terms) -> Terms:
    """The change in a balance may be summed over time, though the balance may not."""
    labels = [{s.label for term in side for s in term.snapshots} for side in (left, right)]
    terms = added(left, right)
    if labels[0] and labels[0] == labels[1]:
        return tuple(term._replace(snapshots=()) for term in terms)
    return terms


def _without_daily_averages(notes: Notes, divisor: Notes) -> Notes:
    """A balance summed over snapshots and divided by their number is its average."""
    counted = [Closure((note.distinct_of.same,)) for note in divisor if note.distinct_of]
    return tuple(
        note
        for note in notes
        if not (note.snapshot and any(note.snapshot.moment in each for each in counted))
    )
