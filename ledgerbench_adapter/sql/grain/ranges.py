"""What pairs of inequalities pin down: one day or month, or one period of a history."""

from collections.abc import Collection
from datetime import date, datetime, time, timedelta

from ledgerbench_adapter.sql.grain.facts import Facts, imply
from ledgerbench_adapter.sql.grain.variables import (
    NOW,
    Bound,
    Periods,
    Variable,
    constant,
    equate,
    is_aligned,
    truncate,
)

_DAY = timedelta(days=1)
_FAR_FUTURE = datetime(2099, 1, 1)


def assume_below(low: Variable, high: Variable, strict: bool, guard: Facts) -> None:
    """State `low < high`, or `low <= high`, wherever `guard` holds."""
    imply(guard, low.filled, high.filled)
    if high.literal == ("2" if strict else "1"):
        if low.ordinal:
            imply(guard, low.same)
        if tally := low.unpadded().tally:
            imply(guard, tally.single)
    bound_period(low, False, high, strict, guard)
    bound_period(high, True, low, strict, guard)
    if high.literal is None:
        high.lower += (Bound(low, strict, guard),)
        for upper in high.upper:
            _pin(high, high.lower[-1], upper)
    if low.literal is None:
        low.upper += (Bound(high, strict, guard),)
        for lower in low.lower:
            _pin(low, lower, low.upper[-1])


def bound_period(
    variable: Variable, is_end: bool, point: Variable, strict: bool, guard: Facts
) -> None:
    """Record that a period starts before `point`, or ends after it, if `variable` is that edge."""
    for edge in variable.edges:
        if edge.is_end != is_end:
            continue
        periods = edge.periods
        bound = Bound(point, strict or edge.moved_back, guard + edge.guard, edge.via)
        (periods.ends if is_end else periods.starts).append(bound)
        if is_end and periods.recorded and _is_not_past(point):
            imply((*bound.guard, *periods.entity), periods.row)
        for other in periods.starts if is_end else periods.ends:
            start, end = (other, bound) if is_end else (bound, other)
            if start.via == end.via and _is_one_instant(start, end, periods):
                premises = (*start.guard, *end.guard, start.point.same, *periods.entity)
                imply(premises, periods.row)


def assume_listed(variable: Variable, literals: Collection[str], guard: Facts) -> None:
    """In a list of days that lie in different months, the month names the day."""
    moments = [moment_of(constant(literal)) for literal in literals]
    if len({(each.year, each.month) for each in moments if each}) == len(moments):
        imply((*guard, truncate(variable, "month").same), variable.same)


def moment_of(variable: Variable) -> datetime | None:
    """The date or timestamp that a literal spells."""
    try:
        moment = datetime.fromisoformat((variable.literal or "").strip("'"))
    except ValueError:
        return None
    return moment if moment.tzinfo is None and date.min < moment.date() < date.max else None


def _is_not_past(point: Variable) -> bool:
    """Today's date will not do: a period may have been closed since midnight."""
    return point.literal == NOW or (moment_of(point) or datetime.min) >= _FAR_FUTURE


def _is_one_instant(start: Bound, end: Bound, periods: Periods) -> bool:
    """Whether only one of two adjacent periods can satisfy both bounds."""
    first, last = moment_of(start.point), moment_of(end.point)
    if first and last:
        if periods.daily and start.strict and end.strict and first.time() == last.time() == time():
            first -= _DAY
        return first < last or (first == last and (start.strict or end.strict))
    point, instant = _outermost(start.point), _outermost(end.point)
    # Periods of whole days hold an instant exactly where they hold its day.
    if periods.daily and not start.strict and end.strict and truncate(point, "day") is instant:
        return True
    # A period that starts by the beginning of an instant's day starts by that instant.
    while not _is_same(point, end.point) and point.made_by and point.made_by[0].truncates:
        point = point.made_by[1]
    return _is_same(point, end.point) and (start.strict or end.strict)


def _pin(variable: Variable, lower: Bound, upper: Bound) -> None:
    guard = lower.guard + upper.guard
    if _is_same(lower.point, upper.point):
        equate(variable, lower.point, guard)
    elif unit := _shared_unit(variable, lower, upper):
        imply(guard, truncate(variable, unit).same)
    elif upper.strict and (made_by := _outermost(upper.point).made_by):
        for unit in ("day", "week", "month", "quarter", "year"):
            spans_one = made_by[0].name == (1, unit) and _is_same(made_by[1], lower.point)
            if spans_one and is_aligned(lower.point, unit):
                equate(truncate(variable, unit), lower.point, guard)


def _shared_unit(variable: Variable, lower: Bound, upper: Bound) -> str | None:
    """The finest calendar unit that holds the whole of a range between two literals."""
    first, last = moment_of(lower.point), moment_of(upper.point)
    if not first or not last:
        return None
    if lower.strict and variable.grain:
        first += _DAY
    if upper.strict and last.time() == time():
        last -= _DAY
    if first.year != last.year:
        return None
    if first.month == last.month:
        return "day" if first.day == last.day else "month"
    return "quarter" if (first.month - 1) // 3 == (last.month - 1) // 3 else "year"


def _is_same(left: Variable, right: Variable) -> bool:
    if left.literal is not None:
        return left.literal == right.literal
    return _outermost(left) is _outermost(right)


def _outermost(variable: Variable) -> Variable:
    while variable.imported:
        variable = variable.imported[0]
    return variable
