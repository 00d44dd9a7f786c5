"""A slot is a few questions that are planned but not yet proven. Planning costs no query."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ledgerbench_adapter.formats.suite import Action, Item, Recipe, Trap
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.suite.choice import digest
from ledgerbench_adapter.suite.coverage import Gap
from ledgerbench_adapter.suite.profile import Profiler
from ledgerbench_adapter.suite.terms import Term, uses_bare
from ledgerbench_adapter.suite.topics import Topic
from ledgerbench_adapter.suite.wording import Ask, reads_badly, word

if TYPE_CHECKING:
    from ledgerbench_adapter.gold import GoldSource

_REWORDINGS = 3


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


@dataclass
class Planning:
    """What the planners of all six traps share."""

    project: Project
    gold: "GoldSource"
    profiler: Profiler
    terms: tuple[Term, ...]
    gaps: list[Gap] = field(default_factory=list)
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
        content = digest(about, start, ask.period.end, *scopes, split, ask.top)
        content += "" if expect == "clarify" else ask.subject.phrases[0]
        return self.item(about, content, ask, expect, **fields)

    def item(
        self, about: str, content: str, ask: Ask, expect: Action, **fields: Any
    ) -> Item | None:
        """Word a question and name it after its content. None where no wording is clean."""
        name = "-".join(re.findall(r"[^\W_]+", about.lower()))
        item_id = f"{name}-{digest(expect, content)[:10]}"
        terms = () if expect == "clarify" else self.terms
        for attempt in range(_REWORDINGS):
            question = word(ask, f"{item_id} {attempt}")
            if not reads_badly(question) and not any(uses_bare(question, term) for term in terms):
                return Item(id=item_id, question=question, expect=expect, **fields)
        return None
