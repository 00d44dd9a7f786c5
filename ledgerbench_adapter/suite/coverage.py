"""What a generated suite covers, what it does not, and what would unlock more."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import get_args

from ledgerbench_adapter.english.phrasing import counted
from ledgerbench_adapter.formats.suite import Trap
from ledgerbench_adapter.project.dimensions import measures_of, relation_of
from ledgerbench_adapter.project.inferred import unmeasured
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.project.tables import is_summary
from ledgerbench_adapter.suite.subjects import is_speakable

TRAPS: tuple[Trap, ...] = get_args(Trap)
_WIDTH = 100
_MOST_ROWS = 60

_UNDER_PROJECT = "under `meta.ledgerbench_project`"
_DECLARE_METRICS = (
    "Define metrics in dbt's semantic layer, or under `meta.ledgerbench.metrics`: "
    "`generate --draft FILE` drafts them."
)
_EMPTY_TRAPS: dict[Trap, tuple[str, str]] = {
    "definitional": (
        "no metric has a filter or a declared mistake that changes its value",
        "Give a metric a `filter`, or `mistakes` under `config.meta.ledgerbench`.",
    ),
    "grain": (
        "no metric is changed by a one-to-many join, a snapshot or a distinct count",
        "Add `relationships` tests or foreign entities, or a `non_additive_dimension`.",
    ),
    "period": (
        "no metric is changed by a wrong reading of its period",
        "Give measures an `agg_time_dimension` with at least one closed month of data.",
    ),
    "control": (
        "every metric has a catch, and no table has a plain date to count its rows by",
        "Add a simple metric with no filter.",
    ),
    "ambiguity": (
        "no two metrics share a phrase and differ in value",
        f"Declare `ambiguous_terms` {_UNDER_PROJECT}.",
    ),
    "refusal": (
        "nothing that fits the project is clearly absent from it",
        f"Declare `absent_dimensions` {_UNDER_PROJECT}.",
    ),
}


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
        lines += _wrapped(f"{', '.join(names)}: {reason}. {unlock}", "- ")
    return lines


def _wrapped(text: str, bullet: str) -> list[str]:
    return textwrap.wrap(
        text, _WIDTH, initial_indent=bullet, subsequent_indent="  ", break_on_hyphens=False
    )


def project_gaps(project: Project, covered: Collection[Trap]) -> Iterator[Gap]:
    if not project.metrics:
        yield Gap(project.name, "it has no metric", _DECLARE_METRICS)
    elif all(metric.origin == "inferred" for metric in project.metrics.values()):
        reason = "it declares no metric, so metrics are inferred from its tests and descriptions"
        yield Gap(project.name, reason, _DECLARE_METRICS)
    for trap in TRAPS:
        if trap not in covered:
            yield Gap(trap, *_EMPTY_TRAPS[trap])
    conventions = project.conventions
    if conventions.reporting_timezone is None:
        unlock = (
            f"If days are reported in another zone, declare `reporting_timezone` {_UNDER_PROJECT}."
        )
        yield Gap("time zones", "timestamps are taken as stored", unlock)
    if conventions.fiscal_year_start_month == 1:
        unlock = (
            f"If it starts in another month, declare `fiscal_year_start_month` {_UNDER_PROJECT}."
        )
        yield Gap("fiscal periods", "the fiscal year is taken to be the calendar year", unlock)


def table_gaps(project: Project) -> Iterator[Gap]:
    """The final tables, and the amounts in them, that no metric reads."""
    measures = filter(None, (each.measure for each in project.metrics.values()))
    measured = {each.id for measure in measures if (each := relation_of(project, measure))}
    is_inferred = all(each.origin == "inferred" for each in project.metrics.values())
    for relation, amounts in unmeasured(project):
        if relation.id in measured:
            reason = "no metric reads them"
            reason += ", as their sum might mean nothing or mix currencies" * is_inferred
            about = f"{relation.name} ({', '.join(each.name for each in amounts)})"
            yield Gap(about, reason, _DECLARE_METRICS)
        elif is_inferred and not relation.keys and not is_summary(relation):
            reason = "no metric reads it, and nothing says what one row is"
            yield Gap(relation.name, reason, "Add a `unique` test, or declare a metric on it.")
        else:
            yield Gap(relation.name, "no metric reads it", _DECLARE_METRICS)


def unaskable(project: Project, metric: Metric) -> Gap | None:
    """Why no fair question can be put on a metric, whatever its rows."""
    if any(measure.is_approximate for measure in measures_of(project, metric)):
        reason = "its percentile is approximate, so the exact answer would be marked wrong"
        return Gap(metric.name, reason, "Ask it in a question of your own, with a `tolerance`.")
    if is_speakable(metric):
        return None
    reason = f'nobody would ask for "{metric.label or metric.name}", and it has no `phrases`'
    return Gap(metric.name, reason, "Say what people call it in `config.meta.ledgerbench.phrases`.")
