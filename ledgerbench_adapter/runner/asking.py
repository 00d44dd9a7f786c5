"""Put questions to an agent, several at a time."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field

from ledgerbench_adapter.agents.base import Agent, AgentFault, Cancelled, NoAnswer, Turn
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.runner.execution import Executor
from ledgerbench_adapter.runner.requests import RequestMaker


@dataclass(frozen=True)
class Question:
    item: Item
    book: Book
    repeat: int


@dataclass
class Examiner:
    agent: Agent
    requests: RequestMaker
    executor: Executor
    stopping: threading.Event = field(default_factory=threading.Event)

    def ask_all(
        self, questions: Sequence[Question], lanes: int, record: Callable[[Trace], None]
    ) -> None:
        """`record` gets each trace as it arrives, on the calling thread."""
        with ThreadPoolExecutor(lanes) as pool:
            try:
                for done in as_completed([pool.submit(self._ask, each) for each in questions]):
                    if trace := done.result():
                        record(trace)
            finally:
                self.stopping.set()
                pool.shutdown(cancel_futures=True)

    def _ask(self, question: Question) -> Trace | None:
        request = self.requests.request(question.item, question.book)
        turn = Turn(
            question.item.id, question.book, request.budget.timeout_s, stopping=self.stopping
        )
        trace = Trace(item_id=question.item.id, book=question.book, repeat=question.repeat)
        try:
            response = self.agent.ask(request, turn)
        except Cancelled:
            return None
        except AgentFault as fault:
            outcome = "missing" if isinstance(fault, NoAnswer) else "agent_error"
            fields = {"outcome": outcome, "error": str(fault), "raw_reply": fault.raw_reply}
            return trace.model_copy(update=fields)
        latency = time.monotonic() - turn.started
        execution = None
        if response.action == "answer" and response.sql:
            execution = self.executor.execute(response.sql, turn.seconds_left())
        return trace.model_copy(
            update={"response": response, "execution": execution, "latency_s": round(latency, 3)}
        )
