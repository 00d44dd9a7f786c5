"""One run, from a suite and an agent to a folder of verdicts."""

import logging
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime, timezone
from importlib.metadata import version
from itertools import chain

from ledgerbench_adapter.agents.base import Agent
from ledgerbench_adapter.errors import InputError, UnreachableError
from ledgerbench_adapter.formats.run import RunInfo
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.runner.asking import Examiner, wants_follow_up
from ledgerbench_adapter.runner.brakes import Brakes, Stop
from ledgerbench_adapter.runner.diagnosing import with_mistakes
from ledgerbench_adapter.runner.drafts import Drafts
from ledgerbench_adapter.runner.excerpts.choice import plan_excerpts
from ledgerbench_adapter.runner.execution import Executor
from ledgerbench_adapter.runner.folder import RunFolder
from ledgerbench_adapter.runner.gold_values import evaluate_follow_ups, evaluate_gold
from ledgerbench_adapter.runner.judging import Judge, ask_judge, with_judgements
from ledgerbench_adapter.runner.plan import Plan, Question
from ledgerbench_adapter.runner.profile import profile_of
from ledgerbench_adapter.runner.progress import Progress
from ledgerbench_adapter.runner.record import RunRecord
from ledgerbench_adapter.runner.requests import RequestMaker
from ledgerbench_adapter.runner.scoring import counted_traces, score
from ledgerbench_adapter.runner.secrets import Redactor
from ledgerbench_adapter.warehouse.key_checks import BROKEN_KEY_FIX
from ledgerbench_adapter.workspace import Workspace

_log = logging.getLogger("ledgerbench_adapter")


class Runner:
    def __init__(
        self, workspace: Workspace, plan: Plan, agent: Agent, folder: RunFolder, progress: Progress
    ) -> None:
        self._workspace, self._plan, self._agent = workspace, plan, agent
        self._folder, self._progress = folder, progress
        self._project = workspace.project
        self._items = {item.id: item for item in plan.suite.items}
        # Before any question is asked: a bad judge or recipe should not cost an agent call.
        self._judge = Judge(plan.judge) if plan.judge else None
        self._gold = evaluate_gold(workspace, plan.suite, progress)
        if plan.follow_up:
            self._gold |= evaluate_follow_ups(workspace, plan.suite)
        excerpts = plan_excerpts(workspace, plan.suite.items, self._gold, plan.max_schema_size)
        self._excerpt_size = excerpts.size if excerpts else None
        self._requests = RequestMaker(
            self._project, plan.budget, excerpts if agent.reads_books else None
        )
        self._redactor = Redactor(agent.secrets, agent.name, self._requests.shown())
        self._drafts = Drafts(self._project, self._items, self._gold)

    def run(self, resume: bool) -> RunRecord:
        info, traces = self._begin(resume)
        brakes = Brakes(self._plan, traces)
        self._ask(traces, brakes)
        self._progress("Grading", 0, None)
        counted = counted_traces(self._items, traces)
        # Whoever pressed Ctrl-C is waiting, and a resumed run does this anyway.
        if not (brakes.stop and brakes.stop.status == "interrupted"):
            with _stopping_on_outage(brakes):
                self._gather_evidence(counted)
        run = score(info, self._project, self._items, self._gold, counted, self._drafts)
        if self._judge:
            replies = self._folder.read_judge_replies()
            with closing(self._judge), _stopping_on_outage(brakes):
                if brakes.stop is None:
                    keep = self._folder.append_judge_reply
                    ask_judge(run, self._judge, replies, keep, self._plan.lanes)
            run = with_judgements(run, replies)
        run = replace(run, info=self._ended(info, brakes.stop or _unreached(counted)))
        self._folder.write_verdicts(run.verdicts)
        self._folder.write_info(run.info)
        return run

    def _begin(self, resume: bool) -> tuple[RunInfo, list[Trace]]:
        profile = profile_of(self._project, self._plan, self._agent, self._gold, self._excerpt_size)
        info = RunInfo(
            run_id=uuid.uuid4().hex,
            tool_version=version("ledgerbench-dbt"),
            project=self._project.name,
            started_at=datetime.now(timezone.utc),
            fail_under=self._plan.fail_under,
            weights=self._plan.weights,
            baseline=self._plan.baseline,
            profile=self._redactor.record(profile),
        )
        traces: list[Trace] = []
        if resume and self._folder.holds_a_run():
            info, traces = self._continued(info), self._folder.read_traces()
        else:
            self._folder.clear()
        self._folder.write_items(self._items.values())
        self._folder.write_project(self._project)
        self._folder.write_gold(self._gold)
        self._folder.write_info(info)
        self._folder.reopen()
        return info, traces

    def _continued(self, info: RunInfo) -> RunInfo:
        earlier = self._folder.read_info()
        if differences := earlier.profile.differences(info.profile):
            raise InputError(
                f"{self._folder.path} cannot be resumed, because its profile has changed "
                f"({'; '.join(differences)}). Restore what changed, or start a new run with "
                "another --out."
            )
        kept = ("run_id", "started_at", "warehouse_queries")
        return info.model_copy(update={name: getattr(earlier, name) for name in kept})

    def _ask(self, traces: list[Trace], brakes: Brakes) -> None:
        """Adds to `traces`."""
        latest = {(trace.item_id, trace.book, trace.repeat): trace for trace in traces}
        planned = self._plan.questions()
        due = [q for q in planned if self._is_due(q, latest.get((q.item.id, q.book, q.repeat)))]
        head_start = len(planned) - len(due) - len(traces)

        def keep(trace: Trace) -> None:
            trace = self._redactor.record(trace)
            self._folder.append_trace(trace)
            traces.append(trace)
            self._progress("Asking", head_start + len(traces), len(planned))
            self._drafts.add(trace)

        self._progress("Asking", head_start + len(traces), len(planned))
        executor = Executor(self._project, self._workspace.warehouse)
        examiner = Examiner(
            self._project, self._plan, self._agent, self._requests, executor, brakes
        )
        examiner.ask_all(due, keep)

    def _is_due(self, question: Question, trace: Trace | None) -> bool:
        if trace is None or trace.outcome in ("transport_error", "missing"):
            return True
        if trace.follow_up:
            return trace.follow_up.outcome == "transport_error"
        return wants_follow_up(self._plan, self._project, question, trace)

    def _gather_evidence(self, traces: tuple[Trace, ...]) -> None:
        """Store all that grading needs from the warehouse."""
        keys = self._workspace.keys
        parts = [part for trace in traces for part in (trace, trace.follow_up) if part]
        queries = [part.execution.sql for part in parts if part.execution]
        self._project = keys.check([*queries, *(gold.sql for gold in self._gold.values())])
        for problem in chain(*keys.problems.values()):
            _log.warning("Warning: %s. %s", problem, BROKEN_KEY_FIX)
        self._folder.write_project(self._project)
        self._gold = with_mistakes(self._workspace, self._items, self._gold, traces, self._drafts)
        self._folder.write_gold(self._gold)

    def _ended(self, info: RunInfo, stop: Stop | None) -> RunInfo:
        ending = {
            "status": stop.status if stop else "complete",
            "stop_reason": self._redactor.text(stop.reason) if stop else None,
            "finished_at": datetime.now(timezone.utc),
            "warehouse_queries": info.warehouse_queries + self._workspace.warehouse.query_count,
        }
        return info.model_copy(update=ending)


def _unreached(traces: tuple[Trace, ...]) -> Stop | None:
    parts = (part for trace in traces for part in (trace, trace.follow_up) if part)
    errors = [part.error for part in parts if part.outcome == "transport_error"]
    if not errors:
        return None
    return Stop("incomplete", f"the first failure was: {errors[0]}")


@contextmanager
def _stopping_on_outage(brakes: Brakes) -> Iterator[None]:
    try:
        yield
    except UnreachableError as error:
        brakes.halt(Stop("incomplete", str(error)))
