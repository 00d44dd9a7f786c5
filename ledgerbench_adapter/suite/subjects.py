"""What a person calls a metric, what kind of number it is, and the periods that suit it."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ledgerbench_adapter.english.currencies import CURRENCY_CODE, CURRENCY_CODES, CURRENCY_SIGNS
from ledgerbench_adapter.english.nouns import (
    head,
    humanise,
    is_mass,
    is_participle,
    is_plural,
    plural,
    split_camel,
)
from ledgerbench_adapter.english.words import stem, stems, words
from ledgerbench_adapter.mistakes.kind import PeriodKind
from ledgerbench_adapter.project.dimensions import (
    family_of,
    measures_of,
    relation_of,
    time_dimension_of,
)
from ledgerbench_adapter.project.metrics import Measure, Metric
from ledgerbench_adapter.project.model import Project

Quantity = Literal["count", "amount", "rate"]
# A flow over a period, a balance at its end or start, or a window that ends on a day.
Timing = Literal["flow", "closing", "opening", "window"]

# Repeated kinds are asked more often.
_FLOW_PERIODS: tuple[PeriodKind, ...] = (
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
IMPLY_MONEY = MONEY_WORDS.union(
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

COUNTING = ("count", "count_distinct", "sum_boolean")
_COUNTS_ROWS = re.compile(r"(?is)1|case .* then 1 (else 0 )?end")
_TO_DATE = re.compile(r"\b(\w+)[ -]to[ -]date\b|\b[WMQY]TD\b")
_NAMES_A_WINDOW = re.compile(r"\d|\b(daily|weekly|monthly|[DWM]AU|trailing|rolling|ttm|ltm)\b")
_NAMES_A_TOTAL = re.compile(r"to.date|cumulative|running|lifetime|all.time|balance|\b[AM]RR\b")
_BUILD_NOTE = re.compile(
    r"\([^)]*\b(?:nulls?|fill|coalesce|spine|type|v\d+|deprecated|old|tmp|wip|copy)\b[^)]*\)"
)
_LAST_DAYS = re.compile(
    r"(.+?),? \(?(?:(?:(?:in|over|for|during) )?(?:the )?(?:last|past|trailing) )?"
    r"(\d+)[ -]?d(?:ays?)?\)?"
)
_QUALIFIERS = frozenset(words("net gross total average median"))
_GRAIN_OF_LETTER = {"d": "day", "w": "week", "m": "month", "q": "quarter", "y": "year"}

_WORD = re.compile(r"\b[^\W\d_]{2,}\b")
_AFTER_LOWER_CASE = re.compile(r"\b[a-z]{2,},? ((?:[A-Z]\w+ ?)+)")
_NAMED_PLACE = re.compile(r"\b(?i:in|from|to)(?i: the)? ((?:[A-Z]\w+ ?)+)$")
_LITERAL = re.compile(r"'([^']*)'")
_PLACES = frozenset(stems("country city state province county region continent"))
# Title case leaves only short words in lower case.
_PLAIN_WORD = re.compile(r"(?<= )[a-z]{5,}\b")


def _proper_nouns(metric: Metric) -> frozenset[str]:
    """A label in title case tells nothing, so its description and its filters are asked too."""
    shown = [
        *_AFTER_LOWER_CASE.findall(metric.label if _PLAIN_WORD.search(metric.label) else ""),
        *_AFTER_LOWER_CASE.findall(metric.description),
    ]
    filters = " ".join(metric.filters)
    shown += _LITERAL.findall(filters)
    if _PLACES.intersection(stems(filters)):
        shown += _NAMED_PLACE.findall(metric.label)
    label = set(_WORD.findall(metric.label))
    names = {word for word in _WORD.findall(" ".join(shown)) if word.istitle()} & label
    # A description may repeat the whole label, capitals and all.
    return frozenset(() if names == label else (n for n in names if not is_participle(n)))


@dataclass(frozen=True)
class Subject:
    """What a question asks for. It need not exist: refusals and vague terms are subjects too."""

    phrases: tuple[str, ...]
    quantity: Quantity
    timing: Timing = "flow"
    period_kinds: tuple[PeriodKind, ...] = _FLOW_PERIODS
    proper_nouns: frozenset[str] = frozenset()
    cohort: str = ""
    """Of a lifetime figure, the things that a period picks out, as in "members"."""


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
        _proper_nouns(metric),
    )


def _as_value(project: Project, metric: Metric, phrase: str) -> str:
    """Asked for "our cancellations", anyone might count them instead of adding up their money."""
    measures = measures_of(project, metric)
    is_money = all(MONEY_WORDS.intersection(stems(each.expr)) for each in measures)
    says_money = IMPLY_MONEY.intersection(stems(phrase)) or phrase.split()[0] in _QUALIFIERS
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
    if is_mass(phrases_of(metric)[0]):
        return "amount"
    noun = stem(head(phrases_of(metric)[0]))
    return "count" if all(_counts(project, each, noun) for each in measures) else "amount"


def _is_plain_count(measure: Measure) -> bool:
    return measure.agg in COUNTING or bool(_COUNTS_ROWS.fullmatch(measure.expr))


def _counts(project: Project, measure: Measure, noun: str) -> bool:
    if _is_plain_count(measure):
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
    kinds = _FLOW_PERIODS if timing == "flow" else BALANCE_PERIODS
    if timing == "window":
        kinds = ("day", "day", "month")
    elif any(each.window_groupings for each in measures):
        # Each group's last snapshot depends on where the period starts, which "at the end" hides.
        kinds = ("month",)
    elif any(each.type == "cumulative" for each in family_of(project, metric)):
        kinds = (*kinds, "day") if timing == "closing" else ("month",)
    if timing == "flow" and any(each.non_additive_dimension for each in measures):
        kinds = ("month",)
    if any(each.may_be_balance for each in measures):
        kinds = ("month", "day")
    grains = {each.granularity for m in measures if (each := time_dimension_of(project, m))}
    for grain in ("year", "quarter"):
        if grain in grains:
            return _PERIODS_OF_GRAIN[grain]
    if grains & {"week", "month"}:
        return tuple(kind for kind in kinds if kind not in ("day", "days"))
    return kinds


def phrases_of(metric: Metric) -> tuple[str, ...]:
    """The noun phrases that a person uses for a metric: "Loan count" is spoken of as "loans"."""
    declared = [re.sub(r"^(the|our) ", "", each.replace("_", " ")) for each in metric.phrases]
    return tuple(map(_as_things, declared or [_label_phrase(metric)]))


def is_speakable(metric: Metric) -> bool:
    """Whether a person could ask for it: its name has a noun, and no note on how it is built."""
    phrase = phrases_of(metric)[0]
    return bool(metric.phrases) or not (_BUILD_NOTE.search(phrase) or is_participle(head(phrase)))


def _as_things(phrase: str) -> str:
    counted = re.fullmatch(r"(?:number of|count(?: of)?) (.+)|(.+) count", phrase)
    return plural(counted[1] or counted[2]) if counted else phrase


def _label_phrase(metric: Metric) -> str:
    label = metric.label or metric.name
    # One word with capitals inside is an identifier. Among others it is a brand.
    phrase = humanise(label if " " in label else split_camel(label))
    phrase = re.sub(r"^(.+) ((?:pre|post|after|before)-tax)$", r"\2 \1", phrase)
    phrase = re.sub(r"\b(\d+) (day|week|month) (?=\w)", r"\1-\2 ", phrase)
    phrase = re.sub(r"^(week|month|quarter|year) to date ", r"\1-to-date ", phrase)
    phrase = re.sub(rf" \([{CURRENCY_SIGNS}#]\)", "", phrase)
    phrase = re.sub(r"^(#|no\.)( of)? ", "number of ", phrase)
    phrase = re.sub(r" ?\(?%\)?", " percentage", phrase).strip()
    phrase = re.sub(rf" (?:in )?\(?({CURRENCY_CODE.upper()})\)?$", r" in \1", phrase)
    phrase = re.sub(r"^(.+?),? \(?(\w+)[ -]to[ -]date\)?$", _to_date_first, phrase)
    if found := _LAST_DAYS.fullmatch(phrase):
        phrase = f"{found[2]}-day {found[1]}"
    phrase = _with_noun(metric, _in_plural(metric, _qualifier_first(phrase)))
    return _with_window(metric, phrase) if metric.type == "cumulative" else phrase


def _qualifier_first(phrase: str) -> str:
    """People say "net interest" for "interest (net)"."""
    if found := re.fullmatch(r"(?i)(.+?),? \(?([dwmqy])[/o]\2\)?", phrase):
        grain = _GRAIN_OF_LETTER[found[2].lower()]
        return f"{grain}-over-{grain} {found[1]}"
    found = re.fullmatch(r"(.+) \(([a-z-]+|all time)\)", phrase)
    if found is None or _BUILD_NOTE.search(phrase):
        return phrase
    quality = found[2].replace(" ", "-")
    is_adjective = quality in _QUALIFIERS or "-" in quality or is_participle(quality)
    return f"{quality} {found[1]}" if is_adjective else phrase


def _in_plural(metric: Metric, phrase: str) -> str:
    """`new_loans` is a count of "new loans", even where its label is "New Loan"."""
    measure, last = metric.measure, phrase.rpartition(" ")[2]
    counts = measure and _is_plain_count(measure)
    is_named = last == head(phrase) and plural(last) in words(metric.name)
    return plural(phrase) if counts and is_named else phrase


def _with_noun(metric: Metric, phrase: str) -> str:
    """A sum that is labelled "Lent" is the amount lent."""
    measure = metric.measure
    if not (measure and measure.agg == "sum") or _COUNTS_ROWS.fullmatch(measure.expr):
        return phrase
    if found := re.fullmatch(r"(\w+) ([WMQY])TD", phrase):
        grain = _GRAIN_OF_LETTER[found[2].lower()]
        return f"{grain}-to-date {found[1]} amount" if is_participle(found[1]) else phrase
    if found := re.fullmatch(r"((?:\S+-\S+|total|net|gross|late|cumulative) )?(\w+)", phrase):
        return f"{found[1] or ''}amount {found[2]}" if is_participle(found[2]) else phrase
    return phrase


def _to_date_first(found: re.Match[str]) -> str:
    name, grain = found.groups()
    return f"{grain}-to-date {name}" if grain in _GRAIN_OF_LETTER.values() else found[0]


def _with_window(metric: Metric, phrase: str) -> str:
    """A cumulative metric's label may leave out the very thing that makes it one."""
    if metric.window:
        length = metric.window.rstrip("s").replace(" ", "-")
        return phrase if _NAMES_A_WINDOW.search(phrase) else f"trailing {length} {phrase}"
    if metric.grain_to_date:
        return phrase if _TO_DATE.search(phrase) else f"{metric.grain_to_date}-to-date {phrase}"
    is_balance = "balance" in words(metric.description)
    return phrase if is_balance or _NAMES_A_TOTAL.search(phrase) else f"cumulative {phrase}"


def with_capitals(phrase: str, names: frozenset[str]) -> str:
    return " ".join(word.title() if word.title() in names else word for word in phrase.split(" "))
