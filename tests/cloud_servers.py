"""Throwaway servers on loopback: Trino, and fakesnow in the place of Snowflake."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

LOOPBACK = "127.0.0.1"
# fakesnow has no `alter session`, so it is told to let that pass.
_FAKESNOW = """
import sys, uvicorn
from fakesnow.server import app, shared_fs
shared_fs.nop_regexes = ["alter session"]
uvicorn.run(app, host=sys.argv[1], port=int(sys.argv[2]))
"""


@contextmanager
def trino_server(folder):
    """Yields the target of a dbt profile. TRINO_PREFIX is where conda-forge's build lies."""
    prefix, port = Path(os.environ["TRINO_PREFIX"]), _free_port()
    home = prefix / "opt/trino-server"
    # Each further plugin would add seconds to the start.
    (folder / "plugin").mkdir()
    (folder / "plugin/memory").symlink_to(home / "plugin/memory")
    (folder / "etc/catalog").mkdir(parents=True)
    (folder / "etc/catalog/memory.properties").write_text("connector.name=memory\n")
    settings = {
        "node.environment": "test",
        "node.bind-ip": LOOPBACK,
        "node.internal-address": LOOPBACK,
        "http-server.http.port": port,
        "discovery.uri": f"http://{LOOPBACK}:{port}",
        "web-ui.enabled": "false",
    }
    (folder / "config").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
    java = [prefix / "bin/java", "-Xmx2g", "-XX:TieredStopAtLevel=1", "-Dconfig=config"]
    # Trino would otherwise attach to itself, and serve JMX on every interface.
    java += ["-XX:ReservedCodeCacheSize=240m"]
    java += ["-XX:+DisableAttachMechanism", "-Djava.net.preferIPv4Stack=true"]

    def is_ready():
        import trino

        if httpx.get(f"http://{LOOPBACK}:{port}/v1/info", trust_env=False).json()["starting"]:
            return False
        # The node takes work only once it has announced itself.
        with suppress(trino.exceptions.TrinoQueryError):
            cursor = trino.dbapi.connect(LOOPBACK, port, user="owner").cursor()
            cursor.execute("create table if not exists memory.default.ready as select 1 as n")
            return bool(cursor.fetchall())

    with _serving([*java, "-cp", f"{home}/lib/*", "io.trino.server.TrinoServer"], folder, is_ready):
        login = {"type": "trino", "host": LOOPBACK, "port": port, "user": "owner"}
        yield login | {"database": "memory", "schema": "analytics"}


@contextmanager
def snowflake_server(folder):
    """Yields the target of a dbt profile. FAKESNOW_VENV is the virtualenv that holds fakesnow."""
    python, port = Path(os.environ["FAKESNOW_VENV"], "bin/python"), _free_port()
    with _serving([python, "-c", _FAKESNOW, LOOPBACK, str(port)], folder, lambda: True):
        yield {
            "type": "snowflake",
            "host": LOOPBACK,
            "port": port,
            "protocol": "http",
            "account": "fakesnow",
            "user": "owner",
            "password": "throwaway-password",
            "database": "shop",
            "schema": "analytics",
            # The driver would otherwise ask each cloud's metadata service where it is running.
            "platform_detection_timeout_seconds": 0.0,
        }


@contextmanager
def _serving(command, folder, is_ready):
    """Run a server for as long as the block lasts. Kill it at once if it listens past loopback."""
    log = folder / "log"
    with log.open("w") as output:
        process = psutil.Popen(command, cwd=folder, stdout=output, stderr=subprocess.STDOUT)
    try:
        deadline, ready = time.monotonic() + 300, False
        while not ready:
            time.sleep(0.2)
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()[-4000:]
            with suppress(httpx.HTTPError, ValueError):
                ready = _listens(process) and is_ready()
        assert _listens(process)
        yield
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.wait()


def _free_port():
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


def _listens(process):
    sockets = process.net_connections("tcp")
    addresses = {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}
    assert addresses <= {LOOPBACK}, f"The server listens on {addresses}, and was killed."
    return bool(addresses)
