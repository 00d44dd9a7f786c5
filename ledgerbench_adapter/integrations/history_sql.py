"""The statements that keep the history tables, in each engine's SQL.

Values are written as literals, since dbt's adapters agree on no way to bind them.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import astuple, fields
from datetime import datetime, timezone
from typing import Any, get_args

from sqlglot import exp

from ledgerbench_adapter.integrations.history_rows import Row
from ledgerbench_adapter.warehouse.base import Warehouse

# Within Redshift's limit for a text column and BigQuery's for a statement.
MAX_TEXT = 16_000
BATCH_CHARACTERS = 150_000
BATCH_ROWS = 500

_TYPES = {str: "text", int: "bigint", float: "double", bool: "boolean"}
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
# Spark expands ${...} even inside quotes, and some adapters split a statement at semicolons.
_ESCAPED = re.compile(r"""[\\'"$%;\x01-\x1f]""")


def create_table(name: str, kind: type[Row], engine: type[Warehouse]) -> str:
    columns = [f"{column} {_type(of, engine)}" for column, of in _columns(kind).items()]
    layout = engine.table_layout.format(column="publication_id")
    return f"create table if not exists {name} ({', '.join(columns)}){layout}"


def inserts(
    name: str, rows: Iterable[Row], run_id: str, publication_id: str, engine: type[Warehouse]
) -> Iterator[str]:
    """One statement for each batch of rows."""
    head, size = "", 0
    batch: list[str] = []
    for row in rows:
        head = head or f"insert into {name} ({', '.join(_columns(type(row)))}) values\n"
        cells = (run_id, *astuple(row), publication_id)
        batch.append(f"({', '.join(literal(cell, engine) for cell in cells)})")
        size += len(batch[-1])
        if len(batch) >= BATCH_ROWS or size >= BATCH_CHARACTERS:
            yield head + ",\n".join(batch)
            batch, size = [], 0
    if batch:
        yield head + ",\n".join(batch)


def removal(name: str, publication_id: str, engine: type[Warehouse]) -> str:
    which = f"publication_id = {literal(publication_id, engine)}"
    return engine.row_removal.format(table=name, condition=which)


def literal(value: str | float | datetime | None, engine: type[Warehouse]) -> str:
    if value is None:
        return "null"
    if isinstance(value, str):
        return _text(_UNSTORABLE.sub("\ufffd", value[:MAX_TEXT]), engine)
    if isinstance(value, datetime):
        utc = value.astimezone(timezone.utc) if value.tzinfo else value
        return f"cast('{utc:%Y-%m-%d %H:%M:%S.%f}' as timestamp)"
    return f"{value:.17e}" if isinstance(value, float) else str(value).lower()


def _text(text: str, engine: type[Warehouse]) -> str:
    if engine.escape_string_prefix is None:
        return engine.text(text)
    escaped = _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return f"{engine.escape_string_prefix}'{escaped}'"


def _columns(kind: type[Row]) -> dict[str, Any]:
    return {"run_id": str, **{each.name: each.type for each in fields(kind)}, "publication_id": str}


def _type(annotation: Any, engine: type[Warehouse]) -> str:
    plain = next(iter(get_args(annotation)), annotation)
    if plain is datetime:
        return "timestamp"
    return exp.DataType.build(_TYPES[plain]).sql(engine.dialect).lower()
