"""Which of the figures in a stated value are offered as the answer, and which are context."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from ledgerbench_adapter.english.numbers import (
    Figure,
    StatedNumber,
    at_place,
    find_figures,
    is_year,
    last_place,
    plain_text,
    rounds_to,
    significant_digits,
)
from ledgerbench_adapter.formats.gold import Role
from ledgerbench_adapter.grading.labels import Mention

# A figure with fewer digits may fit a wrong answer as well as the right one.
TELLING_DIGITS = 3

_COMPARES = r"from|vs\.?|versus|against|compared (?:to|with)|than|ahead of|followed by|behind"
_CONTEXT_BEFORE = re.compile(
    rf"(?:\b(?:{_COMPARES}|out of|across|among|based on|after|before|excluding|including)"
    r"|\d of|^ ?of)(?: (?:the|a|all|about|total of|[\w ]+'s))* ?$"
)
_CLAUSE_BREAK = re.compile(rf"[;(|]|[.!?] |,(?! \d{{4}}\b)|\b(?:{_COMPARES}|and|but|while)\b")
_EITHER = re.compile(
    r"\b(?:or|maybe|perhaps|possibly|alternatively)\b(?! not)[^;]*$|^[ ,/-]*$|^ to $"
)
_CONCLUDES = re.compile(r"=|\b(?:total|overall|leav\w+|giv\w+|so|equals?|is|was|were|averaged)\b")
_NOTHING = re.compile(r"^(?:n/a|nil)\b|\b(?:no|none|nothing|zero|null)\b")
_PER = re.compile(r" ?(?:per |/ ?(?=[a-z])|an? (?=day|week|hour))([a-z]+)| (each|on average)\b")
_ASKS_FOR_A_FALL = re.compile(
    r"\b(?:los[st]|declin|drop|decreas|f[ae]ll|lower|less|fewer|down|reduc|shr[aiu]nk|deficit"
    r"|shortfall|outflow|churn|differen|gap)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Said:
    """A figure among its words."""

    readings: tuple[StatedNumber, ...]
    """What it may mean, most literally first."""
    start: int
    end: int
    before: str
    after: str
    """The words of its own clause on either side."""
    written: str
    is_context: bool
    in_brackets: bool

    @property
    def number(self) -> StatedNumber:
        return self.readings[0]

    @property
    def is_conclusion(self) -> bool:
        return bool(_CONCLUDES.search(self.before))

    @property
    def per(self) -> str | None:
        """The "day" of "$5 per day"."""
        return (match[1] or match[2]) if (match := _PER.match(self.after)) else None


def read_figures(text: str, question: str, labels: Sequence[Mention] = ()) -> list[Said]:
    """The figures of a `plain_text`. The digits of `labels`, as in "Store 12", are none."""
    masked = list(text)
    for start, end, _ in labels:
        masked[start:end] = "x" * (end - start)
    found = find_figures("".join(masked))
    asked = {each.number for each in find_figures(plain_text(question))}
    figures = [each for each in found if not each.incidental] or (found if not labels else [])
    edges = [0, *(edge for each in figures for edge in (each.start, each.end)), len(text)]
    said = []
    for n, figure in enumerate(figures):
        before, after = text[edges[2 * n] : figure.start], text[figure.end : edges[2 * n + 3]]
        lead = text[: figure.end].rstrip(")")
        said.append(
            Said(
                _readings(figure, question),
                figure.start,
                figure.end,
                before=_CLAUSE_BREAK.split(before)[-1],
                after=_CLAUSE_BREAK.split(after)[0],
                written=text[figure.start : figure.end],
                is_context=figure.number in asked
                or (is_year(figure.number) and text[figure.start : figure.end].isdigit())
                or (before.strip() == "/" and not figure.number.currency)
                or bool(_CONTEXT_BEFORE.search(before)),
                in_brackets=lead.count("(") > lead.count(")"),
            )
        )
    return said


def offered(figures: Sequence[Said], role: Role | None) -> list[Said]:
    """The figures that could be the answer, in order.

    In "$120.50 from 9 loans, up from $80", only the first. In "12 of 140 (8.6%)", the first if a
    count is wanted and the last if a rate is.
    """
    kept = [each for each in figures if not is_other_sort(each.number, role)] or list(figures)
    kept = [each for each in kept if not each.is_context] or kept
    if role in ("money", "rate"):
        kept = [each for each in kept if each.number.currency or each.number.percent] or kept
    outside = [each for each in kept if not each.in_brackets] or kept
    return [each for each in kept if each in outside or restates(each, outside[0])]


def alternatives(text: str, figures: Sequence[Said], answer: Said) -> list[Said]:
    """The figures that are set beside `answer` as other candidates, as in "100 or 120"."""
    at = figures.index(answer)
    rivals = []
    for other in (*figures[max(0, at - 1) : at], *figures[at + 1 : at + 2]):
        first, second = sorted((answer, other), key=lambda each: each.start)
        gap, one, two = text[first.end : second.start], first.number, second.number
        is_range = gap == " and " and first.before.endswith("between ")
        is_alike = one.percent == two.percent and first.per == second.per
        is_alike &= not (two.counted and not one.counted) and not (one.counted and two.currency)
        is_aside = second.written.startswith("(") or (gap == " to " and first.is_context)
        is_fraction = gap.strip() == "/" and second.is_context
        if is_alike and not (is_aside or is_fraction or restates(answer, other)):
            rivals += [other] if is_range or _EITHER.search(gap) else []
    return rivals


def says_nothing_was_found(text: str) -> bool:
    return bool(_NOTHING.search(text))


def restates(one: Said, other: Said) -> bool:
    """Whether they are one number, as in "$1.2M ($1,234,567)"."""
    fine, rough = sorted((abs(one.number.plain), abs(other.number.plain)), key=last_place)
    return rounds_to(fine, rough)


def is_other_sort(number: StatedNumber, role: Role | None) -> bool:
    if role == "count":
        return number.currency or number.percent or number.value != int(number.value)
    if role == "rate":
        return number.currency or (number.counted and not number.percent)
    return role == "money" and (number.percent or (number.counted and not number.currency))


def _readings(figure: Figure, question: str) -> tuple[StatedNumber, ...]:
    number = figure.number
    values = [number.value]
    # Brackets after a name may only hold its amount, and "a loss of 5" answers "what was the loss".
    if figure.sign_from == "brackets":
        values.insert(0, -number.value)
    elif figure.sign_from == "words" and _ASKS_FOR_A_FALL.search(question):
        values.append(-number.value)
    if number.currency and last_place(number.value) == 0:
        values += [each for value in values if (each := _without_zeros(value)) is not None]
    return tuple(replace(number, value=value) for value in values)


def _without_zeros(value: Decimal) -> Decimal | None:
    """The zeros of "$57,600" may only hold places."""
    zeros = len(digits := str(value)) - len(digits.rstrip("0"))
    zeros = min(zeros, significant_digits(value) - TELLING_DIGITS)
    return at_place(value, zeros) if zeros > 0 else None
