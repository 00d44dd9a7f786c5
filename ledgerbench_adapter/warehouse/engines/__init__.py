"""The registry of engines. All that is particular to one is in its own module here."""

from ledgerbench_adapter.warehouse.base import Warehouse
from ledgerbench_adapter.warehouse.engines.bigquery import BigQueryWarehouse
from ledgerbench_adapter.warehouse.engines.databricks import DatabricksWarehouse
from ledgerbench_adapter.warehouse.engines.duckdb import DuckDBWarehouse
from ledgerbench_adapter.warehouse.engines.postgres import PostgresWarehouse
from ledgerbench_adapter.warehouse.engines.redshift import RedshiftWarehouse
from ledgerbench_adapter.warehouse.engines.snowflake import SnowflakeWarehouse
from ledgerbench_adapter.warehouse.engines.spark import SparkWarehouse
from ledgerbench_adapter.warehouse.engines.trino import TrinoWarehouse

ENGINES: list[type[Warehouse]] = [
    BigQueryWarehouse,
    DatabricksWarehouse,
    DuckDBWarehouse,
    PostgresWarehouse,
    RedshiftWarehouse,
    SnowflakeWarehouse,
    SparkWarehouse,
    TrinoWarehouse,
]


def engine_named(adapter_type: str) -> type[Warehouse] | None:
    return next((each for each in ENGINES if each.adapter_type == adapter_type), None)


def engine_speaking(dialect: str) -> type[Warehouse]:
    """For how SQL is written. A dialect that no engine speaks gets the standard's ways."""
    return next((each for each in ENGINES if each.dialect == dialect), Warehouse)
