"""Evaluate a term when only some columns are known, in SQL's three-valued logic."""

import operator
import re
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from decimal import Decimal
from fnmatch import fnmatchcase
from typing import Any

from dateutil.relativedelta import relativedelta

from ledgerbench_adapter.project.roles import TRUTHS
from ledgerbench_adapter.sql.clock import CLOCKS
from ledgerbench_adapter.sql.effects.terms import Field, Term

UNKNOWN: Any = type("Unknown", (), {})()
TODAY = datetime(2400, 6, 15)
"""`current_date` where no day is fixed: far from any stored one, so that this shows."""

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "eq": operator.eq,
    "neq": operator.ne,
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
}
_MOMENT = re.compile(r"(\d{4})[-/](\d\d?)(?:[-/](\d\d?)(?:[ T](\d\d):(\d\d)(?::(\d\d))?.*)?)?")
_DATE_KEY = re.compile(r"(19\d\d|20\d\d)(0[1-9]|1[0-2])([0-3]\d)")
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


class Evaluator:
    """`stuck` tells an unknown function of a known column from a column that is not known."""

    def __init__(self, known: Mapping[Field, Any]) -> None:
        self._known = known
        self.stuck = False

    def __call__(self, term: Term) -> Any:
        op = term.op
        if op == "constant":
            return term.value
        if op == "field":
            return self._known.get(term.value, UNKNOWN)
        if op in ("aggregate", "rank", "unresolved"):
            return UNKNOWN
        if op in _FORMS:
            return _FORMS[op](self, term)
        if op in CLOCKS:
            return TODAY
        values = [self(each) for each in term.args]
        if op in ("nullsafeeq", "nullsafeneq") and UNKNOWN not in values:
            same = values[0] is values[1] if None in values else _compare("eq", *values)
            return same == (op == "nullsafeeq")
        if None in values:
            return None
        if UNKNOWN in values:
            self.stuck |= self._hides_known_column(term, values)
            return UNKNOWN
        try:
            return _apply(term, values)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            self.stuck = True
            return UNKNOWN

    def _hides_known_column(self, term: Term, values: list[Any]) -> bool:
        # A comparison with something that is neither a constant nor a stored column.
        return any(
            value is UNKNOWN and not each.fields and each.op != "aggregate"
            for each, value in zip(term.args, values, strict=True)
        )

    def _on_and(self, term: Term) -> Any:
        values = [truth(self(each)) for each in term.args]
        if False in values or (None in values and UNKNOWN in values):
            return False
        return None if None in values else UNKNOWN if UNKNOWN in values else True

    def _on_or(self, term: Term) -> Any:
        return _any([truth(self(each)) for each in term.args])

    def _on_not(self, term: Term) -> Any:
        value = truth(self(term.args[0]))
        return not value if isinstance(value, bool) else value

    def _on_untrue(self, term: Term) -> Any:
        value = truth(self(term.args[0]))
        return value if value is UNKNOWN else not value

    def _on_in(self, term: Term) -> Any:
        this = self(term.args[0])
        return _any([_compare("eq", this, self(each)) for each in term.args[1:]])

    def _on_is(self, term: Term) -> Any:
        this, expected = term.args[0], term.args[1].value
        value = self(this)
        if value is UNKNOWN:
            # The column tested in an anti-join is one that a matched row always has.
            found = this.op == "optional" and expected is None and self(this.args[0]) is True
            return False if found else UNKNOWN
        return value is None if expected is None else truth(value) is expected

    def _on_matched(self, term: Term) -> Any:
        found = [(f, value) for f, value in self._known.items() if f.read in term.value]
        return all(field.name or value for field, value in found) if found else UNKNOWN

    def _on_optional(self, term: Term) -> Any:
        return self(term.args[1]) if truth(self(term.args[0])) not in (False, None) else None

    def _on_coalesce(self, term: Term) -> Any:
        return next((value for value in map(self, term.args) if value is not None), None)

    def _on_case(self, term: Term) -> Any:
        results = []
        for test, result in zip(term.args[:-1:2], term.args[1::2], strict=True):
            holds = truth(self(test))
            if holds not in (False, None):
                results.append(self(result))
            if holds is True:
                break
        else:
            results.append(self(term.args[-1]))
        return results[0] if all(each == results[0] for each in results) else UNKNOWN


# These do not simply pass on a NULL or unknown argument.
_FORMS = {
    name.removeprefix("_on_"): method
    for name, method in vars(Evaluator).items()
    if name.startswith("_on_")
}


def truth(value: Any) -> Any:
    if value is None or value is UNKNOWN:
        return value
    return TRUTHS.get(value.lower(), UNKNOWN) if isinstance(value, str) else bool(value)


def as_moment(value: Any) -> datetime | None:
    if isinstance(value, datetime):
        return value
    if isinstance(value, Decimal) and (key := _DATE_KEY.fullmatch(str(value))):
        value = "-".join(key.groups())
    found = _MOMENT.fullmatch(value.strip()[:40]) if isinstance(value, str) else None
    if not found:
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in found.groups())
    try:
        return datetime(year, month, day or 1, hour, minute, second)
    except ValueError:
        return None


def truncate(moment: datetime, unit: str) -> datetime:
    day = datetime(moment.year, moment.month, moment.day)
    if unit in _MONTHS_IN:
        return day.replace(month=day.month - (day.month - 1) % _MONTHS_IN[unit], day=1)
    return {"day": day, "week": day - timedelta(day.weekday()), "hour": moment}[unit]


def _any(values: list[Any]) -> Any:
    return next((each for each in (True, UNKNOWN, None) if each in values), False)


def _compare(op: str, left: Any, right: Any) -> Any:
    if left is None or right is None:
        return None
    if left is UNKNOWN or right is UNKNOWN:
        return UNKNOWN
    try:
        if isinstance(left, bool) or isinstance(right, bool):
            left, right = truth(left), truth(right)
        elif isinstance(left, datetime) or isinstance(right, datetime):
            left, right = as_moment(left), as_moment(right)
        elif isinstance(left, str) != isinstance(right, str):
            left, right = Decimal(left), Decimal(right)
        return UNKNOWN if left is None or right is None else COMPARISONS[op](left, right)
    except (ArithmeticError, TypeError, ValueError):
        return op == "neq" if op in ("eq", "neq") else UNKNOWN


def _apply(term: Term, values: list[Any]) -> Any:
    if term.op in COMPARISONS:
        return _compare(term.op, *values)
    if term.op == "cast":
        return _cast(values[0], term.value)
    if term.op == "truncate":
        return truncate(_moment(values[0]), term.value)
    if term.op == "datediff" and term.value == "day":
        return (_moment(values[0]).date() - _moment(values[1]).date()).days
    if term.op == "interval":
        amount, _, unit = f"{values[0]} {term.value}".lower().partition(" ")
        unit = unit.strip().rstrip("s")
        if unit in _MONTHS_IN:
            return relativedelta(months=int(amount) * _MONTHS_IN[unit])
        return timedelta(**{f"{unit}s": int(amount)})
    return _FUNCTIONS[term.op](*values)


def _cast(value: Any, to: str) -> Any:
    if to in ("text", "varchar", "char"):
        return value.isoformat(" ").removesuffix(" 00:00:00") if type(value) is datetime else value
    if moment := as_moment(value):
        return truncate(moment, "day") if to == "date" else moment
    return value


def _moment(value: Any) -> datetime:
    if moment := as_moment(value):
        return moment
    raise ValueError(value)


def _add(left: Any, right: Any) -> Any:
    if moment := as_moment(left):
        return moment + (timedelta(int(right)) if isinstance(right, Decimal | int) else right)
    return left + right


def _like(text: Any, pattern: str) -> bool:
    literal = re.sub(r"[*?[]", r"[\g<0>]", pattern)
    return fnmatchcase(_cast(text, "text"), literal.replace("%", "*").replace("_", "?"))


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "add": _add,
    "sub": lambda left, right: _add(left, -right),
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
    "round": lambda value, *_: value,
    "zone": lambda value: value,
    "nullif": lambda value, other: None if _compare("eq", value, other) is True else value,
    "lower": str.lower,
    "upper": str.upper,
    "trim": lambda text: text.strip(),
    "like": _like,
    "ilike": lambda text, pattern: _like(text.lower(), pattern.lower()),
    "startswith": str.startswith,
    "endswith": str.endswith,
    "contains": operator.contains,
    "left": lambda text, size: _cast(text, "text")[: int(size)],
    "substring": lambda text, at, size=999: _cast(text, "text")[int(at) - 1 :][: int(size)],
    "year": lambda value: _moment(value).year,
    "quarter": lambda value: (_moment(value).month + 2) // 3,
    "month": lambda value: _moment(value).month,
    "day": lambda value: _moment(value).day,
    "timetostr": lambda value, layout: _moment(value).strftime(layout),
    "lastday": lambda value: truncate(_moment(value), "day") + relativedelta(day=31),
    "datefromparts": lambda year, month, day: datetime(int(year), int(month), int(day)),
}
