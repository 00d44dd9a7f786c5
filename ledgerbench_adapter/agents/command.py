"""`cmd:`: a program started for each question, with JSON on its standard streams."""

import os
import subprocess
import tempfile
import threading
from typing import IO

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents import processes
from ledgerbench_adapter.agents.base import Agent, AgentFault, Turn
from ledgerbench_adapter.agents.replies import oversized, read_reply
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.wire import Request, Response

_POLL_SECONDS = 0.05
_STDERR_KEPT = 2_000
_MAX_STDERR_BYTES = 100_000_000


class CommandAgent(Agent):
    def __init__(self, command: str) -> None:
        self.name = f"cmd:{command}"
        self._arguments = processes.split_command(command, "cmd")

    def ask(self, request: Request, turn: Turn) -> Response:
        # Files, not pipes: nothing blocks when the program ignores its input or leaves a child.
        with (
            tempfile.TemporaryFile() as stdin,
            tempfile.TemporaryFile() as stdout,
            tempfile.TemporaryFile() as stderr,
        ):
            stdin.write(f"{request.model_dump_json()}\n".encode())
            stdin.seek(0)
            status = self._run(turn, stdin, stdout, stderr)
            reply = _read(stdout, 0, limits.MAX_REPLY_BYTES)
            if _size(stdout) > limits.MAX_REPLY_BYTES:
                raise oversized(reply)
            if status:
                log = _read(stderr, max(0, _size(stderr) - _STDERR_KEPT), _STDERR_KEPT).strip()
                last_line = f": {log.splitlines()[-1]}" if log else ""
                raise AgentFault(f"the agent exited with status {status}{last_line}", reply or log)
        return read_reply(reply)

    def _run(self, turn: Turn, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]) -> int:
        try:
            process = processes.start(self._arguments, stdin=stdin, stdout=stdout, stderr=stderr)
        except OSError as error:
            raise InputError(
                f"--agent cmd: {self._arguments[0]} cannot be started: {error.strerror}. "
                "Name its interpreter too, as in 'cmd:python my_agent.py'."
            ) from error
        try:
            exited = _exit_event(process)
            while not exited.wait(_POLL_SECONDS) and _size(stdout) <= limits.MAX_REPLY_BYTES:
                turn.check()
                if _size(stderr) > _MAX_STDERR_BYTES:
                    raise AgentFault(f"the agent logged over {_MAX_STDERR_BYTES:,} bytes")
        finally:
            processes.end(process)
        return process.returncode


def _exit_event(process: "subprocess.Popen[bytes]") -> threading.Event:
    """`Popen.wait` with a time limit sleeps between polls, which would add to every latency."""
    exited = threading.Event()

    def wait() -> None:
        process.wait()
        exited.set()

    threading.Thread(target=wait, daemon=True).start()
    return exited


def _size(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size


def _read(stream: IO[bytes], start: int, length: int) -> str:
    stream.seek(start)
    return stream.read(length).decode("utf-8", "replace")
