"""The second turn: after a good clarifying question, the agent is told one reading."""

from ledgerbench_adapter.english.dates import find_periods
from ledgerbench_adapter.english.words import stems
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.project.model import Project

_PLAIN_WORDS = frozenset(
    stems("what was were is are our the how much many did do we have there in for during total")
)


def follow_up_item(item: Item, project: Project) -> Item:
    """The answerable question that `item` becomes. It has no gold where none can be known."""
    reading = (item.follow_up and item.follow_up.metric) or next(iter(item.readings), None)
    metric = project.metrics.get(reading or "")
    spoken = (metric.label or metric.name.replace("_", " ")) if metric else reading
    told = f'By "{item.term}" I mean: {spoken}.' if spoken else "Take the most usual meaning."
    recipe = item.follow_up or (_plain_recipe(item, metric.name, project) if metric else None)
    changes = {"id": f"{item.id}/follow-up", "expect": "answer", "gold": recipe}
    return item.model_copy(update=changes | {"question": f"{item.question}\n\n{told}"})


def _plain_recipe(item: Item, metric: str, project: Project) -> Recipe | None:
    """Only for "What was TERM in PERIOD?": any other word could be a filter."""
    periods = find_periods(item.question)
    if len(periods) != 1 or periods[0].kind != "span" or project.metrics[metric].per:
        return None
    rest = item.question[: periods[0].start] + item.question[periods[0].end :]
    calendar = project.conventions.calendar
    # A period that leaves out its year reads differently under these two.
    spans = {span for year in (1990, 1991) for span in periods[0].readings(year, calendar)}
    if len(spans) != 1 or not set(stems(rest)) <= _PLAIN_WORDS | set(stems(item.term or "")):
        return None
    (span,) = spans
    return Recipe(metric=metric, start=span.start, end=span.end)
