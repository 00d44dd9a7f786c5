"""Claims about which version of a type 2 history is taken."""

from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.sql.effects.filters import is_temporal

_AT_THE_TIME = (
    r"at (?:the|that) time|point in time|in (?:effect|force)|(?:valid|held|had|applied) "
    r"(?:on|at|when)"
    r"|as_?\s?of (?:the|each)(?: \S+){1,3} date|(?:on|at) the (?:day|date|moment) "
    r"(?:of|the|they|it)|at (?:\w+ing|\w+tion|sign ?up|purchase|sale)$"
)


_EVER = "ever|at (?:some|any) (?:point|time)|past (?:or|and) present"
_FORMER = r"former(?:ly)?|previously|used to|(?:have|has|had) since|no longer"


def check_history(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """Is a history joined as it was at the time of each row, or as it is now?"""
    relations = (context.project.relations.get(each) for each in context.effects.relations)
    starts = {(each.id, each.history.valid_from) for each in relations if each and each.history}
    if starts and clause.says(_EVER) and not clause.denied:
        yield _check_ever(clause, mentions, {table for table, _ in starts}, context)
        return
    if starts and clause.mode == "include" and clause.says(_FORMER):
        tables = {table for table, _ in starts}
        if any(each.sense and each.sense.column[0] in tables for each in mentions.values):
            yield _check_ever(clause, mentions, tables, context)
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
