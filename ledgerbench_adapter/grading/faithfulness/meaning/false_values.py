"""Words that could name a value, and in their place do not."""

from itertools import pairwise

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mention
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import EXACT, HINT, content
from ledgerbench_adapter.language.roots import root

_WITH_CURRENT = ("", "ones", "only", "row", "rows", "record", "records", "version")
_QUANTITIES = ("units", "quantity", "quantities", "hours")


def without_false_values(values: list[Mention], clause: Clause, context: Context) -> list[Mention]:
    """Of two adjoining values, one may only qualify the other, or be its vague noun."""
    false = []
    for one, other in pairwise(values):
        if one.end != other.start or not (one.sense and other.sense):
            continue
        if (
            one.sense.column == other.sense.column
            and one.sense.strength == HINT < other.sense.strength
        ):
            false.append(one)
        is_vague = clause.tokens[other.start].root in english.GENERIC and other.end == one.end + 1
        is_a_noun = clause.word(other.start).endswith("s") and other.end == one.end + 1
        is_a_guessed_noun = is_a_noun and (
            other.sense.strength == HINT or other.sense.column == one.sense.column
        )
        if (is_vague and other.sense.column not in context.filtered) or is_a_guessed_noun:
            false.append(other)
    return [each for each in values if each not in false and not _is_false(each, clause, context)]


def _is_false(value: Mention, clause: Clause, context: Context) -> bool:
    token, sense = clause.tokens[value.start], value.sense
    if not sense or value.end > value.start + 1:
        return False
    following = (root(clause.word(value.end)),)
    if token.text == "current" and sense.strength < EXACT:
        # "Current status" and "the current position" say when, not which rows.
        owners = context.vocabulary.tables.get(following, ())
        return sense.column[0] not in owners and clause.word(value.end) not in _WITH_CURRENT
    if not isinstance(stored := sense.values[0], str):
        return False
    owners = context.vocabulary.tables.get(following, [sense.column[0]])
    if sense.strength == HINT and sense.column[0] not in owners:
        return True
    # "Bookings" are all the rows that have a booking date, whether or not they are 'booked'.
    is_the_row = token.text.endswith(("ing", "ings")) and stored.lower().endswith("ed")
    if is_the_row and not any(
        each.filters.kept(sense.column) == [stored] for each in context.measures
    ):
        return True
    is_measured = any(token.root in content(name) for _, name in context.measured)
    if is_measured and clause.mode == "describe" and clause.word(value.end) in _QUANTITIES:
        return True
    # The stemmer takes 'paye' for "pay".
    return len(stored) == 4 and stored.lower() == f"{token.text}e"
