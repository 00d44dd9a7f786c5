"""A run's summary for the terminal. Everything is printed as `Text`, so nothing is markup."""

from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ledgerbench_adapter.english.phrasing import clip, counted
from ledgerbench_adapter.formats.summary import BookSummary, GateResult, Score, Summary
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.report import figures
from ledgerbench_adapter.report.explain import caveats
from ledgerbench_adapter.report.findings import Findings
from ledgerbench_adapter.report.fixes import CauseGroup
from ledgerbench_adapter.report.terminal_item import plain
from ledgerbench_adapter.report.text import percent, score_label
from ledgerbench_adapter.report.write import REPORT_FILE

_TOP_CAUSES = 3


def print_summary(findings: Findings, folder: Path, console: Console) -> None:
    """Print the gap, the five axes, the largest causes, the gate and the report's path."""
    run, summary = findings.run, findings.summary
    repeats = run.info.profile.repeats
    size = counted(len(run.items), "question") + (f", {repeats} repeats" if repeats > 1 else "")
    size += f", {figures.warehouse_queries(summary)}" if summary.warehouse_queries else ""
    heading = f"{clip(summary.agent, 60)} on {summary.project}: {size}"
    console.print(plain(heading, "bold"), soft_wrap=True)
    console.print()
    console.print(_scores(summary))
    console.print()
    lines = [
        *_causes(findings.cause_groups),
        *_notes(findings),
        *_gate(findings.gate),
        plain(f"Report: {folder / REPORT_FILE}"),
    ]
    for line in lines:
        # A wrapped path can be neither clicked nor copied.
        console.print(line, soft_wrap=True)


def _scores(summary: Summary) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(no_wrap=True)
    for book in summary.books:
        table.add_column(f"{book} book", justify="right", no_wrap=True)
        table.add_column("95% interval", style="dim")
    for name in ("ran_fine", "business_correct", *AXES):
        cells = [cell for book in summary.books.values() for cell in _cells(book.scores[name])]
        label = f"  {name}" if name in AXES else score_label(name)
        table.add_row(label, *cells, style="bold" if name == "business_correct" else "")
    weighted = (percent(book.weighted) for book in summary.books.values())
    table.add_row("  weighted", *(cell for share in weighted for cell in (share, "")))
    apart = [dict(_apart(book, summary)) for book in summary.books.values()]
    for label in dict.fromkeys(label for book in apart for label in book):
        table.add_row(label, *(cell for book in apart for cell in _cells(book.get(label))))
    return table


def _apart(book: BookSummary, summary: Summary) -> list[tuple[str, Score]]:
    any_lost = any(each.transport_errors for each in summary.books.values())
    reliability = [("reliability", book.scores["reliability"])] if any_lost else []
    return [*figures.repeat_scores(book), *reliability, *figures.follow_up_scores(book)]


def _cells(score: Score | None) -> tuple[str, str]:
    if score is None:
        return percent(None), ""
    return percent(score.share), "-".join(map(percent, score.interval or ()))


def _causes(groups: list[CauseGroup]) -> list[Text]:
    if not groups:
        return []
    more = f" ({_TOP_CAUSES} of {len(groups)} causes)" if len(groups) > _TOP_CAUSES else ""
    width = len(f"{len(groups[0].attempts):,}")
    rows = [
        plain(f"  {len(group.attempts):>{width},} wrong  {clip(group.title, 120)}")
        for group in groups[:_TOP_CAUSES]
    ]
    return [plain(f"Fix first{more}", "bold"), *rows, Text()]


def _notes(findings: Findings) -> list[Text]:
    summary = findings.summary
    notes = [
        *(f"{note}." for _, note in caveats(summary)),
        *figures.repeat_notes(summary),
        *figures.follow_up_notes(summary),
        *figures.tolerance_notes(summary),
        findings.incomplete_note,
        *figures.resume_notes(summary),
    ]
    return [plain(note, "yellow") for note in notes if note]


def _gate(gate: GateResult) -> list[Text]:
    if gate.status == "not_set":
        return []
    if gate.status == "passed":
        return [plain("Gate passed.", "bold green")]
    reasons = [plain(f"  {check.reason}") for check in gate.failures]
    return [plain("Gate failed.", "bold red"), *reasons]
