"""What a user is told when a connection fails."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

_SECRET_FIELD = re.compile(r"pass(word|phrase)?$|token$|secret|private_key$|^pwd$", re.I)
_MAX_CHARACTERS = 1000


def without_secrets(message: str, credentials: Any) -> str:
    """A driver's message as one line, with no credential in it."""
    from dbt_common.exceptions import env_secrets

    for secret in sorted({*_secrets(vars(credentials)), *env_secrets()}, key=len, reverse=True):
        # A short password may also be part of an ordinary word.
        edge = r"\w" if len(secret) < 8 else r"[^\s\S]"
        message = re.sub(f"(?<!{edge}){re.escape(secret)}(?!{edge})", "*****", message)
    return " ".join(message.split())[:_MAX_CHARACTERS]


def missing_adapter(adapter_type: str) -> str:
    return (
        f"dbt's adapter for {adapter_type} is not installed. "
        f"Run `pip install dbt-{adapter_type}` in this environment."
    )


def _secrets(fields: Mapping[str, Any]) -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, Mapping):
            yield from _secrets(value)
        elif isinstance(value, str) and value and _SECRET_FIELD.search(str(name)):
            yield value
