"""When two spellings are the same group key or name."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from ledgerbench_adapter.english.numbers import plain_text, to_decimal
from ledgerbench_adapter.english.periods import MONTH_NAMES

Cells = Sequence[str | None]
Labels = list[Hashable]

_NO_VALUE = frozenset({"null", "none", "(none)", "(null)", "n/a", "unknown", "(unknown)", "nil"})
_TRUTH = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_YEAR_AFTER = re.compile(r" ((?:19|20)\d\d)\b")
_ISO_MONTH = re.compile(r"\d{4}-\d\d")
_TOTAL = re.compile(
    r"\W*(?:(?:grand |sub ?)?totals?|overall|all|combined)\b(?! other).*|.* total\W*"
)
_DAY_FORMS = ("{d} {month} {y}", "{d} {mon} {y}", "{month} {d}, {y}", "{mon} {d}, {y}")
_YEARLESS_DAY_FORMS = (
    "{d}{th} {month}",
    "{d}{th} of {month}",
    "{d} {month}",
    "{d} {mon}",
    "{month} {d}",
    "{mon} {d}",
)
_ORDINAL = r"(?:(?<=\d)(?:st|nd|rd|th))?"
_MONTH_FORMS = (
    "{y}-{m:02}",
    "{y}/{m:02}",
    "{y}{m:02}",
    "{month} {y}",
    "{mon} {y}",
    "{mon}-{y}",
    "{m:02}/{y}",
    "{m}/{y}",
    "{m:02}-{y}",
    "{m:02}.{y}",
)
_QUARTER_FORMS = ("{y}-q{q}", "{y} q{q}", "{y}q{q}", "q{q} {y}", "q{q}-{y}")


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
    for periods in _period_spellings(gold):
        yield periods, [_folded(cell) for cell in answer]
    for periods in _period_spellings(answer):
        yield [_folded(cell) for cell in gold], periods
    if any(months := [cell and _ISO_MONTH.fullmatch(cell) for cell in gold]):
        firsts = [f"{month[0]}-01" if month else None for month in months]
        for periods in _period_spellings(firsts):
            yield periods, [_folded(cell) for cell in answer]


def same_label(gold: str | None, answer: str | None) -> bool:
    return any(one == other for one, other in comparable_labels([gold], [answer]))


def find_labels(text: str, cells: Cells) -> list[Mention]:
    """Where a `plain_text` names each of `cells`, in order. The longest spelling wins."""
    labels = list(dict.fromkeys(cell for cell in cells if cell))
    spelt = {plain_text(label.replace("_", " ")): label for label in labels}
    spelt |= {day.isoformat(): label for label in labels if (day := _day(label))}
    # "2025-03" is spelt as the first of that month would be.
    days = [f"{label}-01" if _ISO_MONTH.fullmatch(label) else label for label in labels]
    for column in _period_spellings(days, in_prose=True):
        spelt = dict(zip(map(str, column), labels, strict=True)) | spelt
    text = text.replace("_", " ")
    present = sorted((each for each in spelt if each and each in text), key=len, reverse=True)
    if not present:
        return []
    names = "|".join(map(re.escape, present))
    pattern = rf"(?<![\w$€£])(?<!\w-)(?<!\d[.,])({names}){_ORDINAL}(?![\w%]|-\w|[.,]\d)"
    found = (Mention(*match.span(), spelt[match[1]]) for match in re.finditer(pattern, text))
    return [each for each in found if not _is_of_another_year(text, each)]


def mentions(text: str, label: str) -> bool:
    """Whether `text` holds `label` as whole words, in any spelling of a date."""
    return bool(find_labels(plain_text(text), [label]))


def means_total(text: str | None) -> bool:
    return bool(_TOTAL.fullmatch(_folded(text) or ""))


def means_null(text: str) -> bool:
    return (_folded(text) or "").rstrip(".") in _NO_VALUE - {"unknown", "(unknown)"}


def _is_of_another_year(text: str, mention: Mention) -> bool:
    year = _YEAR_AFTER.match(text, mention.end)
    return bool(year and _ISO_MONTH.match(mention.label) and year[1] != mention.label[:4])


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


def _period_spellings(cells: Cells, in_prose: bool = False) -> Iterator[Labels]:
    """Other ways to write a column of dates, such as the months that they begin."""
    days = {cell: day for cell in set(cells) if (day := _day(cell))}
    if not days or len(days) != len(set(cells) - {None}):
        return
    forms = [*_DAY_FORMS, *(_YEARLESS_DAY_FORMS if in_prose else ())]
    # A bare month or quarter number is too little to know one date by.
    several = len(days) > 1

    def every(holds: Callable[[date], bool]) -> bool:
        return all(map(holds, days.values()))

    if every(lambda day: day.day == 1):
        forms += [*_MONTH_FORMS, *(("{month}", "{mon}") if several or in_prose else ())]
        forms += ["{m}", "{m:02}", "{y}-{m:02}-{last}"] if several and not in_prose else []
    if every(lambda day: day.day == 1 and day.month % 3 == 1):
        forms += [*_QUARTER_FORMS, *(("q{q}",) if several or in_prose else ())]
        forms += ["{q}"] if several and not in_prose else []
    if every(lambda day: day.day == day.month == 1):
        forms.append("{y}")
    parts = {cell: _parts(day) for cell, day in days.items()}
    for form in forms:
        spelt = {cell: form.format_map(each) for cell, each in parts.items()}
        if len(set(spelt.values())) == len(spelt):
            yield [spelt.get(cell) for cell in cells]


def _parts(day: date) -> dict[str, object]:
    month = MONTH_NAMES[day.month - 1].lower()
    next_month = date(day.year, day.month % 12 + 1, 1)
    return {
        "y": day.year,
        "q": (day.month + 2) // 3,
        "m": day.month,
        "d": day.day,
        "th": "th"
        if day.day in (11, 12, 13)
        else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th"),
        "month": month,
        "mon": month[:3],
        "last": 31 if day.month == 12 else (next_month - timedelta(days=1)).day,
    }
