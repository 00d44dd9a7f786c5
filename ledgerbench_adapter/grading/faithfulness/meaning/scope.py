"""Which of the values that a clause names its verb governs, and which of them are negated."""

from dataclasses import replace

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.meaning.date_names import (
    names_a_dated_event,
    speaks_of_dating,
)
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mention, Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import HINT, Sense

_SEPARATORS = {",", "and", "or", "nor", "/", "&", "plus", "as"}
_LABELLED = english.word_set("flagged marked tagged labelled labeled classified identified")
_BEFORE_A_TIME = english.word_set("in outside during on between from within that")
_AFTER_A_VERB = english.word_set("by through via with to on at for")
_BEFORE_AN_OBJECT = ("a", "an", "any", "at least one", "one")
_BEFORE_AN_EVENT = ("by", "on", "of", "not", "or", "rather than", "follows")
_PARTICIPLE_ENDINGS = ("ed", "id", "nt", "ld", "de", "ft", "ound", "awn", "tten", "won")
_TIME_NOUNS = english.word_set("date dates time timestamp month day")
_WHEN = (
    "when|(?:date|day|month|quarter|year|period|time) (?:on |in )?(?:they|it|the|a|each|which|of)"
)
_IN_THE_PERIOD = "(?:in|during|within) (?:the|that) (?:period|month|quarter|year|window)"
_CONTINUES_SUBJECT = "if|when|unless|as (?:are|is|were|do)|along with|as well|except"
Named = tuple[Mention, Sense]


def governed(clause: Clause, mentions: Mentions, context: Context) -> list[Mention]:
    """Leave out the term that is being defined, complements, and verbs that only date a row."""
    values = [each for each in mentions.values if not clause.tokens[each.start].used]
    if not values or _contrasts_something_else(clause):
        return []
    if _tells_two_values_apart(clause, values):
        clause.use(0, len(clause.tokens))
        clause.aside = True
        return []
    if clause.is_contrast:
        # "Not the tier at redemption" does not leave redemptions out.
        values = [each for each in values if clause.word(each.start - 1) not in ("at", "upon")]
    values = [each for each in values if not _dates_rows(clause, each, context)]
    for each in values:
        clause.use(each.start, each.end)
    if (defined := clause.defines_at()) is not None:
        return [each for each in values if each.start > defined]
    if clause.verb is not None:
        choose = _subjects if clause.passive else _objects
        return choose(clause, clause.verb, values)
    negations = clause.of_kind("not") if clause.denied else []
    return _subjects(clause, negations[0], values) if negations else values


def _contrasts_something_else(clause: Clause) -> bool:
    """In "in euros rather than pounds" and "patients, not visits", no rows are left out."""
    before = clause.previous
    if not clause.is_contrast or not before:
        return False
    is_a_state = len(clause.tokens) > 1 and clause.word(1).endswith("ed")
    is_of_the_measure = before.topics and before.topics.isdisjoint(("filter", "period"))
    return before.dates or bool(is_of_the_measure and not is_a_state)


def _tells_two_values_apart(clause: Clause, values: list[Mention]) -> bool:
    """ "A failed payment is not a refund" says nothing of what the SQL drops."""
    columns = {each.sense.column for each in values if each.sense}
    is_denial = clause.verb is None and clause.says("(?:is not|isn't)(?: regarded as)? an?")
    return is_denial and len(values) == 2 and len(columns) == 1 and values[0].start < 2


def _objects(clause: Clause, verb: int, values: list[Mention]) -> list[Mention]:
    """In "I counted trials as active", the verb governs the trials alone."""
    after = [each for each in values if each.start > verb]
    for index in clause.find("as(?! well)|from the|towards?"):
        is_complement = clause.word(index - 1) not in ("well", "such", "flagged", "marked")
        if is_complement and after and after[0].start < index:
            return [each for each in after if each.start < index]
    if after or clause.of_kind("sql", "limit", "period") or clause.mode == "exclude":
        return after
    return values


def _subjects(clause: Clause, verb: int, values: list[Mention]) -> list[Mention]:
    # In "voids do not make an account active", nothing is said of active rows.
    made = next(iter(clause.find("makes? (?:an?|the|them|it|someone|anyone)")), len(clause.tokens))
    values = [each for each in values if each.start < made or made < verb]
    before = [each for each in values if each.start < verb]
    if before and not clause.says(_CONTINUES_SUBJECT):
        return before
    if clause.word(verb + 1) == "as" and len(values) > 1:
        return [each for each in values if each.start != verb + 2]
    return values


def _dates_rows(clause: Clause, mention: Mention, context: Context) -> bool:
    """As "placed" does in "orders placed in May", and in "the day they were placed"."""
    sense, following = mention.sense, clause.word(mention.end)
    if sense is None or following in _TIME_NOUNS:
        return True
    if mention.end == mention.start + 1 and names_a_dated_event(clause, mention.start, context):
        return True
    if clause.says(r"^\S+(?: \d+)? (?:refers to|means) the (?:month|day|date|quarter|year)"):
        return "period" in clause.kinds
    if clause.mode == "any" and any(index < mention.start for index in clause.find("how")):
        return True
    if None in sense.values and following in ("later", "earlier", "afterwards"):
        return True
    if None in sense.values and clause.word(mention.start - 1) in ("at", "upon", "refers to"):
        return True
    is_bare = clause.word(mention.start - 1) in _BEFORE_AN_EVENT and following in ("", ",", "or")
    if is_bare and speaks_of_dating(clause):
        return True
    is_passive = mention.start - 2 in clause.find("they were|it was")
    if not is_passive and not clause.word(mention.end - 1).endswith(_PARTICIPLE_ENDINGS):
        return speaks_of_dating(clause) and sense.strength == HINT and None in sense.values
    is_event = None in sense.values and sense.column not in context.filtered
    if is_event and (clause.says("when") or following in english.PREPOSITIONS):
        return True
    if any(index < mention.start for index in clause.find(_WHEN)):
        return clause.says("date[ds]?|day|week|month|quarter|year|period|time|by when|on when")
    named = [each.filters.constants(sense.column) for each in context.measures]
    ahead = [token.kind for token in clause.tokens[mention.end : mention.end + 5]]
    adjoins = ahead[:1] == ["period"]
    if adjoins or (
        following in _BEFORE_A_TIME and ("period" in ahead or clause.says(_IN_THE_PERIOD))
    ):
        negated = any(0 < mention.start - each <= 2 for each in clause.negators)
        row = {sense.column: sense.values[0]}
        chosen = all(each == [sense.values[0]] for each in named) and all(
            each.filters.admits(row) for each in context.measures
        )
        dates = clause.mode != "exclude" or adjoins or following == "outside"
        return dates and not negated and not chosen
    # "Orders placed by test accounts" says who, not in what state.
    noun = clause.tokens[mention.start - 1].root if mention.start else ""
    if clause.word(mention.start - 1) in ("it", "they", "who") and following in _BEFORE_AN_OBJECT:
        # So does "who opened a ticket", unless the SQL singles that state out.
        return not any(each == [sense.values[0]] for each in named) and None not in sense.values
    is_verb = noun in context.nouns(sense.column[0]) and following in _AFTER_A_VERB
    return is_verb and not any(sense.values[0] in each for each in named)


def with_negations(clause: Clause, values: list[Mention]) -> list[Named]:
    """A negation reaches the next thing named, and the rest of a list of such things."""
    named: list[Named] = []
    previous_end, carried = 0, False
    for mention in values:
        if mention.sense is None:
            continue
        between = range(previous_end, mention.start)
        negators = [n for n in between if n in clause.negators and mention.start - n <= 6]
        if negators:
            negated = len(negators) % 2 == 1 or clause.word(negators[-1]) == "nor"
            carried = negated and clause.word(negators[-1]) != "non"
        else:
            words = {clause.word(index) for index in between}
            listed = (
                bool(words & _SEPARATORS)
                and len(between) <= 3
                and not words & (english.AUXILIARIES | english.RELATIVES | {"with", "in"})
            )
            negated = carried = carried and (listed or not words)
        named.append((mention, replace(mention.sense, negated=mention.sense.negated != negated)))
        previous_end = mention.end
    return named


def groups_of(clause: Clause, named: list[Named]) -> list[list[Sense]]:
    """There are two in "void web bills and test accounts", the first with two conditions."""
    groups: list[list[Sense]] = []
    previous_end = 0
    for mention, sense in named:
        separated = any(
            clause.word(n) in _SEPARATORS and clause.word(n - 1) not in _LABELLED
            for n in range(previous_end, mention.start)
        )
        relative = any(
            clause.word(n) in english.RELATIVES for n in range(previous_end, mention.start)
        )
        if groups and relative and not separated and groups[-1][-1].column == sense.column:
            continue
        if (
            groups
            and sense.negated
            and groups[-1][-1].negated
            and groups[-1][-1].column == sense.column
        ) or (groups and not separated and all(each.column != sense.column for each in groups[-1])):
            groups[-1].append(sense)
        else:
            groups.append([sense])
        previous_end = mention.end
    return groups
