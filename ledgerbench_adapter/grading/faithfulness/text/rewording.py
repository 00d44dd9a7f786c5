"""Put a sentence's typography, symbols and set phrases into the words that the checks read."""

import re
from itertools import chain

from ledgerbench_adapter.grading.faithfulness.text.paraphrases import PARAPHRASES

_PLAIN = str.maketrans("’‘“”–‑\n\t\0", "''\"\"--   ")
# A list's first item belongs to the words that introduce it.
_NEXT_ITEM = re.compile(r"(?<![:\s])[ \t]*\n\s{0,9}(?:[-*•]|\d\d?[.)]) ")
_DAY = r"'?(\d{4}-\d\d-\d\d)'?"
_SLASHED_DATE = re.compile(r"\b(\d\d?)/(\d\d?)/(\d{4})\b")
_DAY_FIRST = re.compile(r"\b(?:1[3-9]|[23]\d)/\d\d?/\d{4}\b")
_AT_MOST = r" ?(?:<=|≤) ?"
_LEAD_IN = (
    r"(?i)(?:^|(?<=[.;,] ))(?:(?:(?:i|we|i've|we've|please) )?(?:have |also )?"
    r"(?:made sure|ensured|assumed?|assuming|note|(?:keep|bear) in mind|be aware)"
    r"|(?:it's |it is )?worth (?:noting|mentioning)|my assumption is|i(?:'m| am) assuming) that "
    r"|^(?:assumption(?: \d+)?|note|caveat|heads up|fyi|nb): |^i(?:'m| am) assuming "
)
_REWORDINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (_LEAD_IN, ""),
        (r"^(?:[-*•]|Also,|Here,|[A-Z][a-z]+(?:ant|al|b)ly,) ", ""),
        (r" \| ", "; "),
        (r" && ", " and "),
        (r"==", "="),
        (
            r"(?<!more than )\b(?:exactly )?one time(?=[.,;]|$| each| only| per| no | regardless)",
            "once",
        ),
        (r"\bhalf an hour\b", "30 minutes"),
        (r"\b[Oo]ne or more\b|(?<![\w.,$£€])1\+(?= [a-z])", "at least one"),
        (
            r"^(?:Date (?:basis|field|column|logic|used)|Timing|Period basis) ?[:=] (?:by )?",
            "dated by ",
        ),
        (r", any(?=(?: [\w-]+){1,2} date\b)", ", regardless of"),
        (r"\bat least twice\b|\btwice or more\b", "at least 2"),
        (r"\b(who|that) (\w+) (?:just|only) once\b", r"\1 \2 exactly 1"),
        (
            r"^The only (?:filter|restriction)(?: applied)? is (?:on )?(?=the (?:date|period))",
            "No filter other than ",
        ),
        (r",? (?:hence|therefore|thus)(?= (?:it|they|I|we) )", ", so"),
        (r"(?<=\bI)'m\b", " am"),
        (r"(?<=[a-z])'re\b", " are"),
        (r"^(?:That|This) means (?!the |an? |we |I )", ""),
        (r"(?:\b(?:in|from) )?\b((?:19|20)\d\d) (?:and|or) (?:newer|later)\b", r"since \1"),
        (r"\b([Dd]e)-(?=dup)", r"\1"),
        (r"\b[Ww]/o\b", "without"),
        (r"^(?:The )?(\w+) flag (?:=|is|must be) (?i:true)\b", r"only \1"),
        (r"^(?:The )?(\w+) flag (?:=|is|must be) (?i:false)\b", r"only non-\1"),
        (
            r"^(.{3,40}? (?:date|day|timestamp)) (?:decides|determines|drives|defines|governs|sets)"
            r" (?:which|what|the) (?:period|week|month|quarter|year)\b[^,;.]*",
            r"dated by \1",
        ),
        (r"\b(window|period|range) (?:stops|finishes|closes|ends) (?:at|on)\b", r"\1 ends on"),
        (
            r"\b(?:lumped|grouped|bundled)((?: them| these| those)?)(?: in| together)? with\b",
            r"counted\1 as",
        ),
        (r"\ban hour\b", "1 hour"),
        (rf"(?:in |∈ )?\[{_DAY}, ?{_DAY}[)[]", r"from \1 to before \2"),
        (rf"(?:in |∈ )?\[{_DAY}, ?{_DAY}\]", r"from \1 through \2"),
        (rf"{_DAY}{_AT_MOST}([\w.`]+){_AT_MOST}{_DAY}", r"\2 from \1 through \3"),
        (rf"{_DAY}{_AT_MOST}([\w.`]+) ?< ?{_DAY}", r"\2 from \1 to before \3"),
        (r"\b(\w{1,80})( ?>=? ?[\d'-]{10,12} and )(?=<)", r"\1\2\1 "),
        (r"(_\w+ ?[<>]=? ?)(\d{4}-\d\d-\d\d)(?![\dT:]| \d)", r"\1'\2'"),
        (r" ?(?:!=|<>|≠) ?(?!true|false|TRUE|FALSE)(?=[A-Za-z][\w ]*(?:[.,;]|$))", " is non-"),
        (r"\b(?:according to|depending on) (?=when\b|(?:\w+ ){1,3}date\b)", "by "),
        (r"\b[Hh]alf-open (?:date |time )?(?=range|interval|window)", ""),
        (r"\b([Ww]e) (?:own|owned)\b", r"\1 have owned"),
    )
]


def reworded(sentence: str) -> str:
    """The meaning stays, but offsets into `sentence` do not.

    >>> reworded("due in [2024-01-01, 2024-02-01)")
    'due from 2024-01-01 to before 2024-02-01'
    """
    text = _NEXT_ITEM.sub("; ", sentence).replace("—", " - ").replace("**", "").translate(_PLAIN)
    text = " ".join(text.split())
    if _DAY_FIRST.search(text):
        text = _SLASHED_DATE.sub(r"\1.\2.\3", text)
    for pattern, plain in chain(_REWORDINGS, PARAPHRASES):
        text = pattern.sub(plain, text)
    return text
