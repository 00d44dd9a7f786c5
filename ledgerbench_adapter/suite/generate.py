"""From a project's metadata and its warehouse to a suite in which every question is proven."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING

from ledgerbench_adapter.errors import InputError, QueryError
from ledgerbench_adapter.formats.suite import Item, Trap
from ledgerbench_adapter.project.inferred import is_outranked
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.suite.choice import ranked
from ledgerbench_adapter.suite.coverage import (
    TRAPS,
    Coverage,
    Covered,
    Gap,
    project_gaps,
    table_gaps,
    unaskable,
)
from ledgerbench_adapter.suite.profile import Profiler
from ledgerbench_adapter.suite.selection import (
    ANSWERED_TRAPS,
    Catalog,
    Resource,
    Selection,
    in_turn,
)
from ledgerbench_adapter.suite.slots import Candidate, Planning, Slot, gap_of
from ledgerbench_adapter.suite.terms import find_terms
from ledgerbench_adapter.suite.traps import FOR_EACH_METRIC, FOR_THE_PROJECT
from ledgerbench_adapter.suite.traps.controls import plan_controls
from ledgerbench_adapter.warehouse.base import REFUSAL_FIX, Warehouse

if TYPE_CHECKING:
    from ledgerbench_adapter.gold import GoldSource

MOST_ATTEMPTS = 40
_NOTHING_PROVEN = "in the closed periods tried, its value was NULL, zero or always the same"
_NOT_PROFILED = "questions may be missing, since the warehouse refused to read it: {}"
_ADD_ROWS = "Generate on a target that holds more rows."


@dataclass(frozen=True)
class SuiteOptions:
    limit: int | None = None
    """Stop at this many questions, taken from each trap and each metric in turn."""
    seed: int = 0
    """Orders the turns under a limit. It changes nothing in a whole suite."""
    selection: Selection = field(default_factory=Selection)
    catalog: Catalog | None = None
    """What the selection is matched against. Without it, only traps can be selected."""
    keep: Callable[[Item], bool] = lambda item: True
    """A proven question that fails this is dropped, and no other takes its place in its slot."""
    progress: Callable[[int], None] = lambda proven: None
    """Told how many questions have been proven so far."""


@dataclass(frozen=True)
class GeneratedSuite:
    items: tuple[Item, ...]
    coverage: Coverage
    origins: dict[str, tuple[str, Trap]] = field(default_factory=dict)
    """By id, what coverage counts each question under."""


def generate_suite(
    project: Project,
    warehouse: Warehouse,
    gold: "GoldSource",
    options: SuiteOptions = SuiteOptions(),
) -> GeneratedSuite:
    """The same project and rows give the same suite."""
    if options.limit is not None and options.limit < 1:
        raise InputError(f"The limit is {options.limit}. Ask for at least one question.")
    profiler = Profiler(warehouse, project.today)
    generator = _Generator(Planning(project, gold, profiler, find_terms(project)), options)
    if options.limit:
        by_trap = map(generator.sample, ranked(TRAPS, f"traps {options.seed}"))
        stream: Iterator[Item] = islice(in_turn(by_trap), options.limit)
    else:
        # One trap is finished before the next, so that a question which would suit two of them
        # goes to the same one however many other metrics there are.
        stream = chain.from_iterable(map(generator.every_question, TRAPS))
    items = sorted(stream, key=lambda item: item.id)
    coverage = generator.coverage(is_cut=len(items) == options.limit)
    return GeneratedSuite(tuple(items), coverage, generator.origins)


def plan_suite(planning: Planning, options: SuiteOptions) -> list[Slot]:
    """Every slot that `generate_suite` could fill. None is proven."""
    generator = _Generator(planning, options)
    return [slot for trap in TRAPS for slot in generator.slots(trap)]


class _Scout:
    """Goes ahead through the candidates that a slot is likely to try. It decides nothing."""

    def __init__(self, slot: Slot, is_new: Callable[[Item], bool]) -> None:
        self.slot, self._is_new = slot, is_new
        self.found = self._failures = 0
        self._seen: list[Candidate | None] = []
        self._error: Exception | None = None

    def next_candidates(self) -> Iterator[Candidate]:
        lacking = self.slot.wanted - self.found
        while lacking and self._failures < self.slot.patience and len(self._seen) < MOST_ATTEMPTS:
            try:
                candidate = next(self.slot.candidates)
            except StopIteration:
                return
            except (InputError, QueryError) as error:
                self._error = error
                return
            if candidate is None:
                self._failures += 1
            elif self._is_new(candidate.item) and not self._has_seen(candidate.item):
                lacking -= 1
                yield (candidate := replace(candidate, prove=cache(candidate.prove)))
            self._seen.append(candidate)

    def note(self, holds: bool | None) -> None:
        """None is an error, which may end the slot."""
        self.found += bool(holds)
        self._failures = 0 if holds else self._failures + (1 if holds is False else MOST_ATTEMPTS)

    def from_the_start(self) -> Iterator[Candidate | None]:
        yield from self._seen
        if self._error:
            raise self._error
        yield from self.slot.candidates

    def _has_seen(self, item: Item) -> bool:
        return any(each and each.item.id == item.id for each in self._seen)


class _Generator:
    def __init__(self, planning: Planning, options: SuiteOptions) -> None:
        self._planning = planning
        self._options = options
        self._planned: dict[str, list[Slot]] = {}
        self._skipped: dict[str, Gap] = {}
        self.origins: dict[str, tuple[str, Trap]] = {}
        self._taken: set[str] = set()
        self._dropped: set[tuple[str, Trap]] = set()

    def slots(self, trap: Trap) -> Iterator[Slot]:
        for metric in self._metrics(trap, trap):
            yield from (slot for slot in self._plan(metric) if slot.trap == trap)
        yield from self._other_slots(trap)

    def every_question(self, trap: Trap) -> Iterator[Item]:
        """Slots are filled in turn, but what they will try is first proven side by side."""
        scouts = [_Scout(slot, self._is_new) for slot in self.slots(trap)]
        while wave := [(scout, each) for scout in scouts for each in scout.next_candidates()]:
            outcomes = self._planning.gold.together(each.prove for _, each in wave)
            for (scout, _), holds in zip(wave, outcomes, strict=True):
                scout.note(holds)
            self._options.progress(len(self.origins) + sum(scout.found for scout in scouts))
        return in_turn(self.fill(replace(s.slot, candidates=s.from_the_start())) for s in scouts)

    def sample(self, trap: Trap) -> Iterator[Item]:
        """From each metric, term or absent thing in turn, and from each of its slots in turn."""
        salt = f"{trap} {self._options.seed}"

        def subjects() -> Iterator[list[Slot]]:
            for metric in self._metrics(trap, salt):
                yield [slot for slot in self._plan(metric) if slot.trap == trap]
            yield from ([s] for s in ranked(self._other_slots(trap), salt, lambda s: s.about))

        shuffled = (ranked(each, salt, lambda s: (s.about, s.mistake)) for each in subjects())
        return in_turn(in_turn(map(self.fill, slots)) for slots in shuffled)

    def fill(self, slot: Slot) -> Iterator[Item]:
        found = 0
        try:
            for item in islice(self._proven(slot), slot.wanted):
                found += 1
                self._taken |= {item.id, item.question}
                if not self._options.keep(item):
                    self._dropped.add((slot.about, slot.trap))
                    continue
                self.origins[item.id] = slot.about, slot.trap
                yield item
        except (InputError, QueryError) as error:
            self._skip(slot.about, error)
        else:
            if not found and (gap := gap_of(slot)):
                self._planning.gaps.append(gap)

    def coverage(self, is_cut: bool) -> Coverage:
        counts = Counter(self.origins.values())
        covered = tuple(Covered(*key, count) for key, count in sorted(counts.items()))
        proven = counts.keys() | self._dropped
        asked = {about for about, _ in proven}
        failures = [self._skipped[name] for name in sorted(self._skipped)]
        unsayable = self._planning.unsayable
        gaps = sorted(
            {*self._planning.gaps, *unsayable.values()}, key=lambda gap: (gap.reason, gap.about)
        )
        gaps += [gap for gap in failures if gap.about in asked]
        # A limit or a selection, and not the project, may be why a trap has no question.
        traps = TRAPS if is_cut or self._options.selection else {trap for _, trap in proven}
        gaps += project_gaps(self._planning.project, traps)
        gaps += () if self._options.selection else table_gaps(self._planning.project)
        tried = {
            name
            for name, metric in self._planning.project.metrics.items()
            if metric.origin != "part"
            and all(self._admits(self._of_metric(name), trap) for trap in ANSWERED_TRAPS)
        }
        unasked = () if is_cut else tried - asked - set(self._skipped)
        skipped = [gap for gap in failures if gap.about not in asked]
        skipped += [
            unsayable.get(name) or Gap(name, _NOTHING_PROVEN, _ADD_ROWS) for name in sorted(unasked)
        ]
        # Where nothing could be asked, no mistake was really tried.
        gaps = [gap for gap in gaps if gap.about not in unasked]
        refusals = sorted(self._planning.profiler.refusals.items())
        refused = [Gap(name, _NOT_PROFILED.format(why), REFUSAL_FIX) for name, why in refusals]
        return Coverage(covered, tuple(skipped), (*refused, *gaps))

    def _metrics(self, trap: Trap, salt: str) -> Iterator[Metric]:
        metrics = self._planning.project.metrics.values() if trap in ANSWERED_TRAPS else ()
        for metric in ranked(metrics, salt, lambda metric: metric.name):
            if metric.origin != "part" and self._admits(self._of_metric(metric.name), trap):
                yield metric

    def _other_slots(self, trap: Trap) -> Iterator[Slot]:
        # Only its trap can select a refusal, and planning one reads tables.
        if trap not in FOR_THE_PROJECT or (trap == "refusal" and not self._admits((), trap)):
            return
        catalog = self._options.catalog
        for slot in FOR_THE_PROJECT[trap](self._planning):
            about = (
                catalog.of_readings(slot.readings) + catalog.of_table(slot.table) if catalog else ()
            )
            if self._admits(about, trap):
                yield slot

    def _of_metric(self, name: str) -> tuple[Resource, ...]:
        return self._options.catalog.of_metric(name) if self._options.catalog else ()

    def _admits(self, about: tuple[Resource, ...], trap: Trap) -> bool:
        return self._options.selection.admits(about, trap)

    def _plan(self, metric: Metric) -> list[Slot]:
        """A metric is planned only when its turn comes."""
        if gap := unaskable(self._planning.project, metric):
            self._skipped[metric.name] = gap
            return []
        if metric.name not in self._planned:
            # The traps of a metric that leaves nothing out are set on its sister, which does.
            is_spare = is_outranked(self._planning.project, metric)
            planners = (plan_controls,) if is_spare else FOR_EACH_METRIC
            try:
                slots = [slot for plan in planners for slot in plan(self._planning, metric)]
            except InputError as error:
                slots = []
                self._skip(metric.name, error)
            self._planned[metric.name] = slots
        return self._planned[metric.name]

    def _proven(self, slot: Slot) -> Iterator[Item]:
        failures = 0
        # Passing over a question that is already taken costs no query, and so no patience.
        tried = islice(slot.candidates, MOST_ATTEMPTS)
        for candidate in (each for each in tried if each is None or self._is_new(each.item)):
            if candidate and self._holds(slot, candidate):
                failures = 0
                yield candidate.item
            elif (failures := failures + 1) == slot.patience:
                break

    def _holds(self, slot: Slot, candidate: Candidate) -> bool:
        try:
            return candidate.prove()
        except InputError as error:
            recipe = candidate.item.gold
            if recipe and not (
                recipe.where or recipe.group_by or recipe.share_where or recipe.growth_over
            ):
                raise
            # The fault may lie with this one slice.
            self._skip(slot.about, error)
            return False

    def _is_new(self, item: Item) -> bool:
        return self._taken.isdisjoint((item.id, item.question))

    def _skip(self, about: str, error: Exception) -> None:
        self._skipped.setdefault(about, Gap(about, str(error)))
