"""Calendar days as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from ledgerbench_adapter.english.months import MONTH_PATTERN, month_number

_WHOLE_DAY = re.compile(
    r"[t ](?:0?0:00(?::00(?:\.0+)?)?|12:00(?::00)? ?am|23:59(?::59(?:\.\d+)?)?)"
    r"(?: ?z| utc|[+-]\d\d:?\d\d)?$"
)
_FILLER = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |(?<=\d)(?:st|nd|rd|th)\b| of\b")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)")
# With hyphens, a short year could as well come first.
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|(?<!-)\d\d)")
_NAMED = (
    re.compile(rf"(?P<day>\d\d?)\W*(?P<month>{MONTH_PATTERN})\W+(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"(?P<month>{MONTH_PATTERN})\W+(?P<day>\d\d?)\W+(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"(?P<year>\d{{4}})\W+(?P<month>{MONTH_PATTERN})\W+(?P<day>\d\d?)"),
)
_SERIAL = re.compile(r"([2-7]\d{4})(?:\.0+)?")
_SERIAL_ORIGIN = date(1899, 12, 30)


@dataclass(frozen=True)
class DateStyle:
    day_first: frozenset[bool]
    """What the dates that can be read only one way show."""

    @classmethod
    def of(cls, cells: Iterable[object]) -> "DateStyle":
        matches = filter(None, (_YEAR_LAST.fullmatch(_plain(cell)) for cell in cells))
        pairs = [(int(match[1]), int(match[3])) for match in matches]
        return cls(frozenset(a > b for a, b in pairs if min(a, b) <= 12 < max(a, b) <= 31))

    def read(self, cell: object) -> date:
        """Raises ValueError, with words that follow the cell in a message."""
        text = _plain(cell)
        if serial := _SERIAL.fullmatch(text):
            return _SERIAL_ORIGIN + timedelta(int(serial[1]))
        year, month, day = self._parts(text)
        try:
            return date(year + (2000 if year < 69 else 1900 if year < 100 else 0), month, day)
        except ValueError:
            raise ValueError("which is not a day of the calendar. Correct it") from None

    def _parts(self, text: str) -> tuple[int, ...]:
        if match := _YEAR_FIRST.fullmatch(text):
            return tuple(map(int, filter(None, match.groups())))
        if match := next(filter(None, (each.fullmatch(text) for each in _NAMED)), None):
            return int(match["year"]), month_number(match["month"]), int(match["day"])
        if not (match := _YEAR_LAST.fullmatch(text)):
            raise ValueError("which is not a calendar day. Write it as 2025-03-31")
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if first == second or max(first, second) > 12:
            return year, min(first, second), max(first, second)
        orders = self.day_first or ({True} if match[2] == "." else set())
        if len(orders) != 1:
            raise ValueError(
                "which is ambiguous: the day or the month may come first. Write the year first, "
                "as in 2025-03-31"
            )
        return (year, second, first) if True in orders else (year, first, second)


def _plain(cell: object) -> str:
    text = " ".join(unicodedata.normalize("NFKC", str(cell)[:80]).lower().split())
    return _FILLER.sub("", _WHOLE_DAY.sub("", text))
