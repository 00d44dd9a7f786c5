"""Put questions to an agent, several at a time."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace

from ledgerbench_adapter.agents.base import Agent, Turn
from ledgerbench_adapter.agents.failures import (
    AccessDenied,
    AgentFault,
    Cancelled,
    NoAnswer,
    TransportFault,
)
from ledgerbench_adapter.errors import UnreachableError
from ledgerbench_adapter.formats.trace import Execution, Trace
from ledgerbench_adapter.formats.wire import Usage, storable
from ledgerbench_adapter.grading.grade import grade_trace
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.run.brakes import Brakes, Stop
from ledgerbench_adapter.run.execution import Executor
from ledgerbench_adapter.run.follow_up import follow_up_item
from ledgerbench_adapter.run.moved_data import Retaker
from ledgerbench_adapter.run.plan import Plan, Question
from ledgerbench_adapter.run.requests import RequestMaker

_TOOL_ROWS_KEPT = 20


@dataclass(frozen=True)
class Examiner:
    project: Project
    plan: Plan
    agent: Agent
    requests: RequestMaker
    executor: Executor
    brakes: Brakes
    retaker: Retaker

    def ask_all(self, questions: list[Question], keep: Callable[[Trace], None]) -> None:
        """`keep` gets each trace as it arrives, on the thread that asked."""
        # Shared by the lanes: an iterator over a list hands out each question once.
        waiting = iter(questions)

        def work_through() -> None:
            for question in waiting:
                if self.brakes.abandon.is_set() or not self.brakes.may_ask():
                    return
                if trace := self._converse(question):
                    keep(trace)

        with ThreadPoolExecutor(self.plan.lanes) as pool:
            try:
                lanes = [pool.submit(work_through) for _ in questions[: self.plan.lanes]]
                for done in as_completed(lanes):
                    done.result()
            except KeyboardInterrupt:
                self.brakes.halt(Stop("interrupted", "Ctrl-C or SIGTERM"))
            finally:
                self.brakes.abandon.set()

    def _converse(self, question: Question) -> Trace | None:
        trace = self._ask(question)
        if trace and wants_follow_up(self.plan, self.project, question, trace):
            second = replace(question, item=follow_up_item(question.item, self.project))
            follow_up = self._ask(second) if self.brakes.may_ask() else None
            return trace.model_copy(update={"follow_up": follow_up})
        return trace

    def _ask(self, question: Question) -> Trace | None:
        request = self.requests.request(question.item, question.book)
        turn = Turn(
            item_id=question.item.id,
            book=question.book,
            timeout_s=self.plan.budget.timeout_s,
            retries=self.plan.retries,
            max_calls=self.plan.budget.max_calls,
            run_query=self.executor.execute,
            stopping=self.brakes.abandon,
            item=question.item,
        )
        fields: dict[str, object] = {}
        try:
            response = self.agent.ask(request, turn)
            turn.usage += response.usage or Usage()
            fields = {"response": response, "latency_s": round(time.monotonic() - turn.started, 3)}
            if response.action == "answer" and response.sql:
                fields["execution"] = self.executor.execute(response.sql, turn.seconds_left())
        except Cancelled:
            return None
        except (AgentFault, TransportFault, UnreachableError) as fault:
            fields = self._failure(fault)
        trace = Trace(
            item_id=question.item.id,
            book=question.book,
            repeat=question.repeat,
            tool_calls=tuple(map(_shortened, turn.calls)),
            usage=self._priced(turn.usage),
        ).model_copy(update=fields)
        try:
            trace = self.retaker.beside_gold(question.item, trace)
        except UnreachableError as fault:
            # The reply was paid for, so it is kept.
            self.brakes.halt(Stop("incomplete", str(fault)))
        self.brakes.observe(trace)
        return trace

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

    def _priced(self, usage: Usage) -> Usage:
        if self.plan.price is None or usage.cost_usd is not None or usage == Usage():
            return usage
        price_in, price_out = self.plan.price
        cost = (usage.input_tokens or 0) * price_in + (usage.output_tokens or 0) * price_out
        return usage.model_copy(update={"cost_usd": cost / 1_000_000})


def wants_follow_up(plan: Plan, project: Project, question: Question, trace: Trace) -> bool:
    if not plan.follow_up or question.item.expect != "clarify":
        return False
    return grade_trace(project, question.item, None, trace).axes["ambiguity"].status == "pass"


def _shortened(call: Execution) -> Execution:
    if call.result is None or len(call.result.rows) <= _TOOL_ROWS_KEPT:
        return call
    kept = {"rows": call.result.rows[:_TOOL_ROWS_KEPT], "truncated": True}
    return call.model_copy(update={"result": call.result.model_copy(update=kept)})
