"""Step 2: put each question that has no reply yet to the agent, and run the SQL that it gives."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, takewhile

from ledgerbench_adapter.agents.base import Turn
from ledgerbench_adapter.agents.failures import (
    STOPPED,
    AccessDenied,
    AgentFault,
    Cancelled,
    NoAnswer,
    TransportFault,
)
from ledgerbench_adapter.errors import UnreachableError
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.trace import Execution, Trace
from ledgerbench_adapter.formats.wire import Book, Usage, storable
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.grade import grade_trace
from ledgerbench_adapter.messages import UnreadableError, read_again, read_message
from ledgerbench_adapter.run.answers import run_answer
from ledgerbench_adapter.run.execution import Executor
from ledgerbench_adapter.run.follow_up import follow_up_item
from ledgerbench_adapter.run.grade import verdict_of
from ledgerbench_adapter.run.moved_data import Retaker
from ledgerbench_adapter.run.prepare import Exam
from ledgerbench_adapter.run.record import Evidence, Progress, Stop, counted_traces
from ledgerbench_adapter.run.requests import opaque_id
from ledgerbench_adapter.settings import Settings

_log = logging.getLogger("ledgerbench_adapter")
_TOOL_ROWS_KEPT = 20
FAILURES_IN_A_ROW = 5
_REPLY_SHOWN = 300


def ask(exam: Exam, progress: Progress) -> Evidence:
    """Each reply is saved as it arrives, and gold is off the disk for as long as the agent runs."""
    exam.workspace.gold.withdraw_cache()
    start = Evidence(exam.workspace.project, exam.items, exam.gold, exam.earlier)
    stored = exam.pseudonyms.evidence(start)
    with exam.folder.out_of_reach(exam.info, stored, exam.settings.suite) as save:
        sitting = _Sitting(exam, save, progress)
        sitting.ask_all()
    traces = counted_traces(exam.items, sitting.attempts)
    return replace(start, traces=traces, stop=sitting.brakes.stop)


@dataclass(frozen=True)
class Question:
    item: Item
    book: Book
    repeat: int


class _Sitting:
    """Asks several questions at a time, each in a lane of its own."""

    def __init__(self, exam: Exam, save: Callable[[Trace], None], progress: Progress) -> None:
        self.exam, self.settings, self.project = exam, exam.settings, exam.workspace.project
        self.save, self.progress = save, progress
        self.attempts = list(exam.earlier)
        self.brakes = Brakes(exam.settings, exam.earlier)
        self.executor = Executor(self.project, exam.workspace.warehouse)
        self.retaker = Retaker(
            self.project, exam.gold, exam.workspace.warehouse, is_recorded=exam.agent.is_recorded
        )

    def ask_all(self) -> None:
        planned = self._questions()
        latest = {(trace.item_id, trace.book, trace.repeat): trace for trace in self.attempts}
        due = [q for q in planned if self._is_due(q, latest.get((q.item.id, q.book, q.repeat)))]
        # Last, so that an agent that garbles only these is not stopped by them again.
        unread = self._unread_opening(self.attempts)
        again = {key for key, trace in latest.items() if trace in unread}
        due += [q for q in planned if (q.item.id, q.book, q.repeat) in again]
        if not due:
            _log.warning("Nothing was asked: every question of this run already has its reply.")
        # Shared by the lanes: an iterator over a list hands out each question once.
        waiting, done = iter(due), count(len(planned) - len(due))
        self.progress("Asking", next(done), len(planned))

        def work_through() -> None:
            for question in waiting:
                if self.brakes.abandon.is_set() or not self.brakes.may_ask():
                    return
                if trace := self._converse(question):
                    self._keep(trace)
                    self.progress("Asking", next(done), len(planned))

        with ThreadPoolExecutor(self.settings.concurrency) as pool:
            try:
                lanes = [pool.submit(work_through) for _ in due[: self.settings.concurrency]]
                for lane in as_completed(lanes):
                    lane.result()
            except KeyboardInterrupt:
                self.brakes.halt(Stop("interrupted", "Ctrl-C or SIGTERM"))
            finally:
                self.brakes.abandon.set()

    def _questions(self) -> list[Question]:
        # Shuffled, so that a question's place tells nothing and a stopped run is a fair sample.
        items = sorted(self.exam.items.values(), key=opaque_id)
        return [
            Question(item, book, repeat)
            for repeat in range(self.settings.repeats)
            for book in self.settings.books
            for item in items
        ]

    def _is_due(self, question: Question, trace: Trace | None) -> bool:
        if trace is None or trace.outcome in ("transport_error", "missing"):
            return True
        if trace.follow_up:
            return trace.follow_up.outcome == "transport_error"
        return self._wants_follow_up(question.item, trace)

    def _converse(self, question: Question) -> Trace | None:
        trace = self._ask(question)
        if trace and self._wants_follow_up(question.item, trace):
            second = replace(question, item=follow_up_item(question.item, self.project))
            follow_up = self._ask(second) if self.brakes.may_ask() else None
            return trace.model_copy(update={"follow_up": follow_up})
        return trace

    def _ask(self, question: Question) -> Trace | None:
        request = self.exam.requests.request(question.item, question.book)
        turn = Turn(
            item_id=question.item.id,
            book=question.book,
            timeout_s=self.settings.timeout,
            retries=self.settings.retries,
            max_calls=self.settings.max_calls,
            run_query=self.executor.execute,
            stopping=self.brakes.abandon,
            item=question.item,
        )
        fields: dict[str, object] = {}
        try:
            response = self.exam.agent.ask(request, turn)
            turn.usage += response.usage or Usage()
            fields = {"latency_s": round(time.monotonic() - turn.started, 3)}
            gold = self.exam.gold.get(question.item.id)
            fields["response"], fields["execution"], parts = run_answer(
                self._read(Case(self.project, question.item, response, gold=gold), turn),
                self.exam.workspace.gold.metric_queries,
                partial(self.executor.execute, timeout_s=turn.seconds_left()),
            )
            fields["queries"] = tuple(map(_shortened, parts))
        except Cancelled:
            return None
        except (AgentFault, TransportFault, UnreachableError) as fault:
            fields = self._failure(fault)
        trace = Trace(
            item_id=question.item.id,
            book=question.book,
            repeat=question.repeat,
            tool_calls=tuple(map(_shortened, turn.calls)),
            usage=self._priced(turn),
        ).model_copy(update=fields)
        try:
            trace = self.retaker.beside_gold(question.item, trace)
        except UnreachableError as fault:
            # The reply was paid for, so it is kept.
            self.brakes.halt(Stop("incomplete", str(fault)))
        self.brakes.observe(trace)
        return trace

    def _read(self, case: Case, turn: Turn) -> Case:
        def result_of(sql: str) -> Table | None:
            return self.executor.execute(sql, turn.seconds_left()).result

        try:
            return replace(case, response=read_message(case, result_of))
        except UnreadableError as error:
            raise AgentFault(f"malformed reply: {error}", case.response.text) from error

    def _failure(self, fault: Exception) -> dict[str, object]:
        if isinstance(fault, AgentFault):
            outcome = "missing" if isinstance(fault, NoAnswer) else "agent_error"
            raw_reply = fault.raw_reply and storable(fault.raw_reply)
            return {"outcome": outcome, "error": storable(str(fault)), "raw_reply": raw_reply}
        if isinstance(fault, AccessDenied):
            self.brakes.halt(Stop("incomplete", f"the agent denied access: {fault}"))
        if isinstance(fault, UnreachableError):
            self.brakes.halt(Stop("incomplete", str(fault)))
        return {"outcome": "transport_error", "error": storable(str(fault))}

    def _priced(self, turn: Turn) -> Usage:
        usage = turn.usage
        if self.settings.price is None or usage.cost_usd is not None or usage == Usage():
            return usage
        price_in, price_out = self.settings.price
        tokens_in = max(0, (usage.input_tokens or 0) + turn.cache_surcharge)
        cost = tokens_in * price_in + (usage.output_tokens or 0) * price_out
        return usage.model_copy(update={"cost_usd": cost / 1_000_000})

    def _wants_follow_up(self, item: Item, trace: Trace) -> bool:
        if not self.settings.follow_up or item.expect != "clarify":
            return False
        return grade_trace(self.project, item, None, trace).axes["ambiguity"].status == "pass"

    def _keep(self, trace: Trace) -> None:
        """Step 3 runs the trace's SQL again, so only the saved copy has pseudonyms."""
        exam, item = self.exam, self.exam.items[trace.item_id]
        # A secret is masked only if that changes no verdict, so masking tries the later steps.
        grade = partial(verdict_of, self.project, item, exam.gold)
        reread = partial(read_again, self.project, item, exam.gold.get(item.id))
        run_again = partial(self.executor.execute, timeout_s=self.settings.timeout)
        trace = exam.redactor.trace(trace, grade, run_again, reread)
        self.save(exam.pseudonyms.trace(trace))
        self.attempts.append(trace)
        # A resumed run gets as many tries again.
        earlier = len(self._unread_opening(exam.earlier))
        if len(unread := self._unread_opening(self.attempts)) >= earlier + FAILURES_IN_A_ROW:
            last = unread[-1]
            reason = (
                f"none of the first {len(unread)} replies could be read ({last.error}). The last "
                f"was {(last.raw_reply or '')[:_REPLY_SHOWN]!r}. Mend that, and --resume"
            )
            self.brakes.halt(Stop("incomplete", reason))

    def _unread_opening(self, attempts: Iterable[Trace]) -> list[Trace]:
        """The run's first replies, if several could not be read: a fault of the set-up."""
        opening = takewhile(lambda trace: trace.outcome != "replied", attempts)
        unread = [t for t in opening if (t.error or "").startswith(("malformed reply", STOPPED))]
        is_hopeless = len(unread) >= FAILURES_IN_A_ROW and not self.exam.agent.is_recorded
        return unread if is_hopeless else []


def _shortened(call: Execution) -> Execution:
    if call.result is None or len(call.result.rows) <= _TOOL_ROWS_KEPT:
        return call
    kept = {"rows": call.result.rows[:_TOOL_ROWS_KEPT], "truncated": True}
    return call.model_copy(update={"result": call.result.model_copy(update=kept)})


class Brakes:
    """When to stop early. Shared by every lane. Budgets cover a resumed run's earlier attempts."""

    def __init__(self, settings: Settings, earlier: Iterable[Trace]) -> None:
        self.stop: Stop | None = None
        self.abandon = threading.Event()
        """Set where the questions in flight are not worth waiting for."""
        self._settings = settings
        self._lock = threading.Lock()
        self._calls = self._failures = 0
        self._cost = 0.0
        self._is_cost_unknown = False
        for trace in earlier:
            for part in filter(None, (trace, trace.follow_up)):
                self._calls += part.outcome != "transport_error"
                self._cost += part.usage.cost_usd or 0

    def may_ask(self) -> bool:
        """Whether one more question may be put to the agent. If so, it is counted."""
        with self._lock:
            self.stop = self.stop or self._over_budget()
            self._calls += self.stop is None
            return self.stop is None

    def observe(self, trace: Trace) -> None:
        with self._lock:
            self._cost += trace.usage.cost_usd or 0
            self._is_cost_unknown |= trace.outcome == "replied" and trace.usage.cost_usd is None
            self._failures = self._failures + 1 if trace.outcome == "transport_error" else 0
            is_down = self._failures >= FAILURES_IN_A_ROW
        if is_down:
            reason = f"{FAILURES_IN_A_ROW} questions in a row did not reach the agent"
            self.halt(Stop("incomplete", f"{reason}: {trace.error}"))

    def halt(self, stop: Stop) -> None:
        with self._lock:
            self.stop = self.stop or stop
        self.abandon.set()

    def _over_budget(self) -> Stop | None:
        max_cost, max_calls = self._settings.max_cost, self._settings.max_agent_calls
        if max_calls is not None and self._calls >= max_calls:
            return Stop("over_budget", f"it reached --max-agent-calls {max_calls}")
        if max_cost is not None and self._cost >= max_cost:
            return Stop("over_budget", f"it spent ${self._cost:.4g} of --max-cost {max_cost:g}")
        if max_cost is not None and self._is_cost_unknown:
            fix = "have the agent send `usage.cost_usd`, or its tokens for --price to apply to"
            return Stop("over_budget", f"--max-cost is set, but a reply had no known cost: {fix}")
        return None
