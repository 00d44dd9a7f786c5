"""Run the analysis over a plan, and report the problems that reach its result.

`queries` reads each clause in SQL's order, with `sources`, `ctes`, `unions` and `grouping`.
`expressions` reads each value, with `conditions` and `scalars`. They state rules (`facts`) about
what they read (`values`, in a `scope`). At each aggregate, `aggregates` asks `judge` and `counts`
whether those rules prove that it takes each source row once.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.grain.expressions import read_value
from ledgerbench_adapter.sql.grain.queries import read_query
from ledgerbench_adapter.sql.grain.scope import Analysis, GoldCounts, Scope
from ledgerbench_adapter.sql.grain.values import (
    Finding,
    GrainReport,
    Notes,
    NotUnderstoodError,
    Problem,
    gather,
    notes_of,
)
from ledgerbench_adapter.sql.parse import parse_query
from ledgerbench_adapter.sql.plan import QueryPlan
from ledgerbench_adapter.sql.recent import per_query
from ledgerbench_adapter.sql.spans import span_of

# sqlglot accepts trees of more shapes than any engine runs; an odd one must not end a run.
_ODD_TREE = (AttributeError, LookupError, TypeError, ValueError)


@lru_cache(maxsize=128)
def check_grain(plan: QueryPlan, gold_sql: str | None = None) -> GrainReport:
    """Decide whether any aggregate of a query can take a source row more than once.

    `gold_sql` tells which rows a `count(*)` ought to count, and is read only if there is a count.
    Without it, a count passes if its rows are those of any one relation or group.

        sql = "select sum(l.fee) from loans l join renewals r on r.loan_id = l.loan_id"
        check_grain(parse_query(sql, project)).findings[0].message
        # sum(loans.fee) is repeated by the join to renewals, which has several rows per loan_id.
    """
    try:
        notes = _notes(plan, lambda: _gold_counts(gold_sql or "", plan.project))
    except NotUnderstoodError as error:
        message = f"The SQL cannot be analysed: {error}."
        return GrainReport((Finding("unknown", "not_understood", message),))
    return GrainReport(_place((note.problem for note in notes if note.problem), plan))


def _notes(plan: QueryPlan, read_gold: Callable[[], GoldCounts] | None) -> Notes:
    """On the aggregates that reach the result."""
    try:
        table = read_query(plan.tree, Scope(Analysis(plan, read_query, read_value, read_gold)))
        return gather(notes_of(table.columns.values()), table.rows.notes)
    except RecursionError as error:
        raise NotUnderstoodError("it is nested too deeply") from error
    except _ODD_TREE as error:
        raise NotUnderstoodError(f"it has an unexpected form ({error!r})") from error


@per_query
def _gold_counts(sql: str, project: Project) -> GoldCounts:
    try:
        notes = _notes(parse_query(sql, project), None) if sql else ()
    except (QueryError, NotUnderstoodError) as error:
        return GoldCounts(obscure=str(error))
    shown, filtering = (
        tuple(dict.fromkeys(each for n in notes if n.filtering is role for each in n.counted))
        for role in (False, True)
    )
    return GoldCounts(shown, filtering, regroups_distinct=any(n.regroups_distinct for n in notes))


def _place(problems: Iterable[Problem], plan: QueryPlan) -> tuple[Finding, ...]:
    found: dict[object, Finding] = {}
    sql, dialect = plan.sql, plan.project.dialect
    for problem in problems:
        nodes = [node for node in (problem.aggregate, problem.join) if node]
        spans = tuple(span for node in nodes if (span := span_of(node, sql, dialect)))
        line = sql.count("\n", 0, spans[0][0]) + 1 if spans else 1
        finding = Finding(problem.status, problem.code, problem.message, line, spans)
        found.setdefault((problem.message, spans), finding)
    return tuple(sorted(found.values(), key=lambda each: (each.status != "fail", each.spans)))
