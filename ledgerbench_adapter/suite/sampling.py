"""A sample that takes from each trap, and within it from each metric, in turn."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.suite.choice import ranked
from ledgerbench_adapter.suite.selection import trap_of


def balanced_sample(
    items: Sequence[Item], limit: int, seed: int, subject: Callable[[Item], str]
) -> tuple[Item, ...]:
    """In the order given. Which are chosen does not depend on that order."""
    salt = f"sample {seed}"
    groups: dict[str | None, dict[str, list[Item]]] = defaultdict(lambda: defaultdict(list))
    for item in ranked(items, salt, lambda item: item.id):
        groups[trap_of(item)][subject(item)].append(item)
    by_trap = (
        in_turn(iter(groups[trap][name]) for name in ranked(groups[trap], f"{salt} {trap}"))
        for trap in ranked(groups, salt)
    )
    critical_first = sorted(in_turn(by_trap), key=lambda item: not item.critical)
    chosen = {item.id for item in critical_first[:limit]}
    return tuple(item for item in items if item.id in chosen)


def in_turn(streams: Iterable[Iterator[Item]]) -> Iterator[Item]:
    """One item from each stream, round after round. No stream is opened before its turn."""
    waiting: deque[Iterator[Item]] = deque()
    unopened = iter(streams)
    while (stream := next(unopened, None) or (waiting.popleft() if waiting else None)) is not None:
        if (item := next(stream, None)) is not None:
            waiting.append(stream)
            yield item
