"""Selectors as in dbt: a space means either, and a comma means both."""

import posixpath
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.suite import Item, Trap
from ledgerbench_adapter.suite.catalog import Resource
from ledgerbench_adapter.suite.coverage import TRAPS

ANSWERED_TRAPS = tuple(trap for trap in TRAPS if trap not in ("ambiguity", "refusal"))
_METHODS = ("tag", "path", "trap", "metric", "model")
_FILE_ENDINGS = (".sql", ".yml", ".yaml", ".csv", ".py")
_IMPLIED_TRAPS: dict[str, Trap] = {"clarify": "ambiguity", "refuse": "refusal"}


@dataclass(frozen=True)
class Criterion:
    method: str
    """One of `_METHODS`, or "" for a bare name."""
    pattern: str

    def matches(self, about: Collection[Resource], trap: Trap | None) -> bool:
        values = [trap or ""] if self.method == "trap" else _values(self.method, about)
        pattern = self.pattern.lower()
        return any(v == pattern or fnmatchcase(v, pattern) for v in map(str.lower, values) if v)


# All of its criteria must hold.
Selector = tuple[Criterion, ...]


@dataclass(frozen=True)
class Selection:
    select: tuple[Selector, ...] = ()
    exclude: tuple[Selector, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.select or self.exclude)

    def admits(self, about: Collection[Resource], trap: Trap | None) -> bool:
        is_selected = not self.select or matches_any(self.select, about, trap)
        return is_selected and not matches_any(self.exclude, about, trap)

    def wants(self, about: Collection[Resource]) -> bool:
        """Whether it admits any answerable question on these."""
        return any(self.admits(about, trap) for trap in ANSWERED_TRAPS)


def parse_selectors(
    flag: str, texts: Iterable[str], known: Sequence[Resource], traps: Sequence[Trap] = TRAPS
) -> tuple[Selector, ...]:
    """A selector that matches nothing is an error: a misspelt one would change the exam unseen."""
    selectors = []
    for text in texts:
        if not text.strip():
            raise InputError(f"{flag} is empty. Give it a name, a tag: or a path:.")
        for word in text.split():
            selector = tuple(_criterion(flag, part) for part in word.split(","))
            for criterion in selector:
                _require_match(flag, criterion, known, traps)
            selectors.append(selector)
    return tuple(selectors)


def matches_any(
    selectors: Iterable[Selector], about: Collection[Resource], trap: Trap | None = None
) -> bool:
    return any(all(each.matches(about, trap) for each in selector) for selector in selectors)


def trap_of(item: Item) -> Trap | None:
    return item.trap or _IMPLIED_TRAPS.get(item.expect)


def _criterion(flag: str, text: str) -> Criterion:
    method, colon, pattern = text.partition(":")
    if not colon:
        is_path = "/" in text or "\\" in text or text.endswith(_FILE_ENDINGS)
        method, pattern = "path" if is_path else "", text
    elif method not in _METHODS:
        raise InputError(
            f"{flag}: '{method}:' is not a kind of selector.{did_you_mean(method, _METHODS)} "
            f"Use a name, or one of {', '.join(f'{each}:' for each in _METHODS)}."
        )
    if not pattern:
        raise InputError(f"{flag}: a name is missing in '{text or ','}'. Put no space beside it.")
    if method == "path":
        pattern = posixpath.normpath(pattern.replace("\\", "/"))
    return Criterion(method, pattern)


def _require_match(
    flag: str, criterion: Criterion, known: Sequence[Resource], traps: Sequence[Trap]
) -> None:
    if criterion.matches(known, None) or any(criterion.matches((), trap) for trap in traps):
        return
    method, pattern = criterion.method, criterion.pattern
    prefix = f"{method}:" if method else ""
    choices = list(traps) if method == "trap" else _values(method, known)
    hint = did_you_mean(pattern, choices).replace(" '", f" '{prefix}", 1)
    if pattern != pattern.strip("+@"):
        hint = " Graph operators (+ and @) are not supported."
    elif not method and pattern in traps:
        hint = f" Did you mean 'trap:{pattern}'?"
    elif not method and pattern in _values("tag", known):
        hint = f" Did you mean 'tag:{pattern}'?"
    elif method == "trap" and traps:
        hint = hint or f" Use one of: {', '.join(traps)}."
    raise InputError(
        f"{flag}: '{prefix}{pattern}' matches nothing."
        + (hint or " `dbt ls` lists the project's models and metrics.")
    )


def _values(method: str, resources: Iterable[Resource]) -> list[str]:
    """What a pattern is compared with. As in dbt, a bare name may be a folder's."""
    values: list[str] = []
    for each in resources:
        path = PurePosixPath(each.path)
        if method == "tag":
            values += each.tags
        elif method == "path":
            values += map(str, (path, *path.parents))
        elif method == each.kind:
            values.append(each.name)
        elif not method:
            values += (each.name, *path.parent.parts)
    return values
