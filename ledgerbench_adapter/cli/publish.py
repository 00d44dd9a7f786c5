"""`ledgerbench-dbt publish`."""

from typing import Any

import click

from ledgerbench_adapter.cli.options import config_option, options_of, settings_from
from ledgerbench_adapter.cli.output import print_text
from ledgerbench_adapter.settings import ProfileSettings

_OUTCOMES = {
    "added": "Published run {run} to {place}: {verdicts}.",
    "replaced": "Published run {run} to {place}, in place of its earlier rows: {verdicts}.",
    "unchanged": "Run {run} is already in {place}. Nothing changed.",
}


@click.command(short_help="Add a stored run to history tables in the warehouse.")
@click.argument("folder", metavar="RUN")
@click.option(
    "--target",
    "-t",
    metavar="NAME",
    help="The target to write through. Default: ledgerbench_results, and never any other.",
)
@options_of(ProfileSettings)
@config_option
def publish(folder: str, target: str | None, **flags: Any) -> None:
    """Add a run's scores and verdicts to history tables. No other command writes to the warehouse.

    Publishing twice changes nothing. A resumed or regraded run replaces its earlier rows.

    \b
    Example:
      ledgerbench-dbt publish ledgerbench-runs/nightly --target ledgerbench_results
    """
    from ledgerbench_adapter.api import publishing
    from ledgerbench_adapter.english.phrasing import counted

    done = publishing.publish(folder, settings_from(flags), target=target)
    place = f"the schema '{done.schema}' of target '{done.target}'"
    verdicts = counted(done.verdicts, "verdict")
    print_text(_OUTCOMES[done.outcome].format(run=done.run_id, place=place, verdicts=verdicts))
    if not done.complete:
        print_text("The run is incomplete, and is recorded as such.")
