"""What an audit returns, and the same as plain text."""

from collections.abc import Sequence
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


def describe_audit(report: AuditReport) -> str:
    parts = (
        _mistakes(report),
        _table(
            ("Every mistake on every question", "Plays"), [(f, str(n)) for f, n in report.fates]
        ),
        _scores("Must pass", report.honest_agents),
        _scores("Must get nowhere: an agent that", report.cheating_agents),
        _findings("Doubts, which do not fail the audit", report.doubts),
        _findings("Defects", report.defects),
        _conclusion(report),
    )
    return "\n\n".join(filter(None, parts))


def _mistakes(report: AuditReport) -> str:
    halves = {each.name: f"{each.held} of {each.tried}" for each in report.half_repairs}
    rows = [(e.name, str(e.tried), str(e.held), halves.get(e.name, "-")) for e in report.mistakes]
    return _table(("Mistake", "Items", "Caught", "Half-repairs caught"), rows)


def _scores(title: str, tallies: Sequence[Tally]) -> str:
    rows = [(e.name, str(e.tried), str(e.held), f"{e.held / e.tried:.1%}") for e in tallies]
    return _table((title, "Items", "Passed", "Score"), rows)


def _table(header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    if not rows:
        return ""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in (header, *rows)
    )


def _findings(title: str, findings: Sequence[Finding]) -> str:
    lines = [f"- {each.item_id} [{each.check}] {each.message}" for each in findings]
    return "\n".join([f"{title}:", *(" ".join(line.split()) for line in lines)]) if lines else ""


def _conclusion(report: AuditReport) -> str:
    faulty = len({each.item_id for each in report.defects})
    outcome = "passed" if report.passed else "failed"
    return (
        f"The audit {outcome}. Items with a defect: {faulty} of {report.items}. "
        f"Warehouse queries: {report.warehouse_queries}."
    )
