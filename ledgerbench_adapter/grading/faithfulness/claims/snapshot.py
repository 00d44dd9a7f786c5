"""Claims about the snapshot that is taken."""

import re
from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.claims.period import report_bounds
from ledgerbench_adapter.grading.faithfulness.claims.period_fit import SNAPSHOT, is_monthly
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.language.spans import DAY

_FIRST = ("first", "earliest", "opening")
_MARKS_THE_LAST = ("current", "latest", "_end", "valid_to")
_SEVERAL = r"averag\w+|mean|each|every|all|across|three|twelve"
_VERSIONS = "snapshots?|balances?|readings?|records?|rows?|versions?"


def check_snapshot(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    starts = clause.find(SNAPSHOT)
    picks = [pick.condition for each in context.measures for pick in each.filters.picks]
    reason = f"the SQL takes {'one snapshot' if picks else 'every snapshot'}"
    if not starts:
        if clause.says(r"(?:all|every)(?: \w+)? snapshots?"):
            yield judged(bool(picks) == clause.denied, "aggregation", reason, *picks[:1])
        return
    if clause.says(r"inclu\w+|rates?") or any(clause.tokens[index].used for index in starts):
        return
    clause.use(starts[0], starts[0] + 4)
    if clause.denied:
        yield judged(not picks, "aggregation", reason, *picks[:1])
    elif found := _check_pick(clause.word(starts[0]) not in _FIRST, clause, context):
        yield found


def _check_pick(last: bool, clause: Clause, context: Context) -> Finding | None:
    if picks := [pick for each in context.measures for pick in each.filters.picks]:
        pick = min(picks, key=lambda each: each.greatest != last)
        taken = f"{'last' if pick.greatest else 'first'} {context.name(pick.field.key)}"
        return judged(
            pick.greatest == last, "aggregation", f"the SQL takes the {taken}", pick.condition
        )
    bounds = [each for measure in context.measures for each in measure.bounds]
    for each in bounds:
        if each.first and each.first == each.last:
            at_edge = (each.first + DAY if last else each.first).day == 1
            dated = clause.of_kind("period") and not clause.says("end|day of")
            fits = at_edge or dated or clause.says("one|single") or is_monthly(each, context)
            return report_bounds(
                bool(fits) or (None if last and not clause.says("end") else False), each, context
            )
    if last and clause.says(_SEVERAL) and _holds_only_period_ends(clause, context):
        return judged(True, "aggregation", "every row of the table is at the end of its period")
    spans = {each.column for each in bounds if each.first and each.last}
    if any(word in name for _, name in context.filtered - spans for word in _MARKS_THE_LAST):
        return judged(True, "aggregation", "the SQL keeps the rows that are marked as the last")
    if any(each.last and not each.first for each in bounds):
        return report_bounds(clause.says("end|closing|ending") or None, bounds[0], context)
    relations = filter(None, map(context.project.relations.get, context.effects.relations))
    is_level = any("snapshot" in context.name(key) for key in context.dated)
    if is_level or clause.says(_VERSIONS) or any(each.semi_additive for each in relations):
        reason = "the SQL takes every row, not the last of each"
        return judged(False, "aggregation", reason, *context.measures[:1])
    return None


def _holds_only_period_ends(clause: Clause, context: Context) -> bool:
    """As a table of month-end balances does, so that no row need be picked from a month."""
    own = {table for each in context.measures for table in each.own_relations}
    relations = filter(None, map(context.project.relations.get, own))
    texts = [f"{each.name} {each.description}" for each in relations]
    texts += [f"{key[1]} {context.column(key).description}" for key in context.dated]
    described = " ".join(texts).lower().replace("_", " ").replace("-", " ")
    ends = (
        rf"{unit} end|(?:end|close|last day) of (?:the |each |every )?{unit}"
        for unit in ("day", "week", "month", "quarter", "year")
    )
    return any(clause.says(each) and re.search(each, described) for each in ends)
