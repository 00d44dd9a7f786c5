"""What the commands print."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from ledgerbench_adapter.report.text import printable

if TYPE_CHECKING:
    from ledgerbench_adapter.api.result import Run
    from ledgerbench_adapter.run.progress import Progress


def print_text(text: str, *, err: bool = False) -> None:
    """Messages quote files and agents, whose text must not steer the terminal."""
    click.echo(printable(text), err=err)


def print_error(message: str) -> None:
    print_text(f"Error: {message}", err=True)


@contextmanager
def printed_warnings() -> Iterator[None]:
    """Ours are printed plainly, and libraries' are not printed at all."""
    import logging

    class Printer(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            print_text(record.getMessage(), err=True)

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
        bar.update(stages[stage], completed=done, count=f"{done}/{total}" if total else "")

    with bar:
        yield show
