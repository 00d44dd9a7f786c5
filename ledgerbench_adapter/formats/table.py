"""A query's result, stored without loss."""

from typing import Literal

from ledgerbench_adapter.formats.base import Record

Kind = Literal["integer", "decimal", "float", "boolean", "date", "timestamp", "text"]
NUMERIC_KINDS: frozenset[Kind] = frozenset({"integer", "decimal", "float"})


class Table(Record):
    """Every cell is text or NULL, so that no decimal passes through a binary float.

    `Decimal(cell)` reads a number (a float may be "nan" or "inf"), dates and timestamps are
    ISO 8601, and booleans are "true" or "false". A column with only NULLs has the kind "text".
    """

    columns: tuple[str, ...]
    kinds: tuple[Kind, ...]
    rows: tuple[tuple[str | None, ...], ...]
    truncated: bool = False
