"""A mistake before it is compiled: a name, and a change to a plan or a query."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from typing import Generic, TypeVar

from ledgerbench_adapter.formats.suite import Trap

Subject = TypeVar("Subject")


@dataclass(frozen=True)
class Misreading(Generic[Subject]):
    name: str
    says: str
    trap: Trap
    change: Callable[[Subject], Subject]
    touches: tuple[str, ...]
    """The parts that it changes, as `part` or `part:detail`. With none, it is never paired."""


def distinct(misreadings: Iterable[Misreading[Subject]]) -> list[Misreading[Subject]]:
    """The first of each name."""
    found: dict[str, Misreading[Subject]] = {}
    for each in misreadings:
        found.setdefault(each.name, each)
    return list(found.values())


def sensible_pairs(singles: Sequence[Misreading[Subject]]) -> Iterator[Misreading[Subject]]:
    """Two mistakes go together where neither undoes or contains the other."""
    for first, second in combinations(singles, 2):
        clash = any(_overlap(a, b) for a in first.touches for b in second.touches)
        if first.touches and second.touches and not clash:
            yield combined([first, second])


def combined(parts: Sequence[Misreading[Subject]]) -> Misreading[Subject]:
    return Misreading(
        name="+".join(part.name for part in parts),
        says=", and ".join(part.says for part in parts),
        trap="grain" if any(part.trap == "grain" for part in parts) else parts[0].trap,
        change=lambda subject: reduce(lambda done, part: part.change(done), parts, subject),
        touches=tuple(touched for part in parts for touched in part.touches),
    )


def _overlap(first: str, second: str) -> bool:
    return first == second or first == second.split(":")[0] or second == first.split(":")[0]
