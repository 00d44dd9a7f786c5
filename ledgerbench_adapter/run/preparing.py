"""Step 1: all that can go wrong before a question is asked, so that a slip costs no agent call."""

import uuid
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from importlib.metadata import version

from ledgerbench_adapter.agents.base import Agent
from ledgerbench_adapter.books.excerpts.choice import plan_excerpts
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.run import RunInfo
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.run.folder import RunFolder
from ledgerbench_adapter.run.gold_values import evaluate_follow_ups, evaluate_gold
from ledgerbench_adapter.run.judging import Judge
from ledgerbench_adapter.run.moved_data import Retaker
from ledgerbench_adapter.run.plan import Plan
from ledgerbench_adapter.run.profile import profile_of
from ledgerbench_adapter.run.progress import Progress
from ledgerbench_adapter.run.pseudonyms import resumable
from ledgerbench_adapter.run.requests import RequestMaker
from ledgerbench_adapter.run.secrets import Redactor
from ledgerbench_adapter.warehouse.base import Warehouse
from ledgerbench_adapter.workspace import Workspace


@dataclass(frozen=True)
class Exam:
    info: RunInfo
    plan: Plan
    project: Project
    items: dict[str, Item]
    gold: dict[str, Gold]
    agent: Agent
    judge: Judge | None
    requests: RequestMaker
    redactor: Redactor
    earlier: tuple[Trace, ...] = ()
    """Every attempt of the run that this one continues."""


def prepare(workspace: Workspace, plan: Plan, agent: Agent, progress: Progress) -> Exam:
    """Nothing is written."""
    project = workspace.project
    judge = Judge(plan.judge, plan.environment) if plan.judge else None
    gold = evaluate_gold(workspace, plan.suite, progress)
    if plan.follow_up:
        gold |= evaluate_follow_ups(workspace, plan.suite)
    excerpts = plan_excerpts(workspace, plan.suite.items, gold, plan.max_schema_size)
    requests = RequestMaker(project, plan.budget, excerpts if agent.reads_books else None)
    secrets = (*agent.secrets, *workspace.target.secrets())
    shown = " ".join([requests.shown(), *(each.sql for each in gold.values())])
    redactor = Redactor(secrets, agent.name, shown)
    profile = profile_of(project, plan, agent, gold, excerpts.size if excerpts else None)
    info = RunInfo(
        run_id=uuid.uuid4().hex,
        tool_version=version("ledgerbench-dbt"),
        project=project.name,
        started_at=datetime.now(timezone.utc),
        fail_under=plan.fail_under,
        weights=plan.weights,
        baseline=plan.baseline,
        max_cost=plan.max_cost,
        max_agent_calls=plan.max_agent_calls,
        price=plan.price,
        profile=redactor.record(profile),
    )
    return Exam(
        info=info,
        plan=plan,
        project=project,
        items={item.id: item for item in plan.suite.items},
        gold=gold,
        agent=agent,
        judge=judge,
        requests=requests,
        redactor=redactor,
    )


def continued(exam: Exam, folder: RunFolder, warehouse: Warehouse) -> Exam:
    """`exam`, as the rest of the run that `folder` holds."""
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
        retaker = Retaker(exam.project, exam.gold, warehouse)
        attempts = [retaker.beside_gold(exam.items[t.item_id], t, is_stale=True) for t in attempts]
    return replace(exam, info=info, earlier=tuple(attempts))
