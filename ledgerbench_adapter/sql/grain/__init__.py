"""Decide from declared keys whether a query's aggregates take each source row once."""

from ledgerbench_adapter.sql.grain.check import check_grain
from ledgerbench_adapter.sql.grain.values import Finding, GrainReport

__all__ = ["Finding", "GrainReport", "check_grain"]
