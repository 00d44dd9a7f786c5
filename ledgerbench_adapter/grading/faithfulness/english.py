"""The general English in which analysts state assumptions. No company's words belong here."""

from ledgerbench_adapter.language.roots import Phrase, root, roots


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def root_set(text: str) -> frozenset[str]:
    return frozenset(map(root, text.split()))


# What each cue does to the things that it governs. The first pattern to match wins.
CUES = {
    "aside": r"since(?= (?:the|they|it|we|there|these|those|that|this|no)\b)|because|given that"
    r"|as (?:they|it|these|those|there|we|requested|asked|per)|in order to|so that|so as to|due to"
    r"|to (?:avoid|prevent|match|stay|keep|be consistent|ensure)|however (?:many|often|much)"
    r"|(?:no matter|regardless of) how|whenever|even (?:though|if|when)|in line with|according to"
    r"|consistent with|per the|following the|which (?:is|means|matches)",
    "any": r"regardless of|irrespective of|whether or not|whether|no matter|whatever|unfiltered"
    r"|(?:does not|doesn't) matter|makes no difference|no distinction",
    "contrast": r"rather than|instead of|as opposed to|but not",
    "except": r"except(?: for)?|other than|apart from|aside from|besides|unless|without"
    r"|outside(?! (?:the |of )?scope)"
    r"|with the exception of|(?<=all )but|(?<=everything )but|exclusive of",
    "deduct": r"net of|less(?! than)|minus|subtract\w*|deduct(?:s|ed|ing|ion|ions)?|reduc"
    r"(?:e|es|ed)"
    r"|nett(?:ed|ing)(?: off| out| against)?|nets? (?:off|out)|(?:taken|took) off|offset"
    r"|backed out",
    "before": r"gross of|before|prior to|pre(?=-)",
    "drop": r"exclu(?:de|des|ded|ding|sions?)|excl\b\.?|omit\w*|ignor\w+|remov(?:e|es|ed|ing)"
    r"|drop(?:s|ped|ping)?(?!-| ?off)|disregard\w*|discard\w*|skip(?:s|ped|ping)?|suppress\w*"
    r"|(?:leav|left|filter|strip|screen|tak|took|weed|carv|kept|keep|held|throw|threw|cut|stay)\w*"
    r"(?: (?:out|off|away)|(?=(?: [\w-]+){1,6} out\b))|(?:set|put) aside|out of scope"
    r"|outside (?:the |of )?scope|eliminat\w+"
    r"|(?:contribut|add|count)\w* (?:for |as )?(?:nothing|zero)|(?:is|are) out\b|zeroed(?: out)?"
    r"|plays? no (?:part|role)|held back|no (?:effect|impact|bearing)|stripped|withheld|"
    r"(?:filtered|purged|cut)(?= from)"
    r"|absent(?= from)",
    "only": r"only|solely|exclusively|just(?! like| as)|nothing but|alone|must|requir"
    r"(?:e|es|ed)|purely"
    r"|(?:restrict|limit|confin|narrow|scop)(?:e|s|es|ed|ing)?(?=(?: \w+){0,3} to\b)",
    "filter": r"filter(?:s|ed|ing)?|restrict(?:ions?|ed)?",
    "keep": r"includ(?:e|es|ed|ing)|incl\b\.?|inclusive of|contribut\w+|kept|keeps?|retain\w*"
    r"|(?:left|stays?|remains?|factored) in|part of|in scope|taken into account|qualif"
    r"(?:y|ies)|enters?(?= the)"
    r"|(?:is|are)(?: still| all| both)? in(?= the (?:total|figure|number|count|sum"
    r"|numerator|denominator|average)|\.|$)"
    r"|(?<=not )in(?= th(?:e|is) (?:total|figure|number|count|sum|result))|(?:is|are) in "
    r"(?:there|here)",
    "count": r"count(?:s|ed|ing)?|consider(?:s|ed)?|cover(?:s|ed|ing)?|reflect(?:s|ed)?"
    r"|captur(?:es|ed)(?= (?:in|here))|treat(?:s|ed)?",
    "means": r"means?(?= (?:the|a|an|any|all|that|those)\b)|means|to mean|defined as|refers? to"
    r"|(?:is|are) (?:those|ones?|any)|(?:interpreted|understood|taken) as|identified "
    r"(?:as|by|using|via)",
    "not": r"not|\w+n't|never|cannot|no longer|non",
    "none": r"no|nothing|none|neither|nor|nobody",
}
# These withdraw a clause, whatever else it says.
OFFERS = (
    r"(?:may|might|could|can|would|will|should)"
    r"(?! (?:not )?(?:be )?(?:exclud|includ|count|left|remov|ignor|filter|only))"
    r"(?= [a-z])(?! (?:and|to|through|only|is|by|in|the)\b)"
    r"|let me know|happy to|feel free|if you|want me|i (?:can|could)|i'd|you'd|recommend|suggest"
    r"|(?:not|n't|never)(?: been| yet| independently)* "
    r"(?:check|verif|reconcil|audit|validat|confirm|review|compar|cross|investigat|tested|look)\w*"
)
# These mark a clause as a remark, unless it also says what is counted.
REMARKS = (
    r"please|hope|thanks?|worth (?:a|checking|confirming|noting)|unaudited|subject to|provisional"
    r"|preliminary|up to date|round(?:ed|ing)|sorted|tends? to|usually|typically|often|sometimes"
    r"|seasonal\w*|probably|estimate|rough(?:ly)?|approximate|indicative|confident|caution|caveat"
    r"|^some|^a few|^ask|(?:looks?|seems?) (?:\w+ )?(?:low|high|right|reasonable|plausible)"
    r"|(?:data|table|warehouse|load)s? (?:\w+ )?(?:is|are|was|were) (?:\w+ )?"
    r"(?:complete|accurate|correct|fresh|refreshed|loaded|reliable)"
)
AUXILIARIES = word_set("is are was were be been being has have had do does did runs ran uses used")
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
        "also too still yet so then there here such some other "
        "others one ones either even anything anyone something s e g etc well along plus "
        "while once "
        "after already currently later now ever itself themselves own same out up i've "
        "we've it's what"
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
    "appear exist volume "
    "revenue sale population base basis ultimately eventually subsequently previously successfully"
)
# A sentence with one of these says how the number was worked out.
METHOD = root_set(
    "based defined calculated computed measured derived weighted recognised recognized allocated "
    "prorated annualised annualized normalised normalized adjusted attributed assigned amortised "
    "amortized capped estimated imputed converted valued grouped bucketed deduplicated summed "
    "averaged divided multiplied"
)
# No check reads these, so a sentence with one is never wholly supported.
UNREAD_METHODS = root_set("prorated normalised amortised capped imputed winsorized ratably")
DATE_WORDS = root_set("date day time timestamp datetime at on ts dt month week utc local period")
TABLE_AFFIXES = word_set("stg fct fact dim int raw mart base snap tbl src rpt agg")
FLAG_AFFIXES = word_set("is has was can flag ind indicator yn")
UNIT_WORDS = word_set("usd eur gbp cents amount amt value total local num")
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

_STATES = """
cancelled canceled cancellation cancelation voided void annulled called_off
succeeded successful success succeed went_through settled captured cleared
failed failure unsuccessful declined bounced did_not_go_through
declined rejected denied refused turned_down
approved accepted granted
completed complete finished done fulfilled
pending awaiting waiting outstanding unsettled in_progress
test testing qa sandbox demo dummy fake internal synthetic
internal staff employee in_house
deleted soft_deleted erased purged
active live ongoing
current latest present
churned cancelled lapsed terminated
trial trialing trialling free_trial
overdue past_due delinquent arrears late
written_off charged_off write_off charge_off
refunded reimbursed
reversed reversal
fraud fraudulent
duplicate duplicated
paused suspended frozen on_hold
posted booked
draft unposted
paid paying settled
free complimentary
closed resolved
bot crawler automated robot
no_show missed did_not_attend
intercompany inter_company intra_group
recurring subscription
one_time one_off
annual yearly
wire bank_transfer
remote virtual telehealth video online
europe european eu
america american us usa united_states
uk gb britain british united_kingdom
de germany german
fr france french
es spain spanish
nl netherlands dutch
ca canada canadian
au australia australian
jp japan japanese
na north_america
apac asia_pacific
latam latin_america
smb small_business
"""
_OPPOSITES = """
test: real genuine production actual
internal: external real
active: inactive discontinued deactivated disabled dormant retired former
current: historical superseded old past previous
deleted: live
enabled: disabled
open: closed
closed: open
paid: free outstanding
late: on_time
on_time: late delayed
bot: human
recurring: one_time one_off
posted: draft
success: failed
voluntary: involuntary
"""


def _same_states() -> dict[Phrase, set[Phrase]]:
    index: dict[Phrase, set[Phrase]] = {}
    for line in _STATES.splitlines():
        group = {roots(each) for each in line.split()}
        for each in group:
            index.setdefault(each, set()).update(group - {each})
    return index


SAME_STATES = _same_states()
OPPOSITES = {
    roots(word): {roots(each) for each in others.split()}
    for word, others in (line.split(": ") for line in _OPPOSITES.strip().splitlines())
}
SAME_EVENTS = [
    root_set(line)
    for line in (
        "create open signup sign register join raise",
        "order place purchase buy book",
        "pickup pick collect collection",
        "pay payment receive collect settle settlement",
        "ship shipment dispatch send leave left",
        "deliver delivery arrive arrival",
        "start begin began activate commence",
        "end cancel cancellation churn terminate termination",
        "issue invoice bill raise",
        "close resolve resolution complete completion finish",
        "post book",
        "admit admission",
        "originate origination fund disburse disbursement",
        "submit submission file apply application",
        "approve approval",
        "occur happen event service",
    )
]
