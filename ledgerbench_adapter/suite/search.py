"""The search for a slot's questions. Each candidate is made and proven once."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, repeat
from typing import Any, Literal, NamedTuple

from ledgerbench_adapter.errors import InputError, QueryError
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.suite.slots import Candidate, Slot
from ledgerbench_adapter.warehouse.overlap import settled, together

MOST_ATTEMPTS = 40

Found = Item | Literal["unproven"]


class _Attempt(NamedTuple):
    item: Item | None
    holds: bool | InputError | QueryError


class Search:
    def __init__(self, slot: Slot) -> None:
        self.slot = slot
        self._candidates = islice(slot.candidates, MOST_ATTEMPTS)
        self._attempts: list[_Attempt] = []
        self._has_ended = False

    def proven(
        self, is_new: Callable[[Item], bool], note: Callable[[Exception], None]
    ) -> Iterator[Found]:
        """From what is known so far. Beyond that, "unproven" stands for any that may follow."""
        failures = 0
        for item, holds in self._attempts:
            # Passing over a question that is already taken costs no patience.
            if item and not is_new(item):
                continue
            if isinstance(holds, Exception):
                if _ends_slot(item, holds):
                    raise holds
                note(holds)
            if item and holds is True:
                failures = 0
                yield item
            elif (failures := failures + 1) == self.slot.patience:
                return
        yield from () if self._has_ended else repeat("unproven")

    def further(
        self, wanted: int, is_new: Callable[[Item], bool], prepare: Callable[[Item], object]
    ) -> Iterator[Item]:
        """Look for that many more. `prepare` is run beside each proof, to share its wait."""
        failures, found = 0, set[str]()
        while len(found) < wanted and failures < self.slot.patience and not self._has_ended:
            # Where some have failed, more will, and each round of proofs is a wait.
            size = max(wanted - len(found), min(2 * failures, self.slot.patience - failures))
            for item, holds in self._attempt(size, prepare):
                if isinstance(holds, Exception) and _ends_slot(item, holds):
                    return
                if not (item and holds is True):
                    failures += 1
                elif is_new(item) and item.id not in found:
                    failures = 0
                    found.add(item.id)
                    yield from [item] if len(found) <= wanted else []

    def _attempt(self, size: int, prepare: Callable[[Item], object]) -> list[_Attempt]:
        candidates: list[Candidate | None] = []
        # What was made before an error is kept.
        error = settled(lambda: candidates.extend(islice(self._candidates, size)))
        attempts = together(partial(_prove, each, prepare) for each in candidates)
        attempts += [_Attempt(None, error)] if error else []
        self._has_ended = len(candidates) < size
        self._attempts += attempts
        return attempts


def _prove(candidate: Candidate | None, prepare: Callable[[Item], object]) -> _Attempt:
    if candidate is None:
        return _Attempt(None, False)
    tasks: list[Callable[[], Any]] = [candidate.prove, partial(prepare, candidate.item)]
    holds, _ = together(partial(settled, each) for each in tasks)
    return _Attempt(candidate.item, holds)


def _ends_slot(item: Item | None, error: Exception) -> bool:
    """Not where the fault may lie with this one slice."""
    recipe = item.gold if item else None
    is_whole = recipe and not (
        recipe.where or recipe.group_by or recipe.share_where or recipe.growth_over
    )
    return item is None or isinstance(error, QueryError) or bool(is_whole)
