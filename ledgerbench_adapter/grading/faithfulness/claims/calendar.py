"""Days that are chosen without bounds: by `year` and `quarter` columns, or by the weekday."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from itertools import product

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.language.spans import Calendar, Period, Point
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.terms import ColumnKey, Term

_CALENDAR_WORDS = {"year", "quarter", "month", "period", "week", "date", "fy"}
_WEEKDAY = re.compile(r"week|dow\b|dayname|timetostr|business|working|holiday")
_UNITS = {1: "month", 3: "quarter", 12: "year"}


def calendar_columns(keys: Iterable[ColumnKey]) -> list[ColumnKey]:
    return [key for key in keys if not _CALENDAR_WORDS.isdisjoint(key[1].split("_"))]


def check_without_bounds(period: Period, measure: Measure, context: Context) -> Finding:
    if undone := _undone_test(measure):
        return judged(False, "period", "an `or` lets in rows from any day", undone)
    if period.first and period.first.year and (yearless := _yearless_test(measure)):
        return judged(False, "period", "the SQL takes those months of every year", yearless)
    keys = calendar_columns(measure.filters.columns)
    if keys and period.first and period.last and period.kind == "span" and period.first.months:
        reason = f"the SQL chooses its period by {', '.join(map(context.name, keys))}"
        holds = _numbers_choose(period.first, period.last, keys, measure)
        if holds is None and period.first == period.last and period.first.months in _UNITS:
            holds = _labels_choose(period.first, keys, measure)
        return judged(holds, "period", reason, measure.filters.tests(keys[0])[0])
    if keys or measure.filters.picks:
        return judged(None, "period", "the SQL's period could not be worked out")
    if period.kind == "as_of" and context.filtered:
        return judged(None, "period", "the SQL takes rows as they are now, on no stated day")
    return judged(False, "period", "the SQL sets no period")


def check_year_column(period: Period, context: Context) -> Finding | None:
    """ "Released since 2020" is about `release_year`, whatever dates the rows otherwise."""
    if period.kind != "since" or not period.first or period.first.months != 12:
        return None
    year = period.first.year
    keys = [key for key in sorted(context.filtered - context.dated) if key[1].endswith("_year")]
    if not year or len(keys) != 1 or "fiscal" in keys[0][1] or not context.dated:
        return None
    filters, [key] = context.measures[0].filters, keys
    if filters.admits({key: Decimal(year)}) and not filters.admits({key: Decimal(year - 1)}):
        context.claimed.add(key)
        return judged(True, "filter", f"the SQL keeps {context.name(key)} from {year} on")
    return None


def check_weekends(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """Only the absence of any test of the weekday is decided."""
    starts = clause.find("weekends?|weekdays|(?:business|working) days")
    if not starts or clause.mode not in ("only", "exclude", "include") or clause.says("calendar"):
        return
    if any(each.start == starts[0] for each in mentions.values):
        return
    terms = (term for each in context.measures for term in (*each.conditions, *each.values))
    texts = [part.op for term in terms for part in term.walk()]
    texts += [f"{key[1]} {context.column(key).description}" for key in context.used]
    if not _WEEKDAY.search(" ".join(texts).lower()):
        is_weekend = clause.word(starts[0]).startswith("weekend")
        is_contrast = clause.verb is None and clause.denied and not is_weekend
        clause.use(0, len(clause.tokens))
        holds = clause.mode == "include" or is_contrast
        yield judged(holds, "filter", "the SQL takes every day of the week")


def _undone_test(measure: Measure) -> Term | None:
    """As in `kind = 'a' or kind = 'b' and day > ...`, where one arm tests no date."""
    filters = measure.filters
    dates = {key for key in filters.columns if filters.is_date(key)}
    for test in (each for key in sorted(dates) for each in filters.tests(key)):
        if test.op == "or" and any(
            dates.isdisjoint(f.key for f in arm.fields) for arm in test.args
        ):
            return test
    return None


def _yearless_test(measure: Measure) -> Term | None:
    """As `month(day) = 2` is, where nothing else narrows the days."""
    filters = measure.filters
    keys = {*calendar_columns(filters.columns), *filter(filters.is_date, filters.columns)}
    tests = [each for key in sorted(keys) for each in filters.tests(key)]
    is_by_month = all(each.args and each.args[0].op in ("month", "quarter") for each in tests)
    return tests[0] if tests and is_by_month and not filters.picks else None


def _numbers_choose(
    first: Point, last: Point, keys: list[ColumnKey], measure: Measure
) -> bool | None:
    """For columns that number the year, the quarter or the month, fiscal or not."""
    units = {key: next((unit for unit in _UNITS.values() if unit in key[1]), "") for key in keys}
    constants = [each for key in keys for each in measure.filters.constants(key)]
    years = [int(each) for each in constants if isinstance(each, Decimal) and 1900 < each < 2200]
    if (
        not years
        or not all(units.values())
        or not all(isinstance(e, Decimal) and e < 2200 for e in constants)
    ):
        return None
    is_fiscal = any("fiscal" in name for _, name in keys)
    if (first.months == 1) if is_fiscal else (first.fiscal or last.fiscal):
        return None
    if not all(0 < point.index <= 12 for point in (first, last)):
        return None
    year = last.year or first.year or years[0]
    start, end = first.days(year, Calendar())[0], last.days(year, Calendar())[1]
    for each, month in product(range(start.year - 1, end.year + 2), range(1, 13)):
        numbers = {"year": each, "quarter": (month + 2) // 3, "month": month}
        kept = measure.filters.admits({key: Decimal(numbers[unit]) for key, unit in units.items()})
        if kept != (start <= date(each, month, 1) <= end):
            return None if kept is None else False
    return True


def _labels_choose(point: Point, keys: list[ColumnKey], measure: Measure) -> bool | None:
    chosen: dict[str, int] = {}
    for key in keys:
        unit = next((word for word in _UNITS.values() if word in key[1]), None)
        values = measure.filters.constants(key)
        digits = "".join(filter(str.isdecimal, str(values[0]))) if len(values) == 1 else ""
        if not unit or not 0 < len(digits) <= 6 or (point.fiscal and "fiscal" not in key[1]):
            return None
        if len(measure.filters.kept(key)) != 1:
            return None
        # A label such as '2025-Q2' holds the year too.
        if len(digits) > 4:
            chosen["year"], digits = int(digits[:4]), digits[4:]
        chosen[unit] = int(digits) + 2000 * (unit == "year" and len(digits) == 2)
    stated = {_UNITS[point.months]: point.index, "year": point.year or chosen.get("year")}
    if point.months < 12 and chosen.keys() - stated.keys():
        return None
    return chosen == {unit: value for unit, value in stated.items() if value}
