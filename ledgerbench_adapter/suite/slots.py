"""A slot is a few questions that are planned, which costs no query, but not yet proven.

A question is kept only once the warehouse has shown that it is sound.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ledgerbench_adapter.english.numbers import to_decimal
from ledgerbench_adapter.english.periods import DAY, Period, length_of, offset
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.gold import Gold, Mistake
from ledgerbench_adapter.formats.suite import Action, Item, Recipe, Trap
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.grading.definitional import reconciles
from ledgerbench_adapter.mistakes import Mistakes, kind_of
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.suite.choice import digest, slug
from ledgerbench_adapter.suite.coverage import Gap
from ledgerbench_adapter.suite.glossary import glossary_of
from ledgerbench_adapter.suite.profile import Profiler
from ledgerbench_adapter.suite.terms import Term, uses_bare
from ledgerbench_adapter.suite.topics import Topic, is_total
from ledgerbench_adapter.suite.wording import BY_MONTH, Ask, reads_badly, word
from ledgerbench_adapter.warehouse.overlap import ahead

if TYPE_CHECKING:
    from ledgerbench_adapter.gold import GoldSource


_REWORDINGS = 3

# Values closer than this could swap places through rounding.
_NEAR_TIE = Decimal("0.0001")


@dataclass(frozen=True)
class Candidate:
    item: Item
    prove: Callable[[], bool]
    """Whether the question is sound. This is where queries are spent."""


@dataclass(frozen=True)
class Slot:
    about: str
    """A metric, a table, a vague term or an absent thing."""
    trap: Trap
    wanted: int
    candidates: Iterator[Candidate | None]
    """Lazy, best first, and perhaps endless. None stands for an attempt that came to nothing."""
    mistake: str | None = None
    patience: int = 6
    """How many candidates in a row may fail."""
    readings: tuple[str, ...] = ()
    table: str = ""
    """What a selector may name it by, where it is not about one metric."""
    chance: float = 1
    """Of its being filled. A sample looks past one that is unlikely, without waiting to see."""


@dataclass
class Planning:
    """What the planners of all six traps share."""

    project: Project
    gold: "GoldSource"
    profiler: Profiler
    terms: tuple[Term, ...]
    gaps: list[Gap] = field(default_factory=list)
    unsayable: dict[str, Gap] = field(default_factory=dict)
    """By metric or table: a name that cost it questions."""
    _topics: dict[str, Topic] = field(default_factory=dict)

    def topic(self, metric: Metric) -> Topic:
        if metric.name not in self._topics:
            self._topics[metric.name] = Topic(self.project, self.profiler, metric)
        return self._topics[metric.name]

    def answerable(
        self, about: str, ask: Ask, recipe: Recipe, trap: Trap, mistake: str | None = None
    ) -> Item | None:
        # Two balances on one day are one question, wherever their periods start.
        unsaid = {"start"} if ask.subject.timing in ("closing", "window") else set()
        content = recipe.model_dump_json(exclude_defaults=True, exclude=unsaid)
        return self.item(about, content, ask, "answer", trap=trap, gold=recipe, mistake=mistake)

    def unanswerable(self, about: str, ask: Ask, expect: Action, **fields: Any) -> Item | None:
        scopes = [each.where or each.scope for each in ask.slices]
        split = ask.split and (ask.split.dimension or ask.split.noun)
        start = ask.period.start if ask.subject.timing in ("flow", "opening") else None
        days = (ask.period.relative,) if ask.period.relative else (start, ask.period.end)
        compared = filter(None, (ask.share and ask.share.where, ask.growth_over))
        content = digest(about, *days, *scopes, split, ask.top, *compared)
        content += "" if expect == "clarify" else ask.subject.phrases[0]
        return self.item(about, content, ask, expect, **fields)

    def item(
        self, about: str, content: str, ask: Ask, expect: Action, **fields: Any
    ) -> Item | None:
        """Word a question and name it after its content. None where no wording is clean."""
        item_id = f"{slug(about)}-{digest(expect, content)[:10]}"
        terms = () if expect == "clarify" else self.terms
        glossary = glossary_of(self.project)
        for attempt in range(_REWORDINGS):
            question = word(ask, f"{item_id} {attempt}")
            if name := glossary.unsayable(question):
                reason = f'questions that need the name "{name}" are left out, as nobody says it'
                unlock = "Spell it out in its description, or hide a spare table."
                if expect == "answer":
                    self.unsayable[about] = Gap(about, reason, unlock)
                return None
            question = glossary.say(question)
            if not reads_badly(question) and not any(uses_bare(question, term) for term in terms):
                return Item(id=item_id, question=question, expect=expect, **fields)
        return None


def gap_of(slot: Slot) -> Gap | None:
    """Why a slot stayed empty, where that is worth a reader's time."""
    if slot.trap == "ambiguity":
        return Gap(slot.about, "its readings did not differ over a period that they share")
    # A slight mistake seldom shows: most amounts are too small for floats to lose a cent.
    if slot.mistake is None or kind_of(slot.mistake).is_slight:
        return None
    return Gap(slot.about, f"{slot.mistake} changed no answer in the periods tried")


def sound_gold(source: "GoldSource", recipe: Recipe) -> Gold | None:
    """The recipe's gold, unless it is NULL, zero, empty, one group, tied at the top or constant."""
    ahead(_lookups(source, recipe))
    if recipe.top:
        every_group = sound_gold(source, recipe.model_copy(update={"top": None}))
        if every_group is None or not _ranks_clearly(every_group, recipe.top):
            return None
    gold = source.evaluate(recipe)
    rows = gold.result.rows
    # A group with no name could be left out, or called anything.
    if gold.result.truncated or any(cell is None for row in rows for cell in row):
        return None
    values = _values(gold)
    _check_conversion_rate(source.project, recipe, values)
    enough_rows = len(rows) >= (recipe.top or (2 if recipe.group_by else 1))
    is_sound = enough_rows and len(values) == len(rows) and any(values)
    if not is_sound or source.adds_snapshots(recipe):
        return None
    if recipe.share_where and not all(0 < each < 1 for each in values):
        return None
    # Growth on a loss has no agreed sign.
    if recipe.growth_over and min(_values(_earlier(source, recipe)), default=0) <= 0:
        return None
    is_constant = _may_be_constant(source.project, recipe) and _is_constant(source, recipe, gold)
    return None if is_constant else gold


def _lookups(source: "GoldSource", recipe: Recipe) -> Iterator[Callable[[], object]]:
    """What `sound_gold` is likely to need, so that one statement can fetch it all."""
    yield partial(source.result, recipe)
    if recipe.top:
        yield from _lookups(source, recipe.model_copy(update={"top": None}))
        return
    days = source.project.days_of(recipe)
    is_compared = _may_be_constant(source.project, recipe)
    is_compared = is_compared and BY_MONTH.dimension not in recipe.group_by
    if days.start and days.end and (recipe.growth_over or is_compared):
        yield partial(_earlier, source, recipe)


def _may_be_constant(project: Project, recipe: Recipe) -> bool:
    """A total takes in more rows if its period is ignored. A mean or a distinct count may not."""
    metric = project.metrics.get(recipe.metric or "")
    return bool(metric and (recipe.share_where or not is_total(metric)))


def _earlier(source: "GoldSource", recipe: Recipe) -> Gold:
    """The figure for the period that the recipe compares with, or else for the one before."""
    days = source.project.days_of(recipe)
    return _over(source, recipe, offset(days, recipe.growth_over or length_of(days)))


def _over(source: "GoldSource", recipe: Recipe, days: Period) -> Gold:
    changes = {"start": days.start, "end": days.end, "period": None, "growth_over": None}
    return source.evaluate(recipe.model_copy(update=changes))


def _is_constant(source: "GoldSource", recipe: Recipe, gold: Gold) -> bool:
    days = source.project.days_of(recipe)
    if recipe.growth_over or recipe.top or not (days.start and days.end):
        return False
    if BY_MONTH.dimension in recipe.group_by:
        return len(set(_values(gold))) == 1
    other = _earlier(source, recipe)
    if not any(_values(other)):
        first = days.end + DAY
        other = _over(source, recipe, Period(first, first + (days.end - days.start)))
    return reconciles(other.result, gold, None)


def catches(mistakes: Mistakes, mistake: str) -> bool:
    """Whether gold is sound, and is missed by the mistake and by each half-repair of it."""
    source, recipe = mistakes.source, mistakes.recipe

    def attempt() -> Table | None:
        return source.attempt(mistakes.named(mistake)).result

    def attempt_halves() -> list[Mistake]:
        return source.attempt_all(mistakes.half_repairs(mistake))

    # Nearly every proof comes to need all of these, so they share a statement.
    ahead([*_lookups(source, recipe), attempt, attempt_halves])
    gold = sound_gold(source, recipe)
    if gold is None or (result := attempt()) is None or reconciles(result, gold, None):
        return False
    metric = source.project.metrics.get(recipe.metric or "")
    is_balance = metric and metric.measure and metric.measure.non_additive_dimension
    if is_balance and kind_of(mistake).trap == "period" and _is_constant(source, recipe, gold):
        return False
    return not any(half.result and reconciles(half.result, gold, None) for half in attempt_halves())


def _check_conversion_rate(project: Project, recipe: Recipe, values: list[Decimal]) -> None:
    """Asked for a conversion rate, anyone gives a share, which cannot pass 100%."""
    metric = project.metrics.get(recipe.metric or "")
    if metric and metric.conversion and metric.conversion.is_rate and max(values, default=0) > 1:
        raise InputError(
            f"its conversion rate comes to {max(values):.0%}, since MetricFlow counts every "
            f"conversion event. Make its conversion measure a distinct count of "
            f"{metric.conversion.entity}."
        )


def _values(gold: Gold) -> list[Decimal]:
    column = next((place for place, role in enumerate(gold.roles) if role != "key"), -1)
    numbers = (to_decimal(row[column]) for row in gold.result.rows)
    return [number for number in numbers if number is not None and number.is_finite()]


def _ranks_clearly(gold: Gold, top: int) -> bool:
    leaders = sorted(_values(gold), reverse=True)[: top + 1]
    gaps = (high - low > _NEAR_TIE * abs(high) for high, low in pairwise(leaders))
    return len(leaders) > top and all(gaps)
