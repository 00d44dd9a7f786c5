"""What every report of a run draws on, worked out once."""

from dataclasses import dataclass
from functools import cached_property

from ledgerbench_adapter.formats.summary import GateResult, Summary
from ledgerbench_adapter.report.attempts import Attempt, attempts_of
from ledgerbench_adapter.report.causes import RootCause, root_causes
from ledgerbench_adapter.report.fixes import CauseGroup, group_by_cause
from ledgerbench_adapter.report.gate import check_gate, why_incomplete
from ledgerbench_adapter.report.summarize import summarize
from ledgerbench_adapter.run.record import RunRecord


@dataclass(frozen=True)
class Findings:
    run: RunRecord
    summary: Summary
    gate: GateResult

    @classmethod
    def of(cls, run: RunRecord, stored: GateResult | None = None) -> "Findings":
        """Score a run, and apply its gate. `stored` is the gate that its folder holds."""
        summary = summarize(run)
        gate = check_gate(run, summary, stored)
        return cls(run, summary.model_copy(update={"gate": gate}), gate)

    @cached_property
    def attempts(self) -> list[Attempt]:
        return attempts_of(self.run)

    @cached_property
    def causes(self) -> dict[Attempt, tuple[RootCause, ...]]:
        return {each: root_causes(each, self.run.gold.get(each.item.id)) for each in self.attempts}

    @cached_property
    def cause_groups(self) -> list[CauseGroup]:
        return group_by_cause(self.causes)

    @property
    def incomplete_note(self) -> str | None:
        """None where there is a gate, which gives an incomplete run as one of its reasons."""
        return None if self.gate.checks else why_incomplete(self.run, self.summary)
