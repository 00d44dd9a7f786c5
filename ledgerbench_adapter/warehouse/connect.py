"""Open the warehouse that a dbt target names."""

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.warehouse.base import Warehouse
from ledgerbench_adapter.warehouse.profile import Target


def connect(target: Target) -> Warehouse:
    credentials = target.profile.credentials
    if credentials.type == "duckdb":
        from ledgerbench_adapter.warehouse.duckdb_file import DuckDBWarehouse

        return DuckDBWarehouse(credentials, target.project_dir)
    raise InputError(
        f"The target '{target.profile.target_name}' is of type '{credentials.type}', which is "
        "not supported. Choose a DuckDB target with --target."
    )
