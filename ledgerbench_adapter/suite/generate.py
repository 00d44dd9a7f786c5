"""From a project's metadata and its warehouse to a suite in which every question is proven."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import chain, islice
from typing import TYPE_CHECKING

from ledgerbench_adapter.errors import InputError, QueryError
from ledgerbench_adapter.formats.suite import Item, Trap
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.suite.ambiguity import plan_ambiguity
from ledgerbench_adapter.suite.choice import ranked
from ledgerbench_adapter.suite.controls import plan_controls, plan_row_counts
from ledgerbench_adapter.suite.coverage import TRAPS, Coverage, Covered, Gap
from ledgerbench_adapter.suite.gaps import gap_of, project_gaps
from ledgerbench_adapter.suite.joins import plan_joins
from ledgerbench_adapter.suite.profile import Profiler
from ledgerbench_adapter.suite.refusal import plan_refusals
from ledgerbench_adapter.suite.slots import Candidate, Planning, Slot
from ledgerbench_adapter.suite.terms import find_terms
from ledgerbench_adapter.suite.traps import plan_traps
from ledgerbench_adapter.warehouse.base import Warehouse

if TYPE_CHECKING:
    from ledgerbench_adapter.gold import GoldSource

_MOST_ATTEMPTS = 40
_NOTHING_PROVEN = "no closed period gave it a value that one of its mistakes changes"


@dataclass(frozen=True)
class SuiteOptions:
    limit: int | None = None
    """Stop at this many questions, taken from each trap and each metric in turn."""
    today: date | None = None
    """No period reaches this day. By default, the machine's date."""


@dataclass(frozen=True)
class GeneratedSuite:
    items: tuple[Item, ...]
    coverage: Coverage


def generate_suite(
    project: Project,
    warehouse: Warehouse,
    gold: "GoldSource",
    options: SuiteOptions = SuiteOptions(),
) -> GeneratedSuite:
    """The same project and rows give the same suite."""
    if options.limit is not None and options.limit < 1:
        raise InputError(f"The limit is {options.limit}. Ask for at least one question.")
    profiler = Profiler(warehouse, options.today or date.today())
    generator = _Generator(Planning(project, gold, profiler, find_terms(project)))
    by_trap = (_in_turn(map(generator.fill, generator.slots(trap))) for trap in TRAPS)
    # With no limit, one trap is finished before the next, so that a question which would suit two
    # of them goes to the same one however many other metrics there are.
    stream = islice(_in_turn(by_trap), options.limit) if options.limit else chain(*by_trap)
    items = sorted(stream, key=lambda item: item.id)
    return GeneratedSuite(tuple(items), generator.coverage(is_cut=len(items) == options.limit))


class _Generator:
    def __init__(self, planning: Planning) -> None:
        self._planning = planning
        self._planned: dict[str, list[Slot]] = {}
        self._skipped: dict[str, Gap] = {}
        self._counts: Counter[tuple[str, Trap]] = Counter()
        self._taken: set[str] = set()

    def slots(self, trap: Trap) -> Iterator[Slot]:
        """A metric is planned only when its turn comes."""
        planning = self._planning
        if trap in ("ambiguity", "refusal"):
            yield from plan_ambiguity(planning) if trap == "ambiguity" else plan_refusals(planning)
            return
        for metric in ranked(planning.project.metrics.values(), trap, lambda metric: metric.name):
            yield from (slot for slot in self._plan(metric) if slot.trap == trap)
        if trap == "control":
            yield from plan_row_counts(planning)

    def fill(self, slot: Slot) -> Iterator[Item]:
        found = 0
        try:
            for item in islice(self._proven(slot), slot.wanted):
                found += 1
                self._taken |= {item.id, item.question}
                self._counts[slot.about, slot.trap] += 1
                yield item
        except (InputError, QueryError) as error:
            self._skip(slot.about, error)
        else:
            if not found and (gap := gap_of(slot)):
                self._planning.gaps.append(gap)

    def coverage(self, is_cut: bool) -> Coverage:
        covered = tuple(Covered(*key, count) for key, count in sorted(self._counts.items()))
        asked = {each.about for each in covered}
        failures = [self._skipped[name] for name in sorted(self._skipped)]
        gaps = sorted(set(self._planning.gaps), key=lambda gap: (gap.reason, gap.about))
        gaps += [gap for gap in failures if gap.about in asked]
        # A limit, and not the project, may be why a trap has no question.
        traps = TRAPS if is_cut else {each.trap for each in covered}
        gaps += project_gaps(self._planning.project, traps)
        unasked = (
            () if is_cut else self._planning.project.metrics.keys() - asked - set(self._skipped)
        )
        skipped = [gap for gap in failures if gap.about not in asked]
        skipped += [Gap(name, _NOTHING_PROVEN) for name in sorted(unasked)]
        return Coverage(covered, tuple(skipped), tuple(gaps))

    def _plan(self, metric: Metric) -> list[Slot]:
        if metric.name not in self._planned:
            planners = (plan_traps, plan_joins, plan_controls)
            try:
                slots = [slot for plan in planners for slot in plan(self._planning, metric)]
            except InputError as error:
                slots = []
                self._skip(metric.name, error)
            self._planned[metric.name] = slots
        return self._planned[metric.name]

    def _proven(self, slot: Slot) -> Iterator[Item]:
        """Strong candidates or, where there is none, the first that is merely proven."""
        failures, has_strong, reserve = 0, False, None
        # Passing over a question that is already taken costs no query, and so no patience.
        tried = islice(slot.candidates, _MOST_ATTEMPTS)
        for candidate in (each for each in tried if each is None or self._is_new(each.item)):
            if candidate and self._holds(slot, candidate):
                if candidate.is_strong():
                    failures, has_strong = 0, True
                    yield candidate.item
                    continue
                reserve = reserve or candidate.item
            if (failures := failures + 1) == slot.patience:
                break
        if reserve and not has_strong:
            yield reserve

    def _holds(self, slot: Slot, candidate: Candidate) -> bool:
        try:
            return candidate.prove()
        except InputError as error:
            recipe = candidate.item.gold
            if recipe and not recipe.where and not recipe.group_by:
                raise
            # The fault may lie with this one slice.
            self._skip(slot.about, error)
            return False

    def _is_new(self, item: Item) -> bool:
        return self._taken.isdisjoint((item.id, item.question))

    def _skip(self, about: str, error: Exception) -> None:
        self._skipped.setdefault(about, Gap(about, str(error)))


def _in_turn(streams: Iterable[Iterator[Item]]) -> Iterator[Item]:
    """One item from each stream, round after round. No stream is opened before its turn."""
    waiting: deque[Iterator[Item]] = deque()
    unopened = iter(streams)
    while (stream := next(unopened, None) or (waiting.popleft() if waiting else None)) is not None:
        if (item := next(stream, None)) is not None:
            waiting.append(stream)
            yield item
