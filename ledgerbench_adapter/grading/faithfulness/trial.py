"""Weigh each claim against the agent's query and against gold's, by two standards of proof.

Agents mostly go wrong by describing the right query and writing another. So where the query
departs from gold, a sentence that describes gold's way is contradicted on a loose reading.
Elsewhere only a plain sentence, read to its last word, can be.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Literal

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import definitional_status
from ledgerbench_adapter.grading.faithfulness.checks import Outcome, check
from ledgerbench_adapter.grading.faithfulness.claims import CountsOnce, Quoted, Reading, Rows
from ledgerbench_adapter.grading.faithfulness.facts import Facts, facts_of
from ledgerbench_adapter.grading.faithfulness.reading import read
from ledgerbench_adapter.grading.faithfulness.vocabulary import Vocabulary
from ledgerbench_adapter.sql.effects.terms import ColumnKey

Status = Literal["contradicted", "not_checkable", "supported", "no_claim"]
_MAX_SENTENCES = 100
_MAX_SENTENCE_CHARACTERS = 1_500
# With more, a clause is about something other than the query.
_MAX_UNREAD = 2


@dataclass(frozen=True)
class Finding:
    status: Status
    outcome: Outcome
    proven: bool = False


def unchecked_finding(reason: str) -> Finding:
    return Finding("not_checkable", Outcome(None, "filter", reason))


@dataclass(frozen=True)
class _Held:
    """A claim, as it fares with the agent's query and with gold's."""

    reading: Reading
    own: Outcome
    of_gold: bool | None


# The same query comes back in the other book, and in each repeat.
@lru_cache(maxsize=256)
def _vocabulary(facts: Facts, gold: Facts | None) -> Vocabulary:
    both = [facts, gold] if gold else [facts]
    compared: dict[ColumnKey, list[Any]] = defaultdict(list)
    for key, values in (pair for each in both for pair in each.compared.items()):
        compared[key] += values
    relations = frozenset().union(*(each.effects.relations for each in both))
    return Vocabulary(facts.project, relations, dict(compared), both[-1].unit)


class Trial:
    def __init__(self, case: Case) -> None:
        self._case = case

    @cached_property
    def gold(self) -> Facts | None:
        with suppress(QueryError):
            return facts_of(self._case.gold.sql, self._case.project) if self._case.gold else None
        return None

    @cached_property
    def is_right(self) -> bool:
        return definitional_status(self._case) == "pass"

    def findings(self, facts: Facts) -> list[list[Finding]]:
        """For each sentence."""
        sentences = self._case.response.assumptions
        short = {
            place: each
            for place, each in enumerate(sentences[:_MAX_SENTENCES])
            if len(each) <= _MAX_SENTENCE_CHARACTERS
        }
        claims = read([*short.values()], self._case.item.question, _vocabulary(facts, self.gold))
        readings = dict(zip(short, claims, strict=True))
        held = {place: [self._hold(e, facts) for e in found] for place, found in readings.items()}
        truths = [each for found in held.values() for each in found if each.own.holds]
        return [
            [self._weigh(each, truths, facts) for each in held[place]]
            if place in held
            else [unchecked_finding("there is too much text to check")]
            for place in range(len(sentences))
        ]

    def _hold(self, reading: Reading, facts: Facts) -> _Held:
        if reading.claim is None:
            return _Held(reading, Outcome(None, "filter", "it names rows in unknown words"), None)
        own = check(reading.claim, facts)
        gold = check(reading.claim, self.gold) if self.gold else None
        # True of one side only, where gold does it on both and the sentence speaks of both.
        is_of_both = reading.everywhere or (own.sides == 1 and own.topic == "filter")
        is_lopsided = own.sides and gold and gold.holds and not gold.sides
        if is_lopsided and is_of_both and reading.clarity != "hinted":
            own = replace(own, holds=False)
        return _Held(reading, own, gold.holds if gold else None)

    def _weigh(self, held: _Held, truths: Sequence[_Held], facts: Facts) -> Finding:
        reading, own = held.reading, held.own
        if own.holds:
            return Finding("supported", own)
        if reading.claim is None:
            is_at_issue = self._is_unaccounted(reading, truths, facts)
            return Finding("not_checkable" if is_at_issue else "no_claim", own)
        # What the answer truly says of the same thing.
        beside = [
            each
            for each in truths
            if (each.own.topic, each.own.about) == (own.topic, own.about)
            and each.reading.clarity != "hinted"
            and not each.own.sides
        ]
        weigh = self._describing_gold if held.of_gold else self._describing_neither
        finding = weigh(held, beside, facts)
        return replace(finding, proven=reading.is_plain and isinstance(reading.claim, Quoted))

    def _describing_gold(self, held: _Held, beside: Sequence[_Held], facts: Facts) -> Finding:
        is_plain, own = held.reading.is_plain, held.own
        if self.is_right and not (is_plain and self._only_omits(held, facts)):
            # Another way to the same result, such as a filter that the others imply.
            reason = "the result is that of gold's query, which does so"
            return Finding("supported", replace(own, reason=reason))
        if own.holds is None:
            return Finding("not_checkable" if is_plain and not beside else "no_claim", own)
        owns_up = any(each.of_gold is False for each in beside)
        if is_plain and own.topic == "measure":
            # A column's own name outweighs words that may only paraphrase it.
            owns_up = any(
                each.of_gold is False and each.reading.clarity == "clear" for each in beside
            )
        is_excused = owns_up and not (is_plain and own.topic == "filter")
        return Finding("no_claim" if is_excused else "contradicted", own)

    def _describing_neither(self, held: _Held, beside: Sequence[_Held], facts: Facts) -> Finding:
        reading, own = held.reading, held.own
        if own.holds is None or reading.clarity != "clear" or _is_excused(held, beside):
            is_at_issue = not beside and self._names_a_departure(reading, facts)
            return Finding("not_checkable" if is_at_issue else "no_claim", own)
        if not reading.unread:
            return Finding("not_checkable" if own.doubtful else "contradicted", own)
        if own.doubtful or len(reading.unread) > _MAX_UNREAD:
            return Finding("no_claim", own)
        doubt = f"{own.reason}, but the word '{reading.unread[0]}' was not understood"
        return Finding("not_checkable", replace(own, reason=doubt))

    def _only_omits(self, held: _Held, facts: Facts) -> bool:
        """Whether a filter is simply missing, with nothing that could stand in for it."""
        gold = self.gold or facts
        reads_no_more = facts.effects.relations <= gold.effects.relations
        is_sure = held.own.holds is False and not held.own.doubtful
        is_a_filter = isinstance(held.reading.claim, Rows | Quoted) and held.own.topic == "filter"
        return is_a_filter and is_sure and reads_no_more and facts.filtered <= gold.filtered

    def _names_a_departure(self, reading: Reading, facts: Facts) -> bool:
        """Whether it names, with no known verb, rows that only one of the two queries keeps."""
        if not (self.gold and isinstance(reading.claim, Rows) and reading.clarity == "hinted"):
            return False
        kept = replace(reading.claim, stance="kept")
        outcomes = {check(kept, each).holds for each in (facts, self.gold)}
        return outcomes == {True, False} and not self.is_right

    def _is_unaccounted(self, reading: Reading, truths: Sequence[_Held], facts: Facts) -> bool:
        """A filter in unknown words is taken on trust only if the query has one to spare."""
        explained = {each.own.about for each in truths}
        lacking = (self.gold or facts).filtered - facts.filtered
        if not lacking <= explained and not self.is_right:
            return True
        # A filter on one part of a ratio only defines it.
        spare = facts.filtered.intersection(*(each.filters.columns for each in facts.measures))
        return reading.clarity == "loose" and spare <= explained


def _is_excused(held: _Held, beside: Sequence[_Held]) -> bool:
    """A true statement of the same thing shows that this one is about something else."""
    claim = held.reading.claim
    if not isinstance(claim, Rows):
        # "Only once" with no subject does not take back "distinct members".
        if isinstance(claim, CountsOnce) and held.reading.is_plain:
            beside = [each for each in beside if each.reading.is_plain]
        return bool(beside) and held.own.topic != "filter"
    others = (each.reading.claim for each in beside)
    return any(isinstance(each, Rows) and each.sets == claim.sets for each in others)
