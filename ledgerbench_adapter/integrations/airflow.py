"""Airflow 3 operators that call the `ledgerbench-dbt` command by its path.

This file imports only Airflow and the standard library, so it works as a copy on its own.
"""

import hashlib
import json
import os
import re
import signal
import subprocess
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from airflow.sdk import BaseOperator, Context

try:
    from airflow.sdk.exceptions import AirflowException, AirflowFailException, AirflowSkipException
except ImportError:  # They moved there in Airflow 3.2.
    from airflow.exceptions import AirflowException, AirflowFailException, AirflowSkipException

__all__ = ["LedgerbenchGradeOperator", "LedgerbenchPublishOperator"]

_FOLDER_FLAGS = ("--out", "--resume", "--no-resume", "--overwrite", "--no-overwrite")
_MEANINGS = {
    2: "bad usage or input",
    3: "the warehouse or a service could not be reached",
    130: "interrupted",
}


class _CommandOperator(BaseOperator):
    """Runs the command with no shell, logs its output, and stops it when the task is killed."""

    template_fields: Sequence[str] = ("executable", "project_dir", "arguments", "env")
    _process: "subprocess.Popen[str] | None" = None

    def __init__(
        self,
        *,
        project_dir: str | Path,
        executable: str | Path = "ledgerbench-dbt",
        arguments: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        # Airflow kills a task five seconds after it asks it to stop.
        kill_after: float = 4,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.project_dir = project_dir
        self.executable = executable
        self.arguments = arguments
        self.env = env
        self.kill_after = kill_after

    def on_kill(self) -> None:
        process = self._process
        if process is None or process.returncode is not None:
            return
        _signal_group(process, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(self.kill_after)
        _signal_group(process, signal.SIGKILL)

    def _own_arguments(self) -> list[str]:
        if isinstance(self.arguments, str):
            raise AirflowFailException("`arguments` takes a list, such as ['--limit', '20'].")
        return [str(argument) for argument in self.arguments]

    def _call(self, arguments: Sequence[str]) -> int:
        process = self._process = self._start(arguments)
        # In a thread, so that output is still read while `on_kill` waits, and so that a stray
        # child that holds the pipe open cannot hang the task.
        reader = threading.Thread(target=self._log_lines, args=(process.stdout,), daemon=True)
        reader.start()
        try:
            # A plain `wait` holds a lock that `on_kill`, run as a signal handler, would need.
            while (status := process.poll()) is None:
                time.sleep(0.1)
        finally:
            self.on_kill()
            reader.join(timeout=5)
        return status

    def _start(self, arguments: Sequence[str]) -> "subprocess.Popen[str]":
        added = {name: str(value) for name, value in (self.env or {}).items()}
        # The arguments are not logged, since one may be a token.
        self.log.info("Running %s %s in %s", self.executable, arguments[0], self.project_dir)
        try:
            return subprocess.Popen(
                [self.executable, *arguments],
                cwd=self.project_dir,
                env={**os.environ, "PYTHONUNBUFFERED": "1", **added},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                start_new_session=True,
            )
        except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
            raise AirflowFailException(
                f"{error.filename}: {error.strerror}. On the worker, `executable` must be the "
                "path of ledgerbench-dbt, and `project_dir` the dbt project's folder."
            ) from error

    def _log_lines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.log.info("%s", line.rstrip())


class LedgerbenchGradeOperator(_CommandOperator):
    """Run `ledgerbench-dbt grade`, and return the content of the run's `summary.json`.

    The XComs `summary` and `run_folder` are pushed even when the task fails.

    :param project_dir: The dbt project, which is the command's working directory.
    :param executable: The path of `ledgerbench-dbt`, in the virtualenv that holds dbt.
    :param arguments: Flags for `grade`, one word an element.
    :param runs_dir: Holds a folder for each DAG run. Relative to `project_dir`.
    :param env: Variables to add to the worker's environment.
    :param agent_env: Names of withheld variables that the agent's process is handed.
    :param kill_after: Seconds between SIGTERM and SIGKILL when the task is stopped.
    """

    template_fields: Sequence[str] = (*_CommandOperator.template_fields, "runs_dir", "agent_env")

    def __init__(
        self,
        *,
        runs_dir: str | Path = "ledgerbench-runs",
        agent_env: Sequence[str] = (),
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.runs_dir = runs_dir
        self.agent_env = agent_env

    def execute(self, context: Context) -> dict[str, Any]:
        instance = context["ti"]
        folder = Path(self.project_dir, self.runs_dir, _folder_name(instance)).absolute()
        arguments = self._grade_arguments(folder, is_retry=instance.try_number > 1)
        self.log.info("The run folder is %s", folder)
        path = folder / "summary.json"
        earlier = _version(path)
        try:
            status = self._call(arguments)
        finally:
            # A try that ends early leaves the summary of the one before, which is not its verdict.
            summary = _read_summary(path) if _version(path) not in (None, earlier) else None
            if self.do_xcom_push and path.exists():
                instance.xcom_push(key="run_folder", value=str(folder))
            if self.do_xcom_push and summary:
                instance.xcom_push(key="summary", value=summary)
        _check_status(status, _reasons(summary) if summary else "")
        if summary is None:
            raise AirflowFailException(
                f"ledgerbench-dbt wrote no {path}, so nothing was graded. See its output above."
            )
        return summary

    def _grade_arguments(self, folder: Path, is_retry: bool) -> list[str]:
        own = self._own_arguments()
        for flag in (argument.partition("=")[0] for argument in own):
            if flag in _FOLDER_FLAGS:
                raise AirflowFailException(
                    f"Remove {flag} from `arguments`: the operator chooses the run folder, under "
                    "`runs_dir`, and resumes it on a retry."
                )
        # `overwrite: true` in ledgerbench.yml would clash with --resume.
        resume = ["--resume", "--no-overwrite"] if is_retry else []
        names = [self.agent_env] if isinstance(self.agent_env, str) else self.agent_env
        handed = [f"--agent-env={name}" for name in names]
        return ["grade", "--out", str(folder), *resume, *handed, *own]


class LedgerbenchPublishOperator(_CommandOperator):
    """Run `ledgerbench-dbt publish`.

    Takes the grade operator's parameters, less `runs_dir` and `agent_env`.

    :param run_folder: The run to publish. The task is skipped if this is empty.
    :param target: The dbt target that may write the history tables.
    """

    template_fields: Sequence[str] = (*_CommandOperator.template_fields, "run_folder", "target")

    def __init__(self, *, run_folder: str | Path | None, target: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.run_folder = run_folder
        self.target = target

    def execute(self, context: Context) -> None:
        if not self.run_folder:
            raise AirflowSkipException("There is no run to publish.")
        arguments = ["publish", str(self.run_folder), "--target", str(self.target)]
        _check_status(self._call([*arguments, *self._own_arguments()]))


def _check_status(status: int, reasons: str = "") -> None:
    if status == 0:
        return
    if status < 0:
        raise AirflowException(f"ledgerbench-dbt was ended by signal {-status}.")
    meaning = reasons or _MEANINGS.get(status, "see its output above")
    message = f"ledgerbench-dbt exited with status {status}: {meaning}"
    # A wrapper script or a container reports a signal as 128 plus its number.
    if status == 3 or status > 128:
        raise AirflowException(message)
    raise AirflowFailException(message)


def _folder_name(instance: Any) -> Path:
    readable = re.sub(r"[^A-Za-z0-9_-]+", "-", instance.run_id)[:80]
    # The digest tells apart run ids that read the same, and the copies of a mapped task.
    digest = hashlib.sha256(f"{instance.run_id}/{instance.map_index}".encode()).hexdigest()[:8]
    return Path(instance.dag_id, instance.task_id, f"{readable}-{digest}")


def _version(path: Path) -> tuple[int, int] | None:
    try:
        details = path.stat()
    except OSError:
        return None
    return details.st_ino, details.st_mtime_ns


def _read_summary(path: Path) -> dict[str, Any]:
    summary: dict[str, Any] = json.loads(path.read_bytes())
    return summary


def _reasons(summary: Mapping[str, Any]) -> str:
    if summary.get("stop_reason"):
        return str(summary["stop_reason"])
    checks = (summary.get("gate") or {}).get("checks", ())
    return " ".join(check["reason"] for check in checks if not check["passed"])


def _signal_group(process: "subprocess.Popen[str]", number: signal.Signals) -> None:
    # macOS answers with PermissionError when the whole group has just ended.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)
