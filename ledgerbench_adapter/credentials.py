"""Tell a credential from an ordinary setting: what is masked, and what an agent is not handed."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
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

# What a profile may read, and yet no program can do without.
_SYSTEM_VARIABLE = re.compile(
    r"(?:PYTHON|LD_LIBRARY_)?PATH|(?:JAVA_)?HOME|USER(?:NAME|PROFILE)?|LOGNAME|(?:OLD)?PWD|SHELL"
    r"|TMPDIR|TE?MP|LANG|LC_\w+|TZ|TERM|HOSTNAME|CI|VIRTUAL_ENV|CONDA_PREFIX|XDG_\w+|SYSTEMROOT"
    r"|(?:LOCAL)?APPDATA|(?:HTTPS?|ALL|NO)_PROXY|SSL_CERT_(?:FILE|DIR)|\w+_CA_BUNDLE",
    re.IGNORECASE,
)
# What dbt and the drivers read by themselves: these names, and a credential under these prefixes.
_DRIVER_VARIABLE = re.compile(
    r"DBT_(?:ENGINE_)?ENV_SECRET\w*|PG(?:PASSFILE|SERVICEFILE|SSLKEY)|DATABRICKS_CONFIG_FILE"
    r"|SNOWFLAKE_\w*(?:KEY|TOKEN)\w*|GOOGLE_(?:APPLICATION_CREDENTIALS\w*|OAUTH_ACCESS_TOKEN)"
    r"|CLOUDSDK_AUTH_\w+",
    re.IGNORECASE,
)
_DRIVER_PREFIX = re.compile(
    r"PG(?:_|PASS|SSL)|(?:DBT|POSTGRES(?:QL)?|REDSHIFT|SNOWFLAKE|SNOWSQL|DATABRICKS|BIGQUERY|TRINO"
    r"|SPARK|MOTHERDUCK|DUCKDB|CLICKHOUSE|MYSQL|MSSQL)_|SQLCMD",
    re.IGNORECASE,
)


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


def warehouse_variables(read: Collection[str], secrets: Collection[str]) -> frozenset[str]:
    """The variables that are set and may open the warehouse.

    `read` names those that its profile reads. Any other that holds one of its `secrets` counts too.
    """
    return frozenset(
        name
        for name, value in os.environ.items()
        if not _SYSTEM_VARIABLE.fullmatch(name)
        and (
            name in read
            or _DRIVER_VARIABLE.fullmatch(name)
            or (_DRIVER_PREFIX.match(name) and names_a_credential(name))
            or not secrets_in_variable(name, value).isdisjoint(secrets)
        )
    )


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
