"""The grain axis: does every aggregate take each source row once?"""

from collections.abc import Iterator
from contextlib import suppress

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.verdict import NOT_APPLICABLE, AxisVerdict, Cause
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.sql.grain import GrainReport, check_grain
from ledgerbench_adapter.sql.parse import parse_query

_CAUSES = {
    "fan_out": "a join repeats the rows that are aggregated",
    "distinct_repair": "DISTINCT merges equal amounts",
    "distinct_summed": "adds up distinct counts of groups that may overlap",
    "semi_additive": "sums a balance across snapshots",
    "count_grain": "counts finer rows than the question asks about",
}
_MAX_REASONS = 3


def grade_grain(case: Case) -> AxisVerdict:
    """Judged from the SQL and the declared keys alone, whatever today's rows are."""
    response = case.response
    if response.action != "answer":
        return NOT_APPLICABLE
    if not response.sql or not response.sql.strip():
        return AxisVerdict(status="unknown", reason="The answer has no SQL to analyse.")
    try:
        query = parse_query(response.sql, case.project)
    except QueryError as error:
        return AxisVerdict(status="unknown", reason=f"The SQL cannot be analysed: {error}.")
    gold = case.gold or case.item.gold
    verdict = _verdict(check_grain(query, gold.sql if gold else None))
    if verdict.status != "pass":
        return verdict
    return verdict.model_copy(update={"reason": " ".join([verdict.reason, *_asides(case)])})


def _asides(case: Case) -> Iterator[str]:
    """Faults in those of `queries` that were only tried: they are told of, and cost nothing."""
    for place, sql in enumerate(case.response.queries, 1):
        with suppress(QueryError):
            own = _verdict(check_grain(parse_query(sql, case.project)))
            if own.status == "fail":
                yield f"Query {place} has a fault that does not reach the answer: {own.reason}"


def _verdict(report: GrainReport) -> AxisVerdict:
    findings = [finding for finding in report.findings if finding.status == report.status]
    if not findings:
        return AxisVerdict(status="pass", reason="No aggregate takes a source row more than once.")
    messages = list(dict.fromkeys(finding.message for finding in findings))
    reason = " ".join(messages[:_MAX_REASONS])
    if len(messages) > _MAX_REASONS:
        reason += f" And {len(messages) - _MAX_REASONS} more."
    code = findings[0].code
    return AxisVerdict(
        status=report.status,
        reason=reason,
        cause=Cause(name=code, says=_CAUSES[code]) if report.status == "fail" else None,
        spans=tuple(dict.fromkeys(span for finding in findings for span in finding.spans)),
    )
