"""The `ledgerbench-dbt` command."""

import atexit
import gc
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from ledgerbench_adapter import limits
from ledgerbench_adapter.cli import commands
from ledgerbench_adapter.cli.output import print_error, print_text, printed_warnings
from ledgerbench_adapter.cli.review import review
from ledgerbench_adapter.errors import LedgerbenchError, NothingToAskError


class Commands(click.Group):
    """Shows our errors as messages, and exits with their status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with printed_warnings(), _termination_as_interrupt():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("Interrupted. `grade --resume` continues a run that had begun.", err=True)
            ctx.exit(130)
        except NothingToAskError as reason:
            print_text(str(reason))
            ctx.exit(reason.exit_status)
        except LedgerbenchError as error:
            print_error(str(error))
            ctx.exit(error.exit_status)


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """A scheduler stops a job with SIGTERM, which should end its agents as Ctrl-C does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ledgerbench-dbt")
def main() -> None:
    """Find out whether an AI analyst is business-correct on a dbt project.

    Exit status: 0 done, 1 a gate or check failed, 2 bad usage or input, 3 the warehouse or the
    agent could not be reached.

    \b
    Example:
      dbt build && ledgerbench-dbt grade --agent 'cmd:python my_agent.py'
    """
    gc.set_threshold(*limits.COLLECTOR_THRESHOLDS)
    # Freeing each object, just before the system takes all memory back, would cost a second.
    atexit.register(gc.freeze)


main.add_command(commands.audit)
main.add_command(commands.compare)
main.add_command(commands.demo)
main.add_command(commands.generate)
main.add_command(commands.grade)
main.add_command(commands.init)
main.add_command(commands.lint)
main.add_command(commands.publish)
main.add_command(commands.report)
main.add_command(review)
main.add_command(commands.rulebook)
main.add_command(commands.show)
