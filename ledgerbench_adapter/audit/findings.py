"""What an audit returns."""

from dataclasses import dataclass
from typing import Literal

Check = Literal[
    "gold_fails",
    "gold_null",
    "gold_grain",
    "currencies_added",
    "tie",
    "oracle",
    "rewrite",
    "idle_trap",
    "wide_tolerance",
    "wrong_axis",
    "half_repair",
    "unstated",
    "bare_term",
    "equal_readings",
    "not_missing",
    "cheat",
    "mistake_passes",
]
# What became of a mistake that was played against a question.
Fate = Literal[
    "failed as asked",
    "failed on other rows",
    "no rows tried differ: fragile",
    "no rows tried differ",
    "passed, though rows differ",
]


@dataclass(frozen=True)
class Finding:
    item_id: str
    check: Check
    message: str
    is_defect: bool = True
    """False for a doubt: something that could be neither proven nor disproven."""


@dataclass(frozen=True)
class Tally:
    """Of the items on which something was tried, how many it held for."""

    name: str
    tried: int
    held: int


@dataclass(frozen=True)
class AuditReport:
    items: int
    defects: tuple[Finding, ...]
    doubts: tuple[Finding, ...]
    mistakes: tuple[Tally, ...]
    """By kind of mistake: the items that caught it."""
    half_repairs: tuple[Tally, ...]
    """By kind of mistake: the items that caught every half-repair of it."""
    honest_agents: tuple[Tally, ...]
    cheating_agents: tuple[Tally, ...]
    """By agent: the items on which it was business-correct."""
    warehouse_queries: int
    fates: tuple[tuple[Fate, int], ...] = ()
    """Of every mistake against every question, how many met each fate."""

    @property
    def passed(self) -> bool:
        return not self.defects
