"""Start an agent's process, and end it with all that it starts."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from concurrent.futures import wait
from contextlib import suppress
from typing import IO, Any

import psutil

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents import watcher
from ledgerbench_adapter.agents.base import POLL_SECONDS, Environment, Turn, in_background
from ledgerbench_adapter.agents.failures import (
    AgentFault,
    TransportFault,
    exit_fault,
    oversized,
    unless_outage,
)
from ledgerbench_adapter.errors import InputError

# EX_TEMPFAIL of sysexits.h.
_TRY_AGAIN = 75
_LOG_KEPT = 2_000
_MAX_STDERR_BYTES = 100_000_000


class Command:
    """A command line, split as a shell would split it, without giving it to one."""

    def __init__(self, spec: str, environment: Environment, flag: str = "--agent") -> None:
        """`spec` is SCHEME:COMMAND, as it was given to `flag`."""
        self._scheme, _, command = spec.partition(":")
        self._where = f"{flag} {self._scheme}"
        self.environment = environment
        try:
            self._arguments = shlex.split(command, posix=os.name != "nt")
        except ValueError as error:
            raise InputError(f"{self._where}: {error}. Check the command's quotes.") from error
        program = self._arguments[0] if self._arguments else ""
        if not shutil.which(program):
            raise InputError(
                f"{self._where}: '{program}' is not a program that can be run. Give a path or a "
                f"name on PATH, as in {flag} '{self._scheme}:python my_agent.py'."
            )

    def start(self, **streams: Any) -> "subprocess.Popen[bytes]":
        try:
            return start(self._arguments, self.environment, **streams)
        except OSError as error:
            raise InputError(
                f"{self._where}: {self._arguments[0]} cannot be started: {error.strerror}. "
                f"Name its interpreter too, as in '{self._scheme}:python my_agent.py'."
            ) from error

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
                log = _read(stderr, max(0, _size(stderr) - _LOG_KEPT), _LOG_KEPT).strip()
                if status == _TRY_AGAIN:
                    raise TransportFault(str(exit_fault("the agent", status, log, "")))
                for last_words in (reply, log.rpartition("\n")[2]):
                    unless_outage(last_words)
                raise exit_fault("the agent", status, log, self.environment.hint(log), reply)
        return unless_outage(reply)

    def _run(self, turn: Turn, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]) -> int:
        process = self.start(stdin=stdin, stdout=stdout, stderr=stderr)
        try:
            # `Popen.wait` with a time limit sleeps between polls, which would add to every latency.
            exited = in_background(process.wait)
            while not wait([exited], POLL_SECONDS).done and _size(stdout) <= limits.MAX_REPLY_BYTES:
                turn.check()
                if _size(stderr) > _MAX_STDERR_BYTES:
                    raise AgentFault(f"the agent logged over {_MAX_STDERR_BYTES:,} bytes")
        finally:
            end(process)
        return process.returncode


def start(
    arguments: list[str], environment: Environment, **streams: Any
) -> "subprocess.Popen[bytes]":
    watcher.start()
    variables = environment.variables()
    process = subprocess.Popen(arguments, env=variables, start_new_session=True, **streams)
    watcher.watch(process.pid)
    return process


def end(process: "subprocess.Popen[bytes]") -> None:
    kill_all(descendants(process))
    process.kill()
    watcher.kill_group(process.pid)
    watcher.forget(process.pid)
    process.wait()


def descendants(process: "subprocess.Popen[bytes]") -> list[psutil.Process]:
    """Once the process has gone, nothing leads to a child that left its process group."""
    with suppress(psutil.Error):
        if process.poll() is None:
            return psutil.Process(process.pid).children(recursive=True)
    return []


def kill_all(children: Iterable[psutil.Process]) -> None:
    for child in children:
        with suppress(psutil.Error):
            child.kill()


class LogTail:
    """Drains a pipe, so that its writer never blocks, and keeps the end of it."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._kept = b""
        self._reading = in_background(lambda: self._read(stream))

    def text(self, patience_s: float = 0) -> str:
        """Waits that long for the pipe to close."""
        wait([self._reading], patience_s)
        return self._kept.decode("utf-8", "replace").strip()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while chunk := os.read(stream.fileno(), 65_536):
                self._kept = (self._kept + chunk)[-_LOG_KEPT:]


def _size(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size


def _read(stream: IO[bytes], start: int, length: int) -> str:
    stream.seek(start)
    return stream.read(length).decode("utf-8", "replace")
