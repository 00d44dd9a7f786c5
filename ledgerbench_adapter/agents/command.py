"""`cmd:`: a program started for each question, with JSON on its standard streams."""

import os
import tempfile
from concurrent.futures import wait
from typing import IO

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents import processes
from ledgerbench_adapter.agents.base import Agent, AgentFault, Turn
from ledgerbench_adapter.agents.environment import INHERITED, Environment
from ledgerbench_adapter.agents.replies import oversized, read_reply
from ledgerbench_adapter.agents.waiting import POLL_SECONDS, in_background
from ledgerbench_adapter.formats.wire import Request, Response

_MAX_STDERR_BYTES = 100_000_000


class CommandAgent(Agent):
    def __init__(
        self, command: str, environment: Environment = INHERITED, flag: str = "--agent"
    ) -> None:
        self.name = f"cmd:{command}"
        self._arguments = processes.split_command(command, "cmd", flag)
        self._environment = environment
        self._flag = flag

    def ask(self, request: Request, turn: Turn) -> Response:
        return read_reply(self.exchange(request.model_dump_json(), turn))

    def exchange(self, text: str, turn: Turn) -> str:
        """Run the program once with the text on its stdin, and return its stdout."""
        # Files, not pipes: nothing blocks when the program ignores its input or leaves a child.
        with (
            tempfile.TemporaryFile() as stdin,
            tempfile.TemporaryFile() as stdout,
            tempfile.TemporaryFile() as stderr,
        ):
            stdin.write(f"{text}\n".encode())
            stdin.seek(0)
            status = self._run(turn, stdin, stdout, stderr)
            reply = _read(stdout, 0, limits.MAX_REPLY_BYTES)
            if _size(stdout) > limits.MAX_REPLY_BYTES:
                raise oversized(reply)
            if status:
                kept = processes.LOG_KEPT
                log = _read(stderr, max(0, _size(stderr) - kept), kept).strip()
                ending = processes.describe_exit(status, log, self._environment)
                raise AgentFault(f"the agent {ending}", reply or log)
        return reply

    def _run(self, turn: Turn, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]) -> int:
        streams = {"stdin": stdin, "stdout": stdout, "stderr": stderr}
        process = processes.start_command(
            self._arguments, self._environment, "cmd", self._flag, **streams
        )
        try:
            # `Popen.wait` with a time limit sleeps between polls, which would add to every latency.
            exited = in_background(process.wait)
            while not wait([exited], POLL_SECONDS).done and _size(stdout) <= limits.MAX_REPLY_BYTES:
                turn.check()
                if _size(stderr) > _MAX_STDERR_BYTES:
                    raise AgentFault(f"the agent logged over {_MAX_STDERR_BYTES:,} bytes")
        finally:
            processes.end(process)
        return process.returncode


def _size(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size


def _read(stream: IO[bytes], start: int, length: int) -> str:
    stream.seek(start)
    return stream.read(length).decode("utf-8", "replace")
