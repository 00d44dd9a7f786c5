"""The one place where what an agent sent back becomes a `Response`."""

import json
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any, get_args

from pydantic import ValidationError

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents.failures import AgentFault, oversized
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.base import describe_invalid
from ledgerbench_adapter.formats.suite import Action
from ledgerbench_adapter.formats.wire import Response, Usage, shown_action

# strict=False lets a string hold the raw line breaks that models leave in SQL.
_DECODER = json.JSONDecoder(parse_float=Decimal, strict=False)
_OBJECT_START = re.compile(r'\{\s*"')
_JSON_START = re.compile(r'\ufeff?(?:```(?:json)?\s*)?[\[{]\s*["\'\[\]{}]|null$')
_A_PAGE = re.compile(r"<(?:!doctype|html|\?xml)", re.IGNORECASE)
# Each may cost a pass over the whole text.
_MAX_FALSE_STARTS = 200

_ACTIONS: tuple[str, ...] = get_args(Action)
_RESPONSE_KEYS = (*Response.model_fields, *Usage.model_fields, "reply", "actions")
_PATH_STEP = re.compile(r"(?<=\[)[^\]]*=[^\]]*|[^.\[\]]+")
_CHOICE = re.compile(r"""\s*(\w+)\s*==?\s*['"]?(.*?)['"]?\s*""")


def read_reply(text: str, response_map: Mapping[str, Any] | None = None) -> Response:
    """Raises `AgentFault` where the text holds no response.

    A map gives the path of each field, for a service that has its own names for them. A field
    that it leaves out is read under its own name.
    """
    if len(text) > limits.MAX_REPLY_BYTES:
        raise oversized(text)
    if not response_map:
        return _stated_response(text)
    try:
        fields = _mapped_fields(_parse(text), response_map)
        return _stated_response(json.dumps(fields, default=str, ensure_ascii=False))
    except AgentFault as fault:
        raise AgentFault(str(fault), text) from fault
    except RecursionError as error:
        raise AgentFault("malformed reply: it is nested too deeply", text) from error


def check_response_map(response_map: Mapping[str, Any]) -> None:
    """Refuse a bad map before any question is asked."""
    for key, path in response_map.items():
        if key not in _RESPONSE_KEYS:
            hint = did_you_mean(str(key), _RESPONSE_KEYS)
            raise InputError(
                f"--response-map: `{key}` is not a field of the response."
                f"{hint or ' Use one of: ' + ', '.join(_RESPONSE_KEYS) + '.'}"
            )
        if key == "actions":
            _check_actions(path)
        elif not (isinstance(path, str) and path.strip()) and (path is not None or key == "reply"):
            raise InputError(
                f"--response-map: `{key}` needs a path such as result.rows.0.total, not {path!r}."
            )


def _stated_response(text: str) -> Response:
    """Take the JSON response, whatever prose or code fence is around it. Else it is a message.

    Of several, the last counts: models draft before they conclude, and programs log first.
    """
    said = _without_thoughts(text).strip()
    objects = list(_objects(said))
    is_json = bool(_JSON_START.match(said))
    if is_json and objects and objects[-1].keys().isdisjoint({"text", "action", "error"}):
        objects[-1]["text"] = (
            message if isinstance(message := objects[-1].get("message"), str) else None
        )
    found = [each for each in objects if "action" in each] or [
        each
        for each in objects
        if (is_json and isinstance(each.get("text"), str))
        or (shown_action(each) and (is_json or "sql" in each))
    ]
    if not found and (not said or is_json or '"action"' in said or _A_PAGE.match(said)):
        problem = "holds no valid JSON object with an `action` or `text`" if said else "is empty"
        raise AgentFault(f"malformed reply: it {problem}", text)
    found = found or [{"text": said}]
    try:
        return Response.model_validate(found[-1])
    except ValidationError as error:
        raise AgentFault(f"malformed reply: {describe_invalid(Response, error)}", text) from error


def _without_thoughts(text: str) -> str:
    """A draft among a model's thoughts is not its reply, even if no other follows."""
    return text.partition("</think>")[2] if text.lstrip().startswith("<think>") else text


def _objects(text: str) -> Iterator[dict[str, Any]]:
    position = false_starts = 0
    while false_starts < _MAX_FALSE_STARTS and (found := _OBJECT_START.search(text, position)):
        try:
            content, position = _DECODER.raw_decode(text, found.start())
        except (ValueError, RecursionError, ArithmeticError):
            position, false_starts = found.end(), false_starts + 1
        else:
            yield content


def _check_actions(actions: Any) -> None:
    example = "as in {actions: {done: answer, needs_input: clarify, declined: refuse}}"
    if not isinstance(actions, Mapping):
        raise InputError(f"--response-map: `actions` needs the service's own words, {example}.")
    for word, action in actions.items():
        if action not in _ACTIONS:
            raise InputError(
                f"--response-map: `actions.{word}`: {action!r} is not an action."
                f"{did_you_mean(str(action), _ACTIONS)} Give each word's meaning, {example}."
            )


def _parse(text: str) -> Any:
    try:
        return json.loads(text.removeprefix("\ufeff"), parse_float=Decimal, strict=False)
    except (ValueError, ArithmeticError) as error:
        raise AgentFault("malformed reply: it is not JSON, which the response map needs") from error


def _mapped_fields(body: Any, response_map: Mapping[str, Any]) -> dict[str, Any]:
    fields = _unmapped_fields(body, response_map.get("reply"))
    for name in Response.model_fields:
        if name in response_map:
            fields[name] = value_at(body, response_map[name])
    usage = {name: value_at(body, response_map.get(name)) for name in Usage.model_fields}
    if counted := {name: count for name, count in usage.items() if count is not None}:
        stated = fields.get("usage")
        fields["usage"] = (stated if isinstance(stated, dict) else {}) | counted
    fields["action"] = _action(fields, response_map.get("actions", {}))
    return fields


def _unmapped_fields(body: Any, reply_path: str | None) -> dict[str, Any]:
    if reply_path:
        body = value_at(body, reply_path)
        if body is None:
            raise AgentFault(f"malformed reply: it has nothing at `{reply_path}`")
        if not isinstance(body, dict):
            text = body if isinstance(body, str) else json.dumps(body, default=str)
            return _stated_response(text).model_dump()
    return {name: value_at(body, name) for name in Response.model_fields}


def value_at(content: Any, path: str | None) -> Any:
    """What a path such as `rows.0.total` or `$.blocks[type=sql].text` leads to, or None."""
    if path is None:
        return None
    for step in _PATH_STEP.findall(re.sub(r"^\$(?=$|[.\[])", "", path.strip())):
        if isinstance(content, dict):
            content = content.get(step)
        elif isinstance(content, list) and (choice := _CHOICE.fullmatch(step)):
            blocks = (each for each in reversed(content) if isinstance(each, dict))
            content = next((each for each in blocks if str(each.get(choice[1])) == choice[2]), None)
        elif isinstance(content, list) and re.fullmatch(r"-?\d+", step):
            content = content[int(step)] if -len(content) <= int(step) < len(content) else None
        else:
            return None
    return content


def _action(fields: Mapping[str, Any], actions: Mapping[Any, str]) -> str | None:
    if not _is_given(fields["action"]):
        return None if _is_given(fields["text"]) else _inferred_action(fields)
    word = str(fields["action"]).strip().lower()
    meanings = {str(own).strip().lower(): action for own, action in actions.items()}
    if (action := meanings.get(word, word)) not in _ACTIONS:
        raise AgentFault(
            f"malformed reply: its action is {word!r:.80}, which `actions` in the response map "
            "does not explain"
        )
    return action


def _inferred_action(fields: Mapping[str, Any]) -> str:
    # A number is an answer, whatever question or caveat comes with it.
    if any(_is_given(fields[name]) for name in ("sql", "value", "queries", "metric_query")):
        return "answer"
    asks, refuses = _is_given(fields["clarifying_question"]), _is_given(fields["refusal_reason"])
    if asks and refuses:
        raise AgentFault("malformed reply: it has no action, and both asks and refuses")
    if not asks and not refuses:
        raise AgentFault("malformed reply: the response map finds no SQL, value or message in it")
    return "clarify" if asks else "refuse"


def _is_given(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value not in (None, [], {})
