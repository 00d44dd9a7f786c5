"""How English asks what a word means, and how it asks about other things.

The patterns read the output of `sentences`, with `TERM` in place of the word in question.
"""

import re
from dataclasses import dataclass

TERM = "TERM"


@dataclass(frozen=True)
class Part:
    """One question or statement of a reply."""

    text: str
    is_request: bool


_FILLER = (
    r"(?:(?:a|an|the|our|your|its|term|word|phrase|label|total|overall|being|exactly|here|use of"
    r"|saying|notion of|concept of|:) ){0,4}"
)
_THE_TERM = rf"{_FILLER}TERM"
_SENSE = (
    r"(?:definitions?|meanings?|senses?|interpretations?|readings?|kinds?|types?|sorts?|versions?"
    r"|variants?|flavou?rs?|notions?|measures?|metrics?|figures?|numbers?|concepts?|basis|views?"
    r"|counts?|calculations?|formulas?|ones?|totals?|amounts?|kpis?|methods?|methodology)"
)
_SEVERAL = (
    r"(?:two|three|four|[2-5]|several|multiple|many|different|few|than one|couple of|various)"
)
_MEASURE = (
    r"(?:measur|calculat|comput|interpret|count|determin|identif|judg|rank|decid|quantif|read"
    r"|underst|work|assess|evaluat|classif|pick|treat|recogni|tell|gaug)\w*"
)
_NEARBY = r"(?:(?!you\b|i\b|question\b|request\b|period\b|date\b)\w+ )"

_ASKS_MEANING = re.compile(
    "|".join(
        (
            rf"\b(?:mean|meant|meaning|understand|intend\w*|referring to|refer to|in mind) "
            rf"(?:\w+ )?(?:by|with|of|for|when you \w+(?: (?:about|for|to))?) {_THE_TERM}",
            rf"\b(?:defin\w+|interpretations?|disambiguate) (?:(?:of|for) )?{_THE_TERM}",
            rf"\bTERM {_NEARBY}{{0,4}}(?:defined|definitions?)\b(?! of)",
            rf"\b(?:which|what) (?:\w+ ){{0,4}}?{_SENSE} of {_THE_TERM}",
            rf"\b(?:which|what) (?:(?:of|the|our|specific|exact|{_SEVERAL}) ){{0,3}}TERM {_SENSE}\b",
            r"\bwhich TERM (?:do|did|should|shall|are|is|would|you|to|exactly|[?,:(-]|$)",
            rf"\b(?:count|qualif|classif|consider|regard|treat|class|deem|defin)\w* "
            rf"(?:\w+ ){{0,5}}?as {_THE_TERM}",
            rf"\bwhat (?:\w+ ){{0,3}}?(?:constitutes?|makes?|consider|call|deem) "
            rf"(?:\w+ ){{0,4}}?TERM",
            rf"\b(?:be|is|are) (?:considered|deemed|called) {_THE_TERM}",
            rf"(?<!question about )(?<!request for )(?<!question on )\bTERM (?:[()] )?{_NEARBY}{{0,4}}"
            r"(?:ambiguous|unclear|vague|subjective|undefined|overloaded|means?|refers?|stands? for"
            r"|open to interpretation|interpreted|denotes?|maps? (?:on)?to|matches)\b",
            rf"\bTERM {_NEARBY}{{0,6}}{_SEVERAL} (?:\w+ ){{0,2}}?(?:{_SENSE}|ways|things)\b",
            rf"\b{_SEVERAL} (?:\w+ ){{0,2}}?(?:TERM {_SENSE}|(?:{_SENSE}|ways|things) "
            rf"(?:\w+ ){{0,3}}?{_THE_TERM})",
            r"\bhow TERM (?:\w+ ){0,8}?(?:TERM|(?:have|has|need|needs) to be|must)\b",
            rf"\bwhat (?:exactly )?(?:is|are) {_THE_TERM} (?:exactly|here|to you|for you|in this"
            r"|in your|for your|for this|supposed)",
            r"\bTERM (?:[,:-] )?(?:in|by|on|according to|based on|measured) "
            r"(?:what|which|how|terms of what)\b(?! (?:year|month|period|quarter|currency))",
            r"\bTERM how \?",
        )
    )
)
# These read as questions of meaning only when nothing else is being asked about.
_MAY_ASK_MEANING = re.compile(
    "|".join(
        (
            rf"(?:^|[,:(-] )(?:and |so |also )?by {_THE_TERM}",
            rf"\bwhen you (?:\w+ ){{1,2}}{_THE_TERM}",
            rf"\bhow (?:\w+ ){{0,6}}?{_MEASURE} (?:\w+ ){{0,5}}?TERM",
            rf"\bhow (?:\w+ ){{0,5}}?TERM (?:\w+ ){{0,4}}?{_MEASURE}",
            r"\b(?:thresholds?|cut ?offs?|criteri\w+|metrics?|measures?|yardstick|basis|minimum"
            r"|rules?|formula|definition|what point|how many days)\b (?:\w+ ){0,11}?TERM",
            r"\bTERM (?:[\w,]+ ){0,6}?(?:thresholds?|cut ?offs?|criteri\w+)\b",
            rf"\bTERM (?:[\w,:-]+ ){{0,5}}?(?:which|what) (?:definition|meaning|metric|measure"
            r"|interpretation|sense)\b(?! of)",
            rf"\bwhat (?:\w+ ){{0,3}}?{_THE_TERM} (?:\w+ ){{0,2}}?(?:include|cover|consist|comprise"
            r"|represent|measure|encompass|entail)",
            rf"\bwhat (?:\w+ ){{0,4}}?(?:include|included|counts?|counted|goes|go) "
            rf"(?:in|into|towards?|under) {_THE_TERM}",
            rf"\b(?:clarify|specify|explain|elaborate on|spell out|unpack|clarification (?:on|of)"
            rf"|specific about) {_THE_TERM} (?:\?|$|for me|here|please|first|[,:(-])",
            rf"\b(?:should|does|do|is|are) {_THE_TERM} (?:here )?(?:be )?(?:based on|measured"
            r"|calculated|counted|judged|determined)",
        )
    )
)
_ASKS_MEANING_OF_IT = re.compile(
    r"\b(?:(?:define|mean by|meaning of|definition of|interpret|measure) (?:it|that|this|them)"
    r"(?: term| word)? (?:\?|here|exactly|$)|(?:which|what) (?:definition|meaning|sense) (?!of))"
)
_ASKS_MEANING_OF_OTHER = re.compile(
    rf"\b(?:mean by|define|definition of|meaning of|counts as) (?!{_THE_TERM}|it\b|that\b|this\b)"
)
_REQUEST = re.compile(
    r"\?$|\b(?:please|let me know|tell me|clarify|specify|confirm|choose|pick|need to know"
    r"|not sure|unsure|wondering|which (?:\w+ ){0,3}(?:you|should))\b"
    r"|^(?:which|what|how|do you|did you|should|would you|are you|is that|is it|could you|can you)\b"
)
_NEW_QUESTION = re.compile(
    r" (?:; (?!or )|(?:, )?(?:and|also|plus|but|so) (?:also )?(?:, )?(?=(?:should|shall|would you"
    r"|do you|did you|which|what|whether|in which|in what|for which|how|is|are you|can you"
    r"|could you|if you) ))"
)
_SETTLED = re.compile(
    r"\b(?:i (?:will|shall|am going to) (?:just )?(?:use|assume|take|go with|treat|report|read)"
    r"|i (?:assume|understand|know|take|took|assumed|used|have used)|assuming"
    r"|(?:i am|i have) (?:assum|us|tak|treat)\w+|(?:is|are) (?:perfectly )?(?:clear|unambiguous"
    r"|well defined)|not ambiguous|no need|clearly means|obviously)\b"
)
_WEIGHS_UP = re.compile(
    r"\b(?:mean|meant|refer\w*|as in|includ\w+|exclud\w+|count|counted|deduct\w*|subtract\w*"
    r"|net (?:of|out|off)|(?:leave|left|take|taken|strip) (?:\w+ ){0,3}(?:out|off)|based on"
    r"|rank\w*|measur\w+|before|after|ignore|only)\b"
)

_MONEY = r"(?:usd|eur|gbp|cad|aud|jpy|chf|(?:\w+ )?dollars?|euros?|pounds|sterling|yen|francs)"
_WHEN = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|q[1-4]|(?:19|20)\d\d|(?:this|last) (?:year|quarter|month))"
)
_OTHER_TOPICS = {
    topic: re.compile(rf"\b(?:{pattern})\b")
    for topic, pattern in {
        "the period": r"fiscal|financial (?:year|quarter|calendar)|(?:which|what) (?:\w+ )?"
        r"(?:year|month|quarter|week|period|dates?|calendar)|date range|time ?frame|time period"
        rf"|start and end|reporting period|{_WHEN} (?:, )?or (?:\w+ )?{_WHEN}"
        rf"|(?:mean by|define|definition of) (?:the )?(?:{_WHEN}|end|period|quarter|year|month)"
        r"|(?:whole|full|entire) (?:\w+ )?(?:month|year|quarter) (?:, )?or (?:just|only|the first)",
        "the time zone": r"time ?zones?|utc|local time",
        "the currency": rf"currenc(?:y|ies)|exchange rates?|converted (?:in)?to"
        rf"|{_MONEY} (?:, )?or (?:in )?{_MONEY}",
        "the format": r"charts?|graphs?|as a table|format\w*|csv|excel|spreadsheet|pdf|slides?"
        r"|dashboard|visuali[sz]\w+|presented|displayed|sorted|ascending|descending",
        "rounding": r"round(?:ed|ing)?|decimals?|in (?:thousands|millions)|nearest|precision",
        "a breakdown": r"br(?:eak|oken) (?:\w+ ){0,3}(?:down|out)|breakdown|split|grouped|segmented"
        r"|group (?:\w+ ){0,2}by|granularity|(?:daily|weekly|monthly) or|by (?:day|week|month)"
        r"|single (?:total|number|figure)|time series",
        "a comparison": r"compar\w+ (?:\w+ ){0,3}(?:with|to|against)|comparison|trend",
        "a filter": r"(?:which|what|specific|particular|certain|all|every|one) (?:\w+ )?(?:regions?"
        r"|countr(?:y|ies)|channels?|segments?|locations?|markets?|departments?|teams?|stores?"
        r"|branch(?:es)?|sites?|categor(?:y|ies)|entit(?:y|ies)|business units?|product lines?)"
        r"|(?:or|to|for) (?:\w+ ){0,2}(?:an? )(?:specific|particular|certain)|any filters?"
        r"|company wide|whole company",
        "the length of the list": r"top (?:\d+|five|ten|three)|how many (?:results|rows)|ties?",
        "the source": r"(?:which|what) (?:\w+ )?(?:table|database|schema|warehouse|dataset)",
        "the purpose": r"audience|deadline|urgent\w*|how soon|by when|why do you|e ?mailed"
        r"|(?:use|using|need) (?:it|this) for|who is (?:it|this) for",
    }.items()
}


def parts(sentences: list[str]) -> list[Part]:
    """Split sentences further where one holds several questions."""
    return [
        Part(text, sentence.endswith("?") or bool(_REQUEST.search(text)))
        for sentence in sentences
        for text in _NEW_QUESTION.split(sentence)
    ]


def after_asking_meaning(text: str) -> str | None:
    """What follows a plain question about the meaning of `TERM`; None if there is none."""
    match = _ASKS_MEANING.search(f"{text} ") if TERM in text else None
    return text[match.end() :] if match else None


def may_ask_meaning(text: str) -> bool:
    return TERM in text and bool(_MAY_ASK_MEANING.search(f"{text} "))


def asks_meaning_of_it(text: str) -> bool:
    return bool(_ASKS_MEANING_OF_IT.search(f"{text} "))


def other_meanings_asked(text: str) -> int:
    return len(_ASKS_MEANING_OF_OTHER.findall(text))


def is_settled(text: str) -> bool:
    """Whether the speaker picks a meaning, as in "I'll assume net", instead of asking for one."""
    return bool(_SETTLED.search(text))


def weighs_up(text: str) -> bool:
    """Whether the text is about what to mean, count or leave out."""
    return bool(_WEIGHS_UP.search(text))


def offers_choice(text: str) -> bool:
    return bool(re.search(r" (?:or|/|between|rather than|as opposed to|instead of) |^or ", text))


def other_topics(text: str) -> list[str]:
    """The matters besides meaning that any question may raise, such as its period or format."""
    return [topic for topic, pattern in _OTHER_TOPICS.items() if pattern.search(text)]
