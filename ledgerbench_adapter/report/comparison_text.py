"""A comparison in words: the sentences that the page shares, and the terminal's view."""

from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

from ledgerbench_adapter.formats.comparison import (
    BookDifference,
    Change,
    CommonFailure,
    Comparison,
    Pair,
    Standings,
)
from ledgerbench_adapter.language.phrasing import counted
from ledgerbench_adapter.report.terminal_item import plain
from ledgerbench_adapter.report.text import one_line, percent

FINDINGS = {
    "better": "better, beyond noise",
    "worse": "worse, beyond noise",
    "within_noise": "within noise",
}
_STYLES = {"better": "green", "worse": "red", "within_noise": ""}
_MAX_LISTED = 10


def print_comparison(comparison: Comparison, console: Console) -> None:
    for line in _lines(comparison):
        console.print(line, soft_wrap=True)


def evidence(difference: BookDifference) -> str:
    p_value = difference.adjusted_p_value
    return (
        f"{len(difference.broke):,} broke and {len(difference.fixed):,} fixed, of "
        f"{counted(difference.paired, 'question')}; "
        + ("p < 0.001" if p_value < 0.001 else f"p = {p_value:.3g}")
    )


def left_out(pair: Pair) -> str:
    parts = [
        f"{counted(pair.unshared, 'item')} not the same in both runs" if pair.unshared else "",
        f"{counted(pair.ungraded, 'question')} not graded in both" if pair.ungraded else "",
    ]
    return f"Left out: {'; '.join(filter(None, parts))}." if any(parts) else ""


def detail(entry: Change | CommonFailure) -> str:
    """What went wrong and, where there were repeats, how often."""
    cause = one_line(entry.cause)
    if isinstance(entry, CommonFailure):
        return cause
    if (entry.after.share or 0) > (entry.before.share or 0):
        cause = f"was: {cause}"
    if entry.before.total == entry.after.total == 1:
        return cause
    before, after = (f"{side.count} of {side.total}" for side in (entry.before, entry.after))
    return f"right {before}, then {after}; {cause}"


def _lines(comparison: Comparison) -> Iterator[Text]:
    for run in comparison.runs:
        yield plain(f"{run.label}: {one_line(run.agent, 80)}, {run.started_at:%Y-%m-%d %H:%M}")
        if run.incomplete:
            yield plain(f"  {one_line(run.incomplete, 400)}", "yellow")
    for standings in comparison.leaderboard:
        yield from _standings("Leaderboard", standings)
    for trend in comparison.trends:
        # The pair below says all that a trend of two would.
        for standings in (each for each in trend.books if len(each.rows) > 2):
            yield from _standings(f"Trend of {one_line(trend.agent, 60)}", standings)
    for pair in comparison.pairs:
        yield from _pair(pair)
    if comparison.failed_by_all:
        size = counted(len(comparison.failed_by_all), "question")
        yield plain(f"\nEvery agent fails {size}: review for fairness", "bold")
        yield from _listed("", comparison.failed_by_all)


def _standings(title: str, standings: Standings) -> Iterator[Text]:
    size = counted(standings.questions, "shared question")
    yield plain(f"\n{title}, {standings.book} book: business-correct on {size}", "bold")
    for row in standings.rows:
        score = row.business_correct
        interval = "-".join(map(percent, score.interval or ()))
        yield Text.assemble(
            f"  {percent(score.share):>6}  ", (f"{interval:<13}", "dim"), plain(row.run)
        )


def _pair(pair: Pair) -> Iterator[Text]:
    yield plain(f"\nFrom {pair.before} to {pair.after}", "bold")
    for difference in pair.profile_differences:
        yield plain(f"  Profile differs in {one_line(difference, 400)}", "yellow")
    if note := left_out(pair):
        yield plain(f"  {note}", "yellow")
    for name, book in pair.books.items():
        shares = f"{percent(book.before.share)} to {percent(book.after.share)}"
        yield plain(
            f"  {name.capitalize()} book: {shares}, {FINDINGS[book.finding]} ({evidence(book)})",
            _STYLES[book.finding],
        )
        yield from _listed("  broke  ", book.broke)
        yield from _listed("  fixed  ", book.fixed)


def _listed(prefix: str, entries: Sequence[Change | CommonFailure]) -> Iterator[Text]:
    for entry in entries[:_MAX_LISTED]:
        yield plain(f"  {prefix}{one_line(entry.item_id)}: {detail(entry)}")
    if len(entries) > _MAX_LISTED:
        yield plain(f"  {prefix}and {len(entries) - _MAX_LISTED:,} more, on the page", "dim")
