"""From a metric's label to the words that a person would ask for it by."""

import re

from ledgerbench_adapter.english.currencies import CURRENCY_CODE, CURRENCY_SIGNS
from ledgerbench_adapter.english.nouns import head, humanise, is_participle, plural
from ledgerbench_adapter.english.words import words
from ledgerbench_adapter.project.metrics import Metric

COUNTING = ("count", "count_distinct", "sum_boolean")
COUNTS_ROWS = re.compile(r"(?is)1|case .* then 1 (else 0 )?end")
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
    phrase = humanise(metric.label or metric.name)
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
    counts = measure and (measure.agg in COUNTING or COUNTS_ROWS.fullmatch(measure.expr))
    is_named = last == head(phrase) and plural(last) in words(metric.name)
    return plural(phrase) if counts and is_named else phrase


def _with_noun(metric: Metric, phrase: str) -> str:
    """A sum that is labelled "Lent" is the amount lent."""
    measure = metric.measure
    if not (measure and measure.agg == "sum") or COUNTS_ROWS.fullmatch(measure.expr):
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
