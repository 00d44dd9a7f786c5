"""Read a suite: its columns as people name them, and its values as they spell them."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from ledgerbench_adapter.english.cells import DateStyle, NumberStyle
from ledgerbench_adapter.english.numbers import read_share
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.base import validate
from ledgerbench_adapter.formats.files import text_cells
from ledgerbench_adapter.formats.files.encoding import read_bytes
from ledgerbench_adapter.formats.files.layout import Layout, Row, unreadable, warn_of_unread
from ledgerbench_adapter.formats.files.records import parse_rows
from ledgerbench_adapter.formats.suite import Item, Recipe, is_relative_period

_log = logging.getLogger("ledgerbench_adapter")
RECIPES = ("gold", "follow_up")
_DAYS = {"start": ("start", "from", "begin"), "end": ("end", "to", "until")}
_PERCENT = "tolerance_percent"
_PART_SYNONYMS = {
    **{part: part for part in Recipe.model_fields},
    **{
        name: part
        for part, words in _DAYS.items()
        for word in words
        for noun in ("date", "day", "period")
        for name in (word, f"{word}_{noun}", f"{noun}_{word}")
    },
    **dict.fromkeys(("filter", "filters"), "where"),
    **dict.fromkeys(("metric_name", "metrics"), "metric"),
    "query": "sql",
}
SUITE = Layout(
    fields=(
        *Item.model_fields,
        *(f"{recipe}.{part}" for recipe in RECIPES for part in Recipe.model_fields),
    ),
    synonyms={
        **dict.fromkeys(("item_id", "question_id"), "id"),
        **dict.fromkeys(("expected", "expects", "expected_action", "action"), "expect"),
        "is_critical": "critical",
        # No fields of an item, but a verdict would be wrong if they were passed over.
        "tolerance %": _PERCENT,
        **{
            f"{prefix}{name}": f"gold.{part}"
            for name, part in _PART_SYNONYMS.items()
            for prefix in ("", "gold.")
        },
        # It may be only a label, as "May" is.
        "period": "period",
    },
    examples="`start`, `end`, `where` or `group_by`",
    loose_names={
        **dict.fromkeys(("through", "thru", "finish", "finish_date", "last_day"), "gold.end"),
        **dict.fromkeys(("since", "first_day"), "gold.start"),
        "where_clause": "gold.where",
    },
    harmless=("mistake",),
    shares=("tolerance",),
)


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
    for row, fields in _item_fields(rows):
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


def _item_fields(rows: Sequence[Row]) -> Iterator[tuple[Row, dict[str, Any]]]:
    """How dates and numbers are written is decided from all the rows."""
    numbers = NumberStyle.of(row.fields.get(f) for row in rows for f in ("tolerance", _PERCENT))
    items = [_nested(row) for row in rows]
    reader = ItemReader(items)
    warned = set()
    for row, item in zip(rows, items, strict=True):
        plain = partial(numbers.plain, delimiter=row.delimiter)
        if "tolerance" in item:
            item["tolerance"] = row.read("tolerance", plain, item["tolerance"])
        elif _PERCENT in item:
            percent = row.read(_PERCENT, plain, row.fields[_PERCENT])
            item["tolerance"] = f"{percent}".removesuffix("%") + "%"
        fields = reader.read(item, lambda *_, place=row.place: place)
        for doubt in _doubts(fields):
            if doubt not in warned:
                warned.add(doubt)
                _log.warning("Warning: %s: %s", row.place, doubt)
        yield row, fields


def _doubts(item: dict[str, Any]) -> Iterator[str]:
    """What is valid, but seldom meant."""
    if (item.get("tolerance") or 0) >= 1:
        yield (
            "`tolerance` is a share, and one of 1 or more passes nearly any number. "
            "For one percent, write 1% or 0.01."
        )
    if "period" in item and _is_undated(item.get("gold")):
        yield (
            "`period` is no period such as `last month`, so gold covers all time. "
            "Give the days as `start` and `end`."
        )


def _is_undated(recipe: object) -> bool:
    return (
        isinstance(recipe, dict) and "metric" in recipe and not recipe.keys() & {*_DAYS, "period"}
    )


def _nested(row: Row) -> dict[str, Any]:
    """Gather the columns of each recipe under its name."""
    given = _given(row.fields)
    item = {field: cell for field, cell in given.items() if "." not in field}
    for name in RECIPES:
        parts = {f.partition(".")[2]: cell for f, cell in given.items() if f.startswith(f"{name}.")}
        if name in item:
            item[name] = _whole_recipe(row, name, parts)
        # Beside another kind of item, a metric or a period only describes the question.
        elif parts and (name != "gold" or text_cells.keyword(item.get("expect")) == "answer"):
            item[name] = parts
    if _is_undated(item.get("gold")) and is_relative_period(item.get("period")):
        item["gold"]["period"] = item["period"]
    return item


def _whole_recipe(row: Row, name: str, parts: dict[str, Any]) -> Any:
    recipe = row.read(name, text_cells.structure, row.fields[name])
    if not isinstance(recipe, dict):
        raise InputError(
            f"{row.place}: `{name}` is {str(recipe)!r:.80}. Give a recipe, never a stored number: "
            f'{{"metric": ...}} or {{"sql": ...}}, or the columns `{name}_metric` or `{name}_sql`.'
        )
    renamed = {_part_name(key): value for key, value in recipe.items()}
    recipe = renamed if len(renamed) == len(recipe) else recipe
    # A metric or a query beside a whole recipe is a label. A period or a filter would be lost.
    for part, cell in parts.items():
        if part not in ("metric", "sql") and recipe.get(part) != cell:
            raise InputError(f"{row.place}: `{part}` stands beside `{name}`. Move it inside.")
    return _given(recipe)


def _part_name(key: object) -> str:
    name = re.sub(r"[ -]", "_", str(key).strip().lower()).replace("groupby", "group_by")
    return name if name in Recipe.model_fields else str(key)


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    stripped = {name: v.strip() if type(v) is str else v for name, v in fields.items()}
    return {name: value for name, value in stripped.items() if value not in (None, "")}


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
            **dict.fromkeys(("where", "share_where"), text_cells.filters),
            "sql": text_cells.bare_sql,
            **dict.fromkeys(("related", "other_gold", "history"), text_cells.structure),
        }

    def read(self, fields: dict[str, Any], place_of: Callable[..., str]) -> dict[str, Any]:
        """`place_of` takes the keys that lead to a field."""
        result = dict(fields)
        for name, cell in fields.items():
            if name in RECIPES and isinstance(cell, dict):
                result[name] = self.read(cell, partial(place_of, name))
            elif name in ("gold", "other_gold") and isinstance(cell, list):
                result[name] = [
                    self.read(each, partial(place_of, name, n)) if isinstance(each, dict) else each
                    for n, each in enumerate(cell)
                ]
            elif name in self._readers and cell is not None:
                try:
                    result[name] = self._readers[name](cell)
                except ValueError as error:
                    raise unreadable(place_of(name), name, cell, error) from error
        return result
