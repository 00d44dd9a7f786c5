"""`ledgerbench-dbt grade`."""

from typing import Any

import click

from ledgerbench_adapter.cli.dry_run import print_dry_run
from ledgerbench_adapter.cli.options import config_option, dry_run_option, options_of, settings_from
from ledgerbench_adapter.cli.output import print_run, progress_bar
from ledgerbench_adapter.settings import Settings


@click.command(short_help="Ask an agent questions, and grade its answers.")
@options_of(Settings)
@config_option
@dry_run_option
def grade(dry_run: bool, **flags: Any) -> None:
    """Ask an agent questions, run its SQL read-only, grade it and write a report.

    \b
    Example:
      ledgerbench-dbt grade --agent 'cmd:python my_agent.py' --fail-under 0.8
    """
    from ledgerbench_adapter.api import grading

    settings = settings_from(flags)
    if dry_run:
        print_dry_run(settings, is_graded=True)
        return
    with progress_bar() as progress:
        run = grading.grade(settings, progress=progress)
    print_run(run)
    raise SystemExit(run.exit_status)
