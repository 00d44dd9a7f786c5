"""`ledgerbench-dbt report`."""

from typing import Any

import click

from ledgerbench_adapter.cli.options import given, options_of
from ledgerbench_adapter.cli.output import print_run
from ledgerbench_adapter.settings import GateSettings


@click.command(short_help="Grade a stored run again, and redraw its report.")
@click.argument("folder", metavar="DIR")
@click.option(
    "--tolerance",
    type=float,
    metavar="SHARE",
    help="A relative tolerance for every number, in place of each item's own.",
)
@options_of(GateSettings)
def report(folder: str, **flags: Any) -> None:
    """Grade a run's traces again and redraw its reports. Needs no agent, project or warehouse.

    The run keeps the gate that it was given, unless flags set another.

    \b
    Example:
      ledgerbench-dbt report ledgerbench-runs/nightly --tolerance 0.01
    """
    from ledgerbench_adapter.api.stored import regrade

    run = regrade(folder, **given(flags))
    print_run(run)
    raise SystemExit(run.exit_status)
