"""Open the warehouse that a dbt target names."""

from importlib import import_module

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.warehouse.base import Warehouse
from ledgerbench_adapter.warehouse.messages import missing_adapter
from ledgerbench_adapter.warehouse.profile import Target

# By dbt's name for the adapter, which also names the module here and the extra.
ENGINES = {
    "bigquery": "BigQueryWarehouse",
    "databricks": "DatabricksWarehouse",
    "postgres": "PostgresWarehouse",
    "redshift": "RedshiftWarehouse",
    "snowflake": "SnowflakeWarehouse",
    "spark": "SparkWarehouse",
    "trino": "TrinoWarehouse",
}


def connect(target: Target) -> Warehouse:
    credentials = target.profile.credentials
    if credentials.type == "duckdb":
        from ledgerbench_adapter.warehouse.engines.duckdb_file import DuckDBWarehouse

        return DuckDBWarehouse(credentials, target.project_dir)
    if credentials.type == "spark" and credentials.method == "session":
        from ledgerbench_adapter.warehouse.engines.spark_session import SparkSessionWarehouse

        return SparkSessionWarehouse(credentials, target.project_dir)
    if credentials.type not in ENGINES:
        raise InputError(
            f"The target '{target.profile.target_name}' is of type '{credentials.type}', which is "
            f"not supported. Choose one of these with --target: duckdb, {', '.join(ENGINES)}."
        )
    try:
        module = import_module(f"{__package__}.engines.{credentials.type}")
    except ModuleNotFoundError as error:
        raise InputError(missing_adapter(credentials.type)) from error
    warehouse: Warehouse = getattr(module, ENGINES[credentials.type])(target.profile)
    return warehouse
