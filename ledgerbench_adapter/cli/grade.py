"""`ledgerbench-dbt grade`."""

from typing import Any

import click

from ledgerbench_adapter.cli.dry_run import print_dry_run
from ledgerbench_adapter.cli.options import (
    generation_options,
    project_options,
    settings_from,
    suite_options,
)
from ledgerbench_adapter.cli.output import print_run, progress_bar


@click.command(short_help="Ask an agent questions, and grade its answers.")
@click.option(
    "--agent", metavar="AGENT", help="naive (default), oracle, answers:FILE or cmd:COMMAND."
)
@suite_options
@generation_options
@click.option(
    "--book",
    type=click.Choice(["closed", "open", "both"]),
    help="Show the agent the schema alone, the rulebook too, or each in turn (default).",
)
@click.option("--out", metavar="DIR", help="The run's folder. Default: ledgerbench-runs/TIME.")
@click.option("--overwrite", is_flag=True, default=None, help="Replace the run that --out holds.")
@click.option("--repeats", type=int, metavar="N", help="Ask each question N times. Default: 1.")
@click.option("--concurrency", type=int, metavar="N", help="Questions at once. Default: 4.")
@click.option(
    "--timeout",
    type=float,
    metavar="SECONDS",
    help="For one question, its queries included. Default: 120.",
)
@click.option("--max-calls", type=int, metavar="N", help="SQL calls per question. Default: 10.")
@click.option(
    "--judge",
    metavar="VENDOR:MODEL",
    help="An openai: or anthropic: model, for the sentences that the rules leave undecided.",
)
@click.option(
    "--fail-under",
    multiple=True,
    metavar="[AXIS=]SHARE",
    help="Exit 1 if the business-correct share, or an axis, is lower. May be repeated.",
)
@project_options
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
