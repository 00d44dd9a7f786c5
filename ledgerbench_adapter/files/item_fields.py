"""Turn the rows of a suite, as people write them, into the fields of items."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.files import text_cells
from ledgerbench_adapter.files.date_cells import DateStyle
from ledgerbench_adapter.files.layout import Layout, Row
from ledgerbench_adapter.files.number_cells import NumberStyle
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.language.numbers import shift

RECIPES = ("gold", "follow_up")
_DAYS = ("start", "end")
_PART_SYNONYMS = {
    **{part: part for part in Recipe.model_fields},
    **dict.fromkeys(("start_date", "period_start", "from", "from_date", "date_from"), "start"),
    **dict.fromkeys(("end_date", "period_end", "to", "to_date", "date_to"), "end"),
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
        **{
            f"{prefix}{name}": f"gold.{part}"
            for name, part in _PART_SYNONYMS.items()
            for prefix in ("", "gold.")
        },
    },
    harmless=("mistake",),
)
_SHARE = re.compile(r"\+?(\d*\.?\d+(?:e[-+]?\d{1,3})?) ?(%?)", re.IGNORECASE)


def item_fields(rows: Sequence[Row]) -> Iterator[tuple[Row, dict[str, Any]]]:
    """How dates and numbers are written is decided from all the rows."""
    numbers = NumberStyle.of(rows, ["tolerance"])
    items = [_nested(row) for row in rows]
    recipes = [item[name] for item in items for name in RECIPES if isinstance(item.get(name), dict)]
    dates = DateStyle.of(recipe.get(day) for recipe in recipes for day in _DAYS)
    readers = {**_READERS, **dict.fromkeys(_DAYS, dates.read)}
    for row, item in zip(rows, items, strict=True):
        if "tolerance" in item:
            item["tolerance"] = numbers.plain(row, "tolerance")
        yield row, _read(row, item, readers)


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


def _read(row: Row, fields: dict[str, Any], readers: dict[str, Callable[[Any], Any]]) -> Any:
    result = {}
    for name, cell in fields.items():
        if name in RECIPES and isinstance(cell, dict):
            cell = _read(row, cell, readers)
        result[name] = row.read(name, readers[name], cell) if name in readers else cell
    return result


def _share(cell: object) -> float:
    if not (match := _SHARE.fullmatch(unicodedata.normalize("NFKC", str(cell)).strip())):
        raise ValueError("which is not a share. Write it as 0.01 or 1%")
    return float(shift(Decimal(match[1]), -2 if match[2] else 0))


_READERS: dict[str, Callable[[Any], Any]] = {
    "id": text_cells.identifier,
    "expect": text_cells.keyword,
    "trap": text_cells.keyword,
    **dict.fromkeys(("question", "term", "missing"), text_cells.prose),
    "tolerance": _share,
    "readings": text_cells.names,
    "aliases": text_cells.names,
    "group_by": text_cells.names,
    "where": text_cells.filters,
    "sql": text_cells.bare_sql,
}
