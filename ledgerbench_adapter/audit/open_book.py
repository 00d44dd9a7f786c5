"""All that gold depends on must be in the question or the open book."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from sqlglot import exp

from ledgerbench_adapter import limits
from ledgerbench_adapter.audit.bench import Bench
from ledgerbench_adapter.books import Books, Needs, Relevance, books_of, with_inputs
from ledgerbench_adapter.english.dates import find_periods
from ledgerbench_adapter.english.numbers import all_numbers
from ledgerbench_adapter.english.synonyms import synonym_roots
from ledgerbench_adapter.english.words import phrases_in, roots
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.gold.filters import replace_calls
from ledgerbench_adapter.gold.lineage import relations_read
from ledgerbench_adapter.project.artifacts import Artifacts
from ledgerbench_adapter.project.expressions import parse_expression
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.parse import parse_statement

_COMPARISONS = (exp.EQ, exp.NEQ, exp.In, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between, exp.Like)
_DAY = re.compile(r"\d{4}-\d\d(-\d\d.*)?")
_CODE = re.compile(r"[A-Z]{2,4}\b")
# Units and calendar facts that nobody needs to be told.
_COMMON_KNOWLEDGE = frozenset(map(Decimal, (0, 1, 7, 12, 24, 60, 100, 365, 1000, 3600, 86400)))
_SHORTEST_PREFIX = 4


class Text:
    """What a piece of prose states, whatever its inflections and its way with numbers."""

    def __init__(self, text: str) -> None:
        self._lower = text.lower()
        self._roots = roots(text)
        self._phrases = phrases_in(self._roots)
        self._numbers = all_numbers(text)

    def states(self, literal: exp.Literal) -> bool:
        if literal.is_number:
            number = Decimal(literal.name)
            is_percentile = isinstance(literal.parent, exp.PercentileCont | exp.PercentileDisc)
            if is_percentile and number * 2 == 1 and "median" in self._lower:
                return True
            # 1.2 is "20% more", 0.8 "less 20%", and 50000 may be 500 in cents.
            forms = (number, number * 100, abs(number - 1) * 100, number / 100)
            return not self._numbers.isdisjoint(forms)
        phrase = roots(literal.name)
        if len(phrase) > 4:
            return set(phrase) <= set(self._roots)
        return not phrase or not self._phrases.isdisjoint(synonym_roots(phrase))

    def hints_at(self, literal: exp.Literal) -> bool:
        """ "German" for 'Germany', or "euros" for 'EUR'."""
        start = literal.name.lower()[:_SHORTEST_PREFIX]
        return literal.is_string and bool(re.search(rf"\b{re.escape(start)}", self._lower))


class OpenBook:
    """The rulebook, less its lists of accepted values: they do not say which ones count.

    Of a large project, only the part that is sure to be sent with a question counts for it.
    """

    def __init__(self, project: Project, artifacts: Artifacts) -> None:
        relations = [
            replace(each, columns=tuple(replace(c, accepted_values=()) for c in each.columns))
            for each in project.visible
        ]
        self._books, self._artifacts = Books(project, relations), artifacts
        self._is_large = books_of(project).whole_size > limits.SCHEMA_CHARACTERS

    def text_for(self, item: Item, gold: Gold) -> Text:
        if not self._is_large:
            return self._whole
        part = self._needs.of_item(item, [gold.sql])
        return Text(self._books.rulebook(part.tables, part.metrics))

    @cached_property
    def _whole(self) -> Text:
        return Text(self._books.rulebook())

    @cached_property
    def _needs(self) -> Needs:
        project = self._books.project
        return Needs(project, self._artifacts, Relevance(project, project.visible))


def check_open_book(bench: Bench, book: Text) -> None:
    (recipe, gold), project = bench.answer, bench.project
    turns = (words for each in bench.item.history for words in (each.question, each.answer))
    said = " ".join(filter(None, (*turns, bench.item.question)))
    question, tree = Text(said), parse_statement(gold.sql, project.dialect)
    for relation in relations_read(gold.sql, project):
        if relation.hidden:
            bench.defect("unstated", f"Gold reads {relation.name}, which is hidden from agents.")
    _check_definitions(bench)
    # A slice belongs to one question, so the book cannot state it.
    slices = (
        parse_expression(replace_calls(e, lambda _: "x"), project.dialect)
        for e in (*recipe.where, *recipe.share_where)
    )
    for literal in (each for sliced in slices if sliced for each in _constants(sliced)):
        _require(bench, literal, question, None)
    for literal in _constants(tree):
        _require(bench, literal, question, book)
    is_dated = (
        recipe.start
        or recipe.end
        or recipe.period
        or (recipe.sql and any(map(_is_day, _compared(tree))))
    )
    if is_dated and not find_periods(said):
        note = bench.doubt if _may_name_a_time(said) else bench.defect
        note("unstated", "Gold is cut to a period, and no period was found in the question.")


def _check_definitions(bench: Bench) -> None:
    metric = bench.project.metrics.get(bench.answer[0].metric or "")
    for each in with_inputs(bench.project, [metric] if metric else []):
        if not (each.measure or each.inputs or each.conversion or each.description or each.rules):
            bench.defect("unstated", f"The open book cannot define {each.name}. Describe it.")


def _require(bench: Bench, literal: exp.Literal, question: Text, book: Text | None) -> None:
    if question.states(literal) or question.hints_at(literal) or (book and book.states(literal)):
        return
    # A short code may stand for a name that the question gives, as 'DE' does for Germany.
    is_code = literal.is_string and (len(literal.name) <= 3 or _CODE.match(literal.name))
    note = bench.doubt if is_code else bench.defect
    where = "neither the question nor the open book states" if book else "the question omits"
    if not any(f" {literal.sql()}, which" in each.message for each in bench.findings):
        note("unstated", f"Gold depends on {literal.sql()}, which {where}.")


def _constants(tree: exp.Expr) -> Iterator[exp.Literal]:
    """The values that a query tests for, and the factors that it applies."""
    factors = (
        literal
        for literal in tree.find_all(exp.Literal)
        if isinstance(literal.parent, exp.Mul | exp.Div | exp.PercentileCont | exp.PercentileDisc)
    )
    for literal in (*_compared(tree), *factors):
        is_common = literal.is_number and Decimal(literal.name) in _COMMON_KNOWLEDGE
        if not (is_common or _is_day(literal)):
            yield literal


def _compared(tree: exp.Expr) -> Iterator[exp.Literal]:
    for literal in tree.find_all(exp.Literal):
        operand = literal.parent if isinstance(literal.parent, exp.Cast) else literal
        test = operand.parent
        if isinstance(test, _COMPARISONS) and not (literal.is_number and _tests_date_part(test)):
            yield literal


def _tests_date_part(test: exp.Expr) -> bool:
    return bool(test.find(exp.Extract, exp.Year, exp.Quarter, exp.Month, exp.Day, exp.DayOfWeek))


def _is_day(literal: exp.Literal) -> bool:
    return literal.is_string and bool(_DAY.fullmatch(literal.name))


def _may_name_a_time(question: str) -> bool:
    pattern = r"\d|day|week|month|quarter|year|season|summer|winter|spring|autumn|fall|so far"
    return bool(re.search(pattern, question, re.IGNORECASE))
