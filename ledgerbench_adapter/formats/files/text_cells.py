"""Lists, objects, keywords and SQL, each written as one piece of text."""

import ast
import re
import unicodedata
import warnings
from decimal import Decimal
from typing import Any

from ledgerbench_adapter.formats.files.records import DECODER

_QUOTED = re.compile(r"(?<!\w)'[^'\n]*'|\"[^\"\n]*\"|\|\|")
_BULLET = re.compile(r"^(?:[-*•]|\d\d?[.)]) +")
_STRUCTURE = re.compile(r"""\[\s*(?:["'\]{]|$)|\{\s*(?:["'}]|$)""")
_JOINER = r"(?:\b(?:and|or|not|in|is|like|between|when|then|else)\b|[-+*/=<>,|])"
_CONTINUES = re.compile(rf"(?!not\b){_JOINER}|end\b", re.IGNORECASE)
_UNFINISHED = re.compile(rf"{_JOINER}$", re.IGNORECASE)
_CONDITION = re.compile(r"[=<>]|\b(?:in|is|i?like|between|not)\b|\}\}$", re.IGNORECASE)
_FENCE = re.compile(
    r"(```|~~~)(?:[\w+-]*[ \t]*\r?\n|sql )?(?P<block>.*)\1|`(?P<span>[^`]*)`",
    re.DOTALL | re.IGNORECASE,
)
_SQL_INSIDE = re.compile(r"\b(?:count|sum|avg|min|max)\(|\bSELECT\b", re.ASCII)
_SQL_START = re.compile(r"(?:\s|\(|--.*\n)*(?:select\s|with\s[^(]{1,200}\bas\s*\()", re.IGNORECASE)


def structure(cell: Any) -> Any:
    """The list or object that a cell spells in JSON, or as Python prints it. Else the cell."""
    if not isinstance(cell, str) or not _STRUCTURE.match(cell):
        return cell
    for parse in (DECODER.decode, ast.literal_eval):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return parse(cell)
        except (ValueError, SyntaxError, TypeError, ArithmeticError, RecursionError, MemoryError):
            continue
    raise ValueError("which is not valid JSON. Is it cut short? Complete or correct it")


def names(cell: Any) -> Any:
    """A list of names or short phrases."""
    if not isinstance(cell := prose(structure(cell)), str):
        return cell
    cell = cell[1:-1] if cell.startswith("[") and cell.endswith("]") else cell
    entries = _split(cell, "\n|;")
    return [_BULLET.sub("", each) for each in (entries if entries[1:] else _split(cell, ",\n|;"))]


def filters(cell: Any) -> Any:
    """A list of conditions. One that runs over several lines stays whole."""
    if not isinstance(cell := structure(cell), str):
        return cell
    entries = []
    for part in _split(cell, ";"):
        pieces = _split(part, "\n|")
        entries += pieces if all(map(_is_condition, pieces)) else [part]
    return entries


def sentences(cell: Any) -> Any:
    """A list of sentences. A semicolon inside a sentence does not end it."""
    if not isinstance(cell := structure(cell), str):
        return cell
    entries = []
    for part in _split(cell, "\n|"):
        pieces = _split(part, ";")
        are_whole = all(each[0].isupper() for each in pieces[1:]) or all(
            each.endswith(".") for each in pieces
        )
        entries += pieces if are_whole else [part]
    return [_BULLET.sub("", each) for each in entries]


def keyword(cell: Any) -> Any:
    """`Answer`, ` answer ` and `answer.` are one word."""
    if not isinstance(cell, str):
        return cell
    return unicodedata.normalize("NFKC", cell).strip().rstrip(".").lower() or None


def identifier(cell: Any) -> Any:
    """An id as text. A spreadsheet's 7.0 is 7, and an accent has one spelling."""
    if isinstance(cell, Decimal):
        return re.sub(r"\.0+$", "", f"{cell:f}")
    return unicodedata.normalize("NFC", cell).strip() if isinstance(cell, str) else cell


def prose(cell: Any) -> Any:
    """Text, or a list of it, with ordinary spaces and one spelling of each accent."""
    if isinstance(cell, list):
        return [prose(each) if isinstance(each, str) else each for each in cell]
    if not isinstance(cell, str):
        return cell
    return unicodedata.normalize("NFC", cell).replace("\xa0", " ")


def bare_sql(cell: Any) -> Any:
    """SQL without a code fence or a closing semicolon."""
    if not isinstance(cell, str):
        return cell
    if "\xa0" in cell:
        # Text from a web page has no-break spaces. Inside quotes they may be data.
        cell = re.sub(rf"({_QUOTED.pattern})|\xa0", lambda match: match[1] or " ", cell)
    if fenced := _FENCE.fullmatch(cell.strip().rstrip(";")):
        cell = fenced["block"] or fenced["span"] or ""
    return cell.strip().rstrip("; \t\r\n")


def is_sql(cell: object) -> bool:
    return isinstance(cell, str) and bool(_SQL_START.match(bare_sql(cell)))


def holds_sql(cell: object) -> bool:
    """Anywhere in it, and whether or not it would run."""
    return is_sql(cell) or (isinstance(cell, str) and bool(_SQL_INSIDE.search(cell)))


def _is_condition(text: str) -> bool:
    is_cut = _CONTINUES.match(text) or _UNFINISHED.search(text)
    return not is_cut and bool(_CONDITION.search(text))


def _split(text: str, separators: str) -> list[str]:
    """Split outside quotes and brackets."""
    masked = _QUOTED.sub(lambda match: "x" * len(match[0]), text)
    pieces, start, depth = [], 0, 0
    for mark in re.finditer(rf"[(){{}}{separators}]", masked):
        if mark[0] in "(){}":
            depth = depth + 1 if mark[0] in "({" else max(depth - 1, 0)
        elif not depth:
            pieces.append(text[start : mark.start()])
            start = mark.end()
    return [piece.strip() for piece in (*pieces, text[start:]) if piece.strip()]
