"""Read each field of an item, however a person has spelt its value."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import partial
from typing import Any

from ledgerbench_adapter.english.numbers import shift
from ledgerbench_adapter.formats.files import text_cells
from ledgerbench_adapter.formats.files.date_cells import DateStyle
from ledgerbench_adapter.formats.files.layout import unreadable

RECIPES = ("gold", "follow_up")
_DAYS = ("start", "end")
_SHARE = re.compile(r"\+?(\d*\.?\d+(?:e[-+]?\d{1,3})?) ?(%?)", re.IGNORECASE)


class ItemReader:
    def __init__(self, items: Iterable[dict[str, Any]]) -> None:
        """All of a file's items, which together show how its dates are written."""
        recipes = (item.get(name) for item in items for name in RECIPES)
        dates = DateStyle.of(r.get(day) for r in recipes if isinstance(r, dict) for day in _DAYS)
        self._readers: dict[str, Callable[[Any], Any]] = {
            "id": text_cells.identifier,
            **dict.fromkeys(("expect", "trap", "critical"), text_cells.keyword),
            **dict.fromkeys(("question", "term", "missing"), text_cells.prose),
            **dict.fromkeys(("readings", "aliases", "group_by"), text_cells.names),
            **dict.fromkeys(_DAYS, dates.read),
            "tolerance": _share,
            "where": text_cells.filters,
            "sql": text_cells.bare_sql,
        }

    def read(self, fields: dict[str, Any], place_of: Callable[..., str]) -> dict[str, Any]:
        """`place_of` takes the keys that lead to a field."""
        result = dict(fields)
        for name, cell in fields.items():
            if name in RECIPES and isinstance(cell, dict):
                result[name] = self.read(cell, partial(place_of, name))
            elif name in self._readers and cell is not None:
                try:
                    result[name] = self._readers[name](cell)
                except ValueError as error:
                    raise unreadable(place_of(name), name, cell, error) from error
        return result


def _share(cell: object) -> float:
    if not (match := _SHARE.fullmatch(unicodedata.normalize("NFKC", str(cell)).strip())):
        raise ValueError("which is not a share. Write it as 0.01 or 1%")
    return float(shift(Decimal(match[1]), -2 if match[2] else 0))
