"""Grade a run's traces: a pure function of what its folder holds."""

from collections.abc import Iterable

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.run import RunInfo
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import Verdict
from ledgerbench_adapter.grading.grade import grade_trace
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.runner.drafts import Drafts
from ledgerbench_adapter.runner.follow_up import follow_up_item
from ledgerbench_adapter.runner.record import RunRecord


def score(
    info: RunInfo,
    project: Project,
    items: dict[str, Item],
    gold: dict[str, Gold],
    attempts: Iterable[Trace],
    drafts: Drafts | None = None,
) -> RunRecord:
    traces = counted_traces(items, attempts)
    graded = items
    if info.tolerance is not None:
        drafts = None
        graded = {
            i: each.model_copy(update={"tolerance": info.tolerance}) for i, each in items.items()
        }
    verdicts = tuple(_verdict(project, graded[each.item_id], gold, each, drafts) for each in traces)
    return RunRecord(info, project, items, gold, traces, verdicts)


def counted_traces(items: dict[str, Item], attempts: Iterable[Trace]) -> tuple[Trace, ...]:
    """The last attempt at each question, in suite order."""
    order = {item_id: place for place, item_id in enumerate(items)}
    latest = {(order[t.item_id], t.book, t.repeat): t for t in attempts if t.item_id in order}
    return tuple(latest[key] for key in sorted(latest))


def _verdict(
    project: Project, item: Item, gold: dict[str, Gold], trace: Trace, drafts: Drafts | None = None
) -> Verdict:
    known = drafts.standing(trace, project, gold.get(item.id)) if drafts else None
    verdict = grade_trace(project, item, gold.get(item.id), trace, known)
    if trace.follow_up is None:
        return verdict
    second = _verdict(project, follow_up_item(item, project), gold, trace.follow_up)
    return verdict.model_copy(update={"follow_up": second})
