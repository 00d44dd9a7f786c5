"""`ledgerbench-dbt generate`."""

from pathlib import Path
from typing import Any

import click

from ledgerbench_adapter.cli.options import project_options, settings_from
from ledgerbench_adapter.cli.output import print_text, progress_bar


@click.command(short_help="Write the project's questions to a file.")
@click.option("--out", required=True, metavar="FILE", help="The suite to write, as JSON Lines.")
@project_options
def generate(out: str, **flags: Any) -> None:
    """Write the project's suite, and print what it could and could not cover.

    \b
    Example:
      ledgerbench-dbt generate --out suite.jsonl
    """
    from ledgerbench_adapter.api.opening import open_project
    from ledgerbench_adapter.api.suites import generated_suite
    from ledgerbench_adapter.files.writing import write_lines
    from ledgerbench_adapter.suite.coverage import describe_coverage

    settings = settings_from(flags)
    with progress_bar() as progress, open_project(settings) as workspace:
        progress("Writing questions", 0, None)
        generated = generated_suite(workspace, settings)
    write_lines(Path(out), generated.items, sparse=True)
    print_text(describe_coverage(generated.coverage))
    print_text(f"\nWrote {len(generated.items)} questions to {out}")
