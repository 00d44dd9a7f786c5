"""Read a file of records, each with the place that a message should name."""

import re
from pathlib import Path

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files.csv_rows import csv_rows
from ledgerbench_adapter.formats.files.encoding import decode
from ledgerbench_adapter.formats.files.json_rows import json_rows
from ledgerbench_adapter.formats.files.layout import Layout, Row
from ledgerbench_adapter.formats.files.table_rows import no_header
from ledgerbench_adapter.formats.files.yaml_file import YamlFile

YAML_SUFFIXES = (".yml", ".yaml")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(r"\s*(?:\{|\[\s*[\[\]{])")
_YAML_START = re.compile(r"(?:---|- |\w+:$)", re.MULTILINE)


def parse_rows(content: bytes, path: Path, layout: Layout) -> list[Row]:
    """The content decides the format where it can, since files are often misnamed."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old or encrypted workbook. Save it as .xlsx or CSV.")
    if content.startswith(b"PK\x03\x04"):
        from ledgerbench_adapter.formats.files.workbook import workbook_rows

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
        return json_rows(text, path, layout)
    if suffix in YAML_SUFFIXES:
        return _yaml_rows(text, path, layout)
    if (rows := csv_rows(text, path, layout)) is not None:
        return rows
    if suffix not in (".csv", ".tsv") and _YAML_START.match(text.lstrip()):
        return _yaml_rows(text, path, layout)
    if suffix in _JSON_SUFFIXES:
        return json_rows(text, path, layout)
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
