"""Work with a run that has already been made."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ledgerbench_adapter.api.result import Run, checked_baseline, conclude
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.base import validate
from ledgerbench_adapter.report.findings import Findings
from ledgerbench_adapter.run.folder import RunFolder
from ledgerbench_adapter.run.loading import load_record, regraded_record
from ledgerbench_adapter.settings import Settings


def load_run(folder: Path | str) -> Run:
    """Open a run folder, and write nothing."""
    path = Path(folder)
    findings = Findings.of(load_record(path), RunFolder(path).read_gate())
    return Run(path, findings.summary, findings)


def regrade(
    folder: Path | str,
    *,
    tolerance: float | None = None,
    fail_under: Sequence[str] | None = None,
    weights: Mapping[str, float] | None = None,
    baseline: Path | str | None = None,
) -> Run:
    """Grade stored traces again and redraw the reports, as `ledgerbench-dbt report` does."""
    if tolerance is not None and not 0 <= tolerance < 1:
        raise InputError(f"--tolerance is {tolerance}. Give a share, such as 0.01 for 1%.")
    given = {"fail_under": fail_under, "weights": weights}
    gate = validate(Settings, {k: v for k, v in given.items() if v is not None}, "Options")
    changes = {name: getattr(gate, name) for name in gate.model_fields_set}
    if baseline is not None:
        changes["baseline"] = checked_baseline(Path(baseline), Path(folder))
    stored = RunFolder(Path(folder))
    # First, so that a folder that holds no run is not made or locked.
    stored.read_info()
    with stored.locked(), stored.keeping_results():
        record = regraded_record(stored.path, tolerance)
        record = replace(record, info=record.info.model_copy(update=changes))
        run = conclude(record, stored.path)
        stored.write_verdicts(record.verdicts)
        stored.write_info(record.info)
    return run
