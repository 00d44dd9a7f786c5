"""Records in a table, CSV or Excel: each cell, under the field that its header names."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import date
from decimal import Decimal
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from ledgerbench_adapter import limits
from ledgerbench_adapter.english.cells import TypedPercent
from ledgerbench_adapter.english.numbers import last_place, shift
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files.layout import Layout, Row

_LONGEST_HEADER = 20_000
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMAT_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_UNCALCULATED = "is a formula with no result. Open the workbook and save it again"
Line = tuple[str, Sequence[Any]]
"""A place, and the cells there."""

GUARDED_FORMULA = re.compile(r"'+[=+@-]")
_ERROR_CELL = re.compile(r"#(?:N/A|NV|(?:DIV/0|VALUE|WERT|REF|NUM|NULL|SPILL)!|NAME\?|#{2,})")
_NOTHING = frozenset(("null", "none", "nan", "n/a", "na", "-", "–", "—", "\\n"))


def csv_rows(text: str, path: Path, layout: Layout) -> list[Row] | None:
    """None where no line is a header."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARACTERS))
    offset = 0
    for number, line in enumerate(islice(io.StringIO(text), limits.MAX_TITLE_ROWS + 1), start=1):
        # The header shows the delimiter, so nothing is sniffed.
        for delimiter in ",;\t|":
            if layout.is_record(next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter))):
                lines = _csv_lines(text[offset:], delimiter, path, number)
                _check_widths(lines, delimiter)
                return _rows(lines, layout, delimiter)
        offset += len(line)
    return None


def _csv_lines(text: str, delimiter: str, path: Path, first: int) -> list[Line]:
    try:
        return list(_parse(io.StringIO(text), delimiter, path, first))
    except InputError:
        # The csv module takes no padding after a closing quote.
        unpadded = re.sub(rf'" +(?=[{delimiter}\n]|$)', '"', text)
        return list(_parse(io.StringIO(unpadded), delimiter, path, first))


def _parse(source: Iterable[str], delimiter: str, path: Path, first: int) -> Iterator[Line]:
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    number, count = first, 0
    try:
        for cells in reader:
            if (count := count + len(cells) + 1) > limits.MAX_TABLE_CELLS:
                raise InputError(f"{path} has over {limits.MAX_TABLE_CELLS:,} cells. Split it.")
            if any(cell.strip() for cell in cells):
                yield f"{path}, line {number}", cells
            number = first + reader.line_num
    except csv.Error as error:
        problem = 'a quote is not closed. Is the line cut short? Inside a cell, write " as ""'
        if "limit" in str(error):
            problem = f"a cell is over {limits.MAX_RECORD_CHARACTERS:,} characters. Shorten it"
        raise InputError(f"{path}, line {number}: {problem}.") from error


def _check_widths(lines: Sequence[Line], delimiter: str) -> None:
    """Rows may all end early or all end in a delimiter. One that alone does so is damaged."""
    (_, header), *body = lines
    width = max(n for n, name in enumerate(header, start=1) if name.strip())
    is_even = len({len(cells) for _, cells in body}) == 1
    for place, cells in body:
        is_padding = is_even and not "".join(cells[len(header) :]).strip()
        if len(cells) > len(header) and (not is_padding or _holds_a_split_number(cells)):
            raise InputError(
                f"{place}: this row has {len(cells)} cells, and the header has {len(header)}. "
                f"Put quotes around a cell that holds {delimiter!r}."
            )
    short = [(place, cells) for place, cells in body if len(cells) < width]
    if len(short) == 1:
        place, cells = short[0]
        raise InputError(
            f"{place}: this row has {len(cells)} of the header's {width} cells. "
            "Is the line cut short? Complete it, with empty cells if need be."
        )


def _holds_a_split_number(cells: Sequence[str]) -> bool:
    return any(
        re.fullmatch(r"\W{0,3}\d+", left) and re.fullmatch(r"\d+(?:\.\d+)?", right)
        for left, right in pairwise(cells)
    )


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
    return _rows(tables.popitem()[1], layout)


def _table(lines: list[Line], layout: Layout) -> list[Line]:
    tops = enumerate(lines[: limits.MAX_TITLE_ROWS + 1])
    return next((lines[n:] for n, (_, cells) in tops if layout.is_record(cells)), [])


def _read_sheets(content: bytes, path: Path) -> dict[str, list[Line]]:
    # It is slow to import, and most runs read no workbook.
    from openpyxl import load_workbook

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
            sheet.title: _sheet_lines(
                sheet, formulas[sheet.title], f"{path}, sheet '{sheet.title}'"
            )
            for sheet in results.worksheets
            if sheet.sheet_state == "visible"
        }


def _sheet_lines(results: Any, formulas: Any, place: str) -> list[Line]:
    # Some programs state the wrong size for a sheet.
    results.reset_dimensions()
    formulas.reset_dimensions()
    grid: dict[int, list[Any]] = {}
    count = 0
    for number, (cells, sources) in enumerate(zip(results.rows, formulas.rows, strict=True), 1):
        if (count := count + len(cells) + 1) > limits.MAX_TABLE_CELLS:
            raise InputError(f"{place} has over {limits.MAX_TABLE_CELLS:,} cells. Split it.")
        row = list(map(_sheet_cell, cells, sources))
        if any(cell != "" for cell in row):
            grid[number] = row
    with results._get_source() as source:
        _fill_merged(grid, _MERGED.findall(source.read()), place)
    return [(f"{place}, row {number}", row) for number, row in grid.items()]


def _fill_merged(grid: dict[int, list[Any]], ranges: list[bytes], place: str) -> None:
    """A cell that is merged down several rows belongs to each."""
    from openpyxl.utils import range_boundaries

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


def _sheet_cell(cell: Any, source: Any) -> str | Decimal:
    value = cell.value
    if value is None:
        # A formula whose result is empty text has the type "str".
        is_uncalculated = source.data_type == "f" and cell.data_type == "n"
        return _UnreadableCell(_UNCALCULATED) if is_uncalculated else ""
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
        return _UnreadableCell("is not a finite number. Correct the cell")
    pattern = _FORMAT_LITERAL.sub("", number_format[:255]).split(";")[0]
    number = shift(number, 2) if "%" in pattern else number
    zeros = re.search(r"\.(0+)(?![0E])", pattern)
    places = max(len(zeros[1]) if zeros else 0, -last_place(number))
    text = f"{number:.{places}f}"
    return TypedPercent(f"{text}%") if "%" in pattern else Decimal(text)


class _UnreadableCell(str):
    """Stands for a cell with no usable content, and says why and what to do."""


def _rows(lines: Sequence[Line], layout: Layout, delimiter: str = "") -> list[Row]:
    """The first line is the header."""
    (header_place, names), *body = lines
    header = layout.header(names, header_place)
    rows = []
    for place, cells in body:
        if list(cells) == list(names):
            continue
        given = header.fields(cells, place).items()
        fields = {field: _content(cell, field, place, layout) for field, cell in given}
        if fields := {field: cell for field, cell in fields.items() if cell != ""}:
            rows.append(Row(place, fields, delimiter, header.unread))
    return rows


def no_header(first_row: Sequence[object], place: str, layout: Layout) -> InputError:
    layout.header(first_row, f"{place}, line 1")
    names = ", ".join(f"`{field}`" for field in layout.fields[:3])
    return InputError(f"{place}, line 1: no header was found. Name the columns, such as {names}.")


def _content(cell: Any, field: str, place: str, layout: Layout) -> Any:
    if not isinstance(cell, str) or isinstance(cell, TypedPercent):
        return cell
    if isinstance(cell, _UnreadableCell):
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
