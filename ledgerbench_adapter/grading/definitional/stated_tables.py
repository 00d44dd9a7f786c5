"""A stated `value` that is laid out in rows, as a table that can be matched like a result."""

import json
import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from ledgerbench_adapter.english.numbers import MAX_TABLE_CHARACTERS, plain_text
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.grading.definitional.labels import find_labels
from ledgerbench_adapter.grading.definitional.tables import key_columns, with_rows

_PARSER = MarkdownIt("zero").enable("table")


def read_table(value: str) -> Table | None:
    """From Markdown, or from JSON rows. A heading is spelt as a column's name would be."""
    if len(value) > MAX_TABLE_CHARACTERS:
        return None
    header, *rows = _json_rows(value) or _markdown_rows(value) or [()]
    if not rows or any(len(row) != len(header) for row in rows):
        return None
    return Table(
        columns=tuple("_".join(re.findall(r"\w+", name.lower())) for name in header),
        kinds=("text",) * len(header),
        rows=tuple(tuple(e if e is None else str(e).replace("*", "") for e in row) for row in rows),
    )


def rows_as_listed(value: str, gold: Gold) -> Table | None:
    """Gold's rows in the order of a list that names each once, on a line of its own."""
    keys = key_columns(gold)
    if len(keys) != 1 or len(value) > MAX_TABLE_CHARACTERS:
        return None
    rows = {row[keys[0]]: row for row in gold.result.rows}
    lines = (find_labels(plain_text(line), list(rows)) for line in value.splitlines())
    named = [each[0].label for each in lines if len(each) == 1]
    is_whole = len(named) == len(set(named)) == len(gold.result.rows) > 1
    return with_rows(gold.result, [rows[each] for each in named]) if is_whole else None


def _json_rows(value: str) -> list[Sequence[Any]]:
    try:
        rows = json.loads(value, parse_float=str)
    except (ValueError, RecursionError):
        return []
    if not (isinstance(rows, list) and rows):
        return []
    if all(isinstance(row, dict) for row in rows):
        return [list(rows[0]), *([row.get(name) for name in rows[0]] for row in rows)]
    rows = [row if isinstance(row, list) else [row] for row in rows]
    return [[""] * len(rows[0]), *rows]


def _markdown_rows(value: str) -> list[Sequence[Any]]:
    blocks = SyntaxTreeNode(_PARSER.parse(value)).children if "|" in value else []
    if [each.type for each in blocks] != ["table"]:
        return []
    rows = [each for each in blocks[0].walk() if each.type == "tr"]
    return [[cell.children[0].content for cell in row.children] for row in rows]
