"""Snowflake: the session carries the tag, the time limit and the row cap."""

from collections.abc import Sequence
from typing import Any

from ledgerbench_adapter.warehouse.dbt_adapter import QUERY_TAG, AdapterWarehouse, whole_seconds

# A lost connection, or no virtual warehouse to run on.
_OUTAGE_STATES = ("08", "57P03")
_QUOTA_EXCEEDED = 90073


class SnowflakeWarehouse(AdapterWarehouse):
    adapter_type = dialect = "snowflake"
    metricflow = ("SNOWFLAKE", "snowflake.SnowflakeSqlPlanRenderer")
    to_local_time = (
        "CONVERT_TIMEZONE('UTC', :zone, :at)",
        "CAST(CONVERT_TIMEZONE(:zone, :at) AS TIMESTAMP_NTZ)",
    )
    refused_functions = (
        r"identifier|getvariable|get_ddl|system\$.*",
        r"cortex(_[^.]*|\..*)|to_file|get_presigned_url|build_\w+_url",
    )
    driver_variables = (r"SNOWFLAKE_\w*(KEY|TOKEN)\w*",)
    variable_prefixes = ("SNOWSQL_",)
    escape_string_prefix = ""
    # Integers and decimals are both called NUMBER.
    column_type_sql = (
        "iff(data_type = 'NUMBER', "
        "'NUMBER(' || numeric_precision || ',' || numeric_scale || ')', data_type)"
    )

    def session_statements(self) -> Sequence[str]:
        return (f"alter session set query_tag = '{QUERY_TAG}' timezone = 'UTC'",)

    def limit_statements(self, timeout_s: float, max_rows: int) -> Sequence[str]:
        return (
            f"alter session set statement_timeout_in_seconds = {whole_seconds(timeout_s)} "
            f"rows_per_resultset = {max_rows + 1}",
        )

    def is_outage(self, handle: Any, error: Exception) -> bool:
        # `select 1` needs no virtual warehouse, so it would not reveal these.
        return (
            (getattr(error, "sqlstate", None) or "").startswith(_OUTAGE_STATES)
            or getattr(error, "errno", None) == _QUOTA_EXCEEDED
            or super().is_outage(handle, error)
        )
