"""Roundabout ways to say what is done with rows and amounts, and the plain ones."""

import re

_IS = r"(?:is|are|was|were|gets?|got|(?:has|have) been)"
_IS_NOT = r"(?:(?:is|are|was|were)(?: not|n't))"
_DOES_NOT = r"(?:(?:do|does|did)(?: not|n't))"
_I_DID_NOT = r"(?:I|[Ww]e) (?:did|do|have)(?: not|n't)"
_ROWS = r"([\w'-]+(?: [\w'-]+){0,5}?)"
_ENDS = r"(?= ?[.,;)]|$| (?:here|too|as well)\b)"
_RESULT = r"(?:it|this|here|(?:the|this|these|that|my|our)(?: \w+){1,2})"
_IT = r"(?:[Tt]he|[Tt]his|[Oo]ur|[Mm]y) (?:total|figure|number|count|sum|result|amount|average)"
_NO_FACTOR = (
    rf"(?:is|was) (?:irrelevant|immaterial|unrestricted|unconstrained)"
    rf"|{_IS_NOT} (?:relevant|an? (?:factor|criterion|condition|consideration))"
    rf"|{_DOES_NOT} (?:matter|come into it)"
)

_DROPPED = (
    (r"\bwon't\b|\bwill not(?= be in\b| show| appear| count| see| find)", "do not"),
    (r"\bdo not be\b", "are not"),
    (rf"\b(is|are) (?:\w+ly )?(?:absent|ineligible|off the table){_ENDS}", r"\1 excluded"),
    (r"\b(is|are) nowhere(?: to be (?:seen|found))? in\b", r"\1 not in"),
    (rf"\b(?:falls?|sits?|lies?|lands?|stays?) outside(?: of)? (?:it|this){_ENDS}", "are excluded"),
    (r"\b(is|are) beyond the scope\b", r"\1 out of scope"),
    (rf"\b(?:falls?|fell) (?:away|out){_ENDS}", "are excluded"),
    (r"\btreated as (?:if|though) (?:it|they) (?:had )?(?:never|did(?: not|n't)) \w+", "ignored"),
    (
        r"\b(?:blocked|rejected|caught|stopped) by (?:the|a|my) (?:filter|WHERE(?: clause)?)",
        "excluded",
    ),
    (
        rf"\b{_DOES_NOT} (?:pass|survive|get past) (?:the|my) (?:filter|WHERE(?: clause)?)",
        "are excluded",
    ),
    (
        rf"\b(?:keeps?|kept|prevents?|prevented|stops?|stopped) {_ROWS} from "
        rf"(?:being (?:counted|included|summed)|counting|(?:entering|reaching) {_RESULT})",
        r"excludes \1",
    ),
    (rf"^What(?:'s| is) (?:missing from|not in) {_RESULT} (?:is|are)\b", "Excluding"),
    (r"^(?:Sans|Ex) (?!tax|VAT|vat)", "Excluding "),
    (r"(?<!\d )(?<!\d, )\bexclusive of\b", "excluding"),
    (r"\b[Nn]o ([\w -]{3,40}) (?:snuck|sneaked|crept|slipped|got|leaked) in\b", r"\1 are excluded"),
    (r", (\w+s) aside\.?$", r", excluding \1"),
    (r": (?:no|none)\.?$", ": excluded"),
    (r"^((?:[\w-]+ ){1,4}\w+s) out\.?$", r"\1 are out"),
    (r"\bneither (\w+ed) nor \w+ed\b", r"not \1"),
    (r" (?:from consideration|on file|on record|on the books)\b", ""),
)
_KEPT = (
    (rf"(?:(?<=\ws )stay|\bremains?){_ENDS}", "are included"),
    (
        rf"\b({_IS}) left (?:alone|untouched|as (?:is|they are|it is)|in place){_ENDS}",
        r"\1 included",
    ),
    (rf"\b(?:(?:{_IS_NOT}) treated (?:any )?|{_IS} treated no )differently\b", "are included"),
    (r"\b(?:gets?|receives?) no special treatment\b|\b(?:is|are) fair game\b", "are included"),
    (r"\bcounts? (?:just|all|exactly) the same\b", "are included"),
    (r"\b(counts?) (?:just )?(?:as much|the same) as\b", r"\1 as well as"),
    (rf"\b({_IS}) mixed in{_ENDS}", r"\1 included"),
    (rf"(?<=\ws )inflate {_RESULT}(?: somewhat| a bit| slightly)?{_ENDS}", "are included"),
    (rf"\b({_IS}(?: not)?(?: also| both| all| still)?) eligible{_ENDS}", r"\1 included"),
    (rf"\b({_IS}) (?:picked up|captured|added) (too|as well)\b", r"\1 included \2"),
    (r"\btaken into consideration\b", "included"),
    (
        rf"((?:{_IT}|^This|^It)(?: (?:also|still))?) (?:takes in|encompasses|incorporates|contains"
        r"|extends to|mixes|blends|spans(?= [a-z]+ and ))\b",
        r"\1 includes",
    ),
    (rf"({_IT}(?: (?:also|still))?) has {_ROWS} in it\b", r"\1 includes \2"),
    (rf"\b(I|[Ww]e) let {_ROWS} (?:through|in|stand)\b", r"\1 included \2"),
    (r"\b(I|[Ww]e) also (?:added|summed)\b(?! up)", r"\1 also included"),
    (rf"\b{_I_DID_NOT} (?:touch(?:ed)?|d(?:o|one) anything (?:about|with))\b", "I did not remove"),
    (r"^Either (\w+) or ([\w-]+) will do\b", r"Both \1 and \2 are included"),
    (r"\b(?:sits?|stands?) alongside\b", "count as well as"),
    (r": yes\.?$", ": included"),
    (rf", {_ROWS} and all{_ENDS}", r", including \1"),
    (r"\b(is|are) before (?=removing|excluding|dropping|filtering)", r"\1 not "),
)
_AMOUNTS = (
    (
        r"(?:\b(?:is|are) )?\b([A-Za-z]+)-(in|ex)clusive\b(?: (?:amounts?|figures?|totals?))?",
        r"\2cluding \1",
    ),
    (rf"\b({_IS}) (?:counted|included) on top(?: of\b)?", r"\1 added to"),
    (rf"\b({_IS}(?: not)?) (?:baked|built|rolled) in{_ENDS}", r"\1 included"),
    (r"\b(?:I|[Ww]e) (?:added|rolled in|put) (.{3,60}?) on top of\b", r"\1 are added to"),
    (r"\b([Tt]he) divisor\b", r"\1 denominator"),
    (r"\b(?:taken|took) away\b(?= from)", "subtracted"),
    (rf"\b(?:brings? {_RESULT} down|lowers? {_RESULT}){_ENDS}", "reduce the total"),
    (r"\bknocked off\b", "took off"),
    (r"\b(is|are|was|were|been) took off\b", r"\1 taken off"),
    (r"\b(is|are|was|were) adjusted for(?= \w+s\b| \w+ \w+s\b)", r"\1 net of"),
    (r"\bwhat we (?:paid|spent|lost|gave)(?: out| back)? (?:on|in|as)\b", "the"),
    (r"(?<=[a-z]) \+ (?=[a-z])", " plus "),
    (r"^([\w ]+ = [\w ]+[a-z]) [-−] (?=[a-z])", r"\1 minus "),
    (r"\bin £(?!\d)", "in GBP"),
    (r"\bin €(?!\d)", "in EUR"),
    (r"\bin (?:US)?\$(?!\d)", "in USD"),
    (r"\bnormali[sz]ed(?= (?:in)?to (?:USD|EUR|GBP|US |dollars|euros|pounds))", "converted"),
    (r"\b[Nn]on-(?:USD|EUR|GBP|dollar|euro|sterling) (?=\w+ (?:is|are|was|were) converted)", ""),
)
_LIMITS = (
    (r"\b(than|under|over|least|within|below|above) an? (?=minute|day|week|month|year)", r"\1 1 "),
    (r"\bshort of(?= [$€£]?\d)|\b[Ss]ub-(?=[$€£]?\d)", "below "),
    (rf"\b(?:that|which) {_DOES_NOT} (?:reach|hit)(?= [$€£]?\d)", "below"),
    (r"\b(must|to) (?:reach|hit)(?= [$€£]?\d)", r"\1 be at least"),
    (r"\bfrom ([$€£]?\d[\d,.]*(?: \w+)?) up(?:wards?)?\b(?! to| until)", r"of at least \1"),
    (r"\ba ([$€£]?\d[\d,.]*(?: \w+)?) (?:floor|minimum)\b", r"a minimum of \1"),
)
_NEGATIONS = (
    (r"\bout-of-(?=network|state|stock|warranty|contract|policy)", "non-"),
    (r"(?<=not |n't )(?:in this|(?:in )?here|shown|listed)(?=[.,;]|$)", "included"),
    (r"\bneed(?: not|n't)\b", "does not have to"),
    (r"\b([Oo])ff-(?=peak)", "non-"),
    (r"\b(?:separated|broken|split) out(?=[.,;]|$)", "removed"),
    (r"\b(?:chose|decided|opted|elected|preferred) not to\b", "did not"),
    (r"\b(?:saw|see|had|found) no (?:reason|need) to\b", "did not"),
    (r"\b(?:decided|opted) against (?=\w+ing\b)", "am not "),
    (r"\b(?:has|have) yet to be\b", "are not yet"),
)
_ALONE = (
    (r",? and (?:nothing else|no others?|no[ -]?one else|nobody else|nothing more)\b", " only"),
    (r"\bthe sole\b", "the only"),
    (r"\b(?:is|are) all (?:that )?(?:I|we) (?:counted|summed|included|used|kept)\b", "only"),
    (r"^It(?:'s| is) (.{3,60}?) that (?:I|we) (?:counted|summed|used|kept)\b", r"Only \1"),
    (r"\b(counted|included|summed|kept|counts|includes) nothing but\b", r"\1 only"),
    (r"\b(?:zeroed|homed|honed) in on\b", "focused on"),
    (
        r"\b(?:cut|trimmed|reduced|pared|whittled)((?: the \w+| it)?)(?: down)? to\b(?! \d)",
        r"limited\1 to",
    ),
    (
        rf"^(?:Everything|All of (?:it|this))(?: here| in {_RESULT})? (?:comes from|is from)\b",
        "Only",
    ),
    (
        r"\b(is|are) strictly\b(?! (?:greater|less|more|above|below|before|after|positive))",
        r"\1 only",
    ),
)
_UNFILTERED = (
    (
        rf"^(?:The )?{_ROWS} (?:{_NO_FACTOR})(?: here| (?:to|for|in) {_RESULT})?{_ENDS}",
        r"regardless of \1",
    ),
    (rf"^{_ROWS}: (?:any|all)\.?$", r"regardless of \1"),
    (rf"^Any {_ROWS} will do\b", r"regardless of \1"),
    (r"\b(?:without regard (?:to|for)|independent(?:ly)? of)\b(?! case)", "regardless of"),
    (r"\b(?:is|are) (?:agnostic|indifferent|blind) (?:to|about|of)\b", "regardless of"),
    (rf"\b{_I_DID_NOT} care about\b|\b(?:I|[Ww]e) paid no attention to\b", "regardless of"),
    (r"\b([Nn]o) (?:conditions?|constraints?)(?= on\b| (?:was|is) )", r"\1 filter"),
    (r"(?<=not |n't )(?:narrow(?:ed)?|slice[d]?)(?: it)?(?: down)?(?= by\b)", "filter"),
    (
        r"^No particular (\w+(?: \w+)?) (?:was|is) (?:selected|chosen|singled out)",
        r"regardless of \1",
    ),
    (rf"\b{_I_DID_NOT} separate\b|\b[Tt]here is no split between\b", "no distinction between"),
)
PARAPHRASES = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        *_NEGATIONS,
        *_DROPPED,
        *_KEPT,
        *_ALONE,
        *_UNFILTERED,
        *_AMOUNTS,
        *_LIMITS,
    )
]
