"""Labels and notes for the figures that stand apart from the scores and the gate."""

from ledgerbench_adapter.english.phrasing import counted
from ledgerbench_adapter.formats.summary import BookSummary, Score, Summary


def repeat_scores(book: BookSummary) -> list[tuple[str, Score]]:
    if book.repeats is None:
        return []
    k = book.repeats.k
    return [
        (f"mean of {k} repeats", book.repeats.mean),
        (f"pass@{k}", book.repeats.pass_at_k),
        (f"pass^{k}", book.repeats.pass_every_time),
    ]


def follow_up_scores(book: BookSummary) -> list[tuple[str, Score]]:
    return [("right after follow-up", book.follow_ups.business_correct)] if book.follow_ups else []


def repeat_notes(summary: Summary) -> list[str]:
    count = sum(book.repeats.left_out for book in summary.books.values() if book.repeats)
    note = f"The repeat figures leave out {counted(count, 'question')} with an ungraded repeat."
    return [note] if count else []


def follow_up_notes(summary: Summary) -> list[str]:
    books = [book.follow_ups for book in summary.books.values() if book.follow_ups]
    counts = [
        (sum(book.no_gold for book in books), "had no gold"),
        (sum(book.transport_errors for book in books), "could not reach the agent"),
    ]
    return [f"Not scored: {counted(n, 'follow-up')} that {why}." for n, why in counts if n]


def tolerance_notes(summary: Summary) -> list[str]:
    if summary.tolerance is None:
        return []
    return [f"Graded with a tolerance of {summary.tolerance:g} in place of each question's own."]


def resume_notes(summary: Summary) -> list[str]:
    # A budget covers a run's earlier attempts too, so the same one would stop it again at once.
    budget = " and a larger budget" if summary.status == "over_budget" else ""
    return [] if summary.complete else [f"Continue the run with --resume{budget}."]


def warehouse_queries(summary: Summary) -> str:
    return counted(summary.warehouse_queries, "warehouse query", "warehouse queries")
