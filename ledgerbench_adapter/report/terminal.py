"""A run's summary, one question's verdicts, or a comparison, in the terminal.

Everything is printed as `Text`, so nothing is markup.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import indent

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from ledgerbench_adapter.english.phrasing import clip, counted
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.comparison import (
    Change,
    CommonFailure,
    Comparison,
    Pair,
    Standings,
)
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.summary import BookSummary, GateResult, Score, Summary
from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.report import explain
from ledgerbench_adapter.report.attempts import Attempt, attempts_of, metric_of
from ledgerbench_adapter.report.findings import CauseGroup, Findings
from ledgerbench_adapter.report.remedies import what_to_change
from ledgerbench_adapter.report.text import percent, printable, score_label, shorten
from ledgerbench_adapter.report.write import REPORT_FILE
from ledgerbench_adapter.run.follow_up import follow_up_item
from ledgerbench_adapter.run.record import RunRecord

_TOP_CAUSES = 3
_GAP = " /* a condition is missing here */"
_MAX_CHARACTERS = 10_000
_MAX_ROWS = 10
_MAX_COLUMNS = 8
_STANDINGS = {
    "correct": ("business-correct", "green"),
    "unverified": ("business-correct, with an undecided axis", "yellow"),
    "wrong": ("wrong", "red"),
    "no_gold": ("not scored, for lack of gold", "yellow"),
    "unreached": ("the agent could not be reached", "yellow"),
}
_STYLES = {
    "pass": "green",
    "supported": "green",
    "better": "green",
    "fail": "red",
    "worse": "red",
    "contradicted": "red",
    "unknown": "yellow",
    "not_checkable": "yellow",
}
_MAX_LISTED = 10


def print_summary(findings: Findings, folder: Path, console: Console) -> None:
    """Print the gap, the five axes, the largest causes, the gate and the report's path."""
    run, summary = findings.run, findings.summary
    repeats = run.info.profile.repeats
    size = counted(len(run.items), "question") + (f", {repeats} repeats" if repeats > 1 else "")
    size += f", {explain.warehouse_queries(summary)}" if summary.warehouse_queries else ""
    heading = f"{clip(summary.agent, 60)} on {summary.project}: {size}"
    console.print(_plain(heading, "bold"), soft_wrap=True)
    console.print()
    console.print(_scores(summary))
    console.print()
    lines = [
        *_causes(findings.cause_groups),
        *_notes(findings),
        *_gate(findings.gate),
        _plain(f"Report: {folder / REPORT_FILE}"),
    ]
    for line in lines:
        # A wrapped path can be neither clicked nor copied.
        console.print(line, soft_wrap=True)


def _scores(summary: Summary) -> Grid:
    table = Grid(box=None, pad_edge=False, header_style="dim")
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
    return [*explain.repeat_scores(book), *reliability, *explain.follow_up_scores(book)]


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
        _plain(f"  {len(group.attempts):>{width},} wrong  {clip(group.title, 120)}")
        for group in groups[:_TOP_CAUSES]
    ]
    return [_plain(f"Fix first{more}", "bold"), *rows, Text()]


def _notes(findings: Findings) -> list[Text]:
    summary = findings.summary
    notes = [
        *(f"{note}." for _, note in explain.caveats(summary)),
        *explain.repeat_notes(summary),
        *explain.follow_up_notes(summary),
        *explain.tolerance_notes(summary),
        findings.incomplete_note,
        *explain.resume_notes(summary),
    ]
    return [_plain(note, "yellow") for note in notes if note]


def _gate(gate: GateResult) -> list[Text]:
    if gate.status == "not_set":
        return []
    if gate.status == "passed":
        return [_plain("Gate passed.", "bold green")]
    reasons = [_plain(f"  {check.reason}") for check in gate.failures]
    return [_plain("Gate failed.", "bold red"), *reasons]


def print_item(run: RunRecord, item_id: str, console: Console) -> None:
    """Print the question, its gold, and each reply with its verdict and the reasons."""
    if item_id not in run.items:
        raise InputError(
            f"This run has no item {item_id!r}.{did_you_mean(item_id, run.items)} "
            "The ids are in the run's report.html and verdicts.jsonl."
        )
    for part in _parts(run, item_id):
        # Lines are left whole, so that SQL can be copied.
        console.print(part, soft_wrap=isinstance(part, Text))


def _plain(text: str, style: str = "") -> Text:
    """Text in which neither rich's markup nor a terminal's escape codes mean anything."""
    return Text(printable(text), style)


def _parts(run: RunRecord, item_id: str) -> Iterator[RenderableType]:
    item, gold = run.items[item_id], run.gold.get(item_id)
    yield _plain(f"{item.id}: {item.question}", "bold")
    yield _labelled("Expected", explain.expectation(item, run.project))
    for name, meaning in explain.definition(metric_of(item), run.project) if gold else ():
        yield _labelled(name, meaning)
    if gold:
        yield from _gold(gold)
    attempts = [attempt for attempt in attempts_of(run) if attempt.item.id == item_id]
    for attempt in attempts:
        yield _heading(attempt, run.info.profile.repeats)
        yield from _reply(attempt)
        yield from _verdict(attempt)
        if attempt.verdict.fragile:
            yield _labelled("Fragile", attempt.verdict.fragile)
        remedy = what_to_change(attempt, run)
        for label, fact in remedy.facts:
            yield _labelled(label, fact)
        for file, text in remedy.pastes:
            yield _labelled("Document it", f"in {file}")
            yield _plain(indent(text, "    "))
        if attempt.follow_up:
            yield from _follow_up(run, attempt.follow_up)
    if not attempts:
        yield _plain("\nThe run stopped before this question was asked.", "yellow")


def _gold(gold: Gold) -> Iterator[RenderableType]:
    return _query("Gold", [gold.sql], Execution(sql=gold.sql, result=gold.result))


def _follow_up(run: RunRecord, reply: Attempt) -> Iterator[RenderableType]:
    asked = follow_up_item(reply.item, run.project)
    label, colour = _STANDINGS[explain.follow_up_standing(reply)]
    yield _plain(f"Follow-up: {label}", f"bold {colour}")
    yield _labelled("Then asked", asked.question)
    if gold := run.gold.get(asked.id):
        yield from _gold(gold)
    yield from _reply(reply)
    yield from _verdict(reply)


def _heading(attempt: Attempt, repeats: int) -> Text:
    repeat = f", repeat {attempt.verdict.repeat + 1}" if repeats > 1 else ""
    label, colour = _STANDINGS[explain.standing(attempt)]
    return _plain(f"\n{attempt.verdict.book.capitalize()} book{repeat}: {label}", f"bold {colour}")


def _reply(attempt: Attempt) -> Iterator[RenderableType]:
    trace = attempt.trace
    if trace.response:
        yield _labelled("Action", trace.response.action)
    for label, said in explain.own_words(trace):
        yield _labelled(label, said)
    for place, each in enumerate(trace.queries, 1):
        yield from _query(f"Query {place}", [each.sql], each)
    if trace.tool_calls:
        yield _labelled("Tool calls", str(len(trace.tool_calls)))
    pieces = explain.marked_sql(attempt, _MAX_CHARACTERS)
    if any(pieces):
        shown = [each or _GAP * (place % 2) for place, each in enumerate(pieces)]
        yield from _query("Agent", shown, trace.execution)
    for piece in filter(None, pieces[1::2]):
        yield _labelled("At fault", clip(piece, 200))


def _verdict(attempt: Attempt) -> Iterator[Text]:
    for claim in explain.claims_of(attempt):
        status = _plain(claim.status.replace("_", " "), _STYLES.get(claim.status, "dim"))
        said = _plain(f"“{clip(claim.sentence, 500)}” {clip(claim.reason, 500)}".strip())
        yield Text.assemble(("Claim, ", "dim"), status, ": ", said)
    for axis in AXES if attempt.graded else ():
        verdict = attempt.axis(axis)
        status = _plain(f"{verdict.status:<7}", _STYLES.get(verdict.status, "dim"))
        yield Text.assemble(f"  {axis:<13}", status, " ", _plain(clip(verdict.reason, 2_000)))


def _query(owner: str, pieces: list[str], execution: Execution | None) -> Iterator[RenderableType]:
    yield _plain(f"{owner}'s SQL:", "dim")
    sql = Text("    ")
    for index, piece in enumerate(pieces):
        sql.append(printable(piece).replace("\n", "\n    "), "red underline" if index % 2 else "")
    yield sql
    if execution and execution.error:
        yield _labelled("Query error", execution.error)
    if execution and execution.result:
        rows = len(execution.result.rows)
        shown = f", first {_MAX_ROWS} shown" if rows > _MAX_ROWS else ""
        yield _plain(f"{owner}'s result ({counted(rows, 'row')}{shown}):", "dim")
        yield Padding(_grid(execution.result), (0, 0, 0, 4), expand=False)


def _grid(table: Table) -> Grid:
    grid = Grid(box=None, pad_edge=False)
    for name, kind in zip(table.columns[:_MAX_COLUMNS], table.kinds, strict=False):
        numeric = kind in NUMERIC_KINDS
        grid.add_column(_cell(name), justify="right" if numeric else "left", overflow="fold")
    for row in table.rows[:_MAX_ROWS]:
        grid.add_row(*map(_cell, row[:_MAX_COLUMNS]))
    return grid


def _cell(cell: str | None) -> Text:
    return _plain("NULL", "dim") if cell is None else _plain(clip(cell, 60))


def _labelled(label: str, text: str) -> Text:
    # Indented, so that no line of the agent's can pass for a line of ours.
    body = shorten(text, _MAX_CHARACTERS).replace("\n", "\n    ")
    return Text.assemble((f"{label}: ", "dim"), _plain(body))


def print_comparison(comparison: Comparison, console: Console) -> None:
    for line in _comparison_lines(comparison):
        console.print(line, soft_wrap=True)


def _comparison_lines(comparison: Comparison) -> Iterator[Text]:
    for run in comparison.runs:
        yield _plain(f"{run.label}: {clip(run.agent, 80)}, {run.started_at:%Y-%m-%d %H:%M}")
        if run.incomplete:
            yield _plain(f"  {clip(run.incomplete, 400)}", "yellow")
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
        yield _plain(f"\nEvery agent fails {size}: review for fairness", "bold")
        yield from _listed("", comparison.failed_by_all)


def _standings(title: str, standings: Standings) -> Iterator[Text]:
    size = counted(standings.questions, "shared question")
    yield _plain(f"\n{title}, {standings.book} book: business-correct on {size}", "bold")
    for row in standings.rows:
        share, interval = _cells(row.business_correct)
        yield Text.assemble(f"  {share:>6}  ", (f"{interval:<13}", "dim"), _plain(row.run))


def _pair(pair: Pair) -> Iterator[Text]:
    yield _plain(f"\nFrom {pair.before} to {pair.after}", "bold")
    for difference in pair.profile_differences:
        yield _plain(f"  Profile differs in {clip(difference, 400)}", "yellow")
    if note := explain.left_out(pair):
        yield _plain(f"  {note}", "yellow")
    for name, book in pair.books.items():
        shares = f"{percent(book.before.share)} to {percent(book.after.share)}"
        finding = f"{explain.FINDINGS[book.finding]} ({explain.evidence(book)})"
        yield _plain(
            f"  {name.capitalize()} book: {shares}, {finding}",
            _STYLES.get(book.finding, ""),
        )
        yield from _listed("  broke  ", book.broke)
        yield from _listed("  fixed  ", book.fixed)


def _listed(prefix: str, entries: Sequence[Change | CommonFailure]) -> Iterator[Text]:
    for entry in entries[:_MAX_LISTED]:
        yield _plain(f"  {prefix}{clip(entry.item_id, 200)}: {explain.detail(entry)}")
    if len(entries) > _MAX_LISTED:
        yield _plain(f"  {prefix}and {len(entries) - _MAX_LISTED:,} more, on the page", "dim")
