"""Trino: a client tag, a run time for the session, and results read page by page."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any

from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.warehouse.dbt_adapter import (
    QUERY_TAG,
    AdapterWarehouse,
    cursor_of,
    read_cursor,
    whole_seconds,
)

_OUTAGE_NAMES = (
    *("SERVER_STARTING_UP", "SERVER_SHUTTING_DOWN", "NO_NODES_AVAILABLE", "QUERY_QUEUE_FULL"),
    *("REMOTE_HOST_GONE", "REMOTE_TASK_ERROR", "PAGE_TRANSPORT_TIMEOUT"),
)


class TrinoWarehouse(AdapterWarehouse):
    adapter_type = dialect = "trino"
    metricflow = ("TRINO", "trino.TrinoSqlPlanRenderer")
    # A decimal would keep too few places.
    fraction = "CAST({} AS DOUBLE)"
    to_local_time = (
        "CAST(AT_TIMEZONE(WITH_TIMEZONE(:at, 'UTC'), :zone) AS TIMESTAMP(6))",
        "CAST(AT_TIMEZONE(:at, :zone) AS TIMESTAMP(6))",
    )

    def __init__(self, profile: Any) -> None:
        super().__init__(profile)
        own = self.credentials = _verifying(self.credentials)
        own.client_tags = [*(own.client_tags or ()), QUERY_TAG]
        own.timezone = own.timezone or "UTC"

    @classmethod
    @contextmanager
    def publishing(cls, profile: Any, project_dir: Path) -> Iterator[Any]:
        yield _verifying(profile.credentials)

    def fetch(self, handle: Any, sql: str, timeout_s: float, max_rows: int) -> Table:
        # dbt's wrapper fetches every row, so go to the driver's connection inside it.
        with cursor_of(handle.handle) as cursor:
            cursor.execute(f"set session query_max_run_time = '{whole_seconds(timeout_s)}s'")
            cursor.fetchall()
            cursor.execute(sql)
            # Closing the cursor cancels what is left of the query.
            return read_cursor(cursor, max_rows)

    def is_outage(self, handle: Any, error: Exception) -> bool:
        # An external error comes from the storage or the metastore behind a catalog.
        return (
            getattr(error, "error_type", None) == "EXTERNAL"
            or getattr(error, "error_name", None) in _OUTAGE_NAMES
            or super().is_outage(handle, error)
        )

    def reason(self, error: Exception) -> str:
        return str(getattr(error, "message", None) or super().reason(error))


def _verifying(credentials: Any) -> Any:
    """A copy that checks the server's certificate, unless the profile says `cert: false`."""
    own = copy(credentials)
    # Left unset, the adapter checks nothing unless a flag of the project reaches it.
    own.cert = True if own.cert is None else own.cert
    return own
