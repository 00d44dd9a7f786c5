"""Counts and lists, as a message says them."""

from collections.abc import Iterable, Sequence


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(parts: Iterable[str], conjunction: str = "and") -> str:
    *rest, last = list(parts) or [""]
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def some_of(names: Sequence[str], shown: int = 5) -> str:
    rest = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the rest alone: "uses UTC" keeps its capitals."""
    return text[:1].upper() + text[1:]
