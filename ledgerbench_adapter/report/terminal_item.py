"""One question's verdicts, explained in the terminal."""

from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from ledgerbench_adapter.english.phrasing import clip, counted
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.table import NUMERIC_KINDS, Table
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.report import explain
from ledgerbench_adapter.report.advice import advice_for
from ledgerbench_adapter.report.attempts import Attempt, attempts_of
from ledgerbench_adapter.report.causes import root_causes
from ledgerbench_adapter.report.text import printable, shorten
from ledgerbench_adapter.run.follow_up import follow_up_item
from ledgerbench_adapter.run.record import RunRecord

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
    "fail": "red",
    "contradicted": "red",
    "unknown": "yellow",
    "not_checkable": "yellow",
}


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


def plain(text: str, style: str = "") -> Text:
    """Text in which neither rich's markup nor a terminal's escape codes mean anything."""
    return Text(printable(text), style)


def _parts(run: RunRecord, item_id: str) -> Iterator[RenderableType]:
    item, gold = run.items[item_id], run.gold.get(item_id)
    yield plain(f"{item.id}: {item.question}", "bold")
    yield _labelled("Expected", explain.expectation(item))
    if gold:
        yield from _query("Gold", [gold.sql], Execution(sql=gold.sql, result=gold.result))
    attempts = [attempt for attempt in attempts_of(run) if attempt.item.id == item_id]
    for attempt in attempts:
        yield _heading(attempt, run.info.profile.repeats)
        yield from _reply(attempt)
        yield from _verdict(attempt)
        if attempt.verdict.fragile:
            yield _labelled("Fragile", attempt.verdict.fragile)
        for advice in dict.fromkeys(
            advice_for(cause).agent for cause in root_causes(attempt, gold)
        ):
            yield _labelled("Fix", advice)
        if attempt.follow_up:
            yield from _follow_up(run, attempt.follow_up)
    if not attempts:
        yield plain("\nThe run stopped before this question was asked.", "yellow")


def _follow_up(run: RunRecord, reply: Attempt) -> Iterator[RenderableType]:
    asked = follow_up_item(reply.item, run.project)
    label, colour = _STANDINGS[explain.follow_up_standing(reply)]
    yield plain(f"Follow-up: {label}", f"bold {colour}")
    yield _labelled("Then asked", asked.question)
    if gold := run.gold.get(asked.id):
        yield from _query("Gold", [gold.sql], Execution(sql=gold.sql, result=gold.result))
    yield from _reply(reply)
    yield from _verdict(reply)


def _heading(attempt: Attempt, repeats: int) -> Text:
    repeat = f", repeat {attempt.verdict.repeat + 1}" if repeats > 1 else ""
    label, colour = _STANDINGS[explain.standing(attempt)]
    return plain(f"\n{attempt.verdict.book.capitalize()} book{repeat}: {label}", f"bold {colour}")


def _reply(attempt: Attempt) -> Iterator[RenderableType]:
    trace = attempt.trace
    if trace.response:
        yield _labelled("Action", trace.response.action)
    for label, said in explain.own_words(trace):
        yield _labelled(label, said)
    if trace.tool_calls:
        yield _labelled("Tool calls", str(len(trace.tool_calls)))
    pieces = explain.marked_sql(attempt, _MAX_CHARACTERS)
    if any(pieces):
        yield from _query("Agent", pieces, trace.execution)
    for piece in pieces[1::2]:
        yield _labelled("At fault", clip(piece, 200))


def _verdict(attempt: Attempt) -> Iterator[Text]:
    for claim in explain.claims_of(attempt):
        status = plain(claim.status.replace("_", " "), _STYLES.get(claim.status, "dim"))
        said = plain(f"“{clip(claim.sentence, 500)}” {clip(claim.reason, 500)}".strip())
        yield Text.assemble(("Claim, ", "dim"), status, ": ", said)
    for axis in AXES if attempt.graded else ():
        verdict = attempt.axis(axis)
        status = plain(f"{verdict.status:<7}", _STYLES.get(verdict.status, "dim"))
        yield Text.assemble(f"  {axis:<13}", status, " ", plain(clip(verdict.reason, 2_000)))


def _query(owner: str, pieces: list[str], execution: Execution | None) -> Iterator[RenderableType]:
    yield plain(f"{owner}'s SQL:", "dim")
    sql = Text("    ")
    for index, piece in enumerate(pieces):
        sql.append(printable(piece).replace("\n", "\n    "), "red underline" if index % 2 else "")
    yield sql
    if execution and execution.error:
        yield _labelled("Query error", execution.error)
    if execution and execution.result:
        rows = len(execution.result.rows)
        shown = f", first {_MAX_ROWS} shown" if rows > _MAX_ROWS else ""
        yield plain(f"{owner}'s result ({counted(rows, 'row')}{shown}):", "dim")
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
    return plain("NULL", "dim") if cell is None else plain(clip(cell, 60))


def _labelled(label: str, text: str) -> Text:
    # Indented, so that no line of the agent's can pass for a line of ours.
    body = shorten(text, _MAX_CHARACTERS).replace("\n", "\n    ")
    return Text.assemble((f"{label}: ", "dim"), plain(body))
