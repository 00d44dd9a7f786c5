"""Claims that set a limit, such as "above $200" or "at least three visits"."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ledgerbench_adapter.grading.faithfulness.claims.duration import check_gap
from ledgerbench_adapter.grading.faithfulness.claims.row_sets import Row, RowSet, check_rows
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, best, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.text.tokens import Limit, seconds_in
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import spelt_out
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content
from ledgerbench_adapter.sql.effects.evaluate import COMPARISONS
from ledgerbench_adapter.sql.effects.filters import around, is_numeric
from ledgerbench_adapter.sql.effects.terms import (
    ColumnKey,
    Term,
)
from ledgerbench_adapter.sql.effects.translate import is_link

_SIDES = ("gt", "gte", "lt", "lte")


def check_limits(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    bound = clause.find("minimum|maximum|threshold|cap|floor|(?:lower|upper) limit")
    if bound and clause.denied and not clause.of_kind("limit") and not clause.says("dates?"):
        clause.use(bound[0], len(clause.tokens))
        limited = [key for key in sorted(context.filtered) if _is_limited(key, context)]
        named = {key for each in mentions.things if not each.tables for key in each.columns}
        if clause.says("size|value|amount"):
            named.update(key for key in limited if key[0] in mentions.tables)
        names = ", ".join(map(context.name, limited))
        holds = False if named.intersection(limited) else None if limited and not named else True
        yield judged(holds, "filter", f"the SQL sets a limit on {names or 'no column'}")
    for index in clause.of_kind("limit"):
        token = clause.tokens[index]
        if (
            token.used
            or clause.word(index - 1).startswith(("contribute", "adds"))
            or (token.text == "at least one" and not _counts_a_unit(clause, index, context))
        ):
            continue
        mode = {"exclude": "exclude", "include": "some", "any": "some"}.get(clause.mode, "only")
        if mode == "some" and clause.says("qualif(?:y|ies) (?:with|by|at)"):
            mode = "only"
        if any(0 < index - each <= 3 for each in clause.negators):
            mode = "only" if mode == "exclude" else "exclude"
        if token.root and clause.mode == "describe" and not clause.says("with|where|whose"):
            continue
        limits = [token.value]
        if token.value.tests[0][0] == "edge":
            number = token.value.tests[0][1]
            limits = [replace(token.value, tests=((op, number),)) for op in _SIDES]
        yield best(_check_limit(each, index, mode, clause, mentions, context) for each in limits)


def _counts_a_unit(clause: Clause, index: int, context: Context) -> bool:
    """ "At least one night" limits a column of nights, whereas "at least one order" does not."""
    noun = content(clause.word(index + 1))
    about = (
        f"{key[1]} {context.column(key).description}"
        for key in context.filtered
        if _is_limited(key, context)
    )
    return (
        bool(noun)
        and noun not in context.vocabulary.tables
        and any(noun[0] in content(each) for each in about)
    )


def _check_limit(
    limit: Limit, index: int, mode: str, clause: Clause, mentions: Mentions, context: Context
) -> Finding:
    compared = [key for key in sorted(context.filtered) if _is_limited(key, context)]
    named = [
        key
        for thing in sorted(mentions.things, key=lambda each: abs(each.start - index))
        if abs(thing.start - index) <= 5 and not thing.tables
        if clause.word(thing.start - 1) not in ("before", "after", "pre", "excluding", "including")
        for key in thing.columns
        if is_numeric(context.column(key)) and key[0] in context.effects.relations
    ]
    findings = [check_computed(limit, mode, each) for each in computed_limits(context)]
    if named:
        # "The total" may be `total` or its converted twin, `total_usd`.
        keys = [key for key in compared if any(key[1].startswith(name) for _, name in named)]
        compared = keys or ([] if findings else named[:1])
    for key in compared:
        rows = _limit_rows(limit, key, context)
        every = clause.mode == "include" and mode == "some" and len(compared) == 1
        findings.append(
            (every and _split_class(rows, clause, context))
            or check_rows(rows, "include" if every else mode, clause, mentions.tables, context)
        )
    return best(findings) if findings else _without_limit(limit, mode, clause, context)


def _split_class(rows: RowSet, clause: Clause, context: Context) -> Finding | None:
    """Where "7 and up count as good", no part of a share may take some of those and not others."""
    if "count" not in clause.kinds or not clause.says("as"):
        return None
    if sum(each.role == "numerator" for each in context.measures) != 1:
        return None
    above = replace(clause, side="numerator")
    found = [check_rows(rows, mode, above, set(), context) for mode in ("include", "exclude")]
    return found[0] if all(each.status == "contradicted" for each in found) else None


def _is_limited(key: ColumnKey, context: Context) -> bool:
    return any(
        isinstance(each.filters.domain(key)[0], Decimal) and not each.filters.is_date(key)
        for each in context.measures
    )


def _without_limit(limit: Limit, mode: str, clause: Clause, context: Context) -> Finding:
    conditions = [each for measure in context.measures for each in measure.conditions]
    compares = [each for each in conditions if len(each.value_fields()) > 1 and not is_link(each)]
    if compares and clause.says("days?|weeks?|months?|years?|hours?|minutes?"):
        return check_gap(limit, compares, context)
    # A flag such as `is_large` may stand for the limit.
    said = {token.root for token in clause.tokens}
    spare = context.filtered - context.dated - context.claimed
    flagged = any(said & set(content(key[1])) - context.nouns(key[0]) for key in spare)
    holds = True if mode == "some" else None if flagged else False
    return judged(holds, "filter", "the SQL sets no such limit")


def _limit_rows(limit: Limit, key: ColumnKey, context: Context) -> RowSet:
    scale = Decimal(100 if limit.money and ("cents" in key[1] or "minor" in key[1]) else 1)
    own = [v for m in context.measures for v in m.filters.constants(key) if isinstance(v, Decimal)]
    if limit.percent and all(abs(each) <= 1 for each in own):
        scale = Decimal("0.01")
    stored = seconds_in(spelt_out(key[1]))
    over, under = (limit.seconds, stored) if limit.seconds and stored else (1, 1)
    tests = [(COMPARISONS[op], number * scale * over / under) for op, number in limit.tests]
    whole = "int" in context.column(key).data_type.lower()
    zero = all(number == 0 for _, number in tests)

    def contains(row: Row) -> bool | None:
        value = row[key]
        if not isinstance(value, Decimal) or (whole and value != value.to_integral_value()):
            return None
        # Whether an amount can be negative is not known, so "non-zero" may be written `> 0`.
        if value < 0 and limit.tests[0][0] in ("neq", "gt") and zero:
            return None
        return all(test(value, number) for test, number in tests)

    numbers = [number for _, number in tests]
    named = around(numbers + own, Decimal(1)) if whole else around(numbers)
    return RowSet((key,), contains, tuple((key, each) for each in named), exact=not zero)


def computed_limits(context: Context) -> list[Term]:
    """Comparisons of an aggregate, or of an expression over several columns, with a number."""
    return [
        each
        for measure in context.measures
        for each in measure.conditions
        if each.op in COMPARISONS
        and isinstance(each.args[1].value, Decimal)
        and each.args[0].op not in ("rank", "year", "month", "quarter")
        and (
            each.args[0].has("aggregate")
            or len(each.args[0].value_fields()) > 1
            or each.args[0].has("datediff")
        )
    ]


def check_computed(limit: Limit, mode: str, condition: Term) -> Finding:
    bound = condition.args[1].value
    whole = not any(
        part.op == "aggregate" and part.value.function != "count" for part in condition.walk()
    )
    numbers = [bound, *(number for _, number in limit.tests)]
    probes = around(numbers, Decimal(1)) if whole else around(numbers)
    if whole and condition.has("aggregate") and bound > 1:
        # A group has at least one row.
        probes = [each for each in probes if each > 0]
    stated = [all(COMPARISONS[op](each, number) for op, number in limit.tests) for each in probes]
    kept = [COMPARISONS[condition.op](each, bound) for each in probes]
    pairs = list(zip(stated, kept, strict=True))
    holds = {
        "only": stated == kept or (len(limit.tests) > 1 and bound in numbers[1:]),
        "exclude": all(a != b for a, b in pairs),
        "some": any(a and b for a, b in pairs),
    }[mode]
    return judged(holds, "filter", f"the SQL's limit is {bound}", condition)
