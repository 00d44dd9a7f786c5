"""HTTP headers that name environment variables, and the secrets in them."""

import os
import re
from collections.abc import Mapping

from ledgerbench_adapter.credentials import is_secret, longest_first, names_a_credential
from ledgerbench_adapter.errors import InputError

_VARIABLE = re.compile(r"\$(?:\$|\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))")
_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_VALUE = re.compile(r"[\t -~]*")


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
        secrets += [text for variable, text in variables.items() if is_secret(variable, text)]
        if is_secret(name, expanded[name]):
            secrets.append(expanded[name])
        # A service may echo the token without its "Bearer".
        parts = [*variables.values(), *expanded[name].split()[-1:]]
        secrets += parts if names_a_credential(name) else []
    return expanded, longest_first(secrets)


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
