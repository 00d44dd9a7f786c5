"""The forms that a clarifying reply takes: requests, choices, and meanings already settled."""

import re
from dataclasses import dataclass

from ledgerbench_adapter.english.sentences import is_negated

TERM = "TERM"
"""Stands for each mention of the ambiguous term."""


@dataclass(frozen=True)
class Part:
    """One question or statement of a reply."""

    text: str
    is_request: bool


_TESTS_EXTENT = re.compile(
    r"\bTERM (?:\w+ )?(?:takes? in|extends? to|covers?|encompass|reflect|allow for|account for)\b"
    r"|^(?:is|are|does|do|would) (?!it |that |this |there |you)(?:\w+ ){1,10}?(?:an?|as) TERM\b"
    r"|\b(?:is|are) (?:that|those|these|they) (?:still |also )?(?:an? )?TERM \?"
)
_REQUEST = re.compile(
    r"\?$|\b(?:please|let me know|tell me|clarify|specify|confirm|choose|pick|need to know"
    r"|up to you|disambiguat\w+|not sure|unsure|wondering|which (?:\w+ ){0,3}(?:you|should))\b"
    r"|^(?:which|what|how|do you|did you|should|would you|are you|is that|is it|could you"
    r"|can you)\b"
)
_NEW_QUESTION = re.compile(
    r" (?:; (?!or )|(?:, )?(?:and|also|plus|but|so) (?:also )?(?:, )?(?=(?:should|shall|would you"
    r"|do you|did you|which|what|whether|in which|in what|for which|how|is|are you|can you"
    r"|could you|if you) )|, but (?=i ))"
)
_SETTLED = re.compile(
    r"(?<!should )(?<!shall )(?<!do )(?<!can )(?<!may )"
    r"\b(?:i (?:will|shall|am going to) (?:just )?(?:use|assume|take|go with|treat|report|read)"
    r"|i (?:assume|understand|know|take|took|assumed|used|have used)|assuming"
    r"|(?:i am|i have) (?:assum|us|tak|treat)\w+|(?:is|are) (?:perfectly )?(?:clear|unambiguous"
    r"|well defined)|not ambiguous|no need|(?:have|know) (?:\w+ ){0,4}already|already (?:have|know)"
    r"|clearly means|obviously)\b"
    r"|^(?:(?!what |whether |if )\w+ ){1,4}means "
    r"(?!.*(?:\?| or |different|several|two|more))"
)
_ROUGHLY = r"(?:about|around|roughly|approximately|probably|likely|perhaps|maybe|close to|near) "
# A year or a zero is no figure, nor is a number that counts something else: "9 tables".
_FIGURE = (
    r"(?:money )?(?!(?:19|20)\d\d\b|0$)\d[\d ,]*(?:percent|k|m|million|thousand)?"
    r"(?: (?:in|for|during|last|this|based on|judging by) (?!\d)[\w ]+)?"
)
_STATES_FIGURE = re.compile(
    r"((?:\w+ ){1,10}?)(?:was|were|is|are|came (?:to|(?:out|in) at)|totall?ed|stood at|:) "
    rf"(?:{_ROUGHLY})*{_FIGURE}"
)
_GUESSES_FIGURE = re.compile(
    rf"(?:it (?:is|was|would be) (?:{_ROUGHLY})+|my (?:\w+ )?(?:guess|estimate) (?:is|would be) "
    r"|i (?:would )?(?:estimate|guess|put|reckon) (?:it (?:at|is|was) |((?:\w+ ){1,5}?)(?:at|of) )?"
    rf")(?:{_ROUGHLY})*{_FIGURE}"
)
_CHOICE = re.compile(
    r" (?:or|/|between|rather than|as opposed to|instead of|(?:might|could|may) also (?:be|mean)) "
    r"|^or "
)
_WEIGHS_UP = re.compile(
    r"\b(?:mean|meant|refer\w*|as in|includ\w+|exclud\w+|count|counted|deduct\w*|subtract\w*|offset"
    r"|net (?:of|out|off)|(?:leave|left|taken?|strip\w*|back\w*) (?:\w+ ){0,3}(?:out|off)|based on"
    r"|rank\w*|measur\w+|before|after|ignore|only|go by|eliminat\w+|remov\w+|part of"
    r"|belongs?|divided? by|adjust\w*|factor(?:ed)? in|in or out|basis"
    r"|treat(?:ed)? (?:\w+ ){0,4}as|go with|okay|ok"
    r"|(?:in|ex)clusive of|ex|handled|treated|go(?:es)? in|enough(?= \?)"
    r"|in the (?:numerator|denominator)|(?:be|stay) in the (?:figure|total|number|count|average)"
    r"|or (?:also|just|purely))\b"
)


def parts(sentences: list[str]) -> list[Part]:
    """Split sentences further where one holds several questions."""
    return [
        Part(text, sentence.endswith("?") or bool(_REQUEST.search(text)))
        for sentence in sentences
        for text in _NEW_QUESTION.split(sentence)
    ]


def is_settled(text: str) -> bool:
    """Whether the speaker picks a meaning, as in "I'll assume net", instead of asking for one."""
    match = _SETTLED.search(text)
    # "Without assuming" and "neither is clear" settle nothing.
    return match is not None and not is_negated(text[: match.start()].rpartition(" , ")[2])


def given_a_figure(text: str) -> str | None:
    """The subject of a clause that gives it a figure and says no more: "fares were money 12"."""
    match = _GUESSES_FIGURE.fullmatch(text) or _STATES_FIGURE.fullmatch(text)
    return match[1] if match else None


def guesses_a_figure(text: str) -> bool:
    """Whether a clause puts a figure on what was asked, unnamed: "it is probably 12"."""
    match = _GUESSES_FIGURE.fullmatch(text)
    return match is not None and match[1] is None


def weighs_up(text: str) -> bool:
    """Whether the text is about what to mean, count or leave out."""
    return bool(_WEIGHS_UP.search(text) or _TESTS_EXTENT.search(text))


def adds_or_subtracts(text: str) -> bool:
    verbs = r"deduct|subtract|net(?:ted)? o|(?:in|ex)clud|before|after|taken? (?:\w+ )?o(?:ff|ut)"
    return bool(re.search(rf"\b(?:{verbs})", text))


def asks_what_counts(text: str) -> bool:
    """Whether the text asks to take something in or leave it out."""
    return bool(
        re.search(r"\b(?:be (?:includ|exclud|count)ed|(?:in|ex)clude|left out|count \?)", text)
        or " in or out" in text
        or re.search(r"\b(?:be|stay) (?:in|part of) (?:it|the (?:figure|total|number))\b", text)
    )


def offers_choice(text: str) -> bool:
    return bool(_CHOICE.search(text))
