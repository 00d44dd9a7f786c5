"""A process that ends the agents' processes once ours has gone, even by `kill -9`.

It reads a process id a line: positive to watch that process, negative to forget it. However we
end, the system closes the pipe.
"""

import atexit
import os
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache

import psutil

_BOOTSTRAP = f"import sys; sys.path = sys.argv[1:]; from {__name__} import serve; serve()"
_LOOK_SECONDS = 1.0
_lock = threading.Lock()


def start() -> None:
    """Call it first, so that no process waits long to be watched."""
    _tell("")


def watch(pid: int) -> None:
    _tell(f"{pid}\n")


def forget(pid: int) -> None:
    _tell(f"{-pid}\n")


def import_path() -> list[str]:
    """With it, another Python can import whatever this process can."""
    return [os.path.abspath(entry) for entry in sys.path]


def kill_group(pid: int) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def serve() -> None:
    inbox: queue.SimpleQueue[int] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(inbox,), daemon=True).start()
    families: dict[int, set[psutil.Process]] = {}
    while True:
        try:
            pid = inbox.get(timeout=_LOOK_SECONDS)
        except queue.Empty:
            # A server exits when its input closes, and then nothing leads to its children.
            _look(families)
            continue
        if pid == 0:
            break
        if pid > 0:
            families[pid] = set()
        else:
            families.pop(-pid, None)
    _look(families)
    for pid, family in families.items():
        kill_group(pid)
        for process in family:
            with suppress(psutil.Error):
                process.kill()


def _listen(inbox: "queue.SimpleQueue[int]") -> None:
    for line in sys.stdin:
        inbox.put(int(line))
    inbox.put(0)


def _look(families: dict[int, set[psutil.Process]]) -> None:
    for pid, family in families.items():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            family.update([process, *process.children(recursive=True)])


def _tell(line: str) -> None:
    # A run is not worth stopping for want of its watcher.
    with _lock, suppress(OSError, ValueError):
        if pipe := _watcher().stdin:
            pipe.write(line.encode())


@cache
def _watcher() -> "subprocess.Popen[bytes]":
    process = subprocess.Popen(
        [sys.executable, "-c", _BOOTSTRAP, *import_path()],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        # So that a signal to our whole group spares it.
        start_new_session=True,
    )
    atexit.register(process.communicate)
    return process
