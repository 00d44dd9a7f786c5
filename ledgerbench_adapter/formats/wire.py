"""What an agent is sent and what it sends back. The field names are LedgerBench 1.1's."""

from decimal import Decimal
from typing import Any, Literal

from pydantic import Field, field_validator

from ledgerbench_adapter.formats.base import Record
from ledgerbench_adapter.formats.suite import Action

Book = Literal["closed", "open"]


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


class Response(Record):
    action: Action
    sql: str | None = None
    value: str | None = Field(None, description="A number or its text, kept as written.")
    assumptions: tuple[str, ...] = ()
    clarifying_question: str | None = None
    refusal_reason: str | None = None
    confidence: float | None = Field(None, ge=0, le=1)

    @field_validator("value", mode="before", json_schema_input_type=float | str | None)
    @classmethod
    def _keep_digits(cls, value: Any) -> Any:
        # Read JSON with parse_float=Decimal: a float has already lost the digits stated.
        if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
            return str(value)
        return value

    @field_validator("assumptions", mode="before")
    @classmethod
    def _as_sentences(cls, value: Any) -> Any:
        return (value,) if isinstance(value, str) and value else value or ()
