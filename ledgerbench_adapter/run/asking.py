"""Step 2: ask the questions that have no reply yet."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.run.brakes import Brakes, Stop
from ledgerbench_adapter.run.examiner import Examiner, wants_follow_up
from ledgerbench_adapter.run.execution import Executor
from ledgerbench_adapter.run.moved_data import Retaker
from ledgerbench_adapter.run.plan import Question
from ledgerbench_adapter.run.preparing import Exam
from ledgerbench_adapter.run.progress import Progress
from ledgerbench_adapter.run.record import counted_traces
from ledgerbench_adapter.run.scoring import verdict_of
from ledgerbench_adapter.warehouse.base import Warehouse

_log = logging.getLogger("ledgerbench_adapter")


@dataclass(frozen=True)
class Replies:
    traces: tuple[Trace, ...]
    """The attempts that count, in suite order."""
    stop: Stop | None
    """Why the asking ended early."""


def ask(
    exam: Exam, warehouse: Warehouse, record: Callable[[Trace], None], progress: Progress
) -> Replies:
    """`record` gets each trace as it arrives."""
    attempts = list(exam.earlier)
    latest = {(trace.item_id, trace.book, trace.repeat): trace for trace in attempts}
    planned = exam.plan.questions()
    due = [q for q in planned if _is_due(exam, q, latest.get((q.item.id, q.book, q.repeat)))]
    head_start = len(planned) - len(due) - len(attempts)

    if not due:
        _log.warning("Nothing was asked: every question of this run already has its reply.")

    def keep(trace: Trace) -> None:
        grade = partial(verdict_of, exam.project, exam.items[trace.item_id], exam.gold)
        trace = exam.redactor.trace(trace, grade, run_again)
        record(trace)
        attempts.append(trace)
        progress("Asking", head_start + len(attempts), len(planned))

    progress("Asking", head_start + len(attempts), len(planned))
    brakes, executor = Brakes(exam.plan, exam.earlier), Executor(exam.project, warehouse)
    run_again = partial(executor.execute, timeout_s=exam.plan.budget.timeout_s)
    retaker = Retaker(exam.project, exam.gold, warehouse)
    examiner = Examiner(
        exam.project, exam.plan, exam.agent, exam.requests, executor, brakes, retaker
    )
    examiner.ask_all(due, keep)
    return Replies(counted_traces(exam.items, attempts), brakes.stop)


def _is_due(exam: Exam, question: Question, trace: Trace | None) -> bool:
    if trace is None or trace.outcome in ("transport_error", "missing"):
        return True
    if trace.follow_up:
        return trace.follow_up.outcome == "transport_error"
    return wants_follow_up(exam.plan, exam.project, question, trace)
