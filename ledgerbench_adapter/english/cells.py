"""How a whole table writes its numbers and its days. What stays ambiguous is never guessed.

Each reader raises ValueError, with words that follow the cell in a message.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from ledgerbench_adapter.english.dates import read_date
from ledgerbench_adapter.english.numbers import by_decimal_mark

_ONE_NUMBER = re.compile(
    r"(?P<before>[^\d.,]{0,40})(?P<digits>\d(?:[\d.,' ]{0,80}\d)?)"
    r"(?P<after>(?P<exponent>[eE][-+]?\d{1,3})?\D{0,40})"
)
_POINT_CURRENCY = re.compile(r"(?<!R)\$|[£¥₹]|USD|GBP|JPY|INR", re.IGNORECASE)
_EURO = re.compile(r"€|\bEUR\b", re.IGNORECASE)
_YEAR_LAST = re.compile(r"(?<![\d./-])(\d\d?)([-/.]) ?(\d\d?)\2")
_SERIAL = re.compile(r"\s*([2-7]\d{4})(?:\.0+)?\s*")
_SERIAL_ORIGIN = date(1899, 12, 30)


class TypedPercent(str):
    """A workbook's percent cell, whose decimal mark is ours and says nothing of the others."""


@dataclass(frozen=True)
class NumberStyle:
    marks: frozenset[str]
    """The decimal marks of the cells that can be read only one way."""

    @classmethod
    def of(cls, cells: Iterable[object]) -> "NumberStyle":
        marks = (_marks(number) for number in map(_split, cells) if number)
        return cls(frozenset(each for each in marks if len(each) == 1))

    def plain(self, cell: object, delimiter: str | None) -> object:
        """The cell with a decimal point, and with every digit that it states."""
        if not (number := _split(cell)):
            return cell
        marks = _marks(number)
        if len(marks) == 2 and not (marks := self._likely_mark(number, delimiter)):
            whole, rest = re.split("[.,]", number["digits"])
            raise ValueError(
                "which is ambiguous: the mark may be a decimal one or may set off thousands. "
                f"Write {whole}{rest} or {whole}.{rest}, or save the file as JSON Lines"
            )
        if marks != ",":
            return cell
        return f"{number['before']}{by_decimal_mark(number['digits'])[',']:f}{number['after']}"

    def _likely_mark(self, number: re.Match[str], delimiter: str | None) -> str:
        has_comma = "," in number["digits"]
        if _POINT_CURRENCY.search(number["before"]):
            return "."
        if self.marks:
            return min(self.marks) if len(self.marks) == 1 else ""
        if not has_comma and _EURO.search(number["after"]):
            return ","
        if delimiter == ";":
            # Semicolons suggest decimal commas, but scripts also write them with points.
            return "," if has_comma else ""
        is_wording = re.search(r"[A-Za-z$£]", _EURO.sub("", number["before"] + number["after"]))
        return "." if not has_comma or is_wording or _EURO.search(number["before"]) else ""


@dataclass(frozen=True)
class DateStyle:
    day_first: frozenset[bool]
    """What the dates that can be read only one way show."""

    @classmethod
    def of(cls, cells: Iterable[object]) -> "DateStyle":
        matches = filter(None, (_YEAR_LAST.search(_normal(cell)) for cell in cells))
        pairs = [(int(match[1]), int(match[3])) for match in matches]
        return cls(frozenset(a > b for a, b in pairs if min(a, b) <= 12 < max(a, b) <= 31))

    def read(self, cell: object) -> date:
        text = _normal(cell)
        if serial := _SERIAL.fullmatch(text):
            return _SERIAL_ORIGIN + timedelta(int(serial[1]))
        point = read_date(text)
        if not point or point.months or not point.year:
            raise ValueError("which is not a calendar day. Write it as 2025-03-31")
        month, day = point.index, point.day
        if point.is_ambiguous and (match := _YEAR_LAST.search(text)):
            orders = self.day_first or ({True} if match[2] == "." else set())
            if len(orders) != 1:
                raise ValueError(
                    "which is ambiguous: the day or the month may come first. Write the year "
                    "first, as in 2025-03-31"
                )
            month, day = map(int, match.group(3, 1) if True in orders else match.group(1, 3))
        try:
            return date(point.year, month, day)
        except ValueError:
            raise ValueError("which is not a day of the calendar. Correct it") from None


def _normal(cell: object) -> str:
    return unicodedata.normalize("NFKC", str(cell)[:200]).replace("’", "'")


def _split(cell: object) -> re.Match[str] | None:
    is_text = isinstance(cell, str) and not isinstance(cell, TypedPercent)
    return _ONE_NUMBER.fullmatch(_normal(cell)) if is_text else None


def _marks(number: re.Match[str]) -> str:
    """The decimal marks that the number may have: none where it holds neither."""
    if number["exponent"] and "," in number["digits"]:
        return "," if "," in by_decimal_mark(number["digits"]) else ""
    return "".join(by_decimal_mark(number["digits"])) if re.search("[.,]", number["digits"]) else ""
