"""Claims about what is measured: the table, the column, the aggregation and the grouping."""

from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.column_claims import is_amount
from ledgerbench_adapter.grading.faithfulness.context import Context, Finding, judged
from ledgerbench_adapter.grading.faithfulness.count_claims import counts_such
from ledgerbench_adapter.grading.faithfulness.mentions import Mention, Mentions
from ledgerbench_adapter.grading.faithfulness.senses import content
from ledgerbench_adapter.grading.faithfulness.vocabulary import is_identifier
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.filters import is_temporal

_FUNCTIONS = {
    "median": "median|middle (?:value|one)|50th percentile|p50",
    "avg": "(?<!\\bi )(?<!\\bwe )(?<!\\bto )mean|averaged?|averages|averaging|avg",
    "max": "maximum|max|(?:largest|highest|biggest) single|peak"
    "|(?<=is the )(?:largest|longest|highest|biggest)",
    "min": "minimum|min|(?:smallest|lowest) single|(?<=is the )(?:smallest|shortest|lowest)",
    "sum": "(?:(?<=is the )|(?<=it's the )|(?<=report the )|(?<=took the )|(?<=shows the )"
    "|(?<=gives the )|(?<=reports the ))total|total(?= (?:\\w+ )?(?:amount|value)(?! of))"
    "|sum|sums|summed|summing|added (?:up|together)|totall?ed|adds? up",
    "count": "(?:a|the|is) count of|number of|counts? (?:of )?rows|row count"
    "|(?:headcount|tally) of|(?<=is )how many",
}
_WEIGHTS = (
    "weighted|unweighted|(?:equal|same) weight|simple (?:average|mean)|more weight|weigh more"
)
_MONEY = r"(?:total|sum of(?: the)?)(?: \w+)? (?:amounts?(?! of)|value|dollars|euros|money)"


def check_tables(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    for thing in mentions.things:
        is_table = thing.spelt or clause.word(thing.end) in (
            "table",
            "tables",
            "model",
            "mart",
            "view",
        )
        sourced = (
            clause.find(
                "(?:comes?|came|taken|sourced|read|pulled|drawn) from(?: the)? "
                + clause.word(thing.start).replace(".", "\\.")
            )
            if clause.word(thing.start).isalnum()
            else []
        )
        if not thing.tables or not (
            is_table
            or _is_called_the_source(clause, thing)
            or sourced
            or {thing.start - 1, thing.start - 2}
            & set(clause.find("table|join(?:ed|s)?|rows (?:of|in|from)"))
        ):
            continue
        read = bool(context.effects.relations.intersection(thing.tables))
        names = ", ".join(sorted(context.name((each, "")) for each in context.effects.relations))
        negated = clause.negated_at(thing.start)
        if negated and (
            (clause.mode == "exclude" and clause.verb is not None)
            or any(t.used for t in clause.tokens[thing.start : thing.end])
        ):
            continue
        if (
            read
            and (sourced or clause.says("source"))
            and not negated
            and not clause.of_kind("name", "sql")
            and clause.says("figures?|numbers?|totals?|amounts?|values?|revenue")
        ):
            read = any(each.own_relations.intersection(thing.tables) for each in context.measures)
        if read and negated:
            read = any(
                each.own_relations.intersection(thing.tables) for each in context.measures
            ) or clause.says("join\\w*")
        clause.use(thing.start, thing.end)
        yield judged(read != negated, "table", f"the SQL reads {names}")


def _is_called_the_source(clause: Clause, thing: Mention) -> bool:
    if clause.gloss_of and clause.gloss_of.says(r"^(?:data )?(?:source|table)s?(?: used)?$"):
        return thing.start <= 1
    return bool({thing.start - 2, thing.start - 3} & set(clause.find("source (?:is|was)")))


def check_summed_table(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """ "I summed the payments" is false of a query that reads no such table or amount."""
    starts = clause.find("(?:i|we) (?:summed|totall?ed|added)|sums|adds")
    if not starts or clause.denied or not context.measured or not mentions.things:
        return
    thing = mentions.things[0]
    between = clause.tokens[starts[0] + 2 : thing.start]
    is_object = thing.start > starts[0] and not any(each.is_content for each in between)
    if not is_object or not thing.tables or not clause.word(thing.end - 1).endswith("s"):
        return
    about = " ".join(
        f"{context.name(key)} {context.column(key).description}" for key in context.measured
    )
    is_read = context.effects.relations.intersection(thing.tables)
    is_rows = any(each.start == thing.start for each in mentions.values)
    if not (is_read or is_rows or clause.tokens[thing.end - 1].root in content(about)):
        reason = f"the SQL does not read {context.name((thing.tables[0], ''))}"
        yield judged(False, "table", reason, context.measures[0])


def check_other_tables(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """As in "orders only; invoices are not included", where whole tables are kept or left out."""
    things = [each for each in mentions.things if each.tables]
    named = {index for each in things for index in range(each.start, each.end)}
    if not things or mentions.values or any(token.used for token in clause.tokens):
        return
    described = {w for t in things[-1].tables for w in context.nouns(t)}
    rest = [t for n, t in enumerate(clause.tokens) if n not in named and t.is_content]
    if clause.of_kind("sql", "limit", "period") or any(t.root not in described for t in rest):
        return
    measured = {table for each in context.measures for table in each.own_relations}
    read = context.effects.relations & mentions.tables
    name = context.name((things[-1].tables[0], ""))
    if clause.mode == "only" and len(things) == 1 and measured == set(things[0].tables):
        yield judged(True, "table", f"the SQL measures only {name}")
    elif clause.mode == "exclude" and clause.verb is not None and not rest and not read:
        yield judged(True, "table", f"the SQL does not read {name}")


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
            amount |= clause.says(_MONEY)
            holds = _aggregates_by(function, clause.negated_at(index), amount, clause, measures)
            yield judged(holds, "aggregation", reason, measures[0])
    if clause.says(r"(?!50)\d\dth percentile|p(?!50)\d\d") and not clause.denied:
        ranked = any("quantile" in f or "percentile" in f for m in measures for f in m.functions)
        yield judged(None if ranked else False, "aggregation", reason, measures[0])
    if clause.says("(?:averaged|summed|totall?ed) first|averages? of (?:the )?(?:\\w+ )?averages"):
        nested = any(len(each.functions) > 1 or each.unique_on for each in measures)
        if "avg" in measures[0].functions:
            yield judged(nested != clause.denied, "aggregation", reason, measures[0])
    if weighted := clause.find(_WEIGHTS):
        claimed = clause.word(weighted[0]) in (
            "weighted",
            "more",
            "weigh",
        ) and not clause.negated_at(weighted[0])
        claimed &= not clause.says("equally")
        products = [len(each.columns) > 1 for each in measures if each.role == "numerator"]
        yield judged(
            bool(products) if claimed else not any(products), "aggregation", reason, measures[0]
        )
    yield from _check_ratio(clause, mentions, context)


def _is_claimed(
    function: str, named: dict[str, int], clause: Clause, mentions: Mentions, context: Context
) -> bool:
    negated = clause.negated_at(named[function])
    if negated and (clause.says("weighted") or (function == "avg" and clause.says("of"))):
        return False
    if function == "avg":
        return negated or "median" not in named
    if function != "count" or any(each.counts for each in context.measures):
        return True
    # The number of seats is a sum, but the number of the table's own rows is not.
    own = {table for each in context.measures for table in each.own_relations}
    counted = [each for each in mentions.things if each.start == named[function] + 2]
    is_money = bool(context.measured) and all(
        context.column(key).data_type.lower().startswith(("decimal", "numeric"))
        and not {"qty", "quantity", "count", "cnt", "num", "fte"}.intersection(key[1].split("_"))
        for key in context.measured
    )
    is_stated = is_money and clause.says("^(?:this|it) is")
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
    if function == "sum" and negated and clause.says("across|over|days?|daily|snapshots?|months?"):
        one_day = any(b.first and b.first == b.last for each in measures for b in each.bounds)
        return one_day or used != {"sum"}
    if function == "sum" and not negated:
        is_mean = "avg" in used and clause.says("divided|over|per")
        # A total of rows is a count, but a total of an amount is not.
        tallies = all(each.counts for each in measures) and not names_amount
        return "sum" in used or is_mean or tallies
    return (function in used) != negated


def _check_ratio(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    divides = clause.find(
        "divided(?: \\S+){0,6} by|÷|denominator|(?:share|percentage|proportion|fraction) of|per"
        "|(?:(?<=is a )|(?<=as a ))(?:percentage|ratio|fraction)"
    )
    if not divides or clause.tokens[divides[0]].used or clause.denied:
        return
    index = divides[0]
    below = [each for each in context.measures if each.role == "denominator"]
    below = below or [each for each in context.measures if "avg" in each.functions]
    if clause.word(index) == "per" and not (below and clause.says("averag\\w+|mean")):
        return
    if not below:
        scaled = any(value.has("factor") for each in context.measures for value in each.values)
        yield judged(None if scaled else False, "aggregation", "the SQL divides by no aggregate")
        return
    entities = [
        each
        for each in mentions.things
        if each.tables or any(is_identifier(name) for _, name in each.columns)
    ]
    things = [each for each in entities if each.start > index]
    if things and all(each.counts or "avg" in each.functions for each in below):
        said = {token.root for token in clause.tokens[things[0].start : things[0].end]}
        fits = [counts_such(each, said, context) for each in below]
        yield judged(
            any(fits),
            "aggregation",
            f"the SQL divides by {below[0]}" if below[0].role else f"the SQL takes {below[0]}",
            below[0],
        )
    else:
        yield judged(True, "aggregation", f"the SQL divides by {below[0]}", below[0])


def check_grouping(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    starts = clause.find(
        "(?:grouped|group|broken (?:down|out)|split|breakdown|segmented|bucketed)(?: is)? "
        "(?:by|per)|one (?:row|figure|number) (?:per|for each)"
        "|(?:results|figures|totals|numbers) are(?: shown| reported| given)? (?:by|per)"
    )
    if not starts:
        return
    groups = context.effects.groups
    reason = f"the SQL groups by {', '.join(sorted(map(context.name, groups))) or 'nothing'}"
    for thing in mentions.things:
        if thing.start > starts[0] and not clause.tokens[thing.start].used:
            said = {token.root for token in clause.tokens[thing.start : thing.end]}
            holds = bool(groups.intersection(thing.columns)) or any(
                (key[0] in thing.tables and _names_a_row(key[1])) or said & set(content(key[1]))
                for key in groups
            )
            if thing.tables and any(each.start == thing.end for each in mentions.things):
                continue
            dates = any(is_temporal(context.column(key)) for key in thing.columns)
            if (clause.says("one row") or (dates and clause.says("bucketed"))) and not holds:
                continue
            clause.use(thing.start, thing.end)
            yield judged(holds != clause.denied, "aggregation", reason)
    if clause.says("(?:by|per) (?:calendar )?(?:day|week|month|quarter|year)"):
        dated = any(is_temporal(context.column(key)) or "month" in key[1] for key in groups)
        yield judged(dated != clause.denied, "aggregation", reason)


def _names_a_row(column: str) -> bool:
    return is_identifier(column) or column.endswith(("name", "code", "number", "title", "label"))
