"""Open a run from its folder alone, with no project, warehouse or agent."""

from pathlib import Path

from ledgerbench_adapter.run.folder import RunFolder
from ledgerbench_adapter.run.judging import with_judgements
from ledgerbench_adapter.run.record import Evidence, RunRecord, counted_traces
from ledgerbench_adapter.run.scoring import score


def load_record(path: Path) -> RunRecord:
    """With the verdicts as stored. A run killed while grading has none, so it is graded now."""
    folder = RunFolder(path)
    folder.require_record()
    info, items = folder.read_info(), folder.read_items()
    traces, verdicts = counted_traces(items, folder.read_traces()), folder.read_verdicts()
    asked, graded = ([(e.item_id, e.book, e.repeat) for e in each] for each in (traces, verdicts))
    if info.status == "running" or asked != graded:
        return regraded_record(path, info.tolerance)
    return RunRecord(
        info, folder.read_project(), items, folder.read_gold(), traces, tuple(verdicts)
    )


def regraded_record(path: Path, tolerance: float | None) -> RunRecord:
    """Graded afresh by this release. `tolerance` replaces every item's own."""
    folder = RunFolder(path)
    folder.require_record()
    info = folder.read_info().model_copy(update={"tolerance": tolerance})
    items = folder.read_items()
    traces = counted_traces(items, folder.read_traces())
    evidence = Evidence(folder.read_project(), items, folder.read_gold(), traces)
    return with_judgements(score(info, evidence), folder.read_judge_replies())
