"""Claims about the time zone, the snapshot that is taken, and the version of a history."""

import re
from collections.abc import Iterator
from datetime import timedelta

from ledgerbench_adapter.grading.faithfulness.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.context import Context, Finding, judged
from ledgerbench_adapter.grading.faithfulness.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.period_claims import report_bounds
from ledgerbench_adapter.grading.faithfulness.period_fit import SNAPSHOT, is_monthly
from ledgerbench_adapter.sql.effects.bounds import Bounds
from ledgerbench_adapter.sql.effects.filters import is_temporal

_DAY = timedelta(1)
_FIRST = ("first", "earliest", "opening")
_MARKS_THE_LAST = ("current", "latest", "_end", "valid_to")
_BOTH_ENDS = (
    r"both (?:ends|end ?points|end dates|dates|bounds|boundary dates)|end ?points"
    r"|(?:start and end|first and last) (?:dates|days?)"
)
_SEVERAL = r"averag\w+|mean|each|every|all|across|three|twelve"
_EVER = "ever|at (?:some|any) (?:point|time)|past (?:or|and) present"
_VERSIONS = "snapshots?|balances?|readings?|records?|rows?|versions?"
_AT_THE_TIME = (
    r"at (?:the|that) time|point in time|in (?:effect|force)|(?:valid|held|had|applied) "
    r"(?:on|at|when)"
    r"|as_?\s?of (?:the|each)(?: \S+){1,3} date|(?:on|at) the (?:day|date|moment) "
    r"(?:of|the|they|it)|at (?:\w+ing|\w+tion|sign ?up|purchase|sale)$"
)


def check_zone(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    zones = clause.of_kind("zone")
    if not zones:
        return
    for each in clause.find(r"conver\w+"):
        clause.use(each, each + 1)
    # In "from UTC to Eastern time", the claim is about the last zone that is not UTC.
    named = [index for index in zones if clause.tokens[index].value] or zones
    index = ([each for each in named if clause.tokens[each].value != "utc"] or named)[-1]
    place: str = clause.tokens[index].value
    if place == "utc" and len(zones) == 1 and clause.says("(?<!as )stored|recorded|logged"):
        return
    bounds = [each for measure in context.measures for each in measure.bounds]
    used = next((each.zone for each in bounds if each.zone), None) or context.effects.zone
    negated = clause.negated_at(index)
    holds: bool | None
    if not used and any(each.shifted for each in bounds):
        holds = None
    elif place == "utc":
        holds = bool(used) == (clause.says("from utc") and not clause.denied)
        negated &= not clause.says(r"conver\w+") or clause.says("to utc")
    elif used:
        holds = not place or any(each in used.lower() for each in place.split())
    else:
        holds = False if negated else _is_stored_in(place, bounds, context)
    reason = f"the SQL converts times to {used}" if used else "the SQL names no time zone"
    evidence = bounds[0].tests[0] if bounds else None
    yield judged(None if holds is None else holds != negated, "period", reason, evidence)


def _is_stored_in(place: str, bounds: list[Bounds], context: Context) -> bool | None:
    """None for a plain date, which may have been converted upstream."""
    columns = [context.column(each.column) for each in bounds]
    text = " ".join(f"{each.name} {each.description}" for each in columns).lower().replace(" ", "_")
    if any(each in text for each in ("local", *place.split())):
        return True
    plain = columns and all(each.data_type.lower() == "date" for each in columns)
    return None if plain and "utc" not in text else False


def check_both_ends(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    """ "Both end dates are included" is false where the last day is cut off at midnight."""
    if not clause.says(_BOTH_ENDS) or clause.denied or clause.of_kind("period", "limit", "drop"):
        return
    closed = [b for each in context.measures for b in each.bounds if b.first and b.last]
    if closed and (clause.mode == "include" or clause.says("inclusive")):
        clause.use(0, len(clause.tokens))
        yield report_bounds(not any(each.cut for each in closed), closed[0], context)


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
            at_edge = (each.first + _DAY if last else each.first).day == 1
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


def check_history(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """Is a history joined as it was at the time of each row, or as it is now?"""
    relations = (context.project.relations.get(each) for each in context.effects.relations)
    starts = {(each.id, each.history.valid_from) for each in relations if each and each.history}
    if starts and clause.says(_EVER) and not clause.denied:
        yield _check_ever(clause, mentions, {table for table, _ in starts}, context)
        return
    then = clause.find(_AT_THE_TIME)
    now = clause.find("current|currently|today|today's|now|present")
    if not starts or not (then or now) or clause.of_kind("period", "sql"):
        return
    conditions = [*context.effects.links, *(t for m in context.measures for t in m.conditions)]
    joins = [
        each
        for each in conditions
        if len({field.read for field in each.fields}) > 1
        and starts.intersection(field.key for field in each.value_fields())
    ]
    if not any("current" in name for _, name in context.filtered):
        bounds = (each for measure in context.measures for each in measure.bounds)
        joins += [each.tests[0] for each in bounds if each.column in starts and not each.first]
    if not then and not joins:
        return
    claims_then = bool(then) != (clause.denied or clause.negated_at((then or now)[0]))
    mentions.values[:] = [each for each in mentions.values if each.start not in now]
    for token in clause.tokens[then[0] :] if then else ():
        token.used = True
    reason = f"the SQL {'joins' if joins else 'does not join'} the history at each row's own date"
    yield judged(claims_then == bool(joins), "period", reason, *joins[:1])


def _check_ever(clause: Clause, mentions: Mentions, tables: set[str], context: Context) -> Finding:
    """ "Was ever on the plan" is false where the SQL chooses among a history's versions."""
    said = clause.find("ever|some|point|past|present|current|currently|now")
    mentions.values[:] = [each for each in mentions.values if each.start not in said]
    for index in said:
        clause.use(index, index + 1)
    picked = {pick.field.key for each in context.measures for pick in each.filters.picks}
    chosen = sorted(
        key
        for key in context.filtered | picked
        if key[0] in tables and ("current" in key[1] or is_temporal(context.column(key)))
    )
    if not chosen:
        return judged(True, "period", "the SQL takes every version of the history")
    is_bounded = "period" in clause.kinds or clause.says("during|period|year|quarter|month")
    reason = f"the SQL chooses versions by {context.name(chosen[0])}"
    return judged(None if is_bounded else False, "period", reason)
