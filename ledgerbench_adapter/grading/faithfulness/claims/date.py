"""Claims about which date puts a row in the period."""

from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.claims.row_sets import measures_meant
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.date_names import dates_named
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content
from ledgerbench_adapter.language.roots import root_set, roots
from ledgerbench_adapter.sql.effects.filters import is_temporal
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_IDLE = r"(?:plays? no (?:part|role)|no (?:effect|bearing)|ignored|irrelevant|disregarded)"
_IGNORES = r"(?:ignored?|disregard(?:ed)?) the \w+ date"
_GENERAL_EVENTS = root_set("issued created made raised recorded")


def check_date_column(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    if clause.says("(?:exchange |fx )rates?|converted|date's rate") and not clause.of_kind("zone"):
        return
    stated = dates_named(clause, mentions, context)
    if stated is None:
        return
    columns, firm = stated
    subject = next((set(each.tables) for each in mentions.things if each.tables), set())
    measures = measures_meant(clause, mentions.tables if clause.says("and") else subject, context)
    if not any(each.bounds for each in measures):
        measures = list(context.measures)
    bounds = [each for measure in measures for each in measure.bounds]
    used = [each.column for each in bounds]
    used += [pick.field.key for each in measures for pick in each.filters.picks]
    used += [key for key in context.effects.groups if is_temporal(context.column(key))]
    evidence = bounds[0].tests[0] if bounds else None
    reason = f"the SQL's period is on {context.name(used[0])}" if used else "the SQL sets no period"
    if not columns:
        if firm and not clause.denied:
            yield judged(None, "date_column", f"no column fits the date that it names; {reason}")
        return
    tested = {key for each in measures for key in each.filters.columns}
    holds = any(_same_event(one, other, context) for one in columns for other in used)
    holds = holds or _can_only_mean(used, columns, subject, mentions, context)
    if clause.is_contrast and clause.previous and clause.previous.dates and len(set(used)) == 1:
        # The one date in use is the one just named, however loosely these words fit it too.
        yield judged(True, "date_column", reason, evidence)
    elif clause.denied or clause.mode == "any" or _is_set_aside(clause):
        exact = all(any(_same_event(one, other, context) for one in columns) for other in used)
        yield judged(not (used and exact), "date_column", reason, evidence)
    elif holds:
        clause.dates = all(any(_same_event(one, e, context) for e in used) for one in columns)
        yield judged(True, "date_column", reason, evidence)
    elif (
        set(columns) & (context.measured | tested | _joined(context))
        and not clause.of_kind("period")
        and not clause.says("period|month|quarter|year|dated|by|based")
    ):
        yield judged(True, "date_column", f"the SQL uses {context.name(columns[0])}")
    elif used or firm:
        yield judged(
            False if used or not context.filtered else None, "date_column", reason, evidence
        )


def _can_only_mean(
    used: list[ColumnKey],
    columns: list[ColumnKey],
    subject: set[str],
    mentions: Mentions,
    context: Context,
) -> bool:
    """ "When the credits were issued" is their one date, though invoices have an `issued_on`."""
    if any(table in mentions.tables for table, _ in columns) or any(
        e.columns for e in mentions.things if set(e.columns) & set(columns)
    ):
        return False
    own = context.dates_of(subject)
    is_general = all(_GENERAL_EVENTS.intersection(content(name)) for _, name in columns)
    return is_general and len(own) == 1 and own[0] in used


def _is_set_aside(clause: Clause) -> bool:
    is_idle = clause.says(rf"dates?(?: is| are| was| has| have)? {_IDLE}|{_IGNORES}")
    return is_idle and not clause.filters


def _joined(context: Context) -> set[ColumnKey]:
    return {field.key for each in context.effects.links for field in each.fields}


def _same_event(one: ColumnKey, other: ColumnKey, context: Context) -> bool:
    """`booked_at` and `booking_date` are one event, on whichever table."""
    if one == other:
        return True
    events = [set(roots(key[1])) - english.DATE_WORDS for key in (one, other)]
    if one[0] != other[0]:
        specific = events[0] & (context.nouns(one[0]) | context.nouns(other[0]))
        joined = {one, other} <= _joined(context) or one[0] not in context.effects.relations
        return events[0] == events[1] and bool(specific or joined)
    refers = any(
        a[1] in context.column(b).description and "day of" in context.column(b).description.lower()
        for a, b in ((one, other), (other, one))
    )
    return events[0] == events[1] or refers
