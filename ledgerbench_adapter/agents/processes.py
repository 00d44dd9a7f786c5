"""Start an agent's process so that it, and all that it starts, can be ended."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

import psutil

from ledgerbench_adapter.errors import InputError


def split_command(command: str, scheme: str) -> list[str]:
    """Split a command line as a shell would, without giving it to one."""
    try:
        arguments = shlex.split(command, posix=os.name != "nt")
    except ValueError as error:
        raise InputError(f"--agent {scheme}: {error}. Check the command's quotes.") from error
    if not arguments or not shutil.which(arguments[0]):
        raise InputError(
            f"--agent {scheme}: '{arguments[0] if arguments else ''}' is not a program that can "
            f"be run. Give a path or a name on PATH, as in --agent '{scheme}:python my_agent.py'."
        )
    return arguments


def start(arguments: list[str], **streams: Any) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(arguments, start_new_session=True, **streams)


def end(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is None:
        # A child may have left the process group.
        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()
        process.kill()
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
