"""Find the response in what an agent sent back."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from pydantic import ValidationError

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents.base import AgentFault
from ledgerbench_adapter.formats.validation import describe_invalid
from ledgerbench_adapter.formats.wire import Response

# strict=False lets a string hold the raw line breaks that models leave in SQL.
_DECODER = json.JSONDecoder(parse_float=Decimal, strict=False)
_OBJECT_START = re.compile(r'\{\s*"')
_MAX_OBJECTS_TRIED = 200
_KEPT_OF_AN_OVERSIZED_REPLY = 2_000


def read_reply(text: str) -> Response:
    """Take the JSON object that has an `action`, whatever prose or code fence is around it.

    Of several, the last counts: models draft before they conclude, and programs log first.
    """
    if len(text) > limits.MAX_REPLY_BYTES:
        raise oversized(text)
    found = [each for each in _objects(text) if "action" in each]
    if not found:
        problem = "holds no valid JSON object with an `action`" if text.strip() else "is empty"
        raise AgentFault(f"malformed reply: it {problem}", text)
    try:
        return Response.model_validate(found[-1])
    except ValidationError as error:
        raise AgentFault(f"malformed reply: {describe_invalid(Response, error)}", text) from error


def oversized(beginning: str) -> AgentFault:
    message = f"the reply is over the limit of {limits.MAX_REPLY_BYTES:,} bytes"
    return AgentFault(message, beginning[:_KEPT_OF_AN_OVERSIZED_REPLY])


def _objects(text: str) -> Iterator[dict[str, Any]]:
    end = 0
    starts = (match.start() for match in _OBJECT_START.finditer(text) if match.start() >= end)
    for start in islice(starts, _MAX_OBJECTS_TRIED):
        try:
            content, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError, ArithmeticError):
            continue
        yield content
