"""Find the arithmetic by which several results give a stated value, and write it as one query.

That query is then graded like any other: a number that is typed in takes nothing from the rows,
and a sum that comes out right by chance is wrong in another period.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations, islice, permutations, product

from sqlglot import exp

from ledgerbench_adapter.english.numbers import all_numbers, plain_text, rounds_to, to_decimal
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.table import NUMERIC_KINDS
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.gold.expressions import cast
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import (
    find_differences,
    is_float_noise,
    offered,
    read_figures,
)
from ledgerbench_adapter.sql.effects import analyse_effects
from ledgerbench_adapter.sql.parse import parse_statement

# Among more numbers than these, some formula gives almost any figure.
_MAX_OPERANDS = 24
_MAX_IN_LONG_FORMULAS = 8
_MAX_ROWS_PICKED_FROM = 12
_MAX_TERMS = 5
_MAX_COMPARED = 8
_Key = tuple[str | None, ...]


@dataclass(frozen=True)
class _Term:
    sql: str
    values: dict[_Key, Decimal]
    """By the row's labels. A single number has none."""
    places: frozenset[int] = frozenset()
    """The queries that it reads."""
    whole: str | None = None
    """The query that returns it as it is, if one does."""


@dataclass(frozen=True)
class _Result:
    place: int
    written: str
    sql: str
    labels: list[str]
    figures: dict[str, dict[_Key, Decimal]]
    keys: list[_Key]

    @property
    def name(self) -> str:
        return f"query_{self.place}"

    @property
    def source(self) -> str:
        return f"(\n{self.sql}\n) AS {self.name}"


def combined_sql(case: Case, executions: Sequence[Execution]) -> str | None:
    """One query for the case's stated value. If nothing gives it, the results side by side."""
    results = [read for n, e in enumerate(executions, 1) if (read := _result(case, n, e))]
    numbers = list(islice(_numbers(results), _MAX_OPERANDS))
    has_groups = case.gold is not None and "key" in case.gold.roles
    fitting = _tables(case, results) if has_groups else _figures(case, numbers)
    if found := list(islice(fitting, _MAX_COMPARED)):
        # With nothing to subtract, `a`, `a + b` and `a - b` all fit: the agent gets the best.
        return min(found, key=lambda sql: _departures(case, sql)) if found[1:] else found[0]
    if has_groups or len(results) < 2 or not numbers or any(len(each.keys) > 1 for each in results):
        return None
    columns = [f"{each.sql} AS figure_{n}" for n, each in enumerate(numbers, 1)]
    return f"SELECT {', '.join(columns)}"


def _departures(case: Case, sql: str) -> int:
    return len(find_differences(sql, case.gold.sql, case.project).phrases) if case.gold else 0


def _result(case: Case, place: int, execution: Execution) -> _Result | None:
    """None where it holds no figure that comes from stored rows."""
    table, dialect = execution.result, case.project.dialect
    if table is None or table.truncated:
        return None
    try:
        tree = parse_statement(execution.sql, dialect).copy()
        effects = analyse_effects(execution.sql, case.project)
    except QueryError:
        return None
    if effects.is_constant or not effects.relations:
        return None
    names = [exp.to_identifier(each).sql(dialect) for each in table.columns]
    grouped = set[int]()
    for n, each in enumerate(tree.selects if len(tree.selects) == len(names) else ()):
        group = tree.args.get("group")
        if group and not each.find(exp.AggFunc, exp.Window):
            grouped.add(n)
        if not isinstance(each, exp.Alias | exp.Column | exp.Star):
            names[n] = f"column_{n + 1}"
            each.replace(exp.alias_(each.copy(), names[n]))
        elif not each.is_star:
            names[n] = (each.args.get("alias") or each.this).sql(dialect)
    measured = [
        n
        for n, kind in enumerate(table.kinds)
        if n not in grouped and (kind in NUMERIC_KINDS or not any(row[n] for row in table.rows))
    ]
    labels = [n for n in range(len(names)) if n not in measured]
    keys = [tuple(row[n] for n in labels) for row in table.rows]
    figures: dict[str, dict[_Key, Decimal]] = {}
    for n in (n for n in measured if n not in effects.constant_columns):
        cells = figures[names[n]] = {}
        for key, row in zip(keys, table.rows, strict=True):
            cells[key] = cells.get(key, Decimal(0)) + (to_decimal(row[n]) or 0)
    sql = tree.sql(dialect, pretty=True, comments=False)
    return _Result(place, execution.sql, sql, [names[n] for n in labels], figures, keys)


def _numbers(results: Sequence[_Result]) -> Iterator[_Term]:
    """Single figures first, then the totals of columns, then cells picked by their label."""
    for each in sorted(results, key=lambda result: (len(result.keys) > 1, -result.place)):
        is_one_row, places = len(each.keys) == 1, frozenset({each.place})
        for name, cells in each.figures.items():
            sql = f"(SELECT {name if is_one_row else f'SUM({name})'} FROM {each.source})"
            yield _Term(
                sql,
                {(): sum(cells.values(), Decimal(0))},
                places,
                each.written if is_one_row else None,
            )
        if not is_one_row:
            count: dict[_Key, Decimal] = {(): Decimal(len(each.keys))}
            yield _Term(f"(SELECT COUNT(*) FROM {each.source})", count, places)
    for each in results:
        if len(each.labels) == 1 and 1 < len(each.keys) <= _MAX_ROWS_PICKED_FROM:
            for (name, cells), key in product(each.figures.items(), dict.fromkeys(each.keys)):
                row = f"{each.labels[0]} = {exp.convert(key[0]).sql()}"
                sql = f"(SELECT SUM({name}) FROM {each.source} WHERE {row})"
                yield _Term(sql, {(): cells[key]}, frozenset({each.place}))


def _figures(case: Case, numbers: list[_Term]) -> Iterator[str]:
    text = plain_text(case.response.value or "")
    role = case.gold.roles[-1] if case.gold else None
    said = offered(read_figures(text, case.item.question), role)
    stated = {abs(n) for each in said for one in each.readings for n in (one.value, one.plain)}
    signs = {each.value < 0 for one in said for each in one.readings}
    for term in _formulas(case, numbers):
        if _is_stated(term, stated) and (term.values[()] < 0) in signs:
            yield term.whole or f"SELECT {term.sql} AS answer"


def _tables(case: Case, results: Sequence[_Result]) -> Iterator[str]:
    """Results with labels like gold's are joined on them, and combined row by row."""
    assert case.gold
    stated, width = all_numbers(case.response.value or ""), case.gold.roles.count("key")
    top = case.item.gold.top if case.item.gold else None
    alike = [e for e in results if len(e.labels) == width and len(set(e.keys)) == len(e.keys)]
    columns = [
        _Term(f"{each.name}.{name}", cells, frozenset({each.place}), each.written)
        for each in reversed(alike)
        for name, cells in each.figures.items()
    ][:_MAX_OPERANDS]

    def is_among(term: _Term, numbers: set[Decimal]) -> bool:
        largest = sorted(term.values.items(), key=lambda cell: -cell[1])[:top]
        return _is_stated(replace(term, values=dict(largest)), numbers)

    fitting = [each for each in _formulas(case, columns) if is_among(each, stated)]
    # A table may show its working, and then one of its columns is the answer.
    right = {abs(to_decimal(row[-1]) or Decimal(0)) for row in case.gold.result.rows}
    for term in [each for each in fitting if is_among(each, right)] or fitting:
        used = [each for each in alike if each.place in term.places]
        shown = [e for e in fitting if e.whole and e is not term and e.places <= term.places]
        working = [f"{each.sql} AS input_{n}" for n, each in enumerate(shown, 1)]
        sql = _joined(used, [*working, f"{term.sql} AS answer"])
        if top and len(term.values) > top:
            yield f"{sql}\nORDER BY answer DESC NULLS LAST\nLIMIT {top}"
        else:
            yield term.whole or sql


def _joined(results: Sequence[_Result], columns: list[str]) -> str:
    first, *rest = results
    keys, source = [f"{first.name}.{each}" for each in first.labels], first.source
    for each in rest:
        pairs = list(zip(keys, (f"{each.name}.{e}" for e in each.labels), strict=True))
        source += f"\nFULL JOIN {each.source} ON {' AND '.join(map(' = '.join, pairs))}"
        keys = [f"COALESCE({one}, {other})" for one, other in pairs]
    named = map(" AS ".join, zip(keys, first.labels, strict=True))
    return f"SELECT {', '.join([*named, *columns])}\nFROM {source}"


def _is_stated(term: _Term, stated: set[Decimal]) -> bool:
    """A share may be stated as a percentage, and a group with nothing may be left out."""
    values = [abs(each) for each in term.values.values() if each or len(term.values) == 1]
    return bool(values) and any(
        all(any(_agree(value * scale, each) for each in stated) for value in values)
        for scale in (1, 100)
    )


def _agree(exact: Decimal, stated: Decimal) -> bool:
    return rounds_to(exact, stated) or is_float_noise(stated, exact)


def _formulas(case: Case, operands: list[_Term]) -> Iterator[_Term]:
    """The simplest first. A number of the question or of gold's SQL, as a fee is, may scale one."""
    dialect, few = case.project.dialect, operands[:_MAX_IN_LONG_FORMULAS]
    yield from operands
    for one, other in permutations(operands, 2):
        yield from (_apply(one, sign, other, dialect) for sign in "-/+*")
    pairs = [_apply(a, sign, b, dialect) for a, b in permutations(few, 2) for sign in "-+"]
    for pair, other in product(pairs, few):
        yield from (_apply(pair, "/", other, dialect), _apply(other, "/", pair, dialect))
    for size in range(3, _MAX_TERMS + 1):
        for terms, signs in product(combinations(few, size), product("+-", repeat=size)):
            (_, total), *rest = sorted(zip(signs, terms, strict=True), key=lambda each: each[0])
            for sign, term in rest if "+" in signs else ():
                total = _apply(total, sign, term, dialect)
            yield total
    ratios = [_apply(a, "/", b, dialect) for a, b in permutations(few, 2)]
    for number, term in product(sorted(_constants(case)), [*few, *pairs, *ratios]):
        constant = _Term(f"{number:f}", dict.fromkeys(term.values, number))
        yield from (_apply(term, sign, constant, dialect) for sign in "/*")


def _constants(case: Case) -> set[Decimal]:
    figures = read_figures(plain_text(case.item.question), "")
    found = {Decimal(100), *(each.number.plain for each in figures)}
    with suppress(QueryError):
        tree = parse_statement(case.gold.sql if case.gold else "", case.project.dialect)
        found |= {Decimal(each.name) for each in tree.find_all(exp.Literal) if each.is_number}
    return found - {Decimal(0), Decimal(1)}


def _apply(one: _Term, sign: str, other: _Term, dialect: str) -> _Term:
    zero = Decimal(0)
    cells = {
        key: (one.values.get(key, zero), other.values.get(key, zero))
        for key in one.values | other.values
    }
    if sign == "/":
        top = cast(f"COALESCE({one.sql}, 0)", "double", dialect)
        sql = f"{top} / NULLIF({other.sql}, 0)"
        values = {key: a / b for key, (a, b) in cells.items() if b}
    elif sign == "*":
        sql, values = f"{one.sql} * {other.sql}", {key: a * b for key, (a, b) in cells.items()}
    else:
        sql = f"COALESCE({one.sql}, 0) {sign} COALESCE({other.sql}, 0)"
        values = {key: a + b if sign == "+" else a - b for key, (a, b) in cells.items()}
    return _Term(f"({sql})", values, one.places | other.places)
