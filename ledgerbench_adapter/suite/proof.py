"""A question is kept only once the warehouse has shown that it is sound."""

from decimal import Decimal
from itertools import pairwise
from typing import TYPE_CHECKING

from ledgerbench_adapter.english.numbers import to_decimal
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.grading.reconcile import reconciles
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.project.model import Project

if TYPE_CHECKING:
    from ledgerbench_adapter.gold import GoldSource

# Values closer than this could swap places through rounding.
_NEAR_TIE = Decimal("0.0001")


def sound_gold(source: "GoldSource", recipe: Recipe) -> Gold | None:
    """The recipe's gold, unless it is NULL, zero, empty, a single group, or tied at the top."""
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
    enough_rows = len(rows) >= (2 if recipe.group_by else 1)
    return gold if enough_rows and len(values) == len(rows) and any(values) else None


def changes_answer(source: "GoldSource", recipe: Recipe, gold: Gold, mistake: str) -> bool:
    result = source.attempt(Mistakes(source, recipe).named(mistake)).result
    return result is not None and not reconciles(result, gold, None)


def catches(source: "GoldSource", project: Project, recipe: Recipe, mistake: str) -> bool:
    """Whether gold is sound, and is missed by the mistake and by each half-repair of it."""
    gold = sound_gold(source, recipe)
    if gold is None or not changes_answer(source, recipe, gold, mistake):
        return False
    halves = Mistakes(source, recipe).half_repairs(mistake)
    results = (source.attempt(half).result for half in halves)
    return not any(result and reconciles(result, gold, None) for result in results)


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
