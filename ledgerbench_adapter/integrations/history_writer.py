"""The one connection that may write, made by the target's own dbt adapter."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ledgerbench_adapter.errors import InputError, QueryError, UnreachableError
from ledgerbench_adapter.warehouse.engines.duckdb_file import locate
from ledgerbench_adapter.warehouse.engines.spark_driver import SparkDriver
from ledgerbench_adapter.warehouse.engines.trino import verifying
from ledgerbench_adapter.warehouse.messages import without_secrets
from ledgerbench_adapter.warehouse.profile import Target

ENGINES = (
    "bigquery",
    "databricks",
    "duckdb",
    "postgres",
    "redshift",
    "snowflake",
    "spark",
    "trino",
)
_PASSING = re.compile(r"\b((dead)?lock(ed)?|time(d )?out|concurrent|rate limit)\b", re.I)


class Writer:
    """Runs statements in the target's schema, and commits each."""

    def __init__(self, adapter: Any, target_name: str) -> None:
        self._adapter = adapter
        self._credentials = adapter.config.credentials
        self.target_name = target_name
        self.engine: str = self._credentials.type
        self.schema: str = self._credentials.schema

    def name_of(self, table: str) -> str:
        return str(self._relation(table))

    def create_schema(self) -> None:
        schema = self._relation(None)
        if self.engine in ("postgres", "redshift"):
            schema = schema.include(database=False)
        self.run(f"create schema if not exists {schema}")

    def run(self, sql: str, *, fetch: bool = False) -> list[tuple[Any, ...]]:
        """Raises `QueryError` where the statement is refused, `UnreachableError` in an outage."""
        try:
            return self._execute(sql, fetch)
        except Exception as error:  # Each adapter lets some of its driver's errors through.
            if _PASSING.search(self._reason(error)) or not self._answers():
                raise self._outage(error) from error
            raise QueryError(self._reason(error)) from error

    def connect(self) -> None:
        try:
            self._execute("select 1", fetch=True)
        except Exception as error:
            if self.engine == "duckdb" and not _PASSING.search(self._reason(error)):
                raise InputError(
                    f"The target '{self.target_name}' cannot be opened: {self._reason(error)}. "
                    f"Check it with `dbt debug --target {self.target_name}`."
                ) from error
            raise self._outage(error) from error
        if self.engine == "postgres":
            self.run("set lock_timeout = '60s'")

    def _execute(self, sql: str, fetch: bool) -> list[tuple[Any, ...]]:
        connections = self._adapter.connections
        _, table = connections.execute(sql, auto_begin=True, fetch=fetch)
        if connections.get_thread_connection().transaction_open:
            connections.commit()
        return [tuple(row) for row in table.rows]

    def _answers(self) -> bool:
        with suppress(Exception):
            return bool(self._execute("select 1", fetch=True))
        return False

    def _outage(self, error: Exception) -> UnreachableError:
        return UnreachableError(
            f"The target '{self.target_name}' is locked or cannot be reached: "
            f"{self._reason(error)}. Publish again once it is back."
        )

    def _reason(self, error: Exception) -> str:
        message = without_secrets(str(getattr(error, "msg", None) or error), self._credentials)
        # What follows quotes the statement, and so an agent's text.
        return re.split(r" LINE \d+:| == SQL", message)[0].rstrip(".")

    def _relation(self, table: str | None) -> Any:
        return self._adapter.Relation.create(
            database=self._credentials.database, schema=self.schema, identifier=table
        )


@contextmanager
def open_writer(target: Target) -> Iterator[Writer]:
    from dbt.adapters.factory import get_adapter_class_by_name

    profile = target.profile
    if profile.credentials.type not in ENGINES:
        raise InputError(
            f"The target '{profile.target_name}' is of type '{profile.credentials.type}'. "
            f"Results can be published to {', '.join(ENGINES)}."
        )
    config = SimpleNamespace(
        credentials=_credentials(target),
        profile_name=profile.profile_name,
        target_name=profile.target_name,
        threads=1,
        project_name="ledgerbench_dbt",
        cli_vars={},
        flags={},
        quoting={},
        query_comment=None,
        log_cache_events=False,
        target_path=str(target.artifacts_dir),
    )
    adapter = get_adapter_class_by_name(profile.credentials.type)(config, get_context("spawn"))
    with ExitStack() as stack:
        if profile.credentials.type == "spark" and profile.credentials.method == "session":
            # dbt-spark joins this session, which has the catalog of the project's folder.
            parameters = profile.credentials.server_side_parameters
            stack.callback(SparkDriver(parameters, target.project_dir).close)
        stack.callback(_disconnect, adapter)
        adapter.acquire_connection("ledgerbench_publish")
        writer = Writer(adapter, profile.target_name)
        writer.connect()
        yield writer


def _disconnect(adapter: Any) -> None:
    # Everything is committed by now, and a broken connection must not hide its own cause.
    with suppress(Exception):
        adapter.cleanup_connections()


def _credentials(target: Target) -> Any:
    credentials = target.profile.credentials
    if credentials.type == "trino":
        return verifying(credentials)
    if credentials.type != "duckdb":
        return credentials
    if credentials.path == ":memory:":
        raise InputError(
            f"The target '{target.profile.target_name}' is in memory, so it would keep nothing. "
            "Set its `path` in profiles.yml."
        )
    credentials = copy(credentials)
    credentials.keep_open = False
    credentials.path = _located(credentials.path, target.project_dir)
    credentials.attach = credentials.attach and [
        replace(each, path=_located(each.path, target.project_dir)) for each in credentials.attach
    ]
    return credentials


def _located(path: str, project_dir: Path) -> str:
    return str(locate(path, project_dir) or path)
