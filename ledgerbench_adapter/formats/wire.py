"""What an agent is sent and what it sends back. The field names are LedgerBench 1.1's."""

import json
import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from pydantic import (
    AliasChoices,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from ledgerbench_adapter.formats.base import Record
from ledgerbench_adapter.formats.suite import Action, Exchange

Book = Literal["closed", "open"]
JDBC_CALL = re.compile(r"\{\{-?\s*semantic_layer\s*\.")
_FENCE = re.compile(r"```(?:[\w+-]*[ \t]*\r?\n|sql )?(.*)```", re.DOTALL | re.IGNORECASE)
_SHOWS: dict[str, Action] = {
    "sql": "answer",
    "queries": "answer",
    "metric_query": "answer",
    "value": "answer",
    "clarifying_question": "clarify",
    "refusal_reason": "refuse",
}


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
    as_of: date = Field(default_factory=date.today)
    """The day that "last month" is counted from."""
    history: tuple[Exchange, ...] = ()
    """The turns of the conversation before this question, oldest first."""

    def retold(self) -> "Request":
        """For an agent that takes no history: the earlier turns lead the question."""
        turns = (
            f"{who}: {words}\n"
            for each in self.history
            for who, words in (("User", each.question), ("Analyst", each.answer))
            if words
        )
        question = f"{''.join(turns)}User: {self.question}" if self.history else self.question
        return self.model_copy(update={"question": question, "history": ()})


class Usage(Record):
    input_tokens: int | None = Field(None, ge=0)
    output_tokens: int | None = Field(None, ge=0)
    cost_usd: float | None = Field(None, ge=0, allow_inf_nan=False)

    def __add__(self, other: "Usage") -> "Usage":
        pairs = {name: (value, getattr(other, name)) for name, value in self}
        known = {name: pair for name, pair in pairs.items() if pair != (None, None)}
        return Usage(**{name: sum(filter(None, pair)) for name, pair in known.items()})


class MetricQuery(Record):
    """A semantic layer query. dbt's MCP spelling is read into the plain one."""

    metrics: tuple[str, ...] = ()
    group_by: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    start: str | None = Field(None, validation_alias=AliasChoices("start", "start_time"))
    end: str | None = Field(None, validation_alias=AliasChoices("end", "end_time"))
    order_by: tuple[str, ...] = Field((), description="A leading `-` sorts descending.")
    limit: int | None = Field(None, ge=0)
    saved_query: str | None = None

    @field_validator("metrics", "group_by", "order_by", mode="before")
    @classmethod
    def _as_names(cls, value: Any) -> Any:
        if isinstance(value, str):
            return [name.strip() for name in value.split(",") if name.strip()]
        return [_plain_name(each) for each in _listed(value)]

    @field_validator("where", mode="before")
    @classmethod
    def _as_filters(cls, value: Any) -> Any:
        return _listed(value)


class Response(Record):
    model_config = ConfigDict(json_schema_extra=lambda schema: schema.pop("required", None))

    action: Action = Field(description="May be left out where the other fields show it.")
    text: str | None = Field(None, description="A whole chat message, plain or Markdown.")
    sql: str | None = None
    queries: tuple[str, ...] = Field((), description="Their results were combined into `value`.")
    metric_query: MetricQuery | None = None
    value: str | None = Field(
        None, description="A number, its text, or a table as rows or Markdown. Kept as written."
    )
    assumptions: tuple[str, ...] = ()
    clarifying_question: str | None = None
    refusal_reason: str | None = None
    confidence: float | None = Field(None, ge=0, le=1)
    usage: Usage | None = None
    from_text: tuple[str, ...] = Field((), description="Not for agents: what was read from `text`.")

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, fields: Any) -> Any:
        """Forgive what changes nothing about the answer."""
        if not isinstance(fields, dict):
            return fields
        fields = {name: _tidy_text(value) for name, value in fields.items()}
        if isinstance(action := fields.get("action"), str):
            fields["action"] = action.strip().lower()
        elif action is None and (shown := shown_action(fields)):
            fields["action"] = shown
        # Until the message is read. SQL beside it does not settle this: it may only explore.
        if action is None and fields.get("text") and fields.get("action") in (None, "answer"):
            fields |= {"action": "answer", "from_text": ("action",)}
        return fields

    @field_validator("sql", mode="before")
    @classmethod
    def _as_query(cls, value: Any) -> Any:
        return _unfenced(value)

    @field_validator("queries", mode="before")
    @classmethod
    def _as_queries(cls, value: Any) -> Any:
        return [_unfenced(each) for each in _listed(value) if each]

    @field_validator("confidence", "usage", mode="wrap")
    @classmethod
    def _drop_if_invalid(cls, value: Any, handler: Callable[[Any], Any]) -> Any:
        # No verdict depends on these, so a strange one must not fail the answer.
        try:
            return handler(value)
        except ValidationError:
            return None

    @field_validator("value", mode="before", json_schema_input_type=float | str | list[Any] | None)
    @classmethod
    def _keep_digits(cls, value: Any) -> Any:
        # Read JSON with parse_float=Decimal: a float has already lost the digits stated.
        if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
            return str(value)
        if isinstance(value, list | dict):
            return json.dumps(value, default=str)
        return value

    @field_validator("assumptions", "from_text", mode="before")
    @classmethod
    def _as_sentences(cls, value: Any) -> Any:
        return (value,) if isinstance(value, str) and value else value or ()


def shown_action(fields: dict[str, Any]) -> Action | None:
    """The action that a response's other fields leave no doubt about."""
    shown = {
        action for name, action in _SHOWS.items() if fields.get(name) not in (None, "", [], (), {})
    }
    return shown.pop() if len(shown) == 1 else None


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value] if value else []


def _plain_name(name: Any) -> Any:
    """`{name, grain, descending}` as `-name__grain`."""
    if not (isinstance(name, dict) and isinstance(plain := name.get("name"), str)):
        return name
    grain = f"__{name['grain']}".lower() if name.get("grain") else ""
    return f"{'-' if name.get('descending') else ''}{plain.lower().removesuffix(grain)}{grain}"


def _unfenced(sql: Any) -> Any:
    fenced = _FENCE.fullmatch(sql.strip()) if isinstance(sql, str) else None
    return fenced[1].strip() if fenced else sql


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
