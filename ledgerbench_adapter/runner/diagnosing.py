"""Run the mistakes that might explain a wrong number, so that grading needs no warehouse."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.gold import GoldSource
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import grade_definitional
from ledgerbench_adapter.workspace import Workspace

# Each try is a warehouse query, and pairs grow with the square of the mistakes.
_MAX_PAIRS = 12


def with_mistakes(
    workspace: Workspace, items: dict[str, Item], gold: dict[str, Gold], traces: Iterable[Trace]
) -> dict[str, Gold]:
    """Gold, with mistakes tried for each item that was not plainly answered right."""
    doubtful: dict[str, list[Case]] = defaultdict(list)
    for trace in traces:
        if trace.response and trace.response.action == "answer" and trace.item_id in gold:
            item = items[trace.item_id]
            case = Case(workspace.project, item, trace.response, trace.execution, gold[item.id])
            if _is_unexplained(case) or _has_spare_cells(case, gold[item.id]):
                doubtful[item.id].append(case)
    explained = {
        item_id: _explain(workspace.gold, recipe, gold[item_id], cases)
        for item_id, cases in doubtful.items()
        if (recipe := items[item_id].gold)
    }
    return gold | explained


def _explain(source: GoldSource, recipe: Recipe, gold: Gold, cases: list[Case]) -> Gold:
    tried = tuple(map(source.attempt, source.mistakes(recipe)))
    gold = gold.model_copy(update={"mistakes": tried})
    if any(_is_unexplained(replace(case, gold=gold)) for case in cases):
        pairs = islice(source.mistakes(recipe, pairs=True), _MAX_PAIRS)
        gold = gold.model_copy(update={"mistakes": (*tried, *map(source.attempt, pairs))})
    return gold


def _is_unexplained(case: Case) -> bool:
    verdict = grade_definitional(case)
    return verdict.status == "fail" and verdict.cause is None


def _has_spare_cells(case: Case, gold: Gold) -> bool:
    """A spare column that holds a mistake's value is a rival answer, not context."""
    result = case.execution.result if case.execution else None
    return result is not None and len(result.columns) > len(gold.result.columns)
