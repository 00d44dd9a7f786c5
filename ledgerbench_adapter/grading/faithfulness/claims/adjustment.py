"""Claims that values were adjusted, or were not: trimmed, capped, prorated, filled in."""

from collections.abc import Iterator
from decimal import Decimal

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause

_ADJUSTMENTS = (
    r"outliers?|trim(?:med|ming)|winsori[sz]\w+|capp(?:ed|ing)|pro ?rat\w+|imput\w+|smooth\w+"
    r"|(?<=^no )(?:\w+ )?(?:adjustments?|normali[sz]ation)(?! \w+ \w+ for| for)"
    r"|grace|tolerance|(?:split|spread|apportioned|allocated)(?: \w+ly)? (?:across|over|between)"
    r" (?:the )?(?:days|nights|months|periods|quarters|years)"
)
_MISSING = r"nulls?|missing|blank|(?:with no|without an?)(?! \w+ (?:date|id))"
_PLAIN = frozenset({"field", "constant", "factor", "cast", "datediff", "optional"})


def check_adjustments(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """A query that aggregates columns as they are stored, with no limit, adjusts nothing."""
    starts = clause.find(_ADJUSTMENTS)
    if not starts or not context.measures:
        return
    start = starts[0]
    if "limit" in clause.kinds or clause.says("because|due"):
        clause.use(start, start + 1)
        return
    if clause.word(start).startswith("imput") and _replaces_a_gap(context):
        clause.use(0, len(clause.tokens))
        mentions.values.clear()
        reason = "the SQL replaces a missing value"
        holds = False if clause.negated_at(start) else clause.says("zero|nil|0") or None
        yield judged(holds, "measure", reason, context.measures[0])
        return
    described = " ".join(context.column(key).description for key in context.used).lower()
    is_plain = _is_plain(context) and clause.word(start)[:5] not in described
    denied = clause.negated_at(start) or (clause.mode == "include" and clause.says("outliers?"))
    is_stated = denied or clause.verb is not None or clause.says(r"(?:is|are|was|were|i|we) \w+")
    if is_stated and not clause.says("sensitive|affected|skew\\w*|robust"):
        clause.use(start, len(clause.tokens))
        reason = "the SQL takes values as they are" if is_plain else "the SQL may adjust values"
        yield judged(denied if is_plain else None, "measure", reason, context.measures[0])


def check_nulls(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """A missing amount adds nothing to a sum, and a mean skips it unless it is replaced."""
    if clause.mode not in ("exclude", "include") or not _is_about_nulls(clause, mentions, context):
        return
    as_zero = clause.says("zero|nil|0")
    if clause.mode == "include" and not as_zero:
        return
    means = [each for each in context.measures if "avg" in each.functions]
    replaced = _replaces_a_gap(context)
    clause.use(0, len(clause.tokens))
    mentions.values.clear()
    holds = not means or replaced == (as_zero and not clause.denied)
    reason = f"the SQL {'replaces' if replaced else 'skips'} a missing value"
    yield judged(holds, "measure", reason, context.measures[0])


def _replaces_a_gap(context: Context) -> bool:
    means = (each for each in context.measures if "avg" in each.functions)
    return any(value.op == "constant" for each in means for value in each.values)


def _is_about_nulls(clause: Clause, mentions: Mentions, context: Context) -> bool:
    """Whether it speaks of nothing but the gaps in a measured column that no filter tests."""
    values = [each.sense for each in mentions.values if each.sense]
    if not (values or clause.says(_MISSING)) or not context.measured:
        return False
    if any(None not in each.values or each.negated for each in values):
        return False
    named = {key for each in mentions.things if not each.tables for key in each.columns}
    named |= {each.column for each in values}
    if not named:
        return clause.says("nulls|values|zero")
    return not named.isdisjoint(context.measured) and named.isdisjoint(context.filtered)


def _is_plain(context: Context) -> bool:
    for measure in context.measures:
        if any(part.op not in _PLAIN for value in measure.values for part in value.walk()):
            return False
        if any(value.op == "factor" and value.fields for value in measure.values):
            return False
        for key in set(measure.filters.columns) - context.dated:
            if any(isinstance(each, Decimal) for each in measure.filters.constants(key)):
                return False
        compared = (each for each in measure.conditions if len(each.value_fields()) > 1)
        if any(each.has("constant") or each.has("aggregate") for each in compared):
            return False
    return True
