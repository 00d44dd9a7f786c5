"""Claims about the time between two dates: which dates, in what unit, and within what limit."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from ledgerbench_adapter.grading.faithfulness.claims.scale import scale_of
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.text.states import same_events
from ledgerbench_adapter.grading.faithfulness.text.tokens import Limit, seconds_in
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import nearby
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.evaluate import Evaluator, truth
from ledgerbench_adapter.sql.effects.filters import is_temporal
from ledgerbench_adapter.sql.effects.terms import ColumnKey, Term

_ENDS = r"from(?= .* (?:to|until) )|between|(?:clock|timer|count) (?:starts|stops|ends|begins)"
_BOTH_ENDS = r"from .* (?:to|until)|between .* and"
_IN_A_UNIT = r"(?:is|are|measured|expressed|reported) in (?:\w+ )?(?:second|minute|hour|day|week)s"
SOME_DAY = datetime(2001, 6, 15)
_LONGEST_GAP = 10**9


def check_duration(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """As in "days run from the order to its delivery", where the SQL measures such a gap."""
    if not clause.says(f"{_ENDS}|{_IN_A_UNIT}") or clause.denied or "period" in clause.kinds:
        return
    own = {key for key in context.measured if is_temporal(context.column(key))}
    if len(own) != 2 or clause.mode not in ("describe", "include"):
        return
    measure = next(each for each in context.measures if own.intersection(each.columns))
    starts = clause.find(_ENDS)
    reason = f"the SQL takes {measure}"
    for start in clause.find(_IN_A_UNIT)[:1] if _unit(measure) else ():
        stated, actual = (
            seconds_in(" ".join(map(clause.word, range(start, start + 4)))),
            _unit(measure),
        )
        clause.use(start, start + 4)
        holds = abs(actual - stated) < stated / 1_000 if actual and stated else None
        yield judged(holds, "measure", reason, measure)
    after = starts[0] + 1 + clause.says("clock|timer") if starts else len(clause.tokens)
    named = [
        _with_particle(_dates_called(clause.word(index), own, context), clause.word(index + 1))
        for index in range(after, len(clause.tokens))
    ]
    named = [each for each in named if each]
    if named:
        clause.use(0, len(clause.tokens))
        mentions.values.clear()
        holds = all(own & each for each in named)
        if holds and clause.says(_BOTH_ENDS) and not own <= set().union(*named):
            holds, reason = None, f"one of the two dates was not recognised; {reason}"
        yield judged(holds, "measure", reason, measure)


def _with_particle(keys: set[ColumnKey], following: str) -> set[ColumnKey]:
    """Only the next word tells `signed_in_at` from `signed_out_at`."""
    return {key for key in keys if following in key[1].split("_")[1:-1]} or keys


def check_gap(limit: Limit, conditions: list[Term], context: Context) -> Finding:
    """ "Within two days" needs a comparison of two dates whose truth changes two days apart."""
    unread = judged(None, "filter", "the SQL compares dates in a way that could not be checked")
    seconds = float(limit.tests[0][1]) * (limit.seconds or 0)
    if not limit.seconds or not 0 < seconds < _LONGEST_GAP:
        return unread
    gap, step = timedelta(seconds=seconds), timedelta(seconds=min(limit.seconds, 86_400))
    further = step if limit.tests[0][0] in ("lte", "gt") else -step
    for condition in conditions:
        fields = condition.value_fields()
        if len(fields) != 2 or not all(is_temporal(context.column(each.key)) for each in fields):
            return unread
        for one, other in (fields, fields[::-1]):
            apart = ({one: SOME_DAY, other: SOME_DAY + each} for each in (gap, gap + further))
            truths = {truth(Evaluator(known)(condition)) for known in apart}
            if not truths <= {True, False}:
                return unread
            if len(truths) == 2:
                return judged(True, "filter", "the SQL compares two dates so", condition)
    return judged(False, "filter", "the SQL allows another gap between its dates", conditions[0])


def _unit(measure: Measure) -> float | None:
    """The length in seconds of one unit of the result."""
    parts = (part for value in measure.values for part in value.walk() if part.op == "datediff")
    seconds = next((seconds_in(part.value) for part in parts), None)
    return seconds / float(scale_of(measure)) if seconds else None


def _dates_called(word: str, own: set[ColumnKey], context: Context) -> set[ColumnKey]:
    """The date columns that are named after this word, or failing that after the same event."""
    said = set(content(word.split(".")[-1])) - english.DATE_WORDS
    said -= set() if word in ("reported", "recorded") else english.GENERIC
    if not said:
        return set()
    dates = context.dates_of(nearby(context.project, context.effects.relations))
    events = {key: set(content(key[1])) for key in dates}
    is_noun = any((each,) in context.vocabulary.tables for each in said) and not word.endswith("ed")
    exact = {key for key, event in events.items() if said & event}
    if exact and (not is_noun or exact & own):
        return exact
    alike = same_events(said)
    found = {key for key in own if alike & events.get(key, set())}
    if found or is_noun:
        return found
    return {key for key in own if said.intersection(content(context.column(key).description))}
