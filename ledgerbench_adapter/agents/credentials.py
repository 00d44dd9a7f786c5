"""Tell a credential from an ordinary setting."""

import re
from collections.abc import Iterable

_CREDENTIAL = re.compile(r"auth|key|token|secret|pass|pwd|cookie|session|sig|cred|code", re.I)
_ORDINARY = re.compile(r".{0,7}|[A-Za-z_]{8,19}|\d{4}-\d\d-\d\d|(application|text)/.*")


def names_a_credential(name: str) -> bool:
    return bool(_CREDENTIAL.search(name))


def is_secret(name: str, value: str) -> bool:
    """Hiding a setting such as "2" or "analytics" would also cut it out of the agent's SQL."""
    return names_a_credential(name) or not _ORDINARY.fullmatch(value)


def longest_first(secrets: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(secrets) - {""}, key=lambda secret: (-len(secret), secret)))
