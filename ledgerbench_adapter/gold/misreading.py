"""A mistake before it is compiled: a name, and a change to a plan or a query."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import combinations, count
from typing import Any, Generic, TypeVar

from ledgerbench_adapter.formats.suite import Trap
from ledgerbench_adapter.gold.plan import Aggregate, Plan

Subject = TypeVar("Subject")
Edit = Callable[[Aggregate], Aggregate]


@dataclass(frozen=True)
class Misreading(Generic[Subject]):
    name: str
    says: str
    trap: Trap
    change: Callable[[Subject], Subject]
    touches: tuple[str, ...]
    """The parts that it changes, as `part` or `part:detail`. With none, it is never paired."""


def everywhere(name: str, says: str, trap: Trap, edit: Edit, *touches: str) -> Misreading[Plan]:
    """A mistake made in every input that `edit` applies to."""

    def change(aggregate: Aggregate) -> Aggregate:
        return aggregate if aggregate.is_conversion else edit(aggregate)

    return Misreading(name, says, trap, lambda plan: plan.with_aggregates(change), touches)


def measuring(aggregate: Aggregate, **changes: Any) -> Aggregate:
    return replace(aggregate, measure=replace(aggregate.measure, **changes))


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


def in_each_input(misreading: Misreading[Plan], plan: Plan) -> Iterator[Misreading[Plan]]:
    """A mistake that several inputs of a formula share, left in each of them alone."""
    right, wrong = plan.aggregates, misreading.change(plan).aggregates
    if len(right) != len(wrong):
        return
    changed = [place for place, each in enumerate(right) if each != wrong[place]]
    for place in changed if len(changed) > 1 else ():
        yield replace(
            misreading,
            name=f"{misreading.name}@{place + 1}",
            says=f"{misreading.says}, in input {place + 1} alone",
            change=partial(_with_input, place, wrong[place]),
        )


def _with_input(place: int, aggregate: Aggregate, plan: Plan) -> Plan:
    places = count()
    return plan.with_aggregates(lambda each: aggregate if next(places) == place else each)


def _overlap(first: str, second: str) -> bool:
    return first == second or first == second.split(":")[0] or second == first.split(":")[0]
