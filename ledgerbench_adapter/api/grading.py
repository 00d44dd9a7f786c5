"""The main job."""

from contextlib import closing
from datetime import datetime
from itertools import count
from pathlib import Path

from ledgerbench_adapter.agents.registry import check_agent, make_agent
from ledgerbench_adapter.api.opening import open_project
from ledgerbench_adapter.api.result import Run, conclude
from ledgerbench_adapter.api.settings import Settings
from ledgerbench_adapter.api.suites import generated_suite
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.files.suite_file import Suite, read_suite
from ledgerbench_adapter.formats.wire import Budget
from ledgerbench_adapter.report.gate import Thresholds
from ledgerbench_adapter.runner.folder import RunFolder
from ledgerbench_adapter.runner.run import Plan, Progress, run_suite

RUNS_FOLDER = "ledgerbench-runs"


def grade(settings: Settings, *, progress: Progress = lambda *_: None) -> Run:
    """Ask, execute, grade and report, as `ledgerbench-dbt grade` does."""
    thresholds = Thresholds.parse(settings.fail_under)
    check_agent(settings.agent)
    suite = read_suite(settings.suite) if settings.suite else None
    progress("Reading the project", 0, None)
    with open_project(settings) as workspace:
        folder = _choose_folder(settings, workspace.target.project_dir)
        if suite is None:
            progress("Writing questions", 0, None)
            suite = Suite(generated_suite(workspace, settings).items)
        plan = Plan(
            suite=suite,
            books=("closed", "open") if settings.book == "both" else (settings.book,),
            repeats=settings.repeats,
            lanes=settings.concurrency,
            budget=Budget(max_calls=settings.max_calls, timeout_s=settings.timeout),
            judge=settings.judge,
        )
        items = {item.id: item for item in suite.items}
        with closing(make_agent(settings.agent, workspace, items)) as agent:
            record = run_suite(workspace, plan, agent, folder, progress)
    return conclude(record, thresholds, folder.path)


def _choose_folder(settings: Settings, project_dir: Path) -> RunFolder:
    if settings.out is None:
        stem = project_dir / RUNS_FOLDER / f"{datetime.now():%Y-%m-%d-%H%M%S}"
        names = (Path(f"{stem}-{number}") if number > 1 else stem for number in count(1))
        return RunFolder(next(name for name in names if not name.exists()))
    folder = RunFolder(settings.out)
    if folder.holds_a_run() and not settings.overwrite:
        raise InputError(
            f"{folder.path} already holds a run. Choose another --out, or pass --overwrite."
        )
    return folder
