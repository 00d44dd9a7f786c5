"""Records in a table: each cell, under the field that its header names."""

import re
from collections.abc import Sequence
from typing import Any

from ledgerbench_adapter.english.cells import TypedPercent
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files.layout import Layout, Row

Line = tuple[str, Sequence[Any]]
"""A place, and the cells there."""

GUARDED_FORMULA = re.compile(r"'+[=+@-]")
_ERROR_CELL = re.compile(r"#(?:N/A|NV|(?:DIV/0|VALUE|WERT|REF|NUM|NULL|SPILL)!|NAME\?|#{2,})")
_NOTHING = frozenset(("null", "none", "nan", "n/a", "na", "-", "–", "—", "\\n"))


class UnreadableCell(str):
    """Stands for a cell with no usable content, and says why and what to do."""


def table_rows(lines: Sequence[Line], layout: Layout, delimiter: str = "") -> list[Row]:
    """The first line is the header."""
    (header_place, header), *body = lines
    columns = layout.match(header, header_place)
    unread = tuple(str(name or "") for n, name in enumerate(header) if n not in columns)
    rows = []
    for place, cells in body:
        if list(cells) == list(header):
            continue
        layout.check_rivals(header, cells, place)
        given = ((field, cells[n]) for n, field in columns.items() if n < len(cells))
        fields = {field: _content(cell, field, place, layout) for field, cell in given}
        if fields := {field: cell for field, cell in fields.items() if cell != ""}:
            rows.append(Row(place, fields, delimiter, unread))
    return rows


def no_header(first_row: Sequence[object], place: str, layout: Layout) -> InputError:
    layout.match(first_row, f"{place}, line 1")
    names = ", ".join(f"`{field}`" for field in layout.fields[:3])
    return InputError(f"{place}, line 1: no header was found. Name the columns, such as {names}.")


def _content(cell: Any, field: str, place: str, layout: Layout) -> Any:
    if not isinstance(cell, str) or isinstance(cell, TypedPercent):
        return cell
    if isinstance(cell, UnreadableCell):
        raise InputError(f"{place}: `{field}` {cell}.")
    text = cell.strip()
    if _ERROR_CELL.fullmatch(text) and field not in layout.harmless:
        raise InputError(
            f"{place}: `{field}` holds the spreadsheet error {text}. Correct the cell."
        )
    # An id may be any word, and NULL is an answer.
    if text.lower() in _NOTHING and field not in (layout.fields[0], "value"):
        return ""
    return text[1:] if GUARDED_FORMULA.match(text) else text
