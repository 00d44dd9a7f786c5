"""Read a file of records, each with the place that a message should name."""

import json
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.files.encoding import read_text


@dataclass(frozen=True)
class Row:
    place: str
    fields: dict[str, Any]


def read_rows(path: Path) -> list[Row]:
    lines = enumerate(read_text(path).split("\n"), start=1)
    return [_row(line, f"{path}, line {number}") for number, line in lines if line.strip()]


def _row(line: str, place: str) -> Row:
    try:
        fields = json.loads(line, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: this is not valid JSON. Write one object a line.") from error
    if not isinstance(fields, dict):
        raise InputError(f"{place}: this is not a JSON object. Write one object a line.")
    return Row(place, fields)
