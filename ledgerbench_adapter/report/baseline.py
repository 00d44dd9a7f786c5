"""The part of the gate that holds a run against an earlier one."""

from collections.abc import Iterator
from pathlib import Path

from ledgerbench_adapter.english.phrasing import counted
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.comparison import BookDifference
from ledgerbench_adapter.formats.summary import GateCheck
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.report.attempts import metric_of
from ledgerbench_adapter.report.pairing import Entrant, compare_pairs, graded_by_all
from ledgerbench_adapter.report.text import percent
from ledgerbench_adapter.run.loading import load_record
from ledgerbench_adapter.run.record import RunRecord

_FEWEST_IN_A_COLLAPSE = 3


def check_baseline(run: RunRecord) -> list[GateCheck]:
    """Each book fails on a fall beyond noise, on a collapse, or where it could not be compared."""
    if run.info.baseline is None:
        return []
    later = Entrant("this run", run)
    try:
        earlier = Entrant("the baseline", load_record(Path(run.info.baseline)))
        (pair,) = compare_pairs([(earlier, later)])
    except InputError as error:
        return [GateCheck(name="baseline", passed=False, reason=f"No comparison: {error}")]
    return [
        _check_book(book, pair.books.get(book), list(_collapses(earlier, later, book)))
        for book in run.info.profile.books
    ]


def _collapses(earlier: Entrant, later: Entrant, book: Book) -> Iterator[str]:
    """The suite, and each metric, of which nothing that was right still is.

    A metric seldom has questions enough for its fall to be beyond noise.
    """
    still_right: dict[str, list[bool]] = {}
    for item in graded_by_all([earlier, later]).get(book, []):
        if any(each.correct for each in earlier.graded(item, book)):
            is_right = any(each.correct for each in later.graded(item, book))
            still_right.setdefault("the suite", []).append(is_right)
            if metric := metric_of(item):
                still_right.setdefault(f"the metric {metric}", []).append(is_right)
    for scope, marks in still_right.items():
        if len(marks) >= _FEWEST_IN_A_COLLAPSE and not any(marks):
            yield f"All {len(marks):,} questions of {scope} that were right are now wrong."


def _check_book(book: Book, difference: BookDifference | None, collapses: list[str]) -> GateCheck:
    subject = f"{book.capitalize()} book"
    if difference is None:
        reason = f"{subject}: no question was graded both here and in the baseline."
        return GateCheck(name="baseline", book=book, passed=False, reason=reason)
    finding = {
        "worse": "a regression beyond noise",
        "better": "an improvement beyond noise",
        "within_noise": "within noise",
    }[difference.finding]
    shared = counted(difference.paired, "shared question")
    reason = (
        f"{subject}: {percent(difference.before.share)} in the baseline and "
        f"{percent(difference.after.share)} now, on {shared} "
        f"({len(difference.broke):,} broke, {len(difference.fixed):,} fixed): {finding} "
        f"(p = {difference.adjusted_p_value:.2g})."
    )
    reason = " ".join([*collapses, reason])
    passed = difference.finding != "worse" and not collapses
    return GateCheck(
        name="baseline", book=book, passed=passed, reason=reason, share=difference.after.share
    )
