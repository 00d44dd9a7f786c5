"""What a generated suite covers, what it does not, and what would unlock more."""

import textwrap
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import get_args

from ledgerbench_adapter.english.phrasing import counted, some_of
from ledgerbench_adapter.formats.suite import Trap

TRAPS: tuple[Trap, ...] = get_args(Trap)
_WIDTH = 100
_MOST_ROWS = 60
_MOST_NAMES = 6


@dataclass(frozen=True)
class Covered:
    about: str
    """A metric, a table, a vague term or an absent thing."""
    trap: Trap
    questions: int


@dataclass(frozen=True)
class Gap:
    about: str
    reason: str
    unlock: str = ""
    """The declaration or change that would close it, where there is one."""


@dataclass(frozen=True)
class Coverage:
    covered: tuple[Covered, ...] = ()
    skipped: tuple[Gap, ...] = ()
    """Metrics and terms about which nothing could be asked."""
    gaps: tuple[Gap, ...] = ()

    @property
    def by_trap(self) -> dict[Trap, int]:
        return {t: sum(each.questions for each in self.covered if each.trap == t) for t in TRAPS}


def describe_coverage(coverage: Coverage) -> str:
    """The coverage as plain text for a terminal."""
    counts = coverage.by_trap
    total = sum(counts.values())
    by_trap = ", ".join(f"{count} {trap}" for trap, count in counts.items())
    sections = [
        [f"{counted(total, 'question')}: {by_trap}."],
        _table(coverage),
        _listing("Ambiguous terms", coverage, "ambiguity")
        + _listing("Absent", coverage, "refusal"),
        _gaps("Skipped", coverage.skipped),
        _gaps("Not covered", coverage.gaps),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _table(coverage: Coverage) -> list[str]:
    traps = [trap for trap in TRAPS if trap not in ("ambiguity", "refusal")]
    rows: dict[str, Counter[Trap]] = defaultdict(Counter)
    for each in coverage.covered:
        if each.trap in traps:
            rows[each.about][each.trap] += each.questions
    if not rows:
        return []
    width = max(map(len, ["Metric or table", *rows]))
    lines = ["  ".join(["Metric or table".ljust(width), *traps])]
    for about in sorted(rows)[:_MOST_ROWS]:
        cells = (str(rows[about][trap] or "-").rjust(len(trap)) for trap in traps)
        lines.append("  ".join([about.ljust(width), *cells]))
    return lines + ([f"and {len(rows) - _MOST_ROWS} more"] if len(rows) > _MOST_ROWS else [])


def _listing(title: str, coverage: Coverage, trap: Trap) -> list[str]:
    names = sorted(each.about for each in coverage.covered if each.trap == trap)
    return _wrapped(f"{title}: {', '.join(names)}.", "") if names else []


def _gaps(title: str, gaps: tuple[Gap, ...]) -> list[str]:
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for gap in gaps:
        alike[gap.reason.rstrip("."), gap.unlock].append(gap.about)
    lines = [f"{title}:"] if gaps else []
    for (reason, unlock), names in alike.items():
        lines += _wrapped(f"{some_of(names, _MOST_NAMES)}: {reason}. {unlock}", "- ")
    return lines


def _wrapped(text: str, bullet: str) -> list[str]:
    return textwrap.wrap(
        text, _WIDTH, initial_indent=bullet, subsequent_indent="  ", break_on_hyphens=False
    )
