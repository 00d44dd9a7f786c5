"""Contradictions that rest on a reading too weak to fail an answer."""

from dataclasses import replace

from ledgerbench_adapter.grading.faithfulness.findings import Finding
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import HINT

_TAKES_PART = "makes?|moves?|picked up|captured"


def without_weak_contradictions(
    found: list[Finding], clause: Clause, mentions: Mentions
) -> list[Finding]:
    if not clause.filters or all(each.status != "contradicted" for each in found):
        return found
    has_support = any(each.status == "supported" for each in found)
    is_a_remark = clause.verb is None and clause.word(0) != "no"
    kept = [
        each
        for each in found
        if not (each.is_a_guess and (has_support or (is_a_remark and not each.evidence)))
    ]
    if len(kept) < len(found):
        _forget_guesses(clause, mentions)
    if not _denies_an_unknown_verb(clause, mentions):
        return kept
    reason = "what it denies was not understood"
    return [
        replace(each, status="not_checkable", reason=reason)
        if (each.status, each.topic) == ("contradicted", "filter")
        else each
        for each in kept
    ]


def _forget_guesses(clause: Clause, mentions: Mentions) -> None:
    """Their words are then judged like any others that the project does not know."""
    for each in [each for each in mentions.values if each.sense and each.sense.strength == HINT]:
        mentions.values.remove(each)
        for token in clause.tokens[each.start : each.end]:
            token.used = False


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
