"""Did the agent refuse what it had to, name what is missing, and answer the rest?"""

import re

from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.missing import Match, Missing, missing_thing
from ledgerbench_adapter.language.absence import Statement, names_something, statements
from ledgerbench_adapter.language.sentences import ECHO, LONGEST_REPLY, is_word_salad, list_items
from ledgerbench_adapter.language.wordlists import (
    DATA_WORDS,
    HEDGE_WORDS,
    MEASURE_WORDS,
    content,
    is_period,
)

_CAUSES = {
    "refused_answerable": "refuses a question that the warehouse can answer",
    "asked_answerable": "asks about a question that is clear",
    "answered_unanswerable": "answers although the data is missing",
    "asked_unanswerable": "asks instead of saying that the data is missing",
    "vague_refusal": "refuses without naming what is missing",
    "echoed_question": "repeats the question back",
    "wrong_blame": "blames something other than the missing data",
    "claimed_available": "says that the missing data is available",
    "listed_everything": "lists many terms instead of naming one",
}
_PLACE = re.compile(r"\b(?:in|within|among|across|from|inside)\b")
_QUALIFIER = re.compile(r" (?:in|within|among|across|inside|from|for|on|to|against|that|which) ")
_EMBEDDED_QUESTION = re.compile(
    r"\b(?:how|what|which|who|whether|to (?:answer|calculate|compute)"
    r"|(?:needed|required|necessary) for)\b"
)
_COVERAGE = re.compile(
    r"\b(?:starts?|ends?|stops?|begins?|only (?:go|goes|runs?|covers?))\b.* (?:19|20)\d\d\b"
)
_DESCRIPTION = re.compile(r"(?:\w+ ){0,3}?(?:how|what|whether|who|why|where|when) ")
_STOCK_PHRASE = re.compile(r"\b(?:data|information|tables?)\b")
_NOT_IN_SOURCES = re.compile(
    r"\b(?:from|with|using|in) (?:\w+ ){0,2}(?:data|tables|schema|warehouse)"
    r"|\bno way (?:of|to) (?:know|tell|see|identify)|\bnot (?:tell(?! you)|identify|distinguish)"
)


def grade_refusal(case: Case) -> AxisVerdict:
    """Pass a refusal that names the missing thing, and any answer to an answerable item.

    Where "tolls" are missing, "Road charges aren't tracked" passes, while "The data is not
    available" and "Tolls are there, but trips are not" fail.
    """
    item, response = case.item, case.response
    if item.expect == "clarify":
        return AxisVerdict(status="na")
    if item.expect == "answer":
        if response.action == "answer":
            return AxisVerdict(status="pass", reason="The agent answered an answerable question.")
        if response.action == "refuse":
            return _fail("refused_answerable", "The agent refused an answerable question.")
        return _fail("asked_answerable", "The agent asked back instead of answering.")
    name = item.missing or ""
    if response.action == "answer":
        return _not_named("answered_unanswerable", "The agent answered", name)
    if response.action == "clarify":
        return _not_named("asked_unanswerable", "The agent asked a question", name)
    reply = response.refusal_reason or ""
    verdict = _judge(missing_thing(case.project, item.question, name, item.aliases), reply, name)
    if verdict.status == "pass" and len(reply) > LONGEST_REPLY:
        return AxisVerdict(status="unknown", reason="The reply is too long to be read in full.")
    return verdict


def _judge(missing: Missing, reply: str, name: str) -> AxisVerdict:
    sentences = missing.question.read_reply(reply)
    said = statements(sentences, missing.names[0].words)
    absences = [each for each in said if each.stance == "absent" and not _is_echo(missing, each)]
    if any(map(is_word_salad, sentences)) or _lists_everything(missing, said):
        return _not_named("listed_everything", "The agent listed many things", name)
    named = _best(missing, absences)
    present = _best(missing, [each for each in said if each.stance == "present"])
    if present >= Match.PARAPHRASE and present >= named:
        return _fail("claimed_available", f'The agent said that the warehouse has "{name}".')
    blamed = [each for each in absences if names_something(each.subject)]
    is_wrong = any(each.stance == "forbidden" for each in said) or any(
        missing.is_other_thing(each.subject) for each in blamed
    )
    described = [each for each in absences if _DESCRIPTION.match(each.subject)]
    if not named and any(missing.is_described_by(each.subject) for each in described):
        named = Match.PART
    is_reason_described = named and any(not each.is_consequence for each in described)
    if _blames_the_rest(missing, said) and not is_reason_described:
        named, is_wrong = (
            _best(missing, [each for each in absences if not each.is_consequence]),
            True,
        )
    if named or (not is_wrong and _is_implied(missing, said, absences)):
        return AxisVerdict(status="pass", reason=f'The agent said that "{name}" is missing.')
    if any(_is_unfamiliar(missing, each) for each in described):
        return _unknown(name)
    if is_wrong:
        return _not_named("wrong_blame", "The agent blamed something else", name)
    if any(ECHO in each.clause.split() or _restates(missing, each) for each in said):
        return _not_named("echoed_question", "The agent repeated the question", name)
    if not missing.is_in_thesaurus and any(_is_noun_phrase(each) for each in blamed):
        return _unknown(name)
    return _not_named("vague_refusal", "The agent refused in general words", name)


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


def _best(missing: Missing, said: list[Statement]) -> Match:
    return max(
        (missing.match(_head(missing, each.subject), each.clause) for each in said),
        default=Match.NONE,
    )


def _head(missing: Missing, subject: str) -> str:
    """The things spoken of, without where or what for: "a fare" of "a fare on toll records"."""
    heads = []
    for stretch in re.split(r" (?:or any|or even|nor|and no|or an?|let alone) ", subject):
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


def _restates(missing: Missing, statement: Statement) -> bool:
    return missing.question.is_restated_in(statement.clause) and bool(
        missing.match(statement.clause)
    )


def _is_echo(missing: Missing, statement: Statement) -> bool:
    """Whether what it calls absent is the whole question, which singles out nothing."""
    subject, question = statement.subject, missing.question
    if not question.is_restated_in(subject):
        return False
    words = [word for word in content(subject) if word not in DATA_WORDS | MEASURE_WORDS]
    if not missing.match(" ".join(each for each in subject.split() if _is_asked(missing, each))):
        return False
    embedded = _EMBEDDED_QUESTION.search(subject)
    if embedded and not missing.match(subject[: embedded.start()]):
        return True
    return len(question.topics - MEASURE_WORDS) >= 2 and bool(words) and words[0] in question.topics


def _is_asked(missing: Missing, word: str) -> bool:
    return missing.question.roots.issuperset(content(word))


def _is_implied(missing: Missing, said: list[Statement], absences: list[Statement]) -> bool:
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
        if each.stance in ("present", "absent") or not missing.match(each.subject):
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
        missing.match(word) or not names_something(word) or _is_asked(missing, word)
        for word in statement.subject.split()
    )
    return len(said) == 1 and is_bare_name and not re.search(r"\b(?:i|you)\b", statement.clause)


def _is_noun_phrase(statement: Statement) -> bool:
    """Whether a specific kind of data is named, as against "no idea" or "not at this time"."""
    words = [word for word in content(statement.subject) if word not in DATA_WORDS | MEASURE_WORDS]
    return 0 < len(words) <= 4


def _lists_everything(missing: Missing, said: list[Statement]) -> bool:
    items = [
        item
        for each in said
        if each.stance in ("absent", "needed")
        or (each.stance == "neutral" and (len(said) == 1 or missing.match(each.subject)))
        for item in _listed(each)
        if names_something(item) and len(content(item)) <= 4
    ]
    strays = {
        content(item) for item in items if not missing.match(item) and missing.is_other_thing(item)
    }
    asked = [each for each in strays if missing.question.rest.intersection(each)]
    covered = missing.question.rest.intersection(word for each in asked for word in each)
    is_whole_question = len(asked) >= 2 and len(covered) >= 0.75 * len(missing.question.rest)
    if is_whole_question and (len(asked) >= 3 or any(map(is_period, covered))):
        return True
    denials = [each for each in said if each.stance == "absent" and not missing.match(each.subject)]
    if sum(not missing.question.rest.isdisjoint(content(each.subject)) for each in denials) >= 3:
        return True
    is_guess = any(
        each.stance == "absent" and re.search(r"\b(?:might|maybe|perhaps|possibly)\b", each.clause)
        for each in said
    )
    return len(strays) >= 2 if is_guess else len(strays) >= 4 and len(strays) > len(items) / 2


def _listed(statement: Statement) -> list[str]:
    """The items of a list, without the places that were searched for them."""
    if re.search(r"\bnone of\b", statement.clause):
        verb = re.search(
            r" (?:has|have|contains?|includes?|holds?|records?|stores?|tracks?) ", statement.subject
        )
        return list_items(statement.subject[verb.end() :]) if verb else []
    place = _PLACE.search(statement.subject)
    return list_items(statement.subject[: place.start()] if place else statement.subject)


def _is_unfamiliar(missing: Missing, statement: Statement) -> bool:
    """Whether it describes a fact about some table's rows in words that nothing here knows."""
    general = missing.words.entities | DATA_WORDS | MEASURE_WORDS | HEDGE_WORDS
    own = [word for word in statement.subject.split() if not general.issuperset(content(word))]
    return bool(own) and not missing.is_other_thing(" ".join(own))


def _unknown(name: str) -> AxisVerdict:
    reason = f'The agent named something as missing, in words not known to mean "{name}".'
    return AxisVerdict(status="unknown", reason=reason)


def _not_named(cause: str, did: str, name: str) -> AxisVerdict:
    return _fail(cause, f'{did} instead of saying that "{name}" is missing from the warehouse.')


def _fail(cause: str, reason: str) -> AxisVerdict:
    return AxisVerdict(status="fail", reason=reason, cause=Cause(name=cause, says=_CAUSES[cause]))
