"""Whatever form an answer takes, make it one query and run that.

The stored response holds that query as its `sql`, so grading and reports need nothing else.
"""

from collections.abc import Callable
from contextlib import suppress

from ledgerbench_adapter.errors import InputError, QueryError
from ledgerbench_adapter.formats.base import updated
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import JDBC_CALL, MetricQuery, Response
from ledgerbench_adapter.gold.metric_queries import MetricQueryWriter
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.run.arithmetic import combined_sql

_MAX_QUERIES = 20


def run_answer(
    case: Case, writer: MetricQueryWriter, execute: Callable[[str], Execution]
) -> tuple[Response, Execution | None, list[Execution]]:
    """The response with its one query, that query's execution, and those of its `queries`."""
    response = case.response
    if response.action != "answer":
        return response, None, []
    last = response.sql or response.metric_query
    given = [*(each for each in dict.fromkeys(response.queries) if each != last), last]
    parts = [_run(each, writer, execute) for each in given[-_MAX_QUERIES:] if each]
    if not parts:
        return response, None, []
    final = parts[-1]
    if response.queries and response.value:
        sql = None
        # An agent can send anything, and one strange reply must not cost a paid-for run.
        with suppress(Exception):
            sql = combined_sql(case, parts)
        final = execute(sql) if sql else final
    # What the agent wrote is kept beside what it was compiled to.
    is_replaced = response.sql and response.sql not in (final.sql, *response.queries)
    queries = (*response.queries, response.sql) if is_replaced else response.queries
    response = updated(response, {"sql": final.sql, "queries": queries})
    return response, final, [each for each in parts if each is not final]


def _run(
    query: str | MetricQuery, writer: MetricQueryWriter, execute: Callable[[str], Execution]
) -> Execution:
    if isinstance(query, str) and not JDBC_CALL.search(query):
        return execute(query)
    try:
        sql = writer.expand(query) if isinstance(query, str) else writer.write(query)
    except (InputError, QueryError, OverflowError, RecursionError, ValueError) as error:
        written = query if isinstance(query, str) else query.model_dump_json(exclude_defaults=True)
        reason = " ".join(str(error).split())
        return Execution(sql=written, error=f"the semantic layer query is not valid: {reason}")
    return execute(sql)
