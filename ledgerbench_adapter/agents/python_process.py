"""One worker process of a `python:` agent, as its parent sees it. Messages are lines of JSON."""

import json
import queue
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents import processes
from ledgerbench_adapter.agents.base import AgentFault
from ledgerbench_adapter.agents.environment import Environment
from ledgerbench_adapter.agents.replies import oversized
from ledgerbench_adapter.agents.waiting import POLL_SECONDS, in_background
from ledgerbench_adapter.agents.watcher import import_path

_BOOTSTRAP = (
    "import sys; target, *sys.path = sys.argv[1:]; del sys.argv[1:]; "
    "from ledgerbench_adapter.agents.worker.serving import serve; serve(target)"
)
# JSON may take twelve bytes for one character.
_MAX_MESSAGE_BYTES = 13 * limits.MAX_REPLY_BYTES
_EXIT_SECONDS = 2.0


class WorkerProcess:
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
        ending = processes.describe_exit(self._process.returncode, log, self._environment)
        return AgentFault(f"the agent {ending}", log or None)

    def _write(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while line := self._outbox.get():
                stream.write(line)
                stream.flush()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while line := stream.readline(_MAX_MESSAGE_BYTES):
                self._inbox.put(line)
