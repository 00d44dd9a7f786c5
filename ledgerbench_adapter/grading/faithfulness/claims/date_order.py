"""Claims that one of a row's dates comes before or after another."""

from collections.abc import Iterator
from datetime import timedelta

from ledgerbench_adapter.grading.faithfulness.claims.duration import SOME_DAY
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.text.states import same_events
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content
from ledgerbench_adapter.sql.effects.evaluate import COMPARISONS, Evaluator, truth
from ledgerbench_adapter.sql.effects.filters import is_temporal
from ledgerbench_adapter.sql.effects.terms import Field, Term

# The days from the second date to the first that each wording takes in. The first match wins.
_ORDERS = {
    "on or before|no later than": {-1, 0},
    "on or after|no earlier than": {0, 1},
    "before|earlier than|ahead of": {-1},
    "after|later than|past(?= (?:the|its|their))": {1},
}


def check_date_order(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """ "Finished after the due date" is held against the SQL's comparison of those two dates."""
    if clause.mode == "any" or clause.negators or clause.of_kind("limit", "period", "sql"):
        return
    wording = next((each for each in _ORDERS if clause.find(each)), None)
    if wording is None:
        return
    cue = clause.find(wording)[0]
    for condition in _comparisons(context):
        fields = condition.value_fields()
        for one, other in (fields, fields[::-1]):
            if _is_named(one, clause, range(cue)) and _is_named(
                other, clause, range(cue, len(clause.tokens))
            ):
                _account_for(one, cue, clause, mentions)
                holds = _agrees(_ORDERS[wording], _kept(condition, one, other), clause)
                names = " with ".join(context.name(each.key) for each in (one, other))
                yield judged(holds, "filter", f"the SQL compares {names}", condition)
                return


def _comparisons(context: Context) -> list[Term]:
    """Those of two dates of the rows, with nothing added to either."""
    return [
        each
        for measure in context.measures
        for each in measure.conditions
        if each.op in COMPARISONS and all(side.op in ("field", "cast") for side in each.args)
        if len(fields := each.value_fields()) == 2 and fields[0].read == fields[1].read
        if all(is_temporal(context.column(field.key)) for field in fields)
    ]


def _events(field: Field) -> set[str]:
    own = set(content(field.name)) - english.DATE_WORDS
    return own | same_events(own)


def _is_named(field: Field, clause: Clause, indexes: range) -> bool:
    said = {word for index in indexes for word in content(clause.word(index))}
    return not said.isdisjoint(_events(field))


def _account_for(first: Field, cue: int, clause: Clause, mentions: Mentions) -> None:
    """All but the values that say which rows these are, which the filter checks read."""
    start = clause.defines_at() or 0
    mentions.values[:] = [
        each
        for each in mentions.values
        if start <= each.start < cue and clause.tokens[each.start].root not in _events(first)
    ]
    valued = {index for each in mentions.values for index in range(each.start, each.end)}
    for index, token in enumerate(clause.tokens):
        token.used |= index not in valued


def _kept(condition: Term, one: Field, other: Field) -> set[int]:
    rows = {gap: {one: SOME_DAY + timedelta(gap), other: SOME_DAY} for gap in (-1, 0, 1)}
    return {gap for gap, row in rows.items() if truth(Evaluator(row)(condition)) is True}


def _agrees(stated: set[int], kept: set[int], clause: Clause) -> bool | None:
    if clause.mode == "exclude":
        return stated.isdisjoint(kept)
    if stated == kept:
        return True
    # A definition may be of the rows that the SQL leaves out: "late" in a rate of those on time.
    is_the_rest = stated | kept == {-1, 0, 1} and stated.isdisjoint(kept)
    return None if is_the_rest and (clause.defines_at() or clause.says("if|when")) else False
