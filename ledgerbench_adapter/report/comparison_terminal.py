"""A comparison in the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

from ledgerbench_adapter.english.phrasing import clip, counted
from ledgerbench_adapter.formats.comparison import (
    Change,
    CommonFailure,
    Comparison,
    Pair,
    Standings,
)
from ledgerbench_adapter.report.comparison_text import FINDINGS, detail, evidence, left_out
from ledgerbench_adapter.report.terminal_item import plain
from ledgerbench_adapter.report.text import percent

_STYLES = {"better": "green", "worse": "red", "within_noise": ""}
_MAX_LISTED = 10


def print_comparison(comparison: Comparison, console: Console) -> None:
    for line in _lines(comparison):
        console.print(line, soft_wrap=True)


def _lines(comparison: Comparison) -> Iterator[Text]:
    for run in comparison.runs:
        yield plain(f"{run.label}: {clip(run.agent, 80)}, {run.started_at:%Y-%m-%d %H:%M}")
        if run.incomplete:
            yield plain(f"  {clip(run.incomplete, 400)}", "yellow")
    for standings in comparison.leaderboard:
        yield from _standings("Leaderboard", standings)
    for trend in comparison.trends:
        # The pair below says all that a trend of two would.
        for standings in (each for each in trend.books if len(each.rows) > 2):
            yield from _standings(f"Trend of {clip(trend.agent, 60)}", standings)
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
        yield plain(f"  Profile differs in {clip(difference, 400)}", "yellow")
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
        yield plain(f"  {prefix}{clip(entry.item_id, 200)}: {detail(entry)}")
    if len(entries) > _MAX_LISTED:
        yield plain(f"  {prefix}and {len(entries) - _MAX_LISTED:,} more, on the page", "dim")
