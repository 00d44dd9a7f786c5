"""The one connection that may write, made by the target's own dbt adapter."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import get_context
from types import SimpleNamespace
from typing import Any

from ledgerbench_adapter.errors import InputError, QueryError, UnreachableError
from ledgerbench_adapter.warehouse.dbt_adapter import without_secrets
from ledgerbench_adapter.warehouse.profile import Target

_PASSING = re.compile(r"\b((dead)?lock(ed)?|time(d )?out|concurrent|rate limit)\b", re.I)


class Writer:
    """Runs statements in the target's schema, and commits each."""

    def __init__(self, adapter: Any, target: Target) -> None:
        self._adapter = adapter
        self._credentials = adapter.config.credentials
        self.target_name = target.profile.target_name
        self.engine = target.engine
        self.schema: str = self._credentials.schema

    def name_of(self, table: str) -> str:
        return str(self._relation(table))

    def create_schema(self) -> None:
        schema = self._relation(None)
        if not self.engine.creates_schema_in_database:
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
            if self.engine.is_local and not _PASSING.search(self._reason(error)):
                raise InputError(
                    f"The target '{self.target_name}' cannot be opened: {self._reason(error)}. "
                    f"Check it with `dbt debug --target {self.target_name}`."
                ) from error
            raise self._outage(error) from error
        for statement in self.engine.publishing_statements:
            self.run(statement)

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

    profile, engine = target.profile, target.engine
    config = SimpleNamespace(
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
    with ExitStack() as stack:
        config.credentials = stack.enter_context(engine.publishing(profile, target.project_dir))
        adapter = get_adapter_class_by_name(engine.adapter_type)(config, get_context("spawn"))
        stack.callback(_disconnect, adapter)
        adapter.acquire_connection("ledgerbench_publish")
        writer = Writer(adapter, target)
        writer.connect()
        yield writer


def _disconnect(adapter: Any) -> None:
    # Everything is committed by now, and a broken connection must not hide its own cause.
    with suppress(Exception):
        adapter.cleanup_connections()
