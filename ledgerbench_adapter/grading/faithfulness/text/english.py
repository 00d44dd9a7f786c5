"""The general English in which analysts state assumptions. No company's words belong here."""

from itertools import permutations

from ledgerbench_adapter.language.english import LAYER_WORDS
from ledgerbench_adapter.language.roots import root_set


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What each cue does to the things that it governs. The first pattern to match wins.
CUES = {
    "aside": r"since(?= (?:the|they|it|we|you|i|there|these|those|that|this|no)\b)"
    r"|(?<=, )since|because|given that|^unlike"
    r"|as (?:they|it|these|those|there|we|requested|asked|per)|in order to|so that|so as to|due to"
    r"|(?<!ided )(?<!ose )(?<!opted )(?<!est )(?<!not )to (?:avoid|prevent|match|stay|keep|ensure)"
    r"|to be consistent|however (?:many|often|much)"
    r"|(?:no matter|regardless of) how|whenever|even (?:though|if|when)|in line with|according to"
    r"|(?<=, )as(?= (?:the|you|i|nothing|no|that|this)\b"
    r"|(?! well| are| is| were| of| at| an? )"
    r"(?: [\w-]+){1,5} (?:is|are|has|have|can|do|does|tends?)\b)"
    r"|(?:only|just|purely|solely) to (?:get|fetch|pick up|bring in|obtain|look up|read)"
    r"|as an? (?:proxy|stand-in|substitute|approximation) (?:for|of)"
    r"|consistent with|per the|following the|which (?:is|means|matches)",
    "any": r"or not(?= ?[.,;)]|$)|regardless of|irrespective of|whether or not|whether|no matter"
    r"|whatever|whichever|unfiltered"
    r"|(?:does not|doesn't) matter|makes no difference|no distinction"
    r"|(?:not|\w+n't) (?:distinguish|differentiat|separated)\w*",
    "contrast": r"rather than|instead of|as opposed to|but not|(?<=, )unlike",
    "except": r"except(?: for)?|other than|other(?= \w+ than)"
    r"|apart from|aside from|besides|unless|without|outside(?! (?:the |of )?scope)"
    r"|with the exception of|(?<=\ball )but|(?<=everything )but|exclusive of",
    "deduct": r"net of|less(?! than)|minus|subtract\w*|deduct(?:s|ed|ing|ion|ions)?|reduc"
    r"(?:e|es|ed)"
    r"|nett(?:ed|ing)(?: off| out| against)?|nets? (?:off|out)|(?:taken|took) off|offset"
    r"|(?:(?<=no )|(?<=not ))adjust(?:ed|ments?)(?: (?:has been|was|is) made)? for"
    r"|backed out|allowed for|(?:tak(?:e|es|en|ing)|took)(?=(?: [\w']+){1,4} off\b)",
    "before": r"gross of|before|prior to|pre(?=-)|ex(?=[- ](?:vat|tax))",
    "drop": r"exclu(?:de|des|ded|ding|sions?)|excl\b\.?|omit\w*|ignor\w+|remov(?:e|es|ed|ing)"
    r"|drop(?:s|ped|ping)?(?!-| ?off)|disregard\w*|discard\w*|skip(?:s|ped|ping)?|suppress\w*"
    r"|(?:leav|left|filter|strip|screen|tak|took|weed|carv|kept|keep|held|throw|threw|cut|stay)\w*"
    r"(?: (?:out|off|away|aside)|(?=(?: [\w-]+){1,6} out\b))|out of scope"
    r"|(?:set|put|leave|left)(?:s|ting)?(?: aside| to one side"
    r"|(?=(?: [\w-]+){1,6} (?:aside|to one side)\b))"
    r"|(?:(?:is|are|appears?|counts?|counted|included|features?) )?(?:in|towards?) neither"
    r"|outside (?:the |of )?scope|eliminat\w+|scrubbed|pruned|culled"
    r"|(?:contribut|add|count)\w* (?:for |as )?(?:nothing|zero)|(?:is|are) out\b|zeroed(?: out)?"
    r"|carr(?:y|ies) no weight"
    r"|plays? no (?:part|role)|held back|no (?:effect|impact|bearing)|stripped|withheld|"
    r"(?:filtered|purged|cut)(?= from)"
    r"|(?:get|gets|got|getting) rid of|(?:steer|stay|kept|keep)\w* (?:clear of|away from)"
    r"|barred|disqualified|ruled out|(?:is|are) gone|pass(?:es|ed) over"
    r"|(?:knock|toss|kick)\w*(?: (?:out|away)|(?=(?: [\w-]+){1,6} out\b))"
    r"|tossed|chucked|ditched|binned|bypass(?:es|ed)?|(?<=\bi )blocked|(?<=\bwe )blocked"
    r"|(?<=is )(?:free|clear) of(?! charge)"
    r"|(?<=: )out(?=[.;,]|$)|(?<=, )with no(?= (?:fees|tax|vat|interest|discounts|refunds)(?:\.|$))"
    r"|absent(?= from)|(?:treated|valued|scored) (?:as|at) (?:zero|nil|0)(?: revenue| value)?",
    "only": r"(?<!whose )(?<!their )(?<!\bits )only(?! (?:shows? up|appears?) once)"
    r"|solely|exclusively|just(?! like| as| added| summed)|nothing but|alone|must|requir"
    r"(?:e|es|ed)|purely"
    r"|(?:has|have|had|needs?) to(?= be| have)|needs?(?=(?: \S+){1,7} to (?:count|qualify|be))"
    r"|(?:stuck|sticks?|kept(?: it| this| things)?) to|(?:focus|concentrat)\w* on"
    r"|(?:restrict|limit|confin|narrow|scop)(?:e|s|es|ed|ing)?(?=(?: \w+){0,3} to\b)",
    "filter": r"filter(?:s|ed|ing)?|restrict(?:ions?|ed)?|singled? out|screen(?:ed)? for",
    "keep": r"includ(?:e|es|ed|ing)|incl\b\.?|inclusive of|contribut\w+|kept|keeps?|retain\w*"
    r"|(?<!\bin )keeping(?! in| with)"
    r"|(?:left|stays?|remains?|factored) in(?! \0)|part of|in scope|taken into account|qualif"
    r"(?:y|ies)|enters?(?= the)"
    r"|(?<=are )(?:combined|pooled|(?:lumped|grouped|taken) together)"
    r"|(?:lump|group|fold|roll|bundl|merg)ed (?:in with|into|in)|lumped with|merged with"
    r"|(?:is|are)(?: still| all| both)? in(?= the (?:total|figure|number|count|sum"
    r"|numerator|denominator|average)|\.|$)"
    r"|(?<=: )in(?=[.;,]|$)"
    r"|(?:(?<=not )|(?<=n't ))in(?= th(?:e|is) (?:total|figure|number|count|sum|result))"
    r"|(?:is|are) in (?:there|here)",
    "count": r"(?<!the )(?<!this )(?<!row )count(?!s? [a-z])"
    r"|count(?=s? [a-z])|count(?:s|ed|ing)|consider(?:s|ed)?|cover(?:s|ed|ing)?|reflect(?:s|ed)?"
    r"|captur(?:es|ed)(?= (?:in|here))|treat(?:s|ed)?",
    "means": r"means?(?= (?:the|a|an|any|all|that|those)\b)|means|to mean"
    r"|(?<=\bi )mean|(?<=\bwe )mean|defined as|refers? to"
    r"|(?:is|are) (?:those|ones?|any)(?! ?[,.]|$)|(?:interpreted|understood|taken) as(?! of)"
    r"|identified (?:as|by|using|via)",
    "not": r"no (?:attempt|effort)(?: (?:was|is|has been) made)? to"
    r"|not|\w+n't|never|cannot|no longer|non",
    "none": r"no|nothing|none|neither|nor|nobody",
}
# These withdraw a clause, whatever else it says.
OFFERS = (
    r"(?:may|might|could|can|would|will|should)"
    r"(?! (?:not )?(?:be )?(?:exclud|includ|count|left|remov|ignor|filter|only))"
    r"(?= [a-z])(?! (?:and|to|through|only|is|by|in|the)\b)"
    r"|(?:can't|cannot|shouldn't|mustn't) be (?:added|summed|compared)|(?:not|non) additive"
    r"|let me know|happy to|feel free|if you|want me|i (?:can|could)|i'd|you'd|recommend|suggest"
    r"|(?:nobody|no one)(?: \w+){0,3} has (?:check|verif|audit|confirm|review)\w*"
    r"|^no(?: \w+){1,3} (?:was|were|is) (?:given|specified|provided|stated|mentioned|requested)"
    r"|^only(?: \w+){1,4} (?:is|are) (?:stored|available|held)"
    r"|(?:on|upon) request|^treat|(?:books|ledger)(?: \w+){0,5} (?:closed|open)"
    r"|(?:not|\w+n't|never)(?: been| yet| independently)* "
    r"(?:check|verif|reconcil|audit|validat|confirm|review|compar|cross|investigat|tested|looked"
    r"|recomput|recalculat|re ?deriv)\w*"
)
# These mark a clause as a remark, unless it also says what is counted.
REMARKS = (
    r"please|hope|thanks?|worth (?:a|checking|confirming|noting)|unaudited|subject to|provisional"
    r"|preliminary|(?<!that are )up to date"
    r"|round(?:ed|ing)|sorted|tends? to|usually|typically|often|sometimes"
    r"|seasonal\w*|probably|estimate|rough(?:ly)?|approximate|indicative|confident|caution|caveat"
    r"|var(?:y|ies)|fluctuat\w+|volatile|noisy|peaks? (?:in|around|during)|lags?|occasionally"
    r"|(?:is|was) an? (?:\w+ )?(?:busy|quiet|slow|strong|weak|short|unusual)|fyi|ballpark"
    r"|^(?:this|it|that)(?: \w+)? (?:matches|mirrors|(?:agrees|aligns|lines up) with)"
    r"|accounts? for (?:much|most|a|the bulk|about|over|half)|this morning|earlier today"
    r"|takes?(?: \w+){1,4} (?:days|weeks|hours) to|than (?:others|usual)"
    r"|concentrated in|with care|pinch of salt|regard (?:to|for) case|case insensitive\w*"
    r"|generally|(?:is|are|was|were) (?:\w+ )?(?:lower|higher) than|still (?:mov|chang|com)ing"
    r"|still being (?:process|load|updat|revis|finali[sz]|enter|reconcil|post|record|collect)ed"
    r"|^some|^a few|^ask|(?:looks?|seems?) (?:\w+ )?(?:low|high|right|reasonable|plausible)"
    r"|(?:data|table|warehouse|load)s? (?:\w+ )?(?:is|are|was|were) (?:\w+ )?"
    r"(?:complete|accurate|correct|fresh|refreshed|loaded|reliable)"
)
AUXILIARIES = word_set(
    "am is are was were be been being has have had do does did runs ran uses used"
)
RELATIVES = word_set("that which who whose where if when whom")
DETERMINERS = word_set("a an the their its his her our your my this these those")
UNIVERSALS = word_set("all every any each both everything everyone")
PREPOSITIONS = word_set(
    "of in on at by to for from with within into as per via during between through across towards "
    "toward under over against onto than"
)
FUNCTION_WORDS = (
    AUXILIARIES
    | RELATIVES
    | DETERMINERS
    | UNIVERSALS
    | PREPOSITIONS
    | word_set(
        "two three four five many alike several multiple i we you it they them and or but "
        "therefore thus hence okay also too still yet so then there here such some other "
        "others one ones either even anything anyone something s e g etc well along plus "
        "while once "
        "after aside already currently later now ever itself themselves own same out up i've "
        "we've it's what interested"
    )
)
# Words that narrow nothing down, whatever the business.
GENERIC = root_set(
    "row record entry item line data table column field value figure number total sum "
    "amount result "
    "answer query calculation analysis metric measure report count status state type kind category "
    "flag flagged marked labelled labeled tagged classified set equal true false period month "
    "quarter year day date time range window entirely completely fully altogether "
    "explicitly simply "
    "actually really assume assumption note make made given belong belonging associated linked "
    "related tied attached coming come fall falling having use using take look based whole entire "
    "full overall relevant respective corresponding matching match side transaction "
    "activity account "
    "user people person business company thing case like example instance definition standard "
    "default usual apply applied add summed summing aggregate compute calculate get go went end "
    "level inclusive calendar fiscal numerator denominator rate share ratio average "
    "distinct unique "
    "individual separate scope purpose question regular normal ordinary least code indicator id "
    "tier class version present source select join occur happen recorded dated show shown "
    "appear exist volume located situated "
    "different rest remainder want wanted care meaning original repeat "
    "point money single outright straight plain actual whatsoever particular specific certain "
    "typical main further proper "
    "simple simplicity safe assumption design documentation schema "
    "revenue sale population base basis ultimately eventually subsequently previously successfully"
)
# A limit in the same clause says what one of these means.
SIZES = root_set("small large big tiny huge high low short long heavy light minor major mid cheap")
# What an analyst does to rows, as opposed to what the rows are.
HANDLING = root_set(
    "assign attribute allocate bucket determine decide derive identify interpret define pick "
    "choose pull read find put bring land give need want mean say reflect represent produce return "
    "list rank sort compare split divide multiply subtract feed make stay remain handle try"
)
# A sentence with one of these says how the number was worked out.
METHOD = root_set(
    "based defined calculated computed measured derived weighted recognised recognized allocated "
    "prorated annualised annualized normalised normalized adjusted attributed assigned amortised "
    "amortized capped estimated imputed converted valued grouped bucketed deduplicated summed "
    "averaged divided multiplied"
)
# No check reads these, so a sentence with one is never wholly supported.
UNREAD_METHODS = root_set(
    "prorated normalised amortised capped imputed winsorized ratably spread trimmed smoothed "
    "extrapolated interpolated"
)
DATE_WORDS = root_set(
    "date day time dttm timestamp datetime at on ts dt month week utc local period"
)
TABLE_AFFIXES = LAYER_WORDS | word_set("snap tbl")
FLAG_AFFIXES = word_set("is has was can flag ind indicator yn")
UNIT_WORDS = word_set("usd eur gbp cents amount amt value total local num")
OUTLAYS = word_set("cost costs charge charges spend expense fee fees")
UNIT_NAMES = {
    "km": ("km", "kilometres", "kilometers"),
    "miles": ("miles", "mileage"),
    "kg": ("kg", "kilograms", "kilos"),
    "kwh": ("kwh",),
}
MEASURING_UNITS = root_set("seconds minutes hours days weeks months years kg km miles percent")
# Parties to a business. Any of them may be called by what it does, as an "applicant" is.
PARTIES = root_set("customer client account user member borrower patient student guest person")
ROLES = word_set(
    "applicant claimant subscriber payer buyer purchaser shopper caller sender requester visitor "
    "renter attendee enrollee policyholder customer client user"
)
# Amounts that a figure may be made of.
PARTS = root_set("tax vat discount fee refund shipping interest tip surcharge")
# The last word of a name such as `region_code`, which a sentence leaves out.
NAME_ENDINGS = word_set("code codes cd cds list name nm desc label txt")
ABBREVIATIONS = dict(
    pair.split(":")
    for pair in word_set(
        "acct:account addr:address adj:adjustment amt:amount appt:appointment bal:balance "
        "cat:category ccy:currency chg:charge cnt:count ctry:country curr:currency cust:customer "
        "dept:department disc:discount dist:distance dt:date dur:duration emp:employee "
        "geo:geography hrs:hours inv:invoice loc:location mins:minutes mthd:method ord:order "
        "org:organisation pct:percent pmt:payment prod:product qty:quantity rev:revenue "
        "rsn:reason secs:seconds seg:segment src:source stat:status sts:status sub:subscription "
        "svc:service ts:time txn:transaction typ:type whs:warehouse wt:weight"
    )
)
SPELLINGS = {
    one: other
    for pair in word_set(
        "center:centre license:licence program:programme color:colour labor:labour meter:metre "
        "catalog:catalogue organization:organisation enrollment:enrolment installment:instalment"
    )
    for one, other in permutations(pair.split(":"))
}
NULL_WORDS = word_set("null missing blank empty unknown unset unassigned unspecified lacking")
CURRENCIES = {
    "usd": r"usd|(?:us |u\.s\. )?dollars?",
    "eur": r"eur|euros?",
    "gbp": r"gbp|(?:pounds? )?sterling|(?:british )?pounds",
    "jpy": r"jpy|yen",
    "chf": r"chf|(?:swiss )?francs?",
    "cad": r"cad|canadian dollars?",
    "aud": r"aud|australian dollars?",
    "inr": r"inr|rupees?",
    **{code: code for code in ("sek", "nok", "dkk", "pln", "cny", "brl", "mxn", "sgd", "nzd")},
}
ZONES = {
    "UTC": r"utc|gmt",
    "New_York": r"(?:us[ /])?eastern(?: standard)? time|us[ /]eastern|e[sd]t|et|new york time",
    "Los_Angeles": r"(?:us[ /])?pacific(?: standard)? time|us[ /]pacific|p[sd]t|los angeles time",
    "Chicago": r"(?:us[ /])?central(?: standard)? time|us/central|c[sd]t|chicago time",
    "Denver": r"mountain time|us/mountain|m[sd]t",
    "London": r"(?:uk|british|london) time|bst",
    "Berlin Paris Amsterdam Madrid Rome Stockholm Zurich": r"ces?t|central european time",
    "": r"(?:local|reporting|business|company)(?: \w+)? (?:time ?zone|time|days?)|time ?zones?",
}
