"""Every way in which a dbt project declares a type 2 history."""

import re
from collections.abc import Iterator

from ledgerbench_adapter.project.artifacts import Node
from ledgerbench_adapter.project.keys import key_on
from ledgerbench_adapter.project.model import Column, History, Key

_BOUND_WORDS = {
    "from": ("to", "until", "till", "through", "thru"),
    "start": ("end", "stop"),
    "starts": ("ends",),
    "started": ("ended",),
    "begin": ("end",),
    "effective": ("expiry", "expiration", "end"),
}
_CURRENT_ROWS = re.compile(r"current|latest|is_active", re.IGNORECASE)


def snapshot_history(node: Node, dialect: str) -> tuple[History | None, list[Key]]:
    config = node.get("config") or {}
    renamed = config.get("snapshot_meta_column_names") or {}
    valid_from, valid_to, version = (
        str(renamed.get(name) or name).lower()
        for name in ("dbt_valid_from", "dbt_valid_to", "dbt_scd_id")
    )
    keys = [Key((version,), origin="snapshot")]
    entity = key_on(config.get("unique_key") or [], "snapshot", dialect)
    if entity is None:
        return None, keys
    keys.append(Key((*entity.columns, valid_from), origin="snapshot"))
    open_end = str(config.get("dbt_valid_to_current") or "") or None
    return History(entity.columns, valid_from, valid_to, open_end), keys


def tested_history(columns: tuple[Column, ...], keys: tuple[Key, ...]) -> History | None:
    """A from/to pair of columns, beside a key that holds on the current rows."""
    for key in keys:
        if key.where is None:
            continue
        for valid_from, valid_to in _bound_pairs(columns):
            on_current_rows = valid_to in key.where.lower() or _CURRENT_ROWS.search(key.where)
            if on_current_rows and valid_from not in key.columns:
                return History(key.columns, valid_from, valid_to)
    return None


def open_period_key(history: History) -> Key:
    """Periods do not overlap, so an entity has one period with no end at most."""
    is_open = f"= {history.open_end}" if history.open_end else "is null"
    return Key(history.entity, f"{history.valid_to} {is_open}", "type 2 history")


def _bound_pairs(columns: tuple[Column, ...]) -> Iterator[tuple[str, str]]:
    names = [column.name for column in columns if column.is_temporal]
    for opening, closings in _BOUND_WORDS.items():
        for name in names:
            parts = name.split("_")
            for closing in closings if opening in parts else ():
                partner = "_".join(closing if part == opening else part for part in parts)
                if partner in names:
                    yield name, partner
