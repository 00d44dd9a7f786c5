"""Write a suite in the format that its file's suffix names."""

import csv
import hashlib
import io
import json
import logging
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files.records import YAML_SUFFIXES
from ledgerbench_adapter.formats.files.suites import RECIPES, SUITE, parse_suite, read_suite
from ledgerbench_adapter.formats.files.tables import GUARDED_FORMULA
from ledgerbench_adapter.formats.files.writing import (
    WriteError,
    explained,
    keep_a_copy,
    write_bytes,
)
from ledgerbench_adapter.formats.suite import Item

_log = logging.getLogger("ledgerbench_adapter")
_Records = list[dict[str, Any]]


def check_replaceable(path: Path) -> None:
    """Refuse a file that holds anything but a suite."""
    if not _has_content(path):
        return
    try:
        read_suite(path)
    except InputError as error:
        raise InputError(
            f"{path} exists and does not read as a suite, so it was not replaced. "
            "Choose another --out, or delete the file."
        ) from error


def replace_suite(path: Path, items: Sequence[Item], receipts: Path) -> None:
    """Write a suite, and keep a copy of the one that was there unless it is ours, unedited.

    `receipts` is a folder with an empty file for each suite that we wrote, named by its digest.
    """
    is_edited = _has_content(path) and not (receipts / _digest(path)).exists()
    copy = keep_a_copy(path) if is_edited else None
    try:
        write_suite(path, items)
    finally:
        if copy and _digest(copy) == _digest(path):
            copy.unlink()
        elif copy:
            _log.warning("Warning: %s may hold your edits. It is kept as %s.", path, copy.name)
    if path.is_file():
        # Without a receipt, the next suite only leaves a needless copy.
        with suppress(WriteError):
            write_bytes(receipts / _digest(path), b"")


def write_suite(path: Path, items: Sequence[Item]) -> None:
    """JSON Lines, unless the suffix names another format. It reads back as the same items."""
    lines = "".join(f"{item.model_dump_json(exclude_defaults=True)}\n" for item in items).encode()
    records = [item.model_dump(mode="json", exclude_defaults=True) for item in items]
    with explained(path):
        content = _render(records, path.suffix.lower())
    if content and parse_suite(content, path).items != parse_suite(lines, path).items:
        raise InputError(
            f"{path} was not written: this format cannot hold all of the suite's text exactly. "
            "Write it as .jsonl."
        )
    write_bytes(path, content or lines)


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _render(records: _Records, suffix: str) -> bytes | None:
    if suffix == ".json":
        return (json.dumps(records, indent=2, ensure_ascii=False) + "\n").encode()
    if suffix in YAML_SUFFIXES:
        text = yaml.safe_dump(records, sort_keys=False, allow_unicode=True, width=sys.maxsize)
        return text.encode()
    if suffix in (".csv", ".tsv"):
        file = io.StringIO()
        csv.writer(file, delimiter="," if suffix == ".csv" else "\t").writerows(_grid(records))
        # Without the mark, Excel reads the file in the machine's own code page.
        return file.getvalue().encode("utf-8-sig")
    return _workbook(_grid(records)) if suffix == ".xlsx" else None


def _grid(records: _Records) -> list[list[str]]:
    rows = [
        {name: value for name, value in record.items() if name not in RECIPES}
        | {f"{name}.{part}": v for name in RECIPES for part, v in record.get(name, {}).items()}
        for record in records
    ]
    header = [field for field in SUITE.fields if any(field in row for row in rows)]
    return [header, *([_cell(row.get(field, "")) for field in header] for row in rows)]


def _cell(value: object) -> str:
    text = value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # A leading apostrophe keeps a spreadsheet from running the text as a formula.
    return f"'{text}" if GUARDED_FORMULA.match(f"'{text}") else text


def _workbook(grid: list[list[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    workbook, file = Workbook(), io.BytesIO()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Suite", "A2"
    for row in grid:
        sheet.append([ILLEGAL_CHARACTERS_RE.sub("", cell) or None for cell in row])
    workbook.save(file)
    return file.getvalue()
