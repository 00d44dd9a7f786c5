"""Read a stated value: which figures it offers as the answer, and for which rows."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

from ledgerbench_adapter.english.numbers import (
    Figure,
    StatedNumber,
    find_figures,
    is_year,
    last_place,
    plain_text,
    rounds_to,
    without_zeros,
)
from ledgerbench_adapter.formats.gold import Role
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.grading.definitional.labels import Mention, find_labels, means_total
from ledgerbench_adapter.grading.definitional.matching import TELLING_DIGITS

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

_BREAK = re.compile(r"[;,.] ")
_STOP = re.compile(r";|\. ")
_LIST_JOINT = re.compile(r"(?: [a-z]+)?(?:,? (?:and|&|to|through)(?= )| ?[,/-]) ?(?:the )?")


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


def stated_number(value: str, question: str) -> StatedNumber | None:
    """The first number that a stated value offers as its answer."""
    found = offered(read_figures(plain_text(value), question), None)
    return found[0].number if found else None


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
        # The zeros of "$57,600" may only hold places.
        rough = [without_zeros(value, keep=TELLING_DIGITS) for value in values]
        values += [each for each in rough if last_place(each)]
    return tuple(replace(number, value=value) for value in values)


@dataclass(frozen=True)
class StatedRows:
    named: frozenset[int]
    """The rows whose labels the value holds."""
    right: frozenset[int]
    wrong: dict[int, Said]
    """Rows that are given figures, none of them their own."""
    figures: list[Said]


def read_rows(
    text: str, question: str, table: Table, keys: Sequence[int], holds: Callable[[Said, int], bool]
) -> StatedRows:
    """`holds` says whether a figure is true of a row. Figures may follow labels or lead them."""
    found = {key: find_labels(text, [row[key] for row in table.rows]) for key in keys}
    found = {key: mentions for key, mentions in found.items() if mentions}
    figures = read_figures(text, question, [each for some in found.values() for each in some])
    rows: dict[tuple[str | None, ...], list[int]] = defaultdict(list)
    for index, row in enumerate(table.rows if found else ()):
        rows[tuple(row[key] for key in found)].append(index)
    said = [{each.label for each in some} for some in found.values()]
    named = frozenset(
        index
        for labels, indexes in rows.items()
        if all(label in some for label, some in zip(labels, said, strict=True))
        for index in indexes
    )
    readings = []
    if "respectively" in text and len(found) == 1:
        pairs = zip(*found.values(), figures, strict=False)
        in_turn = {n for label, each in pairs for n in rows[label.label,] if holds(each, n)}
        readings.append(StatedRows(named, frozenset(in_turn), {}, figures))
    listed = [_in_lists(text, some, figures) for some in found.values()]
    for leads in (True, False):
        right: set[int] = set()
        wrong: dict[int, Said] = {}
        for figure in figures:
            nearest = [
                each.turns.get(figure.start) or _nearest(text, some, figure, leads)
                for some, each in zip(found.values(), listed, strict=True)
            ]
            indexes = rows.get(tuple(each and each.label for each in nearest), [])
            right.update(index for index in indexes if holds(figure, index))
            if len(indexes) == 1 and _is_given_to(text, figure, nearest, figures, listed):
                wrong.setdefault(indexes[0], figure)
        wrong = {index: figure for index, figure in wrong.items() if index not in right}
        readings.append(StatedRows(named, frozenset(right), wrong, figures))
    return max(readings, key=lambda each: (len(each.right), len(each.wrong)))


class _Lists(NamedTuple):
    """As in "4, 5 and 6 for A, B and C", where the nearest label is not a figure's own."""

    turns: dict[int, Mention]
    """By where a figure starts: its label, where a list of as many stands beside its own."""
    members: set[int]
    """Where each label or figure of a list starts."""


def _in_lists(text: str, mentions: Sequence[Mention], figures: Sequence[Said]) -> _Lists:
    runs: list[list[Any]] = []
    parts: list[Mention | Said] = [*mentions, *figures]
    for each in sorted(parts, key=lambda each: each.start):
        last = runs[-1][-1] if runs else None
        if last and type(last) is type(each) and _LIST_JOINT.fullmatch(text, last.end, each.start):
            runs[-1].append(each)
        else:
            runs.append([each])
    turns: dict[int, Mention] = {}
    taken = None
    for one, other in pairwise(runs):
        labels, said = (one, other) if isinstance(one[0], Mention) else (other, one)
        is_apart = one is taken or _STOP.search(text, one[-1].end, other[0].start)
        if type(one[0]) is type(other[0]) or is_apart or not len(one) == len(other) > 1:
            continue
        # Neither a range nor "4 loans and 5 deposits" gives one figure to each.
        has_one_unit = all(said[-1].after.startswith(each.after.rstrip(" /&")) for each in said)
        if has_one_unit and not said[0].before.endswith("between "):
            turns |= {each.start: label for each, label in zip(said, labels, strict=True)}
            taken = other
    return _Lists(turns, {each.start for run in runs if run[1:] for each in run})


def _nearest(text: str, mentions: Sequence[Mention], figure: Said, leads: bool) -> Mention | None:
    if leads:
        return next((each for each in reversed(mentions) if each.end <= figure.start), None)
    found = next((each for each in mentions if each.start >= figure.end), None)
    return found if found and not _BREAK.search(text, figure.end, found.start) else None


def _is_given_to(
    text: str,
    figure: Said,
    labels: Sequence[Mention | None],
    figures: Sequence[Said],
    lists: Sequence[_Lists],
) -> bool:
    """Whether the figure is surely said of one of its labels, and is no total or comparison."""
    if figure.is_context or means_total(figure.before.strip(" :|")):
        return False
    if any(figure.start in each.turns for each in lists):
        return True
    gaps = [
        (each.end, figure.start) if each.end <= figure.start else (figure.end, each.start)
        for each, (_, members) in zip(labels, lists, strict=True)
        # A label may lead a list of its own figures.
        if each and members.isdisjoint({each.start, min(each.start, figure.start)})
    ]
    return any(
        not _STOP.search(text, start, end)
        and not any(start <= other.start < end for other in figures)
        for start, end in gaps
    )
