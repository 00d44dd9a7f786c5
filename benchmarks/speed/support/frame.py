"""What a benchmark is given, and what it reports.

A benchmark is a module of `benchmarks.speed` with a function
`measure(options: Options) -> Iterator[Figure]`. Its file's name is its name.
"""

from dataclasses import dataclass
from pathlib import Path

HEADING = "| Work | Measured | Baseline | Ratio | Target |\n| --- | --- | --- | --- | --- |"


@dataclass(frozen=True)
class Options:
    scratch: Path
    """An empty folder of this benchmark's own."""
    builds: Path
    """For dbt projects that several benchmarks use. `--builds` keeps it between runs."""
    size: float
    """The share of the stated amount of work to do. The targets are stated for 1."""
    scale: int
    """The `scale` of the large company."""

    def sized(self, amount: int) -> int:
        return max(1, round(amount * self.size))


@dataclass(frozen=True)
class Figure:
    work: str
    unit: str
    measured: float
    baseline: float
    """Measured in the same run, in the same unit."""
    baseline_is: str
    target: float | None = None
    """The most that the ratio to the baseline may be, if there is a target."""

    @property
    def holds(self) -> bool:
        return self.target is None or self.measured <= self.target * self.baseline

    def __str__(self) -> str:
        """A row of the table under `HEADING`."""
        cells = (
            self.work,
            self._amount(self.measured),
            f"{self.baseline_is}: {self._amount(self.baseline)}",
            f"{self.measured / self.baseline:.2f}",
            f"{self.target:g}, {'holds' if self.holds else '**misses**'}" if self.target else "",
        )
        return f"| {' | '.join(cells)} |"

    def _amount(self, value: float) -> str:
        return f"{value:,.{0 if isinstance(value, int) else 2}f} {self.unit}".strip()
