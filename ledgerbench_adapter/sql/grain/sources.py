"""Where rows start: stored relations with the rules that their declarations give, and lists."""

from collections.abc import Sequence

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from ledgerbench_adapter.project.model import BEHIND_SURROGATE, Key, Project, Relation
from ledgerbench_adapter.project.roles import TEMPORAL
from ledgerbench_adapter.sql.grain.conditions import require
from ledgerbench_adapter.sql.grain.facts import (
    FINER,
    NULL,
    Edge,
    Fact,
    KeyOf,
    Periods,
    Variable,
    determined_by,
    function,
    imply,
    is_aligned,
    truncate,
)
from ledgerbench_adapter.sql.grain.scalars import interval_of, moment_of
from ledgerbench_adapter.sql.grain.scope import Analysis, Scope
from ledgerbench_adapter.sql.grain.values import (
    Columns,
    Rows,
    Snapshot,
    Source,
    Table,
    Term,
    Unit,
    Value,
    multiplied,
    notes_of,
    obscure,
    single_unit,
    sourced,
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


def read_stored(relation: Relation, analysis: Analysis) -> Table:
    row = Fact()
    filled, identifying = _key_columns(relation)

    def read(name: str) -> Value:
        variable, column = determined_by(row), relation.column(name)
        family = column.family if column else "other"
        variable.temporal = family in TEMPORAL
        variable.grain = "day" if family == "date" else None
        variable.boolean = family == "boolean"
        variable.accepted = column.accepted_values if column else ()
        variable.identifying = name in identifying
        variable.filled.known = name in filled or bool(column and column.not_null)
        return Value(variable, sourced(f"{relation.name}.{name}", row))

    columns = Columns(tuple(c.name for c in relation.columns), read, not relation.columns)
    table = Table(Rows(row, units=(Unit((row,), (), relation, columns),)), columns, relation.name)
    keyless = None
    if not relation.keys and not relation.history:
        keyless = analysis.doubt("no_key", f"{relation.name} has no declared key", table)
        imply((keyless,), row)
    for key in relation.keys:
        _declare_key(key, table, analysis)
        if len(key.columns) == 1 and not key.where and not key.broken:
            _mark_key(relation, key.columns[0], columns)
    _declare_history(relation, table, analysis)
    _declare_snapshots(relation, table, analysis.plan.project, keyless)
    return table


def read_unknown(name: str, reason: str, analysis: Analysis) -> Table:
    """A table of which nothing is known, not even its columns."""
    row = Fact()
    imply((analysis.doubt("not_understood", reason),), row)

    def read(_: str) -> Value:
        return obscure(reason)._replace(variable=determined_by(row))

    return Table(single_unit(row), Columns((), read, is_open=True), name)


def _key_columns(relation: Relation) -> tuple[set[str], set[str]]:
    """The parts of keys that hold no NULL, and those of the relation's only key."""
    keys = [key for key in relation.keys if not key.where and not key.broken]
    filled = {name for key in keys for name in key.columns if name not in key.holds_null}
    declared = [key for key in keys if key.origin != BEHIND_SURROGATE]
    return filled, set(declared[0].columns) if len(declared) == 1 else set()


def _declare_key(key: Key, table: Table, analysis: Analysis) -> None:
    values = [table.columns.get(name) for name in key.columns]
    if None in values:
        return
    premises = [value.variable.same for value in values if value]
    premises += [table.columns[name].variable.filled for name in key.holds_null]
    described = f"the key of {table.name} on {', '.join(key.columns)}"
    if key.broken:
        premises.append(analysis.doubt("broken_key", f"the data does not bear out {described}"))
    if key.where:
        condition = _parse_condition(key.where, analysis.plan.project.dialect)
        if condition and all(table.columns.get(c.name) for c in condition.find_all(exp.Column)):
            premises += require(condition, Scope(analysis, tables={"": table.columns}))
        else:
            says = f"the condition of {described} is not understood"
            premises.append(analysis.doubt("not_understood", says))
    imply(premises, table.rows.same)


def _mark_key(relation: Relation, name: str, columns: Columns) -> None:
    if value := columns.get(name):
        value.variable.key_of = KeyOf(
            (relation.id, name),
            lambda: {other: each.variable for other, each in columns.seen.items()},
            lambda other: columns[other].variable,
        )


def _parse_condition(where: str, dialect: str) -> exp.Expr | None:
    try:
        condition = sqlglot.parse_one(where, dialect=dialect)
    except SqlglotError:
        return None
    if condition.find(exp.Query, exp.AggFunc, exp.Window):
        return None
    for column in condition.find_all(exp.Column):
        column.set("table", None)
        column.set("this", exp.to_identifier(column.name.lower()))
    return condition


def _declare_history(relation: Relation, table: Table, analysis: Analysis) -> None:
    history = relation.history
    if not history:
        return
    values = [table.columns.get(n) for n in (history.valid_from, history.valid_to, *history.entity)]
    if None in values:
        return
    start, end, *entity = (value.variable for value in values if value)
    nullable = {name for key in relation.keys for name in key.holds_null} & set(history.entity)
    premises = [each.same for each in entity]
    premises += [table.columns[name].variable.filled for name in nullable]
    if any(key.broken and set(history.entity) <= set(key.columns) for key in relation.keys):
        says = f"the data does not bear out a key of the history {relation.name}"
        premises.append(analysis.doubt("broken_key", says))
    daily = bool(start.grain and end.grain)
    periods = Periods(tuple(premises), table.rows.same, daily, relation.kind == "snapshot")
    for variable in (start, end):
        variable.temporal = True
        variable.edges += (Edge(periods, is_end=variable is end),)
        # Two periods with one start, or one end, would overlap.
        imply((*premises, variable.same), table.rows.same)


def _declare_snapshots(
    relation: Relation, table: Table, project: Project, keyless: Fact | None
) -> None:
    columns = table.columns
    for declared in relation.semi_additive:
        time = columns.get(declared.time_column)
        if time is None:
            continue
        holders = _holders(relation, declared.time_column, project) | set(declared.groupings)
        variables = [value.variable for name in holders if (value := columns.get(name))]
        holder = tuple(fact for each in variables for fact in (each.same, each.filled))
        moment = _moment(time.variable, _granularity(relation.id, declared.time_column, project))
        for name in declared.columns:
            if value := columns.get(name):
                label = f"{relation.name}.{name}"
                snapshot = Snapshot(label, declared.time_column, moment, holder, keyless)
                terms = tuple(t._replace(snapshots=(*t.snapshots, snapshot)) for t in value.terms)
                columns.seen[name] = value._replace(terms=terms)


def _holders(relation: Relation, time_column: str, project: Project) -> set[str]:
    """What a balance is the balance of: the rest of a key with the time in it."""
    for key in relation.keys:
        if time_column in key.columns and not key.where:
            return set(key.columns) - {time_column}
    pointing = {r.child_column for r in project.relationships if r.child == relation.id}
    alone = {key.columns[0] for key in relation.keys if len(key.columns) == 1}
    return pointing - alone - {time_column}


def _granularity(relation_id: str, time_column: str, project: Project) -> str:
    for model in project.semantic_models.values():
        for dimension in model.dimensions if model.relation == relation_id else ():
            if dimension.expr.lower() == time_column and dimension.granularity:
                return dimension.granularity.lower()
    return "day"


def _moment(time: Variable, granularity: str) -> Fact:
    """Both rows belong to one snapshot, of which there is one in each day, month or the like."""
    moment = Fact()
    imply((time.same,), moment)
    if granularity in FINER:
        time.temporal = True
        time.snapshot = (granularity, moment)
        imply((truncate(time, granularity).same,), moment)
        if time.grain:
            imply((moment,), time.same)
    return moment


# Rows that a query makes up: unnested lists, series and VALUES.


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
