"""Whether a run meets its gate. What was not measured never passes."""

from collections.abc import Iterator, Sequence

from ledgerbench_adapter.english.phrasing import counted, some_of
from ledgerbench_adapter.formats.summary import BookSummary, GateCheck, GateResult, Score, Summary
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.report.attempts import Attempt, attempts_of, group_attempts
from ledgerbench_adapter.report.baseline import check_baseline
from ledgerbench_adapter.report.scores import score_correct
from ledgerbench_adapter.report.text import percent, score_label
from ledgerbench_adapter.report.thresholds import Thresholds, metric_score_name
from ledgerbench_adapter.run.record import RunRecord

_STOPS = {"over_budget": "it stopped at its budget", "interrupted": "it was interrupted"}
# Scores that an agent could keep high by declining, and those that it could by showing no query.
_NEED_ANSWERS = ("grain", "ran_fine", "faithfulness", "ambiguity", "refusal", "weighted")
_NEED_SQL = ("grain", "ran_fine")


def check_gate(run: RunRecord, summary: Summary, stored: GateResult | None = None) -> GateResult:
    """Hold every book to every threshold, to the critical questions and to the run's baseline.

    What a `stored` gate made of the baseline stands, since that run may not be on this machine.
    """
    minimums = Thresholds.parse(run.info.fail_under).for_items(run.items.values())
    if not minimums and run.info.baseline is None:
        return GateResult(status="not_set")
    by_book = group_attempts(attempts_of(run), lambda attempt: attempt.verdict.book)
    checks = [_check_complete(run, summary)]
    for book, scored in summary.books.items():
        checks += _check_book(book, scored, by_book.get(book, []), minimums)
    decided = [check for check in stored.checks if check.name == "baseline"] if stored else []
    checks += decided or check_baseline(run)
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


def _check_book(
    book: Book, scored: BookSummary, attempts: Sequence[Attempt], minimums: dict[str, float]
) -> Iterator[GateCheck]:
    by_metric = group_attempts(attempts, lambda attempt: metric_score_name(attempt.item))
    for name, minimum in minimums.items():
        if name == "weighted":
            check = _check_weighted(book, scored.weighted, minimum)
        else:
            score = scored.scores.get(name) or score_correct(by_metric.get(name, []))
            check = _check_score(book, name, score, minimum)
        if gap := _why_too_few(name, scored):
            reason = f"{check.reason} {gap}"
            check = check.model_copy(update={"passed": False, "reason": reason})
        yield check
    if scored.scores["critical"].total:
        yield _check_critical(book, scored.scores["critical"], attempts)


def _why_too_few(name: str, scored: BookSummary) -> str | None:
    for needing, basis, lack in (
        (_NEED_ANSWERS, scored.scores["answered"], "no answer"),
        (_NEED_SQL, scored.scores["with_sql"], "no SQL"),
    ):
        without = basis.total - basis.count
        if name in needing and without > basis.count:
            return (
                f"It cannot pass while most answerable questions get {lack}: "
                f"{without:,} of {basis.total:,} got none."
            )
    return None


def _check_critical(book: Book, score: Score, attempts: Sequence[Attempt]) -> GateCheck:
    wrong = list(dict.fromkeys(a.item.id for a in attempts if a.item.critical and a.wrong))
    found = "every critical question was right"
    if wrong:
        found = f"a wrong reply to {counted(len(wrong), 'critical question')}: {some_of(wrong)}"
    reason = f"{book.capitalize()} book: {found}."
    return GateCheck(
        name="critical", book=book, passed=not wrong, reason=reason, threshold=1, share=score.share
    )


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
