"""The main job."""

from contextlib import closing
from dataclasses import replace
from datetime import datetime, timezone
from itertools import count
from pathlib import Path

from ledgerbench_adapter.agents.builtin import RecordedAgent
from ledgerbench_adapter.agents.environment import INHERITED, Environment
from ledgerbench_adapter.agents.options import AgentOptions
from ledgerbench_adapter.agents.registry import make_agent, resolve_agent, warn_of_unused_options
from ledgerbench_adapter.api.known_items import KnownItems
from ledgerbench_adapter.api.opening import RUNS_FOLDER, open_project
from ledgerbench_adapter.api.result import Run, checked_baseline, conclude
from ledgerbench_adapter.api.scope import check_one_source
from ledgerbench_adapter.api.settings import Settings
from ledgerbench_adapter.api.suites import choose_suite
from ledgerbench_adapter.errors import InputError, UnreachableError
from ledgerbench_adapter.files.answers_file import read_answers
from ledgerbench_adapter.files.suite_file import Suite, read_suite
from ledgerbench_adapter.formats.wire import Budget
from ledgerbench_adapter.report.thresholds import Thresholds
from ledgerbench_adapter.runner.asking import ask
from ledgerbench_adapter.runner.brakes import Stop
from ledgerbench_adapter.runner.evidence import gather
from ledgerbench_adapter.runner.folder import RunFolder
from ledgerbench_adapter.runner.judging import ask_judge, with_judgements
from ledgerbench_adapter.runner.plan import Plan
from ledgerbench_adapter.runner.preparing import Exam, prepare
from ledgerbench_adapter.runner.progress import Progress, silent
from ledgerbench_adapter.runner.record import RunRecord
from ledgerbench_adapter.runner.scoring import score
from ledgerbench_adapter.workspace import Workspace


def grade(settings: Settings, *, progress: Progress = silent) -> Run:
    """Ask, execute, grade and report, as `ledgerbench-dbt grade` does."""
    check_settings(settings)
    # First, so that a slip in either file does not wait for the project.
    given = read_suite(settings.suite) if settings.suite else None
    recorded = _recorded_agent(settings, given)
    progress("Reading the project", 0, None)
    with open_project(settings) as workspace:
        folder = _choose_folder(settings, workspace.target.project_dir)
        baseline = checked_baseline(settings.baseline, folder.path)
        if settings.suite is None:
            progress("Writing questions", 0, None)
        chosen = choose_suite(workspace, settings, given)
        Thresholds.parse(settings.fail_under).for_items(chosen.suite.items)
        if given and len(chosen.suite.items) < len(given.items):
            _check_suite_is_spared(settings.suite, folder)
        environment = Environment(workspace.target.credential_variables() - {*settings.agent_env})
        agent = recorded or make_agent(
            settings.agent, _agent_options(settings, environment), workspace, KnownItems(chosen)
        )
        with closing(agent):
            resumed = folder if settings.resume and folder.holds_a_run() else None
            exam = prepare(
                workspace,
                _plan(settings, chosen.suite, baseline, environment),
                agent,
                resumed,
                progress,
            )
            with folder.keeping_results(overwrite=not settings.resume):
                if not resumed:
                    folder.clear()
                return _sit(exam, workspace, folder, progress)


def _sit(exam: Exam, workspace: Workspace, folder: RunFolder, progress: Progress) -> Run:
    folder.write_items(exam.items.values())
    folder.write_project(exam.project)
    folder.write_gold(exam.gold)
    folder.write_info(exam.info)
    folder.reopen()
    replies = ask(exam, workspace.warehouse, folder.append_trace, progress)
    progress("Grading", 0, None)
    evidence, stop = gather(workspace, exam, replies)
    folder.write_project(evidence.project)
    folder.write_gold(evidence.gold)
    record, stop = _judged(score(exam.info, evidence), exam, folder, stop)
    record = _ended(record, exam, stop, workspace.warehouse.query_count)
    folder.write_verdicts(record.verdicts)
    folder.write_info(record.info)
    return conclude(record, folder.path)


def _judged(
    record: RunRecord, exam: Exam, folder: RunFolder, stop: Stop | None
) -> tuple[RunRecord, Stop | None]:
    if exam.judge is None:
        return record, stop
    known = folder.read_judge_replies()
    with closing(exam.judge):
        try:
            if stop is None:
                ask_judge(record, exam.judge, known, folder.append_judge_reply, exam.plan.lanes)
        except UnreachableError as error:
            stop = Stop("incomplete", str(error))
    return with_judgements(record, known), stop


def _ended(record: RunRecord, exam: Exam, stop: Stop | None, queries: int) -> RunRecord:
    parts = (part for trace in record.traces for part in (trace, trace.follow_up) if part)
    errors = [part.error for part in parts if part.outcome == "transport_error"]
    if errors and not stop:
        stop = Stop("incomplete", f"the first failure was: {errors[0]}")
    ending = {
        "status": stop.status if stop else "complete",
        "stop_reason": exam.redactor.text(stop.reason) if stop else None,
        "finished_at": datetime.now(timezone.utc),
        "warehouse_queries": record.info.warehouse_queries + queries,
    }
    return replace(record, info=record.info.model_copy(update=ending))


def check_settings(settings: Settings) -> None:
    """Refuse what can be refused before any slow work."""
    Thresholds.parse(settings.fail_under)
    resolve_agent(settings.agent)
    check_one_source(settings)
    if any("=" in name for name in settings.agent_env):
        # Not quoted, since it may hold a password.
        raise InputError("--agent-env takes a name, with no value. Set that in the environment.")
    if settings.resume and settings.overwrite:
        raise InputError("--resume keeps a run and --overwrite replaces it. Give one of them.")


def _recorded_agent(settings: Settings, suite: Suite | None) -> RecordedAgent | None:
    """With no suite, the file's form is checked now, and its ids once the questions are written."""
    scheme, _, name = settings.agent.partition(":")
    if scheme != "answers":
        return None
    path = Path(name).expanduser()
    if suite:
        agent = RecordedAgent(path, {item.id: item for item in suite.items})
        warn_of_unused_options(agent, _agent_options(settings))
        return agent
    # A pipe can be read only once.
    if path.is_file():
        read_answers(path, None)
    return None


def _agent_options(settings: Settings, environment: Environment = INHERITED) -> AgentOptions:
    return AgentOptions(
        base_url=settings.base_url,
        parameters=settings.parameters,
        headers=settings.headers,
        request_map=settings.request_map,
        response_map=settings.response_map,
        mcp_tool=settings.mcp_tool,
        environment=environment,
    )


def _plan(settings: Settings, suite: Suite, baseline: str | None, environment: Environment) -> Plan:
    return Plan(
        suite=suite,
        books=("closed", "open") if settings.book == "both" else (settings.book,),
        repeats=settings.repeats,
        lanes=settings.concurrency,
        budget=Budget(max_calls=settings.max_calls, timeout_s=settings.timeout),
        retries=settings.retries,
        follow_up=settings.follow_up,
        judge=settings.judge,
        price=settings.price,
        max_cost=settings.max_cost,
        max_agent_calls=settings.max_agent_calls,
        fail_under=settings.fail_under,
        weights=settings.weights,
        baseline=baseline,
        max_schema_size=settings.max_schema_size,
        environment=environment,
    )


def _choose_folder(settings: Settings, project_dir: Path) -> RunFolder:
    if settings.out is None:
        return RunFolder(_default_folder(project_dir / RUNS_FOLDER, settings.resume))
    folder = RunFolder(settings.out)
    if folder.holds_a_run() and not (settings.overwrite or settings.resume):
        raise InputError(
            f"{folder.path} already holds a run. Choose another --out, or pass --resume to "
            "continue it or --overwrite to replace it."
        )
    return folder


def _check_suite_is_spared(suite: Path | None, folder: RunFolder) -> None:
    if suite and folder.stores_suite_as(suite):
        raise InputError(
            f"{suite} would be replaced by the part of it that this run asks. Choose another --out."
        )


def _default_folder(runs: Path, resume: bool) -> Path:
    if resume and (earlier := list(runs.glob("*/run.json"))):
        return max(earlier, key=lambda path: path.stat().st_mtime).parent
    stem = runs / f"{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (Path(f"{stem}-{number}") if number > 1 else stem for number in count(1))
    return next(name for name in names if not name.exists())
