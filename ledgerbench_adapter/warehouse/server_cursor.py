"""Read a server-side cursor in batches, for drivers that buffer all that a statement returns."""

import math
from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import Any

from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.warehouse.cells import to_table

# Small at first, so that a result with huge cells is refused before much of it has arrived.
_FIRST_BATCH_ROWS = 2
_GROWTH = 16
# The most that a single-node Redshift gives at once.
_MAX_BATCH_ROWS = 1000


def read_server_cursor(cursor: Any, name: str, deadline: float, max_rows: int) -> Table:
    def fetch(size: int) -> Sequence[Sequence[object]]:
        # The server times each fetch apart, so each gets only the time that is left.
        cursor.execute(time_limit(deadline - monotonic()))
        cursor.execute(f"fetch forward {size} from {name}")
        return list(cursor.fetchall())

    size = min(_FIRST_BATCH_ROWS, max_rows + 1)
    first = fetch(size)
    names = [column[0] for column in cursor.description]
    return to_table(names, _rows(first, size, fetch, max_rows + 1), max_rows)


def time_limit(seconds: float) -> str:
    return f"set local statement_timeout = {milliseconds(seconds)}"


def milliseconds(seconds: float) -> int:
    """Never 0, which would mean no limit, nor more than a server's integer holds."""
    return max(1, math.ceil(min(seconds * 1000, 2**31 - 1)))


def _rows(
    batch: Sequence[Sequence[object]],
    size: int,
    fetch: Callable[[int], Sequence[Sequence[object]]],
    wanted: int,
) -> Iterator[Sequence[object]]:
    yield from batch
    while len(batch) == size and (wanted := wanted - size):
        size = min(size * _GROWTH, _MAX_BATCH_ROWS, wanted)
        batch = fetch(size)
        yield from batch
