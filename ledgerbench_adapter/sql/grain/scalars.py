"""What scalar functions preserve: which can be undone, and how calendar units nest."""

import re
from collections.abc import Collection, Hashable, Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise

from sqlglot import exp

from ledgerbench_adapter.sql.grain.facts import (
    ALWAYS,
    FINER,
    NOW,
    Bound,
    Fact,
    Facts,
    Periods,
    Step,
    Variable,
    apply,
    constant,
    equate,
    function,
    imply,
    is_aligned,
    truncate,
)
from ledgerbench_adapter.sql.grain.scope import Analysis

_DATE, _TEMPORAL = exp.DType.DATE, exp.DataType.TEMPORAL_TYPES
_TIMES_OF_DAY = (exp.DType.TIME, exp.DType.TIMETZ)
_MONTHLY = ("month", "quarter", "year")
_TRUNCATIONS = (exp.DateTrunc, exp.TimestampTrunc, exp.DatetimeTrunc)
_FORWARD = (exp.Add, exp.DateAdd, exp.TimestampAdd, exp.DatetimeAdd, exp.TsOrDsAdd, exp.AddMonths)
_BACKWARD = (exp.Sub, exp.DateSub, exp.TimestampSub, exp.DatetimeSub)
_ZONES = (exp.AtTimeZone, exp.ConvertTimezone, exp.FromTimeZone)
_ZONE_FUNCTIONS = ("timezone", "from_utc_timestamp", "at_timezone", "with_timezone")
_PARTS: dict[type[exp.Expr], str] = {
    exp.Year: "year",
    exp.Quarter: "quarter",
    exp.Month: "month",
    exp.Day: "day",
}
_FORMATS = {"Y": "year", "Ym": "month", "Yb": "month", "BY": "month", "Ydm": "day"}
_DAY = timedelta(days=1)
_FAR_FUTURE = datetime(2099, 1, 1)


def operands_of(node: exp.Expr) -> list[exp.Expr]:
    if isinstance(node, exp.Cast):
        return [node.this]
    if isinstance(node, exp.Add | exp.DPipe) and type(node.this) is type(node):
        # Flat, so that a sum of a thousand columns needs no deep recursion.
        return list(node.flatten(unnest=False))
    if isinstance(node, exp.Binary):
        return [node.this, node.expression]
    return list(node.iter_expressions())


def name_of(node: exp.Expr) -> Hashable:
    """What tells a function from others, apart from its operands."""
    if isinstance(node, exp.Cast):
        return (node.key, node.to.sql())
    settings = (
        key if isinstance(value, exp.Expr | list) else f"{key}={value}".lower()
        for key, value in node.args.items()
        if value
    )
    return (node.key, *settings)


def variable_of(node: exp.Expr, operands: Sequence[Variable], analysis: Analysis) -> Variable:
    if isinstance(node, exp.CurrentTimestamp) or (
        isinstance(node, exp.Anonymous) and node.name.lower() in ("now", "getdate")
    ):
        return constant(NOW)
    varying = [each for each in operands if each.literal is None]
    if not varying and isinstance(node, exp.Cast) and node.to.this in _TEMPORAL:
        # `date '2025-01-31'` is `'2025-01-31'`, but a cast may also cut a time off.
        text = operands[0].literal or ""
        is_whole = text == NOW or text[0] == "'"
        if re.fullmatch(r"'[\d-]+'", text) or (is_whole and node.to.this != _DATE):
            return operands[0]
    if len(varying) == 1:
        name = (name_of(node), *(each.literal for each in operands))
        if found := _of_one(node, name, varying[0], analysis):
            return found
    result = function(name_of(node), operands)
    unit = node.text("unit").lower()
    if isinstance(node, exp.DateDiff) and len(varying) == 2 and unit in ("day", *_MONTHLY):
        ends = [truncate(each, unit).same for each in varying]
        imply((result.same, result.filled, ends[0]), ends[1])
        imply((result.same, result.filled, ends[1]), ends[0])
    if varying and _keeps_operands_apart(node, operands):
        for operand in varying:
            imply((result.same,), operand.same)
            if isinstance(node, exp.DPipe):
                imply((result.filled,), operand.filled)
    return result


def interval_of(node: exp.Expr | None) -> tuple[int, str] | None:
    """`interval '3 months'` is (3, "month")."""
    if isinstance(node, exp.Cast):
        node = node.this
    if not isinstance(node, exp.Interval | exp.Literal):
        return None
    amount = node.name
    if isinstance(node, exp.Interval) and node.this and not isinstance(node.this, exp.Literal):
        amount = node.this.sql()
    found = re.fullmatch(r"\W*?(-?\d+)\W*([a-z]*?)s?\W*", f"{amount} {node.text('unit')}".lower())
    return (int(found[1]), found[2]) if found else None


def _of_one(
    node: exp.Expr, name: Hashable, subject: Variable, analysis: Analysis
) -> Variable | None:
    if isinstance(node, _TRUNCATIONS):
        unit = node.text("unit").lower()
        return truncate(subject, unit) if unit in FINER and not node.args.get("zone") else None
    if isinstance(node, exp.Cast):
        return _cast(node, name, subject, analysis)
    if isinstance(node, exp.Date | exp.TsOrDsToDate) and subject.temporal:
        zoned = _in_zone(name, subject) if node.args.get("zone") else subject
        return truncate(zoned, "day")
    if _converts_zone(node):
        return _in_zone(name, subject)
    if isinstance(node, _FORWARD + _BACKWARD):
        return _shift(node, name, subject, analysis)
    if isinstance(node, exp.Lower | exp.Upper | exp.Trim) and not node.expression:
        accepted = subject.unpadded().accepted
        apart = accepted and len({each.strip().lower() for each in accepted}) == len(accepted)
        return apply(Step(name, ALWAYS if apart else None), subject)
    if isinstance(node, exp.Neg):
        return apply(Step(name, ALWAYS), subject)
    if isinstance(node, exp.LastDay) and node.text("unit").lower() in ("", "month"):
        return apply(Step("last_day", ALWAYS, grain="day"), truncate(subject, "month"))
    if isinstance(node, exp.TimeToStr | exp.ToChar):
        letters = "".join(sorted(re.findall(r"%-?(\w)", node.text("format"))))
        if letters in _FORMATS:
            return apply(Step(name, ALWAYS), truncate(subject, _FORMATS[letters]))
    part = node.name.lower() if isinstance(node, exp.Extract) else _PARTS.get(type(node), "")
    return _part(part, subject) if part in _PARTS.values() else None


def _cast(node: exp.Cast, name: Hashable, subject: Variable, analysis: Analysis) -> Variable:
    target = node.to.this
    if subject.temporal and target == _DATE:
        return truncate(subject, "day")
    if subject.temporal and target in _TEMPORAL:
        return apply(Step(name), subject) if target in _TIMES_OF_DAY else subject
    if target in exp.DataType.TEXT_TYPES and not node.to.expressions:
        return apply(Step(name, ALWAYS), subject)
    says = f"a cast to {node.to.sql()} may make different keys equal"
    if isinstance(node, exp.TryCast):
        result = function(name, (subject,))
        imply((result.same, result.filled, _doubt(says, analysis)), subject.same, subject.filled)
        return result
    grain = "day" if target == _DATE else None
    return apply(Step(name, _doubt(says, analysis), grain=grain), subject)


def _converts_zone(node: exp.Expr) -> bool:
    if isinstance(node, exp.Anonymous):
        return node.name.lower() in _ZONE_FUNCTIONS
    return isinstance(node, (*_ZONES, exp.Datetime, exp.Timestamp))


def _in_zone(name: Hashable, subject: Variable) -> Variable:
    result = apply(Step(name, ALWAYS, keeps_order=True), subject)
    if subject.snapshot:
        # A snapshot's day is as good in one time zone as in another.
        unit, moment = result.snapshot = subject.snapshot
        imply((truncate(result, unit).same,), moment)
    return result


def _shift(node: exp.Expr, name: Hashable, subject: Variable, analysis: Analysis) -> Variable:
    interval = interval_of(node.expression)
    if interval is None:
        plain = isinstance(node, exp.Add | exp.Sub) and not node.find(exp.Interval)
        return apply(Step(name, ALWAYS if plain else None), subject)
    amount = -interval[0] if isinstance(node, _BACKWARD) else interval[0]
    unit = interval[1] or node.text("unit").lower().rstrip("s")
    unit = "month" if isinstance(node, exp.AddMonths) else unit
    reversible, grain = ALWAYS, None
    if unit in _MONTHLY and is_aligned(subject, "month"):
        grain = "month"
    elif unit in FINER or not unit:
        grain = "day" if subject.grain else None
        if unit in _MONTHLY:
            reversible = _doubt("adding months can map several days to one", analysis)
    step = Step((amount, unit), reversible, grain=grain, keeps_order=True, moves_back=amount < 0)
    shifted = apply(step, subject)
    if unit in _MONTHLY:
        imply((shifted.same,), truncate(subject, "month").same)
    return shifted


def _part(part: str, subject: Variable) -> Variable:
    """A year's number names the year; a month's number names the month once the year is known."""
    period = truncate(subject, part)
    result = apply(Step(("part", part), ALWAYS if part == "year" else None), period)
    if part != "year":
        within = truncate(subject, "month" if part == "day" else "year")
        imply((result.same, within.same), period.same)
    return result


def _keeps_operands_apart(node: exp.Expr, operands: Sequence[Variable]) -> bool:
    """A tuple, or a concatenation with separators, is as good a key as its parts."""
    if isinstance(node, exp.Tuple | exp.Struct | exp.ConcatWs):
        return True
    neighbours = pairwise(operands)
    return isinstance(node, exp.DPipe | exp.Concat) and all(
        (left.literal or right.literal or "''") != "''" for left, right in neighbours
    )


def _doubt(says: str, analysis: Analysis) -> Fact:
    """One doubt for each wording, so that equal expressions still share a variable."""
    known = (fact for fact, doubt in analysis.doubts.items() if doubt.says == says)
    return next(known, None) or analysis.doubt("not_understood", says)


# What pairs of inequalities pin down: one day or month, or one period of a history.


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
