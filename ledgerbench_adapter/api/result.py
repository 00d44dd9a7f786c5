"""A finished or stopped run, as the caller sees it."""

from dataclasses import dataclass, field
from pathlib import Path

from ledgerbench_adapter.formats.summary import Summary
from ledgerbench_adapter.formats.verdict import Verdict
from ledgerbench_adapter.report.gate import GateResult, Thresholds, check_gate
from ledgerbench_adapter.report.summarize import summarize
from ledgerbench_adapter.report.write import write_reports
from ledgerbench_adapter.runner.record import RunRecord


@dataclass(frozen=True)
class Run:
    folder: Path
    summary: Summary
    _record: RunRecord = field(repr=False)
    _gate: GateResult = field(repr=False)

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        return self._record.verdicts

    @property
    def exit_status(self) -> int:
        """What the command would exit with: 0 done, 1 the gate failed, 3 incomplete."""
        if self._record.info.status != "complete":
            return 3
        return 1 if self._gate.status == "failed" else 0


def conclude(record: RunRecord, thresholds: Thresholds, folder: Path) -> Run:
    """Score a run, apply its gate and draw its reports."""
    summary = summarize(record)
    gate = check_gate(record, summary, thresholds)
    write_reports(record, summary, gate, folder)
    return Run(folder, summary, record, gate)
