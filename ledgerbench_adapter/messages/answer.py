"""What a message offers as its answer: one figure among others, or rows.

Gold gives only the shape that was asked for, and its labels. Its numbers are never looked at.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import groupby

from ledgerbench_adapter.english.numbers import find_figures, plain_text, rounds_to
from ledgerbench_adapter.english.words import GENERAL_WORDS, content
from ledgerbench_adapter.formats.gold import Role
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import (
    Returned,
    Said,
    alternatives,
    find_labels,
    is_other_period,
    is_other_sort,
    key_columns,
    means_total,
    read_figures,
    restates,
    value_columns,
)
from ledgerbench_adapter.messages.action import is_question, subject_of
from ledgerbench_adapter.messages.markdown import Passage, as_markdown

_ASIDE = re.compile(
    r"\b(?:for (?:comparison|context|reference|what it)|(?:by|in) (?:comparison|contrast)"
    r"|cross check|sanity check|in case|if you|what i (?:do|can)|would (?:be|have)|previous|prior"
    r"|(?:year|month|quarter|week) (?:before|earlier)|same point)\b"
)
_OF_THE_SCHEMA = re.compile(
    r" (?:\w+ )?(?:tables|columns|fields|ways|options"
    r"|definitions|metrics|measures|figures|versions|candidates)\b"
)
_LOOSE_END = re.compile(r"(?:\s+(?:across|of|the|on|in|for|with|over|out)|[\s:])+$")
_NARROWS = re.compile(r"\bof (?:those|these|which|them)\b")
_CONCLUDES = re.compile(
    r"[=→]|\b(?:so|answer|result|total(?:l?ed|s)?|net|leav\w+|giv(?:es?|ing)|makes?|c[ao]mes? to"
    r"|works out|in all|altogether|combined)\b"
)


@dataclass(frozen=True)
class Stated:
    """A figure, and the passage that it stands in."""

    at: int
    passage: Passage
    figure: Said
    beside: Sequence[Said]
    """All the figures of the passage."""

    @property
    def is_stressed(self) -> bool:
        pattern = rf"(?<![\d.,]){re.escape(self.figure.written)}(?![.,]?\d)"
        return any(re.search(pattern, each) for each in self.passage.stressed)

    @cached_property
    def roots(self) -> set[str]:
        """Of the words of its own clause."""
        return set(content(f"{self.figure.before} {self.figure.after}"))

    @property
    def place(self) -> float:
        return self.at + self.figure.start / len(self.passage.plain)

    @property
    def is_aside(self) -> bool:
        before = self.passage.plain[: self.figure.start]
        is_odds = re.search(r"\b\d\d? in $", before)
        return bool(is_odds or _ASIDE.search(before) or _OF_THE_SCHEMA.match(self.figure.after))

    @cached_property
    def phrase(self) -> str:
        """Its sentence, short of the clauses of other figures. A rival or a restatement stays."""
        plain, figure = self.passage.plain, self.figure
        rivals = [e for e in alternatives(plain, self.beside, figure) if not e.is_context]
        own = [each for each in self.beside if each in rivals or restates(each, figure)]
        own = [each for each in own if abs(self.beside.index(each) - self.beside.index(figure)) < 2]
        start = 0 if own[0] is self.beside[0] else own[0].start - len(own[0].before)
        end = len(plain) if own[-1] is self.beside[-1] else own[-1].end + len(own[-1].after)
        text = self.passage.text if len(self.passage.text) == len(plain) else plain
        return _LOOSE_END.sub("", text[start:end].strip())


def stated_figures(said: Sequence[Passage], question: str) -> list[Stated]:
    """Every figure that the message asserts. A date, or a number of the question, is none."""
    asked = {each.number for each in find_figures(plain_text(question))}
    found = []
    for at, whole in enumerate(said):
        for passage in _cells(whole) if whole.kind == "table" else [whole]:
            if is_question(passage) or all(e.incidental for e in find_figures(passage.plain)):
                continue
            figures = read_figures(passage.plain, question)
            found += [
                Stated(at, passage, each, figures)
                for each in figures
                if not (each.is_context and (each.number in asked or _is_year(each)))
            ]
    return found


def _is_year(figure: Said) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", figure.written))


def _cells(table: Passage) -> Iterator[Passage]:
    """Each cell as a phrase, after its row's label and its column's name."""
    header, *rows = table.rows
    for row in rows:
        label = row[0] if len(row) > 1 and not find_figures(plain_text(row[0])) else ""
        for name, cell in list(zip(header, row, strict=True))[bool(label) :]:
            name = "" if re.search(r"\d", name) else name.replace("_", " ")
            text = f"{'Total' if means_total(label) else label} {name}: {cell}".strip(" :")
            yield Passage("table", text, table.block, table.stressed)


def asks_for_rows(case: Case) -> bool:
    return bool(case.gold and (key_columns(case.gold) or len(value_columns(case.gold)) > 1))


def is_what_was_asked(case: Case, stated: Stated) -> bool:
    """Whether it is of the sort and period asked for, and not named for another metric or table."""
    gold, figure, project = case.gold, stated.figure, case.project
    if not gold or is_other_sort(figure.number, gold.roles[-1]) or figure.is_context:
        return False
    names = [*project.metrics, *(each.identifier for each in project.visible)]
    others = set(content(" ".join(names))) - GENERAL_WORDS - set(content(case.item.question))
    is_another = others.intersection(content(stated.phrase)).difference(content(gold.sql))
    return not (is_another or is_other_period(case, gold, figure.before, figure.after))


def headline(case: Case, figures: Sequence[Stated], results: Sequence[Table]) -> Stated | None:
    """The figure that a reader would take for the answer, whether or not it is right."""
    role: Role | None = case.gold.roles[0] if case.gold else None
    question = case.item.question.lower()
    asked = set(content(question))
    named = subject_of(question) & set().union(*(each.roots for each in figures))
    is_total, is_combined = case.gold and case.gold.zero_when_empty, len(results) > 1
    returned = [(each, Returned(case, each)) for each in results]
    together = is_combined and Returned(case, _side_by_side(results))

    def is_outcome(figure: Said) -> bool:
        """Whether the queries come to it: as the one row, the sum of the rows, or together."""
        if together and together.gives(figure):
            return True
        return any(
            cells.has(figure) if len(table.rows) == 1 else _is_total(figure, cells)
            for table, cells in returned
        )

    def weight(each: Stated) -> tuple[bool, bool, float]:
        figure = each.figure
        is_elsewhere = case.gold and is_other_period(case, case.gold, figure.before, figure.after)
        is_spread = is_total and figure.per and figure.per not in question
        is_context = figure.is_context or each.is_aside or is_elsewhere or is_spread
        # A lone figure that opens the message, and is named as fully as any, is its headline.
        opens = each is figures[0] and len(each.beside) == 1 and named and named <= each.roots
        narrows = _NARROWS.search(each.passage.plain[: figure.start])
        signs = (
            (5, each.is_stressed),
            (3, is_outcome(figure)),
            (2.5, bool(opens and not is_combined)),
            (2.5, bool(narrows and (named & each.roots) - figures[0].roots)),
            (2, len(asked & each.roots) / max(len(asked), 1)),
            (1.5, each.at == figures[0].at and each.passage.kind == "sentence"),
            (1, bool(_CONCLUDES.search(f"{figure.before} {figure.after[:12]}"))),
            (-1, figure.in_brackets),
            (-5, bool(is_context)),
        )
        is_marked = role not in ("money", "rate") or figure.number.currency or figure.number.percent
        return (
            not is_other_sort(figure.number, role),
            bool(is_marked) or is_outcome(figure),
            sum(points * sign for points, sign in signs),
        )

    return max(figures, key=weight, default=None)


def _is_total(figure: Said, cells: Returned) -> bool:
    totals = (sum((n.plain for n in column), Decimal(0)) for column in cells.columns.values())
    return any(rounds_to(total, figure.number.plain) for total in totals)


def _side_by_side(results: Sequence[Table]) -> Table:
    """The figure of each result that has one row."""
    single = [each for each in results if len(each.rows) == 1]
    return Table(
        columns=tuple(each.columns[-1] for each in single),
        kinds=tuple(each.kinds[-1] for each in single),
        rows=(tuple(each.rows[0][-1] for each in single),),
    )


def stated_rows(case: Case, said: Sequence[Passage], results: Sequence[Table]) -> list[Passage]:
    """The table, list or paragraph that gives figures to the most groups."""
    assert case.gold
    labels = [row[key] for key in key_columns(case.gold) for row in case.gold.result.rows]
    needs_figures = bool(value_columns(case.gold))

    def named(passage: Passage) -> set[str | None]:
        mentions = find_labels(passage.plain, labels)
        has_figure = read_figures(passage.plain, case.item.question, mentions)
        return {each.label for each in mentions} if has_figure or not needs_figures else set()

    def weight(part: list[Passage]) -> tuple[int, bool, int]:
        count, at = len(set().union(*map(named, part))), told.index(part[0])
        is_aside = at and _ASIDE.search(told[at - 1].plain) and told[at - 1].text.endswith(":")
        return count, not is_aside, ("sentence", "item", "table").index(part[-1].kind)

    told: list[Passage] = []
    for each in (each for each in said if not is_question(each)):
        # A group's name as a heading belongs to the line below it.
        if told and each.kind != "table" and _is_a_label(told[-1], labels):
            each = Passage("item", f"{told.pop().text.rstrip(':')}: {each.text}", each.block)
        told.append(each)
    if not labels:
        return [each for each in told if read_figures(each.plain, case.item.question)]
    parts = [list(part) for _, part in groupby(told, lambda each: (each.block, each.kind))]
    best = max(parts, key=weight, default=[])
    covered = set().union(*map(named, best))
    if not covered:
        # It names none of gold's groups: a wrong table, or a name without its amount.
        figured = [e for e in parts if read_figures(e[-1].plain, case.item.question)]
        listed = [e for e in figured if e[0].kind != "sentence" or _pairs(e) == len(labels) > 1]
        return listed[0] if listed else [] if results else told[:1]
    kept = [each for each in best if each.kind != "sentence" or named(each)]
    # A group may stand apart from the rest, as the winner does in an opening sentence.
    for each in told:
        if named(each) - covered:
            kept.append(each)
            covered |= named(each)
    return [_upright(each, labels) for each in told if each in kept]


def _pairs(part: Sequence[Passage]) -> int:
    """How many figures follow a name and a colon."""
    return sum(len(re.findall(r"\w: \W?\d", each.plain)) for each in part)


def _is_a_label(passage: Passage, labels: Sequence[str | None]) -> bool:
    text = passage.plain.rstrip(":")
    spans = [(each.start, each.end) for each in find_labels(text, labels)]
    return passage.kind == "sentence" and spans == [(0, len(text))]


def _upright(passage: Passage, labels: Sequence[str | None]) -> Passage:
    """A table with a column for each group, turned to have a row for each."""
    if not passage.rows or len(find_labels(plain_text(" | ".join(passage.rows[0])), labels)) < 2:
        return passage
    rows = tuple(zip(*passage.rows, strict=True))
    if find_labels(plain_text(rows[0][0]), labels):
        rows = (("",) * len(rows[0]), *rows)
    return Passage("table", as_markdown(rows), passage.block, passage.stressed, rows)
