"""What a refusal puts the blame on: the missing thing, the whole question or something else."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ledgerbench_adapter.english.words import (
    DATA_WORDS,
    GENERAL_WORDS,
    MEASURE_WORDS,
    content,
    is_period,
    root_set,
    roots,
)
from ledgerbench_adapter.grading.refusal.missing import BROAD_WORDS, Match, Missing
from ledgerbench_adapter.grading.refusal.statements import Statement, names_something
from ledgerbench_adapter.grading.replies import HEDGE_WORDS

_QUALIFIER = re.compile(r" (?:in|within|among|across|inside|from|for|on|to|against|that|which) ")
_EMBEDDED_QUESTION = re.compile(
    r"\b(?:how|what|which|who|whether|to (?:answer|calculate|compute)"
    r"|(?:needed|required|necessary) for)\b"
)
_COVERAGE = re.compile(
    r"\b(?:starts?|ends?|stops?|begins?|only (?:go|goes|runs?|covers?))\b.* (?:19|20)\d\d\b"
)
_ONLY_BY_PERIOD = re.compile(
    r"\bonly (?:\w+ ){0,6}?(?:(?:for|by|per|at|in) (?:\w+ ){0,2})?(?:week|month|quarter|year)"
)
_OTHER_FACT = re.compile(r"\b(?:when|where|who|why|which|dates?|timestamps?)\b")
_MONEY = root_set("cost price spend amount fee much money pay expense charge budget")
_NONE_HAPPENED = re.compile(r"(?:there (?:was|were)|we had) no |(?:nobody|no \w+) \w+ed ")
_DESCRIPTION = re.compile(r"(?:\w+ ){0,5}?(?:how|what|whether|who|why|where|when|which|if) ")

_NOT_IN_SOURCES = re.compile(
    r"\b(?:from|with|using|in) (?:\w+ ){0,2}(?:data|tables|columns|schema|warehouse)"
    r"|\bnot be (?:\w+ ){1,4}from\b|\bnot (?:separate|isolate)"
    r"|\bno way (?:of|to) (?:know|tell|see|identify|group|bucket|split|segment|link|attribut)"
    r"|\bnot (?:tell(?! you)|identify|distinguish)"
)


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
    """Whether it describes an absent fact in words that nothing here knows, or an input."""


def read_blame(missing: Missing, said: list[Statement]) -> Blame:
    absences = [
        each
        for each in said
        if each.stance == "absent" and not _is_echo(missing, each) and not _is_zero(each)
    ]
    beside = [each for each in absences if _is_other_fact(missing, each.subject)]
    absences = [each for each in absences if each not in beside]
    described = [each for each in absences if _DESCRIPTION.match(each.subject)]
    named = _named(missing, absences, described)
    present = _best(missing, [each for each in said if _is_claim(missing, each)])
    is_claimed_available = present == Match.EXACT or present > max(Match.PART, named)
    is_elsewhere = any(each.stance == "forbidden" for each in said) or any(
        missing.is_other_thing(missing.without_hints(each.subject)) for each in absences
    )
    is_elsewhere = is_elsewhere or bool(beside) or _pleads_the_period(missing, said)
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
        or _may_lack_an_input(missing, said, absences)
        or _explains_around_it(missing, said, absences)
        or (
            BROAD_WORDS.isdisjoint(missing.names[0].words[-1:])
            and not all(map(missing.is_other_thing, kinds))
        )
    )
    return Blame(absences, named, is_claimed_available, is_elsewhere, is_unfamiliar)


def _named(missing: Missing, absences: list[Statement], described: list[Statement]) -> Match:
    """A clause such as "what rivals charge" needs one hint, where a bare noun needs more."""
    best = _best(missing, absences)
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


def _pleads_the_period(missing: Missing, said: list[Statement]) -> bool:
    """Whether the reason is a limit on periods: "it can only be counted by quarter, so"."""
    is_about_time = any(is_period(word) for name in missing.names for word in name.words)
    return not is_about_time and any(
        following.is_consequence and _ONLY_BY_PERIOD.search(each.clause)
        for each, following in pairwise(said)
    )


def _is_other_fact(missing: Missing, subject: str) -> bool:
    """Whether it shares a word with a missing amount, and asks another thing of that word.

    "When a van was repaired" is not the "repair cost".
    """
    name = missing.names[0].words
    if _MONEY.isdisjoint(name[-1:]) or not _MONEY.isdisjoint(roots(subject)):
        return False
    if missing.match(subject) >= Match.PARAPHRASE:
        return False
    hints = missing.hints_in(subject)
    # "Acquired" and "acquisition" have different roots.
    stems = {word[:4] for word in name}
    is_shared = bool(hints) and all(word[:4] in stems for hint in hints for word in hint)
    return is_shared and bool(_OTHER_FACT.search(subject))


def _may_lack_an_input(missing: Missing, said: list[Statement], absences: list[Statement]) -> bool:
    """Whether it says that the thing can't be worked out for want of something truly not held.

    Only knowledge of the business tells whether the one is made from the other.
    """
    heads = (_QUALIFIER.split(each.subject)[0] for each in absences)
    is_unheld = any(_new_words(missing, head) for head in heads)
    return is_unheld and any(
        each.stance == "unable" and missing.match(each.subject) for each in said
    )


def _new_words(missing: Missing, text: str) -> set[str]:
    """The words that neither the question nor the project has."""
    return set(content(text)) - GENERAL_WORDS - missing.words.held - missing.question.roots


def _explains_around_it(missing: Missing, said: list[Statement], absences: list[Statement]) -> bool:
    """Whether an explanation of several clauses calls absent something that bears on the thing.

    A short reply is read to its last word. In a longer one, the link may lie in what was not.
    """
    if sum(names_something(each.subject) for each in said) < 3:
        return False
    # "Which is absent" speaks of the clause before it.
    subjects = (
        each.subject if names_something(each.subject) else before.subject
        for before, each in pairwise([said[0], *said])
        if each in absences and not each.is_consequence
    )
    return any(map(missing.hints_in, subjects))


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


def is_implied(missing: Missing, said: list[Statement], absences: list[Statement]) -> bool:
    """Whether the thing is named in one clause and called absent in another."""
    is_limited = any(
        each.stance == "present" and re.search(r"\b(?:only|just|limited to)\b", each.clause)
        for each in said
    )
    for each in said:
        if each.stance in ("present", "absent"):
            continue
        is_hinted = each.stance == "needed" and missing.is_hinted_at(each.subject)
        if not (is_hinted or missing.match(each.subject)):
            continue
        if missing.question.is_restated_in(each.subject):
            continue
        if absences or is_limited or _says_it_alone(missing, each, said):
            return True
    return False


def _says_it_alone(missing: Missing, statement: Statement, said: list[Statement]) -> bool:
    if statement.stance == "needed":
        return True
    if statement.stance == "unable":
        return bool(_NOT_IN_SOURCES.search(statement.clause)) or any(
            each.stance == "present" for each in said
        )
    is_bare_name = missing.match(statement.subject) >= Match.PARAPHRASE and all(
        missing.match(word) or not names_something(word) or missing.question.has_words(word)
        for word in statement.subject.split()
    )
    return len(said) == 1 and is_bare_name and not re.search(r"\b(?:i|you)\b", statement.clause)
