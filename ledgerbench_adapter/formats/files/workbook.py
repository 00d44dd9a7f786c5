"""Records in an Excel workbook."""

import io
import re
import warnings
import zipfile
from contextlib import closing
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from ledgerbench_adapter import limits
from ledgerbench_adapter.english.cells import TypedPercent
from ledgerbench_adapter.english.numbers import last_place, shift
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files.layout import Layout, Row
from ledgerbench_adapter.formats.files.table_rows import Line, UnreadableCell, no_header, table_rows

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMAT_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_UNCALCULATED = UnreadableCell("is a formula with no result. Open the workbook and save it again")


def workbook_rows(content: bytes, path: Path, layout: Layout) -> list[Row]:
    """The rows of the one visible sheet that has a header."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            sheets = _read_sheets(content, path)
    except InputError:
        raise
    except Exception as error:
        # A damaged part raises whatever its own parser does.
        raise InputError(
            f"{path} is damaged, or is not an Excel workbook. Save it again as .xlsx or CSV."
        ) from error
    tables = {name: table for name, lines in sheets.items() if (table := _table(lines, layout))}
    if len(tables) > 1:
        raise InputError(
            f"{path}: the sheets {' and '.join(map(repr, tables))} each hold such a table. "
            "Keep one, and hide or remove the rest."
        )
    if not tables:
        raise no_header(
            next((each[0][1] for each in sheets.values() if each), ()), str(path), layout
        )
    return table_rows(tables.popitem()[1], layout)


def _table(lines: list[Line], layout: Layout) -> list[Line]:
    tops = enumerate(lines[: limits.MAX_TITLE_ROWS + 1])
    return next((lines[n:] for n, (_, cells) in tops if layout.is_record(cells)), [])


def _read_sheets(content: bytes, path: Path) -> dict[str, list[Line]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # zipfile unpacks no more of a part than the size that it declares.
        if sum(part.file_size for part in archive.infolist()) > limits.MAX_WORKBOOK_BYTES:
            raise InputError(
                f"{path} unpacks to over {limits.MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV."
            )
    # openpyxl gives either formulas or their results, and a result may be absent.
    with (
        closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as results,
        closing(load_workbook(io.BytesIO(content), read_only=True)) as formulas,
    ):
        return {
            sheet.title: _lines(sheet, formulas[sheet.title], f"{path}, sheet '{sheet.title}'")
            for sheet in results.worksheets
            if sheet.sheet_state == "visible"
        }


def _lines(results: Any, formulas: Any, place: str) -> list[Line]:
    # Some programs state the wrong size for a sheet.
    results.reset_dimensions()
    formulas.reset_dimensions()
    grid: dict[int, list[Any]] = {}
    count = 0
    for number, (cells, sources) in enumerate(zip(results.rows, formulas.rows, strict=True), 1):
        if (count := count + len(cells) + 1) > limits.MAX_TABLE_CELLS:
            raise InputError(f"{place} has over {limits.MAX_TABLE_CELLS:,} cells. Split it.")
        row = list(map(_content, cells, sources))
        if any(cell != "" for cell in row):
            grid[number] = row
    with results._get_source() as source:
        _fill_merged(grid, _MERGED.findall(source.read()), place)
    return [(f"{place}, row {number}", row) for number, row in grid.items()]


def _fill_merged(grid: dict[int, list[Any]], ranges: list[bytes], place: str) -> None:
    """A cell that is merged down several rows belongs to each."""
    count, last_row = 0, max(grid, default=0)
    for reference in ranges:
        column, top, _, bottom = range_boundaries(reference.decode())
        if len(grid.get(top, ())) < column:
            continue
        below = range(top + 1, min(bottom, last_row) + 1)
        if (count := count + len(below) * column) > limits.MAX_TABLE_CELLS:
            raise InputError(f"{place} has too many merged cells. Unmerge them.")
        for row in filter(None, map(grid.get, below)):
            row += [""] * (column - len(row))
            row[column - 1] = grid[top][column - 1]


def _content(cell: Any, source: Any) -> str | Decimal:
    value = cell.value
    if value is None:
        # A formula whose result is empty text has the type "str".
        return _UNCALCULATED if source.data_type == "f" and cell.data_type == "n" else ""
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number(value, cell.number_format or "")
    return str(value).replace("_x000D_", "").strip()


def _number(value: float, number_format: str) -> str | Decimal:
    """Every digit that is stored, and the zeros that the cell's format shows."""
    # Excel keeps 15 digits. What follows them is the noise of a binary float.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if not number.is_finite():
        return UnreadableCell("is not a finite number. Correct the cell")
    pattern = _FORMAT_LITERAL.sub("", number_format[:255]).split(";")[0]
    number = shift(number, 2) if "%" in pattern else number
    zeros = re.search(r"\.(0+)(?![0E])", pattern)
    places = max(len(zeros[1]) if zeros else 0, -last_place(number))
    text = f"{number:.{places}f}"
    return TypedPercent(f"{text}%") if "%" in pattern else Decimal(text)
