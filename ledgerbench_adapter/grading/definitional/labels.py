"""When two spellings are the same group key or name."""

import re
from calendar import monthrange
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time
from functools import lru_cache
from typing import NamedTuple

from inflection import pluralize

from ledgerbench_adapter.english.dates import Calendar, Point, find_dates, read_date
from ledgerbench_adapter.english.numbers import plain_text, to_decimal
from ledgerbench_adapter.english.periods import whole
from ledgerbench_adapter.english.synonyms import synonym_roots
from ledgerbench_adapter.english.words import phrases_in, roots

Cells = Sequence[str | None]
Labels = list[Hashable]

_NO_VALUE = frozenset({"null", "none", "(none)", "(null)", "n/a", "unknown", "(unknown)", "nil"})
_TRUTH = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_ISO_MONTH = re.compile(r"\d{4}-\d\d")
_MONTH_IN_DIGITS = re.compile(r"\d\d?[-/.]\d{4}|\d{4}/?\d\d")
_STARTS = re.compile(r"(?<![\w$€£])(?<!\w-)(?<!\d[.,])")
_ENDS = re.compile(r"(?![\w%]|-\w|[.,]\d)")
_TOTAL = re.compile(
    r"\W*(?:(?:grand |sub ?)?totals?|overall|all|combined)\b(?! other).*|.* total\W*"
)


class Mention(NamedTuple):
    start: int
    end: int
    label: str


def comparable_labels(gold: Cells, answer: Cells) -> Iterator[tuple[Labels, Labels]]:
    """Both columns in each common spelling that keeps distinct keys distinct, strictest first.

    | gold       | also spelt                                      |
    | ---------- | ----------------------------------------------- |
    | North      | north                                           |
    | 7          | 7.0                                             |
    | 2024-03-01 | midnight of that day; 2024-03 if all are firsts |
    """
    yield list(gold), list(answer)
    for spell in (_folded, _canonical, _null_if_blank):
        if len(set(spelt := [spell(cell) for cell in gold])) == len(set(gold)):
            yield spelt, [spell(cell) for cell in answer]
    yield from _Dates(gold).spellings(answer)
    yield from ((wanted, found) for found, wanted in _Dates(answer).spellings(gold))


def same_label(gold: str | None, answer: str | None) -> bool:
    return any(one == other for one, other in comparable_labels([gold], [answer]))


def may_mean(name: str, cell: str | None) -> bool:
    """Whether `name` may be a reader's word for `cell`, as anything may for a code or a flag."""
    if cell and _day(f"{cell}-01" if _ISO_MONTH.fullmatch(cell) else cell):
        return False
    spelt = [e for e in re.findall(r"[A-Z]?[a-z]{2,}", cell or "") if e[2:] and e not in _TRUTH]
    # "Standard" spells out `std`, and "cancelled" shortens `cancellation`.
    is_alike = any(re.search(".*".join(each[:4].lower()), name) for each in spelt)
    is_a_synonym = phrases_in(roots(name)) & synonym_roots(roots(cell or ""))
    return is_alike or bool(is_a_synonym) or not spelt


# It tries some thirty patterns, and the same labels are sought in every answer.
_plural = lru_cache(maxsize=4_096)(pluralize)


def find_labels(text: str, cells: Cells) -> list[Mention]:
    """Where a `plain_text` names each of `cells`, in order. The longest spelling wins."""
    text, dates = text.replace("_", " "), _Dates(cells)
    found = list(dates.mentioned_in(text)) if dates.days else []
    spelt = {plain_text(e.replace("_", " ")): e for e in cells if e and e not in dates.days}
    # Prose counts a group in the plural: "23 children".
    spelt = {_plural(name): e for name, e in spelt.items() if name[-3:].isalpha()} | spelt
    if present := sorted((each for each in spelt if each and each in text), key=len, reverse=True):
        names = "|".join(map(re.escape, present))
        pattern = rf"{_STARTS.pattern}({names})(?:(?<=\d)(?:st|nd|rd|th))?{_ENDS.pattern}"
        found += [Mention(*match.span(), spelt[match[1]]) for match in re.finditer(pattern, text)]
    return sorted(found)


def mentions(text: str, label: str) -> bool:
    """Whether `text` holds `label` as whole words, in any spelling of a date."""
    return bool(find_labels(plain_text(text), [label]))


def means_total(text: str | None) -> bool:
    return bool(_TOTAL.fullmatch(_folded(text) or ""))


def means_null(text: str) -> bool:
    return (_folded(text) or "").rstrip(".") in _NO_VALUE - {"unknown", "(unknown)"}


class _Dates:
    """The days and months of a column, each of which may stand for the period that it begins."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        firsts = {e: _day(f"{e}-01" if _ISO_MONTH.fullmatch(e) else e) for e in cells if e}
        self.days = {cell: day for cell, day in firsts.items() if day}
        self._labels = {day: cell for cell, day in self.days.items()}
        self._years = {day.year for day in self._labels}
        self._units = {
            months
            for months in (1, 3, 6, 12)
            if all(day.day == 1 and (day.month - 1) % months == 0 for day in self._labels)
        }

    def spellings(self, others: Cells) -> Iterator[tuple[Labels, Labels]]:
        """This column and another, in each way that the other may name these dates."""
        if not self.days:
            return
        # A bare month or quarter is too little to know one date by.
        several = len(self.days) > 1
        points = {cell: read_date(cell.replace("_", " ")) for cell in set(others) if cell}
        named = {e: self._named(p) for e, p in points.items() if p and (p.year or several)}
        yield list(self._cells), [named.get(cell or "") or cell for cell in others]
        forms: list[tuple[int, Callable[[date], Hashable]]] = [
            (1, lambda day: day.month),
            (1, lambda day: whole(day, "month").end),
            (3, lambda day: (day.month + 2) // 3),
        ]
        for unit, form in forms if several else ():
            spelt = {cell: form(day) for cell, day in self.days.items()}
            if unit in self._units and len(set(spelt.values())) == len(spelt):
                own = [spelt.get(cell or "", cell) for cell in self._cells]
                yield own, [_canonical(cell) for cell in others]

    def mentioned_in(self, text: str) -> Iterator[Mention]:
        found = [(*each.span(), read_date(each[0])) for each in _MONTH_IN_DIGITS.finditer(text)]
        for each in find_dates(text, loosely=True):
            month = re.search("[a-z]{3,}", text[each.start : each.end])
            if each.first == each.last and self._named(each.first):
                found.append((each.start, each.end, each.first))
            elif each.last and _ends_a_month(each.last):
                found.append((each.start, each.end, replace(each.last, months=1, day=1)))
            elif month and each.last and not each.last.year:
                # Among months, the 25 of "Jan 25" is a figure.
                start, end = (each.start + edge for edge in month.span())
                found.append((start, end, read_date(month[0])))
        for start, end, point in found:
            if (
                (label := self._named(point))
                and _STARTS.match(text, start)
                and _ENDS.match(text, end)
            ):
                yield Mention(start, end, label)

    def _named(self, point: Point | None) -> str | None:
        """The one cell that `point` can mean."""
        if not point or point.is_ambiguous or point.fiscal or point.months not in {0, *self._units}:
            return None
        firsts = set()
        for year in self._years:
            with suppress(ValueError):
                firsts.add(point.days(year, Calendar())[0])
        labels = [self._labels[day] for day in firsts if day in self._labels]
        return labels[0] if len(labels) == 1 else None


def _ends_a_month(point: Point) -> bool:
    """A month's balance or total may be given under its last day."""
    if point.months or not point.year or not 1 <= point.index <= 12:
        return False
    return point.day == monthrange(point.year, point.index)[1]


def _folded(cell: str | None) -> str | None:
    return None if cell is None else " ".join(cell.replace("_", " ").casefold().split())


def _canonical(cell: str | None) -> Hashable:
    text = _folded(cell)
    if text is None:
        return None
    if (number := to_decimal(_TRUTH.get(text, text))) is not None:
        return number
    return _day(cell) or _moment(cell) or text


def _null_if_blank(cell: str | None) -> Hashable:
    return None if _folded(cell) in _NO_VALUE else _canonical(cell)


def _moment(cell: str | None) -> datetime | None:
    if not cell or not _ISO_DATE.match(cell):
        return None
    try:
        return datetime.fromisoformat(cell)
    except ValueError:
        return None


def _day(cell: str | None) -> date | None:
    moment = _moment(cell)
    return moment.date() if moment and moment.time() == time() else None
