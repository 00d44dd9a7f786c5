"""Put a stream of server-sent events together as the one reply that it stands for."""

import json
import re
from collections import defaultdict
from decimal import Decimal
from itertools import pairwise
from typing import Any

import httpx
from httpx_sse import EventSource, ServerSentEvent

from ledgerbench_adapter.agents.failures import TransportFault
from ledgerbench_adapter.agents.replies import value_at
from ledgerbench_adapter.formats.wire import Response

MEDIA_TYPE = "text/event-stream"
END = "[DONE]"
# Where an event holds its piece of the message: the vendors' forms, then the usual names.
_PIECES = (
    "choices.0.delta.content",
    "delta.text",
    "delta.content",
    "delta",
    "text_delta",
    "token",
    "chunk",
    "text",
    "content",
    "answer",
)
_ASIDE = re.compile(r"think|thought|reasoning|status|progress|ping|heartbeat|tool|metadata", re.I)
_ERROR_SHOWN = 300


def join_events(stream: str, is_mapped: bool) -> str:
    """The message, or JSON where the events have fields: those, `text` and a list of `events`."""
    events = [_as_object(event) for event in _events(stream) if event.data not in ("", END)]
    for event in events:
        if event.get("error") or event["type"] == "error":
            # Its status went out before it failed, so this is how a stream says 500.
            said = json.dumps(event, default=str)[:_ERROR_SHOWN]
            raise TransportFault(f"the stream ended in an error: {said}")
    told = [event for event in events if not _ASIDE.search(event["type"])]
    text = _message(told)
    fields = {name: value for event in told for name, value in event.items() if value is not None}
    if not text.strip() and fields.keys() <= {"type", "text"}:
        raise TransportFault("the stream ended before any reply")
    has_fields = fields.keys() & (Response.model_fields.keys() - {"text"})
    spells_a_response = '"action"' in text
    if not is_mapped and text.strip() and (spells_a_response or not has_fields):
        return text
    whole = [event for event in events if not _piece(event)]
    return json.dumps(fields | {"text": text, "events": whole}, default=str, ensure_ascii=False)


def _events(stream: str) -> list[ServerSentEvent]:
    # A server may close without the blank line that ends its last event.
    reply = httpx.Response(200, headers={"Content-Type": MEDIA_TYPE}, content=f"{stream}\n\n")
    return list(EventSource(reply).iter_sse())


def _as_object(event: ServerSentEvent) -> dict[str, Any]:
    """Every event gets a `type`: its own, or else its name."""
    try:
        content = json.loads(event.data, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError):
        content = None
    if not isinstance(content, dict):
        content = {"text": content if isinstance(content, str) else event.data}
    return content | {"type": str(content.get("type") or content.get("event") or event.event)}


def _piece(event: dict[str, Any]) -> str:
    return next((text for path in _PIECES if isinstance(text := value_at(event, path), str)), "")


def _message(events: list[dict[str, Any]]) -> str:
    """Each type of event spells one passage. A closing event often repeats the whole."""
    pieces = defaultdict(list)
    for event in events:
        if piece := _piece(event):
            pieces[event["type"]].append(piece)
    passages: list[str] = []
    for kind, each in pieces.items():
        # Some send all that they have so far. Two pieces may only look so: "1" and "10".
        is_growing = len(each) > 2 and all(b.startswith(a) and a != b for a, b in pairwise(each))
        passage = (each[-1] if is_growing else "".join(each)).strip()
        is_marker = passage.lower() == kind.lower()  # As in `event: done`, `data: done`.
        if not (is_marker or any(passage in earlier for earlier in passages)):
            passages = [earlier for earlier in passages if earlier not in passage]
            passages.append(f"```sql\n{passage}\n```" if kind == "sql" else passage)
    return "\n\n".join(passages)
