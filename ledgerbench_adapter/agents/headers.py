"""HTTP headers that name environment variables, and the secrets in headers and addresses."""

import os
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from urllib.parse import unquote, unquote_plus, urlsplit

from ledgerbench_adapter.errors import InputError

_VARIABLE = re.compile(r"\$(?:\$|\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))")
_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_VALUE = re.compile(r"[\t -~]*")
_CREDENTIAL = re.compile(r"auth|key|token|secret|pass|pwd|cookie|session|sig|cred|code", re.I)
_ORDINARY = re.compile(r".{0,7}|[A-Za-z_]{8,19}|\d{4}-\d\d-\d\d|(application|text)/.*")


def expand_headers(headers: Mapping[str, str]) -> tuple[dict[str, str], tuple[str, ...]]:
    """Return the headers with `$NAME` and `${NAME}` filled in, and the secrets in them."""
    expanded: dict[str, str] = {}
    secrets: list[str] = []
    for name, template in headers.items():
        if not _NAME.fullmatch(name):
            raise InputError("--header: a header's name is not valid. Write 'Name: value'.")
        expanded[name], variables = _expand(name, template)
        if not _VALUE.fullmatch(expanded[name]):
            raise InputError(
                f"--header {name}: the value holds a line break or a character outside ASCII. "
                "Remove or encode it."
            )
        secrets += [text for variable, text in variables.items() if _is_secret(variable, text)]
        if _is_secret(name, expanded[name]):
            secrets.append(expanded[name])
        # A service may echo the token without its "Bearer".
        parts = [*variables.values(), *expanded[name].split()[-1:]]
        secrets += parts if _CREDENTIAL.search(name) else []
    return expanded, _longest_first(secrets)


def split_secrets(url: str) -> tuple[str, tuple[str, ...]]:
    """Return the address without its credentials and query, and the secrets in those."""
    parts = urlsplit(url)
    secrets = []
    if password := parts.password or parts.username:
        pair = unquote(f"{parts.username}:{parts.password or ''}")
        secrets += [password, unquote(password), b64encode(pair.encode()).decode()]
    for name, _, value in (pair.partition("=") for pair in parts.query.split("&")):
        if _is_secret(name, value):
            secrets += [value, unquote_plus(value)]
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}", _longest_first(
        secrets
    )


def _expand(header: str, template: str) -> tuple[str, dict[str, str]]:
    variables: dict[str, str] = {}

    def look_up(found: re.Match[str]) -> str:
        if not (name := found[1] or found[2]):
            return "$"
        variables[name] = os.environ.get(name, "").strip()
        if not variables[name]:
            raise InputError(
                f"--header {header}: the environment variable {name} is not set, or is empty. "
                "Set it, or write $$ for a dollar sign."
            )
        return variables[name]

    return _VARIABLE.sub(look_up, template).strip(), variables


def _is_secret(name: str, value: str) -> bool:
    """Hiding a setting such as "2" or "analytics" would also cut it out of the agent's SQL."""
    return bool(_CREDENTIAL.search(name)) or not _ORDINARY.fullmatch(value)


def _longest_first(secrets: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(secrets) - {""}, key=lambda secret: (-len(secret), secret)))
