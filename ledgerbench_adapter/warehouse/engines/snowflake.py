"""Snowflake: the session carries the tag, the time limit and the row cap."""

from collections.abc import Sequence
from typing import Any

from sqlglot import exp

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.parse import parse_statement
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

    def check_functions(self, sql: str, project: Project) -> None:
        """A semantic view may be read only if every table behind it could be read directly."""
        for view in parse_statement(sql, self.dialect).find_all(exp.SemanticView):
            tables = self._tables_behind(view.this)
            if not tables or not all(_is_visible(project, *table) for table in tables):
                # One message for all, so that an agent cannot probe for hidden relations.
                name = view.this.sql(self.dialect)
                raise QueryError(f"{name} is not a semantic view over this project's tables")

    def _tables_behind(self, view: exp.Table) -> Sequence[Sequence[Any]]:
        # A bare name may be found outside the session's schema, so the one checked must be named.
        if not view.db:
            raise QueryError(f"write the semantic view {view.name} with its schema")
        *database, schema, name = (
            part.name if part.args.get("quoted") else part.name.upper() for part in view.parts
        )
        prefix = f"{self.quoted(database[0])}." if database else ""
        return self.catalogue(
            "select base_table_name, base_table_schema, base_table_catalog "
            f"from {prefix}information_schema.semantic_tables "
            f"where semantic_view_schema = {self.text(schema)} "
            f"and semantic_view_name = {self.text(name)}"
        )

    def is_outage(self, handle: Any, error: Exception) -> bool:
        # `select 1` needs no virtual warehouse, so it would not reveal these.
        return (
            (getattr(error, "sqlstate", None) or "").startswith(_OUTAGE_STATES)
            or getattr(error, "errno", None) == _QUOTA_EXCEEDED
            or super().is_outage(handle, error)
        )


def _is_visible(project: Project, *names: str) -> bool:
    relation = project.find_relation(*names) if all(names) else None
    return relation is not None and not relation.hidden
