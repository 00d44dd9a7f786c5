"""Start an agent's process, end it with all that it starts, and say how it ended."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterable
from concurrent.futures import wait
from contextlib import suppress
from typing import IO, Any

import psutil

from ledgerbench_adapter.agents import watcher
from ledgerbench_adapter.agents.environment import Environment
from ledgerbench_adapter.agents.waiting import in_background
from ledgerbench_adapter.errors import InputError

LOG_KEPT = 2_000


def split_command(command: str, scheme: str, flag: str = "--agent") -> list[str]:
    """Split a command line as a shell would, without giving it to one."""
    try:
        arguments = shlex.split(command, posix=os.name != "nt")
    except ValueError as error:
        raise InputError(f"{flag} {scheme}: {error}. Check the command's quotes.") from error
    if not arguments or not shutil.which(arguments[0]):
        raise InputError(
            f"{flag} {scheme}: '{arguments[0] if arguments else ''}' is not a program that can "
            f"be run. Give a path or a name on PATH, as in {flag} '{scheme}:python my_agent.py'."
        )
    return arguments


def start(
    arguments: list[str], environment: Environment, **streams: Any
) -> "subprocess.Popen[bytes]":
    watcher.start()
    variables = environment.variables()
    process = subprocess.Popen(arguments, env=variables, start_new_session=True, **streams)
    watcher.watch(process.pid)
    return process


def start_command(
    arguments: list[str], environment: Environment, scheme: str, flag: str, **streams: Any
) -> "subprocess.Popen[bytes]":
    try:
        return start(arguments, environment, **streams)
    except OSError as error:
        raise InputError(
            f"{flag} {scheme}: {arguments[0]} cannot be started: {error.strerror}. "
            f"Name its interpreter too, as in '{scheme}:python my_agent.py'."
        ) from error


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


def describe_exit(status: int, log: str, environment: Environment) -> str:
    last_line = f": {log.splitlines()[-1]}" if log else ""
    return f"exited with status {status}{last_line}{environment.hint(log)}"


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
                self._kept = (self._kept + chunk)[-LOG_KEPT:]
