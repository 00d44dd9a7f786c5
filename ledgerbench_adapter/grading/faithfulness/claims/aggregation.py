"""Claims about how values are aggregated: a sum, a mean, a median, a weighting."""

from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.claims.column import is_amount
from ledgerbench_adapter.grading.faithfulness.claims.ratio import check_ratio
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import ancestors
from ledgerbench_adapter.sql.effects import Measure

_FUNCTIONS = {
    "median": "median|middle (?:value|one|figure)|^middle$|50th percentile|p50"
    r"|half(?: \w+){1,6} (?:than|above|below) (?:this|it|that)$",
    "avg": "(?<!\\bi )(?<!\\bwe )(?<!\\bto )mean|averaged?|averages|averaging|avg",
    "max": "maximum|max|(?:largest|highest|biggest) single|peak"
    "|(?<=s the )(?:largest|longest|highest|biggest)",
    "min": "minimum|min|(?:smallest|lowest) single|(?<=s the )(?:smallest|shortest|lowest)",
    "sum": "(?:(?<=is the )|(?<=it's the )|(?<=report the )|(?<=took the )|(?<=shows the )"
    "|(?<=gives the )|(?<=reports the ))total|total(?= (?:\\w+ )?(?:amount|value)(?! of))"
    r"|^total(?= \w+ (?:across|over|of|for|from) (?:all|every))"
    "|sum|sums|summed|summing|added(?: \\w+){0,5} (?:up|together)|totall?ed|adds? up",
    "count": "(?:a|the|is) count of|number of|counts? (?:of )?rows|row count"
    "|(?:headcount|tally) of|(?<=is )how many",
}
_WEIGHTS = (
    "weight(?:ed|ing)|unweighted|(?:equal|same) weight"
    "|simple (?:average|mean)|more weight|weigh more"
)
_ACROSS_TIME = r"(?:across|over|of)(?: \w+){0,3} (?:days|months|snapshots)"
_IN_TWO_STEPS = (
    r"(?:averaged|summed|totall?ed)(?: (?:by|per|within|for each)(?: \w+){1,2})? first"
    r"|averages? of (?:the )?(?:\w+ )?averages"
)
_A_BOUND = r"as (?:the|a) (?:minimum|maximum)(?! of)|a (?:minimum|maximum) of"
_BY_COUNT = "(?:count|logo) based|by count|by headcount"
_BY_VALUE = "(?:value|dollar|revenue|amount) based|by (?:dollar )?value"
_MONEY = r"(?:total|sum of(?: the)?)(?: \w+)? (?:amounts?(?! of)|value|dollars|euros|money)"


def check_aggregation(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    measures = context.measures
    if not measures or (clause.mode in ("exclude", "include") and clause.of_kind("drop", "keep")):
        return
    reason = f"the SQL takes {', '.join(dict.fromkeys(map(str, measures[:3])))}"
    named = {name: found[0] for name, words in _FUNCTIONS.items() if (found := clause.find(words))}
    in_names = [each for each in mentions.things if context.measured.intersection(each.columns)]
    for function, index in named.items():
        is_taken = clause.tokens[index].used or any(e.start <= index < e.end for e in in_names)
        if is_taken or clause.word(index - 1) == "to" or clause.says("exchange|fx"):
            continue
        if _is_claimed(function, named, clause, mentions, context):
            after = (each for each in mentions.things if each.start > index and not each.tables)
            amount = any(is_amount(key, context) for each in after for key in each.columns)
            amount |= clause.says(_MONEY) or _sums_its_subject(index, clause, mentions, context)
            holds = _aggregates_by(function, clause.negated_at(index), amount, clause, measures)
            yield judged(holds, "aggregation", reason, measures[0])
    if clause.says(r"(?!50)\d\dth percentile|p(?!50)\d\d") and not clause.denied:
        ranked = any("quantile" in f or "percentile" in f for m in measures for f in m.functions)
        yield judged(None if ranked else False, "aggregation", reason, measures[0])
    if clause.says(_IN_TWO_STEPS):
        nested = any(len(each.functions) > 1 or each.unique_on for each in measures)
        if "avg" in measures[0].functions:
            yield judged(nested != clause.denied, "aggregation", reason, measures[0])
    yield from _check_weights(clause, mentions, reason, context)
    yield from check_ratio(clause, mentions, context)


def _sums_its_subject(index: int, clause: Clause, mentions: Mentions, context: Context) -> bool:
    """As "quantities are summed" does."""
    return clause.word(index - 1) in english.AUXILIARIES and any(
        is_amount(key, context)
        for each in mentions.things
        if each.end == index - 1 and not each.tables
        for key in each.columns
    )


def _check_weights(
    clause: Clause, mentions: Mentions, reason: str, context: Context
) -> Iterator[Finding]:
    for start in clause.find(_WEIGHTS)[:1]:
        is_negated = clause.negated_at(start) or clause.says("equally|equal weighting")
        claimed = clause.word(start).startswith(("weigh", "more")) and not is_negated
        if is_negated:
            clause.use(start, len(clause.tokens))
        products = [len(each.columns) > 1 for each in context.measures if each.role == "numerator"]
        holds = bool(products) if claimed else not any(products)
        if not claimed and not clause.denied and _weighs_finer_rows(clause, mentions, context):
            holds = False
        yield judged(holds, "aggregation", reason, context.measures[0])


def _weighs_finer_rows(clause: Clause, mentions: Mentions, context: Context) -> bool:
    """A mean over visits does not give "each patient" the same weight."""
    measure = context.measures[0]
    if len(context.measures) > 1 or list(measure.functions) != ["avg"] or measure.unique_on:
        return False
    parents = ancestors(context.project, frozenset(measure.own_relations)) - measure.own_relations
    return (
        any(
            thing.tables and parents.issuperset(thing.tables)
            for thing in mentions.things
            if thing.start == 1 and clause.word(0) in ("each", "every")
            if clause.word(thing.end) in ("has", "is", "gets", "carries", "counts")
        )
        and len(measure.reads) == 1
    )


def check_basis(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    """As in "count-based" and "by value", which say whether rows or amounts are added up."""
    starts = clause.find(f"{_BY_COUNT}|{_BY_VALUE}")
    kinds = {each.counts for each in context.measures}
    if starts and len(kinds) == 1 and not clause.says("weight\\w*|rank\\w*|sort\\w*"):
        claims_count = clause.says(_BY_COUNT) != clause.negated_at(starts[0])
        clause.use(starts[0], starts[0] + 2)
        measure = context.measures[0]
        yield judged(
            claims_count == measure.counts, "aggregation", f"the SQL takes {measure}", measure
        )


def _is_claimed(
    function: str, named: dict[str, int], clause: Clause, mentions: Mentions, context: Context
) -> bool:
    negated = clause.negated_at(named[function])
    if negated and (clause.says("weighted") or (function == "avg" and clause.says("of"))):
        return False
    if function in ("min", "max") and clause.says(_A_BOUND):
        return False
    if function == "avg":
        return negated or "median" not in named
    if function != "count" or any(each.counts for each in context.measures):
        return True
    # The number of seats is a sum, but the number of the table's own rows is not.
    own = {table for each in context.measures for table in each.own_relations}
    start = named[function] + 2
    for value in mentions.values:
        start = value.end if value.start == start else start
    counted = [each for each in mentions.things if each.start in (named[function] + 2, start)]
    is_money = bool(context.measured) and all(
        context.column(key).data_type.lower().startswith(("decimal", "numeric"))
        and not {"qty", "quantity", "count", "cnt", "num", "fte"}.intersection(key[1].split("_"))
        for key in context.measured
    )
    is_stated = is_money and clause.says(r"^(?:this|it|the \w+) is")
    return len(named) == 1 and any(
        own.intersection(each.tables) or (is_stated and each.tables) for each in counted
    )


def _aggregates_by(
    function: str, negated: bool, names_amount: bool, clause: Clause, measures: tuple[Measure, ...]
) -> bool | None:
    used = {name for each in measures for name in each.functions}
    used |= {"avg" for each in measures if each.role} | {"count" for e in measures if e.counts}
    used |= {"max" if pick.greatest else "min" for each in measures for pick in each.filters.picks}
    if not used:
        return None
    if (
        function == "count"
        and len(measures) == 1
        and "avg" in used
        and clause.says("divided|over|÷")
    ):
        return not negated
    if function == "count" and not negated and clause.says("row count|counts? (?:of )?rows"):
        return any(each.counts and not each.distinct for each in measures)
    if function == "sum" and negated and clause.says("across|over|days?|daily|snapshots?|months?"):
        one_day = any(b.first and b.first == b.last for each in measures for b in each.bounds)
        return one_day or used != {"sum"}
    if function == "avg" and not negated and clause.says(_ACROSS_TIME):
        bounds = [b for each in measures for b in each.bounds]
        if bounds and all(b.first and b.first == b.last for b in bounds):
            return False
    if function == "sum" and not negated:
        is_mean = "avg" in used and clause.says("divided|over|per")
        # A total of rows is a count, but a total of an amount is not.
        tallies = all(each.counts for each in measures) and not names_amount
        return "sum" in used or is_mean or tallies
    return (function in used) != negated
