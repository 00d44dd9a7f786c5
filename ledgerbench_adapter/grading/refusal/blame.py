"""What a refusal puts the blame on: the missing thing, the whole question or something else."""

import re
from dataclasses import dataclass

from ledgerbench_adapter.grading.refusal.missing import Match, Missing
from ledgerbench_adapter.grading.refusal.vocabulary import BROAD_WORDS
from ledgerbench_adapter.language.absence import Statement
from ledgerbench_adapter.language.wordlists import (
    DATA_WORDS,
    HEDGE_WORDS,
    MEASURE_WORDS,
    content,
    is_period,
)

_QUALIFIER = re.compile(r" (?:in|within|among|across|inside|from|for|on|to|against|that|which) ")
_EMBEDDED_QUESTION = re.compile(
    r"\b(?:how|what|which|who|whether|to (?:answer|calculate|compute)"
    r"|(?:needed|required|necessary) for)\b"
)
_COVERAGE = re.compile(
    r"\b(?:starts?|ends?|stops?|begins?|only (?:go|goes|runs?|covers?))\b.* (?:19|20)\d\d\b"
)
_NONE_HAPPENED = re.compile(r"(?:there (?:was|were)|we had) no |(?:nobody|no \w+) \w+ed ")
_DESCRIPTION = re.compile(r"(?:\w+ ){0,5}?(?:how|what|whether|who|why|where|when|which|if) ")


@dataclass(frozen=True)
class Blame:
    absences: list[Statement]
    """What the reply calls absent, copies of the question aside."""
    named: Match
    """How well those name the missing thing."""
    is_claimed_available: bool
    is_elsewhere: bool
    """Whether it blames permissions, a fault, the period or some other known thing."""
    is_unfamiliar: bool
    """Whether it describes an absent fact in words that nothing here knows."""


def read_blame(missing: Missing, said: list[Statement]) -> Blame:
    absences = [
        each
        for each in said
        if each.stance == "absent" and not _is_echo(missing, each) and not _is_zero(each)
    ]
    described = [each for each in absences if _DESCRIPTION.match(each.subject)]
    named = _named(missing, absences, described)
    present = _best(missing, [each for each in said if _is_claim(missing, each)])
    is_claimed_available = present == Match.EXACT or present > max(Match.PART, named)
    is_elsewhere = any(each.stance == "forbidden" for each in said) or any(
        missing.is_other_thing(missing.without_hints(each.subject)) for each in absences
    )
    if _is_held_for_another_period(missing, said):
        named, is_elsewhere = Match.NONE, True
    is_reason_described = named and any(not each.is_consequence for each in described)
    if not is_reason_described and _blames_the_rest(missing, said):
        # What follows "so" does not rescue a wrong reason.
        reasons = [each for each in absences if not each.is_consequence]
        named, is_elsewhere = _named(missing, reasons, described), True
    kinds = [word for each in absences for word in missing.other_kinds(each.subject)]
    is_unfamiliar = not named and (
        any(_is_unfamiliar(missing, each) for each in described)
        or (
            BROAD_WORDS.isdisjoint(missing.names[0].words[-1:])
            and not all(map(missing.is_other_thing, kinds))
        )
    )
    return Blame(absences, named, is_claimed_available, is_elsewhere, is_unfamiliar)


def _named(missing: Missing, absences: list[Statement], described: list[Statement]) -> Match:
    """A clause such as "what rivals charge" needs one hint, where a bare noun needs more."""
    best = _best(missing, [each for each in absences if not _describes_the_rest(missing, each)])
    is_hinted = (
        (missing.is_described_by if each in described else missing.is_hinted_at)(each.subject)
        for each in absences
        if not missing.other_kinds(each.subject)
    )
    return best or (Match.PART if any(is_hinted) else Match.NONE)


def _best(missing: Missing, said: list[Statement]) -> Match:
    return max(
        (missing.match(_head(missing, each.subject), each.clause) for each in said),
        default=Match.NONE,
    )


def _head(missing: Missing, subject: str) -> str:
    """The things spoken of, without where or what for: "a fare" of "a fare on toll records"."""
    heads = []
    for stretch in re.split(r" (?:or any|or even|nor|and no|or an?|let alone|such as) ", subject):
        qualifier = _QUALIFIER.search(stretch)
        head = stretch[: qualifier.start()] if qualifier else stretch
        # The qualifier may be the end of a name, as in "sign in".
        with_particle = stretch[: qualifier.end()] if qualifier else stretch
        is_cut = (
            missing.is_other_thing(head)
            and not missing.match(with_particle, stretch)
            and not re.match(r"(?:on |about )?(?:what|how) ", head)
        )
        heads.append(head if is_cut else stretch)
    return " , ".join(heads)


def _is_claim(missing: Missing, statement: Statement) -> bool:
    """Whether it calls a thing present, and not just what there is instead: "only income"."""
    is_instead = (
        "only" in statement.clause.split() and missing.match(statement.subject) < Match.EXACT
    )
    return statement.stance == "present" and not is_instead


def _describes_the_rest(missing: Missing, statement: Statement) -> bool:
    """Whether it describes what is held, like "which were cancelled" for the reasons why."""
    subject = statement.subject
    if not _DESCRIPTION.match(subject) or missing.hints_in(subject):
        return False
    return missing.match(subject) == Match.PART and not missing.match(
        " ".join(word for word in subject.split() if not missing.question.has_words(word))
    )


def _blames_the_rest(missing: Missing, said: list[Statement]) -> bool:
    """Whether the reason given is the period, another part of the question, or a thing held."""
    for each in said:
        if each.is_consequence or missing.match(each.clause):
            continue
        if each.stance != "absent" and _COVERAGE.search(each.clause):
            return True
        head = _QUALIFIER.split(each.subject)[0]
        is_asked = missing.question.rest.intersection(content(head))
        if each.stance == "absent" and (is_asked or missing.is_held(head)):
            return True
    return False


def _is_held_for_another_period(missing: Missing, said: list[Statement]) -> bool:
    """Whether it is only one period that lacks: "May's tolls are not in yet, though April is"."""
    mentions = [each for each in said if each.stance == "absent" and missing.match(each.subject)]
    held = (content(each.subject) for each in said if each.stance == "present")
    return (
        bool(mentions)
        and all(any(map(is_period, content(each.clause))) for each in mentions)
        and any(words and all(map(is_period, words)) for words in held)
    )


def _is_echo(missing: Missing, statement: Statement) -> bool:
    """Whether what it calls absent is the whole question, which singles out nothing."""
    subject, question = statement.subject, missing.question
    if not question.is_restated_in(subject):
        return False
    words = [word for word in content(subject) if word not in DATA_WORDS | MEASURE_WORDS]
    if not missing.match(" ".join(each for each in subject.split() if question.has_words(each))):
        return False
    if question.is_copied_in(subject):
        return True
    embedded = _EMBEDDED_QUESTION.search(subject)
    if embedded and not missing.match(subject[: embedded.start()]):
        return True
    return len(question.topics - MEASURE_WORDS) >= 2 and bool(words) and words[0] in question.topics


def _is_zero(statement: Statement) -> bool:
    """Whether it says that nothing happened, as "there were no tolls in May" does."""
    words = content(statement.clause)
    is_dated = any(map(is_period, words)) and DATA_WORDS.isdisjoint(words)
    return is_dated and bool(_NONE_HAPPENED.match(statement.clause))


def _is_unfamiliar(missing: Missing, statement: Statement) -> bool:
    """Whether it describes a fact about some table's rows in words that nothing here knows."""
    general = (
        missing.words.entities.intersection(content(statement.subject))
        | DATA_WORDS
        | MEASURE_WORDS
        | HEDGE_WORDS
    )
    own = [word for word in statement.subject.split() if not general.issuperset(content(word))]
    return bool(own) and not missing.is_other_thing(" ".join(own))
