"""Compute a suite's gold."""

from contextlib import suppress

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files import Suite
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.run.follow_up import follow_up_item
from ledgerbench_adapter.run.progress import Progress, silent
from ledgerbench_adapter.workspace import Workspace


def evaluate_gold(
    workspace: Workspace, suite: Suite, progress: Progress = silent
) -> dict[str, Gold]:
    gold = {}
    by_recipe: dict[Recipe, Gold] = {}
    for done, item in enumerate(suite.items):
        progress("Computing gold", done, len(suite.items))
        if item.expect != "answer" or item.gold is None:
            continue
        if item.gold.metric in workspace.unbuilt_metrics:
            raise InputError(
                f"{suite.place_of(item)}: a model behind the metric '{item.gold.metric}' is not "
                "built. Run `dbt build`."
            )
        try:
            found = by_recipe.get(item.gold) or workspace.gold.evaluate(item.gold)
        except InputError as error:
            raise InputError(f"{suite.place_of(item)}: {error}") from error
        gold[item.id] = by_recipe[item.gold] = found
    return gold


def evaluate_follow_ups(workspace: Workspace, suite: Suite) -> dict[str, Gold]:
    gold: dict[str, Gold] = {}
    for item in (each for each in suite.items if each.expect == "clarify"):
        second = follow_up_item(item, workspace.project)
        alone = Suite((second,), {second.id: suite.places.get(item.id, "")})
        # A recipe that we worked out ourselves is no fault of the suite's.
        with suppress(*() if item.follow_up else (InputError,)):
            gold |= evaluate_gold(workspace, alone)
    return gold
