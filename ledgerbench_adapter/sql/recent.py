"""Remember what was worked out about recent queries, since each pass of a run reads them again.

All that is known of one query is forgotten together, for its parts keep one another alive. The
limit is on text and not on a count of queries, as a tree takes memory in step with its text.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from ledgerbench_adapter import limits

Others = ParamSpec("Others")
Result = TypeVar("Result")
# What even the shortest query takes, in characters' worth.
_OVERHEAD = 100


def per_query(
    work: Callable[Concatenate[str, Others], Result],
) -> Callable[Concatenate[str, Others], Result]:
    """Cache a function of a query's text, and of further arguments that can be hashed."""

    @wraps(work)
    def remembering(sql: str, /, *others: Others.args, **named: Others.kwargs) -> Result:
        result: Result = _recent.get(
            sql, (work, *others, *named.items()), lambda: work(sql, *others, **named)
        )
        return result

    return remembering


class _Recent:
    def __init__(self) -> None:
        self._known: OrderedDict[str, dict[Hashable, Any]] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, sql: str, key: Hashable, work: Callable[[], Any]) -> Any:
        with self._lock:
            if key in (known := self._known.get(sql, {})):
                self._known.move_to_end(sql)
                return known[key]
        result = work()
        with self._lock:
            if key not in (known := self._known.setdefault(sql, {})):
                self._size += len(sql) + _OVERHEAD
            result = known.setdefault(key, result)
            while self._size > limits.REMEMBERED_SQL_CHARACTERS:
                oldest, results = self._known.popitem(last=False)
                self._size -= len(results) * (len(oldest) + _OVERHEAD)
        return result


_recent = _Recent()
