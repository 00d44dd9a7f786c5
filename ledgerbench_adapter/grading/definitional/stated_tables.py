"""A stated `value` that is laid out in rows, as a table that can be matched like a result."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from ledgerbench_adapter.english.dates import find_dates
from ledgerbench_adapter.english.numbers import MAX_TABLE_CHARACTERS, plain_text
from ledgerbench_adapter.english.words import (
    FUNCTION_WORDS,
    GENERAL_WORDS,
    is_period,
    root_set,
    roots,
    words,
)
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional.figures import Said, read_figures
from ledgerbench_adapter.grading.definitional.labels import Cells, find_labels, means_total
from ledgerbench_adapter.grading.definitional.tables import key_columns, with_rows

_PARSER = MarkdownIt("zero").enable("table")
_LINE = re.compile(r"\n|[,;] (?=[^,;:]+: )")
_PROSE_BREAK = re.compile(r",? (?:and|while) |[,;] | / ")
_FIGURE = r"(?P<figure>\W?\d[\d,.]*[km%]?)"
_NAME = r"(?:the )?(?!(?:\w+(?:ed|ing|ly)|up|down)\b)(?P<name>[a-z][\w'-]*(?: [a-z][\w'-]*)??)"
_PAIRS = [
    re.compile(rf"{_NAME}(?: (?:had|has|took|made|saw|at|with))? {_FIGURE}(?: [a-z]+s)?\.?"),
    re.compile(rf"{_FIGURE}(?: [a-z]+s)? (?:for|in|from|at) {_NAME}\.?"),
]
_NAME_FIRST = re.compile(rf"{_NAME}(?::| [-—–(]|,? (?:had|took|at|with)) ?{_FIGURE}")
# A longer label is a remark.
_MAX_LABEL_WORDS = 3
_SUMMARIES = root_set(
    """
    everything rest remainder remaining subtotal combined previous prior change growth difference
    gap range largest biggest smallest best worst peak median minimum maximum
    """
)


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


def stray_rows(case: Case, result: Table, keys: Sequence[int]) -> Iterator[tuple[str, list[Said]]]:
    """The label and figures of each listed row that is none of the result's, nor a summary."""
    value, question = case.response.value or "", case.item.question
    table = read_table(value)
    lines = [" | ".join(filter(None, row)) for row in table.rows] if table else _LINE.split(value)
    cells = [row[key] for key in keys for row in result.rows]
    if not lines[1:]:
        asks_for_names = cells and case.gold and key_columns(case.gold)
        lines = _as_lines(plain_text(value), cells, len(result.rows)) if asks_for_names else []
    is_dated = any(find_dates(cell or "") for cell in cells[:: len(result.rows)])
    known = GENERAL_WORDS | _SUMMARIES | set(roots(f"{question} {case.response.sql}"))
    for line in map(plain_text, lines if keys else ()):
        figures = [each for each in read_figures(line, question) if not each.is_context]
        label = line[: figures[0].start].strip(" |:-—–") if figures else ""
        if is_dated:
            is_a_name = bool(find_dates(label, loosely=True))
        else:
            is_a_name = any(not (each in known or is_period(each)) for each in roots(label))
        is_a_row = is_a_name and len(words(label)) <= _MAX_LABEL_WORDS and not means_total(label)
        if is_a_row and not find_labels(line, cells):
            yield label, figures


def _as_lines(text: str, cells: Cells, rows: int) -> list[str]:
    """Prose that only pairs a name with a figure for every row: "Leeds had 40, York 12"."""
    if rows == 1:
        return [text] if _NAME_FIRST.match(text) else []
    lines, parts = [], _PROSE_BREAK.split(text)
    for part in parts:
        pair = next(filter(None, (each.fullmatch(part) for each in _PAIRS)), None)
        if pair and FUNCTION_WORDS.isdisjoint(roots(pair["name"])):
            lines.append(f"{pair['name']}: {pair['figure']}")
        elif not find_labels(part, cells):
            return []
    # A name of the result's may have been cut at its own "and".
    is_cut = any(_PROSE_BREAK.search(cell or "") for cell in cells)
    return lines if len(parts) >= rows and not is_cut else []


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
