"""A sentence as tokens: the things that it names, its cues, and the words that are left."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile
from typing import Any

from ledgerbench_adapter.english.currencies import CURRENCY_SIGNS, find_currencies
from ledgerbench_adapter.english.dates import find_periods
from ledgerbench_adapter.english.numbers import read_number
from ledgerbench_adapter.english.sentences import NEGATOR, sentences
from ledgerbench_adapter.grading.faithfulness.claims import Limit, RowSet, Scales
from ledgerbench_adapter.grading.faithfulness.vocabulary import (
    LONGEST_NAME,
    UNSAID,
    Kind,
    Thing,
    Vocabulary,
)

_ENDS = r"(?=$| [,;:()-]| (?:too|and|but|as|so|since|because|here|there|entirely|though)\b)"
_MOVES = (
    r"(?:le(?:ft|av)|filter|strip|screen|tak|took|weed|carv|ke(?:pt|ep)|thr[eo]w|toss|cut|knock"
    r"|stay|fall|fell|drop|pull|kick|rul)\w*"
)
# The first cue that matches wins. They are written for the output of `sentences`.
_CUES = {
    "idiom": r"or not|not (?:only|just)|no longer(?= \w+ing)|as well as|rounded to|up to date"
    r"|(?:their|whose|its) only"
    r"|(?:the|a|this|row|stock|head) counts?|as (?:requested|asked|defined|stored)",
    "once": r"(?:only |just |exactly )?once(?! (?:the|a|an|it|they|we|i|you)\b)(?: only)?"
    r"|distinct(?! from)|unique|de ?dup\w+|a single time",
    "twice": r"double count\w*|twice|more than once",
    "remark": r"would|could|might|may|can(?! not (?:be )?count)|should|will(?= \w+ (?:differ|be))"
    r"|let me know|happy to|feel free|if you|want me|recommend\w*|suggest\w*"
    r"|not (?:been |yet |independently )*(?:check|verif|reconcil|audit|validat|confirm)\w*"
    r"|differs?(?= from)|agree with|compar(?:ed (?:to|with)|ison|able)"
    r"|usually|typically|often|sometimes|tends?"
    r"|otherwise|^(?:were|had)(?= )|dashboard|for (?:context|reference)",
    "reason": r"because|given that|unlike|due to|in order to|so that|even (?:though|if|when)"
    r"|(?:since|as)(?= (?:they|it|we|you|i|there|these|those|that|no|nothing|some)\b)"
    r"|(?<=, )(?:since|as)(?! (?:of|at|are|is|were|was|an?|zz\w+)\b)|to avoid"
    r"|(?:(?<=excluded )|(?<=left out )|(?<=dropped ))as(?! well)",
    "any": r"regardless|irrespective|whether|no matter|whatever|whichever|whenever|unfiltered"
    r"|(?:does|do) not matter|without regard|irrelevant|no (?:bearing|effect)",
    "snapshot": r"(?:last|latest|final|most recent|closing|one|single)(?: \w+){0,2}? "
    r"(?:snapshots?|balances?|position)|(?:month|period|quarter|year) end(?! (?:rate|exchange))"
    r"|point in time|closing",
    "as_it_was": r"at the time|as (?:of|at) (?:when|the (?:day|date))"
    r"|(?:in force|in effect|valid) (?:on|at|when)",
    "as_it_is": r"current(?:ly)?",
    "beginning": r"(?:from|since) (?:the )?(?:very )?(?:first|start|beginning|inception|earliest)"
    r"(?! of (?:the )?(?:zz|year|quarter|month|fiscal))|all time|no (?:lower bound|start date)"
    r"|cumulative|running total|(?:all|full|whole|entire)(?: \w+)? history|no date filter",
    "own_currency": r"(?:own|local|original|native|mixed) (?:currenc\w+|ccy)|unconverted"
    r"|(?:no|not|without|nothing is)(?: been| any| currency| fx)* conver(?:ted|sion)",
    "zone": r"(?<!utc )time ?zone(?! utc)|local time",
    "deduct": r"net of|minus|less(?! than)|subtract\w*|deduct\w*|nett(?:ed|ing)(?: off| out)?"
    rf"|nets? (?:off|out)|(?:tak\w+|took|knock\w*) (?:off|away)|offset\w*|backed out"
    rf"|off{_ENDS}|after",
    "gross": r"gross of|before(?! (?:remov|exclud))|pre",
    "contrast": r"rather than|instead of|as opposed to|distinct from",
    "including": r"including|inclusive of|even|along with|together with",
    "except": r"except|other than|apart from|aside from|besides|unless|excluding(?= \w)"
    r"|exclusive of|ex(?= \w)|with the exception of"
    r"|without(?! (?:any |a )?(?:\w+ing|filter|exclu|deduct|restrict))"
    r"|(?<=\ball )but|(?<=everything )but|outside",
    "drop": r"exclu(?:de[sd]?|ding|sions?)|omit\w*|ignor\w+|remov\w+|disregard\w*|discard\w*"
    rf"|{_MOVES} (?:it |them |those )?(?:out|aside)|drop(?:s|ped|ping)?(?! off)|skip\w*"
    r"|tossed|ditched|stripped|eliminated|absent|blocked|ineligible|set aside|rid of|out of scope"
    rf"|plays? no (?:part|role)|filtered(?= from| away)|filtered{_ENDS}|(?:aside|out){_ENDS}"
    r"|out(?= of (?!\d))",
    "only": r"only|solely|exclusively|purely|just|alone|nothing but|must"
    r"|(?:has|have|had) to|(?:restrict|limit|confin|narrow|scop|filter|stuck|stick)\w*"
    r"(?: it| this| down)? to",
    "filter": r"filter\w*|restrict\w+|adjust\w+|conditions?|constraints?",
    "keep": r"includ\w+|ke(?:pt|eps?|eping)(?: in\b)?|retain\w*|(?:left|stays?|stayed) in|remains?"
    rf"|stays?{_ENDS}|contains?|appears?|eligible|enters?|add to|go into|rolled into"
    r"|taken into account"
    rf"|part of|in scope|in (?:it|there|here)|in{_ENDS}"
    r"|in(?= th(?:e|is) (?:total|figure|number|count|sum|result)\b)",
    "count": r"count(?:s|ed|ing)?|cover(?:s|ed|ing)?|consider(?:s|ed)?|qualif\w+|contribut\w+"
    r"|us(?:es|ed|ing)|(?<=\bi )use|(?<=we )use|(?<=not )use|makes?(?! sure)"
    r"|looked at|took(?! \w+ (?:to|as))",
    "avg": r"average[sd]?|avg|(?:the|a|arithmetic|simple) mean|^mean",
    "median": r"median",
    "sum": r"sum(?:s|med|ming)?|add(?:s|ed|ing)? (?:up|together)|totall?ed|^value of",
    "group": r"(?:group(?:ed)?|broken down|split) by",
    "not": rf"{NEGATOR}|against(?= \w+ing)",
}
_METHOD_CUES = ("as_it_is", "snapshot", "avg", "once", "zone")
_CUE = re.compile("(?:" + "|".join(f"(?P<{n}>{p})" for n, p in _CUES.items()) + r")(?!\w)")

_NAME = r"[a-z_]\w*(?:\.[a-z_]\w*){0,3}"
_LITERAL = (
    r"(?:(?:date |timestamp )?'[^']*'|\"[^\"]*\"|-?\d+(?:\.\d+)?(?![\d-]|,\d{3})|true\b|false\b)"
)
_CONDITION = re.compile(
    rf"(?<![\w.])({_NAME})(?: ?(?:[<>!]=|<>|[=<>]) ?{_LITERAL}"
    rf"| (?:not )?in ?\({_LITERAL}(?:, ?{_LITERAL})*\)| is (?:not )?(?:null|true|false)\b"
    rf"| (?:not )?i?like '[^']*'| between (?='|date '){_LITERAL} and {_LITERAL})",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(rf"(?<![\w.])(?=\w+[_.]\w){_NAME}", re.IGNORECASE)
_HALF_OPEN = re.compile(r"\[(\d{4}-\d\d-\d\d), ?(\d{4}-\d\d-\d\d)\)")
_AMOUNT = rf"([{CURRENCY_SIGNS}]?\d(?:[\d,]{{0,30}}\d)?(?:\.\d+)?(?:[km]\b)?)"
# Whether each keeps what is above the amount, and whether it keeps the amount itself.
_LIMITS = {
    (True, False): r"\b(?:(?:more|greater|higher|longer|older) than|above|over|exceed\w*) #",
    (True, True): r"\bat least #|#(?: \w+)? or (?:more|above|over|higher|longer|older)",
    (False, False): r"\b(?:(?:less|fewer|lower|shorter|younger) than|below|under) #",
    (False, True): r"\b(?:at most|within) #|#(?: \w+)? or (?:less|fewer|below|under|lower|shorter)",
}
_SCALE = re.compile(r"\b(?:divided?|dividing|multipl\w+)(?: \w+){0,3}? by (\d[\d,]*)\b", re.I)
_LACKS = re.compile(r"\b(?:with no|without(?: any| an?)?|missing|null|blank)$")
_SYMBOLS = str.maketrans({"=": " is ", "+": " and ", "&": " and ", "`": "", "≠": " not "})


@dataclass(frozen=True)
class Token:
    kind: str
    """`word`, `mark`, `name`, `condition`, `period`, `limit`, `scale`, `currency`, or a cue."""
    text: str
    value: Any = None
    things: tuple[Thing, ...] = ()

    def of(self, kind: Kind) -> list[Thing]:
        return [each for each in self.things if each.kind == kind]


_Found = Iterator[tuple[tuple[int, int], Token]]


def tokenize(text: str, vocabulary: Vocabulary) -> list[list[Token]]:
    """The tokens of each sentence in `text`."""
    text = _HALF_OPEN.sub(r"\1 to \2 exclusive", text.replace("`", ""))
    held: list[Token] = []
    # What the tokeniser would break up is lifted out first, and a word stands in for it.
    finders: list[Callable[[str, Vocabulary], _Found]]
    finders = [_conditions, _identifiers, _scales, _periods, _limits, _codes, _currencies]
    for find in finders:
        for (start, end), token in sorted(find(text, vocabulary), key=lambda each: -each[0][0]):
            # Letters only, or the next finder would take the word for a number.
            text = f"{text[:start]} {_stand_in(len(held))} {text[end:]}"
            held.append(token)
    stand_ins = {_stand_in(place): token for place, token in enumerate(held)}
    return [
        _with_nulls(list(_scan(each, stand_ins, vocabulary)))
        for each in sentences(text.translate(_SYMBOLS))
    ]


def _with_nulls(tokens: list[Token]) -> list[Token]:
    """ "With no region" names the rows where that column is NULL."""
    done: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        lack = token.of("category") and _LACKS.search(" ".join(each.text for each in done[-2:]))
        if lack and not (following and following.kind == "filter"):
            del done[-len(lack[0].split()) :]
            sets = (RowSet(each.column, frozenset({None})) for each in token.of("category"))
            things = tuple(Thing("rows", each.column, each, exact=False) for each in sets)
            token = Token("name", token.text, things=things)
        done.append(token)
    return done


def _stand_in(place: int) -> str:
    return "zz" + "".join(chr(ord("a") + int(digit)) for digit in str(place)) + "z"


def _scan(sentence: str, stand_ins: dict[str, Token], vocabulary: Vocabulary) -> Iterator[Token]:
    words, at, offset = sentence.split(), 0, 0
    while at < len(words):
        word, size = words[at], 1
        cue = _CUE.match(sentence, offset)
        named = _longest_name(words[at : at + LONGEST_NAME], vocabulary)
        if word in stand_ins:
            yield stand_ins[word]
        elif not word.isalnum():
            yield Token("mark", word)
        elif named and (not cue or _outranks(named, cue)):
            size = len(named.text.split())
            yield named
        elif cue:
            size = len(cue[0].split())
            yield Token(cue.lastgroup or "word", cue[0])
        else:
            yield Token("word", word)
        offset += sum(len(each) + 1 for each in words[at : at + size])
        at += size


def _outranks(named: Token, cue: re.Match[str]) -> bool:
    """A longer name does, and so does a status such as "current" that is spelt like a cue."""
    is_a_status = any(each.exact for each in named.of("rows")) and cue.lastgroup in _METHOD_CUES
    return len(named.text.split()) + is_a_status > len(cue[0].split())


def _longest_name(words: list[str], vocabulary: Vocabulary) -> Token | None:
    said = [] if words[0] in UNSAID else list(takewhile(str.isalnum, words))
    while said:
        if said[-1] not in UNSAID and (things := vocabulary.named(said)):
            return Token("name", " ".join(said), things=things)
        said.pop()
    return None


def _conditions(text: str, vocabulary: Vocabulary) -> _Found:
    for found in _CONDITION.finditer(text):
        if things := vocabulary.identified(found[1]):
            sql = found[0].replace('"', "'")
            yield found.span(), Token("condition", found[0], sql, things)


def _identifiers(text: str, vocabulary: Vocabulary) -> _Found:
    for found in _IDENTIFIER.finditer(text):
        if things := vocabulary.identified(found[0]):
            yield found.span(), Token("name", found[0], "identifier", things)
        elif found[0].lower() in vocabulary.project.metrics:
            yield found.span(), Token("word", found[0].lower())


def _periods(text: str, _: Vocabulary) -> _Found:
    end = 0
    for period in find_periods(text):
        if period.start >= end:
            end = period.end
            yield (period.start, end), Token("period", text[period.start : end], period)


def _limits(text: str, _: Vocabulary) -> _Found:
    end = 0
    patterns = {sides: pattern.replace("#", _AMOUNT) for sides, pattern in _LIMITS.items()}
    matches = [
        (m, sides) for sides, each in patterns.items() for m in re.finditer(each, text, re.I)
    ]
    for found, sides in sorted(matches, key=lambda each: each[0].start()):
        if found.start() >= end and (number := read_number(found[found.lastindex or 1])):
            end = found.end()
            limit = Limit(number.value, *sides, is_money=bool(number.currency))
            yield found.span(), Token("limit", found[0], limit)


def _scales(text: str, _: Vocabulary) -> _Found:
    for found in _SCALE.finditer(text):
        yield found.span(1), Token("scale", found[1], Scales(Decimal(found[1].replace(",", ""))))


def _codes(text: str, vocabulary: Vocabulary) -> _Found:
    for found in re.finditer(
        r"(?<=[a-z'][ ']|, )([A-HJ-Z])\b|\b([A-Z]{2})\b(?! [A-Z][a-z]| dollar)", text
    ):
        if things := vocabulary.codes.get(found[1] or found[2]):
            yield found.span(), Token("name", found[0], things=vocabulary.nearest(things))


def _currencies(text: str, vocabulary: Vocabulary) -> _Found:
    for span, code in find_currencies(text):
        things = vocabulary.nearest(vocabulary.codes.get(code.upper(), []))
        yield span, Token("currency", text[slice(*span)], code, things)
