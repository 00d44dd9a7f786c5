"""Give a clause the verb that it leaves unsaid: "Drafts too", "disputed ones do"."""

from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import VERBS, Clause
from ledgerbench_adapter.grading.faithfulness.text.tokens import Token, has_a_relative
from ledgerbench_adapter.grading.faithfulness.text.verbs import read_clause

_OPENS_AN_ECHO = r"^(?:(?:the )?same (?:goes )?(?:for|with)|likewise|ditto|(?:so|as) (?:are|is|do))"
_CLOSES_AN_ECHO = r"(?:(?:are|is|were|do|does) )?(?:too|also|likewise|as well)$"
_ENDS_IN_AN_AUXILIARY = r"(?:are|is|were|was|do|does|has|have)(?:n't| not)?(?: either)?$"


def with_unsaid_verbs(clauses: list[Clause], before: Clause | None) -> list[Clause]:
    """`before` is the last clause of the sentence before."""
    completed = []
    for clause in clauses:
        is_open = not clause.aside and clause.kinds.isdisjoint((*VERBS, "only", "any", "period"))
        if is_open and (tokens := _echoed(clause, before) or _answered(clause, before)):
            completed.append(read_clause(tokens, clause.previous))
        else:
            completed.append(clause)
        before = before if clause.aside else completed[-1]
    return completed


def _echoed(clause: Clause, before: Clause | None) -> list[Token]:
    """It does to its own rows what the clause before did."""
    if clause.denied or not clause.says(f"{_OPENS_AN_ECHO}|{_CLOSES_AN_ECHO}"):
        return []
    end = next(iter(clause.find(_CLOSES_AN_ECHO)), len(clause.tokens))
    start = next(iter(clause.find(rf"(?!{_OPENS_AN_ECHO[1:]}|goes|for|with|are|is|do)\S+")), end)
    subject = clause.tokens[start:end]
    if not subject or any(each.text in english.AUXILIARIES for each in subject):
        return []
    if before and (deducts := before.of_kind("deduct")):
        verb = [("not", "not")] * before.negated_at(deducts[0]) + [("deduct", "deducted")]
    elif before and before.mode == "exclude":
        verb = [("drop", "excluded")]
    else:
        verb = [("keep", "included")]
    return subject + [Token(*each, subject[-1].start) for each in (("word", "are"), *verb)]


def _answered(clause: Clause, before: Clause | None) -> list[Token]:
    """It ends where the verb of the clause before would stand."""
    if not before or not clause.says(_ENDS_IN_AN_AUXILIARY):
        return []
    verbs = before.of_kind("drop", "keep", "count", "deduct")
    if not verbs or has_a_relative(clause.tokens):
        return []
    own = [each for each in clause.tokens if each.text != "either"]
    been = [Token("word", "been", own[-1].start)] * clause.says("(?:has|have)(?:n't| not)?$")
    return [*own, *been, before.tokens[verbs[0]].copy()]
