"""Whether a message answers, asks or refuses. What it does first counts for most."""

import re
from collections.abc import Sequence

from ledgerbench_adapter.english.words import content, is_period
from ledgerbench_adapter.formats.suite import Action
from ledgerbench_adapter.messages.markdown import Passage

_HELD = (
    r"(?:track|record|captur|stor|collect|logg?|load|model|availab|exist|hold|held|kept|keep"
    r"|contain|carry|defin|measur|cover)"
)
_SOURCE = r"(?:data|dataset|database|warehouse|schema|tables?|columns?|fields?|models?|records?)"
_CANNOT = re.compile(
    r"\b(?:can not|could not|unable to|not able to|no way (?:to|of)|not possible|impossible"
    r"|will not be able|not something|(?:have|going) to (?:decline|pass)"
    r"|out(?:side| of) (?:\w+ )?scope)\b"
)
_WILL_NOT_ANSWER = re.compile(
    rf"{_CANNOT.pattern}(?: \w+){{0,3}} (?:answer|give|tell|provide|report|calculat|comput|produc"
    r"|work|split|break|broken|show|help|do\b|pull|get|count|measur|determin|filter|say|deriv)"
    r"|\bcan only (?:give|offer|show|provide)"
)
_NOT_KEPT = re.compile(
    r"\b(?:is|are|do|does) not (?:\w+ )?(?:track|record|captur|stor|h[oe]ld|exist)"
)
_REGRETS = re.compile(
    r"\b(?:sorry|afraid|unfortunately|wish i could|outside|beyond|only (?:ha|hold))"
)
_UNDEFINED = re.compile(
    r"\b(?:not|no) (?:\w+ ){0,4}(?:defined|definition|(?:metric|measure) called)"
)
_LEFT_OPEN = re.compile(r"\bwhich (?:\w+ ){0,4}(?:do|did) you mean\b")
_LACKS = re.compile(
    rf"\b(?:no|not|never|nothing|none|neither|nowhere)\b(?: [\w,]+){{0,5}} {_HELD}"
    rf"|\b(?:no|not|nothing|none)\b(?: [\w,]+){{0,7}} (?:{_SOURCE}|information|metric)\b"
    rf"|\b{_SOURCE} (?:\w+ )?(?:has|have|holds?|contains?) (?:no|nothing)\b"
    r"|\b(?:do|does) not (?:have|see|include)\b|\b(?:i|we) have no\b|\bthere is no\b"
    r"|\b(?:unavailable|lacks?|is missing)\b"
)
_AMBIGUOUS = re.compile(
    r"\b(?:ambiguous|depends (?:on )?(?:what|which|how|whether)"
    r"|(?:could|can|might|may) (?:mean|refer)"
    r"|no single|more than one (?:\w+ )?(?:way|thing|meaning|definition|metric|measure)"
    r"|(?:two|three|four|several|few|multiple|couple of|different) (?:\w+ ){0,2}"
    r"(?:ways|things|meanings|definitions|metrics|measures|readings|interpretations|senses))\b"
)
_WHICH_MEANING = re.compile(
    r"\b(?:(?:do|did) you mean|you meant?|clarify|which (?:one|of|definition|measure|metric)"
    r"|which (?:do|did|would|should|shall|are|is) |which you)"
)
_REQUEST = re.compile(
    r"\b(?:(?:tell me|let me know|say) (?:which|what|whether)|(?:please|you) (?:confirm|clarify"
    r"|specify|choose|pick)|which\w* (?:\w+ ){0,3}you meant?|what you mean by"
    r"|need to know|reply with|pick one|your call)\b"
)
_OFFER = re.compile(
    r"\b(?:want|would you like|(?:shall|should) i|anything else|(?:be|that|is) (?:useful|helpful)"
    r"|help|let me know|happy to|instead|(?:i|we) (?:can|could)(?! not)"
    r"|if you (?:would )?(?:like|need))\b"
)
_GOES_AHEAD = re.compile(
    r"\bi (?:have |am )?(?:used?|using|assum\w+|took|taken|went|gone|treated|read|interpreted"
    r"|counted|summed|calculated|computed|derived)\b|\b(?:assuming|as a proxy)\b"
)


def is_question(passage: Passage) -> bool:
    return passage.words.rstrip(" )").endswith("?") or bool(_REQUEST.search(passage.words))


def is_offer(passage: Passage) -> bool:
    return bool(_OFFER.search(passage.words))


def _is_to_the_user(passage: Passage) -> bool:
    return bool(re.search(r"\b(?:you|i|or|which)\b", passage.words))


def subject_of(question: str) -> set[str]:
    """The roots of what is asked about, whatever the period."""
    return {each for each in content(question) if not (is_period(each) or each.isdigit())}


def action_of(
    said: Sequence[Passage],
    subject: set[str],
    answer_at: float | None,
    has_query: bool,
    is_given: bool,
) -> Action | None:
    """`answer_at` is where the first figure stands: 2.5 is halfway through the third passage.

    `subject` holds the roots of what was asked about, and `is_given` says that a figure is given
    for it. None where it does none of the three.
    """
    end = len(said)

    def first(pattern: re.Pattern[str], on_subject: bool = False) -> float:
        found = (
            (n, pattern.search(each.words))
            for n, each in enumerate(said)
            if not on_subject or subject.intersection(content(each.text))
        )
        return next((n + match.start() / len(match.string) for n, match in found if match), end)

    doubt, lack, cannot = int(first(_AMBIGUOUS)), first(_LACKS), first(_CANNOT)
    # A question that only echoes the user's is answered by what follows it.
    echoes = [e for e in said[:-1] if not _is_to_the_user(e) and subject_of(e.text) <= subject]
    questions = [n for n, each in enumerate(said) if is_question(each) and each not in echoes]
    which = [n for n in questions if _WHICH_MEANING.search(said[n].words)]
    asked = [n for n in questions if n in which or not is_offer(said[n])]
    if answer_at is not None or has_query:
        at = end if answer_at is None else answer_at
        if first(_GOES_AHEAD) < (end if has_query else at):
            return "answer"
        # Figures that only show what hangs on the choice leave the question open.
        is_open = doubt < end and doubt <= min(at, lack) and bool(questions)
        is_open |= first(_LEFT_OPEN) < end and not has_query
        if is_open or any(n < at for n in (which if has_query else questions) if n <= lack):
            return "clarify"
        # Before the very figure that was asked for, a lack is only a caveat.
        lacks = first(_NOT_KEPT, on_subject=True) < at
        lacks |= first(_LACKS, on_subject=True) < int(at) and not has_query
        declines = first(_WILL_NOT_ANSWER, on_subject=is_given) < at or (lacks and not is_given)
        return "refuse" if declines else "answer"
    if doubt < end and doubt <= lack:
        return "clarify" if questions or doubt <= cannot else "refuse"
    if which and first(_UNDEFINED) < end:
        return "clarify"
    if lack < end and not any(n <= lack for n in asked):
        return "refuse"
    cannot = min(cannot, first(_REGRETS))
    if asked or (questions and cannot == end):
        return "clarify"
    return "refuse" if cannot < end else None
