"""`python:`: a function or an object, run in worker processes that a fault can end."""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents import processes
from ledgerbench_adapter.agents.base import (
    POLL_SECONDS,
    Agent,
    Environment,
    Setup,
    Turn,
    in_background,
    with_retries,
)
from ledgerbench_adapter.agents.failures import (
    AccessDenied,
    AgentFault,
    Cancelled,
    TransportFault,
    exit_fault,
    oversized,
    unless_outage,
)
from ledgerbench_adapter.agents.replies import read_reply
from ledgerbench_adapter.agents.watcher import import_path
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.wire import Request, Response, storable

LOAD_SECONDS = 300.0

_BOOTSTRAP = (
    "import sys; target, *sys.path = sys.argv[1:]; del sys.argv[1:]; "
    "from ledgerbench_adapter.agents.python_worker import serve; serve(target)"
)
# JSON may take twelve bytes for one character.
_MAX_MESSAGE_BYTES = 13 * limits.MAX_REPLY_BYTES
_EXIT_SECONDS = 2.0


class PythonAgent(Agent):
    """A worker serves one question at a time, so there are as many workers as lanes."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._target = setup.argument
        self._environment = setup.environment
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
            return unless_outage(self._attempt(request, turn))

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

    def _take_worker(self, turn: Turn) -> "WorkerProcess":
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

    def _start(self, stopping: threading.Event) -> "WorkerProcess":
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


def _converse(worker: "WorkerProcess", request: Request, turn: Turn) -> dict[str, Any]:
    worker.send({"request": request.model_dump(mode="json")})
    while "sql" in (message := worker.receive(turn.check)):
        worker.send(turn.execute_sql(storable(message["sql"])).model_dump(mode="json"))
    return message


def _fault(failure: dict[str, Any], environment: Environment) -> Exception:
    if "outage" in failure:
        message = storable(failure["outage"])
        if failure["is_denial"]:
            return AccessDenied(message)
        return TransportFault(message, retry=failure["retry"], retry_after=failure["retry_after"])
    error = storable(failure["error"])
    traceback = storable(failure["traceback"])
    return AgentFault(f"the agent raised {error}{environment.hint(traceback)}", traceback)


class WorkerProcess:
    """One worker, as its parent sees it. Messages are lines of JSON."""

    def __init__(self, target: str, directory: str, environment: Environment) -> None:
        self._inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._environment = environment
        self._has_ended = False
        try:
            self._process = processes.start(
                [sys.executable, "-u", "-c", _BOOTSTRAP, target, *import_path()],
                environment,
                cwd=directory,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise AgentFault(f"Python cannot be started: {error.strerror}.") from error
        stdin, stdout, stderr = self._process.stdin, self._process.stdout, self._process.stderr
        assert stdin and stdout and stderr
        # A thread for each pipe, so that a stuck worker blocks nothing.
        in_background(lambda: self._write(stdin))
        in_background(lambda: self._read(stdout))
        self._log = processes.LogTail(stderr)

    def send(self, message: dict[str, Any]) -> None:
        self._outbox.put(f"{json.dumps(message)}\n".encode())

    def receive(self, check: Callable[[], None]) -> dict[str, Any]:
        """Wait for a message, until `check` raises or the process dies."""
        while True:
            was_alive = self.is_alive()
            try:
                line = self._inbox.get(timeout=POLL_SECONDS)
            except queue.Empty:
                if not was_alive:
                    raise self._crash() from None
                check()
                continue
            if len(line) >= _MAX_MESSAGE_BYTES:
                raise oversized(line.decode("utf-8", "replace"))
            # Python's start-up hooks may print before the worker has taken the pipe for itself.
            with suppress(ValueError):
                if isinstance(message := json.loads(line), dict):
                    return message

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def end(self) -> None:
        if not self._has_ended:
            self._has_ended = True
            processes.end(self._process)
            self._outbox.put(b"")

    @staticmethod
    def retire(workers: Sequence["WorkerProcess"]) -> None:
        """Give idle workers a moment for their exit handlers, which may flush logs."""
        children = [child for worker in workers for child in processes.descendants(worker._process)]
        deadline = time.monotonic() + _EXIT_SECONDS
        try:
            for worker in workers:
                worker.send({"stop": True})
            for worker in workers:
                with suppress(subprocess.TimeoutExpired):
                    worker._process.wait(max(0, deadline - time.monotonic()))
        finally:
            for worker in workers:
                worker.end()
            processes.kill_all(children)

    def _crash(self) -> AgentFault:
        self.end()
        log = self._log.text(patience_s=1)
        return exit_fault("the agent", self._process.returncode, log, self._environment.hint(log))

    def _write(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while line := self._outbox.get():
                stream.write(line)
                stream.flush()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while line := stream.readline(_MAX_MESSAGE_BYTES):
                self._inbox.put(line)
