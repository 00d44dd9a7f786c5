"""What a benchmark is given, and what it reports.

A benchmark is a module of `benchmarks.speed` with a function
`measure(options: Options) -> Iterator[Figure]`. Its file's name is its name.
"""

from dataclasses import dataclass
from pathlib import Path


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
    limit: float
    """The most that `measured` may be."""
    target: str
    """The rule that gave `limit`, in words."""

    @property
    def holds(self) -> bool:
        return self.measured <= self.limit

    def __str__(self) -> str:
        return (
            f"{'holds ' if self.holds else 'MISSES'}  {self.work}\n"
            f"        measured {self._amount(self.measured)}\n"
            f"        baseline {self._amount(self.baseline)}  {self.baseline_is}\n"
            f"        limit    {self._amount(self.limit)}  {self.target}"
        )

    def _amount(self, value: float) -> str:
        return f"{value:>9,.{0 if isinstance(value, int) else 2}f} {self.unit}"
