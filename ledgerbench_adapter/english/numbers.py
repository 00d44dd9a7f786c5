"""Numbers as people and agents write them, read as decimals that keep the digits stated."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Context, Decimal, InvalidOperation
from functools import lru_cache
from typing import Literal

from ledgerbench_adapter.english.currencies import CURRENCY_CODE, CURRENCY_SIGNS
from ledgerbench_adapter.english.dates import find_dates
from ledgerbench_adapter.english.phrasing import SMALL_NUMBERS

MAX_TABLE_CHARACTERS = 20_000
MAX_DIGITS = 80
MAX_EXPONENT = 400

_WIDE = Context(prec=2 * MAX_EXPONENT + MAX_DIGITS)
_SHAPES = {
    ".": re.compile(r"\d*\.?\d+|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:,\d{3})+)(?:\.\d+)?"),
    ",": re.compile(r"\d+(?:,\d+)?|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?"),
}
_SHARE = re.compile(r"\+?(\d*\.?\d+(?:e[-+]?\d{1,3})?) ?(%?)", re.IGNORECASE)
_CURRENCY = rf"(?:(?:us|ca?|au?|nz|hk|r)?[{CURRENCY_SIGNS}]|(?:{CURRENCY_CODE})(?![a-z]))"
_SCALES = {
    **dict.fromkeys(("k", "thousand"), 3),
    **dict.fromkeys(("m", "mm", "mn", "mio", "million"), 6),
    **dict.fromkeys(("b", "bn", "billion"), 9),
    **dict.fromkeys(("t", "tn", "trillion"), 12),
    "hundred": 2,
    "lakh": 5,
    "crore": 7,
}
_NUMBER = re.compile(
    rf"""(?<!\w)
    (?P<before>(?:{_CURRENCY}[ ]?)?(?:\([ ]?)?[-+]?(?:{_CURRENCY}[ ]?[-+]?)?)
    (?P<digits>
        [1-9]\d{{0,2}}(?:[ '_]\d{{3}}(?!\d))+(?:[.,]\d+)? | \d+(?:[.,]\d+)* | (?<![\w.])\.\d+
    )
    (?:e(?P<exponent>[-+]?\d+))?
    (?:[ ]?(?P<scale>{"|".join(_SCALES)})s?\b(?<!\Wms)(?<!\dms))?
    (?P<after>
        \)?(?:[ ]?(?:
            (?P<percent>%|per[ ]?cent(?:age[ ]points?)?\b|pct\b|pp\b)
          | (?P<points>bps?\b|basis[ ]points?\b)
          | (?:{_CURRENCY}(?![ ]?\d)|dollars?\b|euros?\b)
        ))?(?:[ ]?\))?(?:-$)?
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_IS_CURRENCY = re.compile(rf"{_CURRENCY}|dollar|euro", re.IGNORECASE)
# Each pattern below is held against the few words just before, or just after, a number.
_ABOUT = (
    r"(?:about|around|roughly|approx(?:imately|\.)?|circa|nearly|almost|close to|[~≈]"
    r"|(?:just|slightly|a little|a bit) (?:over|under|above|below|(?:more|less) than)) ?"
)
_APPROXIMATE = re.compile(rf"{_ABOUT}$")
_BOUND = re.compile(
    r"(?:\b(?:than|at least|at most|over|under|above|below|not|up to)|n't|(?<![-=])[<>≤≥]=?) ?$"
)
_BOUND_AFTER = re.compile(r"\+(?! ?[\d$€£/-])|,? (?:at (?:most|least)|or (?:more|less|fewer))\.?$")
_IN_A_SCALE = re.compile(r",? \(?in (thousand|million|billion)s\b")
_FALL = r"(?:decrease|decline|drop|loss|fall|reduction|deficit|shortfall|outflow)"
_NEGATIVE_BEFORE = re.compile(
    rf"\b(?:(?:down|fell|shrank|lost|contracted|slipped|dipped|reduced|{_FALL}p?e?d)(?: by)?"
    rf"|{_FALL} of) (?:{_ABOUT})?$"
)
_NEGATIVE_AFTER = re.compile(rf" (?:{_FALL}|lower|fewer|less than)\b(?! rat)")
_MINUS_BEFORE = re.compile(r"(?:^- |(?:^|\D\D )minus |\bnegative )$")
_RANK_OR_CLOCK = re.compile(
    r"(?:#|\bno\. )\d+|(?<![\w.,$€£¥])(?:\d+(?:st|nd|rd|th)\b|\d\d?(?::\d\d){1,2}(?![\d%]|[.,]\d))"
)
_LIST = re.compile(r"(?:^|[;:] )1[.)] [^\W\d]")
_LIST_MARK = re.compile(r"(?<![^ ])\d\d?[.)](?= [^\W\d])")
_YEAR_BEFORE = re.compile(r"(?:\b(?:in|for|of|during|since|through|until|fiscal|fy|year) |\()$")
_SPAN_BEFORE = re.compile(r"\b(?:last|past|trailing|previous|prior|first|the|within) $")
_TIME_AFTER = re.compile(r" (?:hour|day|week|month|quarter|year)s?\b")
_SPAN_AFTER = re.compile(r"-[a-z]")
_PLURAL_AFTER = re.compile(
    r"(?: of \d[\d,]*)?(?: [a-z]+ed)? (?!perhaps|\w+cludes)[a-z]{2,}[^\Wsu]s\b"
)
_UP_TO_TWELVE = "|".join(name for name, value in SMALL_NUMBERS.items() if value <= 12)
_IN_WORDS = re.compile(
    rf"(?:^|\b(?:were|was|are|had|have|just|only) )({_UP_TO_TWELVE})"
    r"(?![\w-]| (?:of|hundred|thousand|million)\b)"
)
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("−–‒‑‐", "-") | {"’": "'", "*": None, "`": None, "\n": " ; ", "—": " — "}
)


@dataclass(frozen=True)
class StatedNumber:
    value: Decimal
    """Its exponent marks the last digit stated: "1.2M" is 1.2E+6, and "4.20%" is 4.20."""
    percent: bool = False
    currency: bool = False
    counted: bool = field(default=False, compare=False)
    """It counts things, as in "93 loans"."""

    @property
    def plain(self) -> Decimal:
        """The value without its percent sign: 0.042 for "4.2%"."""
        return shift(self.value, -2) if self.percent else self.value


@dataclass(frozen=True)
class Figure:
    """A number, and where it stands in `plain_text`."""

    number: StatedNumber
    start: int
    end: int
    incidental: bool = False
    """It seems to describe the question, as a year or the length of a period does."""
    sign_from: Literal["marks", "words", "brackets"] = "marks"


@lru_cache(maxsize=1_024)
def find_figures(text: str) -> tuple[Figure, ...]:
    """Every number of a `plain_text` but dates, bounds ("more than 5") and places in a list."""
    try:
        found = tuple(_scan(text)) if len(text) <= MAX_TABLE_CHARACTERS else ()
    except OverflowError:
        return ()
    if all(each.incidental for each in found) and (word := _IN_WORDS.search(text)):
        return (Figure(StatedNumber(Decimal(SMALL_NUMBERS[word[1]])), *word.span(1)),)
    return found


def plain_text(text: str) -> str:
    """One line in lower case, without Markdown's emphasis. A line break becomes a semicolon."""
    text = unicodedata.normalize("NFKC", text.strip()).translate(_PLAIN_MARKS)
    return " ".join(text.lower().split())


def read_number(text: str) -> StatedNumber | None:
    """The one number of a cell or a phrase, or None where it has none or several.

    >>> str(read_number("In 2024 fees were (1,250.00), up to 3 May").value)
    '-1250.00'
    """
    found = find_figures(plain_text(text))
    numbers = {each.number for each in [e for e in found if not e.incidental] or found}
    return numbers.pop() if len(numbers) == 1 else None


def all_numbers(text: str) -> set[Decimal]:
    """The size of every number in `text`, dates and bounds included, with and without its scale."""
    text = plain_text(text)
    found = {Decimal(n) for word, n in SMALL_NUMBERS.items() if re.search(rf"\b{word}\b", text)}
    for match in _NUMBER.finditer(text):
        for value in _values(match["digits"]) if len(match["digits"]) <= MAX_DIGITS else ():
            found |= {value, shift(value, _SCALES.get(match["scale"], 0))}
    return found


def by_decimal_mark(digits: str) -> dict[str, Decimal]:
    """What some digits mean under each decimal mark that fits them, the point first.

    >>> by_decimal_mark("1.234"), by_decimal_mark("1 234,5")
    ({'.': Decimal('1.234'), ',': Decimal('1234')}, {',': Decimal('1234.5')})
    """
    digits = re.sub(r"[ '_]", "", digits)
    return {
        mark: Decimal(re.sub(rf"[^\d{mark}]", "", digits).replace(mark, "."))
        for mark, shape in _SHAPES.items()
        if shape.fullmatch(digits)
    }


def read_share(text: object) -> Decimal:
    """0.8 for "0.8" or "80%". Raises ValueError, with words that follow the text in a message."""
    if not (match := _SHARE.fullmatch(plain_text(str(text)))):
        raise ValueError("which is not a share. Write it as 0.01 or 1%")
    return shift(Decimal(match[1]), -2 if match[2] else 0)


def to_decimal(cell: str | None) -> Decimal | None:
    """A result's cell. None for NULL, and for anything but a finite number of a sane size."""
    try:
        number = Decimal(cell or "")
    except InvalidOperation:
        return None
    return number if number.is_finite() and abs(number.adjusted()) <= MAX_EXPONENT else None


def rounds_to(exact: Decimal, stated: Decimal) -> bool:
    """Whether `stated` is `exact` rounded to the digits stated. A tie may go either way."""
    return abs(exact - stated) <= Decimal((0, (5,), last_place(stated) - 1))


def last_place(number: Decimal) -> int:
    """The power of ten of a finite number's last digit: -2 for 1.50."""
    return int(number.as_tuple().exponent)


def significant_digits(number: Decimal) -> int:
    return len(number.as_tuple().digits) if number else 0


def shift(number: Decimal, places: int) -> Decimal:
    """Multiply by a power of ten. Unlike `scaleb`, this keeps every digit of a long number."""
    sign, digits, _ = number.as_tuple()
    return Decimal((sign, digits, last_place(number) + places))


def at_place(number: Decimal, place: int) -> Decimal:
    """`number` with its last digit at a power of ten: 18.2 at -2 is 18.20."""
    return number.quantize(shift(Decimal(1), place), context=_WIDE)


def without_zeros(whole: Decimal, keep: int = 1) -> Decimal:
    """With its last zeros as holders of places, down to `keep` digits: 1200 is 1.2E+3."""
    zeros = len(digits := str(whole)) - len(digits.rstrip("0"))
    return at_place(whole, max(0, min(zeros, significant_digits(whole) - keep)))


def _scan(text: str) -> Iterator[Figure]:
    is_list = _LIST.search(text)
    for found in find_dates(text):
        name = text[found.start : found.end]
        # What follows the comma of "in March, 1950 orders" may be a count.
        name = name.partition(",")[0] if found.first and found.first.months else name
        text = text[: found.start] + "x" * len(name) + text[found.start + len(name) :]
    for pattern in (_RANK_OR_CLOCK, *([_LIST_MARK] if is_list else [])):
        text = pattern.sub(lambda match: "x" * len(match[0]), text)
    for match in _NUMBER.finditer(text):
        before = text[max(0, match.start() - 40) : match.start()]
        after = text[match.end() : match.end() + 40]
        if (_BOUND.search(before) and not _APPROXIMATE.search(before)) or _BOUND_AFTER.match(after):
            continue
        for value in _values(match["digits"]):
            figure = _signed(_with_marks(value, match, before, after), match, before, after)
            is_span = _SPAN_BEFORE.search(before) and _TIME_AFTER.match(after)
            is_aside = is_span or _SPAN_AFTER.match(after) or before.endswith("top ")
            incidental = bool(is_aside) and match[0].isdigit()
            if match["digits"].isdigit() and is_year(year := replace(figure.number, value=value)):
                if match["before"] == "(" and match[0] != text:
                    figure, incidental = replace(figure, number=year), True
                elif _YEAR_BEFORE.search(before) or after.startswith((":", "'s")):
                    incidental = True
            yield replace(figure, incidental=incidental)


def _signed(number: StatedNumber, match: re.Match[str], before: str, after: str) -> Figure:
    negative = Figure(replace(number, value=number.value.copy_negate()), *match.span())
    if "-" in match["before"] + match["after"] or _MINUS_BEFORE.search(before):
        return negative
    if "(" in match["before"] and ")" in match["after"] and "+" not in match["before"]:
        return replace(negative, sign_from="brackets" if before else "marks")
    if _NEGATIVE_BEFORE.search(before) or _NEGATIVE_AFTER.match(after):
        return replace(negative, sign_from="words")
    return Figure(number, *match.span())


def _values(digits: str) -> list[Decimal]:
    """One value, or several where the marks fit no way of grouping thousands, as in "1,2,3"."""
    if len(digits) > MAX_DIGITS:
        raise OverflowError
    readings = list(by_decimal_mark(digits).values())
    return readings[:1] or [
        Decimal(part) for part in re.split(r"[.,]", re.sub("[ '_]", "", digits))
    ]


def _with_marks(value: Decimal, match: re.Match[str], before: str, after: str) -> StatedNumber:
    exponent = match["exponent"] or "0"
    if len(exponent) > 5 or abs(int(exponent)) > MAX_EXPONENT:
        raise OverflowError
    if _APPROXIMATE.search(before) and last_place(value) == 0 and value:
        # The zeros of "about 1,200" only hold places.
        value = without_zeros(value)
    scale = match["scale"] or ((later := _IN_A_SCALE.match(after)) and later[1])
    places = int(exponent) + _SCALES.get(scale or "", 0) - 2 * bool(match["points"])
    value = shift(value, places)
    return StatedNumber(
        value,
        percent=bool(match["percent"] or match["points"]),
        currency=bool(_IS_CURRENCY.search(match["before"] + match["after"])),
        counted=last_place(value) >= 0 and bool(_PLURAL_AFTER.match(after)),
    )


def is_year(number: StatedNumber) -> bool:
    is_bare = not (number.currency or number.percent) and last_place(number.value) == 0
    return is_bare and 1900 <= number.value < 2100
