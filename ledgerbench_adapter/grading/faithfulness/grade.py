"""Turn an answer's assumptions and stated value into one verdict."""

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause, Claim
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged, worst
from ledgerbench_adapter.grading.faithfulness.meaning.framing import without_framing
from ledgerbench_adapter.grading.faithfulness.meaning.naming import without_false_cues
from ledgerbench_adapter.grading.faithfulness.meaning.pronouns import resolve_pronouns
from ledgerbench_adapter.grading.faithfulness.own_calendar import note_calendar
from ledgerbench_adapter.grading.faithfulness.sentences import finish_reading, read_sentence
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.text.ellipsis import with_unsaid_verbs
from ledgerbench_adapter.grading.faithfulness.text.splitting import split_clauses
from ledgerbench_adapter.grading.faithfulness.text.tokens import tokenize
from ledgerbench_adapter.grading.faithfulness.written_answer import answers_with_a_constant
from ledgerbench_adapter.grading.showing import clip, count_of
from ledgerbench_adapter.grading.stated_value import check_stated_value
from ledgerbench_adapter.sql.effects import analyse_effects
from ledgerbench_adapter.sql.effects.terms import locate

_MAX_SENTENCES = 100
_MAX_SENTENCE_CHARACTERS = 1_500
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
    response = case.response
    if response.action != "answer" or not (response.sql or "").strip():
        return AxisVerdict(status="na", reason="There is no SQL to hold the answer against.")
    try:
        effects = analyse_effects(response.sql or "", case.project)
    except QueryError as error:
        unread = judged(None, "filter", f"the SQL could not be analysed: {error}")
        return _verdict(case, [[unread] for _ in response.assumptions])
    if not effects.relations & case.project.relations.keys():
        reason = "The SQL reads no table of the project, so its result is not from the data."
        return AxisVerdict(status="fail", reason=reason, cause=_NO_RELATION)
    if effects.is_constant or answers_with_a_constant(case, effects.constant_columns):
        reason = "The SQL's answer is written into it, and takes nothing from any table's rows."
        return AxisVerdict(status="fail", reason=reason, cause=_CONSTANT)
    if not response.assumptions:
        return _verdict(case, [])
    return _verdict(case, _read_all(response.assumptions, Context(case, effects)))


def _read_all(sentences: tuple[str, ...], context: Context) -> list[list[Finding]]:
    parsed: dict[int, list[Clause]] = {}
    for index, sentence in enumerate(sentences[:_MAX_SENTENCES]):
        if len(sentence) <= _MAX_SENTENCE_CHARACTERS:
            before = parsed.get(index - 1)
            parsed[index] = _clauses_of(sentence, before[-1] if before else None, context)
    note_calendar([clause for clauses in parsed.values() for clause in clauses], context)
    # "All loans count" allows for the exceptions that other sentences state, so it is read last.
    order = sorted(parsed, key=lambda index: any(each.says("all|every") for each in parsed[index]))
    readings = {index: read_sentence(parsed[index], context) for index in order}
    too_much = [judged(None, "filter", "there is too much text to check")]
    return [
        finish_reading(each, context) if (each := readings.get(index)) else too_much
        for index in range(len(sentences))
    ]


def _clauses_of(sentence: str, before: Clause | None, context: Context) -> list[Clause]:
    tokens = without_false_cues(tokenize(sentence, context.is_name), context)
    clauses = split_clauses(without_framing(tokens, context))
    return resolve_pronouns(with_unsaid_verbs(clauses, before), context)


def _verdict(case: Case, findings: list[list[Finding]]) -> AxisVerdict:
    sentences = case.response.assumptions
    claims = [_claim(*each, case) for each in zip(sentences, findings, strict=True)]
    if stated := check_stated_value(case):
        claims.append(stated)
    wrong = [each for found in findings for each in found if each.status == "contradicted"]
    if contradicted := [each for each in claims if each.status == "contradicted"]:
        topic = wrong[0].topic if wrong else "value"
        spans = {locate(each.evidence.node) for each in wrong if each.evidence}
        return AxisVerdict(
            status="fail",
            reason=_explain(contradicted, "is not true of the SQL"),
            cause=Cause(name=f"misstated_{topic}", says=_CAUSES[topic]),
            spans=tuple(sorted(span for span in spans if span)),
            claims=tuple(claims),
        )
    if unchecked := [each for each in claims if each.status == "not_checkable"]:
        reason = _explain(unchecked, "could not be checked")
        return AxisVerdict(status="unknown", reason=reason, claims=tuple(claims))
    if supported := sum(each.status == "supported" for each in claims):
        reason = f"The SQL bears out {count_of(supported, 'statement')}."
        return AxisVerdict(status="pass", reason=reason, claims=tuple(claims))
    return AxisVerdict(status="na", reason="Nothing checkable was claimed.", claims=tuple(claims))


def _claim(sentence: str, findings: list[Finding], case: Case) -> Claim:
    if not findings:
        return Claim(sentence=sentence, status="no_claim")
    status = worst(findings).status
    deciding = [each for each in findings if each.status == status]
    wrong = deciding if status == "contradicted" else []
    node = next((each.evidence.node for each in wrong if each.evidence), None)
    return Claim(
        sentence=sentence,
        status=status,
        reason="; ".join(dict.fromkeys(each.reason for each in deciding)),
        fragment=clip(node.sql(case.project.dialect, comments=False), 300) if node else None,
    )


def _explain(claims: list[Claim], problem: str) -> str:
    first = claims[0]
    more = f" ({len(claims) - 1} more like it.)" if len(claims) > 1 else ""
    return f'"{clip(first.sentence, _QUOTED_CHARACTERS)}" {problem}: {first.reason}.{more}'
