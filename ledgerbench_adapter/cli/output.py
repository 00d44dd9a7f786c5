"""What the commands print."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from ledgerbench_adapter.english.phrasing import counted
from ledgerbench_adapter.report.text import printable, shorten

if TYPE_CHECKING:
    from ledgerbench_adapter.api import Run
    from ledgerbench_adapter.lint import LintFinding, LintReport
    from ledgerbench_adapter.run.record import Progress
    from ledgerbench_adapter.settings import Settings


def print_text(text: str, *, err: bool = False) -> None:
    """Messages quote files and agents, whose text must not steer the terminal."""
    click.echo(printable(text), err=err)


def print_error(message: str) -> None:
    print_text(f"Error: {message}", err=True)


@contextmanager
def printed_warnings() -> Iterator[None]:
    """Ours are printed plainly, once each, and libraries' are not printed at all."""
    import logging

    said: set[str] = set()

    class Printer(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if (message := record.getMessage()) not in said:
                said.add(message)
                print_text(message, err=True)

    logger, printer = logging.getLogger("ledgerbench_adapter"), Printer(logging.WARNING)
    logger.addHandler(printer)
    # Importing dbt gives the root logger a handler, unless it has one.
    logging.root.addHandler(silencer := logging.NullHandler())
    try:
        yield
    finally:
        logger.removeHandler(printer)
        logging.root.removeHandler(silencer)


def print_run(run: "Run") -> None:
    from rich.console import Console

    from ledgerbench_adapter.report.terminal import print_summary

    print_summary(run._findings, run.folder, Console())


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """A bar on a terminal's standard error, and nothing when that is piped."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    bar = progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[count]}"),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    stages: dict[str, progress.TaskID] = {}

    def show(stage: str, done: int, total: int | None) -> None:
        if stage not in stages:
            for task in bar.task_ids:
                bar.update(task, visible=False)
            stages[stage] = bar.add_task(stage, total=total, count="")
        count = f"{done}/{total}" if total else done or ""
        bar.update(stages[stage], completed=done, count=count)

    with bar:
        yield show


def print_dry_run(settings: "Settings", *, is_graded: bool) -> None:
    from ledgerbench_adapter.dry_run import dry_run

    cost = dry_run(settings, is_graded=is_graded)
    width = max(len(figure.label) for figure in cost.figures)
    for each in cost.figures:
        line = f"{each.label:<{width}}  {each.certainty:>7} {each.number:>7,}  {each.note}"
        print_text(line.rstrip())
    if cost.uncounted:
        print_text(f"\nNot counted: {'; '.join(cost.uncounted)}.")
    queries = counted(cost.own_queries, "query", "queries")
    print_text(f"\nThis dry run called no agent, and itself ran {queries}.")


def print_findings(report: "LintReport") -> None:
    for each, *alike in _grouped(report.findings):
        print_text(f"{each.file}:{each.line}: {each.status} [{each.code}] {each.message}")
        if each.join:
            where = "line " if each.join_file == each.file else f"{each.join_file}:"
            print_text(f"    {where}{each.join_line}: {shorten(each.join, 120)}")
        if alike:
            lines = ", ".join(dict.fromkeys(str(other.line) for other in alike))
            print_text(f"    and {len(alike)} more for this reason, at line {lines}")
    if not report.queries:
        return
    checked = f"{counted(report.queries, 'query', 'queries')} in {counted(report.files, 'file')}"
    found = f"{report.count('fail')} failed, {report.count('unknown')} unknown"
    print_text(f"Checked {checked}: {found if report.findings else 'no findings'}.")


def _grouped(findings: "list[LintFinding]") -> "list[list[LintFinding]]":
    """One missing key leaves many aggregates undecided, and is worth saying once in a file."""
    groups: dict[object, list[LintFinding]] = {}
    for each in findings:
        reason = each.message.partition(": ")[2] if each.status == "unknown" else ""
        groups.setdefault((each.file, reason) if reason else each, []).append(each)
    return list(groups.values())
