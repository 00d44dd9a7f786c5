"""Tell extra columns beside the right one from rival answers.

The test is whether a reader who does not know gold would pick the right column.

| Asked for fees   | The second column is        | Verdict |
| ---------------- | --------------------------- | ------- |
| fees, loan_count | another sort of number      | extra   |
| fees, deposits   | named as another thing      | extra   |
| fees, avg_fee    | a statistic nobody asked of | extra   |
| gross, net       | another reading             | rival   |
| a, b             | not told apart              | rival   |
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import combinations, permutations

from ledgerbench_adapter.english.numbers import (
    find_figures,
    last_place,
    plain_text,
    rounds_to,
    shift,
)
from ledgerbench_adapter.english.synonyms import synonyms_of
from ledgerbench_adapter.english.words import stems, words
from ledgerbench_adapter.formats.gold import Gold, Role
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.wire import JDBC_CALL
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional.matching import Match, mistaken_golds, reconciles
from ledgerbench_adapter.grading.definitional.tables import (
    column_numbers,
    select_columns,
    value_columns,
)
from ledgerbench_adapter.project.model import Project

# Enough to see how columns relate, and few enough for a very wide or long result.
_SAMPLE_ROWS = 20
_MAX_WORKING_COLUMNS = 8
_MAX_PARTS = 5
_SAME_SIZE = Decimal(3)


def _stems(text: str) -> frozenset[str]:
    return frozenset(stems(text))


# Words that mark a column as one of several ways to compute the same thing.
_VARIANT = _stems(
    "gross net incl inc including inclusive excl ex excluding exclusive with without wo before "
    "after if all alt alternative alternate option candidate version variant method approach "
    "scenario guess estimate maybe other another second runner raw adjusted unadjusted filtered "
    "unfiltered strict loose broad narrow low high lower upper"
)
_NUMBERED = re.compile(r"v?\d{1,2}|[b-d]|[a-z]{3,}\d")
_LABEL = _stems("year quarter month week day id key code rank rn row position")
_IDENTIFIERS = [stems(each) for each in ("id", "identifier", "key", "code", "number", "no")]
_STATISTICS = {
    "average": _stems("avg average mean per"),
    "median": _stems("median"),
    "least": _stems("min minimum smallest lowest"),
    "greatest": _stems("max maximum largest highest"),
    "spread": _stems("stddev variance"),
    "count": _stems("count cnt n num number many"),
    "sum": _stems("sum total"),
    "share": _stems("share pct percent percentage rate ratio"),
    "comparison": _stems("prior previous prev change growth delta running cumulative rank"),
}
_EMPTY = _stems(
    "a an the of in on for to by from and as is was were what which how much did do we our "
    "value amount answer result column col star distinct round cast coalesce decimal double"
).union(*_STATISTICS.values())


@dataclass(frozen=True)
class _Name:
    words: frozenset[str]
    subject: frozenset[str]
    """The words that say what is measured."""
    asked: dict[str, int]
    """Its words that the question uses, itself or by a synonym, with where each first appears."""
    statistics: frozenset[str]
    unasked_statistics: frozenset[str]
    in_project: bool
    is_label: bool

    def answers_better_than(self, other: "_Name") -> bool:
        """It has a word of the question that `other` lacks, ahead of any that only `other` has."""
        own = [place for word, place in self.asked.items() if word not in other.asked]
        theirs = [place for word, place in other.asked.items() if word not in self.asked]
        return bool(own) and (not theirs or min(own) < min(theirs))

    def varies(self, answer: "_Name") -> bool:
        own = self.words - answer.words
        return any(word in _VARIANT or _NUMBERED.fullmatch(word) for word in own)

    def is_about_another(self, answer: "_Name") -> bool:
        return bool(self.subject) and not self.subject & answer.subject

    def is_foreign_to(self, answer: "_Name") -> bool:
        """It names something of the project that neither the question nor `answer` names."""
        is_pickable = bool(answer.asked) or not answer.subject
        return is_pickable and self.in_project and not self.asked and self.is_about_another(answer)

    def is_apart_from(self, answer: "_Name") -> bool:
        if self.varies(answer) or not self.subject:
            return False
        return answer.answers_better_than(self) or self.is_foreign_to(answer)

    def is_unasked_statistic(self, answer: "_Name", role: Role) -> bool:
        others = self.unasked_statistics - answer.statistics
        if answer.statistics - answer.unasked_statistics - {"sum", "count"}:
            return bool(others)
        # The answer may be one of these without saying so.
        implied = {"count": {"count"}, "money": set()}.get(role, {"average", "share"})
        is_plain = answer.unasked_statistics <= implied | {"sum"}
        return is_plain and bool(others - implied - {"sum"})


class _Names:
    """Reads column names in the light of one question."""

    def __init__(self, question: str, project: Project) -> None:
        self._places = {word: n for n, word in reversed(list(enumerate(stems(question))))}
        self._asked = dict(self._places)
        for place, word in enumerate(words(question)):
            for synonym in map(stems, synonyms_of(word)):
                if len(synonym) == 1:
                    self._asked.setdefault(synonym[0], place)
        self._vocabulary = _vocabulary(project)

    def read(self, name: str) -> _Name:
        # An unnamed column is called after its SQL, table aliases included.
        name = re.sub(r"\w+\.(?=\w)", "", name[:200])
        own = _stems(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
        subject = frozenset(word for word in own - _EMPTY - _VARIANT if len(word) > 1)
        statistics = frozenset(kind for kind, marks in _STATISTICS.items() if marks & own)
        last = stems(name)[-1:]
        return _Name(
            words=own,
            subject=subject,
            asked={word: self._asked[word] for word in own - _EMPTY if word in self._asked},
            statistics=statistics,
            unasked_statistics=frozenset(
                kind for kind in statistics if _STATISTICS[kind].isdisjoint(self._places)
            ),
            in_project=bool(subject) and subject <= self._vocabulary,
            is_label=(not statistics - {"comparison"} or (last == ["number"] and bool(subject)))
            and (own <= _LABEL | _stems("fiscal calendar") or last in _IDENTIFIERS)
            # "days" is a quantity.
            and not name.lower().endswith("s"),
        )


@lru_cache(maxsize=8)
def _vocabulary(project: Project) -> frozenset[str]:
    names = {*project.metrics, *(relation.identifier for relation in project.visible)}
    names.update(column.name for relation in project.visible for column in relation.columns)
    return _stems(" ".join(names))


@dataclass(frozen=True)
class _Column:
    place: int
    name: _Name
    numbers: tuple[Decimal, ...]
    is_integer: bool
    is_all_null: bool


def rival_columns(case: Case, gold: Gold, result: Table, match: Match) -> list[str]:
    """The names of the right column and its rivals, or nothing where it has none."""
    if not match.columns:
        return []
    names = _Names(case.item.question, case.project)
    values = value_columns(gold)
    if not values:
        return _rival_labels(names, gold, result, match)
    numeric = _numeric_columns(names, result)
    unmatched = [each for each in numeric if each.place not in match.columns]
    columns = {e.place: e for e in numeric if e.place in match.columns or not e.is_all_null}
    extras = [each for each in unmatched if not each.is_all_null]
    answers = [(columns[match.columns[value]], gold.roles[value]) for value in values]
    if len(answers) == 1 and (other := _named_as_the_answer(case, names, answers[0][0], unmatched)):
        return [result.columns[place] for place in sorted((answers[0][0].place, *other))]
    if len(answers) == 1 and _is_metric_asked_for(case, names, answers[0][0]):
        return []
    for extra in extras:
        if not any(extra.numbers) or any(_restates(extra, answer) for answer, _ in answers):
            continue
        is_mistake = _is_known_mistake(gold, result, match, extra.place)
        for answer, role in answers:
            others = [each for each in columns.values() if each not in (answer, extra)]
            if not (
                _is_label(extra, case.item.question)
                or _is_working(extra, answer, others, role)
                or _is_other_thing(extra, answer, role, is_mistake)
            ):
                return [result.columns[place] for place in sorted((answer.place, extra.place))]
    return []


def _is_metric_asked_for(case: Case, names: _Names, answer: _Column) -> bool:
    """The semantic layer names each column for its metric, and the question names this one."""
    response, metric = case.response, case.item.gold and case.item.gold.metric
    if not (metric and (response.metric_query or any(map(JDBC_CALL.search, response.queries)))):
        return False
    own = answer.name.words
    return own == names.read(metric).words and own - _EMPTY <= answer.name.asked.keys()


def _named_as_the_answer(
    case: Case, names: _Names, answer: _Column, others: Sequence[_Column]
) -> list[int]:
    """Columns that a reader would take instead: an empty one, or one named as gold's metric."""
    if not others or not answer.name.subject:
        return []
    metric = names.read(case.item.gold.metric or "").words if case.item.gold else None
    return [
        each.place
        for each in others
        if not each.name.is_label and each.name.answers_better_than(answer.name)
        if not _restates(each, answer) and (each.name.words == metric or not any(each.numbers))
    ]


def _rival_labels(names: _Names, gold: Gold, result: Table, match: Match) -> list[str]:
    """For a gold of names or dates: a second column of the same kind, named like the first."""
    for answer in match.columns:
        for place, kind in enumerate(result.kinds):
            if place in match.columns or kind != result.kinds[answer]:
                continue
            if all(row[place] in (row[answer], None) for row in result.rows):
                continue
            own, other = names.read(result.columns[answer]), names.read(result.columns[place])
            is_apart = own.answers_better_than(other) or other.is_foreign_to(own)
            if other.varies(own) or not is_apart or _is_known_mistake(gold, result, match, place):
                return [result.columns[each] for each in sorted((answer, place))]
    return []


def _numeric_columns(names: _Names, result: Table) -> list[_Column]:
    columns = []
    for place, name in enumerate(result.columns):
        if (stated := column_numbers(result, place)) is not None:
            numbers = tuple(each.plain if each else Decimal(0) for each in stated[:_SAMPLE_ROWS])
            is_integer = result.kinds[place] == "integer"
            columns.append(_Column(place, names.read(name), numbers, is_integer, not any(stated)))
    return columns


def _is_known_mistake(gold: Gold, result: Table, match: Match, extra: int) -> bool:
    """Whether the extra column, read in place of a right one, is what some mistake returns."""
    right = {match.columns[column] for column in value_columns(gold)} or set(match.columns)
    kept = [place for place in (*match.columns, extra) if place not in right]
    swapped = select_columns(result, kept)
    return any(reconciles(swapped, wrong, None) for _, wrong in mistaken_golds(gold))


def _restates(extra: _Column, answer: _Column) -> bool:
    """The same number again: rounded, as a percentage, or in thousands or millions."""
    pairs = list(zip(extra.numbers, answer.numbers, strict=True))
    return any(
        all(_is_near(shift(right, places), other) for other, right in pairs)
        for places in (0, 2, -2, -3, -6)
        if places == 0 or any(last_place(other) < 0 and other for other, _ in pairs)
    )


def _is_label(extra: _Column, question: str) -> bool:
    if extra.name.is_label:
        return True
    asked = {each.number.value for each in find_figures(plain_text(question))}
    return extra.is_integer and not extra.name.asked and set(extra.numbers) <= asked


def _is_working(extra: _Column, answer: _Column, others: Sequence[_Column], role: Role) -> bool:
    """Whether the two, with other columns, show a sum or a quotient being worked out."""
    is_named = answer.name.answers_better_than(extra.name)
    # A column that says it is the total, or that comes after its parts, is what they lead to.
    is_total = "sum" in answer.name.statistics - extra.name.statistics
    for size in range(1, _MAX_PARTS):
        for rest in combinations(others[:_MAX_WORKING_COLUMNS], size):
            is_last = all(answer.place > each.place for each in (extra, *rest))
            if (is_named or is_last or is_total) and _adds_up(answer, (extra, *rest)):
                return True
            if is_named and any(
                _adds_up(total, [each for each in (answer, extra, *rest) if each is not total])
                for total in (extra, *rest)
            ):
                return True
    for third in others[:_MAX_WORKING_COLUMNS]:
        for total, left, right in permutations((answer, extra, third)):
            rows = list(zip(total.numbers, left.numbers, right.numbers, strict=True))
            if not any(all(row) for row in rows):
                continue
            if (is_named or (total is answer and role in ("rate", "number"))) and any(
                all(not b or _is_near(a / b * scale - less, whole) for whole, a, b in rows)
                for scale, less in ((1, 0), (100, 0), (1, 1), (100, 100))
            ):
                return True
    return False


def _adds_up(total: _Column, parts: Sequence[_Column]) -> bool:
    rows = zip(total.numbers, *(part.numbers for part in parts), strict=True)
    return any(total.numbers) and all(_is_near(sum(row, Decimal(0)), whole) for whole, *row in rows)


def _is_other_thing(extra: _Column, answer: _Column, role: Role, is_mistake: bool) -> bool:
    is_named_apart = extra.name.is_apart_from(answer.name)
    if is_mistake:
        # Counting the wrong rows is a mistake, but a count of them under their own name is not.
        return role == "count" and is_named_apart and extra.name.is_about_another(answer.name)
    return (
        is_named_apart
        or extra.name.is_unasked_statistic(answer.name, role)
        or _is_other_sort(extra, answer, role)
    )


def _is_other_sort(extra: _Column, answer: _Column, role: Role) -> bool:
    """A count beside an amount, an amount beside a count, or either beside a rate."""
    size, right = (max(map(abs, column.numbers)) for column in (extra, answer))
    scales = (1, 100, Decimal("0.01")) if role == "rate" else (1,)
    is_close = any(right * n / _SAME_SIZE <= size <= right * n * _SAME_SIZE for n in scales)
    if role == "count":
        is_whole = all(number == number.to_integral_value() for number in extra.numbers)
        return not is_whole or (answer.is_integer and not extra.is_integer and not is_close)
    if extra.is_integer:
        return not answer.is_integer and (role == "rate" or not is_close)
    if role == "rate":
        return size > 100 and not is_close
    return size <= 1 < right and not is_close


def _is_near(exact: Decimal, shown: Decimal) -> bool:
    whole = shown.to_integral_value()
    return rounds_to(exact, whole if whole == shown else shown) or (
        abs(exact - shown) <= abs(exact) * Decimal("1e-9")
    )
