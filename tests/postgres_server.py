"""A throwaway PostgreSQL server on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml

PASSWORD = "throwaway-password"
# PostgreSQL refuses to run as root.
_AS_USER = {"user": "postgres", "group": "postgres", "extra_groups": []} if not os.getuid() else {}


@contextmanager
def postgres_server():
    with tempfile.TemporaryDirectory(prefix="ledgerbench-postgres-") as name:
        folder = Path(name)
        (folder / "password").write_text(PASSWORD)
        if _AS_USER:
            shutil.chown(folder, "postgres", "postgres")
        options = "-D data -U owner -A scram-sha-256 --pwfile=password -E UTF8 --locale=C --no-sync"
        _run(folder, "initdb", *options.split())
        server = PostgresServer(folder, _free_port())
        try:
            server.start()
            yield server
        finally:
            server.stop()


@dataclass(frozen=True)
class PostgresServer:
    folder: Path
    port: int

    def output(self, **changes):
        """One target of a dbt profile, as a superuser unless changed."""
        return {
            "type": "postgres",
            "host": "127.0.0.1",
            "port": self.port,
            "user": "owner",
            "password": PASSWORD,
            "dbname": "postgres",
            "schema": "analytics",
            "threads": 2,
            "retries": 0,
        } | changes

    def write_profile(self, folder, name, **changes):
        profile = {"target": "postgres", "outputs": {"postgres": self.output(**changes)}}
        Path(folder, "profiles.yml").write_text(yaml.safe_dump({name: profile}))

    def execute(self, sql):
        """Run SQL as the superuser, and return any rows."""
        import psycopg2

        login = {key: self.output()[key] for key in ("host", "port", "user", "password", "dbname")}
        with closing(psycopg2.connect(**login)) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def is_running(self):
        return (self.folder / "data" / "postmaster.pid").exists()

    def start(self):
        settings = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off -c jit=off -c timezone=UTC"
        if not self.is_running():
            _run(self.folder, "pg_ctl", "start", "-D", "data", "-l", "log", "-w", "-o", settings)

    def stop(self):
        if self.is_running():
            _run(self.folder, "pg_ctl", "stop", "-D", "data", "-m", "fast", "-w")


def _run(folder, program, *arguments):
    installed = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"))
    path = shutil.which(program) or (installed and installed[-1])
    assert path, f"{program} was not found: install PostgreSQL's server programs."
    done = subprocess.run(
        [path, *arguments], cwd=folder, capture_output=True, text=True, **_AS_USER
    )
    assert not done.returncode, done.stdout + done.stderr


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
