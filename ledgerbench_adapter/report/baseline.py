"""The part of the gate that holds a run against an earlier one."""

from pathlib import Path

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.comparison import BookDifference
from ledgerbench_adapter.formats.summary import GateCheck
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.language.phrasing import counted
from ledgerbench_adapter.report.pairing import Entrant, compare_pairs
from ledgerbench_adapter.report.text import percent
from ledgerbench_adapter.runner.loading import load_record
from ledgerbench_adapter.runner.record import RunRecord


def check_baseline(run: RunRecord) -> list[GateCheck]:
    """Each book fails on a fall beyond noise, or where it could not be compared."""
    if run.info.baseline is None:
        return []
    try:
        earlier = Entrant("the baseline", load_record(Path(run.info.baseline)))
        (pair,) = compare_pairs([(earlier, Entrant("this run", run))])
    except InputError as error:
        return [GateCheck(name="baseline", passed=False, reason=f"No comparison: {error}")]
    return [_check_book(book, pair.books.get(book)) for book in run.info.profile.books]


def _check_book(book: Book, difference: BookDifference | None) -> GateCheck:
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
    passed = difference.finding != "worse"
    return GateCheck(
        name="baseline", book=book, passed=passed, reason=reason, share=difference.after.share
    )
