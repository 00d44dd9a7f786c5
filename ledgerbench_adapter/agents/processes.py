"""Start an agent's process so that it, and all that it starts, can be ended."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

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
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
