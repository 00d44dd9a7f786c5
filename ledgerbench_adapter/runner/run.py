"""One run, from a suite and an agent to a folder of verdicts."""

import hashlib
import logging
import uuid
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from importlib.metadata import version
from itertools import chain

from ledgerbench_adapter.agents.base import Agent
from ledgerbench_adapter.agents.chat.vendors import open_model
from ledgerbench_adapter.errors import InputError, UnreachableError
from ledgerbench_adapter.files.suite_file import Suite
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.run import ExecutionProfile, RunInfo
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.wire import Book, Budget
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.runner.asking import Examiner, Question
from ledgerbench_adapter.runner.diagnosing import with_mistakes
from ledgerbench_adapter.runner.execution import Executor
from ledgerbench_adapter.runner.folder import RunFolder
from ledgerbench_adapter.runner.judging import ask_judge, with_judgements
from ledgerbench_adapter.runner.record import RunRecord
from ledgerbench_adapter.runner.requests import RequestMaker, opaque_id
from ledgerbench_adapter.runner.scoring import score
from ledgerbench_adapter.warehouse.key_checks import BROKEN_KEY_FIX
from ledgerbench_adapter.workspace import Workspace

_log = logging.getLogger("ledgerbench_adapter")
# Told the stage's name, how much of it is done, and its size where known.
Progress = Callable[[str, int, int | None], None]


@dataclass(frozen=True)
class Plan:
    suite: Suite
    books: tuple[Book, ...]
    repeats: int
    lanes: int
    budget: Budget
    judge: str | None = None

    def questions(self) -> list[Question]:
        # Shuffled, so that a question's place tells nothing and a stopped run is a fair sample.
        return [
            Question(item, book, repeat)
            for repeat in range(self.repeats)
            for book in self.books
            for item in sorted(self.suite.items, key=opaque_id)
        ]


def run_suite(
    workspace: Workspace, plan: Plan, agent: Agent, folder: RunFolder, progress: Progress
) -> RunRecord:
    project = workspace.project
    judge = open_model(plan.judge) if plan.judge else None
    items = {item.id: item for item in plan.suite.items}
    # Before any question is asked: a bad recipe should not cost an agent call.
    gold = evaluate_gold(workspace, plan.suite, progress)
    info = _new_info(workspace, plan, agent)
    folder.start_traces()
    folder.write_items(items.values())
    folder.write_project(project)
    folder.write_gold(gold)
    folder.write_info(info)

    questions = plan.questions()
    traces: list[Trace] = []

    def record(trace: Trace) -> None:
        folder.append_trace(trace)
        traces.append(trace)
        progress("Asking", len(traces), len(questions))

    progress("Asking", 0, len(questions))
    requests, executor = RequestMaker(project, plan.budget), Executor(project, workspace.warehouse)
    Examiner(agent, requests, executor).ask_all(questions, plan.lanes, record)

    progress("Grading", 0, None)
    gold = with_mistakes(workspace, items, gold, traces)
    folder.write_gold(gold)
    project = _with_checked_keys(workspace, gold, traces)
    folder.write_project(project)
    run = score(info, project, items, gold, traces)
    ending = {"status": "complete", "warehouse_queries": workspace.warehouse.query_count}
    if judge:
        replies = folder.read_judge_replies()
        try:
            with closing(judge):
                ask_judge(run, judge, replies, folder.append_judge_reply)
        except UnreachableError as error:
            ending |= {"status": "incomplete", "stop_reason": str(error)}
        run = with_judgements(run, replies)
    info = info.model_copy(update=ending | {"finished_at": datetime.now(timezone.utc)})
    run = replace(run, info=info)
    folder.write_verdicts(run.verdicts)
    folder.write_info(info)
    return run


def evaluate_gold(workspace: Workspace, suite: Suite, progress: Progress) -> dict[str, Gold]:
    gold = {}
    for done, item in enumerate(suite.items):
        progress("Computing gold", done, len(suite.items))
        if item.expect != "answer" or item.gold is None:
            continue
        if item.gold.metric in workspace.unbuilt_metrics:
            raise InputError(
                f"{suite.place_of(item)}: a model behind the metric '{item.gold.metric}' is not "
                "built. Run `dbt build`."
            )
        try:
            gold[item.id] = workspace.gold.evaluate(item.gold)
        except InputError as error:
            raise InputError(f"{suite.place_of(item)}: {error}") from error
    return gold


def _with_checked_keys(workspace: Workspace, gold: dict[str, Gold], traces: list[Trace]) -> Project:
    queries = [trace.execution.sql for trace in traces if trace.execution]
    project = workspace.keys.check([*queries, *(each.sql for each in gold.values())])
    for problem in chain(*workspace.keys.problems.values()):
        _log.warning("Warning: %s. %s", problem, BROKEN_KEY_FIX)
    return project


def _new_info(workspace: Workspace, plan: Plan, agent: Agent) -> RunInfo:
    lines = sorted(item.model_dump_json(exclude_defaults=True) for item in plan.suite.items)
    return RunInfo(
        run_id=uuid.uuid4().hex,
        tool_version=version("ledgerbench-dbt"),
        project=workspace.project.name,
        started_at=datetime.now(timezone.utc),
        profile=ExecutionProfile(
            agent=agent.name,
            judge=plan.judge,
            books=plan.books,
            repeats=plan.repeats,
            budget=plan.budget,
            suite_digest=hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16],
        ),
    )
