"""Read a suite."""

from dataclasses import dataclass, field
from pathlib import Path

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.base import validate
from ledgerbench_adapter.formats.files.encoding import read_bytes
from ledgerbench_adapter.formats.files.item_fields import SUITE, item_fields
from ledgerbench_adapter.formats.files.layout import warn_of_unread
from ledgerbench_adapter.formats.files.records import parse_rows
from ledgerbench_adapter.formats.suite import Item


@dataclass(frozen=True)
class Suite:
    items: tuple[Item, ...]
    places: dict[str, str] = field(default_factory=dict)
    """Where each item stands in its file, by id."""

    def place_of(self, item: Item) -> str:
        place = self.places.get(item.id)
        return f"{place} (item '{item.id}')" if place else f"Item '{item.id}'"


def read_suite(path: Path) -> Suite:
    return parse_suite(read_bytes(path), path)


def parse_suite(content: bytes, path: Path) -> Suite:
    items = []
    places: dict[str, str] = {}
    rows = parse_rows(content, path, SUITE)
    for row, fields in item_fields(rows):
        item = validate(Item, fields, row.place)
        if item.id in places:
            raise InputError(
                f"{row.place}: the id '{item.id}' is a duplicate of the one in {places[item.id]}. "
                "Give each item its own id."
            )
        places[item.id] = row.place
        items.append(item)
    if not items:
        raise InputError(
            f"{path} holds no question. Add an item, or write a suite with "
            f"`ledgerbench-dbt generate --out {path.name}`."
        )
    warn_of_unread(rows, path, SUITE)
    return Suite(tuple(items), places)
