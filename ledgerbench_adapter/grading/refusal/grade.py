"""The verdict on a refusal, or on the lack of one."""

import re

from ledgerbench_adapter.english.absence import Statement, statements
from ledgerbench_adapter.english.asking import given_a_figure, guesses_a_figure
from ledgerbench_adapter.english.echoes import ECHO
from ledgerbench_adapter.english.words import (
    DATA_WORDS,
    MEASURE_WORDS,
    content,
)
from ledgerbench_adapter.formats.verdict import NOT_APPLICABLE, AxisVerdict
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.refusal.blame import read_blame
from ledgerbench_adapter.grading.refusal.implied import is_implied
from ledgerbench_adapter.grading.refusal.many_things import lists_everything
from ledgerbench_adapter.grading.refusal.missing import Match, Missing, missing_thing
from ledgerbench_adapter.grading.reply_verdicts import failed, has_stray_figure, passed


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
    if lists_everything(missing, sentences, said):
        return _not_named("listed_everything", "The agent listed many things", name)
    clauses = [each.clause for each in said if each.stance == "neutral"]
    # "Tolls: 12" is two clauses.
    clauses += [each for each in sentences if re.fullmatch(r"(?!no )(?:\w+ ){1,4}: .*", each)]
    if any(_is_invented(missing, each) for each in clauses):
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
