"""The grain axis: does every aggregate take each source row once?"""

from functools import lru_cache

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.sql.grain import GrainReport, check_grain
from ledgerbench_adapter.sql.parse import Query, parse_query

_CAUSES = {
    "fan_out": "a join repeats the rows that are aggregated",
    "distinct_repair": "DISTINCT merges equal amounts",
    "semi_additive": "sums a balance across snapshots",
    "count_grain": "counts finer rows than the question asks about",
}
_MAX_REASONS = 3
# Apart from the answers, which would push gold out before its next turn.
_parse_gold = lru_cache(maxsize=1_024)(parse_query)


def grade_grain(case: Case) -> AxisVerdict:
    """Judged from the SQL and the declared keys alone, whatever today's rows are."""
    response = case.response
    if response.action != "answer":
        return AxisVerdict(status="na")
    if not response.sql or not response.sql.strip():
        return AxisVerdict(status="unknown", reason="The answer has no SQL to analyse.")
    try:
        query = parse_query(response.sql, case.project)
    except QueryError as error:
        return AxisVerdict(status="unknown", reason=f"The SQL cannot be analysed: {error}.")
    try:
        return _verdict(check_grain(query, _gold_query(case)))
    except QueryError as error:
        return _without_gold(query, error)


def _gold_query(case: Case) -> Query | None:
    recipe = case.item.gold
    sql = case.gold.sql if case.gold else recipe.sql if recipe else None
    return _parse_gold(sql, case.project) if sql else None


def _without_gold(query: Query, error: QueryError) -> AxisVerdict:
    report = check_grain(query)
    if report.status == "pass" and report.counts_rows:
        reason = f"The SQL counts rows, and gold does not tell which it should count: {error}."
        return AxisVerdict(status="unknown", reason=reason)
    return _verdict(report)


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
