"""Read a file of records, each with the place that a message should name."""

import json
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError


@dataclass(frozen=True)
class Row:
    place: str
    fields: dict[str, Any]


def read_rows(path: Path) -> list[Row]:
    try:
        if path.stat().st_size > limits.MAX_FILE_BYTES:
            raise InputError(f"{path} is over {limits.MAX_FILE_BYTES:,} bytes. Split it.")
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    lines = enumerate(text.split("\n"), start=1)
    return [_row(line, f"{path}, line {number}") for number, line in lines if line.strip()]


def _row(line: str, place: str) -> Row:
    try:
        fields = json.loads(line, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: this is not valid JSON. Write one object a line.") from error
    if not isinstance(fields, dict):
        raise InputError(f"{place}: this is not a JSON object. Write one object a line.")
    return Row(place, fields)
