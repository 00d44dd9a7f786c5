"""BigQuery: each query is a labelled job with a time-out and the profile's cost limit."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.warehouse.base import to_table
from ledgerbench_adapter.warehouse.dbt_adapter import QUERY_TAG, AdapterWarehouse, whole_seconds

_log = logging.getLogger("ledgerbench_adapter")
# The job's own time-out comes first. This much later, it is the service that does not answer.
_GRACE_SECONDS = 30
_OUTAGE_STATUSES = (401, 429, 500, 502, 503, 504)
# Several of these come with status 400, like a bad query.
_OUTAGE_REASONS = (
    *("rateLimitExceeded", "jobRateLimitExceeded", "quotaExceeded", "billingNotEnabled"),
    *("backendError", "jobBackendError", "internalError", "jobInternalError", "tableUnavailable"),
)
_OWN_LIMITS = ("bytesBilledLimitExceeded", "timeout")


class BigQueryWarehouse(AdapterWarehouse):
    """A handle is a `google.cloud.bigquery.Client`."""

    adapter_type = dialect = "bigquery"
    metricflow = ("BIGQUERY", "big_query.BigQuerySqlPlanRenderer")
    to_local_time = ("DATETIME(TIMESTAMP(:at), :zone)", "DATETIME(:at, :zone)")
    # It does compare a TIMESTAMP with text.
    compares_timestamps_with_dates = False
    refused_functions = (r"external_query|generate_(text|bool|int|double|table)|obj\..*",)
    driver_variables = (
        r"GOOGLE_(APPLICATION_CREDENTIALS\w*|OAUTH_ACCESS_TOKEN)",
        r"CLOUDSDK_AUTH_\w+",
    )
    escape_string_prefix = ""

    @classmethod
    def truncated(cls, time: str, grain: str) -> str:
        return f"TIMESTAMP_TRUNC({time}, {'isoweek' if grain == 'week' else grain})"

    def __init__(self, profile: Any) -> None:
        super().__init__(profile)
        if not self.credentials.maximum_bytes_billed:
            _log.warning(
                "Nothing limits what an agent's query may cost. Set `maximum_bytes_billed` in the "
                "target '%s'.",
                profile.target_name,
            )

    def fetch(self, handle: Any, sql: str, timeout_s: float, max_rows: int) -> Table:
        patience = timeout_s + _GRACE_SECONDS
        config = import_module("google.cloud.bigquery").QueryJobConfig(**self._settings(timeout_s))
        job = handle.query(sql, job_config=config, job_retry=None, timeout=patience)
        try:
            rows = job.result(max_results=max_rows + 1, timeout=patience)
        except BaseException:
            with suppress(Exception):
                job.cancel()
            raise
        names = [field.name for field in rows.schema]
        return to_table(names, (row.values() for row in rows), max_rows)

    def is_outage(self, handle: Any, error: Exception) -> bool:
        status = getattr(error, "code", None)
        if status is None:
            return super().is_outage(handle, error)
        details = getattr(error, "errors", None) or ()
        reasons = {each.get("reason") for each in details if isinstance(each, dict)}
        # The client gives status 500 to any reason that it does not know, these included.
        if not reasons.isdisjoint(_OWN_LIMITS):
            return False
        return status in _OUTAGE_STATUSES or not reasons.isdisjoint(_OUTAGE_REASONS)

    def column_rows(
        self, database: str | None, relations: Sequence[Relation]
    ) -> Iterator[Sequence[Any]]:
        project = self.quoted(database or self.credentials.database)
        for dataset in sorted({relation.schema for relation in relations}):
            try:
                yield from self.catalogue(
                    "select table_schema, table_name, column_name, data_type "
                    f"from {project}.{self.quoted(dataset)}.INFORMATION_SCHEMA.COLUMNS "
                    f"where {self.among(relations, 'table_schema', 'table_name')} "
                    "and is_hidden = 'NO' order by ordinal_position"
                )
            except QueryError as error:
                _log.warning("The dataset %s is left out: %s", dataset, error)

    def _settings(self, timeout_s: float) -> dict[str, Any]:
        own = self.credentials
        priority = getattr(own, "priority", None)
        settings = {
            "use_legacy_sql": False,
            "labels": {"tool": QUERY_TAG},
            "default_dataset": f"{own.database}.{own.schema}",
            "job_timeout_ms": whole_seconds(timeout_s) * 1000,
            "maximum_bytes_billed": own.maximum_bytes_billed or None,
            "priority": priority.value.upper() if priority else None,
            "reservation": getattr(own, "reservation", None),
        }
        return {name: value for name, value in settings.items() if value is not None}
