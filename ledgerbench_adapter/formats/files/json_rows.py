"""Records in JSON: one a line, one after another, or in an array that one key may wrap."""

import json
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files.layout import Layout, Row

# Files that were joined end to end hold byte-order marks between records.
_NEXT_VALUE = re.compile(r"[^\s,\ufeff]")
_NEXT_MEMBER = re.compile(r"[^\s,:]")
_ONE_LINE_RECORD = re.compile(r"\{[^\n\[]*\w")


def json_rows(text: str, path: Path, layout: Layout) -> list[Row]:
    rows = []
    line, counted = 1, 0
    for start, record in _records(text, path, layout):
        line, counted = line + text.count("\n", counted, start), start
        rows.append(layout.row(record, f"{path}, line {line}"))
    return rows


def _records(text: str, path: Path, layout: Layout) -> Iterator[tuple[int, Any]]:
    end = 0
    while found := _NEXT_VALUE.search(text, end):
        start = found.start()
        content, end = _decode(text, start, path)
        if (key := layout.wrapper_key(content)) is not None:
            start, content = list(_members(text, start))[2 * list(content).index(key) + 1]
        yield from _members(text, start) if isinstance(content, list) else [(start, content)]


def _members(text: str, start: int) -> Iterator[tuple[int, Any]]:
    """Where each entry of a valid array starts, or each key and value of a valid object."""
    end = start + 1
    while (found := _NEXT_MEMBER.search(text, end)) and found[0] not in "]}":
        member, end = DECODER.raw_decode(text, found.start())
        yield found.start(), member


def _decode(text: str, start: int, path: Path) -> tuple[Any, int]:
    try:
        return DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        # A line that was cut is noticed only on the next one.
        is_one_line = (
            _ONE_LINE_RECORD.match(text, start) and text[error.pos - 1 : error.pos] == "\n"
        )
        is_cut = is_one_line and text[error.pos : error.pos + 1] in ("{", "")
        start = start if is_cut else min(error.pos, len(text.rstrip()))
        problem = f"this is not valid JSON{_cause(error)}"
    except RecursionError:
        problem = f"this is nested more than {limits.MAX_RECORD_NESTING} deep. Flatten it"
    except ArithmeticError:
        problem = f"a number has over {limits.MAX_NUMBER_DIGITS:,} digits. Correct it"
    except ValueError as error:
        problem = str(error)
    line = text.count("\n", 0, start) + 1
    raise InputError(f"{path}, line {line}: {problem}.")


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 40]
    if rest.startswith(("#", "//", "/*")):
        return ", which has no comments. Remove this one"
    # Python 3.13 points at the comma, and earlier releases at the bracket.
    if re.match(r",\s*[]}]", before[-1:] + rest) or "trailing comma" in error.msg:
        return ", which allows no comma before a closing bracket. Remove the comma"
    if rest.startswith(("'", "“", "”", "‘")):
        return '. Put text between straight double quotes: "'
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return f" ({cause}). Is the line cut short? Complete or correct it"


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
