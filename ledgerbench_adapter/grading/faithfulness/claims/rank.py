"""Claims that rows are ranked, or that only the first or last of them are kept."""

from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.claims.period_fit import SNAPSHOT
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.language.numbers import SMALL_NUMBERS
from ledgerbench_adapter.sql.effects.filters import is_temporal
from ledgerbench_adapter.sql.effects.terms import Term

_LAST = "latest|most recent|newest"
_FIRST = "earliest|oldest|(?:(?<='s )|(?<=their )|(?<=only the ))first"
_PER_OWNER = r"per|each|their|\w+'s"
_TOP = rf"top(?: (?:\d{{1,6}}|{'|'.join(SMALL_NUMBERS)}))|(?<=only the )top"
_MONEY = "revenue|sales|spend|spending|turnover|value|amount"


def check_pick(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """As in "each member's latest plan". A snapshot has a check of its own."""
    starts = clause.find(f"{_LAST}|{_FIRST}")
    if not starts or clause.tokens[starts[0]].used or clause.find(SNAPSHOT):
        return
    start, last = starts[0], starts[0] in clause.find(_LAST)
    if any(each.start <= start < each.end for each in mentions.values + mentions.things):
        return
    picks = [pick for each in context.measures for pick in each.filters.picks]
    picks = [each for each in picks if is_temporal(context.column(each.field.key))]
    end = start + 2 + (clause.word(start) == "most")
    if picks and not clause.denied:
        pick = min(picks, key=lambda each: each.greatest != last)
        clause.use(start, end - (end - 1 in {each.start for each in mentions.values}))
        taken = f"{'last' if pick.greatest else 'first'} {context.name(pick.field.key)}"
        yield judged(pick.greatest == last, "filter", f"the SQL takes the {taken}", pick.condition)
    elif picks:
        clause.use(start, end - 1)
    elif clause.mode == "only" and clause.says(_PER_OWNER) and _takes_every_row(context):
        clause.use(start, end)
        yield judged(False, "filter", "the SQL takes every row, not one of each")


def check_top(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    starts = clause.find(_TOP)
    if not starts or clause.denied or clause.mode == "exclude" or clause.says("%|percent"):
        return
    size = clause.word(starts[0] + 1)
    stated = int(size) if size.isdecimal() else SMALL_NUMBERS.get(size)
    cuts = _cuts(context)
    if stated is None and not cuts:
        return
    clause.use(
        starts[0], len(clause.tokens) if clause.says("returned|shown|listed") else starts[0] + 2
    )
    if cuts:
        kept = cuts[0].args[1].value
        holds = stated is None or kept == stated + (cuts[0].op == "lt")
        yield judged(holds, "filter", f"the SQL's limit is {kept}", cuts[0])
    else:
        yield judged(
            False if _takes_every_row(context) else None, "filter", "the SQL cuts off no ranking"
        )


def check_ranked_by_money(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    if clause.says(rf"rank\w* (?:by|on)(?: \w+){{0,2}} (?:{_MONEY})") and not clause.denied:
        counts = [each for each in context.measures if each.counts]
        if counts and len(counts) == len(context.measures) and not clause.says("number|count"):
            yield judged(False, "measure", f"the SQL takes {counts[0]}", counts[0])


def _cuts(context: Context) -> list[Term]:
    return [
        test
        for each in context.measures
        for test in each.conditions
        if test.op in ("eq", "lte", "lt") and test.args[0].op == "rank"
    ]


def _takes_every_row(context: Context) -> bool:
    """Whether nothing in the SQL could stand for a ranking: no window, subquery, flag or number."""
    for measure in context.measures:
        if measure.distinct or {"min", "max"}.intersection(measure.functions):
            return False
        if any(each.has("rank") or each.has("aggregate") for each in measure.conditions):
            return False
    marks = ("first", "last", "latest", "current", "rank", "seq", "number", "num", "new", "to")
    return not any(word in marks for _, name in context.filtered for word in name.split("_"))
