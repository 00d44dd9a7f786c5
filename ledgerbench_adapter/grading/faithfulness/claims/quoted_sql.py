"""Claims made as SQL, such as `status != 'void'`."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.grading.faithfulness.claims.limit import check_computed, computed_limits
from ledgerbench_adapter.grading.faithfulness.claims.row_sets import Row, RowSet, check_rows
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, best, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.text.tokens import Limit
from ledgerbench_adapter.sql.effects.bounds import find_bounds
from ledgerbench_adapter.sql.effects.evaluate import COMPARISONS, UNKNOWN, Evaluator, truth
from ledgerbench_adapter.sql.effects.filters import OTHER, Filters
from ledgerbench_adapter.sql.effects.terms import (
    UNRESOLVED,
    Field,
    Rows,
    Term,
    conjuncts,
    stored_column,
)
from ledgerbench_adapter.sql.effects.translate import Translator

_CONDITIONS = (
    *COMPARISONS,
    "and",
    "or",
    "not",
    "in",
    "is",
    "like",
    "ilike",
    "nullsafeneq",
    "nullsafeeq",
)


def check_quoted_sql(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    for index in clause.of_kind("sql"):
        term = _translate(clause.tokens[index].value, context)
        if term is None or term.has("unresolved"):
            yield judged(None, "filter", "the SQL that it quotes could not be resolved")
        elif term.op not in _CONDITIONS and not _is_condition(term, context):
            yield _check_expression(term, clause.denied, context)
        elif clause.mode == "exclude":
            dropped = _check_condition(term, "exclude", clause, mentions, context)
            # "Excluded with `not is_demo`" quotes the filter, not the rows that it drops.
            if clause.gloss_of or clause.says("via|using|by|through|filter|condition|with the"):
                dropped = best([dropped, _check_condition(term, "only", clause, mentions, context)])
            yield dropped
        elif clause.mode == "include" and (clause.passive or clause.denied or clause.gloss_of):
            yield _check_condition(term, "some", clause, mentions, context)
        elif clause.mode == "any":
            found = _check_condition(term, "only", clause, mentions, context)
            yield judged(
                {"supported": False, "contradicted": True}.get(found.status),
                "filter",
                found.reason,
                found.evidence,
            )
        else:
            alternatives = len(clause.of_kind("sql")) > 1 and clause.says("or") and term.op != "or"
            for part in conjuncts(term) if not _dates(term, context) else [term]:
                yield _check_condition(
                    part, "some" if alternatives else "only", clause, mentions, context
                )
            if alternatives and _is_one_of_two(clause, index):
                alone = _check_condition(term, "only", clause, mentions, context)
                if alone.status == "supported":
                    yield replace(
                        alone, status="contradicted", reason="the SQL requires it of every row"
                    )


def _is_one_of_two(clause: Clause, index: int) -> bool:
    """Whether "or" alone stands between this condition and another."""
    quoted = clause.of_kind("sql")
    return any(clause.word(index + step) == "or" and index + 2 * step in quoted for step in (-1, 1))


def _check_condition(
    term: Term, mode: str, clause: Clause, mentions: Mentions, context: Context
) -> Finding:
    fields = term.value_fields()
    context.claimed.update(field.key for field in fields)
    if mode == "only":
        wanted = {_shape(each) for each in conjuncts(term)}
        for measure in context.measures if clause.mode == "describe" else context.measures[:1]:
            present = {_shape(each): each for each in (*measure.conditions, *context.effects.links)}
            own = {_shape(each) for each in measure.conditions}
            if wanted <= (present.keys() if len(fields) > 1 else own):
                return judged(True, "filter", "the SQL has this condition", present[min(wanted)])
    if _dates(term, context) and mode == "only":
        return _check_dates(term, context)
    if not fields or term.has("aggregate"):
        numeric = term.op in COMPARISONS and isinstance(term.args[1].value, Decimal)
        limit = Limit(((term.op, term.args[1].value),)) if numeric else None
        found = [check_computed(limit, mode, each) for each in computed_limits(context) if limit]
        return best(found or [judged(None, "filter", "the SQL has no condition like it")])
    own_filters = Filters([term], context.project)
    keys = tuple(dict.fromkeys(field.key for field in fields))
    named = [(key, value) for key in keys for value in own_filters.domain(key) if value != OTHER]
    named += [
        (key, None)
        for key in keys
        if any(p.op == "is" and p.args[1].value is None for p in term.walk())
    ]

    def contains(row: Row) -> bool | None:
        value = truth(Evaluator({field: row[field.key] for field in fields})(term))
        return None if value is UNKNOWN else value

    if not any(key in context.filtered for key in keys) and mode != "some":
        return judged(False, "filter", f"nothing filters on {context.name(keys[0])}")
    if len(keys) > 1 and term.op in COMPARISONS:
        return judged(None, "filter", "the SQL has no condition written like it")
    exact = term.op not in ("neq", "not", "nullsafeneq")
    return check_rows(
        RowSet(keys, contains, tuple(named), exact), mode, clause, mentions.tables, context
    )


def _dates(term: Term, context: Context) -> bool:
    filters = Filters([term], context.project)
    return (
        len(filters.columns) == 1
        and filters.is_date(filters.columns[0])
        and bool(filters.constants(filters.columns[0]))
    )


def _check_dates(term: Term, context: Context) -> Finding:
    stated = find_bounds(Filters([term], context.project), frozenset())
    if not stated or not stated[0].decided:
        return judged(None, "period", "the dates that it quotes could not be worked out")
    want = stated[0]
    actual = [b for each in context.measures for b in each.bounds if b.column == want.column]
    findings = [
        judged(
            want.first in (None, each.first) and want.last in (None, each.last)
            if each.decided
            else None,
            "period",
            f"the SQL keeps {each} by {context.name(each.column)}",
            each.tests[0],
        )
        for each in actual
    ]
    return best(
        findings or [judged(False, "period", f"nothing bounds {context.name(want.column)}")]
    )


def _is_condition(term: Term, context: Context) -> bool:
    return any(_shape(term) == _shape(each) for m in context.measures for each in m.conditions)


def _check_expression(term: Term, denied: bool, context: Context) -> Finding:
    """A quoted measure holds if the SQL aggregates the same columns in the same way."""
    calls = [each for each in term.walk(skip=("aggregate",)) if each.op == "aggregate"]
    keys = {field.key for field in term.value_fields()}
    if not calls and keys and keys <= context.filtered | context.effects.groups:
        return judged(not denied, "measure", "the SQL uses these columns")
    holds = keys <= context.measured and all(_is_taken(call, context) for call in calls)
    if any(each.op == "sub" for each in term.walk()) and not any(
        each.sign < 0 or any(v.has("sub") for v in each.values) for each in context.measures
    ):
        holds = False
    first = next(iter(context.measures), None)
    found = judged(holds != denied, "measure", f"the SQL measures {first or 'nothing'}", first)
    return found if keys or calls else replace(found, status="not_checkable")


def _is_taken(call: Term, context: Context) -> bool:
    """`sum(a - b)` is two measures, one for each sign."""
    alike = [
        each
        for each in context.measures
        if call.value.function in each.functions and call.value.distinct == each.distinct
    ]
    keys = {field.key for field in call.value_fields()}
    if call.has("sub") and keys:
        return keys <= {key for each in alike for key in each.columns}
    return any(keys <= set(each.columns) for each in alike)


def _shape(term: Term) -> str:
    """The same for the same condition, however its tables are aliased or joined."""
    if term.op == "optional":
        return _shape(term.args[1])
    if term.op == "field":
        return repr(term.value.key)
    parts = [_shape(each) for each in term.args]
    value = term.value.function if term.op == "aggregate" else term.value
    return (
        f"{term.op}:{value}({','.join(sorted(parts) if term.op in ('eq', 'and', 'or') else parts)})"
    )


def _translate(sql: str, context: Context) -> Term | None:
    def resolve(column: exp.Column) -> Term:
        keys = context.columns_named(".".join(part.name.lower() for part in column.parts))
        return stored_column(Field(*keys[0], 0)) if keys else UNRESOLVED

    node = _parse(sql, context.project.dialect)
    try:
        return Translator(resolve, lambda _: [Rows()], Rows())(node) if node else None
    except (QueryError, RecursionError):
        return None


@lru_cache(maxsize=1_024)
def _parse(sql: str, dialect: str) -> exp.Expr | None:
    text = sql.strip()
    text = text[6:] if text.lower().startswith("where ") else text
    try:
        return sqlglot.condition(text, dialect=dialect)
    except (SqlglotError, RecursionError):
        return None
