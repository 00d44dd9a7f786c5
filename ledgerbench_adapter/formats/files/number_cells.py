"""Decide from a whole table whether its numbers have a decimal point or a decimal comma."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files.layout import Row

_ONE_NUMBER = re.compile(
    r"(?P<before>[^\d.,]{0,40})(?P<digits>\d(?:[\d.,' ]{0,80}\d)?)"
    r"(?P<after>(?:[eE][-+]?\d{1,3})?\D{0,40})"
)
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SHAPES = {
    ".": re.compile(r"\d[\d' ]*\.\d+|\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?"),
    ",": re.compile(r"\d[\d' ]*,\d+|\d{1,3}(?:\.\d{3})+(?:,\d+)?"),
}
_POINT_CURRENCY = re.compile(r"(?<!R)\$|[£¥₹]|USD|GBP|JPY|INR", re.IGNORECASE)
_EURO = re.compile(r"€|\bEUR\b", re.IGNORECASE)


class TypedPercent(str):
    """A workbook's percent cell, whose decimal mark is ours and says nothing of the others."""


@dataclass(frozen=True)
class NumberStyle:
    marks: frozenset[str]
    """The decimal marks of the cells that can be read only one way."""

    @classmethod
    def of(cls, rows: Sequence[Row], fields: Collection[str]) -> "NumberStyle":
        numbers = (_split(row.fields.get(field)) for row in rows for field in fields)
        return cls(frozenset(filter(None, (_own_mark(each) for each in numbers if each))))

    def plain(self, row: Row, field: str) -> object:
        """The cell with a decimal point, and with every digit that it states."""
        cell = row.fields[field]
        if not (number := _split(cell)):
            return cell
        mark = _own_mark(number)
        if mark is None and _EITHER_WAY.fullmatch(number["digits"]):
            mark = self._likely_mark(number, row.delimiter)
            if mark is None:
                whole, rest = re.split("[.,]", number["digits"])
                raise InputError(
                    f"{row.place}: `{field}` is {cell!r}, which is ambiguous: the mark may be a "
                    f"decimal one or may set off thousands. Write {whole}{rest} or {whole}.{rest}, "
                    "or save the file as JSON Lines."
                )
        if mark != ",":
            return cell
        digits = re.sub(r"[.' ]", "", number["digits"]).replace(",", ".")
        return f"{number['before']}{digits}{number['after']}"

    def _likely_mark(self, number: re.Match[str], delimiter: str | None) -> str | None:
        has_comma = "," in number["digits"]
        if _POINT_CURRENCY.search(number["before"]):
            return "."
        if self.marks:
            return min(self.marks) if len(self.marks) == 1 else None
        if not has_comma and _EURO.search(number["after"]):
            return ","
        if delimiter == ";":
            # Semicolons suggest decimal commas, but scripts also write them with points.
            return "," if has_comma else None
        is_wording = re.search(r"[A-Za-z$£]", _EURO.sub("", number["before"] + number["after"]))
        return "." if not has_comma or is_wording or _EURO.search(number["before"]) else None


def _split(cell: object) -> re.Match[str] | None:
    if not isinstance(cell, str) or isinstance(cell, TypedPercent):
        return None
    return _ONE_NUMBER.fullmatch(unicodedata.normalize("NFKC", cell[:200]).replace("’", "'"))


def _own_mark(number: re.Match[str]) -> str | None:
    if re.match(r"[eE][-+]?\d", number["after"]):
        return "," if "," in number["digits"] else None
    marks = [mark for mark, shape in _SHAPES.items() if shape.fullmatch(number["digits"])]
    if len(marks) == 2 and number["digits"].startswith("0"):
        return "," if "," in number["digits"] else "."
    return marks[0] if len(marks) == 1 else None
