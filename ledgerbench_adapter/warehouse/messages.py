"""What a user is told when a connection fails."""

from typing import Any

from ledgerbench_adapter.credentials import secrets_in_fields, without

_MAX_CHARACTERS = 1000


def without_secrets(message: str, credentials: Any) -> str:
    """A driver's message as one line, with no credential in it."""
    from dbt_common.exceptions import env_secrets

    message = without({*secrets_in_fields(vars(credentials)), *env_secrets()}, message, "*****")
    return " ".join(message.split())[:_MAX_CHARACTERS]


def missing_adapter(adapter_type: str) -> str:
    return (
        f"dbt's adapter for {adapter_type} is not installed. "
        f"Run `pip install dbt-{adapter_type}` in this environment."
    )
