"""Split a sentence into words, cues, periods, limits and quoted SQL."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any
from zoneinfo import available_timezones

from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.rewording import reworded
from ledgerbench_adapter.language.numbers import SMALL_NUMBERS, read_number
from ledgerbench_adapter.language.periods import find_periods, lower_in_place
from ledgerbench_adapter.language.roots import root, roots

_NAME = r"[a-z_]\w*(?:\.[a-z_]\w*){0,3}"
_OPERAND = rf"(?:\w+\((?:distinct )?[\w.*]+\)|{_NAME})"
_LITERAL = (
    r"(?:(?:date |timestamp )?'[^']*'|\"[^\"]*\"|-?\d+(?:\.\d+)?(?![\d-]|,\d{3})|true\b|false\b)"
)
_PREDICATE = re.compile(
    rf"(?<![\w.`])`?(?P<name>{_OPERAND})`?(?: ?(?:[<>!]=|<>|[=<>]) ?{_LITERAL}"
    rf"| (?:not )?in ?\({_LITERAL}(?:, ?{_LITERAL})*\)| is (?:not )?(?:null|true|false)\b"
    rf"| (?:not )?i?like '[^']*'| between (?='|date '){_LITERAL} and {_LITERAL})",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"\w+")
_AGGREGATE_CALL = re.compile(
    rf"\b(?:sum|avg|count|min|max|median)\((?:distinct )?(\*|{_NAME})\)", re.IGNORECASE
)
_QUOTED_SQL = re.compile(r"`([^`]+)`")
_OPERATOR = re.compile(r"[=<>(*+/]| - |\b(?:is|in|not|like|between|and|or)\s", re.IGNORECASE)
_AMOUNT = (
    r"(?:(?:usd |eur |gbp |[$€£])?\d(?:[\d,]{0,30}\d)?(?:\.\d+)?"
    r"(?:[km]\b| million| thousand| ?%)?"
    rf"|\b(?:{'|'.join(SMALL_NUMBERS)})\b)"
)
_EDGE = (
    r"(?:threshold|cut-?off|mark|bar|passing (?:score|grade)|sla(?: target)?|limit|dividing line)"
)
_ANY_AMOUNT = re.compile(_AMOUNT)
_UNIT_WORD = rf"(?: (?!\d|(?:{'|'.join(SMALL_NUMBERS)})\b)\w+)"
_ITS_UNIT = rf"{_UNIT_WORD}{{0,2}}(?: (?:of|in){_UNIT_WORD}{{1,2}})?"
# In these patterns, # is an amount and @ is its unit, if any.
_LIMITS = [
    (operators, re.compile(pattern.replace("@", _ITS_UNIT).replace("#", rf"({_AMOUNT})(?:x\b|×)?")))
    for operators, pattern in (
        (("gte", "lte"), r"(?<!fraction )(?<!share )(?<!ratio )(?<!rate )\bbetween # and #"),
        (("gte", "lte"), r"(?:(?<=means )|(?<== )|\b(?:from|age[ds]?) )# ?(?:to|-) ?#"),
        (
            ("gte",),
            r"(?:\b(?:at least|no (?:less|fewer) than|(?:a )?minimum of|at or above)|>=|≥) ?#",
        ),
        (
            ("edge",),
            rf"\b{_EDGE}(?:(?: (?:for|used)(?: \w+){{0,4}})? (?:is|was|=)| of| at|:)(?: set at)? #",
        ),
        (("edge",), rf"#(?:[ -]\w+)?(?: as (?:the|an?|my|our)(?: \w+)?)? {_EDGE}\b"),
        (("edge",), r"#-(?:minute|hour|day) target\b"),
        (("gte",), r"# (?:minimum|floor)\b"),
        (("gte",), r"\bminimum(?: \w+){0,2}(?: is| was|:) #"),
        (("eq",), r"\bexactly #"),
        (("gte",), r"\bgreater than or equal to #"),
        (("lte",), r"(?:\b(?:at most|no more than|up to|within|less than or equal to)|<=|≤) ?#"),
        (
            ("gte",),
            r"#(?:\+|@ (?:or|and) (?:more|above|over|higher|greater|older"
            r"|longer|up|better)\b(?! (?:than )?[$€£]?\d))",
        ),
        (
            ("lte",),
            r"#@ (?:or|and) (?:less|fewer|below|under|lower|younger|shorter)\b"
            r"(?! (?:than )?[$€£]?\d)",
        ),
        (
            ("gt",),
            r"(?:\b(?:(?:more|greater|higher|larger|longer|older|heavier|bigger) than|above"
            r"|over|exceed\w*|in excess of)|>) ?#",
        ),
        (
            ("lt",),
            r"(?:\b(?:(?:less|fewer|lower|smaller|shorter|younger|lighter) than|below|under)|<) ?#",
        ),
    )
]
_MONEY_UNIT = re.compile(r" (?:us |u\.s\. )?(?:dollars|euros|usd|eur|gbp)\b")
_SHARE = re.compile(r"(?<![\w.,])(\d{1,3}(?:\.\d{1,6})?) ?(?:%|per ?cent\b)", re.ASCII)
_SIGNS = {"positive": "gt", "negative": "lt", "zero": "eq", "nonzero": "neq", "non-zero": "neq"}
_SIGN = re.compile(
    r"(?<!as )(?<!to )\b(?:positive|negative|non-?zero|zero(?=[- ](?!is |are |was |has )[a-z]))\b"
)
_ZONE = re.compile(
    r"\b(?:(?:america|europe|asia|australia|africa|pacific)/[a-z_]+|"
    + "|".join(f"({pattern})" for pattern in english.ZONES.values())
    + r")\b"
)
_CITY = r"([A-Z][a-z]+(?: [A-Z][a-z]+)?)"
_CITY_TIME = re.compile(
    rf"{_CITY} (?:local )?(?:time|days|midnight)\b|(?:shifted|converted) to {_CITY}"
)
_CUES = "|".join(f"(?P<{name}>{pattern})" for name, pattern in english.CUES.items())
_TOKEN = re.compile(
    rf"\b(?:{_CUES})(?!\w)|(?P<word>e\.g\.|i\.e\.|\w+(?:\.[a-z_]\w+)*(?:'s\b|'ve\b)?)"
    r"|(?P<mark>[,;:()/&=÷]|[.!?](?= )| -+ )"
)
_SECONDS = {"second": 1, "minut": 60, "hour": 3_600, "day": 86_400, "week": 604_800}


@dataclass(slots=True)
class Token:
    kind: str
    """`word`, `name`, `mark`, `sql`, `period`, `limit`, `share`, `zone`, or a cue."""
    text: str
    """In lower case."""
    start: int
    written: str = ""
    value: Any = None
    root: str = ""
    used: bool = False
    """Some check has accounted for it."""

    @property
    def is_content(self) -> bool:
        return self.kind == "word" and self.text not in english.FUNCTION_WORDS

    def copy(self) -> "Token":
        return Token(self.kind, self.text, self.start, self.written, self.value, self.root)


@dataclass(frozen=True)
class Limit:
    tests: tuple[tuple[str, Decimal], ...]
    """Comparisons that all hold, as `("gt", 200)`. An `edge` does not say which side is kept."""
    money: bool = False
    percent: bool = False
    seconds: int | None = None
    """The length of its unit, where that is one of time."""


def tokenize(sentence: str, is_name: Callable[[str], bool]) -> list[Token]:
    """`is_name` tells the project's tables and columns from other words with underscores."""
    names = frozenset(filter(is_name, _IDENTIFIER.findall(sentence.lower())))
    return [token.copy() for token in _tokens_of(sentence, names)]


@lru_cache(maxsize=1_024)
def _tokens_of(sentence: str, names: frozenset[str]) -> list[Token]:
    is_name = names.__contains__
    text = reworded(sentence)
    tokens: list[Token] = []
    for find in (_quoted_sql, _inline_sql, _periods, _limits, _shares, _zones):
        for token in list(find(text, is_name)):
            end = token.start + len(token.text)
            if "\0" not in text[token.start : end]:
                text = text[: token.start] + "\0" * len(token.text) + text[end:]
                tokens.append(token)
    lower = lower_in_place(text)
    for match in _TOKEN.finditer(lower):
        kind, word, at = match.lastgroup or "word", match[0].strip(), match.start()
        marked = "_" in word or "." in word or lower[at - 1 : at] == "`"
        if kind == "word" and marked and is_name(word.split(".")[-1]):
            tokens.append(Token("name", word, at))
        elif kind == "word" and "_" in word:
            parts = filter(None, word.split("_"))
            tokens += [Token("word", part, at, word, root=root(part)) for part in parts]
        else:
            tokens.append(Token(kind, word, at, text[at : match.end()], root=root(word)))
    return sorted(tokens, key=lambda token: token.start)


def has_a_relative(tokens: list[Token]) -> bool:
    return any(each.text in english.RELATIVES for each in tokens)


def seconds_in(text: str) -> int | None:
    """The length of the first unit of time that `text` names."""
    return next((_SECONDS[word] for word in roots(text) if word in _SECONDS), None)


def _quoted_sql(text: str, _: Callable[[str], bool]) -> Iterator[Token]:
    for match in _QUOTED_SQL.finditer(text):
        if _OPERATOR.search(match[1]):
            yield Token("sql", match[0], match.start(), value=match[1])


def _inline_sql(text: str, is_name: Callable[[str], bool]) -> Iterator[Token]:
    for match in _PREDICATE.finditer(text):
        name = match["name"].lower()
        if "(" in name or is_name(name.split(".")[-1]):
            sql = match[0].replace("`", "").replace('"', "'")
            yield Token("sql", match[0], match.start(), value=sql)
    for match in _AGGREGATE_CALL.finditer(text):
        if match[1] == "*" or is_name(match[1].lower().split(".")[-1]):
            yield Token("sql", match[0], match.start(), value=match[0])


def _periods(text: str, _: Callable[[str], bool]) -> Iterator[Token]:
    for period in find_periods(text):
        yield Token(
            "period", lower_in_place(text[period.start : period.end]), period.start, value=period
        )


def _limits(text: str, _: Callable[[str], bool]) -> Iterator[Token]:
    lower = lower_in_place(text)
    if _ANY_AMOUNT.search(lower):
        for operators, pattern in _LIMITS:
            for match in pattern.finditer(lower):
                numbers = [_amount(each) for each in match.groups()]
                tests = tuple(
                    (op, n) for op, n in zip(operators, numbers, strict=True) if n is not None
                )
                if tests:
                    money = bool(
                        re.search(r"[$€£]|usd|eur|dollar", lower[match.start() : match.end() + 12])
                    )
                    limit = Limit(
                        tests,
                        money,
                        "%" in match[0],
                        seconds_in(lower[match.start() : match.end() + 9]),
                    )
                    unit = _MONEY_UNIT.match(lower, match.end())
                    words = match[0] + (unit[0] if unit else "")
                    yield Token("limit", words, match.start(), value=limit)
    for match in _SIGN.finditer(lower):
        limit = Limit(((_SIGNS[match[0]], Decimal(0)),))
        yield Token("limit", match[0], match.start(), value=limit, root=root(match[0]))


def _shares(text: str, _: Callable[[str], bool]) -> Iterator[Token]:
    for match in _SHARE.finditer(text):
        yield Token("share", match[0], match.start(), value=Decimal(match[1]) / 100)


def _amount(text: str) -> Decimal | None:
    if text in SMALL_NUMBERS:
        return Decimal(SMALL_NUMBERS[text])
    number = read_number(text)
    return number.value if number else None


def _zones(text: str, _: Callable[[str], bool]) -> Iterator[Token]:
    for match in _CITY_TIME.finditer(text):
        city = (match[1] or match[2]).lower().replace(" ", "_")
        if city in _cities():
            yield Token("zone", match[0].lower(), match.start(), value=city)
    places = list(english.ZONES)
    for match in _ZONE.finditer(lower_in_place(text)):
        place = places[match.lastindex - 1] if match.lastindex else match[0].split("/")[-1]
        yield Token("zone", match[0], match.start(), value=place.lower())


@cache
def _cities() -> frozenset[str]:
    names = (name for name in available_timezones() if not name.startswith(("US/", "Canada/")))
    return frozenset(name.split("/")[-1].lower() for name in names if "/" in name)
