"""`ledgerbench-dbt audit`."""

from typing import Any

import click

from ledgerbench_adapter.cli.options import config_option, options_of, settings_from
from ledgerbench_adapter.cli.output import print_text, progress_bar
from ledgerbench_adapter.settings import ProjectSettings, SelectionSettings, SuiteSettings


@click.command(short_help="Test the suite itself.")
@options_of(SuiteSettings, SelectionSettings, ProjectSettings)
@config_option
def audit(**flags: Any) -> None:
    """Check that right answers pass, and that mistakes and cheating agents do not.

    No agent is called. Exit status: 0 the suite is sound, 1 an item has a defect.

    \b
    Examples:
      ledgerbench-dbt audit
      ledgerbench-dbt audit --suite questions.jsonl
    """
    from ledgerbench_adapter.api import auditing
    from ledgerbench_adapter.audit import describe_audit

    settings = settings_from(flags)
    with progress_bar() as progress:
        report = auditing.audit(settings, progress=progress)
    print_text(describe_audit(report))
    raise SystemExit(0 if report.passed else 1)
