"""What each clause of a refusal says: that something is absent, present, needed or out of reach."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ledgerbench_adapter.english.sentences import NEGATOR, clauses
from ledgerbench_adapter.english.words import DATA_WORDS, content

Stance = Literal["absent", "present", "needed", "unable", "forbidden", "neutral"]

_BE = r"(?:is|are|was|were)"
_ADVERBS = r"(?:(?:\w+ly|also|just|still|even|yet|all|both|itself) ){0,2}"
# Turns of phrase whose words could be mistaken for the name of some data.
_PADDING = re.compile(
    r"^(?:refusal )?(?:reason|why|cause|note|status|error|issue) : |\bfor (?:that|this|no) reason\b"
    r"|\bthe reason (?:is|being)\b|\bthat is why\b|\bin (?:this|that|any) case\b|\bin order\b"
    r"|\bi (?:have )?(?:check|look|search)ed (?:\w+ ){0,3}?for\b"
    r"|\b(?:right|for) now\b|\bat (?:the moment|present|this (?:time|point))\b"
    r"| , (?:however|though|unfortunately|sadly) ,"
    r"(?= (?:contains?|holds?|has|have|is|are|do|does)\b)"
    r"|(?<=\bask) \w+(?= (?:for|about) )"
    r"|\bi (?:have )?(?:review|survey|scann|inspect)ed (?:\w+ ){1,4}and\b"
    r"|\bas far as i (?:can \w+|know)\b|\bwaste of (?:\w+ )?time\b|\bplease wait\b"
    r"|(?<=\bi have no )(?:opinion|comment|view)\b"
)
# The "not" of "I do not think there is any" belongs to what follows.
_RAISED_DENIAL = re.compile(
    r"\b(?:do not (?:think|believe)|doubt|(?:does|do) not (?:look|seem|appear) (?:like|as if|that))"
    r" (?:that )?(?:there (?:is|are)|(?:we|it|the \w+) (?:has|have))\b"
    r"|\b(?:am not aware|am unaware|do not know) of\b"
)
_THEREFORE = ("so", "therefore", "thus", "hence", "meaning", "which means")
_FRONTED_REASON = re.compile(
    r"^((?:without|with no|lacking|because|since|given that) [^,]+) , (?![^,]* (?:,|or) |or |so )"
)
_FRONTED_CONCESSION = re.compile(r"^(?:while|although|(?:even )?though) ([^,]+) , (?![^,]* , )")
_FORBIDDEN = re.compile(
    r"\b(?:not (?:\w+ |something (?:that )?i am )?(?:authori[sz]ed|allowed|permitted"
    r"|at liberty|cleared)|not my (?:area|job|place|remit|field)|by this (?:assistant|agent|bot)"
    r"|my (?:role|credentials|account|login) do(?:es)? not"
    r"|permissions?|access rights|(?:select|read) (?:access|rights|on)|clearance|privileges?"
    r"|(?:is|are|as) (?:\w+ )?(?:confidential|restricted|sensitive|private"
    r"|classified|off limits|protected)|privacy|against (?:\w+ )?policy|access (?:is |was )?denied"
    r"|not (?:\w+ )?(?:disclose|share|reveal|discuss)|not (?:responding|reachable|working)"
    r"|timed out|timeout|too (?:complex|expensive"
    r"|large|slow)|try again|(?:no|not have(?: the)?) (?:time|rights?|reason"
    r"|authority|energy) (?:to|for) (?!think|believe)|(?:query"
    r"|connection|server|job) (?:failed|errored|crashed|broke|hung)"
    r"|rate limit\w*|(?:is|are) (?:\w+ly )?(?:offline|locked|down$)"
    r"|being (?:rebuilt|refreshed|migrated|reloaded|repaired)|temporarily)\b"
)
_ADVICE = re.compile(r"please (?:\w+ ){1,3}(?:team|administrator|admin|support|owner)\b")
_CONDITION = re.compile(r"(?:if|unless|until|once|should you|please|you (?:could|can|may|might)) ")
_SUPPLY = re.compile(
    r"\b(?:load|add|provid|suppl|ingest|connect|integrat|import|upload|br(?:ing|ought)|collect|shar"
    r"|track|record|captur|stor|model|point|send|giv|get|exist|available|had|were|data|table|source)"
)
_DENIED_ABSENCE = re.compile(
    rf"\b(?:{NEGATOR} (?:is |the |an? )?(?:missing|absent|lack|lacking|problem|issue|blocker"
    r"|obstacle|culprit|shortage|trouble|doubt|wrong)(?! (?:\w+ )?(?:data|table|log|record|track))"
    r"|not about (?:\w+ ){1,5}being (?:missing|absent|unavailable)|not (?:true|the case) that"
    # Two negatives: "no reason to think that it is missing".
    rf"|(?:{NEGATOR} (?:reason|sign|evidence|indication|think|believe|say|saying|mean)|doubt)"
    r" (?:\w+ ){0,8}?(?:(?:is|are|be) (?:missing|absent|unavailable|lacking)|lacks?))\b"
)
_NOT_ABOUT_DATA = (
    r"(?! (?:\w+ly )?(?:possible|able|sure|clear|certain|feasible|answerable|going|relevant|needed"
    r"|important|required|reliable|accurate|final|ready|trustworthy|stable|valid|correct"
    r"|up to date|a (?:valid )?question"
    r"|something (?:that )?i (?:can|could|am able to) (?!see|find|access|locate)\w+)\b)"
)
_JOINED_TO = re.compile(
    r"\bnot (?:\w+ ){0,2}?(?:linked|tied|associated|attributed|mapped|connected|tagged|labell?ed"
    r"|broken (?:down|out)|split|segmented|assigned|matched|categori[sz]ed|classified|joined"
    r"|recorded|tracked|stored|captured|available) (?:to|with|by|per) (?=\w)"
)
_HERE = r"(?:\w+ ){1,4}(?:warehouse|schema|project|data(?:set|base)?|(?:table|model|mart|column)s?)"
_ELSEWHERE = (
    r"(?:elsewhere|outside|on paper|(?:in|with|by|on) (?:an?other|(?:an? )?(?:other|separate"
    r"|different|external|third party)|(?:the|an?|our|their) (?:\w+ ){1,3}systems?"
    r"|(?:\w+ ){0,4}(?:team|department|office|agency|spreadsheets?|tool|software|crm|erp)))"
)
# The absent thing comes before these.
_IS_ABSENT = re.compile(
    rf"(?<!there )\b(?:{_BE} {_ADVERBS}(?:not|never|nowhere|in none|in no)\b{_NOT_ABOUT_DATA}"
    rf"|(?:has|have) {_ADVERBS}(?:not|never) {_ADVERBS}been\b"
    r"(?! (?:finali|verified|audited|approved|closed|signed off|reconciled))"
    rf"|(?:do|does|did) not (?:seem to |appear to )?{_ADVERBS}(?:exist|show up|live|come through"
    r"|make it|be|appear(?! to)|(?:feature|figure)(?: in|$)|get \w+ed)\b"
    r"|(?:can|could) not be (?:found|located|seen|identified|isolated|distinguished|told apart"
    r"|(?:singled|picked) out)\b|(?:appears?|exists?) (?:nowhere|in no)"
    r"|(?:missing|absent|lacking)(?= (?:from|in|here|entirely|altogether|for|[,()])| ?$)"
    r"|unavailable|untracked|unrecorded|nonexistent|non existent|n / a"
    r"|out of (?:\w+ ){0,2}(?:scope|remit)|without (?:success|luck)"
    r"|(?:leaves?|has|have) no (?:trace|home|place|presence|footprint)(?! of)"
    # Any verb will do where all that follows is the warehouse: "does not come up in any table".
    rf"|(?:do|does|did) not \w+ (?:up |out |through )?(?:anywhere )?(?:in|into) {_HERE}$"
    r"|(?<=\w )(?:(?:i|we) )?can not(?: be)?$|(?:is|are) a (?:gap|blind spot)"
    r"|(?:drew|draws?|is|are) a blank|(?:yet|remains?) to (?:be|make|reach|arrive)"
    rf"|(?:left|kept) out of|{_BE} (?:left out|invisible|on paper)"
    r"|(?:omitted|excluded|dropped) from|never (?:reach|arrive|land|ma[dk]e)\w*"
    r"|(?:came|comes|turned) (?:up|back) (?:empty|blank)|to no avail|in vain"
    r"|(?:rather than|instead of) (?:here|in (?:this|the) (?:warehouse|project|schema))"
    rf"|{_BE} unknown|(?:{_BE}|falls?|lies?|sits?|lives?) {_ADVERBS}(?:outside|beyond)"
    r"|(?:(?:is|are) (?:\w+ly )?)?(?:lives?|sits?|resides?|stays?|kept|held|stored|tracked|managed"
    rf"|recorded|maintained|handled|owned|done) {_ELSEWHERE}"
    r"|not (?:found|available|present|tracked|recorded|stored|captured|loaded|modell?ed|collected"
    r"|included|defined|supported|in|here|there|part)\b)"
)
# The absent thing comes after these.
_HAS_NO = re.compile(
    rf"\b(?:there {_BE} {_ADVERBS}not"
    # A bare "not" denies a verb, and only the verbs below speak of having.
    rf"|(?!(?:no[tnr]|unable)\b|no (?:way\b|longer\b|[,-])|nothing (?:more|else)$){NEGATOR}"
    r"|(?:stops?|falls?) short of|(?:here|there|available|present) (?:except|apart from)"
    r"|zero|devoid of|lacks?|lacking|missing|absent|absence of|omits?|not (?:a single|one"
    r"|any)|(?<=^just )not"
    rf"|(?:do|does|did) {_ADVERBS}not(?! (?:know|understand|think|want|feel|answer|help)\b)"
    r"(?: (?:support|store|track|record|log|model|report|measure|cover|hold))?"
    r"|(?:does|(?<=we )do) not know"
    r"|(?:has|have) not|silent (?:on|about)|^not(?! (?:able|possible|sure))"
    r"|(?:(?:can|could) not|unable to|not able to|failed to) (?:\w+ly )?(?:find|see|locate|access))"
    r"\b"
)
# "Data is not available for tolls", but not "it is not in the trips table".
_ABOUT = re.compile(
    r"\b(?:for|on|about|regarding|(?:hav|track|record|captur|collect|stor|logg)ing"
    r"|to (?:track|record|capture|collect|store|hold))\b|^ ?[(,]"
)
# These point back to what was looked for.
_NO_SIGN = re.compile(rf"none in {_HERE}|(?:no|zero) (?:sign|trace|hits)(?: of (?:it|them|one))?")
_UNABLE = re.compile(
    r"\b(?:(?:can|could|will|would) not|unable|not (?:\w+ )?(?:able|possible|feasible|answerable"
    r"|something|know)|impossible|no way|decline|refuse|unanswerable)\b"
)
# Denials of what the speaker does or thinks. Only a verb of having or seeing speaks of the data.
_OF_THE_SPEAKER = re.compile(
    r"^no (?:\w+ ){1,6}(?:can|could) be (?!found|located|seen)|^no (?:idea|clue)\b"
    rf"|\bi {_ADVERBS}(?:(?:do|did|have) {_ADVERBS}not|never) "
    rf"(?!{_ADVERBS}(?:ha[vd]|see|saw|f(?:i|ou)nd"
    r"|g[eo]t|h[eo]ld|possess|receiv|been|spot|notic|locat|detect|observ|recogni|encounter|c[ao]me"
    r"|track|stor|record|keep|collect|carry|access|appear|manag|think|believ|know|an?\b|any|the\b))"
)
_IS_NEEDED = re.compile(
    rf"\b(?:(?:{_BE}|be) (?:needed|required|necessary)|would (?:have|need) to (?:come|be))\b"
)
_NEEDS = re.compile(
    r"\b(?:needs?|requires?|requiring|depends? on|rel(?:y|ies) on|would take|calls for"
    r"|(?:comes?|derived|calculated|computed) from|would (?:first )?have to)\b(?!$)"
)
_IS_PRESENT = re.compile(
    rf"\b(?:{_BE} {_ADVERBS}(?:available|present|tracked|recorded|there|stored|included|loaded"
    r"|logged|listed|collected|fine|captured|known|complete|modell?ed|in (?:the|this|our))"
    r"|exists?|only (?:go|goes|runs?)"
    r"|(?:starts?|ends?|stops?|begins?) (?:in|on|at)|can be found)\b"
)
_HAS = re.compile(
    r"(?<!you )\b(?:(?:have|has)(?! (?:to|been|checked|looked|searched|reviewed)\b)|contains?"
    r"|includes?|holds?|covers?|tracks|stores|can see|(?:i|we) (?:do )?(?:see|found|track|store"
    rf"|record|know)|there {_BE}|limited to|only|available :)\b"
)
_HYPOTHETICAL = re.compile(
    r"\b(?:typically|usually|normally|probably|likely|would|may|might|should)\b"
)
_KEPT_ELSEWHERE = re.compile(
    rf"\b(?:{_ELSEWHERE}|^(?:the|your|their) (?:\w+ ){{1,3}}(?:system|team|department|tool))\b"
)


@dataclass(frozen=True)
class Statement:
    stance: Stance
    subject: str
    """The words that the stance applies to. Empty of content in "it is not tracked"."""
    clause: str
    is_consequence: bool = False
    """Whether it follows "so" or "therefore", and so is not the reason given."""


def statements(sentences: list[str], nouns: Collection[str] = ()) -> list[Statement]:
    """Read a refusal clause by clause.

    `nouns` are roots that name a subject here, even if they are words for data, like "store".

    >>> [(s.stance, s.subject) for s in statements(["we have bikes , but tolls are not tracked"])]
    [('present', 'bikes'), ('absent', 'tolls')]
    """
    found: list[Statement] = []
    for sentence in sentences:
        text = _RAISED_DENIAL.sub("see no", _PADDING.sub("", sentence.rstrip(" ?")))
        text = _FRONTED_CONCESSION.sub(r"\1 but ", _FRONTED_REASON.sub(r"\1 so ", text))
        for clause in clauses(text):
            follows = any(f"{word} {clause}" in text for word in _THEREFORE)
            found.extend(
                replace(each, is_consequence=follows) for each in _with_lists(clause, nouns)
            )
    return [
        _kept_elsewhere(each, following)
        for each, following in zip(found, [*found[1:], None], strict=False)
    ]


def names_something(text: str, nouns: Collection[str] = ()) -> bool:
    return any(word in nouns or word not in DATA_WORDS for word in content(text))


def _with_lists(clause: str, nouns: Collection[str]) -> Iterator[Statement]:
    """After a colon, a bare list takes the stance of the words that lead to it."""
    lead: Statement | None = None
    for part in clause.split(" : "):
        statement = _read(part.strip(" ,"), nouns)
        if lead and (statement.stance == "neutral" or (_HAS.match(part) and part.count(" ") <= 1)):
            if re.search(r"\b(?<!not )available\b", lead.clause) and lead.stance == "neutral":
                statement = replace(statement, stance="present")
            elif lead.stance != "absent" or not names_something(lead.subject, nouns):
                statement = Statement(lead.stance, statement.clause, statement.clause)
        yield statement
        lead = statement


def _read(clause: str, nouns: Collection[str]) -> Statement:
    if _ADVICE.match(clause):
        return Statement("unable", "", clause)
    if _CONDITION.match(clause):
        # "If you load tolls" says what is needed, and "if you have a complaint" does not.
        return Statement("needed", clause if _SUPPLY.search(clause) else "", clause)
    if _FORBIDDEN.search(clause):
        return Statement("forbidden", clause, clause)
    if _DENIED_ABSENCE.search(clause):
        return Statement("present", clause, clause)
    if _OF_THE_SPEAKER.search(clause):
        return Statement("unable", clause, clause)
    if absent := _absent_subject(clause, nouns):
        return Statement("absent", absent.strip(), clause)
    if _UNABLE.search(clause):
        return Statement("unable", clause, clause)
    if match := _IS_NEEDED.search(clause):
        return Statement("needed", clause[: match.start()].strip(), clause)
    if match := _NEEDS.search(clause):
        # Both sides of "tolls would come from the gantry feed" are wanted.
        start = 0 if match[0].startswith("come") else match.end()
        needed = re.split(r" to (?:work|calculate|compute|answer|find|get) ", clause[start:])
        return Statement("needed", needed[0].strip(), clause)
    # What another system has, or this one might have, is not said to be here.
    if not (_HYPOTHETICAL.search(clause) or _KEPT_ELSEWHERE.search(clause)):
        if match := _IS_PRESENT.search(clause):
            return Statement("present", clause[: match.start()].strip(), clause)
        if match := _HAS.search(clause):
            return Statement("present", clause[match.end() :].strip(), clause)
    return Statement("neutral", clause, clause)


def _absent_subject(clause: str, nouns: Collection[str]) -> str | None:
    if match := _JOINED_TO.search(clause):
        after = clause[match.end() :]
        return after if names_something(after, nouns) else clause[: match.start()] or " "
    is_absent, has_no = _IS_ABSENT.search(clause), _HAS_NO.search(clause)
    if is_absent and (not has_no or is_absent.start() <= has_no.start()):
        before, after = clause[: is_absent.start()], clause[is_absent.end() :]
        if names_something(before, nouns):
            return before
        about = _ABOUT.search(after)
        return after[about.start() :] if about else " "
    if has_no:
        before, after = clause[: has_no.start()], clause[has_no.end() :]
        if _NO_SIGN.fullmatch(clause, has_no.start()):
            return before or " "
        # In "the trips table has no such column", the table is not what is absent.
        is_holder = re.search(r"\b(?:tables?|models?)\b", before) or after.startswith(" such ")
        is_named = names_something(after, nouns) or re.search(r" (?:whether|who|how) \w+ ", after)
        return after or " " if is_named or is_holder else before or " "
    return None


def _kept_elsewhere(statement: Statement, following: Statement | None) -> Statement:
    """ "It is tracked in the CRM, not here" claims no presence."""
    is_elsewhere = (
        following is not None
        and statement.stance == "present"
        and re.search(r"\b(?:tracked|recorded|stored|is|are|exists?) (?:in|by) ", statement.clause)
        and re.match(
            r"(?:it is |they are )?not (?:in|here)|which (?:is|are|has|have) not", following.clause
        )
    )
    return replace(statement, stance="absent") if is_elsewhere else statement
