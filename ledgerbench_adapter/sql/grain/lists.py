"""Rows that a query makes up: unnested lists, series and VALUES."""

from collections.abc import Sequence

from sqlglot import exp

from ledgerbench_adapter.sql.grain.facts import Fact, imply
from ledgerbench_adapter.sql.grain.ranges import moment_of
from ledgerbench_adapter.sql.grain.scalars import interval_of
from ledgerbench_adapter.sql.grain.scope import Scope
from ledgerbench_adapter.sql.grain.tables import Columns, Rows, Table, Unit, single_unit
from ledgerbench_adapter.sql.grain.values import (
    Source,
    Term,
    Value,
    multiplied,
    notes_of,
    sourced,
)
from ledgerbench_adapter.sql.grain.variables import (
    FINER,
    NULL,
    Variable,
    determined_by,
    function,
    is_aligned,
    truncate,
)

_SERIES = (exp.GenerateSeries, exp.GenerateDateArray, exp.GenerateTimestampArray)
_UNNESTS = (exp.Explode, exp.Unnest, exp.ExplodingGenerateSeries, exp.Inline, exp.Stack)
_SET_RETURNING = frozenset(
    [
        "regexp_split_to_table",
        "string_to_table",
        "generate_subscripts",
        "json_each",
        "jsonb_each",
        "json_each_text",
        "jsonb_each_text",
        "json_array_elements",
        "jsonb_array_elements",
        "json_array_elements_text",
        "jsonb_array_elements_text",
        "json_object_keys",
        "jsonb_object_keys",
        "regexp_matches",
        "unlist",
    ]
)


def is_unnest(node: exp.Expr) -> bool:
    """Whether a function in a select list returns several rows."""
    if isinstance(node, exp.Anonymous):
        return node.name.lower() in _SET_RETURNING
    return isinstance(node, _UNNESTS)


def is_list(node: exp.Expr) -> bool:
    """Whether a function in FROM returns the elements of its arguments."""
    return is_unnest(node) or isinstance(node, (*_SERIES, exp.SplitToTable, exp.StrtokSplitToTable))


def read_selected_list(node: exp.Expr, scope: Scope) -> Value:
    """An unnest in a select list. Several of them advance together."""
    if scope.unnested is None:
        scope.unnested = (node, Fact())
        return _element(node, scope, scope.unnested[1], alone=True)
    if node == scope.unnested[0]:
        return scope.value(scope.unnested[0])
    return _element(node, scope, scope.unnested[1], alone=False)


def read_list(node: exp.Expr, alias: exp.Expr | None, scope: Scope) -> Table:
    """An unnest or a series in FROM."""
    position = Fact()
    element = _element(node, scope, position, alone=True)
    names = [column.name for column in alias.args.get("columns") or ()] if alias else []
    whole = [source.row for term in element.terms for source in term.sources]

    def read(name: str) -> Value:
        is_element = name == names[0] if names else True
        if is_element and len(names) < 3 and not isinstance(node, exp.Posexplode):
            return element
        return element._replace(variable=determined_by(position, *scope.run))

    columns = Columns(tuple(names), read, is_open=True)
    if counter := _counter(node, names):
        index = columns[counter].variable
        imply((index.same,), position)
        imply((), index.filled)
    elif not names and not isinstance(_contents(node)[0], _SERIES):
        # The elements may be structs, whose fields are not equal to each other.
        columns.read = lambda _: element._replace(variable=determined_by(element.variable.same))
    return Table(Rows(position, units=tuple(map(Unit, whole))), columns, is_list=True)


def read_values(node: exp.Values, scope: Scope) -> Table:
    row = Fact()
    rows = [
        each.expressions if isinstance(each, exp.Tuple) else [each] for each in node.expressions
    ]
    cells = [[scope.value(cell) for cell in column] for column in zip(*rows, strict=False)]
    texts = [[cell.variable.literal for cell in column] for column in cells]
    variables = [determined_by(row, *scope.run) for _ in cells]
    for variable, column, column_texts in zip(variables, cells, texts, strict=True):
        variable.temporal = all(moment_of(cell.variable) for cell in column)
        if all_differ(column_texts):
            imply((variable.same,), row)
    if all(_is_plain(text) for column_texts in texts for text in column_texts):
        whole = {
            tuple(_canonical(text or "") for text in each) for each in zip(*texts, strict=True)
        }
        if len(whole) == len(rows):
            imply((variable.same for variable in variables), row)
    if len(rows) == 1:
        imply((), row)
    names = [*node.alias_column_names, *(f"col{index}" for index in range(len(cells)))]
    named = (
        (name, Value(variable, sourced(name, row), notes_of(column)))
        for name, variable, column in zip(names, variables, cells, strict=False)
    )
    return Table(single_unit(row), Columns.of(named))


def all_differ(literals: Sequence[str | None]) -> bool:
    """Whether these are plain constants, no two of them equal."""
    if not all(map(_is_plain, literals)):
        return False
    return len({_canonical(text or "") for text in literals}) == len(literals)


def _is_plain(literal: str | None) -> bool:
    return literal is not None and literal != NULL and not literal.startswith("(")


def _canonical(literal: str) -> object:
    try:
        return float(literal)
    except ValueError:
        return literal


def _contents(node: exp.Expr) -> list[exp.Expr]:
    if isinstance(node, _SERIES):
        return [node]
    found = node.expressions if isinstance(node, exp.Unnest) else list(node.iter_expressions())
    return [each.unnest() if isinstance(each, exp.Paren) else each for each in found] or [node]


def _element(node: exp.Expr, scope: Scope, position: Fact, alone: bool) -> Value:
    contents = _contents(node)
    first = contents[0]
    parts = list(first.iter_expressions()) if isinstance(first, _SERIES) else contents
    values = [scope.value(each) for each in parts if each is not node]
    whole = function(first.key, [value.variable for value in values])
    variable = determined_by(whole.same, position)
    if alone and len(contents) == 1 and _has_no_repeats(first, scope):
        imply((whole.same, variable.same), position)
    if isinstance(first, _SERIES):
        _describe_series(first, variable, whole, scope)
    terms = []
    for term in multiplied(value.terms for value in values):
        sources = tuple(
            Source(f"an element of {s.label}", (*s.row, position), (*s.own, position))
            for s in term.sources
        )
        made_up = sourced("a list's element", position)[0].sources
        terms.append(Term(sources or made_up, term.given, obscure=term.obscure))
    return Value(variable, tuple(terms), notes_of(values))


def _has_no_repeats(contents: exp.Expr, scope: Scope) -> bool:
    if isinstance(contents, exp.Array):
        return all_differ([scope.value(each).variable.literal for each in contents.expressions])
    return isinstance(contents, (*_SERIES, exp.ArrayDistinct))


def _describe_series(node: exp.Expr, variable: Variable, whole: Variable, scope: Scope) -> None:
    """A series of months has one element in each month."""
    imply((), variable.filled)
    step = interval_of(node.args.get("step"))
    unit = step[1] if step else "day" if isinstance(node, exp.GenerateDateArray) else ""
    variable.temporal = bool(unit)
    if unit not in FINER:
        return
    start = scope.value(node.args["start"]).variable
    moment = moment_of(start)
    monthly = unit in ("month", "quarter", "year")
    if monthly and (is_aligned(start, "month") or (moment and moment.day == 1 and not moment.hour)):
        variable.grain = "month"
    imply((whole.same, truncate(variable, unit).same), variable.same)


def _counter(node: exp.Expr, names: Sequence[str]) -> str | None:
    """The column that numbers the elements, if there is one."""
    offset = node.args.get("offset")
    if isinstance(offset, exp.Identifier):
        return offset.name
    if isinstance(node, exp.Posexplode) and names:
        return names[0]
    return "index" if "index" in names and "seq" in names else None
