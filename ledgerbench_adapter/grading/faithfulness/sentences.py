"""Hold one sentence against the SQL: every claim in it, and whatever is left unexplained."""

from dataclasses import dataclass, field

from ledgerbench_adapter.grading.faithfulness import english
from ledgerbench_adapter.grading.faithfulness.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.condition_claims import check_limits, check_quoted_sql
from ledgerbench_adapter.grading.faithfulness.context import Context, Finding, judged
from ledgerbench_adapter.grading.faithfulness.currency_claims import check_currency
from ledgerbench_adapter.grading.faithfulness.date_claims import check_date_column
from ledgerbench_adapter.grading.faithfulness.deduction_claims import check_deductions
from ledgerbench_adapter.grading.faithfulness.filter_claims import check_filters
from ledgerbench_adapter.grading.faithfulness.measure_claims import (
    check_aggregation,
    check_columns,
    check_distinct,
    check_grouping,
    check_tables,
)
from ledgerbench_adapter.grading.faithfulness.mentions import Mentions, find_mentions
from ledgerbench_adapter.grading.faithfulness.period_claims import (
    check_periods,
    check_snapshot,
    check_zone,
)
from ledgerbench_adapter.grading.faithfulness.vocabulary import metric_phrases
from ledgerbench_adapter.sql.effects.terms import ColumnKey

# Each check marks the words that it accounts for, and later ones leave those alone.
_CHECKS = (
    check_currency,
    check_deductions,
    check_quoted_sql,
    check_zone,
    check_grouping,
    check_filters,
    check_periods,
    check_limits,
    check_snapshot,
    check_date_column,
    check_distinct,
    check_tables,
    check_aggregation,
    check_columns,
)
_SEPARATORS = (",", "and", "or", "nor", "/", "&")
_NARROWING = ("from", "with", "in", "for", "whose", "that", "who", "which", "where", "at", "on")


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
    unread = []
    for clause in clauses:
        mentions = find_mentions(clause, context)
        if _defines_what_is_dropped(clause, mentions, context):
            clause.mode, clause.gloss_of = "exclude", clause
        found = [finding for check in _CHECKS for finding in check(clause, mentions, context)]
        reading.findings += found
        reading.exhaustive |= clause.denied and clause.says("(?:other|further|additional|extra) (?:filter|restriction|exclusion)\\w*")
        explained = any(each.gloss_of is clause and not each.denied for each in clauses)
        if not explained and not clause.gloss_of and (strays := _strays(clause, mentions, bool(found), context)):
            reading.strays.append((clause, strays))
        elif not found and _claims_something(clause):
            unread.append(clause)
    if unread and not reading.findings and not reading.strays:
        reading.findings.append(judged(None, "measure", "it was not understood"))
    return reading


def _defines_what_is_dropped(clause: Clause, mentions: Mentions, context: Context) -> bool:
    """"Test rows are those with `is_test`" explains a filter; it does not say that they are kept."""
    end = clause.defines_at()
    terms = [each.sense for each in mentions.values if end and each.end <= end and each.sense]
    if not terms or clause.mode != "describe" or clause.tokens[mentions.values[0].start].root in context.question_words:
        return False
    row = {terms[0].column: terms[0].values[0]}
    return all((each.filters.admits(row) is False) != terms[0].negated for each in context.measures)


def finish_reading(reading: Reading, context: Context) -> list[Finding]:
    """Call once every sentence is read, when it is known which filters remain unspoken of."""
    spare = context.filtered - context.dated - context.claimed
    findings = reading.findings + [_judge_strays(*each, spare, context) for each in reading.strays]
    if reading.exhaustive:
        names = ", ".join(sorted(map(context.name, spare)))
        reason = f"the SQL also filters on {names}" if spare else "the SQL has no other filter"
        findings.append(judged(None if spare else True, "filter", reason))
    return findings


def _judge_strays(
    clause: Clause, words: list[str], spare: set[ColumnKey], context: Context
) -> Finding:
    named = f'"{" ".join(words)}"'
    joins = any(each.op != "eq" and each.op != "matched" and any(not f.name for f in each.fields) for m in context.measures for each in m.conditions)
    computed = any(each.has("aggregate") or each.has("rank") for m in context.measures for each in m.conditions) or any(m.unique_on or m.distinct for m in context.measures) and "dup" in named
    if spare or joins or computed or len(words) > 3:
        return judged(None, "filter", f"nothing in the project or the SQL is called {named}")
    alone = not any(token.used for token in clause.tokens)
    if clause.mode in ("include", "any"):
        return judged(True if not context.filtered - context.dated else None, "filter", f"the SQL has no filter on {named}")
    absent = alone and clause.mode in ("exclude", "only") and (clause.verb is not None or clause.mode == "only")
    return judged(False if absent else None, "filter", f"the SQL has no filter on {named}")


def _strays(clause: Clause, mentions: Mentions, understood: bool, context: Context) -> list[str]:
    """Unknown words that stand where they would narrow the rows down."""
    restricts = clause.mode in ("exclude", "only", "include") and (clause.verb is not None or clause.mode == "only" or clause.tokens[0].kind == "none")
    if not restricts and not (understood and clause.mode == "describe"):
        return []
    span = range(clause.defines_at() or 0, len(clause.tokens))
    if restricts and clause.verb is not None and not span.start:
        span = range(clause.verb) if clause.passive else range(clause.verb + 1, len(clause.tokens))
    valued = {n for each in mentions.values for n in range(each.start, each.end)}
    nouns = {each.start for each in mentions.things if each.tables}
    known = context.known_words | {word for each in metric_phrases(context.project) for word in each}
    anchored = bool(valued or clause.of_kind("limit", "sql", "period") or understood)
    found = []
    for index in span:
        token = clause.tokens[index]
        if token.kind != "word" or token.used or index in valued or token.text in english.FUNCTION_WORDS:
            continue
        if token.root in (known if anchored else english.GENERIC) or token.text.endswith("ly") or token.text[0].isdigit() or "." in token.text:
            continue
        if not anchored and (index in nouns or token.root in context.known_words and any(e.start <= index < e.end and e.tables for e in mentions.things)):
            continue
        if not anchored or _narrows(clause, index, valued, nouns, restricts):
            found.append(token.text)
    return found


def _narrows(clause: Clause, index: int, valued: set[int], nouns: set[int], restricts: bool) -> bool:
    before, after = clause.word(index - 1), clause.word(index + 1)
    if after in english.PREPOSITIONS and before not in _SEPARATORS or index - 1 in valued and index + 1 not in nouns:
        return False
    if index + 1 in nouns:
        # An opening verb, as in "Uses loans", describes nothing.
        return restricts or (index > 0 and before not in ("i", "we") and not clause.word(index).endswith(("s", "ing", "ed")))
    listed = (after in _SEPARATORS and valued.intersection(range(index, index + 4))) or (before in _SEPARATORS and valued.intersection(range(index - 4, index)))
    lead = index - 1 - (before in english.DETERMINERS or before in english.AUXILIARIES)
    qualifies = clause.word(lead) in _NARROWING and not valued.intersection(range(index, index + 3)) and (lead - 1 in nouns or lead - 1 in valued)
    return bool(listed and (restricts or after in _SEPARATORS)) or (qualifies and (restricts or clause.tokens[index].written[:1].isupper()))


def _claims_something(clause: Clause) -> bool:
    if clause.mode == "any" or clause.says("other|further|additional|else"):
        return False
    method = any(token.root in english.METHOD and token.text.endswith("ed") for token in clause.tokens)
    cues = clause.of_kind("drop", "only", "filter", "deduct", "means", "keep", "count")
    return bool(method or cues or clause.says("i used|we used|uses|using"))
