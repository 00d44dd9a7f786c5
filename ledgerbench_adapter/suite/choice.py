"""Choices that depend on content alone, so that a new option rarely displaces an old one."""

import hashlib
import re
from collections.abc import Callable, Iterable
from typing import TypeVar

Option = TypeVar("Option")


def digest(*parts: object) -> str:
    return hashlib.sha256("\x1f".join(map(str, parts)).encode()).hexdigest()


def slug(name: str) -> str:
    """The part of a question's id that says what it is about."""
    return "-".join(re.findall(r"[^\W_]+", name.lower()))


def draw(*parts: object) -> float:
    """A number in [0, 1) that is the same for the same parts, on any machine."""
    return int(digest(*parts)[:12], 16) / 16**12


def ranked(
    options: Iterable[Option], salt: str, name: Callable[[Option], object] = str
) -> list[Option]:
    """Shuffle so that the order of two options does not depend on what else is there."""
    return sorted(options, key=lambda option: digest(salt, name(option)))


def pick(options: Iterable[Option], salt: str, name: Callable[[Option], object] = str) -> Option:
    return min(options, key=lambda option: digest(salt, name(option)))
