"""The main job."""

import logging
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime, timezone
from itertools import count
from pathlib import Path

from ledgerbench_adapter.agents.base import Agent, Environment
from ledgerbench_adapter.agents.registry import make_agent, resolve_agent
from ledgerbench_adapter.api.known_items import KnownItems
from ledgerbench_adapter.api.opening import RUNS_FOLDER, open_project
from ledgerbench_adapter.api.result import Run, checked_baseline, conclude
from ledgerbench_adapter.api.scope import check_one_source
from ledgerbench_adapter.api.suites import choose_suite
from ledgerbench_adapter.errors import InputError, UnreachableError
from ledgerbench_adapter.formats.files import Suite, read_answers, read_suite
from ledgerbench_adapter.formats.run import RunInfo
from ledgerbench_adapter.formats.wire import Budget
from ledgerbench_adapter.report.gate import Thresholds
from ledgerbench_adapter.run.asking import ask
from ledgerbench_adapter.run.brakes import Stop
from ledgerbench_adapter.run.evidence import gather
from ledgerbench_adapter.run.folder import RunFolder
from ledgerbench_adapter.run.judging import ask_judge, with_judgements
from ledgerbench_adapter.run.plan import Plan
from ledgerbench_adapter.run.preparing import Exam, continued, prepare
from ledgerbench_adapter.run.progress import Progress, silent
from ledgerbench_adapter.run.pseudonyms import Pseudonyms
from ledgerbench_adapter.run.record import Evidence, RunRecord
from ledgerbench_adapter.run.scoring import score
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.workspace import Workspace

_log = logging.getLogger("ledgerbench_adapter")


def grade(settings: Settings, *, progress: Progress = silent) -> Run:
    """Ask, execute, grade and report, as `ledgerbench-dbt grade` does."""
    check_settings(settings)
    # First, so that a slip in either file does not wait for the project.
    given = read_suite(settings.suite) if settings.suite else None
    recorded = _recorded_agent(settings, given)
    progress("Reading the project", 0, None)
    with open_project(settings) as workspace:
        project_dir = workspace.target.project_dir
        folder = _choose_folder(settings, project_dir)
        if is_resumed := settings.resume and folder.holds_a_run():
            settings = _with_stored_limits(settings, folder.read_info())
        baseline = checked_baseline(settings.baseline, folder.path)
        if settings.suite is None:
            progress("Writing questions", 0, None)
        chosen = choose_suite(workspace, settings, given)
        Thresholds.parse(settings.fail_under).for_items(chosen.suite.items)
        if given and len(chosen.suite.items) < len(given.items):
            _check_suite_is_spared(settings.suite, folder)
        environment = Environment(workspace.target.credential_variables() - {*settings.agent_env})
        agent = recorded or make_agent(
            settings.agent, settings, workspace, KnownItems(chosen), environment
        )
        with closing(agent):
            plan = _plan(settings, chosen.suite, baseline, environment)
            exam = prepare(workspace, plan, agent, progress)
            # Again, since another run may have taken the folder meanwhile.
            folder = folder if is_resumed else _choose_folder(settings, project_dir)
            with folder.locked(), folder.keeping_results(overwrite=not is_resumed):
                if is_resumed:
                    exam = continued(exam, folder, workspace.warehouse)
                else:
                    folder.clear()
                _warn_of_earlier_gold(exam, folder)
                return _sit(exam, workspace, folder, settings.suite, progress)


def _sit(
    exam: Exam, workspace: Workspace, folder: RunFolder, suite: Path | None, progress: Progress
) -> Run:
    workspace.gold.withdraw_cache()
    pseudonyms = Pseudonyms(exam.project, exam.items.values(), exam.gold)
    start = pseudonyms.evidence(Evidence(exam.project, exam.items, exam.gold, exam.earlier))
    with folder.out_of_reach(exam.info, start, suite) as keep:
        replies = ask(
            exam, workspace.warehouse, lambda each: keep(pseudonyms.trace(each)), progress
        )
    progress("Grading", 0, None)
    evidence, stop = gather(workspace, exam, replies)
    evidence = pseudonyms.evidence(evidence)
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


def _with_stored_limits(settings: Settings, info: RunInfo) -> Settings:
    """A resumed run keeps its gate and budgets, unless new ones are given."""
    stored = {
        "fail_under": info.fail_under,
        "weights": info.weights,
        "baseline": Path(info.baseline) if info.baseline else None,
        "max_cost": info.max_cost,
        "max_agent_calls": info.max_agent_calls,
        "price": info.price,
        "timeout": info.profile.budget.timeout_s,
        "max_calls": info.profile.budget.max_calls,
    }
    kept = {name: stored[name] for name in stored.keys() - settings.model_fields_set}
    return settings.model_copy(update=kept)


def _warn_of_earlier_gold(exam: Exam, folder: RunFolder) -> None:
    """Other runs are the user's records, which stay readable while this one goes on."""
    if not exam.info.profile.agent.startswith(("cmd:", "python:")):
        return
    for gold in folder.path.resolve().parent.glob("*/gold.jsonl"):
        if gold.parent == folder.path.resolve() or not gold.is_relative_to(Path.cwd()):
            continue
        with suppress(InputError):
            profile = RunFolder(gold.parent).read_info().profile
            if profile.suite_digest == exam.info.profile.suite_digest:
                _log.warning(
                    "Warning: %s holds the answers to these questions, under the agent's working "
                    "directory. If the agent reads files, move earlier runs elsewhere.",
                    gold.parent.relative_to(Path.cwd()),
                )
                return


def _recorded_agent(settings: Settings, suite: Suite | None) -> Agent | None:
    """With no suite, the file's form is checked now, and its ids once the questions are written."""
    scheme, _, name = settings.agent.partition(":")
    if scheme != "answers":
        return None
    path = Path(name).expanduser()
    if suite:
        return make_agent(settings.agent, settings, items={item.id: item for item in suite.items})
    # A pipe can be read only once.
    if path.is_file():
        read_answers(path, None)
    return None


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
