"""`ledgerbench-dbt generate`."""

from pathlib import Path
from typing import Any

import click

from ledgerbench_adapter.cli.dry_run import print_dry_run
from ledgerbench_adapter.cli.options import config_option, dry_run_option, options_of, settings_from
from ledgerbench_adapter.cli.output import print_text, progress_bar
from ledgerbench_adapter.english.phrasing import counted
from ledgerbench_adapter.settings import GenerationSettings, ProjectSettings, SelectionSettings


@click.command(short_help="Write the project's questions to a file.")
@click.option("--out", metavar="FILE", help="The suite: .jsonl, .json, .yml, .csv, .tsv or .xlsx.")
@options_of(SelectionSettings, GenerationSettings, ProjectSettings)
@config_option
@dry_run_option
def generate(out: str | None, dry_run: bool, **flags: Any) -> None:
    """Write the project's suite, and print what it could and could not cover.

    \b
    Example:
      ledgerbench-dbt generate --out suite.jsonl
    """
    from ledgerbench_adapter.api.opening import open_project
    from ledgerbench_adapter.api.suites import choose_suite
    from ledgerbench_adapter.formats.files import check_replaceable, replace_suite
    from ledgerbench_adapter.suite.coverage import describe_coverage

    settings = settings_from(flags)
    if dry_run:
        print_dry_run(settings, is_graded=False)
        return
    if not out:
        raise click.UsageError("Missing option '--out'.")
    check_replaceable(Path(out))
    with progress_bar() as progress, open_project(settings) as workspace:
        progress("Writing questions", 0, None)
        chosen = choose_suite(workspace, settings)
    receipts = workspace.artifacts.target_dir / "ledgerbench" / "suites"
    replace_suite(Path(out), chosen.suite.items, receipts)
    if chosen.coverage:
        print_text(describe_coverage(chosen.coverage) + "\n")
    if chosen.own:
        print_text(f"Added {counted(chosen.own, 'question')} of your own.")
    if chosen.withheld:
        state = "not approved" if settings.approved_only else "rejected"
        print_text(f"Left out {counted(chosen.withheld, 'question')}, {state} in review.")
    print_text(f"Wrote {counted(len(chosen.suite.items), 'question')} to {out}")
