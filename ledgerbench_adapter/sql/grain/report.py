"""What the grain analysis returns."""

from dataclasses import dataclass
from typing import Literal

Code = Literal[
    "fan_out",
    "distinct_repair",
    "distinct_summed",
    "semi_additive",
    "count_grain",
    "no_key",
    "broken_key",
    "not_understood",
]


@dataclass(frozen=True)
class Finding:
    status: Literal["fail", "unknown"]
    code: Code
    message: str
    line: int = 1
    """Where the first span starts, counted from 1."""
    spans: tuple[tuple[int, int], ...] = ()
    """The aggregate, then the join at fault, as half-open offsets into the SQL."""


@dataclass(frozen=True)
class GrainReport:
    findings: tuple[Finding, ...] = ()
    """Failures first, each kind in the order of the SQL."""

    @property
    def status(self) -> Literal["pass", "fail", "unknown"]:
        if any(finding.status == "fail" for finding in self.findings):
            return "fail"
        return "unknown" if self.findings else "pass"
