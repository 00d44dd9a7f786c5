"""The commands. Each imports the library inside its body, to keep `--help` quick."""

import json
import sys
import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ledgerbench_adapter.cli.options import (
    config_option,
    dry_run_option,
    format_option,
    given,
    help_of,
    option_of,
    options_of,
    settings_from,
)
from ledgerbench_adapter.cli.output import (
    print_dry_run,
    print_error,
    print_findings,
    print_run,
    print_text,
    progress_bar,
)
from ledgerbench_adapter.english.phrasing import counted
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.settings import (
    GateSettings,
    GenerationSettings,
    ProfileSettings,
    ProjectSettings,
    SelectionSettings,
    Settings,
    SuiteSettings,
    flag_of,
)

_CONFIG_HEADER = """\
# Settings for ledgerbench-dbt. Each key is a flag of `ledgerbench-dbt grade`, and a flag that is
# given wins. Paths are relative to this file. Remove the # before a key to use it.
"""


_PUBLISHED = {
    "added": "Published run {run} to {place}: {verdicts}.",
    "replaced": "Published run {run} to {place}, in place of its earlier rows: {verdicts}.",
    "unchanged": "Run {run} is already in {place}. Nothing changed.",
}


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
    from ledgerbench_adapter import api

    settings = settings_from(flags)
    if dry_run:
        print_dry_run(settings, is_graded=True)
        return
    with progress_bar() as progress:
        run = api.grade(settings, progress=progress)
    print_run(run)
    raise SystemExit(run.exit_status)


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
    from ledgerbench_adapter.api import regrade

    run = regrade(folder, **given(flags))
    print_run(run)
    raise SystemExit(run.exit_status)


@click.command(short_help="Explain one question's verdicts.")
@click.argument("folder", metavar="RUN", type=click.Path(path_type=Path))
@click.argument("item")
def show(folder: Path, item: str) -> None:
    """Explain the verdicts on one item of a run: the reply, gold, and each axis's reason.

    \b
    Example:
      ledgerbench-dbt show ledgerbench-runs/nightly net-revenue-1a2b3c4d5e
    """
    from rich.console import Console

    from ledgerbench_adapter.report.terminal import print_item
    from ledgerbench_adapter.run.grade import load_record

    print_item(load_record(folder), item, Console())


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

    from ledgerbench_adapter import api
    from ledgerbench_adapter.report.terminal import print_comparison

    comparison = api.compare(folders, out)
    if output_format == "json":
        print_text(json.dumps(comparison.model_dump(mode="json"), indent=2))
    else:
        print_comparison(comparison, Console())
        print_text(f"\nPage: {out}")


@click.command(short_help="Write the project's questions to a file.")
@click.option("--out", metavar="FILE", help="The suite: .jsonl, .json, .yml, .csv, .tsv or .xlsx.")
@click.option("--draft", metavar="FILE", help="Write the inferred metrics as YAML to declare.")
@options_of(SelectionSettings, GenerationSettings, ProjectSettings)
@config_option
@dry_run_option
def generate(out: str | None, draft: str | None, dry_run: bool, **flags: Any) -> None:
    """Write the project's suite, and print what it could and could not cover.

    \b
    Examples:
      ledgerbench-dbt generate --out suite.jsonl
      ledgerbench-dbt generate --draft metrics.draft.yml
    """
    from ledgerbench_adapter.formats.files import check_replaceable, replace_suite
    from ledgerbench_adapter.opening import open_project
    from ledgerbench_adapter.run.questions import choose_suite
    from ledgerbench_adapter.suite import describe_coverage

    settings = settings_from(flags)
    if dry_run:
        print_dry_run(settings, is_graded=False)
        return
    if not out and not draft:
        raise click.UsageError("Missing option '--out'.")
    if draft:
        from ledgerbench_adapter.project.drafts import write_draft

        with open_project(settings) as workspace:
            write_draft(Path(draft), workspace.project)
        print_text(f"Wrote a draft of declarations to {draft}")
    if not out:
        return
    check_replaceable(Path(out))
    with progress_bar() as progress, open_project(settings) as workspace:
        progress("Writing questions", 0, None)
        chosen = choose_suite(workspace, settings, progress=progress)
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


@click.command(short_help="Print the open book.")
@option_of("hide")
@options_of(ProjectSettings)
@config_option
def rulebook(**flags: Any) -> None:
    """Print the rulebook that an agent is sent in open book, to give to your own agent.

    It is printed whole. Past --max-schema-size, `grade` sends each question an excerpt of it.

    \b
    Example:
      ledgerbench-dbt rulebook > rulebook.md
    """
    from ledgerbench_adapter.books import books_of
    from ledgerbench_adapter.opening import open_project

    with open_project(settings_from(flags)) as workspace:
        _, text = books_of(workspace.project).whole
    if sys.stdout.isatty():
        print_text(text)
    else:
        click.echo(text.encode(), nl=False)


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
    from ledgerbench_adapter.audit import audit_suite, describe_audit
    from ledgerbench_adapter.opening import open_project
    from ledgerbench_adapter.run.questions import choose_suite

    settings = settings_from(flags)
    with progress_bar() as progress:
        progress("Reading the project", 0, None)
        with open_project(settings) as workspace:
            progress("Preparing questions", 0, None)
            items = choose_suite(workspace, settings, progress=progress).suite.items
            report = audit_suite(workspace, items, progress)
    print_text(describe_audit(report))
    raise SystemExit(0 if report.passed else 1)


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
    from ledgerbench_adapter.lint import lint as check

    report = check(settings_from(flags), files, models)
    if output_format == "json":
        counts = {"failed": report.count("fail"), "unknown": report.count("unknown")}
        print_text(json.dumps({**counts, **asdict(report)}, indent=2))
    else:
        print_findings(report)
    for error in report.errors:
        print_error(error.message)
    raise SystemExit(report.exit_status(strict))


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
    from ledgerbench_adapter import api

    done = api.publish(folder, settings_from(flags), target=target)
    place = f"the schema '{done.schema}' of target '{done.target}'"
    verdicts = counted(done.verdicts, "verdict")
    print_text(_PUBLISHED[done.outcome].format(run=done.run_id, place=place, verdicts=verdicts))
    if not done.complete:
        print_text("The run is incomplete, and is recorded as such.")


@click.command(short_help="Write a commented ledgerbench.yml.")
@option_of("project_dir")
def init(project_dir: str | None) -> None:
    """Write a ledgerbench.yml that lists every setting, commented out.

    \b
    Example:
      ledgerbench-dbt init
    """
    from ledgerbench_adapter.config import default_config
    from ledgerbench_adapter.formats.files import write_text

    path = default_config(project_dir)
    if path.exists():
        raise InputError(f"{path} already exists. Edit it, or move it away and run `init` again.")
    write_text(path, _template())
    print_text(f"Wrote {path}")


def _template() -> str:
    import yaml

    entries = [_CONFIG_HEADER]
    for name, field in Settings.model_fields.items():
        example = flag_of(name).example or field.default
        value = yaml.safe_dump([example], default_flow_style=True, width=200).strip()[1:-1]
        about = textwrap.fill(help_of(name), 100, initial_indent="## ", subsequent_indent="## ")
        entries.append(f"{about}\n# {name}: {value}\n")
    return "\n".join(entries)


@click.command(short_help="Grade two baseline agents on the bundled company.")
@click.argument(
    "folder", metavar="[DIR]", default="ledgerbench-demo", type=click.Path(path_type=Path)
)
@click.option("--no-open", is_flag=True, help="Do not open the report in a browser.")
def demo(folder: Path, no_open: bool) -> None:
    """Copy the bundled company to DIR, build it, grade two baselines and open a report.

    Neither is a model: `naive` matches keywords, and `scripted` knows the answers and makes
    planted mistakes. Both get the same balanced sample of the questions.

    \b
    Example:
      ledgerbench-dbt demo my-demo --no-open
    """
    import webbrowser

    from ledgerbench_adapter.demo import build_company, copy_company, grade_baselines
    from ledgerbench_adapter.report.write import REPORT_FILE

    copy_company(folder)
    print_text(f"Building the company in {folder} with `dbt build`, then grading.", err=True)
    with progress_bar() as progress:
        progress("dbt build", 0, None)
        build_company(folder)
        naive, scripted = grade_baselines(folder, progress)
    print_run(naive)
    print_text("")
    print_run(scripted)
    print_text(f"\nThat was a sample. For every question, run `ledgerbench-dbt grade` in {folder}.")
    if not no_open:
        webbrowser.open((scripted.folder / REPORT_FILE).resolve().as_uri())
    raise SystemExit(naive.exit_status or scripted.exit_status)
