"""`ledgerbench-dbt demo`."""

from pathlib import Path

import click

from ledgerbench_adapter.cli.output import print_run, print_text, progress_bar


@click.command(short_help="Grade a baseline agent on the bundled company.")
@click.argument(
    "folder", metavar="[DIR]", default="ledgerbench-demo", type=click.Path(path_type=Path)
)
@click.option("--no-open", is_flag=True, help="Do not open the report in a browser.")
def demo(folder: Path, no_open: bool) -> None:
    """Copy the bundled company to DIR, build it, grade the naive agent and open the report.

    \b
    Example:
      ledgerbench-dbt demo my-demo --no-open
    """
    import webbrowser

    from ledgerbench_adapter.api.grading import grade
    from ledgerbench_adapter.demo import PROFILE, TARGET, build_company, copy_company
    from ledgerbench_adapter.report.write import REPORT_FILE
    from ledgerbench_adapter.settings import Settings

    copy_company(folder)
    print_text(f"Building the company in {folder} with `dbt build`, then grading.", err=True)
    settings = Settings(
        project_dir=folder,
        profiles_dir=folder,
        profile=PROFILE,
        target=TARGET,
        target_path=Path("target"),
    )
    with progress_bar() as progress:
        progress("dbt build", 0, None)
        build_company(folder)
        run = grade(settings, progress=progress)
    print_run(run)
    if not no_open:
        webbrowser.open((run.folder / REPORT_FILE).resolve().as_uri())
    raise SystemExit(run.exit_status)
