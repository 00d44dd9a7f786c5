"""The request, the rows and the reply, as a Python agent sees them."""

import dataclasses
import json
from collections.abc import Callable, Generator, Mapping
from contextlib import suppress
from copy import deepcopy
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from typing import Any

_READERS: dict[str, Callable[[str], Any]] = {
    "integer": int,
    "decimal": Decimal,
    "float": float,
    "boolean": lambda cell: cell == "true",
    "date": date.fromisoformat,
    "timestamp": datetime.fromisoformat,
}


class Fields(dict[str, Any]):
    """A dict that can also be read like a pydantic model."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no field '{name}', only {', '.join(self)}")
        return self[name]

    def model_dump(self, **_options: Any) -> dict[str, Any]:
        return {
            name: value.model_dump() if isinstance(value, Fields) else deepcopy(value)
            for name, value in self.items()
        }

    def model_dump_json(self, indent: int | None = None) -> str:
        return json.dumps(self, indent=indent, ensure_ascii=False)


class Rows(list[tuple[Any, ...]]):
    """A query's rows. Awaiting them gives the same rows."""

    # `asyncio.gather` keeps what it awaits in a dict.
    __hash__ = object.__hash__  # type: ignore[assignment]

    def __init__(self, table: Mapping[str, Any]) -> None:
        super().__init__(tuple(map(_typed, table["kinds"], row)) for row in table["rows"])
        self.columns: tuple[str, ...] = tuple(table["columns"])
        self.truncated: bool = table["truncated"]

    def __await__(self) -> Generator[None, None, "Rows"]:
        yield from ()
        return self


def reply_text(reply: Any) -> str:
    if isinstance(reply, bytes):
        return reply.decode("utf-8", "replace")
    if isinstance(reply, str):
        return reply
    if hasattr(reply, "_asdict"):
        reply = reply._asdict()
    return json.dumps(reply, default=_plain, ensure_ascii=False, skipkeys=True)


def _typed(kind: str, cell: str | None) -> Any:
    # A warehouse has values that Python lacks, such as the date "infinity".
    with suppress(ValueError, ArithmeticError):
        if cell is not None and kind in _READERS:
            return _READERS[kind](cell)
    return cell


def _plain(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "action") and hasattr(value, "__dict__"):
        return {"action": value.action, **vars(value)}
    return str(value)
