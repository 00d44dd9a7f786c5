"""Contradictions that rest on a reading too weak to fail an answer."""

from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause

_TAKES_PART = "makes?|moves?|picked up|captured"


def without_weak_contradictions(
    found: list[Finding], clause: Clause, mentions: Mentions
) -> list[Finding]:
    """They become doubts, and so never let an answer pass."""
    if not clause.filters or all(each.status != "contradicted" for each in found):
        return found
    has_support = any(each.status == "supported" for each in found)
    is_a_remark = clause.verb is None and clause.word(0) != "no"
    is_unread = _denies_an_unknown_verb(clause, mentions)

    def is_weak(finding: Finding) -> bool:
        if finding.is_a_guess and (has_support or (is_a_remark and not finding.evidence)):
            return True
        return is_unread and (finding.status, finding.topic) == ("contradicted", "filter")

    return [
        judged(None, "filter", f"its wording is unclear, and {each.reason}")
        if is_weak(each)
        else each
        for each in found
    ]


def _denies_an_unknown_verb(clause: Clause, mentions: Mentions) -> bool:
    """ "Old parts have not been written off" does not say that they are left out."""
    if clause.mode != "exclude" or clause.verb is not None:
        return False
    end = max((each.end for each in mentions.values), default=0)
    denials = [index for index in clause.of_kind("not") if index >= end]
    return (
        bool(denials)
        and not clause.says(_TAKES_PART)
        and any(
            each.is_content and each.root not in english.GENERIC
            for each in clause.tokens[denials[0] :]
        )
    )
