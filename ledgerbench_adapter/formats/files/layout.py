"""The fields of a kind of record, and the names that people give them."""

import logging
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

from ledgerbench_adapter.english.currencies import CURRENCY_CODE, CURRENCY_SIGNS
from ledgerbench_adapter.english.phrasing import some_of
from ledgerbench_adapter.errors import InputError

_log = logging.getLogger("ledgerbench_adapter")
_LONGEST_NAME = 100
_NOTE = re.compile(r"[(\[<>].*")
# Other notes, such as "(exclusive)" or "(thousands)", change what the cells mean.
_IDLE_NOTE = re.compile(
    rf"[(\[](?:required|optional|s|inclusive|relative|{CURRENCY_CODE}|"
    r"[ymd]{2,4}(?:\W[ymd]{2,4}){2})[)\]]"
)
_AN_AMOUNT = re.compile(
    rf"[{CURRENCY_SIGNS}]|(?<![a-z])(?:{CURRENCY_CODE}|abs|absolute|cents)\b", re.IGNORECASE
)
_REMARKS = frozenset(("", "note", "notes", "comment", "comments", "owner", "question", "tags"))
_EXACT, _SYNONYM, _LOOSE = 3, 2, 1


@dataclass(frozen=True)
class Row:
    place: str
    fields: dict[str, Any]
    delimiter: str | None = None
    """Of a table's row, and empty for a workbook's. None for JSON and YAML."""
    unread: tuple[str, ...] = ()
    """The names in it that stand for no field."""

    def read(self, field: str, reader: Callable[[Any], Any], cell: Any) -> Any:
        try:
            return reader(cell)
        except ValueError as error:
            raise unreadable(self.place, field, cell, error) from error


def unreadable(place: str, field: str, cell: object, error: ValueError) -> InputError:
    """A reader of cells raises ValueError, with words that follow the cell in this message."""
    return InputError(f"{place}: `{field}` is {str(cell)!r:.80}, {error}.")


def warn_of_unread(rows: Iterable[Row], path: Path, layout: "Layout") -> None:
    """A verdict is wrong if the answer or a filter stands under a name that is passed over."""
    names = dict.fromkeys(name for row in rows for name in row.unread)
    if shown := [repr(name[:_LONGEST_NAME]) for name in names if _key(name) not in _REMARKS]:
        _log.warning(
            "Warning: %s: not read: %s. Any that a verdict depends on needs a field's name, "
            "such as %s.",
            path,
            some_of(shown),
            layout.examples,
        )


@dataclass(frozen=True, eq=False)
class Layout:
    fields: tuple[str, ...]
    """The id comes first."""
    synonyms: Mapping[str, str]
    """Names that count only where the field's own name is absent."""
    examples: str
    """The fields that are most often given under another name, in words."""
    loose_names: Mapping[str, str]
    """Names that count only where no other gives the field."""
    harmless: Collection[str] = ()
    """Fields on which no verdict depends, so that a name close to one is let be."""
    shares: Collection[str] = ()
    """Fields that hold a share, which an amount of money must not be taken for."""
    contested: Collection[tuple[str, str]] = ()
    """Pairs of names of which the first, beside the second, may hold the reference instead."""

    def is_record(self, names: Collection[object]) -> bool:
        """Whether these are the keys of a record, or the header of a table of them."""
        fields = {_field(self, _key(name))[0] for name in names} - {None}
        return self.fields[0] in fields and len(fields) > 1

    def header(self, names: Iterable[object], place: str) -> "Header":
        try:
            return _header(self, tuple(map(str, names)))
        except ValueError as error:
            raise InputError(f"{place}: {error}") from error

    def row(self, record: object, place: str) -> Row:
        if not isinstance(record, dict):
            raise InputError(
                f"{place}: this is not an object. Give each record as keys with values."
            )
        header = self.header(record, place)
        return Row(place, header.fields(list(record.values()), place), unread=header.unread)

    def wrapper_key(self, content: object) -> Any:
        """The one key that holds the records, as in {"items": [...]}, or None."""
        if not isinstance(content, dict):
            return None
        lists = {key: value for key, value in content.items() if isinstance(value, list)}
        keys = [key for key, value in lists.items() if value and isinstance(value[0], dict)]
        if len(content) == 1:
            keys = list(lists)
        return keys[0] if len(keys) == 1 and not self.is_record(content) else None


@dataclass(frozen=True)
class Header:
    """The names of a table's columns, or the keys of one record, matched to fields."""

    names: tuple[str, ...]
    columns: dict[int, str]
    """The field at each position that holds one."""
    rivals: list[tuple[int, int]]
    """Each position that is read, with one that is not though it could be meant instead."""

    @property
    def unread(self) -> tuple[str, ...]:
        return tuple(name for n, name in enumerate(self.names) if n not in self.columns)

    def fields(self, cells: Sequence[Any], place: str) -> dict[str, Any]:
        """Beside `Response`, a plain `Answer` may be the right one and not the agent's."""
        texts = {n: str(cell).strip() for n, cell in enumerate(cells) if cell is not None}
        for read, unread in self.rivals:
            if texts.get(unread) and texts[unread] != texts.get(read):
                raise InputError(
                    f"{place}: `{self.names[read]}` and `{self.names[unread]}` differ, and either "
                    "could be meant. If one holds the reference, grading it would pass a wrong "
                    "answer. Remove or rename the one that is not the agent's, and name the "
                    f"agent's `{self.columns[read]}`."
                )
        return {field: cells[n] for n, field in self.columns.items() if n < len(cells)}


# Each line of JSON has keys of its own, nearly always the same ones.
@lru_cache(maxsize=256)
def _header(layout: Layout, names: tuple[str, ...]) -> Header:
    columns, keys = _match(layout, names), [_key(name) for name in names]
    loose = {_key(name): field for name, field in layout.loose_names.items()}
    contested = {(_key(one), _key(other)) for one, other in layout.contested}
    rivals = [
        (read, unread)
        for read, field in columns.items()
        for unread, key in enumerate(keys)
        if unread not in columns and (loose.get(key) == field or (keys[read], key) in contested)
    ]
    return Header(names, columns, rivals)


def _match(layout: Layout, names: tuple[str, ...]) -> dict[int, str]:
    found = [_field(layout, _key(name)) for name in names]
    best = dict(sorted(found, key=lambda each: each[1]))
    positions: dict[str, int] = {}
    for position, (field, rank) in enumerate(found):
        if field is None or rank < best[field]:
            continue
        if field in positions:
            first, second = names[positions[field]], names[position]
            raise ValueError(f"`{first}` and `{second}` both give `{field}`. Keep one of them.")
        positions[field] = position
    absent = [each for each in layout.fields if each not in (*positions, *layout.harmless)]
    for name, (field, _) in zip(names, found, strict=True):
        named = field or _annotated(layout, name, absent)
        if named and named in layout.shares:
            _check_is_no_amount(name, named)
        if field is None and (meant := named or _misspelt(name, absent)):
            raise ValueError(
                f"`{name}` is not a known field. Did you mean '{meant}'? "
                "If it is a field of your own, give it a name less like that."
            )
    return {position: field for field, position in positions.items()}


def _check_is_no_amount(name: str, field: str) -> None:
    if _AN_AMOUNT.search(name):
        raise ValueError(
            f"`{name}` is an amount, but `{field}` is a share of gold. "
            f"Name it `{field}`, and write each as 0.01 or 1%."
        )


def _annotated(layout: Layout, name: str, fields: list[str]) -> str | None:
    field, _ = _field(layout, _key(_NOTE.sub("", name[:_LONGEST_NAME])))
    return field if field in fields else None


def _misspelt(name: str, fields: list[str]) -> str | None:
    owner = next((f.split(".")[0] for f in fields if "." in f and _owns(f, name)), "")
    key = _key(name).removeprefix(_key(owner))
    # Reversed, so that the first of two fields with the same last part is the one offered.
    spellings = {_key(f.split(".")[-1]): f for f in reversed(fields) if f.startswith(owner)}
    swapped = [each for each in spellings if sorted(each) == sorted(key)]
    close = swapped or get_close_matches(key, spellings, n=1, cutoff=0.8)
    return spellings[close[0]] if close else None


def _owns(field: str, name: str) -> bool:
    return _key(name).startswith(_key(field.split(".")[0]))


def _field(layout: Layout, key: str) -> tuple[str | None, int]:
    return _spellings(layout).get(key, (None, 0))


@lru_cache
def _spellings(layout: Layout) -> dict[str, tuple[str | None, int]]:
    own = {field: field for field in layout.fields}
    ranked = ((layout.loose_names, _LOOSE), (layout.synonyms, _SYNONYM), (own, _EXACT))
    return {_key(name): (field, rank) for names, rank in ranked for name, field in names.items()}


def _key(name: object) -> str:
    """`Item ID`, `itemId`, `item_id` and `Item id (required)` are one name."""
    text = unicodedata.normalize("NFKC", str(name)[:_LONGEST_NAME]).casefold()
    text = re.sub(r"[<>](?!=)", "exclusive", text)
    return re.sub(r"[\W_]", "", _IDLE_NOTE.sub("", text).replace("%", "percent"))
