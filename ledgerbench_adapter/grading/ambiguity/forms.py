"""The forms of a clarifying reply: requests, choices, questions of meaning, and other topics.

The patterns read the output of `sentences`, with `TERM` for the term. They know no project.
"""

import re
from dataclasses import dataclass

from ledgerbench_adapter.english.currencies import CURRENCY_CODE, CURRENCY_NOUN
from ledgerbench_adapter.english.sentences import is_negated
from ledgerbench_adapter.english.words import root_set

TERM = "TERM"
"""Stands for each mention of the ambiguous term."""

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

PLACEHOLDER_WORDS = root_set("mean before after first second former latter include exclude option")
"""What a choice is made of when it says nothing."""

_FILLER = (
    r"(?:(?:a|an|the|our|your|its|term|word|phrase|label|total|overall|being|exactly|here|use of"
    r"|saying|notion of|concept of|:) ){0,4}"
)
_THE_TERM = rf"{_FILLER}TERM"
_SENSE = (
    r"(?:definitions?|meanings?|senses?|interpretations?|readings?|kinds?|types?|sorts?|versions?"
    r"|variants?|flavou?rs?|notions?|measures?|metrics?|figures?|numbers?|concepts?|bas[ei]s|views?"
    r"|counts?|calculations?|formulas?|ones?|totals?|amounts?|levels?|kpis?|methods?|methodology"
    r"|components?|streams?)"
)
_SEVERAL = (
    r"(?:two|three|four|[2-5]|several|multiple|many|different|few|than one|couple of|various)"
)
_MEASURE = (
    r"(?:measur|calculat|comput|interpret|count|determin|identif|judg|rank|decid|quantif|read"
    r"|underst|work|assess|evaluat|classif|pick|treat|recogni|tell|gaug)\w*"
)
_DEFINING = (
    r"(?:defin(?:e|es|ed|ing|itions?)|interpret\w*|ambigu\w+|meanings?|criteri\w+|thresholds?"
    r"|qualif(?:y|ies)|classif\w+)"
)
_NEARBY = r"(?:(?!you\b|i\b|question\b|request\b|period\b|date\b)\w+ )"
_ASKS_MEANING = re.compile(
    "|".join(
        (
            rf"\b(?:mean|meant|meaning|understand|intend\w*|referring to|refer to|in mind) "
            rf"(?:\w+ )?(?:by|with|of|(?<=mind )for|when you \w+(?: (?:about|for"
            rf"|to))?) {_THE_TERM}",
            rf"\b(?!defined for)(?:defin\w+|interpretations?|disambiguate) (?:(?:of|for) )?"
            rf"{_THE_TERM}",
            rf"\bTERM {_NEARBY}{{0,4}}(?:defined|definitions?)\b(?! of)",
            r"\byour (?:\w+ )?TERM (?:formula|methodology|logic)\b",
            rf"\b(?:which|what) (?:\w+ ){{0,4}}?{_SENSE} of {_THE_TERM}"
            r"(?! (?:report|chart|output|analysis|summary|breakdown))",
            rf"\b(?:which|what) (?:(?:of|the|our|specific|exact"
            rf"|{_SEVERAL}) ){{0,3}}TERM {_SENSE}\b",
            r"\bwhich (?:of (?:the|our|your) (?:\w+ )?)?TERM (?:do|did|should|shall|are|is|would"
            r"|you|to|exactly|[?,:(-]|$)",
            rf"\b(?:count|qualif|classif|consider|regard|treat|class|deem|defin)\w* "
            rf"(?:\w+ ){{0,5}}?as {_THE_TERM}",
            r"\bwhat (?:\w+ ){0,3}?(?:constitutes?|makes?|puts?|consider|(?<!i )call|deem) "
            r"(?:\w+ ){0,4}?TERM",
            rf"(?<!question about )(?<!request for )(?<!question on )\bTERM "
            rf"(?:[()] )?{_NEARBY}{{0,6}}"
            r"(?:ambiguous|unclear|vague|subjective|undefined|overloaded|means?|refers?|stands? for"
            r"|open to interpretation|interpreted|denotes?|maps? (?:on)?to|matches)\b",
            rf"\bTERM {_NEARBY}{{0,6}}{_SEVERAL} (?:\w+ ){{0,2}}?(?:{_SENSE}|ways?|things?)\b",
            rf"\b{_SEVERAL} (?:\w+ ){{0,2}}?(?:TERM {_SENSE}|(?:{_SENSE}|ways?|things) "
            rf"(?:\w+ ){{0,3}}?{_THE_TERM})",
            r"\bhow (?:many \w+ )?TERM (?:\w+ ){0,8}?(?:TERM|(?:have|has|need|needs) to be|must)\b",
            rf"\bwhat (?:exactly )?(?:is|are) {_THE_TERM} "
            r"(?:exactly|here|(?:in|for|to) (?:you|this)|supposed)",
            r"\bTERM (?:[,:-] )?(?:in|by|on|according to|based on|measured) "
            rf"(?:what|which|how|terms of what) (?:[?,:(-]|exactly|{_SENSE}|way|terms|respect"
            r"|criteri|standard|yardstick|units?\b)",
            r"\bTERM (?:(?:how|as in|meaning)(?: what)? (?:\?|$)|of what\b"
            r"|(?:measured )?from (?:when|what point|which point))",
        )
    )
)
# These read as questions of meaning only when nothing else is being asked about.
_MAY_ASK_MEANING = re.compile(
    "|".join(
        (
            rf"(?:^|[,:(-] )(?:and |so |also )?by {_THE_TERM}",
            rf"\bwhen you (?:\w+ ){{1,2}}{_THE_TERM}",
            r"\bTERM (?:here )?(?:might|could|can|may) (?:either )?be (?:[\w,]+ ){1,16}?or ",
            r"^is an? TERM (?:here )?(?:an?|the|any\w*|some\w*|every\w*|one) ",
            rf"\bhow (?:\w+ ){{0,6}}?{_MEASURE} (?:\w+ ){{0,5}}?TERM",
            r"(?<!me to explain )\bhow (?:\w+ ){0,5}?TERM "
            rf"(?!counts? )(?:\w+ ){{0,4}}?{_MEASURE}",
            r"\bthe (?:word|term|phrase) TERM|\bTERM is an? (?:word|term) that\b",
            r"\b(?:specific|particular) TERM (?:metric|measure|definition)",
            r"\bone TERM (?:, )?or (?:two|three|several)\b",
            # Any other wording that has the term beside a word for defining it.
            rf"^(?!.*\b(?:question|request|query)\b)(?=.*TERM).*\b{_DEFINING}\b",
            r"\b(?:what|which|is there|do you have|need|give|provide|specify|share|tell me) "
            r"(?:\w+ ){0,5}?(?:thresholds?|cut ?offs?|criteri\w+|metrics?|measures?|yardstick"
            r"|basis|minimum|kpis?|rules?|formula|definition|point|denominator|numerator|units?|TERM)"
            r" (?:\w+ ){0,11}?(?:for|of|as|to|is|be|an?|the|want|defines?|determines?) TERM",
            r"\b(?:how many days|how long|clock)\b (?:\w+ ){0,12}?(?:is|as|for|be|an?) TERM",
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
    r"\b(?:(?:define|mean by|meaning of|definition of|interpret|measure|identify) "
    r"(?:it|that|this|them)"
    r"(?: term| word)? (?:\?|here|exactly|$)|(?:which|what|whose) (?:is your )?"
    r"(?:definition|meaning|sense|version|kind) (?!of)"
    r"|which (?:one |of (?:them|these|those) )?(?:do|did) you (?:mean|have in mind|intend) \?)"
)
_ASKS_YARDSTICK = re.compile(
    r"\bhow (?:recently|often|long ago|far back) (?:must|should|do|does)\b|\blook ?back window\b|"
    r"\bon (?:what|which) (?:basis|measure|metric|criteri\w+)\b|"
    r"\bhow (?:are|do|would|should) (?:you|we|i) (?:judg|measur|gaug)|"
    r"\bafter how (?:many|long)\b|\bat what (?:point|size|value|amount|level)\b|"
    r"\b(?:which|what) (?:\w+ ){0,4}?(?:thresholds?|cut ?offs?)\b|\b(?:which|what|how)\b"
    r"(?=.{0,80}\b(?:rank|judg))(?:.{0,60}\b(?:metric|measure|criteri\w+|yardstick|basis|by)\b"
    r"| should)"
)
_ASKS_MEANING_OF_OTHER = re.compile(
    rf"\b(?:mean by|define|definition of|meaning of|counts as) (?!{_THE_TERM}|it\b|that\b|this\b)"
    r"(?:the |an? )?(\w*)"
)
_ABOUT_THE_QUESTION = re.compile(r"\b(?:question|request|(?<!i )query|that what)\b")
_IS_OPEN = re.compile(r"\b(?:what|which|how|when|who|whose|where)\b")
_WHAT_IT_COVERS = re.compile(
    r"\b(?:mean[st]?|call(?:ing|ed)|you call|rules?|captur\w+|consider\w*|regard(?:s|ed)?|sense"
    r"|as TERM|in mind|intend\w*|refer\w*|counts? (?:as|towards?)|qualif\w+|encompass\w*"
    r"|belongs?|makes? up|represents?|stands? for|underst[ao]+n?d\w*|looks? like|scor(?:ed|ing)"
    r"|the (?:line|bar|boundary)|(?:for|in) your (?:purposes|eyes|book|terms)|your (?:idea"
    r"|notion)|(?:stop|start)s? being|becomes?|ceases?|separates?|distinguish\w*"
    r"|(?:fall|com|go|sit)\w* under|decides?|scope of|including in"
    r"|label|(?:broad|narrow|strict|wide)ly"
    r"|(?:tak(?:e|es)|do) to be|what is an? TERM|thinking of|talking about)\b"
    r"|^when (?:is|are|does|do) (?:an? )?\w+ (?:count as )?TERM \?"
)
_IS_UNSETTLED = re.compile(
    r"\b(?:loose(?:ly)?|fuzzy|imprecise|elastic|slippery|umbrella|catch all|broad (?:term|word)"
    r"|candidates|competing|(?:calculated|counted|measured|used|understood|TERM) differently"
    r"|no (?:single|one|standard|agreed|official|fixed|set) (?:TERM )?(?:metric|measure|figure|rule"
    r"|way|number)|not (?:an?|one) (?:\w+ )?(?:metric|measure|term)|underspecified|under specified"
    r"|(?:about|mean) the same thing|your (?:idea|notion|understanding) of TERM"
    r"|(?:pin|nail) (?:\w+ )?down|operationali[sz]e)\b"
)
_OF_MEASURING = re.compile(
    r"\b(?:(?:i|you|we|to|be) (?:\w+ly )?(?:measur|calculat|comput|count|judg|rank|quantif)\w*"
    r"|(?:kind|sort|type|version|use) of TERM|uses? (?:the \w+ )?TERM|go(?:es)? into|formula"
    r"|numerator|denominator|top and bottom|(?:is|are) (?:\w+ ){0,2}(?:broad|general|generic)"
    r"|than one|two different|a few different|several different)\b"
)
_ASKS_OPENLY = re.compile(
    r"\b(?:(?:what|which)(?: one)? (?:is|are|do|did|should|shall|would|goes)|how (?:do|should"
    r"|would)"
    r"|you (?:explain|have a particular))\b"
)
_IS_PREDICATE = re.compile(r"\b(?:still|already|be|makes? (?:an? )?\w+) (?:an? )?TERM \?")
_ONLY_WHICH = re.compile(
    r"\bwhich (?:one |of (?:them|these|those|the two) )?(?:(?:do|did|would|are) you|you|should i)\b"
    rf"|^(?:which|whose)(?: {_SENSE}| aspect)? "
    r"(?:\?|(?:do|did|would) you (?:want|need|mean|like) \?)"
)
_QUERIED = re.compile(
    r"(?:\b(?:mean by|define|definition of|meaning of|counts? as|when you say)|^by) "
    r"(?:the |an? )?(\w+)\b(?! (?:\w+ )?TERM)"
    r"|\b(?:is|are|does|do|should) (?:the )?(?!you |i |we )(\w+) (?:(?!TERM)\w+ )?(?:be )?"
    r"(?:defined|mean|include|cover|refer to)\b"
    r"|\b(?:that|whether|if) (?:the )?(\w+) (?:includes|covers|means)\b"
)

_MONEY = rf"(?:{CURRENCY_CODE}|{CURRENCY_NOUN})"
_WHEN = (
    r"(?:january|february|march|april|maytime|june|july|august|september|october|november|december"
    r"|q[1-4]|(?:19|20)\d\d|(?:this|last) (?:year|quarter|month))"
)
_SPAN = r"(?:seconds|minutes|hours|days|weeks|months|years)"
_OTHER_TOPICS = {
    topic: re.compile(rf"\b(?:{pattern})\b")
    for topic, pattern in {
        "the period": r"fiscal|financial (?:year|quarter|calendar)|(?:which|what) (?:\w+ )?"
        r"(?:year|month|quarter|q[1-4]|20\d\d|week|period|dates?|calendar)|date range|time ?frame"
        r"|time period"
        r"|(?:business|working) day"
        r"|(?:calendar|academic|billing|accounting|policy) (?:year|month|quarter|period)|midnight"
        r"|(?:which|what) (?:months|days|weeks)|the \d+(?:st|nd|rd|th) (?:, )?or"
        rf"|(?:^|, )by (?:the (?:end|start) of )?(?:\d+ )?{_WHEN}(?: \d+)?(?= ,)"
        r"|weekends?|week (?:start|begin)s?|tax year|(?:start|end|beginning) of (?:that|the) day"
        r"|inclusive(?! of)|year to date or|as (?:of|at) (?:today|now)"
        rf"|when you say {_WHEN}|you mean {_WHEN} (?:to|through|until) {_WHEN}"
        rf"|start and end|reporting period|{_WHEN} (?:, )?or (?:\w+ )?{_WHEN}"
        rf"|(?:mean by|define|definition of) (?:the )?(?:{_WHEN}|end|period|quarter|year|month)"
        r"|(?:whole|full|entire) (?:\w+ )?(?:month|year|quarter) (?:, )?or (?:just|only|the first"
        r"|up to|part|so far)",
        "the time zone": r"time ?zones?|utc|local time",
        "the currency": rf"currenc(?:y|ies)|exchange rates?|converted (?:(?:in)?to|at)"
        rf"|(?:{_MONEY}|us|canadian|australian) (?:, )?or (?:in )?{_MONEY}"
        rf"|(?:answer|result|shown|reported|amounts?) in {_MONEY} (?:, )?or (?!.*percent)",
        "the format": r"charts?|graphs?|as a table|format\w*|csv|excel|spreadsheet|pdf|slides?"
        r"|dashboard|visuali[sz]\w+|present(?:ed| the| it)|displayed|listed|(?:an?|the) list"
        r"|(?:kind|type|sort) of (?:\w+ ){0,3}(?:report|output|analysis|summary)|level of detail"
        r"|sorted|plot(?:ted)?|histogram|on a map|(?:their|the) names|separate (?:tab|sheet"
        r"|column|row)|one by one|individually"
        r"|ascending|descending",
        "rounding": r"round(?:ed|ing)?|decimals?|in (?:thousands|millions)|nearest|to the (?:cent"
        r"|penny)|precision",
        "the unit": rf"in {_SPAN} (?:, )?or (?:in )?{_SPAN}|(?:fraction|decimal) or "
        rf"(?:as )?(?:an? )?percent\w*"
        r"|percent\w* or (?:as )?(?:an? )?(?:fraction|decimal)|metric or imperial|miles or k\w+"
        r"|k\w+ or miles",
        "the statistic": r"outliers?|(?:mean|average) or (?:the )?median|median or "
        r"(?:the )?(?:mean|average)"
        r"|nulls?|missing values",
        "a breakdown": r"br(?:eak|oken) (?:\w+ ){0,3}(?:down|out)|breakdown|split|grouped|segmented"
        r"|group (?:\w+ ){0,2}by|granularity|(?:daily|weekly|monthly) or|by (?:day|week|month)"
        r"|(?:single|or (?:as )?one) (?:\w+ )?(?:total|number|figure)|time series|month by month"
        r"|(?:together|combined) (?:, )?or (?:one at a time|separately|each)"
        r"|for each (?:week|month|quarter)|(?:by|per) (?:\w+ ){1,2}(?:, )?or (?:just )?(?:overall"
        r"|in total|combined|all together|as a whole)"
        r"|(?:by|per) (?:region|country|channel|segment|department|category|location)",
        "a comparison": r"comparison|trend|alongside|next to|side by side"
        r"|compar\w+ (?:\w+ ){0,3}(?:with|to|against) (?:the )?"
        rf"(?:last|previous|prior|same|budget|target|{_WHEN})",
        "a filter": r"(?:which|what|specific|particular|certain|all|every|one) (?:\w+ )?(?:regions?"
        r"|countr(?:y|ies)|channels?|segments?|locations?|markets?|departments?|teams?|stores?"
        r"|branch(?:es)?|sites?|categor(?:y|ies)|entit(?:y|ies)|business units?|product lines?)"
        r"|(?:or|to|for) (?:\w+ ){0,2}(?:an? )(?:specific|particular|certain)|any filters?"
        r"|company wide|whole company",
        "the length of the list": r"top (?:\d+|five|ten|three)|how many (?:results|rows)|ties?"
        r"|list (?:every|all|each)|full (?:list|ranking)|(?:only|just) the (?:winner|top|name)",
        "the source": r"(?:which|what) (?:\w+ )?(?:table|database|schema|warehouse|dataset)"
        r"|(?:production|prod|development|dev|staging|raw) (?:schema|database|environment|tables?)",
        "how to reply": r"(?:long|short|brief|quick|detailed|full) (?:answer|reply"
        r"|summary|explanation)"
        r"|the (?:sql|query) (?:\w+ )?(?:too|as well|behind)|(?:show|include|see) the (?:sql|query)"
        r"|(?:should|shall|me to) (?:i )?(?:send|export|share|save|attach)|anonymi[sz]ed|commentary"
        r"|ballpark|(?:rough|an) estimate|approximat\w+|exact (?:figure|number|amount|count)",
        "the purpose": r"(?:the|your|which|what) audience|is (?:this|it) (?:\w+ )?for (?:an?|the"
        r"|your) (?!whole|full"
        r"|entire)|meeting|board (?:report|pack)|internal use|can (?:it|this) wait"
        r"|now (?:, )?or (?:wait|later|after)"
        r"|(?:your|a) deadline|urgent\w*|how soon|by when (?:do|would)|why do you|e ?mailed"
        r"|(?:use|using|need) (?:it|this) for|who is (?:it|this) for",
    }.items()
}


@dataclass(frozen=True)
class Part:
    """One question or statement of a reply."""

    text: str
    is_request: bool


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


def weighs_up(text: str) -> bool:
    """Whether the text is about what to mean, count or leave out."""
    return bool(_WEIGHS_UP.search(text) or _TESTS_EXTENT.search(text))


def asks_what_counts(text: str) -> bool:
    """Whether the text asks to take something in or leave it out."""
    return bool(
        re.search(r"\b(?:be (?:includ|exclud|count)ed|(?:in|ex)clude|left out|count \?)", text)
        or " in or out" in text
        or re.search(r"\b(?:be|stay) (?:in|part of) (?:it|the (?:figure|total|number))\b", text)
    )


def offers_choice(text: str) -> bool:
    return bool(_CHOICE.search(text))


def after_asking_meaning(text: str) -> str | None:
    """What follows a plain question about the meaning of `TERM`; None if there is none."""
    match = _ASKS_MEANING.search(f"{text} ") if TERM in text else None
    return text[match.end() :] if match else None


def may_ask_meaning(text: str) -> bool:
    return TERM in text and bool(_MAY_ASK_MEANING.search(f"{text} "))


def asks_meaning_of_it(text: str) -> bool:
    return bool(_ASKS_MEANING_OF_IT.search(f"{text} "))


def asks_yardstick(text: str) -> bool:
    return bool(_ASKS_YARDSTICK.search(text))


def wonders_about_meaning(text: str) -> bool:
    """Whether the text holds `TERM` and any word for what a word covers, in any order."""
    if TERM not in text or " or " in text or _ABOUT_THE_QUESTION.search(text):
        return False
    is_asked = _IS_OPEN.search(text) and _WHAT_IT_COVERS.search(text)
    return bool(is_asked or _IS_UNSETTLED.search(text))


def is_open(text: str) -> bool:
    """Whether it asks for a definition or a choice, rather than for a yes or a no."""
    return bool(_ASKS_OPENLY.search(text))


def speaks_of_measuring(text: str) -> bool:
    """Whether the text is about how a thing is counted, or about there being several ways."""
    return bool(_OF_MEASURING.search(text)) and not _ABOUT_THE_QUESTION.search(text)


def tries_a_case(text: str) -> bool:
    """Whether it asks if the term applies to some case: "is a year ago still TERM ?"."""
    return bool(_IS_PREDICATE.search(text))


def asks_only_which(text: str) -> bool:
    """Whether it asks "which?" and leaves an earlier sentence to say of what."""
    return bool(_ONLY_WHICH.search(f"{text} "))


def other_meanings_asked(text: str) -> list[str]:
    """The first word of each thing, other than `TERM`, that the text wants defined."""
    return _ASKS_MEANING_OF_OTHER.findall(text)


def words_queried(text: str) -> list[str]:
    """The first word of whatever the text asks the meaning or the extent of."""
    return [match[match.lastindex or 0] for match in _QUERIED.finditer(text)]


def other_topics(text: str) -> list[str]:
    """Name the matters, such as the period or the format, that a sentence asks about.

    >>> other_topics("in dollars or euros ?")
    ['the currency']
    """
    return [topic for topic, pattern in _OTHER_TOPICS.items() if pattern.search(text)]
