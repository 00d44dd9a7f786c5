"""Whether a run meets its thresholds. What was not measured never passes."""

from ledgerbench_adapter.formats.summary import GateCheck, GateResult, Score, Summary
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.language.phrasing import counted
from ledgerbench_adapter.report.baseline import check_baseline
from ledgerbench_adapter.report.text import percent, score_label
from ledgerbench_adapter.report.thresholds import Thresholds
from ledgerbench_adapter.runner.record import RunRecord

_STOPS = {"over_budget": "it stopped at its budget", "interrupted": "it was interrupted"}


def check_gate(run: RunRecord, summary: Summary, thresholds: Thresholds) -> GateResult:
    """Hold every book to every threshold, and to the run's baseline."""
    if not thresholds.minimums and run.info.baseline is None:
        return GateResult(status="not_set")
    checks = [_check_complete(run, summary)] + [
        _check_weighted(book, scored.weighted, minimum)
        if name == "weighted"
        else _check_score(book, name, scored.scores[name], minimum)
        for book, scored in summary.books.items()
        for name, minimum in thresholds.minimums
    ]
    checks += check_baseline(run)
    passed = all(check.passed for check in checks)
    return GateResult(status="passed" if passed else "failed", checks=tuple(checks))


def why_incomplete(run: RunRecord, summary: Summary) -> str | None:
    """One sentence on what the run lacks, or None where it lacks nothing."""
    if summary.complete:
        return None
    lost = sum(book.transport_errors for book in summary.books.values())
    unreached = sum(book.unreached for book in summary.books.values())
    parts = [
        f"{counted(lost, 'question')} could not reach the agent" if lost else "",
        f"{counted(unreached, 'question')} never asked" if unreached else "",
        (run.info.stop_reason or _STOPS.get(run.info.status, "")).rstrip(". "),
    ]
    return f"The run is incomplete: {'; '.join(filter(None, parts)) or 'it did not finish'}."


def _check_complete(run: RunRecord, summary: Summary) -> GateCheck:
    problem = why_incomplete(run, summary)
    if not any(book.graded for book in summary.books.values()):
        problem = f"Nothing was graded. {problem or ''}".strip()
    reason = problem or "Every question was graded."
    return GateCheck(name="complete", passed=problem is None, reason=reason)


def _check_score(book: Book, name: str, score: Score, minimum: float) -> GateCheck:
    subject, needed = f"{book.capitalize()} book: {score_label(name)}", f"{minimum * 100:.10g}%"
    if score.share is None or score.unknown == score.total:
        passed = False
        why = "every verdict on it is unknown" if score.total else "nothing measured it"
        reason = f"{subject} must reach {needed}, but {why}."
    else:
        passed = score.share >= minimum
        reason = (
            f"{subject} is {percent(score.share)} ({score.count:,} of {score.total:,}), "
            f"{'which meets' if passed else 'below'} {needed}."
        )
    return GateCheck(
        name=name, book=book, passed=passed, reason=reason, threshold=minimum, share=score.share
    )


def _check_weighted(book: Book, share: float | None, minimum: float) -> GateCheck:
    passed = share is not None and share >= minimum
    found = (
        percent(share) if share is not None else "missing, since nothing measured one of its axes"
    )
    reason = (
        f"{book.capitalize()} book: the weighted score must reach {minimum * 100:.10g}%, "
        f"and is {found}."
    )
    return GateCheck(
        name="weighted", book=book, passed=passed, reason=reason, threshold=minimum, share=share
    )
