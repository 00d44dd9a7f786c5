"""Whether two branches of a union can hold the same value, or the same stored row."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal, InvalidOperation
from itertools import combinations

from ledgerbench_adapter.sql.grain.facts import Facts
from ledgerbench_adapter.sql.grain.ranges import moment_of
from ledgerbench_adapter.sql.grain.variables import NULL, Bound, Variable, constant

Point = Decimal | datetime


def tells_branches_apart(variables: Sequence[Variable]) -> bool:
    """Whether two rows with one non-null value in a union's column come from one branch."""
    return all(
        _values_apart(one, other) or _keys_apart(one, other)
        for one, other in combinations((each.unpadded() for each in variables), 2)
    )


def rows_apart(one: Mapping[str, Variable], other: Mapping[str, Variable]) -> bool:
    """Whether the filters on two readings of one relation let no row through both."""
    return any(_values_apart(one[name], other[name]) for name in one.keys() & other.keys())


def _keys_apart(one: Variable, other: Variable) -> bool:
    first, second = one.key_of, other.key_of
    if not (first and second and first.read and second.read and first.key == second.key):
        return False
    return rows_apart(first.columns(), second.columns())


def _values_apart(one: Variable, other: Variable) -> bool:
    if _excludes(one, other) or _excludes(other, one):
        return True
    # Different years are different days.
    shared = one.steps.keys() & other.steps.keys()
    return any(_values_apart(one.steps[step], other.steps[step]) for step in shared)


def _excludes(one: Variable, other: Variable) -> bool:
    tests = [(values, among) for values, among, guard in other.listed if _holds(guard)]
    for values, among, guard in one.listed:
        if not among or not _holds(guard):
            continue
        if values == {NULL} and other.filled.known:
            return True
        for others, is_among in tests:
            if _all_differ(values, others) if is_among else values <= others:
                return True
    return any(
        _is_below(upper, lower)
        for upper in one.upper
        for lower in other.lower
        if _holds(upper.guard + lower.guard)
    )


def _all_differ(values: frozenset[str], others: frozenset[str]) -> bool:
    # A computed constant may equal anything, and 1 equals '1.0'.
    if any(value.startswith("(") for value in values | others):
        return False
    return {_meaning(each) for each in values}.isdisjoint(map(_meaning, others))


def _is_below(upper: Bound, lower: Bound) -> bool:
    end, start = upper.point, lower.point
    first, second = _meaning(end.literal or ""), _meaning(start.literal or "")
    if end is start or (end.literal is not None and first == second):
        return upper.strict or lower.strict
    if isinstance(first, Decimal) and isinstance(second, Decimal):
        # As text, '10' comes before '9'.
        return first < second and "'" not in f"{end.literal}{start.literal}"
    return isinstance(first, datetime) and isinstance(second, datetime) and first < second


def _meaning(literal: str) -> Point | str:
    try:
        number = Decimal(literal.strip("'"))
    except InvalidOperation:
        return moment_of(constant(literal)) or literal
    return number if number.is_finite() else literal


def _holds(guard: Facts) -> bool:
    return all(fact.known for fact in guard)
