"""Tell a credential from an ordinary setting: what is masked, and what an agent is not handed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import unquote

_PASSWORD = r"(?<!by)(?<!com)pass|passw(?:or)?d|passphrase|passcode|pwd|(?<![a-z])pw"
_CREDENTIAL = re.compile(
    rf"(?:{_PASSWORD}|key|token|secrets?|cred(?:ential)?s?|auth(?:orization)?|cookie"
    r"|(?<![a-z])(?:pat|sig|signature))(?![a-z])"
)
# The key of a table, or a setting that only says where a credential is or how it is used.
_NO_CREDENTIAL = re.compile(
    r"(?:partition|sort|dist|primary|foreign|unique|surrogate|cache|public)[_-]?key$"
    r"|[_-](?:type|method|mode|enabled|path|file|dir|sock|ur[il]|endpoint|name|column)$"
)
_ORDINARY = re.compile(r".{0,7}|[A-Za-z_]{8,19}|\d{4}-\d\d-\d\d|(application|text)/.*")
_URL_PASSWORD = re.compile(r"://[^/:@\s]*:([^/\s]+)@|Bearer ['\"]?([^\s'\"]+)")
_NAMED_VALUE = re.compile(r"""(?=(?:--([\w-]+)\ |(?<![\w-])([\w-]+)=)['"]?([^\s'"&;]+))""")
# Anything shorter turns up in ordinary text by chance.
_SHORTEST_KEY = 8
_SHORTEST_PASSWORD = 4


def names_a_credential(name: str) -> bool:
    """True of `DB_PASS`, `accessToken` and `X-Api-Key`; false of `PARTITION_KEY` and `PWD`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    if words.startswith("dbt_env_secret"):
        return True
    is_ordinary = name in ("PWD", "OLDPWD") or _NO_CREDENTIAL.search(words)
    return not is_ordinary and bool(_CREDENTIAL.search(words))


def is_secret(name: str, value: str) -> bool:
    """Of a header or a query parameter, where any odd-looking value may be a key."""
    return names_a_credential(name) or not _ORDINARY.fullmatch(value)


def secrets_in_variable(name: str, value: str) -> set[str]:
    """The whole value, if its name says so, and any secret inside it."""
    return secrets_in_text(value) | ({value.strip()} if _is_credential(name, value) else set())


def secrets_in_text(text: str) -> set[str]:
    """Those of a command line, a URL or a connection string."""
    found = {"".join(groups) for groups in _URL_PASSWORD.findall(text)}
    for flag, name, value in _NAMED_VALUE.findall(text):
        if _is_credential((flag or name).replace("PWD", "pwd"), value):
            found.add(value)
    return found | set(map(unquote, found))


def secrets_in_fields(fields: Mapping[str, Any]) -> set[str]:
    """Those of a dbt target."""
    return {text for name, text in named_texts(fields) if text and names_a_credential(name)}


def named_texts(content: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Each text in nested mappings and lists, with the key that holds it."""
    if isinstance(content, Mapping):
        for key, value in content.items():
            yield from named_texts(value, str(key))
    elif isinstance(content, list):
        for value in content:
            yield from named_texts(value, name)
    elif isinstance(content, str):
        yield name, content


def without(secrets: Iterable[str], text: str, mask: str) -> str:
    for secret in longest_first(secrets):
        if secret in text:
            # A short password may also be part of an ordinary word.
            pattern = r"(?<!\w){}(?!\w)" if len(secret) < _SHORTEST_KEY else "{}"
            text = re.sub(pattern.format(re.escape(secret)), mask, text)
    return text


def longest_first(secrets: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(secrets) - {""}, key=lambda secret: (-len(secret), secret)))


def _is_credential(name: str, value: str) -> bool:
    is_password = re.search(rf"(?:{_PASSWORD})$", name.lower())
    shortest = _SHORTEST_PASSWORD if is_password else _SHORTEST_KEY
    return names_a_credential(name) and len(value) >= shortest
