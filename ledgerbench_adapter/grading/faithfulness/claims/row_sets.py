"""Decide whether the SQL drops, keeps, or keeps only, a described set of rows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise, product
from typing import Any

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, best, judged, worst
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import HINT, Sense, content
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.evaluate import truth
from ledgerbench_adapter.sql.effects.filters import show_value
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_MAX_ROWS = 400
_FROM_EACH = r"(?:from|out of|applies to|applied to)(?: \w+){1,3} (?:and|as well as)"
Row = dict[ColumnKey, Any]


@dataclass(frozen=True)
class RowSet:
    """The rows for which `contains` is true. It is None where SQL's own answer would be NULL."""

    columns: tuple[ColumnKey, ...]
    contains: Callable[[Row], bool | None]
    named: tuple[tuple[ColumnKey, Any], ...] = ()
    """The values that the sentence names, which the SQL may not."""
    exact: bool = True
    """Keeping only some of these rows makes "only these" false."""


def check_rows(
    rows: RowSet, mode: str, clause: Clause, tables: set[str], context: Context
) -> Finding:
    """`mode` is `exclude`, `include`, `some` (not all are dropped) or `only`."""
    context.claimed.update(rows.columns)
    outcomes = []
    for measures in _scopes(rows, mode, clause, tables, context):
        findings = [_best_read(rows, mode, each, context) for each in measures]
        outcomes.append(worst(findings))
    return best(outcomes)


def measures_meant(clause: Clause, tables: set[str], context: Context) -> list[Measure]:
    """Narrowed by "numerator" or "denominator", or by naming the table that one is taken from."""
    measures = list(context.measures)
    texts = [clause, clause.gloss_of] if clause.gloss_of else [clause]
    if clause.side:
        sign = {"added": 1, "deducted": -1}.get(clause.side)
        return [
            each for each in measures if each.role == clause.side or each.sign == sign
        ] or measures
    roles = [role for role in ("numerator", "denominator") if any(t.says(role) for t in texts)]
    if not roles and _counts_as_the_rate(clause, context):
        roles = ["numerator"]
    if roles:
        return [each for each in measures if each.role in roles] or measures
    if speaks_of_all(clause):
        return measures
    return [each for each in measures if each.own_relations & tables] or measures


def _counts_as_the_rate(clause: Clause, context: Context) -> bool:
    """Of a failure rate, "timeouts count as failures" speaks of the numerator."""
    if "count" in clause.kinds and clause.says("towards? the (?:rate|share)"):
        return not clause.denied
    if "count" not in clause.kinds or not clause.says("as"):
        return False
    names = (context.case.item.question, *(each.output for each in context.measures))
    rated = {
        word
        for name in names
        for word, following in pairwise(content(name))
        if following in ("rate", "ratio", "share", "pct")
    }
    return any(clause.tokens[index + 1].root in rated for index in clause.find(r"as(?= \w)"))


def speaks_of_all(clause: Clause) -> bool:
    return clause.says(
        r"both (?:sides|parts|figures|totals|legs|periods|months|years|quarters|the numerator)"
        r"|(?:from|in|on|to|for|out of) both|(?:each|either) side"
        r"|throughout|everywhere|numerator and (?:the )?denominator"
    )


def rows_meaning(senses: list[Sense]) -> RowSet:
    def contains(row: Row) -> bool:
        return all(matches(each, row[each.column]) for each in senses)

    named = tuple((each.column, value) for each in senses for value in each.values)
    exact = not any(each.negated or each.strength == HINT for each in senses)
    return RowSet(tuple(dict.fromkeys(each.column for each in senses)), contains, named, exact)


def matches(sense: Sense, value: Any) -> bool:
    return any(_same(each, value) for each in sense.values) != sense.negated


def _same(named: Any, value: Any) -> bool:
    if named is None or value is None:
        return named is value
    if isinstance(named, bool) or isinstance(value, bool):
        return truth(named) is truth(value)
    return str(named).lower() == str(value).lower()


def _scopes(
    rows: RowSet, mode: str, clause: Clause, tables: set[str], context: Context
) -> list[list[Measure]]:
    """The claim holds if it holds for every measure of any one of these lists."""
    measures = measures_meant(clause, tables, context)
    both_named = clause.says(_FROM_EACH) and all(each.own_relations & tables for each in measures)
    if speaks_of_all(clause) or (both_named and len({each.sign for each in measures}) > 1):
        return [measures]
    relations = {relation for relation, _ in rows.columns}
    reading = [each for each in measures if relations & each.relations]
    if not reading and len(measures) < len(context.measures):
        # "Test customers" names a table too, but "refunds to test customers" picks a measure.
        others = [each for each in context.measures if relations & each.relations]
        reading = [] if tables - relations else others
    measures = reading or measures
    if mode in ("include", "some") or clause.mode == "describe":
        return [[each] for each in measures]
    scopes: dict[str, list[Measure]] = {}
    for each in measures:
        scopes.setdefault(each.output, []).append(each)
    found = []
    for parts in scopes.values():
        leads = [each for each in parts if each.sign > 0] or parts
        # What is deducted from another table is described apart.
        parts = [
            each for each in parts if each.own_relations & leads[0].own_relations or each in leads
        ]
        if mode == "only":
            found.append([each for each in parts if each.role != "denominator"] or parts)
            # What narrows a share's whole population narrows both of its parts.
            found += [
                [each]
                for each in parts
                if each.role == "denominator"
                and all(set(each.conditions) <= set(other.conditions) for other in parts)
            ]
        else:
            found.append(parts)
    return found


def _best_read(rows: RowSet, mode: str, measure: Measure, context: Context) -> Finding:
    reads = max(len(measure.filters.reads_of(key)) for key in rows.columns)
    return best(_check(rows, mode, measure, read, context) for read in range(min(max(reads, 1), 4)))


def _check(rows: RowSet, mode: str, measure: Measure, read: int, context: Context) -> Finding:
    filters = measure.filters
    tests = [test for key in rows.columns for test in filters.tests(key)]
    evidence = tests[0] if tests else None
    candidates = list(islice(_candidates(rows, measure), _MAX_ROWS + 1))
    inside = [row for row in candidates if rows.contains(row)]
    if not inside or len(candidates) > _MAX_ROWS:
        return judged(None, "filter", "the rows that it describes could not be worked out")

    def admits(row: Row) -> bool | None:
        driving = {each.relation for each in measure.reads[:1]}
        if any(
            not name and not row[relation, name] and relation in driving for relation, name in row
        ):
            return False
        if mode == "exclude" and any(_is_skipped(key, row[key], measure) for key in row):
            return False
        if any(row[key] is None and _must_match(key, measure, context) for key in row):
            return False
        return filters.admits(row, read)

    outside = [row for row in candidates if rows.contains(row) is False]
    unwanted = {"exclude": inside, "only": outside}.get(mode, [])
    verdicts = [(row, admits(row)) for row in unwanted]
    for row, verdict in verdicts:
        if verdict:
            names = ", ".join(context.name(key) for key in rows.columns)
            reason = (
                f"the SQL keeps {_show(row, context)}" if tests else f"nothing filters on {names}"
            )
            too_wide = mode == "only" and bool(tests)
            return replace(judged(False, "filter", reason, evidence), too_wide=too_wide)
    wanted = [(row, admits(row)) for row in inside] if mode != "exclude" else []
    dropped = [row for row, verdict in wanted if verdict is False]
    every = rows.exact and mode != "some" and len(rows.columns) == 1
    if dropped and (every or len(dropped) == len(wanted)):
        return judged(False, "filter", f"the SQL drops {_show(dropped[0], context)}", evidence)
    if any(verdict is None for _, verdict in verdicts + (wanted if rows.exact else [])):
        return judged(None, "filter", "the SQL's condition could not be evaluated", evidence)
    verb = {"exclude": "drops", "only": "keeps only"}.get(mode, "keeps")
    return judged(True, "filter", f"the SQL {verb} {_show_all(inside, context)}", evidence)


def _is_skipped(key: ColumnKey, value: Any, measure: Measure) -> bool:
    """An aggregate passes over a NULL, unless the SQL puts something in its place."""
    is_replaced = any(each.op == "constant" or each.has("coalesce") for each in measure.values)
    return value is None and key in measure.columns and bool(measure.functions) and not is_replaced


def _must_match(key: ColumnKey, measure: Measure, context: Context) -> bool:
    """An inner join drops the rows whose key is NULL."""
    pairs = ([each.key for each in link.value_fields()] for link in context.effects.links)
    tables = {table for pair in pairs if key in pair for table, _ in pair} - {key[0]}
    return any(measure.filters.admits({(table, ""): False}) is False for table in tables)


def _candidates(rows: RowSet, measure: Measure) -> Iterable[Row]:
    domains = []
    for key in rows.columns:
        own = measure.filters.domain(key)
        spelt = {each.lower() for each in own if isinstance(each, str)}
        named = [
            v for k, v in rows.named if k == key and not (isinstance(v, str) and v.lower() in spelt)
        ]
        if own == [True, False]:
            named = [each for each in named if each is None]
        domains.append(list(dict.fromkeys([*named, *own])))
    return (dict(zip(rows.columns, values, strict=True)) for values in product(*domains))


def _show(row: Row, context: Context) -> str:
    return "rows with " + " and ".join(
        f"{context.name(key)} {show_value(value)}"
        if key[1]
        else f"{'a' if value else 'no'} match in {context.name(key)}"
        for key, value in row.items()
    )


def _show_all(rows: Sequence[Row], context: Context) -> str:
    if len(rows[0]) > 1 or len(rows) == 1:
        return _show(rows[0], context)
    [key] = rows[0]
    shown = ", ".join(show_value(row[key]) for row in rows[:6])
    return f"rows with {context.name(key)} {shown}{', …' * (len(rows) > 6)}"
