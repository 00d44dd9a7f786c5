"""An audit's report, as plain text."""

from collections.abc import Sequence

from ledgerbench_adapter.audit.findings import AuditReport, Finding, Tally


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
