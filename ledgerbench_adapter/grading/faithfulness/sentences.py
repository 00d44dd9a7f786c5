"""Hold one sentence against the SQL: every claim in it, and whatever is left unexplained."""

from dataclasses import dataclass, field

from ledgerbench_adapter.grading.faithfulness import english
from ledgerbench_adapter.grading.faithfulness.adjustment_claims import (
    check_adjustments,
    check_nulls,
)
from ledgerbench_adapter.grading.faithfulness.calendar_claims import check_weekends
from ledgerbench_adapter.grading.faithfulness.clauses import VERBS, Clause
from ledgerbench_adapter.grading.faithfulness.column_claims import (
    check_columns,
    check_described_column,
    check_sole_part,
)
from ledgerbench_adapter.grading.faithfulness.condition_claims import check_quoted_sql
from ledgerbench_adapter.grading.faithfulness.context import Context, Finding, judged
from ledgerbench_adapter.grading.faithfulness.contrasts import check_contrast
from ledgerbench_adapter.grading.faithfulness.count_claims import check_distinct
from ledgerbench_adapter.grading.faithfulness.currency_claims import check_currency
from ledgerbench_adapter.grading.faithfulness.date_claims import check_date_column
from ledgerbench_adapter.grading.faithfulness.deduction_claims import check_deductions, check_signs
from ledgerbench_adapter.grading.faithfulness.duration_claims import check_duration
from ledgerbench_adapter.grading.faithfulness.filter_claims import check_filters
from ledgerbench_adapter.grading.faithfulness.grouping_claims import (
    check_grain_of_time,
    check_grouping,
)
from ledgerbench_adapter.grading.faithfulness.limit_claims import check_limits
from ledgerbench_adapter.grading.faithfulness.measure_claims import check_aggregation, check_basis
from ledgerbench_adapter.grading.faithfulness.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.naming import find_mentions
from ledgerbench_adapter.grading.faithfulness.period_claims import check_periods
from ledgerbench_adapter.grading.faithfulness.rank_claims import (
    check_pick,
    check_ranked_by_money,
    check_top,
)
from ledgerbench_adapter.grading.faithfulness.ratio_claims import (
    check_order_of_division,
    check_sides,
)
from ledgerbench_adapter.grading.faithfulness.scale_claims import (
    check_factor,
    check_fraction,
    check_magnitude,
    check_unit,
)
from ledgerbench_adapter.grading.faithfulness.senses import HINT
from ledgerbench_adapter.grading.faithfulness.strays import find_strays, judge_strays
from ledgerbench_adapter.grading.faithfulness.table_claims import (
    check_other_tables,
    check_summed_table,
    check_tables,
)
from ledgerbench_adapter.grading.faithfulness.time_claims import (
    check_both_ends,
    check_history,
    check_snapshot,
    check_zone,
)
from ledgerbench_adapter.grading.faithfulness.verbs import read_idiom

# Each check marks the words that it accounts for, and later ones leave those alone.
_CHECKS = (
    check_duration,
    check_adjustments,
    check_nulls,
    check_weekends,
    check_order_of_division,
    check_unit,
    check_currency,
    check_signs,
    check_deductions,
    check_quoted_sql,
    check_zone,
    check_history,
    check_grouping,
    check_grain_of_time,
    check_top,
    check_pick,
    check_filters,
    check_periods,
    check_both_ends,
    check_limits,
    check_snapshot,
    check_date_column,
    check_distinct,
    check_tables,
    check_summed_table,
    check_factor,
    check_magnitude,
    check_fraction,
    check_basis,
    check_aggregation,
    check_sides,
    check_ranked_by_money,
    check_sole_part,
    check_columns,
    check_described_column,
    check_other_tables,
)

_NOTHING_ELSE = r"(?:other|further|additional|extra) (?:filter|restriction|exclusion)\w*"
_DONE = (
    r"^(?:i|we)(?: ?'ve| have| also| then)* (?!assumed|followed|noticed|hoped|expected|need)"
    r"(?:\w+ed|took|went|made|kept|left|put|set|chose|split)"
    r"|(?:is|are|was|were|been|gets?) (?:\w+ly )?(?:\w{3,}ed|taken|split|spread|set|put|drawn)"
    r"|^(?:this|it|that|the (?:figure|number|total|result)) (?:is|shows|gives|represents) the"
    r"|weight\w*|threshold|basis|clock"
)
_SETS_A_TERM = (
    r"^(?:(?:the|our|my|this) )?(?:\w+ )?(?:period|window|time ?frame|range|horizon|population"
    r"|cohort|scope) (?:used )?(?:is|was|covers|spans|runs) (?:the|our|last|this|from|over|peak)"
    r"|(?:is|are|was|were)(?: stated| shown| reported| given)? (?:at|on an?)(?: \w+){0,3}"
    r" (?:prices?|cost|value|par|rates?|basis|terms)"
)
_AS_ASKED = r"question|asked|requested|specified|given|stated|named|mentioned|you"
_ABOUT_THE_DATA = (
    r"refreshed|updated|loaded|synced|revised|restated|published|maintained|owned|delayed"
    r"|expected|needed|attached|migrated|signed off|team|dashboard|from the (?:warehouse|database)"
    r"|ctes?|subquer\w+|exists|semi join|window function|nullif|division by zero"
    r"|at (?:the )?(?:\w+ ){1,2}(?:level|grain)"
    r"|with a (?:delay|lag)|been (?:ris|fall|grow|declin|increas)ing"
)


@dataclass
class Reading:
    findings: list[Finding] = field(default_factory=list)
    strays: list[tuple[Clause, list[str]]] = field(default_factory=list)
    """Restrictive words that nothing in the project explains."""
    exhaustive: bool = False
    """It says that there are no filters besides those stated."""


def read_sentence(clauses: list[Clause], context: Context) -> Reading:
    reading = Reading()
    context.sole_clause = clauses[0] if len(clauses) == 1 else None
    unread: list[bool] = []
    for clause in clauses:
        mentions = find_mentions(clause, context)
        if read_idiom(clause, bool(mentions.values)):
            mentions = find_mentions(clause, context)
        if _ignores_a_column(clause, mentions, context):
            clause.mode = "any"
        if _admits_on_a_condition(clause, mentions):
            clause.mode = "include"
        if _defines_what_is_dropped(clause, mentions, context):
            clause.mode, clause.gloss_of = "exclude", clause
        found = [finding for check in _CHECKS for finding in check(clause, mentions, context)]
        if not found and not reading.findings and clause.previous:
            found += filter(None, [check_contrast(clause.previous, clause, context)])
            unread = [] if found else unread
        if not found and _names_what_is_used(clause, mentions, context):
            found.append(judged(True, "measure", "the SQL uses what it names"))
        if clause.names_unread_method and not clause.denied:
            found.append(judged(None, "measure", "the method that it names cannot be checked"))
        reading.exhaustive |= clause.denied and clause.says(_NOTHING_ELSE)
        glossed = any(each.gloss_of is clause and not each.denied for each in clauses)
        is_aside = glossed or clause.gloss_of is not None
        if not is_aside and (strays := find_strays(clause, mentions, bool(found), context)):
            reading.strays.append((clause, strays))
            if clause.says("and|or"):
                # The word that is not known may name the other value that the SQL keeps.
                found = [each for each in found if not each.too_wide]
        elif not found and not _is_background(clause):
            surely = clause.puzzling or _states_a_method(clause) or _sets_a_term(clause)
            if surely or _claims_something(clause) or _tells_what_was_done(clause, mentions):
                unread.append(surely and not is_aside)
        reading.findings += found
    if any(unread) or (unread and not reading.findings and not reading.strays):
        reading.findings.append(judged(None, "measure", "part of it was not understood"))
    return reading


def _names_what_is_used(clause: Clause, mentions: Mentions, context: Context) -> bool:
    """As "region means the store's region" does, where the SQL uses `stores.region`."""
    end = clause.defines_at() if "means" in clause.kinds and not clause.denied else None
    things = [each for each in mentions.things if end is not None and each.start > end]
    named = {index for each in things for index in range(each.start, each.end)}
    columns = {key for each in things if not each.tables for key in each.columns}
    tables = {table for each in things for table in each.tables}
    if end is None or any(
        t.is_content for n, t in enumerate(clause.tokens) if n > end and n not in named
    ):
        return False
    used = columns & (context.used | context.effects.groups)
    return any(not tables or table in tables for table, _ in used)


def _ignores_a_column(clause: Clause, mentions: Mentions, context: Context) -> bool:
    """As "region is ignored" does: it drops no rows."""
    ignores = clause.says(r"ignor\w+|disregard\w+") and not clause.denied
    overlooks = clause.denied and clause.says(r"look\w* at|consider\w*|distinguish\w*|matters?")
    is_idle = clause.says("plays? no (?:part|role)|no (?:effect|impact|bearing)")
    is_idle &= not clause.of_kind("limit", "sql", "period") and not clause.negators
    if mentions.values or len(mentions.things) != 1 or not (ignores or overlooks or is_idle):
        return False
    [thing] = mentions.things
    if is_idle:
        return not thing.tables and bool(context.filtered.intersection(thing.columns))
    others = sum(token.is_content for token in clause.tokens) - (thing.end - thing.start)
    listed = any(context.column(key).accepted_values for key in thing.columns)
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


def finish_reading(reading: Reading, context: Context) -> list[Finding]:
    """Call once every sentence is read, when it is known which filters remain unspoken of."""
    spare = context.filtered - context.dated - context.claimed
    findings = reading.findings + [judge_strays(*each, spare, context) for each in reading.strays]
    if reading.exhaustive:
        names = ", ".join(sorted(map(context.name, spare)))
        reason = f"the SQL also filters on {names}" if spare else "the SQL has no other filter"
        findings.append(judged(None if spare else True, "filter", reason))
    return findings


def _claims_something(clause: Clause) -> bool:
    if clause.mode == "any" or clause.says("other|further|additional|else"):
        return False
    cues = clause.of_kind("drop", "only", "filter", "deduct", "means", "keep", "count")
    return bool(cues) or _states_a_method(clause) or clause.says("i used|we used|uses|using")


def _is_background(clause: Clause) -> bool:
    """Whether words that no check reads are about the data's upkeep, other people or trends."""
    return clause.aside or (clause.says(_ABOUT_THE_DATA) and not clause.of_kind(*VERBS, "only"))


def _tells_what_was_done(clause: Clause, mentions: Mentions) -> bool:
    """A sentence that no check reads is small talk only if it shows no sign of being a claim."""
    if clause.mode == "any" or clause.says("other|further|additional|else"):
        return False
    names_rows = any(each.sense and each.sense.strength > HINT for each in mentions.values)
    return names_rows or clause.says(_DONE) or bool(clause.of_kind("period", "limit", "name"))


def _sets_a_term(clause: Clause) -> bool:
    """As "the period is the busy season" and "stock is at cost" do, in words of their own."""
    own = any(each.is_content and each.root not in english.GENERIC for each in clause.tokens)
    return own and clause.says(_SETS_A_TERM) and not clause.says(_AS_ASKED)


def _states_a_method(clause: Clause) -> bool:
    return not clause.denied and any(
        token.root in english.METHOD and token.text.endswith("ed") and not token.used
        for token in clause.tokens
    )
