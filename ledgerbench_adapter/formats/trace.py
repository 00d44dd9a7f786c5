"""The record of one question put to an agent."""

from typing import Literal

from ledgerbench_adapter.formats.base import FORMAT_VERSION, Record
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.wire import Book, Response, Usage

__all__ = ["Execution", "Trace", "Usage"]


class Execution(Record):
    """A query, with its result or the reason that it has none."""

    sql: str
    result: Table | None = None
    error: str | None = None


class Trace(Record):
    """Of several traces with one item, book and repeat, the last one counts."""

    format_version: int = FORMAT_VERSION
    item_id: str
    book: Book
    repeat: int = 0
    outcome: Literal["replied", "agent_error", "missing", "transport_error"] = "replied"
    """`agent_error` is the agent's own time-out, crash, spent budget or malformed reply.
    `missing` is an item that a file of recorded answers does not answer."""
    response: Response | None = None
    error: str | None = None
    raw_reply: str | None = None
    """Kept where the reply was not understood."""
    execution: Execution | None = None
    """Of the response's `sql`: the one query that its `queries` or `metric_query` amount to."""
    queries: tuple[Execution, ...] = ()
    """Each of the response's `queries`, with its first rows."""
    moved_gold: tuple[Table, ...] = ()
    """Where the data moved during the run: gold's results so far. The last two were taken just
    before and after `execution`."""
    tool_calls: tuple[Execution, ...] = ()
    usage: Usage = Usage()
    latency_s: float | None = None
    follow_up: "Trace | None" = None
    """The agent's reply once it was told what an ambiguous term means."""
