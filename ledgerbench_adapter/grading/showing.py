"""Numbers and results, short enough to quote in a verdict's reason."""

from decimal import Decimal

from ledgerbench_adapter.english.numbers import last_place, to_decimal
from ledgerbench_adapter.english.phrasing import clip, counted
from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table

_MAX_COLUMNS = 6


def show_number(number: Decimal | None) -> str:
    """With thousands marked, and no more decimals than a reader can use."""
    if number is None:
        return "NULL"
    places = max(4, 5 - number.adjusted())
    if last_place(number) >= -places:
        return clip(f"{number:,f}")
    return clip(f"{number:,.{places}f}".rstrip("0").rstrip("."))


def show_result(result: Table) -> str:
    """The cells of a single row, or else the number of rows."""
    if len(result.rows) != 1:
        return counted(len(result.rows), "row")
    return show_row(result, 0)


def show_row(result: Table, row: int) -> str:
    shown = [
        show_number(number)
        if kind in NUMERIC_KINDS and (number := to_decimal(cell)) is not None
        else show_label(cell)
        for kind, cell in zip(result.kinds[:_MAX_COLUMNS], result.rows[row], strict=False)
    ]
    return shown[0] if len(shown) == 1 else f"({'; '.join(shown)})"


def show_label(cell: str | None) -> str:
    return "NULL" if cell is None else f"'{clip(cell.removesuffix('T00:00:00'))}'"
