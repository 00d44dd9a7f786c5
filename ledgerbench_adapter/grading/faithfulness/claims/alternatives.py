"""Claims that a row is kept if it meets either of two conditions, on different columns."""

from dataclasses import replace
from itertools import pairwise

from ledgerbench_adapter.grading.faithfulness.claims.row_sets import (
    RowSet,
    check_rows,
    matches,
    rows_meaning,
)
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.meaning.scope import (
    Named,
)
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import EXACT, Sense

_EITHER = "or|plus|together with|as well as"


def check_alternatives(
    clause: Clause, named: list[Named], mentions: Mentions, context: Context
) -> Finding | None:
    """None where the conditions are better judged one by one."""
    if clause.mode not in ("only", "describe") or not clause.says(_EITHER):
        return None
    senses = [each for _, each in named]
    senses += _shared_value(clause, named, mentions, context)
    if len({each.column for each in senses}) < 2:
        return None
    if len(senses) == 2 and _are_plain_alternatives(clause, named):
        for sense in senses:
            alone = check_rows(rows_meaning([sense]), "only", clause, mentions.tables, context)
            if alone.status == "supported":
                return replace(alone, status="contradicted")
    found = check_rows(_any_of(senses), "only", clause, mentions.tables, context)
    if found.status != "supported":
        return None
    # In "paid web or shop orders", the SQL requires a column, so "or" joins only the others.
    columns = ([s for s in senses if s.column == key] for key in {each.column for each in senses})
    return None if any(_is_required(each, clause, context) for each in columns) else found


def _is_required(senses: list[Sense], clause: Clause, context: Context) -> bool:
    rows = replace(_any_of(senses), exact=False)
    return check_rows(rows, "only", clause, set(), context).status == "supported"


def _any_of(senses: list[Sense]) -> RowSet:
    return replace(
        rows_meaning(senses), contains=lambda row: any(matches(s, row[s.column]) for s in senses)
    )


def _are_plain_alternatives(clause: Clause, named: list[Named]) -> bool:
    """Each is a value as the data spells it, so neither is another word for the other."""
    between = (
        range(named[0][0].end, named[-1][0].start) if len(named) > 1 else range(named[0][0].start)
    )
    return any(clause.word(index) == "or" for index in between) and all(
        each.strength == EXACT and isinstance(each.values[0], str) and not each.negated
        for _, each in named
    )


def _shared_value(
    clause: Clause, named: list[Named], mentions: Mentions, context: Context
) -> list[Sense]:
    """In "the origin or the destination is Oslo", the value is said of both columns."""
    if len(named) != 1:
        return []
    [(value, sense)] = named
    for one, other in pairwise(each for each in mentions.things if each.end <= value.start):
        columns = [
            key for key in one.columns + other.columns if key[0] in context.effects.relations
        ]
        if (
            clause.word(one.end) == "or"
            and sense.column in columns
            and not (one.tables or other.tables)
        ):
            return [replace(sense, column=key) for key in columns if key != sense.column][:1]
    return []
