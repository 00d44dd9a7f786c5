"""A stated period, where the SQL bounds no date: it may test `year` and `quarter` instead."""

from ledgerbench_adapter.grading.faithfulness.context import Context, Finding, judged
from ledgerbench_adapter.language.spans import Period, Point
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_CALENDAR_WORDS = {"year", "quarter", "month", "period", "week", "date", "fy"}
_UNITS = {1: "month", 3: "quarter", 12: "year"}


def check_without_bounds(period: Period, measure: Measure, context: Context) -> Finding:
    keys = [key for key in measure.filters.columns if _CALENDAR_WORDS & set(key[1].split("_"))]
    point = period.first
    if keys and point and point == period.last and period.kind == "span" and point.months in _UNITS:
        reason = f"the SQL chooses its period by {', '.join(map(context.name, keys))}"
        holds = _columns_choose(point, keys, measure)
        return judged(holds, "period", reason, measure.filters.tests(keys[0])[0])
    if keys or measure.filters.picks:
        return judged(None, "period", "the SQL's period could not be worked out")
    if period.kind == "as_of" and context.filtered:
        return judged(None, "period", "the SQL takes rows as they are now, on no stated day")
    return judged(False, "period", "the SQL sets no period")


def _columns_choose(point: Point, keys: list[ColumnKey], measure: Measure) -> bool | None:
    chosen: dict[str, int] = {}
    for key in keys:
        unit = next((word for word in _UNITS.values() if word in key[1]), None)
        values = measure.filters.constants(key)
        digits = "".join(filter(str.isdecimal, str(values[0]))) if len(values) == 1 else ""
        if not unit or not 0 < len(digits) <= 6 or (point.fiscal and "fiscal" not in key[1]):
            return None
        kept = [each for each in measure.filters.domain(key) if measure.filters.admits({key: each})]
        if len(kept) != 1:
            return None
        # A label such as '2025-Q2' holds the year too.
        if len(digits) > 4:
            chosen["year"], digits = int(digits[:4]), digits[4:]
        chosen[unit] = int(digits) + 2000 * (unit == "year" and len(digits) == 2)
    stated = {_UNITS[point.months]: point.index, "year": point.year or chosen.get("year")}
    if point.months < 12 and chosen.keys() - stated.keys():
        return None
    return chosen == {unit: value for unit, value in stated.items() if value}
