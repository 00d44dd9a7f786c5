"""A finished or stopped run, as the caller sees it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.summary import Summary
from ledgerbench_adapter.formats.verdict import Verdict
from ledgerbench_adapter.report.findings import Findings
from ledgerbench_adapter.report.write import COLUMNS, verdict_rows, write_reports
from ledgerbench_adapter.run.folder import RunFolder
from ledgerbench_adapter.run.record import RunRecord

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Run:
    folder: Path
    summary: Summary
    _findings: Findings = field(repr=False)

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        return self._findings.run.verdicts

    def to_dataframe(self) -> "pandas.DataFrame":
        """One row for each item, book and repeat, with the columns of `verdicts.csv`."""
        import pandas

        return pandas.DataFrame(verdict_rows(self._findings), columns=list(COLUMNS))

    @property
    def exit_status(self) -> int:
        """What the command exits with.

        0 done, 1 the gate failed or a budget ran out, 3 incomplete, 130 interrupted.
        """
        status = self._findings.run.info.status
        if status == "complete":
            return 1 if self._findings.gate.status == "failed" else 0
        # Not 3 for a budget, since a scheduler answers that by trying again.
        return {"over_budget": 1, "interrupted": 130}.get(status, 3)


def conclude(record: RunRecord, folder: Path) -> Run:
    """Score a run, apply its gate and draw its reports."""
    findings = Findings.of(record)
    write_reports(findings, folder)
    return Run(folder, findings.summary, findings)


def checked_baseline(baseline: Path | None, folder: Path) -> str | None:
    """As a run stores it. Checked first, so that a slip in the path costs no agent call."""
    if baseline is None:
        return None
    if baseline.resolve() == folder.resolve():
        raise InputError(f"--baseline is {baseline}, the run itself. Give an earlier run's folder.")
    RunFolder(baseline).read_info()
    return str(baseline.resolve())
