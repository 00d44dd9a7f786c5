"""Check a web address, and part it from its secrets."""

from base64 import b64encode
from urllib.parse import unquote, unquote_plus, urlsplit

from ledgerbench_adapter.credentials import is_secret, longest_first


def is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def split_secrets(url: str) -> tuple[str, tuple[str, ...]]:
    """Return the address without its credentials and query, and the secrets in those."""
    parts = urlsplit(url)
    secrets = []
    if password := parts.password or parts.username:
        pair = unquote(f"{parts.username}:{parts.password or ''}")
        secrets += [password, unquote(password), b64encode(pair.encode()).decode()]
    for name, _, value in (pair.partition("=") for pair in parts.query.split("&")):
        if is_secret(name, value):
            secrets += [value, unquote_plus(value)]
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    return address, longest_first(secrets)
