"""The main job."""

from contextlib import closing
from datetime import datetime
from itertools import count
from pathlib import Path

from ledgerbench_adapter.agents.registry import check_agent, make_agent
from ledgerbench_adapter.api.known_items import KnownItems
from ledgerbench_adapter.api.opening import open_project
from ledgerbench_adapter.api.result import Run, conclude
from ledgerbench_adapter.api.settings import Settings
from ledgerbench_adapter.api.suites import choose_suite
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.wire import Budget
from ledgerbench_adapter.report.gate import Thresholds
from ledgerbench_adapter.runner.folder import RunFolder
from ledgerbench_adapter.runner.run import Plan, Progress, run_suite

RUNS_FOLDER = "ledgerbench-runs"


def grade(settings: Settings, *, progress: Progress = lambda *_: None) -> Run:
    """Ask, execute, grade and report, as `ledgerbench-dbt grade` does."""
    thresholds = Thresholds.parse(settings.fail_under)
    check_agent(settings.agent)
    progress("Reading the project", 0, None)
    with open_project(settings) as workspace:
        folder = _choose_folder(settings, workspace.target.project_dir)
        if settings.suite is None:
            progress("Writing questions", 0, None)
        chosen = choose_suite(workspace, settings)
        plan = Plan(
            suite=chosen.suite,
            books=("closed", "open") if settings.book == "both" else (settings.book,),
            repeats=settings.repeats,
            lanes=settings.concurrency,
            budget=Budget(max_calls=settings.max_calls, timeout_s=settings.timeout),
            judge=settings.judge,
        )
        with closing(make_agent(settings.agent, workspace, KnownItems(chosen))) as agent:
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
