"""The matters that any question may raise, whatever its subject."""

import re

from ledgerbench_adapter.english.currencies import CURRENCY_CODE, CURRENCY_NOUN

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


def other_topics(text: str) -> list[str]:
    """Name the matters, such as the period or the format, that a sentence asks about.

    >>> other_topics("in dollars or euros ?")
    ['the currency']
    """
    return [topic for topic, pattern in _OTHER_TOPICS.items() if pattern.search(text)]
