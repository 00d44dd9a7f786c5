"""Turn an answer's sentences and its stated value into one verdict."""

from contextlib import suppress

from ledgerbench_adapter.english.phrasing import clip, counted
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause, Claim
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import check_stated_value
from ledgerbench_adapter.grading.faithfulness.checks.outcome import Outcome
from ledgerbench_adapter.grading.faithfulness.facts import Facts, facts_of
from ledgerbench_adapter.grading.faithfulness.trial import Finding, Status, Trial, unchecked_finding
from ledgerbench_adapter.grading.faithfulness.written_answer import (
    answers_with_a_constant,
    typed_answer,
)
from ledgerbench_adapter.sql.effects import Measure, analyse_effects
from ledgerbench_adapter.sql.effects.terms import conjuncts
from ledgerbench_adapter.sql.spans import Marker, Span

_WORST_FIRST: tuple[Status, ...] = ("contradicted", "not_checkable", "supported", "no_claim")
_QUOTED_CHARACTERS = 160
_CAUSES = {
    "filter": "states a filter that its SQL does not apply",
    "period": "states a period that its SQL does not cover",
    "date_column": "states a date column that its SQL does not use",
    "table": "states a table that its SQL does not read",
    "measure": "states a measure that its SQL does not compute",
    "currency": "states a currency that its SQL does not return",
    "aggregation": "states an aggregation that its SQL does not perform",
    "value": "states a value that its SQL does not return",
}
_NO_RELATION = Cause(name="reads_no_relation", says="its SQL reads no table of the project")
_CONSTANT = Cause(name="constant_result", says="its SQL returns a constant, whatever the data")


def grade_faithfulness(case: Case) -> AxisVerdict:
    """Fail on any contradicted claim; else unknown on any that could not be checked."""
    if case.response.action != "answer":
        return AxisVerdict(status="na", reason="There is no query to hold the reply against.")
    trial = Trial(case)
    sql = (case.response.sql or "").strip()
    if not sql:
        # With the right number, the agent has in effect run gold's query.
        if not (trial.gold and case.response.assumptions and trial.is_right):
            return AxisVerdict(status="na", reason="There is no SQL to hold the answer against.")
        return _verdict(case, trial.findings(trial.gold), "gold's query, whose number it gives")
    try:
        facts = facts_of(case.response.sql or "", case.project)
    except QueryError as error:
        unread = unchecked_finding(f"the SQL could not be analysed: {error}")
        return _verdict(case, [[unread] for _ in case.response.assumptions])
    effects = facts.effects
    if not effects.relations & case.project.relations.keys():
        reason = "The SQL reads no table of the project, so its result is not from the data."
        return AxisVerdict(status="fail", reason=reason, cause=_NO_RELATION)
    if effects.is_constant or answers_with_a_constant(case, effects.constant_columns):
        reason = "The SQL's answer is written into it, and takes nothing from any table's rows."
        return AxisVerdict(status="fail", reason=reason, cause=_CONSTANT)
    if typed := typed_answer(case, effects.typed):
        return AxisVerdict(status="fail", reason=typed, cause=_CONSTANT)
    return _verdict(case, _findings(case, trial, facts) if case.response.assumptions else [])


def _findings(case: Case, trial: Trial, facts: Facts) -> list[list[Finding]]:
    """Beside a right answer, a sentence may tell of just one of several `queries`."""
    findings = trial.findings(facts)
    for sql in case.response.queries if case.response.queries[1:] and trial.is_right else ():
        with suppress(QueryError):
            for place, found in enumerate(trial.findings(facts_of(sql, case.project))):
                if {each.status for each in found} - {"no_claim"} == {"supported"}:
                    findings[place] = found
    return findings


def _verdict(case: Case, findings: list[list[Finding]], query: str = "the SQL") -> AxisVerdict:
    sentences = case.response.assumptions
    claims = [_claim(*each, case) for each in zip(sentences, findings, strict=True)]
    if stated := check_stated_value(case):
        claims.append(stated)
    wrong = [each.outcome for found in findings for each in found if each.status == "contradicted"]
    if contradicted := [each for each in claims if each.status == "contradicted"]:
        topic = wrong[0].topic if wrong else "value"
        spans = {span for each in wrong for span in _places(each, case)}
        return AxisVerdict(
            status="fail",
            reason=_explain(contradicted, f"is not true of {query}"),
            cause=Cause(name=f"misstated_{topic}", says=_CAUSES[topic]),
            spans=tuple(sorted(span for span in spans if span)),
            claims=tuple(claims),
        )
    if unchecked := [each for each in claims if each.status == "not_checkable"]:
        reason = _explain(unchecked, "could not be checked")
        return AxisVerdict(status="unknown", reason=reason, claims=tuple(claims))
    if supported := sum(each.status == "supported" for each in claims):
        reason = f"{query[0].upper()}{query[1:]} bears out {counted(supported, 'statement')}."
        return AxisVerdict(status="pass", reason=reason, claims=tuple(claims))
    return AxisVerdict(status="na", reason="Nothing checkable was claimed.", claims=tuple(claims))


def _places(outcome: Outcome, case: Case) -> list[Span | None]:
    """The clauses that a claim is untrue of, or the gap for the condition that it tells of."""
    sql, evidence = case.response.sql or "", outcome.evidence
    if not sql.strip():
        return []
    marker = Marker(sql, case.project.dialect)
    if isinstance(evidence, Measure):
        return [marker.clause(evidence.node)]
    if tests := evidence and conjuncts(evidence):
        return [marker.clause(each.node) for each in tests]
    if outcome.topic not in ("filter", "period"):
        return []
    measures = analyse_effects(sql, case.project).measures
    tested = outcome.about[0] if isinstance(outcome.about, tuple) else None
    gaps = {marker.gap(each.node, each.own_relations, tested) for each in measures}
    # The claim does not say which of several it is about.
    return list(gaps) if len(gaps) == 1 else []


def _claim(sentence: str, findings: list[Finding], case: Case) -> Claim:
    status = min((each.status for each in findings), key=_WORST_FIRST.index, default="no_claim")
    if status == "no_claim":
        return Claim(sentence=sentence, status=status)
    deciding = [each for each in findings if each.status == status]
    wrong = [each.outcome for each in deciding if status == "contradicted"]
    node = next((each.evidence.node for each in wrong if each.evidence), None)
    return Claim(
        sentence=sentence,
        status=status,
        reason="; ".join(dict.fromkeys(each.outcome.reason for each in deciding)),
        fragment=clip(node.sql(case.project.dialect, comments=False), 300) if node else None,
        proven=bool(wrong) and any(each.proven for each in deciding),
    )


def _explain(claims: list[Claim], problem: str) -> str:
    first = claims[0]
    more = f" ({len(claims) - 1} more like it.)" if len(claims) > 1 else ""
    return f'"{clip(first.sentence, _QUOTED_CHARACTERS)}" {problem}: {first.reason}.{more}'
