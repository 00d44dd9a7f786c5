"""Step 1: all that can go wrong before a question is asked, so that a slip costs no agent call."""

import hashlib
import logging
import uuid
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from importlib.metadata import version
from itertools import count
from pathlib import Path

from ledgerbench_adapter.agents.base import Agent, Environment
from ledgerbench_adapter.agents.registry import make_agent, with_agent_defaults
from ledgerbench_adapter.books import plan_excerpts
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files import REVIEWS_FILE, Suite, read_rulings
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.run import ExecutionProfile, RunInfo
from ledgerbench_adapter.formats.suite import Item, Ruling
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.wire import Budget
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.project.stored import project_json
from ledgerbench_adapter.run.folder import RUNS_FOLDER, RunFolder
from ledgerbench_adapter.run.follow_up import follow_up_item
from ledgerbench_adapter.run.judging import Judge
from ledgerbench_adapter.run.moved_data import Retaker, values_of
from ledgerbench_adapter.run.pseudonyms import Pseudonyms, resumable
from ledgerbench_adapter.run.questions import (
    ChosenSuite,
    KnownItems,
    evaluate_gold,
)
from ledgerbench_adapter.run.record import Progress
from ledgerbench_adapter.run.requests import RequestMaker
from ledgerbench_adapter.run.secrets import Redactor
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.workspace import Workspace

_log = logging.getLogger("ledgerbench_adapter")
_STORED_LIMITS = ("fail_under", "weights", "max_cost", "max_agent_calls", "price")


@dataclass(frozen=True)
class Exam:
    settings: Settings
    workspace: Workspace
    folder: RunFolder
    info: RunInfo
    items: dict[str, Item]
    gold: dict[str, Gold]
    agent: Agent
    judge: Judge | None
    requests: RequestMaker
    redactor: Redactor
    """Masks keys and tokens, as each reply arrives."""
    pseudonyms: Pseudonyms
    """Masks personal values, in all that is stored and graded."""
    rulings: dict[str, Ruling]
    earlier: tuple[Trace, ...] = ()
    """Every attempt of the run that this one continues."""


@contextmanager
def prepare(
    settings: Settings, workspace: Workspace, chosen: ChosenSuite, progress: Progress
) -> Iterator[Exam]:
    """Inside, the agent is open and the folder is ours. Nothing is written until all is ready."""
    folder = _choose_folder(settings, workspace)
    if is_resumed := settings.resume and folder.holds_a_run():
        settings = _with_stored_limits(settings, folder.read_info())
    settings = with_agent_defaults(settings)
    if settings.suite and chosen.left_out and folder.stores_suite_as(settings.suite):
        raise InputError(
            f"{settings.suite} would be replaced by the part of it that this run asks. "
            "Choose another --out."
        )
    environment = Environment(workspace.target.credential_variables() - {*settings.agent_env})
    agent = make_agent(settings.agent, settings, workspace, KnownItems(chosen), environment)
    with closing(agent):
        judge = Judge(settings.judge, environment) if settings.judge else None
        exam = _exam(settings, workspace, folder, chosen.suite, agent, judge, progress)
        if not is_resumed:
            # Again, since another run may have taken the folder meanwhile.
            exam = replace(exam, folder=_choose_folder(settings, workspace))
        with exam.folder.locked(), exam.folder.keeping_results(overwrite=not is_resumed):
            if is_resumed:
                exam = _continued(exam)
            else:
                exam.folder.clear()
            _warn_of_earlier_gold(exam)
            yield exam


def check_folders(settings: Settings) -> None:
    """What can be said of `out` and `baseline` before the project is read."""
    out = settings.out
    if out and RunFolder(out).holds_a_run() and not (settings.overwrite or settings.resume):
        raise InputError(
            f"{out} already holds a run. Choose another --out, or pass --resume to "
            "continue it or --overwrite to replace it."
        )
    if settings.baseline and not (out and out.resolve() == settings.baseline.resolve()):
        RunFolder(settings.baseline).read_info()


def keep_resumed_day(settings: Settings, workspace: Workspace) -> None:
    """A resumed run counts from its own day. Call this before any question is chosen."""
    if not (settings.resume and (folder := _choose_folder(settings, workspace)).holds_a_run()):
        return
    info = folder.read_info()
    day = info.as_of or info.started_at.astimezone().date()
    if settings.as_of not in (None, day):
        raise InputError(
            f"{folder.path} was run as of {day}, and cannot be resumed as of {settings.as_of}. "
            "Leave out --as-of, or start a new run with another --out."
        )
    workspace.project = replace(workspace.project, as_of=day)


def _choose_folder(settings: Settings, workspace: Workspace) -> RunFolder:
    check_folders(settings)
    if settings.out:
        return RunFolder(settings.out)
    runs = workspace.target.project_dir / RUNS_FOLDER
    if settings.resume and (earlier := list(runs.glob("*/run.json"))):
        return RunFolder(max(earlier, key=lambda path: path.stat().st_mtime).parent)
    stem = runs / f"{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (Path(f"{stem}-{number}") if number > 1 else stem for number in count(1))
    return RunFolder(next(name for name in names if not name.exists()))


def _with_stored_limits(settings: Settings, info: RunInfo) -> Settings:
    """A resumed run keeps its gate and budgets, unless new ones are given."""
    stored = {name: getattr(info, name) for name in _STORED_LIMITS} | {
        "baseline": Path(info.baseline) if info.baseline else None,
        "timeout": info.profile.budget.timeout_s,
        "max_calls": info.profile.budget.max_calls,
    }
    kept = {name: stored[name] for name in stored.keys() - settings.model_fields_set}
    return settings.model_copy(update=kept)


def _exam(
    settings: Settings,
    workspace: Workspace,
    folder: RunFolder,
    suite: Suite,
    agent: Agent,
    judge: Judge | None,
    progress: Progress,
) -> Exam:
    project, baseline = workspace.project, folder.checked_baseline(settings.baseline)
    gold = evaluate_gold(workspace, suite, progress)
    if settings.follow_up:
        gold |= _gold_of_follow_ups(workspace, suite)
    budget = Budget(max_calls=settings.max_calls, timeout_s=settings.timeout)
    excerpts = plan_excerpts(workspace, suite.items, gold, settings.max_schema_size)
    requests = RequestMaker(project, budget, excerpts if agent.reads_books else None)
    shown = " ".join([requests.shown(), *(each.sql for each in gold.values())])
    redactor = Redactor((*agent.secrets, *workspace.target.secrets()), agent.name, shown)
    profile = ExecutionProfile(
        agent=agent.name,
        model=agent.model,
        endpoint=agent.endpoint,
        parameters=dict(agent.parameters),
        prompt_version=agent.prompt_version,
        judge=settings.judge,
        follow_up=settings.follow_up,
        books=settings.books,
        repeats=settings.repeats,
        budget=budget,
        excerpt_size=excerpts.size if excerpts else None,
        suite_digest=_digest(i.model_dump_json(exclude_defaults=True) for i in suite.items),
        project_digest=_project_digest(project),
        data_digest=_digest(
            f"{i.id} {list(values_of(gold[i.id].result))}" for i in suite.items if i.id in gold
        ),
    )
    reviews_file = (workspace.target.project_dir / REVIEWS_FILE).resolve()
    info = RunInfo(
        run_id=uuid.uuid4().hex,
        tool_version=version("ledgerbench-dbt"),
        project=project.name,
        started_at=datetime.now(timezone.utc),
        as_of=project.today,
        baseline=baseline,
        reviews_file=str(reviews_file),
        profile=redactor.record(profile),
        **{name: getattr(settings, name) for name in _STORED_LIMITS},
    )
    return Exam(
        settings=settings,
        workspace=workspace,
        folder=folder,
        info=info,
        items={item.id: item for item in suite.items},
        gold=gold,
        agent=agent,
        judge=judge,
        requests=requests,
        redactor=redactor,
        pseudonyms=Pseudonyms(project, suite.items, gold),
        rulings=read_rulings(reviews_file),
    )


def _gold_of_follow_ups(workspace: Workspace, suite: Suite) -> dict[str, Gold]:
    gold: dict[str, Gold] = {}
    for item in (each for each in suite.items if each.expect == "clarify"):
        second = follow_up_item(item, workspace.project)
        alone = Suite((second,), {second.id: suite.places.get(item.id, "")})
        # A recipe that we worked out ourselves is no fault of the suite's.
        with suppress(*() if item.follow_up else (InputError,)):
            gold |= evaluate_gold(workspace, alone)
    return gold


def _project_digest(project: Project) -> str:
    """Neither the day nor the file that describes a model makes it another project."""
    relations = {name: replace(each, yaml_path="") for name, each in project.relations.items()}
    return _digest([project_json(replace(project, as_of=None, relations=relations))])


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(sorted(parts)).encode()).hexdigest()[:16]


def _continued(exam: Exam) -> Exam:
    """`exam`, as the rest of the run that its folder holds."""
    folder, workspace = exam.folder, exam.workspace
    earlier, profile = folder.read_info(), exam.info.profile
    has_moved = earlier.profile.data_digest != profile.data_digest
    # A killed run stored no gold, so to refuse it for newer data would lose its replies.
    if folder.is_unrecorded():
        profile = profile.model_copy(update={"data_digest": earlier.profile.data_digest})
    if differences := earlier.profile.differences(profile):
        raise InputError(
            f"{folder.path} cannot be resumed, because its profile has changed "
            f"({'; '.join(differences)}). Restore what changed, or start a new run with "
            "another --out."
        )
    kept = ("run_id", "started_at", "warehouse_queries", "profile")
    info = exam.info.model_copy(update={name: getattr(earlier, name) for name in kept})
    attempts = list(map(resumable, folder.read_attempts(exam.items)))
    if has_moved:
        retaker = Retaker(workspace.project, exam.gold, workspace.warehouse)
        attempts = [retaker.beside_gold(exam.items[t.item_id], t, is_stale=True) for t in attempts]
    return replace(exam, info=info, earlier=tuple(attempts))


def _warn_of_earlier_gold(exam: Exam) -> None:
    """Other runs are the user's records, which stay readable while this one goes on."""
    if not exam.info.profile.agent.startswith(("cmd:", "python:")):
        return
    own = exam.folder.path.resolve()
    for gold in own.parent.glob("*/gold.jsonl"):
        if gold.parent == own or not gold.is_relative_to(Path.cwd()):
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
