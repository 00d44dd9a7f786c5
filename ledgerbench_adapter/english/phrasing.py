"""Counts and lists, as a message says them."""

from collections.abc import Iterable, Sequence

_UP_TO_TWELVE = "zero one two three four five six seven eight nine ten eleven twelve"
SMALL_NUMBERS = {name: value for value, name in enumerate(_UP_TO_TWELVE.split())}
SMALL_NUMBERS |= {"fourteen": 14, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40}
SMALL_NUMBERS |= {"fifty": 50, "sixty": 60, "ninety": 90, "hundred": 100}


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


def clip(text: str, length: int = 80) -> str:
    text = " ".join(text[: length * 4].split())
    return text if len(text) <= length else text[: length - 1] + "…"
