"""What a metric's description and definition say about it, as phrases."""

import re
from collections.abc import Iterator

from ledgerbench_adapter.english.sentences import NEGATOR, plain, sentences
from ledgerbench_adapter.english.synonyms import is_listed
from ledgerbench_adapter.english.words import (
    FUNCTION_WORDS,
    Phrase,
    phrases_in,
    root_set,
    roots,
)
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project

_TURNS = re.compile(
    rf"\b(?:(?P<out>leaves? out|leaving out|left out|exclud\w+|{NEGATOR}(?: includ\w+)?"
    r"|less|minus|net of|after|except|ignor\w+|omit\w*)"
    r"|(?P<in>includ\w+|before|plus|whether or not|even)"
    r"|(?P<end>[,;:()]|by))(?!\w)"
)
_OR_NOT = re.compile(r"\b(?!whether)(\w+) or not\b")
# "Refunds are excluded" says what "excluding refunds" does.
_TURN_AT_END = re.compile(
    r"(^|[,;:(] )((?:\w+ ){1,8}?)(?:(?:is|are) )?"
    r"(excluded|(?:not )?included|left out|not counted)(?= [,;)]|$)"
)
_WINDOW = re.compile(r"\b(?:\d+|one|two|three|six|twelve) (?:day|week|month|year)")
_CONNECTIVES = root_set("leave exclude include before after less minus plus later whether except")
_AGGREGATES = {
    "count": "count",
    "sum_boolean": "count",
    "count_distinct": "distinct",
    "sum": "amount",
    "average": "average",
    "median": "median",
}


def describe(project: Project, metric: Metric, depth: int = 0) -> dict[Phrase, str]:
    """A metric's descriptive phrases, each "in" or "out" if the description says so, else ""."""
    found: dict[Phrase, str] = {}
    # A derived metric leaves out whatever its first input does, though it may not say so.
    if metric.inputs and depth < 5 and (base := project.metrics.get(metric.inputs[0].name)):
        found.update(describe(project, base, depth + 1))
    for text in _declared(metric):
        found = dict.fromkeys(key_phrases(plain(text)), "") | found
    for written in sentences(_OR_NOT.sub(r"including \1", metric.description)):
        sentence = _TURN_AT_END.sub(r"\1\3 \2", written)
        turn, start = "", 0
        for match in (*_TURNS.finditer(sentence), None):
            for phrase in key_phrases(sentence[start : match.start() if match else None]):
                found[phrase] = turn or found.get(phrase, "")
            if match:
                turn, start = str(match.lastgroup).replace("end", ""), match.end()
    return found


def key_phrases(text: str) -> Iterator[Phrase]:
    for phrase in phrases_in(roots(text)):
        if len(phrase) > 1:
            if is_listed(phrase):
                yield phrase
        elif phrase[0] not in FUNCTION_WORDS and phrase[0] not in _CONNECTIVES:
            yield phrase


def kind_of_figure(metric: Metric | None) -> str:
    if metric is None or metric.measure is None:
        return "rate" if metric and metric.type in ("ratio", "conversion") else ""
    if metric.measure.non_additive_dimension:
        return "snapshot"
    is_count = metric.measure.expr == "1" and metric.measure.agg == "sum"
    return "count" if is_count else _AGGREGATES.get(metric.measure.agg, "")


def windows_of(names: tuple[str, ...], metric: Metric | None) -> frozenset[str]:
    texts = (*names, plain(metric.description), metric.window or "") if metric else names
    return frozenset(_WINDOW.findall(" ".join(texts)))


def _declared(metric: Metric) -> list[str]:
    """What a metric's definition says. Its filters stand in for a description that is missing."""
    texts = [metric.window or "", (metric.measure and metric.measure.time_dimension) or ""]
    if not metric.description:
        texts += re.findall(r"'(?:\w*__)?([^']*)'", " ".join(metric.filters))
        texts += [each.name for each in metric.inputs]
    return texts
