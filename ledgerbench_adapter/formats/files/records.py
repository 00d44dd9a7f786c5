"""Read a file of records, in any form, each with the place that a message should name."""

import json
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files.encoding import decode
from ledgerbench_adapter.formats.files.layout import Layout, Row
from ledgerbench_adapter.formats.files.tables import csv_rows, no_header, workbook_rows
from ledgerbench_adapter.formats.files.yaml_file import YamlFile

YAML_SUFFIXES = (".yml", ".yaml")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(r"\s*(?:\{|\[\s*[\[\]{])")
_YAML_START = re.compile(r"(?:---|- |\w+:$)", re.MULTILINE)
# Files that were joined end to end hold byte-order marks between records.
_NEXT_VALUE = re.compile(r"[^\s,\ufeff]")
_NEXT_MEMBER = re.compile(r"[^\s,:]")


def parse_rows(content: bytes, path: Path, layout: Layout) -> list[Row]:
    """The content decides the format where it can, since files are often misnamed."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old or encrypted workbook. Save it as .xlsx or CSV.")
    if content.startswith(b"PK\x03\x04"):
        rows = workbook_rows(content, path, layout)
    else:
        rows = _text_rows(_unfenced(decode(content, str(path))), path, layout)
    for row in rows:
        _check_size(row)
    return rows


def _text_rows(text: str, path: Path, layout: Layout) -> list[Row]:
    suffix = path.suffix.lower()
    if not text.strip():
        return []
    if _JSON_START.match(text) and (suffix not in YAML_SUFFIXES or "}\n{" in text):
        return _json_rows(text, path, layout)
    if suffix in YAML_SUFFIXES:
        return _yaml_rows(text, path, layout)
    if (rows := csv_rows(text, path, layout)) is not None:
        return rows
    if suffix not in (".csv", ".tsv") and _YAML_START.match(text.lstrip()):
        return _yaml_rows(text, path, layout)
    if suffix in _JSON_SUFFIXES:
        return _json_rows(text, path, layout)
    raise no_header(re.split(r"[,;\t|]", text[:2000].split("\n")[0]), str(path), layout)


def _yaml_rows(text: str, path: Path, layout: Layout) -> list[Row]:
    file = YamlFile(path, text, verbatim=True)
    key = layout.wrapper_key(file.content)
    records, steps = (file.content, ()) if key is None else (file.content[key], (key,))
    if isinstance(records, list):
        return [layout.row(each, file.place(*steps, n)) for n, each in enumerate(records)]
    return [] if records is None else [layout.row(records, file.place())]


def _unfenced(text: str) -> str:
    """Drop a code fence around the whole file, and keep the line numbers."""
    if text.lstrip().startswith("```") and text.rstrip().endswith("\n```"):
        return re.sub(r"```.*", "", text.rstrip().removesuffix("```"), count=1)
    return text


def _check_size(row: Row) -> None:
    level, characters = list(row.fields.values()), 0
    for _ in range(limits.MAX_RECORD_NESTING):
        inner: list[object] = []
        for value in level:
            characters += len(value) if isinstance(value, str) else 1
            if isinstance(value, list | dict):
                inner += value.values() if isinstance(value, dict) else value
        if characters > limits.MAX_RECORD_CHARACTERS:
            raise InputError(
                f"{row.place}: this record is over {limits.MAX_RECORD_CHARACTERS:,} characters. "
                "Shorten it, or remove it."
            )
        if not (level := inner):
            return
    raise InputError(
        f"{row.place}: this is nested more than {limits.MAX_RECORD_NESTING} deep. Flatten it."
    )


def _json_rows(text: str, path: Path, layout: Layout) -> list[Row]:
    rows = []
    line, counted = 1, 0
    for start, record in _json_records(text, path, layout):
        line, counted = line + text.count("\n", counted, start), start
        rows.append(layout.row(record, f"{path}, line {line}"))
    return rows


def _json_records(text: str, path: Path, layout: Layout) -> Iterator[tuple[int, Any]]:
    end = 0
    while found := _NEXT_VALUE.search(text, end):
        start = found.start()
        content, end = _json_value(text, start, path)
        if (key := layout.wrapper_key(content)) is not None:
            start, content = list(_members(text, start))[2 * list(content).index(key) + 1]
        yield from _members(text, start) if isinstance(content, list) else [(start, content)]


def _members(text: str, start: int) -> Iterator[tuple[int, Any]]:
    """Where each entry of a valid array starts, or each key and value of a valid object."""
    end = start + 1
    while (found := _NEXT_MEMBER.search(text, end)) and found[0] not in "]}":
        member, end = DECODER.raw_decode(text, found.start())
        yield found.start(), member


def _json_value(text: str, start: int, path: Path) -> tuple[Any, int]:
    try:
        return DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        problem = (
            f"this is not valid JSON: {error.msg.removesuffix(' at')} at line {error.lineno}, "
            f"column {error.colno}. Is it cut short? JSON takes no comments, no comma before a "
            "closing bracket, and only straight double quotes"
        )
    except RecursionError:
        problem = f"this is nested more than {limits.MAX_RECORD_NESTING} deep. Flatten it"
    except ArithmeticError:
        problem = f"a number has over {limits.MAX_NUMBER_DIGITS:,} digits. Correct it"
    except ValueError as error:
        problem = str(error)
    line = text.count("\n", 0, start) + 1
    raise InputError(f"{path}, line {line}: {problem}.")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise ValueError(f"the key {key!r:.80} is given twice. Keep one of them")
        # Data frames write an empty cell as NaN. As a stated value, it is a wrong answer.
        is_nan = isinstance(value, float) and math.isnan(value)
        content[key] = None if is_nan and key.lower() not in ("value", "answer") else value
    return content


def _decimal(digits: str) -> Decimal:
    limit = limits.MAX_NUMBER_DIGITS
    if len(digits) > limit or abs((number := Decimal(digits)).adjusted()) > limit:
        raise OverflowError
    return number


DECODER = json.JSONDecoder(
    object_pairs_hook=_object,
    parse_float=_decimal,
    parse_int=lambda digits: int(_decimal(digits)),
)
