"""`ledgerbench-dbt lint`."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from ledgerbench_adapter.cli.options import config_option, format_option, options_of, settings_from
from ledgerbench_adapter.cli.output import print_error, print_text
from ledgerbench_adapter.english.phrasing import counted
from ledgerbench_adapter.report.text import shorten
from ledgerbench_adapter.settings import ProjectSettings

if TYPE_CHECKING:
    from ledgerbench_adapter.api.linting import LintFinding, LintReport


@click.command(short_help="Find aggregates that take a row more than once.")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("--models", is_flag=True, help="Check the project's own compiled models.")
@click.option("--strict", is_flag=True, help="Exit 1 on an unknown verdict too.")
@format_option
@options_of(ProjectSettings)
@config_option
def lint(
    files: tuple[str, ...], models: bool, strict: bool, output_format: str, **flags: Any
) -> None:
    """Check the grain of SQL against the project's declared keys, without running it.

    FILE is a SQL file, a folder of them, or - for standard input. Exit status: 0 no failure,
    1 a failure, 2 a file could not be read or parsed.

    \b
    Examples:
      ledgerbench-dbt lint analyses/ report.sql
      ledgerbench-dbt lint --models --format json
    """
    from ledgerbench_adapter.api import linting

    report = linting.lint(settings_from(flags), files, models)
    if output_format == "json":
        counts = {"failed": report.count("fail"), "unknown": report.count("unknown")}
        print_text(json.dumps({**counts, **asdict(report)}, indent=2))
    else:
        _print_findings(report)
    for error in report.errors:
        print_error(error.message)
    raise SystemExit(report.exit_status(strict))


def _print_findings(report: "LintReport") -> None:
    for each, *alike in _grouped(report.findings):
        print_text(f"{each.file}:{each.line}: {each.status} [{each.code}] {each.message}")
        if each.join:
            where = "line " if each.join_file == each.file else f"{each.join_file}:"
            print_text(f"    {where}{each.join_line}: {shorten(each.join, 120)}")
        if alike:
            lines = ", ".join(dict.fromkeys(str(other.line) for other in alike))
            print_text(f"    and {len(alike)} more for this reason, at line {lines}")
    if not report.queries:
        return
    checked = f"{counted(report.queries, 'query', 'queries')} in {counted(report.files, 'file')}"
    found = f"{report.count('fail')} failed, {report.count('unknown')} unknown"
    print_text(f"Checked {checked}: {found if report.findings else 'no findings'}.")


def _grouped(findings: "list[LintFinding]") -> "list[list[LintFinding]]":
    """One missing key leaves many aggregates undecided, and is worth saying once in a file."""
    groups: dict[object, list[LintFinding]] = {}
    for each in findings:
        reason = each.message.partition(": ")[2] if each.status == "unknown" else ""
        groups.setdefault((each.file, reason) if reason else each, []).append(each)
    return list(groups.values())
