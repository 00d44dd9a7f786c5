"""Fit the request to a service that has its own field names."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.wire import Budget, Request

_PLACEHOLDER = re.compile(r"\{(\{[A-Za-z_][\w.]*\})\}|\{([A-Za-z_][\w.]*)\}")


def check_request_map(request_map: Mapping[str, Any]) -> None:
    """Refuse a bad map before any question is asked."""
    probe = Request(
        item_id="",
        question="a-probe-question",
        schema_ddl="",
        context_pack=None,
        dialect="",
        budget=Budget(max_calls=0, timeout_s=0),
    )
    if probe.question not in json.dumps(map_request(probe, request_map)):
        raise InputError(
            "--request-map: the question is never sent. Put {question} in it, "
            'as in {prompt: "{question}"}.'
        )


def map_request(request: Request, request_map: Mapping[str, Any]) -> dict[str, Any]:
    """Fill the template's `{placeholders}`. `{{name}}` stands for the text `{name}`."""
    if not request_map:
        return request.model_dump(mode="json")
    sends_history = re.search(r"\{'?(history|request)(\}|': None)", str(list(request_map.values())))
    plain = (request if sends_history else request.retold()).model_dump(mode="json")
    budget = {f"budget.{name}": value for name, value in plain["budget"].items()}
    fields = {**plain, **budget, "request": plain}
    return {str(key): _fill(value, fields) for key, value in request_map.items()}


def _fill(template: Any, fields: Mapping[str, Any]) -> Any:
    if isinstance(template, Mapping):
        # YAML reads an unquoted {question} as a key with no value.
        if list(template.values()) == [None] and (name := next(iter(template))) in fields:
            return fields[name]
        return {str(key): _fill(value, fields) for key, value in template.items()}
    if isinstance(template, list | tuple):
        return [_fill(each, fields) for each in template]
    if isinstance(template, float) and not math.isfinite(template):
        raise InputError(f"--request-map: JSON has no number {template}. Put it in quotes.")
    if template is None or isinstance(template, int | float):
        return template
    text = str(template)
    if (whole := _PLACEHOLDER.fullmatch(text)) and whole[2]:
        return _field(whole[2], fields)
    return _PLACEHOLDER.sub(lambda found: found[1] or _as_text(_field(found[2], fields)), text)


def _field(name: str, fields: Mapping[str, Any]) -> Any:
    if name not in fields:
        hint = did_you_mean(name, fields) or f" Use one of: {', '.join(fields)}."
        raise InputError(
            f"--request-map: {{{name}}} is not a field of the request.{hint} "
            f"To send the braces as text, write {{{{{name}}}}}."
        )
    return fields[name]


def _as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, default=str, ensure_ascii=False)
