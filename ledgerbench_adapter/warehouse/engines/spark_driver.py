"""Start the JVM of a Spark session as dbt would, and end it again."""

import logging
import os
import signal
import subprocess
import tempfile
import threading
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ledgerbench_adapter.errors import InputError, UnreachableError

_DEFAULTS = {"spark.app.name": "ledgerbench-dbt", "spark.sql.catalogImplementation": "hive"}
# They print errors that are also raised.
_NOISY_LOGGERS = ("SQLQueryContextLogger", "DataFrameQueryContextLogger")
_EXIT_SECONDS = 20


class SparkDriver:
    """Joins the Spark that this process already runs, if any, and then leaves it running."""

    def __init__(self, parameters: Mapping[str, str], project_dir: Path) -> None:
        if "spark.remote" in parameters or os.environ.get("SPARK_REMOTE"):
            raise InputError(
                "Spark Connect (`spark.remote`, SPARK_REMOTE) is not supported. "
                "Use a target with `method: thrift`, `http` or `odbc`."
            )
        _quieten()
        from pyspark import SparkContext
        from pyspark.sql import SparkSession

        self._gateway: Any = None
        self._context: Any = None
        try:
            if SparkContext._gateway is None:
                self._launch(_DEFAULTS | dict(parameters), _dbt_folder(project_dir))
            self.session: Any = SparkSession.builder.enableHiveSupport().getOrCreate().newSession()
            """Its settings and functions are its own."""
        except BaseException:
            self.close()
            raise

    def is_running(self) -> bool:
        try:
            return not self.session.sparkContext._jsc.sc().isStopped()
        # A dead JVM shows as anything from a socket error to a missing attribute.
        except Exception:
            return False

    def close(self) -> None:
        from pyspark import SparkContext
        from pyspark.sql import SparkSession

        gateway, self._gateway = self._gateway, None
        if gateway is None:
            return
        if self._context:
            with suppress(Exception):
                self._context.stop()
        gateway.shutdown()
        _end(gateway.proc)
        # pyspark never expects its JVM to end, and would hand the dead one to the next caller.
        SparkContext._gateway = SparkContext._jvm = SparkContext._active_spark_context = None
        SparkSession._instantiatedSession = SparkSession._activeSession = None

    def _launch(self, parameters: Mapping[str, str], folder: Path) -> None:
        from pyspark import SparkConf, SparkContext
        from pyspark.errors import PySparkRuntimeError
        from pyspark.java_gateway import launch_gateway

        launch: Callable[..., Any] = launch_gateway
        conf = SparkConf().setAll(list(parameters.items()))
        with tempfile.TemporaryFile() as log:
            try:
                self._gateway = launch(conf, {"cwd": folder, "stdout": log, "stderr": log})
            except (PySparkRuntimeError, OSError) as error:
                log.seek(0)
                said = log.read().decode(errors="replace").splitlines()
                reason = [line for line in said if line[:1].strip()][-1:] or [str(error)]
                raise InputError(
                    f"Spark did not start: {reason[0]}. Check Java (JAVA_HOME) and the target's "
                    "`server_side_parameters` with `dbt debug`."
                ) from error
        on_interrupt = signal.getsignal(signal.SIGINT)
        try:
            self._context = SparkContext(conf=conf, gateway=self._gateway)
        except Exception as error:
            raise UnreachableError(f"Spark did not start: {reason_of(error)}") from error
        # pyspark takes Ctrl-C for itself, with a handler that outlives the JVM.
        if on_interrupt and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, on_interrupt)


def reason_of(error: BaseException) -> str:
    """Spark's message, without the plan and the Java stack that follow it."""
    text = str(error)
    if cause := getattr(error, "java_exception", None):
        with suppress(Exception):
            text = str(cause.getMessage() or text)
    return text.strip().partition("\n")[0].rstrip(";")


def _dbt_folder(project_dir: Path) -> Path:
    """Unless it is told otherwise, Spark keeps its catalog wherever dbt was started."""
    return Path.cwd() if Path("metastore_db").is_dir() else project_dir


def _quieten() -> None:
    # No pandas is used here.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    from pyspark.logger import PySparkLogger

    for name in _NOISY_LOGGERS:
        PySparkLogger.getLogger(name).setLevel(logging.CRITICAL + 1)


def _end(process: "subprocess.Popen[bytes] | None") -> None:
    """The JVM exits when its input closes. There is none to end under spark-submit."""
    if process is None or process.stdin is None:
        return
    process.stdin.close()
    try:
        process.wait(_EXIT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
