"""Read each field of an item, however a person has spelt its value."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from ledgerbench_adapter.english.cells import DateStyle
from ledgerbench_adapter.english.numbers import read_share
from ledgerbench_adapter.formats.files import text_cells
from ledgerbench_adapter.formats.files.layout import unreadable

RECIPES = ("gold", "follow_up")
_DAYS = ("start", "end")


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
            "tolerance": lambda cell: float(read_share(cell)),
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
