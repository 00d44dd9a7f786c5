"""Revise what a clause does to its rows, once it is known what its words name."""

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.meaning.naming import find_mentions
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.text.verbs import read_idiom
from ledgerbench_adapter.sql.effects.filters import is_flag


def settle(clause: Clause, context: Context) -> Mentions:
    """Returns what the clause names under its final reading."""
    mentions = find_mentions(clause, context)
    flags = (key for each in mentions.things[:1] for key in each.columns)
    if read_idiom(clause, bool(mentions.values) or any(is_flag(context.column(k)) for k in flags)):
        mentions = find_mentions(clause, context)
    if _ignores_a_column(clause, mentions, context):
        clause.mode = "any"
    if _admits_on_a_condition(clause, mentions):
        clause.mode = "include"
    if _defines_what_is_dropped(clause, mentions, context):
        clause.mode, clause.gloss_of = "exclude", clause
    return mentions


def _ignores_a_column(clause: Clause, mentions: Mentions, context: Context) -> bool:
    """As "region is ignored" does: it drops no rows."""
    ignores = clause.says(r"ignor\w+|disregard\w+") and not clause.denied
    overlooks = clause.denied and clause.says(r"look\w* at|consider\w*|distinguish\w*|matters?")
    is_idle = clause.says("plays? no (?:part|role)|no (?:effect|impact|bearing)")
    is_idle &= not clause.of_kind("limit", "sql", "period") and not clause.negators
    things = [e for e in mentions.things if not clause.word(e.end - 1).endswith("'s")]
    if mentions.values or len(things) != 1 or not (ignores or overlooks or is_idle):
        return False
    [thing] = things
    listed = any(context.column(key).accepted_values for key in thing.columns)
    if is_idle:
        return not thing.tables and (listed or not context.filtered.isdisjoint(thing.columns))
    words = (each.text for each in clause.tokens if each.is_content)
    others = sum(each != "current" and "'" not in each for each in words) - (
        thing.end - thing.start
    )
    return listed and not thing.tables and others <= overlooks and not clause.says("others?")


def _admits_on_a_condition(clause: Clause, mentions: Mentions) -> bool:
    """ "Retired products are included if they sold" does not say that no others are."""
    if clause.mode != "only" or "only" in clause.kinds or not clause.passive or not clause.verb:
        return False
    is_conditional = clause.word(clause.verb + 1) in ("if", "when", "where")
    return is_conditional and any(each.start == 0 for each in mentions.values)


def _defines_what_is_dropped(clause: Clause, mentions: Mentions, context: Context) -> bool:
    """As "demo rows are those with `is_demo`" does: it does not say that they are kept."""
    end = clause.defines_at()
    terms = [each.sense for each in mentions.values if end and each.end <= end and each.sense]
    if (
        not terms
        or clause.mode != "describe"
        or clause.tokens[mentions.values[0].start].root in context.question_words
    ):
        return False
    row = {terms[0].column: terms[0].values[0]}
    return all((each.filters.admits(row) is False) != terms[0].negated for each in context.measures)
