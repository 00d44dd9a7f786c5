"""From a project's metadata and its warehouse to a suite in which every question is proven."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, count, islice
from typing import TYPE_CHECKING

from ledgerbench_adapter.errors import InputError, QueryError
from ledgerbench_adapter.formats.suite import Item, Trap
from ledgerbench_adapter.project.inferred import is_outranked
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.suite.choice import draw, ranked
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
from ledgerbench_adapter.suite.search import Found, Search
from ledgerbench_adapter.suite.selection import (
    ANSWERED_TRAPS,
    Catalog,
    Resource,
    Selection,
    in_turn,
)
from ledgerbench_adapter.suite.slots import Planning, Slot, gap_of
from ledgerbench_adapter.suite.terms import find_terms
from ledgerbench_adapter.suite.traps import FOR_EACH_METRIC, FOR_THE_PROJECT
from ledgerbench_adapter.suite.traps.controls import plan_controls
from ledgerbench_adapter.warehouse.base import REFUSAL_FIX, Warehouse
from ledgerbench_adapter.warehouse.overlap import together

if TYPE_CHECKING:
    from ledgerbench_adapter.gold import GoldSource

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
    """A proven question that fails this is dropped, and no other takes its place in its slot.
    It is asked of other questions too, and more than once."""
    progress: Callable[[int], None] = lambda proven: None
    """Told how many questions have been proven so far."""


@dataclass(frozen=True)
class GeneratedSuite:
    items: tuple[Item, ...]
    coverage: Coverage
    origins: dict[str, tuple[str, Trap]] = field(default_factory=dict)
    """By id, what coverage counts each question under."""
    dropped: tuple[Item, ...] = ()
    """Those that failed `keep`."""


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
    # Slots are filled in turn, as if all that is not yet proven would hold. What that wanted is
    # then proven side by side, until a draft rests on no guess.
    while (draft := generator.draft()).guesses:
        generator.search(draft)
    coverage = generator.coverage(draft, is_cut=len(draft.items) == options.limit)
    items = tuple(sorted(draft.items, key=lambda item: item.id))
    return GeneratedSuite(items, coverage, draft.origins, tuple(draft.dropped))


def plan_suite(planning: Planning, options: SuiteOptions) -> list[Slot]:
    """Every slot that `generate_suite` could fill. None is proven."""
    generator = _Generator(planning, options)
    return [search.slot for trap in TRAPS for search in generator.searches(trap)]


@dataclass
class _Draft:
    items: list[Item] = field(default_factory=list)
    guesses: Counter[Search] = field(default_factory=Counter)
    """How many more proven questions each slot was taken to have."""
    origins: dict[str, tuple[str, Trap]] = field(default_factory=dict)
    dropped: list[Item] = field(default_factory=list)
    proven: set[tuple[str, Trap]] = field(default_factory=set)
    gaps: list[Gap] = field(default_factory=list)
    skipped: dict[str, Gap] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)

    def is_new(self, item: Item) -> bool:
        return self.taken.isdisjoint((item.id, item.question))

    def skip(self, about: str, error: Exception) -> None:
        self.skipped.setdefault(about, Gap(about, str(error)))


class _Generator:
    def __init__(self, planning: Planning, options: SuiteOptions) -> None:
        self._planning = planning
        self._options = options
        self._unplanned: dict[str, Gap] = {}
        self._plan, self._others = cache(self._plan_metric), cache(self._plan_others)

    def searches(self, trap: Trap) -> Iterator[Search]:
        for metric in self._metrics(trap, trap):
            yield from (each for each in self._plan(metric.name) if each.slot.trap == trap)
        yield from self._others(trap)

    def draft(self) -> _Draft:
        draft = _Draft()
        fill = partial(self._fill, draft)
        if limit := self._options.limit:
            traps = ranked(TRAPS, f"traps {self._options.seed}")
            stream = in_turn(self._sample(trap, fill) for trap in traps)
        else:
            # One trap is finished before the next, so that a question which would suit two of them
            # goes to the same one however many other metrics there are.
            stream = chain.from_iterable(in_turn(map(fill, self.searches(e))) for e in TRAPS)
        draft.items = [each for each in islice(stream, limit) if isinstance(each, Item)]
        return draft

    def search(self, draft: _Draft) -> None:
        proven = count(len(draft.items) + 1)

        def look(search: Search, wanted: int) -> None:
            for _ in search.further(wanted, draft.is_new, self._options.keep):
                self._options.progress(next(proven))

        together(partial(look, *each) for each in draft.guesses.items())

    def _sample(self, trap: Trap, fill: Callable[[Search], Iterator[Found]]) -> Iterator[Found]:
        """From each metric, term or absent thing in turn, and from each of its slots in turn."""
        salt = f"{trap} {self._options.seed}"

        def subjects() -> Iterator[list[Search]]:
            for metric in self._metrics(trap, salt):
                yield [each for each in self._plan(metric.name) if each.slot.trap == trap]
            yield from ([e] for e in ranked(self._others(trap), salt, lambda e: e.slot.about))

        shuffled = (ranked(e, salt, lambda s: (s.slot.about, s.slot.mistake)) for e in subjects())
        return in_turn(in_turn(map(fill, searches)) for searches in shuffled)

    def _fill(self, draft: _Draft, search: Search) -> Iterator[Found]:
        slot, found = search.slot, None
        try:
            proven = search.proven(draft.is_new, partial(draft.skip, slot.about))
            for found in islice(proven, slot.wanted):
                if not isinstance(found, Item):
                    draft.guesses[search] += 1
                    yield from [found] if draw(slot.about) < slot.chance else []
                    continue
                draft.taken |= {found.id, found.question}
                draft.proven.add((slot.about, slot.trap))
                if self._options.keep(found):
                    draft.origins[found.id] = slot.about, slot.trap
                    yield found
                else:
                    draft.dropped.append(found)
        except (InputError, QueryError) as error:
            draft.skip(slot.about, error)
        else:
            if not found and (gap := gap_of(slot)):
                draft.gaps.append(gap)

    def coverage(self, draft: _Draft, is_cut: bool) -> Coverage:
        counts = Counter(draft.origins.values())
        covered = tuple(Covered(*key, count) for key, count in sorted(counts.items()))
        proven, failed = draft.proven, draft.skipped | self._unplanned
        asked = {about for about, _ in proven}
        failures = [failed[name] for name in sorted(failed)]
        unsayable = self._planning.unsayable
        noted = {*self._planning.gaps, *draft.gaps, *unsayable.values()}
        gaps = sorted(noted, key=lambda gap: (gap.reason, gap.about))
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
        unasked = () if is_cut else tried - asked - set(failed)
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

    def _plan_others(self, trap: Trap) -> list[Search]:
        return list(map(Search, self._other_slots(trap)))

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

    def _plan_metric(self, name: str) -> list[Search]:
        """A metric is planned only when its turn comes."""
        project = self._planning.project
        metric = project.metrics[name]
        if gap := unaskable(project, metric):
            self._unplanned[name] = gap
            return []
        # The traps of a metric that leaves nothing out are set on its sister, which does.
        planners = (plan_controls,) if is_outranked(project, metric) else FOR_EACH_METRIC
        try:
            return [Search(slot) for plan in planners for slot in plan(self._planning, metric)]
        except InputError as error:
            self._unplanned[name] = Gap(name, str(error))
            return []
