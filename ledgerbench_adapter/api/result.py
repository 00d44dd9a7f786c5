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
        """What the command exits with.

        0 done, 1 the gate failed or a budget ran out, 3 incomplete, 130 interrupted.
        """
        status = self._record.info.status
        if status == "complete":
            return 1 if self._gate.status == "failed" else 0
        # Not 3 for a budget, since a scheduler answers that by trying again.
        return {"over_budget": 1, "interrupted": 130}.get(status, 3)


def appraise(record: RunRecord, folder: Path) -> Run:
    """Score a run, and apply its gate."""
    summary = summarize(record)
    gate = check_gate(record, summary, Thresholds.parse(record.info.fail_under))
    return Run(folder, summary.model_copy(update={"gate": gate}), record, gate)


def conclude(record: RunRecord, folder: Path) -> Run:
    """Appraise a run, and draw its reports."""
    run = appraise(record, folder)
    write_reports(record, run.summary, run._gate, folder)
    return run
