"""Remember what was worked out about recent queries, since each pass of a run reads them again.

The limit is on text and not on a count of queries, as a tree takes memory in step with its text.
At the limit all is forgotten at once, for the analyses of a query keep one another alive.
"""

import gc
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlglot import exp

from ledgerbench_adapter import limits

Others = ParamSpec("Others")
Result = TypeVar("Result")
# What a result takes on average apart from any tree, in characters' worth.
_ENTRY = 100
_UNKNOWN: Any = object()


def per_query(
    work: Callable[Concatenate[str, Others], Result],
) -> Callable[Concatenate[str, Others], Result]:
    """Cache a function of a query's text, and of further arguments that can be hashed."""

    @wraps(work)
    def remembering(sql: str, /, *others: Others.args, **named: Others.kwargs) -> Result:
        key = (work, sql, *others, *named.items())
        result: Result = _recent.known.get(key, _UNKNOWN)
        if result is _UNKNOWN:
            result = work(sql, *others, **named)
            _recent.keep(key, result, _ENTRY + len(sql) * isinstance(result, exp.Expr))
        return result

    return remembering


class _Recent:
    """It needs no lock: at worst two threads do the same work, or miscount a little."""

    def __init__(self) -> None:
        self.known: dict[Hashable, Any] = {}
        self._size = 0

    def keep(self, key: Hashable, result: object, size: int) -> None:
        if self._size + size > limits.REMEMBERED_SQL_CHARACTERS:
            self.known, self._size = {}, 0
            # A tree's nodes point at their parents, so only the collector frees it.
            gc.collect()
        self.known[key] = result
        self._size += size


_recent = _Recent()
