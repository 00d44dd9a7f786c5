"""A refusal that names the missing thing without calling it absent in the same clause."""

import re

from ledgerbench_adapter.english.absence import Statement, names_something
from ledgerbench_adapter.english.words import (
    MEASURE_WORDS,
)
from ledgerbench_adapter.grading.refusal.missing import Match, Missing

_STOCK_PHRASE = re.compile(r"\b(?:data|information|tables?)\b")
_NOT_IN_SOURCES = re.compile(
    r"\b(?:from|with|using|in) (?:\w+ ){0,2}(?:data|tables|columns|schema|warehouse)"
    r"|\bnot be (?:\w+ ){1,4}from\b|\bnot (?:separate|isolate)"
    r"|\bno way (?:of|to) (?:know|tell|see|identify|group|bucket|split|segment|link|attribut)"
    r"|\bnot (?:tell(?! you)|identify|distinguish)"
)


def is_implied(missing: Missing, said: list[Statement], absences: list[Statement]) -> bool:
    """Whether the thing is named in one clause and called absent in another."""
    is_limited = any(
        each.stance == "present" and re.search(r"\b(?:only|just|limited to)\b", each.clause)
        for each in said
    )
    # "We don't track it" points back at a noun, where "the data is missing" is a stock phrase.
    points_back = any(
        re.search(r"\b(?:it|them|they|such|that|those|which|this (?!\w+ ))", each.clause)
        and (not _STOCK_PHRASE.search(each.subject) or "such" in each.subject)
        for each in absences
    )
    for each in said:
        if each.stance in ("present", "absent"):
            continue
        is_hinted = each.stance == "needed" and missing.is_hinted_at(each.subject)
        if not (is_hinted or missing.match(each.subject)):
            continue
        if missing.question.is_restated_in(each.subject):
            if points_back and not missing.question.topics - MEASURE_WORDS:
                return True
        elif absences or is_limited or _says_it_alone(missing, each, said):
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
