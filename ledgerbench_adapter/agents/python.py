"""`python:`: a function or an object, run in worker processes that a fault can end."""

import os
import threading
import time
from importlib.metadata import entry_points
from typing import Any

from ledgerbench_adapter.agents.base import Agent, AgentFault, Cancelled, TransportFault, Turn
from ledgerbench_adapter.agents.environment import INHERITED, Environment
from ledgerbench_adapter.agents.python_process import WorkerProcess
from ledgerbench_adapter.agents.replies import read_reply
from ledgerbench_adapter.agents.transport import status_fault, with_retries
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.wire import Request, Response, storable

ENTRY_POINT_GROUP = "ledgerbench_dbt.agents"
LOAD_SECONDS = 300.0


class PythonAgent(Agent):
    """A worker serves one question at a time, so there are as many workers as lanes."""

    def __init__(self, target: str, environment: Environment = INHERITED) -> None:
        self.name = f"python:{target}"
        self._target = target
        self._environment = environment
        self._directory = os.getcwd()
        self._lock = threading.Lock()
        try:
            self._idle = [self._start(threading.Event())]
        except AgentFault as fault:
            raise InputError(f"--agent {self.name}: {fault}") from fault

    def ask(self, request: Request, turn: Turn) -> Response:
        calls_before = len(turn.calls)

        def attempt() -> str:
            # An attempt lost to the network does not use up the budget.
            del turn.calls[calls_before:]
            return self._attempt(request, turn)

        return read_reply(with_retries(attempt, turn))

    def close(self) -> None:
        with self._lock:
            workers, self._idle = self._idle, []
        WorkerProcess.retire(workers)

    def _attempt(self, request: Request, turn: Turn) -> str:
        worker = self._take_worker(turn)
        try:
            outcome = _converse(worker, request, turn)
        except BaseException:
            worker.end()
            raise
        with self._lock:
            self._idle.append(worker)
        if "reply" not in outcome:
            raise _fault(outcome, self._environment)
        return storable(outcome["reply"])

    def _take_worker(self, turn: Turn) -> WorkerProcess:
        with self._lock:
            while self._idle:
                if (worker := self._idle.pop()).is_alive():
                    return worker
                worker.end()
        began = time.monotonic()
        try:
            return self._start(turn.stopping)
        except AgentFault as fault:
            # It loaded before, and it has not seen this question.
            raise TransportFault(
                f"another copy of the agent did not start: {fault} "
                "If only one copy can run at a time, pass --concurrency 1"
            ) from fault
        finally:
            turn.started += time.monotonic() - began

    def _start(self, stopping: threading.Event) -> WorkerProcess:
        deadline = time.monotonic() + LOAD_SECONDS

        def check() -> None:
            if stopping.is_set():
                raise Cancelled
            if time.monotonic() > deadline:
                raise AgentFault(f"it took over {LOAD_SECONDS:g} s")

        worker = WorkerProcess(self._target, self._directory, self._environment)
        try:
            if problem := worker.receive(check)["problem"]:
                problem += self._environment.hint(problem)
        except AgentFault as fault:
            problem = f"while it was being imported, {fault}. Check what its module runs on import."
        except BaseException:
            worker.end()
            raise
        if problem:
            worker.end()
            raise AgentFault(storable(problem))
        return worker


def installed_agents() -> dict[str, str]:
    """The target of each agent that an installed package registers, by name. None is imported."""
    return {
        point.name: point.value.partition("[")[0].replace(" ", "")
        for point in entry_points(group=ENTRY_POINT_GROUP)
    }


def _converse(worker: WorkerProcess, request: Request, turn: Turn) -> dict[str, Any]:
    worker.send({"request": request.model_dump(mode="json")})
    while "sql" in (message := worker.receive(turn.check)):
        worker.send(turn.execute_sql(storable(message["sql"])).model_dump(mode="json"))
    return message


def _fault(failure: dict[str, Any], environment: Environment) -> Exception:
    error = storable(failure["error"])
    if failure["status"]:
        return status_fault(failure["status"], {"retry-after": failure["retry_after"]}, error)
    if failure["unreachable"]:
        return TransportFault(error)
    traceback = storable(failure["traceback"])
    return AgentFault(f"the agent raised {error}{environment.hint(traceback)}", traceback)
