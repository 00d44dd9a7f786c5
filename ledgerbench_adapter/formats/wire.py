"""What an agent is sent and what it sends back. The field names are LedgerBench 1.1's."""

import json
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, Literal

from pydantic import Field, ValidationError, field_validator, model_validator

from ledgerbench_adapter.formats.base import Record
from ledgerbench_adapter.formats.suite import Action

Book = Literal["closed", "open"]
_FENCE = re.compile(r"```(?:[\w+-]*[ \t]*\r?\n|sql )?(.*)```", re.DOTALL | re.IGNORECASE)


class Budget(Record):
    max_calls: int
    timeout_s: float


class Request(Record):
    """Nothing here reveals the expected action, the trap or the gold."""

    item_id: str
    question: str
    schema_ddl: str
    context_pack: str | None
    dialect: str
    budget: Budget


class Usage(Record):
    input_tokens: int | None = Field(None, ge=0)
    output_tokens: int | None = Field(None, ge=0)
    cost_usd: float | None = Field(None, ge=0, allow_inf_nan=False)

    def __add__(self, other: "Usage") -> "Usage":
        pairs = {name: (value, getattr(other, name)) for name, value in self}
        known = {name: pair for name, pair in pairs.items() if pair != (None, None)}
        return Usage(**{name: sum(filter(None, pair)) for name, pair in known.items()})


class Response(Record):
    action: Action
    sql: str | None = None
    value: str | None = Field(None, description="A number or its text, kept as written.")
    assumptions: tuple[str, ...] = ()
    clarifying_question: str | None = None
    refusal_reason: str | None = None
    confidence: float | None = Field(None, ge=0, le=1)
    usage: Usage | None = None

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, fields: Any) -> Any:
        """Forgive what changes nothing about the answer."""
        if not isinstance(fields, dict):
            return fields
        fields = {name: _tidy_text(value) for name, value in fields.items()}
        if isinstance(action := fields.get("action"), str):
            fields["action"] = action.strip().lower()
        if isinstance(sql := fields.get("sql"), str) and (fenced := _FENCE.fullmatch(sql.strip())):
            fields["sql"] = fenced[1].strip()
        return fields

    @field_validator("confidence", "usage", mode="wrap")
    @classmethod
    def _drop_if_invalid(cls, value: Any, handler: Callable[[Any], Any]) -> Any:
        # No verdict depends on these, so a strange one must not fail the answer.
        try:
            return handler(value)
        except ValidationError:
            return None

    @field_validator("value", mode="before", json_schema_input_type=float | str | None)
    @classmethod
    def _keep_digits(cls, value: Any) -> Any:
        # Read JSON with parse_float=Decimal: a float has already lost the digits stated.
        if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
            return str(value)
        if isinstance(value, list | dict):
            return json.dumps(value, default=str)
        return value

    @field_validator("assumptions", mode="before")
    @classmethod
    def _as_sentences(cls, value: Any) -> Any:
        return (value,) if isinstance(value, str) and value else value or ()


def storable(text: str) -> str:
    """Half of a surrogate pair could not be written to a trace."""
    return text.encode("utf-8", "replace").decode()


def _tidy_text(value: Any) -> Any:
    """Blank text is no text."""
    if isinstance(value, str):
        return storable(value) if value.strip() else None
    if isinstance(value, list):
        return [_tidy_text(each) or "" if isinstance(each, str) else each for each in value]
    return value
