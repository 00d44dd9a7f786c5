"""Records in CSV, whatever its delimiter and whatever stands above its header."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files.layout import Layout, Row
from ledgerbench_adapter.formats.files.table_rows import Line, table_rows

_LONGEST_HEADER = 20_000


def csv_rows(text: str, path: Path, layout: Layout) -> list[Row] | None:
    """None where no line is a header."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARACTERS))
    offset = 0
    for number, line in enumerate(islice(io.StringIO(text), limits.MAX_TITLE_ROWS + 1), start=1):
        for delimiter in ",;\t|":
            names = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter))
            if layout.is_record(names):
                lines = _csv_lines(text[offset:], delimiter, path, number)
                _check_widths(lines, delimiter)
                return table_rows(lines, layout, delimiter)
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
