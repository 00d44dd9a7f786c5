"""The company on a local Spark that listens on loopback only."""

import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress

import psutil
import yaml

from ledgerbench_adapter.demo import COMPANY_PARTS
from tests.dbt_projects import ROOT, run_dbt

LOOPBACK = "127.0.0.1"
ENVIRONMENT = {"SPARK_LOCAL_IP": LOOPBACK}
SESSION = {
    "type": "spark",
    "method": "session",
    "host": LOOPBACK,
    "schema": "company",
    "threads": 2,
    "server_side_parameters": {
        "spark.master": "local[2]",
        "spark.driver.host": LOOPBACK,
        "spark.driver.bindAddress": LOOPBACK,
        "spark.driver.memory": "2g",
        # A short-lived JVM spends more on its optimising compiler than it gets back.
        # The quick compiler alone gets a code cache of 48 MB, which generated code can fill.
        "spark.driver.extraJavaOptions": (
            "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m -XX:+UseSerialGC"
        ),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.codegen.wholeStage": "false",
    },
}


def build_company(folder):
    for part in COMPANY_PARTS:
        (folder / part).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / part).is_dir() else shutil.copy)(ROOT / part, folder / part)
    write_profile(folder, SESSION)
    run_dbt(folder, "build", env=ENVIRONMENT)
    return folder


def write_profile(folder, output):
    profile = {"ledgerbench_dbt": {"target": "spark", "outputs": {"spark": output}}}
    (folder / "profiles.yml").write_text(yaml.safe_dump(profile))


def run_command(folder, *arguments, **env):
    """The finished command, and the processes that it left behind."""
    mark = uuid.uuid4().hex
    done = subprocess.run(
        [sys.executable, "-m", "ledgerbench_adapter", *map(str, arguments)],
        cwd=folder,
        env=os.environ | ENVIRONMENT | env | {"STARTED_BY_TEST": mark},
        capture_output=True,
        text=True,
    )
    left = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.name() == "java" and process.environ().get("STARTED_BY_TEST") == mark:
                left.append(process)
    return done, left


def thrift_output(port):
    return {
        "type": "spark",
        "method": "thrift",
        "host": LOOPBACK,
        "port": port,
        "user": "reader",
        "schema": "company",
    }


def thrift_environment():
    """The server takes its address from the JVM's environment, and else listens everywhere."""
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    return {"HIVE_SERVER2_THRIFT_BIND_HOST": LOOPBACK, "HIVE_SERVER2_THRIFT_PORT": str(port)}


def start_thrift_server(session):
    """Spark's own server, inside the JVM that `session` runs in. Returns its port."""
    jvm = session._jvm
    assert jvm.System.getenv("HIVE_SERVER2_THRIFT_BIND_HOST") == LOOPBACK
    port = int(jvm.System.getenv("HIVE_SERVER2_THRIFT_PORT"))
    process = psutil.Process(session.sparkContext._gateway.proc.pid)
    starter = jvm.org.apache.spark.sql.hive.thriftserver.HiveThriftServer2
    starter.startWithSparkSession(session._jsparkSession.newSession(), False)
    for _ in range(600):
        listening = [each.laddr for each in process.net_connections() if each.status == "LISTEN"]
        if not all(address.ip.endswith(LOOPBACK) for address in listening):
            process.kill()
            raise AssertionError(f"Spark listens beyond loopback: {listening}")
        if any(address.port == port for address in listening):
            return port
        time.sleep(0.1)
    raise AssertionError("the Thrift server did not start")
