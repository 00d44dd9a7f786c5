"""Questions on one metric, each set to catch one mistake."""

from collections.abc import Iterator
from datetime import date
from functools import partial

from dateutil.relativedelta import relativedelta

from ledgerbench_adapter.formats.suite import Recipe, Trap
from ledgerbench_adapter.mistakes import Asking, Mistakes, family_of, kind_of
from ledgerbench_adapter.mistakes.kind import PeriodKind
from ledgerbench_adapter.project.dimensions import measures_of
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.suite.choice import pick
from ledgerbench_adapter.suite.slots import Candidate, Planning, Slot, catches
from ledgerbench_adapter.suite.topics import FORMS, SHAPES, Topic, holds_own_currency, recipe_of
from ledgerbench_adapter.suite.wording import Ask


def plan_mistakes(planning: Planning, metric: Metric) -> list[Slot]:
    """One slot for each declared mistake, and one for each inferred kind of mistake."""
    families: dict[str, Trap] = {}
    for name, trap in Mistakes(planning.gold, _probe(planning, metric)).traps.items():
        families.setdefault(family_of(name), trap)
    topic, slots = planning.topic(metric), []
    shapes = SHAPES
    for family, trap in families.items():
        asking = kind_of(family).asking
        if not (asking and (kinds := _period_kinds(topic, asking))):
            continue
        asked = partial(_candidates, planning, metric, family, trap)
        asks = topic.asks(f"{metric.name} {family}", asking.forms or FORMS, kinds)
        slots.append(Slot(metric.name, trap, asking.wanted, asked(asks), family, asking.patience))
        # The first mistake that suits any form also lends itself to a ranking and to a share.
        if not asking.forms and trap != "period":
            slots += [Slot(metric.name, trap, 1, asked(topic.shaped(e, kinds))) for e in shapes]
            shapes = ()
    return slots


def _candidates(
    planning: Planning, metric: Metric, family: str, trap: Trap, asks: Iterator[Ask]
) -> Iterator[Candidate | None]:
    for ask in asks:
        recipe = recipe_of(metric, ask)
        mistakes = Mistakes(planning.gold, recipe)
        offered = mistakes.traps
        names = [name for name in offered if family_of(name) == family and offered[name] == trap]
        mistake = pick(names, recipe.model_dump_json(exclude_defaults=True)) if names else None
        item = planning.answerable(metric.name, ask, recipe, trap, mistake) if mistake else None
        prove = partial(catches, mistakes, str(mistake))
        yield Candidate(item, prove) if item else None


def _probe(planning: Planning, metric: Metric) -> Recipe:
    """A recipe to which every mistake of the metric applies. It is never run."""
    start = date(2001, planning.project.conventions.fiscal_year_start_month, 1)
    axes = (
        planning.topic(metric).required_axes if holds_own_currency(planning.project, metric) else []
    )
    is_dated = all(each.time_dimension for each in measures_of(planning.project, metric))
    return Recipe(
        metric=metric.name,
        start=start if is_dated else None,
        end=start + relativedelta(years=1, days=-1) if is_dated else None,
        where=tuple(axis.slice_on("any", planning.project.dialect).where for axis in axes),
    )


def _period_kinds(topic: Topic, asking: Asking) -> list[PeriodKind]:
    suited = topic.subject.period_kinds
    return [kind for kind in suited if kind in (asking.periods or suited)]
