"""Questions from dbt's saved queries, which are what a team already asks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from sqlglot import exp

from ledgerbench_adapter.gold import filters
from ledgerbench_adapter.gold.definitions import METRIC_TIME
from ledgerbench_adapter.gold.templates import plain_name
from ledgerbench_adapter.mistakes import Mistakes, family_of, kind_of
from ledgerbench_adapter.project.artifacts import Node
from ledgerbench_adapter.project.dimensions import filter_dimensions
from ledgerbench_adapter.project.expressions import parse_expression
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.suite.coverage import Gap
from ledgerbench_adapter.suite.slots import Candidate, Planning, Slot, catches
from ledgerbench_adapter.suite.topics import Topic, recipe_of
from ledgerbench_adapter.suite.traps.controls import has_sound_gold
from ledgerbench_adapter.suite.traps.mistakes import plan_mistakes
from ledgerbench_adapter.suite.wording import Ask, Slice


def plan_saved(planning: Planning, metric: Metric) -> list[Slot]:
    """A question for each grouping, set to catch a mistake in the metric where it has one."""
    saved = planning.gold.definitions.saved_queries
    queries = {name: query for name, query in saved.items() if metric.name in query["metrics"]}
    tempting = (
        slot
        for slot in (plan_mistakes(planning, metric) if queries else ())
        if slot.trap != "period" and slot.mistake and not kind_of(slot.mistake).is_slight
    )
    like = next(tempting, Slot(metric.name, "control", 1, iter(())))
    return [
        replace(like, wanted=1, candidates=_candidates(planning, metric, like, name, query, group))
        for name, query in queries.items()
        for group in query.get("group_by") or [""]
    ]


def _candidates(
    planning: Planning, metric: Metric, like: Slot, name: str, query: Node, group: str
) -> Iterator[Candidate | None]:
    topic, source = planning.topic(metric), planning.gold
    conditions = [
        condition
        for each in (query.get("where") or {}).get("where_filters") or ()
        for condition in filters.conjuncts(each["where_sql_template"], topic.project.dialect)
    ]
    slices = [found for each in conditions if (found := _slice(topic, each))]
    asks = _asks(topic, f"{metric.name} {name}", plain_name(group))
    if asks is None or len(slices) < len(conditions):
        part = f"grouping by {plain_name(group)}" if asks is None else "filter"
        reason = f"this saved query's {part} could not be put into words"
        planning.gaps.append(Gap(name, reason, "Ask it in `ledgerbench_questions.yml`."))
        return
    for ask in asks:
        ask = replace(ask, slices=(*ask.slices, *slices))
        recipe = recipe_of(metric, ask)
        mistakes = Mistakes(source, recipe) if like.mistake else None
        offered = mistakes.traps if mistakes else {}
        mistake = next((each for each in offered if family_of(each) == like.mistake), None)
        item = planning.answerable(metric.name, ask, recipe, like.trap, mistake)
        if not item or (group and not ask.split) or (like.mistake and not mistake):
            yield None
        elif mistakes and mistake:
            yield Candidate(item, partial(catches, mistakes, mistake))
        else:
            yield Candidate(item, partial(has_sound_gold, planning, item))


def _asks(topic: Topic, salt: str, group: str) -> Iterator[Ask] | None:
    """Any grain of time is asked for by month: a table of days would be too long to read."""
    if not group:
        return topic.asks(salt, ("whole",))
    if group.partition("__")[0] == METRIC_TIME:
        kinds = [kind for kind in topic.subject.period_kinds if kind in ("quarter", "year")]
        return topic.asks(salt, ("monthly",), kinds)
    axes = [axis for axis in (*topic.free_axes, *topic.required_axes) if axis.name == group]
    return topic.asks(salt, ("grouped", "top"), axes=axes) if axes else None


def _slice(topic: Topic, condition: str) -> Slice | None:
    """None unless it holds one dimension equal to a text, or to true or false."""
    dialect = topic.project.dialect
    tree = parse_expression(filters.replace_calls(condition, lambda _: "x"), dialect)
    tree = tree.eq(True) if isinstance(tree, exp.Column) else tree
    named = list(filter_dimensions(condition))
    axis = next((each for each in topic.free_axes if [each.name] == named), None)
    if not (axis and isinstance(tree, exp.EQ) and tree.left == exp.column("x")):
        return None
    is_sayable = tree.right.is_string or isinstance(tree.right, exp.Boolean)
    return axis.slice_on(tree.right.this, dialect) if is_sayable else None
