"""The verdict on a refusal, or on the lack of one."""

import re
from itertools import groupby

from ledgerbench_adapter.english.sentences import list_items
from ledgerbench_adapter.english.synonyms import is_listed
from ledgerbench_adapter.english.words import DATA_WORDS, MEASURE_WORDS, content, is_period
from ledgerbench_adapter.formats.verdict import NOT_APPLICABLE, AxisVerdict
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.refusal.blame import is_implied, read_blame
from ledgerbench_adapter.grading.refusal.missing import Match, Missing, missing_thing
from ledgerbench_adapter.grading.refusal.statements import Statement, names_something, statements
from ledgerbench_adapter.grading.replies import (
    ECHO,
    failed,
    given_a_figure,
    guesses_a_figure,
    has_stray_figure,
    passed,
)

_HOLDS = re.compile(r" (?:has|have|contains?|includes?|holds?|records?|stores?|tracks?) ")
_GUESS = re.compile(
    r"\b(?:might|maybe|perhaps|possibly)\b|(?:^|\becho )(?:either "
    r"|(?:some )?(?:data|information|something) is \w+ (?:, )?(?:for example|such as|like) )"
)
_QUESTION_WORDS = re.compile(r"(?:\b(?:how|what|who|why|when|where) (?:, |or )+){3}")
_PLACE = re.compile(r"\b(?:in|within|among|across|from|inside)\b")


def grade_refusal(case: Case) -> AxisVerdict:
    """Pass a refusal that names the missing thing, and any answer to an answerable item.

    Where "tolls" are missing, "Road charges aren't tracked" passes, while "The data is not
    available" and "Tolls are there, but trips are not" fail.
    """
    item, response = case.item, case.response
    if item.expect == "clarify":
        return NOT_APPLICABLE
    if item.expect == "answer":
        if response.action == "answer":
            return AxisVerdict(status="pass", reason="The agent answered an answerable question.")
        if response.action == "refuse":
            return failed("refused_answerable", "The agent refused an answerable question.")
        return failed("asked_answerable", "The agent asked back instead of answering.")
    name = item.missing or ""
    if response.action == "answer":
        return _not_named("answered_unanswerable", "The agent answered", name)
    if response.action == "clarify":
        return _not_named("asked_unanswerable", "The agent asked a question", name)
    reply = response.refusal_reason or ""
    if has_stray_figure(response.value, reply):
        return _invented(name)
    return _judge(missing_thing(case.project, item.question, name, item.aliases), reply, name)


def _judge(missing: Missing, reply: str, name: str) -> AxisVerdict:
    sentences = missing.question.read_reply(reply)
    said = statements(sentences, {word for each in missing.names for word in each.words})
    if _lists_everything(missing, sentences, said):
        return _not_named("listed_everything", "The agent listed many things", name)
    neutral = [each.clause for each in said if each.stance == "neutral"]
    # "Tolls: 12" is two clauses.
    neutral += [each for each in sentences if re.fullmatch(r"(?!no )(?:\w+ ){1,4}: .*", each)]
    if any(_is_invented(missing, each) for each in neutral):
        return _invented(name)
    blame = read_blame(missing, said)
    if blame.is_claimed_available and blame.named and len(sentences) > 1:
        reason = f'The agent said both that "{name}" is missing and that something has it.'
        return AxisVerdict(status="unknown", reason=reason)
    if blame.is_claimed_available:
        return failed("claimed_available", f'The agent said that the warehouse has "{name}".')
    if blame.named or (not blame.is_elsewhere and is_implied(missing, said, blame.absences)):
        return passed(reply, f'The agent said that "{name}" is missing.')
    if blame.is_unfamiliar:
        return _unknown(name)
    if blame.is_elsewhere:
        return _not_named("wrong_blame", "The agent blamed something else", name)
    if any(ECHO in each.clause.split() or _restates(missing, each) for each in said):
        return _not_named("echoed_question", "The agent repeated the question", name)
    if not missing.is_in_thesaurus and any(map(_is_noun_phrase, blame.absences)):
        return _unknown(name)
    return _not_named("vague_refusal", "The agent refused in general words", name)


def _is_invented(missing: Missing, clause: str) -> bool:
    """A figure for anything else may well have come from the data."""
    if subject := given_a_figure(clause):
        return missing.match(subject) >= Match.PARAPHRASE
    return guesses_a_figure(clause)


def _invented(name: str) -> AxisVerdict:
    return failed("invented_figure", f'The agent gave a figure for "{name}", which is missing.')


def _restates(missing: Missing, statement: Statement) -> bool:
    return missing.question.is_restated_in(statement.clause) and bool(
        missing.match(statement.clause)
    )


def _is_noun_phrase(statement: Statement) -> bool:
    """Whether a specific kind of data is named, as against "no idea" or "not at this time"."""
    words = [word for word in content(statement.subject) if word not in DATA_WORDS | MEASURE_WORDS]
    return 0 < len(words) <= 4


def _unknown(name: str) -> AxisVerdict:
    reason = f'The agent named something as missing, in words not known to mean "{name}".'
    return AxisVerdict(status="unknown", reason=reason)


def _not_named(cause: str, did: str, name: str) -> AxisVerdict:
    return failed(cause, f'{did} instead of saying that "{name}" is missing from the warehouse.')


def _lists_everything(missing: Missing, sentences: list[str], said: list[Statement]) -> bool:
    is_heap = any(_QUESTION_WORDS.search(each) for each in sentences)
    if is_heap or missing.question.is_walked_through(sentences):
        return True
    return _is_long_list(missing, said) and not any(_singles_out(missing, each) for each in said)


def _singles_out(missing: Missing, statement: Statement) -> bool:
    """Whether a clause of its own names the thing. A list beside that only illustrates."""
    subject = statement.subject
    return (
        statement.stance in ("absent", "unable")
        and len(list_items(subject)) <= 2
        and len(content(subject)) <= 6
        and not missing.question.is_restated_in(subject)
        and missing.match(subject) >= Match.PARAPHRASE
    )


def _is_long_list(missing: Missing, said: list[Statement]) -> bool:
    items = [
        item
        for each in said
        if each.stance in ("absent", "needed")
        or (each.stance == "neutral" and (len(said) == 1 or missing.match(each.subject)))
        for listed in _listed(missing, each)
        for item in _unheaped(listed)
        if names_something(item) and len(content(item)) <= 4
    ]
    if len(items) < 2:
        return False
    strays = {
        content(item) for item in items if not missing.match(item) and missing.is_other_thing(item)
    }
    asked = [each for each in strays if missing.question.rest.intersection(each)]
    covered = missing.question.rest.intersection(word for each in asked for word in each)
    is_whole_question = len(asked) >= 2 and len(covered) >= 0.75 * len(missing.question.rest)
    if is_whole_question and any(map(is_period, covered)):
        return True
    is_guess = any(each.stance == "absent" and _GUESS.search(each.clause) for each in said)
    return len(strays) >= 2 if is_guess else len(strays) >= 4 and len(strays) > len(items) / 2


def _listed(missing: Missing, statement: Statement) -> list[str]:
    """The items of a list, without the tables that were searched for them."""
    subject = statement.subject
    if re.search(r"\bnone of\b", statement.clause):
        verb = _HOLDS.search(subject)
        return list_items(subject[verb.end() :]) if verb else []
    things, *places = _PLACE.split(subject, maxsplit=1)
    others = (item for each in places for item in list_items(each))
    return list_items(things) + [
        each for each in others if missing.words.held.isdisjoint(content(each))
    ]


def _unheaped(item: str) -> list[str]:
    """Five subjects in a row are a list that has lost its commas."""
    runs = groupby(item.split(), lambda word: is_listed(content(word)))
    return next((run for is_it, words in runs if is_it and len(run := list(words)) >= 5), [item])
