"""Claims about what one unit of a count is, and whether it is counted once."""

import re
from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.claims.column import is_amount
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mention, Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import spelt_out
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content
from ledgerbench_adapter.language.roots import root_set
from ledgerbench_adapter.language.synonyms import synonym_roots
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.filters import is_identifier
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_DISTINCT = (
    r"distinct|unique|uniquely|(?<=of )different|a single time|de ?dup\w*"
    r"|count\w* separately|(?:count\w*|only|just|appears?|contributes?)(?: \S+){0,4} once"
    r"|(?<=is )(?:still )?(?:just|only|still) one(?= \w+$)|(?:contributes?|counts? as) two"
    r"|count\w* as a single(?= \w+$)|^one count(?= per)|collapses? (?:in)?to|(?:two|three) times"
    r"|(?:contributes?|adds) (?:exactly_|just |only )?one|more than once|more_than_once"
    r"|count\w* as (?:just )?one|collapsed|shows? up once"
    r"|once (?:each|only|per)|double count\w*|(?:more_than_one|multiple|several) times|twice"
)
_COUNTS = (
    "(?:i|we) counted|counts?(?: of)?|(?:number|headcount|tally) of|counting|unit is"
    "|(?<=unit )of analysis is"
)
_ONE_PER = r"^(?:only |just |at most )?one (?:\w+ ){0,2}per \w+"
_ONE_ROW_PER = r"^one (?:row |record )?per \w+$"
_OWNER = "same|(?<=once )per|(?<=one )per|(?<=once for )each|(?:from|by|of) (?:one|a single)"
_GIVES_AN_EXAMPLE = "who|that|with|holding|having"
_SEVERAL = "several|multiple|many|both|two|three"
_KINDS = root_set("type kind name action")
_DETAILS = root_set("line item detail entry event leg step")
_REPEATS = r"double count\w*|times|twice|more than once|(?:contributes?|counts? as) two"
_ABOUT_COUNTING = r"de$|(?:de)?dup|different|single|double|repeat|collaps|twice|headcount"
_VAGUE = english.GENERIC - root_set("account user transaction person people")


def note_examples(clause: Clause, mentions: Mentions) -> None:
    """In "someone with a car and a home policy counts once", no row is chosen by its kind."""
    starts, ends = clause.find(_GIVES_AN_EXAMPLE), clause.find(_DISTINCT)
    if starts and ends and starts[0] < ends[-1] and clause.says(_SEVERAL):
        verb = min([ends[-1], *(n for n in clause.find("is|are|counts?") if n > starts[0] + 1)])
        if not any(each.kind in ("period", "limit") for each in clause.tokens[starts[0] : verb]):
            clause.use(starts[0], verb)
            mentions.values[:] = [each for each in mentions.values if each.start < starts[0]]


def check_distinct(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    found = clause.find(_DISTINCT)
    counting = [each for each in context.measures if each.counts]
    if not found and not context.effects.groups and clause.says(_ONE_PER):
        if counting and clause is context.sole_clause and clause.says(_ONE_ROW_PER):
            found = [0]
        else:
            yield from _check_one_per(clause, mentions, context)
    if not counting and (summed := _sum_called_one(clause, context)):
        yield judged(False, "aggregation", f"the SQL takes {summed}", summed)
        return
    measures = counting or list(context.measures)
    if not found or not measures:
        yield from _check_counted(clause, mentions, counting, context)
        return
    is_adjective = clause.word(found[0]).startswith(("distinct", "unique", "different"))
    # In "several bills of the same payer count once", it is the payer that counts once.
    leads = found if is_adjective else clause.find(_OWNER)
    said = _counted_noun(clause, leads[0] if leads else -1, mentions, context)
    verdicts = [_counts_once(each, said, context) for each in measures]
    holds = True if any(verdicts) else None if None in verdicts else False
    is_of_people = not said and clause.says("^(?:nobody|no one|someone|anyone|everyone)")
    if is_of_people and counting and all(_counts_a_reference(each, context) for each in counting):
        holds = False
    if not counting and not holds and not is_adjective:
        # Whether a sum repeats rows is a question of grain.
        is_single = all(len(e.reads) == 1 or _counts_once(e, set(), context) for e in measures)
        holds = is_single or None
    if (
        holds
        and counting
        and clause.says("once (?:per|a|each|for each|in each) (?:day|week|month)")
    ):
        holds = _may_count_by_period(counting, context)
    repeats = clause.says(_REPEATS) and not clause.says("(?<!than )once|as one")
    if clause.negated_at(found[0]) != repeats and holds is not None:
        holds = not holds or not any(map(_unit, measures))
    yield judged(holds, "aggregation", f"the SQL takes {measures[0]}", measures[0])


def _counts_a_reference(measure: Measure, context: Context) -> bool:
    """`count(worker_id)` over placements takes a worker once for each."""
    if _unit(measure) or len(measure.columns) != 1:
        return False
    [(table, name)] = measure.columns
    relation = context.project.relations.get(table)
    keys = [each.columns for each in relation.keys] if relation else []
    return is_identifier(name) and bool(keys) and (name,) not in keys


def _check_one_per(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """ "One bill per payer" needs the SQL to take each payer once, or is a remark on the data."""
    start = clause.find("per")[0] + 1
    owner = next((each for each in mentions.things if each.start == start), None)
    if owner and context.measures and not context.effects.groups:
        said = {token.root for token in clause.tokens[owner.start : owner.end]}
        if not any(_counts_once(each, said, context) for each in context.measures):
            yield judged(
                None, "aggregation", f"nothing in the SQL takes each {clause.word(start)} once"
            )


def _sum_called_one(clause: Clause, context: Context) -> Measure | None:
    """A booking does not "count as one seat" where its seats are added up."""
    starts = clause.find(r"(?<=as )one|(?<=as just )one|(?<=as a )single")
    if not starts or clause.denied or "count" not in clause.kinds or len(context.measures) != 1:
        return None
    [measure] = context.measures
    unit = {token.root for token in clause.tokens[starts[0] + 1 : starts[0] + 3]}
    subject = {token.root for token in clause.tokens[: starts[0]]}
    names = {word for _, name in measure.columns for word in content(name)}
    is_of_rows = any(subject & context.nouns(each) for each in measure.own_relations)
    is_summed = measure.functions == ("sum",) and unit & names and not subject & names
    return measure if is_summed and is_of_rows else None


def _may_count_by_period(counting: list[Measure], context: Context) -> bool:
    """One distinct count over several months takes nothing once a month."""
    spans = [b.last - b.first for each in counting for b in each.bounds if b.first and b.last]
    is_plain = all(each.distinct and len(each.columns) == 1 for each in counting)
    is_long = any(each.days > 31 for each in spans)
    is_whole = not context.effects.groups and all(len(each.functions) == 1 for each in counting)
    return not (is_plain and is_long and is_whole)


def _counted_noun(clause: Clause, after: int, mentions: Mentions, context: Context) -> set[str]:
    if after < 0 and clause.word(0) in ("someone", "anyone", "everyone", "somebody"):
        return set()
    valued = {index for each in mentions.values for index in range(each.start, each.end)}
    nouns = [
        index
        for index, token in enumerate(clause.tokens)
        if index not in valued and not re.match(_ABOUT_COUNTING, token.text)
        if token.kind == "name" or (token.is_content and token.root not in _VAGUE)
    ]
    first = next((index for index in nouns if index > after), nouns[0] if nouns else None)
    if first is None:
        return set()
    end = first + 1 + (first + 1 in nouns)
    clause.use(first, end)
    if _is_a_role(clause.word(end - 1), context):
        return set(english.PARTIES)
    texts = (token.text.split(".")[-1] for token in clause.tokens[first:end])
    return {word for text in texts for word in content(text)} - {"id"}


def _is_a_role(word: str, context: Context) -> bool:
    """An applicant is a party, though the word shares its stem with "application"."""
    word = word.removesuffix("s")
    if word not in english.ROLES or any(word in name for name in context.vocabulary.names):
        return False
    return any(english.PARTIES.intersection(content(name)) for name in context.vocabulary.names)


def _check_counted(
    clause: Clause, mentions: Mentions, counting: list[Measure], context: Context
) -> Iterator[Finding]:
    """Saying "I counted visits, not patients" names what one unit of the count is."""
    if not counting or len(counting) < len(context.measures):
        return
    if clause.says(r"^(?:i|we) count(?:ed)? (?:the )?\w+s$") and len(mentions.things) == 1:
        [thing] = mentions.things
        if not thing.tables and all(is_amount(key, context) for key in thing.columns):
            yield judged(False, "aggregation", f"the SQL takes {counting[0]}", counting[0])
    yield from _check_counted_kind(clause, mentions, counting, context)
    things = [each for each in mentions.things if each.tables or _is_a_header(each, context)]
    is_bare = len(clause.tokens) == 3 and clause.says("are counted") and not context.sole_clause
    is_contrast = clause.denied and clause.verb is None and len(clause.tokens) <= 3
    if is_contrast and things and clause.previous and clause.previous.says(r"count\w*|unit"):
        said = {token.root for token in clause.tokens[things[0].start : things[0].end]}
        holds = not all(counts_such(each, said, context) for each in counting)
        yield judged(holds, "aggregation", f"the SQL takes {counting[0]}", counting[0])
    if not is_bare:
        starts, reach = clause.find(_COUNTS), 3 + clause.says("unit of analysis")
        things = [each for each in things if starts and 0 < each.start - starts[0] <= reach]
    if not things or (clause.mode != "describe" and not is_bare):
        return
    said = {token.root for token in clause.tokens[things[0].start : things[0].end]}
    if _is_a_role(clause.word(things[0].start), context):
        said = set(english.PARTIES)
    holds = any(counts_such(each, said, context) for each in counting)
    if holds or not clause.says("rows?|records?"):
        yield judged(holds, "aggregation", f"the SQL takes {counting[0]}", counting[0])


def _is_a_header(thing: Mention, context: Context) -> bool:
    """As an order is of `order_lines`, in a project with no table of orders."""
    return any(
        _is_a_parent(said, relation, context) and said <= context.nouns(relation)
        for relation, name in thing.columns
        if relation in context.effects.relations and (said := set(content(name)[:-1]))
    )


def _check_counted_kind(
    clause: Clause, mentions: Mentions, counting: list[Measure], context: Context
) -> Iterator[Finding]:
    """ "A count of clicks" counts the rows of that kind, not the people who clicked."""
    starts = clause.find("(?:count|number|tally) of|(?:i|we) counted|(?:it|this) counts")
    if not starts or clause.denied or clause.mode != "describe":
        return
    for value in mentions.values:
        ends_phrase = not any(each.is_content for each in clause.tokens[value.end : value.end + 1])
        is_plural = clause.word(value.end - 1).endswith("s")
        if not (value.sense and value.start == starts[0] + 2 and ends_phrase and is_plural):
            continue
        relation = context.project.relations.get(value.sense.column[0])
        if not relation or clause.says("users?|people|distinct|unique"):
            continue
        keys = {(relation.id, name) for key in relation.keys for name in key.columns}
        said = {token.root for token in clause.tokens[value.start : value.end]}
        if keys and all(
            each.distinct
            and each.own_relations == {relation.id}
            and keys.isdisjoint(each.columns)
            and not counts_such(each, said, context)
            for each in counting
        ):
            is_kind = _KINDS.intersection(content(value.sense.column[1]))
            reason = f"the SQL takes {counting[0]}"
            yield judged(False if is_kind else None, "aggregation", reason, counting[0])


def _unit(measure: Measure) -> list[ColumnKey]:
    """The columns that tell one counted thing from another; none where each row counts."""
    if measure.distinct:
        return list(measure.columns)
    return [field.key for term in measure.unique_on for field in term.value_fields()]


def _names(key: ColumnKey, said: set[str], context: Context) -> bool:
    own = {*content(key[1]), *content(spelt_out(key[1]))} - {"id", "key"}
    relation = context.project.relations.get(key[0])
    if relation and (not own or any(each.columns == (key[1],) for each in relation.keys)):
        own |= context.nouns(key[0])
    elif relation and (name := content(relation.name)[-2:]) and said.issuperset(name):
        # "Order lines" are not told apart by `order_id`.
        own -= set(name[:-1])
    for link in context.project.relationships:
        if (link.child, link.child_column) == key:
            own |= context.nouns(link.parent)
    if said & own:
        return True
    is_table = any((word,) in context.vocabulary.tables for word in said)
    return not is_table and any(
        (other,) in synonym_roots((word,)) for word in said for other in own
    )


def counts_such(measure: Measure, said: set[str], context: Context) -> bool:
    if unit := _unit(measure):
        return any(_names(key, said, context) for key in unit)
    named = any(said & context.nouns(each.relation) for each in measure.reads)
    return named and _counts_once(measure, said, context) is not False


def _is_a_parent(said: set[str], table: str, context: Context) -> bool:
    """A table with one row per "patient visit" has many rows for each patient."""
    relation = context.project.relations.get(table)
    if not relation:
        return False
    name = content(relation.name)
    if said.intersection(name) and (name[-1] in said or name[-1] not in _DETAILS):
        return False
    keys = {each.columns for each in relation.keys}
    if any(
        (table, column) in context.filtered - context.dated for key in keys for column in key[1:]
    ):
        # The first line of each order is one row for each order.
        return False
    return any(
        is_identifier(each.name)
        and (each.name,) not in keys
        and set(content(each.name)[:-1]) == said
        for each in relation.columns
    )


def _counts_once(measure: Measure, said: set[str], context: Context) -> bool | None:
    known = any(word in context.known_words for word in said)
    if unit := _unit(measure):
        if not said or any(_names(key, said, context) for key in unit):
            return (
                len(set(unit)) == 1
                or measure.distinct
                or not measure.counts
                or all(_names(key, said, context) or not is_identifier(key[1]) for key in unit)
            )
        return False if known else None
    tables = [each.relation for each in measure.reads]
    own = [each for each in tables if said & context.nouns(each)] if said else tables[:1]
    if not own or _is_a_parent(said, own[0], context):
        return False
    # Each row of the table is taken once unless a join leads to its children.
    joined = [
        field.key
        for each in context.effects.links
        if each.op == "eq"
        for field in each.value_fields()
    ]
    for other in (context.project.relations.get(each) for each in tables if each != own[0]):
        columns = {name for relation, name in joined if other and relation == other.id}
        columns |= {name for relation, name in context.filtered if other and relation == other.id}
        if not other or not other.keys:
            return None if other is None or not columns else False
        if other.history:
            continue
        if not any(columns.issuperset(key.columns) for key in other.keys):
            return False
    return True
