"""One module for each way of setting questions. To add one, list its planner here."""

from collections.abc import Callable, Iterator

from ledgerbench_adapter.formats.suite import Trap
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.suite.slots import Planning, Slot
from ledgerbench_adapter.suite.traps.ambiguity import plan_ambiguity
from ledgerbench_adapter.suite.traps.controls import plan_controls, plan_row_counts
from ledgerbench_adapter.suite.traps.joins import plan_joins
from ledgerbench_adapter.suite.traps.mistakes import plan_mistakes
from ledgerbench_adapter.suite.traps.refusal import plan_refusals
from ledgerbench_adapter.suite.traps.saved import plan_saved

FOR_EACH_METRIC: tuple[Callable[[Planning, Metric], list[Slot]], ...] = (
    plan_saved,
    plan_mistakes,
    plan_joins,
    plan_controls,
)
FOR_THE_PROJECT: dict[Trap, Callable[[Planning], Iterator[Slot]]] = {
    "control": plan_row_counts,
    "ambiguity": plan_ambiguity,
    "refusal": plan_refusals,
}
