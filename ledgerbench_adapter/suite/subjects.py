"""What kind of number a metric is, and the periods that suit it."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ledgerbench_adapter.english.currencies import CURRENCY_CODES
from ledgerbench_adapter.english.nouns import head, humanise, is_participle, is_plural
from ledgerbench_adapter.english.words import stem, stems
from ledgerbench_adapter.project.metrics import Measure, Metric
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.suite.families import (
    family_of,
    measures_of,
    relation_of,
    time_dimension_of,
)
from ledgerbench_adapter.suite.labels import COUNTING, COUNTS_ROWS, phrases_of
from ledgerbench_adapter.suite.periods import PeriodKind
from ledgerbench_adapter.suite.proper_nouns import proper_nouns

Quantity = Literal["count", "amount", "rate"]
# A flow over a period, a balance at its end or start, or a window that ends on a day.
Timing = Literal["flow", "closing", "opening", "window"]

# Repeated kinds are asked more often.
FLOW_PERIODS: tuple[PeriodKind, ...] = (
    *("month", "month", "month", "quarter", "quarter", "year", "days"),
    *("fiscal quarter", "fiscal year"),
)
BALANCE_PERIODS: tuple[PeriodKind, ...] = ("month", "month", "quarter", "year", "fiscal year")
MONEY_WORDS = CURRENCY_CODES.union(
    stems(
        "revenue sales cost fee amount price spend income expense profit cent charge fare value "
        "balance tax cash dollar euro earnings discount margin"
    )
)
_IMPLY_MONEY = MONEY_WORDS.union(
    stems("asset liability receivable payable proceeds taking billing wage salary royalty fund")
)
_UNIT_WORDS = frozenset(stems("unit item seat hour minute night day mile piece"))
_PERIODS_OF_GRAIN: dict[str, tuple[PeriodKind, ...]] = {
    "day": ("day",),
    "week": ("day",),
    "month": ("month",),
    "quarter": ("quarter",),
    "year": ("year",),
}


@dataclass(frozen=True)
class Subject:
    """What a question asks for. It need not exist: refusals and vague terms are subjects too."""

    phrases: tuple[str, ...]
    quantity: Quantity
    timing: Timing = "flow"
    period_kinds: tuple[PeriodKind, ...] = FLOW_PERIODS
    proper_nouns: frozenset[str] = frozenset()


def subject_of(project: Project, metric: Metric) -> Subject:
    timing = _timing(project, metric)
    # A phrase that two metrics have would not say which is meant.
    own = tuple(each for each in phrases_of(metric) if _phrase_counts(project)[each] == 1)
    # An inferred metric is told from its namesakes by its note.
    own = metric.phrases if metric.origin == "inferred" else own
    quantity = _quantity(project, metric)
    if quantity == "amount" and not metric.phrases:
        own = tuple(_as_value(project, metric, each) for each in own)
    return Subject(
        own or (humanise(metric.label or metric.name),),
        quantity,
        timing,
        _period_kinds(project, metric, timing),
        proper_nouns(metric),
    )


def _as_value(project: Project, metric: Metric, phrase: str) -> str:
    """Asked for "our cancellations", anyone might count them instead of adding up their money."""
    measures = measures_of(project, metric)
    is_money = all(MONEY_WORDS.intersection(stems(each.expr)) for each in measures)
    says_money = _IMPLY_MONEY.intersection(stems(phrase)) or phrase.startswith("total ")
    is_things = is_plural(phrase) and not is_participle(phrase.split()[-1])
    return f"value of {phrase}" if is_money and is_things and not says_money else phrase


@lru_cache(maxsize=8)
def _phrase_counts(project: Project) -> Counter[str]:
    declared = (metric for metric in project.metrics.values() if metric.origin == "declared")
    return Counter(each for metric in declared for each in set(phrases_of(metric)))


def _quantity(project: Project, metric: Metric) -> Quantity:
    family = list(family_of(project, metric))
    if metric.conversion and not metric.conversion.is_rate:
        return "count"
    if metric.type in ("ratio", "conversion") or "/" in (metric.expr or ""):
        return "rate"
    measures = measures_of(project, metric)
    if any(each.agg not in ("sum", *COUNTING) for each in measures):
        return "rate"
    if any(each.type == "ratio" for each in family):
        return "amount"
    noun = stem(head(phrases_of(metric)[0]))
    return "count" if all(_counts(project, each, noun) for each in measures) else "amount"


def _counts(project: Project, measure: Measure, noun: str) -> bool:
    if measure.agg in COUNTING or COUNTS_ROWS.fullmatch(measure.expr):
        return True
    # Whole numbers may be cents.
    if MONEY_WORDS & {noun, *stems(measure.expr)}:
        return False
    relation = relation_of(project, measure)
    column = relation.column(measure.expr) if relation else None
    return noun in _UNIT_WORDS or bool(column and column.family == "integer")


def _timing(project: Project, metric: Metric) -> Timing:
    timings = {_own_timing(each) for each in family_of(project, metric) if each.measure}
    if _offsets(project, metric) or "flow" in timings or not timings:
        return "flow"
    if timings == {"closing", "opening"}:
        return "flow"
    return "window" if "window" in timings else min(timings)


def _own_timing(metric: Metric) -> Timing:
    if metric.type == "cumulative":
        return "window" if metric.window or metric.grain_to_date else "closing"
    if metric.measure and metric.measure.non_additive_dimension:
        return "opening" if metric.measure.window_choice == "min" else "closing"
    return "flow"


def _offsets(project: Project, metric: Metric) -> list[str]:
    inputs = (each for member in family_of(project, metric) for each in member.inputs)
    return [each.offset.split()[-1].rstrip("s") for each in inputs if each.offset]


def _period_kinds(project: Project, metric: Metric, timing: Timing) -> tuple[PeriodKind, ...]:
    if offsets := _offsets(project, metric):
        # "Growth in Q2" would not say whether the whole quarter moves back by a month.
        return _PERIODS_OF_GRAIN.get(offsets[0], ("month",))
    measures = measures_of(project, metric)
    kinds = FLOW_PERIODS if timing == "flow" else BALANCE_PERIODS
    if timing == "window":
        kinds = ("day", "day", "month")
    elif any(each.window_groupings for each in measures):
        # Each group's last snapshot depends on where the period starts, which "at the end" hides.
        kinds = ("month",)
    elif any(each.type == "cumulative" for each in family_of(project, metric)):
        kinds = (*kinds, "day") if timing == "closing" else ("month",)
    if timing == "flow" and any(each.non_additive_dimension for each in measures):
        kinds = ("month",)
    grains = {each.granularity for m in measures if (each := time_dimension_of(project, m))}
    for grain in ("year", "quarter"):
        if grain in grains:
            return _PERIODS_OF_GRAIN[grain]
    if grains & {"week", "month"}:
        return tuple(kind for kind in kinds if kind not in ("day", "days"))
    return kinds
