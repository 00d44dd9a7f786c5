"""Read a file of recorded answers."""

import re
from collections.abc import Collection
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ConfigDict

from ledgerbench_adapter.english.cells import NumberStyle
from ledgerbench_adapter.english.sentences import sentences
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.base import Record, validate
from ledgerbench_adapter.formats.files import text_cells
from ledgerbench_adapter.formats.files.encoding import read_bytes
from ledgerbench_adapter.formats.files.layout import Layout, Row, warn_of_unread
from ledgerbench_adapter.formats.files.records import parse_rows
from ledgerbench_adapter.formats.wire import Book, Response

# Not "model", "actual" or "expected": such a column may hold the right answer.
_THE_AGENTS = "agent agents ai assistant bot llm final predicted generated submitted executed"
_NOUNS = {"answer": "value", "value": "value", "sql": "sql", "sql query": "sql", "query": "query"}
# What evaluation harnesses call a prediction, where the plain name is their reference.
_PREDICTED = f"{_THE_AGENTS} model actual pred prediction candidate output response system".split()
_PREDICTIONS = ("prediction", "predicted", "pred")
_REPLIES = ("response", "output", "reply", "completion", "generation", "generated text", "result")


def _predicted(*nouns: str) -> list[str]:
    pairs = list(product(_PREDICTED, nouns))
    return [*_PREDICTIONS, *map(" ".join, pairs), *(f"{noun} {whose}" for whose, noun in pairs)]


ANSWERS = Layout(
    fields=("item_id", *(name for name in Response.model_fields if name != "from_text"), "book"),
    synonyms={
        **dict.fromkeys(("id", "question_id"), "item_id"),
        **dict.fromkeys(("answer", "agent_answer", "answer_value", "stated_value"), "value"),
        **dict.fromkeys(("sql_query", "generated_sql", "agent_sql"), "sql"),
        **dict.fromkeys(("value %", "answer %"), "value"),
        "confidence %": "confidence",
        # Often the question, so it counts only where it holds SQL.
        "query": "query",
        "assumption": "assumptions",
        **dict.fromkeys(("message", "agent_message"), "text"),
        "clarification": "clarifying_question",
        "refusal": "refusal_reason",
    },
    examples="`value`, `sql` or `assumptions`",
    loose_names={
        **{
            f"{whose} {noun}": field
            for whose in _THE_AGENTS.split()
            for noun, field in _NOUNS.items()
        },
        **dict.fromkeys(("sql used", "sql code", "sql text", "sql statement", "sql run"), "sql"),
        **dict.fromkeys(("query used", "query text"), "query"),
    },
    harmless=("confidence", "usage"),
    contested=(
        *product(["answer"], ["actual", *_REPLIES, *_predicted("answer", "value", *_REPLIES)]),
        *product(["value"], _predicted("answer", "value")),
        *product(["sql", "sql query", "query"], _predicted("sql", "query", "sql query")),
    ),
)
_ACTION_SHOWN_BY = {
    "sql": "answer",
    "value": "answer",
    "clarifying_question": "clarify",
    "refusal_reason": "refuse",
}
_WORDS_OF = {"clarify": "clarifying_question", "refuse": "refusal_reason"}
_NO_ANSWER = re.compile(
    r"\w \?|\b(?:can not|unable to|(?:do|does) not (?:have|hold|track)|there (?:is|are) no)\b"
)


class Address(NamedTuple):
    """What a recorded answer answers. With no book, it stands for both."""

    item_id: str
    book: Book | None = None


class _AddressFields(Record):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    item_id: str
    book: Book | None = None


def read_answers(path: Path, item_ids: Collection[str] | None) -> dict[Address, Response]:
    """With no `item_ids`, only the file's form is checked."""
    answers: dict[Address, Response] = {}
    places: dict[Address, str] = {}
    rows = parse_rows(read_bytes(path), path, ANSWERS)
    numbers = NumberStyle.of(row.fields.get(f) for row in rows for f in ("value", "confidence"))
    queries_are_sql = any(text_cells.holds_sql(row.fields.get("query")) for row in rows)
    for row in rows:
        address = _address(row, item_ids)
        if address in places:
            raise InputError(
                f"{row.place}: this is a duplicate answer to '{address.item_id}', after the one "
                f"in {places[address]}. Keep one of them."
            )
        places[address] = row.place
        row = _by_content(row, queries_are_sql)
        # A table's row that was never filled in is a missing answer.
        if row.delimiter is None or row.fields.keys() - Address._fields:
            answers[address] = validate(Response, _response_fields(row, numbers), row.place)
    if item_ids is not None:
        warn_of_unread(rows, path, ANSWERS)
    return answers


def _address(row: Row, item_ids: Collection[str] | None) -> Address:
    fields = {"book": text_cells.keyword(row.fields.get("book"))}
    if fields["book"] == "both":
        fields.clear()
    if "item_id" in row.fields:
        fields["item_id"] = text_cells.identifier(row.fields["item_id"])
    address = validate(_AddressFields, fields, row.place)
    if item_ids is None or address.item_id.removesuffix("/follow-up") in item_ids:
        return Address(address.item_id, address.book)
    if (whole := re.fullmatch(r"(\d+)[.,]0+", address.item_id)) and whole[1] in item_ids:
        return Address(whole[1], address.book)
    shown = address.item_id[:200]
    raise InputError(
        f"{row.place}: the suite has no item '{shown}'.{did_you_mean(shown, item_ids)} "
        "Correct the id, or pass the suite that these answers belong to as --suite."
    )


def _by_content(row: Row, queries_are_sql: bool) -> Row:
    """A table may have one column for the reply, whether that is a number, SQL or a sentence."""
    fields = dict(row.fields)
    query = fields.pop("query", None)
    if text_cells.holds_sql(query) or (query and queries_are_sql and not str(query).endswith("?")):
        fields.setdefault("sql", query)
    if row.delimiter is not None and isinstance(reply := fields.get("value"), str):
        home = _WORDS_OF.get(text_cells.keyword(fields.get("action")))
        home = home or ("sql" if text_cells.is_sql(reply) else None)
        if home and home not in fields:
            fields[home] = fields.pop("value")
    return Row(row.place, fields, row.delimiter)


def _response_fields(row: Row, numbers: NumberStyle) -> dict[str, Any]:
    fields = dict(row.fields)
    if row.delimiter is not None:
        if "value" in fields:
            plain = partial(numbers.plain, delimiter=row.delimiter)
            fields["value"] = row.read("value", plain, fields["value"])
        if isinstance(confidence := fields.get("confidence"), str):
            fields["confidence"] = confidence.replace(",", ".")
        fields["assumptions"] = row.read(
            "assumptions", text_cells.sentences, fields.get("assumptions")
        )
    for name in ("assumptions", "clarifying_question", "refusal_reason"):
        fields[name] = text_cells.prose(fields.get(name))
    fields["sql"] = text_cells.bare_sql(fields.get("sql"))
    fields["action"] = text_cells.keyword(fields.get("action")) or _evident_action(row)
    return fields


def _evident_action(row: Row) -> str | None:
    if str(row.fields.get("text") or "").strip():
        return None
    given = (field for field in _ACTION_SHOWN_BY if row.fields.get(field) not in (None, ""))
    actions = {_ACTION_SHOWN_BY[field] for field in given}
    said = " ".join(sentences(str(row.fields.get("value", ""))))
    is_unclear = not row.fields.get("sql") and _NO_ANSWER.search(said)
    if len(actions) != 1 or is_unclear:
        raise InputError(f"{row.place}: `action` is missing. Give answer, clarify or refuse.")
    return actions.pop()
