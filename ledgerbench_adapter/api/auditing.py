"""Test a suite itself."""

from ledgerbench_adapter.api.opening import open_project
from ledgerbench_adapter.api.suites import load_suite
from ledgerbench_adapter.audit import AuditReport, audit_suite
from ledgerbench_adapter.run.progress import Progress
from ledgerbench_adapter.settings import Settings

__all__ = ["AuditReport", "audit"]


def audit(settings: Settings, *, progress: Progress = lambda *_: None) -> AuditReport:
    """Check the given or the generated suite, as `ledgerbench-dbt audit` does."""
    progress("Reading the project", 0, None)
    with open_project(settings) as workspace:
        progress("Preparing questions", 0, None)
        return audit_suite(workspace, load_suite(workspace, settings).items, progress)
