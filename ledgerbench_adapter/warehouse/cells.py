"""From a driver's rows to a stored table."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.table import Kind, Table

TOO_LARGE = f"the result is over {limits.MAX_RESULT_CHARACTERS:,} characters"
# bool before int and datetime before date, since each is a subclass of the other.
_KINDS: tuple[tuple[type, Kind], ...] = (
    (bool, "boolean"),
    (int, "integer"),
    (Decimal, "decimal"),
    (float, "float"),
    (datetime, "timestamp"),
    (date, "date"),
)


def to_table(names: Sequence[str], rows: Iterable[Sequence[object]], max_rows: int) -> Table:
    """Take at most `max_rows` rows; one more marks the table as truncated."""
    kinds: list[Kind | None] = [None] * len(names)
    kept: list[tuple[str | None, ...]] = []
    characters = 0
    truncated = False
    for row in rows:
        if truncated := len(kept) == max_rows:
            break
        cells = tuple(map(_text, row))
        characters += sum(len(cell) for cell in cells if cell)
        if characters > limits.MAX_RESULT_CHARACTERS:
            raise QueryError(TOO_LARGE)
        kinds = [kind or _kind(value) for kind, value in zip(kinds, row, strict=True)]
        kept.append(cells)
    return Table(
        columns=tuple(names),
        kinds=tuple(kind or "text" for kind in kinds),
        rows=tuple(kept),
        truncated=truncated,
    )


def _kind(value: object) -> Kind | None:
    if value is None:
        return None
    return next((kind for python_type, kind in _KINDS if isinstance(value, python_type)), "text")


def _text(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, date):
        return value.isoformat()
    return format(value, "f") if isinstance(value, Decimal) else str(value)
