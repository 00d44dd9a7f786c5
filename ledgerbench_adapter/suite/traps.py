"""Questions on one metric, each set to catch one mistake."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial

from dateutil.relativedelta import relativedelta

from ledgerbench_adapter.formats.suite import Recipe, Trap
from ledgerbench_adapter.gold.half_repairs import kind_of
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.suite.choice import pick
from ledgerbench_adapter.suite.currencies import holds_own_currency
from ledgerbench_adapter.suite.periods import PeriodKind
from ledgerbench_adapter.suite.proof import catches
from ledgerbench_adapter.suite.slots import Candidate, Planning, Slot
from ledgerbench_adapter.suite.topics import FORMS, Form, Topic, recipe_of


@dataclass(frozen=True)
class _Setting:
    """How to ask, so that a kind of mistake is tempting and shows."""

    wanted: int = 1
    forms: tuple[Form, ...] = FORMS
    periods: tuple[PeriodKind, ...] | None = None
    patience: int = 6


_LONG: tuple[PeriodKind, ...] = ("quarter", "year", "fiscal year")
_SETTINGS = {
    "filter_dropped": _Setting(2, patience=12),
    "condition_dropped": _Setting(2),
    "wrong_offset": _Setting(2),
    "window_ignored": _Setting(2),
    "declared": _Setting(3, patience=10),
    "currencies_added": _Setting(2, ("whole", "whole", "slice")),
    "float_sum": _Setting(3, ("whole", "grouped"), _LONG, patience=2),
    "input_forgotten": _Setting(2),
    "snapshots_summed": _Setting(3),
    "not_distinct": _Setting(2),
    "restarted": _Setting(3, periods=("month", *_LONG)),
    "window_off_by_one": _Setting(2),
    "calendar_year": _Setting(1, periods=("fiscal year", "fiscal quarter")),
}
# Ignoring a slice is no trap, and a fan-out is only tempting where `joins` asks for the join.
_NOT_SET_HERE = ("slice_ignored", "fan_out")


def plan_traps(planning: Planning, metric: Metric) -> list[Slot]:
    """One slot for each declared mistake, and one for each inferred kind of mistake."""
    families: dict[str, Trap] = {}
    for name, trap in planning.gold.mistake_names(_probe(planning, metric)):
        kind = kind_of(name)
        if kind not in _NOT_SET_HERE:
            families.setdefault(name if kind == "declared" else kind, trap)
    return [
        Slot(
            metric.name,
            trap,
            setting.wanted,
            _candidates(planning, metric, family, trap, setting),
            family,
            setting.patience,
        )
        for family, trap in families.items()
        for setting in [_SETTINGS.get(kind_of(family), _Setting())]
        if _period_kinds(planning.topic(metric), setting)
    ]


def _candidates(
    planning: Planning, metric: Metric, family: str, trap: Trap, setting: _Setting
) -> Iterator[Candidate | None]:
    topic = planning.topic(metric)
    kinds = _period_kinds(topic, setting)
    for ask in topic.asks(f"{metric.name} {family}", setting.forms, kinds):
        recipe = recipe_of(metric, ask)
        offered = planning.gold.mistake_names(recipe)
        names = [name for name, _ in offered if family in (name, kind_of(name))]
        mistake = pick(names, recipe.model_dump_json(exclude_defaults=True)) if names else None
        item = planning.answerable(metric.name, ask, recipe, trap, mistake) if mistake else None
        prove = partial(catches, planning.gold, planning.project, recipe, str(mistake))
        yield Candidate(item, prove) if item else None


def _probe(planning: Planning, metric: Metric) -> Recipe:
    """A recipe to which every mistake of the metric applies. It is never run."""
    start = date(2001, planning.project.conventions.fiscal_year_start_month, 1)
    axes = (
        planning.topic(metric).required_axes if holds_own_currency(planning.project, metric) else []
    )
    return Recipe(
        metric=metric.name,
        start=start,
        end=start + relativedelta(years=1, days=-1),
        where=tuple(axis.slice_on("any", planning.project.dialect).where for axis in axes),
    )


def _period_kinds(topic: Topic, setting: _Setting) -> list[PeriodKind]:
    suited = topic.subject.period_kinds
    return [kind for kind in suited if kind in (setting.periods or suited)]
