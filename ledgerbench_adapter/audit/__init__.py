"""Tests of a suite itself. `run` lists the checks, and each is made on a `bench`."""

from ledgerbench_adapter.audit.findings import AuditReport, describe_audit
from ledgerbench_adapter.audit.run import audit_suite

__all__ = ["AuditReport", "audit_suite", "describe_audit"]
