"""Claims about what is divided by what."""

from collections.abc import Iterator
from dataclasses import replace

from ledgerbench_adapter.grading.faithfulness.claims.column import is_amount
from ledgerbench_adapter.grading.faithfulness.claims.count import counts_such
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.filters import is_identifier

_DIVIDES = (
    r"divided(?: \S+){0,6} by|÷|denominator|(?:share|percentage|proportion|fraction) of|per"
    r"|(?:(?<=is a )|(?<=as a ))(?:percentage|ratio|fraction)"
)
_SIDES = r"divided by|÷|/|(?<!averaged )(?<!summed )(?<!mean )(?<!average )over"
_MEAN_OF_RATIOS = (
    r"(?:average|mean) of (?:those|these|each|the (?:individual|per)|per|individual)(?: \S+){0,4}"
    r" (?:rates?|ratios?|percentages?|shares?|margins?)"
    r"|(?:average|mean) of (?:the )?(?:rates|ratios)"
    r"|averaged (?:those|these|the) (?:\w+ ){0,2}(?:rates|ratios|percentages|margins)"
    r"|(?:computed|calculated|worked out) first"
)
_IS_A_RATE = (
    r"(?:(?:rank\w*|sorted|ordered)(?: \w+){0,2} (?:by|on)"
    r"|^(?:this|it|the (?:figure|result|number|answer)) (?:is|shows|gives) (?:the|a))"
    r"(?: \w+){0,3} (?:rate|ratio|share|percentage|proportion)(?= ,|$)"
)
_RATIO_OF_TOTALS = r"ratio of (?:the )?(?:\w+ )?(?:totals|sums)"


def check_order_of_division(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    """A ratio of totals is not the mean of each row's ratio."""
    starts = clause.find(f"{_MEAN_OF_RATIOS}|{_RATIO_OF_TOTALS}")
    if not starts or not context.measures:
        return
    measure = context.measures[0]
    of_totals = bool(measure.role) and "avg" not in measure.functions
    if of_totals or ("avg" in measure.functions and len(context.measured) > 1):
        claimed = clause.says(_RATIO_OF_TOTALS) != clause.negated_at(starts[0])
        clause.use(starts[0], len(clause.tokens))
        reason = f"the SQL divides {'totals' if of_totals else 'first, and then averages'}"
        yield judged(claimed == of_totals, "aggregation", reason, measure)


def check_sides(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """In "A divided by B", an amount that is named must be on the side that it is named on."""
    found = clause.find(_SIDES)
    if len(found) != 1 or clause.denied or not any(each.role for each in context.measures):
        return
    start = clause.defines_at() or 0
    amounts = [
        each
        for each in mentions.things
        if each.start >= start
        and not each.tables
        and each.columns
        and all(is_amount(key, context) for key in each.columns)
        if not all(clause.tokens[n].root in english.GENERIC for n in range(each.start, each.end))
    ]
    above = [each for each in amounts if each.start < found[0]][-1:]
    below = [each for each in amounts if each.start > found[0]][:1]
    if not (above and below) or "limit" in clause.kinds:
        return
    for role, [thing] in (("numerator", above), ("denominator", below)):
        side = [each for each in context.measures if each.role == role]
        is_elsewhere = context.measured.intersection(thing.columns) or all(e.counts for e in side)
        if (
            side
            and is_elsewhere
            and not any(set(each.columns) & set(thing.columns) for each in side)
        ):
            yield judged(False, "measure", f"the SQL's {role} is {side[0]}", side[0])


def check_ratio(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    divides = clause.find(_DIVIDES)
    is_contrast = clause.denied and clause.says(r"^(?:not|rather than|instead of) per \w+$")
    if not divides or clause.tokens[divides[0]].used or (clause.denied and not is_contrast):
        return
    index = divides[0]
    below = [each for each in context.measures if each.role == "denominator"]
    below = below or [each for each in context.measures if "avg" in each.functions]
    is_rate = clause.says(r"averag\w+|mean|(?:(?:rate|ratio|share|figure|it) is|it's) per")
    if is_contrast:
        is_rate = bool(clause.previous and clause.previous.says("per"))
    if clause.word(index) == "per" and not (below and is_rate):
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
        fits = [counts_such(_outermost(each), said, context) for each in below]
        yield judged(
            any(fits) != is_contrast,
            "aggregation",
            f"the SQL divides by {below[0]}" if below[0].role else f"the SQL takes {below[0]}",
            below[0],
        )
    elif not is_contrast:
        yield judged(True, "aggregation", f"the SQL divides by {below[0]}", below[0])


def _outermost(measure: Measure) -> Measure:
    """A mean of subtotals is per subtotal, not per row."""
    if measure.outer_unit and measure.functions[0] == "avg":
        return replace(measure, unique_on=measure.outer_unit, distinct=False)
    return measure


def check_is_a_rate(clause: Clause, _: Mentions, context: Context) -> Iterator[Finding]:
    """A bare count is no rate, whatever rows it counts."""
    if not clause.says(_IS_A_RATE) or clause.denied or clause.mode != "describe" or clause.aside:
        return
    if len(context.measures) == 1 and not context.measured:
        [measure] = context.measures
        if measure.functions == ("count",) and not measure.role:
            yield judged(False, "aggregation", "the SQL divides by no aggregate", measure)
