"""Step 4: grade each reply, once. A pure function of what the run folder holds."""

from functools import partial

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.run import RunInfo
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import Verdict
from ledgerbench_adapter.grading.grade import grade_trace
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.run.follow_up import follow_up_item
from ledgerbench_adapter.run.moved_data import grade_beside_gold
from ledgerbench_adapter.run.record import Evidence, RunRecord


def score(info: RunInfo, evidence: Evidence) -> RunRecord:
    project, items, gold, traces = evidence.project, evidence.items, evidence.gold, evidence.traces
    graded = items
    if info.tolerance is not None:
        graded = {
            i: each.model_copy(update={"tolerance": info.tolerance}) for i, each in items.items()
        }
    verdicts = tuple(verdict_of(project, graded[each.item_id], gold, each) for each in traces)
    return RunRecord(info, project, items, gold, traces, verdicts)


def verdict_of(project: Project, item: Item, gold: dict[str, Gold], trace: Trace) -> Verdict:
    verdict = grade_beside_gold(partial(grade_trace, project, item), gold.get(item.id), trace)
    if trace.follow_up is None:
        return verdict
    second = verdict_of(project, follow_up_item(item, project), gold, trace.follow_up)
    return verdict.model_copy(update={"follow_up": second})
