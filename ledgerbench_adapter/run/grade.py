"""Step 4: grade each reply, once. Verdicts follow from what the run folder holds, and no more."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timezone
from functools import partial
from pathlib import Path

from ledgerbench_adapter.errors import UnreachableError
from ledgerbench_adapter.formats.files import read_rulings
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.run import RunInfo
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import AxisVerdict, Verdict
from ledgerbench_adapter.grading.grade import grade_trace
from ledgerbench_adapter.messages import read_again
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.run.folder import RunFolder
from ledgerbench_adapter.run.follow_up import follow_up_item
from ledgerbench_adapter.run.judging import ask_judge, with_judgements
from ledgerbench_adapter.run.moved_data import held_still
from ledgerbench_adapter.run.prepare import Exam
from ledgerbench_adapter.run.record import Evidence, RunRecord, Stop, counted_traces
from ledgerbench_adapter.run.rulings import with_rulings

_UNDECIDED = AxisVerdict(
    status="unknown",
    reason="The data changed during the run, and this answer may have been right when it was "
    "given. Ask about a closed period, or run while nothing is loading.",
)


def grade_replies(exam: Exam, evidence: Evidence) -> RunRecord:
    """By the rules, then any judge, then any rulings. Stores the verdicts, and how it ended."""
    record, stop = _graded(exam.info, evidence), evidence.stop or _outage_in(evidence.traces)
    if exam.judge:
        known, keep = exam.folder.read_judge_replies(), exam.folder.append_judge_reply
        with closing(exam.judge):
            try:
                if evidence.stop is None:
                    ask_judge(record, exam.judge, known, keep, exam.settings.concurrency)
            except UnreachableError as error:
                stop = Stop("incomplete", str(error))
        record = with_judgements(record, known)
    ending = {
        "status": stop.status if stop else "complete",
        "stop_reason": exam.redactor.text(stop.reason) if stop else None,
        "finished_at": datetime.now(timezone.utc),
        "warehouse_queries": exam.info.warehouse_queries + exam.workspace.warehouse.query_count,
    }
    record = with_rulings(replace(record, info=exam.info.model_copy(update=ending)), exam.rulings)
    exam.folder.write_verdicts(record.verdicts)
    exam.folder.write_info(record.info)
    return record


def _graded(info: RunInfo, evidence: Evidence) -> RunRecord:
    project, items, gold, traces = evidence.project, evidence.items, evidence.gold, evidence.traces
    graded = items
    if info.tolerance is not None:
        graded = {
            i: each.model_copy(update={"tolerance": info.tolerance}) for i, each in items.items()
        }
    verdicts = tuple(verdict_of(project, graded[each.item_id], gold, each) for each in traces)
    return RunRecord(info, project, items, gold, traces, verdicts)


def verdict_of(project: Project, item: Item, gold: dict[str, Gold], trace: Trace) -> Verdict:
    verdict = _beside_gold(partial(grade_trace, project, item), gold.get(item.id), trace)
    others = (grade_trace(project, e, gold.get(e.id), trace) for e in item.for_each_gold()[1:])
    # The gold that suits the reply best, and of equals the first.
    verdict = max([verdict, *others], key=_merit).model_copy(update={"item_id": item.id})
    if trace.follow_up is None:
        return verdict
    second = verdict_of(project, follow_up_item(item, project), gold, trace.follow_up)
    return verdict.model_copy(update={"follow_up": second})


def _merit(verdict: Verdict) -> tuple[bool, bool, bool]:
    is_accused = verdict.axes["definitional"].status == "fail"
    return verdict.business_correct, _reconciles(verdict), not is_accused


def _beside_gold(
    grade: Callable[[Gold | None, Trace], Verdict], gold: Gold | None, trace: Trace
) -> Verdict:
    """If data moved, a query is held against the gold beside it, a stated value against any."""
    if gold is None or trace.response is None or not trace.moved_gold:
        return grade(gold, trace)
    golds = [gold.model_copy(update={"result": each}) for each in reversed(trace.moved_gold)]
    newest = golds[0]
    verdict = grade(newest, trace)
    if verdict.business_correct:
        return verdict
    # The query and the stated value may be of different moments, so each is graded alone.
    if trace.execution:
        unstated = trace.response.model_copy(update={"value": None})
        verdict = grade(newest, trace.model_copy(update={"response": unstated}))
        if not _reconciles(verdict):
            return verdict if held_still(trace.moved_gold) else _undecided(verdict)
        if not trace.response.value:
            return verdict
    stated = trace.model_copy(update={"execution": None})
    right = next(filter(_reconciles, (grade(each, stated) for each in golds)), None)
    if right is None:
        return _undecided(verdict)
    return verdict if trace.execution else right


def _reconciles(verdict: Verdict) -> bool:
    return verdict.axes["definitional"].status == "pass"


def _undecided(verdict: Verdict) -> Verdict:
    axes = verdict.axes | {"definitional": _UNDECIDED}
    return verdict.model_copy(update={"axes": axes, "business_correct": False})


def _outage_in(traces: tuple[Trace, ...]) -> Stop | None:
    parts = (part for trace in traces for part in (trace, trace.follow_up) if part)
    errors = [part.error for part in parts if part.outcome == "transport_error"]
    return Stop("incomplete", f"the first failure was: {errors[0]}") if errors else None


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
    project, gold = folder.read_project(), folder.read_gold()
    traces = tuple(read_again(project, items[e.item_id], gold.get(e.item_id), e) for e in traces)
    evidence = Evidence(project, items, gold, traces)
    record = with_judgements(_graded(info, evidence), folder.read_judge_replies())
    reviews = Path(info.reviews_file or "")
    return with_rulings(record, read_rulings(reviews) if os.path.isfile(reviews) else info.rulings)
