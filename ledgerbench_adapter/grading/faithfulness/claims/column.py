"""Claims about which column is measured."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ledgerbench_adapter.grading.faithfulness.claims.treatments import treatment_of
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mention, Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import spelt_out
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content
from ledgerbench_adapter.language.synonyms import synonym_roots
from ledgerbench_adapter.sql.effects.filters import is_identifier, is_numeric
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_AGGREGATES = r"sum\w*|averag\w+|mean|median|total\w*|add(?:s|ed)? up"
_SIDE_BY_SIDE = r"together|combined|^\w+(?: \w+)? and \w+(?: \w+)?$"
_A_PART = "sides?|legs?|components?|portions?|part"
_A_SHARE = r"part|share|portion|cut|percentage|keeps?|kept|retain\w*"
_SHARE_OF = re.compile(r"(?i)\b(?:part|share|portion|cut|percentage) of\b")
_ADDED_UP = r"sum\w*|added|totall?ed"
_BY_A_COLUMN = (
    r"(?:filtered|excluded|removed|dropped|identified|selected)(?: out)? (?:using|via|on|by|with)"
)
_SOLE_AMOUNT = "summed|sum of|based on|uses?|used|total"
_ARITHMETIC = "plus|and|times|x|with|includ\\w+|multiplied|less|minus"
_MEASURES = (
    "sum|sums|summed|summing|uses?|used|using|based|measured?|is|are|means|average"
    "|mean|median|taken|from|added"
)


def check_columns(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    for thing in mentions.things:
        taken = any(token.used for token in clause.tokens[thing.start : thing.end])
        if thing.columns and not thing.tables and not taken:
            numeric = [key for key in thing.columns if is_amount(key, context)]
            is_listed = all(context.column(key).accepted_values for key in thing.columns)
            is_a_column = clause.word(thing.end) in ("column", "field") or (
                is_listed and thing.end == len(clause.tokens)
            )
            is_a_means = clause.says(_BY_A_COLUMN) and is_a_column
            if (
                is_a_means
                and context.used.isdisjoint(thing.columns)
                and clause.mode != "any"
                and not clause.denied
            ):
                yield judged(
                    False, "filter", f"nothing filters on {context.name(thing.columns[0])}"
                )
                continue
            if _is_of_another_table(thing, numeric, mentions, context) and not clause.denied:
                yield _measures(False, context)
                continue
            check = _check_spelt if thing.spelt else _check_worded
            yield from check(thing, numeric, clause, context)


def _is_of_another_table(
    thing: Mention, numeric: list[ColumnKey], mentions: Mentions, context: Context
) -> bool:
    """ "The fee amount" is not the `amount` of the payment that the fee is joined to."""
    owners = {table for each in mentions.things if each.end == thing.start for table in each.tables}
    own = [key for key in numeric if key[0] in owners & context.effects.relations]
    is_taken = not context.measured.isdisjoint(numeric)
    return bool(own) and is_taken and all(key[0] not in owners for key in context.used)


def check_described_column(
    clause: Clause, mentions: Mentions, context: Context
) -> Iterator[Finding]:
    """The words after "the average" may fit one column's description better than any other's."""
    starts = clause.find(_AGGREGATES)
    named = any(
        is_amount(key, context) and key[0] in context.effects.relations
        for each in mentions.things
        for key in each.columns
    )
    if not starts or named or clause.denied or clause.mode != "describe" or not context.measured:
        return
    nouns = {word for each in context.effects.relations for word in context.nouns(each)}
    end = next((each for each in clause.find("per") if each > starts[0]), None)
    said = {t.root for t in clause.tokens[starts[0] + 1 : end] if t.is_content and not t.used}
    said -= english.GENERIC | nouns
    relations = filter(None, map(context.project.relations.get, context.effects.relations))
    keys = [(each.id, column.name) for each in relations for column in each.columns]
    others = [key for key in keys if is_amount(key, context) and key not in context.filtered]
    pairs = set(pairwise(token.root for token in clause.tokens[starts[0] :] if token.is_content))
    own = max(_fit(said, pairs, key, context) for key in context.measured)
    other = max((_fit(said, pairs, key, context) for key in others), default=0)
    if other > own:
        # One word in common with another column is a doubt, and no more.
        yield _measures(False if other > 1 else None, context)


def check_sole_part(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    """ "Only the credit side is summed" is false of a sum that takes debits too."""
    if clause.mode != "only":
        return
    is_bare = (
        clause.says("only$|^(?:just|only) the(?: \\w+){1,2}$")
        and not clause.filters
        and not clause.of_kind("limit", "period", "sql")
    )
    if not (is_bare or clause.says(_A_PART) or clause.says(_ADDED_UP)):
        return
    said = {word for token in clause.tokens for word in content(token.text)}
    own = {relation for relation, _ in context.measured}
    siblings = [
        set(content(spelt_out(column.name))) - english.GENERIC - context.nouns(relation.id)
        for relation in filter(None, map(context.project.relations.get, own))
        for column in relation.columns
        if is_amount(key := (relation.id, column.name), context)
        if key not in context.used
    ]
    measured = {word for _, name in context.measured for word in content(spelt_out(name))}
    if clause.says(_A_PART) and any(said & (each - measured) for each in siblings):
        if not said & measured - english.GENERIC:
            yield _measures(False, context)
        return
    for measure in context.measures:
        parts = [
            key
            for each in context.measures
            if (each.output, each.role) == (measure.output, measure.role) and not each.counts
            if each.own_relations == measure.own_relations
            for value in each.values
            if value.op != "factor"
            for key in (field.key for field in value.value_fields())
            if is_amount(key, context)
        ]
        names = [set(content(spelt_out(name))) for _, name in dict.fromkeys(parts)]
        shared = set.intersection(*names) if names else set()
        named = [bool(said & (each - shared) - english.GENERIC) for each in names]
        if any(named) and not all(named):
            yield _measures(False, context)
            return


def _fit(said: set[str], pairs: set[tuple[str, str]], key: ColumnKey, context: Context) -> int:
    """A word of the column's name counts double, as do the words that open its description."""
    name = set(content(spelt_out(key[1])))
    described = content(context.column(key).description)
    about = name.union(described)
    alike = {phrase[0] for word in about for phrase in synonym_roots((word,)) if len(phrase) == 1}
    is_echoed = described[:2] in pairs and not said.isdisjoint(described[:2])
    return len(said & name) + len(said & alike) + is_echoed


def _check_spelt(
    thing: Mention, numeric: list[ColumnKey], clause: Clause, context: Context
) -> Iterator[Finding]:
    negated = clause.negated_at(thing.start)
    measured = bool(context.measured.intersection(thing.columns))
    if (clause.mode in ("any", "include") and not measured) or (negated and not numeric):
        return
    used = context.filtered | context.effects.groups
    used |= {field.key for each in context.effects.links for field in each.fields}
    used |= {f.key for m in context.measures for t in m.unique_on for f in t.value_fields()}
    sums = numeric and clause.says(_AGGREGATES) and not clause.of_kind("limit")
    holds = measured or (bool(used.intersection(thing.columns)) and not sums and not negated)
    if not holds and is_identifier(thing.columns[0][1]):
        counted = (each for each in context.measures if each.counts and not each.distinct)
        holds = any(key[0] in each.own_relations for each in counted for key in thing.columns)
    clause.use(thing.start, thing.end)
    yield _measures(holds != (negated or (clause.mode == "exclude" and bool(numeric))), context)


def _check_worded(
    thing: Mention, numeric: list[ColumnKey], clause: Clause, context: Context
) -> Iterator[Finding]:
    describes = clause.mode in ("describe", "only") or clause.verb is None
    if not numeric or not describes or clause.of_kind("limit", "deduct", "before"):
        return
    negated = clause.negated_at(thing.start)
    measured = bool(context.measured.intersection(thing.columns))
    tokens = clause.tokens[thing.start : thing.end]
    said = {token.root for token in tokens if token.text not in english.FUNCTION_WORDS}
    if clause.says("(?:equal|same|more) weight") and said == {"weight"}:
        return
    if negated and clause.says("across|over|twice|(?:have|has|with) no"):
        return
    if measured and not negated:
        clause.use(thing.start, thing.end)
        alone = clause.mode == "only" and not clause.filters and not clause.says("and|or")
        own = {relation for relation, _ in numeric}
        deducted = (each for each in context.measures if each.sign < 0 and own & each.own_relations)
        yield _measures(not (alone and any(deducted) and clause.says("side|summed")), context)
    elif said <= english.GENERIC or (
        context.filtered.intersection(numeric) and not _is_added_up(thing, clause)
    ):
        return
    elif negated:
        yield _measures(not measured, context)
    elif any(said <= set(content(spelt_out(key[1]))) for key in context.measured):
        yield _measures(True, context)
    elif (
        any(map(clause.says, (_MEASURES, _AGGREGATES, _SIDE_BY_SIDE, r"^\w+ only$")))
        and any(key[0] in context.effects.relations for key in numeric)
        and not _is_subject(clause, thing)
    ):
        described = (set(content(context.column(key).description)) for key in context.measured)
        is_alone = clause.says(_SOLE_AMOUNT) and not clause.says(_ARITHMETIC)
        is_part = any(said <= each for each in described)
        is_part &= not (is_alone and treatment_of(said, [], False, context))
        is_part &= treatment_of(said, [], False, context) != "absent"
        is_part &= not _names_the_whole(thing, clause, context)
        unsure = clause.names_unread_method or is_part
        yield _measures(None if unsure else False, context)


def _names_the_whole(thing: Mention, clause: Clause, context: Context) -> bool:
    """As "the full price" does, where what is measured is described as a share of the price."""
    descriptions = (context.column(key).description for key in context.measured)
    is_whole = clause.word(thing.start - 1) in ("full", "whole", "entire")
    is_whole |= _is_added_up(thing, clause)
    said = {token.root for token in clause.tokens}
    is_share = clause.says(_A_SHARE) or any(
        content(name)[:1] and content(name)[0] in said for _, name in context.measured
    )
    return is_whole and not is_share and all(_SHARE_OF.search(each) for each in descriptions)


def _is_added_up(thing: Mention, clause: Clause) -> bool:
    verbs = clause.find("sums?|summed|summing|totall?ed")
    # In "sums discount orders", the amount only describes the rows.
    return not clause.word(thing.end).endswith("s") and any(
        all(clause.word(n) in ("the", "of", "up") for n in range(each + 1, thing.start))
        for each in verbs
        if each < thing.start
    )


def _measures(holds: bool | None, context: Context) -> Finding:
    reason = f"the SQL measures {', '.join(dict.fromkeys(map(str, context.measures[:3])))}"
    return judged(holds, "measure", reason, *context.measures[:1])


def is_amount(key: ColumnKey, context: Context) -> bool:
    return is_numeric(context.column(key)) and not is_identifier(key[1])


def _is_subject(clause: Clause, thing: Mention) -> bool:
    verb = next(iter(clause.find("is|are|means|=")), None)
    return (
        verb is not None
        and thing.end <= verb
        and not clause.says("(?:is|are) (?:used|summed|averaged|the measure|what)")
    )


def check_defined_as_a_column(
    clause: Clause, mentions: Mentions, context: Context
) -> Finding | None:
    """ "Region means the store's region" holds where the SQL uses `stores.region`."""
    end = clause.defines_at() if "means" in clause.kinds and not clause.denied else None
    if end is None:
        return None
    things = [each for each in mentions.things if each.start > end]
    named = {index for each in things for index in range(each.start, each.end)}
    if any(t.is_content for n, t in enumerate(clause.tokens) if n > end and n not in named):
        return None
    columns = {key for each in things if not each.tables for key in each.columns}
    tables = {table for each in things for table in each.tables}
    for key in sorted(columns & (context.used | context.effects.groups)):
        if not tables or key[0] in tables:
            return judged(True, "measure", f"the SQL uses {context.name(key)}")
    return None
