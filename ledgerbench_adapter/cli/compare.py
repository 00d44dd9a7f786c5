"""`ledgerbench-dbt compare`."""

import json

import click

from ledgerbench_adapter.cli.options import format_option
from ledgerbench_adapter.cli.output import print_text


@click.command(short_help="Compare runs, question by question.")
@click.argument("folders", nargs=-1, metavar="DIR DIR...")
@click.option(
    "--out", metavar="FILE.html", default="compare.html", help="The page. Default: compare.html."
)
@format_option
def compare(folders: tuple[str, ...], out: str, output_format: str) -> None:
    """Show what broke and what was fixed between runs, and whether that is beyond noise.

    Each DIR is a folder that `grade` wrote. Of two, the first is the baseline. The page ranks
    the agents, and draws a trend for each agent that has several runs.

    \b
    Examples:
      ledgerbench-dbt compare runs/monday runs/tuesday
      ledgerbench-dbt compare runs/* --out agents.html --format json
    """
    from rich.console import Console

    from ledgerbench_adapter.api import comparing
    from ledgerbench_adapter.report.terminal import print_comparison

    comparison = comparing.compare(folders, out)
    if output_format == "json":
        print_text(json.dumps(comparison.model_dump(mode="json"), indent=2))
    else:
        print_comparison(comparison, Console())
        print_text(f"\nPage: {out}")
