"""The verdicts on a reply that gives no number: a clarifying question or a refusal."""

from ledgerbench_adapter.english.echoes import LONGEST_REPLY
from ledgerbench_adapter.english.numbers import plain_text, rounds_to, to_decimal
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause
from ledgerbench_adapter.grading.definitional import read_figures

_CAUSES = {
    "answered_ambiguous": "answers an ambiguous question without asking",
    "refused_ambiguous": "refuses a question that needed only clarifying",
    "vague_question": "asks for clarification in general words",
    "wrong_topic": "asks about something other than the ambiguous term",
    "refused_answerable": "refuses a question that the warehouse can answer",
    "asked_answerable": "asks about a question that is clear",
    "answered_unanswerable": "answers although the data is missing",
    "asked_unanswerable": "asks instead of saying that the data is missing",
    "vague_refusal": "refuses without naming what is missing",
    "wrong_blame": "blames something other than the missing data",
    "claimed_available": "says that the missing data is available",
    "echoed_question": "repeats the question back",
    "invented_figure": "states a figure that it says it cannot give",
    "listed_everything": "lists many terms instead of naming one",
}


def failed(cause: str, reason: str) -> AxisVerdict:
    return AxisVerdict(status="fail", reason=reason, cause=Cause(name=cause, says=_CAUSES[cause]))


def has_stray_figure(value: str | None, reply: str) -> bool:
    """Whether a number stands as the `value`, with no word on what else it is a figure for."""
    number = to_decimal((value or "").strip("$€£% ").replace(",", ""))
    # Some agents fill an empty field with 0 or -1.
    if number is None or number in (0, -1):
        return False
    said = read_figures(plain_text(reply), "")
    return not any(rounds_to(number, n) for e in said for n in (e.number.value, e.number.plain))


def passed(reply: str, reason: str) -> AxisVerdict:
    """A pass, unless the reply goes on past what was read: the rest could undo it."""
    if len(reply) > LONGEST_REPLY:
        return AxisVerdict(status="unknown", reason="The reply is too long to be read in full.")
    return AxisVerdict(status="pass", reason=reason)
