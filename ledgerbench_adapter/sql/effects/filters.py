"""Ask which values of stored columns can reach a measure."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from ledgerbench_adapter.project.model import Column, Project
from ledgerbench_adapter.sql.effects.evaluate import Evaluator, as_moment, truth
from ledgerbench_adapter.sql.effects.terms import FLIPPED, ColumnKey, Field, Term
from ledgerbench_adapter.sql.effects.translate import is_link

OTHER = "\0"
"""Any text that neither the project nor the query names."""
_PICKING = {("max", "eq"), ("max", "gte"), ("min", "eq"), ("min", "lte")}


@dataclass(frozen=True)
class Pick:
    """Only the row with the greatest or least value of a column is kept."""

    field: Field
    greatest: bool
    condition: Term
    among: tuple[Term, ...] = ()
    """The conditions on the rows that it is picked from, where a subquery does the picking."""


class Filters:
    """The conditions that a row must meet. They are evaluated, never matched by shape."""

    def __init__(self, conditions: Iterable[Term], project: Project) -> None:
        self.conditions = tuple(conditions)
        self.project = project
        self._tests: dict[ColumnKey, list[Term]] = {}
        self._fields: dict[ColumnKey, set[Field]] = {}
        self._constants: dict[ColumnKey, list[Any]] = {}
        for condition in self.conditions:
            if is_link(condition):
                continue
            for field in _tested_fields(condition):
                self._fields.setdefault(field.key, set()).add(field)
                tests = self._tests.setdefault(field.key, [])
                if condition not in tests[-1:]:
                    tests.append(condition)
        self.columns = sorted([key for key in self._tests if key[1]])
        """Those that some condition tests, joins aside."""

    @cached_property
    def satisfiable(self) -> bool:
        constants = [each for each in self.conditions if not each.fields]
        return all(truth(Evaluator({})(each)) not in (False, None) for each in constants)

    def tests(self, key: ColumnKey) -> list[Term]:
        return self._tests.get(key, [])

    def reads_of(self, key: ColumnKey) -> list[Field]:
        return sorted(self._fields.get(key, ()))

    def admits(self, row: Mapping[ColumnKey, Any], read: int = 0) -> bool | None:
        """Whether a row with these values can count; None where a function hides the answer.

        Where a table is read more than once, `read` chooses among the reads that test a column.
        """
        known = {
            fields[min(read, len(fields) - 1)]: value
            for key, value in row.items()
            if (fields := self.reads_of(key))
        }
        evaluate = Evaluator(known)
        for condition in dict.fromkeys(each for key in row for each in self.tests(key)):
            if truth(evaluate(condition)) in (False, None):
                return False
        return None if evaluate.stuck else True

    def tests_null(self, key: ColumnKey) -> bool:
        return any(
            part.op == "is" and any(field.key == key for field in part.value_fields())
            for condition in self.tests(key)
            for part in condition.walk()
        )

    def constants(self, key: ColumnKey) -> list[Any]:
        """The constants that the column is compared with."""
        if key not in self._constants:
            found: list[Any] = []
            for condition in self.tests(key):
                for each in _comparisons(condition):
                    if any(field.key == key for field in each.value_fields()):
                        found += _constants(each)
            self._constants[key] = list(dict.fromkeys(found))
        return self._constants[key]

    def domain(self, key: ColumnKey) -> list[Any]:
        """Values that between them take every path through the conditions, NULL aside."""
        column = column_of(self.project, key)
        constants = self.constants(key)
        if not key[1] or column.is_flag or any(isinstance(each, bool) for each in constants):
            return [True, False]
        if column.accepted_values:
            return list(column.accepted_values)
        if numbers := [each for each in constants if isinstance(each, Decimal)]:
            is_whole = column.family == "integer" and all(n == n.to_integral() for n in numbers)
            return around(numbers, Decimal(1)) if is_whole else around(numbers)
        texts = [each.strip("%") for each in constants if isinstance(each, str)]
        return [*texts, OTHER]

    def kept(self, key: ColumnKey) -> list[Any]:
        """The values of its domain that surely can count."""
        return [each for each in self.domain(key) if self.admits({key: each})]

    def is_date(self, key: ColumnKey) -> bool:
        column = column_of(self.project, key)
        return column.is_temporal or any(map(as_moment, self.constants(key)))

    @cached_property
    def picks(self) -> list[Pick]:
        found = []
        for condition in self.conditions:
            if condition.op not in ("eq", "lte", "lt", "gte"):
                continue
            left, right = condition.args
            sides = (condition.op, left, right), (FLIPPED[condition.op], right, left)
            for op, this, other in sides:
                while other.op in ("optional", "cast", "truncate"):
                    other = other.args[-1]
                if other.op == "rank" and op in ("eq", "gte", "gt"):
                    found += [Pick(f, other.value, condition) for f in other.args[0].value_fields()]
                elif other.op == "aggregate" and (other.value.function, op) in _PICKING:
                    greatest, among = other.value.function == "max", other.value.rows.conditions
                    found += [Pick(f, greatest, condition, among) for f in this.value_fields()]
        return found


def column_of(project: Project, key: ColumnKey) -> Column:
    relation = project.relations.get(key[0])
    return (relation.column(key[1]) if relation else None) or Column(key[1])


def name_of(project: Project, key: ColumnKey) -> str:
    relation = project.relations.get(key[0])
    return f"{relation.name if relation else key[0]}.{key[1]}".rstrip(".")


def show_value(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return {None: "NULL", True: "true", False: "false"}[value]
    if value == OTHER:
        return "of any other value"
    return f"'{value[:60]}'" if isinstance(value, str) else str(value)


def around(numbers: Iterable[Decimal], step: Decimal = Decimal("0.001")) -> list[Decimal]:
    return sorted({number + offset for number in numbers for offset in (-step, 0, step)})


def _tested_fields(term: Term) -> Iterable[Field]:
    if term.op in ("aggregate", "rank"):
        return ()
    if not term.args or not term.fields:
        return term.fields
    return {field for each in term.args for field in _tested_fields(each)}


def _comparisons(term: Term) -> list[Term]:
    """The innermost tests, so that one column's constants are not taken for another's."""
    if term.op in ("aggregate", "rank"):
        return []
    inner = [found for each in term.args for found in _comparisons(each)]
    logical = term.op in ("and", "or", "not", "untrue", "case", "optional") or not term.args
    return inner if logical else [*inner, term]


def _constants(term: Term) -> list[Any]:
    if term.op == "coalesce":
        return []
    values = [Evaluator({})(each) for each in term.args if not each.fields]
    return [each for each in values if isinstance(each, str | Decimal | bool) or as_moment(each)]
