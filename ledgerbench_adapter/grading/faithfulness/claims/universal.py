"""Claims that nothing is filtered: "all regions", "regardless of status"."""

from collections.abc import Iterator
from dataclasses import replace

from ledgerbench_adapter.grading.faithfulness.claims.row_sets import (
    RowSet,
    check_rows,
    measures_meant,
    rows_meaning,
)
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import Sense
from ledgerbench_adapter.sql.effects.filters import is_flag, is_numeric, is_temporal
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_NARROWS = english.RELATIVES | {"starting", "beginning", "containing", "in"}


def check_unfiltered(
    clause: Clause, mentions: Mentions, named: list[Sense], context: Context
) -> Iterator[Finding]:
    """As in "all channels", "regardless of status" and "no reason is excluded"."""
    open_ended = clause.mode == "any" or (clause.mode == "include" and clause.denied and not named)
    if clause.says("once|twice"):
        return
    if clause.mode == "exclude":
        yield from () if named else _check_the_rest(clause, mentions, context)
        return
    if clause.mode == "any" and clause.says("how(?! many| much| often| long| large| small)"):
        yield from _check_any_means(clause, mentions, context)
    last_end = None
    for thing in mentions.things:
        leads = {clause.word(thing.start - n) for n in (1, 2, 3)}
        listed = last_end is not None and thing.start - last_end <= 2
        if not (open_ended or listed or _follows_universal(clause, thing.start)):
            continue
        unbounded = open_ended or clause.word(thing.start - 2) == "of"
        keys = [
            key
            for key in thing.columns
            if _is_category(key, context) or (unbounded and not is_temporal(context.column(key)))
        ]
        keys = [key for key in keys if key[0] in context.effects.relations] or keys
        if (
            not keys
            or (clause.says("when") and thing.tables)
            or any(clause.tokens[n].used for n in range(thing.start, thing.end))
            or ("each" in leads and not clause.says(r"^each(?: \w+){1,2} is included$"))
        ):
            continue
        near = [key for key in keys if key[0] in mentions.tables] or keys
        key = min(near, key=lambda each: each not in context.filtered)
        if clause.word(thing.start - 1) == "both" and len(context.column(key).accepted_values) > 2:
            continue
        last_end = thing.end
        for token in clause.tokens[thing.start : thing.end]:
            token.used = True
        spared = [each for each in named if each.column == key and each.negated]
        rows = rows_meaning(spared) if spared else RowSet((key,), lambda _: True)
        is_modified = any(each.end == thing.start for each in mentions.values)
        narrowed = clause.mode == "only" or clause.word(thing.end) in _NARROWS or is_modified
        if spared or not (narrowed and any(each.column == key for each in named)):
            yield check_rows(replace(rows, exact=True), "include", clause, mentions.tables, context)
    if last_end is None and not named:
        yield from _check_everything(clause, mentions, open_ended, context)


def _check_any_means(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """ "It does not matter how they paid" speaks of the measured table's method or channel."""
    own = sorted({table for each in context.measures for table in each.own_relations})
    keys = [
        (relation.id, column.name)
        for relation in filter(None, map(context.project.relations.get, own))
        for column in relation.columns
        if {"method", "channel", "mode"}.intersection(column.name.split("_"))
    ]
    if len(keys) == 1:
        yield check_rows(RowSet((keys[0],), lambda _: True), "include", clause, set(), context)


def _check_the_rest(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """For "other regions are excluded", which holds if the SQL chooses among regions."""
    for thing in mentions.things:
        is_modified = thing.start > 1 and clause.tokens[thing.start - 1].is_content
        lead = thing.start - 1 - is_modified
        if clause.word(lead) == "other" and clause.verb is not None:
            tested = {key for key in context.filtered - context.dated if _narrows(key, context)}
            keys = sorted(key for key in tested if key in thing.columns or key[0] in thing.tables)
            name = clause.word(thing.start)
            clause.use(lead, thing.end)
            reason = f"the SQL filters on {context.name(keys[0]) if keys else f'no {name}'}"
            yield judged(True if keys else None if thing.tables else False, "filter", reason)


def _narrows(key: ColumnKey, context: Context) -> bool:
    """A `case` whose arms all keep the row tests a column, yet drops none of its values."""
    return any(
        each.filters.admits({key: value}) is not True
        for each in context.measures
        for value in each.filters.domain(key)
    )


def _follows_universal(clause: Clause, start: int) -> bool:
    for index in range(start - 1, max(-1, start - 4), -1):
        if clause.word(index) in ("all", "every", "any", "both", "each"):
            return True
        if (
            clause.word(index) in english.PREPOSITIONS - {"of"}
            or clause.tokens[index].kind != "word"
        ):
            return False
    return False


def _is_category(key: ColumnKey, context: Context) -> bool:
    column = context.column(key)
    return bool(column.accepted_values) or not (
        is_numeric(column) or is_temporal(column) or is_flag(column)
    )


def _check_everything(
    clause: Clause, mentions: Mentions, open_ended: bool, context: Context
) -> Iterator[Finding]:
    """For "all accounts are included" and "no filters were applied", which name no column."""
    but_dates = clause.says(
        "(?:other than|except(?: for)?|apart from|besides|beyond) the (?:date|period)"
    )
    if any(clause.tokens[each.start].used for each in mentions.things if not each.tables):
        return
    if clause.of_kind("sql", "limit") or (clause.says("dates?|time|periods?") and not but_dates):
        return
    if "period" in clause.kinds and clause.says("^not (?:just|only)"):
        return
    starts = [index + 1 for index in clause.find("all|every")]
    starts += [index + 3 for index in clause.find("(?:all|any|every) (?:kind|type|sort)s? of")]
    tables = {table for each in mentions.things if each.start in starts for table in each.tables}
    partial = clause.says("other|further|additional|else|extra") and not but_dates
    nothing = open_ended and clause.denied and not partial and "contrast" not in clause.kinds
    if not (nothing or (tables and clause.verb is not None and clause.mode != "only")):
        return
    if nothing and any(t.is_content and t.root not in context.known_words for t in clause.tokens):
        return
    tables = tables or mentions.tables
    if tables and tables.isdisjoint(context.effects.relations):
        # "Every loan" is said of a table of loan balances too.
        nouns = {word for each in tables for word in context.nouns(each)}
        tables |= {each for each in context.effects.relations if nouns & context.nouns(each)}
    hits = [
        (key, each.filters.tests(key)[0])
        for each in measures_meant(clause, set(), context)
        for key in each.filters.columns
        if key not in context.dated and (not tables or key[0] in tables)
    ]
    unstated = [hit for hit in hits if nothing or hit[0] not in context.claimed]
    if not hits:
        yield judged(True, "filter", "nothing but the period filters them")
    elif unstated and (nothing or context.sole_clause):
        key, test = unstated[0]
        yield judged(False, "filter", f"the SQL filters on {context.name(key)}", test)
