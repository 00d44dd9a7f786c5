"""Hold one sentence against the SQL: every claim in it, and whatever is left unexplained."""

from dataclasses import dataclass, field

from ledgerbench_adapter.grading.faithfulness.claims.column import (
    check_defined_as_a_column,
)
from ledgerbench_adapter.grading.faithfulness.claims.contrast import check_contrast
from ledgerbench_adapter.grading.faithfulness.claims.count import note_examples
from ledgerbench_adapter.grading.faithfulness.claims.leftovers import (
    check_unread_parts,
    judge_condition,
    unread_condition,
)
from ledgerbench_adapter.grading.faithfulness.claims.order import CHECKS
from ledgerbench_adapter.grading.faithfulness.claims.strays import find_strays, judge_strays
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.doubts import without_weak_contradictions
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.modes import settle
from ledgerbench_adapter.grading.faithfulness.small_talk import may_claim, surely_claims
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause

_NOTHING_ELSE = r"(?:other|further|additional|extra) (?:filter|restriction|exclusion)\w*"


@dataclass
class Reading:
    findings: list[Finding] = field(default_factory=list)
    strays: list[tuple[Clause, list[str]]] = field(default_factory=list)
    """Restrictive words that nothing in the project explains."""
    waived: list[str] = field(default_factory=list)
    """Unread words for something that is said to drop no rows."""
    exhaustive: bool = False
    """It says that there are no filters besides those stated."""


def read_sentence(clauses: list[Clause], context: Context) -> Reading:
    reading = Reading()
    context.sole_clause = clauses[0] if len(clauses) == 1 else None
    unread: list[bool] = []
    for clause in clauses:
        mentions = settle(clause, context)
        note_examples(clause, mentions)
        found = [finding for check in CHECKS for finding in check(clause, mentions, context)]
        found = without_weak_contradictions(found, clause, mentions)
        is_first = not found and not reading.findings
        if is_first and (contrast := check_contrast(clause, context)):
            found, unread = [contrast], []
        if not found and (defined := check_defined_as_a_column(clause, mentions, context)):
            found = [defined]
        if clause.names_unread_method and not clause.denied:
            found.append(judged(None, "measure", "the method that it names cannot be checked"))
        reading.exhaustive |= clause.denied and clause.says(_NOTHING_ELSE)
        reading.waived += unread_condition(clause, found, context)
        glossed = any(each.gloss_of is clause and not each.denied for each in clauses)
        is_aside = glossed or clause.gloss_of is not None
        if not is_aside and (strays := find_strays(clause, mentions, bool(found), context)):
            reading.strays.append((clause, strays))
            if clause.says("and|or"):
                # The word that is not known may name the other value that the SQL keeps.
                found = [each for each in found if not each.too_wide]
        elif not found and ((surely := surely_claims(clause)) or may_claim(clause, mentions)):
            unread.append(surely and not is_aside)
        elif found and all(each.status == "supported" for each in found):
            found += filter(None, [check_unread_parts(clause, mentions, context)])
        clause.topics = frozenset(each.topic for each in found if each.status == "supported")
        reading.findings += found
    if any(unread) or (unread and not reading.findings and not reading.strays):
        reading.findings.append(judged(None, "measure", "part of it was not understood"))
    return reading


def finish_reading(reading: Reading, context: Context) -> list[Finding]:
    """Call once every sentence is read, when it is known which filters remain unspoken of."""
    spare = context.filtered - context.dated - context.claimed
    findings = reading.findings + [judge_strays(*each, spare, context) for each in reading.strays]
    names = ", ".join(sorted(map(context.name, spare)))
    if reading.waived and spare:
        findings.append(judge_condition(reading.waived, names))
    if reading.exhaustive:
        reason = f"the SQL also filters on {names}" if spare else "the SQL has no other filter"
        findings.append(judged(None if spare else True, "filter", reason))
    return findings
